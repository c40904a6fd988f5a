package optimize

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/pluto"
)

// Statements of one loop body stay together as a unit, unless they want different loop shapes:
// a product is set apart, and so is a recurrence from what could be a vector loop.

// A grouper turns the statements of a Scop into the outermost nest.
type grouper struct {
	sv          *isl.Solver
	scop        *jscop.Scop
	members     []*member
	dependences []sched.Dependence
	bySource    [][]sched.Dependence
	// temporaries holds the first and last statement of each scalar that lives within one
	// iteration of one body. Each iteration can have its own, so it orders nothing.
	temporaries map[string][2]int
}

func outermostNest(sv *isl.Solver, scop *jscop.Scop, dependences []sched.Dependence) *nest {
	g := &grouper{sv: sv, scop: scop, dependences: dependences, bySource: make([][]sched.Dependence, len(scop.Statements))}
	for i := range scop.Statements {
		g.members = append(g.members, newMember(sv, scop, i))
	}
	for _, d := range dependences {
		g.bySource[d.Source] = append(g.bySource[d.Source], d)
	}
	bodies := g.bodies()
	g.findTemporaries(bodies)
	n, partOf := &nest{}, make([]*part, len(g.members))
	for _, body := range bodies {
		recurrent := g.recurrences(body)
		hindrance := g.hindrance(body, recurrent)
		for _, run := range g.cut(body, recurrent) {
			u := newUnit(sv, run)
			u.hindrance = cmp.Or(u.hindrance, hindrance)
			p := &part{unit: u, domain: u.domain}
			n.parts = append(n.parts, p)
			for _, m := range run {
				partOf[m.index] = p
			}
		}
	}
	seen := map[innerDependence]bool{}
	for _, d := range g.withWholeReductions() {
		from, to := partOf[d.Source], partOf[d.Sink]
		if _, private := g.temporaries[d.Array]; private {
			continue
		}
		if from == to && !from.single() {
			key := innerDependence{from, d.Kind, d.Reduction, d.Array, d.Relation.InDims(), d.Relation.Flatten().String()}
			if seen[key] {
				continue
			}
			seen[key] = true
		}
		n.edges = append(n.edges, g.edges(d, from, to)...)
	}
	return n
}

// An innerDependence is what a dependence within a part says about the part. The many pairs of
// statements in a long body have few different ones.
type innerDependence struct {
	part       *part
	kind       sched.Kind
	reduction  bool
	array      string
	sourceDims int
	pairs      string
}

// withWholeReductions returns the dependences, with those of reductions between all the updates of a
// cell. Once the updates change their order, any two of them may become neighbours.
func (g *grouper) withWholeReductions() (all []sched.Dependence) {
	cells := func(statement int) isl.Map {
		m := g.members[statement]
		return g.sv.IntersectDomain(m.statement.Accesses[m.statement.Reduction.Write].Relation, m.domain)
	}
	seen := map[[2]int]bool{}
	for _, d := range g.dependences {
		if !d.Reduction {
			all = append(all, d)
			continue
		}
		for _, ends := range [][2]int{{d.Source, d.Sink}, {d.Source, d.Source}, {d.Sink, d.Sink}} {
			if !seen[ends] {
				seen[ends], d.Kind, d.Source, d.Sink = true, sched.Flow, ends[0], ends[1]
				d.Relation = g.sv.ApplyRange(cells(d.Source), cells(d.Sink).Reverse())
				all = append(all, d)
			}
		}
	}
	return all
}

// bodies returns the runs of statements that follow one another in one loop body.
func (g *grouper) bodies() [][]*member {
	var ordered, others []*member
	for _, m := range g.members {
		switch {
		case g.sv.IsEmpty(m.domain):
		case m.time == nil:
			others = append(others, m)
		default:
			ordered = append(ordered, m)
		}
	}
	slices.SortStableFunc(ordered, func(a, b *member) int { return slices.CompareFunc(a.time, b.time, isl.Aff.Compare) })
	var bodies [][]*member
	for i, m := range ordered {
		if i == 0 || !m.sharesBody(ordered[i-1]) {
			bodies = append(bodies, nil)
		}
		bodies[len(bodies)-1] = append(bodies[len(bodies)-1], m)
	}
	return slices.AppendSeq(bodies, slices.Chunk(others, 1))
}

func (g *grouper) findTemporaries(bodies [][]*member) {
	g.temporaries = map[string][2]int{}
	home, shared := map[string]int{}, map[string]bool{}
	for b, body := range bodies {
		for position, m := range body {
			for _, access := range m.statement.Accesses {
				name := access.Array()
				if array := g.scop.Array(name); array == nil || array.Storage != jscop.Local {
					continue
				}
				ends, seen := g.temporaries[name]
				if !seen {
					home[name], ends[0] = b, position
				}
				shared[name] = shared[name] || home[name] != b
				g.temporaries[name] = [2]int{ends[0], position}
			}
		}
	}
	for _, d := range g.dependences {
		if _, ok := g.temporaries[d.Array]; ok && d.Kind == sched.Flow && !shared[d.Array] {
			shared[d.Array] = len(g.carried(d.Relation, g.members[d.Source].depth)) > 0
		}
	}
	for name := range shared {
		if shared[name] {
			delete(g.temporaries, name)
		}
	}
}

// carried splits a dependence by the loop that carries it, among the given number of shared outer loops.
func (g *grouper) carried(relation isl.Map, loops int) []isl.Map {
	var levels []isl.Map
	for i := range loops {
		if level := relation.Where(isl.In(i).LT(isl.Dim(i))); !g.sv.IsEmpty(level) {
			levels = append(levels, level)
		}
		relation = relation.Where(isl.In(i).EQ(isl.Dim(i)))
	}
	return levels
}

func (g *grouper) hindrance(body []*member, recurrent []bool) string {
	tuple := isl.AnonymousTuple(body[0].depth)
	const manyCopies = 25 // LLVM does not unroll that much before it vectorizes
	switch {
	case slices.Contains(recurrent, true):
		return "it also holds a recurrence"
	case (&unit{members: body}).hasOp((*jscop.Op).IsCheckedRoot):
		return "it calls sqrt, which may set errno"
	case slices.ContainsFunc(body, (*member).mixesRows):
		return "it reads one row of an array and writes another, which LLVM takes for an overlap"
	case slices.ContainsFunc(body, func(m *member) bool { return m.copies >= manyCopies }):
		return "it holds other loops"
	case slices.ContainsFunc(body, func(m *member) bool { return !g.sv.IsEqual(m.iterations(g.sv, tuple), body[0].iterations(g.sv, tuple)) }):
		return "conditions on its counter split its body"
	}
	return ""
}

// cut divides a body into units.
func (g *grouper) cut(body []*member, recurrent []bool) [][]*member {
	if len(body) == 1 || body[0].depth == 0 {
		return [][]*member{body}
	}
	tied := make([]bool, len(body)) // to the statement before
	for _, m := range body {
		for _, access := range m.statement.Accesses {
			ends := g.temporaries[access.Array()]
			for i := ends[0] + 1; i <= ends[1]; i++ {
				tied[i] = true
			}
		}
	}
	// A slow call hides the latency of a recurrence beside it.
	hidden := (&unit{members: body}).hasOp(isSlowCall)
	var runs [][]*member
	var apart, wasRecurrent bool
	for start := 0; start < len(body); {
		end := start + 1
		for end < len(body) && tied[end] {
			end++
		}
		candidate := &unit{}
		for _, m := range body[start:end] {
			candidate.refs = append(candidate.refs, m.refs...)
		}
		product, isRecurrent := candidate.isProduct(spanOf(body[0].depth)), !hidden && slices.Contains(recurrent[start:end], true)
		if start == 0 || apart || product || isRecurrent != wasRecurrent || isRecurrent && g.neverMeet(runs[len(runs)-1], body[start]) {
			runs = append(runs, nil)
		}
		runs[len(runs)-1] = append(runs[len(runs)-1], body[start:end]...)
		start, apart, wasRecurrent = end, product, isRecurrent
	}
	return runs
}

// neverMeet reports whether a statement shares no iteration with a run, as a border does with its interior.
func (g *grouper) neverMeet(run []*member, m *member) bool {
	tuple := isl.AnonymousTuple(m.depth)
	return !slices.ContainsFunc(run, func(other *member) bool {
		return !g.sv.IsDisjoint(other.iterations(g.sv, tuple), m.iterations(g.sv, tuple))
	})
}

// recurrences tells which statements of a body are on a cycle of dependences in its loop.
func (g *grouper) recurrences(body []*member) []bool {
	if body[0].depth == 0 {
		return make([]bool, len(body))
	}
	position := map[int]int{}
	for i, m := range body {
		position[m.index] = i
	}
	innermost := body[0].depth - 1
	recurrent := make([]bool, len(body))
	var arcs [][2]int
	for from, m := range body {
		for _, d := range g.bySource[m.index] {
			to, inside := position[d.Sink]
			if _, private := g.temporaries[d.Array]; !inside || d.Reduction || private && d.Kind != sched.Flow {
				continue
			}
			relation := d.Relation
			for i := range innermost {
				relation = relation.Where(isl.In(i).EQ(isl.Dim(i)))
			}
			if to <= from {
				relation = relation.Where(isl.In(innermost).LT(isl.Dim(innermost)))
			}
			if !g.sv.IsEmpty(relation) {
				arcs = append(arcs, [2]int{from, to})
				recurrent[from] = recurrent[from] || to == from
			}
		}
	}
	for _, cycle := range pluto.Components(len(body), arcs) {
		for _, i := range cycle {
			recurrent[i] = recurrent[i] || len(cycle) > 1
		}
	}
	return recurrent
}

// edges restates a dependence between statements as dependences between iterations of units.
func (g *grouper) edges(d sched.Dependence, from, to *part) []edge {
	relations := []isl.Map{d.Relation}
	if from == to && !from.single() {
		relations = g.carried(d.Relation, from.depth)
	}
	edges := make([]edge, len(relations))
	for i, r := range relations {
		r = g.sv.ProjectOutRange(r, to.depth, r.OutDims()-to.depth).WithOut(to.tuple).Reverse()
		r = g.sv.ProjectOutRange(r, from.depth, r.OutDims()-from.depth).WithOut(from.tuple).Reverse()
		edges[i] = edge{from: from, to: to, relation: r, dependence: &d}
	}
	return edges
}
