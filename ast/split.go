package ast

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// This file holds the ways in which one dimension becomes something other than one plain loop.

// nextCut returns a cut that is still to be made, and an item that asks for it.
func nextCut(items []*item, s stage) (*cut, *item) {
	for _, it := range items {
		for _, c := range it.options(s.dim).cuts {
			if !slices.Contains(s.made, c) && (!c.nested || it.isolated == s.dim) {
				return c, it
			}
		}
	}
	return nil, nil
}

// cut returns code in which the region has a loop of its own:
//
//	if (the region's conditions on outer loops) { before; inside; after } else { the rest }
//
// The other three parts need not be convex, and yet each is written only once.
func (g *generator) cut(items []*item, s stage, c *cut, region conjunction) []graft {
	d := s.dim
	shadows := shadowsOf(items, d)
	region = region.where(func(x isl.Constraint) bool { return !divides(x.Aff, d) })
	outer, bounds := region.partition(func(x isl.Constraint) bool { return !involves(x.Aff, d) })
	region = append(outer, bounds.inequalities()...)
	if c.kind == separateLoop && len(items) == 1 || !slices.ContainsFunc(shadows, func(shadow []conjunction) bool { return g.allows(append(shadow, region)...) }) {
		return g.component(items, s)
	}
	region = region.without(g.shared(region, shadows)).simplestFirst()
	slices.Reverse(region) // an outer condition costs a copy of the code, so bounds are kept first
	outer, bounds = g.gist(region).partition(func(x isl.Constraint) bool { return !involves(x.Aff, d) })
	lower, upper := sides(bounds, d)

	mark := g.assume(outer)
	code := g.outside(restrictAll(items, d, nil), s, lower)
	inside, within := restrictAll(items, d, bounds), s
	within.kind = max(s.kind, c.kind)
	for _, it := range inside {
		if c.isolates {
			it.isolated = d + 1
		}
	}
	code = append(code, g.arrange(g.alive(inside, d), within)...)
	code = append(code, g.outside(restrictAll(items, d, lower), s, upper)...)
	g.forget(mark)
	if len(outer) == 0 {
		return code
	}

	defer g.forget(mark)
	if len(outer) == 1 && !outer[0].Equality {
		g.assume(conjunction{negation(outer[0])})
	} else {
		for _, it := range items {
			it.excluded = append(it.excluded, outer)
		}
	}
	rest := g.arrange(g.alive(items, d), s)
	g.forget(mark)
	both := slices.Concat(code, rest)
	guard := g.hoist(shadows, d, both)
	g.assume(guard)
	choice := &If{Cond: [][]isl.Constraint{outer.simplestFirst()}, Then: g.assemble(both[:len(code)])}
	if len(rest) > 0 {
		choice.Else = g.assemble(both[len(code):])
	}
	return []graft{{guard, choice}}
}

func restrictAll(items []*item, d int, bounds conjunction) []*item {
	copies := make([]*item, len(items))
	for i, it := range items {
		copies[i] = it.restricted(d, bounds)
	}
	return copies
}

// outside returns the code for the iterations that break one of the bounds, which all face one way.
func (g *generator) outside(items []*item, s stage, bounds conjunction) []graft {
	// A bound that no item can break would only be another alternative in the loop's bound.
	switch bounds = bounds.without(g.shared(bounds, shadowsOf(items, s.dim))); len(bounds) {
	case 0:
		return nil
	case 1:
		items = restrictAll(items, s.dim, conjunction{negation(bounds[0])})
	default:
		s.windows = append(slices.Clip(s.windows), bounds)
		for _, it := range items {
			it.excluded = append(it.excluded, bounds)
		}
	}
	return g.arrange(g.alive(items, s.dim), s)
}

// A region is a range of a loop in which the same items run.
type region struct {
	bounds conjunction
	items  []*item
}

// maxRegions is the number of ranges past which a loop is not separated: it can grow
// exponentially with the number of statements.
const maxRegions = 256

// separate returns a loop for each range in which no statement needs a guard for its bounds.
func (g *generator) separate(items []*item, s stage) []graft {
	d := s.dim
	var regions []region
	for _, it := range items {
		own := g.rangeOf(it, it.levels[d].stated, d)
		old, unclaimed := regions, []conjunction{own}
		regions = nil
		for _, r := range old {
			if !g.allows(own, r.bounds) {
				regions = append(regions, r)
				continue
			}
			unclaimed = g.subtractFrom(unclaimed, r.bounds)
			if !g.allows(append(it.shadow(d), r.bounds)...) {
				regions = append(regions, r)
				continue
			}
			outside := g.occupied(g.subtract(r.bounds, own), d, r.items...)
			if len(outside) > 0 {
				r.bounds = r.bounds.and(own...)
			}
			regions = slices.Concat(regions, g.occupied([]conjunction{r.bounds}, d, append(r.items, it)...), outside)
		}
		if regions = append(regions, g.occupied(unclaimed, d, it)...); len(regions) > maxRegions {
			s.separated = true
			return g.component(items, s)
		}
	}
	return g.regions(regions, s)
}

// partition returns loops that each span at most the range of one item, so that none runs idle
// through the gaps between them.
func (g *generator) partition(items []*item, s stage) []graft {
	var regions []region
	var claimed []conjunction
	for _, it := range slices.Backward(items) {
		own := g.rangeOf(it, it.levels[s.dim].bounds, s.dim)
		regions = append(regions, g.occupied(g.subtractAll(own, claimed), s.dim, items...)...)
		claimed = append(claimed, own)
	}
	return g.regions(regions, s)
}

// rangeOf returns those of an item's bounds that matter, lower ones first.
func (g *generator) rangeOf(it *item, bounds conjunction, d int) conjunction {
	defer g.forget(g.assume(it.pending))
	lower, upper := sides(g.gist(bounds.simplestFirst()).inequalities(), d)
	return append(lower, upper...)
}

// occupied returns a region for each of the ranges in which some of the items have instances.
func (g *generator) occupied(ranges []conjunction, d int, items ...*item) []region {
	var regions []region
	for _, bounds := range ranges {
		mark := g.assume(bounds)
		members := slices.DeleteFunc(slices.Clone(items), func(it *item) bool { return !g.allows(it.shadow(d)...) })
		if g.forget(mark); len(members) > 0 {
			regions = append(regions, region{bounds, members})
		}
	}
	return regions
}

// regions returns the code for disjoint regions, in order. Any that cannot be ordered share a loop.
func (g *generator) regions(regions []region, s stage) []graft {
	s.separated = true
	var code []graft
	for _, group := range components(regions, func(a, b region) bool { return g.mayBeLess(a.bounds, b.bounds, s.dim) }) {
		var pieces []*item
		for _, r := range group {
			pieces = append(pieces, restrictAll(r.items, s.dim, r.bounds)...)
		}
		code = append(code, g.arrange(pieces, s)...)
	}
	return code
}

// shift lines up items that have one stride but different offsets. With A at 2i and B at 2i+1,
// the loop takes steps of 2 and runs A and then B, and does not test its counter's parity.
func shift(items []*item, d int) {
	step, base := lattice(items, d)
	if len(items) == 1 || step.Cmp(one) <= 0 || !base.strided() {
		return
	}
	// Counting from the item that starts first is what lets the shifted bounds agree.
	var earliest isl.Aff
	found := false
	for _, it := range items {
		l := it.levels[d]
		lower, _ := sides(l.bounds.inequalities(), d)
		if len(lower) == 0 {
			continue
		}
		start := l.stride.offset.Add(limit(lower[0], d).Sub(l.stride.offset).CeilDivInt(step).ScaleInt(step))
		if !found || parallel(start, earliest) > 0 && start.Constant().Cmp(earliest.Constant()) < 0 {
			earliest, base, found = start, l.stride, true
		}
	}
	for _, it := range items {
		s := &it.levels[d].stride
		if it.phase = s.offset.Constant().Sub(base.offset.Constant()).Mod(step); !it.phase.IsZero() {
			it.replace(d, isl.Dim(d).Add(isl.ConstInt(it.phase)))
			s.offset = s.offset.Sub(isl.ConstInt(it.phase))
		}
	}
}

// maxUnrolled is the number of iterations past which a loop stays a loop, whatever the options say.
const maxUnrolled = 1024

// iterations returns the start from which the fewest steps cover the loop, and their number.
func (g *generator) iterations(items []*item, h hull) (first isl.Aff, count int64, found bool) {
	count = maxUnrolled + 1
	for _, bound := range h.lower.common {
		start, needed := g.extreme(bound, h), int64(0)
		for _, it := range items {
			mark := g.assume(it.shadow(h.dim)...)
			distance, bounded := g.maximum(isl.Dim(h.dim).Sub(start))
			g.forget(mark)
			steps, small := distance.FloorDiv(h.stride.step).Int64()
			if !bounded || !small {
				steps = maxUnrolled
			}
			needed = max(needed, min(steps, maxUnrolled)+1)
		}
		if needed < count {
			first, count, found = start, needed, true
		}
	}
	return first, count, found
}

// unroll returns the code for each of a number of iterations.
func (g *generator) unroll(items []*item, s stage, first isl.Aff, step isl.Int, count int64) []graft {
	var code []graft
	for i := range count {
		code = append(code, g.at(restrictAll(items, s.dim, nil), s, first.Add(isl.ConstInt(step).Scale(i)))...)
	}
	return code
}
