package keyed

import (
	"reflect"
	"strings"
	"unsafe"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// Clone gives the strings in a key memory of their own, so that a key which is kept for
// long holds on to no other text.
func (h *Hasher[K]) Clone(key *K) {
	for _, f := range h.fields {
		if f.kind == reflect.String {
			s := (*string)(unsafe.Add(unsafe.Pointer(key), f.offset))
			*s = strings.Clone(*s)
		}
	}
}

func cloneFields(texts *mem.Texts, fields []field, key unsafe.Pointer) {
	for _, f := range fields {
		if f.kind == reflect.String {
			s := (*string)(unsafe.Add(key, f.offset))
			*s = texts.Keep(*s)
		}
	}
}
