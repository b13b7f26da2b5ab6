package indexed

import (
	"slices"

	"github.com/rddc/rddc/runtime/internal/mem"
)

// A vector is an array whose versions share memory: a flat array, under a tree of the
// leaves that have changed since it was made. When half of them have, it is made anew,
// so a write costs a few small copies on average, and bulk work runs on plain slices.
//
// A copy of a vector must call fork before it writes.
type vector[T any] struct {
	flat    []T
	n       int
	top     []*node[node[leaf[T]]]
	patched int // leaves in the tree

	// Nodes with this version were made by the present edit, which may change them in place.
	version           uint64
	ownsFlat, ownsTop bool
}

const (
	leafBits, fanBits = 4, 5
	leafSize, fan     = 1 << leafBits, 1 << fanBits
	middleShift       = leafBits + fanBits
	topShift          = middleShift + fanBits
)

type node[C any] struct {
	version  uint64
	children [fan]*C
}

type leaf[T any] struct {
	version uint64
	values  [leafSize]T
}

func vectorOf[T any](values []T) vector[T] {
	return vector[T]{flat: values, n: len(values), ownsFlat: true}
}

// fork makes v a new version, whose writes do not reach the one that it was copied from.
func (v *vector[T]) fork() { v.version, v.ownsFlat, v.ownsTop = v.version+1, false, false }

func (v *vector[T]) at(i int) *T {
	if v.top == nil {
		return &v.flat[i]
	}
	return v.patchedAt(i)
}

func (v *vector[T]) patchedAt(i int) *T {
	if l := v.leafOf(i); l != nil {
		return &l.values[i&(leafSize-1)]
	}
	return &v.flat[i]
}

func (v *vector[T]) leafOf(i int) *leaf[T] {
	if i>>topShift >= len(v.top) || v.top[i>>topShift] == nil {
		return nil
	}
	if lower := v.top[i>>topShift].children[i>>middleShift&(fan-1)]; lower != nil {
		return lower.children[i>>leafBits&(fan-1)]
	}
	return nil
}

// read copies the values from an index on, which must be the first of a leaf.
func (v *vector[T]) read(to []T, from int) {
	copy(to, v.flat[min(from, len(v.flat)):])
	for i := 0; v.top != nil && i < len(to); i += leafSize {
		if l := v.leafOf(from + i); l != nil {
			copy(to[i:], l.values[:])
		}
	}
}

func (v *vector[T]) pick(to []T, places []uint32) {
	to = to[:len(places)]
	if flat := v.flat; v.top == nil {
		for i, place := range places {
			to[i] = flat[place]
		}
		return
	}
	for i, place := range places {
		to[i] = *v.patchedAt(int(place))
	}
}

// all returns the values, which are read-only.
func (v *vector[T]) all() []T {
	if v.top == nil {
		return v.flat[:v.n:v.n]
	}
	values := mem.Make[T](v.n)
	v.read(values, 0)
	return values
}

// expect prepares for some writes and appends.
func (v *vector[T]) expect(writes, appends int) {
	if !v.ownsFlat && (2*leafSize*writes > v.n || 2*appends > v.n) {
		v.flatten(appends)
	}
}

func (v *vector[T]) flatten(room int) {
	flat := mem.Make[T](v.n + room)[:v.n]
	v.read(flat, 0)
	*v = vector[T]{flat: flat, n: v.n, version: v.version, ownsFlat: true}
}

func (v *vector[T]) set(i int, value T) {
	if v.ownsFlat {
		v.flat[i] = value
	} else {
		*v.own(i) = value
	}
}

// own returns a place for value i that no other version can see.
func (v *vector[T]) own(i int) *T {
	if 2*leafSize*v.patched >= v.n {
		v.flatten(0)
		return &v.flat[i]
	}
	if !v.ownsTop {
		v.top, v.ownsTop = slices.Clone(v.top), true
	}
	for i>>topShift >= len(v.top) {
		v.top = append(v.top, nil)
	}
	upper := ownNode(&v.top[i>>topShift], v.version)
	place := &ownNode(&upper.children[i>>middleShift&(fan-1)], v.version).children[i>>leafBits&(fan-1)]
	if old := *place; old == nil {
		*place, v.patched = &leaf[T]{version: v.version}, v.patched+1
		copy((*place).values[:], v.flat[min(i&^(leafSize-1), len(v.flat)):])
	} else if old.version != v.version {
		*place = &leaf[T]{v.version, old.values}
	}
	return &(*place).values[i&(leafSize-1)]
}

func ownNode[C any](place **node[C], version uint64) *node[C] {
	if old := *place; old == nil {
		*place = &node[C]{version: version}
	} else if old.version != version {
		*place = &node[C]{version, old.children}
	}
	return *place
}

func (v *vector[T]) push(value T) {
	if v.n++; v.ownsFlat {
		v.flat = append(mem.Grow(v.flat, 1), value)
	} else {
		*v.own(v.n - 1) = value
	}
}

func (v *vector[T]) pop() {
	v.set(v.n-1, *new(T)) // so that what it refers to can be freed
	if v.n--; v.ownsFlat {
		v.flat = v.flat[:v.n]
	}
}
