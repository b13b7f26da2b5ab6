package ir

// Now is the time at which a query starts, in UTC. It is a parameter that the job gives itself.
var Now = &Param{Name: "now()", T: Timestamp}

const nowIntro = "The clock is read once for each run of a query, in UTC. A cached query cannot use it. " +
	"The names that start with `current_` or `local` need no parentheses."

var nowFunctions = []*function{
	define("now current_timestamp get_current_timestamp transaction_timestamp", "The time at which the query started.", nowAs(TimestampTZ)),
	define("localtimestamp current_localtimestamp", "The same without a zone.", nowAs(Timestamp)),
	define("current_date today curdate", "Its date.", nowAs(Date)),
	define("ago", "That time less an interval.", rule(func(s site) (Expr, error) {
		return s.resolve("-", convert(Now, TimestampTZ), s.args[0])
	}, TimestampTZ, Interval)),
}

func nowAs(t Type) overload {
	return rule(func(site) (Expr, error) { return convert(Now, t), nil }, t)
}

// ReadsClock reports whether a plan uses [Now], at any depth.
func ReadsClock(p Plan) (reads bool) {
	var visit func(Plan)
	visit = func(p Plan) {
		for _, e := range Exprs(p) {
			Walk(e, func(x Expr) { reads = reads || x == Now })
		}
		for _, subquery := range Subqueries(Exprs(p)...) {
			Walk(subquery.Value, func(x Expr) { reads = reads || x == Now })
			WalkPlan(subquery.Plan, visit)
		}
	}
	for _, shared := range SharedPlans(p) {
		WalkPlan(shared.Plan, visit)
	}
	WalkPlan(p, visit)
	return reads
}

// refusals says what to write in place of some functions that other engines have.
var refusals = map[string]string{
	"random": seeded, "rand": seeded, "randn": seeded, "setseed": seeded,
	"uuid": unique, "uuidv4": unique, "uuidv7": unique, "gen_random_uuid": unique, "monotonically_increasing_id": unique, "nextval": unique,
	"xxhash64": "write hash or md5_number_lower, whose values differ", "to_char": "write strftime or format",
	"json_each": "write unnest(json_keys(j)), or unnest(j -> '$[*]')", "md5_number": "write md5_number_lower",
	"struct_update": "write a struct with the fields that you want", "list_median": ofElements, "list_mode": ofElements,
	"list_stddev_samp": ofElements, "list_stddev_pop": ofElements, "list_var_samp": ofElements, "list_var_pop": ofElements, "list_product": ofElements,
	"approx_top_k": "write GROUP BY with ORDER BY count(*) DESC and LIMIT",
}

const (
	ofElements = "aggregate the elements, as in (SELECT median(x) FROM unnest(list) t(x))"
	seeded     = "a result may not change from run to run; hash(key) % 100 draws the same sample each time"
	unique     = "a result may not change from run to run; write md5 of the row's key, or row_number()"
)

// InsteadOf returns what to write in place of a function that is left out on purpose, or "".
func InsteadOf(name string) string { return refusals[name] }
