package ir

import (
	"math/bits"
	"strconv"
	"strings"
	"sync"
)

// Layout holds the sizes and alignments of a module's "target datalayout". All are in bytes, and
// are 0 for a type that is not [Type.Sized].
type Layout struct {
	BigEndian bool

	aligns   map[string]int64 // by specification: "i64", "f80", "v128", "p0"
	pointers map[int]int      // width in bits, by address space
	structs  sync.Map         // *Type -> *structLayout
}

type structLayout struct {
	size, align int64
	offsets     []int64
}

func parseLayout(text string) *Layout {
	l := &Layout{
		aligns: map[string]int64{
			"i1": 1, "i8": 1, "i16": 2, "i32": 4, "i64": 4, "f16": 2, "f32": 4, "f64": 8, "f128": 16,
			"v64": 8, "v128": 16, "p0": 8,
		},
		pointers: map[int]int{0: 64},
	}
	for spec := range strings.SplitSeq(text, "-") {
		parts := strings.Split(spec, ":")
		number := func(i int) int { n, _ := strconv.Atoi(parts[i]); return n }
		switch name := parts[0]; {
		case spec == "E":
			l.BigEndian = true
		case len(parts) >= 3 && strings.HasPrefix(name, "p"):
			space, _ := strconv.Atoi(strings.TrimLeft(name, "pue"))
			l.pointers[space] = max(8, number(1))
			l.aligns["p"+strconv.Itoa(space)] = max(1, int64(number(2))/8)
		case len(parts) >= 2 && name != "" && strings.ContainsAny(name[:1], "ifva"):
			l.aligns[name] = max(1, int64(number(1))/8)
		}
	}
	return l
}

// Bits returns the width of a scalar or vector type.
func (l *Layout) Bits(t *Type) int {
	switch t.Kind {
	case PointerKind:
		if n, ok := l.pointers[t.AddrSpace]; ok {
			return n
		}
		return l.pointers[0]
	case VectorKind:
		return int(t.Len) * l.Bits(t.Elem)
	}
	return t.Bits
}

// StoreSize returns the number of bytes that a load or store of the type touches.
func (l *Layout) StoreSize(t *Type) int64 {
	switch t.Kind {
	case ArrayKind:
		return t.Len * l.Size(t.Elem)
	case StructKind:
		return l.structOf(t).size
	}
	return int64(l.Bits(t)+7) / 8
}

// Size returns the distance between neighbours in an array of the type, as C's sizeof does.
func (l *Layout) Size(t *Type) int64 { return roundUp(l.StoreSize(t), l.Align(t)) }

// FieldOffset returns the offset of a struct's field.
func (l *Layout) FieldOffset(t *Type, field int) int64 { return l.structOf(t).offsets[field] }

// Align returns the alignment that the ABI requires of the type.
func (l *Layout) Align(t *Type) int64 {
	switch t.Kind {
	case IntKind:
		return l.intAlign(t.Bits)
	case PointerKind:
		if a, ok := l.aligns["p"+strconv.Itoa(t.AddrSpace)]; ok {
			return a
		}
		return l.aligns["p0"]
	case FloatKind, VectorKind:
		prefix := "f"
		if t.IsVector() {
			prefix = "v"
		}
		if a, ok := l.aligns[prefix+strconv.Itoa(l.Bits(t))]; ok {
			return a
		}
		return 1 << bits.Len32(uint32(max(1, l.StoreSize(t))-1))
	case ArrayKind:
		return l.Align(t.Elem)
	case StructKind:
		if t.Packed {
			return 1
		}
		return max(l.structOf(t).align, l.aligns["a"], l.aligns["a0"])
	}
	return 0
}

// intAlign follows LLVM: the next wider integer that is specified, or else the widest.
func (l *Layout) intAlign(width int) int64 {
	const widest = 256
	for w := width; w <= widest; w++ {
		if a, ok := l.aligns["i"+strconv.Itoa(w)]; ok {
			return a
		}
	}
	for w := widest; ; w-- {
		if a, ok := l.aligns["i"+strconv.Itoa(w)]; ok {
			return a
		}
	}
}

func (l *Layout) structOf(t *Type) *structLayout {
	if s, ok := l.structs.Load(t); ok {
		return s.(*structLayout)
	}
	s := &structLayout{align: 1}
	for _, field := range t.Fields {
		if !t.Packed {
			align := l.Align(field)
			s.align = max(s.align, align)
			s.size = roundUp(s.size, align)
		}
		s.offsets = append(s.offsets, s.size)
		s.size += l.Size(field)
	}
	s.size = roundUp(s.size, s.align)
	l.structs.Store(t, s)
	return s
}

func roundUp(n, multiple int64) int64 {
	if multiple == 0 {
		return n
	}
	return (n + multiple - 1) / multiple * multiple
}

// Term is one variable part of an address: Index, sign-extended, times Stride bytes.
type Term struct {
	Index  Value
	Stride int64
}

// Offset reduces a getelementptr to the bytes that it adds to its base, Args[0]: a constant plus
// the sum of the terms. It fails for vectors of addresses and for types without a size.
func (l *Layout) Offset(gep *Instr) (constant int64, terms []Term, ok bool) {
	t := gep.Elem
	if !gep.Typ.IsPointer() || !t.Sized() {
		return 0, nil, false
	}
	for i, index := range gep.Args[1:] {
		n, isConst := IntValue(index)
		if i > 0 {
			outer := t
			if t = outer.Member(n); t == nil {
				return 0, nil, false
			}
			if outer.Kind == StructKind {
				constant += l.FieldOffset(outer, int(n))
				continue
			}
		}
		if isConst {
			constant += n * l.Size(t)
		} else {
			terms = append(terms, Term{index, l.Size(t)})
		}
	}
	return constant, terms, true
}
