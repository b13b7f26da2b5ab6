-- Orders of five years, in no order, with keys that are scattered over 53 bits.
SET VARIABLE customers = getvariable('orders') // 5;
SET VARIABLE products = getvariable('orders') // 20;

CREATE TABLE customers AS
SELECT draw(i, 0) AS id, pick(i, 1, 10)::INTEGER AS kind FROM range(getvariable('customers')) t(i);

CREATE TABLE products AS
SELECT draw(i, 2) AS id, pick(i, 3, 10)::INTEGER AS kind FROM range(getvariable('products')) t(i);

CREATE TABLE orders AS
SELECT i AS id,
	draw(pick(i, 4, getvariable('customers')), 0) AS customer,
	draw(pick(i, 5, getvariable('products')), 2) AS product,
	DATE '2020-01-01' + pick(i, 6, 1827)::INTEGER AS day,
	(pick(i, 7, 50000) / 100)::DECIMAL(12, 2) AS amount
FROM range(getvariable('orders')) t(i);
