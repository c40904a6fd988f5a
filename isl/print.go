package isl

import (
	"bytes"
	"slices"
	"strconv"
	"strings"
)

// A disjunct is printed as a head, which is its tuples, and a condition. A dimension that its
// constraints fix as a function of earlier ones is written in the head, as in S[i] -> A[i + 1],
// and print_solve.go finds those. Neighbouring disjuncts with one head are joined by "or".

// String returns s in isl's notation.
func (s Set) String() string { return formatRelation(s.relation, s.IsZero()) }

// String returns m in isl's notation.
func (m Map) String() string { return formatRelation(m.relation, m.IsZero()) }

// String returns u in isl's notation.
func (u UnionSet) String() string { return formatRelations(u.params, u.members...) }

// String returns u in isl's notation.
func (u UnionMap) String() string { return formatRelations(u.params, u.members...) }

func formatRelation(r relation, isZero bool) string {
	if isZero {
		return "{ }"
	}
	return formatRelations(r.space.Params(), r)
}

func formatRelations(params []string, relations ...relation) string {
	p := printer{text: make([]byte, 0, 256)}
	p.open(params)
	for i, r := range relations {
		p.separate(i)
		p.relationPieces(r)
	}
	return p.close()
}

// String returns the universe of s in isl's notation.
func (s Space) String() string {
	var p printer
	p.open(s.Params())
	p.separate(0)
	p.nameDimensions(s)
	p.head(s, p.variable)
	if s.IsParams() {
		p.write(":")
	}
	return p.close()
}

// String returns t as in "S[i, j]".
func (t Tuple) String() string {
	var p printer
	p.nameDimensions(SetSpace(t))
	p.tuple(t, KindDim, 0, p.variable)
	return string(p.text)
}

// Format returns t with the given entries, as in "S[0, n - 1]".
func (t Tuple) Format(entry func(dim int) string) string {
	var p printer
	p.tuple(t, KindDim, 0, func(v Var) { p.write(entry(v.Index)) })
	return string(p.text)
}

// String returns the point in isl's notation, as in "[n = 8] -> { S[0, 7] }".
func (p Point) String() string {
	space := p.Space()
	assignments := slices.Clone(space.Params())
	for i := range assignments {
		assignments[i] += " = " + p.Params[i].String()
	}
	var out printer
	out.open(assignments)
	out.separate(0)
	out.head(space, func(v Var) {
		if v.Kind == KindDim {
			v.Index += space.In().Len()
		}
		out.text = p.Coords[v.Index].appendTo(out.text)
	})
	if space.IsParams() {
		out.write(":")
	}
	return out.close()
}

func (p *printer) open(params []string) {
	p.parameters(params)
	p.write("{")
}

func (p *printer) parameters(params []string) {
	if len(params) > 0 {
		p.write("[")
		p.list(params)
		p.write("] -> ")
	}
}

func (p *printer) list(names []string) {
	for i, name := range names {
		if i > 0 {
			p.write(", ")
		}
		p.write(name)
	}
}

// separate begins piece number i.
func (p *printer) separate(i int) {
	if i > 0 {
		p.write(";")
	}
	p.write(" ")
}

func (p *printer) close() string {
	p.write(" }")
	return string(p.text)
}

// nameDimensions gives each dimension a name that no other variable has.
func (p *printer) nameDimensions(space Space) {
	p.params, p.ins, p.dims = space.Params(), p.ins[:0], p.dims[:0]
	prefix := "i"
	if space.IsMap() {
		p.nameTuple(&p.ins, space.In(), prefix)
		prefix = "o"
	}
	p.nameTuple(&p.dims, space.Out(), prefix)
}

func (p *printer) nameTuple(names *[]string, t Tuple, prefix string) {
	hints := t.DimNames()
	for i := range t.Len() {
		if i < len(hints) && IsIdentifier(hints[i]) {
			*names = append(*names, p.fresh(hints[i]))
		} else {
			*names = append(*names, p.fresh(prefix+strconv.Itoa(i)))
		}
	}
}

func (p *printer) fresh(name string) string {
	for slices.Contains(p.params, name) || slices.Contains(p.ins, name) || slices.Contains(p.dims, name) {
		name += "'"
	}
	return name
}

func (p *printer) head(space Space, entry func(Var)) {
	if space.IsMap() {
		p.tuple(space.In(), KindIn, 0, entry)
		p.write(" -> ")
	}
	if !space.IsParams() {
		p.tuple(space.Out(), KindDim, 0, entry)
	}
}

func (p *printer) tuple(t Tuple, kind VarKind, first int, entry func(Var)) {
	p.write(t.Name())
	p.write("[")
	if in, out, nested := t.Nested(); nested {
		p.tuple(in, kind, first, entry)
		p.write(" -> ")
		p.tuple(out, kind, first+in.Len(), entry)
	} else {
		for i := range t.Len() {
			if i > 0 {
				p.write(", ")
			}
			entry(Var{Kind: kind, Index: first + i})
		}
	}
	p.write("]")
}

func (p *printer) relationPieces(r relation) {
	space := r.space
	p.nameDimensions(space)
	colon := " :"
	if space.IsParams() {
		colon = ":"
	}
	described := r.describe()
	if len(described) == 0 {
		p.head(space, p.variable)
		p.write(colon + " false")
	}
	disjuncts := make([]solvedDisjunct, len(described))
	for i, c := range described {
		disjuncts[i] = solveDimensions(space, c)
	}
	inHints, outHints := space.In().DimNames(), space.Out().DimNames()
	if space.IsMap() && space.Out().Name() != "" {
		outHints = nil // A[i + 1] needs no names, whereas those of a schedule are its loops
	}
	for len(disjuncts) > 0 {
		first, count := disjuncts[0], 1
		for count < len(disjuncts) && first.sameHead(disjuncts[count]) {
			count++
		}
		p.head(space, func(v Var) {
			if v.Kind == KindIn {
				p.entry(v, first, p.ins, inHints)
			} else {
				p.entry(v, first, p.dims, outHints)
			}
		})
		if !slices.ContainsFunc(disjuncts[:count], solvedDisjunct.isUniverse) {
			p.write(colon + " ")
			p.disjunction(disjuncts[:count])
		} else if space.IsParams() {
			p.write(colon)
		}
		if disjuncts = disjuncts[count:]; len(disjuncts) > 0 {
			p.write("; ")
		}
	}
}

// entry prints a dimension or its value, and both if the value does not tell the name.
func (p *printer) entry(v Var, d solvedDisjunct, names, hints []string) {
	value, solved := d.value(v)
	if !solved {
		p.variable(v)
		return
	}
	start := len(p.text)
	p.aff(value)
	if v.Index >= len(hints) || hints[v.Index] != strings.TrimRight(names[v.Index], "'") {
		return
	}
	if w, lone := value.AsVar(); !lone || w.Kind == KindParam || string(bytes.TrimRight(p.text[start:], "'")) != hints[v.Index] {
		p.text = slices.Insert(p.text, start, []byte(names[v.Index]+" = ")...)
	}
}

// disjunction prints the constraints that all disjuncts share once, in front of the others.
func (p *printer) disjunction(disjuncts []solvedDisjunct) {
	shared, rests := factor(disjuncts, len(p.dims))
	if len(shared) == 0 {
		p.alternatives(disjuncts)
		return
	}
	p.conjunction(shared)
	if !slices.ContainsFunc(rests, solvedDisjunct.isUniverse) {
		p.write(" and (")
		p.alternatives(rests)
		p.write(")")
	}
}

// factor takes out the constraints that several disjuncts share, unless they mention existential
// variables, which are the dimensions from dims on.
func factor(disjuncts []solvedDisjunct, dims int) (shared []Constraint, rests []solvedDisjunct) {
	if len(disjuncts) < 2 {
		return nil, nil
	}
	existential := func(v Var) bool { return v.Kind == KindDim && v.Index >= dims }
	for _, c := range disjuncts[0].constraints {
		lacks := func(d solvedDisjunct) bool { return !slices.ContainsFunc(d.constraints, c.equal) }
		if !slices.ContainsFunc(disjuncts[1:], lacks) && !c.Aff.Mentions(existential) {
			shared = append(shared, c)
		}
	}
	rests = slices.Clone(disjuncts)
	for i, d := range rests {
		rests[i].constraints = slices.DeleteFunc(slices.Clone(d.constraints), func(c Constraint) bool {
			return slices.ContainsFunc(shared, c.equal)
		})
	}
	return shared, rests
}

func (c Constraint) equal(d Constraint) bool { return c.Equality == d.Equality && c.Aff.Equal(d.Aff) }

func (c conjunction) isUniverse() bool { return len(c.constraints) == 0 }

func (p *printer) alternatives(disjuncts []solvedDisjunct) {
	for i, d := range disjuncts {
		if i > 0 {
			p.write(" or ")
		}
		dims := len(p.dims)
		for k := range d.existentials {
			p.dims = append(p.dims, p.fresh("e"+strconv.Itoa(k)))
		}
		parenthesized := d.existentials > 0 || len(disjuncts) > 1 && len(d.constraints) > 1
		if d.existentials > 0 {
			p.write("exists (")
			p.list(p.dims[dims:])
			p.write(" : ")
		} else if parenthesized {
			p.write("(")
		}
		p.conjunction(d.constraints)
		if parenthesized {
			p.write(")")
		}
		p.dims = p.dims[:dims]
	}
}
