-- The tables of Pavlo et al., for getvariable('visits') visits. Every value is drawn from its row's number.
SET VARIABLE pages = getvariable('visits') // 9;
SET VARIABLE visitors = getvariable('visits') // 8;

-- A URL has 20 to 70 bytes. The lower a page's number, the higher its rank and the more visits it has.
CREATE TEMP TABLE pages AS
SELECT i AS page,
	'http://' || word(draw(site, 0)) || left(word(draw(site, 1)), pick(site, 2, 7)) || ['.com/', '.org/', '.net/'][1 + site % 3]
		|| left(concat_ws('/', word(draw(i, 4)), word(draw(i, 5)), word(draw(i, 6)), word(draw(i, 7)), word(draw(i, 8)), word(draw(i, 9))), pick(i, 10, 38))
		|| '-' || i AS url
FROM (SELECT i, pick(i, 3, 1 + getvariable('pages') // 50) AS site FROM range(getvariable('pages')) t(i));

CREATE TABLE rankings AS
SELECT url AS pageURL,
	(10 * pow(getvariable('pages') / (page + 1), 0.8))::INTEGER AS pageRank,
	(1 + pick(page, 11, 100))::INTEGER AS avgDuration
FROM pages ORDER BY draw(page, 12), page;

-- An address is in one of a thousand networks, which its first seven characters name.
CREATE TEMP MACRO network(n) AS concat(100 + n % 124, '.', 10 + n * 37 % 245);
CREATE TEMP MACRO address(v) AS concat_ws('.', network(pick(v, 13, 1000)), pick(v, 14, 256), 1 + pick(v, 15, 254));

CREATE TABLE uservisits AS
SELECT address(visitor) AS sourceIP,
	url AS destURL,
	DATE '1995-01-01' + pick(i, 18, 3653)::INTEGER AS visitDate,
	uniform(i, 19) * 1000 AS adRevenue,
	concat('Mozilla/5.0 (', ['Windows NT', 'Macintosh', 'X11; Linux'][1 + pick(visitor, 20, 3)], ') Gecko/', 1 + pick(visitor, 21, 200)) AS userAgent,
	['USA', 'CHN', 'IND', 'BRA', 'DEU', 'JPN', 'FRA', 'MEX'][1 + pick(visitor, 22, 8)] AS countryCode,
	['en-US', 'zh-CN', 'hi-IN', 'pt-BR', 'de-DE', 'ja-JP', 'fr-FR', 'es-MX'][1 + pick(visitor, 22, 8)] AS languageCode,
	word(draw(i, 23)) AS searchWord,
	(1 + pick(i, 24, 100))::INTEGER AS duration
FROM (
	SELECT i, pick(i, 16, getvariable('visitors')) AS visitor, floor(getvariable('pages') * pow(uniform(i, 17), 2))::BIGINT AS page
	FROM range(getvariable('visits')) t(i)
) LEFT JOIN pages USING (page);
