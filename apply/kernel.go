package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A kernel is a rectangular nest of loops around a tile, which is a subtree that can be written out.
// Which instances of the tile run is the same throughout the nest, so it is tested once, in front.
type kernel struct {
	loops []*ast.For // none for a tile by itself
	tile  ast.Node
	// planned lists the tile's instances for one iteration of the loops.
	planned []instance
	// accumulators are the cells that the nest keeps updating and that nothing else in it touches.
	accumulators []cell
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
		full = e.condition([][]isl.Constraint{conditions}, scope{})
	}
	e.branch(full, func() { e.fullKernel(k, s) }, func() {
		if !e.maskedKernel(k, s) {
			e.partialKernel(k, loop, s)
		}
	})
	return true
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
			inner = inner.with(next.Dim, isl.Dim(next.Dim).Add(lane.Scale(next.Step)))
			inner.width = width
		}
	}
	for _, in := range k.planned {
		for _, c := range in.conditions {
			if k.varies(c.Aff) {
				return k, false
			}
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
	for _, in := range k.planned {
		for _, op := range in.call.Statement.Body {
			if !held[op] {
				continue
			}
			c, _ := e.cellOf(in, op)
			if !slices.ContainsFunc(cells, func(t *tracked) bool { return t.cell.key() == c.key() }) {
				cells = append(cells, &tracked{cell: c, writes: 1})
			}
		}
	}
	accumulators := make([]cell, len(cells))
	for i, t := range cells {
		accumulators[i] = t.cell
		if !distinct(slices.DeleteFunc(slices.Clone(cells), func(o *tracked) bool { return o.cell.array != t.cell.array })) {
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
// that emits the loops, and calls step with the scopes of each step of the innermost one.
func (e *emitter) enterKernel(k kernel, s scope, body func(loops func(step func([]scope)))) {
	lowers, uppers := make([]ir.Value, len(k.loops)), make([]ir.Value, len(k.loops))
	var entered ir.Value = ir.Bool(true)
	for i, loop := range k.loops {
		lowers[i], uppers[i] = e.limits(loop, s)
		if len(k.accumulators) > 0 {
			entered = e.b().And(entered, e.b().ICmp(ir.SLE, lowers[i], uppers[i]))
		}
	}
	var nest func(i int, scopes []scope, step func([]scope))
	nest = func(i int, scopes []scope, step func([]scope)) {
		if i == len(k.loops) {
			step(scopes)
			return
		}
		e.iterateCopies(k.loops[i], scopes[0], lowers[i], uppers[i], len(k.planned) > 1, func(inner []scope) { nest(i+1, inner, step) })
	}
	e.branch(entered, func() { body(func(step func([]scope)) { nest(0, []scope{s}, step) }) }, nil)
}

// holding keeps the kernel's accumulators in registers while loops runs. Only the lanes in mask(cell) are touched.
func (e *emitter) holding(k kernel, mask func(cell) ir.Value, loops func(registers)) {
	b, a, held := e.b(), e.newAddresser(), registers{}
	for _, c := range k.accumulators {
		v := a.load(c, mask(c))
		held[c.key()] = b.Alloca(v.Type(), 0, c.array.Name+".held")
		b.Store(v, held[c.key()], 0)
	}
	loops(held)
	for _, c := range k.accumulators {
		a.store(c, b.Load(held[c.key()].Elem, held[c.key()], 0), mask(c))
	}
}

func (e *emitter) fullKernel(k kernel, s scope) {
	e.enterKernel(k, s, func(loops func(func([]scope))) {
		e.holding(k, func(cell) ir.Value { return nil }, func(held registers) {
			loops(func(scopes []scope) {
				instances, flat := e.flatten(k.tile, false, scopes...)
				if flat {
					e.run(instances, held)
					return
				}
				for _, inner := range scopes { // too much for one run
					instances, _ = e.flatten(k.tile, false, inner)
					e.run(instances, held)
				}
			})
		})
	})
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
