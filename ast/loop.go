package ast

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A hull is the range of a loop: it holds every value that any of its items gives the dimension.
type hull struct {
	dim          int
	stride       stride // with a step of at least 1
	lower, upper side
	mayIdle      bool // the items may leave long gaps in it
}

// A side is one end of a hull.
type side struct {
	common conjunction   // bounds that hold for every item
	either []conjunction // if not nil, one of these holds too
}

// tighten drops the bounds of dimension d that follow from the rest of the item.
func (g *generator) tighten(it *item, d int) {
	l := &it.levels[d]
	equalities, bounds := l.bounds.partition(func(x isl.Constraint) bool { return x.Equality })
	if lower, upper := sides(bounds, d); len(lower) <= 1 && len(upper) <= 1 && len(equalities) == 0 {
		return
	}
	defer g.forget(g.assume(it.pending, equalities, l.stride.constraint(d)))
	l.bounds = append(equalities, g.gist(bounds.simplestFirst())...)
}

// shared returns the constraints that every item implies at dimension d.
func (g *generator) shared(c conjunction, shadows [][]conjunction) conjunction {
	for _, shadow := range shadows {
		unstated := slices.ContainsFunc(c, func(x isl.Constraint) bool {
			return !slices.ContainsFunc(shadow, func(part conjunction) bool { return part.states(x) })
		})
		if unstated {
			mark := g.assume(shadow...)
			c = c.where(g.implies)
			g.forget(mark)
		}
	}
	return c
}

func (g *generator) allImply(c conjunction, shadows [][]conjunction) bool {
	return len(g.shared(c, shadows)) == len(c)
}

func shadowsOf(items []*item, d int) [][]conjunction {
	shadows := make([][]conjunction, len(items))
	for i, it := range items {
		shadows[i] = it.shadow(d)
	}
	return shadows
}

// hullOf returns the stride and the bounds that the items have in common.
func (g *generator) hullOf(items []*item, d int) hull {
	h := hull{dim: d, stride: g.commonStride(items, d)}
	var bounds conjunction
	pending := items[0].pending
	for _, it := range items {
		bounds = append(bounds, it.levels[d].bounds.inequalities().where(func(x isl.Constraint) bool { return !bounds.has(x) })...)
		pending = pending.where(it.pending.states)
	}
	bounds = g.shared(bounds, shadowsOf(items, d))
	h.lower.common, h.upper.common = sides(bounds, d)
	if len(items) > 1 && (len(h.lower.common) > 1 || len(h.upper.common) > 1) {
		defer g.forget(g.assume(pending, h.stride.constraint(d)))
		h.lower.common, h.upper.common = sides(g.gist(bounds.simplestFirst()), d)
	}
	return h
}

// lattice returns a step that all the items have at dimension d, if their offsets' constants are
// left aside, and the stride of the first that really has one.
func lattice(items []*item, d int) (step isl.Int, first stride) {
	first = items[max(0, slices.IndexFunc(items, func(it *item) bool { return !it.levels[d].stride.step.IsZero() }))].levels[d].stride
	for _, it := range items {
		s := it.levels[d].stride
		if step = step.GCD(s.step); step.Is(1) {
			break
		}
		step = step.GCD(s.offset.Sub(first.offset).Content())
	}
	return step, first
}

func (g *generator) commonStride(items []*item, d int) stride {
	step, first := lattice(items, d)
	for _, it := range items {
		step = step.GCD(it.levels[d].stride.offset.Constant().Sub(first.offset.Constant()))
	}
	// Offsets that look different may agree, given what is known of the outer loops.
	if first.strided() && !step.Equal(first.step) && g.allImply(first.constraint(d), shadowsOf(items, d)) {
		return first
	}
	if step.Cmp(one) <= 0 {
		return noStride
	}
	return stride{step, residue(first.offset, step)}
}

// limit returns the least value of dimension d that a lower bound allows, or the greatest that an upper one does.
func limit(bound isl.Constraint, d int) isl.Aff {
	a, rest := coefficient(bound.Aff, d), replace(bound.Aff, d, isl.Aff{})
	if a.Sign() > 0 {
		return rest.Neg().CeilDivInt(a)
	}
	return rest.FloorDivInt(a.Neg())
}

// extreme is like limit, but keeps to the stride of the hull.
func (g *generator) extreme(bound isl.Constraint, h hull) isl.Aff {
	value, s := limit(bound, h.dim), h.stride
	switch distance := value.Sub(s.offset); {
	case !s.strided():
	case coefficient(bound.Aff, h.dim).Sign() > 0:
		value = s.offset.Add(distance.CeilDivInt(s.step).ScaleInt(s.step))
	default:
		value = s.offset.Add(distance.FloorDivInt(s.step).ScaleInt(s.step))
	}
	return g.simplify(value)
}

// onlyValue returns the value of a loop that has no second iteration.
func (g *generator) onlyValue(items []*item, h hull) (value isl.Aff, found bool) {
	d := h.dim
	candidates := h.lower.common
	if len(candidates) != 1 {
		candidates = slices.Concat(candidates, h.upper.common)
	}
	shadows := shadowsOf(items, d)
	for _, bound := range candidates {
		// The bound is met as soon as one step further would break it.
		step := isl.ConstInt(h.stride.step.Mul(coefficient(bound.Aff, d).Abs()))
		if !g.allImply(conjunction{bound.Aff.LT(step)}, shadows) {
			continue
		}
		if v := g.extreme(bound, h); !found || cost(v) < cost(value) {
			value, found = v, true
		}
	}
	return value, found
}

// widen gives each side of the hull its alternatives, where the common bounds are not tight.
func (g *generator) widen(h *hull, items []*item) {
	if len(items) == 1 {
		return
	}
	d := h.dim
	common := slices.Concat(h.lower.common, h.upper.common)
	lowers, uppers := make([]conjunction, len(items)), make([]conjunction, len(items))
	spanned := false
	for i, it := range items {
		// A bound that is a constant away from a common one saves too little.
		own := it.levels[d].bounds.inequalities().where(func(x isl.Constraint) bool {
			return !slices.ContainsFunc(common, func(y isl.Constraint) bool { return parallel(x.Aff, y.Aff) > 0 })
		})
		if len(own) > 0 {
			mark := g.assume(it.pending, common, h.stride.constraint(d))
			own = own.where(func(x isl.Constraint) bool { return !g.implies(x) })
			g.forget(mark)
		}
		lowers[i], uppers[i] = sides(own, d)
		spanned = spanned || len(own) == 0
	}
	h.lower.either, h.upper.either = g.loosest(lowers, h.lower.common), g.loosest(uppers, h.upper.common)
	bounded := func(c conjunction) bool { return len(c) > 0 }
	h.mayIdle = !spanned && slices.ContainsFunc(lowers, bounded) && slices.ContainsFunc(uppers, bounded) &&
		(h.lower.either != nil || h.upper.either != nil)
}

// loosest drops the alternatives that lie within another, and all of them if one says nothing.
func (g *generator) loosest(alternatives []conjunction, common conjunction) []conjunction {
	if slices.ContainsFunc(alternatives, func(c conjunction) bool { return len(c) == 0 }) {
		return nil
	}
	within := func(a, b conjunction) bool { return g.allImply(b, [][]conjunction{{a, common}}) }
	var kept []conjunction
	for _, a := range alternatives {
		if !slices.ContainsFunc(kept, func(b conjunction) bool { return within(a, b) }) {
			kept = append(slices.DeleteFunc(kept, func(b conjunction) bool { return within(b, a) }), a)
		}
	}
	return kept
}

// bound returns the expressions of one side, narrowed by the windows that face its way.
func (g *generator) bound(end side, sign int, windows []conjunction, h hull) Bound {
	alternatives := []conjunction{end.common}
	narrow := func(either []conjunction) {
		var product []conjunction
		for _, a := range alternatives {
			for _, b := range either {
				product = append(product, g.gist(a.and(b...).simplestFirst()))
			}
		}
		alternatives = g.loosest(product, nil)
	}
	if end.either != nil {
		narrow(end.either)
	}
	for _, window := range windows {
		if coefficient(window[0].Aff, h.dim).Sign() == -sign {
			either := make([]conjunction, len(window))
			for i, x := range window {
				either[i] = conjunction{negation(x)}
			}
			narrow(either)
		}
	}
	var result Bound
	for _, alternative := range alternatives {
		var values []isl.Aff
		for _, x := range alternative {
			if sign > 0 {
				values = append(values, g.extreme(x, h))
			} else {
				values = append(values, limit(x, h.dim))
			}
		}
		if len(values) > 0 {
			result = append(result, values)
		}
	}
	return result
}

// loop returns one For around all the items.
func (g *generator) loop(items []*item, s stage, h hull) []graft {
	d := s.dim
	step, ok := h.stride.step.Int64()
	if !ok {
		g.sv.Fail(isl.ErrRange)
	}
	loop := &For{Dim: d, Step: step, Lower: g.bound(h.lower, 1, s.windows, h), Upper: g.bound(h.upper, -1, s.windows, h)}
	if loop.Lower == nil || loop.Upper == nil {
		g.failUnbounded(items, d)
	}
	for _, it := range items {
		loop.Name = cmp.Or(loop.Name, it.options(d).name)
	}
	_, loop.Parallel = g.labelled(items, d, jscop.Parallel)
	loop.Vector, _ = g.labelled(items, d, jscop.Vector)
	if factor, ok := g.labelled(items, d, jscop.Unroll); ok {
		loop.Unroll = cmp.Or(factor, UnrollAll)
	}

	shadows := shadowsOf(items, d)
	enforced := slices.Concat(h.lower.common, h.upper.common, h.stride.constraint(d))
	for _, end := range []side{h.lower, h.upper} {
		if len(end.either) == 1 {
			enforced = append(enforced, end.either[0]...)
		}
	}
	for _, it := range items {
		it.pass(d, enforced)
	}
	defer g.forget(g.assume(enforced))
	code := g.mergeCopies(g.body(items, d))
	if len(code) == 0 {
		return nil
	}
	guard := g.hoist(shadows, d, code)
	g.assume(guard)
	loop.Body = g.assemble(code)
	return []graft{{guard, loop}}
}

func (g *generator) failUnbounded(items []*item, d int) {
	for _, it := range items {
		switch lower, upper := sides(it.levels[d].bounds.inequalities(), d); {
		case len(lower) == 0:
			g.sv.Fail(&UnboundedError{it.statement.Name, "lower"})
		case len(upper) == 0:
			g.sv.Fail(&UnboundedError{it.statement.Name, "upper"})
		}
	}
	g.sv.Fail(isl.ErrUnbounded)
}

// labelled reports whether labels of one kind and width cover every instance in the loop.
func (g *generator) labelled(items []*item, d int, kind jscop.MarkKind) (width int, ok bool) {
	for _, l := range items[0].options(d).labels {
		if l.kind == kind && !slices.ContainsFunc(items, func(it *item) bool { return !g.covered(it, d, l) }) {
			return l.width, true
		}
	}
	return 0, false
}

func (g *generator) covered(it *item, d int, like label) bool {
	holes := slices.Clone(it.excluded)
	for _, l := range it.options(d).labels {
		if l.kind != like.kind || l.width != like.width {
			continue
		}
		for _, c := range l.instances {
			if len(c) == 0 {
				return true
			}
			holes = append(holes, c.transform(func(a isl.Aff) isl.Aff { return a.SubstituteDims(it.coords[g.dims:]) }))
		}
	}
	defer g.forget(g.assume(it.pending))
	for _, l := range it.levels[d:] {
		g.assume(l.bounds, l.others)
	}
	return len(g.subtractAll(nil, holes)) == 0
}
