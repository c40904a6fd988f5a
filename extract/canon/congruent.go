package canon

// A phi is congruent if its incoming values are different instructions that compute the same
// expression from the same leaves, as when both arms of a branch end in their own i + 1. Scalar
// evolution would see a data-dependent choice. The expression is computed once instead, at the end
// of the block that dominates the phi, and stands for the phi and for all the copies.

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

// maxCongruent bounds the number of instructions that are compared for one phi.
const maxCongruent = 64

func hoistCongruent(f *ir.Function) bool {
	var g *ir.CFG
	replaced := ir.Substitution{}
	for _, b := range f.Blocks {
		for _, phi := range b.Phis() {
			first, ok := phi.Args[0].(*ir.Instr)
			alike := func(v ir.Value) bool { in, ok := v.(*ir.Instr); return ok && in.Op == first.Op }
			if !ok || len(phi.Args) < 2 || !first.IsSpeculatable() || !all(phi.Args, alike) {
				continue
			}
			if g == nil {
				g = ir.NewCFG(f)
			}
			h := &hoister{cfg: g, to: g.Idom(b), fuel: maxCongruent}
			if !closesCycle(g, b) && all(phi.Args[1:], func(v ir.Value) bool { return h.congruent(first, v) }) {
				replaced[phi] = h.hoist(first)
			}
		}
	}
	f.Substitute(replaced)
	if len(replaced) > 0 {
		removeDead(f)
	}
	return len(replaced) > 0
}

type hoister struct {
	cfg  *ir.CFG
	to   *ir.Block
	fuel int
}

// available reports whether v can be used at the end of the block that receives the expression.
func (h *hoister) available(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return !ok || h.cfg.Dominates(in.Block, h.to) && in != h.to.Term()
}

func (h *hoister) congruent(x, y ir.Value) bool {
	if x == y && h.available(x) {
		return true
	}
	p, _ := x.(*ir.Instr)
	q, _ := y.(*ir.Instr)
	if h.fuel--; p == nil || q == nil || h.fuel < 0 || !p.IsSpeculatable() || !sameOperation(p, q) {
		return false
	}
	if slices.EqualFunc(p.Args, q.Args, h.congruent) {
		return true
	}
	return p.Op.IsCommutative() && h.congruent(p.Args[0], q.Args[1]) && h.congruent(p.Args[1], q.Args[0])
}

// hoist computes v in the dominating block. Value numbering then finds that the copies equal it.
func (h *hoister) hoist(v ir.Value) ir.Value {
	if h.available(v) {
		return v
	}
	c := v.(*ir.Instr).Clone()
	c.MapOperands(h.hoist)
	return ir.NewBuilder(h.to).Insert(c)
}
