package optimize

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/pluto"
)

// A schedule is built from the outside in. A nest is the state of that work at one place: the
// loops so far, the parts inside them, and the dependences that those loops do not carry.
// There are three steps, and none can produce an illegal order:
//
//   - enter adds a loop, and fails if a remaining dependence runs backward in it;
//   - components distributes the parts, in an order that follows the remaining dependences;
//   - divide cuts a part's domain into several parts.
//
// Nests never change, so a shape that fails half way is simply dropped.

// A part is some of the iterations of a unit.
type part struct {
	*unit
	domain isl.Set
	bulk   bool // it fills its register tiles, but for edges that the streaming loop does not move
	zone   zone
}

// A zone says where a part lies with regard to its unit's border.
type zone int

const (
	wholeDomain zone = iota
	interiorZone
	borderZone
)

// An edge is a dependence between parts.
type edge struct {
	from, to   *part
	relation   isl.Map
	dependence *sched.Dependence
}

// binds reports whether the edge must keep its order. Steps of a reduction need not.
func (e edge) binds() bool { return !e.dependence.Reduction }

// flows returns the edges along which values flow.
func flows(edges []edge) []edge {
	return slices.DeleteFunc(slices.Clone(edges), func(e edge) bool { return e.dependence.Kind != sched.Flow })
}

// A row gives each unit an affine form over its iterators.
type row map[*unit]isl.Aff

func (r row) each(f func(isl.Aff) isl.Aff) row {
	result := make(row, len(r))
	for u, form := range r {
		result[u] = f(form)
	}
	return result
}

// distance is the row's value at the edge's sink less that at its source.
func (e edge) distance(r row) isl.Aff { return r[e.to.unit].Sub(atSource(r[e.from.unit])) }

// atSource restates a form over the inputs of a relation.
func atSource(form isl.Aff) isl.Aff {
	return form.Substitute(func(v isl.Var) (isl.Aff, bool) { return isl.In(v.Index), v.Kind == isl.KindDim })
}

// A loop runs over a row, over its tiles, or over the points in one tile.
type loop struct {
	row    row
	name   string
	tile   int64 // if not 0, the loop is over floor(row / tile)
	within int64 // if not 0, the loop is over row mod within
	// diagonal is set if the row is a sum of the numbers of tiles.
	diagonal bool

	mark  jscop.MarkKind // Vector, Unroll or nothing
	width int

	independent   bool // it carries no dependence
	forThreads    bool // its tiles are there to be shared out
	reusesScratch bool // its iterations will share an array, though no edge says so
	parallel      bool
}

// fixes reports whether the row has one value inside the loop, and is linear.
func (l *loop) fixes() bool { return l.tile == 0 && !l.diagonal }

func (l *loop) form(u *unit) isl.Aff {
	switch form := l.row[u]; {
	case l.tile != 0:
		return form.FloorDiv(l.tile)
	case l.within != 0:
		return form.Mod(l.within)
	default:
		return form
	}
}

type nest struct {
	path  []*loop
	parts []*part
	edges []edge
	// plain is set in the odds and ends around register tiles, where more tiles would only be more code.
	plain bool
}

// fixed spans what the nest's loops say about a unit's iterators.
func (n *nest) fixed(u *unit) span {
	s := spanOf(u.depth)
	for _, l := range n.path {
		if l.fixes() {
			s, _ = s.with(l.row[u])
		}
	}
	return s
}

// free is the number of loops that a part still needs.
func (n *nest) free(p *part) int { return n.fixed(p.unit).free() }

// heaviest returns the parts that need the most loops.
func (n *nest) heaviest() []*part {
	most := 0
	for _, p := range n.parts {
		most = max(most, n.free(p))
	}
	return slices.DeleteFunc(slices.Clone(n.parts), func(p *part) bool { return n.free(p) < most })
}

// occurs reports whether some pair of the edge meets the constraints.
func (pl *planner) occurs(e edge, constraints ...isl.Constraint) bool {
	return !pl.sv.IsEmpty(pl.pairsWhere(e, constraints...))
}

// pairsWhere narrows an edge's relation. That takes no search, but is most of the work in a nest with many edges.
func (pl *planner) pairsWhere(e edge, constraints ...isl.Constraint) isl.Map {
	const stepsPerDisjunct = 100
	pl.sv.Charge(stepsPerDisjunct * int64(1+e.relation.NumDisjuncts()))
	return e.relation.Where(constraints...)
}

// crosses reports whether some pair of an edge has a distance other than 0.
func (pl *planner) crosses(e edge, distance isl.Aff) bool {
	return pl.occurs(e, distance.GT(isl.Aff{})) || pl.occurs(e, distance.LT(isl.Aff{}))
}

// forward reports whether a loop over the row would be legal.
func (pl *planner) forward(n *nest, r row) bool {
	return !slices.ContainsFunc(n.edges, func(e edge) bool {
		return e.binds() && pl.occurs(e, e.distance(r).LT(isl.Aff{}))
	})
}

// carries reports whether the row would carry a dependence in a loop inside loops over the given rows.
func (pl *planner) carries(edges []edge, r row, outside ...row) bool {
	return slices.ContainsFunc(edges, func(e edge) bool {
		for _, o := range outside {
			e.relation = pl.pairsWhere(e, e.distance(o).EQ(isl.Aff{}))
		}
		return pl.crosses(e, e.distance(r))
	})
}

// enter returns the nest inside one more loop, or nil if that loop is illegal or n is nil.
func (pl *planner) enter(n *nest, l loop) *nest {
	if n == nil {
		return nil
	}
	inner := &nest{path: append(slices.Clip(n.path), &l), parts: n.parts, plain: n.plain}
	order := l.row
	if l.tile != 0 {
		order = order.each(func(a isl.Aff) isl.Aff { return a.FloorDiv(l.tile) })
	}
	l.independent = !l.reusesScratch
	for _, e := range n.edges {
		linear, exact := e.distance(l.row), e.distance(order)
		backward := pl.occurs(e, linear.LT(isl.Aff{}))
		if !backward && !pl.occurs(e, linear.GT(isl.Aff{})) {
			inner.edges = append(inner.edges, e)
			continue
		}
		if l.mark == jscop.Vector || backward && e.binds() && (l.tile == 0 || pl.occurs(e, exact.LT(isl.Aff{}))) {
			return nil
		}
		l.independent = l.independent && l.forThreads && !pl.crosses(e, exact)
		if e.relation = pl.pairsWhere(e, exact.EQ(isl.Aff{})); !pl.sv.IsEmpty(e.relation) {
			inner.edges = append(inner.edges, e)
		}
	}
	if (l.mark == jscop.Vector || l.independent && pl.options.Parallel) && pl.sharesScalar(n) {
		if l.mark == jscop.Vector {
			return nil
		}
		l.independent = false
	}
	return inner
}

// enterTiles enters a loop over the row's tiles, unless an outer loop has cut the row in the same places.
func (pl *planner) enterTiles(n *nest, a axis, size int64, suffix string) *nest {
	if n == nil || n.tileOf(a.row) == size {
		return n
	}
	return pl.enter(n, loop{row: a.row, name: a.name + suffix, tile: size})
}

// tileOf returns the size of the innermost tiles that the nest's loops have cut a row into, or 0.
func (n *nest) tileOf(r row) int64 {
	for _, l := range slices.Backward(n.path) {
		if l.tile != 0 && !slices.ContainsFunc(n.parts, func(p *part) bool { return !l.row[p.unit].Equal(r[p.unit]) }) {
			return l.tile
		}
	}
	return 0
}

// subset returns the nest with only some of its parts.
func (n *nest) subset(parts []*part) *nest {
	inside := map[*part]bool{}
	for _, p := range parts {
		inside[p] = true
	}
	sub := &nest{path: n.path, parts: parts, plain: n.plain}
	for _, e := range n.edges {
		if inside[e.from] && inside[e.to] {
			sub.edges = append(sub.edges, e)
		}
	}
	return sub
}

// components distributes the nest as far as its dependences allow, in an order that can run.
func (n *nest) components() []*nest {
	if len(n.parts) == 1 {
		return []*nest{n}
	}
	// Shallow parts go first where they can, so that they do not stand between loops worth fusing.
	parts := slices.Clone(n.parts)
	slices.SortStableFunc(parts, func(a, b *part) int { return min(n.free(a), 2) - min(n.free(b), 2) })
	index := map[*part]int{}
	for i, p := range parts {
		index[p] = i
	}
	var arcs [][2]int
	for _, e := range n.edges {
		if e.binds() {
			arcs = append(arcs, [2]int{index[e.from], index[e.to]})
		}
	}
	var nests []*nest
	home := map[*part]*nest{}
	for _, component := range pluto.Components(len(parts), arcs) {
		sub := &nest{path: n.path, plain: n.plain}
		for _, i := range component {
			home[parts[i]] = sub
		}
		nests = append(nests, sub)
	}
	for _, p := range n.parts {
		home[p].parts = append(home[p].parts, p)
	}
	for _, e := range n.edges {
		if sub := home[e.from]; sub == home[e.to] {
			sub.edges = append(sub.edges, e)
		}
	}
	return nests
}

// divide replaces a part by others that share out its domain. Empty ones are left out.
func (pl *planner) divide(n *nest, whole *part, pieces ...*part) *nest {
	pieces = slices.DeleteFunc(pieces, func(p *part) bool { return pl.sv.IsEmpty(p.domain) })
	for _, p := range pieces {
		p.zone = cmp.Or(p.zone, whole.zone)
	}
	at := slices.Index(n.parts, whole)
	divided := &nest{path: n.path, parts: slices.Concat(n.parts[:at], pieces, n.parts[at+1:]), plain: n.plain}
	ends := func(p *part) []*part {
		if p == whole {
			return pieces
		}
		return []*part{p}
	}
	for _, e := range n.edges {
		for _, from := range ends(e.from) {
			leaving := e.relation
			if from != e.from {
				leaving = pl.sv.IntersectDomain(leaving, from.domain)
			}
			for _, to := range ends(e.to) {
				relation := leaving
				if to != e.to {
					relation = pl.sv.IntersectRange(relation, to.domain)
				}
				if from == e.from && to == e.to || !pl.sv.IsEmpty(relation) {
					divided.edges = append(divided.edges, edge{from, to, relation, e.dependence})
				}
			}
		}
	}
	return divided
}
