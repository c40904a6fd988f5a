package ast

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// components splits values into the smallest groups that can run one after another, and keeps the
// given order where it is free to. It is Tarjan's search for strongly connected components, which
// here asks only about the pairs whose answer could change the result.
func components[T any](values []T, precedes func(a, b T) bool) [][]T {
	const finished = -1
	var groups [][]T
	var stack []int
	position := make([]int, len(values)) // in stack, from 1; 0 if not yet seen
	var visit func(v int) int
	visit = func(v int) int {
		stack = append(stack, v)
		position[v] = len(stack)
		low := position[v]
		for w := range values {
			switch {
			case position[w] == finished || position[w] >= low || !precedes(values[w], values[v]):
			case position[w] == 0:
				low = min(low, visit(w))
			default:
				low = position[w]
			}
		}
		if low == position[v] {
			members := stack[low-1:]
			stack = stack[:low-1]
			slices.Sort(members)
			group := make([]T, len(members))
			for i, w := range members {
				group[i], position[w] = values[w], finished
			}
			groups = append(groups, group)
		}
		return low
	}
	for v := range values {
		if position[v] == 0 {
			visit(v)
		}
	}
	return groups
}

// precedes reports whether an instance of a may have to run before one of b, within one
// iteration of the loops around dimension d. A needless yes only makes the two share a loop.
func (g *generator) precedes(a, b *item, d int) bool {
	defer g.forget(g.assume(a.pending, b.pending))
	for e := d; e < len(a.levels); e++ {
		if e == g.dims && a.rank != b.rank {
			break
		}
		x, y := a.levels[e], b.levels[e]
		first, aFixed := a.fixed(e)
		second, bFixed := b.fixed(e)
		if aFixed && bFixed && parallel(first, second) > 0 {
			if order := first.Constant().Cmp(second.Constant()); order != 0 {
				return order < 0 && g.allows()
			}
			if !first.IsConstant() {
				g.assume(x.bounds, y.bounds)
			}
		} else {
			if g.mayBeLess(slices.Concat(x.bounds, x.others), slices.Concat(y.bounds, y.others), e) {
				return true
			}
			if g.assume(x.bounds, x.others, y.bounds, y.others); !g.allows() {
				return false
			}
		}
		if order := a.phase.Cmp(b.phase); order != 0 {
			return order < 0
		}
	}
	return a.rank < b.rank && g.allows()
}

// mayBeLess reports whether dimension d can be less under a than under b.
func (g *generator) mayBeLess(a, b conjunction, d int) bool {
	later := isl.Dim(g.spare)
	return g.allows(a, b.replace(d, later), conjunction{isl.Dim(d).LT(later)})
}

// boundTogether reports whether a and b are pieces of a statement that is to have one loop at
// dimension d. Pieces that differ only in outer conditions need not be: their code is merged later.
func boundTogether(a, b *item, d int) bool {
	return a.source == b.source && a.options(d).kind == atomicLoop && !slices.EqualFunc(a.levels[d:], b.levels[d:], func(x, y level) bool {
		return len(x.bounds) == len(y.bounds) && len(x.bounds.without(y.bounds)) == 0 && len(y.bounds.without(x.bounds)) == 0
	})
}
