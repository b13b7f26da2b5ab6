package handler

import (
	"cmp"
	"slices"

	"github.com/rddc/rddc/runtime/rdd"
)

// This file has each query as a Go programmer would write it by hand.

func costly(r request) (rows []CostlyRow) {
	for _, item := range r.items {
		if item.Price > leastPrice {
			rows = append(rows, CostlyRow{item.ID, item.Category, item.Price * float64(item.Quantity)})
		}
	}
	return rows
}

func discounted(r request) (rows []DiscountedRow) {
	for _, item := range r.items {
		if item.Discount.Valid && item.Category == category {
			rows = append(rows, DiscountedRow{item.ID, item.Price * (1 - item.Discount.V)})
		}
	}
	return rows
}

func total(r request) TotalRow {
	items, cost := int64(0), 0.0
	for i := range r.items {
		if item := &r.items[i]; item.Quantity >= leastQuantity {
			items, cost = items+1, cost+item.Price*float64(item.Quantity)
		}
	}
	return TotalRow{items, rdd.Null[float64]{V: cost, Valid: items > 0}}
}

// grouped has add take each item into the row of its key. Rows are in the order of their first items.
func grouped[K comparable, R any](items []ItemsRecord, key func(*ItemsRecord) K, add func(*R, *ItemsRecord)) (rows []R) {
	places := map[K]int{}
	for i := range items {
		item := &items[i]
		at, known := places[key(item)]
		if !known {
			at, rows = len(rows), append(rows, *new(R))
			places[key(item)] = at
		}
		add(&rows[at], item)
	}
	return rows
}

func categoryOf(item *ItemsRecord) string { return item.Category }

func byCategory(r request) []ByCategoryRow {
	return grouped(r.items, categoryOf, func(row *ByCategoryRow, item *ItemsRecord) {
		*row = ByCategoryRow{item.Category, row.Items + 1, row.Price + item.Price}
	})
}

func cheapest(r request) []CheapestRow {
	rows := make([]CheapestRow, len(r.items))
	for i, item := range r.items {
		rows[i] = CheapestRow{item.ID, item.Price}
	}
	slices.SortFunc(rows, func(a, b CheapestRow) int { return cmp.Or(cmp.Compare(a.Price, b.Price), cmp.Compare(a.ID, b.ID)) })
	return append([]CheapestRow(nil), rows[:min(limit, len(rows))]...)
}

func topSellers(r request) []TopSellersRow {
	rows := grouped(r.items, func(item *ItemsRecord) int64 { return item.Seller }, func(row *TopSellersRow, item *ItemsRecord) {
		*row = TopSellersRow{item.Seller, row.Quantity + int64(item.Quantity)}
	})
	slices.SortFunc(rows, func(a, b TopSellersRow) int {
		return cmp.Or(cmp.Compare(b.Quantity, a.Quantity), cmp.Compare(a.Seller, b.Seller))
	})
	return rows
}

func sold(r request) (rows []SoldRow) {
	names := make(map[int64]string, len(r.sellers))
	for _, seller := range r.sellers {
		names[seller.ID] = seller.Name
	}
	for _, item := range r.items {
		if item.Quantity > 2 {
			if name, known := names[item.Seller]; known {
				rows = append(rows, SoldRow{item.ID, name})
			}
		}
	}
	return rows
}

func revenue(r request) []rdd.Pair[string, float64] {
	return grouped(r.items, categoryOf, func(row *rdd.Pair[string, float64], item *ItemsRecord) {
		*row = rdd.KV(item.Category, row.Value+item.Price*float64(item.Quantity))
	})
}
