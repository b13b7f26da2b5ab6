package jsonpath

import (
	"github.com/rddc/rddc/runtime/fn"
	"github.com/rddc/rddc/runtime/internal/jsonvalue"
	"github.com/rddc/rddc/runtime/value"
)

// A Reader makes values of one type out of JSON. It serves one task.
type Reader struct {
	t       value.Type
	whole   *Path
	decoder jsonvalue.Decoder
}

// Rigour says what a Reader asks of JSON.
type Rigour uint8

// The degrees of rigour.
const (
	Lenient Rigour = iota // a part that does not fit its type is NULL
	Strict                // such a part is an error, and so is a missing key
	Exact                 // so is a key that no field has
)

// NewReader returns the Reader of a type, given as [value.Type.String] spells it.
func NewReader(spelling string, trust Trust, rigour Rigour) *Reader {
	decoder := jsonvalue.Decoder{Lenient: rigour == Lenient, NoMissingKey: rigour >= Strict, NoOtherKeys: rigour == Exact}
	return &Reader{value.MustType(spelling), Compile("", trust), decoder}
}

// Read returns a document as a [value.Item].
func Read(b *fn.Buffer, document string, r *Reader) string {
	v, _ := r.whole.first(b, document)
	out := b.Build(32 + len(document))
	if r.t.IsNested() {
		out.Open() // so that it is marked as an item
	}
	if err := r.decoder.Decode(out, r.whole.text, v, r.t); err != nil {
		fn.Failf("cannot read JSON as %s: %v", r.t, err)
	}
	if !r.t.IsNested() {
		return b.Built()
	}
	out.Close()
	return string(value.Nested(b.Built()).At(0))
}

// Write returns the JSON of a [value.Item] of type t.
func Write(b *fn.Buffer, item string, t value.Type) string {
	return b.Finish(jsonvalue.Append(b.Start(64+2*len(item)), value.Item(item), t))
}

// Object returns the object of a struct of type t, whose fields are a key, its value, and so on.
func Object(b *fn.Buffer, members string, t value.Type) string {
	text := append(b.Start(64+2*len(members)), '{')
	for i, it := range value.Nested(members).All() {
		if i%2 == 0 && it.IsNull() {
			fn.Fail("a key of json_object cannot be NULL")
		}
		if i > 0 {
			text = append(text, ",:"[i%2])
		}
		text = jsonvalue.Append(text, it, t.ItemType(i))
	}
	return b.Finish(append(text, '}'))
}
