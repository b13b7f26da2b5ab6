package ui_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"regexp"

	"github.com/rddc/rddc/runtime/dag"
	"github.com/rddc/rddc/runtime/exec"
	"github.com/rddc/rddc/runtime/job/ui"
	"github.com/rddc/rddc/runtime/watch"
)

// A service can show its own session among its other pages.
func ExampleHandler() {
	engine := &exec.Engine{Scheduler: dag.NewScheduler(2)} // or session.Engine(), before its first use
	mux := http.NewServeMux()
	mux.Handle("/debug/rddc/", http.StripPrefix("/debug/rddc", ui.Handler(watch.NewRecorder(engine, watch.Tasks))))

	response := httptest.NewRecorder()
	mux.ServeHTTP(response, httptest.NewRequest(http.MethodGet, "/debug/rddc/", nil))
	fmt.Println(response.Code, regexp.MustCompile(`<title>.*</title>`).FindString(response.Body.String()))
	// Output: 200 <title>rddc job, running</title>
}
