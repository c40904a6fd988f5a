package canon

// Splitting handles a slot that is accessed in parts: a struct, an iterator, a small array with
// constant subscripts. If every use is a load, store, memcpy or memset at a constant offset, the
// slot is cut wherever one of them begins or ends, and each piece becomes a slot of its own:
//
//	load i64 at 0      |-------------|
//	store i32 at 4            |------|
//	memcpy of 16       |---------------------------|
//	pieces             | i32  | i32  |   double    |
//
// An access that covers several pieces, as calling conventions produce, is put together from them.

import (
	"slices"
	"strconv"

	"github.com/jscop/jscop/ir"
)

// maxPieces keeps arrays in memory, where the model treats them as arrays.
const maxPieces = 32

// slotUse is an access of the bytes [start, end) of a slot. The size of a lifetime marker is 0.
type slotUse struct {
	in         *ir.Instr
	arg        int // the operand that points into the slot
	start, end int64
}

type piece struct {
	start, end int64
	typ        *ir.Type
	alloca     *ir.Instr
}

type splitter struct {
	layout *ir.Layout
	users  map[ir.Value][]*ir.Instr
	plans  map[*ir.Instr]plannedUse
	loads  ir.Substitution
}

type plannedUse struct {
	slotUse
	pieces []piece
}

func splitSlots(f *ir.Function) bool {
	s := &splitter{layout: f.Module.Layout, users: slotUsers(f), plans: map[*ir.Instr]plannedUse{}, loads: ir.Substitution{}}
	var added []*ir.Instr
	for _, alloca := range f.Entry().Instrs {
		if !isSlot(alloca) {
			continue
		}
		uses, ok := s.uses(alloca, 0, nil)
		if !ok {
			continue
		}
		pieces, ok := s.cut(alloca.Elem, uses)
		if !ok || !s.plan(uses, pieces) {
			continue
		}
		for i, p := range pieces {
			name := alloca.Name
			if name != "" && len(pieces) > 1 {
				name += "." + strconv.FormatInt(p.start, 10)
			}
			pieces[i].alloca = &ir.Instr{
				Op: ir.OpAlloca, Name: name, Typ: f.Module.PointerTo(p.typ), Elem: p.typ, Align: s.layout.Align(p.typ),
			}
			added = append(added, pieces[i].alloca)
		}
		if len(pieces) == 1 && pieces[0].typ == alloca.Elem {
			s.loads[alloca] = pieces[0].alloca // so that its debug record follows
		}
	}
	if len(s.plans) == 0 {
		return false
	}
	for _, b := range f.Blocks {
		rewrite(b, s.rewriteUse)
	}
	f.Entry().Insert(0, added...)
	f.Substitute(s.loads)
	removeDead(f)
	return true
}

// slotUsers is [ir.Function.Users] for just the values that may point into a slot.
func slotUsers(f *ir.Function) map[ir.Value][]*ir.Instr {
	users := map[ir.Value][]*ir.Instr{}
	for in := range f.Instrs() {
		for _, arg := range in.Args {
			if definedBy(arg, ir.OpAlloca, ir.OpGEP, ir.OpBitCast) != nil {
				users[arg] = append(users[arg], in)
			}
		}
	}
	return users
}

// uses follows a pointer that lies offset bytes into a slot. It fails if the pointer escapes.
func (s *splitter) uses(pointer *ir.Instr, offset int64, uses []slotUse) ([]slotUse, bool) {
	for _, in := range s.users[pointer] {
		arg, ok := slices.Index(in.Args, ir.Value(pointer)), true
		switch {
		case in.Op == ir.OpBitCast && in.Typ.IsPointer():
			uses, ok = s.uses(in, offset, uses)
		case in.Op == ir.OpGEP:
			constant, terms, known := s.layout.Offset(in)
			if ok = known && len(terms) == 0; ok {
				uses, ok = s.uses(in, offset+constant, uses)
			}
		case in.Address() != nil && arg == len(in.Args)-1 && !in.Flags.Has(ir.Volatile):
			ok = in.AccessType().Sized()
			uses = append(uses, slotUse{in, arg, offset, offset + s.layout.StoreSize(in.AccessType())})
		case isLifetime(in):
			uses = append(uses, slotUse{in: in})
		case isTransfer(in):
			size, known := ir.IntValue(in.Args[2])
			ok = known && size > 0 && in.Args[3] == ir.False && (in.Intrinsic() != "memset" || in.Args[1] == ir.Zero(ir.I8))
			uses = append(uses, slotUse{in, arg, offset, offset + size})
		default:
			ok = false
		}
		if !ok {
			return nil, false
		}
	}
	return uses, true
}

// plan records the rewrite of each use. A copy that is already planned, for the slot at its other
// end, makes this slot wait for the next round.
func (s *splitter) plan(uses []slotUse, pieces []piece) bool {
	for i, use := range uses {
		if _, taken := s.plans[use.in]; taken {
			for _, undone := range uses[:i] {
				delete(s.plans, undone.in)
			}
			return false
		}
		s.plans[use.in] = plannedUse{use, pieces}
	}
	return true
}

// leaves returns the scalars and vectors of a type at an offset, or nil if there are too many.
func (s *splitter) leaves(t *ir.Type, offset int64) []piece {
	if isRegister(t) {
		return []piece{{start: offset, end: offset + s.layout.StoreSize(t), typ: t}}
	}
	if t.Len > maxPieces {
		return nil
	}
	leaves := []piece{}
	for i := range members(t) {
		inner := s.leaves(t.Member(i), offset+s.memberOffset(t, i))
		if leaves = append(leaves, inner...); inner == nil || len(leaves) > maxPieces {
			return nil
		}
	}
	return leaves
}

func members(t *ir.Type) int64 { return t.Len + int64(len(t.Fields)) }

func (s *splitter) memberOffset(t *ir.Type, i int64) int64 {
	if t.Kind == ir.StructKind {
		return s.layout.FieldOffset(t, int(i))
	}
	return i * s.layout.Size(t.Elem)
}

// cut returns the pieces of a slot of type t, in order.
func (s *splitter) cut(t *ir.Type, uses []slotUse) ([]piece, bool) {
	var accesses, copies []piece
	for _, use := range uses {
		switch {
		case use.start < 0 || use.end < use.start || use.end > s.layout.Size(t):
			return nil, false
		case use.in.Address() != nil:
			leaves := s.leaves(use.in.AccessType(), use.start)
			if accesses = append(accesses, leaves...); leaves == nil {
				return nil, false
			}
		case use.end > use.start:
			copies = append(copies, piece{start: use.start, end: use.end})
		}
	}
	// Bytes that are only copied take their types from the slot's.
	var fields []piece
	if len(copies) > 0 {
		fields = slices.DeleteFunc(s.leaves(t, 0), func(field piece) bool {
			return s.layout.Bits(field.typ)%8 != 0 || slices.ContainsFunc(accesses, field.overlaps)
		})
	}
	var cuts []int64
	for _, p := range slices.Concat(accesses, copies, fields) {
		cuts = append(cuts, p.start, p.end)
	}
	slices.Sort(cuts)
	if cuts = slices.Compact(cuts); len(cuts) > 2*maxPieces {
		return nil, false
	}
	var pieces []piece
	typed, used := slices.Concat(accesses, fields), slices.Concat(accesses, copies)
	for i := 1; i < len(cuts); i++ {
		if p := (piece{start: cuts[i-1], end: cuts[i]}); slices.ContainsFunc(used, p.overlaps) {
			if p.typ = s.pieceType(p, typed); p.typ == nil {
				return nil, false
			}
			pieces = append(pieces, p)
		}
	}
	fits := func(access piece) bool { return s.composable(access, access.within(pieces)) }
	return pieces, len(pieces) <= maxPieces && all(accesses, fits) && all(copies, func(c piece) bool {
		return all(c.within(pieces), s.wholeBytes)
	})
}

func all[T any](items []T, holds func(T) bool) bool {
	return !slices.ContainsFunc(items, func(item T) bool { return !holds(item) })
}

func (p piece) overlaps(q piece) bool { return p.start < q.end && q.start < p.end }

// within returns those of the pieces that p covers.
func (p piece) within(pieces []piece) []piece {
	return slices.DeleteFunc(slices.Clone(pieces), func(q piece) bool { return !p.overlaps(q) })
}

func (s *splitter) wholeBytes(p piece) bool { return s.layout.Bits(p.typ.Scalar())%8 == 0 }

// pieceType prefers pointers and floats to the integers that merely carry their bits.
func (s *splitter) pieceType(p piece, accesses []piece) *ir.Type {
	var t *ir.Type
	for _, a := range accesses {
		if a.start == p.start && a.end == p.end && (t == nil || t.IsInt()) {
			t = a.typ
		}
	}
	const widest = 16
	if size := p.end - p.start; t == nil && size <= widest {
		t = ir.IntType(8 * int(size))
	}
	return t
}

// composable reports whether an access can be put together from the pieces that it covers.
func (s *splitter) composable(access piece, pieces []piece) bool {
	if len(pieces) == 1 && pieces[0].typ == access.typ {
		return true
	}
	convertible := func(p piece) bool {
		scalar := p.typ.Scalar()
		return s.wholeBytes(p) && (!scalar.IsPointer() || p.typ.IsPointer() && scalar.AddrSpace == 0)
	}
	return convertible(access) && all(pieces, convertible) && (len(pieces) == 1 || !s.layout.BigEndian)
}

func (s *splitter) rewriteUse(b *ir.Builder, in *ir.Instr) (keep bool) {
	use, planned := s.plans[in]
	switch {
	case !planned:
		return true
	case in.Op == ir.OpLoad:
		s.loads[in] = s.load(b, in.Typ, use.start, use.pieces)
	case in.Op == ir.OpStore:
		s.store(b, in.Args[0], use.start, use.pieces)
	case isTransfer(in):
		s.transfer(b, use)
	case in.Intrinsic() == "lifetime.start":
		for _, p := range use.pieces {
			b.Store(ir.Undef(p.typ), p.alloca, 0)
		}
	}
	return false
}

func (s *splitter) load(b *ir.Builder, t *ir.Type, offset int64, pieces []piece) ir.Value {
	var v ir.Value = ir.Undef(t)
	if !isRegister(t) {
		for i := range members(t) {
			member := s.load(b, t.Member(i), offset+s.memberOffset(t, i), pieces)
			v = b.Emit(&ir.Instr{Op: ir.OpInsertValue, Typ: t, Args: []ir.Value{v, member}, Indices: []int64{i}})
		}
		return v
	}
	pieces = piece{start: offset, end: offset + s.layout.StoreSize(t)}.within(pieces)
	if len(pieces) == 1 {
		return s.reinterpret(b, b.Load(pieces[0].typ, pieces[0].alloca, 0), t)
	}
	if s.lanewise(t, pieces) {
		for lane, p := range pieces {
			v = b.InsertElement(v, s.reinterpret(b, b.Load(p.typ, p.alloca, 0), t.Elem), lane)
		}
		return v
	}
	wide := ir.IntType(s.layout.Bits(t))
	v = ir.Zero(wide)
	for _, p := range pieces {
		bits := s.reinterpret(b, b.Load(p.typ, p.alloca, 0), ir.IntType(s.layout.Bits(p.typ)))
		bits = ir.Named(packedName, b.Unary(ir.OpFreeze, 0, bits)) // or an unset piece would spoil the others
		v = b.Or(v, b.Binary(ir.OpShl, 0, b.Cast(ir.OpZExt, bits, wide), ir.Int(wide, 8*(p.start-offset))))
	}
	return s.reinterpret(b, v, t)
}

func (s *splitter) store(b *ir.Builder, v ir.Value, offset int64, pieces []piece) {
	t := v.Type()
	if !isRegister(t) {
		for i := range members(t) {
			s.store(b, b.ExtractValue(v, i), offset+s.memberOffset(t, i), pieces)
		}
		return
	}
	pieces = piece{start: offset, end: offset + s.layout.StoreSize(t)}.within(pieces)
	for lane, p := range pieces {
		part := v
		if len(pieces) > 1 && s.lanewise(t, pieces) {
			part = b.ExtractElement(v, lane)
		} else if len(pieces) > 1 {
			wide := ir.IntType(s.layout.Bits(t))
			part = b.Binary(ir.OpLShr, 0, s.reinterpret(b, v, wide), ir.Int(wide, 8*(p.start-offset)))
			part = b.Convert(part, ir.IntType(s.layout.Bits(p.typ)))
		}
		b.Store(s.reinterpret(b, part, p.typ), p.alloca, 0)
	}
}

func (s *splitter) lanewise(t *ir.Type, pieces []piece) bool {
	return t.IsVector() && all(pieces, func(p piece) bool { return s.layout.Bits(p.typ) == s.layout.Bits(t.Elem) })
}

// reinterpret gives v another type of the same size.
func (s *splitter) reinterpret(b *ir.Builder, v ir.Value, to *ir.Type) ir.Value {
	if v.Type().IsPointer() != to.IsPointer() {
		v = b.Convert(v, ir.IntType(s.layout.Bits(to)))
	}
	return b.Convert(v, to)
}

func (s *splitter) transfer(b *ir.Builder, use plannedUse) {
	in := use.in
	for _, p := range (piece{start: use.start, end: use.end}).within(use.pieces) {
		if in.Intrinsic() == "memset" {
			b.Store(ir.Zero(p.typ), p.alloca, 0)
			continue
		}
		other, offset := 1-use.arg, p.start-use.start
		align := max(in.ArgAttrs(other).Number("align"), 1) | offset
		align &= -align
		address := b.Offset(ir.InBounds, in.Args[other], ir.Int(ir.I64, offset))
		if use.arg == 0 {
			b.Store(b.Load(p.typ, address, align), p.alloca, 0)
		} else {
			b.Store(b.Load(p.typ, p.alloca, 0), address, align)
		}
	}
}
