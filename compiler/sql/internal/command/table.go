package command

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/compiler/sql/internal/typename"
	"github.com/rddc/rddc/runtime/table"
)

// CreateTable is CREATE TABLE name [(columns)] followed, in any order, by [USING format]
// [OPTIONS (…)] [LOCATION 'path'] [PARTITIONED BY (columns)] and Hive's clauses, or by AS query.
type CreateTable struct {
	Name             lex.Token
	Existing         Existing
	Fields           []table.Field
	PartitionedBy    []lex.Token // those that come with a type are also the last of Fields
	Format, Location *lex.Token  // nil if absent
	Options          []Option
	Query            *lex.Cursor // nil if absent

	index map[string]int // of each field, by lower-case name
}

// An Option is one item of OPTIONS.
type Option struct{ Name, Value lex.Token }

func createTable(name lex.Token, existing Existing, c *lex.Cursor) *CreateTable {
	st := &CreateTable{Name: name, Existing: existing}
	if c.At("(") {
		st.columns(c.Next().Enter())
	}
	var hive hiveLayout
	for seen := map[string]bool{}; !c.Done(); {
		head := c.Peek(0)
		if seen[head.Key()] {
			panic(head.Errorf("%s is given twice", strings.ToUpper(head.Text)))
		}
		if seen[head.Key()] = true; !hive.clause(c) {
			st.clause(c)
		}
	}
	hive.apply(st)
	return st
}

func (st *CreateTable) clause(c *lex.Cursor) {
	switch {
	case c.Accept("using"):
		st.Format = new(c.Name())
	case c.Accept("location"):
		st.locate(c.Take(lex.String, "a path in single quotes"))
	case c.Accept("options"):
		for _, o := range options(c) {
			if o.Name.Key() == "path" {
				st.locate(o.Value)
			} else {
				st.addOption(o)
			}
		}
	case c.Accept("comment"):
		c.Take(lex.String, "a string")
	case c.Accept("partitioned by"):
		for _, item := range c.Take(lex.Group, "columns in parentheses").Enter().List() {
			name := item.Peek(0)
			if st.PartitionedBy = append(st.PartitionedBy, name); len(item.Rest) > 1 {
				st.addField(name, column(item))
			}
		}
	case c.Accept("as"):
		if !c.At(queryStarts...) {
			panic(c.Expected("a query"))
		}
		st.Query = c.UpTo()
	default:
		panic(c.Expected("USING, OPTIONS, LOCATION or AS"))
	}
}

func (st *CreateTable) locate(path lex.Token) {
	if st.Location != nil {
		panic(path.Errorf("the location is given twice"))
	}
	st.Location = &path
}

// implied has the options of other engines that ask for what a reader does anyway.
var implied = strings.Fields("auto_detect=true auto_detect=false format=newline_delimited format=auto inferschema=true mode=failfast")

func (st *CreateTable) addOption(o Option) {
	if o.Name.Key() == "mode" && o.Value.Key() == "dropmalformed" {
		o.Name.Text, o.Value.Text = "on_error", "skip"
	}
	if !slices.Contains(implied, o.Name.Key()+"="+o.Value.Key()) {
		st.Options = append(st.Options, o)
	}
}

func (st *CreateTable) addField(name lex.Token, field table.Field) {
	if _, taken := st.index[name.Key()]; taken {
		panic(name.Errorf("column %q is declared twice", name.Text))
	}
	if st.index == nil {
		st.index = map[string]int{}
	}
	st.index[name.Key()], st.Fields = len(st.Fields), append(st.Fields, field)
}

func options(c *lex.Cursor) (list []Option) {
	for _, item := range c.Take(lex.Group, "(name 'value', ...)").Enter().List() {
		list = append(list, option(item))
	}
	return list
}

// option parses name [=] value. A number or a Boolean needs no quotes.
func option(c *lex.Cursor) Option {
	var o Option
	if c.Peek(0).Kind == lex.String {
		o.Name = c.Next()
	} else {
		o.Name = c.Name()
	}
	c.Accept("=", ":=", "=>")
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
			st.addField(t, column(item))
		}
	}
	for _, key := range keys {
		i, ok := st.index[key.Key()]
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
