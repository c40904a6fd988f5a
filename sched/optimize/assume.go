package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// A loop may depend on itself only for some parameter values, as a[i] = a[i - k] does for 0 < k < n.
// If nothing else gains, the new code is made for the other values, and the guard tells them apart.

// independentSizes returns a convex set of parameter values for which no innermost loop of a nest carries a
// dependence. It reports false if none does anyway, or if the set has no positive values that leave the loops room.
func (pl *planner) independentSizes(n *nest) (isl.Set, bool) {
	const roomyLoop = 1 << 10
	sv, sizes, narrowed := pl.sv, pl.scop.Context, false
	for _, e := range n.edges {
		last := e.from.depth - 1
		if e.from != e.to || last < 0 {
			continue
		}
		for d := range last {
			e.relation = e.relation.Where(isl.In(d).EQ(isl.Dim(d)))
		}
		carried := sv.RemoveDivs(sv.Params(sv.Domain(e.relation)))
		if sv.IsEmpty(carried) {
			continue
		}
		step := unitStep(e.from.depth, last)
		step[last] = roomyLoop
		usual := sv.Params(withRoom(sv, e.from.domain, step))
		for _, name := range usual.Space().Params() {
			usual = usual.Where(isl.Param(name).GT(isl.Aff{}))
		}
		cases := sv.Coalesce(sv.Subtract(sizes, carried)).Disjuncts()
		at := slices.IndexFunc(cases, func(c isl.Set) bool { return !sv.IsDisjoint(c, usual) })
		if at < 0 {
			return sizes, false
		}
		sizes, narrowed = cases[at], true
	}
	return sizes, narrowed
}
