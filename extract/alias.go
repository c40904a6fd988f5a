package extract

// What the IR says about which pointers may lead to the same memory.

import (
	"slices"
	"strconv"

	"github.com/jscop/jscop/ir"
)

// A location is a pointer traced back to the object that it points into.
type location struct {
	object ir.Value
	offset int64
	fixed  bool // the offset is known
	member bool // a field of a struct is selected on the way
}

func (m *modeler) locate(pointer ir.Value) location {
	const maxSteps = 32
	l := location{object: pointer, fixed: true}
	for range maxSteps {
		in, _ := l.object.(*ir.Instr)
		if e, ok := l.object.(*ir.Expr); ok {
			in = e.Instr()
		}
		switch {
		case in == nil:
			return l
		case in.Op == ir.OpGEP:
			constant, terms, ok := m.layout.Offset(in)
			l.offset, l.fixed = l.offset+constant, l.fixed && ok && len(terms) == 0
			l.member = l.member || in.Elem.Kind == ir.StructKind && len(in.Args) > 2
		case in.Op != ir.OpBitCast:
			return l
		}
		l.object = in.Args[0]
	}
	return l
}

// likelySame reports whether two objects are one, or are pointers read from one place.
func (m *modeler) likelySame(a, b ir.Value) bool {
	x, _ := a.(*ir.Instr)
	y, _ := b.(*ir.Instr)
	if a == b || x == nil || y == nil || x.Op != ir.OpLoad || y.Op != ir.OpLoad {
		return a == b
	}
	p, q := m.locate(x.Address()), m.locate(y.Address())
	return p.fixed && q.fixed && p.offset == q.offset && m.likelySame(p.object, q.object)
}

// destination returns the address that a store, memset or memcpy writes.
func destination(writer *ir.Instr) ir.Value {
	if writer.Op == ir.OpStore {
		return writer.Address()
	}
	return writer.Args[0]
}

// isOverwritten reports whether the span is so likely to change what a load reads that a check at
// run time would be wasted.
func (m *modeler) isOverwritten(load *ir.Instr) bool {
	read := m.locate(load.Address())
	m.sv.Charge(int64(len(m.writers)))
	return slices.ContainsFunc(m.writers, func(w *ir.Instr) bool {
		written := m.locate(destination(w))
		if phi, ok := written.object.(*ir.Instr); ok && phi.Op == ir.OpPhi && m.inside(phi) {
			return slices.ContainsFunc(phi.Args, func(v ir.Value) bool { return m.likelySame(m.locate(v).object, read.object) })
		}
		switch {
		case !m.likelySame(read.object, written.object):
			return false
		case read.fixed && written.fixed && w.Op == ir.OpStore:
			return read.offset < written.offset+m.layout.StoreSize(w.AccessType()) &&
				written.offset < read.offset+m.layout.StoreSize(load.Typ)
		}
		return !read.fixed || !read.member && !typesDiffer(load, w)
	})
}

// objectSize returns the size of a variable, or 0.
func (m *modeler) objectSize(object ir.Value) int64 {
	switch v := object.(type) {
	case *ir.Global:
		if h := v.Header(); h.Type.Sized() && !h.Alias && !v.Interposable() && !h.Prefix.Has("external", "extern_weak") {
			return m.layout.Size(h.Type)
		}
	case *ir.Instr:
		if v.Op == ir.OpAlloca && len(v.Args) == 0 {
			return m.layout.Size(v.Elem)
		}
	}
	return 0
}

// isDereferenceable reports whether a load can run anywhere in the function.
func (m *modeler) isDereferenceable(load *ir.Instr) bool {
	l := m.locate(load.Address())
	size := m.objectSize(l.object)
	switch v := l.object.(type) {
	case *ir.Param:
		bytes, _ := v.Attrs.Value("dereferenceable")
		size, _ = strconv.ParseInt(bytes, 10, 64)
	case *ir.Global:
		if h := v.Header(); h.Type.Sized() && !h.Prefix.Has("extern_weak") {
			size = m.layout.Size(h.Type)
		}
	}
	return l.fixed && l.offset >= 0 && l.offset+m.layout.StoreSize(load.Typ) <= size
}

// isPrivate reports whether an object can be reached only through pointers derived from it in this function.
func isPrivate(object ir.Value) bool {
	switch v := object.(type) {
	case *ir.Param:
		return v.Attrs.Has("noalias")
	case *ir.Instr:
		return v.Op == ir.OpAlloca || v.Call != nil && v.Call.Prefix.Has("noalias")
	}
	return false
}

func isVariable(object ir.Value) bool {
	g, ok := object.(*ir.Global)
	return ok && !g.Header().Alias
}

func isReadOnly(object ir.Value) bool {
	return isVariable(object) && object.(*ir.Global).Header().Prefix.Has("constant")
}

// areDistinct reports whether what is written through one pointer is sure not to be touched through the other.
func (m *modeler) areDistinct(p, q ir.Value) bool {
	a, b := m.locate(p).object, m.locate(q).object
	given := func(v ir.Value) bool {
		_, isInstr := v.(*ir.Instr)
		return !isInstr
	}
	return a != b && (isReadOnly(a) || isReadOnly(b) || isVariable(a) && isVariable(b) ||
		isPrivate(a) && (isPrivate(b) || given(b)) || isPrivate(b) && given(a))
}

// typesDiffer reports whether the type-based rules of the source language keep two accesses apart.
func typesDiffer(a, b *ir.Instr) bool {
	x, y := typeAncestry(a), typeAncestry(b)
	return x != nil && y != nil && x[len(x)-1] == y[len(y)-1] && !slices.Contains(x, y[0]) && !slices.Contains(y, x[0])
}

// typeAncestry returns the scalar type that an access's !tbaa names, and its parents up to the root.
func typeAncestry(in *ir.Instr) []*ir.Node {
	const maxDepth = 16
	second := func(n *ir.Node) *ir.Node {
		if operands := n.Operands(); len(operands) > 1 {
			parent, _ := operands[1].(*ir.Node)
			return parent
		}
		return nil
	}
	if in.Op == ir.OpCall {
		return nil
	}
	var types []*ir.Node
	for t := second(in.Attached("tbaa")); t != nil; t = second(t) {
		if t.Tag() == "" || len(t.Operands()) > 3 || len(types) == maxDepth {
			return nil
		}
		types = append(types, t)
	}
	return types
}
