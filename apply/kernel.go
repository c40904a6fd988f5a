package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A kernel is a rectangular nest of loops around a tile, which is a subtree that can be written out.
// Whether all the instances of the tile run is tested once, in front of the nest.
type kernel struct {
	loops []*ast.For // none for a tile by itself
	tile  ast.Node
	// planned lists the tile's instances for one iteration of the loops.
	planned []instance
	// accumulators are the cells that the nest keeps updating and that nothing else in it touches.
	accumulators []cell
	// wholeSteps leaves out the iterations that do not fill an unrolled step.
	wholeSteps bool
}

// kernel emits a loop as a kernel, if it is one.
func (e *emitter) kernel(loop *ast.For, s scope) bool {
	k, ok := e.findKernel(loop, s)
	if !ok {
		return false
	}
	conditions, possible := fullness(k.planned)
	var full ir.Value = ir.Bool(false)
	if possible {
		full = e.throughout(k, s, conditions)
	}
	if len(k.loops) == 1 && loop.Unroll > 1 && e.isStrided(k.tile) {
		e.turnedKernel(k, s, full)
		return true
	}
	e.branch(full, func() { e.wholeKernel(k, s, nil) }, func() {
		if !e.maskedKernel(k, s) && !e.shortLanesKernel(k, s) {
			e.partialKernel(k, loop, s)
		}
	})
	return true
}

// throughout computes whether conditions hold in every step of a kernel.
func (e *emitter) throughout(k kernel, s scope, conditions []isl.Constraint) ir.Value {
	var all ir.Value = ir.Bool(true)
	for _, c := range conditions {
		for _, loop := range k.loops {
			if slope := c.Aff.Coeff(isl.Dim(loop.Dim)).Sign(); slope != 0 {
				worst, upper := e.limits(loop, s)
				if e.counters[loop.Dim] = worst; slope < 0 {
					e.counters[loop.Dim] = upper
				}
			}
		}
		all = e.b().And(all, e.holds(c, 0))
	}
	return all
}

// turnedKernel emits a kernel whose lanes pay only in whole unrolled steps, where squares can be
// transposed. One scalar nest takes whatever those leave.
func (e *emitter) turnedKernel(k kernel, s scope, full ir.Value) {
	b, loop := e.b(), k.loops[0]
	lower, upper := e.limits(loop, s)
	k.wholeSteps = true
	done := full
	e.branch(full, func() { e.wholeKernel(k, s, nil) }, func() {
		if e.shortLanesKernel(k, s) {
			done = ir.Bool(true)
		}
	})
	lower = b.Select(done, e.afterSteps(lower, upper, int64(loop.Unroll)*loop.Step, loop.Step), lower)
	s.rolled = true
	e.iterate(loop, s, lower, upper, func(s scope) { e.node(loop.Body, s) })
}

func (e *emitter) findKernel(loop *ast.For, s scope) (kernel, bool) {
	k := kernel{tile: loop}
	inner := s
	for {
		if planned, flat := e.flatten(k.tile, true, inner); flat {
			k.planned = planned
			break
		}
		next, isLoop := k.tile.(*ast.For)
		if !isLoop || next.Parallel || len(k.loops) > 0 && (inner.width > s.width || k.loops[len(k.loops)-1].Unroll > 0) ||
			slices.ContainsFunc(k.loops, func(outer *ast.For) bool {
				return involves(next.Lower, isl.Dim(outer.Dim)) || involves(next.Upper, isl.Dim(outer.Dim))
			}) {
			return k, false
		}
		k.loops, k.tile = append(k.loops, next), next.Body
		if width := e.width(next, inner); width > 0 {
			inner = laneScope(next, inner, isl.Dim(next.Dim), width)
		}
	}
	if len(k.loops) == 0 {
		// A lone vector loop whose length varies is smaller as a loop with masks.
		conditions, possible := fullness(k.planned)
		return k, loop.Unroll == ast.UnrollAll || possible && len(conditions) == 0
	}
	if inner.width == s.width && s.mask == nil {
		k.accumulators = e.accumulators(k)
	}
	if slices.ContainsFunc(k.planned, func(in instance) bool { return len(k.varying(in)) > 0 }) {
		return k, k.hasSlidingEdge() && e.canMask(k, s, map[*jscop.Op]bool{})
	}
	return k, len(k.loops) == 1 || len(k.accumulators) > 0
}

// varies reports whether an expression changes within the kernel's loops.
func (k kernel) varies(a isl.Aff) bool {
	return slices.ContainsFunc(k.loops, func(loop *ast.For) bool { return a.Involves(isl.Dim(loop.Dim)) })
}

// A use is a load or store of one of a kernel's calls.
type use struct {
	call *ast.Call
	op   *jscop.Op
	at   location
}

func (e *emitter) accumulators(k kernel) []cell {
	var uses []use
	for call := range calls(k.tile) {
		for _, op := range call.Statement.Body {
			if op.Opcode == jscop.OpOpaque {
				return nil
			}
			if op.TouchesMemory() {
				uses = append(uses, use{call, op, e.locations(call)[op.Access]})
			}
		}
	}
	held := map[*jscop.Op]bool{}
	for _, u := range uses {
		if u.op.Opcode == jscop.OpStore && !held[u.op] {
			for _, same := range e.accumulation(k, u, uses) {
				held[same.op] = true
			}
		}
	}
	var cells []*tracked
	byKey := map[string]*tracked{}
	for _, in := range k.planned {
		for _, op := range in.call.Statement.Body {
			if !held[op] {
				continue
			}
			c, _ := e.cellOf(in, op)
			if key := c.key(); byKey[key] == nil {
				byKey[key] = &tracked{cell: c, writes: 1}
				cells = append(cells, byKey[key])
			} else if c.guarded {
				byKey[key].cell.guarded = true
			}
		}
	}
	accumulators := make([]cell, len(cells))
	for i, t := range cells {
		accumulators[i] = t.cell
		isFirst := slices.IndexFunc(cells, func(o *tracked) bool { return o.cell.array == t.cell.array }) == i
		if isFirst && !relate(slices.DeleteFunc(slices.Clone(cells), func(o *tracked) bool { return o.cell.array != t.cell.array })) {
			return nil
		}
	}
	return accumulators
}

// accumulation returns the uses of the cells of a store, if those can stay in registers across the kernel's loops.
func (e *emitter) accumulation(k kernel, store use, uses []use) []use {
	subscripts, known := store.at.subscripts()
	if !known || store.at.isScalar() || slices.ContainsFunc(subscripts, k.varies) {
		return nil
	}
	var same []use
	for _, u := range uses {
		if u.at.array != store.at.array {
			continue
		}
		others, known := u.at.subscripts()
		switch {
		case !known || u.op.Offset != nil:
			return nil
		case slices.EqualFunc(subscripts, others, isl.Aff.Equal) && u.op.Type == store.op.Type && u.op.When == nil && u.call == store.call:
			same = append(same, u)
		case !e.disjoint(k.loops[0].Dim, store.call, subscripts, u.call, others):
			return nil
		}
	}
	return same
}

// enterKernel runs body if every loop of the kernel has an iteration. It gives body a function
// that emits the loops, with a stepper for the innermost one.
func (e *emitter) enterKernel(k kernel, s scope, body func(loops func(stepper))) {
	lowers, uppers := make([]ir.Value, len(k.loops)), make([]ir.Value, len(k.loops))
	var entered ir.Value = ir.Bool(true)
	for i, loop := range k.loops {
		lowers[i], uppers[i] = e.limits(loop, s)
		if len(k.accumulators) > 0 {
			entered = e.b().And(entered, e.b().ICmp(ir.SLE, lowers[i], uppers[i]))
		}
	}
	var nest func(i int, s scope, innermost stepper)
	nest = func(i int, s scope, innermost stepper) {
		st := innermost
		if i == len(k.loops) {
			st.step([]scope{s}, nil)
			return
		} else if i < len(k.loops)-1 {
			st = stepper{step: func(inner []scope, _ windows) { nest(i+1, inner[0], innermost) }}
		}
		e.iterateCopies(k.loops[i], s, lowers[i], uppers[i], len(k.planned) > 1, st)
	}
	e.branch(entered, func() { body(func(innermost stepper) { nest(0, s, innermost) }) }, nil)
}

// holding keeps the kernel's accumulators in registers while loops runs. Place says which part of each is touched.
func (e *emitter) holding(k kernel, place func(cell) presence, loops func(registers)) {
	b, a, held := e.b(), e.newAddresser(), registers{}
	for _, c := range k.accumulators {
		v := a.loadPresent(c, place(c))
		held[c.key()] = b.Alloca(v.Type(), 0, c.array.Name+".held")
		b.Store(v, held[c.key()], 0)
	}
	if masked := len(k.accumulators) > 0 && place(k.accumulators[0]).lanes != nil; !masked {
		e.prefetchNextTile(k, a)
	}
	loops(held)
	for _, c := range k.accumulators {
		a.storePresent(c, b.Load(held[c.key()].Elem, held[c.key()], 0), place(c))
	}
}

// wholeKernel emits a kernel with all its instances. Masks, which may be nil, has the lanes of each planned one.
func (e *emitter) wholeKernel(k kernel, s scope, masks []ir.Value) {
	maskOf := map[string]ir.Value{}
	for i := range masks {
		for _, op := range k.planned[i].call.Statement.Body {
			if op.Opcode == jscop.OpStore {
				c, _ := e.cellOf(k.planned[i], op)
				maskOf[c.key()] = masks[i]
			}
		}
	}
	var along *ast.For
	if len(k.loops) > 0 {
		along = k.loops[len(k.loops)-1]
	}
	open := func(first scope) windows {
		instances, _ := e.flatten(k.tile, true, first)
		return e.openWindows(along, instances)
	}
	e.enterKernel(k, s, func(loops func(stepper)) {
		e.holding(k, func(c cell) presence { return presence{lanes: maskOf[c.key()]} }, func(held registers) {
			loops(stepper{open: open, wholeSteps: k.wholeSteps, step: func(scopes []scope, open windows) {
				for some := range slices.Chunk(scopes, max(maxFlatInstances/max(len(k.planned), 1), 1)) {
					instances, _ := e.flatten(k.tile, false, some...)
					for i := range instances {
						if masks != nil {
							instances[i].scope.mask = masks[i%len(masks)]
						}
					}
					e.run(instances, kept{held, open, along})
				}
			}})
		})
	})
}

// shortLanesKernel emits a kernel whose tile is a vector loop that does not fill its vectors, if it can.
func (e *emitter) shortLanesKernel(k kernel, s scope) bool {
	loop, isLoop := k.tile.(*ast.For)
	if !isLoop || len(k.loops) == 0 || s.width > 0 || e.hasScalarLanes() ||
		slices.ContainsFunc(k.loops, func(l *ast.For) bool { return l.Vector > 0 }) {
		return false
	}
	width := e.width(loop, s)
	if width == 0 || !e.canMaskLanes(loop) {
		return false
	}
	body, _ := e.flatten(loop.Body, true, laneScope(loop, s, isl.Dim(loop.Dim), width))
	if slices.ContainsFunc(body, func(in instance) bool { return len(in.conditions) > 0 }) {
		return false
	}
	lower, upper := e.limits(loop, s)
	e.branch(e.b().ICmp(ir.SLE, lower, upper), func() {
		masks, _ := e.instanceMasks(k, s)
		e.wholeKernel(k, s, masks)
	}, nil)
	return true
}

// partialKernel emits a kernel some of whose instances do not run.
func (e *emitter) partialKernel(k kernel, loop *ast.For, s scope) {
	// Conditions that are not a tile's edge, such as an if in an unrolled body, keep the unrolling.
	if len(k.loops) == 0 && !e.hasOpenEdge(loop) {
		instances, _ := e.flatten(loop, false, s)
		for _, in := range instances {
			e.conditional(&ast.If{Cond: [][]isl.Constraint{in.conditions}, Then: in.call}, in.scope)
		}
		return
	}
	s.rolled = e.hasOpenEdge(k.tile)
	lower, upper := e.limits(loop, s)
	e.iterate(loop, s, lower, upper, func(s scope) { e.node(loop.Body, s) })
}

// hasOpenEdge reports whether some loop of a tile does not always have the same length.
func (e *emitter) hasOpenEdge(tile ast.Node) bool {
	for node := range ast.Walk(tile) {
		if loop, ok := node.(*ast.For); ok && (len(loop.Lower[0]) > 1 || len(loop.Upper[0]) > 1 || !loop.Upper[0][0].Sub(loop.Lower[0][0]).IsConstant()) {
			return true
		}
	}
	return false
}
