package extract

// From instructions to a graph of nodes, which later phases cut into statements.
//
// Lowering starts at what the span does for the outside (stores, calls that set errno, values used
// later) and follows operands, so that code which only computes addresses and branches is left
// behind. A branch on data becomes a predicate, and a phi after it a select.

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Opcodes that never reach a statement's body.
const (
	opPhi  jscop.Opcode = "phi"  // the value of one of the incoming edges
	opCopy jscop.Opcode = "copy" // the value of args[0]
)

// A node is an operation at a place.
type node struct {
	place
	id     int // operands have smaller ones, but for those of phis
	opcode jscop.Opcode
	text   string
	flags  ir.Flags
	typ    *ir.Type
	origin *ir.Instr

	args         []*node
	when, offset *node
	traces       []*node // debug calls that go with a store
	incoming     []*incoming

	index isl.Aff
	input ir.Value
	cell  *access // of a load, or a store to memory
	errno errnoSet
	box   *box // of an opaque operation that is a loop

	risky    isl.Set // the iterations in which a load needs its predicate, if that is known
	unmasked []*node // the loads that need none in the statement of this store

	target *scalar // of any other store
	// home is the scalar that holds the value. Without one, it is computed by each statement that uses it.
	home *scalar
}

type incoming struct {
	place
	value, when *node
	back        bool
}

// free reports whether a node is available anywhere.
func (n *node) free() bool {
	return n.opcode == jscop.OpConst || n.opcode == jscop.OpInput || n.opcode == jscop.OpIndex
}

// operands returns the slots of what a node uses at its own place.
func (n *node) operands() []**node {
	var slots []**node
	if n.when != nil {
		slots = append(slots, &n.when)
	}
	for i := range n.args {
		slots = append(slots, &n.args[i])
	}
	if n.offset != nil {
		slots = append(slots, &n.offset)
	}
	return slots
}

func inOrder(a, b *node) int { return cmp.Or(a.pos-b.pos, a.id-b.id) }

type liveOut struct {
	value *ir.Instr
	store *node // nil if the value is invariant
	input ir.Value
}

type freeKey struct {
	input ir.Value
	index string
	typ   *ir.Type
}

type graph struct {
	count      int
	lowered    map[*ir.Instr]*node
	frees      map[freeKey]*node
	predicates map[any]*node // by *site or *edge
	unfilled   []*node       // phis whose incoming values are yet to be lowered
	roots      []*node
	liveOuts   []*liveOut
	dead       map[*domain]bool
	saved      map[*node]*node
	errno      errnoSet // of all calls
}

func newGraph() graph {
	return graph{
		lowered: map[*ir.Instr]*node{}, frees: map[freeKey]*node{}, predicates: map[any]*node{}, dead: map[*domain]bool{},
		saved: map[*node]*node{},
	}
}

func (m *modeler) add(n node) *node {
	m.sv.Charge(8)
	m.count++
	n.id = m.count
	return &n
}

func (m *modeler) apply(at place, op ir.Op, t *ir.Type, args ...*node) *node {
	return m.add(node{place: at, opcode: jscop.Opcode(op.String()), typ: t, args: args})
}

func (m *modeler) freeNode(key freeKey, n node) *node {
	if m.frees[key] == nil {
		m.frees[key] = m.add(n)
	}
	return m.frees[key]
}

// outer returns the node of a value from before the span.
func (m *modeler) outer(v ir.Value) *node {
	n := node{opcode: jscop.OpInput, typ: v.Type(), input: v}
	if c, ok := v.(ir.Const); ok && (c.Kind != ir.ConstText || c.Type().IsFloat()) {
		n.opcode, n.text = jscop.OpConst, c.String()
	}
	return m.freeNode(freeKey{input: v}, n)
}

func (m *modeler) neverRuns(d *domain) bool {
	dead, ok := m.dead[d]
	if !ok {
		dead = m.sv.IsEmpty(d.set)
		m.dead[d] = dead
	}
	return dead
}

func (m *modeler) lowerSpan() {
	var bulks []*ir.Instr
	for _, s := range m.order {
		if m.neverRuns(s.domain) {
			continue
		}
		if x := s.nest.box; x != nil {
			if s.block == x.loop.Header {
				m.roots = append(m.roots, m.lowerBox(x))
			}
			continue
		}
		first := len(m.roots)
		for _, in := range s.block.Instrs {
			switch {
			case !m.inside(in):
			case in.Op == ir.OpStore:
				m.roots = append(m.roots, m.lowerStore(in, s))
			case isBulk(in):
				bulks = append(bulks, in)
			case m.isDebugCall(in), errnoOf(in) != 0:
				m.roots = append(m.roots, m.lowerInstr(in))
			}
		}
		m.attachTraces(first)
	}
	m.lowerLiveOuts()
	m.fillPhis()
	for _, in := range bulks {
		m.lowerBulk(in)
	}
	m.fillPhis()
}

func (m *modeler) lowerStore(in *ir.Instr, s *site) *node {
	at := m.placeOf(in)
	return m.add(node{
		place: at, opcode: jscop.OpStore, typ: in.AccessType(), origin: in,
		args: []*node{m.lower(in.Args[0], at)}, when: m.predicate(s), cell: m.accessOf(in, at),
	})
}

// attachTraces hands each debug call among the roots of one block to the store after it, or else
// to the one before it, so that it moves with that statement.
func (m *modeler) attachTraces(first int) {
	roots := slices.Clone(m.roots[first:])
	isStore := func(n *node) bool { return n.opcode == jscop.OpStore }
	m.roots = m.roots[:first]
	var previous *node
	for i, n := range roots {
		var host *node
		switch next := slices.IndexFunc(roots[i:], isStore); {
		case isStore(n):
			previous = n
		case !m.isDebugCall(n.origin):
		case next >= 0:
			host = roots[i+next]
		case previous != nil && !slices.ContainsFunc(n.args, func(a *node) bool { return !a.free() && a.pos > previous.pos }):
			host = previous
		}
		if host == nil {
			m.roots = append(m.roots, n)
		} else {
			n.place, host.traces = host.place, append(host.traces, n)
		}
	}
}

func (m *modeler) lowerLiveOuts() {
	end := m.sites[m.span.exit()].place
	for _, in := range m.usedAfter() {
		at := end.at(m.reserve(1))
		out := &liveOut{value: in}
		if n := m.lower(in, at); n.input != nil {
			out.input = n.input
		} else {
			result := m.newScalar(in, in.Typ)
			result.result = true
			out.store = m.add(node{place: at, opcode: jscop.OpStore, typ: in.Typ, args: []*node{n}, target: result})
			m.roots = append(m.roots, out.store)
		}
		m.liveOuts = append(m.liveOuts, out)
	}
}

// lower returns the node that gives a value to a user at the given place.
func (m *modeler) lower(v ir.Value, at place) *node {
	if !m.inside(v) {
		return m.outer(v)
	}
	in := v.(*ir.Instr)
	if input := soleInput(in); input != nil {
		return m.lower(input, at)
	}
	if form := m.hoistedForm(in); form != nil && m.hoists[form].plain {
		return m.outer(form)
	}
	if x := m.boxOf(in); x != nil {
		return m.boxResult(x, in)
	}
	if n := m.closedForm(in, at); n != nil {
		return n
	}
	if m.isDebugCall(in) {
		m.refuse(in, "", "the result of the debug function `%s` is used", in.Callee().Name)
	}
	return m.lowerInstr(in)
}

func (m *modeler) lowerInstr(in *ir.Instr) *node {
	if m.lowered[in] != nil {
		return m.lowered[in]
	}
	s, at := m.sites[in.Block], m.placeOf(in)
	n := node{place: at, opcode: jscop.Opcode(in.Op.String()), text: string(in.Pred), flags: in.Flags, typ: in.Typ, origin: in}
	args := in.Args
	switch {
	case in.Op == ir.OpPhi:
		m.lowered[in] = m.lowerPhi(in, s, at)
		return m.lowered[in]
	case in.Op == ir.OpLoad:
		n.cell, args = m.accessOf(in, at), nil
	case in.Op == ir.OpCall:
		n.opcode, n.text, n.errno, args = jscop.OpCall, in.Callee().Name, errnoOf(in), in.CallArgs()
		if name := in.Intrinsic(); name != "" {
			n.text = "llvm." + name
		}
		if m.isDebugCall(in) || slices.ContainsFunc(args, isPointer) {
			n.opcode, n.text = jscop.OpOpaque, "call "+n.text
		}
	case in.Op == ir.OpGEP, in.Op.IsCast() && (isPointer(in) || isPointer(in.Args[0])):
		n.opcode, n.text = jscop.OpOpaque, in.Op.String()
	}
	for _, arg := range args {
		n.args = append(n.args, m.lower(arg, at))
	}
	if !in.IsSpeculatable() {
		n.when = m.predicate(s)
	}
	m.lowered[in] = m.add(n)
	return m.lowered[in]
}

func isPointer(v ir.Value) bool { return v.Type().IsPointer() }

func (m *modeler) lowerPhi(phi *ir.Instr, s *site, at place) *node {
	if s.edges == nil || !s.joinsOnData() {
		n := m.add(node{place: at, opcode: opPhi, typ: phi.Typ, origin: phi})
		m.unfilled = append(m.unfilled, n)
		return n
	}
	var chosen *node
	for _, e := range slices.Backward(s.edges) {
		v := m.lower(phi.Incoming(e.from.block), e.place)
		if chosen != nil {
			v = m.selectNode(at, m.edgePredicate(e), v, chosen)
		}
		chosen = v
	}
	return chosen
}

// joinsOnData reports whether the edges into a site differ in their predicates alone.
func (s *site) joinsOnData() bool {
	return !slices.ContainsFunc(s.edges, func(e *edge) bool { return e.domain != s.domain })
}

func (m *modeler) fillPhis() {
	for len(m.unfilled) > 0 {
		n := m.unfilled[0]
		m.unfilled = m.unfilled[1:]
		s := m.sites[n.block]
		edges := s.edges
		if edges == nil {
			edges = append([]*edge{s.nest.entry}, s.nest.back...)
		}
		for i, e := range edges {
			if !m.neverRuns(e.domain) {
				n.incoming = append(n.incoming, &incoming{
					place: e.at(e.pos + 1 + copyRank(n.origin, e.from.block)), back: s.edges == nil && i > 0,
					value: m.lower(n.origin.Incoming(e.from.block), e.place), when: m.edgePredicate(e),
				})
			}
		}
	}
}

// copyRank orders the phis of a block for one edge, so that each is read, as far as can be,
// before it is given its next value: in "older = old; old = new", older comes first.
func copyRank(phi *ir.Instr, from *ir.Block) int {
	phis := phi.Block.Phis()
	if len(phis) > maxTerms {
		return slices.Index(phis, phi)
	}
	left := slices.Clone(phis)
	for rank := 0; ; rank++ {
		next := max(0, slices.IndexFunc(left, func(p *ir.Instr) bool {
			return !slices.ContainsFunc(left, func(q *ir.Instr) bool { return q != p && q.Incoming(from) == p })
		}))
		if left[next] == phi {
			return rank
		}
		left = slices.Delete(left, next, next+1)
	}
}

// liveNodes returns the nodes that the roots depend on, but for free ones, in order.
func (m *modeler) liveNodes() []*node {
	var live []*node
	seen := map[*node]bool{}
	visit := func(n *node) {
		if n != nil && !n.free() && !seen[n] {
			live, seen[n] = append(live, n), true
		}
	}
	for _, n := range m.roots {
		visit(n)
	}
	for i := 0; i < len(live); i++ {
		for _, slot := range live[i].operands() {
			visit(*slot)
		}
		for _, trace := range live[i].traces {
			visit(trace)
		}
		for _, in := range live[i].incoming {
			visit(in.value)
			visit(in.when)
		}
	}
	slices.SortFunc(live, inOrder)
	return live
}
