package ir

import (
	"cmp"
	"slices"
)

// Fold returns a constant or an existing value that equals the instruction's result, or nil. It
// does no floating-point arithmetic, whose result depends on the rounding mode.
func Fold(in *Instr) Value {
	switch {
	case in.Op.IsBinary() && in.Typ.Scalar().IsInt():
		return foldBinary(in.Op, in.Args[0], in.Args[1])
	case in.Op.IsCast():
		return foldCast(in.Op, in.Args[0], in.Typ)
	}
	switch in.Op {
	case OpICmp:
		return foldCompare(in.Pred, in.Args[0], in.Args[1])
	case OpSelect:
		switch cond, x, y := in.Args[0], in.Args[1], in.Args[2]; {
		case cond == True || x == y:
			return x
		case cond == False:
			return y
		case x == True && y == False:
			return cond
		}
	case OpFreeze:
		if _, ok := IntValue(in.Args[0]); ok {
			return in.Args[0]
		}
	case OpGEP:
		nonzero := func(index Value) bool { return index != Zero(index.Type()) }
		if in.Typ == in.Args[0].Type() && !slices.ContainsFunc(in.Args[1:], nonzero) {
			return in.Args[0]
		}
	case OpExtractValue:
		return foldExtract(in.Args[0], in.Indices)
	}
	return nil
}

func foldExtract(aggregate Value, indices []int64) Value {
	const maxChain = 64
	for range maxChain {
		insert, ok := aggregate.(*Instr)
		switch {
		case !ok || insert.Op != OpInsertValue:
			return nil
		case slices.Equal(insert.Indices, indices):
			return insert.Args[1]
		case insert.Indices[0] == indices[0]:
			return nil
		}
		aggregate = insert.Args[0]
	}
	return nil
}

func foldBinary(op Op, x, y Value) Value {
	t := x.Type()
	a, xConst := IntValue(x)
	n, yConst := IntValue(y)
	if xConst && yConst && t.Bits <= 64 {
		if result, ok := evaluate(op, x.(Const), y.(Const)); ok {
			return Int(t, result)
		}
		return nil
	}
	if xConst && op.IsCommutative() {
		x, y, n, yConst = y, x, a, true
	}
	switch {
	case x == y && (op == OpSub || op == OpXor):
		return Zero(t)
	case x == y && (op == OpAnd || op == OpOr):
		return x
	case y == Zero(t) && (op == OpMul || op == OpAnd), yConst && n == 1 && (op == OpSRem || op == OpURem):
		return Zero(t)
	case y == Zero(t) && !op.IsDivision():
		return x
	case yConst && n == 1 && (op == OpMul || op == OpSDiv || op == OpUDiv), yConst && n == -1 && op == OpAnd:
		return x
	case yConst && n == -1 && op == OpOr:
		return y
	}
	return nil
}

func evaluate(op Op, x, y Const) (int64, bool) {
	if op.IsDivision() && y.Int == 0 || OpShl <= op && op <= OpAShr && y.Uint() >= uint64(x.typ.Bits) {
		return 0, false
	}
	switch op {
	case OpAdd:
		return x.Int + y.Int, true
	case OpSub:
		return x.Int - y.Int, true
	case OpMul:
		return x.Int * y.Int, true
	case OpSDiv:
		return x.Int / y.Int, true
	case OpSRem:
		return x.Int % y.Int, true
	case OpUDiv:
		return int64(x.Uint() / y.Uint()), true
	case OpURem:
		return int64(x.Uint() % y.Uint()), true
	case OpShl:
		return x.Int << y.Uint(), true
	case OpLShr:
		return int64(x.Uint() >> y.Uint()), true
	case OpAShr:
		return x.Int >> y.Uint(), true
	case OpAnd:
		return x.Int & y.Int, true
	case OpOr:
		return x.Int | y.Int, true
	case OpXor:
		return x.Int ^ y.Int, true
	}
	return 0, false
}

func foldCast(op Op, x Value, to *Type) Value {
	if x.Type() == to {
		return x
	}
	switch x := x.(type) {
	case Const:
		switch {
		case x.Kind == ConstInt && (op == OpTrunc || op == OpSExt):
			return Int(to, x.Int)
		case x.Kind == ConstInt && op == OpZExt && (x.Int >= 0 || x.typ.Bits < 64):
			return Int(to, int64(x.Uint()))
		case x.Kind == ConstInt && op == OpSIToFP && (to == Float || to == Double) && -1<<24 <= x.Int && x.Int <= 1<<24:
			return FloatConst(to, float64(x.Int))
		case x == Zero(x.typ) && (op == OpBitCast || op == OpPtrToInt || op == OpIntToPtr) && to.Sized():
			return Zero(to)
		}
	case *Instr:
		undone := op == OpTrunc && (x.Op == OpZExt || x.Op == OpSExt) || op == OpBitCast && x.Op == OpBitCast
		if undone && x.Args[0].Type() == to {
			return x.Args[0]
		}
	}
	return nil
}

func foldCompare(pred Pred, x, y Value) Value {
	a, xConst := IntValue(x)
	b, yConst := IntValue(y)
	var order int
	switch {
	case x == y && x.Type().IsScalar():
	case xConst && yConst && pred.IsUnsigned():
		order = cmp.Compare(uint64(a), uint64(b)) // sign extension keeps the unsigned order
	case xConst && yConst:
		order = cmp.Compare(a, b)
	case y == False && pred == NE, y == True && pred == EQ:
		return x
	default:
		return nil
	}
	switch pred {
	case EQ:
		return Bool(order == 0)
	case NE:
		return Bool(order != 0)
	case SLT, ULT:
		return Bool(order < 0)
	case SLE, ULE:
		return Bool(order <= 0)
	case SGT, UGT:
		return Bool(order > 0)
	}
	return Bool(order >= 0)
}
