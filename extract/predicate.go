package extract

// Predicates: the i1 that says whether a guarded block runs in an iteration of its domain.
// A nil predicate is true. None is ever poison, since a conjunction is a select.

import (
	"github.com/jscop/jscop/ir"
)

func (m *modeler) predicate(s *site) *node {
	switch {
	case !s.guarded():
		return nil
	case !s.local:
		return m.predicate(s.nest.entry.source)
	case s.twin != nil:
		return m.predicate(s.twin)
	case m.predicates[s] != nil:
		return m.predicates[s]
	}
	var p *node
	if s.joinsOnData() {
		for _, e := range s.edges {
			p = m.either(s.place, p, m.orTrue(m.edgePredicate(e)))
		}
	} else {
		// The edges exist in different iterations, so they set a flag that is cleared beforehand.
		cleared := s.dominator.at(s.dominator.tail)
		cleared.domain = s.domain
		flag := node{place: s.place, opcode: opPhi, typ: ir.I1, incoming: []*incoming{{place: cleared, value: m.outer(ir.False)}}}
		for _, e := range s.edges {
			flag.incoming = append(flag.incoming, &incoming{place: e.place, value: m.outer(ir.True), when: m.edgePredicate(e)})
		}
		p = m.add(flag)
	}
	m.predicates[s] = p
	return p
}

func (m *modeler) edgePredicate(e *edge) *node {
	reached := m.predicate(e.source)
	if !e.data {
		return reached
	}
	if m.predicates[e] == nil {
		at := e.from.at(e.from.tail + 1)
		taken := m.branchTest(e, at)
		if reached != nil {
			taken = m.apply(at, ir.OpSelect, ir.I1, reached, taken, m.outer(ir.False))
		}
		m.predicates[e] = taken
	}
	return m.predicates[e]
}

func (m *modeler) branchTest(e *edge, at place) *node {
	term := e.from.block.Term()
	tested := m.lower(term.Args[0], at)
	if term.Op == ir.OpCondBr {
		if term.Blocks[0] != e.to {
			return m.negate(at, tested)
		}
		return tested
	}
	labels, isDefault := switchCases(term, e.to)
	var test *node
	for _, label := range labels {
		test = m.either(at, test, m.compareNodes(at, ir.EQ, tested, m.outer(label)))
	}
	if isDefault {
		return m.negate(at, test)
	}
	return test
}

func (m *modeler) orTrue(p *node) *node {
	if p == nil {
		return m.outer(ir.True)
	}
	return p
}

// either adds q to a disjunction, which is nil while it is empty.
func (m *modeler) either(at place, p, q *node) *node {
	if p == nil {
		return q
	}
	return m.apply(at, ir.OpOr, ir.I1, p, q)
}

func (m *modeler) negate(at place, p *node) *node {
	return m.apply(at, ir.OpXor, ir.I1, p, m.outer(ir.True))
}

func (m *modeler) compareNodes(at place, pred ir.Pred, a, b *node) *node {
	n := m.apply(at, ir.OpICmp, ir.I1, a, b)
	n.text = string(pred)
	return n
}

func (m *modeler) selectNode(at place, cond, then, otherwise *node) *node {
	if cond = m.orTrue(cond); cond.opcode == "xor" && cond.args[1] == m.outer(ir.True) {
		cond, then, otherwise = cond.args[0], otherwise, then
	}
	return m.apply(at, ir.OpSelect, then.typ, cond, then, otherwise)
}
