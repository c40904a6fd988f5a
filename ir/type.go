package ir

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
)

// TypeKind says which fields of a Type have a meaning.
type TypeKind uint8

// The kinds of type. OtherKind covers label, token, metadata, opaque structs, scalable vectors and
// target types, none of which has a size.
const (
	OtherKind TypeKind = iota
	VoidKind
	IntKind
	FloatKind
	PointerKind
	VectorKind
	ArrayKind
	StructKind
	FuncKind
)

// Type is an LLVM type. Types are interned, so == compares them. They must not be modified.
type Type struct {
	Kind      TypeKind
	Bits      int     // of an integer or a float
	Len       int64   // of a vector or an array
	Elem      *Type   // element; result of a function; target of a typed pointer, nil for ptr
	Fields    []*Type // of a struct; parameters of a function
	Packed    bool    // of a struct
	Variadic  bool    // of a function
	AddrSpace int     // of a pointer

	text    string
	derived sync.Map // derivation -> *Type; kept here so that it dies with a module's named types
}

type derivation struct {
	kind TypeKind
	n    int64
}

// The common types.
var (
	Void   = &Type{Kind: VoidKind, text: "void"}
	I1     = IntType(1)
	I8     = IntType(8)
	I16    = IntType(16)
	I32    = IntType(32)
	I64    = IntType(64)
	I128   = IntType(128)
	Half   = &Type{Kind: FloatKind, Bits: 16, text: "half"}
	BFloat = &Type{Kind: FloatKind, Bits: 16, text: "bfloat"}
	Float  = &Type{Kind: FloatKind, Bits: 32, text: "float"}
	Double = &Type{Kind: FloatKind, Bits: 64, text: "double"}
	// Ptr is the opaque pointer. New code uses [Module.BytePointer], which also suits LLVM 14.
	Ptr = opaquePointer(0)
	// MetadataType is the type of a metadata argument.
	MetadataType = &Type{text: "metadata"}
	// Unknown is the type of an unknown instruction's result until a use reveals it.
	Unknown = &Type{text: "?"}

	// root holds the types that have no element to hang on.
	root Type
)

var keywordTypes = map[string]*Type{
	"void": Void, "half": Half, "bfloat": BFloat, "float": Float, "double": Double, "ptr": Ptr,
	"i1": I1, "i8": I8, "i16": I16, "i32": I32, "i64": I64, "metadata": MetadataType,
	"x86_fp80":  {Kind: FloatKind, Bits: 80, text: "x86_fp80"},
	"fp128":     {Kind: FloatKind, Bits: 128, text: "fp128"},
	"ppc_fp128": {Kind: FloatKind, Bits: 128, text: "ppc_fp128"},
	"label":     {text: "label"}, "token": {text: "token"},
	"x86_mmx": {text: "x86_mmx"}, "x86_amx": {text: "x86_amx"},
}

func (t *Type) derive(key derivation, build func() *Type) *Type {
	d, ok := t.derived.Load(key)
	if !ok {
		d, _ = t.derived.LoadOrStore(key, build())
	}
	return d.(*Type)
}

// IntType returns the integer type of the given width.
func IntType(bits int) *Type {
	return root.derive(derivation{IntKind, int64(bits)}, func() *Type {
		return &Type{Kind: IntKind, Bits: bits, text: "i" + strconv.Itoa(bits)}
	})
}

// VectorOf returns the type <n x elem>.
func VectorOf(n int, elem *Type) *Type {
	return elem.derive(derivation{VectorKind, int64(n)}, func() *Type {
		return &Type{Kind: VectorKind, Len: int64(n), Elem: elem, text: fmt.Sprintf("<%d x %s>", n, elem)}
	})
}

// ArrayOf returns the type [n x elem].
func ArrayOf(n int64, elem *Type) *Type {
	return elem.derive(derivation{ArrayKind, n}, func() *Type {
		return &Type{Kind: ArrayKind, Len: n, Elem: elem, text: fmt.Sprintf("[%d x %s]", n, elem)}
	})
}

func opaquePointer(space int) *Type {
	return root.derive(derivation{PointerKind, int64(space)}, func() *Type {
		return &Type{Kind: PointerKind, AddrSpace: space, text: "ptr" + addrSpaceText(space)}
	})
}

func typedPointer(elem *Type, space int) *Type {
	return elem.derive(derivation{PointerKind, int64(space)}, func() *Type {
		return &Type{Kind: PointerKind, Elem: elem, AddrSpace: space, text: elem.text + addrSpaceText(space) + "*"}
	})
}

func addrSpaceText(space int) string {
	if space == 0 {
		return ""
	}
	return fmt.Sprintf(" addrspace(%d)", space)
}

// String returns the type as LLVM spells it.
func (t *Type) String() string { return t.text }

// IsInt reports whether t is a scalar integer.
func (t *Type) IsInt() bool { return t.Kind == IntKind }

// IsFloat reports whether t is a scalar floating-point type.
func (t *Type) IsFloat() bool { return t.Kind == FloatKind }

// IsPointer reports whether t is a pointer, typed or opaque.
func (t *Type) IsPointer() bool { return t.Kind == PointerKind }

// IsVector reports whether t is a vector of fixed length.
func (t *Type) IsVector() bool { return t.Kind == VectorKind }

// IsScalar reports whether t is an integer, a float or a pointer.
func (t *Type) IsScalar() bool { return t.IsInt() || t.IsFloat() || t.IsPointer() }

// Scalar returns the element of a vector, and any other type itself.
func (t *Type) Scalar() *Type {
	if t.IsVector() {
		return t.Elem
	}
	return t
}

// WithScalar returns a type of t's shape, vector or not, whose elements are s.
func (t *Type) WithScalar(s *Type) *Type {
	if t.IsVector() {
		return VectorOf(int(t.Len), s)
	}
	return s
}

// Member returns the type of a struct's field or an array's or vector's element, or nil.
func (t *Type) Member(i int64) *Type {
	switch {
	case t.Kind == ArrayKind || t.Kind == VectorKind:
		return t.Elem
	case t.Kind == StructKind && 0 <= i && i < int64(len(t.Fields)):
		return t.Fields[i]
	}
	return nil
}

// Sized reports whether values of the type have a size that is known when compiling.
func (t *Type) Sized() bool {
	switch t.Kind {
	case IntKind, FloatKind, PointerKind, VectorKind:
		return true
	case StructKind:
		return t.isNamed() || !slices.ContainsFunc(t.Fields, unsized)
	case ArrayKind:
		return t.Elem.Sized()
	}
	return false
}
