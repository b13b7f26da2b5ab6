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

-- A query for n copies of some columns, and a share of the rows.
CREATE TEMP MACRO repeated(n, columns, share) AS
    'SELECT ' || array_to_string(list_transform(range(n), lambda k: replace(replace(columns, '$i', '(i * ' || n || ' + ' || k || ')'), '$k', k::VARCHAR)), ', ')
    || ' FROM range(' || getvariable('rows') // share || ') t(i)';

-- A survey with 200 columns.
CREATE TABLE wide AS FROM query(repeated(50, $$
    pick($i, 0, 100000)::INTEGER AS n$k, round(uniform($i, 1) * 1000, 2) AS x$k,
    'answer ' || pick($i, 2, 40) AS s$k, DATE '2020-01-01' + pick($i, 3, 2000)::INTEGER AS d$k$$, 20));

-- Long texts with commas, quotes, line breaks and a few accents.
CREATE TABLE reviews AS
SELECT i AS id, 1 + pick(i, 0, 5)::INTEGER AS stars,
       array_to_string(list_transform(range(20 + pick(i, 1, 120)), lambda k:
           CASE pick(i * 140 + k, 2, 60) WHEN 0 THEN '"great"' WHEN 1 THEN 'slow.' || chr(10) WHEN 2 THEN 'well,' WHEN 3 THEN 'naïve'
           ELSE md5(floor(pow(uniform(i * 140 + k, 3), 4) * 5000)::VARCHAR)[:6] END), ' ') AS body
FROM range(getvariable('rows') // 10) t(i);

-- Floats with all their digits, and instants with an offset.
CREATE TABLE readings AS
SELECT uniform(i, 0) * 360 - 180 AS longitude, uniform(i, 1) AS share, exp(uniform(i, 2) * 40 - 30) AS dose,
       TIMESTAMP '2024-01-01' + to_microseconds(pick(i, 3, 700 * 86400000000)) AS taken,
       (taken + to_milliseconds(pick(i, 4, 100000)))::TIMESTAMPTZ AS sent
FROM range(getvariable('rows') // 2) t(i);

-- One value in twenty is there.
CREATE TABLE sparse AS SELECT row_number() OVER () AS id, * FROM query(repeated(8, $$
    if(pick($i, 0, 20) = 0, pick($i, 1, 1000000), NULL) AS n$k, if(pick($i, 2, 20) = 0, round(uniform($i, 3), 4), NULL) AS x$k,
    if(pick($i, 4, 20) = 0, 'code ' || pick($i, 5, 300), NULL) AS s$k$$, 2));

CREATE TABLE orders AS
SELECT id,
       {'name': 'user ' || pick(id, 10, 100000), 'address': {'country': country, 'zip': 10000 + pick(id, 11, 80000), 'geo': {'lat': score, 'lon': amount::DOUBLE}}, 'note': note} AS buyer,
       list_transform(range(pick(id, 12, 6)), lambda k: {'sku': 'sku-' || pick(id * 6 + k, 13, 3000), 'count': 1 + pick(id * 6 + k, 14, 4), 'price': pick(id * 6 + k, 15, 10000) / 4}) AS items,
       list_transform(range(pick(id, 16, 8)), lambda k: 'tag' || pick(id * 8 + k, 17, 100)) AS tags
FROM events WHERE id % 4 = 0;

CREATE VIEW recent AS FROM events WHERE id % 4 = 0;

CREATE TABLE access AS
SELECT format('10.{}.{}.{} - - [{}] "{} {} HTTP/1.1" {} {}', pick(id, 10, 256), pick(id, 11, 256), shop % 256, seen, if(mobile, 'POST', 'GET'),
              url[20:], [200, 200, 200, 304, 404, 500][1 + pick(id, 12, 6)], pick(id, 13, 50000)) AS line
FROM events WHERE id % 2 = 0;
