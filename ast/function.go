package ast

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Function returns C source, for GCC or clang, of a function that does what the Scop does.
//
// Its arguments are the Scop's parameters, then its inputs, then its arrays and the scalars that
// outlive it, each in the order of the Scop. The function has no guard: a comment lists what the
// caller must ensure.
func Function(sv *isl.Solver, scop *jscop.Scop, o Options) (text string, err error) {
	if scop, err = jscop.LowerPacks(sv, scop); err != nil {
		return "", err
	}
	tree, err := Build(sv, scop, o)
	if err != nil {
		return "", err
	}
	f := &function{printer: newPrinter("long"), sv: sv, scop: scop, cells: map[*jscop.Access][]cellPiece{}}
	f.call, f.locals = f.statement, f.privateArrays
	err = sv.Try(0, func() { text = f.source(tree) })
	return text, err
}

type function struct {
	*printer
	sv         *isl.Solver
	scop       *jscop.Scop
	cells      map[*jscop.Access][]cellPiece
	prototypes []string
}

// helpers are the definitions that the code may need, each with the text that shows that it does.
var helpers = []struct{ use, definition string }{
	{"min(", "static inline long min(long a, long b) { return a < b ? a : b; }"},
	{"max(", "static inline long max(long a, long b) { return a > b ? a : b; }"},
	{"floord(", "static inline long floord(long a, long d) { return a / d - (a % d < 0); }"},
	{"AT(", "#define AT(T, address) (((struct __attribute__((packed, may_alias)) { T value; } *)(address))->value)"},
}

func (f *function) source(tree *Tree) string {
	for _, statement := range f.scop.Statements {
		for _, op := range statement.Body {
			if op.Opcode == jscop.OpCall {
				f.names.taken[identifier(op.Text)] = true
			}
		}
	}
	name := f.names.fresh(cmp.Or(f.scop.Function, "scop"))
	var arguments, first, last []string
	for _, p := range f.scop.Context.Space().Params() {
		arguments = append(arguments, "long "+f.names.of(parameter, p))
	}
	for _, in := range f.scop.Inputs {
		arguments = append(arguments, declaration(f.cType(in.Type), f.names.of(input, in.Name)))
	}
	for _, a := range f.scop.Arrays {
		switch {
		case a.Storage == jscop.Effect:
		case a.Storage.Visible():
			arguments = append(arguments, f.argument(a))
		default:
			create, release := f.temporary(a)
			first, last = append(first, create...), append(last, release...)
		}
	}
	f.block(fmt.Sprintf("void %s(%s) ", name, cmp.Or(strings.Join(arguments, ", "), "void")), first, tree.Root, last)

	code, lines := f.text.String(), f.prototypes
	for _, helper := range helpers {
		if strings.Contains(code, helper.use) {
			lines = append(lines, helper.definition)
		}
	}
	if len(lines) > 0 {
		lines = append(lines, "")
	}
	return strings.Join(slices.Concat(lines, f.contract(), []string{code}), "\n")
}

// contract returns the comment that says what the function relies on.
func (f *function) contract() []string {
	lines := []string{"The caller must ensure that:", "- no array that is written overlaps another"}
	if !f.scop.Context.IsPlainUniverse() {
		lines = append(lines, "- the parameters lie in "+f.scop.Context.String())
	}
	for _, a := range f.scop.Assumptions {
		if line := "- " + cmp.Or(a.Text, a.Kind); !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	for i, line := range lines {
		// A line break would end the comment, and a backslash, or the trigraph for one, extend it.
		lines[i] = "// " + strings.Map(func(r rune) rune {
			if unicode.IsControl(r) || r == '\\' || r == '?' {
				return ' '
			}
			return r
		}, line)
	}
	return lines
}

func declaration(cType, declarator string) string {
	if strings.HasSuffix(cType, "*") {
		return cType + declarator
	}
	return cType + " " + declarator
}

// extents returns the sizes in brackets.
func (f *function) extents(a *jscop.Array, sizes []jscop.Size) string {
	var text strings.Builder
	for _, size := range sizes {
		if size.Opaque != "" {
			f.sv.Fail(fmt.Errorf("array %s: the size %q cannot be written in C", a.Name, size.Opaque))
		}
		if extent := f.expression(size.Extent); size.Extent.IsConstant() || !a.Storage.Added() {
			fmt.Fprintf(&text, "[%s]", extent)
		} else {
			fmt.Fprintf(&text, "[max(1, %s)]", extent)
		}
	}
	return text.String()
}

func (f *function) argument(a *jscop.Array) string {
	name := f.names.of(array, a.Name)
	if len(a.Sizes) == 0 {
		return declaration(f.cType(a.Type), "*restrict "+name)
	}
	return declaration(f.cType(a.Type), name+"[restrict]"+f.extents(a, a.Sizes[1:]))
}

// temporary returns the lines that create an array that the caller does not see, and those that release it.
func (f *function) temporary(a *jscop.Array) (create, release []string) {
	name, element := f.names.of(array, a.Name), f.cType(a.Type)
	switch {
	case len(a.Sizes) == 0:
		return []string{declaration(element, name) + " = 0;"}, nil
	case a.Storage != jscop.Heap:
		return []string{declaration(element, name) + f.extents(a, a.Sizes) + ";"}, nil
	}
	pointer := declaration(element, "(*restrict "+name+")"+f.extents(a, a.Sizes[1:]))
	return []string{
		fmt.Sprintf("%s = __builtin_malloc(sizeof(%s%s));", pointer, element, f.extents(a, a.Sizes)),
		fmt.Sprintf("if (!%s) __builtin_abort();", name),
	}, []string{fmt.Sprintf("__builtin_free(%s);", name)}
}

// privateArrays gives each iteration its own copy of the temporaries of which two iterations
// write the same cell. The loop's mark is legal only if no value of theirs leaves its iteration.
func (f *function) privateArrays(loop *For) (first, last []string) {
	sv := f.sv
	for _, a := range f.scop.Arrays {
		if a.Storage.Visible() {
			continue
		}
		var writers []isl.Map // from [outer loops, cell] to the iteration
		for n := range Walk(loop) {
			call, ok := n.(*Call)
			if !ok {
				continue
			}
			for _, access := range call.Statement.Accesses {
				if access.IsWrite() && access.Array() == a.Name {
					writers = append(writers, iterationsByCell(sv, call, access, loop.Dim))
				}
			}
		}
		if !sv.IsSingleValued(isl.UnionOfMaps(writers...)) {
			create, release := f.temporary(a)
			first, last = append(first, create...), append(last, release...)
		}
	}
	return first, last
}

// iterationsByCell relates the time before dimension d and a cell to the values of d at which a call touches it.
func iterationsByCell(sv *isl.Solver, call *Call, access jscop.Access, d int) isl.Map {
	schedule := sv.IntersectDomain(call.Statement.Schedule, call.Statement.Domain)
	own := schedule.OutDims()
	times := sv.ProjectOut(call.Times, own, call.Times.Dims()-own).WithTuple(schedule.Space().Out())
	schedule = sv.ProjectOutRange(sv.IntersectRange(schedule, times), d+1, own-d-1)
	cells := access.Relation.OutDims()
	both := sv.Range(sv.FlatRangeProduct(access.Relation, schedule))
	return both.AsMap(isl.AnonymousTuple(cells+d), isl.AnonymousTuple(1))
}

// A cellPiece gives the subscripts of an access where a condition holds. Both speak of the iterators.
type cellPiece struct {
	where      [][]isl.Constraint
	subscripts []isl.Aff
}

// piecesOf returns the pieces of an access. The last has no condition if it takes all the rest.
func (f *function) piecesOf(s *jscop.Statement, access *jscop.Access) []cellPiece {
	if pieces, ok := f.cells[access]; ok {
		return pieces
	}
	sv := f.sv
	functions, ok := jscop.Functions(sv, access.Relation, s.Domain)
	if !ok {
		sv.Fail(fmt.Errorf("statement %s: an access to %s does not name one cell", s.Name, access.Array()))
	}
	var pieces []cellPiece
	rest := sv.IntersectParams(s.Domain, f.scop.Context)
	for _, piece := range functions {
		if sv.IsDisjoint(piece.Domain, rest) {
			continue
		}
		cell := cellPiece{subscripts: piece.Outputs}
		if !sv.IsSubset(rest, piece.Domain) {
			cell.where = sv.Conjunctions(sv.Gist(piece.Domain, rest))
		}
		pieces, rest = append(pieces, cell), sv.Subtract(rest, piece.Domain)
	}
	f.cells[access] = pieces
	return pieces
}

// cell returns the lvalue of a load or store, and the condition under which it has one, or "".
func (b *body) cell(op *jscop.Op) (lvalue, exists string) {
	access := &b.call.Statement.Accesses[op.Access]
	a := b.scop.Array(access.Array())
	name := b.names.of(array, a.Name)
	byPointer := len(a.Sizes) == 0 && a.Storage.Visible()
	if op.Offset != nil {
		if len(a.Sizes) == 0 && !byPointer {
			name = "&" + name
		}
		return fmt.Sprintf("AT(%s, (char *)%s + %s)", b.cType(op.Type), name, b.operand(op.Offset, multiplicative)), ""
	}
	pieces := b.piecesOf(b.call.Statement, access)
	if len(pieces) == 0 {
		return "", "0"
	}
	if pieces[len(pieces)-1].where != nil {
		var all [][]isl.Constraint
		for _, piece := range pieces {
			all = append(all, piece.where...)
		}
		exists = b.holds(all)
	}
	if lvalue = name; byPointer {
		lvalue = name + "[0]"
	}
	for i := range a.Sizes {
		var subscript strings.Builder
		for _, piece := range pieces[:len(pieces)-1] {
			subscript.WriteString(fmt.Sprintf("%s ? %s : ", b.holds(piece.where), b.index(piece.subscripts[i])))
		}
		lvalue += "[" + subscript.String() + b.index(pieces[len(pieces)-1].subscripts[i]) + "]"
	}
	if op.Type != a.Type {
		lvalue = fmt.Sprintf("AT(%s, &%s)", b.cType(op.Type), lvalue)
	}
	return lvalue, exists
}

// index prints an expression of the statement's iterators.
func (b *body) index(a isl.Aff) string { return b.expression(a.SubstituteDims(b.call.Args)) }

// holds prints a condition on the statement's iterators.
func (b *body) holds(cond [][]isl.Constraint) string {
	inLoops := make([][]isl.Constraint, len(cond))
	for i, c := range cond {
		inLoops[i] = conjunction(c).transform(func(a isl.Aff) isl.Aff { return a.SubstituteDims(b.call.Args) })
	}
	return b.condition(inLoops)
}
