package isl

import "slices"

// solvedDisjunct is a conjunction in which some dimensions have been replaced by their values.
type solvedDisjunct struct {
	conjunction
	values []solvedDimension
}

type solvedDimension struct {
	dimension Var
	value     Aff
}

func (d solvedDisjunct) value(v Var) (Aff, bool) {
	for _, solved := range d.values {
		if solved.dimension.Equal(v) {
			return solved.value, true
		}
	}
	return Aff{}, false
}

func (d solvedDisjunct) sameHead(other solvedDisjunct) bool {
	return slices.EqualFunc(d.values, other.values, func(a, b solvedDimension) bool {
		return a.dimension.Equal(b.dimension) && a.value.Equal(b.value)
	})
}

// solveDimensions finds the dimensions that are plainly functions of earlier ones.
func solveDimensions(space Space, c conjunction) solvedDisjunct {
	d := solvedDisjunct{conjunction: conjunction{c.existentials, slices.Clone(c.constraints)}}
	for i := range space.In().Len() {
		d.solveEquality(Var{Kind: KindIn, Index: i})
	}
	for i := range space.Out().Len() {
		if v := (Var{Kind: KindDim, Index: i}); !d.solveEquality(v) && space.IsMap() {
			d.solveRange(v)
		}
	}
	return d
}

// isLast reports whether a mentions no dimension after v, and v itself only outside floors.
func isLast(v Var, a Aff) bool {
	notEarlier := func(w Var) bool { return w.Kind != KindFloor && w.Compare(v) >= 0 }
	for _, t := range slices.Backward(a.terms) {
		if t.Var.Kind != KindFloor || t.Var.Numerator().Mentions(notEarlier) {
			return t.Var.Equal(v)
		}
	}
	return false
}

// solveEquality finds v = e.
func (d *solvedDisjunct) solveEquality(v Var) bool {
	for i, c := range d.constraints {
		if !c.Equality || !isLast(v, c.Aff) {
			continue
		}
		if coeff := c.Aff.coeffOf(v); coeff.Abs().Is(1) {
			d.define(v, v.Aff().addMultiple(coeff.Neg(), c.Aff), i)
			return true
		}
	}
	return false
}

// solveRange finds opposite bounds that leave v one value: e - d < d*v <= e, which is floor(e/d),
// or e <= v < e + d together with the remainder of v modulo d.
func (d *solvedDisjunct) solveRange(v Var) {
	for i, upper := range d.constraints {
		if upper.Equality || !isLast(v, upper.Aff) || upper.Aff.coeffOf(v).Sign() > 0 {
			continue
		}
		for j, lower := range d.constraints {
			if lower.Equality || !slices.EqualFunc(upper.Aff.terms, lower.Aff.terms, func(s, t Term) bool {
				return s.Coeff.Add(t.Coeff).IsZero() && s.Var.Equal(t.Var)
			}) {
				continue
			}
			step, width := lower.Aff.coeffOf(v), upper.Aff.constant.Add(lower.Aff.constant).Add(NewInt(1))
			if width.Equal(step) {
				d.define(v, upper.Aff.addMultiple(step, v.Aff()).FloorDivInt(step), i, j)
				return
			}
			if remainder, k := d.remainder(v, width); k >= 0 && step.Is(1) {
				least := v.Aff().Sub(lower.Aff)
				d.define(v, least.Add(remainder.Sub(least).ModInt(width)), i, j, k)
				return
			}
		}
	}
}

// remainder finds the constraint (v - e) mod modulus = 0, and returns e and its index, or -1.
func (d *solvedDisjunct) remainder(v Var, modulus Int) (Aff, int) {
	for i, c := range d.constraints {
		if !c.Equality || c.Aff.IsConstant() {
			continue
		}
		floor := c.Aff.terms[len(c.Aff.terms)-1].Var
		if floor.Kind != KindFloor || !floor.Denominator().Equal(modulus) || !isLast(v, floor.Numerator()) {
			continue
		}
		multiple, coeff := floor.Numerator(), floor.Numerator().coeffOf(v)
		if rest := multiple.ModInt(modulus); coeff.Abs().Is(1) && (c.Aff.Equal(rest) || c.Aff.Equal(rest.Neg())) {
			return v.Aff().addMultiple(coeff.Neg(), multiple), i
		}
	}
	return Aff{}, -1
}

// define replaces v by value, and drops the constraints that say no more than that.
func (d *solvedDisjunct) define(v Var, value Aff, used ...int) {
	d.values = append(d.values, solvedDimension{v, value})
	kept := d.constraints[:0]
	for i, c := range d.constraints {
		if slices.Contains(used, i) {
			continue
		}
		if c.Aff.Mentions(v.Equal) {
			c.Aff = c.Aff.Substitute(func(w Var) (Aff, bool) { return value, w.Equal(v) })
		}
		if !c.Aff.IsConstant() || !c.Holds(nil) {
			kept = append(kept, c)
		}
	}
	d.constraints = kept
}
