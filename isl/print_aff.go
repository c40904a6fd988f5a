package isl

import (
	"slices"
	"strconv"
)

// String returns a in isl's notation. Dim(k) is called ik, and In(k) is called ink.
func (a Aff) String() string { return a.Format(nil) }

// Format returns a in isl's notation, with Dim(k) called dimNames[k].
func (a Aff) Format(dimNames []string) string {
	p := printer{dims: dimNames}
	p.aff(a)
	return string(p.text)
}

// String returns c in isl's notation, with the names that Aff.String uses.
func (c Constraint) String() string { return c.Format(nil) }

// Format returns c in isl's notation, with Dim(k) called dimNames[k].
func (c Constraint) Format(dimNames []string) string {
	p := printer{dims: dimNames}
	p.conjunction([]Constraint{c})
	return string(p.text)
}

// printer accumulates text in isl's notation.
type printer struct {
	text              []byte
	params, ins, dims []string
}

func (p *printer) write(s string) { p.text = append(p.text, s...) }

// summand is a multiple of a variable or, if modulus is not 0, of operand mod modulus.
type summand struct {
	coeff   Int
	v       Var
	operand Aff
	modulus Int
}

// summands splits a into what is printed, writing x - d*floor(x/d) as x mod d where that is
// shorter. Dimensions come before parameters, and a positive summand comes first.
func summands(a Aff) (parts []summand, constant Int) {
	for _, t := range slices.Backward(a.terms) {
		if t.Var.Kind != KindFloor {
			break
		}
		operand, modulus, coeff := t.Var.Numerator(), t.Var.Denominator(), a.coeffOf(t.Var)
		if coeff.IsZero() || !coeff.Mod(modulus).IsZero() {
			continue
		}
		factor := coeff.FloorDiv(modulus)
		rest := a.addMultiple(factor, operand.addMultiple(modulus.Neg(), t.Var.Aff()))
		if len(rest.terms) < len(a.terms)-1 {
			a, parts = rest, append(parts, summand{coeff: factor.Neg(), operand: operand, modulus: modulus})
		}
	}
	slices.Reverse(parts)
	plain := make([]summand, 0, len(a.terms)+len(parts))
	params := 0
	for params < len(a.terms) && a.terms[params].Var.Kind == KindParam {
		params++
	}
	for i := range a.terms {
		t := a.terms[(i+params)%len(a.terms)]
		plain = append(plain, summand{coeff: t.Coeff, v: t.Var})
	}
	parts = append(plain, parts...)
	if i := slices.IndexFunc(parts, func(s summand) bool { return s.coeff.Sign() > 0 }); i > 0 {
		first := parts[i]
		copy(parts[1:], parts[:i])
		parts[0] = first
	}
	return parts, a.constant
}

func (p *printer) aff(a Aff) {
	parts, constant := summands(a)
	constantFirst := len(parts) == 0 || parts[0].coeff.Sign() < 0 && constant.Sign() > 0
	if constantFirst {
		p.text, constant = constant.appendTo(p.text), Int{}
	}
	for i, part := range parts {
		p.sign(part.coeff, i == 0 && !constantFirst)
		if size := part.coeff.Abs(); !size.Is(1) {
			p.text = size.appendTo(p.text)
			if !part.modulus.IsZero() || part.v.Kind == KindFloor {
				p.write("*")
			}
		}
		switch {
		case part.modulus.IsZero():
			p.variable(part.v)
		case len(parts) == 1 && part.coeff.Is(1) && constant.IsZero():
			p.modulo(part.operand, part.modulus)
		default:
			p.write("(")
			p.modulo(part.operand, part.modulus)
			p.write(")")
		}
	}
	if !constant.IsZero() {
		p.sign(constant, false)
		p.text = constant.Abs().appendTo(p.text)
	}
}

func (p *printer) sign(n Int, first bool) {
	switch negative := n.Sign() < 0; {
	case negative && first:
		p.write("-")
	case negative:
		p.write(" - ")
	case !first:
		p.write(" + ")
	}
}

func (p *printer) modulo(operand Aff, modulus Int) {
	p.operand(operand)
	p.write(" mod ")
	p.text = modulus.appendTo(p.text)
}

// operand prints a so that it binds tighter than a division.
func (p *printer) operand(a Aff) {
	if v, ok := a.AsVar(); ok && v.Kind != KindFloor {
		p.variable(v)
		return
	}
	p.write("(")
	p.aff(a)
	p.write(")")
}

func (p *printer) variable(v Var) {
	switch v.Kind {
	case KindParam:
		p.write(v.Name)
	case KindIn:
		p.dimension(p.ins, "in", v.Index)
	case KindDim:
		p.dimension(p.dims, "i", v.Index)
	case KindFloor:
		p.write("floor(")
		p.operand(v.Numerator())
		p.write("/")
		p.text = v.Denominator().appendTo(p.text)
		p.write(")")
	}
}

func (p *printer) dimension(names []string, prefix string, index int) {
	if index < len(names) && names[index] != "" {
		p.write(names[index])
		return
	}
	p.write(prefix)
	p.text = strconv.AppendInt(p.text, int64(index), 10)
}
