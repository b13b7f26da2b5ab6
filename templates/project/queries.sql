CREATE TABLE visits (
    ip      VARCHAR       NOT NULL,
    day     DATE          NOT NULL,
    revenue DECIMAL(12,2) NOT NULL
) USING csv LOCATION 'visits.csv';

-- name: TopVisitors :many
-- It gives the addresses that have spent the most since a day.
SELECT ip, sum(revenue) AS total
FROM visits
WHERE day >= @since
GROUP BY ip
ORDER BY total DESC, ip
LIMIT @n;
