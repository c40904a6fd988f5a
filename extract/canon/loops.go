package canon

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

// normalizeLoops gives each loop a preheader, one latch and exits of its own.
func normalizeLoops(f *ir.Function) {
	g := ir.NewCFG(f)
	for _, loop := range g.Loops() {
		entries, needsPreheader := loop.Entries(), loop.Preheader() == nil
		if needsPreheader && splittable(loop.Header, entries) {
			loop.Header.SplitPreds(entries, derivedName(loop.Header, "preheader"))
		}
		if len(loop.Latches) > 1 && splittable(loop.Header, loop.Latches) {
			var id *ir.Node
			for _, latch := range loop.Latches {
				if term := latch.Term(); term.Attached("llvm.loop") != nil && g.LoopOf(latch) == loop {
					id = term.Attached("llvm.loop")
					term.Attach("llvm.loop", nil)
				}
			}
			loop.Header.SplitPreds(loop.Latches, derivedName(loop.Header, "latch")).Term().Attach("llvm.loop", id)
		}
	}
	dedicateExits(ir.NewCFG(f))
}

func splittable(b *ir.Block, preds []*ir.Block) bool {
	return b.Instrs[len(b.Phis())].Op != ir.OpLandingPad && all(preds, redirectable)
}

func derivedName(b *ir.Block, role string) string {
	if b.Name == "" {
		return role
	}
	return b.Name + "." + role
}

// dedicateExits leads the edges from each loop to a shared block through a block of their own.
func dedicateExits(g *ir.CFG) {
	for _, b := range g.Order {
		var left []*ir.Loop
		exiting := map[*ir.Loop][]*ir.Block{}
		for _, pred := range g.Preds(b) {
			if loop := g.LoopOf(pred); loop != nil && !loop.Contains(b) {
				if exiting[loop] == nil {
					left = append(left, loop)
				}
				exiting[loop] = append(exiting[loop], pred)
			}
		}
		for _, loop := range left {
			if preds := exiting[loop]; len(preds) < len(g.Preds(b)) && splittable(b, preds) {
				b.SplitPreds(preds, derivedName(loop.Header, "exit"))
			}
		}
	}
}

// hoistInvariants moves arithmetic out of the loops in which its operands do not change.
func hoistInvariants(f *ir.Function) bool {
	g := ir.NewCFG(f)
	preheaders := map[*ir.Loop]*ir.Block{}
	for _, loop := range g.Loops() {
		preheaders[loop] = loop.Preheader()
	}
	changed := false
	for _, b := range g.Order {
		b.Remove(func(in *ir.Instr) bool {
			var to *ir.Block
			for loop := g.LoopOf(b); preheaders[loop] != nil && in.IsSpeculatable() && !slices.ContainsFunc(in.Args, loop.Defines); loop = loop.Parent {
				to = preheaders[loop]
			}
			if to != nil {
				to.Insert(len(to.Instrs)-1, in)
				changed = true
			}
			return to != nil
		})
	}
	return changed
}
