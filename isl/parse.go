package isl

import (
	"errors"
	"slices"
	"strings"
)

// The parser descends recursively through this grammar:
//
//	text      = [ "[" parameters "]" "->" ] "{" piece { ";" piece } "}"
//	piece     = [ tuple [ "->" tuple ] ] [ ":" condition ]
//	tuple     = [ name ] "[" ( tuple "->" tuple | entry { "," entry } ) "]"
//	entry     = name | "*" | [ name "=" ] ( expression | [ expression ] ":" [ expression ] )
//
// An expression may be a fraction or have cases (parse_expr.go); both turn into plain constraints
// where it is compared (parse_formula.go). An error unwinds to Notation.parse, like Solver.Fail.

// maxNesting bounds how deeply brackets, negations and quantifiers nest.
const maxNesting = 200

// Notation reads isl's notation with settings. The Parse functions use the zero Notation.
type Notation struct {
	// Params are parameters that a text may use without declaring them.
	Params []string
}

type binding struct {
	name  string
	value Aff
}

type parser struct {
	scanner
	sv              *Solver
	implied, params []string
	declaresParams  bool
	paramCondition  formula
	scope           []binding
	dims            int // of the current piece, so far
	existentials    int
	depth           int
	expansion       int

	stack       []Term       // terms of the sums being read
	terms       []Term       // storage behind keepTerms
	constraints []Constraint // of the conjunctions being read
}

// stepsPerByte adds to the budget of a long text what it takes to normalize plain constraints.
const stepsPerByte = 100

func (n Notation) parse(text string, read func(*parser)) error {
	p := &parser{text: text, implied: n.Params, terms: make([]Term, 0, min(len(text)/3, 256))}
	err := Solve(Budget{Steps: DefaultSteps + stepsPerByte*int64(len(text))}, func(sv *Solver) error {
		p.sv = sv
		p.next()
		read(p)
		p.expect(tokenEnd, "the end of the text")
		return nil
	})
	if _, placed := errors.AsType[*SyntaxError](err); placed || err == nil {
		return err
	}
	return NewSyntaxError(text, p.start, "the condition is too hard: "+err.Error())
}

// ParseSet reads a set, such as "[n] -> { S[i] : 0 <= i < n }". Errors are *SyntaxError.
func ParseSet(text string) (Set, error) { return Notation{}.ParseSet(text) }

// ParseMap reads a map, such as "{ S[i] -> A[i + 1] }". Errors are *SyntaxError.
func ParseMap(text string) (Map, error) { return Notation{}.ParseMap(text) }

// ParseUnionSet reads sets of any spaces, such as "{ S[i]; T[i, j] }". Errors are *SyntaxError.
func ParseUnionSet(text string) (UnionSet, error) { return Notation{}.ParseUnionSet(text) }

// ParseUnionMap reads maps of any spaces. Errors are *SyntaxError.
func ParseUnionMap(text string) (UnionMap, error) { return Notation{}.ParseUnionMap(text) }

// MustParseSet is ParseSet for a text that is known to be right. It panics otherwise.
func MustParseSet(text string) Set { return mustParse(ParseSet(text)) }

// MustParseMap is ParseMap for a text that is known to be right. It panics otherwise.
func MustParseMap(text string) Map { return mustParse(ParseMap(text)) }

// MustParseUnionSet is ParseUnionSet for a text that is known to be right. It panics otherwise.
func MustParseUnionSet(text string) UnionSet { return mustParse(ParseUnionSet(text)) }

// MustParseUnionMap is ParseUnionMap for a text that is known to be right. It panics otherwise.
func MustParseUnionMap(text string) UnionMap { return mustParse(ParseUnionMap(text)) }

// MustParsePwAff is ParsePwAff for a text that is known to be right. It panics otherwise.
func MustParsePwAff(text string) PwAff { return mustParse(ParsePwAff(text)) }

func mustParse[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// ParseSet reads a set.
func (n Notation) ParseSet(text string) (s Set, err error) {
	err = n.parse(text, func(p *parser) { s = Set{p.single(p.literalOf(shapeSet))} })
	return s, err
}

// ParseMap reads a map.
func (n Notation) ParseMap(text string) (m Map, err error) {
	err = n.parse(text, func(p *parser) { m = Map{p.single(p.literalOf(shapeMap))} })
	return m, err
}

// ParseUnionSet reads sets of any spaces.
func (n Notation) ParseUnionSet(text string) (u UnionSet, err error) {
	err = n.parse(text, func(p *parser) { u = UnionSet{p.union(p.literalOf(shapeSet))} })
	return u, err
}

// ParseUnionMap reads maps of any spaces.
func (n Notation) ParseUnionMap(text string) (u UnionMap, err error) {
	err = n.parse(text, func(p *parser) { u = UnionMap{p.union(p.literalOf(shapeMap))} })
	return u, err
}

// ParseAff reads an expression without cases, such as "i + floor(n/2)", in which dims[k] is Dim(k).
func (n Notation) ParseAff(text string, dims ...string) (a Aff, err error) {
	err = n.parse(text, func(p *parser) {
		for i, name := range dims {
			p.declare(name, Var{Kind: KindDim, Index: i})
		}
		p.dims = len(dims)
		e := p.expression(false)
		if e.special != nil || !e.divisor().Is(1) {
			p.failAt(0, "expected an integer expression without cases")
		}
		a = e.numerator
	})
	return a, err
}

// ParseUnion reads either sets or maps. The other result is empty.
func ParseUnion(text string) (sets UnionSet, maps UnionMap, err error) {
	err = Notation{}.parse(text, func(p *parser) {
		if pieces := p.literalOf(shapeAny); len(pieces) > 0 && pieces[0].tuples == 2 {
			maps = UnionMap{p.union(pieces)}
		} else {
			sets = UnionSet{p.union(pieces)}
		}
	})
	return sets, maps, err
}

// ParseMultiUnionPwAff reads the schedule of a band, such as "[{ S[i, j] -> [i] }, { S[i, j] ->
// [j] }]". It returns a map with one output for each member of the band.
func ParseMultiUnionPwAff(text string) (members []UnionMap, err error) {
	err = Notation{}.parse(text, func(p *parser) {
		if p.token == '[' && p.atPair() {
			p.parameters()
		}
		parenthesized := p.accept('(')
		p.accept(tokenName)
		p.expect('[', `"["`)
		for more := p.token != ']'; more; more = p.accept(',') {
			pieces := p.literalOf(shapeMap)
			for _, piece := range pieces {
				if piece.out.Len() != 1 {
					p.failAt(piece.offset, "expected one expression for each member of a band, found %d", piece.out.Len())
				}
			}
			members = append(members, UnionMap{p.union(pieces)})
		}
		p.expect(']', `"]" or ","`)
		if p.accept(':') {
			domain := UnionSet{p.union(p.literalOf(shapeSet))}
			for i, member := range members {
				members[i] = p.sv.IntersectDomain(member, domain)
			}
		}
		if parenthesized {
			p.expect(')', `")"`)
		}
	})
	return members, err
}

// ParsePwAff reads a piecewise expression, such as "{ [i] -> [i] : i >= 0; [i] -> [-i] : i < 0 }",
// or "[n] -> { [n + 1] }" for one of the parameters alone. Errors are *SyntaxError.
func ParsePwAff(text string) (result PwAff, err error) {
	err = Notation{}.parse(text, func(p *parser) {
		pieces := p.literalOf(shapeAny)
		graph := p.single(pieces)
		if graph.space.Out().Len() != 1 {
			p.failAt(pieces[0].offset, "expected one expression in brackets, found %d", graph.space.Out().Len())
		}
		if !p.sv.IsSingleValued(graph.asFunction()) {
			p.failAt(pieces[0].offset, "expected one value at each point")
		}
		result = p.sv.pwAffOfGraph(graph)
	})
	return result, err
}

// shape is what the pieces of a literal must be.
type shape uint8

const (
	shapeAny shape = iota
	shapeSet
	shapeMap
)

// parsedPiece is one piece between semicolons, with 0, 1 or 2 tuples.
type parsedPiece struct {
	offset    int
	tuples    int
	in, out   Tuple
	disjuncts []conjunction
}

func (piece parsedPiece) space(params []string) Space {
	return Space{slices.Clip(params), piece.in, piece.out, paramKind + spaceKind(piece.tuples)}
}

func (piece parsedPiece) sameSpace(other parsedPiece) bool {
	return piece.tuples == other.tuples && piece.in.Equal(other.in) && piece.out.Equal(other.out)
}

func (p *parser) single(pieces []parsedPiece) relation {
	if len(pieces) == 0 {
		p.failAt(strings.LastIndexByte(p.text[:p.start], '}'), `expected a tuple or ":", found "}"`)
	}
	first := pieces[0]
	for _, piece := range pieces[1:] {
		if !piece.sameSpace(first) {
			p.failAt(piece.offset, "expected a piece of the space %v, found one of %v", first.space(nil), piece.space(nil))
		}
		first.disjuncts = append(first.disjuncts, piece.disjuncts...)
	}
	return p.sv.newRelation(first.space(p.params), first.disjuncts...)
}

func (p *parser) union(pieces []parsedPiece) union {
	members := make([]relation, len(pieces))
	for i, piece := range pieces {
		members[i] = p.sv.newRelation(piece.space(p.params), piece.disjuncts...)
	}
	return newUnion(p.params, members)
}

// literalOf reads the parameters and the pieces in braces.
func (p *parser) literalOf(want shape) (pieces []parsedPiece) {
	if p.token == '[' {
		p.parameters()
	}
	p.expect('{', `"{" or a list of parameters`)
	for p.token != '}' {
		piece := p.piece(want)
		pieces, want = append(pieces, piece), shapeSet
		if piece.tuples == 2 {
			want = shapeMap
		}
		if !p.accept(';') {
			break
		}
	}
	p.expect('}', `"}" or ";"`)
	return pieces
}

func (p *parser) parameters() {
	p.next()
	c := conjunct{base: len(p.constraints)}
	if p.declaresParams {
		p.require(&c, p.paramCondition)
	}
	first := len(p.scope)
	for more := p.token != ']'; more; more = p.accept(',') {
		name := p.word()
		if !p.atWord() {
			p.expected("the name of a parameter")
		}
		if slices.ContainsFunc(p.scope[first:], func(b binding) bool { return b.name == name }) {
			p.failAt(p.start, "the parameter %.40q is declared twice", name)
		}
		p.next()
		if !slices.Contains(p.params, name) {
			p.params = append(p.params, name)
		}
		if parameter := p.declare(name, Var{Kind: KindParam, Name: name}); p.accept('=') {
			p.definition(&c, parameter)
		}
	}
	p.expect(']', `"]" or ","`)
	p.expect(tokenArrow, `"->"`)
	p.paramCondition, p.declaresParams = p.finish(&c), true
}

func (p *parser) piece(want shape) parsedPiece {
	piece, scope := parsedPiece{offset: p.start}, len(p.scope)
	p.dims, p.existentials = 0, 0
	c := conjunct{base: len(p.constraints)}
	if p.declaresParams {
		p.require(&c, p.paramCondition)
	}
	if p.token != ':' || want == shapeMap {
		piece.tuples, piece.out = 1, p.tuple(&c, false)
		switch {
		case p.token == tokenArrow && want == shapeSet:
			p.failAt(p.start, `expected a set, found the "->" of a map`)
		case p.token == tokenArrow || want == shapeMap:
			p.expect(tokenArrow, `the "->" of a map`)
			piece.tuples, piece.in, piece.out = 2, piece.out, p.tuple(&c, true)
		}
	}
	if p.accept(':') && p.token != '}' && p.token != ';' {
		p.require(&c, p.asFormula(p.expression(true)))
	}
	for _, constraints := range p.finish(&c) {
		if inputs := piece.in.Len(); inputs > 0 || p.existentials > 0 {
			for i := range constraints {
				constraints[i].Aff = p.renumber(constraints[i].Aff, inputs)
			}
		}
		piece.disjuncts = append(piece.disjuncts, conjunction{p.existentials, constraints})
	}
	p.scope = p.scope[:scope]
	return piece
}

// renumber goes from the parser's variables to those of a conjunction.
func (p *parser) renumber(a Aff, inputs int) Aff {
	rename := func(v Var) Var {
		switch {
		case v.Kind == KindIn:
			v.Kind, v.Index = KindDim, p.dims-inputs+v.Index
		case v.Kind == KindDim && v.Index < inputs:
			v.Kind = KindIn
		case v.Kind == KindDim:
			v.Index -= inputs
		}
		return v
	}
	if a.Mentions(func(v Var) bool { return v.Kind == KindFloor }) {
		return a.Substitute(func(v Var) (Aff, bool) {
			return Aff{terms: p.keepTerms(Term{NewInt(1), rename(v)})}, v.Kind != KindFloor
		})
	}
	terms := p.keepTerms(a.terms...)
	for i := range terms {
		terms[i].Var = rename(terms[i].Var)
	}
	return newAff(a.constant, terms)
}

func (p *parser) tuple(c *conjunct, isOutput bool) Tuple {
	p.descend()
	defer p.ascend()
	name := ""
	if p.token == tokenUnsupported && p.peek() == ':' {
		p.failAt(p.start, "rational sets are not supported: all values are integers")
	}
	if p.atWord() {
		name = p.word()
		p.next()
	}
	p.expect('[', `the "[" of a tuple`)
	if p.token == '[' && p.atPair() || p.atWord() && p.peek() == '[' {
		in := p.tuple(c, isOutput)
		p.expect(tokenArrow, `"->"`)
		out := p.tuple(c, isOutput)
		p.expect(']', `"]"`)
		return Nest(name, in, out)
	}
	var buffer [8]string
	names := buffer[:0]
	for more := p.token != ']'; more; more = p.accept(',') {
		names = append(names, p.entry(c, isOutput))
	}
	p.expect(']', `"]" or ","`)
	return NewTuple(name, names...)
}

// atPair reports whether an arrow follows the bracket that starts here, which tells a nested
// tuple from the old spelling [i/8] of a floor.
func (p *parser) atPair() bool {
	ahead := p.scanner
	for depth := 0; ahead.token != tokenEnd && depth <= maxNesting; ahead.next() {
		switch ahead.token {
		case '[':
			depth++
		case ']':
			if depth--; depth == 0 {
				return ahead.peek() == tokenArrow
			}
		}
	}
	return true
}

// maxVariables bounds the names in scope and the dimensions of a piece.
const maxVariables = 1000

// entry reads one dimension of a tuple and returns its name, if it has one.
func (p *parser) entry(c *conjunct, isOutput bool) string {
	dimension := Var{Kind: KindDim, Index: p.dims}
	if p.dims++; p.dims > maxVariables {
		p.failAt(p.start, "there are more than %d dimensions", maxVariables)
	}
	if p.accept('*') {
		return ""
	}
	hint := ""
	if p.token == tokenName {
		name, after := p.word(), p.peek()
		value, known := p.lookUp(name)
		if v, _ := value.AsVar(); v.Kind == KindDim && (after == ',' || after == ']') {
			hint = strings.TrimRight(name, "'") // a copy of a dimension is called after it
		}
		known = known || isOutput && after != '=' && slices.Contains(p.implied, name) && !p.declaresParams
		if !known && (after == ',' || after == ']' || after == '=' || after == '}' || after == tokenEnd) {
			p.next()
			if variable := p.declare(name, dimension); p.accept('=') {
				p.definition(c, variable)
			}
			return strings.TrimRight(name, "'")
		}
		if known && after == '=' && !p.atCondition() {
			p.failAt(p.start, "the name %.40q is taken: write %.40s' for a new dimension", name, name)
		}
	}
	p.definition(c, Aff{terms: p.keepTerms(Term{NewInt(1), dimension})})
	return hint
}

// atCondition reports whether the current entry of a tuple has a "?".
func (p *parser) atCondition() bool {
	ahead := p.scanner
	for ahead.token != '?' && ahead.token != ',' && ahead.token != ']' && ahead.token != tokenEnd {
		ahead.next()
	}
	return ahead.token == '?'
}

// definition reads the value of a variable, or its range lower:upper.
func (p *parser) definition(c *conjunct, variable Aff) {
	if !p.accept(':') {
		value := p.expression(false)
		if !p.accept(':') {
			p.requireComparison(c, integral(variable), '=', value)
			return
		}
		p.requireComparison(c, integral(variable), tokenGE, value)
	}
	if p.token != ',' && p.token != ']' {
		p.requireComparison(c, integral(variable), tokenLE, p.expression(false))
	}
}

func (p *parser) declare(name string, v Var) Aff {
	value := Aff{terms: p.keepTerms(Term{NewInt(1), v})}
	p.bind(name, value)
	return value
}

func (p *parser) bind(name string, value Aff) {
	if len(p.scope) == maxVariables || p.existentials > maxVariables {
		p.failAt(p.start, "there are more than %d variables", maxVariables)
	}
	p.scope = append(p.scope, binding{name, value})
}

func (p *parser) lookUp(name string) (Aff, bool) {
	for _, v := range slices.Backward(p.scope) {
		if v.name == name {
			return v.value, true
		}
	}
	return Aff{}, false
}

func (p *parser) descend() {
	if p.depth++; p.depth > maxNesting {
		p.failAt(p.start, "the text is nested more than %d deep", maxNesting)
	}
}

func (p *parser) ascend() { p.depth-- }
