package extract

// Scalar evolution.
//
// An integer of w bits is described by a polynomial over parameters and iterators to which it is
// congruent modulo 2^w. Addition, subtraction, multiplication and truncation keep that true
// whatever overflows, so they cost nothing. Only an operation that reads the bits as a number (an
// extension, a comparison, a division) *needs* the polynomial to lie in the range of the type,
// unless nsw flags already say so. Needs travel with the value, and become assumptions only where
// it ends up in a domain or an address.
//
// Evaluation never fails. What has no such description is an *atom*: a variable that stands for
// the value itself, and is written isl.In(k). A pointer is a base and a polynomial of bytes.

import (
	"slices"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// Limits on one value, beyond which it is an atom.
const (
	maxPieces = 16
	maxTerms  = 48
	maxDegree = 8
	maxFloors = 4
	maxNeeds  = 48
)

// A piece gives a value on part of the iterations.
type piece struct {
	where isl.Set // no value: everywhere
	poly  poly.Poly
}

func affinePiece(where isl.Set, a isl.Aff) piece { return piece{where, poly.Of(a)} }

// A value describes an integer or a pointer. The zero value describes nothing.
type value struct {
	pieces []piece // disjoint
	base   ir.Value
	// exact says that an integer's polynomial is its signed value, and that a pointer has stayed
	// within the object of its base.
	exact bool
	needs []*need
}

// A need says that a polynomial must not be negative.
type need struct {
	piece
	domain *domain // nil: wherever the value is used
	at     *ir.Instr
}

func exactly(p poly.Poly) value { return value{pieces: []piece{{poly: p}}, exact: true} }

func (v value) known() bool { return v.pieces != nil }

func (v value) mentions(match func(isl.Var) bool) bool {
	return slices.ContainsFunc(v.pieces, func(p piece) bool { return p.poly.Mentions(match) })
}

// only returns the polynomial of a value with one piece.
func (v value) only() (poly.Poly, bool) {
	if len(v.pieces) != 1 {
		return poly.Poly{}, false
	}
	return v.pieces[0].poly, true
}

// transform applies f to each piece, and gives up if f does.
func (v value) transform(f func(poly.Poly) (poly.Poly, bool)) value {
	v.pieces = slices.Clone(v.pieces)
	for i, p := range v.pieces {
		var ok bool
		if v.pieces[i].poly, ok = f(p.poly); !ok {
			return value{}
		}
	}
	return v
}

func (v value) scale(n isl.Int) value {
	return v.transform(func(p poly.Poly) (poly.Poly, bool) { return p.Scale(n), true })
}

func mergeNeeds(a, b []*need) []*need {
	a = slices.Clip(a)
	for _, n := range b {
		if !slices.Contains(a, n) {
			a = append(a, n)
		}
	}
	return a
}

// pin ties needs to the domain in which they arose, before they travel out of it.
func pin(needs []*need, d *domain) []*need {
	pinned := slices.Clone(needs)
	for i, n := range pinned {
		if n.domain == nil {
			pinned[i] = &need{n.piece, d, n.at}
		}
	}
	return pinned
}

func isAtom(v isl.Var) bool     { return v.Kind == isl.KindIn }
func isIterator(v isl.Var) bool { return v.Kind == isl.KindDim }

// varies reports whether a variable is, or is the floor of, an iterator or an atom.
func varies(v isl.Var) bool {
	return isAtom(v) || isIterator(v) || v.Kind == isl.KindFloor && v.Numerator().Mentions(varies)
}

func power(bits int) isl.Int {
	n := isl.NewInt(1)
	for ; bits > 0; bits -= min(bits, 62) {
		n = n.Mul(isl.NewInt(1 << min(bits, 62)))
	}
	return n
}

type evolution struct {
	values     map[ir.Value]value
	conditions map[ir.Value]condition
	journal    []ir.Value // the keys of both, in order of entry
	atoms      []ir.Value
	atomIndex  map[ir.Value]int
}

func newEvolution() evolution {
	return evolution{values: map[ir.Value]value{}, conditions: map[ir.Value]condition{}, atomIndex: map[ir.Value]int{}}
}

func (m *modeler) forgetValues() {
	clear(m.values)
	clear(m.conditions)
}

// atom describes v by itself.
func (m *modeler) atom(v ir.Value) value {
	if v.Type().IsPointer() {
		described := exactly(poly.Poly{})
		described.base = v
		return described
	}
	k, ok := m.atomIndex[v]
	if !ok {
		k = len(m.atoms)
		m.atoms, m.atomIndex[v] = append(m.atoms, v), k
	}
	return exactly(poly.Of(isl.In(k)))
}

// isOwnAtom reports whether the description of v is just v.
func (m *modeler) isOwnAtom(v ir.Value, described value) bool {
	k, ok := m.atomIndex[v]
	return described.base == v || ok && described.mentions(func(x isl.Var) bool { return isAtom(x) && x.Index == k })
}

// atomsOf returns the values that a description leaves unexplained.
func (m *modeler) atomsOf(v value) []ir.Value {
	var atoms []ir.Value
	v.mentions(func(x isl.Var) bool {
		if isAtom(x) && !slices.Contains(atoms, m.atoms[x.Index]) {
			atoms = append(atoms, m.atoms[x.Index])
		}
		return false
	})
	return atoms
}

// valueOf describes v where it is defined.
func (m *modeler) valueOf(v ir.Value) value {
	if described, ok := m.values[v]; ok {
		return described
	}
	m.sv.Charge(8)
	var described value
	if n, ok := ir.IntValue(v); ok {
		described = exactly(poly.Const(n))
	} else if m.isInvariant(v) {
		described = m.invariantValue(v)
	} else if in, ok := v.(*ir.Instr); ok && (in.Typ.IsPointer() || isIndexType(in.Typ)) {
		described = m.prune(m.operate(in), m.domainOf(in))
	}
	if !described.known() || tooBig(described) {
		described = m.atom(v)
	}
	m.values[v], m.journal = described, append(m.journal, v)
	return described
}

func isIndexType(t *ir.Type) bool { return t.IsInt() && t.Bits <= 64 }

func tooBig(v value) bool {
	return len(v.pieces) > maxPieces || len(v.needs) > maxNeeds || slices.ContainsFunc(v.pieces, func(p piece) bool {
		return len(p.poly.Terms()) > maxTerms || p.poly.Degree() > maxDegree || countFloors(p.poly) > maxFloors
	})
}

func countFloors(p poly.Poly) int {
	floors := 0
	p.Mentions(func(v isl.Var) bool {
		if v.Kind == isl.KindFloor {
			floors++
		}
		return false
	})
	return floors
}

// domainOf returns the domain of an instruction, or nil if the walk has not come to it.
func (m *modeler) domainOf(in *ir.Instr) *domain {
	if s := m.sites[in.Block]; s != nil {
		return s.domain
	}
	return nil
}

// operand describes an operand as its user sees it.
func (m *modeler) operand(user *ir.Instr, i int) value { return m.valueAt(user.Args[i], user.Block) }

// valueAt describes v as seen from a block. Loops that have ended by then give their last iteration.
func (m *modeler) valueAt(v ir.Value, b *ir.Block) value {
	described := m.valueOf(v)
	if !m.inside(v) || m.isInvariant(v) {
		return described
	}
	def := v.(*ir.Instr).Block
	for loop := m.flow.LoopOf(def); loop != m.root.loop && !loop.Contains(b); loop = loop.Parent {
		header := m.sites[loop.Header]
		if header == nil || !header.nest.hasLastIteration() {
			return m.atom(v)
		}
		described.needs = pin(described.needs, m.sites[def].domain)
		if described = m.afterLoop(described, header.nest); !described.known() || tooBig(described) {
			return m.atom(v)
		}
	}
	return described
}

// afterLoop puts the last iteration of a loop in place of its iterator.
func (m *modeler) afterLoop(v value, n *nest) value {
	var pieces []piece
	for _, p := range v.pieces {
		if !p.poly.Mentions(n.isIterator) && (p.where.IsZero() || !p.where.Involves(n.iterator())) {
			pieces = append(pieces, p)
			continue
		}
		for _, last := range m.finalIteration(n) {
			final, _ := last.poly.Affine()
			where := last.where
			if !p.where.IsZero() {
				where = m.both(where, m.sv.Eliminate(p.where.Where(n.iterator().EQ(final)), n.depth-1, 1))
			}
			pieces = append(pieces, piece{where, p.poly.Substitute(n.replaceIterator(final))})
		}
	}
	v.pieces = pieces
	return m.prune(v, n.entry.domain)
}

func (n *nest) isIterator(v isl.Var) bool { return isIterator(v) && v.Index == n.depth-1 }

func (n *nest) replaceIterator(with isl.Aff) func(isl.Var) (isl.Aff, bool) {
	return func(v isl.Var) (isl.Aff, bool) { return with, n.isIterator(v) }
}

// both intersects two sets, of which either may have no value.
func (m *modeler) both(a, b isl.Set) isl.Set {
	switch {
	case a.IsZero():
		return b
	case b.IsZero():
		return a
	}
	return m.sv.Intersect(a, b)
}

// prune drops the pieces that lie outside a domain, which may be nil, and joins equal ones.
func (m *modeler) prune(v value, d *domain) value {
	if len(v.pieces) == 0 || len(v.pieces) > maxPieces*maxPieces {
		return value{}
	}
	within := m.universe
	if d != nil {
		within = d.set
	}
	var pieces []piece
	for _, p := range v.pieces {
		if len(v.pieces) > 1 && m.sv.IsEmpty(m.both(p.where, within)) {
			continue
		}
		if i := slices.IndexFunc(pieces, func(q piece) bool { return q.poly.Equal(p.poly) }); i >= 0 {
			pieces[i].where = m.sv.Coalesce(m.sv.Union(m.both(pieces[i].where, m.universe), m.both(p.where, m.universe)))
		} else {
			pieces = append(pieces, p)
		}
	}
	if pieces == nil { // the domain is empty, so any will do
		pieces = []piece{v.pieces[0]}
	}
	if len(pieces) == 1 {
		pieces[0].where = isl.Set{}
	}
	v.pieces = pieces
	return v
}

// combine applies an operation to each pair of pieces.
func (m *modeler) combine(a, b value, op func(p, q poly.Poly) poly.Poly) value {
	if !a.known() || !b.known() {
		return value{}
	}
	result := value{base: a.base, exact: a.exact && b.exact, needs: mergeNeeds(a.needs, b.needs)}
	for _, p := range a.pieces {
		for _, q := range b.pieces {
			m.sv.Charge(int64(len(p.poly.Terms()) * len(q.poly.Terms())))
			result.pieces = append(result.pieces, piece{m.both(p.where, q.where), op(p.poly, q.poly)})
		}
	}
	if len(a.pieces) > 1 && len(b.pieces) > 1 {
		return m.prune(result, nil)
	}
	return result
}

// choose makes a value that is each of the given ones on its set.
func (m *modeler) choose(sets []isl.Set, values []value) value {
	result := value{base: values[0].base, exact: true}
	for i, v := range values {
		if !v.known() || v.base != result.base {
			return value{}
		}
		result.exact, result.needs = result.exact && v.exact, mergeNeeds(result.needs, v.needs)
		for _, p := range v.pieces {
			result.pieces = append(result.pieces, piece{m.both(sets[i], p.where), p.poly})
		}
	}
	return result
}

// requireNonNegative adds the need that sign*v + shift is not negative.
func requireNonNegative(v value, sign int64, shift isl.Int, at *ir.Instr) value {
	if v.mentions(isAtom) {
		return value{}
	}
	for _, p := range v.pieces {
		slack := p.poly.Scale(isl.NewInt(sign)).Add(poly.ConstInt(shift))
		if slack.Degree() > 0 || slack.Constant().Sign() < 0 {
			v.needs = append(slices.Clip(v.needs), &need{piece: piece{p.where, slack}, at: at})
		}
	}
	return v
}

// requireRange adds the needs that low <= v < high.
func requireRange(v value, low, high isl.Int, at *ir.Instr) value {
	return requireNonNegative(requireNonNegative(v, 1, low.Neg(), at), -1, high.Sub(isl.NewInt(1)), at)
}

// narrowBits is the width below which wrapping is the rule, and is modelled.
const narrowBits = 8

// signed makes the polynomial of a value of the given width equal to its signed reading.
func (m *modeler) signed(v value, bits int, at *ir.Instr) value {
	half := power(bits - 1)
	switch {
	case v.exact:
		return v
	case bits < narrowBits || !v.mentions(anyVar):
		v = v.transform(func(p poly.Poly) (poly.Poly, bool) {
			rest, ok := m.modulo(p.Add(poly.ConstInt(half)), power(bits))
			return rest.Sub(poly.ConstInt(half)), ok
		})
	default:
		v = requireRange(v, half.Neg(), half, at)
	}
	v.exact = true
	return v
}

// unsigned makes the polynomial of a value of the given width equal to its unsigned reading.
func (m *modeler) unsigned(v value, bits int, at *ir.Instr) value {
	switch {
	case bits < narrowBits || !v.mentions(anyVar):
		return v.transform(func(p poly.Poly) (poly.Poly, bool) { return m.modulo(p, power(bits)) })
	case v.exact:
		return requireNonNegative(v, 1, isl.Int{}, at)
	}
	return requireRange(v, isl.Int{}, power(bits), at)
}

func anyVar(isl.Var) bool { return true }

// floor returns floor(p/d), for d > 0.
func (m *modeler) floor(p poly.Poly, d isl.Int) (poly.Poly, bool) {
	whole, rest := p.DivMod(poly.ConstInt(d))
	a, ok := m.affine(rest)
	return whole.Add(poly.Of(a.FloorDivInt(d))), ok
}

func (m *modeler) modulo(p poly.Poly, d isl.Int) (poly.Poly, bool) {
	quotient, ok := m.floor(p, d)
	return p.Sub(quotient.Scale(d)), ok
}

// affine returns p as an affine expression without atoms, making parameters of products of parameters.
func (m *modeler) affine(p poly.Poly) (isl.Aff, bool) {
	var sum isl.Aff
	for _, t := range p.Terms() {
		factor := isl.Const(1)
		switch {
		case t.Mentions(isAtom):
			return isl.Aff{}, false
		case len(t.Vars) == 1:
			factor = t.Vars[0].Aff()
		case slices.ContainsFunc(t.Vars, func(v isl.Var) bool { return v.Kind != isl.KindParam }):
			return isl.Aff{}, false
		case len(t.Vars) > 1:
			factor = m.productParameter(t.Vars)
		}
		sum = sum.Add(factor.ScaleInt(t.Coeff))
	}
	return sum, true
}
