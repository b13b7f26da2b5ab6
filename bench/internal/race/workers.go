package race

import (
	"flag"
	"fmt"
	"strconv"
	"strings"
)

// Workers are the numbers of workers with which an answer is checked. Timed runs use all cores.
type Workers []int

// WorkersFlag declares -workers.
func WorkersFlag() *Workers {
	w := &Workers{1, 2, 7}
	flag.Var(w, "workers", "check that results are the same to the bit with these `numbers` of workers")
	return w
}

func (w Workers) String() string {
	return strings.ReplaceAll(strings.Trim(fmt.Sprint([]int(w)), "[]"), " ", ",")
}

// Set reads a list such as "1,2,7".
func (w *Workers) Set(list string) error {
	*w = nil
	for text := range strings.SplitSeq(list, ",") {
		n, err := strconv.Atoi(text)
		if err != nil || n < 1 {
			return fmt.Errorf("%q is not a number of workers", text)
		}
		*w = append(*w, n)
	}
	return nil
}
