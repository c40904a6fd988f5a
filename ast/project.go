package ast

import (
	"math/big"
	"slices"

	"github.com/jscop/jscop/isl"
)

// This file sorts a conjunction into one level per dimension, innermost first. A level takes the
// constraints that mention its dimension t, and passes on what they imply for the outer ones:
//
//   - An equality a*t = e settles t. The other constraints are restated without t, and a must divide e.
//   - Congruences on t merge into one stride, t = offset + step*u. That may need an outer congruence:
//     2t = n (mod 4) gives t = n/2 (mod 2), for even n.
//   - Each lower bound of u must not exceed each upper bound (Fourier and Motzkin).
//   - A floor of t is first made a dimension of its own and eliminated, which turns 4*floor(t/4) >= n
//     into the bound t >= n. The constraint itself stays in the level, to become a guard.
//
// All levels together say exactly what the conjunction said. The outer ones alone may allow
// points with no integer point above them.

// A level is what an item says about one dimension, given the outer ones.
type level struct {
	bounds conjunction // mention the dimension outside floors only
	others conjunction // mention it inside floors
	stride stride      // follows from bounds and others
	// stated are the bounds that were there before the projection. A loop that goes past one
	// needs a guard; past any other, an inner loop is simply empty.
	stated conjunction
}

// A stride says that a dimension is offset plus a multiple of step. A step of 0 means offset alone.
type stride struct {
	step   isl.Int
	offset isl.Aff
}

var noStride = stride{step: one}

func (s stride) strided() bool { return s.step.Cmp(one) > 0 }

// constraint states the stride of dimension d.
func (s stride) constraint(d int) conjunction {
	if !s.strided() {
		return nil
	}
	return conjunction(nil).and(multiple(isl.Dim(d).Sub(s.offset), s.step))
}

// meet returns the stride of dimension d if modulus also divides a, and what that asks of outer dimensions.
func (s stride) meet(d int, a isl.Aff, modulus isl.Int) (stride, isl.Constraint) {
	factor, rest := coefficient(a, d).Mul(s.step), replace(a, d, s.offset)
	common := factor.GCD(modulus)
	outer := multiple(rest, common)
	if modulus = modulus.FloorDiv(common); modulus.Is(1) {
		return s, outer
	}
	inverse := isl.IntFromBig(new(big.Int).ModInverse(factor.FloorDiv(common).Mod(modulus).Big(), modulus.Big()))
	step := s.step.Mul(modulus)
	return stride{step, residue(s.offset.Sub(rest.FloorDivInt(common).ScaleInt(inverse.Mul(s.step))), step)}, outer
}

// residue returns an expression with small numbers that equals a modulo m.
func residue(a isl.Aff, m isl.Int) isl.Aff {
	result := isl.ConstInt(a.Constant().Mod(m))
	for _, t := range a.Terms() {
		r := t.Coeff.Mod(m)
		if r.Add(r).Cmp(m) > 0 {
			r = r.Sub(m)
		}
		result = result.Add(t.Var.Aff().ScaleInt(r))
	}
	return result
}

// project returns the levels of c, which has the given number of dimensions, and its
// constraints on the parameters. Only separation needs the stated bounds.
func (f *facts) project(c conjunction, dims int, separates bool) ([]level, conjunction) {
	levels := make([]level, dims)
	stated := c
	for d := dims - 1; d >= 0; d-- {
		levels[d], c = f.eliminate(c, d)
		l := &levels[d]
		if !separates {
			continue
		}
		l.stated, stated = stated.partition(func(x isl.Constraint) bool { return involves(x.Aff, d) })
		if l.stride.step.IsZero() {
			_, stated = solve(l.stated, stated, d, l.bounds[0])
			l.stated = l.bounds
		}
		l.stated = l.stated.where(func(x isl.Constraint) bool { return !divides(x.Aff, d) })
	}
	return levels, c
}

// eliminate returns the level of d, the innermost dimension of c, and what c says of the others.
func (f *facts) eliminate(c conjunction, d int) (level, conjunction) {
	f.sv.Charge(int64(len(c)))
	here, outer := c.partition(func(x isl.Constraint) bool { return involves(x.Aff, d) })
	if _, ok := definition(here, d); !ok {
		here, outer = f.relax(here, outer, d)
	}
	if equality, ok := definition(here, d); ok {
		return solve(here, outer, d, equality)
	}
	l := level{stride: noStride}
	for _, x := range here {
		if !divides(x.Aff, d) {
			l.bounds = append(l.bounds, x)
		} else if a, modulus, ok := asMultiple(x); ok && !divides(a, d) {
			l.stride, x = l.stride.meet(d, a, modulus)
			outer = outer.insert(x)
		} else {
			l.others = append(l.others, x)
		}
	}
	l.others = append(l.others, l.stride.constraint(d)...)

	// Without this, the number of constraints could square at each dimension.
	if lower, upper := sides(l.bounds, d); len(lower)*len(upper) > len(l.bounds)+2 {
		mark := f.assume(outer)
		if l.bounds = f.gist(l.bounds.simplestFirst()); !f.allows(l.bounds) {
			outer = never
		}
		f.forget(mark)
	}
	steps := l.bounds
	if l.stride.strided() {
		steps = steps.replace(d, l.stride.offset.Add(isl.Dim(d).ScaleInt(l.stride.step)))
	}
	lower, upper := sides(steps.inequalities(), d)
	for _, x := range lower {
		for _, y := range upper {
			f.sv.Charge(int64(len(outer)))
			outer = outer.insert(cancel(y, x.Aff, d))
			if parallel(x.Aff, y.Aff) < 0 && x.Aff.Constant().Add(y.Aff.Constant()).Cmp(coefficient(x.Aff, d)) < 0 {
				// The pair leaves one value, a floor, that can bound the dimensions inside those it depends on.
				value := limit(x, d)
				for _, z := range steps {
					if depth(replace(z.Aff, d, isl.Aff{})) > depth(value) {
						outer = outer.insert(isl.Constraint{Aff: replace(z.Aff, d, value), Equality: z.Equality})
					}
				}
			}
		}
	}
	if steps.isNever() {
		outer = never
	}
	return l, outer
}

// sides splits inequalities into the lower and the upper bounds of dimension d.
func sides(bounds conjunction, d int) (lower, upper conjunction) {
	return bounds.partition(func(x isl.Constraint) bool { return coefficient(x.Aff, d).Sign() > 0 })
}

// cancel returns a positive multiple of x, plus the multiple of pivot that removes dimension d.
func cancel(x isl.Constraint, pivot isl.Aff, d int) isl.Constraint {
	x.Aff = x.Aff.ScaleInt(coefficient(pivot, d)).Sub(pivot.ScaleInt(coefficient(x.Aff, d)))
	return x
}

// definition finds the equality that best gives the value of dimension d.
func definition(c conjunction, d int) (best isl.Constraint, found bool) {
	for _, x := range c {
		a := coefficient(x.Aff, d)
		if x.Equality && !a.IsZero() && !divides(x.Aff, d) && (!found || a.Abs().Cmp(coefficient(best.Aff, d).Abs()) < 0) {
			best, found = x, true
		}
	}
	return best, found
}

// solve eliminates dimension d from here by one of its equalities.
func solve(here, outer conjunction, d int, equality isl.Constraint) (level, conjunction) {
	pivot := equality.Aff
	if coefficient(pivot, d).Sign() < 0 {
		pivot = pivot.Neg()
	}
	factor := coefficient(pivot, d)
	scaled := replace(pivot, d, isl.Aff{}).Neg()
	value := scaled.FloorDivInt(factor)
	if !factor.Is(1) {
		outer = outer.insert(multiple(scaled, factor))
	}
	for _, x := range here {
		if sameConstraint(x, equality) {
			continue
		}
		if !divides(x.Aff, d) {
			x = cancel(x, pivot, d)
		} else if a, modulus, ok := asMultiple(x); ok && !divides(a, d) {
			x = multiple(cancel(isl.Constraint{Aff: a}, pivot, d).Aff, modulus.Mul(factor))
		} else {
			x.Aff = replace(x.Aff, d, value)
		}
		outer = outer.insert(x)
	}
	return level{bounds: conjunction{equality}, stride: stride{offset: value}}, outer
}

// relax adds the bounds and congruences that follow from the constraints with floors of dimension d.
func (f *facts) relax(here, outer conjunction, d int) (conjunction, conjunction) {
	var floors []isl.Var
	var lifted conjunction
	var lift func(a isl.Aff) isl.Aff
	lift = func(a isl.Aff) isl.Aff {
		return a.Substitute(func(v isl.Var) (isl.Aff, bool) {
			if v.Kind != isl.KindFloor || !involves(v.Numerator(), d) {
				return isl.Aff{}, false
			}
			if i := slices.IndexFunc(floors, v.Equal); i >= 0 {
				return isl.Dim(d + 1 + i), true
			}
			numerator := lift(v.Numerator())
			floors = append(floors, v)
			quotient := isl.Dim(d + len(floors))
			remainder := numerator.Sub(quotient.ScaleInt(v.Denominator()))
			lifted = lifted.and(remainder.GE(isl.Aff{}), remainder.LT(isl.ConstInt(v.Denominator())))
			return quotient, true
		})
	}
	for _, x := range here {
		if a, _, ok := asMultiple(x); divides(x.Aff, d) && (!ok || divides(a, d)) {
			x.Aff = lift(x.Aff)
			lifted = lifted.and(x)
		}
	}
	if len(floors) == 0 {
		return here, outer
	}
	for i := len(floors); i > 0; i-- {
		_, lifted = f.eliminate(lifted, d+i)
	}
	inner, rest := lifted.partition(func(x isl.Constraint) bool { return involves(x.Aff, d) })
	if here = here.and(inner...); here.isNever() {
		return nil, never
	}
	return here, outer.and(rest...)
}
