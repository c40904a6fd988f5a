package ast

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/jscop/jscop/isl"
)

// A Style says what to do where statements share only part of a loop, and no mark or option says.
type Style string

// The styles. The zero value is Compact.
const (
	// Compact keeps one loop, with conditions inside, so that the code is short.
	Compact Style = "isl"
	// Separated splits the loop into ranges with a fixed set of statements each, so that
	// few conditions are tested at run time.
	Separated Style = "cloog"
)

// Options steer the generator. The zero value is the default.
type Options struct {
	Style Style
}

// An UnboundedError reports a statement with infinitely many instances or times.
type UnboundedError struct {
	Statement string
	Side      string // "lower" or "upper"
}

func (e *UnboundedError) Error() string {
	return fmt.Sprintf("a loop around statement %q has no %s bound", e.Statement, e.Side)
}

// Unwrap returns [isl.ErrUnbounded].
func (*UnboundedError) Unwrap() error { return isl.ErrUnbounded }

type generator struct {
	facts            // what the context and the enclosing code guarantee
	context      int // how many of the facts are the context
	style        Style
	dims         int  // of the time
	spare        int  // a dimension that no item has
	separates    bool // some loop may be separated
	recordsTimes bool
}

// A stage is the state of the work on one dimension.
type stage struct {
	dim       int
	kind      loopKind // as a cut asked
	made      []*cut
	shifted   bool
	separated bool
	// Each window lists bounds on one side, of which at least one must fail. That is not convex,
	// so the loop must see to it.
	windows []conjunction
}

func newGenerator(sv *isl.Solver, context isl.Set, o Options) *generator {
	g := &generator{facts: facts{sv, sv.NewFacts()}, style: o.Style}
	if !context.IsZero() {
		if context.NumDisjuncts() > 1 {
			context = sv.SimpleHull(sv.Coalesce(context))
		}
		switch pieces := sv.Conjunctions(context); len(pieces) {
		case 0:
			g.assume(never)
		case 1:
			g.assume(conjunction(nil).and(pieces[0]...))
		}
	}
	g.context = len(g.known())
	return g
}

// tree returns the code for the sources. Equal times run in their order.
func (g *generator) tree(sources []*source) *Tree {
	for _, s := range sources {
		g.dims = max(g.dims, s.schedule.OutDims())
		g.separates = g.separates || g.style == Separated || slices.ContainsFunc(s.loops, loopOptions.separates)
	}
	var items []*item
	for rank, s := range sources {
		items = append(items, g.itemsOf(s, rank)...)
	}
	return &Tree{Root: g.assemble(g.generate(items, 0)), Dims: g.dims}
}

func (g *generator) itemsOf(s *source, rank int) []*item {
	own := s.schedule.OutDims()
	coords := make([]isl.Aff, g.dims+s.schedule.InDims())
	for d := range coords {
		coords[d] = isl.Dim(d)
	}
	g.spare = max(g.spare, len(coords))
	padded := append(coords[:own:own], coords[g.dims:]...)
	var items []*item
	for _, c := range g.disjoint(s.schedule.Reverse().Flatten()) {
		if own < g.dims {
			c = c.transform(func(a isl.Aff) isl.Aff { return a.SubstituteDims(padded) })
			for _, zero := range coords[own:g.dims] {
				c = append(c, isl.Constraint{Aff: zero, Equality: true})
			}
		}
		it := &item{source: s, rank: rank, coords: slices.Clone(coords)}
		it.levels, it.pending = g.project(c, len(coords), g.separates)
		items = append(items, it)
	}
	if len(items) > 1 {
		g.unifyIterators(items)
	}
	return items
}

// unifyIterators gives the pieces of a statement one expression for each iterator where it can,
// so that their calls come out the same. A piece with i = 0 has forgotten that i is also its time.
func (g *generator) unifyIterators(items []*item) {
	for d := g.dims; d < len(items[0].levels); d++ {
		if slices.ContainsFunc(items, func(it *item) bool { return !it.levels[d].stride.step.IsZero() }) {
			return
		}
		if inLockstep(items, d) {
			continue
		}
		shadows := make([][]conjunction, len(items))
		for i, it := range items {
			shadows[i] = []conjunction{it.pending}
			for _, l := range it.levels[:d+1] {
				shadows[i] = append(shadows[i], l.bounds, l.others)
			}
		}
		if i := slices.IndexFunc(items, func(it *item) bool { return g.allImply(it.levels[d].bounds, shadows) }); i >= 0 {
			common := items[i].levels[d]
			for _, it := range items {
				if value, _ := it.fixed(d); !hasFloor(value) {
					it.levels[d] = common
				}
			}
		}
	}
}

// generate returns the code for the dimensions from d on. It uses the items up.
func (g *generator) generate(items []*item, d int) []graft {
	g.sv.Charge(int64(len(items)))
	items = slices.DeleteFunc(items, func(it *item) bool { return it.pending.isNever() })
	if len(items) == 0 {
		return nil
	}
	var code []graft
	switch {
	case d == g.dims && slices.ContainsFunc(items, func(it *item) bool { return it.rank != items[0].rank }):
		for group := range groupsBy(items, func(a, b *item) int { return cmp.Compare(a.rank, b.rank) }) {
			code = append(code, g.generate(group, d)...)
		}
	case d == len(items[0].levels):
		for _, it := range items {
			code = append(code, g.call(it)...)
		}
	case inLockstep(items, d):
		for group := range groupsBy(items, func(a, b *item) int {
			return a.levels[d].stride.offset.Constant().Cmp(b.levels[d].stride.offset.Constant())
		}) {
			value, _ := group[0].fixed(d)
			code = append(code, g.at(group, stage{dim: d}, value)...)
		}
	default:
		return g.arrange(g.alive(items, d), stage{dim: d})
	}
	return code
}

// groupsBy sorts items, and yields the runs of equal ones.
func groupsBy(items []*item, compare func(a, b *item) int) iter.Seq[[]*item] {
	slices.SortStableFunc(items, compare)
	return func(yield func([]*item) bool) {
		for rest := items; len(rest) > 0; {
			n := 1
			for n < len(rest) && compare(rest[0], rest[n]) == 0 {
				n++
			}
			if !yield(rest[:n:n]) {
				return
			}
			rest = rest[n:]
		}
	}
}

// inLockstep reports whether the items have one value each at dimension d, at constant distances.
func inLockstep(items []*item, d int) bool {
	first, _ := items[0].fixed(d)
	return !slices.ContainsFunc(items, func(it *item) bool {
		value, ok := it.fixed(d)
		return !ok || parallel(value, first) <= 0 || len(it.options(d).cuts) > 0
	})
}

// alive drops the items that have no instance left, as far as the dimensions up to d show.
func (g *generator) alive(items []*item, d int) []*item {
	return slices.DeleteFunc(items, func(it *item) bool {
		defer g.forget(g.assume(it.shadow(d)...))
		return !g.allows() || len(g.subtractAll(nil, it.excluded)) == 0
	})
}

// arrange returns code for each group of items that interleave, in order.
func (g *generator) arrange(items []*item, s stage) []graft {
	var code []graft
	for _, group := range components(items, func(a, b *item) bool { return boundTogether(a, b, s.dim) || g.precedes(a, b, s.dim) }) {
		code = append(code, g.component(group, s)...)
	}
	return code
}

// component returns the code for items that interleave.
func (g *generator) component(items []*item, s stage) []graft {
	d := s.dim
	if c, owner := nextCut(items, s); c != nil {
		s.made = append(slices.Clip(s.made), c)
		return g.cut(items, s, c, c.region.transform(func(a isl.Aff) isl.Aff { return a.SubstituteDims(owner.coords) }))
	}
	kind, labelled := s.kind, false
	for _, it := range items {
		o := it.options(d)
		if it.isolated == d+1 {
			o.kind = o.isolatedKind
		}
		kind, labelled = max(kind, o.kind), labelled || len(o.labels) > 0
		g.tighten(it, d)
	}
	if !s.shifted && !labelled && len(s.windows) == 0 {
		shift(items, d)
		s.shifted = true
	}
	separable := len(items) > 1 && !s.separated
	if separable && (kind == separateLoop || kind == defaultLoop && g.style == Separated) {
		return g.separate(items, s)
	}
	h := g.hullOf(items, d)
	if value, ok := g.onlyValue(items, h); ok {
		return g.at(items, s, value)
	}
	if kind == unrolledLoop {
		if first, count, ok := g.iterations(items, h); ok {
			return g.unroll(items, s, first, h.stride.step, count)
		}
	}
	if g.widen(&h, items); separable && kind == defaultLoop && !labelled && h.mayIdle && len(items) <= maxIdleItems {
		return g.partition(items, s)
	}
	return g.loop(items, s, h)
}

// maxIdleItems is how many items may be split up, unasked, to spare a loop long runs of empty iterations.
const maxIdleItems = 4

// body returns the code for one value of dimension d.
func (g *generator) body(items []*item, d int) []graft {
	var code []graft
	for group := range groupsBy(items, func(a, b *item) int { return a.phase.Cmp(b.phase) }) {
		for _, it := range group {
			it.phase = isl.Int{}
		}
		code = append(code, g.generate(group, d+1)...)
	}
	return code
}

// at returns the code for the instances whose current dimension has the given value.
func (g *generator) at(items []*item, s stage, value isl.Aff) []graft {
	for _, it := range items {
		it.replace(s.dim, value)
		it.pass(s.dim, nil)
	}
	code := g.body(items, s.dim)
	for _, window := range s.windows {
		window = window.replace(s.dim, value)
		if len(code) == 0 || !g.allows(window) {
			continue
		}
		var outside [][]isl.Constraint
		for _, x := range g.gist(window).inequalities() {
			outside = append(outside, conjunction{negation(x)})
		}
		if len(outside) == 0 {
			return nil
		}
		code = []graft{{node: &If{Cond: outside, Then: g.assemble(code)}}}
	}
	return code
}
