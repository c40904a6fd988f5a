package apply

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A partial tile runs the code of a full one if all that it writes are accumulators: the lanes
// that should not run compute something, which is never stored. Only the loads need care. A vector
// is loaded under a mask, unless it lies in a pack buffer, which has room for the whole tile. A
// scalar that no running lane needs is replaced by one that some lane does.

type maskedTile struct {
	addresser
	held   registers
	padded map[*jscop.Op]bool
	// By a cell's key: the lanes that use it, and for a scalar, how far from its origin to load.
	masks, distances map[string]ir.Value
	loaded           map[string]ir.Value
	present          map[string]presence // for an accumulator, its mask in two parts
	// step has the lanes of each planned instance that run in this step, or nil for all that ever do.
	step map[string]ir.Value
	k    kernel
}

// A presence says which lanes of a cell exist: none unless whole holds. Either part may be nil for all.
// The rows of a tile then share their masks, and a missing row costs no access to a missing page, which is slow even under a mask.
type presence struct{ whole, lanes ir.Value }

func (a addresser) loadPresent(c cell, p presence) ir.Value {
	if p.whole == nil || a.pitch(c) != 1 {
		return a.load(c, a.both(p.lanes, p.whole))
	}
	return a.loadVector(c, c.width, a.orSpare(a.address(c.atLane(0)), p.whole, spare{t: ir.VectorOf(c.width, a.typeOf(c.op))}), p.lanes)
}

func (a addresser) storePresent(c cell, v ir.Value, p presence) {
	if p.whole == nil || a.pitch(c) != 1 {
		a.store(c, v, a.both(p.lanes, p.whole))
		return
	}
	a.storeVector(c, v, a.orSpare(a.address(c.atLane(0)), p.whole, spare{v.Type(), true}), p.lanes)
}

// varying returns the conditions of an instance that change within the kernel.
func (k kernel) varying(in instance) []isl.Constraint {
	return slices.DeleteFunc(slices.Clone(in.conditions), func(c isl.Constraint) bool { return !k.varies(c.Aff) })
}

// hasSlidingEdge reports whether all that changes within the kernel is where the tile's vector loop
// starts and ends, as at the border of a padded convolution.
func (k kernel) hasSlidingEdge() bool {
	rows, isLoop := k.tile.(*ast.For)
	columns := rows
	if isLoop && rows.Vector == 0 {
		columns, isLoop = rows.Body.(*ast.For)
		isLoop = isLoop && !slices.ContainsFunc(slices.Concat(rows.Lower[0], rows.Upper[0]), k.varies) &&
			!involves(slices.Concat(columns.Lower, columns.Upper), isl.Dim(rows.Dim))
	}
	if !isLoop || columns.Vector == 0 || slices.ContainsFunc(k.loops, func(loop *ast.For) bool { return loop.Unroll > 0 }) {
		return false
	}
	_, isCall := columns.Body.(*ast.Call)
	return isCall && !slices.ContainsFunc(slices.Concat(columns.Lower[0], columns.Upper[0]), func(bound isl.Aff) bool {
		return bound.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindFloor && k.varies(v.Numerator()) })
	})
}

// stepMasks computes the varying conditions, by their text.
func (e *emitter) stepMasks(k kernel) (keys []string, masks map[string]ir.Value) {
	masks = map[string]ir.Value{}
	for _, in := range k.planned {
		conditions := k.varying(in)
		if key := fmt.Sprint(conditions); len(conditions) > 0 && masks[key] == nil {
			keys, masks[key] = append(keys, key), e.laneMask(conditions, in.scope.width)
		}
	}
	return keys, masks
}

// everMasks computes the lanes for which the varying conditions hold in some step.
func (e *emitter) everMasks(k kernel, s scope) map[string]ir.Value {
	b, slots := e.b(), map[string]*ir.Instr{}
	var keys []string
	for _, in := range k.planned {
		if key := fmt.Sprint(k.varying(in)); len(k.varying(in)) > 0 && slots[key] == nil {
			keys, slots[key] = append(keys, key), b.Alloca(ir.VectorOf(in.scope.width, ir.I1), 0, "jscop.ever")
			b.Store(ir.Zero(slots[key].Elem), slots[key], 0)
		}
	}
	if len(keys) == 0 {
		return nil
	}
	scan := kernel{planned: k.planned, loops: slices.DeleteFunc(slices.Clone(k.loops), func(loop *ast.For) bool {
		only := kernel{loops: []*ast.For{loop}}
		return !slices.ContainsFunc(k.planned, func(in instance) bool { return len(only.varying(in)) > 0 })
	})}
	e.enterKernel(scan, s, func(loops func(stepper)) {
		loops(stepper{step: func([]scope, windows) {
			_, masks := e.stepMasks(k)
			for _, key := range keys {
				b.Store(b.Or(b.Load(slots[key].Elem, slots[key], 0), masks[key]), slots[key], 0)
			}
		}})
	})
	ever := map[string]ir.Value{}
	for _, key := range keys {
		ever[key] = b.Load(slots[key].Elem, slots[key], 0)
	}
	return ever
}

func (e *emitter) laneMask(conditions []isl.Constraint, width int) ir.Value {
	var mask ir.Value = ir.SplatConst(width, ir.Bool(true))
	for _, c := range conditions {
		mask = e.b().And(mask, e.vector(e.holds(c, width), width))
	}
	return mask
}

func (e *emitter) maskedKernel(k kernel, s scope) bool {
	padded := map[*jscop.Op]bool{}
	if !e.canMask(k, s, padded) {
		return false
	}
	// The cells are told apart by their keys, which unrolling the loops would change.
	k.loops = slices.Clone(k.loops)
	for i, loop := range k.loops {
		k.loops[i] = new(*loop)
		k.loops[i].Unroll = 0
	}
	e.enterKernel(k, s, func(loops func(stepper)) {
		t := maskedTile{k: k, padded: padded, masks: map[string]ir.Value{}, distances: map[string]ir.Value{}, present: map[string]presence{}}
		e.branch(e.maskCells(k, s, t), func() {
			e.holding(k, func(c cell) presence { return t.present[c.key()] }, func(held registers) {
				loops(stepper{step: func([]scope, windows) {
					t.addresser, t.held, t.loaded = e.newAddresser(), held, map[string]ir.Value{}
					var keys []string
					keys, t.step = e.stepMasks(k)
					var some ir.Value = ir.Bool(len(keys) == 0)
					for _, key := range keys {
						some = e.b().Or(some, e.anyLane(t.step[key]))
					}
					e.branch(some, func() {
						for _, in := range k.planned {
							e.execute(t, in)
						}
					}, nil)
				}})
			})
		}, nil)
	})
	return true
}

// canMask also finds the padded loads.
func (e *emitter) canMask(k kernel, s scope, padded map[*jscop.Op]bool) bool {
	if s.width > 0 || len(k.accumulators) == 0 {
		return false
	}
	call, writers := k.planned[0].call, map[string]bool{}
	if slices.ContainsFunc(k.planned, func(in instance) bool { return in.call != call || in.scope.width == 0 }) {
		return false
	}
	for _, op := range call.Statement.Body {
		padded[op] = op.Opcode == jscop.OpLoad && e.isPadded(k, op)
	}
	for _, in := range k.planned {
		for _, op := range call.Statement.Body {
			if !op.TouchesMemory() {
				if op.CanTrap() {
					return false
				}
				continue
			}
			c, known := e.cellOf(in, op)
			first, _ := e.cellOf(k.planned[0], op)
			key := c.key()
			held := slices.ContainsFunc(k.accumulators, func(a cell) bool { return a.key() == key })
			switch {
			case !known || op.When != nil || c.origin().key() != first.origin().key(),
				c.width > 0 && !padded[op] && (!e.target.CanMask(op.Type) || !held && e.pitch(c) == 0),
				op.Opcode == jscop.OpStore && (!held || writers[key] || c.width == 0):
				return false
			case op.Opcode == jscop.OpStore:
				writers[key] = true
			}
		}
	}
	return true
}

// isPadded reports whether a load stays inside a pack buffer even for the lanes that do not run.
// That is so if each subscript is a constant within bounds, or the same throughout the tile.
func (e *emitter) isPadded(k kernel, op *jscop.Op) bool {
	first, _ := e.cellOf(k.planned[0], op)
	if !e.isPackBuffer(first.array.Name) {
		return false
	}
	for _, in := range k.planned {
		c, _ := e.cellOf(in, op)
		for d, subscript := range c.subscripts {
			if subscript.Equal(first.subscripts[d]) && !subscript.Involves(lane) {
				continue
			}
			for _, within := range []isl.Constraint{subscript.GE(isl.Aff{}), subscript.LT(c.array.Sizes[d].Extent)} {
				if slices.ContainsFunc(laneExtremes(within, c.width), func(c isl.Constraint) bool { return !c.Aff.IsConstant() || !c.Holds(nil) }) {
					return false
				}
			}
		}
	}
	return true
}

// instanceMasks computes the lanes that run, for each planned instance. Equal conditions give the same value.
func (e *emitter) instanceMasks(k kernel, s scope) (masks []ir.Value, parts []presence) {
	first, ever := map[string]int{}, e.everMasks(k, s)
	masks, parts = make([]ir.Value, len(k.planned)), make([]presence, len(k.planned))
	for i, in := range k.planned {
		key := fmt.Sprint(in.conditions)
		if at, seen := first[key]; seen {
			masks[i], parts[i] = masks[at], parts[at]
			continue
		}
		var lanewise []isl.Constraint
		for _, c := range in.conditions {
			if !k.varies(c.Aff) && c.Aff.Involves(lane) {
				lanewise = append(lanewise, c)
			} else if !k.varies(c.Aff) {
				parts[i].whole = e.both(parts[i].whole, e.holds(c, 0))
			}
		}
		parts[i].lanes = e.both(e.laneMask(lanewise, in.scope.width), ever[fmt.Sprint(k.varying(in))])
		first[key], masks[i] = i, e.both(parts[i].lanes, parts[i].whole)
	}
	return masks, parts
}

// maskCells works out which lanes use each cell, and returns whether any instance runs.
func (e *emitter) maskCells(k kernel, s scope, t maskedTile) ir.Value {
	b := e.b()
	masks, parts := e.instanceMasks(k, s)
	for _, op := range k.planned[0].call.Statement.Body {
		if !op.TouchesMemory() {
			continue
		}
		var scalars []cell
		for i, in := range k.planned {
			c, _ := e.cellOf(in, op)
			if op.Opcode == jscop.OpStore {
				t.present[c.key()] = parts[i]
			}
			if t.masks[c.key()] != nil {
				t.masks[c.key()] = b.Or(t.masks[c.key()], masks[i])
				continue
			}
			if t.masks[c.key()] = masks[i]; c.width == 0 {
				scalars = append(scalars, c)
			}
		}
		if len(scalars) > 0 {
			e.redirect(scalars, t)
		}
	}
	all := masks[0]
	for _, mask := range masks[1:] {
		all = b.Or(all, mask)
	}
	return e.anyLane(all)
}

// redirect points the scalars of one load that no lane uses at one that is used.
func (e *emitter) redirect(scalars []cell, t maskedTile) {
	b := e.b()
	used, distances := make([]ir.Value, len(scalars)), make([]ir.Value, len(scalars))
	safe := e.distance(scalars[0])
	for i, c := range scalars {
		used[i], distances[i] = e.anyLane(t.masks[c.key()]), e.distance(c)
		safe = b.Select(used[i], distances[i], safe)
	}
	for i, c := range scalars {
		t.distances[c.key()] = b.Select(used[i], distances[i], safe)
	}
}

func (t maskedTile) read(in instance, op *jscop.Op, _, _ ir.Value) ir.Value {
	b := t.b()
	c, _ := t.cellOf(in, op)
	key := c.key()
	use := key
	if c.width > 0 {
		use += fmt.Sprint(t.k.varying(in))
	}
	switch {
	case t.held[key] != nil:
		return b.Load(t.held[key].Elem, t.held[key], 0)
	case t.loaded[use] != nil:
	case t.padded[op]:
		t.loaded[use] = t.load(c, nil)
	case c.width > 0:
		t.loaded[use] = t.load(c, t.both(t.masks[key], t.stepMask(in)))
	default:
		address := b.Offset(0, t.originAddress(c), t.distances[key])
		t.loaded[use] = t.scoped(b.Load(t.typeOf(op), address, t.alignment(c)), c)
	}
	return t.loaded[use]
}

func (t maskedTile) write(in instance, op *jscop.Op, v, _, _ ir.Value) {
	c, _ := t.cellOf(in, op)
	slot := t.held[c.key()]
	if mask := t.stepMask(in); mask != nil {
		v = t.b().Select(mask, t.vector(v, c.width), t.b().Load(slot.Elem, slot, 0))
	}
	t.hold(slot, v)
}

func (t maskedTile) stepMask(in instance) ir.Value { return t.step[fmt.Sprint(t.k.varying(in))] }
