package canon

// Integer sums, products and bitwise operations that wrap around may be regrouped freely. Their
// operands are sorted by loop depth and then by position, with the constants folded into one at
// the end, so that (a + i) + b and (b + a) + i become one value whose invariant part stands alone.
// A loop-carried operand goes last: s + a + b then reads s + (a + b), the shape of a reduction.
// Operations that promise not to overflow are left as they are, since the model needs the promise.

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/ir"
)

func regroupable(in *ir.Instr) bool {
	return in.Op.IsCommutative() && in.Typ.IsInt() && in.Typ != ir.I1 && in.Flags == 0
}

func reassociate(f *ir.Function) bool {
	g, uses := ir.NewCFG(f), useCounts(f)
	position, inner := map[ir.Value]int{}, map[*ir.Instr]bool{}
	for _, p := range f.Params {
		position[p] = len(position) + 1
	}
	for _, b := range g.Order {
		for _, in := range b.Instrs {
			position[in] = len(position) + 1
			for _, arg := range in.Args {
				if def := definedBy(arg, in.Op); def != nil && regroupable(in) && regroupable(def) && uses[def] == 1 && def.Block == b {
					inner[def] = true
				}
			}
		}
	}
	replaced := ir.Substitution{}
	for _, block := range g.Order {
		rewrite(block, func(b *ir.Builder, root *ir.Instr) bool {
			if !regroupable(root) || inner[root] {
				return true
			}
			leaves := treeLeaves(root, inner, nil)
			sorted := slices.SortedStableFunc(slices.Values(leaves), func(x, y ir.Value) int {
				return cmp.Or(cmp.Compare(rank(g, root, x), rank(g, root, y)), cmp.Compare(position[x], position[y]))
			})
			if len(leaves) < 3 || slices.Equal(leaves, sorted) {
				return true
			}
			replaced[root] = ir.Named(root.Name, combine(b, root.Op, sorted))
			return false
		})
	}
	f.Substitute(replaced)
	return len(replaced) > 0
}

func treeLeaves(in *ir.Instr, inner map[*ir.Instr]bool, leaves []ir.Value) []ir.Value {
	for _, arg := range in.Args {
		if def, ok := arg.(*ir.Instr); ok && inner[def] {
			leaves = treeLeaves(def, inner, leaves)
		} else {
			leaves = append(leaves, arg)
		}
	}
	return leaves
}

func rank(g *ir.CFG, root *ir.Instr, leaf ir.Value) int {
	const constant, carried = 1 << 29, 1 << 30
	in, ok := leaf.(*ir.Instr)
	switch {
	case isConst(leaf):
		return constant
	case !ok || in.Block == nil || g.LoopOf(in.Block) == nil:
		return 0
	case in.Op == ir.OpPhi && slices.Contains(in.Args, ir.Value(root)):
		return carried
	}
	return g.LoopOf(in.Block).Depth
}

// combine applies op from left to right, but first to neighbouring constants.
func combine(b *ir.Builder, op ir.Op, operands []ir.Value) ir.Value {
	result := operands[0]
	for i := 1; i < len(operands); i++ {
		next := operands[i]
		for ; isConst(next) && i+1 < len(operands) && isConst(operands[i+1]); i++ {
			next = b.Binary(op, 0, next, operands[i+1])
		}
		result = b.Binary(op, 0, result, next)
	}
	return result
}
