package opt

import "github.com/rddc/rddc/ir"

// connectJoins lists the inputs of a tree of inner joins, if it is too large to be ordered
// as a whole, so that each is joined to one before it. No part then needs a cross join.
func connectJoins(plan ir.Plan, columns *ir.Columns) ir.Plan {
	var inputs []ir.Plan
	var terms []ir.Expr
	var gather func(ir.Plan)
	gather = func(p ir.Plan) {
		if join, ok := p.(*ir.Join); ok && join.Kind == ir.Inner {
			gather(join.Left)
			gather(join.Right)
			terms = append(terms, ir.Conjuncts(join.On)...)
		} else if filter, ok := p.(*ir.Filter); ok {
			gather(filter.Input)
			terms = append(terms, ir.Conjuncts(filter.Predicate)...)
		} else {
			inputs = append(inputs, p)
		}
	}
	gather(plan)
	if len(inputs) <= maxRelations {
		return ir.MapInputs(plan, func(p ir.Plan) ir.Plan { return connectJoins(p, columns) })
	}
	var joined ir.Plan
	for _, i := range connectedOrder(inputs, terms) {
		if input := connectJoins(inputs[i], columns); joined == nil {
			joined = input
		} else {
			joined = &ir.Join{Kind: ir.Inner, Left: joined, Right: input, On: ir.True}
		}
	}
	return ir.Where(joined, terms...)
}

// connectedOrder searches the graph of the terms breadth first, from an input that is
// filtered if there is one.
func connectedOrder(inputs []ir.Plan, terms []ir.Expr) (order []int) {
	owner, starts := map[*ir.Column]int{}, make([]int, len(inputs))
	for i, input := range inputs {
		for _, c := range input.Columns() {
			owner[c] = i
		}
		starts[i] = i
	}
	neighbours := make([][]int, len(inputs))
	var filtered []int
	for _, term := range terms {
		var users []int
		ir.Walk(term, func(x ir.Expr) {
			if c, ok := x.(*ir.Column); ok {
				users = append(users, owner[c])
			}
		})
		if len(users) == 1 {
			filtered = append(filtered, users[0])
		}
		for i := 1; i < len(users); i++ {
			a, b := users[i-1], users[i]
			neighbours[a], neighbours[b] = append(neighbours[a], b), append(neighbours[b], a)
		}
	}
	listed := make([]bool, len(inputs))
	for _, start := range append(filtered, starts...) {
		for queue := []int{start}; len(queue) > 0; queue = queue[1:] {
			if i := queue[0]; !listed[i] {
				listed[i], order, queue = true, append(order, i), append(queue, neighbours[i]...)
			}
		}
	}
	return order
}
