package rdd

import (
	"fmt"

	"github.com/rddc/rddc/runtime/value"
)

// A UUID is the 16 bytes of one. It converts to and from the UUID types of other packages.
type UUID [16]byte

// String returns the UUID in its usual form, with hyphens.
func (u UUID) String() string { return value.Format(value.UUIDOf(u), value.Type{Kind: value.UUID}) }

// MarshalText implements encoding.TextMarshaler.
func (u UUID) MarshalText() ([]byte, error) { return []byte(u.String()), nil }

// UnmarshalText implements encoding.TextUnmarshaler.
func (u *UUID) UnmarshalText(text []byte) error {
	v, err := value.ParseUUID(string(text))
	if err != nil {
		return fmt.Errorf("%q is not a UUID", text)
	}
	*u = value.UUIDBytes(v)
	return nil
}
