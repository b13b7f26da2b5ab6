package lower

import (
	"github.com/rddc/rddc/ir"
)

// meeting stores both inputs of an open join, and leaves the rest to the runtime. Each
// side is sieved by the keys of the other, which helps the one that runs second.
func (l *lowerer) meeting(p *ir.Join, d demand) []pipeline {
	probe, keys := l.splitCondition(p, p.Left, p.Right)
	m := &ir.Meeting{Kind: p.Kind, Residual: probe.Residual, LeftFirst: p.BuildLeft, AtLeast: p.Open.AtLeast}
	var after ir.Expr = ir.True
	if p.Kind == ir.Inner { // fused into the next loop, where it costs no call
		m.Residual, after = ir.True, m.Residual
	}
	d = d.within(nil).and(probe.Residual)
	leftDemand, rightDemand := d.throughKeys(p, keys)

	var leftKeys, rightKeys []ir.Expr
	for _, key := range keys {
		leftKeys, rightKeys = append(leftKeys, key.Left), append(rightKeys, key.Right)
	}
	left, leftPlan := l.keyed(p.Left, leftKeys, keys, &ir.JoinTable{Meets: true})
	right, rightPlan := l.keyed(p.Right, rightKeys, keys, &ir.JoinTable{Meets: true})
	m.Left, m.Right = left, right

	leftDemand, rightDemand = leftDemand.ifDroppable(p, p.Left), rightDemand.ifDroppable(p, p.Right)
	rightDemand.sieves = append(rightDemand.sieves, keySieves(left, rightKeys)...)
	if p.Kind == ir.Inner || p.Kind == ir.Semi {
		leftDemand.sieves = append(leftDemand.sieves, keySieves(right, leftKeys)...)
	}
	l.fill(right, rightPlan, rightDemand)
	l.fill(left, leftPlan, leftDemand)
	if ir.IsConst(after, true) {
		return []pipeline{{Source: m}}
	}
	return then([]pipeline{{Source: m}}, &ir.Select{Predicate: after})
}
