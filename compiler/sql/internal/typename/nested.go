package typename

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/rddc/rddc/compiler/sql/internal/lex"
	"github.com/rddc/rddc/ir"
	"github.com/rddc/rddc/runtime/value"
)

// nested consumes the rest of a list, struct or map type, in DuckDB's spelling or in Hive's.
func nested(name lex.Token, kind value.Kind, c *lex.Cursor) value.Type {
	if !c.At("(", lex.Angles) {
		panic(c.Expected("the parts of the type, as in INT[], STRUCT(a INT) or MAP(VARCHAR, INT)"))
	}
	parts := fields(c.Next().Enter(), kind == value.Struct && name.Key() != "tuple")
	switch {
	case kind == value.Struct:
		return checked(name, value.StructOf(parts...))
	case kind == value.List && len(parts) == 1:
		return checked(name, value.ListOf(parts[0].Type))
	case kind == value.Map && len(parts) == 2:
		return checked(name, value.MapOf(parts[0].Type, parts[1].Type))
	}
	panic(name.Errorf("an ARRAY has one type in it, and a MAP has two"))
}

func fields(c *lex.Cursor, named bool) (parts []value.Field) {
	taken := map[string]bool{}
	for _, item := range c.List() {
		var f value.Field
		if named {
			name := item.Name()
			if taken[name.Key()] {
				panic(name.Errorf("the struct has two fields named %q", name.Text))
			}
			f.Name, taken[name.Key()] = name.Text, true
			item.Accept(":")
		}
		f.Type = Parse(item)
		if item.Accept("comment") {
			item.Take(lex.String, "a string")
		}
		item.Finish()
		parts = append(parts, f)
	}
	return parts
}

// lists consumes each [] or ARRAY that follows a type.
func lists(name lex.Token, t value.Type, c *lex.Cursor) value.Type {
	for c.At("[", "array") {
		if suffix := c.Next(); len(suffix.Inner) > 0 || suffix.Is("array") && c.At("[") {
			panic(suffix.Unsupported("an array of a fixed length").WithHint("use a list, as in INT[]"))
		}
		t = checked(name, value.ListOf(t))
	}
	return t
}

func checked(at lex.Token, t value.Type) value.Type {
	if err := ir.CheckType(t); err != nil {
		panic(at.Errorf("%v", err))
	}
	return t
}

// In parses the type that a string holds. As in Spark, that may be a struct's bare fields.
func In(text lex.Token) (t value.Type) {
	for st := range lex.Statements(text.Text + " ") {
		whole := func(parse func(*lex.Cursor) value.Type) *lex.Error {
			return cmp.Or(st.Err, lex.Try(func() { c := st.Cursor(); t = parse(c); c.Finish() }))
		}
		err := whole(Parse)
		if err != nil && len(st.Tokens) > 1 && (st.Tokens[1].IsName() || st.Tokens[1].Is(":")) {
			err = whole(func(c *lex.Cursor) value.Type { return checked(text, value.StructOf(fields(c, true)...)) })
		}
		if err != nil {
			panic(text.Errorf("%s", err.Message).WithHint(err.Hint))
		}
	}
	return t
}

// Structure parses the second argument of from_json: JSON with types for its values, as DuckDB
// has it, or else a type, as Spark has it.
func Structure(text lex.Token) (t value.Type, spark bool) {
	if !json.Valid([]byte(text.Text)) {
		return In(text), true
	}
	return structure(text, json.NewDecoder(strings.NewReader(text.Text))), false
}

func structure(at lex.Token, d *json.Decoder) value.Type {
	first, _ := d.Token() // the text is valid
	if name, ok := first.(string); ok {
		at.Text = name
		return In(at)
	}
	var parts []value.Field
	for taken := map[string]bool{}; (first == json.Delim('{') || first == json.Delim('[')) && d.More(); {
		var name string
		if first == json.Delim('{') {
			key, _ := d.Token()
			if name = key.(string); name == "" || taken[strings.ToLower(name)] {
				panic(at.Errorf("the keys of a structure must differ in more than case, and cannot be empty"))
			}
			taken[strings.ToLower(name)] = true
		}
		parts = append(parts, value.Field{Name: name, Type: structure(at, d)})
	}
	switch _, _ = d.Token(); {
	case first == json.Delim('[') && len(parts) == 1:
		return checked(at, value.ListOf(parts[0].Type))
	case first == json.Delim('{') && len(parts) > 0:
		return checked(at, value.StructOf(parts...))
	}
	panic(at.Errorf("a structure is a type in double quotes, an array of one structure, or an object of some"))
}
