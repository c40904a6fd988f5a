// Package lp solves linear and integer programs exactly. A constraint is a row whose first entry
// is its constant; it stands for row >= 0, or for row = 0.
package lp

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// A Tableau is a polyhedron together with one of its rational points.
//
// Its unknowns are the variables, which are free, and one slack for each inequality, which is not
// negative. Each unknown owns a column or a row. Those in columns are zero at the current point;
// a row (d, c, a1, a2, ...) says that its owner is (c + a1*column1 + a2*column2 + ...)/d, with
// d > 0. For x >= 2 and x + y <= 5, at the point (2, 0):
//
//	      d  c  s0   y
//	x     1  2   1   0
//	s1    1  3  -1  -1
//
// The invariant is that no slack's row has a negative c. A new row is raised by pivots until it
// joins them, so there is no first phase. Ties go to the lowest owner, which is Bland's rule
// against cycling. Tableaus are small, so a search copies one where others would keep an undo log.
type Tableau struct {
	pool     *Pool
	m        num.Matrix
	rowOwner []int32
	colOwner []int32 // indexed like a row, so the first two are unused
	place    []int32 // of each variable: its row, or the negation of its column
	slacks   int32   // made so far
	empty    bool
	rayCol   int // the column along which the last Maximize was unbounded
	rayDir   num.N
	holding  num.Holding
}

// Owners below firstSlack are variables. An objective is a passing row that nothing restricts.
const (
	firstSlack = 1 << 30
	objective  = firstSlack - 1
	firstCol   = 2
)

// Pool is an Arith with spare tableaus.
type Pool struct {
	num.Arith
	tableaus FreeList[Tableau]
	lexes    FreeList[Lex]
}

// FreeList keeps objects whose storage can be used again.
type FreeList[T any] []*T

// Get returns an object in an arbitrary state.
func (l *FreeList[T]) Get() *T {
	last := len(*l) - 1
	if last < 0 {
		return new(T)
	}
	x := (*l)[last]
	*l = (*l)[:last]
	return x
}

// Put offers x for reuse.
func (l *FreeList[T]) Put(x *T) {
	if len(*l) < 256 {
		*l = append(*l, x)
	}
}

// NewTableau returns the polyhedron of the constraints. The slack of inequality i is number i.
func (p *Pool) NewTableau(eq, ineq *num.Matrix) *Tableau {
	t := p.tableaus.Get()
	t.pool, t.slacks, t.empty = p, 0, false
	t.place = append(t.place[:0], make([]int32, ineq.Cols-1)...)
	t.rowOwner, t.colOwner = t.rowOwner[:0], append(t.colOwner[:0], 0, 0)
	solved := t.solveDirectly(eq)
	for i := solved; i < eq.Rows; i++ {
		t.AddEquality(eq.Row(i))
	}
	for i := range ineq.Rows {
		t.AddInequality(ineq.Row(i))
	}
	p.Hold(&t.holding, len(t.m.Data))
	return t
}

// solveDirectly lays out the tableau. As far as the equalities are in reduced echelon form with
// unit pivots, their variables start out in rows. It returns how many equalities that settles.
func (t *Tableau) solveDirectly(eq *num.Matrix) int {
	const mentioned, solved = 1, 2
	count := 0
scan:
	for ; count < eq.Rows; count++ {
		row := eq.Row(count)[1:]
		last := row.Last()
		if last < 0 || row[last].Abs() != 1 || t.place[last] != 0 {
			break
		}
		for v, x := range row[:last] {
			if x != 0 {
				if t.place[v] == solved {
					break scan
				}
				t.place[v] = mentioned
			}
		}
		t.place[last] = solved
		t.rowOwner = append(t.rowOwner, int32(last))
	}
	for v, state := range t.place {
		if state != solved {
			t.place[v] = -int32(len(t.colOwner))
			t.colOwner = append(t.colOwner, int32(v))
		}
	}
	t.m.Reset(len(t.colOwner))
	for i, v := range t.rowOwner {
		from, to := eq.Row(i), t.m.Grow()
		sign := -from[1+v]
		to[0], to[1] = 1, sign*from[0]
		for j := firstCol; j < len(to); j++ {
			to[j] = sign * from[1+t.colOwner[j]]
		}
		t.place[v] = int32(i)
	}
	t.pool.Charge(2 + count)
	return count
}

// Clone returns an independent copy.
func (t *Tableau) Clone() *Tableau {
	t.pool.Charge(2 + len(t.m.Data)/64)
	u := t.pool.tableaus.Get()
	u.pool, u.slacks, u.empty = t.pool, t.slacks, t.empty
	t.pool.Hold(&u.holding, len(t.m.Data))
	u.m.Set(&t.m)
	u.rowOwner = append(u.rowOwner[:0], t.rowOwner...)
	u.colOwner = append(u.colOwner[:0], t.colOwner...)
	u.place = append(u.place[:0], t.place...)
	return u
}

// Free gives the tableau's storage back. It must not be used again.
func (t *Tableau) Free() {
	t.pool.Hold(&t.holding, 0)
	t.pool.tableaus.Put(t)
}

// IsEmpty reports whether the constraints have no rational solution.
func (t *Tableau) IsEmpty() bool { return t.empty }

// HasBig reports whether the tableau holds a number that takes the slow path of arithmetic.
func (t *Tableau) HasBig() bool { return t.pool.HasBig() && num.Row(t.m.Data).HasBig() }

// Widen adds free variables until constraints have the given length.
func (t *Tableau) Widen(width int) {
	for v := len(t.place); v < width-1; v++ {
		t.place = append(t.place, -int32(len(t.colOwner)))
		t.colOwner = append(t.colOwner, int32(v))
	}
	t.m.Widen(len(t.colOwner))
}

// express appends a form over the variables as a row over the current columns.
func (t *Tableau) express(form num.Row, owner int32) int {
	a := &t.pool.Arith
	row := t.m.Grow()
	row[0], row[1] = 1, form[0]
	t.rowOwner = append(t.rowOwner, owner)
	work := 1
	for v, x := range form[1:] {
		if x == 0 {
			continue
		}
		if at := t.place[v]; at < 0 {
			row[-at] = a.Add(row[-at], a.Mul(x, row[0]))
		} else {
			addFraction(a, row, x, t.m.Row(int(at)))
			work++
		}
	}
	if row[0] != 1 {
		a.Reduce(row)
	}
	a.Charge(work * rowSteps(len(row)))
	return t.m.Rows - 1
}

func rowSteps(width int) int { return 1 + width/16 }

// addFraction adds x times other to row. Both start with their denominators.
func addFraction(a *num.Arith, row num.Row, x num.N, other num.Row) {
	scale := num.N(1)
	if row[0] != other[0] {
		g := a.GCD(row[0], other[0])
		scale, x = a.FloorDiv(other[0], g), a.Mul(x, a.FloorDiv(row[0], g))
		row[0] = a.Mul(row[0], scale)
	}
	a.Combine(scale, row[1:], x, other[1:])
}

func (t *Tableau) dropLastRow() {
	t.m.Truncate(t.m.Rows - 1)
	t.rowOwner = t.rowOwner[:t.m.Rows]
}

// exchange solves row r of m for column c, and substitutes that into the other rows. Rows start
// with their denominators, and are brought to lowest terms if those exceed the limit.
func exchange(a *num.Arith, m *num.Matrix, r, c int, limit num.N) {
	pivot := m.Row(r)
	pivot[0], pivot[c] = -pivot[c], -pivot[0]
	if pivot[0] < 0 {
		pivot.Negate()
	}
	if pivot[0] != 1 {
		a.Reduce(pivot)
	}
	work := 2 + m.Rows/16
	for at, skip := 0, r*m.Cols; at < len(m.Data); at += m.Cols {
		factor := m.Data[at+c]
		if factor == 0 || at == skip {
			continue
		}
		row := m.Data[at : at+m.Cols]
		row[c] = 0
		if work++; pivot[0] == 1 && row[0] == 1 {
			a.Combine(1, row[1:], factor, pivot[1:])
		} else {
			a.CombineFractions(row, factor, pivot, limit)
		}
	}
	a.Charge(work * rowSteps(m.Cols))
}

// lazyDenominator is how far a denominator may grow before its row is reduced. The greatest common
// divisors would cost more than all the rest of a pivot.
const lazyDenominator = 1 << 16

func (t *Tableau) pivot(r, c int) {
	exchange(&t.pool.Arith, &t.m, r, c, lazyDenominator)
	entering, leaving := t.colOwner[c], t.rowOwner[r]
	t.rowOwner[r], t.colOwner[c] = entering, leaving
	if entering < objective {
		t.place[entering] = int32(r)
	}
	if leaving < objective {
		t.place[leaving] = -int32(c)
	}
}

// improving returns a column whose change increases the row, or 0. A variable with a unit
// coefficient is best, since it tends to keep the point integral.
func (t *Tableau) improving(row num.Row) int {
	best := 0
	for j := len(row) - 1; j >= firstCol; j-- {
		x, owner := row[j], t.colOwner[j]
		if x == 0 || x < 0 && owner >= firstSlack {
			continue
		}
		if owner < firstSlack && x.Abs() == 1 {
			return j
		}
		if best == 0 || owner < t.colOwner[best] {
			best = j
		}
	}
	return best
}

// blocking returns the slack row that first reaches zero as column c moves in the direction of
// the given sign, or -1.
func (t *Tableau) blocking(c int, sign num.N) int {
	best, data := -1, t.m.Data
	var bestValue, bestRate num.N
	for i, at := 0, 0; at < len(data); i, at = i+1, at+t.m.Cols {
		rate := -sign * data[at+c]
		if rate <= 0 || t.rowOwner[i] < firstSlack {
			continue
		}
		if best >= 0 {
			order := t.pool.CmpProducts(data[at+1], bestRate, bestValue, rate)
			if order > 0 || order == 0 && t.rowOwner[i] > t.rowOwner[best] {
				continue
			}
		}
		best, bestValue, bestRate = i, data[at+1], rate
	}
	return best
}

// raise increases the negative row r until one more pivot would make it zero, and returns the
// column of that pivot. It returns 0 if the row stays negative.
func (t *Tableau) raise(r int) int {
	row := t.m.Row(r)
	for {
		c := t.improving(row)
		if c == 0 {
			return 0
		}
		b := t.blocking(c, row[c].Sign())
		if b < 0 || t.pool.CmpProducts(-row[1], t.m.At(b, c).Abs(), t.m.At(b, 1), row[c].Abs()) <= 0 {
			return c
		}
		t.pivot(b, c)
	}
}

// AddInequality requires form >= 0, and reports whether a rational point is left.
func (t *Tableau) AddInequality(form num.Row) bool {
	if t.empty {
		return false
	}
	r := t.express(form, firstSlack+t.slacks)
	t.slacks++
	if t.m.At(r, 1) < 0 {
		if c := t.raise(r); c == 0 {
			t.empty = true
		} else {
			t.pivot(r, c)
		}
	}
	return !t.empty
}

// AddEquality requires form = 0, and reports whether a rational point is left. The form becomes a
// column, which is then dropped.
func (t *Tableau) AddEquality(form num.Row) bool {
	if t.empty {
		return false
	}
	r := t.express(form, objective)
	row := t.m.Row(r)
	if row[1] > 0 {
		row[1:].Negate()
	}
	var c int
	if row[1] < 0 {
		if c = t.raise(r); c == 0 {
			t.empty = true
			return false
		}
	} else if c = t.improving(row); c == 0 {
		if c = row.Last(); c < firstCol {
			t.dropLastRow()
			return true
		}
	}
	t.pivot(r, c)
	t.m.DeleteColumn(c)
	t.colOwner = slices.Delete(t.colOwner, c, c+1)
	for j := c; j < len(t.colOwner); j++ {
		if owner := t.colOwner[j]; owner < objective {
			t.place[owner] = -int32(j)
		}
	}
	return true
}

// Reaches reports whether form >= 0 at some rational point.
func (t *Tableau) Reaches(form num.Row) bool {
	if t.empty {
		return false
	}
	r := t.express(form, objective)
	reached := t.m.At(r, 1) >= 0 || t.raise(r) != 0
	t.dropLastRow()
	return reached
}

// Maximize moves to a point where the form is greatest, and returns that value as a fraction.
// The tableau is not empty.
func (t *Tableau) Maximize(form num.Row) (numerator, denominator num.N, bounded bool) {
	row := t.m.Row(t.express(form, objective))
	defer t.dropLastRow()
	for {
		c := t.improving(row)
		if c == 0 {
			return row[1], row[0], true
		}
		b := t.blocking(c, row[c].Sign())
		if b < 0 {
			t.rayCol, t.rayDir = c, row[c].Sign()
			return 0, 1, false
		}
		t.pivot(b, c)
	}
}

// UpperBound returns the greatest integer that does not exceed the maximum of the form.
func (t *Tableau) UpperBound(form num.Row) (num.N, bool) {
	numerator, denominator, bounded := t.Maximize(form)
	return t.pool.FloorDiv(numerator, denominator), bounded
}

// LowerBound returns the least integer that is not below the minimum of the form.
func (t *Tableau) LowerBound(form num.Row) (num.N, bool) {
	form.Negate()
	bound, bounded := t.UpperBound(form)
	form.Negate()
	return -bound, bounded
}

// Vertex writes the current point to out, as a common denominator and then the numerators.
func (t *Tableau) Vertex(out num.Row) { t.column(1, out) }

// Ray writes to out a 0 and then a direction in which the last Maximize was unbounded.
func (t *Tableau) Ray(out num.Row) {
	t.column(t.rayCol, out)
	if owner := t.colOwner[t.rayCol]; owner < objective {
		out[1+owner] = out[0]
	}
	out[0] = 0
	t.pool.Scale(out, t.rayDir)
}

// column writes one column of the variables' rows to out, after their common denominator.
func (t *Tableau) column(c int, out num.Row) {
	a := &t.pool.Arith
	clear(out)
	out[0] = 1
	for v, at := range t.place {
		if at >= 0 {
			setFraction(a, out, 1+v, t.m.At(int(at), c), t.m.At(int(at), 0))
		}
	}
}

// setFraction stores n/d in out[i], enlarging the common denominator out[0] as needed.
func setFraction(a *num.Arith, out num.Row, i int, n, d num.N) {
	if d != 1 {
		g := a.GCD(n, d)
		n, d = a.FloorDiv(n, g), a.FloorDiv(d, g)
		a.Scale(out, a.FloorDiv(d, a.GCD(out[0], d)))
	}
	out[i] = a.Mul(n, a.FloorDiv(out[0], d))
}

// DropIfRedundant removes inequality number i, whose form is given, if the others keep it above
// -1. On integer points it is then implied.
func (t *Tableau) DropIfRedundant(i int, form num.Row) bool {
	owner := firstSlack + int32(i)
	if c := slices.Index(t.colOwner, owner); c >= firstCol {
		b := t.blocking(c, -1)
		if b < 0 {
			return false
		}
		t.pivot(b, c)
	}
	r, last := slices.Index(t.rowOwner, owner), t.m.Rows-1
	t.m.Swap(r, last)
	if t.rowOwner[r] = t.rowOwner[last]; t.rowOwner[r] < objective {
		t.place[t.rowOwner[r]] = int32(r)
	}
	row := t.m.Row(last)
	t.rowOwner[last] = objective
	row[1:].Negate()
	row[1] = t.pool.Add(row[1], -row[0])
	needed := row[1] >= 0 || t.raise(last) != 0
	t.dropLastRow()
	if needed {
		next := t.slacks
		t.slacks = int32(i)
		t.AddInequality(form)
		t.slacks = next
	}
	return !needed
}
