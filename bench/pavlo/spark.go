package main

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/bench/internal/oracle"
	"github.com/rddc/rddc/bench/internal/race"
)

// Spark caches by column, so leaving out those that no query reads shortens only its load.
// Its default of 200 shuffle partitions is for a cluster.
const sparkSetup = `
spark.conf.set("spark.sql.shuffle.partitions", 4L * sc.defaultParallelism)
spark.read.parquet(%q).select("pageURL", "pageRank").createTempView("rankings")
spark.read.parquet(%q).select("sourceIP", "destURL", "visitDate", "adRevenue").createTempView("uservisits")
spark.sql("CACHE TABLE rankings")
spark.sql("CACHE TABLE uservisits")
def ask(query: String): () => String = {
  require(spark.catalog.isCached("rankings") && spark.catalog.isCached("uservisits"))
  val rows = spark.sql(query).collect()
  () => rows.map(_.mkString(" ")).mkString(" ")
}
`

// raceSpark times the queries, each of which gives one row, in one shell.
func raceSpark(data race.Folder, queries []race.Query, wants []*oracle.Answer) ([]race.Results, error) {
	var calls []race.SparkCall
	for _, q := range queries {
		call := fmt.Sprintf("ask(%q)", q.Text)
		calls = append(calls, race.SparkCall{Warm: call, Timed: call})
	}
	setup := fmt.Sprintf(sparkSetup, data.Path("rankings.parquet"), data.Path("uservisits.parquet"))
	results, err := data.Spark(*sparkDir, setup, *runs, calls...)
	for i := range results {
		for _, r := range results[i] {
			if err := wants[i].CheckOrdered([][]string{strings.Fields(r.Answer)}); err != nil {
				return nil, fmt.Errorf("%s in Spark: %w", queries[i].Name, err)
			}
		}
	}
	return results, err
}
