package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// join stores one input in a join table and streams the other through a probe.
// Where the join keeps stored rows by whether they matched, the probe flags them
// and a later stage reads the table back.
func (l *lowerer) join(p *ir.Join, d demand) []pipeline {
	streamed, stored := p.Left, p.Right
	if p.BuildLeft {
		streamed, stored = stored, streamed
	}
	probe, storedKeys := l.splitCondition(p, streamed, stored)
	layout := &ir.JoinTable{Flagged: p.Kind == ir.Full || p.BuildLeft}
	d = d.and(probe.Residual, probe.Test)
	streamedDemand, storedDemand := d.and(probe.Keys...), d
	if p.Kind == ir.Inner || p.Kind == ir.Semi {
		for i, key := range probe.Keys {
			streamedDemand = streamedDemand.equating(storedKeys[i].Right, key)
			storedDemand = storedDemand.equating(key, storedKeys[i].Right)
		}
	}
	probe.Table = l.joinTable(stored, layout, storedKeys, storedDemand.ifDroppable(p, stored))

	streamedDemand = streamedDemand.ifDroppable(p, streamed)
	if probe.Kind == ir.Inner || probe.Kind == ir.Semi {
		streamedDemand.sieves = append(streamedDemand.sieves, keySieves(probe)...)
	}
	probing := then(l.lower(streamed, streamedDemand), probe)
	if !layout.Flagged {
		return probing
	}

	readBack := []pipeline{{Source: &ir.Read{From: probe.Table, Matched: p.Kind == ir.Semi}, After: slices.Clone(probing)}}
	if !p.Kind.KeepsRight() {
		l.finish(probing, nil)
		return readBack
	}
	var padding []ir.Def
	for _, c := range d.columns.Select(streamed.Columns()) {
		padding = append(padding, ir.Def{Column: c, Expr: ir.Null(c.T)})
	}
	return append(probing, then(readBack, &ir.Compute{Defs: padding})...)
}

// ifDroppable keeps the sieves that may drop rows of one input of the join without
// changing what becomes of the other's.
func (d demand) ifDroppable(p *ir.Join, input ir.Plan) demand {
	if p.Kind == ir.Inner || p.Kind == ir.Semi || p.Kind != ir.Full && input == p.Left {
		d.sieves = d.sievesOn(ir.Gives(input))
	} else {
		d.sieves = nil
	}
	return d
}

// splitCondition returns the join's probe, without its table, and the equalities
// that became keys, each with the stored side on the right.
func (l *lowerer) splitCondition(p *ir.Join, streamed, stored ir.Plan) (*ir.Probe, []*ir.Compare) {
	probe := &ir.Probe{Kind: p.Kind, Mark: p.Mark, Test: p.Test}
	switch {
	case p.Kind == ir.Full:
		probe.Kind = ir.Left
	case p.BuildLeft:
		probe.Kind = ir.Inner
	}
	streamedColumns, storedColumns := ir.Gives(streamed), ir.Gives(stored)
	terms := ir.Conjuncts(p.On)
	if p.Kind == ir.Mark && len(terms) == 0 {
		if test, ok := ir.SplitEquality(p.Test, streamedColumns, storedColumns); ok && test.Op == ir.Eq {
			terms, probe.Test = []ir.Expr{test}, nil
		}
	}
	var keys []*ir.Compare
	var residual []ir.Expr
	for _, term := range terms {
		if key, ok := ir.SplitEquality(term, streamedColumns, storedColumns); ok {
			keys, probe.Keys = append(keys, key), append(probe.Keys, key.Left)
		} else {
			residual = append(residual, term)
		}
	}
	probe.Residual = ir.AllOf(residual...)
	return probe, keys
}

// joinTable stores the rows of p by the right sides of the keys.
func (l *lowerer) joinTable(p ir.Plan, layout *ir.JoinTable, keys []*ir.Compare, d demand) *ir.Exchange {
	var computed []ir.Def
	for _, key := range keys {
		column, ok := key.Right.(*ir.Column)
		if !ok {
			column = l.program.Query.Columns.New("key", key.Right.Type())
			computed = append(computed, ir.Def{Column: column, Expr: key.Right})
		}
		layout.Keys = append(layout.Keys, ir.JoinKey{Column: column, NullSafe: key.Op == ir.Same})
		d = d.and(column)
	}
	p = ir.Extend(p, computed...)
	return l.exchange(p, l.lower(p, d), layout, d.columns.Select(p.Columns()))
}

// keySieves returns a sieve for each key of the probe that a scan could test.
func keySieves(probe *ir.Probe) []ir.KeySieve {
	var sieves []ir.KeySieve
	for i, key := range probe.Table.Layout.(*ir.JoinTable).Keys {
		if column := sievable(probe.Keys[i]); column != nil && !key.NullSafe {
			sieves = append(sieves, ir.KeySieve{Column: column, Table: probe.Table, Key: i})
		}
	}
	return sieves
}
