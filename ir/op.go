package ir

import "strings"

// Op is the operation of an instruction. The comments give the operands (Args).
type Op uint8

// The operations.
const (
	OpUnknown Op = iota // carried as text; Args are the local values in it. It may do anything

	OpAdd // x, y, as for all up to OpFRem
	OpSub
	OpMul
	OpUDiv
	OpSDiv
	OpURem
	OpSRem
	OpShl
	OpLShr
	OpAShr
	OpAnd
	OpOr
	OpXor
	OpFAdd
	OpFSub
	OpFMul
	OpFDiv
	OpFRem

	OpTrunc // x, as for all up to OpFreeze
	OpZExt
	OpSExt
	OpFPTrunc
	OpFPExt
	OpFPToUI
	OpFPToSI
	OpUIToFP
	OpSIToFP
	OpPtrToInt
	OpIntToPtr
	OpBitCast
	OpAddrSpaceCast
	OpFNeg
	OpFreeze

	OpICmp           // x, y; Pred
	OpFCmp           // x, y; Pred
	OpSelect         // condition, then, else
	OpGEP            // base, indices...; Elem. See Layout.Offset
	OpExtractElement // vector, index
	OpInsertElement  // vector, element, index
	OpShuffle        // vector, vector, mask
	OpExtractValue   // aggregate; Indices
	OpInsertValue    // aggregate, element; Indices

	OpPhi        // Args[i] comes from Blocks[i]; a predecessor appears once for each edge
	OpAlloca     // count, if there is one; Elem, Align
	OpLoad       // address; Align. Atomic loads are OpUnknown
	OpStore      // value, address; Align. Atomic stores are OpUnknown
	OpCall       // arguments..., callee; Call
	OpLandingPad // carried as text

	OpRet         // value, if there is one
	OpBr          // nothing; Blocks[0]
	OpCondBr      // condition; Blocks are then, else
	OpSwitch      // value, cases...; Blocks[0] is the default, and Blocks[i] is taken for Args[i]
	OpInvoke      // as OpCall; Blocks are normal, unwind
	OpUnreachable // nothing
	OpUnknownExit // any other terminator, as text; its edges must not be split or redirected
)

var opNames = strings.Fields(`unknown add sub mul udiv sdiv urem srem shl lshr ashr and or xor
	fadd fsub fmul fdiv frem trunc zext sext fptrunc fpext fptoui fptosi uitofp sitofp ptrtoint
	inttoptr bitcast addrspacecast fneg freeze icmp fcmp select getelementptr extractelement
	insertelement shufflevector extractvalue insertvalue phi alloca load store call landingpad
	ret br br switch invoke unreachable unknown`)

// String returns LLVM's keyword.
func (op Op) String() string { return opNames[op] }

// IsBinary reports whether op is arithmetic on two operands.
func (op Op) IsBinary() bool { return OpAdd <= op && op <= OpFRem }

// IsCast reports whether op is a conversion.
func (op Op) IsCast() bool { return OpTrunc <= op && op <= OpAddrSpaceCast }

// IsTerminator reports whether op ends a block.
func (op Op) IsTerminator() bool { return op >= OpRet }

// IsDivision reports whether op is an integer division or remainder, which can trap.
func (op Op) IsDivision() bool { return OpUDiv <= op && op <= OpSRem }

// IsCommutative reports whether op's two operands may be swapped.
func (op Op) IsCommutative() bool {
	switch op {
	case OpAdd, OpMul, OpAnd, OpOr, OpXor, OpFAdd, OpFMul:
		return true
	}
	return false
}

// Flags are the keywords that follow an operation. Disjoint, NonNeg, SameSign and NUSW are too new
// for LLVM 14, so new code should have them only as a copy of the input's.
type Flags uint32

// The flags, in the order in which LLVM prints them.
const (
	InBounds Flags = 1 << iota
	NUSW
	NUW
	NSW
	Exact
	Disjoint
	NonNeg
	SameSign
	Volatile
	Reassoc
	NoNaN
	NoInf
	NoSignedZero
	AllowReciprocal
	Contract
	ApproxFunc

	// Fast is all the fast-math flags.
	Fast = Reassoc | NoNaN | NoInf | NoSignedZero | AllowReciprocal | Contract | ApproxFunc
)

var flagNames = strings.Fields(`inbounds nusw nuw nsw exact disjoint nneg samesign volatile
	reassoc nnan ninf nsz arcp contract afn`)

// Has reports whether all of the given flags are set.
func (f Flags) Has(all Flags) bool { return f&all == all }

// String spells the flags, with a space before each.
func (f Flags) String() string {
	var text strings.Builder
	for i, name := range flagNames {
		if flag := Flags(1) << i; f.Has(flag) && (flag&Fast == 0 || !f.Has(Fast)) {
			text.WriteString(" " + name)
		}
	}
	if f.Has(Fast) {
		text.WriteString(" fast")
	}
	return text.String()
}

// Pred is the predicate of a comparison, as LLVM spells it. Those of fcmp ("olt", "une") have no
// constants here.
type Pred string

// The predicates of icmp.
const (
	EQ  Pred = "eq"
	NE  Pred = "ne"
	SLT Pred = "slt"
	SLE Pred = "sle"
	SGT Pred = "sgt"
	SGE Pred = "sge"
	ULT Pred = "ult"
	ULE Pred = "ule"
	UGT Pred = "ugt"
	UGE Pred = "uge"
)

var (
	negatedPreds = map[Pred]Pred{
		EQ: NE, NE: EQ, SLT: SGE, SGE: SLT, SLE: SGT, SGT: SLE, ULT: UGE, UGE: ULT, ULE: UGT, UGT: ULE,
	}
	swappedPreds = map[Pred]Pred{
		EQ: EQ, NE: NE, SLT: SGT, SGT: SLT, SLE: SGE, SGE: SLE, ULT: UGT, UGT: ULT, ULE: UGE, UGE: ULE,
	}
)

// Negated returns the icmp predicate that holds exactly where p does not.
func (p Pred) Negated() Pred { return negatedPreds[p] }

// Swapped returns the icmp predicate that means p once the operands are swapped.
func (p Pred) Swapped() Pred { return swappedPreds[p] }

// IsUnsigned reports whether the icmp predicate orders its operands as unsigned numbers.
func (p Pred) IsUnsigned() bool { return p[0] == 'u' }
