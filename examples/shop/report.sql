-- From the repository's root: go run ./cmd/rddc run examples/shop/report.sql

CREATE TABLE orders (id BIGINT NOT NULL, customer BIGINT NOT NULL, placed DATE NOT NULL, amount DECIMAL(10,2))
    USING csv LOCATION 'examples/shop/orders.csv';
CREATE TABLE customers USING json LOCATION 'examples/shop/customers.jsonl';

-- name: Spending :many
SELECT c.name, count(o.id) AS orders, sum(o.amount) AS spent, max(o.placed) AS latest
FROM customers c LEFT JOIN orders o ON o.customer = c.id
GROUP BY c.name
ORDER BY spent DESC;
