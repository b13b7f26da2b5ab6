// This program calls the generated function that each line of its input names, and replies
// with the rows or with the time that the call took.
package main

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"
	"time"

	"github.com/rddc/rddc/runtime/rdd"
)

var (
	session = rdd.NewSession(rdd.WithCacheDir(os.Args[1]))
	out     = bufio.NewWriter(os.Stdout)
	served  = map[string]func(order string) error{}
)

func serve[Row any](name string, query func(context.Context, *rdd.Session) ([]Row, error)) {
	served[name] = func(order string) error {
		start := time.Now()
		rows, err := query(context.Background(), session)
		if order == "time" {
			fmt.Fprint(out, time.Since(start))
			return err
		}
		encoder := json.NewEncoder(out)
		for i := 0; i < len(rows) && err == nil; i++ {
			err = encoder.Encode(rows[i])
		}
		return err
	}
}

func main() {
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		order, name, _ := strings.Cut(lines.Text(), " ")
		if err := served[name](order); err != nil {
			log.Fatal(err)
		}
		runtime.GC() // so that it takes no core from the side that is timed next
		fmt.Fprint(out, "\x00")
		if err := out.Flush(); err != nil {
			log.Fatal(err)
		}
	}
}
