package extract

// Values that pass between statements.
//
// Each phi gets a scalar, which the edges into it write. A phi shares its scalar with an incoming
// value if no write to it would then destroy a value that is still to be used; the copy on that edge
// disappears, and an accumulator is one variable, as in the source.
//
// Any other value is computed anew by each statement that uses it, if what it reads is still there
// and it is cheap. Otherwise it gets a scalar and a statement of its own.

import (
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
)

// The cost of recomputing a value, in simple operations.
const (
	divisionCost  = 8
	callCost      = 100
	maxRecomputed = 20
)

type scalar struct {
	source  ir.Value // gives the name; may be nil
	name    string
	typ     *ir.Type
	result  bool
	members []*node // the values that share it
	writes  []place // unless it holds only one value
}

func (m *modeler) newScalar(source *ir.Instr, t *ir.Type) *scalar {
	s := &scalar{typ: t}
	if source != nil {
		s.source = source
	}
	return s
}

func (m *modeler) keepInScalar(n *node) {
	if n.home == nil {
		n.home = m.newScalar(n.origin, n.typ)
		n.home.members = []*node{n}
	}
}

// overwritten reports whether one of the writes to a scalar can come between def and use.
func (m *modeler) overwritten(writes []place, def, use place) bool {
	m.sv.Charge(int64(len(writes)))
	return slices.ContainsFunc(writes, func(w place) bool {
		return between(def, w, use) && (w.domain == use.domain || m.coincide(w.domain.set, def, use))
	})
}

// writesOf returns where a scalar is written if the given values share it.
func writesOf(members []*node) []place {
	var writes []place
	for _, n := range members {
		if n.opcode != opPhi {
			writes = append(writes, n.place)
		}
		for _, in := range n.incoming {
			if !slices.Contains(members, in.value) {
				writes = append(writes, in.place)
			}
		}
	}
	return writes
}

func (m *modeler) assignScalars() {
	uses := map[*node][]place{}
	var phis []*node
	for _, n := range m.liveNodes() {
		for _, slot := range n.operands() {
			uses[*slot] = append(uses[*slot], n.place)
		}
		for _, in := range n.incoming {
			uses[in.value], uses[in.when] = append(uses[in.value], in.place), append(uses[in.when], in.place)
		}
		if n.opcode == opPhi {
			phis = append(phis, n)
			m.keepInScalar(n)
		}
	}
	// Inner loops first, since their copies would run most often.
	slices.SortStableFunc(phis, func(a, b *node) int { return b.nest.depth - a.nest.depth })
	for _, phi := range phis {
		for _, in := range slices.Backward(phi.incoming) {
			m.share(phi.home, in.value, uses)
		}
	}
	for _, phi := range phis {
		phi.home.writes = writesOf(phi.home.members)
		for _, in := range phi.incoming {
			if in.value.home != phi.home {
				m.roots = append(m.roots, m.add(node{
					place: in.place, opcode: jscop.OpStore, typ: phi.typ, args: []*node{in.value}, when: in.when, target: phi.home,
				}))
			}
		}
	}
}

// share moves a value, and any that share its scalar, into another scalar, if they get along there.
func (m *modeler) share(s *scalar, v *node, uses map[*node][]place) {
	if m.given != nil || v.free() || v.home == s || v.typ != s.typ || v.opcode != opPhi && m.sites[v.block].guarded() {
		return
	}
	joining := []*node{v}
	if v.home != nil {
		joining = v.home.members
	}
	for _, n := range joining {
		// The phis of a block get their values at once, and so do the start values in front of a
		// branch. No order of writes shows that.
		if slices.ContainsFunc(s.members, func(p *node) bool {
			return p.block == n.block && p.opcode == n.opcode && (n.opcode == opPhi || p.pos == n.pos)
		}) {
			return
		}
	}
	members := slices.Concat(s.members, joining)
	writes := writesOf(members)
	for _, n := range members {
		if slices.ContainsFunc(uses[n], func(use place) bool { return m.overwritten(writes, n.place, use) }) {
			return
		}
	}
	s.members = members
	for _, n := range joining {
		n.home = s
	}
}

// shareStartValues looks at the branch around a rotated loop, where a start value such as 0 goes
// both into the loop and past it. One copy before the branch saves a statement on each side.
func (m *modeler) shareStartValues() {
	for _, join := range m.liveNodes() {
		if len(join.incoming) != 2 || join.origin == nil || m.sites[join.block].edges == nil {
			continue
		}
		past, through := join.incoming[0], join.incoming[1]
		if !past.value.free() {
			past, through = through, past
		}
		if branch := m.sites[join.block].dominator; past.value.free() && !through.value.free() && !branch.guarded() {
			if entry := startOf(through.value, past.value, join.nest, map[*node]bool{}); entry != nil && m.flow.Dominates(branch.block, entry.block) {
				start := m.add(node{place: branch.at(branch.tail), opcode: opCopy, typ: join.typ, args: []*node{past.value}})
				past.value, entry.value = start, start
			}
		}
	}
}

// startOf finds the edge on which the accumulator behind v gets the given start value from a loop.
func startOf(v, start *node, outer *nest, seen map[*node]bool) *incoming {
	if v.free() || seen[v] || v.nest == outer && v.opcode != opPhi || !outer.encloses(v.nest) {
		return nil
	}
	seen[v] = true
	next := slices.Clone(v.args)
	for _, in := range v.incoming {
		if in.value == start && in.nest == outer {
			return in
		}
		next = append(next, in.value)
	}
	for _, n := range next {
		if in := startOf(n, start, outer, seen); in != nil {
			return in
		}
	}
	return nil
}

// isStatement reports whether a node ends a statement, by writing memory or a scalar.
func (n *node) isStatement() bool {
	return n.opcode == jscop.OpStore || n.box != nil || n.home != nil && n.opcode != opPhi
}

func ownCost(n *node) int {
	switch n.opcode {
	case "sdiv", "udiv", "srem", "urem", "fdiv":
		return divisionCost
	case "frem":
		return callCost
	case jscop.OpCall:
		switch n.origin.Intrinsic() {
		case "sqrt":
			return divisionCost
		case "", "sin", "cos", "tan", "exp", "exp2", "exp10", "log", "log2", "log10", "pow", "powi":
			return callCost
		}
	}
	return 1
}

// forward decides which values are recomputed by their users, and which are kept in scalars.
func (m *modeler) forward() {
	live := m.liveNodes()
	owner := owners(live)
	m.orderErrno(live)
	var writes []int
	for _, n := range live {
		if n.box != nil && n.typ != ir.Void {
			m.keepInScalar(n)
		}
		if n.isStatement() {
			writes = append(writes, n.pos)
		}
	}
	cost := map[*node]int{}
	for _, n := range live {
		cost[n] = ownCost(n)
		for _, slot := range n.operands() {
			v := *slot
			if v.free() {
				continue
			}
			next, _ := slices.BinarySearch(writes, v.pos+1)
			undisturbed := v.nest == n.nest && (next == len(writes) || writes[next] >= n.pos)
			switch {
			case v.home != nil && !undisturbed && m.overwritten(v.home.writes, v.place, n.place):
				*slot = m.save(v)
			case v.home != nil:
			case cost[v] > maxRecomputed && (owner[v] == v || v.nest != owner[n].nest),
				!undisturbed && !m.available(v, n.place, map[*node]bool{}):
				m.keepInScalar(v)
			default:
				cost[n] = min(cost[n]+cost[v], 2*callCost)
			}
		}
	}
	for _, n := range live {
		if n.errno != 0 && (owner[n] == n || owner[n].domain != n.domain) {
			m.keepInScalar(n) // so that it runs whenever it used to
		}
	}
	m.adoptResults()
}

// owners maps each node to the first one on the way to its users that is sure to be a statement, or
// is used by several.
func owners(live []*node) map[*node]*node {
	owner := map[*node]*node{}
	for _, n := range slices.Backward(live) {
		if owner[n] == nil || n.home != nil {
			owner[n] = n
		}
		for _, slot := range n.operands() {
			if v := *slot; owner[v] == nil {
				owner[v] = owner[n]
			} else if owner[v] != owner[n] {
				owner[v] = v
			}
		}
	}
	return owner
}

// orderErrno gives each call that sets errno a statement of its own if their order decides its value.
func (m *modeler) orderErrno(live []*node) {
	var errors errnoSet
	for _, n := range live {
		errors |= n.errno
	}
	m.errno = errors
	for _, n := range live {
		if n.errno != 0 && m.ordersErrno() {
			m.keepInScalar(n)
		}
	}
}

func (m *modeler) ordersErrno() bool { return m.errno == domainError|rangeError }

// available reports whether a value can be had at a later place.
func (m *modeler) available(v *node, at place, seen map[*node]bool) bool {
	m.sv.Charge(2)
	switch {
	case v.free() || seen[v]:
		return true
	case v.home != nil:
		return !m.overwritten(v.home.writes, v.place, at)
	case !v.nest.encloses(at.nest), v.cell != nil && m.clobbered(v.cell, v.place, at):
		return false
	}
	seen[v] = true
	return !slices.ContainsFunc(v.operands(), func(slot **node) bool { return !m.available(*slot, at, seen) })
}

// save copies a value out of a scalar that is about to be overwritten.
func (m *modeler) save(v *node) *node {
	if m.saved[v] == nil {
		m.saved[v] = m.add(node{place: v.place, opcode: opCopy, typ: v.typ, origin: v.origin, args: []*node{v}})
		m.keepInScalar(m.saved[v])
	}
	return m.saved[v]
}

// adoptResults lets the scalar that holds a live-out value be the result, instead of a copy of it.
func (m *modeler) adoptResults() {
	for _, out := range m.liveOuts {
		if out.store == nil {
			continue
		}
		if v := out.store.args[0]; v.home != nil && !v.home.result {
			m.roots = slices.DeleteFunc(m.roots, func(n *node) bool { return n == out.store })
			m.roots = append(m.roots, v)
			out.store.target, v.home.result = v.home, true
		}
	}
}
