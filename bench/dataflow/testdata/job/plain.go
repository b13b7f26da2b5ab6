package main

import (
	"encoding/json"
	"log"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/rddc/rddc/runtime/rdd"
)

// This file has each workload on one goroutine, with slices and maps.

func parseFile[T any](path string, header bool, parse func(string) T) (rows []T) {
	text, err := os.ReadFile(path)
	if err != nil {
		log.Fatal(err)
	}
	lines := strings.Split(strings.TrimSuffix(string(text), "\n"), "\n")
	if header {
		lines = lines[1:]
	}
	rows = make([]T, len(lines))
	for i, line := range lines {
		rows[i] = parse(line)
	}
	return rows
}

func groupBy[T any](rows []T, key func(T) string) map[string][]T {
	groups := map[string][]T{}
	for _, row := range rows {
		groups[key(row)] = append(groups[key(row)], row)
	}
	return groups
}

func hitsIn(data string) []Hit { return parseFile(data+"/access.log", false, parseHit) }

func plainSessions(data string) (sum int64) {
	for user, hits := range groupBy(hitsIn(data), func(h Hit) string { return h.User }) {
		for _, s := range sessionsOf(user, hits) {
			sum += s.checksum()
		}
	}
	return sum
}

func plainDistinctPaths(data string) (sum int64) {
	seen := map[string]bool{}
	for _, h := range hitsIn(data) {
		if !seen[h.Path] {
			seen[h.Path], sum = true, sum+blend(mark(h.Path), 0)
		}
	}
	return sum
}

func plainSortedPaths(data string) (sum int64) {
	paths := parseFile(data+"/access.log", false, func(line string) string { return parseHit(line).Path })
	slices.Sort(paths)
	for _, path := range paths {
		sum = sum*multiplier + mark(path)
	}
	return sum
}

func plainTopPaths(data string) int64 {
	traffic := map[string]int64{}
	for _, h := range hitsIn(data) {
		if h.Status == 200 {
			traffic[h.Path] += int64(h.Bytes)
		}
	}
	var all []rdd.Pair[string, int64]
	for path, bytes := range traffic {
		all = append(all, rdd.KV(path, bytes))
	}
	slices.SortFunc(all, func(a, b rdd.Pair[string, int64]) int { return byTraffic(b, a) })
	return checksumOfTop(all[:min(100, len(all))])
}

func plainAllHits(data string) int64 { return checksumOfHits(hitsIn(data)) }

func plainIndex(data string) (sum int64) {
	postings := map[string][]int32{}
	for _, d := range parseFile(data+"/documents.txt", false, parseDocument) {
		for _, word := range d.Words {
			postings[word] = append(postings[word], d.ID)
		}
	}
	for word, ids := range postings {
		sum += checksumOfPostings(word, ids)
	}
	return sum
}

func plainRounds(data string) (sum int64) {
	documents := parseFile(data+"/documents.txt", false, parseDocument)
	for range rounds {
		total := int64(0)
		for _, d := range documents {
			total += score(d, int(sum&7))
		}
		sum = blend(sum, total)
	}
	return sum
}

func ordersIn(data string) []Order {
	number := func(s string) int64 { n, _ := strconv.ParseInt(s, 10, 64); return n }
	return parseFile(data+"/orders.csv", true, func(line string) Order {
		f := strings.Split(line, ",")
		return Order{number(f[0]), f[1], f[2], f[3], int32(number(f[4])), int32(number(f[5])), number(f[6])}
	})
}

func plainRollup(data string) (sum int64) {
	cells := map[Cell]Totals{}
	for _, o := range ordersIn(data) {
		p := cellOf(o)
		cells[p.Key] = cells[p.Key].plus(p.Value)
	}
	for cell, totals := range cells {
		sum += checksumOfCell(rdd.KV(cell, totals))
	}
	return sum
}

// eachAccount visits each address that has a customer or an order.
func eachAccount(data string, visit func(email string, customers []Customer, orders []Order)) {
	orders := groupBy(ordersIn(data), func(o Order) string { return o.Email })
	customers := groupBy(parseFile(data+"/customers.csv", true, func(line string) Customer {
		f := strings.Split(line, ",")
		return Customer{f[0], f[1], f[2]}
	}), func(c Customer) string { return c.Email })
	for email := range customers {
		visit(email, customers[email], orders[email])
	}
	for email := range orders {
		if customers[email] == nil {
			visit(email, nil, orders[email])
		}
	}
}

func plainRevenue(data string) (sum int64) {
	revenue := map[string]int64{}
	eachAccount(data, func(_ string, customers []Customer, orders []Order) {
		for _, c := range customers {
			for _, o := range orders {
				revenue[c.Country] += o.Cents
			}
		}
	})
	for country, cents := range revenue {
		sum += blend(mark(country), cents)
	}
	return sum
}

func plainUnmatched(data string) (sum int64) {
	eachAccount(data, func(_ string, customers []Customer, orders []Order) {
		if customers == nil {
			customers = []Customer{{}}
		} else if orders == nil {
			orders = []Order{{}}
		}
		for _, c := range customers {
			for _, o := range orders {
				sum += blend(mark(c.Name), o.ID)
			}
		}
	})
	return sum
}

func plainAccounts(data string) (sum int64) {
	eachAccount(data, func(email string, customers []Customer, orders []Order) {
		sum += checksumOfAccount(email, customers, orders)
	})
	return sum
}

func plainHabits(data string) (sum int64) {
	events := parseFile(data+"/events.jsonl", false, func(line string) (e Event) {
		if err := json.Unmarshal([]byte(line), &e); err != nil {
			log.Fatal(err)
		}
		return e
	})
	for device, events := range groupBy(events, func(e Event) string { return e.Device }) {
		millis := map[string]int64{}
		for _, e := range events {
			millis[e.Action] += e.Millis
		}
		sum += checksumOfHabits(device, millis)
	}
	return sum
}
