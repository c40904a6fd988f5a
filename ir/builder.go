package ir

import "slices"

// Builder adds instructions to the end of a block, or before its terminator if it has one. Methods
// that return a Value fold constants and identities, and may add nothing. Arithmetic works on
// scalars and vectors alike. Pointers of any type are accepted wherever an address is needed.
type Builder struct {
	Block *Block
	Loc   *Node // the !dbg of new instructions
}

// NewBuilder returns a builder that adds to b.
func NewBuilder(b *Block) *Builder { return &Builder{Block: b} }

func (b *Builder) module() *Module { return b.Block.Func.Module }

// NewBlock adds an empty block to the function. The builder stays where it is.
func (b *Builder) NewBlock(name string) *Block { return b.Block.Func.NewBlock(name) }

// Named names v, if it is an instruction without a name, and returns it.
func Named[V Value](name string, v V) V {
	if in, ok := Value(v).(*Instr); ok && in.Name == "" {
		in.Name = name
	}
	return v
}

// Insert adds an instruction as it is, but for its location if it has none.
func (b *Builder) Insert(in *Instr) *Instr {
	if in.Loc == nil {
		in.Loc = b.Loc
	}
	switch {
	case in.Op.IsTerminator():
		b.Block.SetTerm(in)
	case in.Op == OpPhi:
		b.Block.Insert(len(b.Block.Phis()), in)
	case b.Block.Term() != nil:
		b.Block.Insert(len(b.Block.Instrs)-1, in)
	default:
		b.Block.Append(in)
	}
	return in
}

// Emit adds an instruction unless [Fold] knows its value.
func (b *Builder) Emit(in *Instr) Value {
	if v := Fold(in); v != nil {
		return v
	}
	return b.Insert(in)
}

// Binary computes x op y.
func (b *Builder) Binary(op Op, flags Flags, x, y Value) Value {
	return b.Emit(&Instr{Op: op, Flags: flags, Typ: x.Type(), Args: []Value{x, y}})
}

// Add computes the integer x + y.
func (b *Builder) Add(flags Flags, x, y Value) Value { return b.Binary(OpAdd, flags, x, y) }

// Sub computes the integer x - y.
func (b *Builder) Sub(flags Flags, x, y Value) Value { return b.Binary(OpSub, flags, x, y) }

// Mul computes the integer x * y.
func (b *Builder) Mul(flags Flags, x, y Value) Value { return b.Binary(OpMul, flags, x, y) }

// And computes the bitwise x & y.
func (b *Builder) And(x, y Value) Value { return b.Binary(OpAnd, 0, x, y) }

// Or computes the bitwise x | y.
func (b *Builder) Or(x, y Value) Value { return b.Binary(OpOr, 0, x, y) }

// Not flips all bits of x.
func (b *Builder) Not(x Value) Value { return b.Binary(OpXor, 0, x, Int(x.Type(), -1)) }

// Unary computes OpFNeg or OpFreeze.
func (b *Builder) Unary(op Op, flags Flags, x Value) Value {
	return b.Emit(&Instr{Op: op, Flags: flags, Typ: x.Type(), Args: []Value{x}})
}

// ICmp compares integers or pointers.
func (b *Builder) ICmp(pred Pred, x, y Value) Value {
	return b.Emit(&Instr{Op: OpICmp, Pred: pred, Typ: x.Type().WithScalar(I1), Args: []Value{x, b.Convert(y, x.Type())}})
}

// FCmp compares floats.
func (b *Builder) FCmp(pred Pred, flags Flags, x, y Value) Value {
	return b.Emit(&Instr{Op: OpFCmp, Pred: pred, Flags: flags, Typ: x.Type().WithScalar(I1), Args: []Value{x, y}})
}

// Select chooses x where cond holds, and else y.
func (b *Builder) Select(cond, x, y Value) Value {
	return b.Emit(&Instr{Op: OpSelect, Typ: x.Type(), Args: []Value{cond, x, y}})
}

// Cast applies a conversion.
func (b *Builder) Cast(op Op, x Value, to *Type) Value {
	return b.Emit(&Instr{Op: op, Typ: to, Args: []Value{x}})
}

// Convert brings x to a type in the obvious way: integers are sign-extended or truncated, pointers
// and integers are turned into each other, and anything else keeps its bits.
func (b *Builder) Convert(x Value, to *Type) Value {
	op := OpBitCast
	switch s, t := x.Type().Scalar(), to.Scalar(); {
	case s.IsInt() && t.IsInt() && x.Type().Len == to.Len && s.Bits < t.Bits:
		op = OpSExt
	case s.IsInt() && t.IsInt() && x.Type().Len == to.Len && s.Bits > t.Bits:
		op = OpTrunc
	case s.IsPointer() && t.IsInt():
		op = OpPtrToInt
	case s.IsInt() && t.IsPointer():
		op = OpIntToPtr
	case s.IsPointer() && t.IsPointer() && s.AddrSpace != t.AddrSpace:
		op = OpAddrSpaceCast
	}
	return b.Cast(op, x, to)
}

// Phi adds a phi at the top of the block. Fill it with [Instr.AddIncoming].
func (b *Builder) Phi(t *Type, name string) *Instr {
	return b.Insert(&Instr{Op: OpPhi, Typ: t, Name: name})
}

// Br ends the block with a jump. Like the other terminators it replaces any that is there.
func (b *Builder) Br(to *Block) *Instr { return b.Insert(Jump(to)) }

// CondBr ends the block with a branch. Both edges exist even if cond is constant.
func (b *Builder) CondBr(cond Value, then, otherwise *Block) *Instr {
	return b.Insert(&Instr{Op: OpCondBr, Typ: Void, Args: []Value{cond}, Blocks: []*Block{then, otherwise}})
}

// Ret ends the block with a return of no value or one.
func (b *Builder) Ret(result ...Value) *Instr {
	return b.Insert(&Instr{Op: OpRet, Typ: Void, Args: result})
}

// Alloca reserves a stack slot in the function's entry block. An alignment of 0 means the ABI's.
func (b *Builder) Alloca(t *Type, align int64, name string) *Instr {
	m := b.module()
	in := &Instr{Op: OpAlloca, Name: name, Typ: m.PointerTo(t), Elem: t, Align: b.align(t, align)}
	b.Block.Func.Entry().Insert(0, in)
	return in
}

func (b *Builder) align(t *Type, align int64) int64 {
	if align == 0 {
		return b.module().Layout.Align(t.Scalar())
	}
	return align
}

// PointerTo makes an address, or a vector of them, point to t. Only typed pointers need that.
func (b *Builder) PointerTo(t *Type, address Value) Value {
	old := address.Type().Scalar()
	if old.Elem == nil {
		return address
	}
	return b.Cast(OpBitCast, address, address.Type().WithScalar(typedPointer(t, old.AddrSpace)))
}

// Offset adds a number of bytes to an address; flags is InBounds or 0. A vector of offsets gives a
// vector of addresses.
func (b *Builder) Offset(flags Flags, address, bytes Value) Value {
	return b.Index(flags, I8, address, bytes)
}

// Index is Offset in units of the size of elem.
func (b *Builder) Index(flags Flags, elem *Type, address, index Value) Value {
	address = b.PointerTo(elem, address)
	t := address.Type()
	if index.Type().IsVector() {
		t = index.Type().WithScalar(t.Scalar())
	}
	return b.Emit(&Instr{Op: OpGEP, Flags: flags, Typ: t, Elem: elem, Args: []Value{address, index}})
}

// Load reads a value of type t. An alignment of 0 means that of t, or of a vector's element.
func (b *Builder) Load(t *Type, address Value, align int64) *Instr {
	return b.Insert(&Instr{Op: OpLoad, Typ: t, Args: []Value{b.PointerTo(t, address)}, Align: b.align(t, align)})
}

// Store writes v. The alignment is as for Load.
func (b *Builder) Store(v, address Value, align int64) *Instr {
	t := v.Type()
	return b.Insert(&Instr{Op: OpStore, Typ: Void, Args: []Value{v, b.PointerTo(t, address)}, Align: b.align(t, align)})
}

// Atomic applies the atomicrmw operation ("add", "xchg") to the integer at an address, and returns
// the old value. It orders no other access.
func (b *Builder) Atomic(operation string, address, v Value) *Instr {
	address = b.PointerTo(v.Type(), address)
	return b.Insert(&Instr{Typ: v.Type(), Args: []Value{address, v}, text: []piece{
		{"atomicrmw " + operation + " " + address.Type().text + " ", 0, -1},
		{", " + v.Type().text + " ", 1, -1},
		{" monotonic", -1, -1},
	}})
}

// Splat returns the vector of n lanes that all hold x.
func (b *Builder) Splat(n int, x Value) Value {
	if c, ok := x.(Const); ok {
		return SplatConst(n, c)
	}
	none := Poison(VectorOf(n, x.Type()))
	return b.Shuffle(b.InsertElement(none, x, 0), nil, make([]int, n))
}

// ExtractElement returns one lane.
func (b *Builder) ExtractElement(vector Value, lane int) Value {
	return b.Emit(&Instr{Op: OpExtractElement, Typ: vector.Type().Elem, Args: []Value{vector, Int(I64, int64(lane))}})
}

// InsertElement returns vector with x in one lane.
func (b *Builder) InsertElement(vector, x Value, lane int) Value {
	return b.Emit(&Instr{Op: OpInsertElement, Typ: vector.Type(), Args: []Value{vector, x, Int(I64, int64(lane))}})
}

// Shuffle picks lanes from x followed by y, which may be nil. A negative lane gives an undefined one.
func (b *Builder) Shuffle(x, y Value, lanes []int) Value {
	if y == nil {
		y = Poison(x.Type())
	}
	mask := make([]Const, len(lanes))
	identity := int64(len(lanes)) == x.Type().Len
	for i, lane := range lanes {
		mask[i], identity = Int(I32, int64(lane)), identity && lane == i
		if lane < 0 {
			mask[i] = Undef(I32)
		}
	}
	if identity {
		return x
	}
	return b.Insert(&Instr{Op: OpShuffle, Typ: VectorOf(len(lanes), x.Type().Elem), Args: []Value{x, y, VectorConst(mask...)}})
}

// ExtractValue returns a member of a struct or array value.
func (b *Builder) ExtractValue(aggregate Value, i int64) Value {
	return b.Emit(&Instr{Op: OpExtractValue, Typ: aggregate.Type().Member(i), Args: []Value{aggregate}, Indices: []int64{i}})
}

// Call calls a function, converting arguments to the types of its parameters.
func (b *Builder) Call(callee *Global, args ...Value) *Instr {
	sig := callee.Header().Type
	args = slices.Clone(args)
	for i, t := range sig.Fields {
		args[i] = b.Convert(args[i], t)
	}
	return b.callAs(sig, callee, args)
}

// CallNamed calls the C function or intrinsic of the given name. If the module does not know it,
// it is declared nounwind with the types of the arguments.
func (b *Builder) CallNamed(name string, result *Type, args ...Value) *Instr {
	m := b.module()
	sig := m.signature(result, args)
	// The module's own declaration may have other types, as an old-style C prototype does.
	return b.callAs(sig, b.Convert(m.Declare(name, sig), m.PointerTo(sig)), args)
}

// Assembly runs inline assembly that has side effects.
func (b *Builder) Assembly(result *Type, code, constraints string, args ...Value) *Instr {
	asm := Const{Kind: ConstAsm, typ: Unknown, text: "asm sideeffect " + quote(code) + ", " + quote(constraints)}
	return b.callAs(b.module().signature(result, args), asm, args)
}

func (m *Module) signature(result *Type, args []Value) *Type {
	params := make([]*Type, len(args))
	for i, arg := range args {
		params[i] = arg.Type()
	}
	return m.FuncOf(result, params...)
}

func (b *Builder) callAs(sig *Type, callee Value, args []Value) *Instr {
	return b.Insert(&Instr{Op: OpCall, Typ: sig.Elem, Args: append(slices.Clip(args), callee), Call: &Call{Sig: sig}})
}
