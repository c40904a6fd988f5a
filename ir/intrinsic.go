package ir

import (
	"fmt"
	"strings"
)

// intrinsicName strips "llvm." and the type suffixes.
func intrinsicName(symbol string) string {
	name, ok := strings.CutPrefix(symbol, "llvm.")
	if !ok {
		return ""
	}
	for i := range len(name) {
		if name[i] == '.' && isTypeSuffix(name[i+1:]) {
			return name[:i]
		}
	}
	return name
}

func isTypeSuffix(s string) bool {
	for _, prefix := range [...]string{"i", "f", "p", "v", "a", "bf", "nxv", "ppcf"} {
		if rest, ok := strings.CutPrefix(s, prefix); ok && rest != "" && isDigit(rest[0]) {
			return true
		}
	}
	return false
}

// arithmetic holds the intrinsics that only compute.
var arithmetic = wordSet(`fmuladd fma fabs sqrt copysign minnum maxnum minimum maximum minimumnum
	maximumnum floor ceil trunc rint nearbyint round roundeven sin cos tan asin acos atan atan2 sinh
	cosh tanh exp exp2 exp10 log log2 log10 pow canonicalize smin smax umin umax abs ctpop ctlz cttz
	bswap bitreverse fshl fshr sadd.sat uadd.sat ssub.sat usub.sat
	sadd.with.overflow uadd.with.overflow ssub.with.overflow powi scmp
	usub.with.overflow smul.with.overflow umul.with.overflow fptosi.sat fptoui.sat is.fpclass ucmp`)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

func isArithmetic(intrinsic string) bool { return arithmetic[intrinsic] }

// mangle spells a type as the suffix of an overloaded intrinsic.
func mangle(t *Type) string {
	switch {
	case t.IsVector():
		return fmt.Sprintf("v%d%s", t.Len, mangle(t.Elem))
	case t.IsPointer() && t.Elem != nil:
		return fmt.Sprintf("p%d%s", t.AddrSpace, mangle(t.Elem))
	case t.IsPointer():
		return fmt.Sprintf("p%d", t.AddrSpace)
	case t.Kind == ArrayKind:
		return fmt.Sprintf("a%d%s", t.Len, mangle(t.Elem))
	case t.isNamed():
		return "s_" + unquote(t.text[1:]) + "s"
	case t == BFloat:
		return "bf16"
	case t.text == "ppc_fp128":
		return "ppcf128"
	case t.IsFloat():
		return fmt.Sprintf("f%d", t.Bits)
	}
	return t.text
}

func intrinsicSymbol(name string, overloads ...*Type) string {
	parts := []string{"llvm", name}
	for _, t := range overloads {
		parts = append(parts, mangle(t))
	}
	return strings.Join(parts, ".")
}

// Intrinsic calls an intrinsic whose name and result follow the type of its first argument, as
// those of "fmuladd" and "smin" do. It is declared as needed. Only fast-math flags apply.
func (b *Builder) Intrinsic(name string, flags Flags, args ...Value) Value {
	t := args[0].Type()
	call := b.CallNamed(intrinsicSymbol(name, t), t, args...)
	call.Flags = flags & Fast
	return call
}

// Reduce calls llvm.vector.reduce.NAME. For "fadd" and "fmul" the start value precedes the vector.
func (b *Builder) Reduce(name string, flags Flags, args ...Value) Value {
	t := args[len(args)-1].Type()
	call := b.CallNamed(intrinsicSymbol("vector.reduce."+name, t), t.Elem, args...)
	call.Flags = flags & Fast
	return call
}

// Checked computes OpAdd, OpSub or OpMul on signed integers, and whether that overflowed.
func (b *Builder) Checked(op Op, x, y Value) (result, overflow Value) {
	t := x.Type()
	pair := b.CallNamed(intrinsicSymbol("s"+op.String()+".with.overflow", t), b.module().StructOf(t, I1), x, y)
	return b.ExtractValue(pair, 0), b.ExtractValue(pair, 1)
}

// MaskedLoad loads the lanes of the vector type t that mask selects. The others are those of other.
func (b *Builder) MaskedLoad(t *Type, address Value, align int64, mask, other Value) *Instr {
	address = b.PointerTo(t, address)
	return b.masked(intrinsicSymbol("masked.load", t, address.Type()), t, 0, align, address, mask, other)
}

// MaskedStore stores the lanes of v that mask selects.
func (b *Builder) MaskedStore(v, address Value, align int64, mask Value) *Instr {
	address = b.PointerTo(v.Type(), address)
	return b.masked(intrinsicSymbol("masked.store", v.Type(), address.Type()), Void, 1, align, v, address, mask)
}

// Gather is MaskedLoad from a vector of addresses, as [Builder.Offset] makes from a vector of offsets.
func (b *Builder) Gather(t *Type, addresses Value, align int64, mask, other Value) *Instr {
	addresses = b.PointerTo(t.Elem, addresses)
	return b.masked(intrinsicSymbol("masked.gather", t, addresses.Type()), t, 0, align, addresses, mask, other)
}

// Scatter is MaskedStore to a vector of addresses. Lanes are stored first to last.
func (b *Builder) Scatter(v, addresses Value, align int64, mask Value) *Instr {
	addresses = b.PointerTo(v.Type().Elem, addresses)
	return b.masked(intrinsicSymbol("masked.scatter", v.Type(), addresses.Type()), Void, 1, align, v, addresses, mask)
}

// masked passes the alignment as an argument after the address. LLVM 22 made it an attribute, but
// still reads the old form, which is therefore used unless the module declares the new one.
func (b *Builder) masked(symbol string, result *Type, address int, align int64, args ...Value) *Instr {
	if g := b.module().Global(symbol); g != nil && len(g.Header().Params) == len(args) {
		call := b.Call(g, args...)
		call.Call.ParamAttrs = make([]Attrs, address+1)
		call.Call.ParamAttrs[address] = Attrs{fmt.Sprint("align ", align)}
		return call
	}
	full := append(args[:address+1:address+1], Int(I32, align))
	return b.CallNamed(symbol, result, append(full, args[address+1:]...)...)
}

// Prefetch asks for the cache line at an address, for reading or writing, with a locality from 0 to 3.
func (b *Builder) Prefetch(address Value, write bool, locality int) {
	address = b.PointerTo(I8, address)
	b.CallNamed(intrinsicSymbol("prefetch", address.Type()), Void,
		address, Int(I32, -Bool(write).Int), Int(I32, int64(locality)), Int(I32, 1))
}

// DeclareScope starts a new instance of an alias scope.
func (b *Builder) DeclareScope(scope *Node) {
	b.CallNamed("llvm.experimental.noalias.scope.decl", Void, MetaArg{Tuple(scope)})
}

// Copy calls memcpy for a constant number of bytes.
func (b *Builder) Copy(to, from Value, bytes int64) {
	to, from = b.PointerTo(I8, to), b.PointerTo(I8, from)
	b.CallNamed(intrinsicSymbol("memcpy", to.Type(), from.Type(), I64), Void, to, from, Int(I64, bytes), False)
}
