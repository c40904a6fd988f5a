package extract

// Accesses in the arms of a branch on data.
//
// A predicate on a store makes it a may-write, which kills no dependence, and one on a load makes it
// a masked load that cannot leave its loop. Two rules remove many of them:
//
//	if (c) a[i] = x; else a[i] = y;       is    a[i] = c ? x : y;
//	a load needs no predicate if each of its cells is sure to be touched somewhere in the span.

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
			if m.liesInVariable(n.cell) || m.isCovered(n.cell, sure[n.cell.array]) {
				n.when = nil
			}
		})
	}
}

// cellsOf returns all the cells of a simple access.
func (m *modeler) cellsOf(x *access) isl.Set {
	var subs []isl.Aff
	for _, s := range x.parts[0].subs {
		subs = append(subs, s.low)
	}
	return m.sv.Apply(x.domain.set, isl.MapOf(m.universe.Space().Out(), isl.AnonymousTuple(len(subs)), subs...))
}

func (m *modeler) isCovered(x *access, by []*access) bool {
	by = slices.DeleteFunc(slices.Clone(by), func(y *access) bool { return y.in.Align < x.in.Align })
	if len(by) == 0 {
		return false
	}
	if slices.ContainsFunc(by, func(y *access) bool { return y.domain == x.domain && y.sameCell(x) }) {
		return true
	}
	left := m.cellsOf(x)
	for _, y := range by {
		if left = m.sv.Subtract(left, m.cellsOf(y)); m.sv.IsEmpty(left) {
			return true
		}
	}
	return false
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
