package extract

// Writing the graph out as the statements of a Scop.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// An assembler builds the Region of a finished model.
type assembler struct {
	*modeler
	*Region
	inputs    map[ir.Value]string
	iterators map[*nest]string
	sets      map[*domain]isl.Set
	effect    *jscop.Array
}

func (m *modeler) region() *Region {
	a := &assembler{
		modeler: m, inputs: map[ir.Value]string{}, iterators: map[*nest]string{}, sets: map[*domain]isl.Set{},
		Region: &Region{
			Scop: &jscop.Scop{Function: m.function.Name, Target: m.target}, Function: m.function,
			Parameters: map[string]Parameter{}, Inputs: map[string]ir.Value{}, Arrays: map[string]Array{}, Hints: map[string][]Hint{},
			origins: map[*jscop.Op]*ir.Instr{}, bodies: map[*jscop.Op]*ir.Function{}, overlaps: map[[2]string]bool{},
		},
	}
	var heads []*node
	for _, n := range m.liveNodes() {
		isHead := n.isStatement() || m.isDebugCall(n.origin) && slices.Contains(m.roots, n)
		if isHead {
			heads = append(heads, m.peel(n)...)
		}
	}
	heads = slices.DeleteFunc(heads, func(n *node) bool { return m.sv.IsEmpty(a.domainSet(n.place)) })
	if !slices.ContainsFunc(heads, func(n *node) bool { return n.nest != m.root }) {
		m.refuse(nil, "", "the loop has no effect on memory")
	}
	for _, n := range heads {
		if s := cmp.Or(n.target, n.home); s != nil {
			a.scalarName(s) // before an input can take the name
		}
		a.Scop.Statements = append(a.Scop.Statements, a.statement(n))
	}
	if a.schedule(heads); m.given != nil {
		m.given.noteOrigins(heads)
	}
	for _, out := range m.liveOuts {
		if out.store == nil {
			a.LiveOuts = append(a.LiveOuts, LiveOut{Phi: out.value, Value: out.input})
		} else {
			a.LiveOuts = append(a.LiveOuts, LiveOut{Phi: out.value, Scalar: a.scalarName(out.store.target)})
		}
	}
	a.findOverlaps()
	a.planGuard()
	a.alignParameters()
	a.Scop.Location = a.lines()
	a.Scop.SetWrapper(a.wrapper())
	return a.Region
}

func typeName(t *ir.Type) jscop.Type {
	if t.IsPointer() {
		return "ptr"
	}
	return jscop.Type(t.String())
}

// outerDims restates a set in the dimensions of a loop.
func (m *modeler) outerDims(set isl.Set, n *nest) isl.Set {
	return m.sv.ProjectOut(set, n.depth, set.Dims()-n.depth)
}

func (a *assembler) domainSet(at place) isl.Set {
	set, ok := a.sets[at.domain]
	if !ok {
		sv := a.sv
		set = sv.Coalesce(sv.IntersectParams(a.outerDims(at.domain.set, at.nest), a.context))
		set = sv.Coalesce(sv.GistParams(sv.RemoveRedundancies(set), a.context))
		a.sets[at.domain] = set
	}
	return set
}

// iteratorNames returns the names of a loop and of those around it, outermost first.
func (a *assembler) iteratorNames(n *nest) []string {
	if n == a.root {
		return nil
	}
	outer := a.iteratorNames(n.parent)
	if a.iterators[n] == "" {
		a.iterators[n] = a.iteratorName(n, outer)
	}
	return append(outer, a.iterators[n])
}

func (a *assembler) scalarName(s *scalar) string {
	if s.name == "" {
		s.name = a.names.claim(a.sourceName(s.source), "t")
		storage := jscop.Local
		if s.result {
			storage = jscop.Result
		}
		a.Scop.Arrays = append(a.Scop.Arrays, &jscop.Array{Name: s.name, Type: typeName(s.typ), Storage: storage})
		a.Arrays[s.name] = Array{Element: s.typ, CellBytes: a.layout.Size(s.typ)}
	}
	return s.name
}

func (a *assembler) arrayName(x *array) string {
	if _, ok := a.Arrays[x.name]; !ok {
		sizes := []jscop.Size{{Opaque: "*"}}
		for _, size := range x.sizes {
			sizes = append(sizes, jscop.Size{Extent: size})
		}
		a.Scop.Arrays = append(a.Scop.Arrays, &jscop.Array{Name: x.name, Type: typeName(x.element), Sizes: sizes, Storage: jscop.Memory})
		a.Arrays[x.name] = Array{Base: x.base, Offset: exportPolynomial(x.offset), Element: x.element, CellBytes: x.cellBytes}
	}
	return x.name
}

func (a *assembler) inputName(v ir.Value) string {
	if a.inputs[v] == "" {
		name := a.names.claim(a.sourceName(v), "v")
		a.inputs[v], a.Inputs[name] = name, v
		a.Scop.Inputs = append(a.Scop.Inputs, jscop.Input{Name: name, Type: typeName(v.Type())})
	}
	return a.inputs[v]
}

// A body is a statement in the making.
type body struct {
	*assembler
	*jscop.Statement
	head  *node
	tuple isl.Tuple
	ops   map[*node]*jscop.Op
	reads map[*scalar]*jscop.Op
}

func (a *assembler) statement(head *node) *jscop.Statement {
	s := &jscop.Statement{Name: fmt.Sprintf("S%d", len(a.Scop.Statements)), Location: lineOf(head.origin)}
	b := &body{
		assembler: a, Statement: s, head: head, tuple: isl.NewTuple(s.Name, a.iteratorNames(head.nest)...),
		ops: map[*node]*jscop.Op{}, reads: map[*scalar]*jscop.Op{},
	}
	s.Domain, a.Hints[s.Name] = a.domainSet(head.place).WithTuple(b.tuple), hintsOf(head.nest)
	for _, trace := range head.traces {
		b.compute(trace)
	}
	v := b.compute(head)
	if head.errno != 0 && a.ordersErrno() {
		if a.effect == nil {
			a.effect = &jscop.Array{Name: a.names.claim("errno", ""), Type: "i32", Storage: jscop.Effect}
			a.Scop.Arrays = append(a.Scop.Arrays, a.effect)
		}
		b.addAccess(jscop.MayWrite, isl.MapOf(b.tuple, isl.NewTuple(a.effect.Name)))
	}
	if head.home != nil {
		b.emit(&jscop.Op{Opcode: jscop.OpStore, Type: v.Type, Args: []*jscop.Op{v}, Access: b.scalarAccess(jscop.MustWrite, head.home)}, nil)
	}
	for _, op := range slices.Backward(s.Body) {
		if s.Location == "" {
			s.Location = lineOf(a.origins[op])
		}
	}
	if s.Location == "" {
		s.Location = lineOf(head.block.Term())
	}
	if a.given == nil { // a given region must keep the accesses that its file lists
		tidy(s)
	}
	findReduction(s)
	return s
}

func (b *body) emit(op *jscop.Op, origin *ir.Instr) *jscop.Op {
	op.Name = fmt.Sprintf("v%d", len(b.Body))
	b.Body = append(b.Body, op)
	if origin != nil {
		b.origins[op] = origin
	}
	return op
}

func (b *body) addAccess(kind jscop.AccessKind, relation isl.Map) int {
	b.Accesses = append(b.Accesses, jscop.Access{Kind: kind, Relation: relation})
	return len(b.Accesses) - 1
}

func (b *body) scalarAccess(kind jscop.AccessKind, s *scalar) int {
	return b.addAccess(kind, isl.MapOf(b.tuple, isl.NewTuple(b.scalarName(s))))
}

// operand returns the operation that gives the value of a node, which may be nil.
func (b *body) operand(n *node) *jscop.Op {
	switch {
	case n == nil:
		return nil
	case n.home == nil:
		return b.compute(n)
	case b.reads[n.home] == nil:
		b.reads[n.home] = b.emit(&jscop.Op{Opcode: jscop.OpLoad, Type: typeName(n.typ), Access: b.scalarAccess(jscop.Read, n.home)}, nil)
	}
	return b.reads[n.home]
}

func (b *body) compute(n *node) *jscop.Op {
	if n.opcode == opCopy {
		return b.operand(n.args[0])
	}
	if b.ops[n] != nil {
		return b.ops[n]
	}
	b.sv.Charge(8)
	op := &jscop.Op{Opcode: n.opcode, Type: typeName(n.typ), Text: n.text, Index: n.index}
	if !slices.Contains(b.head.unmasked, n) {
		op.When = b.operand(n.when)
	}
	if n.flags != 0 {
		op.Flags = strings.Fields(n.flags.String())
	}
	for _, arg := range n.args {
		op.Args = append(op.Args, b.operand(arg))
	}
	op.Offset = b.operand(n.offset)
	kind := jscop.Read
	if n.opcode == jscop.OpStore {
		if kind = jscop.MustWrite; n.when != nil || n.cell != nil && !n.cell.sure {
			kind = jscop.MayWrite
		}
	}
	switch {
	case n.opcode == jscop.OpInput:
		op.Text = b.inputName(n.input)
	case n.cell != nil:
		op.Access = b.addAccess(kind, b.relation(n.cell))
	case n.target != nil:
		op.Access = b.scalarAccess(kind, n.target)
	case n.box != nil:
		b.bodies[op] = n.box.body
		for _, x := range n.box.accesses {
			if kind = jscop.Read; x.in.Op == ir.OpStore {
				kind = jscop.MayWrite
			}
			b.addAccess(kind, b.relation(x))
		}
	}
	b.ops[n] = b.emit(op, n.origin)
	return op
}

func (b *body) relation(x *access) isl.Map {
	rank := len(x.array.sizes) + 1
	cells := isl.NewTuple(b.arrayName(x.array), make([]string, rank)...)
	if x.isSimple() && x.nest.box == nil {
		return isl.MapOf(b.tuple, cells, x.subscripts()...)
	}
	loop := b.head.nest // which may lie deeper than a load that it repeats
	if x.nest.box != nil {
		loop = x.nest // whose iterator is projected out
	}
	depth, own := loop.depth, b.head.nest.depth
	relation := isl.EmptyMap(isl.MapSpace(b.tuple, cells))
	for _, p := range x.parts {
		where := b.outerDims(b.both(p.where, b.universe), loop)
		if x.nest.box != nil {
			where = b.sv.Intersect(where, b.outerDims(x.domain.set, x.nest))
		}
		instances := b.domainSet(b.head.place).InsertDims(own, depth-own).WithTuple(where.Space().Out())
		if b.sv.IsDisjoint(where, instances) {
			continue
		}
		pairs := b.sv.Gist(where, instances).InsertDims(depth, rank)
		for i, s := range p.subs {
			switch index := isl.Dim(depth + i); {
			case s.unknown:
			case s.low.Equal(s.high):
				pairs = pairs.Where(index.EQ(s.low))
			default:
				pairs = pairs.Where(index.GE(s.low), index.LE(s.high))
			}
		}
		relation = b.sv.Union(relation, b.sv.ProjectOut(pairs, own, depth-own).AsMap(b.tuple, cells))
	}
	return relation
}

// schedule gives the statements their original order: an iterator for each loop, and a constant
// wherever things follow each other.
func (a *assembler) schedule(heads []*node) {
	times, names := make([][]isl.Aff, len(heads)), make([][]string, len(heads))
	var arrange func(n *nest, from, to int)
	arrange = func(n *nest, from, to int) {
		for start, rank := from, int64(0); start < to; rank++ {
			child, end := childToward(n, heads[start].nest), start+1
			for child != nil && end < to && child.encloses(heads[end].nest) {
				end++
			}
			for i := start; i < end; i++ {
				if end-start < to-from {
					times[i], names[i] = append(times[i], isl.Const(rank)), append(names[i], "")
				}
				if child != nil {
					times[i], names[i] = append(times[i], child.iterator()), append(names[i], a.iterators[child])
				}
			}
			if child != nil {
				arrange(child, start, end)
			}
			start = end
		}
	}
	arrange(a.root, 0, len(heads))
	length := len(slices.MaxFunc(times, func(s, t []isl.Aff) int { return len(s) - len(t) }))
	for i, s := range a.Scop.Statements {
		padding := length - len(times[i])
		s.Schedule = isl.MapOf(s.Domain.Space().Out(), isl.AnonymousTuple(length), append(times[i], make([]isl.Aff, padding)...)...)
		s.Loops = append(names[i], make([]string, padding)...)
	}
}

// childToward returns the loop directly in n that holds inner, or nil if inner is n.
func childToward(n, inner *nest) *nest {
	for inner != n && inner.parent != n {
		inner = inner.parent
	}
	if inner == n {
		return nil
	}
	return inner
}

func lineOf(in *ir.Instr) string {
	if in == nil {
		return ""
	}
	return formatLine(in.Position())
}

func formatLine(p ir.Position) string {
	if p.Line == 0 {
		return ""
	}
	return fmt.Sprintf("%s:%d", p.File, p.Line)
}

// lines returns the range of source lines that the loops take up.
func (a *assembler) lines() string {
	loops := a.flow.outerLoops(a.span)
	first := loops[0].Position()
	last := first.Line
	for _, loop := range loops {
		for _, b := range loop.Blocks {
			for _, in := range b.Instrs {
				if p := in.Position(); p.File == first.File {
					last = max(last, p.Line)
				}
			}
		}
	}
	if first.Line == 0 || last == first.Line {
		return formatLine(first)
	}
	return fmt.Sprintf("%s-%d", formatLine(first), last)
}
