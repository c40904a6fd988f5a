package optimize

// The notes of a plan say what was done. This file says what the dependences allowed, and what
// they forbade. It looks at the nest afresh, since the planner drops the attempts that fail.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/sched/pluto"
)

// explain describes the bands of a nest, and why nests that share data got no common loop.
func (pl *planner) explain(n *nest, leaves []leaf) (reasons []string) {
	var earlier []*nest
	for _, c := range n.components() {
		if n.free(c.heaviest()[0]) == 0 {
			continue
		}
		for _, other := range earlier[max(0, len(earlier)-maxFused):] {
			if len(n.path) == 0 && !shareLoop(leaves, other, c) {
				reasons = append(reasons, pl.explainApart(n, other, c)...)
			}
		}
		reasons, earlier = append(reasons, pl.explainBand(c)...), append(earlier, c)
	}
	return reasons
}

func (n *nest) String() string {
	const most = 6
	var names []string
	for _, p := range n.parts {
		names = append(names, p.String())
	}
	if len(names) > most {
		names = []string{names[0], "...", names[len(names)-1]}
	}
	return strings.Join(names, ", ")
}

// blame names the first dependence that has a pair with the given property, or returns "".
func (pl *planner) blame(edges []edge, property func(edge) isl.Constraint) string {
	for _, e := range edges {
		if e.binds() && pl.occurs(e, property(e)) {
			return e.dependence.Describe(pl.scop)
		}
	}
	return ""
}

func (pl *planner) explainBand(n *nest) (reasons []string) {
	b := pl.findBand(n)
	say := func(format string, args ...any) {
		reasons = append(reasons, n.String()+": "+fmt.Sprintf(format, args...))
	}
	var loops, parallel []string
	for _, a := range b.axes {
		if form := a.row[b.lead.unit].Format(b.lead.tuple.DimNames()); form != a.name {
			a.name = fmt.Sprintf("%s (as %s)", a.name, form)
		}
		if loops = append(loops, a.name); !pl.carries(n.edges, a.row) {
			parallel = append(parallel, a.name)
		}
	}
	if len(loops) == 0 {
		return nil
	}
	if len(parallel) == 0 {
		say("permutable band of loops %s", strings.Join(loops, ", "))
	} else {
		say("permutable band of loops %s; no dependence crosses %s", strings.Join(loops, ", "), strings.Join(parallel, ", "))
	}
	for _, a := range b.axes {
		if carried := pl.blame(n.edges, func(e edge) isl.Constraint { return e.distance(a.row).GT(isl.Aff{}) }); carried != "" {
			say("loop %s is not parallel: it carries %s", a.name, carried)
		}
	}
	if len(b.rest) > 0 {
		if against := pl.runsBackward(n, n.edges, b.rest[0].row[b.lead.unit]); against != "" {
			say("loop %s cannot join that band: %s runs backwards along it, and no skew or shift helps", b.rest[0].name, against)
		}
	}
	for _, r := range b.rows {
		n = pl.enter(n, loop{row: r})
	}
	if n == nil {
		return reasons
	}
	return append(reasons, pl.explain(n, nil)...)
}

// runsBackward names a dependence that rules out a loop over one iterator of every unit that has it.
func (pl *planner) runsBackward(n *nest, edges []edge, iterator isl.Aff) string {
	r := row{}
	for _, p := range n.parts {
		if iterator.Terms()[0].Var.Index < p.depth {
			r[p.unit] = iterator
		}
	}
	return pl.blame(edges, func(e edge) isl.Constraint { return e.distance(r).LT(isl.Const(-maxShift)) })
}

func shareLoop(leaves []leaf, a, b *nest) bool {
	outermost := func(n *nest) *loop {
		at := slices.IndexFunc(leaves, func(l leaf) bool { return l.part.unit == n.heaviest()[0].unit && len(l.path) > 0 })
		if at < 0 {
			return nil
		}
		return leaves[at].path[0]
	}
	return outermost(a) != nil && outermost(a) == outermost(b)
}

func (pl *planner) explainApart(n, first, second *nest) []string {
	between := slices.DeleteFunc(slices.Clone(n.edges), func(e edge) bool {
		return !slices.Contains(first.parts, e.from) || !slices.Contains(second.parts, e.to)
	})
	if len(between) == 0 {
		return nil
	}
	why := "the cost model sees no pass over memory that a common loop would save"
	switch against := pl.runsBackward(n, between, isl.Dim(0)); {
	case pl.options.Fuse == pluto.Min:
		why = "fusion is minimal"
	case against != "":
		why = against + " runs backwards along their outer loops"
	case len(first.parts)+len(second.parts) > 2:
		why = "a cycle of statements keeps its loops to itself"
	case !fusible(first) || !fusible(second):
		why = "a product gets cache blocks of its own"
	}
	return []string{fmt.Sprintf("%v is not fused with %v: %s", second, first, why)}
}
