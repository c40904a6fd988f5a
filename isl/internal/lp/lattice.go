package lp

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// This file is the search for an integer point that always stops:
//
//  1. Equalities are removed by a unimodular change of variables.
//  2. The basis is reduced by a guess at the polyhedron's shape. Rounding then often finds a point.
//  3. Rows without a maximum are set aside. Some ray increases them all and leaves the other rows
//     constant, so a solution of the others can be pushed along it until it satisfies them too.
//  4. The rest is bounded. With each row divided by its maximum, the polytope is roughly a ball, so
//     after LLL reduction of the columns the last variable has few values (Lenstra, 1983). Each of
//     them is tried in turn.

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
	gaps := l.gaps()
	l.reduceByGaps(gaps)
	t := l.pool.NewTableau(&l.eq, &l.ineq)
	defer t.Free()
	point := make(num.Row, l.ineq.Cols)
	if point, settled := l.attempt(t, point, nodesAfterGuess); settled {
		return point
	}
	bounded, ray := num.Matrix{Cols: l.ineq.Cols}, make(num.Row, l.ineq.Cols)
	var widths []num.N
	for i := range l.ineq.Rows {
		if t.IntegerVertex(point) {
			return point
		}
		row := l.ineq.Row(i)
		width, ok := gaps[i], true
		if width < 0 || width > maxTrustedGap {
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

// maxTrustedGap is so small that a row's maximum cannot be far below it. Floors have such gaps.
const maxTrustedGap = 64

// gaps returns for each row the bound that opposite rows put on it, or a negative number.
func (l *lattice) gaps() num.Row {
	l.pool.Charge(l.ineq.Rows * (1 + l.ineq.Rows/4))
	gaps := slices.Repeat(num.Row{-1}, l.ineq.Rows)
	for i := range gaps {
		row := l.ineq.Row(i)
		for j := range gaps {
			if other := l.ineq.Row(j); row[1:].IsOpposite(other[1:]) {
				if gap := l.pool.Add(row[0], other[0]); gaps[i] < 0 || l.pool.Less(gap, gaps[i]) {
					gaps[i] = gap
				}
			}
		}
	}
	return gaps
}

// reduceByGaps reduces the basis as if the gaps were the widths, and the old variables had a wide
// range. That takes no linear program, and is usually near the truth.
func (l *lattice) reduceByGaps(gaps num.Row) {
	var rows []num.Row
	var widths num.Row
	widest := num.N(maxTrustedGap)
	for i, gap := range gaps {
		if row := l.ineq.Row(i); gap >= 0 && row[max(row.Last(), 0)] > 0 {
			rows, widths = append(rows, row), append(widths, l.pool.Add(gap, 1))
			if l.pool.Less(widest, gap) {
				widest = gap
			}
		}
	}
	for i := 1; i < l.origin.Rows; i++ {
		rows, widths = append(rows, l.origin.Row(i)), append(widths, widest)
	}
	l.reduceBasis(rows, widths)
}

// attempt rounds the point of t, and then branches for a while. Unless it returns settled, it has
// learned nothing.
func (l *lattice) attempt(t *Tableau, point num.Row, nodes int) (found num.Row, settled bool) {
	if t.empty {
		return nil, true
	}
	if t.RoundInward(point, &l.ineq, nil); l.pool.Holds(&l.eq, &l.ineq, point) {
		return point, true
	}
	trial := t.Clone()
	defer trial.Free()
	verdict := trial.Branch(point, &nodes)
	if verdict != Found {
		point = nil
	}
	return point, verdict != Undecided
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

// How many nodes Branch may try in a basis that is reduced by the gaps, and by the true widths,
// before each slice gets a basis of its own.
const (
	nodesAfterGuess     = 6
	nodesAfterReduction = 100
)

// scan tries each value of the thinnest direction, from the middle outward.
func (l *lattice) scan(widths []num.N) num.Row {
	a := &l.pool.Arith
	if l.rank() < l.ineq.Cols-1 {
		l.removeLines()
	}
	rows := make([]num.Row, len(widths))
	for i := range rows {
		rows[i] = l.ineq.Row(i)
	}
	l.reduceBasis(rows, widths)
	t := l.pool.NewTableau(&l.eq, &l.ineq)
	defer t.Free()
	if point, settled := l.attempt(t, make(num.Row, l.ineq.Cols), nodesAfterReduction); settled {
		return point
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
