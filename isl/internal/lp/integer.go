package lp

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// This file finds integer points. Branch settles nearly every question that a compiler asks within
// a few nodes, but need not stop on an unbounded or thin polyhedron. IntegerPoint always stops:
//
//  1. Equalities are removed by a unimodular change of variables.
//  2. Rows without a maximum are set aside. Some ray increases them all and leaves the other rows
//     constant, so a solution of the others can be pushed along it until it satisfies them too.
//  3. The rest is bounded. With each row divided by its maximum, the polytope is roughly a ball, so
//     after LLL reduction of the columns the last variable has few values (Lenstra, 1983). Each of
//     them is tried in turn.

// Verdict is the outcome of a limited search.
type Verdict uint8

// The verdicts.
const (
	NoPoint Verdict = iota
	Found
	Undecided
)

// fractional returns the last variable that is not an integer at the current point, or -1.
func (t *Tableau) fractional() int {
	for v, at := range slices.Backward(t.place) {
		if at >= 0 {
			if row := t.m.Row(int(at)); row[0] != 1 && t.pool.Mod(row[1], row[0]) != 0 {
				return v
			}
		}
	}
	return -1
}

// IntegerVertex writes 1 and then the current point to out, if that is integral.
func (t *Tableau) IntegerVertex(out num.Row) bool {
	if t.empty || t.fractional() >= 0 {
		return false
	}
	out[0] = 1
	for v, at := range t.place {
		if at < 0 {
			out[1+v] = 0
		} else if row := t.m.Row(int(at)); row[0] == 1 {
			out[1+v] = row[1]
		} else {
			out[1+v] = t.pool.FloorDiv(row[1], row[0])
		}
	}
	return true
}

// Round writes 1 and then the current point, rounded to the nearest integers, to out.
func (t *Tableau) Round(out num.Row) {
	clear(out)
	out[0] = 1
	for v, at := range t.place {
		if at >= 0 {
			out[1+v] = t.pool.RoundDiv(t.m.At(int(at), 1), t.m.At(int(at), 0))
		}
	}
}

// Branch searches a limited number of nodes for an integer point, and writes 1 and then the point
// to out. It may add constraints to t.
func (t *Tableau) Branch(out num.Row, nodes *int) Verdict {
	a := &t.pool.Arith
	verdict := NoPoint
	for !t.empty {
		if t.IntegerVertex(out) {
			return Found
		}
		if *nodes--; *nodes < 0 {
			return Undecided
		}
		v := t.fractional()
		row := t.m.Row(int(t.place[v]))
		below, side := a.FloorDiv(row[1], row[0]), num.N(-1)
		near := below
		if a.RoundDiv(row[1], row[0]) != below {
			near, side = a.Add(below, 1), 1
		}
		clear(out)
		out[0], out[1+v] = -side*near, side
		child := t.Clone()
		child.AddInequality(out)
		outcome := child.Branch(out, nodes)
		child.Free()
		if outcome == Found {
			return Found
		}
		verdict = max(verdict, outcome)
		clear(out)
		out[0], out[1+v] = a.Add(side*near, -1), -side
		t.AddInequality(out)
	}
	return verdict
}

// Concentrate makes all but one of row's entries in the given columns zero, by Euclid's algorithm
// on whole columns of the matrices, one of which holds the row. It returns the column that is left,
// or -1 if all were zero. The change of variables is unimodular.
func Concentrate(a *num.Arith, row num.Row, columns []int, matrices ...*num.Matrix) int {
	for {
		least, count := -1, 0
		for _, c := range columns {
			if row[c] != 0 {
				count++
				if least < 0 || !a.Less(row[least].Abs(), row[c].Abs()) {
					least = c
				}
			}
		}
		if count <= 1 {
			return least
		}
		for _, c := range columns {
			if c != least && row[c] != 0 {
				factor := -a.RoundDiv(row[c], row[least].Abs()) * row[least].Sign()
				for _, m := range matrices {
					a.Charge(1 + m.Rows/4)
					a.AddColumn(m, c, factor, least)
				}
			}
		}
	}
}

// lattice is a system over new variables y, with the old ones given by origin * (1, y).
type lattice struct {
	pool             *Pool
	eq, ineq, origin num.Matrix
}

// IntegerPoint returns 1 and then an integer solution of the constraints, or nil.
func (p *Pool) IntegerPoint(eq, ineq *num.Matrix) num.Row {
	l := lattice{pool: p}
	l.eq.Set(eq)
	l.ineq.Set(ineq)
	l.origin.Reset(ineq.Cols)
	for i := range ineq.Cols {
		l.origin.Grow()[i] = 1
	}
	p.Charge(10 + (len(eq.Data)+len(ineq.Data)+len(l.origin.Data))/8)
	y := l.solve()
	if y == nil {
		return nil
	}
	x := make(num.Row, l.origin.Rows)
	for i := range x {
		x[i] = p.Dot(l.origin.Row(i), y)
	}
	return x
}

func (l *lattice) columns(first int) []int {
	var list []int
	for c := first; c < l.ineq.Cols; c++ {
		list = append(list, c)
	}
	return list
}

// fix gives variable c a value and removes it.
func (l *lattice) fix(c int, value num.N) {
	for _, m := range []*num.Matrix{&l.eq, &l.ineq, &l.origin} {
		l.pool.AddColumn(m, 0, value, c)
		m.DeleteColumn(c)
	}
}

func (l *lattice) removeEqualities() bool {
	a := &l.pool.Arith
	for ; l.eq.Rows > 0; l.eq.Truncate(l.eq.Rows - 1) {
		row := l.eq.Row(l.eq.Rows - 1)
		c := Concentrate(a, row, l.columns(1), &l.eq, &l.ineq, &l.origin)
		switch {
		case c < 0 && row[0] != 0, c >= 0 && a.Mod(row[0], row[c].Abs()) != 0:
			return false
		case c >= 0:
			l.fix(c, -a.FloorDiv(row[0], row[c].Abs())*row[c].Sign())
		}
	}
	return true
}

func (l *lattice) solve() num.Row {
	if !l.removeEqualities() {
		return nil
	}
	for i := range l.ineq.Rows {
		if g := l.pool.Content(l.ineq.Row(i)[1:]); g > 1 {
			l.pool.Divide(l.ineq.Row(i), g)
		}
	}
	t := l.pool.NewTableau(&l.eq, &l.ineq)
	defer t.Free()
	if t.empty {
		return nil
	}
	point := make(num.Row, l.ineq.Cols)
	bounded, ray := num.Matrix{Cols: l.ineq.Cols}, make(num.Row, l.ineq.Cols)
	var widths []num.N
	for i := range l.ineq.Rows {
		if t.IntegerVertex(point) {
			return point
		}
		row := l.ineq.Row(i)
		width, ok := l.gap(i)
		if !ok {
			width, ok = t.UpperBound(row)
		}
		switch {
		case !ok:
			t.Ray(point)
			l.pool.Reduce(point)
			l.pool.AddMul(ray, 1, point)
		case row[1:].IsZero():
		case width == 0:
			l.eq.Append(row)
		default:
			bounded.Append(row)
			widths = append(widths, width)
		}
	}
	switch {
	case l.eq.Rows > 0:
		return l.solve()
	case t.IntegerVertex(point):
		return point
	case !ray.IsZero():
		return l.push(l.pool.IntegerPoint(&l.eq, &bounded), ray)
	}
	l.ineq = bounded
	return l.scan(widths)
}

// gap returns the bound that an opposite row puts on row i, if that is so small that it cannot be
// far from the maximum. Floors have such rows.
func (l *lattice) gap(i int) (num.N, bool) {
	l.pool.Charge(1 + l.ineq.Rows/4)
	row := l.ineq.Row(i)
	for j := range l.ineq.Rows {
		if other := l.ineq.Row(j); row[1:].IsOpposite(other[1:]) {
			gap := l.pool.Add(row[0], other[0])
			return gap, gap < 64
		}
	}
	return 0, false
}

// push moves a point along the ray until it satisfies all rows.
func (l *lattice) push(point, ray num.Row) num.Row {
	a := &l.pool.Arith
	a.Reduce(ray)
	for i := 0; i < l.ineq.Rows && point != nil; i++ {
		if value := a.Dot(l.ineq.Row(i), point); value < 0 {
			a.AddMul(point, a.CeilDiv(-value, a.Dot(l.ineq.Row(i), ray)), ray)
		}
	}
	return point
}

// nodesAfterReduction is how long Branch may try in a reduced basis, where it does well, before
// each slice gets a basis of its own.
const nodesAfterReduction = 100

// scan tries each value of the thinnest direction, from the middle outward.
func (l *lattice) scan(widths []num.N) num.Row {
	a := &l.pool.Arith
	if l.rank() < l.ineq.Cols-1 {
		l.removeLines()
	}
	l.reduceBasis(widths)
	t := l.pool.NewTableau(&l.eq, &l.ineq)
	defer t.Free()
	point, nodes, trial := make(num.Row, l.ineq.Cols), nodesAfterReduction, t.Clone()
	defer trial.Free()
	switch trial.Branch(point, &nodes) {
	case Found:
		return point
	case NoPoint:
		return nil
	case Undecided:
	}
	last := l.eq.Grow()
	last[len(last)-1] = 1
	low, _ := t.LowerBound(last)
	high, _ := t.UpperBound(last)
	up := a.CeilDiv(a.Add(low, high), 2)
	for down := a.Add(up, -1); !a.Less(high, up) || !a.Less(down, low); up, down = a.Add(up, 1), a.Add(down, -1) {
		for _, value := range []num.N{up, down} {
			if a.Less(value, low) || a.Less(high, value) {
				continue
			}
			last[0] = -value
			if point := l.pool.IntegerPoint(&l.eq, &l.ineq); point != nil {
				return point
			}
		}
	}
	return nil
}

func (l *lattice) rank() int {
	var m num.Matrix
	m.Set(&l.ineq)
	rank := 0
	for m.Rows > 0 && rank < m.Cols-1 {
		row := m.Row(m.Rows - 1)
		m.Truncate(m.Rows - 1)
		l.pool.Charge(1 + m.Rows)
		if l.pool.Reduce(row[1:]); row.Last() > 0 {
			row[0] = 0
			l.pool.EliminateColumn(&m, row, row.Last())
			rank++
		}
	}
	return rank
}

// removeLines drops the directions along which no row changes.
func (l *lattice) removeLines() {
	rest := l.columns(1)
	for i := range l.ineq.Rows {
		c := Concentrate(&l.pool.Arith, l.ineq.Row(i), rest, &l.ineq, &l.origin)
		rest = slices.DeleteFunc(rest, func(other int) bool { return other == c })
	}
	for _, c := range slices.Backward(rest) {
		l.fix(c, 0)
	}
}
