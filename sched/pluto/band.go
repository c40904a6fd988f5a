package pluto

import (
	"cmp"
	"slices"
)

// The sizes at which the program for a group is made smaller, so that time grows gently.
const (
	manyStatements = 24  // above this, statements share their coefficients if they can
	mostStatements = 128 // above this, they must
	manyEdges      = 2000
)

// longestShift bounds the constants that fusion may use. Loops that are shifted further apart
// share little but their text.
const longestShift = 20

// A band is some rows that are all valid for the edges of a group.
type band struct {
	group
	rows []row
	free []basis // what the rows leave of each statement's directions
}

func newBand(g group) *band {
	b := &band{group: g}
	for _, t := range g.statements {
		b.free = append(b.free, t.free)
	}
	return b
}

func (s *scheduler) extend(b *band, r row) {
	b.rows = append(b.rows, r)
	for k, f := range r {
		b.free[k] = b.free[k].without(s.linear(f))
	}
}

// rank is the number of loops that the band gives statement k.
func (b *band) rank(k int) int { return len(b.statements[k].free) - len(b.free[k]) }

// shapes lists the kinds of row to try for a group, simplest first. Fusing is set if the group
// has several components.
func (s *scheduler) shapes(g group, fusing bool) []shape {
	plain := shape{maxShift: s.options.MaxConstant}
	general := shape{maxShift: s.options.MaxConstant, signed: true, parametric: true}
	if fusing && !s.options.Cluster {
		plain.maxShift = min(cmp.Or(plain.maxShift, longestShift), longestShift)
		general.maxShift, general.parametric = plain.maxShift, false
	}
	if n := len(g.statements); n > manyStatements {
		shapes := []shape{{shared: true, rigid: true}}
		if n <= 2*mostStatements && len(g.edges) <= manyEdges {
			shapes = append(shapes, shape{shared: true, maxShift: plain.maxShift})
		}
		if plain.relaxed = true; n <= mostStatements && len(g.edges) <= manyEdges {
			shapes = append(shapes, plain)
		}
		return shapes
	}
	return []shape{plain, general}
}

// A search finds the rows of one band. It builds the program of a shape when it first needs it.
type search struct {
	*scheduler
	group            group
	shapes           []shape
	programs         []*program
	fusing, parallel bool
	needsAll         bool // the band is of no use if any statement is left behind
	// shortened holds the edges whose distances count. A natural row leaves the loops of a
	// component as they are, so it looks only at those between components.
	shortened []*edge
}

func (s *scheduler) newSearch(g group, fusing, parallel bool) *search {
	shapes := s.shapes(g, fusing)
	search := &search{scheduler: s, group: g, shapes: shapes, programs: make([]*program, len(shapes)), fusing: fusing, parallel: parallel}
	if s.options.Objective == Distance {
		search.shortened = g.edges
	} else if fusing {
		_, links := g.components()
		search.shortened = slices.Concat(links...)
	}
	return search
}

// next returns a row that advances the statements that lack the most rows, and those others that
// lack some and can advance, or nil.
func (s *search) next(b *band, lacking []int) row {
	most := slices.Max(lacking)
	// A cycle already holds its shallower statements in line. Forcing them ahead would spend their
	// inner loops on the others' outer ones.
	deepestOnly := s.options.Objective == Natural && !s.fusing
	required := make([]basis, len(lacking))
	for k, n := range lacking {
		if n == most || n > 0 && !deepestOnly {
			required[k] = b.free[k]
		}
	}
	if r := s.program(0).advance(required); r != nil {
		return r
	}
	// To find that a statement is stuck is much cheaper than to fail to find the best row.
	first := 1
	if widest := len(s.shapes) - 1; s.shapes[widest].signed {
		for k := range s.program(widest).stuck(required) {
			if lacking[k] == most || s.needsAll {
				return nil
			}
			required[k], first = nil, 0
		}
	}
	for i := first; i < len(s.shapes); i++ {
		if r := s.program(i).advance(required); r != nil {
			return r
		}
	}
	return nil
}

func (s *search) program(i int) *program {
	if s.programs[i] == nil {
		spares := 0
		for _, e := range s.shortened {
			if e.mayRunBackwards() {
				spares++
			}
		}
		s.programs[i] = s.newProgram(s.group, s.shapes[i], s.options.Objective, spares)
		s.programs[i].addProximity(s.shortened)
		if s.parallel {
			s.programs[i].addCoincidence()
		}
	}
	return s.programs[i]
}

// grow returns the deepest band of a group, which may have no rows. It stops once each statement
// has the wanted rank; nil wants every loop.
func (s *scheduler) grow(g group, fusing bool, wanted []int) *band {
	b := newBand(g)
	if s.mustCarry(g) {
		return b
	}
	search := s.newSearch(g, fusing, s.options.Objective == Distance || s.options.OuterCoincidence)
	for {
		lacking := make([]int, len(g.statements))
		for k := range lacking {
			if lacking[k] = len(b.free[k]); wanted != nil {
				lacking[k] = wanted[k] - b.rank(k)
			}
		}
		if slices.Max(lacking) <= 0 {
			break
		}
		search.needsAll = wanted != nil && !search.parallel
		if r := search.next(b, lacking); r != nil {
			s.extend(b, r)
		} else if search.parallel && (len(b.rows) > 0 || !s.options.OuterCoincidence) {
			search = s.newSearch(g, fusing, false)
		} else {
			break
		}
	}
	if s.options.Objective == Natural && !s.options.OuterCoincidence {
		s.restoreLoopOrder(b)
	}
	return b
}

func (s *scheduler) mustCarry(g group) bool {
	return s.options.Feautrier && slices.ContainsFunc(g.edges, func(e *edge) bool { return e.role&Validity != 0 })
}

// restoreLoopOrder sorts the rows by the innermost iterator that they use in the deepest statement.
func (s *scheduler) restoreLoopOrder(b *band) {
	deepest := 0
	for k := range b.statements {
		if b.rank(k) > b.rank(deepest) {
			deepest = k
		}
	}
	depth := func(r row) int {
		linear := s.linear(r[deepest])
		for len(linear) > 0 && linear[len(linear)-1] == 0 {
			linear = linear[:len(linear)-1]
		}
		return len(linear)
	}
	slices.SortStableFunc(b.rows, func(q, r row) int { return depth(q) - depth(r) })
}

// carry returns a band of one row for a component that has no better one.
func (s *scheduler) carry(g group) *band {
	edges := slices.DeleteFunc(slices.Clone(g.edges), func(e *edge) bool { return e.role&Validity == 0 })
	valid := group{g.statements, g.position, edges}
	general := shape{signed: true, parametric: true, maxShift: s.options.MaxConstant}
	if len(g.statements) > manyStatements {
		general = shape{shared: true, relaxed: true}
	}
	var r row
	if len(edges) <= manyEdges {
		r = s.carryMost(valid, general)
	}
	if r == nil {
		r = s.carrySome(valid, general)
	}
	if r == nil {
		r = s.carrySome(valid, shape{signed: true, parametric: true, uncapped: true})
	}
	b := newBand(g)
	if r == nil {
		// No valid row separates the ends of any edge, but one may still advance a statement.
		p := s.newProgram(valid, general, Natural, 0)
		for k := 0; k < len(b.free) && r == nil; k++ {
			if required := make([]basis, len(b.free)); len(b.free[k]) > 0 {
				required[k] = b.free[k]
				r = p.advance(required)
			}
		}
	}
	if r == nil {
		s.sv.Fail(ErrNoSchedule)
	}
	s.extend(b, r)
	return b
}

// carryMost is Feautrier's step: it returns the row that gives the most edges a positive distance
// on all of their pairs, or nil if there is none for any. A spare variable is 1 for each edge that
// is missed, and their sum stands in the place of far.
func (s *scheduler) carryMost(g group, shape shape) row {
	shape.relaxed = false
	p := s.newProgram(g, shape, Distance, len(g.edges))
	missed := p.blank()
	for i, e := range g.edges {
		missed[p.spare+i] = 1
		for _, generator := range s.generators(e, p.shared) {
			if !generator.isRay() {
				carried := p.distance(e, generator)
				carried[0], carried[p.spare+i] = -generator.source[0], generator.source[0]
				p.require(carried)
			}
		}
	}
	p.measure(p.far, missed)
	if values := p.solve(); values != nil && values[p.far] < int64(len(g.edges)) {
		return p.rowOf(values)
	}
	return nil
}

// carrySome returns a row that gives some pair a positive distance, or nil. What remains of that
// edge has a lower dimension, so this cannot go on for ever.
func (s *scheduler) carrySome(g group, shape shape) row {
	p := s.newProgram(g, shape, Natural, 0)
	total := p.blank()
	for _, e := range g.edges {
		for _, generator := range s.generators(e, p.shared) {
			p.addDistance(total, 1, e, generator)
		}
	}
	total[0] = -1
	p.require(total)
	if values := p.solve(); values != nil {
		return p.rowOf(values)
	}
	return nil
}

// diamond returns a row to stand in for the band's first, or nil.
//
// The rows of a stencil are t and t + i, say. Their tiles must start one after another, as the
// face t = 0 is a side of the tiles. With t - i in place of t, that face lies strictly between the
// two rows, and all the tiles on it can start together. So the row sought is a multiple of the
// first row minus the second, with constants of its own.
func (s *scheduler) diamond(b *band) row {
	if len(b.rows) < 2 || len(b.statements) > manyStatements ||
		slices.ContainsFunc(b.rows, func(r row) bool { return s.isParallel(b.group, r) }) {
		return nil
	}
	p := s.newProgram(b.group, shape{signed: true}, Natural, 1)
	head, skewed := 1+len(s.params), false
	for k := range b.statements {
		time, space := s.linear(b.rows[0][k]), s.linear(b.rows[1][k])
		skewed = skewed || dot(time, space) != 0
		for d := range time {
			same := p.blank()
			p.add(same, 1, k, head+d, []int64{1})
			same[0], same[p.spare] = space[d]-time[d], -time[d]
			p.AddEquality(same)
		}
	}
	if values := p.solve(); skewed && values != nil {
		return p.rowOf(values)
	}
	return nil
}
