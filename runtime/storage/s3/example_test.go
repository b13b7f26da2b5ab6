package s3_test

import (
	"fmt"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/storage/s3"
)

func ExampleWith() {
	config := s3.Config{Endpoint: "http://localhost:9000", AccessKey: "reader", SecretKey: "hunter2"}
	session := rdd.NewSession(s3.With(config), rdd.WithLocation("pages", "s3://bucket/pages"))
	_ = session // for generated queries and jobs; nothing is contacted before one runs

	fmt.Println("prints its secret:", strings.Contains(fmt.Sprintf("%v %#v", config, config), "hunter2"))
	// Output: prints its secret: false
}
