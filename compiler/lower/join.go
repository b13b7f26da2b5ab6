package lower

import (
	"slices"

	"github.com/rddc/rddc/ir"
)

// join stores one input in a join table and streams the other through a probe.
// Where the join keeps stored rows by whether they matched, the probe flags them
// and a later stage reads the table back.
func (l *lowerer) join(p *ir.Join, d demand) []pipeline {
	local := l.coPartitioned(p)
	if p.Open != nil && !local {
		return l.meeting(p, d)
	}
	if local && p.Kind == ir.Left { // either side of a bucket is small, and so no stage need follow
		p = new(*p)
		p.BuildLeft = false
	}
	streamed, stored := p.Left, p.Right
	if p.BuildLeft {
		streamed, stored = stored, streamed
	}
	probe, keys := l.splitCondition(p, streamed, stored)
	layout := &ir.JoinTable{Flagged: p.Kind == ir.Full || p.BuildLeft}
	if i := slices.IndexFunc(keys, func(key *ir.Compare) bool { return key.Op == ir.Eq && key.Right == ir.Expr(p.Unique) }); i >= 0 && len(keys) > 1 {
		keys[0], keys[i], layout.ByFirst = keys[i], keys[0], true
	}
	var storedKeys []ir.Expr
	for _, key := range keys {
		probe.Keys, storedKeys = append(probe.Keys, key.Left), append(storedKeys, key.Right)
	}
	searched := stored
	if p.Searches {
		searched = l.search(probe, streamed, stored)
	}
	table, storedPlan := l.keyed(searched, storedKeys, keys, layout)
	if probe.Table = table; local {
		table.Buckets = l.bucketsFor(p.Left, d)
		d = d.within(table.Buckets)
	}
	d = d.and(probe.Residual, probe.Test)
	streamedDemand, storedDemand := d.throughKeys(p, keys)
	if l.numbers[probe] = p.Numbers; p.Invariant {
		storedDemand.sieves = nil
	}
	l.fill(table, storedPlan, storedDemand.within(table.Buckets).ifDroppable(p, stored))

	streamedDemand = streamedDemand.and(probe.Keys...).ifDroppable(p, streamed)
	if probe.Kind == ir.Inner || probe.Kind == ir.Semi {
		streamedDemand.sieves = append(streamedDemand.sieves, keySieves(table, probe.Keys)...)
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

// throughKeys returns d for the left sides of the keys, and for the right. Where only
// matches are kept, a sieve on one side's key serves for the other's.
func (d demand) throughKeys(p *ir.Join, keys []*ir.Compare) (left, right demand) {
	left, right = d, d
	if p.Kind == ir.Inner || p.Kind == ir.Semi {
		for _, key := range keys {
			left, right = left.equating(key.Right, key.Left), right.equating(key.Left, key.Right)
		}
	}
	return left, right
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

// splitCondition returns the join's probe, without its table and keys, and the equalities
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
			keys = append(keys, key)
		} else {
			residual = append(residual, term)
		}
	}
	probe.Residual = ir.AllOf(residual...)
	return probe, keys
}

// keyed returns an exchange for one side of a join's equalities, and that side's plan
// with a column for each of its values.
func (l *lowerer) keyed(p ir.Plan, values []ir.Expr, equalities []*ir.Compare, layout *ir.JoinTable) (*ir.Exchange, ir.Plan) {
	var computed []ir.Def
	for i, value := range values {
		column, ok := value.(*ir.Column)
		if !ok {
			column = l.program.Query.Columns.New("key", value.Type())
			computed = append(computed, ir.Def{Column: column, Expr: value})
		}
		layout.Keys = append(layout.Keys, ir.JoinKey{Column: column, NullSafe: equalities[i].Op == ir.Same})
	}
	return &ir.Exchange{Layout: layout}, ir.Extend(p, computed...)
}

// fill lowers the plan that keyed returned into its exchange.
func (l *lowerer) fill(x *ir.Exchange, p ir.Plan, d demand) {
	for _, key := range x.Layout.(*ir.JoinTable).Keys {
		d = d.and(key.Column)
	}
	x.Cols = d.columns.Select(p.Columns())
	l.complete(x, p, l.lower(p, d))
}

// keySieves returns a sieve for each of the values that a scan could test against the
// table's keys.
func keySieves(table *ir.Exchange, values []ir.Expr) []ir.KeySieve {
	var sieves []ir.KeySieve
	for i, key := range table.Layout.(*ir.JoinTable).Keys {
		if column := sievable(values[i]); column != nil && !key.NullSafe {
			sieves = append(sieves, ir.KeySieve{Column: column, Table: table, Key: i})
		}
	}
	return sieves
}
