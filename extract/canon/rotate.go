package canon

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

// A time loop often passes its buffers around: t = old, old = new, new = t. Written out once for each
// buffer, its body has the same pointers in every iteration, and so has arrays that can be modelled.

const (
	maxRotation     = 3
	maxRotatedSize  = 2000 // instructions in the loop, once it is written out
	maxRotatedLoops = 8    // in a function
)

// unrollRotations writes out the loops around other loops whose pointers rotate. Loops must be in normal form.
func unrollRotations(f *ir.Function) {
	for range maxRotatedLoops {
		g := ir.NewCFG(f)
		at := slices.IndexFunc(g.Loops(), func(loop *ir.Loop) bool { return period(loop) > 1 && canUnroll(g, loop) })
		if at < 0 {
			return
		}
		unroll(f, g.Loops()[at])
		simplify(f)
		normalizeLoops(f)
	}
}

// period is the number of iterations after which a loop's rotating pointers are back in place, or 0.
func period(loop *ir.Loop) int {
	if loop.Latch() == nil || len(loop.Children) == 0 {
		return 0
	}
	common := 0
	for _, phi := range loop.Header.Phis() {
		next := phi
		for steps := 1; steps <= maxRotation && phi.Typ.IsPointer(); steps++ {
			if next, _ = next.Incoming(loop.Latch()).(*ir.Instr); next == nil || next.Op != ir.OpPhi || next.Block != loop.Header {
				break
			}
			if next == phi {
				if common != 0 && common != steps {
					return 0
				}
				common = steps
				break
			}
		}
	}
	return common
}

func canUnroll(g *ir.CFG, loop *ir.Loop) bool {
	exits, size := loop.Exits(), 0
	if len(exits) != 1 || len(g.Preds(exits[0].To)) != 1 {
		return false
	}
	for _, b := range loop.Blocks {
		// A copy of a noalias scope would claim more than the original does.
		if size += len(b.Instrs); !redirectable(b) || slices.ContainsFunc(b.Instrs, func(in *ir.Instr) bool {
			return in.Op == ir.OpUnknown || in.Op == ir.OpCall &&
				(in.HasAttr("noduplicate", "convergent", "returns_twice") || in.Intrinsic() == "experimental.noalias.scope.decl")
		}) {
			return false
		}
	}
	return size*period(loop) <= maxRotatedSize
}

// unroll chains copies of a loop's body, each with its own test for the exit.
func unroll(f *ir.Function, loop *ir.Loop) {
	header, latch, exit := loop.Header, loop.Latch(), loop.Exits()[0]
	leaveThroughPhis(f, loop, exit)
	type body struct {
		blocks []*ir.Block
		images map[ir.Value]ir.Value
	}
	bodies := []body{{blocks: loop.Blocks}}
	for range period(loop) - 1 {
		images := map[ir.Value]ir.Value{}
		bodies = append(bodies, body{f.CopyBlocks(loop.Blocks, images), images})
	}
	block := func(in body, b *ir.Block) *ir.Block { return in.blocks[slices.Index(loop.Blocks, b)] }
	value := func(in body, v ir.Value) ir.Value {
		if image := in.images[v]; image != nil {
			return image
		}
		return v
	}
	for _, phi := range exit.To.Phis() {
		for _, copied := range bodies[1:] {
			phi.AddIncoming(value(copied, phi.Incoming(exit.From)), block(copied, exit.From))
		}
	}
	for _, phi := range header.Phis() {
		carried := phi.Incoming(latch)
		for i, from := range bodies {
			to := value(bodies[(i+1)%len(bodies)], phi).(*ir.Instr)
			to.RemoveIncoming(func(b *ir.Block) bool { return to != phi || b == latch })
			to.AddIncoming(value(from, carried), block(from, latch))
		}
	}
	for i, from := range bodies {
		back := block(from, latch).Term()
		back.ReplaceBlock(block(from, header), block(bodies[(i+1)%len(bodies)], header))
		if i < len(bodies)-1 {
			back.Attach("llvm.loop", nil)
		}
	}
}

// leaveThroughPhis makes the code after a loop use the loop's values through phis at its one exit.
func leaveThroughPhis(f *ir.Function, loop *ir.Loop, exit ir.Edge) {
	var phis []*ir.Instr
	outside := map[ir.Value]ir.Value{}
	for in := range f.Instrs() {
		if loop.Contains(in.Block) || in.Block == exit.To && in.Op == ir.OpPhi {
			continue
		}
		for i, arg := range in.Args {
			if !loop.Defines(arg) {
				continue
			}
			if outside[arg] == nil {
				phi := &ir.Instr{Op: ir.OpPhi, Typ: arg.Type(), Name: arg.(*ir.Instr).Name}
				phi.AddIncoming(arg, exit.From)
				phis, outside[arg] = append(phis, phi), phi
			}
			in.Args[i] = outside[arg]
		}
	}
	exit.To.Insert(0, phis...)
}
