package ast

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// facts is a stack of constraints that are taken to hold.
type facts struct {
	sv    *isl.Solver
	stack *isl.Facts
}

// assume adds constraints, and returns the mark that forget takes to remove them.
func (f *facts) assume(lists ...conjunction) int { return f.stack.Assume(lists...) }

func (f *facts) forget(mark int) { f.stack.Forget(mark) }

func (f *facts) known() conjunction { return f.stack.Constraints() }

// allows reports whether the constraints can hold together with the facts.
func (f *facts) allows(lists ...conjunction) bool { return f.stack.Allows(lists...) }

// implies reports whether x follows from the facts.
func (f *facts) implies(x isl.Constraint) bool { return f.known().states(x) || f.stack.Implies(x) }

// maximum returns the greatest value of a, if there is one.
func (f *facts) maximum(a isl.Aff) (isl.Int, bool) {
	best := f.stack.Max(a)
	return best.Value, best.Kind == isl.Finite
}

// simplify replaces the floors whose value, or whose remainder, the facts make constant.
func (f *facts) simplify(a isl.Aff) isl.Aff {
	for _, t := range a.Terms() {
		if t.Var.Kind != isl.KindFloor {
			continue
		}
		n, d := t.Var.Numerator(), t.Var.Denominator()
		without := a.Sub(t.Var.Aff().ScaleInt(t.Coeff))
		if value, ok := f.stack.Fixed(t.Var.Aff()); ok {
			return f.simplify(without.Add(isl.ConstInt(value.Mul(t.Coeff))))
		}
		if t.Coeff.Mod(d).IsZero() {
			if remainder, ok := f.stack.Fixed(n.ModInt(d)); ok {
				return f.simplify(without.Add(n.Sub(isl.ConstInt(remainder)).ScaleInt(t.Coeff.FloorDiv(d))))
			}
		}
	}
	return a
}

// gist returns as few of the constraints as say, with the facts, what all of them say.
// Of two that imply each other, it keeps the earlier.
func (f *facts) gist(c conjunction) conjunction {
	c = c.without(f.known())
	for i, v := range slices.Backward(c) {
		mark := f.assume(c[:i], c[i+1:])
		if f.implies(v) {
			c = slices.Delete(c, i, i+1)
		}
		f.forget(mark)
	}
	return c
}

// subtract returns disjoint, non-empty pieces that together are from without hole.
func (f *facts) subtract(from, hole conjunction) []conjunction {
	defer f.forget(f.assume(from))
	if !f.allows(hole) {
		return []conjunction{from}
	}
	var pieces []conjunction
	for _, x := range hole.inequalities() {
		if !f.implies(x) {
			pieces = append(pieces, from.and(negation(x)))
			from = from.and(x)
			f.assume(conjunction{x})
		}
	}
	return pieces
}

func (f *facts) subtractFrom(pieces []conjunction, hole conjunction) []conjunction {
	var rest []conjunction
	for _, piece := range pieces {
		rest = append(rest, f.subtract(piece, hole)...)
	}
	return rest
}

// subtractAll returns disjoint pieces that together are from without any of the holes.
func (f *facts) subtractAll(from conjunction, holes []conjunction) []conjunction {
	pieces := []conjunction{from}
	for _, hole := range holes {
		pieces = f.subtractFrom(pieces, hole)
	}
	return pieces
}

// disjoint returns the points of s that the facts allow, as pieces that do not overlap.
func (f *facts) disjoint(s isl.Set) []conjunction {
	if s.NumDisjuncts() > 1 {
		s = f.sv.Coalesce(s)
	}
	conjunctions := f.sv.Conjunctions(s)
	// Floors can hide equalities: i = 32*floor(i/32) + i mod 32. Projection would not find them.
	if slices.ContainsFunc(slices.Concat(conjunctions...), func(x isl.Constraint) bool { return hasFloor(x.Aff) }) {
		context := isl.NewSet(isl.ParamSpace(), f.known()...)
		conjunctions = f.sv.Conjunctions(f.sv.DetectEqualities(f.sv.Coalesce(f.sv.IntersectParams(s, context))))
	}
	var seen, pieces []conjunction
	for i, constraints := range conjunctions {
		if c := conjunction(nil).and(constraints...).without(f.known()); f.allows(c) {
			if pieces = append(pieces, f.subtractAll(c, seen)...); i < len(conjunctions)-1 {
				seen = append(seen, f.gist(c.simplestFirst()))
			}
		}
	}
	return pieces
}
