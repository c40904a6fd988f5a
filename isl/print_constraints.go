package isl

import (
	"cmp"
	"slices"
)

// A constraint is printed as a bound on its subject, which is its last variable: i < n rather than
// n - i - 1 >= 0. Bounds on the same subject are then chained: 0 <= i < n.

// printedBound is subject >= limit (side > 0), subject <= limit (side < 0) or subject = limit.
type printedBound struct {
	subject, limit Aff
	side           int
}

func boundOf(c Constraint) printedBound {
	a := c.Aff
	if a.IsConstant() {
		return printedBound{subject: a, side: sideOf(c, 1)}
	}
	last := a.outermost()
	subject := last.Var.Aff().ScaleInt(last.Coeff)
	if last.Var.Kind == KindFloor && last.Coeff.Mod(last.Var.Denominator()).IsZero() {
		factor := last.Coeff.FloorDiv(last.Var.Denominator())
		if remainder := subject.addMultiple(factor.Neg(), last.Var.Numerator()); len(a.Sub(remainder).terms) < len(a.terms)-1 {
			return orientedBound(c, remainder, -factor.Sign())
		}
	}
	return orientedBound(c, subject, last.Coeff.Sign())
}

// outermost returns the last term whose variable is not inside a floor of a as well.
func (a Aff) outermost() Term {
	for _, t := range slices.Backward(a.terms[1:]) {
		if !slices.ContainsFunc(a.terms, func(u Term) bool { return u.Var.Kind == KindFloor && u.Var.Numerator().Mentions(t.Var.Equal) }) {
			return t
		}
	}
	return a.terms[0]
}

// orientedBound solves c for part, a part of its expression that has the given sign.
func orientedBound(c Constraint, part Aff, sign int) printedBound {
	if sign < 0 {
		return printedBound{part.Neg(), c.Aff.Sub(part), sideOf(c, -1)}
	}
	return printedBound{part, part.Sub(c.Aff), sideOf(c, 1)}
}

func sideOf(c Constraint, side int) int {
	if c.Equality {
		return 0
	}
	return side
}

// compareSubjects puts bounds on outer variables first.
func compareSubjects(a, b printedBound) int {
	s, t := a.subject.terms, b.subject.terms
	if len(s) == 0 || len(t) == 0 {
		return cmp.Compare(len(s), len(t))
	}
	return cmp.Or(s[len(s)-1].Var.Compare(t[len(t)-1].Var), a.subject.Compare(b.subject))
}

// conjunction prints constraints joined by "and", in an order that does not depend on theirs.
func (p *printer) conjunction(constraints []Constraint) {
	bounds := make([]printedBound, len(constraints))
	for i, c := range constraints {
		bounds[i] = boundOf(c)
	}
	slices.SortFunc(bounds, func(a, b printedBound) int {
		return cmp.Or(compareSubjects(a, b), cmp.Compare(b.side, a.side), a.limit.Compare(b.limit))
	})
	for i := 0; i < len(bounds); i++ {
		if i > 0 {
			p.write(" and ")
		}
		b := bounds[i]
		upper := -1
		for j := i + 1; b.side > 0 && upper < 0 && j < len(bounds) && bounds[j].subject.Equal(b.subject); j++ {
			if bounds[j].side < 0 {
				upper = j
			}
		}
		if upper < 0 {
			p.aff(b.subject)
			p.limit(b)
			continue
		}
		limit, strict := b.strictLimit()
		p.aff(limit)
		p.relation("<", strict)
		p.aff(b.subject)
		p.limit(bounds[upper])
		bounds = slices.Delete(bounds, upper, upper+1)
	}
}

// strictLimit prefers i < n to i <= n - 1, and i > j to i >= j + 1.
func (b printedBound) strictLimit() (limit Aff, strict bool) {
	if b.side != 0 && !b.limit.IsConstant() && b.limit.constant.Is(int64(b.side)) {
		return b.limit.Plus(int64(-b.side)), true
	}
	return b.limit, false
}

func (p *printer) limit(b printedBound) {
	limit, strict := b.strictLimit()
	switch {
	case b.side > 0:
		p.relation(">", strict)
	case b.side < 0:
		p.relation("<", strict)
	default:
		p.write(" = ")
	}
	p.aff(limit)
}

func (p *printer) relation(symbol string, strict bool) {
	p.write(" ")
	p.write(symbol)
	if !strict {
		p.write("=")
	}
	p.write(" ")
}
