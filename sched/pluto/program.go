package pluto

// The best row is the lexicographic minimum of an integer program over non-negative variables.
// The first variables are the measures of a row, in the order of the objective:
//
//	far         the distances on all rays, summed: 0 if every distance is bounded
//	near        the largest distance at a vertex
//	size        the magnitudes of the iterators' coefficients, summed
//	offset      the parameters' coefficients, summed
//	reversal    the magnitudes of the negative coefficients, summed
//	depth       the same as size, with inner iterators weighing more
//
// The coefficients follow, innermost iterator first, so that a tie goes to the outermost loop.
// One that may be negative is the difference of two variables. Parameters' coefficients and
// constants are never negative, as only their differences between statements matter.

import (
	"encoding/binary"
	"iter"
	"slices"

	"github.com/jscop/jscop/isl"
)

// A shape says what a row may look like.
type shape struct {
	signed     bool  // coefficients may be negative
	parametric bool  // statements may be shifted by parameters
	shared     bool  // all statements have the same coefficients, by position
	rigid      bool  // and the same constant
	relaxed    bool  // solve over the rationals and scale up
	uncapped   bool  // no bound on the coefficients
	maxShift   int64 // bounds the constants, unless 0
}

// The columns of the measures. Column 0 is the constant of a constraint.
type measures struct{ far, near, size, offset, reversal, depth int }

const measureCount = 6

var objectives = [...]measures{
	Natural:  {size: 1, offset: 2, far: 3, near: 4, reversal: 5, depth: 6},
	Distance: {far: 1, near: 2, offset: 3, size: 4, reversal: 5, depth: 6},
}

// The columns of a statement's form. A column of 0 stands for a coefficient that is always 0.
type columns struct{ plus, minus []int }

type program struct {
	*isl.Program
	measures
	group
	shape
	scheduler *scheduler
	columns   []columns
	width     int
	spare     int // the first of the columns that the caller asked for
	seen      map[string]bool
	key       []byte
}

// newProgram sets up the valid rows of a group, with some spare variables at the end.
func (s *scheduler) newProgram(g group, shape shape, objective Objective, spares int) *program {
	p := &program{measures: objectives[objective], group: g, shape: shape, scheduler: s, seen: map[string]bool{}}
	p.layOut()
	p.spare, p.width = p.width, p.width+spares
	p.Program = s.sv.NewProgram(p.width - 1)
	p.addSums()
	p.addBounds()
	for _, e := range g.edges {
		if e.role&Validity != 0 {
			for _, generator := range s.generators(e, p.shared) {
				p.require(p.distance(e, generator))
			}
		}
	}
	return p
}

func (p *program) layOut() {
	p.width = 1 + measureCount
	next := func() int { p.width++; return p.width - 1 }
	head, deepest := 1+len(p.scheduler.params), 0
	for _, t := range p.statements {
		deepest = max(deepest, t.domain.Dims())
	}
	p.columns = make([]columns, len(p.statements))
	for k, t := range p.statements {
		dims := t.domain.Dims()
		if p.shared {
			dims = deepest
		}
		c := columns{make([]int, head+dims), make([]int, head+dims)}
		if p.shared && k > 0 {
			copy(c.plus, p.columns[0].plus)
			copy(c.minus, p.columns[0].minus)
		} else {
			for i := head + dims - 1; i >= head; i-- {
				if p.signed {
					c.minus[i] = next()
				}
				c.plus[i] = next()
			}
		}
		p.columns[k] = c
	}
	if len(p.statements) == 1 || p.rigid {
		return
	}
	for i := head - 1; i >= 0; i-- {
		if i == 0 || p.parametric {
			for _, c := range p.columns {
				c.plus[i] = next()
			}
		}
	}
}

func (p *program) blank() []int64 { return make([]int64, p.width) }

// require adds the constraint that an expression over the columns is not negative.
func (p *program) require(expression []int64) {
	if !slices.ContainsFunc(expression, func(n int64) bool { return n < 0 }) {
		return
	}
	divideByContent(expression)
	p.key = p.key[:0]
	for column, n := range expression {
		if n != 0 {
			p.key = binary.AppendVarint(binary.AppendUvarint(p.key, uint64(column)), n)
		}
	}
	if !p.seen[string(p.key)] {
		p.seen[string(p.key)] = true
		p.AddInequality(expression)
	}
}

// add adds factor times the product of a vector with statement k's form to an expression. The
// vector starts at element first of the form.
func (p *program) add(expression []int64, factor int64, k, first int, vector []int64) {
	c := p.columns[k]
	for i, n := range vector {
		if column := c.plus[first+i]; column != 0 {
			expression[column] += factor * n
		}
		if column := c.minus[first+i]; column != 0 {
			expression[column] -= factor * n
		}
	}
}

func (p *program) addDistance(expression []int64, factor int64, e *edge, g generator) {
	p.add(expression, factor, p.position[e.sink], 0, g.sink)
	p.add(expression, -factor, p.position[e.source], 0, g.source)
}

func (p *program) distance(e *edge, g generator) []int64 {
	expression := p.blank()
	p.addDistance(expression, 1, e, g)
	return expression
}

func (p *program) addSums() {
	size, offset, reversal, depth := p.blank(), p.blank(), p.blank(), p.blank()
	for _, c := range p.columns {
		for i := 1; i < len(c.plus); i++ {
			if i <= len(p.scheduler.params) {
				offset[c.plus[i]] = 1
			} else {
				size[c.plus[i]], size[c.minus[i]], reversal[c.minus[i]] = 1, 1, 1
				depth[c.plus[i]] = int64(i - len(p.scheduler.params))
				depth[c.minus[i]] = depth[c.plus[i]]
			}
		}
	}
	size[0], offset[0], reversal[0], depth[0] = 0, 0, 0, 0
	p.measure(p.depth, depth)
	p.measure(p.size, size)
	p.measure(p.offset, offset)
	p.measure(p.reversal, reversal)
}

// measure makes a column at least an expression. Being minimized, it comes out equal.
func (p *program) measure(column int, expression []int64) {
	for i := range expression {
		expression[i] = -expression[i]
	}
	expression[column]++
	p.require(expression)
}

func (p *program) addBounds() {
	atMost := func(limit int64, plus, minus int) {
		if limit != 0 && plus != 0 {
			expression := p.blank()
			expression[plus], expression[minus] = -1, -1
			expression[0] = limit
			p.require(expression)
		}
	}
	head := 1 + len(p.scheduler.params)
	for k, t := range p.statements {
		c := p.columns[k]
		atMost(p.maxShift, c.plus[0], 0)
		if p.uncapped {
			continue
		}
		for _, column := range c.plus[1:head] {
			atMost(p.scheduler.options.MaxCoefficient, column, 0)
		}
		for d, limit := range p.scheduler.caps(t) {
			atMost(limit, c.plus[head+d], c.minus[head+d])
		}
	}
}

// mayRunBackwards reports whether an edge's distances count although they can be negative.
func (e *edge) mayRunBackwards() bool { return e.role&(Proximity|Validity) == Proximity }

// addProximity defines far and near for some edges. It takes a spare variable for each edge that may run
// backwards, which bounds the magnitude of its distance on every ray.
func (p *program) addProximity(edges []*edge) {
	far, spare := p.blank(), p.spare
	for _, e := range edges {
		if e.role&Proximity == 0 {
			continue
		}
		signs := []int64{1}
		if e.mayRunBackwards() {
			signs, far[spare] = []int64{1, -1}, 1
			spare++
		}
		for _, g := range p.scheduler.generators(e, p.shared) {
			if g.isRay() && !e.mayRunBackwards() {
				p.addDistance(far, 1, e, g)
				continue
			}
			for _, sign := range signs {
				bound := p.blank()
				p.addDistance(bound, -sign, e, g)
				if g.isRay() {
					bound[spare-1] = 1
				} else {
					bound[p.near] = g.source[0]
				}
				p.require(bound)
			}
		}
	}
	p.measure(p.far, far)
}

// addCoincidence allows only parallel rows.
func (p *program) addCoincidence() {
	for _, e := range p.edges {
		if e.role&Coincidence != 0 {
			for _, g := range p.scheduler.generators(e, p.shared) {
				opposite := p.blank()
				p.addDistance(opposite, -1, e, g)
				p.require(opposite)
				p.require(p.distance(e, g))
			}
		}
	}
}

// solve returns the value of each column, or nil.
func (p *program) solve() []int64 {
	var values []int64
	var ok bool
	if p.relaxed {
		// Validity is a cone and progress asks for "at least 1", so a multiple of a solution is one.
		var denominator int64
		values, denominator, ok = p.RationalLexMin()
		if ok && denominator > 1 && (denominator > widestSkew || p.maxShift != 0 || p.scheduler.options.MaxCoefficient != 0) {
			values, ok = p.LexMin()
		}
	} else {
		values, ok = p.LexMin()
	}
	if !ok {
		return nil
	}
	return append([]int64{0}, values...)
}

func (p *program) rowOf(values []int64) row {
	r := make(row, len(p.statements))
	for k, t := range p.statements {
		r[k] = make(form, 1+len(p.scheduler.params)+t.domain.Dims())
		for i := range r[k] {
			r[k][i] = values[p.columns[k].plus[i]] - values[p.columns[k].minus[i]]
		}
	}
	return r
}

// advance returns the best row that crosses the given basis of each statement that has one, or nil.
//
// To cross a basis is a disjunction: the product with some direction is at least 1, or at most -1.
// Each statement that the best row leaves behind tries these in turn, and keeps the best. No
// choice needs to be undone: if two statements can each advance, a sum of their rows advances both.
func (p *program) advance(required []basis) row {
	defer p.Rollback(p.Mark())
	head := 1 + len(p.scheduler.params)
	var last []int64
	for k, directions := range required {
		if len(directions) == 0 {
			continue
		}
		// Some coefficient that matters is not 0. For most statements that is already enough.
		some := p.blank()
		for _, direction := range directions {
			for d, n := range direction {
				if n != 0 {
					some[p.columns[k].plus[head+d]], some[p.columns[k].minus[head+d]] = 1, 1
				}
			}
		}
		if some[0] = -1; !slices.Equal(some, last) {
			p.AddInequality(some)
		}
		last = some
	}
	for values := p.solve(); values != nil; {
		r, behind := p.rowOf(values), -1
		for k, directions := range required {
			if len(directions) > 0 && !directions.crossedBy(p.scheduler.linear(r[k])) &&
				(behind < 0 || len(directions) > len(required[behind])) {
				behind = k
			}
		}
		if behind < 0 {
			return r
		}
		values = p.branch(behind, required[behind], values)
	}
	return nil
}

// crossings returns the constraints of which a row that crosses statement k's basis meets one.
func (p *program) crossings(k int, directions basis) (constraints [][]int64) {
	for _, sign := range []int64{1, -1} {
		for _, direction := range directions {
			crossing := p.blank()
			crossing[0] = -1
			p.add(crossing, sign, k, 1+len(p.scheduler.params), direction)
			constraints = append(constraints, crossing)
		}
	}
	return constraints
}

// stuck yields the statements whose basis no valid row crosses.
func (p *program) stuck(required []basis) iter.Seq[int] {
	return func(yield func(int) bool) {
		var found []row
		mark := p.Mark()
		for k, directions := range required {
			if len(directions) == 0 || slices.ContainsFunc(found, func(r row) bool { return directions.crossedBy(p.scheduler.linear(r[k])) }) {
				continue
			}
			if !slices.ContainsFunc(p.crossings(k, directions), func(crossing []int64) bool {
				defer p.Rollback(mark)
				p.AddInequality(crossing)
				values, _, ok := p.RationalLexMin()
				if ok {
					found = append(found, p.rowOf(slices.Insert(values, 0, 0)))
				}
				return ok
			}) && !yield(k) {
				return
			}
		}
	}
}

// branch commits statement k to the best way of crossing its basis, and returns the new solution.
func (p *program) branch(k int, directions basis, bound []int64) (best []int64) {
	const decisive = 4 // a way that loses nothing in the columns before this one is good enough
	var choice []int64
	mark := p.Mark()
	for _, crossing := range p.crossings(k, directions) {
		p.AddInequality(crossing)
		if values := p.solve(); values != nil && (best == nil || slices.Compare(values, best) < 0) {
			if best, choice = values, crossing; slices.Equal(values[:decisive], bound[:decisive]) {
				return values
			}
		}
		p.Rollback(mark)
	}
	if best != nil {
		p.AddInequality(choice)
	}
	return best
}
