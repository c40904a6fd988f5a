package extract

// Assumptions. While domains are still shrinking, what must hold is only noted. At the end each note
// is turned into the parameter values for which some iteration would break it; for most there are none.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// The kinds of assumption.
const (
	kindSign     = "non-negative"
	kindNoWrap   = "no-wrap"
	kindFinite   = "finite-loop"
	kindNoError  = "no-error"
	kindInBounds = "in-bounds"
)

// An exclusion is a set of iterations that must turn out empty.
type exclusion struct {
	kind    string
	subject string // the array, for kindInBounds
	at      *ir.Instr
	bad, of *domain // bad is part of of
}

// purpose says for people what an assumption is about.
func (e exclusion) purpose() string {
	switch e.kind {
	case kindFinite:
		return "the loop ends before its counter wraps around"
	case kindNoError:
		return "no error check fails"
	case kindInBounds:
		return "the subscripts of " + e.subject + " stay within their dimensions"
	}
	return "index arithmetic does not wrap around"
}

type assumptions struct {
	committed  []*need // each with its domain
	exclusions []exclusion
	// context holds the assumptions that are one small constraint each.
	context isl.Set
	ruled   []ruledOut
	checks  []*Check
}

// ruledOut holds the parameter values that assumptions of one kind and subject exclude.
type ruledOut struct {
	exclusion
	params isl.Set
}

func newAssumptions() assumptions { return assumptions{context: isl.NewSet(isl.ParamSpace())} }

// commit notes that the model relies on needs, those that are not pinned in the given domain.
func (m *modeler) commit(needs []*need, d *domain) {
	m.committed = append(m.committed, pin(needs, d)...)
}

func (m *modeler) exclude(e exclusion) { m.exclusions = append(m.exclusions, e) }

func (m *modeler) settleAssumptions() {
	type key struct {
		domain *domain
		poly   string
	}
	seen := map[key]bool{}
	var nonlinear []*need
	for _, n := range m.committed {
		k := key{n.domain, n.poly.String()}
		if seen[k] {
			continue
		}
		seen[k] = n.where.IsZero()
		switch a, ok := m.affine(n.poly); {
		case isLoneParameter(n.poly):
			m.assumeSign(a, n.at)
		case ok && !m.isPlainlyNonNegative(a):
			within := m.both(n.domain.set, n.where)
			m.exclude(exclusion{kind: kindNoWrap, at: n.at, bad: &domain{set: within.Where(a.LT(isl.Const(0)))}, of: &domain{set: within}})
		case !ok:
			nonlinear = append(nonlinear, n)
		}
	}
	for _, n := range nonlinear {
		m.assumePolynomial(n)
	}
	for _, e := range m.exclusions {
		m.ruleOut(e)
	}
	for _, r := range m.ruled {
		known := m.sv.Intersect(m.context, m.ranges(r.params.Space().Params()))
		for _, bad := range m.sv.Conjunctions(m.sv.Coalesce(m.sv.Gist(r.params, known))) {
			holds := isl.EmptySet(isl.ParamSpace())
			for _, c := range bad {
				holds = m.sv.Union(holds, m.sv.Complement(isl.NewSet(isl.ParamSpace(), c)))
			}
			m.addCheck(r.kind, r.at, fmt.Sprintf("%s (%s)", formula(holds), r.purpose()), holdsCheck(holds))
		}
	}
}

// isPlainlyNonNegative reports whether the types of its parameters keep an expression from being negative.
func (m *modeler) isPlainlyNonNegative(a isl.Aff) bool {
	least := a.Constant()
	for _, t := range a.Terms() {
		if t.Var.Kind != isl.KindParam {
			return false
		}
		p := m.byName[t.Var.Name]
		end := p.low
		if t.Coeff.Sign() < 0 {
			end = p.high
		}
		least = least.Add(t.Coeff.Mul(isl.NewInt(end)))
	}
	return least.Sign() >= 0
}

func (m *modeler) addCheck(kind string, at *ir.Instr, text string, c Check) {
	if !slices.ContainsFunc(m.checks, func(earlier *Check) bool { return earlier.Text == text }) {
		c.Assumption = jscop.Assumption{Kind: kind, Text: text, Location: lineOf(at), Holds: c.Holds}
		m.checks = append(m.checks, &c)
	}
}

// formula spells a parameter set without its braces.
func formula(s isl.Set) string {
	_, text, _ := strings.Cut(s.String(), ":")
	return cmp.Or(strings.TrimSpace(strings.TrimSuffix(text, "}")), "true")
}

// assumeSign assumes that a parameter is not negative, whether or not the code that needs it runs.
// That is more than is needed, but it keeps every set of the model simpler.
func (m *modeler) assumeSign(param isl.Aff, at *ir.Instr) {
	sign := param.GE(isl.Const(0))
	if m.isPlainlyNonNegative(param) || m.sv.IsEmpty(m.context.Where(param.LT(isl.Const(0)))) {
		return
	}
	m.context = m.context.Where(sign)
	holds := isl.NewSet(isl.ParamSpace(), sign)
	m.addCheck(kindSign, at, formula(holds), holdsCheck(holds))
}

func (m *modeler) ruleOut(e exclusion) {
	sv := m.sv
	bad := sv.IntersectParams(e.bad.set, m.context)
	if sv.IsEmpty(bad) {
		return
	}
	ranges := m.ranges(bad.Space().Params())
	if sv.IsEmpty(sv.IntersectParams(bad, ranges)) {
		return
	}
	params := sv.Coalesce(sv.Params(bad))
	if sv.IsSubset(sv.Intersect(sv.Params(e.of.set), sv.Intersect(ranges, m.context)), params) {
		m.refuse(e.at, "", "the model assumes that %s, which cannot hold here", e.purpose())
	}
	for _, name := range params.Space().Params() {
		if p := isl.Param(name); e.kind != kindNoError && params.Involves(p) && sv.IsEmpty(params.Where(p.GE(isl.Const(0)))) {
			m.assumeSign(p, e.at)
			return
		}
	}
	if slices.ContainsFunc(m.ruled, func(r ruledOut) bool { return sv.IsSubset(params, r.params) }) {
		return
	}
	if i := slices.IndexFunc(m.ruled, func(r ruledOut) bool { return r.kind == e.kind && r.subject == e.subject }); i >= 0 {
		m.ruled[i].params = sv.Coalesce(sv.Union(m.ruled[i].params, params))
	} else {
		m.ruled = append(m.ruled, ruledOut{e, params})
	}
}

// assumePolynomial handles a need such as length - 1 - n*i - j >= 0. Written as a sum of products of
// parameters, taken not to be negative, with affine factors, it is least where each factor is least.
func (m *modeler) assumePolynomial(n *need) {
	within := m.both(n.domain.set, n.where)
	slack := n.poly
	if room := power(62); slack.Constant().Cmp(room) > 0 { // the guard computes in 64 bits
		slack = slack.Add(poly.ConstInt(room.Sub(slack.Constant())))
	}
	bounds := []piece{{where: m.sv.Params(within)}}
	for _, g := range slack.GroupBy(func(v isl.Var) bool { return !varies(v) }) {
		factor, ok := g.Coeff.Affine()
		if !ok {
			m.refuse(n.at, "use 64-bit signed integers for indices", "an index multiplies loop counters, and may wrap around")
		}
		product := poly.Sum(poly.Term{Coeff: isl.NewInt(1), Vars: g.Vars})
		if factor.IsConstant() {
			for i := range bounds {
				bounds[i].poly = bounds[i].poly.Add(product.Scale(factor.Constant()))
			}
			continue
		}
		for _, v := range g.Vars {
			if v.Kind == isl.KindParam {
				m.assumeSign(v.Aff(), n.at)
			} else {
				m.exclude(exclusion{kind: kindNoWrap, at: n.at, bad: &domain{set: within.Where(v.Aff().LT(isl.Const(0)))}, of: n.domain})
			}
		}
		least := m.minimum(within, factor)
		var refined []piece
		for _, b := range bounds {
			for _, l := range least {
				if where := m.sv.Intersect(b.where, l.where); !m.sv.IsEmpty(where) {
					refined = append(refined, piece{where, b.poly.Add(product.Mul(l.poly))})
				}
			}
		}
		bounds = refined
	}
	for _, b := range bounds {
		m.assumeBound(b, n.at)
	}
}

func (m *modeler) assumeBound(b piece, at *ir.Instr) {
	where := m.sv.Coalesce(m.sv.Gist(b.where, m.context))
	if a, ok := b.poly.Affine(); ok && m.sv.IsEmpty(m.sv.Intersect(b.where, m.context).Where(a.LT(isl.Const(0)))) {
		return
	}
	text := fmt.Sprintf("%v >= 0 if %s", b.poly, formula(where))
	kind := kindNoWrap
	if at.Op.IsTerminator() {
		kind = kindNoError
	}
	text = fmt.Sprintf("%s (%s)", text, exclusion{kind: kind}.purpose())
	m.addCheck(kind, at, text, Check{Where: where, NonNegative: exportPolynomial(b.poly)})
}

// minimum returns the least value of an expression over a set, as a function of the parameters.
func (m *modeler) minimum(set isl.Set, a isl.Aff) []piece {
	one := isl.AnonymousTuple(1)
	values := m.sv.Apply(set, isl.MapOf(set.Space().Out(), one, a))
	var pieces []piece
	for _, p := range m.sv.Functions(m.sv.LexMin(values.AsMap(isl.AnonymousTuple(0), one))) {
		pieces = append(pieces, affinePiece(m.sv.Params(p.Domain), p.Outputs[0]))
	}
	return pieces
}

func exportPolynomial(p poly.Poly) Polynomial {
	var sum Polynomial
	for _, t := range p.Terms() {
		product := []isl.Aff{isl.ConstInt(t.Coeff)}
		for _, v := range t.Vars {
			product = append(product, v.Aff())
		}
		sum = append(sum, product)
	}
	return sum
}

func holdsCheck(holds isl.Set) Check { return Check{Holds: holds} }
