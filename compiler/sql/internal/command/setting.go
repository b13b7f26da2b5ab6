package command

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// Nothing is a statement that has no effect here, such as one that tunes another engine.
type Nothing struct{}

// tuning has the beginnings of the settings that cannot change a result.
var tuning = strings.Fields(`
	spark.sql.shuffle. spark.sql.adaptive. spark.sql.autobroadcastjointhreshold spark.sql.broadcasttimeout
	spark.sql.files.maxpartitionbytes spark.sql.cbo. spark.sql.codegen. spark.sql.optimizer. spark.sql.crossjoin.enabled
	spark.executor. spark.driver. spark.default.parallelism spark.shuffle. spark.dynamicallocation. spark.app.name
	hive.exec.dynamic.partition hive.exec.max. hive.exec.parallel hive.exec.reducers. hive.exec.compress.intermediate
	hive.auto.convert. hive.vectorized. hive.merge. hive.optimize. hive.tez. hive.cbo. hive.stats. hive.execution.engine
	hive.map.aggr hive.groupby.skewindata hive.mapred.mode hive.cli.
	mapred.job. mapred.reduce. mapred.map. mapreduce.job. mapreduce.reduce. mapreduce.map. tez.
	preserve_insertion_order enable_progress_bar enable_object_cache`)

var settingHints = map[string]string{
	"threads":      "give the job --workers",
	"memory_limit": "give the job --memory-limit",
	"variable":     "write a parameter, @name, and give the job -p name=value",
	"hivevar":      "write a parameter, @name, and give the job -p name=value",
}

// set parses SET name = value.
func set(c *lex.Cursor) Statement {
	c.Accept("session", "global", "local")
	first := c.Name()
	name := first.Key()
	for c.Accept(".") {
		name += "." + c.Name().Key()
	}
	if name == "time" && c.Accept("zone") {
		name = "timezone"
	}
	c.Accept("=", "to")
	switch {
	case name == "timezone", name == "spark.sql.session.timezone":
		if len(c.Rest) != 1 || c.Peek(0).Key() != "utc" {
			panic(first.Unsupported("a session time zone other than UTC").WithHint("write AT TIME ZONE where one is needed"))
		}
	case !slices.ContainsFunc(tuning, func(prefix string) bool { return strings.HasPrefix(name, prefix) }):
		panic(first.Unsupported("the setting " + name).WithHint(settingHints[name]))
	}
	return Nothing{}
}
