CREATE TABLE customers (id BIGINT NOT NULL, name VARCHAR NOT NULL, country VARCHAR NOT NULL)
    USING json LOCATION 'examples/shop/customers.jsonl';

-- With no location, this table is each batch's rows.
CREATE TABLE payments (customer BIGINT NOT NULL, paid TIMESTAMP NOT NULL, cents BIGINT NOT NULL);

-- name: WithCountry :dataset
SELECT c.country, p.paid, p.cents
FROM payments p JOIN customers c ON c.id = p.customer
WHERE p.cents > 0;
