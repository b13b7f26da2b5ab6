CREATE TABLE orders (id BIGINT NOT NULL, customer BIGINT NOT NULL, placed DATE NOT NULL, amount DECIMAL(10,2))
    USING csv LOCATION 'examples/shop/orders.csv';
CREATE TABLE customers (id BIGINT NOT NULL, name VARCHAR NOT NULL, country VARCHAR NOT NULL)
    USING json LOCATION 'examples/shop/customers.jsonl';

-- With no location, this table is a dataset that the job gives.
CREATE TABLE alerts (customer BIGINT NOT NULL, jump DOUBLE NOT NULL);

-- name: ScoredOrders :dataset
-- risk is the Go function Risk.
SELECT o.customer, o.placed, risk(o.amount, c.country) AS score
FROM orders o JOIN customers c ON c.id = o.customer
WHERE o.amount IS NOT NULL;

-- name: Report :dataset
SELECT c.name, round(a.jump, 1) AS jump
FROM alerts a JOIN customers c ON c.id = a.customer
WHERE a.jump >= @threshold
ORDER BY jump DESC;
