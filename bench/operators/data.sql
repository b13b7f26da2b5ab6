-- A log of getvariable('rows') events, in no order. Every value is drawn from its row's number.
SET VARIABLE users = getvariable('rows') // 10;

CREATE TABLE events AS
SELECT i AS id,
	person AS user_id,
	draw(pick(i, 1, getvariable('rows') // 2), 2) AS session_id,
	ts,
	ts::DATE AS day,
	ts::VARCHAR AS ts_text,
	['view', 'view', 'view', 'view', 'search', 'cart', 'buy', 'churn'][1 + pick(i, 3, 8)] AS name,
	upper(letters(pick(person, 4, 32))) AS country,
	concat(word(draw(person, 5)), '.', person, '@', word(pick(person, 6, 200)), '.com') AS email,
	concat('https://', word(pick(i, 7, 5000)), '.example/', word(draw(i, 8)), '/', upper(word(draw(i, 9))), '?item=', pick(i, 10, 100000)) AS url,
	concat(['Mozilla/5.0 (Windows NT) Chrome/', 'Mozilla/5.0 (X11; Linux) Firefox/', 'Mozilla/5.0 (compatible) WebBot/'][1 + pick(person, 11, 3)],
		pick(person, 12, 100), '.0') AS agent,
	concat(concat_ws('.', pick(i, 13, 224), pick(i, 14, 256), pick(i, 15, 256), pick(i, 16, 256)), ' - "', if(pick(i, 17, 5) = 0, 'POST', 'GET'),
		' /', word(draw(i, 8)), ' HTTP/1.1" ', [200, 200, 200, 200, 200, 301, 404, 503][1 + pick(i, 18, 8)], ' ', pick(i, 19, 50000)) AS line,
	if(pick(i, 20, 20) = 0, NULL, pick(i, 21, 100000) / 100)::DECIMAL(12,2) AS amount,
	-100 * ln(1 - uniform(i, 22)) AS latency
FROM (
	SELECT i, pick(i, 0, getvariable('users')) AS person, TIMESTAMP '2023-01-01' + to_seconds(pick(i, 23, 3 * 365 * 86400)) AS ts
	FROM range(getvariable('rows')) t(i)
);
