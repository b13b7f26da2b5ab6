package main

import (
	"github.com/rddc/rddc/runtime/rdd"
	"github.com/rddc/rddc/runtime/rdd/csvio"
	"github.com/rddc/rddc/runtime/rdd/jsonio"
)

// An Order is a row of orders.csv. A few customers have most of them.
type Order struct {
	ID                     int64
	Email, Region, Product string
	Day, Quantity          int32
	Cents                  int64
}

// A Customer is a row of customers.csv.
type Customer struct{ Email, Name, Country string }

// A Cell is what orders are summed by, and Totals are its sums.
type (
	Cell struct {
		Region, Product string
		Week            int32
	}
	Totals struct{ Orders, Units, Cents, Dearest int64 }
)

func cellOf(o Order) rdd.Pair[Cell, Totals] {
	return rdd.KV(Cell{o.Region, o.Product, o.Day / 7}, Totals{1, int64(o.Quantity), o.Cents, o.Cents})
}

func (a Totals) plus(b Totals) Totals {
	return Totals{a.Orders + b.Orders, a.Units + b.Units, a.Cents + b.Cents, max(a.Dearest, b.Dearest)}
}

func checksumOfCell(p rdd.Pair[Cell, Totals]) int64 {
	cell := blend(blend(mark(p.Key.Region), mark(p.Key.Product)), int64(p.Key.Week))
	return blend(cell, blend(blend(p.Value.Orders, p.Value.Units), blend(p.Value.Cents, p.Value.Dearest)))
}

// Rollup reduces structs by a struct.
var Rollup = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	cells := rdd.ReduceByKey(rdd.Map(csvio.Read[Order](c, data+"/orders.csv"), cellOf), Totals.plus)
	return rdd.Map(cells, checksumOfCell).Reduce(add)
})

func byEmail(c *rdd.Ctx, data string) (rdd.Dataset[rdd.Pair[string, Order]], rdd.Dataset[rdd.Pair[string, Customer]]) {
	return rdd.Map(csvio.Read[Order](c, data+"/orders.csv"), func(o Order) rdd.Pair[string, Order] { return rdd.KV(o.Email, o) }),
		rdd.Map(csvio.Read[Customer](c, data+"/customers.csv"), func(c Customer) rdd.Pair[string, Customer] { return rdd.KV(c.Email, c) })
}

// Revenue joins by a string, and sums by country.
var Revenue = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	orders, customers := byEmail(c, data)
	sales := rdd.Map(rdd.Join(orders, customers), func(p rdd.Pair[string, rdd.Joined[Order, Customer]]) rdd.Pair[string, int64] {
		return rdd.KV(p.Value.Right.Country, p.Value.Left.Cents)
	})
	return rdd.Map(rdd.ReduceByKey(sales, add), func(p rdd.Pair[string, int64]) int64 { return blend(mark(p.Key), p.Value) }).Reduce(add)
})

// Unmatched is a full join, whose larger side is the right.
var Unmatched = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	orders, customers := byEmail(c, data)
	return rdd.Map(rdd.FullJoin(customers, orders), func(p rdd.Pair[string, rdd.Joined[rdd.Null[Customer], rdd.Null[Order]]]) int64 {
		return blend(mark(p.Value.Left.V.Name), p.Value.Right.V.ID)
	}).Reduce(add)
})

func checksumOfAccount(email string, customers []Customer, orders []Order) int64 {
	cents := int64(0)
	for _, o := range orders {
		cents += o.Cents
	}
	return blend(blend(mark(email), int64(len(customers))), cents)
}

// Accounts lists each customer's orders.
var Accounts = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	orders, customers := byEmail(c, data)
	return rdd.Map(rdd.CoGroup(customers, orders), func(p rdd.Pair[string, rdd.Joined[[]Customer, []Order]]) int64 {
		return checksumOfAccount(p.Key, p.Value.Left, p.Value.Right)
	}).Reduce(add)
})

// An Event is a line of events.jsonl.
type Event struct {
	Device string `json:"device"`
	Action string `json:"action"`
	Millis int64  `json:"millis"`
}

func checksumOfHabits(device string, millis map[string]int64) (sum int64) {
	for action, n := range millis {
		sum += blend(mark(action), n)
	}
	return blend(mark(device), sum)
}

// Habits keeps a map for each device.
var Habits = rdd.NewJob(func(c *rdd.Ctx, data string) (int64, error) {
	events := rdd.Map(jsonio.Read[Event](c, data+"/events.jsonl"), func(e Event) rdd.Pair[string, Event] { return rdd.KV(e.Device, e) })
	habits := rdd.AggregateByKey(events, map[string]int64{},
		func(millis map[string]int64, e Event) map[string]int64 {
			millis[e.Action] += e.Millis
			return millis
		},
		func(a, b map[string]int64) map[string]int64 {
			for action, n := range b {
				a[action] += n
			}
			return a
		})
	return rdd.Map(habits, func(p rdd.Pair[string, map[string]int64]) int64 { return checksumOfHabits(p.Key, p.Value) }).Reduce(add)
})
