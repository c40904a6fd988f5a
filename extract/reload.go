package extract

// Undoing what keeps array elements in registers.
//
// An optimizer, or a programmer, reuses a value that has just been stored, and carries an element
// from one iteration to the next in a phi. As scalars these would pin the order of the loops. So
// wherever a cell is known to hold the value, the value is read from the cell again.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// precedes reports whether a runs, earlier in the same iteration of their common loops, whenever b does.
func (m *modeler) precedes(a, b place) bool {
	return a.pos < b.pos && a.nest.loop == m.sites[a.block].nest.loop && a.domain == m.sites[a.block].domain &&
		m.flow.Dominates(a.block, b.block)
}

// isSimple reports whether an access is one cell, given by one formula.
func (a *access) isSimple() bool { return a != nil && a.exact && len(a.parts) == 1 }

func (a *access) sameCell(b *access) bool {
	return a.array == b.array && a.typ == b.typ &&
		slices.EqualFunc(a.parts[0].subs, b.parts[0].subs, func(s, t subscript) bool { return s.low.Equal(t.low) })
}

// holdsStill reports whether a simple access means the same cell at both places.
func (a *access) holdsStill(p, q place) bool {
	depth := commonNest(p.nest, q.nest).depth
	return !slices.ContainsFunc(a.parts[0].subs, func(s subscript) bool {
		return s.low.Mentions(func(v isl.Var) bool { return isIterator(v) && v.Index >= depth })
	})
}

// shifted returns a simple access with something else in place of a loop's iterator.
func (a *access) shifted(n *nest, iterator isl.Aff) *access {
	moved := *a
	moved.parts = []part{{subs: slices.Clone(a.parts[0].subs)}}
	for i, s := range moved.parts[0].subs {
		index := s.low.Substitute(n.replaceIterator(iterator))
		moved.parts[0].subs[i] = subscript{low: index, high: index}
	}
	return &moved
}

// mergeEqualNodes makes one node of those that compute the same value in one loop. It matters most
// for the arms of a branch, which often read again what the condition has read.
func (m *modeler) mergeEqualNodes() {
	earlier, merged := map[string][]*node{}, map[*node]*node{}
	resolve := func(slot **node) {
		if same := merged[*slot]; same != nil {
			*slot = same
		}
	}
	live := m.liveNodes()
	for _, n := range live {
		for _, slot := range n.operands() {
			resolve(slot)
		}
		var key strings.Builder
		fmt.Fprint(&key, n.opcode, n.text, n.flags, n.typ)
		switch {
		case n.opcode == jscop.OpLoad && n.cell.isSimple():
			key.WriteString(n.cell.array.name)
			for _, s := range n.cell.parts[0].subs {
				key.WriteString("," + s.low.String())
			}
		case n.origin != nil && n.origin.IsPure() && n.opcode != jscop.OpOpaque:
			for _, arg := range n.args {
				fmt.Fprint(&key, " ", arg.id)
			}
		default:
			continue
		}
		const maxTries = 4
		candidates := earlier[key.String()][max(0, len(earlier[key.String()])-maxTries):]
		if i := slices.IndexFunc(candidates, func(e *node) bool {
			return e.nest == n.nest && m.precedes(e.place, n.place) && (n.cell == nil || !m.clobbered(n.cell, e.place, n.place))
		}); i >= 0 {
			merged[n] = candidates[i]
		} else {
			earlier[key.String()] = append(earlier[key.String()], n)
		}
	}
	for _, n := range live {
		for _, in := range n.incoming {
			resolve(&in.value)
			resolve(&in.when)
		}
	}
}

// A reloader knows which cells hold which values.
type reloader struct {
	*modeler
	stores map[*node][]*node // the unconditional ones, by the value stored
}

func (m *modeler) reloadStoredValues() {
	r := reloader{m, map[*node][]*node{}}
	live := m.liveNodes()
	for _, n := range live {
		if n.opcode == jscop.OpStore && n.cell.isSimple() && n.when == nil && n.args[0].opcode != jscop.OpIndex {
			r.stores[n.args[0]] = append(r.stores[n.args[0]], n)
		}
	}
	for changed := true; changed; {
		changed = false
		for _, n := range live {
			changed = n.opcode == opPhi && r.reloadPhi(n) || changed
		}
	}
	for _, n := range live {
		for _, slot := range n.operands() {
			if v := *slot; !v.free() && v.opcode != jscop.OpLoad {
				r.reloadOperand(slot, n.place)
			}
		}
		for _, in := range n.incoming {
			if v := in.value; in.back && !v.free() && v.opcode != jscop.OpLoad && v.opcode != opPhi {
				r.reloadOperand(&in.value, in.place)
			}
		}
	}
}

// witnesses returns the accesses after which a cell holds the value.
func (r reloader) witnesses(v *node) []*node {
	if v.opcode == jscop.OpLoad && v.cell.isSimple() && v.when == nil {
		return append([]*node{v}, r.stores[v]...)
	}
	return r.stores[v]
}

func (r reloader) lasts(witness *node, until place) bool {
	return r.precedes(witness.place, until) && witness.cell.holdsStill(witness.place, until) &&
		!r.clobbered(witness.cell, witness.place, until)
}

func (r reloader) reloadOperand(slot **node, use place) {
	for _, store := range slices.Backward(r.stores[*slot]) {
		if r.lasts(store, use) {
			// It stands right behind the store, so that any user can take it from there.
			*slot = r.add(node{place: store.at(store.pos + 1), opcode: jscop.OpLoad, typ: store.typ, origin: store.origin, cell: store.cell})
			if !store.nest.encloses(use.nest) {
				(*slot).place, (*slot).id = use, 0
			}
			return
		}
	}
}

func (r reloader) reloadPhi(phi *node) bool {
	for _, cell := range r.candidates(phi, map[*node]bool{}) {
		assumed := map[*node]*access{}
		if !cell.holdsStill(phi.place, phi.place) || !r.startsIn(phi, cell, assumed) {
			continue
		}
		for n, cell := range assumed {
			n.opcode, n.cell, n.origin, n.incoming = jscop.OpLoad, cell, cell.in, nil
		}
		return true
	}
	return false
}

// candidates returns the cells that a phi's incoming values are in.
func (r reloader) candidates(phi *node, seen map[*node]bool) []*access {
	var cells []*access
	seen[phi] = true
	for _, in := range phi.incoming {
		if in.value.free() {
			continue
		}
		for _, w := range r.witnesses(in.value) {
			if in.back {
				cells = append(cells, w.cell.shifted(phi.nest, phi.nest.iterator().Plus(-1)))
			} else {
				cells = append(cells, w.cell)
			}
		}
		if in.value.opcode == opPhi && !seen[in.value] {
			cells = append(cells, r.candidates(in.value, seen)...)
		}
	}
	return cells
}

// startsIn reports whether a cell holds the value of a phi at the top of its block, if the same
// is true of the phis assumed so far. It adds the phi to those.
func (r reloader) startsIn(phi *node, cell *access, assumed map[*node]*access) bool {
	if known := assumed[phi]; known != nil {
		return known.sameCell(cell)
	}
	s := r.sites[phi.block]
	if phi.origin == nil || s.guarded() || cell.typ != phi.typ || len(phi.incoming) == 0 {
		return false
	}
	assumed[phi] = cell
	for _, in := range phi.incoming {
		before := cell
		if n := phi.nest; in.back {
			before = cell.shifted(n, n.iterator().Plus(1))
		} else if s.edges == nil {
			first, ok := r.firstIteration(n)
			if !ok {
				return false
			}
			before = cell.shifted(n, first)
		}
		if in.when != nil || !r.holds(in.value, before, in.place, assumed) {
			return false
		}
	}
	return true
}

// holds reports whether a cell has a value at a place.
func (r reloader) holds(v *node, cell *access, at place, assumed map[*node]*access) bool {
	r.sv.Charge(8)
	if slices.ContainsFunc(r.witnesses(v), func(w *node) bool { return w.cell.sameCell(cell) && r.lasts(w, at) }) {
		return true
	}
	return v.opcode == opPhi && cell.holdsStill(v.place, at) && !r.clobbered(cell, v.place, at) && r.startsIn(v, cell, assumed)
}
