package extract

// Computing a value from its description. A counter that is computed from the iterators ties no
// iteration to the one before, as it would if it were kept in a scalar.

import (
	"slices"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// maxIndexCoefficient keeps an OpIndex, which may be evaluated without regard to overflow, within 64 bits.
const maxIndexCoefficient = 1 << 16

// viewpoint returns a block that lies in the same loops as a place.
func (m *modeler) viewpoint(at place) *ir.Block {
	if at.nest == m.root {
		return m.span.exit()
	}
	if at.nest.loop == nil {
		return at.block
	}
	return at.nest.loop.Header
}

// closedForm computes a phi, or a value that outlives its loop, from the iterators. It returns nil
// if that is not possible or not called for.
func (m *modeler) closedForm(in *ir.Instr, at place) *node {
	def := m.sites[in.Block]
	isCounter, outlives := in.Op == ir.OpPhi && def.edges == nil, !def.nest.encloses(at.nest)
	if in.Op != ir.OpPhi && !outlives || in.Typ == ir.I1 || !isIndexType(in.Typ) && !in.Typ.IsPointer() || m.isInvariant(in) {
		return nil
	}
	v := m.prune(m.valueAt(in, m.viewpoint(at)), at.domain)
	if !v.known() || v.mentions(isAtom) || v.base != nil && !m.isInvariant(v.base) ||
		slices.ContainsFunc(v.needs, func(n *need) bool { return !isCounter || n.poly.Mentions(varies) }) {
		return nil
	}
	if !isCounter && !outlives && !v.mentions(isIterator) && v.mentions(anyVar) {
		return nil // a choice between values that need not be parameters
	}
	m.commit(v.needs, at.domain)
	if v.base == nil {
		return m.computeValue(v, in.Typ, at)
	}
	gep := &ir.Instr{
		Op: ir.OpGEP, Typ: m.module.BytePointer(), Elem: ir.I8, Loc: in.Loc,
		Args: []ir.Value{ir.Zero(m.module.BytePointer()), ir.Zero(ir.I64)},
	}
	return m.add(node{
		place: at, opcode: jscop.OpOpaque, text: ir.OpGEP.String(), typ: in.Typ, origin: gep,
		args: []*node{m.outer(v.base), m.computeValue(v, ir.I64, at)},
	})
}

// computeValue evaluates the polynomial of a value, modulo the size of an integer type.
func (m *modeler) computeValue(v value, t *ir.Type, at place) *node {
	var chosen *node
	for _, p := range slices.Backward(v.pieces) {
		n := m.computePolynomial(p.poly, t, at)
		if chosen != nil {
			n = m.selectNode(at, m.computeMembership(p.where, at), n, chosen)
		}
		chosen = n
	}
	return chosen
}

func (m *modeler) computeMembership(set isl.Set, at place) *node {
	var member *node
	for _, conjunction := range m.sv.Conjunctions(m.sv.Gist(m.prefix(set, at.nest.depth), at.domain.set)) {
		all := m.outer(ir.True)
		for i, c := range conjunction {
			pred := ir.SGE
			if c.Equality {
				pred = ir.EQ
			}
			if !isSmall(c.Aff) {
				m.refuse(at.block.Term(), "", "a condition has numbers that are too large")
			}
			test := m.compareNodes(at, pred, m.indexNode(c.Aff, ir.I64), m.outer(ir.Zero(ir.I64)))
			if i > 0 {
				test = m.apply(at, ir.OpAnd, ir.I1, all, test)
			}
			all = test
		}
		member = m.either(at, member, all)
	}
	if member == nil {
		return m.outer(ir.False)
	}
	return member
}

func isSmall(a isl.Aff) bool {
	return a.Constant().Abs().Cmp(power(60)) < 0 && !slices.ContainsFunc(a.Terms(), func(t isl.Term) bool {
		return t.Coeff.Abs().Cmp(isl.NewInt(maxIndexCoefficient)) > 0 || t.Var.Kind == isl.KindFloor && !isSmall(t.Var.Numerator())
	})
}

func (m *modeler) indexNode(a isl.Aff, t *ir.Type) *node {
	if a.IsConstant() {
		return m.wrappedConstant(a.Constant(), t)
	}
	return m.freeNode(freeKey{index: a.String(), typ: t}, node{opcode: jscop.OpIndex, typ: t, index: a})
}

func (m *modeler) wrappedConstant(n isl.Int, t *ir.Type) *node {
	half := power(63)
	low, _ := n.Add(half).Mod(power(64)).Sub(half).Int64()
	return m.outer(ir.Int(t, low))
}

func (m *modeler) computePolynomial(p poly.Poly, t *ir.Type, at place) *node {
	isSimple := func(term poly.Term) bool {
		a, ok := poly.Sum(term).Affine()
		return ok && isSmall(a) && !term.Mentions(isAtom)
	}
	simple, _ := p.Filter(isSimple).Affine()
	sum := m.indexNode(simple, t)
	for _, term := range p.Terms() {
		if isSimple(term) {
			continue
		}
		product := m.wrappedConstant(term.Coeff, t)
		for _, v := range term.Vars {
			product = m.apply(at, ir.OpMul, t, m.computeVariable(v, t, at), product)
		}
		sum = m.apply(at, ir.OpAdd, t, product, sum)
	}
	return sum
}

func (m *modeler) computeVariable(v isl.Var, t *ir.Type, at place) *node {
	if !isAtom(v) {
		if !isSmall(v.Aff()) {
			m.refuse(at.block.Term(), "", "a division has numbers that are too large")
		}
		return m.indexNode(v.Aff(), t)
	}
	n := m.lower(m.atoms[v.Index], at)
	if n.typ != t { // only addresses have atoms, and no index is wider
		n = m.apply(at, ir.OpSExt, t, n)
	}
	return n
}
