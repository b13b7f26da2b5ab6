-- Events as a web service logs them. One note in ten needs quotes in CSV and escapes in JSON.
CREATE TABLE events AS
SELECT i AS id,
       TIMESTAMP '2026-01-01' + to_microseconds(pick(i, 0, 30 * 86400000000)) AS seen,
       seen::DATE AS day,
       pick(i, 1, 2000)::INTEGER AS shop,
       ['DE', 'FR', 'IN', 'JP', 'NZ', 'US'][1 + pick(i, 2, 6)] AS country,
       'https://example.com/items/' || pick(i, 3, 100000) || '?ref=' || md5(pick(i, 4, 5000)::VARCHAR)[:12] AS url,
       (pick(i, 5, 100000) / 100)::DECIMAL(10,2) AS amount,
       round(uniform(i, 6), 6) AS score,
       pick(i, 7, 3) = 0 AS mobile,
       CASE pick(i, 8, 10) WHEN 0 THEN 'said "fine", café' WHEN 1 THEN NULL ELSE 'visit number ' || pick(i, 9, 50) END AS note
FROM range(getvariable('rows')) t(i);

CREATE VIEW nested AS
SELECT id, {'country': country, 'mobile': mobile, 'shop': shop} AS client, [amount::DOUBLE, score] AS numbers, url FROM events;
