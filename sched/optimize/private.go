package optimize

// Each lane or thread has its own copy of a scalar that its loop writes, so no value of it may enter
// or leave the loop. Mostly the writes depend on each other and rule such a loop out. They do not
// if only one iteration writes, as after dead instances have been removed.

import (
	"slices"

	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// scalarFlows returns the edges along which the values of local scalars flow, by scalar.
func scalarFlows(scop *jscop.Scop, edges []edge) map[string][]edge {
	byScalar := map[string][]edge{}
	for _, e := range edges {
		if d := e.dependence; d.Kind == sched.Flow && !d.Reduction {
			if array := scop.Array(d.Array); array != nil && array.Storage == jscop.Local {
				byScalar[d.Array] = append(byScalar[d.Array], e)
			}
		}
	}
	return byScalar
}

// sharesScalar reports whether a scalar that the nest writes passes a value into or out of one run of it.
func (pl *planner) sharesScalar(n *nest) bool {
	inside := func(end *part) bool {
		return slices.ContainsFunc(n.parts, func(p *part) bool { return p.unit == end.unit })
	}
	crossesBoundary := func(e edge) bool {
		if from, to := inside(e.from), inside(e.to); !from || !to {
			return from || to
		}
		return slices.ContainsFunc(n.path, func(l *loop) bool {
			return pl.crosses(e, l.form(e.to.unit).Sub(atSource(l.form(e.from.unit))))
		})
	}
	for _, p := range n.parts {
		for _, m := range p.members {
			if slices.ContainsFunc(m.statement.Accesses, func(a jscop.Access) bool {
				return a.IsWrite() && slices.ContainsFunc(pl.scalarFlows[a.Array()], crossesBoundary)
			}) {
				return true
			}
		}
	}
	return false
}
