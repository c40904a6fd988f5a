package apply

import (
	"slices"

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
	held    registers
	tracked map[string]*tracked
}

// registers keeps cells in stack slots, which LLVM turns into registers, across the loops of a kernel.
type registers map[string]*ir.Instr

type tracked struct {
	cell   cell
	value  ir.Value
	writes int // still to come
	// The squares that it is loaded and stored with, if any. A cell that is written first is not loaded.
	loads, stores *square
	loaded        bool
}

func (e *emitter) run(instances []instance, held registers) {
	if len(instances) == 0 {
		return
	}
	r := &run{addresser: e.newAddresser(), held: held, tracked: map[string]*tracked{}}
	r.track(instances)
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
	var arrays []string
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
			if !known || op.When != nil || in.scope.mask != instances[0].scope.mask {
				irregular[name] = true
				continue
			}
			t := r.tracked[key]
			if t == nil {
				t = &tracked{cell: c, loaded: !write}
				if r.tracked[key], byArray[name] = t, append(byArray[name], t); len(byArray[name]) == 1 {
					arrays = append(arrays, name)
				}
			}
			if write {
				t.writes++
			}
		}
	}
	for _, name := range arrays {
		cells := byArray[name]
		if written[name] && (irregular[name] || !distinct(cells)) {
			for _, t := range cells {
				delete(r.tracked, t.cell.key())
			}
		} else if instances[0].scope.mask == nil {
			r.findSquares(cells)
		}
	}
}

// distinct reports whether no written cell can share an element with another cell.
func distinct(cells []*tracked) bool {
	origin := cells[0].cell.origin().key()
	return !slices.ContainsFunc(cells, func(a *tracked) bool {
		return a.cell.origin().key() != origin ||
			a.writes > 0 && slices.ContainsFunc(cells, func(b *tracked) bool { return a != b && overlaps(a.cell, b.cell) })
	})
}

func (r *run) read(in instance, op *jscop.Op, when, offset ir.Value) ir.Value {
	at := r.locations(in.call)[op.Access]
	c, known := r.cellOf(in, op)
	if slot := in.scope.private[at.array.Name]; slot != nil {
		return r.b().Load(slot.Elem, slot, 0)
	}
	switch key := c.key(); {
	case at.isScalar():
		return r.b().Load(r.typeOf(op), r.frame.Base(at.array.Name), 0)
	case offset != nil:
		return r.loadAt(c, offset, when)
	case known && r.held[key] != nil:
		return r.b().Load(r.held[key].Elem, r.held[key], 0)
	case known && op.When == nil && r.tracked[key] != nil:
		t := r.tracked[key]
		if t.value == nil && t.loads != nil {
			r.loadSquare(t.loads)
		} else if t.value == nil {
			t.value = r.load(c, r.lanesOnly(c, when))
		}
		return t.value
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
		t.value, t.writes = v, t.writes-1
		if t.writes == 0 && t.stores != nil {
			r.storeSquare(t.stores)
		} else if t.writes == 0 {
			r.store(c, v, when)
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
