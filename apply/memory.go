package apply

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A cell is what one load or store of an instance touches: an element, or one for each lane.
type cell struct {
	array      *jscop.Array
	subscripts []isl.Aff // resolved
	width      int       // 0 if the subscripts do not involve the lane
	op         *jscop.Op // gives the type and the alignment
	guarded    bool      // it is stored only where it changes
}

func newCell(array *jscop.Array, subscripts []isl.Aff, s scope, op *jscop.Op) cell {
	c := cell{array: array, subscripts: make([]isl.Aff, len(subscripts)), op: op}
	c.guarded = array.Storage == jscop.Memory && slices.Contains(op.Flags, jscop.IfChanged)
	for i, subscript := range subscripts {
		c.subscripts[i] = s.resolve(subscript)
	}
	if involves(ast.Bound{c.subscripts}, lane) {
		c.width = s.width
	}
	return c
}

func (c cell) key() string {
	parts := []string{c.array.Name, string(c.op.Type)}
	for _, subscript := range c.subscripts {
		parts = append(parts, subscript.String())
	}
	return strings.Join(parts, ",")
}

func (c cell) each(f func(isl.Aff) isl.Aff) cell {
	subscripts := make([]isl.Aff, len(c.subscripts))
	for i, subscript := range c.subscripts {
		subscripts[i] = f(subscript)
	}
	c.subscripts = subscripts
	return c
}

// origin is the cell without the constants in its subscripts. Cells with one origin keep their distance.
func (c cell) origin() cell {
	return c.each(func(a isl.Aff) isl.Aff { return a.Sub(isl.ConstInt(a.Constant())) })
}

func (c cell) atLane(number int) cell {
	c.width = 0
	return c.each(func(a isl.Aff) isl.Aff { return atLane(a, number) })
}

func (e *emitter) layout() *ir.Layout { return e.region.Function.Module.Layout }

// pitch is the number of elements from one lane of a cell to the next, if vector loads and stores
// can reach them all: -1, 1, or a few more where the target has masks. Otherwise it is 0.
func (e *emitter) pitch(c cell) int64 {
	var bytes int64
	for d, subscript := range c.subscripts {
		step, regular := laneStep(subscript)
		stride, constant := ir.IntValue(e.frame.Stride(c.array.Name, d))
		const far = 1 << 20
		if !regular || step != 0 && (!constant || max(step, -step, stride) > far) {
			return 0
		}
		bytes += step * stride
	}
	size := e.layout().Size(e.typeOf(c.op))
	if pitch := bytes / size; bytes%size == 0 && -1 <= pitch && (pitch <= 1 || pitch <= jscop.MaxPitch && e.target.CanSpace(c.op.Type)) {
		return pitch
	}
	return 0
}

// spread moves the lanes of a vector apart, with zeros between them.
func (e *emitter) spread(v ir.Value, pitch int64) ir.Value {
	width := int(v.Type().Len)
	lanes := slices.Repeat([]int{width}, width<<bits.Len64(uint64(pitch-1)))
	for i := range width {
		lanes[i*int(pitch)] = i
	}
	return e.b().Shuffle(v, ir.Zero(v.Type()), lanes)
}

// spreadMask selects the elements of a spread vector that are lanes of a cell and run.
func (e *emitter) spreadMask(c cell, when ir.Value, pitch int64) ir.Value {
	return e.spread(e.vector(e.both(ir.Bool(true), when), c.width), pitch)
}

// isDense reports whether there is nothing between neighbouring elements, as there is in an array of structs.
func (e *emitter) isDense(c cell) bool {
	bytes, constant := ir.IntValue(e.frame.Stride(c.array.Name, len(c.subscripts)-1))
	return constant && bytes == e.layout().Size(e.typeOf(c.op))
}

// byteOffset computes the distance of a cell from the start of its array.
func (e *emitter) byteOffset(c cell) ir.Value {
	b, sum := e.b(), i64(0)
	for d, subscript := range c.subscripts {
		index := e.index(subscript, c.width)
		term := b.Mul(0, index, e.widen(e.frame.Stride(c.array.Name, d), index))
		sum = b.Add(0, e.widen(sum, term), e.widen(term, sum))
	}
	return sum
}

// An addresser computes addresses in straight-line code. Cells with one origin share most of the work.
type addresser struct {
	*emitter
	origins map[string]ir.Value
	spares  map[spare]ir.Value
}

// A spare is a slot that a load or a store goes to in place of a cell that it must not touch.
type spare struct {
	t     *ir.Type
	write bool
}

func (e *emitter) newAddresser() addresser {
	return addresser{e, map[string]ir.Value{}, map[spare]ir.Value{}}
}

// orSpare returns the address where a condition holds, which may be nil, and else that of a spare slot.
// That is quicker than a branch, and than a gather or a scatter.
func (a addresser) orSpare(address, when ir.Value, s spare) ir.Value {
	if when == nil {
		return address
	}
	b := a.b()
	if a.spares[s] == nil {
		slot := b.Alloca(s.t, 0, "jscop.spare")
		a.spares[s] = b.PointerTo(ir.I8, slot)
		b.Store(ir.Zero(s.t), slot, 0) // a guarded store reads it too
	}
	return b.Select(when, address, a.spares[s])
}

// laneOf returns one lane of a vector. It leaves a scalar, or nil, as it is.
func (e *emitter) laneOf(v ir.Value, number int) ir.Value {
	if isVector(v) {
		return e.b().ExtractElement(v, number)
	}
	return v
}

// differs tells where a value has other bits than a cell holds.
func (e *emitter) differs(v, old ir.Value) ir.Value {
	bits := v.Type().WithScalar(ir.IntType(e.layout().Bits(v.Type().Scalar())))
	return e.b().ICmp(ir.NE, e.b().Cast(ir.OpBitCast, v, bits), e.b().Cast(ir.OpBitCast, old, bits))
}

// address computes where a cell of one element is.
func (a addresser) address(c cell) ir.Value {
	return a.b().Offset(0, a.originAddress(c), a.distance(c))
}

func (a addresser) originAddress(c cell) ir.Value {
	origin := c.origin()
	key := origin.key()
	if a.origins[key] == nil {
		a.origins[key] = a.b().Offset(0, a.frame.Base(c.array.Name), a.byteOffset(origin))
	}
	return a.origins[key]
}

// distance computes how far a cell is from its origin.
func (e *emitter) distance(c cell) ir.Value {
	return e.byteOffset(c.each(func(a isl.Aff) isl.Aff { return isl.ConstInt(a.Constant()) }))
}

func (e *emitter) alignment(c cell) int64 {
	natural := e.layout().Align(e.typeOf(c.op))
	if origin := e.origin(c.op); origin != nil && origin.Align > 0 {
		return min(origin.Align, natural)
	}
	if c.array.Storage == jscop.Memory {
		return 1 // a scalar was moved here, and nothing says how the array is aligned
	}
	return natural
}

func (e *emitter) scoped(in *ir.Instr, c cell) *ir.Instr {
	in.Meta = append(in.Meta, e.frame.AliasMetadata(c.array.Name)...)
	for _, t := range []*ir.Type{in.Typ, in.Args[0].Type()} {
		if t.IsVector() && !t.Elem.IsPointer() {
			e.widest = max(e.widest, e.layout().Bits(t))
		}
	}
	return in
}

func (e *emitter) reversed(v ir.Value) ir.Value {
	if v == nil {
		return nil
	}
	lanes := make([]int, v.Type().Len)
	for i := range lanes {
		lanes[i] = len(lanes) - 1 - i
	}
	return e.b().Shuffle(v, nil, lanes)
}

func (e *emitter) loadVector(c cell, width int, address, mask ir.Value) ir.Value {
	t := ir.VectorOf(width, e.typeOf(c.op))
	if mask == nil {
		return e.scoped(e.b().Load(t, address, e.alignment(c)), c)
	}
	return e.scoped(e.b().MaskedLoad(t, address, e.alignment(c), mask, ir.Zero(t)), c)
}

func (e *emitter) storeVector(c cell, v, address, mask ir.Value) {
	var worthwhile ir.Value
	if c.guarded {
		mask = e.both(mask, e.differs(v, e.loadVector(c, int(v.Type().Len), address, mask)))
		if e.target.Masks != jscop.FullMasks {
			worthwhile = e.anyLane(mask)
		}
	}
	if mask == nil {
		e.scoped(e.b().Store(v, address, e.alignment(c)), c)
		return
	}
	e.only(worthwhile, func() ir.Value { return e.scoped(e.b().MaskedStore(v, address, e.alignment(c), mask), c) })
}

// loadAt loads from a number of bytes after the start of the cell's array: a scalar or a vector of them.
func (e *emitter) loadAt(c cell, offset, when ir.Value) ir.Value {
	b, t := e.b(), e.typeOf(c.op)
	address := b.Offset(0, e.frame.Base(c.array.Name), offset)
	if !offset.Type().IsVector() {
		return e.only(e.anyLane(when), func() ir.Value { return e.scoped(b.Load(t, address, e.alignment(c)), c) })
	}
	t = offset.Type().WithScalar(t)
	return e.scoped(b.Gather(t, address, e.alignment(c), e.widen(e.both(ir.Bool(true), when), offset), ir.Zero(t)), c)
}

func (e *emitter) storeAt(c cell, v, offset, when ir.Value) {
	b := e.b()
	address := b.Offset(0, e.frame.Base(c.array.Name), offset)
	if offset.Type().IsVector() {
		e.scoped(b.Scatter(e.widen(v, offset), address, e.alignment(c), e.widen(e.both(ir.Bool(true), when), offset)), c)
		return
	}
	e.only(when, func() ir.Value { return e.scoped(b.Store(v, address, e.alignment(c)), c) })
}

// load reads a cell where a condition holds, which may be a mask, an i1, or nil for always.
func (a addresser) load(c cell, when ir.Value) ir.Value {
	b := a.b()
	if c.width == 0 {
		address := a.address(c)
		return a.only(a.anyLane(when), func() ir.Value { return a.scoped(b.Load(a.typeOf(c.op), address, a.alignment(c)), c) })
	}
	if when != nil {
		when = a.vector(when, c.width)
	}
	switch pitch := a.pitch(c); {
	case pitch == 1:
		return a.loadVector(c, c.width, a.address(c.atLane(0)), when)
	case pitch == -1:
		return a.reversed(a.loadVector(c, c.width, a.address(c.atLane(c.width-1)), a.reversed(when)))
	case pitch > 1:
		mask := a.spreadMask(c, when, pitch)
		return b.Shuffle(a.loadVector(c, int(mask.Type().Len), a.address(c.atLane(0)), mask), nil, everyNth(c.width, int(pitch)))
	}
	return a.loadLanes(c, when, everyNth(c.width, 1))
}

func everyNth(count, n int) []int {
	lanes := make([]int, count)
	for i := range lanes {
		lanes[i] = i * n
	}
	return lanes
}

// loadLanes loads some lanes of a cell one by one.
func (a addresser) loadLanes(c cell, when ir.Value, lanes []int) ir.Value {
	var v ir.Value = ir.Poison(ir.VectorOf(c.width, a.typeOf(c.op)))
	for _, i := range lanes {
		v = a.b().InsertElement(v, a.loadElement(c.atLane(i), a.laneOf(when, i)), i)
	}
	return v
}

// loadElement loads one element without a branch.
func (a addresser) loadElement(c cell, when ir.Value) ir.Value {
	t := a.typeOf(c.op)
	return a.scoped(a.b().Load(t, a.orSpare(a.address(c), when, spare{t: t}), a.alignment(c)), c)
}

// storeElement stores one element without a branch.
func (a addresser) storeElement(c cell, v, when ir.Value) {
	if c.guarded {
		when = a.both(when, a.differs(v, a.loadElement(c, when)))
	}
	a.scoped(a.b().Store(v, a.orSpare(a.address(c), when, spare{v.Type(), true}), a.alignment(c)), c)
}

func (a addresser) store(c cell, v, when ir.Value) {
	b := a.b()
	if c.width == 0 {
		a.storeElement(c, v, when)
		return
	}
	v = a.vector(v, c.width)
	if when != nil {
		when = a.vector(when, c.width)
	}
	switch pitch := a.pitch(c); {
	case pitch == 1:
		a.storeVector(c, v, a.address(c.atLane(0)), when)
	case pitch == -1:
		a.storeVector(c, a.reversed(v), a.address(c.atLane(c.width-1)), a.reversed(when))
	case pitch > 1:
		a.storeVector(c, a.spread(v, pitch), a.address(c.atLane(0)), a.spreadMask(c, when, pitch))
	default:
		for i := range c.width {
			a.storeElement(c.atLane(i), b.ExtractElement(v, i), a.laneOf(when, i))
		}
	}
}
