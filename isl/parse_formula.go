package isl

import "slices"

// Conditions are put into disjunctive normal form while they are read. Dim(k) is the k-th
// dimension of the piece, inputs first, and In(k) is its k-th existential variable.

// formula is a disjunction of conjunctions. The zero value is false.
type formula [][]Constraint

func always() formula { return formula{nil} }

const (
	manyDisjuncts = 64        // from here on it pays to drop the empty ones
	maxExpansion  = 1_000_000 // constraints that multiplying out may copy, in one text
)

func (p *parser) spend(constraints int) {
	if p.expansion += constraints; p.expansion > maxExpansion {
		p.failAt(p.start, "the condition is too large: multiplied out, it has more than %d constraints", maxExpansion)
	}
}

// and returns the conjunction of a and b. It may reuse a.
func (p *parser) and(a, b formula) formula {
	if len(a) == 1 && len(b) == 1 {
		a[0] = append(a[0], b[0]...)
		return a
	}
	return p.both(a, b)
}

// both returns the conjunction of a and b, and leaves them as they are.
func (p *parser) both(a, b formula) formula {
	var product formula
	for _, x := range a {
		for _, y := range b {
			p.spend(len(x) + len(y) + 1)
			product = append(product, slices.Concat(x, y))
		}
	}
	if len(product) > manyDisjuncts && len(a) > 1 && len(b) > 1 {
		return p.feasible(product)
	}
	return product
}

// asSet returns a conjunction as a set over the dimensions and then the existential variables.
func (p *parser) asSet(constraints []Constraint) Set {
	constraints = substituteAll(constraints, func(v Var) (Aff, bool) { return Dim(p.dims + v.Index), v.Kind == KindIn })
	return Set{p.sv.newRelation(SetSpace(AnonymousTuple(p.dims+p.existentials)), conjunction{constraints: constraints})}
}

func substituteAll(constraints []Constraint, replace func(Var) (Aff, bool)) []Constraint {
	result := make([]Constraint, len(constraints))
	for i, c := range constraints {
		result[i] = Constraint{c.Aff.Substitute(replace), c.Equality}
	}
	return result
}

func (p *parser) feasible(f formula) (kept formula) {
	for _, conjunction := range f {
		p.spend(4 * len(conjunction))
		if !p.sv.IsEmpty(p.asSet(conjunction)) {
			kept = append(kept, conjunction)
		}
	}
	return kept
}

// not negates f, in which the existential variables from number bound on are quantified.
func (p *parser) not(f formula, bound int) formula {
	if bound < p.existentials {
		f = p.withoutExistentials(f, bound)
	}
	result := always()
	for _, conjunction := range f {
		var violated formula
		for _, c := range conjunction {
			violated = append(violated, []Constraint{c.Aff.LT(Aff{})})
			if c.Equality {
				violated = append(violated, []Constraint{c.Aff.GT(Aff{})})
			}
		}
		result = p.and(result, violated)
	}
	return result
}

func (p *parser) withoutExistentials(f formula, bound int) (result formula) {
	for _, conjunction := range f {
		for _, explicit := range p.sv.Conjunctions(p.sv.ProjectOut(p.asSet(conjunction), p.dims+bound, p.existentials-bound)) {
			result = append(result, substituteAll(explicit, func(v Var) (Aff, bool) {
				return In(v.Index - p.dims), v.Kind == KindDim && v.Index >= p.dims
			}))
		}
	}
	p.existentials = bound
	return result
}

// asFormula insists that what has just been read is a condition.
func (p *parser) asFormula(e parsed) formula {
	if !e.is(tokenTrue) {
		p.expected(`a comparison such as "<=" or "="`)
	}
	return e.special.condition
}

// expression reads an expression or a condition. With lists, commas join the operands of a
// comparison, as in 0 <= i, j < n; without, a comma ends the expression.
func (p *parser) expression(lists bool) parsed {
	bound := p.existentials
	e := p.disjunction(lists)
	if p.token != tokenImplies && p.token != '?' {
		return e
	}
	p.descend()
	defer p.ascend()
	condition := p.asFormula(e)
	if bound < p.existentials {
		condition = p.withoutExistentials(condition, bound)
	}
	otherwise := p.not(condition, bound)
	if p.accept(tokenImplies) {
		return conditionOf(append(otherwise, p.asFormula(p.expression(lists))...))
	}
	p.next()
	cases := []guarded{}
	for _, c := range p.casesOf(p.expression(false)) {
		cases = p.addCase(cases, p.both(condition, c.guard), c.value)
	}
	p.expect(':', `":"`)
	for _, c := range p.casesOf(p.expression(false)) {
		cases = p.addCase(cases, p.both(otherwise, c.guard), c.value)
	}
	return parsed{special: &special{kind: '?', cases: cases}}
}

func (p *parser) disjunction(lists bool) parsed {
	e := p.conjunction(lists)
	for p.token == tokenOr {
		left := p.asFormula(e)
		p.next()
		e.special.condition = append(left, p.asFormula(p.conjunction(lists))...)
	}
	return e
}

// conjunct gathers a conjunction: plain constraints on the parser's stack, the rest in a formula.
type conjunct struct {
	base     int
	rest     formula
	haveRest bool
}

func (p *parser) require(c *conjunct, f formula) {
	switch {
	case len(f) == 1:
		p.constraints = append(p.constraints, f[0]...)
	case c.haveRest:
		c.rest = p.both(c.rest, f)
	default:
		c.rest, c.haveRest = f, true
	}
}

func (p *parser) finish(c *conjunct) formula {
	plain := formula{slices.Clone(p.constraints[c.base:])}
	p.constraints = p.constraints[:c.base]
	if c.haveRest {
		return p.both(plain, c.rest)
	}
	return plain
}

func (p *parser) conjunction(lists bool) parsed {
	c := conjunct{base: len(p.constraints)}
	if e, isCondition := p.literal(&c, lists); !isCondition {
		if p.token == tokenAnd {
			p.asFormula(e)
		}
		return e
	}
	for p.accept(tokenAnd) {
		p.conditionLiteral(&c, lists)
	}
	return conditionOf(p.finish(&c))
}

func (p *parser) conditionLiteral(c *conjunct, lists bool) {
	if e, isCondition := p.literal(c, lists); !isCondition {
		p.asFormula(e)
	}
}

// literal adds a negation, a quantified condition or a chain of comparisons to c. If it finds
// only an expression, it returns that.
func (p *parser) literal(c *conjunct, lists bool) (e parsed, isCondition bool) {
	if (p.token == tokenNot || p.token == tokenExists) && !p.atVariable() {
		p.descend()
		defer p.ascend()
		if p.accept(tokenExists) {
			p.require(c, p.quantified())
			return e, true
		}
		p.next()
		bound, inner := p.existentials, conjunct{base: len(p.constraints)}
		p.conditionLiteral(&inner, lists)
		p.require(c, p.not(p.finish(&inner), bound))
		return e, true
	}
	var buffers [2][2]parsed
	left := p.operands(buffers[0][:0], lists)
	if !isComparison(p.token) {
		if len(left) > 1 {
			p.expected(`a comparison such as "<=" or "="`)
		}
		if !left[0].is(tokenTrue) {
			return left[0], false
		}
		p.require(c, left[0].special.condition)
	}
	for turn := 1; isComparison(p.token); turn ^= 1 {
		operator, at := p.token, p.start
		p.next()
		right := p.operands(buffers[turn][:0], lists)
		if operator >= tokenLexLT {
			p.require(c, p.compareLexically(left, operator, right, at))
		} else {
			p.spend(len(left)*len(right) - 1)
			for _, a := range left {
				for _, b := range right {
					p.requireComparison(c, a, operator, b)
				}
			}
		}
		left = right
	}
	return e, true
}

func isComparison(t token) bool {
	return t == '<' || t == '>' || t == '=' || tokenLE <= t && t <= tokenLexGE
}

func (p *parser) operands(list []parsed, lists bool) []parsed {
	list = append(list, p.sum())
	for lists && p.accept(',') {
		list = append(list, p.sum())
	}
	return list
}

// quantified reads what follows "exists": a, b = floor(i/2) : condition, perhaps in parentheses.
func (p *parser) quantified() formula {
	scope := len(p.scope)
	parenthesized := p.accept('(')
	c := conjunct{base: len(p.constraints)}
	for more := true; more; more = p.accept(',') {
		name := p.word()
		p.expect(tokenName, "the name of an existential variable")
		variable := Var{Kind: KindIn, Index: p.existentials}
		p.existentials++
		if !p.accept('=') {
			p.declare(name, variable)
			continue
		}
		definition := p.expression(false)
		if definition.special == nil && definition.denominator.IsZero() && p.existentials == variable.Index+1 {
			p.existentials--
			p.bind(name, p.checked(definition.fraction).numerator)
			continue
		}
		p.requireComparison(&c, integral(p.declare(name, variable)), '=', definition)
	}
	p.expect(':', `":" or ","`)
	p.require(&c, p.asFormula(p.expression(true)))
	if parenthesized {
		p.expect(')', `")"`)
	}
	p.scope = p.scope[:scope]
	return p.finish(&c)
}

func (p *parser) requireComparison(c *conjunct, a parsed, operator token, b parsed) {
	if a.special == nil && b.special == nil && operator != tokenNE {
		p.constraints = append(p.constraints, p.constraint(a.fraction, operator, b.fraction))
		return
	}
	p.require(c, p.compare(a, operator, b))
}

func (p *parser) compare(a parsed, operator token, b parsed) (result formula) {
	switch operator {
	case '>':
		return p.compare(b, '<', a)
	case tokenGE:
		return p.compare(b, tokenLE, a)
	case '<', tokenLE:
		// A bound by a minimum is a bound by each of its operands, and needs no cases.
		if a.is(tokenMax) {
			result = always()
			for _, operand := range a.special.operands {
				result = p.and(result, p.compare(operand, operator, b))
			}
			return result
		}
		if b.is(tokenMin) {
			result = always()
			for _, operand := range b.special.operands {
				result = p.and(result, p.compare(a, operator, operand))
			}
			return result
		}
	}
	for _, x := range p.casesOf(a) {
		for _, y := range p.casesOf(b) {
			result = append(result, p.both(p.both(x.guard, y.guard), p.compareFractions(x.value, operator, y.value))...)
		}
	}
	return result
}

func (p *parser) compareFractions(a fraction, operator token, b fraction) formula {
	if operator == tokenNE {
		return formula{{p.constraint(a, '<', b)}, {p.constraint(a, '>', b)}}
	}
	return formula{{p.constraint(a, operator, b)}}
}

func (p *parser) constraint(a fraction, operator token, b fraction) Constraint {
	high, low := a.numerator, b.numerator
	if !a.denominator.IsZero() || !b.denominator.IsZero() {
		high, low = high.ScaleInt(b.divisor()), low.ScaleInt(a.divisor())
	}
	if operator == '<' || operator == tokenLE {
		high, low = low, high
	}
	base := len(p.stack)
	p.stack = append(p.stack, high.terms...)
	for _, t := range low.terms {
		p.stack = append(p.stack, Term{t.Coeff.Neg(), t.Var})
	}
	difference := newAff(high.constant.Sub(low.constant), p.keepTerms(p.stack[base:]...))
	p.stack = p.stack[:base]
	if operator == '<' || operator == '>' {
		difference = difference.Plus(-1)
	}
	return Constraint{difference, operator == '='}
}

func (p *parser) compareLexically(left []parsed, operator token, right []parsed, at int) (result formula) {
	if len(left) != len(right) {
		p.failAt(at, "expected lists of one length on both sides, found %d and %d expressions", len(left), len(right))
	}
	if operator == tokenLexGT || operator == tokenLexGE {
		left, right = right, left
	}
	equal := always()
	for i := range left {
		decides := token('<')
		if i == len(left)-1 && (operator == tokenLexLE || operator == tokenLexGE) {
			decides = tokenLE
		}
		result = append(result, p.both(equal, p.compare(left[i], decides, right[i]))...)
		equal = p.both(equal, p.compare(left[i], '=', right[i]))
	}
	return result
}
