package sched

// Every question that the judge asks has one form: are there instances that touch one cell, and
// come in this order here and in that order there? A lexicographic order is a union with one part
// for each level, so the judge walks down the levels, and at each one either the times differ or
// they are equal and the walk goes on.
//
// Most levels need no solver. Take a tiled schedule [floor(i/8), k, i mod 8] and two instances with
// i' = i and k' > k. A system remembers each equality as a substitution and each inequality as a
// fact, so the difference at the first level cancels, and the second is known to be positive.

import (
	"iter"
	"math"
	"slices"

	"github.com/jscop/jscop/isl"
)

// A system is a conjunction of constraints on the iterators of some instances, which stand side by
// side. Adding to it makes a new one that shares the old.
type system struct {
	dims   int
	rows   *rowList
	solved []substitution // in the order in which they must be applied
	facts  []isl.Aff      // known not to be negative
}

type rowList struct {
	rows []isl.Constraint
	rest *rowList
}

type substitution struct {
	variable isl.Var
	value    isl.Aff
}

// with adds constraints that only the solver will look at.
func (s system) with(rows []isl.Constraint) system {
	if len(rows) > 0 {
		s.rows = &rowList{rows, s.rows}
	}
	return s
}

// withSolved adds constraints and learns from their equalities. It reports false for a plain contradiction.
func (s system) withSolved(rows []isl.Constraint) (system, bool) {
	s = s.with(rows)
	for _, c := range rows {
		if c.Equality {
			zero := s.reduce(c.Aff)
			if zero.IsConstant() && !zero.Constant().IsZero() {
				return s, false
			}
			s = s.learn(zero)
		}
	}
	return s, true
}

// withEqual adds that two vectors are equal. It reports false for a plain contradiction.
func (s system) withEqual(a, b []isl.Aff) (system, bool) {
	for i := range a {
		difference := s.reduce(b[i].Sub(a[i]))
		if low, high := s.signs(difference); low > 0 || high < 0 {
			return s, false
		}
		s = s.withZero(difference)
	}
	return s, true
}

// withZero adds that a reduced expression is 0.
func (s system) withZero(zero isl.Aff) system {
	if zero.IsConstant() {
		return s
	}
	return s.with([]isl.Constraint{{Aff: zero, Equality: true}}).learn(zero)
}

// withPositive adds that a reduced expression is at least 1.
func (s system) withPositive(positive isl.Aff) system {
	if positive.IsConstant() {
		return s
	}
	fact := positive.Plus(-1)
	s.facts = append(slices.Clip(s.facts), fact)
	return s.with([]isl.Constraint{{Aff: fact}})
}

// learn solves a reduced equality for an iterator or else a floor, if one has coefficient 1 or -1.
func (s system) learn(zero isl.Aff) system {
	for _, kind := range []isl.VarKind{isl.KindDim, isl.KindFloor} {
		for _, t := range slices.Backward(zero.Terms()) {
			if t.Var.Kind != kind || !t.Coeff.Abs().Is(1) {
				continue
			}
			if value := t.Var.Aff().Sub(zero.ScaleInt(t.Coeff)); !value.Mentions(t.Var.Equal) {
				s.solved = append(slices.Clip(s.solved), substitution{t.Var, value})
				return s
			}
		}
	}
	return s
}

// reduce rewrites an expression by the system's equalities.
func (s system) reduce(a isl.Aff) isl.Aff {
	for _, step := range s.solved {
		if a.IsConstant() {
			break
		}
		a = a.Substitute(func(v isl.Var) (isl.Aff, bool) { return step.value, step.variable.Equal(v) })
	}
	return a
}

// signs returns the least and the greatest sign that a reduced expression may have, as far as
// that shows without a solver.
func (s system) signs(a isl.Aff) (low, high int) {
	if a.IsConstant() {
		return a.Constant().Sign(), a.Constant().Sign()
	}
	low, high = -1, 1
	for _, fact := range s.facts {
		fact = s.reduce(fact)
		if rest := a.Sub(fact); rest.IsConstant() {
			low = max(low, rest.Constant().Sign())
		} else if rest := a.Add(fact); rest.IsConstant() {
			high = min(high, rest.Constant().Sign())
		}
	}
	if gap, ok := floorGap(a); ok {
		gapLow, gapHigh := s.signs(gap)
		low, high = max(low, min(gapLow, 0)), min(high, max(gapHigh, 0))
	}
	return low, high
}

// floorGap returns f - g if the expression is floor(f/d) - floor(g/d). As floor is monotone, the
// expression is then 0 or has the sign of the gap.
func floorGap(a isl.Aff) (isl.Aff, bool) {
	terms := a.Terms()
	if len(terms) < 2 {
		return a, false
	}
	plus, minus := terms[len(terms)-2], terms[len(terms)-1]
	if plus.Coeff.Sign() < 0 {
		plus, minus = minus, plus
	}
	if plus.Var.Kind != isl.KindFloor || minus.Var.Kind != isl.KindFloor || !plus.Coeff.Is(1) || !minus.Coeff.Is(-1) ||
		!plus.Var.Denominator().Equal(minus.Var.Denominator()) {
		return a, false
	}
	outside := a.Sub(plus.Var.Aff()).Add(minus.Var.Aff())
	return plus.Var.Numerator().Sub(minus.Var.Numerator()).Add(outside.ScaleInt(plus.Var.Denominator())), true
}

// less yields disjoint parts of the system that cover where vector a is lexicographically less
// than b. Some may be empty.
func (s system) less(a, b []isl.Aff) iter.Seq[system] {
	return func(yield func(system) bool) {
		s := s
		for d := range min(len(a), len(b)) {
			difference := s.reduce(b[d].Sub(a[d]))
			low, high := s.signs(difference)
			if high > 0 && !yield(s.withPositive(difference)) || low > 0 || high < 0 {
				return
			}
			s = s.withZero(difference)
		}
	}
}

func (s system) set() isl.Set {
	var rows []isl.Constraint
	for list := s.rows; list != nil; list = list.rest {
		rows = append(rows, list.rows...)
	}
	return isl.NewSet(isl.SetSpace(isl.AnonymousTuple(s.dims)), rows...)
}

// A part is a convex piece of a function of one instance.
type part struct {
	where  []isl.Constraint
	values []isl.Aff
}

// A function is a piecewise function of an instance, which can be asked for at any place in a system.
type function struct {
	parts   []part
	shifted map[int][]part
	fixed   []int64 // see function.constants
}

// varying stands among a function's constants for a value that is not one.
const varying = math.MinInt64

// constants returns each value that is the same number in every instance. A long SCoP has too
// many pairs of accesses to build a system for each, and these settle most of them.
func (f *function) constants() []int64 {
	if f.fixed != nil || len(f.parts) == 0 {
		return f.fixed
	}
	f.fixed = slices.Repeat([]int64{varying}, len(f.parts[0].values))
	for d, value := range f.parts[0].values {
		n, fits := value.Constant().Int64()
		if fits && value.IsConstant() && !slices.ContainsFunc(f.parts, func(p part) bool { return !p.values[d].Equal(value) }) {
			f.fixed[d] = n
		}
	}
	return f.fixed
}

// plainlyDiffers reports whether one of the first n values is one constant in f and another in g.
func (f *function) plainlyDiffers(g *function, n int) bool {
	a, b := f.constants(), g.constants()
	for d := range min(n, len(a), len(b)) {
		if a[d] != b[d] && a[d] != varying && b[d] != varying {
			return true
		}
	}
	return false
}

// plainlyLess reports whether leading constants put all of f's values before all of g's.
func (f *function) plainlyLess(g *function) bool {
	a, b := f.constants(), g.constants()
	for d := range min(len(a), len(b)) {
		if a[d] == varying || a[d] != b[d] {
			return a[d] != varying && a[d] < b[d]
		}
	}
	return false
}

// at returns the parts for an instance whose iterators start at the given dimension.
func (f *function) at(offset int) []part {
	if offset == 0 {
		return f.parts
	}
	parts, ok := f.shifted[offset]
	if !ok {
		for _, p := range f.parts {
			moved := part{slices.Clone(p.where), slices.Clone(p.values)}
			for i := range moved.where {
				moved.where[i].Aff = shiftDims(moved.where[i].Aff, offset)
			}
			for i := range moved.values {
				moved.values[i] = shiftDims(moved.values[i], offset)
			}
			parts = append(parts, moved)
		}
		if f.shifted == nil {
			f.shifted = map[int][]part{}
		}
		f.shifted[offset] = parts
	}
	return parts
}

// eval returns the function's value at a point of a system, or nil.
func (f *function) eval(offset int, p isl.Point) (values []isl.Int) {
	for _, part := range f.at(offset) {
		if !slices.ContainsFunc(part.where, func(c isl.Constraint) bool { return !c.Holds(p.Value) }) {
			for _, a := range part.values {
				values = append(values, a.Eval(p.Value))
			}
			break
		}
	}
	return values
}

func shiftDims(a isl.Aff, offset int) isl.Aff {
	return a.Substitute(func(v isl.Var) (isl.Aff, bool) {
		if v.Kind != isl.KindDim {
			return isl.Aff{}, false
		}
		return isl.Dim(v.Index + offset), true
	})
}

// dimRange returns n dimensions, starting with the given one.
func dimRange(first, n int) []isl.Aff {
	dims := make([]isl.Aff, n)
	for d := range dims {
		dims[d] = isl.Dim(first + d)
	}
	return dims
}

// partsOf returns the function that has the given values on a set.
func partsOf(sv *isl.Solver, domain isl.Set, values []isl.Aff) (parts []part) {
	for _, where := range sv.Conjunctions(domain) {
		parts = append(parts, part{where, values})
	}
	return parts
}
