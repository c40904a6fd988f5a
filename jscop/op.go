package jscop

import (
	"cmp"
	"math/bits"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/isl"
)

// Type is a first-class LLVM type as LLVM spells it: "double", "i32". Every pointer is "ptr".
type Type string

// IsFloat reports whether t is a floating-point type.
func (t Type) IsFloat() bool { return floatBits[t] != 0 }

// IsInteger reports whether t is an integer type.
func (t Type) IsInteger() bool { return !t.IsFloat() && t != "ptr" && t.Bits() != 0 }

var floatBits = map[Type]int{
	"half": 16, "bfloat": 16, "float": 32, "double": 64, "x86_fp80": 80, "fp128": 128, "ppc_fp128": 128,
}

// Bits is the width of a number or of a pointer, taken as 64, and 0 for any other type.
func (t Type) Bits() int {
	if t == "ptr" {
		return 64
	}
	if digits, ok := strings.CutPrefix(string(t), "i"); ok {
		width, _ := strconv.Atoi(digits)
		return max(width, 0)
	}
	return floatBits[t]
}

// Bytes estimates the room that a value takes. Exact sizes come from the IR's data layout.
func (t Type) Bytes() int { return max((t.Bits()+7)/8, 1) }

// Opcode is one of the constants below, or the name of an LLVM instruction without
// side effects: arithmetic, a cast, "icmp", "fcmp", "select", "fneg" or "freeze".
type Opcode string

// The operations that are not plain LLVM instructions.
const (
	OpConst Opcode = "const" // Text is the literal, as in the IR
	OpInput Opcode = "input" // Text names one of the Scop's Inputs
	OpIndex Opcode = "index" // the value of Index, truncated to Type
	OpLoad  Opcode = "load"  // reads Access
	OpStore Opcode = "store" // writes Args[0] to Access; Type is that of the value
	OpCall  Opcode = "call"  // Text is the callee; an intrinsic has no type suffix ("llvm.fmuladd")
	// OpOpaque is code that only the IR describes, such as an unusual instruction or
	// a loop that depends on data. Text says what it is. The statement's accesses cover what it touches.
	OpOpaque Opcode = "opaque"
)

// IfChanged is a flag of a store that must not touch a cell which has the value already: the
// program may not have written it, so it may be read-only.
const IfChanged = "if_changed"

// An Op is one step of a statement's body. Its operands come earlier in the body.
// An Op never changes once its statement is built.
type Op struct {
	Name   string // unique within the statement; a pack mark refers to it
	Opcode Opcode
	Type   Type
	Args   []*Op
	Text   string   // see Opcode; for a comparison, the predicate
	Flags  []string // nsw, exact, fast and the like

	// When is an i1 that must be true for the operation to run. It is how a branch on
	// data is said. Where it is false, the result is undefined and a select passes it over.
	When *Op

	Index  isl.Aff // of the statement's iterators and the parameters
	Access int     // index into the statement's Accesses
	// Offset is an i64: the distance in bytes from the array's base. It is set if the access
	// relation does not give the one cell, as when a subscript depends on data.
	Offset *Op

	copyOf *Op
}

// Original returns the operation that [LowerPacks] copied this one from, or else the operation itself.
func (op *Op) Original() *Op { return cmp.Or(op.copyOf, op) }

// Operands returns everything that the operation uses: Args, Offset and When.
func (op *Op) Operands() []*Op {
	operands := slices.Clip(op.Args)
	for _, extra := range []*Op{op.Offset, op.When} {
		if extra != nil {
			operands = append(operands, extra)
		}
	}
	return operands
}

// TouchesMemory reports whether the operation is a load or a store.
func (op *Op) TouchesMemory() bool { return op.Opcode == OpLoad || op.Opcode == OpStore }

// vectorIntrinsics give the same bits in each lane of a vector as on scalars, without a library call.
var vectorIntrinsics = strings.Fields(`fmuladd fma fabs sqrt copysign minnum maxnum minimum maximum floor ceil
	trunc rint nearbyint smin smax umin umax abs ctpop ctlz cttz bswap fshl fshr sadd.sat uadd.sat ssub.sat usub.sat`)

// HasVectorForm reports whether one instruction can do the operation on a vector.
func (op *Op) HasVectorForm() bool {
	for _, operand := range append(op.Operands(), op) {
		if operand.Type == "ptr" || operand.Type.Bits() == 0 || operand.Type.Bits() > 64 {
			return false
		}
	}
	switch op.Opcode {
	case OpOpaque:
		return false
	case OpCall:
		name, isIntrinsic := strings.CutPrefix(op.Text, "llvm.")
		return isIntrinsic && slices.Contains(vectorIntrinsics, name)
	case OpLoad, OpStore:
		return op.Type == "i1" || bits.OnesCount(uint(op.Type.Bits())) == 1 && op.Type.Bits() >= 8
	default:
		return true
	}
}

// IsLibraryCall reports whether the operation calls a function that may set errno.
func (op *Op) IsLibraryCall() bool {
	return op.Opcode == OpCall && !strings.HasPrefix(op.Text, "llvm.")
}

// IsCheckedRoot reports whether the operation is the C library's square root, which is
// the processor's but for setting errno.
func (op *Op) IsCheckedRoot() bool {
	return op.Opcode == OpCall && (op.Text == "sqrt" && op.Type == "double" || op.Text == "sqrtf" && op.Type == "float")
}

// CanTrap reports whether the operation must not run unless the program runs it.
func (op *Op) CanTrap() bool {
	switch op.Opcode {
	case OpLoad, OpStore, OpOpaque, "sdiv", "udiv", "srem", "urem":
		return true
	default:
		return op.Opcode == OpCall && !op.HasVectorForm()
	}
}

// CanPack reports whether the operation may be part of a packed value: it always runs,
// and its result depends on nothing but its operands or the cell that it reads.
func (op *Op) CanPack() bool {
	switch op.Opcode {
	case OpStore, OpOpaque, OpIndex:
		return false
	default:
		return op.When == nil && op.Offset == nil && op.Type != "ptr" && (op.Opcode != OpCall || op.HasVectorForm())
	}
}

// WithoutConditions returns a copy of a statement in which the given operations always run.
func (s *Statement) WithoutConditions(ops []*Op) *Statement {
	c, copies := s.Clone(), map[*Op]*Op{}
	for i, op := range s.Body {
		copied := *op
		copied.copyOf, copied.When, copied.Offset, copied.Args = op.Original(), copies[op.When], copies[op.Offset], slices.Clone(op.Args)
		for j, arg := range op.Args {
			copied.Args[j] = copies[arg]
		}
		if slices.Contains(ops, op) {
			copied.When = nil
		}
		c.Body[i], copies[op] = &copied, &copied
	}
	return c
}
