package canon

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

// maxGrowth is the number of instructions that inlining may add to a function.
const maxGrowth = 20_000

type site struct {
	call *ir.Instr
	body *ir.Function
}

// inlineCalls inlines the callees that dissolve. One with loops of its own is optimized where it
// is, unless inlining it makes a deeper nest.
func (c *Canonicalizer) inlineCalls(f *ir.Function) bool {
	g, failing := ir.NewCFG(f), failingBlocks(f)
	var sites []site
	growth := 0
	consider := func(in *ir.Instr) (dissolves bool) {
		if in.Call == nil || failing[in.Block] || modelled(in) {
			return true
		}
		if in.Callee() == f.Global || growth >= maxGrowth {
			return false
		}
		callee := c.callee(in.Callee(), maxCallDepth)
		if dissolves = fits(in, callee) && (g.LoopOf(in.Block) != nil || !callee.loops); dissolves {
			sites, growth = append(sites, site{in, callee.body}), growth+callee.body.Size()
		}
		return dissolves
	}
	// Preparing callees is most of the work on C++. An innermost loop is given up at the first call
	// that stays, and the code around such loops matters only if one is left.
	hopeful := len(g.Loops()) == 0
	for _, loop := range g.Loops() {
		if len(loop.Children) == 0 && all(loop.Blocks, func(b *ir.Block) bool { return all(b.Instrs, consider) }) {
			hopeful = true
		}
	}
	for in := range f.Instrs() {
		if loop := g.LoopOf(in.Block); hopeful && (loop == nil || len(loop.Children) > 0) {
			consider(in)
		}
	}
	return inlineAll(f, sites)
}

func inlineAll(f *ir.Function, sites []site) bool {
	results := ir.Substitution{}
	for _, s := range slices.Backward(sites) { // from the end, so that splitting a block moves little
		s.inline(results)
	}
	if len(sites) == 0 {
		return false
	}
	f.Substitute(results)
	removeUnreachable(f)
	expandExprs(f)
	return true
}

func (s site) inline(results ir.Substitution) {
	call, before := s.call, s.call.Block
	f := before.Func
	var unwind *ir.Block
	var unwindValues []ir.Value
	if call.Op == ir.OpInvoke {
		unwind = call.Blocks[1]
		for _, phi := range unwind.Phis() {
			unwindValues = append(unwindValues, phi.Incoming(before))
		}
		invokeToCall(call)
	}
	at := len(before.Instrs) - 1
	for before.Instrs[at] != call {
		at--
	}
	after := before.Split(at, before.Name)
	after.Remove(func(in *ir.Instr) bool { return in == call })
	b := &ir.Builder{Block: before, Loc: call.Loc}
	blocks := f.CopyBlocks(s.body.Blocks, s.arguments(b))
	b.Br(blocks[0])
	s.adopt(f, blocks)

	result := &ir.Instr{Op: ir.OpPhi, Typ: call.Typ, Name: call.Name}
	for _, block := range blocks {
		if ret := block.Term(); ret.Op == ir.OpRet {
			result.Args, result.Blocks = append(result.Args, ret.Args...), append(result.Blocks, block)
			block.SetTerm(ir.Jump(after))
		}
	}
	if call.Typ != ir.Void {
		after.Insert(0, result)
		results[call] = result
	}
	if unwind != nil {
		unwindTo(blocks, unwind, unwindValues)
	}
	f.RequireVectorWidth(int(s.body.Attrs.Number("min-legal-vector-width")))
}

// arguments maps the callee's parameters to the call's arguments, copying those passed by value.
func (s site) arguments(b *ir.Builder) map[ir.Value]ir.Value {
	images := make(map[ir.Value]ir.Value, s.body.Size())
	layout := s.body.Module.Layout
	for i, p := range s.body.Params {
		images[p] = s.call.Args[i]
		if t := s.body.Module.ByValue(p); t != nil {
			slot := b.Alloca(t, max(p.Attrs.Number("align"), layout.Align(t)), p.Name)
			b.Copy(slot, s.call.Args[i], layout.Size(t))
			images[p] = b.Convert(slot, p.Typ)
		}
	}
	return images
}

// adopt makes the copied blocks at home in f: slots go to its entry, source locations note the
// call, and what held only for one run of the callee is dropped.
func (s site) adopt(f *ir.Function, blocks []*ir.Block) {
	locations := relocator{moved: map[*ir.Node]*ir.Node{}}
	if s.call.Loc != nil {
		locations.call = s.call.Loc.AsDistinct()
	}
	for _, block := range blocks {
		block.Remove(func(in *ir.Instr) bool {
			in.Loc, in.Debug = locations.relocate(in.Loc), nil
			in.Meta = slices.DeleteFunc(in.Meta, func(a ir.Attachment) bool {
				return a.Kind == "alias.scope" || a.Kind == "noalias" || a.Kind == "DIAssignID"
			})
			if id := in.Attached("llvm.loop"); id != nil {
				in.Attach("llvm.loop", locations.loopID(id))
			}
			if in.Call != nil && in.Call.Tail == "tail" { // it may now see the caller's slots
				in.Call = new(*in.Call)
				in.Call.Tail = ""
			}
			if in.Op == ir.OpAlloca {
				in.Loc = nil
				f.Entry().Insert(0, in)
			}
			return in.Op == ir.OpAlloca || in.Intrinsic() == "experimental.noalias.scope.decl"
		})
	}
}

// unwindTo makes the calls that may throw unwind to the landing pad of the invoke that was inlined.
func unwindTo(blocks []*ir.Block, pad *ir.Block, values []ir.Value) {
	var invokes []*ir.Instr
	for _, block := range blocks {
		for i := len(block.Instrs) - 2; i >= 0; i-- {
			call := block.Instrs[i]
			if call.Op != ir.OpCall || call.Intrinsic() != "" || call.HasAttr("nounwind") {
				continue
			}
			rest := block.Split(i+1, block.Name)
			block.Instrs = block.Instrs[:i+1]
			call.Op, call.Blocks, call.Flags = ir.OpInvoke, []*ir.Block{rest, pad}, 0
			call.Call = new(*call.Call)
			call.Call.Tail = ""
			invokes = append(invokes, call)
		}
	}
	for _, invoke := range invokes {
		for k, phi := range pad.Phis() {
			phi.AddIncoming(values[k], invoke.Block)
		}
	}
}

// relocator rewrites the callee's source locations as inlined at a call, which may have none.
type relocator struct {
	call  *ir.Node
	moved map[*ir.Node]*ir.Node
}

func (r relocator) relocate(loc *ir.Node) *ir.Node {
	if loc == nil || r.call == nil {
		return r.call
	}
	if r.moved[loc] == nil {
		r.moved[loc] = r.call // for a chain that runs in a circle
		r.moved[loc] = loc.WithField("inlinedAt", r.relocate(loc.Field[*ir.Node]("inlinedAt")))
	}
	return r.moved[loc]
}

// loopID returns a loop node of its own for a copied loop.
func (r relocator) loopID(id *ir.Node) *ir.Node {
	if r.moved[id] == nil {
		var operands []ir.Metadata
		for _, operand := range id.Operands() {
			if n, _ := operand.(*ir.Node); n.Kind() != "DILocation" && n != id {
				operands = append(operands, operand)
			} else if n != id && r.call != nil {
				operands = append(operands, r.relocate(n))
			}
		}
		r.moved[id] = ir.SelfNode(operands...)
	}
	return r.moved[id]
}
