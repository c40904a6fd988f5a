package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
)

// The vectorizers "unroll-only" and "bb" shape a vector loop as usual, but give each lane scalar
// instructions of its own. The lanes of one operation stand together.

func (e *emitter) hasScalarLanes() bool {
	return e.options.Vectorizer == "unroll-only" || e.options.Vectorizer == "bb"
}

// suitsScalarLanes reports whether a loop needs neither masks nor a copy of a scalar for each lane.
func (e *emitter) suitsScalarLanes(loop *ast.For) bool {
	for node := range ast.Walk(loop.Body) {
		switch n := node.(type) {
		case *ast.If:
			if slices.ContainsFunc(slices.Concat(n.Cond...), func(c isl.Constraint) bool { return c.Aff.Involves(isl.Dim(loop.Dim)) }) {
				return false
			}
		case *ast.Call:
			if slices.ContainsFunc(e.locations(n), func(l location) bool { return l.write && l.isScalar() }) {
				return false
			}
		}
	}
	return true
}

// appendInstance adds an instance to a list, or else one for each of its lanes.
func (e *emitter) appendInstance(list []instance, in instance) []instance {
	if !e.hasScalarLanes() || in.scope.width == 0 {
		return append(list, in)
	}
	for i := range in.scope.width {
		one := instance{call: in.call, joined: i > 0}
		for dim, value := range in.scope.bound {
			one.scope = one.scope.with(dim, atLane(value, i))
		}
		for _, c := range in.conditions {
			one.conditions = append(one.conditions, isl.Constraint{Aff: atLane(c.Aff, i), Equality: c.Equality})
		}
		list = append(list, one)
	}
	return list
}
