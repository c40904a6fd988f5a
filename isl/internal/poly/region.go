package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/lp"
	"github.com/jscop/jscop/isl/internal/num"
)

// A region is a conjunction that answers one question exactly: does it have an integer point that
// also satisfies these constraints? It tries the cheapest evidence first: the points it has seen,
// a constraint of its own that says the opposite, the simplex method, rounding, a short branch and
// bound, and only then the complete search. The tableau is built, and brought up to date, on demand.
//
// Constraints may mention locals, bare ones too, which then count as ordinary variables.
type region struct {
	Conj
	e                    *Engine
	points               num.Matrix // each starts with 1, and has the values of the locals
	tab                  *lp.Tableau
	syncedEq, syncedIneq int  // the rows that tab has
	hasty                bool // rather than search to the end, assume that there is a point
	holding              num.Holding

	// The outcome of a parametric problem on this region.
	solved bool
	values num.Matrix
}

const (
	maxPoints  = 12 // that a region remembers
	maxNodes   = 16 // of branch and bound, before the complete search takes over
	hastyNodes = 2
)

// unknownPoint is what a hasty region returns for a point that it only assumes.
var unknownPoint = num.Row{}

// newRegion returns the region of c, which may be empty.
func (e *Engine) newRegion(c *Conj) *region {
	r := e.blankRegion()
	e.assign(&r.Conj, c)
	r.points.Reset(c.width())
	if c.hasSample() {
		if point := r.points.Append(c.sample); c.Locals() > 0 && !e.complete(c, point) {
			r.points.Truncate(0)
		}
	}
	return r
}

// universeRegion returns the region without constraints.
func (e *Engine) universeRegion(vars int) *region {
	r := e.blankRegion()
	r.reset(vars, 0)
	r.points.Reset(1 + vars)
	r.points.Grow()[0] = 1
	return r
}

func (e *Engine) blankRegion() *region {
	r := e.regions.Get()
	r.e, r.tab, r.solved, r.hasty = e, nil, false, false
	return r
}

func (r *region) clone() *region {
	s := r.e.blankRegion()
	r.e.Charge(8 + r.NumRows()*r.width()/8)
	r.e.Hold(&s.holding, (r.NumRows()+r.Locals()+r.points.Rows)*r.width())
	r.e.assign(&s.Conj, &r.Conj)
	s.points.Set(&r.points)
	s.hasty = r.hasty
	if r.tab != nil {
		s.tab, s.syncedEq, s.syncedIneq = r.tab.Clone(), r.syncedEq, r.syncedIneq
	}
	return s
}

func (r *region) dropTableau() {
	if r.tab != nil {
		r.tab.Free()
		r.tab = nil
	}
}

func (r *region) free() {
	r.dropTableau()
	r.e.Hold(&r.holding, 0)
	r.e.regions.Put(r)
}

func (r *region) tableau() *lp.Tableau {
	if r.tab == nil {
		r.tab = r.e.NewTableau(&r.eq, &r.ineq)
	} else {
		r.tab.Widen(r.width())
		for i := r.syncedEq; i < r.eq.Rows; i++ {
			r.tab.AddEquality(r.eq.Row(i))
		}
		for i := r.syncedIneq; i < r.ineq.Rows; i++ {
			r.tab.AddInequality(r.ineq.Row(i))
		}
	}
	r.syncedEq, r.syncedIneq = r.eq.Rows, r.ineq.Rows
	return r.tab
}

// add requires row >= 0.
func (r *region) add(row num.Row) {
	row = r.ineq.Append(row)
	if g := r.e.Content(row[1:]); g > 1 {
		r.e.Divide(row, g)
	}
	r.keepPoints(row, false)
}

// addEquality requires row = 0.
func (r *region) addEquality(row num.Row) { r.keepPoints(r.eq.Append(row), true) }

func (r *region) addAll(eq, ineq *num.Matrix) {
	for i := range eq.Rows {
		r.addEquality(eq.Row(i))
	}
	for i := range ineq.Rows {
		r.add(ineq.Row(i))
	}
}

func (r *region) keepPoints(row num.Row, equality bool) {
	r.e.Charge(1 + r.points.Rows)
	for i := r.points.Rows - 1; i >= 0; i-- {
		if value := r.e.Dot(row, r.points.Row(i)); value < 0 || equality && value > 0 {
			r.points.Remove(i)
		}
	}
}

// with returns a copy of r in which row >= 0.
func (r *region) with(row num.Row) *region {
	s := r.clone()
	s.add(row)
	return s
}

// addVariable adds a bare local and returns its column.
func (r *region) addVariable() int {
	column := r.addLocal()
	r.points.Widen(r.width())
	return column
}

// floor returns floor(f/d) as a scratch row, for d > 0. It adds a local unless one that is there
// differs from it by an affine form.
func (r *region) floor(f num.Row, d num.N) num.Row {
	e, width := r.e, r.width()
	result, rest := e.Scratch(width+1), e.ScratchCopy(f, width)
	if g := e.GCD(e.Content(rest[1:]), d); g > 1 {
		e.Divide(rest, g)
		d = e.FloorDiv(d, g)
	}
	if d == 1 {
		return rest
	}
	e.Charge(2 + r.Locals())
	for k := range r.Locals() {
		if r.denominator(k) == d && (r.matchFloor(result, rest, k, 1) || r.matchFloor(result, rest, k, -1)) {
			return result[:width]
		}
	}
	for j, x := range rest {
		result[j] = e.wholePart(j, x, d)
	}
	e.AddMul(rest, -d, result[:width])
	result[e.addFloor(&r.Conj, rest, d)] = 1
	r.points.Widen(width + 1)
	for i := range r.points.Rows {
		point := r.points.Row(i)
		point[width] = e.FloorDiv(e.Dot(rest, point), d)
	}
	return result
}

// matchFloor writes floor(f/d) to result, if f is sign times the numerator of local k, modulo
// their denominator d. For the negative sign it uses floor((d - 1 - g)/d) = -floor(g/d).
func (r *region) matchFloor(result, f num.Row, k int, sign num.N) bool {
	e, d := r.e, r.denominator(k)
	for j, x := range slices.Backward(r.defs.Row(k)) {
		rest := e.Add(f[j], -sign*x)
		if j == 0 && sign < 0 {
			rest = e.Add(rest, e.Add(1, -d))
		}
		if result[j] = 0; rest != 0 {
			if e.Mod(rest, d) != 0 {
				return false
			}
			result[j] = e.FloorDiv(rest, d)
		}
	}
	return true
}

// remember adds a point and returns it. The result is valid until the region next changes.
func (r *region) remember(point num.Row) num.Row {
	if r.points.Rows >= maxPoints {
		r.points.Delete(0)
	}
	return r.points.Append(point)
}

// refutes reports whether one constraint of r contradicts row >= 0.
func (r *region) refutes(row num.Row) bool {
	last := row.Last()
	if last <= 0 {
		return row[0] < 0
	}
	e, direction := r.e, row[1:last+1]
	for m, ineq := &r.ineq, true; ; m, ineq = &r.eq, false {
		for at := 0; at < len(m.Data); at += m.Cols {
			x := m.Data[at+last]
			if x != -row[last] && (ineq || x != row[last]) {
				continue
			}
			own := num.Row(m.Data[at : at+m.Cols])
			switch {
			case !own[last+1:].IsZero():
			case direction.IsOpposite(own[1:]) && e.Add(row[0], own[0]) < 0:
				return true
			case !ineq && slices.Equal(direction, own[1:last+1]) && e.Less(row[0], own[0]):
				return true
			}
		}
		if !ineq {
			return false
		}
	}
}

// witness returns a point of r at which row >= 0, or nil.
func (r *region) witness(row num.Row) num.Row {
	e := r.e
	e.Charge(2 + r.points.Rows + r.NumRows()/8)
	for i := range r.points.Rows {
		if e.Dot(row, r.points.Row(i)) >= 0 {
			return r.points.Row(i)
		}
	}
	defer e.Release(e.Mark())
	if g := e.Content(row[1:]); g > 1 {
		row = e.ScratchCopy(row, len(row))
		e.Divide(row, g)
	}
	if r.refutes(row) || !r.tableau().Reaches(row) {
		return nil
	}
	return r.search(&num.Matrix{}, &num.Matrix{Data: row, Rows: 1, Cols: len(row)})
}

// allows reports whether row >= 0 at some point.
func (r *region) allows(row num.Row) bool { return r.witness(row) != nil }

// implies reports whether row >= 0 at every point.
func (r *region) implies(row num.Row) bool {
	mark := r.e.Mark()
	violated := r.allows(r.e.shifted(-1, row, -1))
	r.e.Release(mark)
	return !violated
}

// meets reports whether some point satisfies all the constraints.
func (r *region) meets(eq, ineq *num.Matrix) bool {
	e := r.e
	e.Charge((1 + r.points.Rows + r.NumRows()/8) * (1 + (eq.Rows+ineq.Rows)/2))
	for i := range r.points.Rows {
		if e.Holds(eq, ineq, r.points.Row(i)) {
			return true
		}
	}
	return !r.refutesAny(eq, ineq) && r.search(eq, ineq) != nil
}

func (r *region) refutesAny(eq, ineq *num.Matrix) bool {
	defer r.e.Release(r.e.Mark())
	for i := range eq.Rows {
		if r.refutes(eq.Row(i)) || r.refutes(r.e.shifted(-1, eq.Row(i), 0)) {
			return true
		}
	}
	for i := range ineq.Rows {
		if r.refutes(ineq.Row(i)) {
			return true
		}
	}
	return false
}

// point returns some point, or nil if r is empty.
func (r *region) point() num.Row {
	if r.points.Rows > 0 {
		return r.points.Row(0)
	}
	t := r.tableau()
	if t.IsEmpty() {
		return nil
	}
	if point := r.points.Grow(); t.IntegerVertex(point) {
		return point
	}
	r.points.Truncate(0)
	return r.search(&num.Matrix{}, &num.Matrix{})
}

func (r *region) isEmpty() bool { return r.point() == nil }

// search finds and remembers a point that satisfies further constraints, or returns nil.
func (r *region) search(eq, ineq *num.Matrix) num.Row {
	e := r.e
	defer e.Release(e.Mark())
	t := r.tableau().Clone()
	for i := range eq.Rows {
		t.AddEquality(eq.Row(i))
	}
	for i := range ineq.Rows {
		t.AddInequality(ineq.Row(i))
	}
	point := e.findPoint(t, &r.Conj, eq, ineq, r.hasty)
	if len(point) == 0 {
		return point
	}
	return r.remember(point)
}

// findPoint returns, as a scratch row, a point of c that satisfies further constraints, or nil. It
// consumes t, which is the tableau of them all.
func (e *Engine) findPoint(t *lp.Tableau, c *Conj, eq, ineq *num.Matrix, hasty bool) num.Row {
	defer t.Free()
	if t.IsEmpty() {
		return nil
	}
	point := e.Scratch(c.width())
	if t.IntegerVertex(point) {
		return point
	}
	// Floors are fractional at most vertices. Computing them from the rest saves many branches.
	if c.Locals() > 0 {
		if t.Round(point); e.complete(c, point) && e.Holds(eq, ineq, point) {
			return point
		}
	}
	if t.RoundInward(point, &c.ineq, ineq); e.complete(c, point) && e.Holds(eq, ineq, point) {
		return point
	}
	nodes := maxNodes
	if t.HasBig() {
		nodes = 0 // big pivots are dear, and such rows are too skewed for branching
	} else if hasty {
		nodes = hastyNodes
	}
	switch verdict := t.Branch(point, &nodes); {
	case verdict == lp.Found:
		return point
	case verdict == lp.NoPoint:
		return nil
	case hasty:
		return unknownPoint
	}
	d := e.draftOf(c)
	defer e.drafts.Put(d)
	appendRows(&d.eq, eq)
	appendRows(&d.ineq, ineq)
	return e.completeSearch(d)
}

// completeSearch returns a point of c with the values of its locals, or nil.
func (e *Engine) completeSearch(c *Conj) num.Row {
	// With every variable made a bare local, simplify is a partial Omega test, which is much
	// cheaper than a search and often shows that there is no point.
	shadow := e.draft(0, c.width()-1)
	shadow.eq.Set(&c.eq)
	shadow.ineq.Set(&c.ineq)
	possible := e.simplify(shadow)
	e.drafts.Put(shadow)
	if !possible {
		return nil
	}
	return e.IntegerPoint(&c.eq, &c.ineq)
}

func appendRows(to, from *num.Matrix) {
	for i := range from.Rows {
		to.Append(from.Row(i))
	}
}

// minimum returns the least value of the form, if it has one. The region is not empty.
func (r *region) minimum(form num.Row) (num.N, bool) {
	e := r.e
	low, bounded := r.tableau().LowerBound(form)
	if !bounded {
		return 0, false
	}
	defer e.Release(e.Mark())
	high, atMost := e.Dot(form, r.point()), e.shifted(-1, form, 0)
	for guess := low; low != high; guess = e.FloorDiv(e.Add(low, high), 2) {
		atMost[0] = e.Add(guess, -form[0])
		if point := r.witness(atMost); point != nil {
			high = e.Dot(form, point)
		} else {
			low = e.Add(guess, 1)
		}
	}
	return low, true
}

// appendTo frees r, which is not empty, and appends it to conjs in normal form.
func (r *region) appendTo(conjs []*Conj) []*Conj {
	r.sample = r.sample[:0]
	if r.points.Rows > 0 {
		r.setSample(r.points.Row(0))
	}
	if r.e.simplify(&r.Conj) {
		conjs = append(conjs, r.e.freeze(&r.Conj))
	}
	r.free()
	return conjs
}

// findSample gives the draft c a sample, or returns false if it is empty.
func (e *Engine) findSample(c *Conj) bool {
	if c.hasSample() {
		return true
	}
	defer e.Release(e.Mark())
	point := e.findPoint(e.NewTableau(&c.eq, &c.ineq), c, &num.Matrix{}, &num.Matrix{}, false)
	if point != nil {
		c.setSample(point)
	}
	return point != nil
}

// dropRedundant removes the inequalities of the draft c that the others imply rationally. It
// returns false if c has no rational point.
func (e *Engine) dropRedundant(c *Conj) bool {
	t := e.NewTableau(&c.eq, &c.ineq)
	defer t.Free()
	if t.IsEmpty() {
		return false
	}
	for i := c.ineq.Rows - 1; i >= 0; i-- {
		if row := c.ineq.Row(i); !c.isOnlyBound(i) && !e.onlyDefines(c, row) && t.DropIfRedundant(i, row) {
			c.ineq.Delete(i)
		}
	}
	return true
}

// isOnlyBound reports whether inequality i alone bounds some column on one side.
func (c *Conj) isOnlyBound(i int) bool {
columns:
	for j, x := range c.ineq.Row(i) {
		if x == 0 || j == 0 {
			continue
		}
		sign := x.Sign()
		for at, own := j, i*c.ineq.Cols+j; at < len(c.ineq.Data); at += c.ineq.Cols {
			if c.ineq.Data[at]*sign > 0 && at != own {
				continue columns
			}
		}
		if !c.eq.Uses(j) {
			return true
		}
	}
	return false
}
