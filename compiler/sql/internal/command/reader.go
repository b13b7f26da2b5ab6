package command

import (
	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/typename"
	"github.com/rddc/rddc/runtime/table"
)

// readers gives the format that each of DuckDB's table functions reads.
var readers = map[string]string{
	"read_csv": "csv", "read_csv_auto": "csv", "read_parquet": "parquet", "parquet_scan": "parquet",
	"read_json": "json", "read_json_auto": "json", "read_ndjson": "json", "read_ndjson_auto": "json",
}

// Reader returns the declaration that a call such as read_csv('path', header = false)
// stands for, or false if the function is another.
func Reader(function lex.Token, args *lex.Cursor) (*CreateTable, bool) {
	format, ok := readers[function.Key()]
	if !ok {
		return nil, false
	}
	if args.Peek(0).Kind != lex.String {
		panic(args.Expected("a path in single quotes; a glob or a folder can name many files"))
	}
	function.Text = format
	st := &CreateTable{Name: args.Peek(0), Format: &function, Location: new(args.Next())}
	for args.Accept(",") && !args.Done() {
		if args.Accept("columns =", "columns :=", "columns =>") {
			st.typedColumns(args)
		} else {
			st.addOption(option(args.UpTo(",")))
		}
	}
	args.Finish()
	return st, true
}

// typedColumns parses {'name': 'TYPE', …}.
func (st *CreateTable) typedColumns(c *lex.Cursor) {
	if !c.At("{") {
		panic(c.Expected("{"))
	}
	for _, item := range c.Next().Enter().List() {
		name := item.Next()
		item.Expect(":")
		text := item.Take(lex.String, "a type in single quotes")
		item.Finish()
		st.addField(name, table.Field{Name: name.Text, Type: typename.In(text)})
	}
}
