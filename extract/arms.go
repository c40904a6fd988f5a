package extract

// Accesses in the arms of a branch on data.
//
// A predicate on a store makes it a may-write, which kills no dependence, and one on a load makes it
// a masked load that cannot leave its loop. Two rules remove many of them:
//
//	if (c) a[i] = x; else a[i] = y;       is    a[i] = c ? x : y;
//	a load needs no predicate if each of its cells is sure to be touched somewhere in the span.
//
// In a recurrence, such as c ? a[i-1][j-1] : a[i][j-1], that is true of all but the first row and
// column. Those then get a statement of their own, and only it keeps the predicates.

import (
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// maxSunk is the most stores that move to one join.
const maxSunk = 4

// An arm holds the loads and stores of a block that leads only to a join, in order.
type arm []*node

// arms returns those of a site, one for each edge, if data choose among the edges.
func arms(s *site, accesses map[*ir.Block]arm) []arm {
	if len(s.edges) < 2 || !s.joinsOnData() || s.nest.box != nil {
		return nil
	}
	all := make([]arm, len(s.edges))
	for i, e := range s.edges {
		if !e.data && e.from == e.source && e.from.nest == s.nest && e.from.domain == s.domain && e.from.local {
			all[i] = accesses[e.from.block]
		}
	}
	return all
}

func (m *modeler) accessesByBlock() map[*ir.Block]arm {
	accesses := map[*ir.Block]arm{}
	for _, n := range m.liveNodes() {
		if n.cell != nil && n.nest == m.sites[n.block].nest {
			accesses[n.block] = append(accesses[n.block], n)
		}
	}
	return accesses
}

// finalStore returns the store to a cell that can move to the end of the arm, or nil.
func (a arm) finalStore(cell *access) *node {
	for _, n := range slices.Backward(a) {
		switch {
		case n.cell.array != cell.array:
		case !n.cell.isSimple():
			return nil
		case n.opcode == jscop.OpStore && n.cell.sameCell(cell) && n.traces == nil && n.origin.Align == cell.in.Align:
			return n
		default:
			if _, may := overlapOf(n.cell.parts[0].subs, cell.parts[0].subs); may {
				return nil
			}
		}
	}
	return nil
}

// sinkStores makes one store, at the join, of those that several arms make to one cell.
func (m *modeler) sinkStores() {
	accesses := m.accessesByBlock()
	for _, s := range m.order {
		if slices.ContainsFunc(s.edges, func(e *edge) bool { return slices.ContainsFunc(e.from.block.Instrs, isBulk) }) {
			continue
		}
		for slot := maxSunk; slot > 0; slot-- {
			stores := m.commonStores(arms(s, accesses))
			if stores == nil {
				break
			}
			for _, n := range stores {
				accesses[n.block] = slices.DeleteFunc(accesses[n.block], func(other *node) bool { return other == n })
			}
			merged := m.mergeStores(stores, s, s.at(s.pos+slot*positionStep-1))
			accesses[s.block] = slices.Insert(accesses[s.block], 0, merged)
		}
	}
}

// commonStores returns final stores to one cell from two arms or more, or nil.
func (m *modeler) commonStores(all []arm) []*node {
	for _, a := range all {
		for _, n := range slices.Backward(a) {
			if n.opcode != jscop.OpStore || !n.cell.isSimple() || n.typ.IsPointer() {
				continue
			}
			var stores []*node
			for _, other := range all {
				m.sv.Charge(int64(len(other)))
				if store := other.finalStore(n.cell); store != nil {
					stores = append(stores, store)
				}
			}
			if len(stores) > 1 {
				return stores
			}
		}
	}
	return nil
}

func (m *modeler) mergeStores(stores []*node, join *site, at place) *node {
	last := stores[len(stores)-1]
	value, when := last.args[0], m.predicate(join)
	for _, n := range slices.Backward(stores[:len(stores)-1]) {
		value = m.selectNode(at, n.when, n.args[0], value)
	}
	if len(stores) < len(join.edges) {
		when = nil
		for _, n := range stores {
			when = m.either(at, when, n.when)
		}
	}
	cell := *last.cell
	cell.place = at
	merged := m.add(node{place: at, opcode: jscop.OpStore, typ: last.typ, origin: stores[0].origin, args: []*node{value}, when: when, cell: &cell})
	replace := func(list []*node) []*node {
		return append(slices.DeleteFunc(list, func(n *node) bool { return slices.Contains(stores, n) }), merged)
	}
	m.roots, cell.array.writes = replace(m.roots), replace(cell.array.writes)
	return merged
}

// sureAccesses returns, for each array, the accesses whose cells are touched in all iterations of their domains.
func (m *modeler) sureAccesses() map[*array][]*access {
	sure, accesses := map[*array][]*access{}, m.accessesByBlock()
	for _, s := range m.order {
		for _, n := range accesses[s.block] {
			if n.when == nil && n.cell.isSimple() {
				sure[n.cell.array] = append(sure[n.cell.array], n.cell)
			}
		}
		all := arms(s, accesses)
		if all == nil || s.guarded() {
			continue
		}
		for _, n := range all[0] {
			touches := func(other *node) bool {
				m.sv.Charge(1)
				return other.cell.isSimple() && other.cell.sameCell(n.cell) && other.cell.in.Align >= n.cell.in.Align
			}
			if n.cell.isSimple() && !slices.ContainsFunc(all, func(a arm) bool { return !slices.ContainsFunc(a, touches) }) {
				sure[n.cell.array] = append(sure[n.cell.array], n.cell)
			}
		}
	}
	return sure
}

// speculateLoads takes the predicate from each load that cannot fault.
func (m *modeler) speculateLoads() {
	const steps = 20_000 // for one load, which can as well stay as it is
	loads := slices.DeleteFunc(m.liveNodes(), func(n *node) bool { return n.opcode != jscop.OpLoad || n.when == nil || !n.cell.isSimple() })
	if len(loads) == 0 || m.function.Attrs.Has("sanitize_memory", "sanitize_thread") { // they would see the extra reads
		return
	}
	sure := m.sureAccesses()
	for _, n := range loads {
		_ = m.sv.Try(steps, func() {
			if m.liesInVariable(n.cell) {
				n.when = nil
			} else if n.risky = m.uncovered(n.cell, sure[n.cell.array]); m.sv.IsEmpty(n.risky) {
				n.when = nil
			}
		})
	}
}

// subscripts returns those of a simple access.
func (a *access) subscripts() []isl.Aff {
	var subs []isl.Aff
	for _, s := range a.parts[0].subs {
		subs = append(subs, s.low)
	}
	return subs
}

// plainlyMisses reports whether a subscript is one constant in a simple access and another in b.
func (a *access) plainlyMisses(b *access) bool {
	for d, s := range a.parts[0].subs {
		if other := b.parts[0].subs[d].low; s.low.IsConstant() && other.IsConstant() && !s.low.Equal(other) {
			return true
		}
	}
	return false
}

// uncovered returns the iterations in which a simple access has a cell that none of the others touches.
func (m *modeler) uncovered(x *access, others []*access) isl.Set {
	left, tuple := x.domain.set, m.universe.Space().Out()
	for _, y := range others {
		if y.in.Align < x.in.Align || x.plainlyMisses(y) {
			continue
		}
		subs := y.subscripts()
		cells := m.sv.Apply(y.domain.set, isl.MapOf(tuple, isl.AnonymousTuple(len(subs)), subs...))
		if left = m.sv.Subtract(left, m.sv.Preimage(cells, tuple, x.subscripts())); m.sv.IsEmpty(left) {
			break
		}
	}
	return left
}

// peel returns a statement as it is, or as its interior, which needs no predicates on loads, and its border.
func (m *modeler) peel(head *node) []*node {
	const borderWidth = 2
	loads := maskedLoads(head, map[*node]bool{})
	if head.opcode != jscop.OpStore || !head.cell.isSimple() || head.nest.depth < 2 ||
		!slices.ContainsFunc(loads, func(n *node) bool { return n.cell.array == head.cell.array }) ||
		slices.ContainsFunc(loads, func(n *node) bool { return n.risky.IsZero() || n.domain != head.domain || n.nest != head.nest }) {
		return []*node{head}
	}
	sv, tuple := m.sv, m.universe.Space().Out()
	whole := head.domain.set
	interior, core := whole, whole
	for _, n := range loads {
		interior = sv.Coalesce(sv.Subtract(interior, n.risky))
	}
	for d := range head.nest.depth {
		for _, shift := range []int64{-borderWidth, borderWidth} {
			moved := make([]isl.Aff, whole.Dims())
			for i := range moved {
				moved[i] = isl.Dim(i)
			}
			moved[d] = moved[d].Plus(shift)
			core = sv.Intersect(core, sv.Preimage(whole, tuple, moved))
		}
	}
	if interior.NumDisjuncts() != 1 || sv.IsEmpty(core) || !sv.IsSubset(core, interior) {
		return []*node{head}
	}
	inner, border := *head, *head
	inner.domain, inner.unmasked = &domain{set: interior}, loads
	border.domain = &domain{set: sv.Subtract(whole, interior)}
	return []*node{&inner, &border}
}

// maskedLoads returns the loads with a predicate that a statement makes for a node.
func maskedLoads(n *node, seen map[*node]bool) (loads []*node) {
	for _, slot := range n.operands() {
		if v := *slot; !v.free() && v.home == nil && !seen[v] {
			if seen[v] = true; v.opcode == jscop.OpLoad && v.when != nil {
				loads = append(loads, v)
			}
			loads = append(loads, maskedLoads(v, seen)...)
		}
	}
	return loads
}

// liesInVariable reports whether a simple access stays within a global or local variable.
func (m *modeler) liesInVariable(x *access) bool {
	a := x.array
	var align int64
	switch v := a.base.(type) {
	case *ir.Global:
		align = v.Header().Align
	case *ir.Instr:
		align = v.Align
	}
	size, offset := m.objectSize(a.base), x.address.pieces[0].poly
	bytes, ok := offset.Affine()
	if !ok || size == 0 || x.in.Align == 0 || align < x.in.Align || !offset.Content().Mod(isl.NewInt(x.in.Align)).IsZero() {
		return false
	}
	return m.sv.IsEmpty(x.domain.set.Where(bytes.LT(isl.Const(0)))) && m.sv.IsEmpty(x.domain.set.Where(bytes.GT(isl.Const(size-a.cellBytes))))
}
