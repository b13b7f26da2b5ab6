package window

import (
	"reflect"
	"slices"

	"github.com/rddc/rddc/runtime/internal/mem"
	"github.com/rddc/rddc/runtime/internal/shape"
)

const leafRows = 16

// A tree is a segment tree. Node i has the children 2i and 2i+1, and the second half of
// the nodes are leaves. Rows after the last whole leaf are not in it.
type tree[S any] struct{ nodes []S }

func newTree[S any](f Fold[S], memory *mem.Arena, rows int) *tree[S] {
	if !shape.Of(reflect.TypeFor[S]()).Plain() {
		memory = nil
	}
	t := &tree[S]{mem.MakeIn[S](memory, rows/leafRows*2)}
	for node := len(t.nodes) - 1; node > 0; node-- {
		t.compute(f, node)
	}
	return t
}

func (t *tree[S]) compute(f Fold[S], node int) {
	if leaf := node - len(t.nodes)/2; leaf >= 0 {
		t.nodes[node] = *new(S)
		f.Add(&t.nodes[node], leaf*leafRows, (leaf+1)*leafRows)
		return
	}
	t.nodes[node] = t.nodes[2*node]
	f.Merge(&t.nodes[node], &t.nodes[2*node+1])
}

// update follows a change to what Add makes of a row.
func (t *tree[S]) update(f Fold[S], row int) {
	for node := len(t.nodes)/2 + row/leafRows; 0 < node && node < len(t.nodes); node /= 2 {
		t.compute(f, node)
	}
}

// fold adds some rows to a state, in their order. They must cover a leaf.
func (t *tree[S]) fold(f Fold[S], state *S, from, to int) {
	lo, hi := (from+leafRows-1)/leafRows, to/leafRows
	f.Add(state, from, lo*leafRows)
	later := make([]int, 0, 32)
	for l, r := lo+len(t.nodes)/2, hi+len(t.nodes)/2; l < r; l, r = (l+1)/2, r/2 {
		if l%2 == 1 {
			f.Merge(state, &t.nodes[l])
		}
		if r%2 == 1 {
			later = append(later, r-1)
		}
	}
	for _, node := range slices.Backward(later) {
		f.Merge(state, &t.nodes[node])
	}
	f.Add(state, hi*leafRows, to)
}
