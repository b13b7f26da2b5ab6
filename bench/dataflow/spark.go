package main

import (
	_ "embed"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
)

//go:embed workloads.scala
var scala string

// A sparkCall is two calls of a method in workloads.scala. The first warms the JVM.
type sparkCall struct{ warm, timed string }

// spark makes the calls in a new shell, on as many cores as the job has.
func (b bench) spark(call sparkCall) (results []result, err error) {
	home, err := filepath.Abs(*sparkDir)
	if err != nil {
		return nil, err
	}
	script := fmt.Sprintf("%s\nWorkloads.%s\nfor (_ <- 1 to %d) Workloads.report(Workloads.%s)\n", scala, call.warm, *runs, call.timed)
	if err := os.WriteFile(b.path("run.scala"), []byte(script), 0o666); err != nil {
		return nil, err
	}
	cmd := exec.Command(filepath.Join(home, "bin", "spark-shell"), "-I", b.path("run.scala"),
		"--master", fmt.Sprintf("local[%d]", runtime.GOMAXPROCS(0)),
		"--driver-memory", "8g", "--driver-java-options", "-XX:+UseParallelGC",
		"--conf", "spark.ui.enabled=false", "--conf", "spark.ui.showConsoleProgress=false",
		"--conf", "spark.serializer=org.apache.spark.serializer.KryoSerializer",
		"--conf", "spark.local.dir="+b.path("spark"))
	cmd.Dir = b.dir
	cmd.Env = append(os.Environ(), "SPARK_LOCAL_IP=127.0.0.1", "JAVA_HOME="+filepath.Join(home, "lib", "jvm"),
		"PATH="+filepath.Join(home, "bin")+string(os.PathListSeparator)+os.Getenv("PATH"))
	output, err := cmd.CombinedOutput()
	if err != nil {
		return nil, fmt.Errorf("%w\n%s", err, output)
	}
	for line := range strings.Lines(string(output)) {
		var r result
		if _, err := fmt.Sscanf(line, "RESULT %d %s", &r.took, &r.answer); err == nil {
			results = append(results, r)
		}
	}
	if len(results) != *runs { // the shell goes on after an error, and exits with 0
		return nil, fmt.Errorf("got %d results of %d\n%s", len(results), *runs, output)
	}
	return results, nil
}
