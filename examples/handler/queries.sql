-- Neither table has a location: each request binds them to its own rows.
CREATE TABLE items (
    id BIGINT NOT NULL,
    seller BIGINT NOT NULL,
    category VARCHAR NOT NULL,
    price DOUBLE NOT NULL,
    quantity INTEGER NOT NULL,
    discount DOUBLE
);
CREATE TABLE sellers (id BIGINT NOT NULL, name VARCHAR NOT NULL);

-- name: Costly :many
SELECT id, category, price * quantity AS cost FROM items WHERE price > @least;

-- name: Discounted :iter
SELECT id, price * (1 - discount) AS price FROM items WHERE discount IS NOT NULL AND category = @category;

-- name: Total :one
SELECT count(*) AS items, sum(price * quantity) AS cost FROM items WHERE quantity >= @least;

-- name: ByCategory :many
SELECT category, count(*) AS items, sum(price) AS price FROM items GROUP BY category;

-- name: Cheapest :many
SELECT id, price FROM items ORDER BY price, id LIMIT @n;

-- name: TopSellers :many
SELECT seller, sum(quantity) AS quantity FROM items GROUP BY seller ORDER BY quantity DESC, seller;

-- name: Sold :many
SELECT i.id, s.name FROM items i JOIN sellers s ON s.id = i.seller WHERE i.quantity > 2;
