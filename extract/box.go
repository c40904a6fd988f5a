package extract

// Inner loops that data end.
//
// Such a loop has no set of iterations, so it is *boxed*: new code runs a copy of it as one operation.
// It is still walked like any other loop, with its tests on data left out. That gives more iterations
// than will run, and so bounds on what it may read and write:
//
//	for (j = 0; j < m && b[i][j] > 0; j++) a[i] += 1;     S[i] reads b[i][0..m-1], may write a[i]
//
// An operation has one result, so the values that a box hands on are packed into one integer.

import (
	"math/bits"
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
)

// maxBoxes bounds how often an attempt starts over with one more box.
const maxBoxes = 4

type box struct {
	loop *ir.Loop
	exit *ir.Block
	// endless is set if only data end the loop. Its counters then have no range, and are atoms.
	endless bool

	results  []*ir.Instr
	node     *node
	body     *ir.Function
	accesses []*access
}

// A boxRequest ends an attempt that can start over with a box, or with an endless one.
type boxRequest struct{ *box }

func (boxRequest) Error() string { return "a loop must be boxed" }

// requestBox asks for a box around a loop whose exit depends on cause, unless that is not possible,
// or the loop would be affine in a smaller span.
func (m *modeler) requestBox(n *nest, cause *ir.Instr) {
	loop := n.loop
	if m.given != nil || n.depth < 2 || !n.isInnermost() || len(m.boxes) == maxBoxes || !variesIn(loop.Parent, cause, map[ir.Value]bool{}) {
		return
	}
	exit := loop.Exits()[0].To
	if slices.ContainsFunc(loop.Exits(), func(e ir.Edge) bool { return e.To != exit }) ||
		slices.ContainsFunc(m.flow.Preds(exit), func(b *ir.Block) bool { return !loop.Contains(b) }) || !loop.Parent.Contains(exit) {
		return
	}
	for _, b := range loop.Blocks {
		if slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool { return in.Op == ir.OpCall && !in.IsPure() && !isHint(in) }) {
			return
		}
	}
	m.sv.Fail(boxRequest{&box{loop: loop, exit: exit}})
}

func variesIn(loop *ir.Loop, v ir.Value, seen map[ir.Value]bool) bool {
	in, _ := v.(*ir.Instr)
	if in == nil || seen[v] || !loop.Defines(v) {
		return false
	}
	seen[v] = true
	return in.Op == ir.OpPhi || slices.ContainsFunc(in.Args, func(arg ir.Value) bool { return variesIn(loop, arg, seen) })
}

// boxOf returns the box that computes a value, or nil. A box includes the phis that choose among its exits.
func (m *modeler) boxOf(in *ir.Instr) *box {
	if len(m.boxes) == 0 {
		return nil
	}
	x := m.boxes[m.flow.LoopOf(in.Block)]
	if x == nil && in.Op == ir.OpPhi && soleInput(in) == nil {
		return m.boxes[m.flow.LoopOf(in.Blocks[0])]
	}
	return x
}

// closeBox cuts the domains inside a box down to what its affine tests allow, and returns its exits as one edge.
func (m *modeler) closeBox(n *nest, exits []*edge, inner []*domain) *edge {
	n.stop = m.stopSet(slices.DeleteFunc(slices.Clone(exits), func(e *edge) bool {
		return e.data || slices.ContainsFunc(n.loop.Latches, func(latch *ir.Block) bool { return !m.flow.Dominates(e.from.block, latch) })
	}))
	if !n.box.endless {
		if !m.sv.IsSubset(n.entry.domain.set, m.prefix(n.stop, n.depth-1)) {
			m.sv.Fail(boxRequest{&box{loop: n.loop, exit: n.box.exit, endless: true}})
		}
		m.closeLoop(n, inner)
	}
	return &edge{place: n.entry.place, from: exits[0].from, to: n.box.exit, source: n.entry.source}
}

// lowerBox returns the node that runs a box.
func (m *modeler) lowerBox(x *box) *node {
	if x.node != nil {
		return x.node
	}
	entry := m.sites[x.loop.Header].nest.entry
	n := node{place: entry.place, opcode: jscop.OpOpaque, text: "loop", box: x, when: m.edgePredicate(entry)}
	for _, b := range append(slices.Clone(x.loop.Blocks), x.exit) {
		for _, in := range b.Instrs {
			if m.boxOf(in) != x {
				continue
			}
			if in.Address() != nil && !m.neverRuns(m.sites[b].domain) {
				x.accesses = append(x.accesses, m.accessOf(in, m.placeOf(in)))
			}
			if !isPointer(in) && slices.ContainsFunc(m.users[in], func(user *ir.Instr) bool { return m.boxOf(user) != x }) {
				x.results = append(x.results, in)
			}
		}
	}
	inputs, result := m.outline(x, entry.from.block)
	for _, v := range inputs {
		n.args = append(n.args, m.lower(v, n.place))
	}
	n.typ, n.origin = result, &ir.Instr{Op: ir.OpUnknown, Typ: result, Loc: x.loop.Header.Term().Loc}
	x.node = m.add(n)
	return x.node
}

// outline makes the body of a box, and returns the values that it takes and the type of its result.
func (m *modeler) outline(x *box, preheader *ir.Block) (inputs []ir.Value, result *ir.Type) {
	x.body = &ir.Function{Global: m.function.Global}
	start, images := x.body.NewBlock("box"), map[ir.Value]ir.Value{}
	var phis []*ir.Instr
	for _, phi := range x.exit.Phis() {
		if m.boxOf(phi) == x {
			phis = append(phis, phi)
		}
	}
	blocks := x.body.CopyBlocks(append(slices.Clone(x.loop.Blocks), &ir.Block{Name: "box.end", Instrs: phis}), images)
	end := blocks[len(blocks)-1]
	for _, b := range blocks {
		b.Remove(isHint)
		for _, in := range b.Instrs {
			in.Debug = nil
			in.ReplaceBlock(preheader, start)
			in.ReplaceBlock(x.exit, end)
			for i, arg := range in.Args {
				def, isInstr := arg.(*ir.Instr)
				if _, isParam := arg.(*ir.Param); !isParam && (!isInstr || def.Block.Func == x.body) {
					continue
				}
				if !slices.Contains(inputs, arg) {
					x.body.Params = append(x.body.Params, &ir.Param{Typ: arg.Type(), Index: len(inputs)})
					inputs = append(inputs, arg)
				}
				in.Args[i] = x.body.Params[slices.Index(inputs, arg)]
			}
		}
	}
	ir.NewBuilder(start).Br(blocks[slices.Index(x.loop.Blocks, x.loop.Header)])

	b := ir.NewBuilder(end)
	switch len(x.results) {
	case 0:
		b.Ret()
		return inputs, ir.Void
	case 1:
		b.Ret(images[x.results[0]])
		return inputs, x.results[0].Typ
	}
	result = ir.IntType(1 << bits.Len64(uint64(m.fieldStart(x, len(x.results))-1)))
	var packed ir.Value = ir.Zero(result)
	for i, in := range x.results { // frozen, so that poison in one does not spoil the others
		field := b.Convert(b.Unary(ir.OpFreeze, 0, images[in]), ir.IntType(m.layout.Bits(in.Typ)))
		packed = b.Or(packed, b.Binary(ir.OpShl, 0, b.Cast(ir.OpZExt, field, result), ir.Int(result, m.fieldStart(x, i))))
	}
	b.Ret(packed)
	return inputs, result
}

// fieldStart returns the number of bits in front of one of a box's results.
func (m *modeler) fieldStart(x *box, i int) (start int64) {
	for _, in := range x.results[:i] {
		start += 8 * m.layout.StoreSize(in.Typ)
	}
	return start
}

// boxResult returns the node of a value that a box hands on.
func (m *modeler) boxResult(x *box, in *ir.Instr) *node {
	n := m.lowerBox(x)
	i := slices.Index(x.results, in)
	if i < 0 {
		m.refuse(in, "keep an index instead", "the pointer %s comes out of a loop that depends on data", m.describe(in))
	}
	if len(x.results) == 1 {
		return n
	}
	at := n.at(n.pos + 1)
	shifted := m.apply(at, ir.OpLShr, n.typ, n, m.outer(ir.Int(n.typ, m.fieldStart(x, i))))
	field := m.apply(at, ir.OpTrunc, ir.IntType(m.layout.Bits(in.Typ)), shifted)
	if field.typ == in.Typ {
		return field
	}
	return m.apply(at, ir.OpBitCast, in.Typ, field)
}
