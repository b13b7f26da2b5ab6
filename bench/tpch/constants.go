package main

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"strconv"
	"strings"
	"time"

	"github.com/rddc/rddc/bench/internal/oracle"
)

// A drawer draws the queries' substitution parameters, by the rules in clause 2.4 of the
// TPC-H specification. DuckDB's texts have the specification's validation values.
type drawer struct {
	*rand.Rand
	regionOf                                             map[string]string
	nations, regions, segments, modes                    []string
	colours, containers, brands, types, finishes, metals []string
}

// newDrawer takes the lists of words from the data, where a few thousand rows have them all.
func newDrawer(db *sql.DB) (*drawer, error) {
	d := &drawer{regionOf: map[string]string{}}
	for list, from := range map[*[]string][2]string{
		&d.nations:    {"nation", "n_name"},
		&d.regions:    {"region", "r_name"},
		&d.segments:   {"customer", "c_mktsegment"},
		&d.modes:      {"lineitem", "l_shipmode"},
		&d.colours:    {"part", "split_part(p_name, ' ', 1)"},
		&d.containers: {"part", "p_container"},
		&d.brands:     {"part", "p_brand"},
		&d.types:      {"part", "p_type"},
		&d.finishes:   {"part", "regexp_replace(p_type, ' [A-Z]+$', '')"},
		&d.metals:     {"part", "split_part(p_type, ' ', 3)"},
	} {
		rows, err := oracle.Texts(db, fmt.Sprintf("SELECT DISTINCT %s FROM (FROM %s LIMIT 10000) ORDER BY 1", from[1], from[0]))
		if err != nil {
			return nil, err
		}
		for _, row := range rows {
			*list = append(*list, row[0])
		}
	}
	rows, err := oracle.Texts(db, "SELECT n_name, r_name FROM nation JOIN region ON n_regionkey = r_regionkey")
	for _, row := range rows {
		d.regionOf[row[0]] = row[1]
	}
	return d, err
}

// substitute returns a query with other constants, which depend on the seed and its number alone.
func (d *drawer) substitute(number int, text string, seed uint64) (string, error) {
	d.Rand = rand.New(rand.NewPCG(seed, uint64(number)))
	text = strings.Join(strings.Fields(text), " ")
	pairs := d.replacements(number)
	for i := 0; i < len(pairs); i += 2 {
		if !strings.Contains(text, pairs[i]) {
			return "", fmt.Errorf("query %d has no constant %s to replace", number, pairs[i])
		}
	}
	return strings.NewReplacer(pairs...).Replace(text), nil
}

// replacements returns pairs of a validation value and what takes its place.
func (d *drawer) replacements(number int) []string {
	switch number {
	case 1:
		return []string{"1998-09-02", date(1998, 12, 1-d.between(60, 120))}
	case 2:
		return []string{"= 15", fmt.Sprint("= ", d.between(1, 50)), "BRASS", d.one(d.metals), "EUROPE", d.one(d.regions)}
	case 3:
		return []string{"BUILDING", d.one(d.segments), "1995-03-15", date(1995, 3, d.between(1, 31))}
	case 4:
		return d.months("1993-07-01", "1993-10-01", 3, 1, 58)
	case 5:
		return append(d.year(), "ASIA", d.one(d.regions))
	case 6:
		discount := d.between(2, 9)
		return append(d.year(), "0.05", fmt.Sprintf("0.%02d", discount-1), "0.07", fmt.Sprintf("0.%02d", discount+1),
			"< 24", fmt.Sprint("< ", d.between(24, 25)))
	case 7:
		two := d.some(2, d.nations)
		return []string{"FRANCE", two[0], "GERMANY", two[1]}
	case 8:
		nation := d.one(d.nations)
		return []string{"BRAZIL", nation, "AMERICA", d.regionOf[nation], "ECONOMY ANODIZED STEEL", d.one(d.types)}
	case 9:
		return []string{"green", d.one(d.colours)}
	case 10:
		return d.months("1993-10-01", "1994-01-01", 3, 2, 25)
	case 11:
		return []string{"GERMANY", d.one(d.nations), "0.0001000000", fmt.Sprintf("%.10f", 0.0001 / *scale)}
	case 12:
		two := d.some(2, d.modes)
		return append(d.year(), "MAIL", two[0], "SHIP", two[1])
	case 13:
		return []string{"special", d.one([]string{"special", "pending", "unusual", "express"}),
			"requests", d.one([]string{"packages", "requests", "accounts", "deposits"})}
	case 14:
		return d.months("1995-09-01", "1995-10-01", 1, 1, 60)
	case 15:
		return d.months("1996-01-01", "1996-04-01", 3, 1, 58)
	case 16:
		return []string{"Brand#45", d.one(d.brands), "MEDIUM POLISHED", d.one(d.finishes),
			"49, 14, 23, 45, 19, 3, 36, 9", strings.Join(d.some(8, numerals(1, 50)), ", ")}
	case 17:
		return []string{"Brand#23", d.one(d.brands), "MED BOX", d.one(d.containers)}
	case 18:
		return []string{"> 300", fmt.Sprint("> ", d.between(312, 315))}
	case 19:
		var pairs []string
		for i, least := range []int{1, 10, 20} {
			const bounds = ">= %d AND l_quantity <= %[1]d "
			pairs = append(pairs, fmt.Sprintf("Brand#%d%d", i+1, i+2), d.one(d.brands),
				fmt.Sprintf(bounds, least), fmt.Sprintf(bounds, d.between(least, 10*(i+1))))
		}
		return pairs
	case 20:
		return append(d.year(), "forest", d.one(d.colours), "CANADA", d.one(d.nations))
	case 21:
		return []string{"SAUDI ARABIA", d.one(d.nations)}
	default:
		return []string{"13', '31', '23', '29', '30', '18', '17", strings.Join(d.some(7, numerals(10, 34)), "', '")}
	}
}

func (d *drawer) between(least, most int) int { return least + d.IntN(most-least+1) }

func (d *drawer) one(list []string) string { return list[d.IntN(len(list))] }

// some draws n different items.
func (d *drawer) some(n int, list []string) (items []string) {
	for _, i := range d.Perm(len(list))[:n] {
		items = append(items, list[i])
	}
	return items
}

// year replaces the year 1994 with one from 1993 to 1997.
func (d *drawer) year() []string {
	year := d.between(1993, 1997)
	return []string{"1994-01-01", date(year, 1, 1), "1995-01-01", date(year+1, 1, 1)}
}

// months replaces a span with one that starts in a month from first to last, where 1 is January 1993.
func (d *drawer) months(start, end string, length, first, last int) []string {
	month := d.between(first, last)
	return []string{start, date(1993, month, 1), end, date(1993, month+length, 1)}
}

// date lets the month and the day be out of range.
func date(year, month, day int) string {
	return time.Date(year, time.Month(month), day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

func numerals(least, most int) (list []string) {
	for n := least; n <= most; n++ {
		list = append(list, strconv.Itoa(n))
	}
	return list
}
