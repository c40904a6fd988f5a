package canon

import "github.com/jscop/jscop/ir"

// simplify returns a simpler value that equals in, built with b if need be, or nil. It may also
// rewrite in where it stands.
func (n *numberer) simplify(b *ir.Builder, in *ir.Instr) ir.Value {
	if v := ir.Fold(in); v != nil {
		return v
	}
	if (in.Op.IsCommutative() && in.Typ.IsInt() || in.Op == ir.OpICmp) && isConst(in.Args[0]) && !isConst(in.Args[1]) {
		in.Args[0], in.Args[1], in.Pred, n.changed = in.Args[1], in.Args[0], in.Pred.Swapped(), true
	}
	switch in.Op {
	case ir.OpAdd, ir.OpSub:
		return simplifySum(b, in)
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return simplifyLogic(b, in)
	case ir.OpZExt, ir.OpSExt, ir.OpBitCast:
		if inner := definedBy(in.Args[0], in.Op, ir.OpZExt); inner != nil && (inner.Op == in.Op || in.Op == ir.OpSExt) {
			return b.Cast(inner.Op, inner.Args[0], in.Typ)
		}
	case ir.OpTrunc:
		return simplifyTrunc(b, in)
	case ir.OpICmp:
		return simplifyCompare(b, in)
	case ir.OpExtractElement:
		return insertedLane(in.Args[0], in.Args[1])
	case ir.OpLoad:
		return n.loadOfSelect(b, in)
	case ir.OpCall:
		if name := in.Intrinsic(); name == "expect" || name == "expect.with.probability" {
			return in.Args[0]
		}
	case ir.OpCondBr:
		if not := definedBy(in.Args[0], ir.OpXor); not != nil && not.Args[1] == ir.True {
			in.Args[0], in.Blocks[0], in.Blocks[1], n.changed = not.Args[0], in.Blocks[1], in.Blocks[0], true
			in.Attach("prof", nil)
		}
	}
	return nil
}

func isConst(v ir.Value) bool {
	_, ok := v.(ir.Const)
	return ok
}

// addend returns c if in computes x + c or x - (-c).
func addend(in *ir.Instr) (int64, bool) {
	c, ok := ir.IntValue(in.Args[1])
	if in.Op == ir.OpSub {
		c = -c
	}
	const small = 1 << 30
	return c, ok && -small < c && c < small
}

// simplifySum gathers constants, (x + 2) - 1, where that keeps the promise of no signed overflow.
func simplifySum(b *ir.Builder, in *ir.Instr) ir.Value {
	inner := definedBy(in.Args[0], ir.OpAdd, ir.OpSub)
	if inner == nil || inner.Flags != in.Flags || in.Flags.Has(ir.NUW) {
		return nil
	}
	c, ok := addend(in)
	d, innerOK := addend(inner)
	if sum := ir.Int(in.Typ, c+d); ok && innerOK && sum.Int == c+d {
		return b.Add(in.Flags, inner.Args[0], sum)
	}
	return nil
}

// widenedBool returns the i1 of which v is a zero extension, or nil.
func widenedBool(v ir.Value) ir.Value {
	if zext := definedBy(v, ir.OpZExt); zext != nil && zext.Args[0].Type() == ir.I1 {
		return zext.Args[0]
	}
	if c, ok := ir.IntValue(v); ok && (c == 0 || c == 1) && v.Type() != ir.I1 {
		return ir.Bool(c == 1)
	}
	return nil
}

func simplifyLogic(b *ir.Builder, in *ir.Instr) ir.Value {
	if x, y := widenedBool(in.Args[0]), widenedBool(in.Args[1]); x != nil && y != nil {
		return b.Cast(ir.OpZExt, b.Binary(in.Op, 0, x, y), in.Typ)
	}
	if compare := definedBy(in.Args[0], ir.OpICmp); compare != nil && in.Op == ir.OpXor && in.Args[1] == ir.True {
		return b.ICmp(compare.Pred.Negated(), compare.Args[0], compare.Args[1])
	}
	return nil
}

// simplifyCompare undoes C's detours through int: (int)flag != 0, (c ? 1 : 0) == 0.
func simplifyCompare(b *ir.Builder, in *ir.Instr) ir.Value {
	var cond, ifTrue, ifFalse ir.Value
	x := in.Args[0]
	if _, ok := ir.IntValue(in.Args[1]); !ok || isConst(x) {
		return nil
	}
	if choice := definedBy(x, ir.OpSelect); choice != nil {
		cond, ifTrue, ifFalse = choice.Args[0], choice.Args[1], choice.Args[2]
	} else if cond = widenedBool(x); cond != nil {
		ifTrue, ifFalse = ir.Int(x.Type(), 1), ir.Zero(x.Type())
	}
	if !isConst(ifTrue) || !isConst(ifFalse) {
		return nil
	}
	outcome := func(v ir.Value) ir.Value {
		return ir.Fold(&ir.Instr{Op: ir.OpICmp, Pred: in.Pred, Typ: ir.I1, Args: []ir.Value{v, in.Args[1]}})
	}
	switch yes, no := outcome(ifTrue), outcome(ifFalse); {
	case yes == nil || no == nil:
		return nil
	case yes == no:
		return yes
	case yes == ir.True:
		return cond
	}
	return b.Not(cond)
}

// simplifyTrunc takes a field back out of an integer that was put together to pass a small struct.
func simplifyTrunc(b *ir.Builder, in *ir.Instr) ir.Value {
	packed, from := in.Args[0], 0
	if !in.Typ.IsInt() {
		return nil
	}
	if ext := definedBy(packed, ir.OpZExt, ir.OpSExt); ext != nil && ext.Args[0].Type().Bits < in.Typ.Bits {
		return b.Cast(ext.Op, ext.Args[0], in.Typ)
	}
	if shift := definedBy(packed, ir.OpLShr); shift != nil {
		by, ok := ir.IntValue(shift.Args[1])
		if !ok || by < 0 || by >= int64(shift.Typ.Bits) {
			return nil
		}
		packed, from = shift.Args[0], int(by)
	}
	var found ir.Value
	for parts, rest := 0, packed; rest != nil; parts++ {
		part := rest
		if or := definedBy(rest, ir.OpOr); or != nil && parts < maxPieces {
			rest, part = or.Args[0], or.Args[1]
		} else {
			rest = nil
		}
		switch field, at := packedField(part); {
		case field == nil:
			return nil
		case at == from && field.Type() == in.Typ && found == nil:
			found = field
		case at < from+in.Typ.Bits && from < at+field.Type().Bits:
			return nil
		}
	}
	if from+in.Typ.Bits > packed.Type().Bits {
		return nil
	}
	if frozen := definedBy(found, ir.OpFreeze); frozen != nil && !ir.IsUndefined(frozen.Args[0]) && frozen.Name == packedName {
		return frozen.Args[0]
	}
	return found
}

// packedName marks the freezes that splitting adds. The field had none before it was packed, so
// it needs none once it is taken out again.
const packedName = "jscop.field"

// packedField matches zext(field) << at.
func packedField(v ir.Value) (field ir.Value, at int) {
	if shift := definedBy(v, ir.OpShl); shift != nil {
		by, ok := ir.IntValue(shift.Args[1])
		if !ok || by < 0 || by >= int64(shift.Typ.Bits) {
			return nil, 0
		}
		v, at = shift.Args[0], int(by)
	}
	if zext := definedBy(v, ir.OpZExt); zext != nil {
		return zext.Args[0], at
	}
	return nil, 0
}

// insertedLane returns what was inserted into a vector at a constant lane, or nil.
func insertedLane(vector, lane ir.Value) ir.Value {
	want, ok := ir.IntValue(lane)
	for depth := 0; ok && depth < maxPieces; depth++ {
		insert := definedBy(vector, ir.OpInsertElement)
		if insert == nil {
			break
		}
		var at int64
		if at, ok = ir.IntValue(insert.Args[2]); ok && at == want {
			return insert.Args[1]
		}
		vector = insert.Args[0]
	}
	return nil
}

// loadOfSelect turns *(c ? p : q), which is what std::min gives, into c ? *p : *q, if both can be
// read. That frees a slot from having its address taken.
func (n *numberer) loadOfSelect(b *ir.Builder, load *ir.Instr) ir.Value {
	choice := definedBy(load.Args[0], ir.OpSelect)
	if choice == nil || load.Flags.Has(ir.Volatile) || !load.Typ.IsScalar() {
		return nil
	}
	layout := n.cfg.Func.Module.Layout
	size := layout.StoreSize(load.Typ)
	// alignment is 0 for an address that is not known to be readable.
	alignment := func(address ir.Value) int64 {
		if alloca := definedBy(address, ir.OpAlloca); alloca != nil && isSlot(alloca) && layout.Size(alloca.Elem) >= size {
			return alloca.Align
		}
		if earlier := n.accessed[address]; earlier != nil && layout.StoreSize(earlier.AccessType()) >= size {
			return earlier.Align
		}
		return 0
	}
	align := min(load.Align, alignment(choice.Args[1]), alignment(choice.Args[2]))
	if align == 0 {
		return nil
	}
	n.accessed[choice] = load
	read := func(address ir.Value) ir.Value {
		in := b.Load(load.Typ, address, align)
		in.Attach("tbaa", load.Attached("tbaa"))
		return in
	}
	return b.Select(choice.Args[0], read(choice.Args[1]), read(choice.Args[2]))
}
