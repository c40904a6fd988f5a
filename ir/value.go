package ir

import (
	"fmt"
	"math"
	"strconv"
	"strings"
)

// Value is an operand: a [Const], [*Expr], [*Global], [*Param], [*Instr] or [MetaArg].
type Value interface {
	Type() *Type
	// String spells the value as an operand, without its type.
	String() string
}

// Param is a parameter of a function.
type Param struct {
	Name  string // without %; empty if the IR only numbers it
	Typ   *Type
	Attrs Attrs
	Index int
}

// Type returns the parameter's type.
func (p *Param) Type() *Type { return p.Typ }

func (p *Param) String() string {
	if p.Name == "" {
		return "%" + strconv.Itoa(p.Index)
	}
	return "%" + quoteName(p.Name)
}

// ConstKind says what a Const is.
type ConstKind uint8

// The kinds of constant.
const (
	ConstText   ConstKind = iota // any other, carried as text: aggregates, long double, wide integers
	ConstInt                     // an integer of any width whose signed value fits in 64 bits
	ConstFloat                   // a float or a double
	ConstZero                    // null or zeroinitializer
	ConstUndef                   // undef
	ConstPoison                  // poison
	ConstAsm                     // inline assembly, as a callee
)

// Const is a constant. It is a plain value: equal constants are ==.
type Const struct {
	Kind ConstKind
	// Int is the value of a ConstInt, sign-extended (so true is -1), or the bits of a ConstFloat
	// as a double.
	Int int64

	typ  *Type
	text string
}

// The constants of type i1.
var (
	True  = Int(I1, 1)
	False = Int(I1, 0)
)

// Int returns n, wrapped to the integer type t. For a vector type it is repeated in each lane.
func Int(t *Type, n int64) Const {
	if t.IsVector() {
		return SplatConst(int(t.Len), Int(t.Elem, n))
	}
	if t.Bits < 64 {
		n = n << (64 - t.Bits) >> (64 - t.Bits)
	}
	return Const{Kind: ConstInt, Int: n, typ: t}
}

// Bool returns True or False.
func Bool(b bool) Const {
	if b {
		return True
	}
	return False
}

// FloatConst returns x rounded to t, which is Float, Double or a vector of them.
func FloatConst(t *Type, x float64) Const {
	if t.IsVector() {
		return SplatConst(int(t.Len), FloatConst(t.Elem, x))
	}
	if t == Float {
		x = float64(float32(x))
	}
	return Const{Kind: ConstFloat, Int: int64(math.Float64bits(x)), typ: t}
}

// Zero returns the value of type t whose bits are all zero.
func Zero(t *Type) Const {
	switch {
	case t.IsInt():
		return Int(t, 0)
	case t == Float || t == Double:
		return FloatConst(t, 0)
	}
	return Const{Kind: ConstZero, typ: t}
}

// Undef returns undef.
func Undef(t *Type) Const { return Const{Kind: ConstUndef, typ: t} }

// Poison returns poison.
func Poison(t *Type) Const { return Const{Kind: ConstPoison, typ: t} }

// VectorConst returns the vector of the given lanes, which have one type.
func VectorConst(lanes ...Const) Const {
	t := VectorOf(len(lanes), lanes[0].typ)
	parts := make([]string, len(lanes))
	zero := true
	for i, lane := range lanes {
		parts[i] = lane.typ.text + " " + lane.String()
		zero = zero && lane == Zero(lane.typ)
	}
	if zero {
		return Zero(t)
	}
	return Const{typ: t, text: "<" + strings.Join(parts, ", ") + ">"}
}

// SplatConst returns the vector of n lanes that all hold c.
func SplatConst(n int, c Const) Const {
	lanes := make([]Const, n)
	for i := range lanes {
		lanes[i] = c
	}
	return VectorConst(lanes...)
}

// IntValue returns the signed value of v if it is a ConstInt.
func IntValue(v Value) (int64, bool) {
	if c, ok := v.(Const); ok && c.Kind == ConstInt {
		return c.Int, true
	}
	return 0, false
}

// IsUndefined reports whether v is undef or poison.
func IsUndefined(v Value) bool {
	c, ok := v.(Const)
	return ok && (c.Kind == ConstUndef || c.Kind == ConstPoison)
}

// Type returns the constant's type.
func (c Const) Type() *Type { return c.typ }

// Uint returns the low 64 bits of a ConstInt, zero-extended.
func (c Const) Uint() uint64 {
	if c.typ.Bits < 64 {
		return uint64(c.Int) & (1<<c.typ.Bits - 1)
	}
	return uint64(c.Int)
}

// Float returns the value of a ConstFloat.
func (c Const) Float() float64 { return math.Float64frombits(uint64(c.Int)) }

func (c Const) String() string {
	switch c.Kind {
	case ConstInt:
		if c.typ == I1 {
			return strconv.FormatBool(c.Int != 0)
		}
		return strconv.FormatInt(c.Int, 10)
	case ConstFloat:
		// Like LLVM: decimal only where six digits lose nothing.
		x := c.Float()
		decimal := strconv.FormatFloat(x, 'e', 6, 64)
		if y, err := strconv.ParseFloat(decimal, 64); err == nil && x == y && !math.IsInf(x, 0) {
			return decimal
		}
		return fmt.Sprintf("0x%016X", uint64(c.Int))
	case ConstZero:
		if c.typ.IsPointer() {
			return "null"
		}
		return "zeroinitializer"
	case ConstUndef:
		return "undef"
	case ConstPoison:
		return "poison"
	}
	return c.text
}

// Expr is a constant expression: a getelementptr or a cast of constants and globals. Other
// constant expressions are carried as a ConstText. A module interns its expressions.
type Expr struct {
	Op    Op
	Flags Flags
	Typ   *Type
	Elem  *Type // the source element type of a getelementptr
	Args  []Value

	text string
}

// Type returns the expression's type.
func (e *Expr) Type() *Type { return e.Typ }

func (e *Expr) String() string { return e.text }

// Instr returns a new instruction that computes the expression.
func (e *Expr) Instr() *Instr {
	return &Instr{Op: e.Op, Flags: e.Flags, Typ: e.Typ, Elem: e.Elem, Args: append([]Value(nil), e.Args...)}
}

// MetaArg is metadata passed to an intrinsic.
type MetaArg struct{ Metadata Metadata }

// Type returns MetadataType.
func (MetaArg) Type() *Type { return MetadataType }

func (a MetaArg) String() string { return newNumbering(nil).reference(a.Metadata) }
