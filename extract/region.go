package extract

import (
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// MaxParameter bounds the magnitude of every [Parameter]. The model takes it for granted, so
// that 64-bit index arithmetic needs no assumptions of its own, and the guard must check it.
const MaxParameter = 1 << 40

// A Region is a SCoP together with its place in a function.
//
//	Before -> Entry -> ... -> Exiting -> After
//
// Before ends in a jump to Entry, and Exiting in a jump to After; no other edge leads to Entry or
// After. Any other edge that leaves the region is an error path, which an assumption rules out.
// A guard goes at the end of Before, and new code joins at After. The regions of a function share
// no block, and may be generated in any order.
//
// Every ir.Value named here is available at the end of Before, or is the Instr of a [Hoist] and
// stands for its copy. Any of them may be poison where the original would not have used it.
type Region struct {
	Scop     *jscop.Scop
	Function *ir.Function

	Before, Entry, Exiting, After *ir.Block
	// Blocks are those from Entry to Exiting.
	Blocks []*ir.Block
	// Loops is the number of the function's loops that lie in the region.
	Loops int

	// Guard lists what to do before new code may run, in order. A step uses only parameters that
	// earlier steps have made available, and must not run if an earlier check has failed.
	// Its checks are the Scop's Assumptions.
	Guard []Step

	Parameters map[string]Parameter
	Inputs     map[string]ir.Value
	Arrays     map[string]Array // all of the Scop's but Effects
	LiveOuts   []LiveOut
	// Hints has, for each statement, those of the loop behind each of its iterators.
	Hints map[string][]Hint

	origins  map[*jscop.Op]*ir.Instr
	bodies   map[*jscop.Op]*ir.Function
	overlaps map[[2]string]bool
}

// A Parameter says how to compute a parameter of the Scop, as an i64.
type Parameter struct {
	// Value is an integer of at most 64 bits, which is sign-extended unless Unsigned is set.
	Value    ir.Value
	Unsigned bool
	// If From is set, Value and From are pointers, and the parameter is Value - From in bytes.
	From ir.Value
	// If Value is nil, the parameter is the product of these others, which must not overflow.
	Product []string
	// Or else it is Dividend / Divisor, rounded down. If Divisor is not positive, any value will do.
	Dividend, Divisor isl.Aff
}

// Operands returns the other parameters that this one is computed from.
func (p Parameter) Operands() []string {
	names := slices.Clone(p.Product)
	for _, a := range []isl.Aff{p.Dividend, p.Divisor} {
		a.Mentions(func(v isl.Var) bool {
			if v.Kind == isl.KindParam {
				names = append(names, v.Name)
			}
			return false
		})
	}
	return names
}

// A Step of a guard is either a Hoist or a Check.
type Step struct {
	Hoist *Hoist
	Check *Check
}

// A Hoist runs a copy of one of the region's instructions in front of it: a load, or a pure
// operation. Each operand is available there or has been hoisted earlier.
type Hoist struct {
	Instr *ir.Instr
	// Originals are the region's instructions that Instr is a copy of.
	Originals []*ir.Instr
	// When holds the parameter values for which the copy may run. For others its result is zero.
	// It has no value if the copy may always run.
	When isl.Set
	// Clobbers names the written arrays that might overlap the cell that a load reads.
	// Where When holds, the guard must check that they do not.
	Clobbers []string
}

// A Check is an assumption. If Holds has no value, it says that wherever Where holds,
// NonNegative is at least zero.
type Check struct {
	jscop.Assumption
	Where       isl.Set
	NonNegative Polynomial
}

// A Polynomial is a sum of products of expressions over the parameters. The empty sum is zero.
type Polynomial [][]isl.Aff

// An Array says where the cells of one of the Scop's arrays are.
type Array struct {
	// Cell [0, ..., 0] lies Offset bytes after Base. A Local or Result scalar has no Base.
	Base   ir.Value
	Offset Polynomial
	// Element is the type of a cell, and CellBytes the distance between neighbours in the innermost
	// dimension. A load or store may have another type; if its size differs too, its Op has an Offset.
	Element   *ir.Type
	CellBytes int64
}

// A LiveOut is a value of the region that is used after it.
type LiveOut struct {
	// Phi stands in After, and has its value for the edge from Exiting. All later uses go through it.
	Phi *ir.Instr
	// Scalar names the Result that holds the value when new code has run. The region writes it
	// before any read, so it needs no value on entry. If Scalar is empty, the value is Value.
	Scalar string
	Value  ir.Value
}

// Origin returns the instruction that an operation of a statement's body stands for, or nil if
// there is none, as for the load of a scalar. It gives the source location, alignment, metadata and
// callee. Flags are to be taken from the operation, which may have fewer.
//
// An OpOpaque is a copy of its origin whose operands are the operation's Args, followed by
// the callee if it is a call.
func (r *Region) Origin(op *jscop.Op) *ir.Instr { return r.origins[op] }

// Body returns the code of an OpOpaque that is a loop, and nil for any other operation. Its parameters
// stand for the operation's Args, and its last block returns the result.
func (r *Region) Body(op *jscop.Op) *ir.Function { return r.bodies[op] }

// MayOverlap reports whether two of the Scop's Memory arrays might share bytes, for all that the IR
// says. If so, and one is written, the guard must check that they do not; the extracted accesses
// of both are then bounded.
func (r *Region) MayOverlap(a, b string) bool {
	return r.overlaps[[2]string{min(a, b), max(a, b)}]
}
