package ast

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// A graft is code with a condition that has not been written yet, in the hope that it can move outwards.
type graft struct {
	guard conjunction
	node  Node
}

// hoist takes out of the code's guards what does not change with dimension d, and holds for all the items.
func (g *generator) hoist(shadows [][]conjunction, d int, code []graft) conjunction {
	var candidates conjunction
	for _, c := range code {
		candidates = append(candidates, c.guard.where(func(x isl.Constraint) bool { return depth(x.Aff) < d && !candidates.has(x) })...)
	}
	if len(candidates) == 0 {
		return nil
	}
	guard, doubtful := candidates.partition(func(x isl.Constraint) bool {
		return !slices.ContainsFunc(code, func(c graft) bool { return !c.guard.states(x) })
	})
	guard = conjunction(nil).and(append(guard, g.shared(doubtful, shadows)...)...)
	if len(guard) == 0 {
		return nil
	}
	defer g.forget(g.assume(guard))
	for i, c := range code {
		if code[i].guard = c.guard.without(guard); len(code) > 1 {
			code[i].guard = g.gist(code[i].guard)
		}
	}
	return guard
}

// assemble writes out the guards. Neighbours share an If where they can, and use its Else.
func (g *generator) assemble(code []graft) Node {
	code = g.mergeCopies(code)
	var nodes []Node
	for len(code) > 0 {
		if len(code[0].guard) == 0 {
			nodes, code = append(nodes, code[0].node), code[1:]
			continue
		}
		condition, n := sharedGuard(code)
		choice := &If{Cond: [][]isl.Constraint{condition.simplestFirst()}}
		choice.Then = g.assembleUnder(condition, code[:n])
		code = code[n:]
		if opposite, n := g.otherwise(condition, code); n > 0 {
			choice.Else, code = g.assembleUnder(opposite, code[:n]), code[n:]
		}
		nodes = append(nodes, choice)
	}
	if len(nodes) == 1 {
		return nodes[0]
	}
	return &Block{nodes}
}

func (g *generator) assembleUnder(known conjunction, code []graft) Node {
	if len(code) == 1 && len(code[0].guard.without(known)) == 0 {
		return code[0].node
	}
	defer g.forget(g.assume(known))
	inner := make([]graft, len(code))
	for i, c := range code {
		inner[i] = graft{g.gist(c.guard.without(known)), c.node}
	}
	return g.assemble(inner)
}

// sharedGuard returns the condition for the longest run of grafts that one If can hold without
// costing another, and the length of that run.
func sharedGuard(code []graft) (condition conjunction, n int) {
	common, shortest := code[0].guard, len(code[0].guard)
	for i, c := range code {
		if common = common.where(c.guard.has); len(common) == 0 {
			break
		}
		if shortest = min(shortest, len(c.guard)); shortest == len(common) {
			condition, n = common, i+1
		}
	}
	return condition, n
}

// otherwise returns the opposite of a condition, and how many grafts gain from being in its Else.
func (g *generator) otherwise(condition conjunction, code []graft) (opposite conjunction, n int) {
	for n < len(code) && len(code[n].guard) > 0 && !g.allows(condition, code[n].guard) {
		n++
	}
	if n == 0 {
		return nil, 0
	}
	if pieces := g.subtract(nil, condition); len(pieces) == 1 {
		return pieces[0], n
	}
	return nil, n
}

// mergeCopies writes once, under a disjunction, the same code in neighbours that exclude each other.
func (g *generator) mergeCopies(code []graft) []graft {
	var merged []graft
	for len(code) > 0 {
		n := 1
		for n < len(code) && len(code[0].guard) > 0 && sameCode(code[0].node, code[n].node) &&
			!slices.ContainsFunc(code[:n], func(c graft) bool { return g.allows(c.guard, code[n].guard) }) {
			n++
		}
		first := code[0]
		if n > 1 {
			guards := make([]conjunction, n)
			for i, c := range code[:n] {
				if guards[i] = c.guard; i > 0 {
					g.uniteCalls(first.node, c.node)
				}
			}
			first = g.either(guards, first.node)
		}
		merged, code = append(merged, first), code[n:]
	}
	return merged
}

// either returns code that runs under any of the guards.
func (g *generator) either(guards []conjunction, node Node) graft {
	shadows := make([][]conjunction, len(guards))
	for i := range guards {
		shadows[i] = guards[i : i+1]
	}
	common := g.gist(conjunction(nil).and(g.shared(slices.Concat(guards...).inequalities(), shadows)...).simplestFirst())
	defer g.forget(g.assume(common))
	if len(g.subtractAll(nil, guards)) == 0 {
		return graft{common, node}
	}
	choice := &If{Then: node}
	for _, guard := range guards {
		choice.Cond = append(choice.Cond, g.gist(guard))
	}
	return graft{common, choice}
}

func sameCode(a, b Node) bool {
	sameList := func(x, y []isl.Aff) bool { return slices.EqualFunc(x, y, isl.Aff.Equal) }
	same := false
	switch a := a.(type) {
	case *Block:
		_, same = b.(*Block)
	case *For:
		b, ok := b.(*For)
		same = ok && a.Dim == b.Dim && a.Step == b.Step && a.Parallel == b.Parallel && a.Vector == b.Vector &&
			a.Unroll == b.Unroll && slices.EqualFunc(a.Lower, b.Lower, sameList) && slices.EqualFunc(a.Upper, b.Upper, sameList)
	case *If:
		b, ok := b.(*If)
		same = ok && slices.EqualFunc(a.Cond, b.Cond, func(x, y []isl.Constraint) bool { return slices.EqualFunc(x, y, sameConstraint) })
	case *Call:
		b, ok := b.(*Call)
		same = ok && a.Statement == b.Statement && sameList(a.Args, b.Args)
	}
	return same && slices.EqualFunc(a.children(), b.children(), sameCode)
}
