package ast

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// call returns the Call of an item whose dimensions all have their values.
func (g *generator) call(it *item) []graft {
	guard := g.gist(it.pending.simplestFirst())
	if len(guard) > 0 && !g.allows(guard) {
		return nil
	}
	call := &Call{Statement: it.statement, Args: it.coords[g.dims:]}
	if g.recordsTimes {
		g.record(call, it, slices.Concat(g.known(), guard))
	}
	return []graft{{guard, call}}
}

// record notes where the Call of an item runs.
func (g *generator) record(call *Call, it *item, known conjunction) {
	var values []isl.Constraint
	for d, coord := range it.coords {
		if involves(coord, d) {
			call.loops = append(call.loops, d)
		} else if d < g.dims {
			values = append(values, isl.Dim(d).EQ(coord))
		}
	}
	space := isl.SetSpace(isl.AnonymousTuple(len(it.coords)), it.schedule.Space().Params()...)
	call.known, call.counters = []conjunction{known}, isl.NewSet(space, append(values, known[g.context:]...)...)
	for _, c := range it.excluded {
		call.counters = g.sv.Subtract(call.counters, isl.NewSet(space, c...))
	}
	call.Times = g.sv.ProjectOut(call.counters, g.dims, len(it.coords)-g.dims)
}

// uniteCalls lets the calls in a stand for those in its copy b too.
func (g *generator) uniteCalls(a, b Node) {
	if call, ok := a.(*Call); ok && g.recordsTimes {
		twin := b.(*Call)
		call.Times, call.counters = g.sv.Union(call.Times, twin.Times), g.sv.Union(call.counters, twin.counters)
		call.known = append(call.known, twin.known...)
	}
	for i, child := range a.children() {
		g.uniteCalls(child, b.children()[i])
	}
}

// At restates an expression of the statement's iterators in terms of the enclosing loops.
// In a tree from [Build], it replaces each floor that is a constant away from 0 or from a counter
// wherever the call runs, as the number of a tile is.
func (c *Call) At(sv *isl.Solver, a isl.Aff) isl.Aff {
	if a = a.SubstituteDims(c.Args); !hasFloor(a) || c.known == nil {
		return a
	}
	cases := make([]*isl.Facts, len(c.known))
	for i, known := range c.known {
		cases[i] = sv.NewFacts()
		cases[i].Assume(known)
	}
	candidates := []isl.Aff{{}}
	for _, d := range c.loops {
		candidates = append(candidates, isl.Dim(d))
	}
	valueOf := func(floor isl.Aff) isl.Aff {
		for _, candidate := range candidates {
			if gap, ok := fixedInAll(cases, floor.Sub(candidate)); ok {
				return candidate.Add(isl.ConstInt(gap))
			}
		}
		return floor
	}
	return a.Substitute(func(v isl.Var) (isl.Aff, bool) {
		if v.Kind != isl.KindFloor {
			return isl.Aff{}, false
		}
		n, d := v.Numerator(), v.Denominator()
		if terms := n.Terms(); terms[len(terms)-1].Coeff.Sign() < 0 {
			return valueOf(n.Neg().CeilDivInt(d)).Neg(), true
		}
		return valueOf(v.Aff()), true
	})
}

// fixedInAll returns the value of a, if it has the same one under each list of facts.
func fixedInAll(cases []*isl.Facts, a isl.Aff) (value isl.Int, ok bool) {
	for i, facts := range cases {
		own, ok := facts.Fixed(a)
		if !ok || i > 0 && !own.Equal(value) {
			return value, false
		}
		value = own
	}
	return value, true
}
