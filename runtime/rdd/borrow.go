package rdd

import (
	"github.com/rddc/rddc/runtime/internal/deepcopy"
)

// Rows that are kept, as by a cache or a shuffle, are read many times, and users' functions
// may change what they are given. So a dataset notes that its rows are shared, and they are
// copied only as they reach a function that may do so.

// sharing notes that what the rows of a new node refer to is not its reader's.
func (n *node) sharing() *node {
	n.shared = n.err == nil && refersToMutable(n.kind)
	return n
}

func refersToMutable(k kind) bool { return len(k.none().Shape.Mutable) > 0 }

// Borrow is for generated code and libraries. It promises that the functions of the one
// transformation or fold that takes its result change nothing that a row refers to, and
// keep none of it but in the rows that they give. They are then spared the deep copies.
func Borrow[T any](d Dataset[T]) Dataset[T] { return Dataset[T]{d.node.borrow()} }

func (n *node) borrow() *node {
	in, err := n.input()
	if err != nil || !in.shared {
		return n
	}
	return &node{c: n.c, kind: n.kind, rdd: in.rdd, placement: n.placement, shared: true, borrowed: true}
}

// asIs returns the input for a reader that changes nothing that its rows refer to.
func (in input) asIs() input {
	in.shared = false
	return in
}

// lend returns shared rows in batches that are safe to give to users' functions: rows
// that refer to slices, maps or pointers are deep copies.
func lend(chunks batches) batches {
	return func(yield emitter) {
		var walk deepcopy.Walk
		var copies buffer
		for chunk := range chunks {
			for at := 0; at < chunk.Len; at += batchRows {
				batch := chunk.Cut(at, min(chunk.Len, at+batchRows))
				if len(batch.Shape.Mutable) > 0 {
					copies.Len = 0
					copies.add(batch)
					batch = copies.Rows
					walk.DetachRows(batch)
				}
				if !yield(batch) {
					return
				}
			}
		}
	}
}
