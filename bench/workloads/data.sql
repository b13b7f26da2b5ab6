-- The tables of a web shop, of about getvariable('rows') rows each. Every value is drawn from its row's number.
SET VARIABLE users = getvariable('rows') // 10;
SET VARIABLE products = getvariable('rows') // 50;

-- A number below n, of which the small ones are far more common: about Zipf's law.
CREATE TEMP MACRO skewed(i, stream, n) AS floor(pow(n, uniform(i, stream)))::BIGINT - 1;
CREATE TEMP MACRO perhaps(i, stream, percent, v) AS if(pick(i, stream, 100) < percent, v, NULL);
CREATE TEMP MACRO one_of(i, stream, items) AS items[1 + pick(i, stream, len(items))];
CREATE TEMP MACRO mail(n) AS concat(word(draw(n, 1)), '.', word(draw(n, 2)), n, '@', word(skewed(n, 3, 500)), '.org');
CREATE TEMP MACRO sku(n) AS concat('SKU-', upper(word(draw(n, 4))), '-', lpad(n::VARCHAR, 7, '0'));
CREATE TEMP MACRO address(n) AS concat_ws('.', pick(n, 5, 224), pick(n, 6, 256), pick(n, 7, 256), pick(n, 8, 256));
CREATE TEMP MACRO moment(i) AS TIMESTAMP '2026-03-01' + to_milliseconds(i * (30 * 86400000::BIGINT // getvariable('rows')) + pick(i, 9, 5000));

CREATE TABLE logs AS
SELECT i AS id, moment(i) AS ts, level, word(skewed(i, 1, 40)) AS service, md5((i // 4)::VARCHAR) AS trace,
	concat('https://', word(skewed(i, 2, 300)), '.example.com', path, '?utm_source=', word(pick(i, 3, 12)), '&session=', hex(draw(i // 7, 4))) AS url,
	concat(address(skewed(i, 10, getvariable('users'))), ' - - [', strftime(moment(i), '%d/%b/%Y:%H:%M:%S'), ' +0000] "',
		one_of(i, 11, ['GET', 'GET', 'GET', 'POST', 'PUT']), ' ', path, ' HTTP/1.1" ', one_of(i, 12, [200, 200, 200, 200, 204, 302, 404, 500]), ' ',
		pick(i, 13, 90000), ' "Mozilla/5.0 (', one_of(i, 14, ['Windows NT 10.0; Win64; x64', 'Macintosh; Intel Mac OS X 14_2', 'X11; Linux x86_64']),
		') AppleWebKit/537.36 (KHTML, like Gecko) Chrome/', 100 + pick(i, 15, 30), '.0.', pick(i, 16, 6000), '.0 Safari/537.36" rt=', pick(i, 17, 3000) / 1000) AS line,
	concat(one_of(i, 18, ['Request served', 'Cache miss', 'Retrying call', 'Connection Timeout', 'Payment declined', 'Größe überschritten']),
		' for ', word(skewed(i, 19, 30000)), ' ', word(skewed(i, 20, 30000)), ' user=', mail(pick(i, 21, getvariable('users'))), ' after ', pick(i, 22, 9000), ' ms') AS message
FROM (
	SELECT i, if(pick(i, 0, 50) = 0, 'ERROR', one_of(i, 23, ['INFO', 'INFO', 'DEBUG', 'WARN'])) AS level,
		concat('/api/v', 1 + pick(i, 24, 3), '/', word(skewed(i, 25, 200)), '/', skewed(i, 26, 1000000)) AS path
	FROM range(getvariable('rows')) t(i)
);

CREATE TABLE users AS
SELECT mail(i) AS email, concat(upper(letters(i)), word(draw(i, 10)), ' ', word(skewed(i, 11, 20000))) AS name, upper(letters(skewed(i, 12, 32))) AS country,
	DATE '2020-01-01' + pick(i, 13, 2200)::INTEGER AS joined, perhaps(i, 14, 30, mail(pick(i, 15, getvariable('users')))) AS referrer
FROM range(getvariable('users')) t(i);

CREATE TABLE products AS
SELECT sku(i) AS sku, word(skewed(i, 10, 60)) AS category, (pick(i, 11, 50000) / 100)::DECIMAL(10,2) AS price,
	concat_ws(' ', word(skewed(i, 12, 30000)), word(skewed(i, 13, 30000)), word(draw(i, 14))) AS title
FROM range(getvariable('products')) t(i);

-- A tenth of all orders are one account's, and a few products are in most.
CREATE TABLE orders AS
SELECT i AS id, moment(i) AS ts, draw(buyer, 16) AS account, mail(buyer) AS email, sku(skewed(i, 10, getvariable('products') * 1.1)) AS sku,
	(1 + skewed(i, 11, 20))::INTEGER AS quantity, (pick(i, 12, 100000) / 100)::DECIMAL(12,2) AS total, one_of(i, 13, ['paid', 'paid', 'shipped', 'returned', 'open']) AS status
FROM (SELECT i, if(pick(i, 0, 10) = 0, 7, pick(i, 14, getvariable('users'))) AS buyer FROM range(getvariable('rows')) t(i));

CREATE TABLE leads AS
SELECT i AS id, perhaps(i, 0, 20, pick(i, 1, getvariable('users'))) AS owner, perhaps(i, 2, 5, mail(pick(i, 3, getvariable('users')))) AS email,
	perhaps(i, 4, 40, word(pick(i, 5, 25))) AS source, perhaps(i, 6, 10, 100 * uniform(i, 7)) AS score,
	perhaps(i, 8, 30, (pick(i, 9, 10000000) / 100)::DECIMAL(14,2)) AS budget, perhaps(i, 10, 15, DATE '2025-01-01' + pick(i, 11, 400)::INTEGER) AS closed,
	perhaps(i, 12, 50, pick(i, 13, 2) = 0) AS qualified, perhaps(i, 14, 1, concat('call ', word(draw(i, 15)), ' back')) AS note
FROM range(getvariable('rows')) t(i);

CREATE TABLE readings AS
SELECT i AS id, pick(i, 0, 1000)::INTEGER AS sensor, moment(i) AS ts, 15 + 20 * uniform(i, 1) AS celsius, uniform(i, 2)::FLOAT AS humidity,
	-ln(1 - uniform(i, 3)) AS power, 35 + 25 * uniform(i, 4) AS lat, -10 + 40 * uniform(i, 5) AS lon
FROM range(getvariable('rows')) t(i);

CREATE TABLE events AS
SELECT id, device, tags, amounts, to_json({id: id, kind: kind, device: device, tags: tags, items: list_transform(amounts, lambda a: {sku: sku(a), cents: a})})::VARCHAR AS doc
FROM (
	SELECT i AS id, word(skewed(i, 0, 20)) AS kind,
		{os: one_of(i, 1, ['ios', 'android', 'web']), version: pick(i, 2, 20)::INTEGER, geo: {city: word(skewed(i, 3, 3000)), lat: pick(i, 4, 9000) / 100}} AS device,
		list_transform(range(pick(i, 5, 6)), lambda k: word(skewed(i, 6 + k, 2000))) AS tags,
		list_transform(range(1 + pick(i, 12, 4)), lambda k: pick(i, 13 + k, 20000)) AS amounts
	FROM range(getvariable('rows') // 2) t(i)
);

CREATE TABLE rates AS SELECT upper(letters(i)) AS country, (1 + pick(i, 0, 2500) / 10000)::DECIMAL(6,4) AS tax FROM range(32) t(i);
