package canon

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

// removeUnreachable deletes the blocks that no path from the entry reaches.
func removeUnreachable(f *ir.Function) {
	reached := make(map[*ir.Block]bool, len(f.Blocks))
	reached[f.Entry()] = true
	for work := []*ir.Block{f.Entry()}; len(work) > 0; work = work[1:] {
		for _, succ := range work[0].Succs() {
			if !reached[succ] {
				reached[succ], work = true, append(work, succ)
			}
		}
	}
	if len(reached) == len(f.Blocks) {
		return
	}
	unreached := func(b *ir.Block) bool { return !reached[b] }
	f.Blocks = slices.DeleteFunc(f.Blocks, unreached)
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			phi.RemoveIncoming(unreached)
		}
	}
}

// destination returns where a terminator leads if its condition has the given value, or nil.
func destination(term *ir.Instr, condition ir.Value) *ir.Block {
	value, known := ir.IntValue(condition)
	switch {
	case term.Op != ir.OpCondBr && term.Op != ir.OpSwitch:
		return nil
	case all(term.Blocks, func(b *ir.Block) bool { return b == term.Blocks[0] }):
		return term.Blocks[0]
	case !known:
		return nil
	case term.Op == ir.OpCondBr:
		return term.Blocks[1+value]
	}
	return term.Blocks[1+slices.Index(term.Args[1:], condition)]
}

// jumpInstead replaces a block's terminator by a jump to one of its successors.
func jumpInstead(b, to *ir.Block) {
	edges := slices.Clone(b.Succs())
	i := slices.Index(edges, to)
	for _, succ := range slices.Delete(edges, i, i+1) {
		for _, phi := range succ.Phis() {
			k := slices.Index(phi.Blocks, b)
			phi.Args, phi.Blocks = slices.Delete(phi.Args, k, k+1), slices.Delete(phi.Blocks, k, k+1)
		}
	}
	b.SetTerm(ir.Jump(to))
}

// foldBranches makes jumps of the branches that can go only one way.
func foldBranches(f *ir.Function) bool {
	changed := false
	for _, b := range f.Blocks {
		term := b.Term()
		if term.Op == ir.OpInvoke && term.HasAttr("nounwind") {
			invokeToCall(term)
			changed = true
		} else if len(term.Args) > 0 {
			if to := destination(term, term.Args[0]); to != nil {
				jumpInstead(b, to)
				changed = true
			}
		}
	}
	if changed {
		removeUnreachable(f)
	}
	return changed
}

func invokeToCall(invoke *ir.Instr) {
	b := invoke.Block
	jumpInstead(b, invoke.Blocks[0])
	invoke.Op, invoke.Blocks, invoke.Debug = ir.OpCall, nil, nil
	invoke.Attach("prof", nil)
	b.Insert(len(b.Instrs)-1, invoke)
}

// mergeBlocks joins each block to its predecessor if each is the other's only neighbour.
func mergeBlocks(f *ir.Function) bool {
	edges := make(map[*ir.Block]int, len(f.Blocks))
	for _, b := range f.Blocks {
		for _, succ := range b.Succs() {
			edges[succ]++
		}
	}
	replaced, merged := ir.Substitution{}, map[*ir.Block]*ir.Block{}
	for _, b := range f.Blocks {
		for merged[b] == nil && b.Term().Op == ir.OpBr && edges[b.Succs()[0]] == 1 {
			jump, next := b.Term(), b.Succs()[0]
			for _, phi := range next.Phis() {
				replaced[phi] = phi.Args[0]
			}
			next.Remove(func(in *ir.Instr) bool { return in.Op == ir.OpPhi })
			next.Instrs[0].Debug = append(jump.Debug, next.Instrs[0].Debug...)
			b.Instrs = b.Instrs[:len(b.Instrs)-1]
			b.Append(next.Instrs...)
			merged[next] = b
		}
	}
	if len(merged) == 0 {
		return false
	}
	f.Blocks = slices.DeleteFunc(f.Blocks, func(b *ir.Block) bool { return merged[b] != nil })
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			for i := range phi.Blocks {
				for merged[phi.Blocks[i]] != nil {
					phi.Blocks[i] = merged[phi.Blocks[i]]
				}
			}
		}
	}
	f.Substitute(replaced)
	return true
}

// redirectable reports whether the edges out of b may be led elsewhere.
func redirectable(b *ir.Block) bool { return b.Term().Op != ir.OpUnknownExit }

// closesCycle reports whether an edge that closes a cycle leads to b.
func closesCycle(g *ir.CFG, b *ir.Block) bool {
	preds := g.Preds(b)
	return len(preds) > 0 && g.Rank(preds[len(preds)-1]) >= g.Rank(b)
}

// bypassBlocks removes blocks that do nothing but jump on. Preheaders and latches stay.
func bypassBlocks(f *ir.Function) bool {
	g := ir.NewCFG(f)
	var uses map[*ir.Instr]int
	touched := make([]bool, len(f.Blocks)) // its predecessors are no longer those of g
	changed := false
	for _, b := range slices.Backward(g.Order[1:]) {
		phis := b.Phis()
		if len(b.Instrs) != len(phis)+1 || b.Term().Op != ir.OpBr || touched[b.Index] || !all(g.Preds(b), redirectable) {
			continue
		}
		next := b.Succs()[0]
		if closesCycle(g, b) || closesCycle(g, next) {
			continue
		}
		if len(phis) > 0 && uses == nil {
			uses = useCounts(f)
		}
		if canBypass(g, b, uses) {
			bypass(g, b)
			touched[next.Index], changed = true, true
			for _, phi := range phis {
				for _, arg := range phi.Args {
					if def := definedBy(arg, ir.OpPhi); def != nil {
						uses[def] = -1 // unknown from here on
					}
				}
			}
		}
	}
	if changed {
		removeUnreachable(f)
	}
	return changed
}

// canBypass requires that only the next block's phis use b's, and that those need not tell an
// edge through b from a direct one.
func canBypass(g *ir.CFG, b *ir.Block, uses map[*ir.Instr]int) bool {
	next, passed := b.Succs()[0], map[ir.Value]int{}
	for _, phi := range next.Phis() {
		passed[phi.Incoming(b)]++
	}
	if len(passed) > 0 && slices.ContainsFunc(g.Preds(b), func(pred *ir.Block) bool { return slices.Contains(pred.Succs(), next) }) {
		return false
	}
	return all(b.Phis(), func(phi *ir.Instr) bool { return uses[phi] == passed[phi] })
}

func bypass(g *ir.CFG, b *ir.Block) {
	next := b.Succs()[0]
	for _, phi := range next.Phis() {
		v := phi.Incoming(b)
		phi.RemoveIncoming(func(from *ir.Block) bool { return from == b })
		for _, pred := range g.Preds(b) {
			for _, succ := range pred.Succs() {
				if succ == b {
					phi.AddIncoming(valueFrom(pred, b, v), pred)
				}
			}
		}
	}
	for _, pred := range g.Preds(b) {
		pred.Term().ReplaceBlock(b, next)
	}
}

// valueFrom returns what v is in b when control has come from pred.
func valueFrom(pred, b *ir.Block, v ir.Value) ir.Value {
	if phi := definedBy(v, ir.OpPhi); phi != nil && phi.Block == b {
		return phi.Incoming(pred)
	}
	return v
}

// formSelects replaces a branch that only chooses between values by selects.
func formSelects(f *ir.Function) bool {
	const maxSpeculated = 2
	g := ir.NewCFG(f)
	changed := false
	for _, head := range g.Order {
		branch := head.Term()
		if branch.Op != ir.OpCondBr || branch.Blocks[0] == branch.Blocks[1] {
			continue
		}
		// Each way to the join is either direct or through an arm of cheap arithmetic.
		var from, joins [2]*ir.Block
		for i, arm := range branch.Blocks {
			from[i], joins[i] = head, arm
			if body := arm.Instrs[:len(arm.Instrs)-1]; len(g.Preds(arm)) == 1 && arm.Term().Op == ir.OpBr &&
				len(body) <= maxSpeculated && all(body, (*ir.Instr).IsSpeculatable) {
				from[i], joins[i] = arm, arm.Succs()[0]
			}
		}
		if join := joins[0]; join == joins[1] && !closesCycle(g, join) {
			selectInstead(head, from, join)
			changed = true
		}
	}
	if changed {
		removeUnreachable(f)
	}
	return changed
}

func selectInstead(head *ir.Block, from [2]*ir.Block, join *ir.Block) {
	branch := head.Term()
	b := &ir.Builder{Block: head, Loc: branch.Loc}
	for _, arm := range from {
		if arm != head {
			for _, in := range arm.Instrs[:len(arm.Instrs)-1] {
				in.Debug = nil
				b.Insert(in)
			}
			arm.Instrs = arm.Instrs[len(arm.Instrs)-1:]
		}
	}
	for _, phi := range join.Phis() {
		v := ir.Named(phi.Name, b.Select(branch.Args[0], phi.Incoming(from[0]), phi.Incoming(from[1])))
		phi.RemoveIncoming(func(pred *ir.Block) bool { return pred == from[0] || pred == from[1] })
		phi.AddIncoming(v, head)
	}
	b.Br(join)
}
