package main

import "github.com/rddc/rddc/bench/internal/race"

// Each query sums up what it computes, so that printing takes no time.
var queries = []race.Query{
	{Name: "RegexpMatch", Text: `SELECT count(*) FROM events WHERE regexp_matches(line, '\s5\d\d\s')`},
	{Name: "RegexpExtract", Text: `SELECT regexp_extract(line, '" (\d{3}) ', 1) AS code, count(*) FROM events GROUP BY code ORDER BY code`},
	{Name: "RegexpGroups", Text: `SELECT max(regexp_extract(line, '^(\d+\.\d+\.\d+\.\d+) ', 1)) FROM events`},
	{Name: "RegexpReplace", Text: `SELECT sum(length(regexp_replace(url, '[0-9]+', '#', 'g'))) FROM events`},
	{Name: "RegexpRepeated", Text: `SELECT regexp_extract(agent, '(\w+)/[\d.]+$', 1) AS browser, count(*) FROM events GROUP BY browser ORDER BY browser`},
	{Name: "ILike", Text: `SELECT count(*) FROM events WHERE url ILIKE '%/mama%'`},
	{Name: "ILikeRepeated", Text: `SELECT count(*) FROM events WHERE agent NOT ILIKE '%bot%'`},

	{Name: "Case", Text: `SELECT max(lower(url)), min(upper(email)) FROM events`},
	{Name: "CaseRepeated", Text: `SELECT lower(country) || '/' || upper(name) AS k, count(*) FROM events GROUP BY k ORDER BY k`},
	{Name: "Substring", Text: `SELECT max(substring(url, 9, 12)), sum(length(line)), sum(strpos(email, '@')) FROM events`},
	{Name: "SplitPart", Text: `SELECT split_part(email, '@', 2) AS domain, count(*) FROM events GROUP BY domain ORDER BY domain`},
	{Name: "Replace", Text: `SELECT max(replace(url, '.example', '.com')), min(trim(line)) FROM events`},
	{Name: "Concat", Text: `SELECT max(concat_ws('|', email, name, user_id)), min(lpad(id::VARCHAR, 10, '0')) FROM events`},
	{Name: "Md5", Text: `SELECT max(md5(url)) FROM events`},
	{Name: "JSON", Text: `SELECT max(doc ->> '$.user.name'), sum((doc ->> '$.id')::BIGINT)
		FROM (SELECT concat('{"id":', id, ',"url":"', url, '","user":{"mail":"', email, '","name":"', name, '"}}') AS doc FROM events)`},

	{Name: "DateTrunc", Text: `SELECT date_trunc('month', ts) AS m, count(*) FROM events GROUP BY m ORDER BY m`},
	{Name: "DateParts", Text: `SELECT sum(year(ts) + month(ts) + day(ts) + hour(ts) + dayofweek(ts)) FROM events`},
	{Name: "DayParts", Text: `SELECT sum(year(day) + week(day) + dayofyear(day)) FROM events`},
	{Name: "DateArithmetic", Text: `SELECT sum(date_diff('day', TIMESTAMP '2020-01-01', ts)), max(ts + INTERVAL 1 MONTH), min(last_day(day)) FROM events`},
	{Name: "TimeBucket", Text: `SELECT max(time_bucket(INTERVAL 5 MINUTE, ts)), min(date_trunc('week', ts)) FROM events`},
	{Name: "Strftime", Text: `SELECT max(strftime(ts, '%Y-%m-%d %H:%M')) FROM events`},
	{Name: "Strptime", Text: `SELECT max(strptime(ts_text, '%Y-%m-%d %H:%M:%S')) FROM events`},
	{Name: "CastText", Text: `SELECT max(ts_text::TIMESTAMP) FROM events`},

	{Name: "Median", Text: `SELECT median(latency) FROM events`},
	{Name: "Percentiles", Text: `SELECT country, quantile_cont(latency, 0.5), quantile_cont(latency, 0.99), quantile_disc(amount, 0.9) FROM events
		GROUP BY country ORDER BY country`},
	{Name: "MedianByUser", Text: `SELECT sum(m) FROM (SELECT median(latency) AS m FROM events GROUP BY user_id)`},
	{Name: "Statistics", Text: `SELECT country, stddev(latency), corr(latency, latency + id % 100) FROM events GROUP BY country ORDER BY country`},
	{Name: "MaxBy", Text: `SELECT max(last) FROM (SELECT max_by(email, latency) AS last FROM events GROUP BY user_id)`},
	{Name: "StringAgg", Text: `SELECT max(path) FROM (SELECT string_agg(name, '>' ORDER BY ts, id) AS path FROM events GROUP BY user_id)`},

	{Name: "Distinct", Text: `SELECT count(DISTINCT user_id) FROM events`},
	{Name: "DistinctText", Text: `SELECT count(DISTINCT email) FROM events`},
	{Name: "DistinctByDay", Text: `SELECT day, count(DISTINCT user_id), count(*), sum(amount) FROM events GROUP BY day ORDER BY day`},
	{Name: "DistinctSeveral", Text: `SELECT country, count(DISTINCT user_id), count(DISTINCT day), avg(latency) FROM events GROUP BY country ORDER BY country`},
	{Name: "DistinctFunnel", Text: `SELECT count(DISTINCT user_id) FILTER (WHERE name = 'view'), count(DISTINCT user_id) FILTER (WHERE name = 'cart'),
		count(DISTINCT user_id) FILTER (WHERE name = 'buy') FROM events`},
	{Name: "DistinctMedian", Text: `SELECT name, count(DISTINCT country), median(amount), stddev(amount) FROM events GROUP BY name ORDER BY name`},
	{Name: "Estimate", Text: `SELECT country, approx_count_distinct(user_id) > 0 FROM events GROUP BY country ORDER BY country`},

	{Name: "GroupsOfInts", Text: `SELECT count(*), max(n), max(total) FROM (SELECT count(*) AS n, sum(amount) AS total FROM events GROUP BY session_id)`},
	{Name: "GroupsOfTexts", Text: `SELECT count(*), max(n), max(t) FROM (SELECT count(*) AS n, max(ts) AS t FROM events GROUP BY url)`},
	{Name: "GroupsOfPairs", Text: `SELECT count(*), max(mean) FROM (SELECT avg(latency) AS mean FROM events GROUP BY email, name)`},
	{Name: "SortRepeated", Text: `SELECT email, id FROM events ORDER BY email, id OFFSET ` + nearlyAll},
	{Name: "SortTexts", Text: `SELECT url FROM events ORDER BY url OFFSET ` + nearlyAll},

	{Name: "RowNumber", Text: `SELECT sum(n * (id % 7)) FROM (SELECT id, row_number() OVER (PARTITION BY user_id ORDER BY ts, id) AS n FROM events)`},
	{Name: "Latest", Text: `SELECT count(*), max(url) FROM (SELECT url FROM events QUALIFY row_number() OVER (PARTITION BY user_id ORDER BY ts DESC, id) = 1)`},
	{Name: "Lag", Text: `SELECT max(gap) FROM (SELECT ts - lag(ts) OVER (PARTITION BY email ORDER BY ts) AS gap FROM events)`},
	{Name: "RunningSum", Text: `SELECT max(total) FROM (SELECT sum(amount) OVER (ORDER BY ts) AS total FROM events)`},
	{Name: "Share", Text: `SELECT max(amount / total) FROM (SELECT amount, sum(amount) OVER (PARTITION BY country) AS total FROM events)`},
	{Name: "MovingMax", Text: `SELECT sum(most) FROM (SELECT max(amount) OVER (PARTITION BY country ORDER BY id ROWS 1000 PRECEDING) AS most FROM events)`},
}

// nearlyAll stands for ten fewer than the number of rows.
const nearlyAll = "NEARLY_ALL"
