package lp

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// Lex is the tableau of the lexicographic dual simplex method (Feautrier, "Parametric integer
// programming", 1988).
//
// A row is a denominator, one coefficient for each column, and a tail, which holds the constant
// and whatever symbols the caller has. Columns stand for non-negative integers that are zero at
// the current point. The first rows give the variables; the others are constraints. Read down the
// variables' rows, every column is lexicographically positive, so no solution lies below the
// current point. Pivoting on a violated row, in the column that raises the point least, keeps that
// so. When no row is violated the point is the rational minimum, and Gomory cuts make it integral.
type Lex struct {
	num.Matrix
	Vars, Columns int
	pool          *Pool
	holding       num.Holding
}

// NewLex returns the tableau in which each variable is its own column.
func (p *Pool) NewLex(vars, tail int) *Lex {
	l := p.lexes.Get()
	l.pool, l.Vars, l.Columns = p, vars, vars
	p.Charge(1 + vars*rowSteps(vars+tail))
	l.Reset(1 + vars + tail)
	for i := range vars {
		row := l.Grow()
		row[0], row[1+i] = 1, 1
	}
	return l
}

// Clone returns an independent copy.
func (l *Lex) Clone() *Lex {
	l.pool.Charge(2 + len(l.Data)/32)
	c := l.pool.lexes.Get()
	c.pool, c.Vars, c.Columns = l.pool, l.Vars, l.Columns
	l.pool.Hold(&c.holding, len(l.Data))
	c.Set(&l.Matrix)
	return c
}

// Free gives the tableau's storage back. It must not be used again.
func (l *Lex) Free() {
	l.pool.Hold(&l.holding, 0)
	l.pool.lexes.Put(l)
}

// Tail returns the tail of row r.
func (l *Lex) Tail(r int) num.Row { return l.Row(r)[1+l.Columns:] }

// Add appends the row whose value is the tail plus a combination of the variables.
func (l *Lex) Add(coefficients, tail num.Row) int {
	a, row := &l.pool.Arith, l.Grow()
	row[0] = 1
	copy(row[1+l.Columns:], tail)
	for v, x := range coefficients {
		if x != 0 {
			a.Charge(rowSteps(len(row)))
			addFraction(a, row, x, l.Row(v))
		}
	}
	if row[0] != 1 {
		a.Reduce(row)
	}
	return l.Rows - 1
}

// CanRise reports whether some column increases row r.
func (l *Lex) CanRise(r int) bool {
	return slices.ContainsFunc(l.Row(r)[1:1+l.Columns], func(x num.N) bool { return x > 0 })
}

// Entering returns the column that increases row r at the least cost, or 0 if none does.
func (l *Lex) Entering(r int) int {
	row, best := l.Row(r), 0
	for c := 1; c <= l.Columns; c++ {
		if row[c] > 0 && (best == 0 || l.cheaper(c, row[c], best, row[best])) {
			best = c
		}
	}
	return best
}

// cheaper reports whether column c divided by cRate is less than column d divided by dRate.
func (l *Lex) cheaper(c int, cRate num.N, d int, dRate num.N) bool {
	l.pool.Charge(l.Vars / 16)
	for at := 0; at < l.Vars*l.Cols; at += l.Cols {
		if x, y := l.Data[at+c], l.Data[at+d]; x != 0 || y != 0 {
			if order := l.pool.CmpProducts(x, dRate, y, cRate); order != 0 {
				return order < 0
			}
		}
	}
	return false
}

// Pivot makes constraint r zero through column c. The row then holds the former column.
func (l *Lex) Pivot(r, c int) { exchange(&l.pool.Arith, &l.Matrix, r, c, 1) }

// AddCut appends the columns of Gomory's cut for variable v, and returns the new row. If v is
// (t + a.columns)/d, then (a mod d).columns is congruent to -t, and so is at least -t mod d. The
// caller subtracts that remainder in the tail.
func (l *Lex) AddCut(v int) int {
	cut := l.Grow()
	row := l.Row(v)
	cut[0] = row[0]
	for c := 1; c <= l.Columns; c++ {
		cut[c] = l.pool.Mod(row[c], row[0])
	}
	l.pool.Charge(2 * rowSteps(l.Cols))
	return l.Rows - 1
}

// Program is an integer program over non-negative variables, without parameters. Schedulers state
// far more inequalities than ever bind, so one enters the tableau only when the current point
// violates it.
type Program struct {
	lex     *Lex
	waiting []sparseRow // shared between clones, and never changed
	empty   bool
}

type sparseRow struct {
	columns []int32
	values  num.Row
}

// NewProgram returns a program without constraints.
func (p *Pool) NewProgram(vars int) *Program { return &Program{lex: p.NewLex(vars, 1)} }

// Clone returns an independent copy.
func (p *Program) Clone() *Program { return &Program{p.lex.Clone(), slices.Clip(p.waiting), p.empty} }

// Add requires form >= 0, or form = 0.
func (p *Program) Add(form num.Row, equality bool) {
	l := p.lex
	l.pool.Charge(rowSteps(len(form)))
	if !equality {
		var row sparseRow
		for c, x := range form {
			if x != 0 {
				row.columns, row.values = append(row.columns, int32(c)), append(row.values, x)
			}
		}
		p.waiting = append(p.waiting, row)
		return
	}
	r := l.Add(form[1:], form[:1])
	if !l.CanRise(r) {
		l.Row(r)[1:].Negate()
	}
	c := l.Entering(r)
	if c == 0 {
		p.empty = p.empty || l.Tail(r)[0] != 0
		l.Truncate(r)
		return
	}
	l.Pivot(r, c)
	l.DeleteColumn(c)
	l.Columns--
}

// Solve moves to the rational minimum, and reports whether there is one.
func (p *Program) Solve() bool {
	for !p.empty {
		r := p.violated()
		if r < 0 {
			return true
		}
		if c := p.lex.Entering(r); c == 0 {
			p.empty = true
		} else {
			p.lex.Pivot(r, c)
		}
	}
	return false
}

// violated returns a negative row, which it may have to add to the tableau, or -1.
func (p *Program) violated() int {
	l := p.lex
	for r := l.Vars; r < l.Rows; r++ {
		if l.Tail(r)[0] < 0 {
			return r
		}
	}
	a := &l.pool.Arith
	defer a.Release(a.Mark())
	point := p.point(a.Scratch(1 + l.Vars))
	a.Charge(1 + len(p.waiting)/2)
	worst, least := -1, num.N(0)
	for i, row := range p.waiting {
		var value num.N
		for k, c := range row.columns {
			if point[c] != 0 {
				value = a.Add(value, a.Mul(row.values[k], point[c]))
			}
		}
		if a.Less(value, least) {
			worst, least = i, value
		}
	}
	if worst < 0 {
		return -1
	}
	clear(point)
	for k, c := range p.waiting[worst].columns {
		point[c] = p.waiting[worst].values[k]
	}
	return l.Add(point[1:], point[:1])
}

// point writes the current point to the zero row out, after its common denominator.
func (p *Program) point(out num.Row) num.Row {
	l := p.lex
	out[0] = 1
	for v := range l.Vars {
		if value := l.Tail(v)[0]; value != 0 {
			setFraction(&l.pool.Arith, out, 1+v, value, l.At(v, 0))
		}
	}
	return out
}

// RationalMinimum returns the common denominator and then the numerators of the least solution.
func (p *Program) RationalMinimum() (num.Row, bool) {
	if !p.Solve() {
		return nil, false
	}
	return p.point(make(num.Row, 1+p.lex.Vars)), true
}

// IntegerMinimum returns the least integer solution. It leaves no cut behind.
func (p *Program) IntegerMinimum() (num.Row, bool) {
	a := &p.lex.pool.Arith
	for cuts := 0; ; cuts++ {
		point, ok := p.RationalMinimum()
		if !ok {
			return nil, false
		}
		if point[0] == 1 {
			return point[1:], true
		}
		if cuts == 0 {
			p = p.Clone()
			defer p.lex.Free()
		}
		l := p.lex
		v := slices.IndexFunc(point[1:], func(x num.N) bool { return a.Mod(x, point[0]) != 0 })
		r := l.AddCut(v)
		l.Tail(r)[0] = -a.Mod(-l.Tail(v)[0], l.At(v, 0))
	}
}
