package race

import (
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"
)

// SparkFlag declares -spark.
func SparkFlag() *string {
	return flag.String("spark", "", "a conda environment with pyspark and openjdk (default: skip Spark)")
}

// A SparkCall is two Scala expressions. The first warms the JVM. The second does the timed
// work, and gives a function that turns its result into an answer of one line.
type SparkCall struct{ Warm, Timed string }

const reporter = `
def report(work: => () => String): Unit = {
  System.gc()
  val start = System.nanoTime()
  val answer = work
  val took = System.nanoTime() - start
  println(s"\nRESULT $took ${answer()}")
}
`

// Spark runs a script in a new shell, on as many cores as a job has, and then times each
// call. Its runs come together, so that an idle JVM takes nothing from the other sides.
func (f Folder) Spark(home, script string, runs int, calls ...SparkCall) ([]Results, error) {
	script += reporter
	for _, call := range calls {
		script += fmt.Sprintf("%s\nfor (_ <- 1 to %d) report(%s)\n", call.Warm, runs, call.Timed)
	}
	output, err := f.sparkShell(home, script)
	if err != nil {
		return nil, fmt.Errorf("spark-shell: %w\n%s", err, output)
	}
	var results Results
	for line := range strings.Lines(string(output)) {
		if rest, ok := strings.CutPrefix(strings.TrimRight(line, "\r\n"), "RESULT "); ok {
			nanoseconds, answer, _ := strings.Cut(rest, " ")
			if took, err := time.ParseDuration(nanoseconds + "ns"); err == nil {
				results = append(results, Result{answer, took})
			}
		}
	}
	if len(results) != runs*len(calls) { // the shell goes on after an error, and exits with 0
		return nil, fmt.Errorf("spark-shell gave %d results of %d\n%s", len(results), runs*len(calls), output)
	}
	return slices.Collect(slices.Chunk(results, runs)), nil
}

func (f Folder) sparkShell(home, script string) ([]byte, error) {
	home, err := filepath.Abs(home)
	if err != nil {
		return nil, err
	}
	if err := os.WriteFile(f.Path("run.scala"), []byte(script), 0o666); err != nil {
		return nil, err
	}
	cmd := exec.Command(filepath.Join(home, "bin", "spark-shell"), "-I", f.Path("run.scala"),
		"--master", fmt.Sprintf("local[%d]", runtime.GOMAXPROCS(0)),
		"--driver-memory", "8g", "--driver-java-options", "-XX:+UseParallelGC",
		"--conf", "spark.ui.enabled=false", "--conf", "spark.ui.showConsoleProgress=false",
		"--conf", "spark.serializer=org.apache.spark.serializer.KryoSerializer",
		"--conf", "spark.sql.catalogImplementation=in-memory",
		"--conf", "spark.local.dir="+f.Path("spark"))
	cmd.Dir = f.dir
	cmd.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "JAVA_HOME="+filepath.Join(home, "lib", "jvm"),
		"PATH="+filepath.Join(home, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	return cmd.CombinedOutput()
}
