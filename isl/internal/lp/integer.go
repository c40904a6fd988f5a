package lp

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// This file finds integer points near a tableau's point. Rounding and a few branches settle nearly
// every question that a compiler asks, but need not stop on an unbounded or thin polyhedron. The
// search in lattice.go does.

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

// RoundInward is like Round, but first steps away from each constraint that the point lies on, as
// far as rounding can bring it back (Bromberger and Weidenbach, "Fast cube tests", 2016). That
// finds an integer point of any roomy polyhedron. The matrices hold the inequalities, in order.
func (t *Tableau) RoundInward(out num.Row, ineq, more *num.Matrix) {
	a := &t.pool.Arith
	defer a.Release(a.Mark())
	a.Charge(len(t.place) * rowSteps(t.m.Cols))
	steps := a.Scratch(t.m.Cols)
	steps[1] = 1
	for j, owner := range t.colOwner {
		from, i := ineq, int(owner-firstSlack)
		if i < 0 {
			continue
		}
		if i >= ineq.Rows {
			from, i = more, i-ineq.Rows
		}
		for _, x := range from.Row(i)[1:] {
			steps[j] = a.Add(steps[j], x.Abs())
		}
		steps[j] = a.FloorDiv(steps[j], 2)
	}
	clear(out)
	out[0] = 1
	for v, at := range t.place {
		if at >= 0 {
			row := t.m.Row(int(at))
			out[1+v] = a.RoundDiv(a.Dot(row[1:], steps[1:]), row[0])
		}
	}
}

// Holds reports whether the point, which starts with 1, satisfies the constraints.
func (p *Pool) Holds(eq, ineq *num.Matrix, point num.Row) bool {
	for i := range eq.Rows {
		if p.Dot(eq.Row(i), point) != 0 {
			return false
		}
	}
	for i := range ineq.Rows {
		if p.Dot(ineq.Row(i), point) < 0 {
			return false
		}
	}
	return true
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
