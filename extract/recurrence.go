package extract

// Phis. One at a join is piecewise. One in a loop's header is found to be a counter by trial: with
// an atom X in its place, the value that comes round the back edge must be X + step. If that value
// does not depend on X at all, the phi trails it by one iteration.

import (
	"slices"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// soleInput returns the value of a phi that has only one, or nil.
func soleInput(v ir.Value) ir.Value {
	in, ok := v.(*ir.Instr)
	if !ok || in.Op != ir.OpPhi || slices.ContainsFunc(in.Args, func(arg ir.Value) bool { return arg != in.Args[0] }) {
		return nil
	}
	return in.Args[0]
}

func (m *modeler) phiValue(phi *ir.Instr) value {
	s := m.sites[phi.Block]
	switch {
	case soleInput(phi) != nil:
		return m.operand(phi, 0)
	case s == nil:
		return value{}
	case m.boxOf(phi) != nil && (s.nest.box == nil || s.nest.box.endless):
		return value{}
	case s.edges == nil:
		return m.counterValue(phi, s.nest)
	case slices.ContainsFunc(s.edges, (*edge).local):
		return value{}
	}
	var sets []isl.Set
	var values []value
	for _, e := range s.edges {
		v := m.valueAt(phi.Incoming(e.from.block), phi.Block)
		if !m.usableIn(v, phi.Block) {
			return value{}
		}
		v.needs = pin(v.needs, e.domain)
		sets, values = append(sets, e.domain.set), append(values, v)
	}
	return m.choose(sets, values)
}

// usableIn reports whether all that a description refers to is computed before the block starts.
func (m *modeler) usableIn(v value, b *ir.Block) bool {
	return !slices.ContainsFunc(append(m.atomsOf(v), v.base), func(atom ir.Value) bool {
		if !m.inside(atom) {
			return false
		}
		def := atom.(*ir.Instr).Block
		return def == b || !m.flow.Dominates(def, b)
	})
}

// successor describes the next value of a phi of the loop's header, in terms of its own atom.
func (m *modeler) successor(phi *ir.Instr, n *nest) value {
	latch := n.loop.Latches[0]
	next := phi.Incoming(latch)
	if slices.ContainsFunc(n.loop.Latches, func(b *ir.Block) bool { return phi.Incoming(b) != next }) {
		return value{}
	}
	mark := len(m.journal)
	m.values[phi] = m.atom(phi)
	after := m.valueAt(next, latch)
	for _, v := range m.journal[mark:] {
		// Failures stay on record, or phis that refer to each other would be tried in every order.
		if in, ok := v.(*ir.Instr); !ok || in.Op != ir.OpPhi || !m.isOwnAtom(v, m.values[v]) {
			delete(m.values, v)
		}
		delete(m.conditions, v)
	}
	m.journal = m.journal[:mark]
	delete(m.values, phi)
	return after
}

// step returns what a phi of the loop's header grows by in each iteration, given its successor.
func (m *modeler) step(phi *ir.Instr, n *nest, after value) value {
	latch, self := n.loop.Latches[0], m.atom(phi)
	step := m.combine(after, self, poly.Poly.Sub)
	changes := func(p piece) bool {
		return p.poly.Mentions(isAtom) || p.poly.Mentions(n.isIterator) || !p.where.IsZero() && p.where.Involves(n.iterator())
	}
	if len(step.pieces) > 1 && m.sites[latch] != nil {
		step = m.prune(step, m.sites[latch].domain)
		for i, p := range step.pieces {
			if !p.where.IsZero() {
				step.pieces[i].where = m.sv.Gist(p.where, m.sites[latch].domain.set)
			}
		}
	}
	if after.base != self.base || slices.ContainsFunc(step.pieces, changes) {
		return value{}
	}
	if m.sites[latch] != nil {
		step.needs = pin(step.needs, m.sites[latch].domain)
	}
	step.base = nil
	return step
}

// counterValue describes a phi of the loop's header as start + step*trips.
func (m *modeler) counterValue(phi *ir.Instr, n *nest) value {
	after := m.successor(phi, n)
	step, start := m.step(phi, n, after), m.valueAt(phi.Incoming(n.entry.from.block), n.entry.from.block)
	if !step.known() {
		return m.trailingValue(n, start, after)
	}
	trips := exactly(poly.Of(n.iterator()))
	if n.start.known() {
		if phi == n.counter {
			return keepExact(trips, start.exact && step.exact)
		}
		trips = m.combine(trips, n.start, poly.Poly.Sub)
	}
	start.needs = pin(start.needs, n.entry.domain)
	v := m.combine(start, m.combine(step, trips, poly.Poly.Mul), poly.Poly.Add)
	if len(step.pieces) > 1 { // the pieces cover only the iterations that reach the latch
		first := m.universe.Where(n.iterator().LE(isl.Const(0)))
		covered := isl.EmptySet(m.universe.Space())
		for _, p := range step.pieces {
			covered = m.sv.Union(covered, p.where)
		}
		if n.start.known() {
			first = m.both(m.atLeast(trips.scale(isl.NewInt(-1)), 0, phi).holds, m.universe)
		}
		rest := m.choose([]isl.Set{m.sv.Subtract(first, covered)}, []value{start})
		v.pieces = append(v.pieces, rest.pieces...)
	}
	return v
}

// trailingValue describes a phi that takes over an expression of the counters, as in "previous = i".
func (m *modeler) trailingValue(n *nest, start, after value) value {
	next, isPlain := after.only()
	first, hasFirst := m.firstIteration(n)
	if !isPlain || !hasFirst || after.mentions(isAtom) || start.mentions(isAtom) ||
		after.base != start.base || !m.isInvariant(after.base) && after.base != nil {
		return value{}
	}
	earlier, later := n.replaceIterator(n.iterator().Plus(-1)), m.universe.Where(n.iterator().GT(first))
	previous, needs := next.Substitute(earlier), slices.Clone(after.needs)
	for i, x := range needs {
		if x.domain == nil && !x.where.IsZero() {
			return value{}
		} else if x.domain == nil {
			needs[i] = &need{piece: piece{later, x.poly.Substitute(earlier)}, at: x.at}
		}
	}
	after.pieces, after.needs, start.needs = []piece{{poly: previous}}, needs, pin(start.needs, n.entry.domain)
	if p, ok := start.only(); ok && p.Equal(previous.Substitute(n.replaceIterator(first))) {
		after.exact, after.needs = after.exact && start.exact, mergeNeeds(needs, start.needs)
		return after
	}
	return m.choose([]isl.Set{m.universe.Where(n.iterator().LE(first)), later}, []value{start, after})
}

func (m *modeler) firstIteration(n *nest) (isl.Aff, bool) {
	if !n.start.known() {
		return isl.Aff{}, true
	}
	start, ok := n.start.only()
	first, isAffine := m.affine(start)
	return first, ok && isAffine
}

// chooseIterator decides what the loop's iterator counts, and returns the iterations that the loop
// would have if it never ended.
func (m *modeler) chooseIterator(n *nest) isl.Set {
	entry := n.entry
	for _, phi := range testedPhis(n.loop) {
		if !isIndexType(phi.Typ) && !phi.Typ.IsPointer() {
			continue
		}
		step := m.step(phi, n, m.successor(phi, n))
		by, ok := step.only()
		if !ok {
			continue
		}
		if n.counter == nil {
			n.counter = phi
		}
		if m.given != nil || phi.Typ.IsPointer() || !by.Equal(poly.Const(1)) || step.needs != nil {
			continue
		}
		start := m.prune(m.valueAt(phi.Incoming(entry.from.block), entry.from.block), entry.domain)
		begun := m.atLeast(m.combine(exactly(poly.Of(n.iterator())), start, poly.Poly.Sub), 0, phi)
		if begun.obstacle == nil {
			m.commit(start.needs, entry.domain)
			n.counter, n.start = phi, value{pieces: start.pieces, exact: true}
			return m.sv.Coalesce(m.sv.Intersect(entry.domain.set, begun.holds))
		}
	}
	return entry.domain.set.Where(n.iterator().GE(isl.Const(0)))
}

// testedPhis returns the phis of a loop's header from which its exit conditions are computed.
func testedPhis(loop *ir.Loop) []*ir.Instr {
	seen := map[ir.Value]bool{}
	var visit func(v ir.Value)
	visit = func(v ir.Value) {
		if seen[v] || !loop.Defines(v) {
			return
		}
		seen[v] = true
		if in := v.(*ir.Instr); in.IsPure() || in.Op.IsTerminator() || in.Op == ir.OpPhi && in.Block != loop.Header {
			for _, arg := range in.Args {
				visit(arg)
			}
		}
	}
	for _, e := range loop.Exits() {
		visit(e.From.Term())
	}
	return slices.DeleteFunc(slices.Clone(loop.Header.Phis()), func(phi *ir.Instr) bool { return !seen[phi] })
}
