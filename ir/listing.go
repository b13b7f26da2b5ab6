package ir

import "slices"

// List makes q the query that gives some rows of texts, in which nil is NULL.
func (q *Query) List(names []string, rows [][]*string) {
	q.Columns, q.Outputs, q.Params, q.Tables, q.Listed = new(Columns), nil, nil, nil, append([][]*string{}, rows...)
	values := new(Values)
	for i, name := range names {
		values.Cols = append(values.Cols, q.Columns.New(name, Varchar))
		q.Outputs = append(q.Outputs, Output{Name: name, Column: values.Cols[i]})
	}
	for _, texts := range rows {
		row := slices.Repeat([]Expr{Null(Varchar)}, len(texts))
		for i, text := range texts {
			if text != nil {
				row[i] = textConst(*text)
			}
		}
		values.Rows = append(values.Rows, row)
	}
	q.Plan = values
}

// Beneath returns those of a script's tables that are wanted, or that the wanted ones are
// versions of or are made from. They keep their order.
func Beneath(all []*Table, wanted ...*Table) []*Table {
	needed := map[*Table]bool{}
	for wanted = slices.Clone(wanted); len(wanted) > 0; wanted = wanted[1:] {
		if t := wanted[0]; t != nil && !needed[t] {
			if needed[t], wanted = true, append(wanted, t.First); t.Derived != nil {
				wanted = append(wanted, t.Derived.Query.Tables...)
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(all), func(t *Table) bool { return !needed[t] })
}
