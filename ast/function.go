package ast

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Function returns C source, for GCC or clang, of a function that does what the Scop does.
//
// If the Scop has a [jscop.Wrapper], the function can take the place of the original one.
// Otherwise its name ends in _scop, and its arguments are the Scop's parameters, then its inputs,
// then its arrays and the scalars that outlive it. It has no guard: a comment lists what the caller
// must ensure.
func Function(sv *isl.Solver, scop *jscop.Scop, o Options) (text string, err error) {
	if scop, err = jscop.LowerPacks(sv, scop); err != nil {
		return "", err
	}
	tree, err := Build(sv, scop, o)
	if err != nil {
		return "", err
	}
	f := &function{printer: newPrinter("long"), sv: sv, scop: scop, cells: map[*jscop.Access][]cellPiece{}, inputs: map[string]string{}}
	f.call, f.locals = f.statement, f.privateArrays
	err = sv.Try(0, func() { text = f.source(tree) })
	return text, err
}

type function struct {
	*printer
	sv         *isl.Solver
	scop       *jscop.Scop
	cells      map[*jscop.Access][]cellPiece
	inputs     map[string]string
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
	wrapper, err := f.scop.Wrapper()
	if err != nil {
		f.sv.Fail(err)
	}
	var ops []*jscop.Op
	for _, statement := range f.scop.Statements {
		ops = append(ops, statement.Body...)
	}
	if wrapper != nil {
		ops = slices.Concat(ops, wrapper.Before, wrapper.After)
	}
	for _, op := range ops {
		if op.Opcode == jscop.OpCall || op.Opcode == jscop.OpGlobal {
			f.names.taken[identifier(op.Text)] = true
		}
	}
	name := f.scop.Function
	if wrapper == nil && name != "" {
		name += "_scop" // under the original's name it would link, and be called with the wrong arguments
	}
	outer := f.names.fresh(cmp.Or(name, "scop"))
	header := "void " + outer
	inner := f.names.fresh(outer + "_loops")
	if wrapper != nil {
		header = "static void " + inner
	}
	var arguments, first, last []string
	for _, p := range f.scop.Context.Space().Params() {
		arguments = append(arguments, "long "+f.names.of(parameter, p))
	}
	for _, in := range f.scop.Inputs {
		f.inputs[in.Name] = f.names.of(input, in.Name)
		arguments = append(arguments, declaration(f.cType(in.Type), f.inputs[in.Name]))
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
	f.block(header+parameterList(arguments), first, tree.Root, last)
	if wrapper != nil {
		f.line("")
		f.wrap(wrapper, outer, inner)
	}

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

func parameterList(declarations []string) string {
	return "(" + cmp.Or(strings.Join(declarations, ", "), "void") + ") "
}

// wrap prints the original function, with a call in place of its loops.
func (f *function) wrap(w *jscop.Wrapper, name, loops string) {
	b := &body{function: f, where: "the wrapper", values: map[*jscop.Op]expression{}, inputs: map[string]string{}}
	var declarations []string
	for _, argument := range w.Arguments {
		space := input
		if f.scop.Array(argument.Name) != nil {
			space = array
		} else if slices.Contains(f.scop.Context.Space().Params(), argument.Name) {
			space = parameter
		}
		b.inputs[argument.Name] = f.names.of(space, argument.Name)
		declarations = append(declarations, declaration(f.cType(argument.Type), b.inputs[argument.Name]))
	}
	bound, result := maps.Clone(b.inputs), "void"
	run := func(ops []*jscop.Op) {
		for _, op := range ops {
			b.checkOperands(op)
			switch op.Opcode {
			case jscop.OpBind:
				bound[op.Text] = b.values[op.Args[0]].text
			case jscop.OpPoke:
				b.lines = append(b.lines, fmt.Sprintf("AT(%s, %s) = %s;", f.cType(op.Type), b.values[op.Args[1]].text, b.values[op.Args[0]].text))
			case jscop.OpReturn:
				result, b.lines = f.cType(op.Type), append(b.lines, "return "+b.values[op.Args[0]].text+";")
			case jscop.OpConst, jscop.OpInput, jscop.OpGlobal:
				b.values[op] = b.value(op)
			default:
				b.values[op] = b.keep(op.Type, b.value(op))
			}
		}
	}
	run(w.Before)
	passed := f.scop.Context.Space().Params()
	for _, in := range f.scop.Inputs {
		passed = append(passed, in.Name)
	}
	for _, a := range f.scop.Arrays {
		if a.Storage == jscop.Result {
			b.inputs[a.Name] = f.names.of(array, a.Name)
			bound[a.Name], b.lines = "&"+b.inputs[a.Name], append(b.lines, declaration(f.cType(a.Type), b.inputs[a.Name])+" = 0;")
		}
		if a.Storage == jscop.Result || a.Storage == jscop.Memory {
			passed = append(passed, a.Name)
		}
	}
	values := make([]string, len(passed))
	for i, name := range passed {
		if values[i] = bound[name]; values[i] == "" {
			b.fail("it gives no value to %s", name)
		}
	}
	b.lines = append(b.lines, fmt.Sprintf("%s(%s);", loops, strings.Join(values, ", ")))
	run(w.After)
	f.block(declaration(result, name)+parameterList(declarations), b.lines, nil, nil)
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

// iterationsByCell relates the counters before dimension d and a cell to the values of d at which a call touches it.
func iterationsByCell(sv *isl.Solver, call *Call, access jscop.Access, d int) isl.Map {
	counters := call.counters.Space().Out()
	instances := sv.IntersectDomain(isl.MapOf(counters, access.Relation.Space().In(), call.Args...), call.counters)
	outer := make([]isl.Aff, d+1)
	for e := range outer {
		outer[e] = isl.Dim(e)
	}
	both := sv.Range(sv.FlatRangeProduct(sv.ApplyRange(instances, access.Relation), isl.MapOf(counters, isl.AnonymousTuple(d+1), outer...)))
	return both.AsMap(isl.AnonymousTuple(access.Relation.OutDims()+d), isl.AnonymousTuple(1))
}
