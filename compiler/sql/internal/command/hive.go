package command

import (
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
)

// A hiveLayout is what Hive's clauses say of a table's files.
type hiveLayout struct {
	at         lex.Token // the first of ROW FORMAT and STORED AS
	stored     string    // the format that STORED AS names
	serde      string    // the one that ROW FORMAT implies
	properties []Option
}

// The formats that Hive's classes read, by the last part of their names. "text" is
// delimited text with no quotes.
var hiveClasses = map[string]string{
	"LazySimpleSerDe": "text", "OpenCSVSerde": "csv", "JsonSerDe": "json", "ParquetHiveSerDe": "parquet",
	"TextInputFormat": "text", "MapredParquetInputFormat": "parquet",
}

// The properties that say how to read delimited text, and the option of csv that each is.
var hiveProperties = map[string]string{
	"field.delim": "delimiter", "separatorchar": "delimiter", "quotechar": "quote", "escapechar": "escape",
	"serialization.null.format": "null", "serialization.encoding": "encoding", "skip.header.line.count": "skip",
}

// clause consumes one of Hive's clauses, if one comes next.
func (h *hiveLayout) clause(c *lex.Cursor) bool {
	if h.at.Kind == lex.End && c.At("row format", "stored as") {
		h.at = c.Peek(0)
	}
	switch {
	case c.Accept("row format delimited"):
		h.serde = "text"
		h.delimiters(c)
	case c.Accept("row format serde"):
		if h.serde = hiveClass(c); c.Accept("with serdeproperties") {
			h.properties = append(h.properties, options(c)...)
		}
	case c.Accept("stored as inputformat"):
		h.stored = hiveClass(c)
		c.Expect("outputformat")
		c.Take(lex.String, "the name of a class")
	case c.Accept("stored as"):
		h.stored = strings.TrimSuffix(c.Name().Key(), "file")
	case c.Accept("tblproperties"):
		h.properties = append(h.properties, options(c)...)
	case c.Accept("clustered by"): // buckets change only which file a row is in
		c.UpTo("into")
		c.Expect("into")
		c.Take(lex.Number, "a number")
		c.Expect("buckets")
	default:
		return false
	}
	return true
}

func hiveClass(c *lex.Cursor) string {
	class := c.Take(lex.String, "the name of a class")
	format, ok := hiveClasses[class.Text[strings.LastIndexByte(class.Text, '.')+1:]]
	if !ok {
		panic(class.Unsupported("the class " + class.Text).WithHint("write USING csv, json or parquet"))
	}
	return format
}

func (h *hiveLayout) delimiters(c *lex.Cursor) {
	for {
		name := c.Peek(0)
		switch {
		case c.Accept("fields terminated by"):
			name.Text = "field.delim"
		case c.Accept("escaped by"):
			name.Text = "escape.delim"
		case c.Accept("lines terminated by"):
			name.Text = "line.delim"
		case c.Accept("null defined as"):
			name.Text = "serialization.null.format"
		case c.At("collection items", "map keys"):
			panic(name.Unsupported("a list or map in delimited text").WithHint("declare the column as STRING, and split it"))
		default:
			return
		}
		h.properties = append(h.properties, Option{name, c.Take(lex.String, "a string")})
	}
}

// apply restates the layout as a format and its options.
func (h *hiveLayout) apply(st *CreateTable) {
	format := h.stored
	if format == "" || format == "text" && h.serde != "" {
		format = h.serde
	}
	spelt := func(text string) lex.Token {
		return h.at.Implies(lex.String, text)
	}
	var defaults []string
	switch {
	case format != "" && st.Format != nil:
		panic(h.at.Errorf("USING has already given the format"))
	case format == "text":
		format, defaults = "csv", []string{"header", "false", "delimiter", "\x01", "quote", "", "null", `\N`}
	case format == "csv":
		defaults = []string{"header", "false", "delimiter", ",", "escape", `\`}
	}
	if format != "" {
		st.Format = new(spelt(format))
	}
	if defaults == nil {
		return // the other formats have no property that changes how they are read
	}
	given := map[string]bool{}
	for _, p := range h.properties {
		p.Value.Text = hiveText(p.Value.Text)
		switch key := p.Name.Key(); {
		case key == "escape.delim":
			panic(p.Name.Unsupported("an escape character outside quotes").WithHint("leave it out if no value holds the delimiter"))
		case key == "line.delim" && p.Value.Text != "\n", key == "skip.footer.line.count" && p.Value.Text != "0":
			panic(p.Name.Unsupported("this value of " + key))
		case hiveProperties[key] != "":
			p.Name.Text, given[hiveProperties[key]] = hiveProperties[key], true
			st.Options = append(st.Options, p)
		}
	}
	for i := 0; i < len(defaults); i += 2 {
		if !given[defaults[i]] {
			st.Options = append(st.Options, Option{spelt(defaults[i]), spelt(defaults[i+1])})
		}
	}
}

// hiveText reads the escapes of a string, as Hive does: '\t', '\001', '\u0001', '\\N'.
func hiveText(text string) string {
	if text == `\N` { // which Hive would read as N, though nobody means that
		return text
	}
	return lex.Unescape(text, true)
}
