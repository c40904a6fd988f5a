package apply

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
)

// A run emits a list of instances, all of which execute, as straight-line code.
//
// LLVM cannot tell the rows of an array apart if their length is a parameter. Here the subscripts
// do that: cells of an array whose subscripts differ by constants alone are either the same or
// distinct. Such cells are tracked: each is loaded at most once, and stored after its last write.
type run struct {
	addresser
	kept
	tracked map[string]*tracked
	moved   map[*window][2]ir.Value
	private map[*ir.Instr]ir.Value // what a scalar's lanes were last given, if all of them were
}

// kept is what a kernel carries from one step of its loops to the next.
type kept struct {
	held    registers
	windows windows
	along   *ast.For // the innermost of the loops, or nil
}

// registers keeps cells in stack slots, which LLVM turns into registers, across the loops of a kernel.
type registers map[string]*ir.Instr

type tracked struct {
	cell   cell
	mask   ir.Value // of all the instances that use it
	value  ir.Value
	writes int // still to come
	// The squares that it is loaded and stored with, if any. A cell that is written first is not loaded.
	loads, stores   *square
	loaded, written bool
	// sources has, for each lane of a cell that overlaps written ones, the element that it is, if any.
	sources []element
	// firstUse and firstWrite count the loads and stores of the run.
	firstUse, firstWrite int
}

func (e *emitter) run(instances []instance, k kept) {
	if len(instances) == 0 {
		return
	}
	r := &run{addresser: e.newAddresser(), kept: k, tracked: map[string]*tracked{}, moved: map[*window][2]ir.Value{}}
	r.private = map[*ir.Instr]ir.Value{}
	r.track(instances)
	r.prefetchStreams(instances)
	for len(instances) > 0 {
		count := 1
		for count < len(instances) && instances[count].joined {
			count++
		}
		e.execute(r, instances[:count]...)
		instances = instances[count:]
	}
}

// cellOf returns the cell of a load or store, if that is known from the subscripts alone.
func (e *emitter) cellOf(in instance, op *jscop.Op) (cell, bool) {
	at := e.locations(in.call)[op.Access]
	subscripts, ok := at.subscripts()
	return newCell(at.array, subscripts, in.scope, op), ok && op.Offset == nil
}

func (r *run) track(instances []instance) {
	byArray, written, irregular := map[string][]*tracked{}, map[string]bool{}, map[string]bool{}
	mixed := map[string]bool{} // a cell is used under different masks
	var arrays []string
	accesses := 0
	for _, in := range instances {
		for _, op := range in.call.Statement.Body {
			if op.Opcode == jscop.OpOpaque {
				r.tracked = map[string]*tracked{}
				return
			}
			if !op.TouchesMemory() {
				continue
			}
			c, known := r.cellOf(in, op)
			name, key, write := c.array.Name, c.key(), op.Opcode == jscop.OpStore
			if len(c.array.Sizes) == 0 || known && r.held[key] != nil {
				continue
			}
			written[name] = written[name] || write
			t := r.tracked[key]
			if !known || op.When != nil {
				irregular[name] = true
				continue
			}
			if t == nil {
				t = &tracked{cell: c, mask: in.scope.mask, loaded: !write, firstUse: accesses}
				if r.tracked[key], byArray[name] = t, append(byArray[name], t); len(byArray[name]) == 1 {
					arrays = append(arrays, name)
				}
			}
			if accesses++; write {
				t.firstWrite = cmp.Or(t.firstWrite, accesses)
				t.writes, t.cell.guarded = t.writes+1, t.cell.guarded || c.guarded
			}
			mixed[name] = mixed[name] || c.width > 0 && t.mask != in.scope.mask
		}
	}
	for _, name := range arrays {
		cells := byArray[name]
		if written[name] && !irregular[name] && !mixed[name] {
			stored := slices.DeleteFunc(slices.Clone(cells), func(t *tracked) bool { return t.writes == 0 })
			cells = slices.DeleteFunc(cells, func(t *tracked) bool {
				return !slices.ContainsFunc(stored, func(s *tracked) bool { return !r.inOtherPlanes(t.cell, s.cell) })
			})
		}
		if mixed[name] || written[name] && (irregular[name] || !relate(cells)) {
			for _, t := range cells {
				delete(r.tracked, t.cell.key())
			}
		} else {
			r.findSquares(cells)
		}
	}
}

// value returns what a tracked cell holds.
func (r *run) value(t *tracked, when ir.Value) ir.Value {
	switch lanes, few := t.unwrittenLanes(); {
	case t.value != nil:
	case few:
		t.value = r.loadLanes(t.cell, when, lanes)
	case t.loads != nil:
		r.loadSquare(t.loads)
	default:
		t.value = r.load(t.cell, r.lanesOnly(t.cell, when))
	}
	return r.withWrittenLanes(t)
}

func (r *run) read(in instance, op *jscop.Op, when, offset ir.Value) ir.Value {
	at := r.locations(in.call)[op.Access]
	c, known := r.cellOf(in, op)
	if slot := in.scope.private[at.array.Name]; r.private[slot] != nil {
		return r.private[slot]
	} else if slot != nil {
		return r.b().Load(slot.Elem, slot, 0)
	}
	switch key := c.key(); {
	case at.isScalar():
		return r.b().Load(r.typeOf(op), r.frame.Base(at.array.Name), 0)
	case offset != nil:
		return r.loadAt(c, offset, when)
	case known && r.held[key] != nil:
		return r.b().Load(r.held[key].Elem, r.held[key], 0)
	case known && r.windows[key] != nil:
		return r.readWindow(r.windows[key], c)
	case known && op.When == nil && r.tracked[key] != nil:
		return r.value(r.tracked[key], when)
	case known && op.When == nil:
		return r.load(c, r.lanesOnly(c, when))
	}
	var result ir.Value = ir.Zero(r.typeOf(op))
	for _, piece := range at.pieces {
		if piece.where == nil {
			return r.load(newCell(at.array, piece.subscripts, in.scope, op), when)
		}
		here := r.condition(piece.where, in.scope)
		v := r.load(newCell(at.array, piece.subscripts, in.scope, op), r.both(when, here))
		v = r.widen(r.widen(v, result), here)
		result = r.b().Select(here, v, r.widen(result, v))
	}
	return result
}

// lanesOnly drops a scope's mask for a cell that all lanes share, since at least one of them runs.
func (r *run) lanesOnly(c cell, mask ir.Value) ir.Value {
	if c.width == 0 {
		return nil
	}
	return mask
}

func (r *run) write(in instance, op *jscop.Op, v, when, offset ir.Value) {
	at := r.locations(in.call)[op.Access]
	c, known := r.cellOf(in, op)
	switch key := c.key(); {
	case offset != nil:
		r.storeAt(c, v, offset, when)
		return
	case known && r.held[key] != nil:
		r.hold(r.held[key], v)
		return
	case known && r.tracked[key] != nil:
		t := r.tracked[key]
		t.value, t.writes, t.written = v, t.writes-1, true
		if t.writes == 0 && t.stores != nil {
			r.storeSquare(t.stores)
		} else if t.writes == 0 {
			r.store(t.cell, v, when)
		}
		return
	}
	for _, piece := range at.pieces {
		here := when
		if piece.where != nil {
			here = r.both(when, r.condition(piece.where, in.scope))
		}
		switch slot := in.scope.private[at.array.Name]; {
		case slot != nil:
			r.storePrivate(slot, at.array.Name, v, here)
			if r.private[slot] = v; here != nil {
				delete(r.private, slot)
			}
		case at.isScalar():
			r.only(here, func() ir.Value { return r.b().Store(v, r.frame.Base(at.array.Name), 0) })
		default:
			r.store(newCell(at.array, piece.subscripts, in.scope, op), v, here)
		}
	}
}

func (e *emitter) hold(slot *ir.Instr, v ir.Value) {
	if slot.Elem.IsVector() {
		v = e.vector(v, int(slot.Elem.Len))
	}
	e.b().Store(v, slot, 0)
}
