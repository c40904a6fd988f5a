package extract

// Values that do not change while the span runs: parameters, array bases and inputs.
//
// One that the span itself computes is given a *hoisted form*: a copy outside any block, shared by
// all equal instructions, which the guard will run. A load counts as invariant unless it is plain
// that the span overwrites it; the guard checks the rest.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// maxInvariantTerms is the size from which an invariant sum is one parameter instead of several.
const maxInvariantTerms = 24

type hoist struct {
	copy      *ir.Instr
	originals []*ir.Instr
	// risky is set if it may run only where an original would.
	risky bool
	// plain is set if neither it nor an operand reads memory or is risky.
	plain bool
}

type parameter struct {
	Parameter
	name      string
	low, high int64
}

type parameterKey struct {
	value, from ir.Value
	unsigned    bool
	formula     string
}

type invariants struct {
	forms      map[ir.Value]ir.Value // nil for a value that varies
	hoists     map[ir.Value]*hoist   // by hoisted form
	congruent  map[string]*hoist
	numbers    map[ir.Value]int
	undecided  []ir.Value // found to vary before the walk came to them
	parameters []*parameter
	byKey      map[parameterKey]*parameter
	byName     map[string]*parameter
	names      namespace
}

func newInvariants() invariants {
	return invariants{
		forms: map[ir.Value]ir.Value{}, hoists: map[ir.Value]*hoist{}, congruent: map[string]*hoist{},
		numbers: map[ir.Value]int{}, byKey: map[parameterKey]*parameter{}, byName: map[string]*parameter{},
		names: namespace{},
	}
}

func (m *modeler) isInvariant(v ir.Value) bool { return m.hoistedForm(v) != nil }

// hoistedForm returns what stands for v in front of the span, or nil if v varies.
func (m *modeler) hoistedForm(v ir.Value) ir.Value {
	if !m.inside(v) {
		return v
	}
	if form, ok := m.forms[v]; ok {
		return form
	}
	in := v.(*ir.Instr)
	var form ir.Value
	if input := soleInput(in); input != nil {
		form = m.hoistedForm(input)
	} else if in.IsPure() || in.Op == ir.OpLoad {
		form = m.hoist(in)
	}
	m.forms[v] = form
	if form == nil && m.sites[in.Block] == nil {
		m.undecided = append(m.undecided, v)
	}
	return form
}

func (m *modeler) hoist(in *ir.Instr) ir.Value {
	for _, arg := range in.Args {
		if !m.isInvariant(arg) {
			return nil
		}
	}
	risky := !in.IsSpeculatable()
	if in.Op == ir.OpLoad {
		if m.isOverwritten(in) {
			return nil
		}
		risky = !m.isDereferenceable(in)
	}
	if s := m.sites[in.Block]; risky && (s == nil || s.guarded()) {
		return nil
	}
	h := &hoist{copy: in.Clone(), risky: risky, plain: !risky && in.Op != ir.OpLoad}
	h.copy.Meta = nil // what it promises may hold only where the original runs
	key := fmt.Sprint(in.Op, in.Flags, in.Pred, in.Typ, in.Elem)
	for i, arg := range in.Args {
		form := m.hoistedForm(arg)
		if _, ok := m.numbers[form]; !ok {
			m.numbers[form] = len(m.numbers)
		}
		h.copy.Args[i], key = form, fmt.Sprint(key, " ", m.numbers[form])
		h.plain = h.plain && (m.hoists[form] == nil || m.hoists[form].plain)
	}
	if earlier := m.congruent[key]; earlier != nil {
		h = earlier
		h.copy.Align, h.risky = min(h.copy.Align, in.Align), h.risky && risky
	}
	h.originals = append(h.originals, in)
	m.congruent[key], m.hoists[h.copy] = h, h
	return h.copy
}

// invariantValue describes an invariant. Simple arithmetic is spelled out, so that n - 1 and
// (long)n are known to be related to n. Anything else is a parameter, or a base, of its own.
func (m *modeler) invariantValue(v ir.Value) value {
	in, _ := v.(*ir.Instr)
	if e, ok := v.(*ir.Expr); ok {
		in = e.Instr()
	}
	if input := soleInput(v); input != nil && m.inside(v) {
		return m.valueOf(input)
	}
	if in != nil && !m.claimed[in] && m.isTransparent(in) {
		described := m.operate(in)
		if p, ok := described.only(); ok && !p.Mentions(isAtom) && !tooBig(described) && isModest(p, in.Typ) {
			return described
		}
	}
	argument, _ := v.(*ir.Param)
	switch t := v.Type(); {
	case argument != nil && argument.Attrs.Has("zeroext") && t.Bits < 32:
		return keepExact(exactly(poly.Of(m.parameter(v, true))), false)
	case t.IsPointer():
		return m.atom(m.hoistedForm(v))
	case in != nil && in.Op == ir.OpZExt && !m.claimed[in] && in.Args[0].Type().Bits < 32:
		return exactly(poly.Of(m.parameter(in.Args[0], true)))
	case isIndexType(t):
		return exactly(poly.Of(m.parameter(v, false)))
	}
	return value{}
}

// isModest reports whether a polynomial looks like a size or an offset, and not like a hash.
func isModest(p poly.Poly, t *ir.Type) bool {
	limit := power(34)
	if t.IsInt() && t.Bits <= 32 {
		limit = power(28)
	}
	return len(p.Terms()) <= maxInvariantTerms &&
		!slices.ContainsFunc(p.Terms(), func(t poly.Term) bool { return t.Coeff.Abs().Cmp(limit) > 0 })
}

func (m *modeler) isTransparent(in *ir.Instr) bool {
	if !isIndexType(in.Typ) && !in.Typ.IsPointer() || in.Typ == ir.I1 {
		return false
	}
	var constant int64
	if in.Op.IsBinary() {
		constant, _ = ir.IntValue(in.Args[1])
	}
	switch in.Op {
	case ir.OpAdd, ir.OpSub, ir.OpMul, ir.OpShl, ir.OpBitCast:
		return true
	case ir.OpGEP:
		// Arrays that are members of one struct are better told apart. Optimized code hides them.
		return m.rotated || !selectsArrayMember(in)
	case ir.OpSExt, ir.OpZExt:
		from := in.Args[0].Type().Bits
		return from >= 32 || from > 1 && in.Op == ir.OpSExt && m.valueOf(in.Args[0]).exact
	case ir.OpTrunc:
		return in.Flags.Has(ir.NSW)
	case ir.OpOr:
		return in.Flags.Has(ir.Disjoint)
	case ir.OpXor:
		return constant == -1
	case ir.OpAnd:
		return constant >= 1<<wideMask-1 && constant&(constant+1) == 0
	case ir.OpSDiv, ir.OpUDiv, ir.OpLShr, ir.OpAShr:
		d, ok := divisor(in)
		if !ok {
			return false
		}
		x := m.valueOf(in.Args[0])
		p, _ := x.only()
		if in.Flags.Has(ir.Exact) {
			return p.Content().Mod(d).IsZero()
		}
		return x.exact && p.Degree() == 1 && p.Terms()[0].Coeff.Sign() > 0
	}
	return false
}

func selectsArrayMember(gep *ir.Instr) bool {
	if len(gep.Args) != 3 || gep.Elem.Kind != ir.StructKind {
		return false
	}
	field, _ := ir.IntValue(gep.Args[2])
	return gep.Elem.Member(field).Kind == ir.ArrayKind
}

func (m *modeler) declare(key parameterKey, wish func() string, def Parameter, low, high int64) isl.Aff {
	p := m.byKey[key]
	if p == nil {
		p = &parameter{def, m.names.claim(wish(), "p"), low, high}
		m.parameters, m.byKey[key], m.byName[p.name] = append(m.parameters, p), p, p
	}
	return isl.Param(p.name)
}

// parameter returns the parameter for an invariant integer.
func (m *modeler) parameter(v ir.Value, unsigned bool) isl.Aff {
	form := m.hoistedForm(v)
	low, high := int64(-MaxParameter), int64(MaxParameter)
	if bits := v.Type().Bits; unsigned {
		low, high = 0, 1<<bits-1
	} else if bits <= 32 {
		low, high = -1<<(bits-1), 1<<(bits-1)-1
	}
	wish := func() string { return m.expressionName(form) }
	return m.declare(parameterKey{value: form, unsigned: unsigned}, wish, Parameter{Value: form, Unsigned: unsigned}, low, high)
}

// distanceParameter returns p - q for two bases.
func (m *modeler) distanceParameter(p, q ir.Value) isl.Aff {
	if reverse := m.byKey[parameterKey{value: q, from: p}]; reverse != nil {
		return isl.Param(reverse.name).Neg()
	}
	wish := func() string { return strings.TrimPrefix(m.sourceName(q)+"_bytes", "_") }
	return m.declare(parameterKey{value: p, from: q}, wish, Parameter{Value: p, From: q}, -MaxParameter, MaxParameter)
}

func (m *modeler) productParameter(vars []isl.Var) isl.Aff {
	var factors []string
	for _, v := range vars {
		factors = append(factors, v.Name)
	}
	wish := func() string { return strings.Join(factors, "_") }
	return m.declare(parameterKey{formula: strings.Join(factors, "*")}, wish, Parameter{Product: factors}, -MaxParameter, MaxParameter)
}

func (m *modeler) quotientParameter(dividend, divisor isl.Aff) isl.Aff {
	def := Parameter{Dividend: dividend, Divisor: divisor}
	return m.declare(parameterKey{formula: fmt.Sprint(dividend, "/", divisor)}, func() string { return "steps" }, def, -MaxParameter, MaxParameter)
}

// ranges returns what the types of the named parameters say about them.
func (m *modeler) ranges(names []string) isl.Set {
	var bounds []isl.Constraint
	for _, name := range names {
		p := m.byName[name]
		bounds = append(bounds, isl.Param(name).GE(isl.Const(p.low)), isl.Param(name).LE(isl.Const(p.high)))
	}
	return isl.NewSet(isl.ParamSpace(), bounds...)
}
