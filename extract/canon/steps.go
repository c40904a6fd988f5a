package canon

// Counters whose constant step an optimizer or a library has hidden.

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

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

// narrowCounters restores a short or char counter that LLVM 14 keeps in an int, where it steps by
// ((i << 16) + (step << 16)) >> 16.
func narrowCounters(f *ir.Function) bool {
	replaced := ir.Substitution{}
	for _, block := range f.Blocks {
		for _, phi := range slices.Clone(block.Phis()) {
			back := slices.IndexFunc(phi.Args, func(v ir.Value) bool { return definedBy(v, ir.OpAShr) != nil })
			if len(phi.Args) != 2 || back < 0 {
				continue
			}
			wide := definedBy(phi.Args[back], ir.OpAShr)
			t, step := narrowStep(phi, wide)
			start, ok := ir.IntValue(phi.Args[1-back])
			if t == nil || !ok || ir.Int(t, start).Int != start {
				continue
			}
			counter := ir.NewBuilder(block).Insert(&ir.Instr{Op: ir.OpPhi, Typ: t, Name: phi.Name})
			next := &ir.Instr{Op: ir.OpAdd, Typ: t, Args: []ir.Value{counter, ir.Int(t, step)}}
			widened := &ir.Instr{Op: ir.OpSExt, Typ: phi.Typ, Args: []ir.Value{counter}}
			counter.AddIncoming(ir.Int(t, start), phi.Blocks[1-back])
			counter.AddIncoming(next, phi.Blocks[back])
			block.Insert(len(block.Phis()), next)
			block.Insert(len(block.Phis()), widened)
			wide.Op, wide.Flags, wide.Args, replaced[phi] = ir.OpSExt, 0, []ir.Value{next}, widened
		}
	}
	f.Substitute(replaced)
	return len(replaced) > 0
}

// narrowStep returns the type and step of the counter that a shift to the right advances, or nil.
func narrowStep(phi, wide *ir.Instr) (*ir.Type, int64) {
	shift, _ := ir.IntValue(wide.Args[1])
	sum, bits := definedBy(wide.Args[0], ir.OpAdd), phi.Typ.Bits-int(shift)
	if sum == nil || shift <= 0 || bits != 8 && bits != 16 || phi.Block.Instrs[len(phi.Block.Phis())].Op == ir.OpLandingPad {
		return nil, 0
	}
	step, ok := ir.IntValue(sum.Args[1])
	if raised := definedBy(sum.Args[0], ir.OpShl); !ok || raised == nil || raised.Args[0] != phi || raised.Args[1] != wide.Args[1] {
		return nil, 0
	}
	return ir.IntType(bits), step >> shift
}
