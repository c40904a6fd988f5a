// Package poly provides polynomials with integer coefficients over the variables of package isl.
// They describe addresses such as i*n + j before the dimensions of an array are known.
package poly

import (
	"cmp"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
)

// A Poly is an immutable sum of terms in normal form. The zero value is 0.
type Poly struct {
	terms []Term // highest degree first; no two alike, and none zero
}

// A Term is a multiple of a product of variables, which are sorted.
type Term struct {
	Coeff isl.Int
	Vars  []isl.Var
}

// compareVars is a monomial order: multiplying both sides by a variable does not change it.
func compareVars(a, b []isl.Var) int {
	if c := cmp.Compare(len(b), len(a)); c != 0 {
		return c
	}
	return slices.CompareFunc(a, b, isl.Var.Compare)
}

// Sum adds up terms.
func Sum(terms ...Term) Poly { return normal(slices.Clone(terms)) }

func normal(terms []Term) Poly {
	slices.SortFunc(terms, func(a, b Term) int { return compareVars(a.Vars, b.Vars) })
	merged := terms[:0]
	for _, t := range terms {
		if last := len(merged) - 1; last >= 0 && compareVars(merged[last].Vars, t.Vars) == 0 {
			merged[last].Coeff = merged[last].Coeff.Add(t.Coeff)
		} else {
			merged = append(merged, t)
		}
	}
	return Poly{slices.DeleteFunc(merged, func(t Term) bool { return t.Coeff.IsZero() })}
}

// Const returns the constant n.
func Const(n int64) Poly { return ConstInt(isl.NewInt(n)) }

// ConstInt returns the constant n.
func ConstInt(n isl.Int) Poly { return Sum(Term{Coeff: n}) }

// Of returns an affine expression as a polynomial.
func Of(a isl.Aff) Poly {
	terms := make([]Term, 0, len(a.Terms())+1)
	for _, t := range a.Terms() {
		terms = append(terms, Term{t.Coeff, []isl.Var{t.Var}})
	}
	return normal(append(terms, Term{Coeff: a.Constant()}))
}

// Terms returns the terms, highest degree first. The caller must not change them.
func (p Poly) Terms() []Term { return p.terms }

// IsZero reports whether p is 0.
func (p Poly) IsZero() bool { return len(p.terms) == 0 }

// Degree returns the most variables that a term has.
func (p Poly) Degree() int {
	if p.IsZero() {
		return 0
	}
	return len(p.terms[0].Vars)
}

// Constant returns the constant term.
func (p Poly) Constant() isl.Int {
	if n := len(p.terms); n > 0 && len(p.terms[n-1].Vars) == 0 {
		return p.terms[n-1].Coeff
	}
	return isl.Int{}
}

// Content returns the greatest common divisor of the coefficients and the constant.
func (p Poly) Content() isl.Int {
	var gcd isl.Int
	for _, t := range p.terms {
		gcd = gcd.GCD(t.Coeff)
	}
	return gcd
}

// Add returns p + q.
func (p Poly) Add(q Poly) Poly { return normal(slices.Concat(p.terms, q.terms)) }

// Sub returns p - q.
func (p Poly) Sub(q Poly) Poly { return p.Add(q.Neg()) }

// Plus returns p + n.
func (p Poly) Plus(n int64) Poly { return p.Add(Const(n)) }

// Neg returns -p.
func (p Poly) Neg() Poly { return p.Scale(isl.NewInt(-1)) }

// Scale returns n*p.
func (p Poly) Scale(n isl.Int) Poly { return p.MapCoeffs(n.Mul) }

// MapCoeffs replaces each coefficient, the constant too, by its image.
func (p Poly) MapCoeffs(image func(isl.Int) isl.Int) Poly {
	terms := make([]Term, 0, len(p.terms))
	for _, t := range p.terms {
		if c := image(t.Coeff); !c.IsZero() {
			terms = append(terms, Term{c, t.Vars})
		}
	}
	return Poly{terms}
}

// Mul returns p * q.
func (p Poly) Mul(q Poly) Poly {
	terms := make([]Term, 0, len(p.terms)*len(q.terms))
	for _, s := range p.terms {
		for _, t := range q.terms {
			vars := slices.Concat(s.Vars, t.Vars)
			slices.SortFunc(vars, isl.Var.Compare)
			terms = append(terms, Term{s.Coeff.Mul(t.Coeff), vars})
		}
	}
	return normal(terms)
}

// DivMod returns quotient and rest such that p = quotient*d + rest, and the leading term of d,
// which must not be 0, divides no term of rest.
func (p Poly) DivMod(d Poly) (quotient, rest Poly) {
	lead := d.terms[0]
	var left []Term
	for !p.IsZero() {
		t := p.terms[0]
		vars, ok := without(t.Vars, lead.Vars)
		if !ok || !t.Coeff.Mod(lead.Coeff).IsZero() {
			left, p = append(left, t), Poly{p.terms[1:]}
			continue
		}
		step := Sum(Term{t.Coeff.FloorDiv(lead.Coeff), vars})
		quotient, p = quotient.Add(step), p.Sub(step.Mul(d))
	}
	return quotient, normal(left)
}

// Div returns p/d if d divides p.
func (p Poly) Div(d Poly) (Poly, bool) {
	quotient, rest := p.DivMod(d)
	return quotient, rest.IsZero()
}

func without(vars, factors []isl.Var) ([]isl.Var, bool) {
	vars = slices.Clone(vars)
	for _, f := range factors {
		i := slices.IndexFunc(vars, f.Equal)
		if i < 0 {
			return nil, false
		}
		vars = slices.Delete(vars, i, i+1)
	}
	return vars, true
}

// Filter returns the sum of the terms that keep picks.
func (p Poly) Filter(keep func(Term) bool) Poly {
	return Poly{slices.DeleteFunc(slices.Clone(p.terms), func(t Term) bool { return !keep(t) })}
}

// A Group is a product of variables and the polynomial that it is multiplied by.
type Group struct {
	Vars  []isl.Var
	Coeff Poly
}

// GroupBy writes p as a polynomial in the variables that pick accepts, with polynomials in the
// others for coefficients.
func (p Poly) GroupBy(pick func(isl.Var) bool) []Group {
	var groups []Group
	for _, t := range p.terms {
		var picked, others []isl.Var
		for _, v := range t.Vars {
			if pick(v) {
				picked = append(picked, v)
			} else {
				others = append(others, v)
			}
		}
		i := slices.IndexFunc(groups, func(g Group) bool { return compareVars(g.Vars, picked) == 0 })
		if i < 0 {
			i, groups = len(groups), append(groups, Group{Vars: picked})
		}
		groups[i].Coeff = groups[i].Coeff.Add(Sum(Term{t.Coeff, others}))
	}
	return groups
}

// Mentions reports whether any variable matches, be it a floor or inside one.
func (p Poly) Mentions(match func(isl.Var) bool) bool {
	return slices.ContainsFunc(p.terms, func(t Term) bool { return t.Mentions(match) })
}

// Mentions reports whether any variable matches, be it a floor or inside one.
func (t Term) Mentions(match func(isl.Var) bool) bool {
	return slices.ContainsFunc(t.Vars, func(v isl.Var) bool {
		return match(v) || v.Kind == isl.KindFloor && v.Numerator().Mentions(match)
	})
}

// Substitute replaces variables as [isl.Aff.Substitute] does.
func (p Poly) Substitute(replace func(isl.Var) (isl.Aff, bool)) Poly {
	var terms []Term
	for _, t := range p.terms {
		product := ConstInt(t.Coeff)
		for _, v := range t.Vars {
			product = product.Mul(Of(v.Aff().Substitute(replace)))
		}
		terms = append(terms, product.terms...)
	}
	return normal(terms)
}

// Affine returns p as an affine expression, if its degree is at most 1.
func (p Poly) Affine() (isl.Aff, bool) {
	if p.Degree() > 1 {
		return isl.Aff{}, false
	}
	sum := isl.ConstInt(p.Constant())
	for _, t := range p.terms {
		if len(t.Vars) == 1 {
			sum = sum.Add(t.Vars[0].Aff().ScaleInt(t.Coeff))
		}
	}
	return sum, true
}

// Equal reports whether p and q have the same normal form.
func (p Poly) Equal(q Poly) bool {
	return slices.EqualFunc(p.terms, q.terms, func(s, t Term) bool {
		return s.Coeff.Equal(t.Coeff) && compareVars(s.Vars, t.Vars) == 0
	})
}

// String spells p, as in "2*m*n - n + 1".
func (p Poly) String() string {
	if p.IsZero() {
		return "0"
	}
	var text strings.Builder
	for i, t := range p.terms {
		switch negative := t.Coeff.Sign() < 0; {
		case negative && i == 0:
			text.WriteString("-")
		case negative:
			text.WriteString(" - ")
		case i > 0:
			text.WriteString(" + ")
		}
		var factors []string
		if size := t.Coeff.Abs(); !size.Is(1) || len(t.Vars) == 0 {
			factors = append(factors, size.String())
		}
		for _, v := range t.Vars {
			factors = append(factors, v.Aff().String())
		}
		text.WriteString(strings.Join(factors, "*"))
	}
	return text.String()
}
