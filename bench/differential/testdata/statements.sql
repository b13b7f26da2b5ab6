-- The data for the shared file of everyday statements, and notes on them by number. Where a
-- statement is not DuckDB's, or has several right answers, "means" says in DuckDB's SQL what it gives.

-- == tables
SET TimeZone = 'UTC';
CREATE TEMP MACRO pick(i, stream, choices) AS choices[1 + (hash(i, stream) % len(choices))::INT];
CREATE TABLE events AS
SELECT i AS event_id, 1 + (hash(i, 1) % 25)::BIGINT AS user_id, TIMESTAMP '2025-12-30' + to_seconds(i * 211) AS ts,
       pick(i, 2, ['view', 'view', 'view', 'cart', 'buy', NULL]) AS name,
       'https://' || pick(i, 3, ['a.example', 'b.example', 'c.example']) || '/p/' || hash(i, 4) % 5 AS url,
       pick(i, 5, ['Firefox', 'GoogleBot/2', 'curl', NULL]) AS ua, pick(i, 6, ['DE', 'FR', 'US', NULL]) AS country,
       pick(i, 7, ['{"utm":{"source":"mail"},"price":9.5,"sku":"A1"}', '{"price":3}', '{"utm":{"source":"ads"},"sku":"B2"}', NULL]) AS props,
       pick(i, 8, [['new', 'internal'], ['sale'], [], NULL]) AS tags, ts::DATE AS dt
FROM range(3000) r(i);
UPDATE events SET name = 'churn' WHERE event_id % 500 = 7;
UPDATE events SET dt = current_date WHERE event_id % 1000 = 9;
CREATE TABLE orders AS
SELECT i // 2 AS order_id, 1 + (hash(i, 1) % 28)::BIGINT AS user_id, nullif(hash(i, 2) % 20000 / 100, 0)::DECIMAL(12,2) AS amount, (i % 7)::INT AS qty,
       pick(i, 3, ['paid', 'paid', 'refund', '404', NULL]) AS status, TIMESTAMP '2025-12-29' + to_minutes(i * 97) AS created_at,
       CASE WHEN i % 2 = 0 THEN created_at + INTERVAL 1 DAY END AS updated_at
FROM range(400) r(i);
CREATE TABLE users AS
SELECT i AS user_id, 'u' || i || '@example.com' AS email, TIMESTAMP '2025-10-01' + to_days(i::INT * 2) AS signup_at, pick(i, 1, ['free', 'pro', NULL]) AS plan
FROM range(1, 33) r(i);
CREATE TABLE ledger AS SELECT order_id + (order_id % 9 = 0)::INT * 1000 AS order_id, max(amount) AS amount FROM orders GROUP BY 1;
CREATE TABLE raw_logs AS
SELECT '10.0.0.' || i % 9 || ' - "GET /' || pick(i, 1, ['A', 'a', 'b']) || '" ' || pick(i, 2, [200, 404, 503]) || ' ok' AS line FROM range(200) r(i);
CREATE TABLE metrics AS SELECT 'k' AS key, 1 AS value, 2 AS rank, 3 AS interval, 4 AS groups, 5 AS range, 6 AS load, 7 AS usage;
COPY events TO 'events' (FORMAT parquet, PARTITION_BY (dt));
COPY (SELECT user_id, url, tags, MAP {'ua': ua} AS attrs, {'lat': 1.5::DOUBLE, 'lon': user_id::DOUBLE} AS geo, dt FROM events)
TO 'data/clicks' (FORMAT parquet, PARTITION_BY (dt));
COPY (SELECT email, nullif(user_id, 3) FROM users) TO 'data/visits/000000_0' (FORMAT csv, DELIMITER '\t', NULL '\N');
COPY (FROM (VALUES ('id,what'), ('1,a'), ('2,b,too many'), ('3,c'))) TO 'data/feed/a.csv.gz' (FORMAT csv, HEADER false, QUOTE '', DELIMITER '|');

-- == declarations
CREATE TABLE clicks_daily (user_id BIGINT, hits BIGINT) USING parquet PARTITIONED BY (dt DATE) LOCATION 'data/clicks_daily';

-- == 02 means
SELECT user_id, sid, min(ts), max(ts), count(*)
FROM (SELECT *, sum(coalesce(gap > INTERVAL 30 MINUTES, true)::INT) OVER (PARTITION BY user_id ORDER BY ts) AS sid
      FROM (SELECT *, ts - lag(ts) OVER (PARTITION BY user_id ORDER BY ts) AS gap FROM events)) GROUP BY ALL

-- == 07 means
SELECT date_trunc('month', signup_at)::DATE,
       round(date_diff('month', signup_at, ts) + CASE WHEN day(ts) = day(signup_at) OR ts::DATE = last_day(ts) AND signup_at::DATE = last_day(signup_at) THEN 0
             ELSE (day(ts) - day(signup_at) + epoch(ts::TIME) / 86400) / 31 END)::INT, count(DISTINCT user_id)
FROM users JOIN events USING (user_id) GROUP BY ALL

-- == 17 means
SELECT status, quantile_disc(amount, [0.5, 0.95, 0.99]) FROM orders GROUP BY status

-- == 18 means
SELECT status, median(amount), stddev_samp(amount), count(DISTINCT user_id) FROM orders GROUP BY status

-- == 20 is refused for
doubled backslashes

-- == 21 means
SELECT props->>'$.utm.source', count(*) FROM events GROUP BY 1

-- == 23 means
SELECT props->>'sku' FROM events

-- == 24 means
SELECT user_id, tag FROM events LEFT JOIN unnest(tags) t(tag) ON true

-- == 25 means
SELECT word, count(*) FROM (SELECT unnest(string_split(lower(line), ' ')) AS word FROM raw_logs) GROUP BY word

-- == 27 means
-- DuckDB has these functions too, and counts from 1 where Spark counts from 0.
SELECT string_split(url, '/')[2], list_filter(tags, lambda x: x <> 'internal') FROM events

-- == 29 means
SELECT strftime(ts, '%Y-%m-%d %H'), dt + 7, ts + INTERVAL 1 HOUR FROM events WHERE dt >= current_date - 30

-- == 38 means
SELECT email FROM users SEMI JOIN orders USING (user_id)

-- == 51 stands in
SELECT user_id, path, list_sort(countries) FROM (%s)

-- == 55 takes
-p since=2026-01-05 -p status=paid -p n=1000

-- == 55 means
FROM orders WHERE created_at >= '2026-01-05' AND status = 'paid'

-- == 56 takes
-p since=2026-01-05 -p status=paid -p n=1000

-- == 56 means
FROM orders WHERE created_at >= '2026-01-05' AND status = 'paid'

-- == 58 is followed by
SELECT user_id, url, tags, attrs['ua'], geo.lon, dt FROM clicks

-- == 58 means
SELECT user_id, url, tags, ua, user_id::DOUBLE, dt FROM events

-- == 59 is followed by
FROM visits

-- == 59 means
SELECT email, nullif(user_id, 3) FROM users

-- == 60 is followed by
FROM feed

-- == 60 means
FROM (VALUES (1, 'a'), (3, 'c'))

-- == 61 is followed by
FROM paid

-- == 61 means
FROM orders WHERE status = 'paid'

-- == 62 is followed by
FROM clicks_daily

-- == 62 means
SELECT user_id, count(*), dt FROM events GROUP BY ALL

-- == 63 is followed by
FROM read_parquet('out/events/*/*.parquet', hive_partitioning = true)

-- == 63 means
FROM events
