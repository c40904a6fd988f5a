// Package canon brings a function into the form that SCoP detection expects, so that a front end's
// raw output and optimized IR look alike. The result computes exactly what the input does.
//
// In canonical form:
//   - local variables, and the fields of local structs, are SSA values named after their variable;
//   - small callees are inlined, and tail recursion is a loop;
//   - a loop that passes pointers around is written out until they are back in place;
//   - constant addresses are computed by instructions, and a constant operand stands on the right;
//   - equal values, and phis of equal values, are one value; nothing is unused or unreachable;
//   - no branch tests a flag whose value its predecessor has just fixed, as clang's clean-ups do;
//   - each loop has a preheader and one latch, and each of its exits is reached only from inside it.
//     Landing pads, and the edges of unknown terminators, are excepted.
//
// Loops are not rotated, counters keep their type and step, and stores are not forwarded to loads:
// scalar evolution sees through all of these, and the model is smaller without them.
//
// Each step takes time close to linear in the function, and is repeated a bounded number of times.
package canon

import (
	"slices"
	"sync"

	"github.com/jscop/jscop/ir"
)

// Canonicalizer canonicalizes the functions of one module, and remembers the callees that it has
// prepared for inlining. The zero value is ready, and goroutines may share it.
type Canonicalizer struct {
	// Keep, if set, picks functions that must not be inlined.
	Keep func(*ir.Global) bool

	callees sync.Map // calleeKey -> *callee
}

// Function brings f into canonical form.
func (c *Canonicalizer) Function(f *ir.Function) {
	prepare(f)
	if c.inlineCalls(f) {
		simplify(f)
	}
	if loopTailCalls(f) {
		simplify(f)
	}
	if narrowCounters(f) {
		simplify(f)
	}
	if reassociate(f) {
		simplify(f)
	}
	fixSteps(f)
	normalizeLoops(f)
	unrollRotations(f)
	sortBlocks(f)
}

// KeepBlocks does only what SCoP detection cannot do without. Blocks, loads and stores all stay.
func KeepBlocks(f *ir.Function) {
	removeUnreachable(f)
	expandExprs(f)
	normalizeLoops(f)
	sortBlocks(f)
}

// Clean tidies a function after code generation: it promotes stack slots, folds,
// merges equal values, hoists invariant arithmetic out of loops, and removes what is dead.
func Clean(f *ir.Function) {
	// One round does nearly all there is to do, and more would show in the time for a long function.
	removeUnreachable(f)
	for _, step := range steps {
		step(f)
	}
	normalizeLoops(f)
	hoistInvariants(f)
	simplifyValues(f)
	sortBlocks(f)
}

func prepare(f *ir.Function) {
	removeUnreachable(f)
	expandExprs(f)
	simplify(f)
}

// maxRounds bounds the repetition of steps that feed each other. Real functions settle in under ten.
const maxRounds = 24

// steps are the simplifications, each of which reports whether it changed the function. Each leaves
// no unreachable block.
var steps = []func(*ir.Function) bool{
	Promote, simplifyValues, foldBranches, mergeBlocks, bypassBlocks, threadJumps, hoistCongruent, formSelects,
}

func simplify(f *ir.Function) {
	removeUnreachable(f)
	for i, idle := 0, 0; i < maxRounds*len(steps) && idle < len(steps); i++ {
		if idle++; steps[i%len(steps)](f) {
			idle = 0
		}
	}
}

// sortBlocks puts the blocks in the order in which they run, keeping each loop together.
func sortBlocks(f *ir.Function) {
	g := ir.NewCFG(f)
	f.Blocks = f.Blocks[:0]
	var add func(blocks []*ir.Block, within *ir.Loop)
	add = func(blocks []*ir.Block, within *ir.Loop) {
		for _, b := range blocks {
			if loop := g.LoopOf(b); loop == within {
				f.Blocks = append(f.Blocks, b)
			} else if loop.Header == b && loop.Parent == within {
				add(loop.Blocks, loop)
			}
		}
	}
	add(g.Order, nil)
	for i, b := range f.Blocks {
		b.Index = i
	}
}

// rewrite gives edit each instruction of a block, with a builder that adds code in front of it.
// The instruction is dropped if edit returns false.
func rewrite(block *ir.Block, edit func(b *ir.Builder, in *ir.Instr) (keep bool)) {
	old := block.Instrs
	block.Instrs = make([]*ir.Instr, 0, len(old))
	b := ir.NewBuilder(block)
	var records []*ir.DebugRecord
	for _, in := range old {
		b.Loc = in.Loc
		keep := edit(b, in)
		if len(records) > 0 {
			in.Debug, records = append(records, in.Debug...), nil
		}
		if keep {
			block.Instrs = append(block.Instrs, in)
		} else {
			records, in.Debug, in.Block = in.Debug, nil, nil
		}
	}
}

// expandExprs turns constant expressions into instructions.
func expandExprs(f *ir.Function) {
	var expand func(b *ir.Builder, v ir.Value) ir.Value
	expand = func(b *ir.Builder, v ir.Value) ir.Value {
		e, ok := v.(*ir.Expr)
		if !ok {
			return v
		}
		in := e.Instr()
		for i, arg := range in.Args {
			in.Args[i] = expand(b, arg)
		}
		return b.Insert(in)
	}
	for _, block := range f.Blocks {
		rewrite(block, func(b *ir.Builder, in *ir.Instr) bool {
			args := in.Args
			switch {
			case in.Op == ir.OpPhi || in.Op == ir.OpShuffle || in.Op == ir.OpSwitch:
				args = nil
			case in.Call != nil && isTransfer(in):
				args = in.CallArgs()
			case in.Call != nil: // some intrinsics insist on constants, and inlining expands the rest
				args = nil
			}
			for i, arg := range args {
				args[i] = expand(b, arg)
			}
			return true
		})
	}
	// What phis take is computed once, in the entry block.
	entry, expanded := ir.NewBuilder(f.Entry()), map[*ir.Expr]ir.Value{}
	for _, block := range f.Blocks {
		for _, phi := range block.Phis() {
			for i, arg := range phi.Args {
				if e, ok := arg.(*ir.Expr); ok {
					if expanded[e] == nil {
						expanded[e] = expand(entry, e)
					}
					phi.Args[i] = expanded[e]
				}
			}
		}
	}
}

// definedBy returns v as an instruction if it has one of the given operations, and else nil.
func definedBy(v ir.Value, ops ...ir.Op) *ir.Instr {
	if in, ok := v.(*ir.Instr); ok && slices.Contains(ops, in.Op) {
		return in
	}
	return nil
}

// useCounts returns how often each instruction is used.
func useCounts(f *ir.Function) map[*ir.Instr]int {
	counts := make(map[*ir.Instr]int, f.Size())
	for in := range f.Instrs() {
		for _, arg := range in.Args {
			if def, ok := arg.(*ir.Instr); ok {
				counts[def]++
			}
		}
	}
	return counts
}

func isLifetime(in *ir.Instr) bool {
	name := in.Intrinsic()
	return name == "lifetime.start" || name == "lifetime.end"
}

// isTransfer reports whether in calls memcpy, memmove or memset.
func isTransfer(in *ir.Instr) bool {
	name := in.Intrinsic()
	return in.Op == ir.OpCall && (name == "memcpy" || name == "memmove" || name == "memset")
}
