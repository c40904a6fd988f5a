package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/lp"
	"github.com/jscop/jscop/isl/internal/num"
)

// This file is parametric integer programming: the dual simplex method of lp.Lex, with constants
// that are affine in the columns of a region. Where the sign of such a constant varies, the region
// splits, and each side goes on with its own tableau. A cut needs the remainder of such a constant,
// for which the region gains a floor.
//
// Unknowns may be negative, so each starts at -M, where M is larger than, and divisible by, any
// number. The tail of a row is its coefficient of M and then a row of the region.

type parametric struct {
	e         *Engine
	p         *problem
	maxLocals int // of a region; with more, the attempt is given up
	cutsLeft  int
}

func (s *parametric) gaveUp() bool { return s.cutsLeft < 0 }

// solveByCuts consumes r, and appends its parts. The problem has inequalities only, and ordered
// unknowns. If it needs more cuts or floors than it is allowed, the parts are worthless.
func (s *parametric) solveByCuts(parts []*region, r *region) []*region {
	e, p := s.e, s.p
	defer e.Release(e.Mark())
	l := e.NewLex(p.unknowns, 1+r.width())
	for v := range l.Vars {
		l.Tail(v)[0] = -1
	}
	tail := e.Scratch(1 + r.width())
	for i := range p.ineq.Rows {
		row := p.ineq.Row(i)
		tail[1] = row[0]
		copy(tail[2:], row[1+p.unknowns:])
		l.Add(row[1:1+p.unknowns], tail)
	}
	return s.solve(parts, r, l, nil)
}

// orderUnknowns changes the unknowns so that their lexicographic order is that of the objectives:
// the objectives become lower triangular, with positive pivots.
func (e *Engine) orderUnknowns(p *problem) {
	var buffer [16]int
	rest := buffer[:0]
	for j := 1; j <= p.unknowns; j++ {
		rest = append(rest, j)
	}
	for i := 0; i < p.objectives.Rows && len(rest) > 0; i++ {
		row := p.objectives.Row(i)
		column := lp.Concentrate(&e.Arith, row, rest, &p.ineq, &p.objectives)
		if column < 0 {
			continue
		}
		negative := row[column] < 0
		for _, m := range [...]*num.Matrix{&p.ineq, &p.objectives} {
			if negative {
				m.NegateColumn(column)
			}
			m.SwapColumns(column, rest[0])
		}
		rest = rest[1:]
	}
}

// solve consumes r and l. The flags tell which rows are known not to be negative.
func (s *parametric) solve(parts []*region, r *region, l *lp.Lex, flags []bool) []*region {
	e := s.e
	var buffer [32]bool
	settled := append(buffer[:0], flags...)
	for !s.gaveUp() {
		settled = append(settled, make([]bool, l.Rows-len(settled))...)
		row, varies := s.violated(r, l, settled)
		if varies {
			return s.split(parts, r, l, settled, row)
		}
		if row < 0 {
			v := s.fractional(l)
			if v < 0 {
				s.record(r, l)
				break
			}
			row = s.cut(r, l, v)
			if s.cutsLeft--; r.Locals() > s.maxLocals {
				s.cutsLeft = -1
			}
			if row < 0 {
				continue
			}
			if settled = append(settled, false); !l.CanRise(row) {
				continue // a condition of divisibility, which violated treats like any other
			}
		}
		column := l.Entering(row)
		if column == 0 {
			r.solved = false
			break
		}
		// The entering column grows, so only rows that fall with it can become negative.
		for i := l.Vars; i < l.Rows; i++ {
			settled[i] = settled[i] && l.At(i, column) >= 0
		}
		e.Charge(1)
		l.Pivot(row, column)
		settled[row] = true
	}
	l.Free()
	return append(parts, r)
}

// violated returns a row that is negative throughout r, or else one whose sign varies, or else -1.
func (s *parametric) violated(r *region, l *lp.Lex, settled []bool) (row int, varies bool) {
	s.e.Charge(1 + l.Rows/2)
	for i := l.Vars; i < l.Rows; i++ {
		if settled[i] {
			continue
		}
		switch tail := l.Tail(i); {
		case tail[0] < 0, tail[0] == 0 && tail[1] < 0 && tail[2:].IsZero():
			return i, false
		case tail[0] > 0, tail[2:].IsZero():
			settled[i] = true
		}
	}
	row = -1
	for i := l.Vars; i < l.Rows; i++ {
		if settled[i] {
			continue
		}
		value := l.Tail(i)[1:]
		if settled[i] = r.implies(value); settled[i] {
			continue
		}
		if !r.allows(value) {
			return i, false
		}
		// Where a row that cannot rise is negative there is no solution, so it splits best.
		if row < 0 || l.CanRise(row) && !l.CanRise(i) {
			row = i
		}
	}
	return row, row >= 0
}

// split solves on both sides of a row's sign, and joins them again if their answers agree.
func (s *parametric) split(parts []*region, r *region, l *lp.Lex, settled []bool, row int) []*region {
	e := s.e
	start, before := len(parts), r.checkpoint()
	mark := e.Mark()
	negative := r.with(e.shifted(-1, l.Tail(row)[1:], -1))
	e.Release(mark)
	r.add(l.Tail(row)[1:])
	if l.CanRise(row) {
		parts = s.solve(parts, negative, l.Clone(), settled)
	} else {
		negative.solved = false
		parts = append(parts, negative)
	}
	settled[row] = true
	parts = s.solve(parts, r, l, settled)
	if s.gaveUp() || len(parts) != start+2 || !sameAnswer(parts[start], parts[start+1], r.column(before.locals)) {
		return parts
	}
	parts[start+1].free()
	joined := parts[start]
	solved := joined.solved
	if joined.revert(before).solved = solved; solved {
		joined.values.Narrow(joined.width())
	}
	return parts[:start+1]
}

// sameAnswer reports whether two parts have equal outcomes, in terms of their first columns.
func sameAnswer(r, s *region, width int) bool {
	if !r.solved || !s.solved {
		return r.solved == s.solved
	}
	for i := range r.values.Rows {
		x, y := r.values.Row(i), s.values.Row(i)
		if !slices.Equal(x[:width], y[:width]) || !x[width:].IsZero() || !y[width:].IsZero() {
			return false
		}
	}
	return true
}

// fractional returns the first unknown that is not plainly an integer, or -1.
func (s *parametric) fractional(l *lp.Lex) int {
	for v := range l.Vars {
		if d := l.At(v, 0); d != 1 && slices.ContainsFunc(l.Tail(v)[1:], func(x num.N) bool { return x != 0 && s.e.Mod(x, d) != 0 }) {
			return v
		}
	}
	return -1
}

// cut adds Gomory's cut for unknown v and returns its row, which is nowhere positive. If v turns
// out to be an integer throughout r, it makes that plain instead, and returns -1.
func (s *parametric) cut(r *region, l *lp.Lex, v int) int {
	e, d := s.e, l.At(v, 0)
	defer e.Release(e.Mark())
	negated := e.shifted(-1, l.Tail(v)[1:], 0)
	quotient := r.floor(negated, d)
	l.Widen(2 + l.Columns + r.width())
	remainder := e.ScratchCopy(negated, r.width())
	e.AddMul(remainder, -d, quotient)
	if !r.allows(e.shifted(1, remainder, -1)) {
		e.AddMul(l.Tail(v)[1:], 1, remainder)
		return -1
	}
	row := l.AddCut(v)
	e.AddMul(l.Tail(row)[1:], -1, remainder)
	return row
}

// record marks r as solved, with the objectives at the current point.
func (s *parametric) record(r *region, l *lp.Lex) {
	e, p := s.e, s.p
	defer e.Release(e.Mark())
	r.solved = true
	r.values.Reset(r.width())
	for i := range p.objectives.Rows {
		objective := p.objectives.Row(i)
		value := r.values.Append(e.knownPart(p, objective))
		for v, x := range objective[1 : 1+p.unknowns] {
			if x == 0 {
				continue
			}
			if l.Tail(v)[0] != 0 {
				panic(Unbounded{})
			}
			unknown := e.ScratchCopy(l.Tail(v)[1:], r.width())
			if d := l.At(v, 0); d != 1 {
				e.Divide(unknown, d)
			}
			e.AddMul(value, x, unknown)
		}
	}
}
