package ast

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/isl"
)

// A conjunction holds where all its constraints do. It is never changed in place.
//
// Its constraints are normalized: coefficients have no common factor, no floor has coefficient
// 1 or -1, an equality's last coefficient is positive, and no two constraints are parallel unless
// they face each other with room in between.
type conjunction []isl.Constraint

var (
	one   = isl.NewInt(1)
	never = conjunction{{Aff: isl.Const(-1)}}
)

// isNever reports whether c is false on its face.
func (c conjunction) isNever() bool { return len(c) == 1 && c[0].Aff.IsConstant() }

// and returns c with more constraints, which need not be normalized.
func (c conjunction) and(more ...isl.Constraint) conjunction {
	if len(more) == 0 {
		return c
	}
	result := append(make(conjunction, 0, len(c)+len(more)), c...)
	for _, x := range more {
		result = result.insert(x)
	}
	return result
}

// insert is like and, but reuses the storage of c.
func (c conjunction) insert(x isl.Constraint) conjunction {
	if c.isNever() {
		return c
	}
	a := x.Aff
	if a.IsConstant() {
		if x.Holds(nil) {
			return c
		}
		return never
	}
	if content := a.Content(); !content.Is(1) {
		if x.Equality && !a.Constant().Mod(content).IsZero() {
			return never
		}
		a = a.FloorDivInt(content)
	}
	terms := a.Terms()
	for _, t := range slices.Backward(terms) {
		if t.Var.Kind != isl.KindFloor {
			break
		}
		if !t.Coeff.Abs().Is(1) {
			continue
		}
		c = c.insert(withoutFloor(a, t.Var))
		if x.Equality {
			c = c.insert(withoutFloor(a.Neg(), t.Var))
		}
		return c
	}
	if x.Equality && terms[len(terms)-1].Coeff.Sign() < 0 {
		a = a.Neg()
	}
	return c.merge(isl.Constraint{Aff: a, Equality: x.Equality})
}

// withoutFloor restates a >= 0, in which the floor f has coefficient 1 or -1, without f.
func withoutFloor(a isl.Aff, f isl.Var) isl.Constraint {
	n, d := f.Numerator(), f.Denominator()
	if a.Coeff(f.Aff()).Sign() > 0 {
		return isl.Constraint{Aff: a.Sub(f.Aff()).ScaleInt(d).Add(n)}
	}
	return a.Add(f.Aff()).Plus(1).ScaleInt(d).GT(n)
}

// merge adds a normalized constraint, and settles it with those that are parallel.
func (c conjunction) merge(x isl.Constraint) conjunction {
	for i := 0; i < len(c); i++ {
		y := c[i]
		direction := parallel(x.Aff, y.Aff)
		if direction == 0 {
			continue
		}
		// The value of x.Aff where y.Aff is 0.
		slack := x.Aff.Constant().Sub(y.Aff.Constant().Mul(isl.NewInt(int64(direction)))).Sign()
		switch {
		case y.Equality && (slack == 0 || slack > 0 && !x.Equality):
			return c
		case y.Equality, x.Equality && slack*direction > 0, !x.Equality && direction < 0 && slack < 0:
			return never
		case !x.Equality && direction > 0 && slack >= 0:
			return c
		case x.Equality || direction > 0:
			c = slices.Delete(c, i, i+1)
			i--
		case slack == 0:
			return slices.Delete(c, i, i+1).insert(isl.Constraint{Aff: x.Aff, Equality: true})
		}
	}
	return append(c, x)
}

// parallel returns 1 if a - b is constant, -1 if a + b is, and otherwise 0.
func parallel(a, b isl.Aff) int {
	s, t := a.Terms(), b.Terms()
	if len(s) != len(t) {
		return 0
	}
	direction := 1
	for i := range s {
		x, y := &s[i], &t[i]
		if x.Var.Index != y.Var.Index || !x.Var.Equal(y.Var) {
			return 0
		}
		if i == 0 && x.Coeff.Sign() != y.Coeff.Sign() {
			direction = -1
		}
		if direction > 0 && !x.Coeff.Equal(y.Coeff) || direction < 0 && !x.Coeff.Add(y.Coeff).IsZero() {
			return 0
		}
	}
	return direction
}

// states reports whether one constraint of c implies x on its face.
func (c conjunction) states(x isl.Constraint) bool {
	for _, y := range c {
		direction := parallel(x.Aff, y.Aff)
		if direction == 0 || !y.Equality && (direction < 0 || x.Equality) {
			continue
		}
		slack := x.Aff.Constant().Sub(y.Aff.Constant().Mul(isl.NewInt(int64(direction)))).Sign()
		if slack == 0 || slack > 0 && !x.Equality {
			return true
		}
	}
	return false
}

func sameConstraint(x, y isl.Constraint) bool { return x.Equality == y.Equality && x.Aff.Equal(y.Aff) }

// has reports whether x itself is in c.
func (c conjunction) has(x isl.Constraint) bool {
	return slices.ContainsFunc(c, func(y isl.Constraint) bool { return sameConstraint(x, y) })
}

// partition returns the constraints that pass a test, and the others.
func (c conjunction) partition(test func(isl.Constraint) bool) (pass, fail conjunction) {
	for _, x := range c {
		if test(x) {
			pass = append(pass, x)
		} else {
			fail = append(fail, x)
		}
	}
	return pass, fail
}

// where returns the constraints that pass a test.
func (c conjunction) where(test func(isl.Constraint) bool) conjunction {
	var pass conjunction
	for _, x := range c {
		if test(x) {
			pass = append(pass, x)
		}
	}
	return pass
}

// without returns the constraints that other does not state.
func (c conjunction) without(other conjunction) conjunction {
	return c.where(func(x isl.Constraint) bool { return !other.states(x) })
}

// inequalities returns c with two inequalities in place of each equality.
func (c conjunction) inequalities() conjunction {
	result := make(conjunction, 0, len(c)+1)
	for _, x := range c {
		result = append(result, isl.Constraint{Aff: x.Aff})
		if x.Equality {
			result = append(result, isl.Constraint{Aff: x.Aff.Neg()})
		}
	}
	return result
}

// negation returns the opposite of an inequality.
func negation(x isl.Constraint) isl.Constraint { return isl.Constraint{Aff: x.Aff.Neg().Plus(-1)} }

// transform applies f to every expression.
func (c conjunction) transform(f func(isl.Aff) isl.Aff) conjunction {
	result := make(conjunction, 0, len(c))
	for _, x := range c {
		result = result.insert(isl.Constraint{Aff: f(x.Aff), Equality: x.Equality})
	}
	return result
}

// replace puts value in place of dimension d.
func (c conjunction) replace(d int, value isl.Aff) conjunction {
	if !slices.ContainsFunc(c, func(x isl.Constraint) bool { return involves(x.Aff, d) }) {
		return c
	}
	return c.transform(func(a isl.Aff) isl.Aff { return replace(a, d, value) })
}

// simplestFirst sorts outer constraints before inner ones, and short ones before long ones.
func (c conjunction) simplestFirst() conjunction {
	return slices.SortedStableFunc(slices.Values(c), func(x, y isl.Constraint) int {
		return cmp.Or(cmp.Compare(depth(x.Aff), depth(y.Aff)), cmp.Compare(cost(x.Aff), cost(y.Aff)))
	})
}

// cost estimates the work of evaluating a.
func cost(a isl.Aff) int {
	sum := 0
	for _, t := range a.Terms() {
		if sum++; t.Var.Kind == isl.KindFloor {
			sum += 4 + cost(t.Var.Numerator())
		}
	}
	return sum
}

func hasFloor(a isl.Aff) bool {
	terms := a.Terms()
	return len(terms) > 0 && terms[len(terms)-1].Var.Kind == isl.KindFloor
}

// depth returns the innermost dimension that a mentions, or -1.
func depth(a isl.Aff) int {
	d := -1
	for _, t := range a.Terms() {
		switch t.Var.Kind {
		case isl.KindDim:
			d = max(d, t.Var.Index)
		case isl.KindFloor:
			d = max(d, depth(t.Var.Numerator()))
		}
	}
	return d
}

// coefficient returns that of dimension d, outside floors.
func coefficient(a isl.Aff, d int) isl.Int {
	for _, t := range a.Terms() {
		if t.Var.Kind == isl.KindDim && t.Var.Index == d {
			return t.Coeff
		}
	}
	return isl.Int{}
}

// divides reports whether a has dimension d inside a floor.
func divides(a isl.Aff, d int) bool {
	for _, t := range a.Terms() {
		if t.Var.Kind == isl.KindFloor && involves(t.Var.Numerator(), d) {
			return true
		}
	}
	return false
}

func involves(a isl.Aff, d int) bool { return !coefficient(a, d).IsZero() || divides(a, d) }

// replace puts value in place of dimension d.
func replace(a isl.Aff, d int, value isl.Aff) isl.Aff {
	if !involves(a, d) {
		return a
	}
	return a.Substitute(func(v isl.Var) (isl.Aff, bool) { return value, v.Kind == isl.KindDim && v.Index == d })
}

// multiple returns the constraint that modulus divides a.
func multiple(a isl.Aff, modulus isl.Int) isl.Constraint {
	return isl.Constraint{Aff: a.ModInt(modulus), Equality: true}
}

// asMultiple is the inverse of multiple.
func asMultiple(x isl.Constraint) (a isl.Aff, modulus isl.Int, ok bool) {
	if !x.Equality {
		return a, modulus, false
	}
	for _, t := range x.Aff.Terms() {
		if t.Var.Kind != isl.KindFloor || !t.Coeff.Abs().Equal(t.Var.Denominator()) {
			continue
		}
		modulus, a = t.Var.Denominator(), x.Aff
		if t.Coeff.Sign() > 0 {
			a = a.Neg()
		}
		a = a.Add(t.Var.Aff().ScaleInt(modulus))
		// x says a = modulus*floor(n/modulus), which is all there is to it if n - a is a remainder.
		n := t.Var.Numerator()
		if rest := n.Constant().Sub(a.Constant()); parallel(n, a) > 0 && rest.Sign() >= 0 && rest.Cmp(modulus) < 0 {
			return a, modulus, true
		}
	}
	return a, modulus, false
}
