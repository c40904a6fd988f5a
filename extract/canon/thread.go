package canon

// Jump threading. clang leaves a scope through one shared clean-up block, and notes in a flag
// where to go afterwards; && and inlined predicates have the same shape:
//
//	a: br cleanup      b: br cleanup
//	cleanup: flag = phi [0, a], [2, b]; switch flag, ...
//
// Each predecessor that decides the branch gets its own copy of the block, which jumps straight to
// the destination. A value of the block that is used further on now has several definitions. It is
// sent through a stack slot, and promotion then places the phis that join them.

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

// maxThreaded is the most instructions, besides phis, that are copied to save one branch.
const maxThreaded = 8

func threadJumps(f *ir.Function) bool {
	var g *ir.CFG
	touched := map[*ir.Block]bool{} // it leads to a block that is being threaded
	var threaded []*ir.Block
	decided := map[*ir.Block][]ir.Edge{} // from each predecessor to its destination
	for _, b := range f.Blocks {
		if !threadable(b) || touched[b] {
			continue
		}
		if g == nil {
			g = ir.NewCFG(f)
		}
		if closesCycle(g, b) || len(g.Preds(b)) < 2 || slices.ContainsFunc(g.Preds(b), func(p *ir.Block) bool { return decided[p] != nil }) {
			continue
		}
		for _, pred := range g.Preds(b) {
			if to := destination(b.Term(), conditionFrom(pred, b)); to != nil && redirectable(pred) {
				decided[b] = append(decided[b], ir.Edge{From: pred, To: to})
			}
		}
		if decided[b] != nil {
			threaded = append(threaded, b)
			for _, pred := range g.Preds(b) {
				touched[pred] = true
			}
		}
	}
	if threaded == nil {
		return false
	}
	demote(f, threaded)
	for _, b := range threaded {
		for _, edge := range decided[b] {
			copyFor(edge.From, b, edge.To)
		}
	}
	removeUnreachable(f)
	Promote(f)
	return true
}

func threadable(b *ir.Block) bool {
	phis, term := len(b.Phis()), b.Term()
	body := b.Instrs[phis : len(b.Instrs)-1]
	return phis > 0 && (term.Op == ir.OpCondBr || term.Op == ir.OpSwitch) && len(body) <= maxThreaded &&
		all(body, func(in *ir.Instr) bool { return in.IsPure() && isRegister(in.Typ) || isLifetime(in) }) &&
		all(b.Phis(), func(phi *ir.Instr) bool { return isRegister(phi.Typ) })
}

// conditionFrom evaluates the condition of b's branch for control that comes from pred.
func conditionFrom(pred, b *ir.Block) ir.Value {
	var evaluate func(v ir.Value) ir.Value
	evaluate = func(v ir.Value) ir.Value {
		in, ok := v.(*ir.Instr)
		if !ok || in.Block != b || in.Op == ir.OpPhi {
			return valueFrom(pred, b, v)
		}
		c := in.Clone()
		c.MapOperands(evaluate)
		if folded := ir.Fold(c); folded != nil {
			return folded
		}
		return in
	}
	return evaluate(b.Term().Args[0])
}

// demote sends each value of the blocks to its users elsewhere through a stack slot.
func demote(f *ir.Function, blocks []*ir.Block) {
	users := f.Users()
	var allocas []*ir.Instr
	for _, block := range blocks {
		for _, def := range slices.Clone(block.Instrs) {
			var slot *ir.Instr
			for _, user := range users[def] {
				for i, arg := range user.Args {
					at := user.Block
					if user.Op == ir.OpPhi {
						at = user.Blocks[i]
					}
					if arg != def || at == block {
						continue
					}
					if slot == nil {
						slot = &ir.Instr{Op: ir.OpAlloca, Name: def.Name, Typ: f.Module.PointerTo(def.Typ), Elem: def.Typ}
						allocas = append(allocas, slot)
						ir.NewBuilder(block).Store(def, slot, 0)
					}
					reload(user, i, at, slot)
				}
			}
		}
	}
	f.Entry().Insert(0, allocas...)
}

// reload makes an operand a load at the top of a block, which is before any store to the slot
// since that stands in another.
func reload(user *ir.Instr, arg int, at *ir.Block, slot *ir.Instr) {
	load := &ir.Instr{Op: ir.OpLoad, Typ: slot.Elem, Args: []ir.Value{slot}}
	top := len(at.Phis())
	if at.Instrs[top].Op == ir.OpLandingPad {
		top++
	}
	at.Insert(top, load)
	user.Args[arg] = load
}

// copyFor gives pred its own copy of b, which jumps to the given successor.
func copyFor(pred, b, to *ir.Block) {
	images := map[ir.Value]ir.Value{}
	image := func(v ir.Value) ir.Value {
		if w, ok := images[v]; ok {
			return w
		}
		return v
	}
	builder := &ir.Builder{Block: b.Func.NewBlock(b.Name), Loc: b.Term().Loc}
	for _, in := range b.Instrs[:len(b.Instrs)-1] {
		if in.Op == ir.OpPhi {
			images[in] = in.Incoming(pred)
			in.RemoveIncoming(func(from *ir.Block) bool { return from == pred })
			continue
		}
		c := in.Clone()
		c.MapOperands(image)
		images[in] = builder.Emit(c)
	}
	builder.Br(to)
	for _, phi := range to.Phis() {
		phi.AddIncoming(image(phi.Incoming(b)), builder.Block)
	}
	pred.Term().ReplaceBlock(b, builder.Block)
}
