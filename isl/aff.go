package isl

import (
	"cmp"
	"slices"
	"strings"
)

// Aff is a quasi-affine expression: a constant plus integer multiples of parameters, dimensions
// and floors of further expressions. It is immutable and has no space of its own. The zero value
// is 0.
//
// Every Aff is in normal form, so that expressions built in different orders are Equal: its terms
// are sorted by Var.Compare, none is zero, and its floors are reduced as FloorDivInt describes.
type Aff struct {
	constant Int
	terms    []Term
}

// Term is a multiple of a variable.
type Term struct {
	Coeff Int
	Var   Var
}

// VarKind says what a Var stands for.
type VarKind uint8

// The kinds of variable, in the order in which an Aff lists them.
const (
	KindParam VarKind = iota // the parameter Name
	KindIn                   // input Index of a map
	KindDim                  // dimension Index of a set, or output Index of a map
	KindFloor                // floor(Numerator() / Denominator())
)

// Var is a variable of an Aff. Compare two of them with Compare or Equal.
type Var struct {
	Kind  VarKind
	Index int
	Name  string
	floor *floorOf
}

type floorOf struct {
	numerator   Aff
	denominator Int
}

// Numerator returns what a KindFloor variable divides.
func (v Var) Numerator() Aff { return v.floor.numerator }

// Denominator returns the divisor of a KindFloor variable, which is at least 2.
func (v Var) Denominator() Int { return v.floor.denominator }

// Aff returns the expression that consists of v alone.
func (v Var) Aff() Aff { return Aff{terms: []Term{{NewInt(1), v}}} }

// Equal reports whether v and w are the same variable.
func (v Var) Equal(w Var) bool { return v.Compare(w) == 0 }

// Compare orders variables: by kind, and then by name, index or definition.
func (v Var) Compare(w Var) int {
	switch {
	case v.Kind != w.Kind:
		return cmp.Compare(v.Kind, w.Kind)
	case v.Kind == KindParam:
		return strings.Compare(v.Name, w.Name)
	case v.Kind != KindFloor:
		return cmp.Compare(v.Index, w.Index)
	case v.floor == w.floor:
		return 0
	}
	return cmp.Or(v.Numerator().Compare(w.Numerator()), v.Denominator().Cmp(w.Denominator()))
}

// Const returns the constant n.
func Const(n int64) Aff { return Aff{constant: NewInt(n)} }

// ConstInt returns the constant n.
func ConstInt(n Int) Aff { return Aff{constant: n} }

// Param returns the parameter with the given name.
func Param(name string) Aff { return Var{Kind: KindParam, Name: name}.Aff() }

// Dim returns dimension i of a set, or output i of a map.
func Dim(i int) Aff { return Var{Kind: KindDim, Index: i}.Aff() }

// In returns input i of a map.
func In(i int) Aff { return Var{Kind: KindIn, Index: i}.Aff() }

// newAff brings terms, which it takes over, into normal form.
func newAff(constant Int, terms []Term) Aff {
	slices.SortFunc(terms, func(s, t Term) int { return s.Var.Compare(t.Var) })
	kept := terms[:0]
	for _, t := range terms {
		if last := len(kept) - 1; last >= 0 && kept[last].Var.Equal(t.Var) {
			t.Coeff = t.Coeff.Add(kept[last].Coeff)
			kept = kept[:last]
		}
		if !t.Coeff.IsZero() {
			kept = append(kept, t)
		}
	}
	return Aff{constant, kept}
}

// Constant returns the constant term.
func (a Aff) Constant() Int { return a.constant }

// IsConstant reports whether a has no variable.
func (a Aff) IsConstant() bool { return len(a.terms) == 0 }

// Terms returns the terms other than the constant. The caller must not change them.
func (a Aff) Terms() []Term { return slices.Clip(a.terms) }

// AsVar returns the variable that a consists of, if it is a lone variable.
func (a Aff) AsVar() (Var, bool) {
	if len(a.terms) == 1 && a.terms[0].Coeff.Is(1) && a.constant.IsZero() {
		return a.terms[0].Var, true
	}
	return Var{}, false
}

// Coeff returns the coefficient of the lone variable v, not counting its uses inside floors.
func (a Aff) Coeff(v Aff) Int { return a.coeffOf(v.terms[0].Var) }

func (a Aff) coeffOf(v Var) Int {
	for _, t := range a.terms {
		if t.Var.Equal(v) {
			return t.Coeff
		}
	}
	return Int{}
}

// Involves reports whether a mentions the lone variable v, inside a floor or outside.
func (a Aff) Involves(v Aff) bool { return a.Mentions(v.terms[0].Var.Equal) }

// Mentions reports whether any variable of a matches, be it a floor or inside one.
func (a Aff) Mentions(match func(Var) bool) bool {
	for _, t := range a.terms {
		if match(t.Var) || t.Var.Kind == KindFloor && t.Var.Numerator().Mentions(match) {
			return true
		}
	}
	return false
}

// Equal reports whether a and b have the same normal form.
func (a Aff) Equal(b Aff) bool {
	return len(a.terms) == len(b.terms) && a.constant.Equal(b.constant) && a.Compare(b) == 0
}

// Compare puts expressions in a fixed order, which says nothing about their values.
func (a Aff) Compare(b Aff) int {
	for i := range min(len(a.terms), len(b.terms)) {
		s, t := &a.terms[i], &b.terms[i]
		if order := s.Var.Compare(t.Var); order != 0 {
			return order
		}
		if order := s.Coeff.Cmp(t.Coeff); order != 0 {
			return order
		}
	}
	return cmp.Or(cmp.Compare(len(a.terms), len(b.terms)), a.constant.Cmp(b.constant))
}

// Add returns a + b.
func (a Aff) Add(b Aff) Aff { return a.addMultiple(NewInt(1), b) }

// Sub returns a - b.
func (a Aff) Sub(b Aff) Aff { return a.addMultiple(NewInt(-1), b) }

// addMultiple returns a + factor*b.
func (a Aff) addMultiple(factor Int, b Aff) Aff {
	constant := a.constant.Add(factor.Mul(b.constant))
	switch {
	case len(b.terms) == 0 || factor.IsZero():
		return Aff{constant, a.terms}
	case len(a.terms) == 0 && factor.Is(1):
		return Aff{constant, b.terms}
	}
	sum, rest := make([]Term, 0, len(a.terms)+len(b.terms)), a.terms
	for _, t := range b.terms {
		t.Coeff = t.Coeff.Mul(factor)
		for len(rest) > 0 {
			order := rest[0].Var.Compare(t.Var)
			if order > 0 {
				break
			}
			if order == 0 {
				t.Coeff = t.Coeff.Add(rest[0].Coeff)
			} else {
				sum = append(sum, rest[0])
			}
			rest = rest[1:]
		}
		if !t.Coeff.IsZero() {
			sum = append(sum, t)
		}
	}
	return Aff{constant, append(sum, rest...)}
}

// Neg returns -a.
func (a Aff) Neg() Aff { return a.Scale(-1) }

// Plus returns a + n.
func (a Aff) Plus(n int64) Aff { return Aff{a.constant.Add(NewInt(n)), a.terms} }

// Scale returns n*a.
func (a Aff) Scale(n int64) Aff { return a.ScaleInt(NewInt(n)) }

// ScaleInt returns n*a.
func (a Aff) ScaleInt(n Int) Aff { return Aff{}.addMultiple(n, a) }

// Content returns the greatest common divisor of the coefficients, leaving out the constant.
func (a Aff) Content() Int {
	var divisor Int
	for _, t := range a.terms {
		divisor = divisor.GCD(t.Coeff)
	}
	return divisor
}

// FloorDiv returns floor(a/d). It panics if d is 0.
func (a Aff) FloorDiv(d int64) Aff { return a.FloorDivInt(NewInt(d)) }

// FloorDivInt returns floor(a/d). It panics if d is 0.
//
// The floor that remains is reduced: common factors are cancelled, multiples of d move outside so
// that every number inside lies in (-d/2, d/2], and floor((floor(x/m) + y)/d) becomes
// floor((x + m*y)/(m*d)).
func (a Aff) FloorDivInt(d Int) Aff {
	if d.Sign() < 0 {
		a, d = a.Neg(), d.Neg()
	}
	if common := a.Content().GCD(d); !common.Is(1) {
		a, d = a.mapNumbers(func(n Int) Int { return n.FloorDiv(common) }), d.FloorDiv(common)
	}
	if d.Is(1) {
		return a
	}
	belowHalf := d.Sub(NewInt(1)).FloorDiv(NewInt(2))
	outside := a.mapNumbers(func(n Int) Int { return n.Add(belowHalf).FloorDiv(d) })
	inside := a.addMultiple(d.Neg(), outside)
	for _, t := range inside.terms {
		if t.Var.Kind == KindFloor && t.Coeff.Is(1) {
			m := t.Var.Denominator()
			flat := t.Var.Numerator().addMultiple(m, inside.Sub(t.Var.Aff()))
			return outside.Add(flat.FloorDivInt(m.Mul(d)))
		}
	}
	return outside.Add(Var{Kind: KindFloor, floor: &floorOf{inside, d}}.Aff())
}

// mapNumbers applies f to the constant and to every coefficient.
func (a Aff) mapNumbers(f func(Int) Int) Aff {
	var terms []Term
	for _, t := range a.terms {
		if t.Coeff = f(t.Coeff); !t.Coeff.IsZero() {
			terms = append(terms, t)
		}
	}
	return Aff{f(a.constant), terms}
}

// CeilDiv returns ceil(a/d). It panics if d is 0.
func (a Aff) CeilDiv(d int64) Aff { return a.CeilDivInt(NewInt(d)) }

// CeilDivInt returns ceil(a/d). It panics if d is 0.
func (a Aff) CeilDivInt(d Int) Aff {
	if d.Sign() < 0 {
		a, d = a.Neg(), d.Neg()
	}
	return a.Plus(-1).FloorDivInt(d).Plus(1)
}

// Mod returns a - d*floor(a/d). It panics if d is 0.
func (a Aff) Mod(d int64) Aff { return a.ModInt(NewInt(d)) }

// ModInt returns a - d*floor(a/d). It panics if d is 0.
func (a Aff) ModInt(d Int) Aff { return a.addMultiple(d.Neg(), a.FloorDivInt(d)) }

// Substitute replaces, all at once, each variable for which replace returns true. A floor is
// offered whole first; if it is declined, the variables inside it are offered.
func (a Aff) Substitute(replace func(Var) (Aff, bool)) Aff {
	result, _ := a.substitute(replace)
	return result
}

func (a Aff) substitute(replace func(Var) (Aff, bool)) (result Aff, changed bool) {
	constant := a.constant
	var terms []Term
	for i, t := range a.terms {
		value, replaced := replace(t.Var)
		if !replaced && t.Var.Kind == KindFloor {
			if value, replaced = t.Var.Numerator().substitute(replace); replaced {
				value = value.FloorDivInt(t.Var.Denominator())
			}
		}
		if !replaced {
			if changed {
				terms = append(terms, t)
			}
			continue
		}
		if !changed {
			changed, terms = true, append(make([]Term, 0, len(a.terms)+len(value.terms)), a.terms[:i]...)
		}
		constant = constant.Add(t.Coeff.Mul(value.constant))
		for _, u := range value.terms {
			terms = append(terms, Term{t.Coeff.Mul(u.Coeff), u.Var})
		}
	}
	if !changed {
		return a, false
	}
	return newAff(constant, terms), true
}

// SubstituteDims replaces Dim(i) by values[i], all at once. Later dimensions stay.
func (a Aff) SubstituteDims(values []Aff) Aff {
	return a.Substitute(func(v Var) (Aff, bool) {
		if v.Kind == KindDim && v.Index < len(values) {
			return values[v.Index], true
		}
		return Aff{}, false
	})
}

// Eval returns the value of a, given the value of each parameter and dimension.
func (a Aff) Eval(value func(Var) Int) Int {
	sum := a.constant
	for _, t := range a.terms {
		if t.Var.Kind == KindFloor {
			sum = sum.Add(t.Coeff.Mul(t.Var.Numerator().Eval(value).FloorDiv(t.Var.Denominator())))
		} else {
			sum = sum.Add(t.Coeff.Mul(value(t.Var)))
		}
	}
	return sum
}

// Constraint is the condition Aff >= 0, or Aff = 0.
type Constraint struct {
	Aff      Aff
	Equality bool
}

// GE returns the constraint a >= b.
func (a Aff) GE(b Aff) Constraint { return Constraint{Aff: a.Sub(b)} }

// LE returns the constraint a <= b.
func (a Aff) LE(b Aff) Constraint { return b.GE(a) }

// GT returns the constraint a > b.
func (a Aff) GT(b Aff) Constraint { return a.GE(b.Plus(1)) }

// LT returns the constraint a < b.
func (a Aff) LT(b Aff) Constraint { return b.GT(a) }

// EQ returns the constraint a = b.
func (a Aff) EQ(b Aff) Constraint { return Constraint{Aff: a.Sub(b), Equality: true} }

// Holds reports whether c is true, given the value of each parameter and dimension.
func (c Constraint) Holds(value func(Var) Int) bool {
	sign := c.Aff.Eval(value).Sign()
	return sign == 0 || sign > 0 && !c.Equality
}
