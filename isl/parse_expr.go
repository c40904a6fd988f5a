package isl

import (
	"math/big"
	"slices"
	"strconv"
)

// maxNumberBits bounds the numbers in a text, so that 9^9^9 is an error and not a long wait.
const maxNumberBits = 1 << 16

// fraction is numerator/denominator. A zero denominator stands for 1.
type fraction struct {
	numerator   Aff
	denominator Int
}

func (f fraction) divisor() Int {
	if f.denominator.IsZero() {
		return NewInt(1)
	}
	return f.denominator
}

// parsed is what a stretch of text means: a fraction, unless special says otherwise. One type
// serves expressions and conditions, since an opening parenthesis can begin either.
type parsed struct {
	fraction
	special *special
}

// special is a condition, the minimum or maximum of operands, or a choice between cases.
type special struct {
	kind      token // tokenTrue, tokenMin, tokenMax or '?'
	condition formula
	operands  []parsed
	cases     []guarded
}

type guarded struct {
	guard formula
	value fraction
}

func integral(a Aff) parsed { return parsed{numerator: a} }

func conditionOf(f formula) parsed { return parsed{special: &special{kind: tokenTrue, condition: f}} }

func (e parsed) is(kind token) bool { return e.special != nil && e.special.kind == kind }

// casesOf splits an expression into disjoint cases.
func (p *parser) casesOf(e parsed) []guarded {
	switch {
	case e.special == nil:
		return []guarded{{always(), e.fraction}}
	case e.is(tokenTrue):
		p.failAt(p.start, "expected an expression before this, found a condition")
	case e.special.cases == nil:
		e.special.cases = p.extremeCases(e.special)
	}
	return e.special.cases
}

func (p *parser) extremeCases(extreme *special) []guarded {
	keep, replace := tokenLE, token('>')
	if extreme.kind == tokenMax {
		keep, replace = tokenGE, '<'
	}
	best := p.casesOf(extreme.operands[0])
	for _, operand := range extreme.operands[1:] {
		var next []guarded
		for _, a := range best {
			for _, b := range p.casesOf(operand) {
				both := p.both(a.guard, b.guard)
				next = p.addCase(next, p.both(both, p.compareFractions(a.value, keep, b.value)), a.value)
				next = p.addCase(next, p.both(both, p.compareFractions(a.value, replace, b.value)), b.value)
			}
		}
		best = next
	}
	return best
}

func (p *parser) addCase(cases []guarded, guard formula, value fraction) []guarded {
	if len(cases) >= manyDisjuncts {
		guard = p.feasible(guard)
	}
	if len(guard) == 0 {
		return cases
	}
	p.spend(1)
	return append(cases, guarded{guard, value})
}

// combine applies an operation to every pair of cases.
func (p *parser) combine(a, b parsed, operation func(a, b fraction) fraction) parsed {
	if a.special == nil && b.special == nil {
		return parsed{fraction: operation(a.fraction, b.fraction)}
	}
	cases := []guarded{}
	for _, x := range p.casesOf(a) {
		for _, y := range p.casesOf(b) {
			cases = p.addCase(cases, p.both(x.guard, y.guard), operation(x.value, y.value))
		}
	}
	return parsed{special: &special{kind: '?', cases: cases}}
}

func addFractions(a, b fraction) fraction {
	common := a.divisor().LCM(b.divisor())
	sum := a.numerator.ScaleInt(common.FloorDiv(a.divisor())).addMultiple(common.FloorDiv(b.divisor()), b.numerator)
	return fraction{sum, common}
}

// sum reads terms joined by + and -. Plain terms gather on a stack, and are sorted once.
func (p *parser) sum() parsed {
	base := len(p.stack)
	var constant Int
	var others []parsed
	for first := true; first || p.token == '+' || p.token == '-'; first = false {
		factor := NewInt(1)
		for p.token == '+' || p.token == '-' && !p.atNegativeNumber() {
			if p.token == '-' {
				factor = factor.Neg()
			}
			p.next()
		}
		term := p.product(factor)
		if term.special != nil || !term.denominator.IsZero() {
			others = append(others, term)
			continue
		}
		if first && p.token != '+' && p.token != '-' {
			return term
		}
		constant = constant.Add(term.numerator.constant)
		p.stack = append(p.stack, term.numerator.terms...)
	}
	plain := newAff(constant, p.keepTerms(p.stack[base:]...))
	p.stack = p.stack[:base]
	total := integral(plain)
	if len(others) > 0 && plain.Equal(Aff{}) {
		total, others = others[0], others[1:]
	}
	for _, term := range others {
		total = p.combine(total, term, addFractions)
		p.checkSize(total.denominator)
	}
	return total
}

// keepTerms copies terms into storage that many expressions share.
func (p *parser) keepTerms(terms ...Term) []Term {
	if len(terms) > cap(p.terms)-len(p.terms) {
		p.terms = make([]Term, 0, max(len(terms), 256))
	}
	start := len(p.terms)
	p.terms = append(p.terms, terms...)
	return slices.Clip(p.terms[start:])
}

func (p *parser) atNegativeNumber() bool {
	return p.token == '-' && p.end < len(p.text) && isDigit(p.text[p.end])
}

// product reads a term and returns factor times it. As in isl, a leading number multiplies all
// that follows: 2i mod 4 is 2*(i mod 4).
func (p *parser) product(factor Int) parsed {
	var term parsed
	for {
		if p.token != tokenNumber && !p.atNegativeNumber() {
			term = p.atom()
			break
		}
		n := p.number()
		if !p.accept('*') && !p.atImplicitFactor() {
			term = integral(ConstInt(n))
			break
		}
		factor = p.checkSize(factor.Mul(n))
	}
	for p.token == '*' || p.token == '/' || p.token == tokenIntDiv || p.token == tokenMod {
		operator := p.token
		p.next()
		at := p.start
		term = p.combine(term, p.atom(), func(a, b fraction) fraction { return p.multiply(a, operator, b, at) })
	}
	switch {
	case factor.Is(1):
		return term
	case term.special == nil && len(term.numerator.terms) == 1 && !factor.IsZero():
		t := term.numerator.terms[0]
		term.numerator = Aff{term.numerator.constant.Mul(factor), p.keepTerms(Term{t.Coeff.Mul(factor), t.Var})}
		return term
	}
	return p.combine(term, parsed{}, func(a, _ fraction) fraction {
		return fraction{a.numerator.ScaleInt(factor), a.denominator}
	})
}

func (p *parser) atImplicitFactor() bool {
	return p.token == tokenName || p.token == '(' || p.token >= tokenMin
}

// multiply applies *, /, // or mod. The right operand begins at the given offset.
func (p *parser) multiply(a fraction, operator token, b fraction, at int) fraction {
	if operator == '*' {
		if a.numerator.IsConstant() {
			a, b = b, a
		}
		if !b.numerator.IsConstant() {
			p.failAt(at, "expected a constant factor: a product of variables is not affine")
		}
		return p.checked(fraction{a.numerator.ScaleInt(b.numerator.constant), a.divisor().Mul(b.divisor())})
	}
	if !b.numerator.IsConstant() {
		p.failAt(at, "expected a constant divisor: division by a variable is not affine")
	}
	n := b.numerator.constant
	if n.IsZero() || n.Sign() < 0 && operator != '/' {
		p.failAt(at, "expected a positive divisor, found %v", n)
	}
	quotient := p.checked(fraction{a.numerator.ScaleInt(b.divisor()).Scale(int64(n.Sign())), a.divisor().Mul(n.Abs())})
	if operator == '/' {
		return quotient
	}
	floor := p.round(quotient, tokenFloor)
	if operator == tokenIntDiv {
		return floor
	}
	return p.checked(addFractions(a, fraction{floor.numerator.ScaleInt(n.Neg()), b.denominator}))
}

func (p *parser) round(f fraction, direction token) fraction {
	if direction == tokenCeil {
		return p.checked(fraction{numerator: f.numerator.CeilDivInt(f.divisor())})
	}
	return p.checked(fraction{numerator: f.numerator.FloorDivInt(f.divisor())})
}

// maxExpressionSize bounds the terms of an expression, counting those inside its floors. Each
// "mod" can double the count.
const maxExpressionSize = 10_000

func (p *parser) checked(f fraction) fraction {
	p.checkSize(f.denominator)
	p.checkSize(f.numerator.constant)
	for _, t := range f.numerator.terms {
		p.checkSize(t.Coeff)
	}
	size := 0
	if f.numerator.Mentions(func(Var) bool { size++; return size > maxExpressionSize }) {
		p.failAt(p.start, "the expression has more than %d terms", maxExpressionSize)
	}
	return f
}

func (p *parser) checkSize(n Int) Int {
	if n.large != nil && n.large.BitLen() > maxNumberBits {
		p.failAt(p.start, "a number has more than %d bits", maxNumberBits)
	}
	return n
}

// number reads an integer, with its sign and exponent.
func (p *parser) number() Int {
	negative := p.accept('-')
	n := p.digits()
	if p.accept('^') {
		at := p.start
		exponent, fits := p.digits().Int64()
		if !fits || exponent > maxNumberBits || exponent*int64(n.bigView().BitLen()-1) > maxNumberBits {
			p.failAt(at, "a number has more than %d bits", maxNumberBits)
		}
		n = adoptBig(new(big.Int).Exp(n.bigView(), big.NewInt(exponent), nil))
	}
	if negative {
		return n.Neg()
	}
	return n
}

func (p *parser) digits() Int {
	digits, at := p.word(), p.start
	p.expect(tokenNumber, "a number")
	if n, err := strconv.ParseInt(digits, 10, 64); err == nil {
		return NewInt(n)
	}
	if len(digits) > maxNumberBits*3/10 {
		p.failAt(at, "a number has more than %d bits", maxNumberBits)
	}
	n, _ := new(big.Int).SetString(digits, 10)
	return adoptBig(n)
}

// atom reads a variable, a number, a call, or anything in brackets.
func (p *parser) atom() parsed {
	if p.atVariable() {
		return p.variable()
	}
	if p.token == tokenNumber || p.atNegativeNumber() {
		return integral(ConstInt(p.number()))
	}
	p.descend()
	defer p.ascend()
	switch kind := p.token; kind {
	case '-':
		p.next()
		return p.product(NewInt(-1))
	case '(':
		p.next()
		inner := p.expression(true)
		p.expect(')', `")"`)
		return inner
	case '[':
		p.next()
		inner := p.expression(false)
		p.expect(']', `"]"`)
		return p.rounded(inner, tokenFloor)
	case tokenFloor, tokenCeil:
		return p.rounded(p.arguments(1)[0], kind)
	case tokenFloord, tokenCeild:
		at, arguments := p.start, p.arguments(2)
		quotient := p.combine(arguments[0], arguments[1], func(a, b fraction) fraction { return p.multiply(a, '/', b, at) })
		return p.rounded(quotient, kind-tokenFloord+tokenFloor)
	case tokenMin, tokenMax:
		return parsed{special: &special{kind: kind, operands: p.arguments(0)}}
	case tokenTrue:
		p.next()
		return conditionOf(always())
	case tokenFalse:
		p.next()
		return conditionOf(nil)
	case tokenUnsupported:
		p.failAt(p.start, "%q is not supported: all values are finite integers", p.word())
	}
	p.expected("an expression")
	return parsed{}
}

func (p *parser) rounded(e parsed, direction token) parsed {
	return p.combine(e, parsed{}, func(f, _ fraction) fraction { return p.round(f, direction) })
}

// arguments reads a call with the given number of arguments, or with any number if that is 0.
func (p *parser) arguments(count int) []parsed {
	p.next()
	p.expect('(', `"("`)
	list := []parsed{p.expression(false)}
	for len(list) < count || count == 0 && p.token == ',' {
		p.expect(',', `","`)
		list = append(list, p.expression(false))
	}
	p.expect(')', `")"`)
	return list
}

// atVariable reports whether the token is a name. A keyword that has been declared is one too,
// because Polly names parameters after C variables such as "max".
func (p *parser) atVariable() bool {
	if p.token == tokenName {
		return true
	}
	if !p.atWord() || p.peek() == '(' {
		return false
	}
	_, declared := p.lookUp(p.word())
	return declared || slices.Contains(p.implied, p.word())
}

func (p *parser) variable() parsed {
	name := p.word()
	value, declared := p.lookUp(name)
	if !declared {
		if !slices.Contains(p.implied, name) {
			p.failAt(p.start, "unknown name %.40q: expected a dimension, or a parameter declared as in [%.40s] -> { ... }", name, name)
		}
		if !slices.Contains(p.params, name) {
			p.params = append(p.params, name)
		}
		value = Param(name)
	}
	p.next()
	return integral(value)
}
