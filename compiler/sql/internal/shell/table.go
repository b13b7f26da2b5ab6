package shell

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/typename"
	"github.com/rddc/rddc/runtime/table"
)

// CreateTable is CREATE TABLE name [(columns)] followed, in any order, by
// [USING format] [OPTIONS (…)] [LOCATION 'path'].
type CreateTable struct {
	Name             lex.Token
	Fields           []table.Field
	Format, Location *lex.Token // nil if absent
	Options          []Option
}

// An Option is one item of OPTIONS.
type Option struct{ Name, Value lex.Token }

var unsupportedClauses = []string{
	"partitioned by", "clustered by", "distribute by", "sort by", "stored as", "row format", "tblproperties",
}

func createTable(c *lex.Cursor) *CreateTable {
	st := &CreateTable{Name: name(c)}
	if c.At("(") {
		st.columns(c.Next().Enter())
	}
	seen := map[string]bool{}
	for !c.Done() {
		head := c.Peek(0)
		if seen[head.Key()] {
			panic(head.Errorf("%s is given twice", strings.ToUpper(head.Text)))
		}
		seen[head.Key()] = true
		st.clause(c)
	}
	return st
}

func (st *CreateTable) clause(c *lex.Cursor) {
	head := c.Peek(0)
	switch {
	case c.Accept("using"):
		st.Format = new(c.Name())
	case c.Accept("location"):
		st.Location = new(c.Take(lex.String, "a path in single quotes"))
	case c.Accept("options"):
		for _, item := range c.Take(lex.Group, "(name 'value', ...)").Enter().List() {
			st.Options = append(st.Options, option(item))
		}
	case c.At("as"):
		panic(head.Unsupported("CREATE TABLE ... AS").WithHint("use CREATE VIEW, or CACHE TABLE ... AS"))
	default:
		if i := slices.IndexFunc(unsupportedClauses, func(phrase string) bool { return c.At(phrase) }); i >= 0 {
			panic(head.Unsupported(strings.ToUpper(unsupportedClauses[i])))
		}
		panic(c.Expected("USING, OPTIONS or LOCATION"))
	}
}

// option parses name [=] value. A number or a Boolean needs no quotes.
func option(c *lex.Cursor) Option {
	var o Option
	if c.Peek(0).Kind == lex.String {
		o.Name = c.Next()
	} else {
		o.Name = c.Name()
	}
	c.Accept("=")
	switch o.Value = c.Peek(0); {
	case c.Accept("true", "false"):
		o.Value.Text = o.Value.Key()
	case o.Value.Kind == lex.Number:
		c.Next()
	default:
		c.Take(lex.String, "a value in single quotes")
	}
	c.Finish()
	return o
}

func (st *CreateTable) columns(c *lex.Cursor) {
	index := map[string]int{}
	var keys []lex.Token
	for _, item := range c.List() {
		switch t := item.Peek(0); {
		case item.At("primary key ("):
			item.Accept("primary key")
			keys = append(keys, item.Names()...)
			item.Finish()
		case item.At("constraint", "foreign key", "unique (", "check ("):
			panic(t.Unsupported("a table constraint other than PRIMARY KEY"))
		default:
			if _, taken := index[t.Key()]; taken {
				panic(t.Errorf("column %q is declared twice", t.Text))
			}
			index[t.Key()] = len(st.Fields)
			st.Fields = append(st.Fields, column(item))
		}
	}
	for _, key := range keys {
		i, ok := index[key.Key()]
		if !ok {
			panic(key.Errorf("%s has no column %q", st.Name.Text, key.Text))
		}
		st.Fields[i].NotNull = true
	}
}

func column(c *lex.Cursor) table.Field {
	field := table.Field{Name: c.Name().Text, Type: typename.Parse(c)}
	nullable := false
	for !c.Done() {
		switch t := c.Peek(0); {
		case c.Accept("not null", "primary key"):
			field.NotNull = true
		case c.Accept("null"):
			nullable = true
		case c.Accept("comment"):
			c.Take(lex.String, "a string")
		case c.At("default", "unique", "check", "references", "collate", "generated", "unsigned"):
			panic(t.Unsupported(strings.ToUpper(t.Text) + " on a column"))
		default:
			panic(c.Expected("NOT NULL or a comma"))
		}
		if nullable && field.NotNull {
			panic(c.Peek(0).Errorf("column %q is declared both NULL and NOT NULL", field.Name))
		}
	}
	return field
}
