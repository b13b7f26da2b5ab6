-- Each query has one possible order of rows, or is a filter, which keeps the table's.
-- A name that ends in Rows marks a large result.

-- name: LogStatus :many
SELECT regexp_extract(line, 'HTTP/1\.[01]" (\d+) ', 1) AS status, count(*) AS n FROM logs GROUP BY ALL ORDER BY ALL;
-- name: LogFields :many
SELECT regexp_extract(line, '^(\S+) \S+ \S+ \[([^\]]+)\] "(\w+) (\S+)', 3) AS method,
	sum(regexp_extract(line, '" \d{3} (\d+)', 1)::BIGINT) AS bytes, max(regexp_extract(line, 'rt=([0-9.]+)$', 1)::DOUBLE) AS slowest
FROM logs GROUP BY ALL ORDER BY ALL;
-- name: LogAddresses :many
SELECT split_part(line, ' ', 1) AS ip, count(*) AS n FROM logs WHERE line LIKE '%" 404 %' OR line LIKE '%" 500 %' GROUP BY ALL ORDER BY n DESC, ip LIMIT 20;
-- name: LogAlternatives :many
SELECT service, count(*) AS n FROM logs WHERE regexp_matches(message, '(?i)timeout|declined|refused') GROUP BY ALL ORDER BY ALL;
-- name: LogRedact :many
SELECT max(regexp_replace(message, '[a-z0-9._]+@[a-z0-9.]+\.[a-z]{2,}', '<email>', 'g')) AS last FROM logs;
-- name: LogTemplates :many
SELECT regexp_replace(split_part(split_part(line, '"', 2), ' ', 2), '/\d+', '/:id', 'g') AS route, count(*) AS n FROM logs GROUP BY ALL ORDER BY n DESC, route LIMIT 20;
-- name: LogNeedle :many
SELECT id, level FROM logs WHERE contains(lower(line), 'chrome/117.0.4242.') ORDER BY id;
-- name: LogWords :many
SELECT word, count(*) AS n FROM (SELECT unnest(string_split(message, ' ')) AS word FROM logs) GROUP BY ALL ORDER BY n DESC, word LIMIT 20;
-- name: LogTraces :many
SELECT trace, count(*) AS n, max(ts) AS last, count(*) FILTER (WHERE level = 'ERROR') AS errors FROM logs GROUP BY trace ORDER BY errors DESC, trace LIMIT 20;
-- name: LogClock :many
SELECT hour(strptime(substring(line, strpos(line, '[') + 1, 20), '%d/%b/%Y:%H:%M:%S')) AS h, count(*) AS n FROM logs GROUP BY ALL ORDER BY ALL;
-- name: LogSources :many
SELECT regexp_extract(url, '://([^/]+)/', 1) AS host, regexp_extract(url, '[?&]utm_source=([^&]*)', 1) AS source, count(*) AS n
FROM logs GROUP BY ALL ORDER BY n DESC, host, source LIMIT 20;
-- name: LogLongest :many
SELECT id, line, message FROM logs ORDER BY length(message) DESC, id LIMIT 10;
-- name: LogDistinctLines :many
SELECT count(DISTINCT line) AS lines FROM logs;
-- name: LogNumbers :many
SELECT sum(len(regexp_extract_all(message, '\d+'))) AS numbers FROM logs;

-- name: WideSums :many
SELECT sum(i0 + i1 + i2 + i3 + i4 + i5 + i6 + i7 + i8 + i9) AS a, sum(i10 + i11 + i12 + i13 + i14 + i15 + i16 + i17 + i18 + i19) AS b,
	avg(f0 + f1 + f2 + f3 + f4 + f5 + f6 + f7 + f8 + f9) AS c, avg(f10 * f11 + f12 * f13 + f14 * f15 + f16 * f17 + f18 * f19) AS d FROM wide;
-- name: WideProfile :many
SELECT s0, min(i0) AS a, max(i1) AS b, avg(i2) AS c, sum(i3) AS d, min(f0) AS e, max(f1) AS f, avg(f2) AS g, stddev(f3) AS h, min(s1) AS i, max(s2) AS j,
	min(d0) AS k, max(d1) AS l, sum(i4) AS m, sum(i5) AS n, sum(i6) AS o, sum(f4) AS p, sum(f5) AS q, sum(f6) AS r, count(s3) AS s, count(d2) AS t
FROM wide GROUP BY s0 ORDER BY s0;
-- name: WideTop :many
SELECT * FROM wide ORDER BY f7 DESC, id LIMIT 100;
-- name: WideFilter :many
SELECT * FROM wide WHERE i3 < 20 AND f2 > 0.9 AND s4 LIKE 'b%' AND d1 >= DATE '2026-06-01' ORDER BY id;
-- name: WideKeys :many
SELECT count(*) AS n FROM (SELECT DISTINCT s0, s1, s2, s3, i0, i1, d0, d1 FROM wide);
-- name: WideLatest :many
SELECT * FROM wide QUALIFY row_number() OVER (PARTITION BY i9 ORDER BY d3 DESC, id) = 1 ORDER BY id;

-- name: NullCounts :many
SELECT count(owner) AS a, count(email) AS b, count(source) AS c, avg(score) AS d, sum(budget) AS e, max(closed) AS f, count(note) AS g FROM leads;
-- name: NullGroups :many
SELECT source, qualified, count(*) AS n, sum(budget) AS budget, avg(score) AS score FROM leads GROUP BY ALL ORDER BY source, qualified;
-- name: NullCoalesce :many
SELECT coalesce(source, note, 'unknown') = 'unknown' AS unknown, sum(coalesce(budget, 0)) AS budget,
	sum(CASE WHEN score IS NULL THEN 0 WHEN score > 50 OR qualified THEN 2 ELSE 1 END) AS points FROM leads GROUP BY ALL ORDER BY ALL;
-- name: NullJoin :many
SELECT u.country, count(*) AS n, sum(l.budget) AS budget FROM leads l LEFT JOIN users u ON u.email = l.email GROUP BY ALL ORDER BY ALL;
-- name: NullOwners :many
SELECT owner, count(*) AS n, max(score) AS best FROM leads GROUP BY owner ORDER BY n DESC, owner LIMIT 10;
-- name: NullFill :many
SELECT sum(filled) AS total FROM (SELECT last_value(budget IGNORE NULLS) OVER (PARTITION BY source ORDER BY id) AS filled FROM leads);

-- name: SkewAccounts :many
SELECT account, count(*) AS n, sum(total) AS spent, max(ts) AS last FROM orders GROUP BY account ORDER BY spent DESC, account LIMIT 10;
-- name: SkewBuyers :many
SELECT sku, count(DISTINCT account) AS buyers FROM orders GROUP BY sku ORDER BY buyers DESC, sku LIMIT 10;
-- name: SkewSessions :many
SELECT count(*) FILTER (WHERE gap IS NULL OR gap > INTERVAL 30 MINUTE) AS sessions FROM (SELECT ts - lag(ts) OVER (PARTITION BY account ORDER BY ts) AS gap FROM orders);
-- name: SkewTopThree :many
SELECT count(*) AS n, sum(total) AS total FROM (SELECT total, rank() OVER (PARTITION BY sku ORDER BY total DESC) AS place FROM orders) WHERE place <= 3;
-- name: SkewAboveMean :many
SELECT count(*) AS n FROM orders o WHERE total > (SELECT 1.5 * avg(total) + 0.001 FROM orders p WHERE p.account = o.account);
-- name: SkewMedians :many
SELECT sku, median(quantity) AS usual, quantile_cont(total::DOUBLE, 0.95) AS high, count(*) AS n FROM orders GROUP BY sku ORDER BY n DESC, sku LIMIT 10;
-- name: SkewRollup :many
SELECT status, quantity, ts::DATE AS day, sum(total) AS total FROM orders GROUP BY ROLLUP (status, quantity, day) ORDER BY total DESC, status, quantity, day LIMIT 50;

-- name: FloatMoments :many
SELECT sensor, avg(celsius) AS mean, stddev(celsius) AS spread, min(power) AS least, max(humidity) AS most FROM readings GROUP BY sensor ORDER BY sensor;
-- name: FloatDistance :many
SELECT count(*) AS n FROM readings
WHERE 12742 * asin(sqrt(pow(sin(radians(lat - 48.85) / 2), 2) + cos(radians(48.85)) * cos(radians(lat)) * pow(sin(radians(lon - 2.35) / 2), 2))) < 500;
-- name: FloatLogistic :many
SELECT avg(1 / (1 + exp(-(0.1 * celsius - power)))) AS p, sum(ln(1 + power)) AS logs, sum(pow(celsius, 1.5)) AS powers FROM readings;
-- name: FloatGrid :many
SELECT round(lat, 1) AS y, round(lon, 1) AS x, count(*) AS n, avg(celsius) AS mean FROM readings GROUP BY y, x ORDER BY n DESC, y, x LIMIT 20;
-- name: FloatHistogram :many
SELECT floor(power * 4)::INTEGER AS bin, count(*) AS n FROM readings WHERE humidity BETWEEN 0.2 AND 0.8 GROUP BY ALL ORDER BY ALL;
-- name: FloatOutliers :many
SELECT count(*) AS n FROM (SELECT (power - avg(power) OVER w) / stddev(power) OVER w AS z FROM readings WINDOW w AS (PARTITION BY sensor)) WHERE z > 3;
-- name: FloatSmooth :many
SELECT max(mean) AS peak FROM (SELECT avg(celsius) OVER (PARTITION BY sensor ORDER BY ts, id ROWS BETWEEN 9 PRECEDING AND CURRENT ROW) AS mean FROM readings);
-- name: FloatHourly :many
SELECT time_bucket(INTERVAL 1 HOUR, ts) AS hour, sensor, avg(power) AS mean, count(*) AS n FROM readings GROUP BY ALL ORDER BY n DESC, hour, sensor LIMIT 20;

-- name: JSONFields :many
SELECT doc ->> '$.device.os' AS os, doc ->> '$.kind' AS kind, avg((doc ->> '$.device.geo.lat')::DOUBLE) AS lat FROM events GROUP BY ALL ORDER BY os, kind;
-- name: JSONItems :many
SELECT sum(json_array_length(doc, '$.items')) AS items, sum((doc ->> '$.items[0].cents')::BIGINT) AS cents FROM events;
-- name: NestedFields :many
SELECT device.geo.city AS city, count(*) AS n, avg(device.version) AS version FROM events WHERE device.os <> 'web' GROUP BY ALL ORDER BY n DESC, city LIMIT 20;
-- name: NestedTags :many
SELECT tag, count(*) AS n FROM (SELECT unnest(tags) AS tag FROM events) GROUP BY tag ORDER BY n DESC, tag LIMIT 20;
-- name: NestedLambdas :many
SELECT sum(list_sum(list_transform(list_filter(amounts, lambda a: a > 5000), lambda a: a * 2))) AS total, count(*) FILTER (WHERE list_contains(tags, 'bebaba')) AS tagged FROM events;
-- name: NestedBaskets :many
SELECT max(len(skus)) AS most, sum(len(list_distinct(skus))) AS kinds FROM (SELECT list(sku) AS skus FROM orders GROUP BY account);

-- name: JoinEmail :many
SELECT u.country, count(*) AS n, sum(o.total) AS total FROM orders o JOIN users u ON u.email = o.email GROUP BY ALL ORDER BY ALL;
-- name: JoinStar :many
SELECT p.category, u.country, sum(o.quantity * p.price * r.tax) AS gross
FROM orders o JOIN products p USING (sku) JOIN users u USING (email) JOIN rates r USING (country) WHERE o.status <> 'returned' GROUP BY ALL ORDER BY gross DESC, 1, 2 LIMIT 20;
-- name: JoinMissing :many
SELECT count(*) AS n FROM users u WHERE NOT EXISTS (SELECT 1 FROM orders o WHERE o.email = u.email AND o.status = 'returned');
-- name: JoinTraces :many
SELECT a.service, count(*) AS n FROM logs a JOIN logs b ON a.trace = b.trace AND a.id < b.id WHERE b.level <> 'DEBUG' GROUP BY ALL ORDER BY ALL;
-- name: JoinComputed :many
SELECT u.country, count(*) AS n FROM logs l JOIN users u ON upper(u.email) = upper(split_part(split_part(l.message, 'user=', 2), ' ', 1)) GROUP BY ALL ORDER BY ALL;
-- name: JoinExcept :many
SELECT count(*) AS n FROM (SELECT email, sku FROM orders WHERE status = 'paid' EXCEPT SELECT email, sku FROM orders WHERE status = 'shipped');

-- name: FilteredRows :many
SELECT id, ts, service, line FROM logs WHERE level = 'WARN' AND id % 2 = 0;
-- name: SortedRows :many
SELECT id, email, sku, total FROM orders WHERE status = 'open' ORDER BY email, total DESC, id;
-- name: FloatRows :many
SELECT id, celsius, power, lat, lon FROM readings WHERE sensor < 150;
-- name: GroupedRows :many
SELECT u.email, u.name, count(*) AS n, sum(o.total) AS spent FROM users u JOIN orders o USING (email) GROUP BY ALL ORDER BY u.email;

-- name: TinyTable :many
SELECT country, tax FROM rates WHERE tax > 1.1 ORDER BY tax DESC, country;
-- name: TinyLookup :many
SELECT id, email, total FROM orders WHERE id = 4242;
