package command

import (
	"slices"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// Copy is COPY (query) TO path [(options)], or the same of a table [(columns)]. Hive's
// INSERT OVERWRITE DIRECTORY is one too.
type Copy struct {
	Query       *lex.Cursor
	Path        lex.Token  // a string or a parameter
	Format      *lex.Token // nil if absent
	PartitionBy []lex.Token
	Options     []Option
}

// Insert is INSERT INTO or OVERWRITE [TABLE] name [PARTITION (…)] [(columns) | BY NAME] query.
type Insert struct {
	Name      lex.Token
	Overwrite bool
	Partition []PartitionItem
	Columns   []lex.Token
	ByName    bool
	Query     *lex.Cursor
}

// A PartitionItem is column [= value].
type PartitionItem struct {
	Column lex.Token
	Value  *lex.Token // a literal's text or a parameter; nil if the rows give it
}

func copyTo(c *lex.Cursor) Statement {
	st := new(Copy)
	if first := c.Peek(0); c.At("(") {
		if st.Query = c.Next().Enter(); !st.Query.At(queryStarts...) {
			panic(st.Query.Expected("a query"))
		}
	} else {
		st.Query = &lex.Cursor{Rest: []lex.Token{first.Implies(lex.Word, "from"), TableName(c)}}
		if c.At("(") {
			st.Query.Rest = slices.Concat([]lex.Token{first.Implies(lex.Word, "select")}, c.Next().Inner, st.Query.Rest)
		}
	}
	if c.At("from") {
		panic(c.Peek(0).Unsupported("COPY ... FROM").WithHint("declare the table with that LOCATION, and it reads the files where they are"))
	}
	c.Expect("to")
	st.path(c)
	if c.Accept("with") || c.At("(") {
		for _, item := range c.Take(lex.Group, "options in parentheses").Enter().List() {
			st.option(item)
		}
	}
	c.Finish()
	return st
}

func (st *Copy) path(c *lex.Cursor) {
	if st.Path = c.Peek(0); st.Path.Kind != lex.Param {
		c.Take(lex.String, "a path in single quotes, or a parameter")
	} else {
		c.Next()
	}
}

// option parses name [[=] value]. A value needs no quotes, and with none it is true.
func (st *Copy) option(c *lex.Cursor) {
	o := Option{Name: c.Name()}
	switch c.Accept("="); {
	case o.Name.Is("partition_by"):
		if c.At("(") {
			inner := c.Next().Enter()
			c.Finish()
			c = inner
		}
		for _, item := range c.List() {
			st.PartitionBy = append(st.PartitionBy, plainValue(item))
		}
		return
	case c.Done():
		o.Value = o.Name.Implies(lex.Word, "true")
	default:
		o.Value = plainValue(c)
	}
	if o.Name.Is("format") && st.Format == nil {
		st.Format = &o.Value
	} else {
		st.Options = append(st.Options, o)
	}
}

// plainValue parses all of c as one name, number or string.
func plainValue(c *lex.Cursor) lex.Token {
	t := c.Peek(0)
	if !t.IsName() && t.Kind != lex.Number && t.Kind != lex.String {
		panic(c.Expected("a name, a number or a string"))
	}
	c.Next()
	c.Finish()
	return t
}

var inserts = []string{"insert into", "insert overwrite", "insert or"}

func isInsert(c lex.Cursor) bool {
	if c.At("with") {
		c.UpTo(inserts...)
	}
	return c.At("insert")
}

func insert(c *lex.Cursor) Statement {
	var with []lex.Token
	if c.At("with") {
		with = c.UpTo(inserts...).Rest
	}
	first := c.Next()
	if c.At("or") {
		panic(first.Unsupported("INSERT OR " + strings.ToUpper(c.Peek(1).Text)).WithHint("files have no keys; rewrite the table with INSERT OVERWRITE"))
	}
	st := &Insert{Overwrite: c.Accept("overwrite")}
	if !st.Overwrite && !c.Accept("into") {
		panic(c.Expected("INTO or OVERWRITE"))
	}
	if st.Overwrite && c.Accept("local directory", "directory") {
		return insertDirectory(c, with)
	}
	c.Accept("table")
	st.Name = TableName(c)
	st.columns(c)
	if c.Accept("partition") {
		for _, item := range c.Take(lex.Group, "columns in parentheses").Enter().List() {
			st.Partition = append(st.Partition, partitionItem(item))
		}
		st.columns(c)
	}
	st.ByName = st.Columns == nil && c.Accept("by name")
	c.Accept("by position")
	st.Query = insertedRows(c, with)
	return st
}

func (st *Insert) columns(c *lex.Cursor) {
	if st.Columns == nil && c.At("(") && !c.Peek(0).Enter().At(queryStarts...) {
		st.Columns = c.Names()
	}
}

func partitionItem(c *lex.Cursor) PartitionItem {
	item := PartitionItem{Column: c.Name()}
	if c.Accept("=") {
		c.Accept("date", "timestamp")
		sign, value := c.Accept("-"), c.Peek(0)
		if value.Kind != lex.Number && (sign || value.Kind != lex.String && value.Kind != lex.Param && !c.At("true", "false", "null")) {
			panic(c.Expected("a constant or a parameter"))
		}
		if item.Value = new(c.Next()); sign {
			item.Value.Text = "-" + value.Text
		}
	}
	c.Finish()
	return item
}

func insertedRows(c *lex.Cursor, with []lex.Token) *lex.Cursor {
	if !c.At(queryStarts...) {
		panic(c.Expected("a query or VALUES"))
	}
	query := c.UpTo("on conflict", "returning")
	if !c.Done() {
		panic(c.Peek(0).Unsupported("INSERT with ON CONFLICT or RETURNING"))
	}
	query.Rest = slices.Concat(with, query.Rest)
	return query
}

func insertDirectory(c *lex.Cursor, with []lex.Token) Statement {
	st, first := new(Copy), c.Peek(0)
	st.path(c)
	layout, hive := new(CreateTable), hiveLayout{}
	for !c.At(queryStarts...) && !c.Done() {
		switch {
		case c.At("using", "options"):
			layout.clause(c)
		case !hive.clause(c):
			panic(c.Expected("USING, STORED AS or a query"))
		}
	}
	hive.apply(layout)
	st.Format, st.Options = layout.Format, append(layout.Options, Option{first.Implies(lex.Word, "overwrite"), first.Implies(lex.Word, "true")})
	st.Query = insertedRows(c, with)
	return st
}
