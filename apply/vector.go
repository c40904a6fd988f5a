package apply

import (
	"iter"
	"maps"
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// In a vector loop the lanes run in lock step. A value that is the same in all of them stays a
// scalar until a vector needs it. Loops inside stay scalar loops over vector code.

func calls(root ast.Node) iter.Seq[*ast.Call] {
	return func(yield func(*ast.Call) bool) {
		for node := range ast.Walk(root) {
			if call, ok := node.(*ast.Call); ok && !yield(call) {
				return
			}
		}
	}
}

func involves(bound ast.Bound, v isl.Aff) bool {
	return slices.ContainsFunc(slices.Concat(bound...), func(a isl.Aff) bool { return a.Involves(v) })
}

// width is the number of lanes that a loop gets, or 0 if it must stay scalar: where the lanes
// would run inner loops of different lengths, or store to one cell.
func (e *emitter) width(loop *ast.For, s scope) int {
	if loop.Vector < 2 || s.width > 0 || e.options.Vectorizer == "none" || e.hasScalarLanes() && !e.suitsScalarLanes(loop) {
		return 0
	}
	if s.rolled && e.isStrided(loop) {
		return 0
	}
	counter := isl.Dim(loop.Dim)
	for node := range ast.Walk(loop.Body) {
		if inner, ok := node.(*ast.For); ok && (involves(inner.Lower, counter) || involves(inner.Upper, counter)) {
			return 0
		}
	}
	for call := range calls(loop) {
		for _, op := range call.Statement.Body {
			if op.TouchesMemory() && !e.suitsLanes(call, op, counter) || op.Opcode == jscop.OpOpaque {
				return 0
			}
			if op.Opcode != jscop.OpStore && e.typeOf(op) != ir.Void && !e.typeOf(op).IsScalar() {
				return 0
			}
		}
	}
	return loop.Vector
}

// isStrided reports whether a node is a vector loop with an access that goes lane by lane.
func (e *emitter) isStrided(node ast.Node) bool {
	loop, isLoop := node.(*ast.For)
	if !isLoop || loop.Vector == 0 {
		return false
	}
	lanes := laneScope(loop, scope{}, isl.Dim(loop.Dim), loop.Vector)
	for call := range calls(loop) {
		for _, op := range call.Statement.Body {
			if !op.TouchesMemory() {
				continue
			}
			at := e.locations(call)[op.Access]
			if slices.ContainsFunc(at.pieces, func(p locationPiece) bool {
				c := newCell(at.array, p.subscripts, lanes, op)
				return c.width > 0 && e.pitch(c) == 0
			}) {
				return true
			}
		}
	}
	return false
}

func (e *emitter) suitsLanes(call *ast.Call, op *jscop.Op, counter isl.Aff) bool {
	at := e.locations(call)[op.Access]
	if at.isScalar() {
		return true
	}
	t := e.typeOf(op)
	if !t.IsScalar() || int64(e.layout().Bits(t)) != 8*e.layout().Size(t) {
		return false // a vector of these is not laid out like an array of them
	}
	return op.Opcode == jscop.OpLoad || op.Offset == nil && !slices.ContainsFunc(at.pieces, func(p locationPiece) bool {
		return !involves(ast.Bound{p.subscripts}, counter)
	})
}

// masks reports whether the last lanes of a vector loop are better done under a mask than one by one.
func (e *emitter) masks(loop *ast.For) bool { return e.canMaskLanes(loop) && !e.isStrided(loop) }

// canMaskLanes reports whether the target can run only some lanes of a vector loop.
func (e *emitter) canMaskLanes(loop *ast.For) bool {
	counter := isl.Dim(loop.Dim)
	for call := range calls(loop) {
		for _, op := range call.Statement.Body {
			if !op.HasVectorForm() && !op.IsCheckedRoot() {
				return false
			}
			if !op.TouchesMemory() {
				continue
			}
			at := e.locations(call)[op.Access]
			if op.Offset != nil || at.movesWith(counter) && !e.target.CanMask(op.Type) {
				return false
			}
		}
	}
	return e.target.Masks != jscop.NoMasks && !e.hasScalarLanes()
}

// laneScope returns the scope of one vector of a loop, whose first lane is at the given value.
func laneScope(loop *ast.For, s scope, first isl.Aff, width int) scope {
	s = s.with(loop.Dim, first.Add(lane.Scale(loop.Step)))
	s.width = width
	return s
}

// enterLanes is laneScope for a step that is to be emitted. It also takes a width of 0.
func (e *emitter) enterLanes(loop *ast.For, s scope, first isl.Aff, width int) scope {
	if width == 0 {
		return s.with(loop.Dim, first)
	}
	s = laneScope(loop, s, first, width)
	s.private = maps.Clone(s.private)
	b := e.b()
	for call := range calls(loop) {
		for _, op := range call.Statement.Body {
			if op.Opcode != jscop.OpStore {
				continue
			}
			if at := e.locations(call)[op.Access]; at.isScalar() && s.private[at.array.Name] == nil {
				if s.private == nil {
					s.private = map[string]*ir.Instr{}
				}
				t := e.typeOf(op)
				slot := b.Alloca(ir.VectorOf(width, t), 0, at.array.Name+".lanes")
				b.Store(b.Splat(width, b.Load(t, e.frame.Base(at.array.Name), 0)), slot, 0)
				s.private[at.array.Name] = slot
			}
		}
	}
	return s
}

// maskedSteps emits what remains of a vector loop. Unless several is set, that is at most one step.
func (e *emitter) maskedSteps(loop *ast.For, s scope, lower, upper ir.Value, width int, several bool, body func([]scope)) {
	b := e.b()
	step := func() {
		inner := e.enterLanes(loop, s, isl.Dim(loop.Dim), width)
		left := e.floorDivide(b.Sub(ir.NSW, upper, e.counters[loop.Dim]), loop.Step)
		inner.mask = b.ICmp(ir.SLE, laneNumbers(ir.I32, width, 1), b.Splat(width, b.Convert(left, ir.I32)))
		body([]scope{inner})
	}
	if several {
		e.counted(loop, lower, upper, int64(width)*loop.Step, true, step)
		return
	}
	e.counters[loop.Dim] = lower
	e.branch(b.ICmp(ir.SLE, lower, upper), step, nil)
}

// mayOverlap reports whether a vector loop is better ended by a vector that overlaps the one before than
// by single lanes. Running an iteration twice is harmless if the loop reads nothing that it writes.
func (e *emitter) mayOverlap(loop *ast.For, width int) bool {
	const manyLanes = 16
	read, written := map[*jscop.Array]bool{}, map[*jscop.Array]bool{}
	for call := range calls(loop) {
		for _, at := range e.locations(call) {
			if !at.isScalar() || len(at.array.Sizes) > 0 {
				read[at.array], written[at.array] = read[at.array] || !at.write, written[at.array] || at.write
			}
			if read[at.array] && written[at.array] {
				return false
			}
		}
	}
	return width >= manyLanes && loop.Step == 1
}

// overlappingSteps emits a loop of whole vectors, the last of which is moved back to end with the
// loop. It returns the first iteration that remains, which is all of them if they do not fill a vector.
func (e *emitter) overlappingSteps(loop *ast.For, s scope, lower, upper ir.Value, width int, body func([]scope)) ir.Value {
	b := e.b()
	last := b.Sub(ir.NSW, upper, i64(int64(width-1)))
	fills := b.ICmp(ir.SLE, lower, last)
	e.branch(fills, func() {
		e.counted(loop, lower, upper, int64(width), true, func() {
			e.counters[loop.Dim] = e.extreme("smin", e.counters[loop.Dim], last)
			body([]scope{e.enterLanes(loop, s, isl.Dim(loop.Dim), width)})
		})
	}, nil)
	return b.Select(fills, b.Add(ir.NSW, upper, i64(1)), lower)
}

// storePrivate writes a scalar of which each lane has its own. The scalar itself gets the
// value of the last lane, in case it is used after the loop; mostly LLVM deletes that.
func (e *emitter) storePrivate(slot *ir.Instr, array string, v, mask ir.Value) {
	b := e.b()
	width := int(slot.Elem.Len)
	v = e.vector(v, width)
	scalar := e.frame.Base(array)
	if mask == nil {
		b.Store(v, slot, 0)
		b.Store(b.ExtractElement(v, width-1), scalar, 0)
		return
	}
	mask = e.vector(mask, width)
	b.Store(b.Select(mask, v, b.Load(slot.Elem, slot, 0)), slot, 0)
	numbers := laneNumbers(ir.I32, width, 1)
	last := b.Emit(&ir.Instr{
		Op: ir.OpExtractElement, Typ: slot.Elem.Elem,
		Args: []ir.Value{v, b.Reduce("umax", 0, b.Select(mask, numbers, ir.Zero(numbers.Type())))},
	})
	b.Store(b.Select(e.anyLane(mask), last, b.Load(last.Type(), scalar, 0)), scalar, 0)
}
