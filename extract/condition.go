package extract

import (
	"slices"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// A condition describes an i1 as the set of iterations in which it is true.
type condition struct {
	holds  isl.Set
	needs  []*need
	floors int // how many went into it
	// obstacle is set, and the rest is not, if there is no such description.
	obstacle ir.Value
}

// maxConditionFloors keeps tests of single bits from piling up existential variables.
const maxConditionFloors = 2

func (m *modeler) constantCondition(truth bool) condition {
	if truth {
		return condition{holds: m.universe}
	}
	return condition{holds: isl.EmptySet(m.universe.Space())}
}

func (m *modeler) not(c condition) condition {
	if c.obstacle == nil {
		c.holds = m.sv.Complement(c.holds)
	}
	return c
}

func (m *modeler) connect(a, b condition, at *ir.Instr, op func(a, b isl.Set) isl.Set) condition {
	switch {
	case a.obstacle != nil:
		return a
	case b.obstacle != nil:
		return b
	}
	holds := op(a.holds, b.holds)
	if holds.NumDisjuncts() > maxDisjuncts {
		if holds = m.sv.Coalesce(holds); holds.NumDisjuncts() > 2*maxDisjuncts {
			return condition{obstacle: at}
		}
	}
	return condition{holds: holds, needs: mergeNeeds(a.needs, b.needs), floors: a.floors + b.floors}
}

func (m *modeler) and(a, b condition, at *ir.Instr) condition {
	return m.connect(a, b, at, m.sv.Intersect)
}
func (m *modeler) or(a, b condition, at *ir.Instr) condition { return m.connect(a, b, at, m.sv.Union) }

// taken describes when a block's terminator goes to one of its targets.
func (m *modeler) taken(s *site, to *ir.Block) condition {
	term := s.block.Term()
	if term.Op == ir.OpCondBr {
		c := m.conditionAt(term.Args[0], s.block)
		if term.Blocks[0] != to {
			return m.not(c)
		}
		return c
	}
	cases, isDefault := switchCases(term, to)
	c := m.constantCondition(false)
	for _, label := range cases {
		c = m.or(c, m.compare(ir.EQ, term.Args[0], label, term), term)
	}
	if isDefault {
		return m.not(c)
	}
	return c
}

// switchCases returns the labels that lead to a target or, if it is the default, those that do not.
func switchCases(term *ir.Instr, to *ir.Block) (labels []ir.Value, isDefault bool) {
	isDefault = term.Blocks[0] == to
	for i := 1; i < len(term.Blocks); i++ {
		if (term.Blocks[i] == to) != isDefault {
			labels = append(labels, term.Args[i])
		}
	}
	return labels, isDefault
}

// conditionAt describes an i1 as seen from a block.
func (m *modeler) conditionAt(v ir.Value, b *ir.Block) condition {
	c := m.conditionOf(v)
	if c.obstacle != nil || !m.inside(v) || m.isInvariant(v) {
		return c
	}
	def := v.(*ir.Instr).Block
	for loop := m.flow.LoopOf(def); loop != m.root.loop && !loop.Contains(b); loop = loop.Parent {
		header := m.sites[loop.Header]
		if header == nil || !header.nest.hasLastIteration() {
			return condition{obstacle: v}
		}
		asNumber := m.selectValue(c, exactly(poly.Const(1)), exactly(poly.Const(0)))
		asNumber.needs = pin(asNumber.needs, m.sites[def].domain)
		c = m.atLeast(m.afterLoop(asNumber, header.nest), 1, v)
	}
	return c
}

func (m *modeler) conditionOf(v ir.Value) condition {
	if n, ok := ir.IntValue(v); ok {
		return m.constantCondition(n != 0)
	}
	if c, ok := m.conditions[v]; ok {
		return c
	}
	m.sv.Charge(8)
	c := condition{obstacle: v}
	invariant := m.isInvariant(v)
	if in, ok := v.(*ir.Instr); ok && (!invariant || m.isPlainTest(in)) {
		c = m.decide(in)
	}
	if c.obstacle != nil && invariant {
		c = condition{holds: m.universe.Where(m.parameter(v, true).GE(isl.Const(1)))}
	}
	m.conditions[v], m.journal = c, append(m.journal, v)
	return c
}

// isPlainTest reports whether an invariant i1 is better said in terms of its operands than by a
// parameter of its own.
func (m *modeler) isPlainTest(in *ir.Instr) bool {
	switch {
	case m.claimed[in]:
		return false
	case in.Op != ir.OpICmp:
		return in.Op == ir.OpAnd || in.Op == ir.OpOr || in.Op == ir.OpXor || in.Op == ir.OpSelect || in.Op == ir.OpFreeze
	case !isIndexType(in.Args[0].Type()):
		return false
	}
	n, _ := ir.IntValue(in.Args[1])
	// An inequation is two pieces where a flag is one, but it may be what bounds a rotated loop.
	return -MaxParameter < n && n < MaxParameter && (m.rotated || in.Pred != ir.EQ && in.Pred != ir.NE)
}

func (m *modeler) decide(in *ir.Instr) condition {
	arg := func(i int) condition { return m.conditionAt(in.Args[i], in.Block) }
	switch in.Op {
	case ir.OpICmp:
		return m.compare(in.Pred, in.Args[0], in.Args[1], in)
	case ir.OpAnd:
		return m.and(arg(0), arg(1), in)
	case ir.OpOr:
		return m.or(arg(0), arg(1), in)
	case ir.OpXor:
		return m.or(m.and(arg(0), m.not(arg(1)), in), m.and(m.not(arg(0)), arg(1), in), in)
	case ir.OpSelect:
		return m.or(m.and(arg(0), arg(1), in), m.and(m.not(arg(0)), arg(2), in), in)
	case ir.OpFreeze:
		return arg(0)
	case ir.OpTrunc:
		return m.atLeast(m.unsigned(m.lowBits(in.Args[0], 1, in.Block, 0), 1, in), 1, in)
	case ir.OpPhi:
		return m.phiCondition(in)
	}
	return condition{obstacle: in}
}

func (m *modeler) phiCondition(phi *ir.Instr) condition {
	s := m.sites[phi.Block]
	if input := soleInput(phi); input != nil {
		return m.conditionAt(input, phi.Block)
	}
	if s == nil || s.edges == nil || s.nest.box == nil && m.boxOf(phi) != nil {
		return condition{obstacle: phi}
	}
	c := m.constantCondition(false)
	for _, e := range s.edges {
		if e.local() {
			return condition{obstacle: m.decidingData(e.source)}
		}
		incoming := m.conditionAt(phi.Incoming(e.from.block), phi.Block)
		incoming.needs = pin(incoming.needs, e.domain)
		c = m.or(c, m.and(incoming, condition{holds: e.domain.set}, phi), phi)
	}
	return c
}

// atLeast describes v >= bound for the polynomial of v.
func (m *modeler) atLeast(v value, bound int64, at ir.Value) condition {
	return m.test(m.combine(v, exactly(poly.Const(bound)), poly.Poly.Sub), at, false)
}

// test describes v >= 0, or v = 0.
func (m *modeler) test(v value, at ir.Value, equality bool) condition {
	if !v.known() {
		return condition{obstacle: at}
	}
	c := condition{holds: isl.EmptySet(m.universe.Space()), needs: v.needs}
	for _, p := range v.pieces {
		a, ok := m.affine(p.poly)
		if in, isInstr := at.(*ir.Instr); !ok && isInstr {
			var step poly.Poly
			if a, step, ok = m.withoutStep(p.poly, equality); ok {
				c.needs = append(slices.Clip(c.needs), &need{piece: piece{p.where, step.Plus(-1)}, at: in})
			}
		}
		if c.floors = max(c.floors, countFloors(p.poly)); !ok || c.floors > maxConditionFloors {
			return condition{obstacle: at}
		}
		c.holds = m.sv.Union(c.holds, m.both(p.where, m.universe.Where(isl.Constraint{Aff: a, Equality: equality})))
	}
	return c
}

// withoutStep divides a test by a parameter that multiplies all its iterators, as in i < n after
// i += step. If that is positive, step*t + rest >= 0 says the same as t + floor(rest/step) >= 0.
func (m *modeler) withoutStep(p poly.Poly, equality bool) (a isl.Aff, step poly.Poly, ok bool) {
	strides := stridesOf(nil, p)
	if len(strides) != 1 || p.Mentions(isAtom) {
		return a, step, false
	}
	step, _ = strides[0].Div(poly.ConstInt(strides[0].Content()))
	whole, rest := p.DivMod(step)
	if a, ok = m.affine(whole); !ok || step.Degree() != 1 || rest.Mentions(varies) || equality && !rest.IsZero() {
		return a, step, false
	}
	if rest.IsZero() || rest.Equal(poly.Const(-1)) {
		return a.Add(isl.ConstInt(rest.Constant())), step, true
	}
	dividend, ok := m.affine(rest)
	divisor, _ := step.Affine()
	return a.Add(m.quotientParameter(dividend, divisor)), step, ok
}

// compare describes an icmp of two values, as seen by an instruction.
func (m *modeler) compare(pred ir.Pred, x, y ir.Value, at *ir.Instr) condition {
	t := x.Type()
	if !isIndexType(t) && !t.IsPointer() || t == ir.I1 {
		return condition{obstacle: at}
	}
	switch pred {
	case ir.NE, ir.SGE, ir.UGE:
		return m.not(m.compare(pred.Negated(), x, y, at))
	case ir.SLE, ir.ULE:
		return m.not(m.compare(pred.Negated().Swapped(), y, x, at))
	case ir.SGT, ir.UGT:
		return m.compare(pred.Swapped(), y, x, at)
	}
	a, b := m.valueAt(x, at.Block), m.valueAt(y, at.Block)
	switch {
	case t.IsPointer():
		gap := m.signed(m.distance(b, a), 64, at)
		if pred == ir.EQ {
			return m.isZero(gap, at)
		}
		if pred == ir.SLT || !a.exact || !b.exact { // an address outside its object could have wrapped
			return condition{obstacle: at}
		}
		return m.atLeast(gap, 1, at)
	case pred == ir.EQ:
		return m.equal(a, b, t.Bits, at)
	case pred == ir.SLT:
		return m.less(m.signed(a, t.Bits, at), m.signed(b, t.Bits, at), at)
	}
	return m.below(a, b, t.Bits, at)
}

func (m *modeler) isZero(v value, at *ir.Instr) condition {
	return m.test(v, at, true)
}

func (m *modeler) less(a, b value, at *ir.Instr) condition {
	return m.atLeast(m.combine(b, a, poly.Poly.Sub), 1, at)
}

func (m *modeler) equal(a, b value, bits int, at *ir.Instr) condition {
	if bits < narrowBits {
		return m.isZero(m.unsigned(m.combine(a, b, poly.Poly.Sub), bits, at), at)
	}
	gap := m.combine(a, b, poly.Poly.Sub)
	if !gap.exact {
		// Congruent numbers are equal if they lie less than the modulus apart.
		gap = requireRange(gap, isl.NewInt(1).Sub(power(bits)), power(bits), at)
	}
	if p, ok := gap.only(); ok && isLoneParameter(p) && at.Op == ir.OpICmp {
		// The test n == 0 in front of a loop over an unsigned n: n != 0 is to be one piece.
		return m.not(m.atLeast(requireNonNegative(gap, 1, isl.Int{}, at), 1, at))
	}
	return m.isZero(gap, at)
}

func isLoneParameter(p poly.Poly) bool {
	terms := p.Terms()
	return len(terms) == 1 && terms[0].Coeff.Is(1) && len(terms[0].Vars) == 1 && terms[0].Vars[0].Kind == isl.KindParam
}

// below describes the unsigned a < b. The side that changes less often is a bound, and is assumed not
// to be negative when read as signed. The other may be: (unsigned)(i - 2) < 8 means 2 <= i < 10.
func (m *modeler) below(a, b value, bits int, at *ir.Instr) condition {
	if bits < narrowBits {
		return m.less(m.unsigned(a, bits, at), m.unsigned(b, bits, at), at)
	}
	a, b = m.signed(a, bits, at), m.signed(b, bits, at)
	aIsBound := pace(a) < pace(b)
	bound, other := &b, &a
	if aIsBound {
		bound, other = &a, &b
	}
	negativeBound := false
	if p, ok := bound.only(); ok && p.Degree() == 0 {
		negativeBound = p.Constant().Sign() < 0
	} else {
		*bound = requireNonNegative(*bound, 1, isl.Int{}, at)
	}
	if pace(*other) == 0 && pace(*bound) == 0 { // two sizes
		*other = requireNonNegative(*other, 1, isl.Int{}, at)
		return m.less(a, b, at)
	}
	less, otherPositive := m.less(a, b, at), m.atLeast(*other, 0, at)
	if aIsBound {
		otherPositive = m.not(otherPositive)
	}
	if aIsBound == negativeBound {
		return m.and(less, otherPositive, at)
	}
	return m.or(less, otherPositive, at)
}

// pace ranks a value by how often it changes: -1 for a constant, 0 for parameters, else by its
// deepest iterator.
func pace(v value) int {
	rank := -1
	v.mentions(func(x isl.Var) bool {
		if rank = max(rank, 0); isIterator(x) {
			rank = max(rank, x.Index+1)
		}
		return false
	})
	return rank
}

// assumeNotTaken rules out an edge into an error path.
func (m *modeler) assumeNotTaken(s *site, to *ir.Block) {
	term := s.block.Term()
	if len(to.Instrs) == len(to.Phis())+1 && to.Term().Op == ir.OpUnreachable {
		return // the program promises as much
	}
	if c := m.taken(s, to); c.obstacle == nil {
		m.assumeFalse(c, s, term)
	} else if term.Op != ir.OpCondBr || !m.assumeValue(term.Args[0], term.Blocks[0] != to, s) {
		m.refuseErrorCheck(term, c.obstacle)
	}
}

func (m *modeler) assumeFalse(c condition, s *site, at *ir.Instr) {
	m.commit(c.needs, s.domain)
	m.exclude(exclusion{kind: kindNoError, at: at, bad: m.newDomain(m.both(s.domain.set, c.holds), s.domain), of: s.domain})
}

// assumeValue assumes that an i1 has the given value. Unlike a domain, an assumption can be a
// polynomial inequality, such as the bounds check i*n + j < length.
func (m *modeler) assumeValue(v ir.Value, truth bool, s *site) bool {
	term := s.block.Term()
	if c := m.conditionAt(v, s.block); c.obstacle == nil {
		if truth {
			c = m.not(c)
		}
		m.assumeFalse(c, s, term)
		return true
	}
	in, ok := v.(*ir.Instr)
	if !ok {
		return false
	}
	switch {
	case in.Op == ir.OpAnd && truth, in.Op == ir.OpOr && !truth:
		return m.assumeValue(in.Args[0], truth, s) && m.assumeValue(in.Args[1], truth, s)
	case in.Op == ir.OpSelect && truth && in.Args[2] == ir.False:
		return m.assumeValue(in.Args[0], true, s) && m.assumeValue(in.Args[1], true, s)
	case in.Op == ir.OpSelect && !truth && in.Args[1] == ir.True:
		return m.assumeValue(in.Args[0], false, s) && m.assumeValue(in.Args[2], false, s)
	case in.Op == ir.OpXor && in.Args[1] == ir.True:
		return m.assumeValue(in.Args[0], !truth, s)
	case in.Op != ir.OpICmp || !isIndexType(in.Args[0].Type()):
		return false
	}
	pred, bits := in.Pred, in.Args[0].Type().Bits
	if !truth {
		pred = pred.Negated()
	}
	low, high := m.valueAt(in.Args[0], s.block), m.valueAt(in.Args[1], s.block)
	if slices.Contains([]ir.Pred{ir.SGT, ir.SGE, ir.UGT, ir.UGE}, pred) || pred == ir.NE && pace(low) < pace(high) {
		pred, low, high = pred.Swapped(), high, low
	}
	read, margin := m.signed, isl.NewInt(-1)
	if pred.IsUnsigned() {
		read = m.unsigned
	}
	if pred == ir.SLE || pred == ir.ULE {
		margin = isl.Int{}
	}
	slack := requireNonNegative(m.combine(read(high, bits, term), read(low, bits, term), poly.Poly.Sub), 1, margin, term)
	m.commit(slack.needs, s.domain)
	return slack.known() && pred != ir.EQ
}
