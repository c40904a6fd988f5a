package canon

import "github.com/jscop/jscop/ir"

// fixSteps gives a plain step to a counter that stands still only when its loop ends. Rust's
// inclusive ranges count like that, so as not to overflow:
//
//	next = i + (i < n); if (i < n) goto again;
func fixSteps(f *ir.Function) {
	for _, block := range f.Blocks {
		for _, phi := range block.Phis() {
			for i, from := range phi.Blocks {
				next, branch := definedBy(phi.Args[i], ir.OpAdd, ir.OpSub), from.Term()
				if next == nil || next.Args[0] != phi || branch.Op != ir.OpCondBr || branch.Blocks[0] == branch.Blocks[1] {
					continue
				}
				if by := definedBy(next.Args[1], ir.OpZExt, ir.OpSExt); by != nil && implies(branch.Args[0], branch.Blocks[0] == block, by.Args[0], maxRounds) {
					b := ir.NewBuilder(from)
					phi.Args[i] = b.Binary(next.Op, next.Flags, phi, b.Cast(by.Op, ir.True, phi.Typ))
				}
			}
		}
	}
}

// implies reports whether a goal is true whenever a condition has the given value.
func implies(cond ir.Value, truth bool, goal ir.Value, effort int) bool {
	in := definedBy(cond, ir.OpICmp, ir.OpAnd, ir.OpOr, ir.OpSelect)
	either := func(x, y ir.Value) bool {
		return implies(x, truth, goal, effort/2) || implies(y, truth, goal, effort/2)
	}
	switch other := definedBy(goal, ir.OpICmp); {
	case cond == goal:
		return truth
	case in == nil || effort == 0:
		return false
	case in.Op == ir.OpICmp:
		return !truth && other != nil && other.Pred == in.Pred.Negated() && other.Args[0] == in.Args[0] && other.Args[1] == in.Args[1]
	case in.Op != ir.OpSelect:
		return truth == (in.Op == ir.OpAnd) && either(in.Args[0], in.Args[1])
	case truth:
		return in.Args[2] == ir.False && either(in.Args[0], in.Args[1])
	}
	return in.Args[1] == ir.True && either(in.Args[0], in.Args[2])
}
