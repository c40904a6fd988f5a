package extract

// Which iterations reach each block.
//
// The walk visits the blocks in order, handing a set of iterations along each edge. A branch on an
// affine condition splits the set. A branch on anything else gives the whole set to both sides and
// marks them as guarded: their code will run under a predicate.
//
// A loop is first taken to run for ever. The iterations in which it would then leave form its
// stop set, and those after the first stop are removed from all that was found inside:
//
//	for (i = 0; i != n; i++)      stop  { i : i = n >= 0 }
//	                              live  { i : 0 <= i <= n }
//
// Parameter values for which it never stops, here n < 0, are assumed away. So the place and form of
// a loop's tests do not matter, and neither does their number.

import (
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// maxDisjuncts is the most pieces that a branch may cut a domain into. Beyond it, the condition is
// left to be tested at run time.
const maxDisjuncts = 6

// maxModes is the most flags that may choose among the inner loops of a span.
const maxModes = 4

// positionStep leaves room for the load and the store that one instruction can turn into.
const positionStep = 2

// A domain is a set of iterations that several blocks share. It shrinks as its loops are closed.
type domain struct {
	set    isl.Set
	within *domain // a superset, if one is known
	floors int     // in the conditions of the branches on the way to it
}

// A place is a point in the program. Positions grow in the order of the text of the model, in
// which both sides of a branch follow each other.
type place struct {
	pos    int
	nest   *nest
	domain *domain
	block  *ir.Block // for dominance
}

func (p place) at(pos int) place {
	p.pos = pos
	return p
}

// A site is a block of the span.
type site struct {
	place
	edges []*edge // incoming
	twin  *site   // an earlier site that runs exactly when this one does
	// dominator is the closest site of the same loop that runs before this one whenever it does.
	dominator *site
	// local is set if data decide whether the block runs in an iteration of its loop.
	local bool
	// tail is a free position before the terminator, which stands at tail + 1.
	tail int
}

// guarded reports whether the block may be skipped in iterations of its domain.
func (s *site) guarded() bool { return s.local || s.nest.guarded }

// An edge has its place in the loop that holds both its ends. The positions after its own are
// kept for the phis of its target.
type edge struct {
	place
	from *site
	to   *ir.Block
	// source is the site whose predicate the edge has: from, or the one that enters the loop it leaves.
	source *site
	data   bool // the branch is not described by the domain
}

func (e *edge) local() bool { return e.data || e.source.local }

// A nest is a loop of the model. The root stands for the span itself.
type nest struct {
	loop    *ir.Loop // nil for a loop that spells out a memset or a memcpy
	parent  *nest
	depth   int
	guarded bool
	box     *box // set if data end the loop

	entry *edge
	back  []*edge
	// counter is the phi that names the iterator. If start has pieces, the two are equal; otherwise
	// the iterator counts trips from zero.
	counter *ir.Instr
	start   value
	stop    isl.Set // no value until the loop is closed
	final   []piece // the last iteration, once asked for
	// lastExit is a position that the last iteration does not get beyond.
	lastExit int
}

func (n *nest) iterator() isl.Aff { return isl.Dim(n.depth - 1) }

func (n *nest) isInnermost() bool { return n.parent != nil && len(n.loop.Children) == 0 }

func (n *nest) encloses(inner *nest) bool { return commonNest(n, inner) == n }

func commonNest(a, b *nest) *nest {
	for a != b {
		if a.depth < b.depth {
			a, b = b, a
		}
		a = a.parent
	}
	return a
}

type control struct {
	root     *nest
	sites    map[*ir.Block]*site
	order    []*site
	pending  map[*ir.Block][]*edge
	domains  []*domain
	position map[*ir.Instr]int
	next     int // the first free position
	modes    []ir.Value
}

func newControl() control {
	return control{sites: map[*ir.Block]*site{}, pending: map[*ir.Block][]*edge{}, position: map[*ir.Instr]int{}}
}

func (m *modeler) newDomain(set isl.Set, within *domain) *domain {
	d := &domain{set: set, within: within}
	if within != nil {
		d.floors = within.floors
	}
	m.domains = append(m.domains, d)
	return d
}

func (m *modeler) reserve(positions int) int {
	m.next += positions
	return m.next - positions
}

func (m *modeler) placeOf(in *ir.Instr) place { return m.sites[in.Block].at(m.position[in]) }

// prefix forgets all but the outer dimensions of a set.
func (m *modeler) prefix(set isl.Set, depth int) isl.Set {
	return m.sv.Eliminate(set, depth, set.Dims()-depth)
}

func (m *modeler) findDomains() {
	m.root = &nest{loop: m.span.level.loop}
	m.walk(m.root, m.span.level, m.span.nodes, m.newDomain(m.universe, nil))
	// What could not be told while later blocks were unvisited may be told now.
	m.forgetValues()
}

// walk visits the nodes of a level, the first in the given domain, and returns the edges that leave it.
func (m *modeler) walk(n *nest, l *level, nodes []*ir.Block, first *domain) (exits []*edge) {
	for _, b := range nodes {
		var out []*edge
		switch loop := m.flow.inner(l, b); {
		case loop != nil:
			out = m.walkLoop(n, loop)
		case b == nodes[0]:
			out = m.branch(m.addSite(&site{nest: n, domain: first, block: b}))
		case b == m.span.exit():
			m.addSite(m.join(n, l, b))
		default:
			out = m.branch(m.addSite(m.join(n, l, b)))
		}
		end := m.next
		for _, e := range out {
			switch {
			case n != m.root && !n.loop.Contains(e.to):
				exits, n.lastExit = append(exits, e), end
				continue
			case n != m.root && e.to == n.loop.Header:
				n.back = append(n.back, e)
			case m.sites[e.to] != nil:
				m.sv.Fail(irreducible(e.from.block.Term()))
			default:
				m.pending[e.to] = append(m.pending[e.to], e)
			}
			e.pos = m.reserve(1 + len(e.to.Phis()))
		}
	}
	return exits
}

func (m *modeler) addSite(s *site) *site {
	for _, v := range m.undecided {
		delete(m.forms, v)
	}
	m.undecided, s.pos = nil, m.reserve(1+maxSunk*positionStep)
	for _, in := range s.block.Instrs {
		m.position[in] = m.reserve(positionStep)
	}
	s.tail = m.position[s.block.Term()]
	m.sites[s.block], m.order = s, append(m.order, s)
	return s
}

// join makes the site of a block from its incoming edges.
func (m *modeler) join(n *nest, l *level, b *ir.Block) *site {
	s := &site{nest: n, block: b, edges: m.pending[b]}
	above := m.flow.node(l, m.flow.Idom(b))
	if s.dominator = m.sites[above]; s.dominator.nest != n {
		s.dominator = s.dominator.nest.entry.source
	}
	if l.next[above] == b && (m.flow.inner(l, above) == nil || m.sites[above].nest.entry.domain == s.dominator.domain) {
		s.twin, s.domain, s.local = s.dominator, s.dominator.domain, s.dominator.local
		return s
	}
	s.domain, s.local = s.edges[0].domain, slices.ContainsFunc(s.edges, (*edge).local)
	if slices.ContainsFunc(s.edges, func(e *edge) bool { return e.domain != s.domain }) {
		union := isl.EmptySet(m.universe.Space())
		for _, d := range inflows(l, s) {
			union = m.sv.Union(union, d.set)
		}
		s.domain = m.newDomain(m.sv.Coalesce(union), s.dominator.domain)
		m.overflowed = m.overflowed || s.domain.set.NumDisjuncts() > maxDisjuncts
		if m.overflowed && !m.coarse {
			m.sv.Fail(errFragmented)
		}
	}
	return s
}

// inflows returns domains whose union is that of a site. Where all ways out of an earlier site lead
// to it, that site's domain stands for the pieces that it was cut into.
func inflows(l *level, s *site) []*domain {
	var domains []*domain
	for _, e := range s.edges {
		d := e.domain
		for above := e.source; above != s.dominator; above = above.dominator {
			if l.next[above.block] == s.block {
				d = above.domain
			}
		}
		if !slices.Contains(domains, d) {
			domains = append(domains, d)
		}
	}
	return domains
}

// decidesExit reports whether an exit of its loop lies between a site's branch and the place where its sides meet.
func (m *modeler) decidesExit(s *site) bool {
	meet := m.flow.levels[s.nest.loop].next[s.block]
	return slices.ContainsFunc(s.nest.loop.Exits(), func(e ir.Edge) bool {
		rank := m.flow.Rank(e.From)
		return !m.flow.isError(e.From, e.To) && rank > m.flow.Rank(s.block) && (meet == nil || rank < m.flow.Rank(meet))
	})
}

// branch returns the edges out of a block, but for errors, which it assumes away.
func (m *modeler) branch(s *site) []*edge {
	var edges []*edge
	for _, to := range targets(s.block) {
		if m.flow.isError(s.block, to) {
			m.assumeNotTaken(s, to)
		} else {
			edges = append(edges, &edge{place: s.place, from: s, to: to, source: s})
		}
	}
	if len(edges) < 2 {
		return edges
	}
	leaves := s.nest != m.root && slices.ContainsFunc(edges, func(e *edge) bool { return !s.nest.loop.Contains(e.to) })
	var needs []*need
	floors := s.domain.floors
	parts := make([]isl.Set, len(edges))
	for i, e := range edges {
		c := m.taken(s, e.to)
		floors = max(floors, s.domain.floors+c.floors)
		if c.obstacle == nil && (leaves || floors <= maxFloors && (!m.coarse || !s.nest.isInnermost() || m.decidesExit(s))) {
			parts[i], needs = m.sv.Coalesce(m.sv.Intersect(s.domain.set, c.holds)), mergeNeeds(needs, c.needs)
			if leaves || parts[i].NumDisjuncts() <= maxDisjuncts {
				continue
			}
			m.overflowed = true
		}
		if leaves && s.nest.box == nil {
			m.refuseBound(s, c.obstacle)
		}
		for _, e := range edges {
			e.data = true
		}
		return edges
	}
	m.countModes(s)
	m.commit(needs, s.domain)
	for i, e := range edges {
		e.domain = m.newDomain(parts[i], s.domain)
		e.domain.floors = floors
	}
	return edges
}

// countModes refuses an outer loop that holds several programs, of which fixed flags choose one. Its
// model costs as much as if they all ran together, and its inner loops are found without it.
func (m *modeler) countModes(s *site) {
	term := s.block.Term()
	if s.nest == m.root || s.nest.isInnermost() || m.byKey[parameterKey{value: m.hoistedForm(term.Args[0]), unsigned: true}] == nil {
		return
	}
	if flag := m.hoistedForm(term.Args[0]); !slices.Contains(m.modes, flag) {
		m.modes = append(m.modes, flag)
	}
	if len(m.modes) > maxModes {
		m.refuse(term, "test them outside the loop", "more than %d flags choose among its inner loops", maxModes)
	}
}

// walkLoop visits a loop, and returns its exits as edges of the parent.
func (m *modeler) walkLoop(parent *nest, loop *ir.Loop) []*edge {
	entries := m.pending[loop.Header]
	if len(entries) != 1 || entries[0].data || entries[0].source != entries[0].from {
		m.sv.Fail(irreducible(loop.Header.Term()))
	}
	n := &nest{loop: loop, parent: parent, depth: parent.depth + 1, entry: entries[0], box: m.boxes[loop]}
	n.guarded = n.entry.source.guarded() || n.box != nil
	first := len(m.domains)
	header := m.newDomain(m.chooseIterator(n), nil)
	l := m.flow.levels[loop]
	exits := m.walk(n, l, l.nodes, header)
	if n.box != nil {
		return []*edge{m.closeBox(n, exits, m.domains[first:])}
	}
	for _, e := range exits {
		if e.local() {
			m.refuseBound(e.source, m.decidingData(e.source))
		}
	}
	n.stop = m.stopSet(exits)
	m.closeLoop(n, m.domains[first:])
	for _, e := range exits {
		if e.nest, e.source = parent, n.entry.source; len(exits) == 1 {
			e.domain = n.entry.domain
		} else {
			e.domain = m.newDomain(m.sv.Coalesce(m.prefix(e.domain.set, parent.depth)), n.entry.domain)
		}
	}
	return exits
}

func (m *modeler) stopSet(exits []*edge) isl.Set {
	stop := isl.EmptySet(m.universe.Space())
	for _, e := range exits {
		stop = m.sv.Union(stop, e.domain.set)
	}
	return m.sv.Coalesce(stop)
}

// hasLastIteration reports whether a loop is closed, and its last iteration known.
func (n *nest) hasLastIteration() bool { return !n.stop.IsZero() && n.box == nil }

// closeLoop cuts the domains inside a loop, of which the header's is the first, down to the
// iterations that run.
func (m *modeler) closeLoop(n *nest, inner []*domain) {
	sv, live := m.sv, inner[0].set
	ends := m.prefix(n.stop, n.depth-1)
	if endless := sv.Subtract(n.entry.domain.set, ends); !sv.IsEmpty(endless) {
		m.exclude(exclusion{
			kind: kindFinite, at: n.loop.Header.Term(), bad: m.newDomain(endless, n.entry.domain), of: n.entry.domain,
		})
		live = sv.Intersect(live, ends)
	}
	tuple := m.universe.Space().Out()
	later := []isl.Constraint{n.iterator().GT(isl.In(n.depth - 1))}
	for d := range n.depth - 1 {
		later = append(later, isl.Dim(d).EQ(isl.In(d)))
	}
	live = sv.Coalesce(sv.Subtract(live, sv.Apply(n.stop, isl.NewMap(isl.MapSpace(tuple, tuple), later...))))

	inner[0].set = live
	intact := map[*domain]bool{}
	for _, d := range inner[1:] {
		if intact[d] = intact[d.within] || sv.IsSubset(d.set, live); !intact[d] {
			d.set = sv.Coalesce(sv.Intersect(d.set, live))
		}
	}
}

// finalIteration returns the iterator's value when a closed loop ends.
func (m *modeler) finalIteration(n *nest) []piece {
	if n.final == nil {
		stop := m.sv.ProjectOut(n.stop, n.depth, n.stop.Dims()-n.depth)
		first := m.sv.LexMin(stop.AsMap(isl.AnonymousTuple(n.depth-1), isl.AnonymousTuple(1)))
		for _, p := range m.sv.Functions(first) {
			where := p.Domain.InsertDims(n.depth-1, m.universe.Dims()-n.depth+1)
			n.final = append(n.final, affinePiece(where.WithTuple(m.universe.Space().Out()), p.Outputs[0]))
		}
	}
	return n.final
}

// decidingData returns the value whose test makes a site guarded within its loop.
func (m *modeler) decidingData(s *site) ir.Value {
	for s.local && s.dominator != nil {
		s = s.dominator
	}
	if term := s.block.Term(); len(term.Args) > 0 {
		return term.Args[0]
	}
	return s.block.Term()
}
