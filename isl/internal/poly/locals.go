package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// This file keeps locals few and recognizable. A floor has many spellings, and unless equal ones
// look alike they pile up with every operation.

// define makes the bare local of the given column known, as the floor that the row of c bounds it
// by. The local moves to the end, behind all that its definition may mention.
func (e *Engine) define(c *Conj, column int, row num.Row) {
	c.defs.Delete(column - c.column(0))
	if def := c.defs.Append(row); def[column] > 0 {
		def.Negate()
	}
	e.Charge(1 + c.NumRows()/2)
	for _, m := range c.matrices() {
		m.MoveColumnLast(column)
	}
}

// pinned returns the row of the pair that defines the column as a floor, if the pair leaves room
// for at most one of its values.
func (e *Engine) pinned(ineq *num.Matrix, p rowPair, column int) (num.Row, bool) {
	row := ineq.Row(p.first)
	if row[column] > 0 {
		row = ineq.Row(p.second)
	}
	return row, e.Less(p.gap, -row[column])
}

// defineLocal looks for a bare local that two opposite rows pin to a floor.
func (e *Engine) defineLocal(c *Conj) bool {
	for _, p := range e.pairs {
		column, count := 0, 0
		for k, x := range c.ineq.Row(p.first)[c.column(0):] {
			if x != 0 && c.denominator(k) == 0 {
				column, count = c.column(k), count+1
			}
		}
		if count != 1 {
			continue
		}
		if row, ok := e.pinned(&c.ineq, p, column); ok {
			e.define(c, column, row)
			return true
		}
	}
	return false
}

func (e *Engine) addColumn(c *Conj, to int, factor num.N, from int) {
	e.Charge(1 + c.NumRows()/8)
	for _, m := range c.matrices() {
		e.AddColumn(m, to, factor, from)
	}
}

// reduceDefinitions cancels common factors in each floor(f/d), moves multiples of d out of it, and
// makes its first coefficient positive. It reports whether the equalities need solving again, since
// a local turned out to be affine or to repeat an earlier one.
func (e *Engine) reduceDefinitions(c *Conj) bool {
	defer e.Release(e.Mark())
	for k := range c.Locals() {
		if c.denominator(k) == 0 {
			continue
		}
		e.Charge(2 + k/4)
		def, column := c.defs.Row(k), c.column(k)
		if g := e.Content(def[1:]); g > 1 {
			e.Divide(def, g)
		}
		d := c.denominator(k)
		if d == 1 {
			c.eq.Append(def)
			return true
		}
		e.shiftFloor(c, k)
		if first := slices.IndexFunc(def[1:], func(x num.N) bool { return x != 0 }); def[1+first] < 0 && !c.eq.Uses(column) {
			// floor(f/d) = -floor((d - 1 - f)/d)
			for _, m := range c.matrices() {
				m.NegateColumn(column)
			}
			e.negate(def)
			def[0] = e.Add(def[0], d)
			e.shiftFloor(c, k)
		}
		for j := range k {
			if f, other := c.Definition(j); other == d && slices.Equal(f, def[:len(f)]) && def[len(f):column].IsZero() {
				same := e.Scratch(c.width())
				same[c.column(j)], same[column] = -1, 1
				clear(def)
				for _, m := range c.matrices() {
					e.EliminateColumn(m, same, column)
				}
				return true
			}
		}
	}
	return false
}

// shiftFloor brings the coefficients of a definition into (-d/2, d/2], and its constant into [0, d).
func (e *Engine) shiftFloor(c *Conj, k int) {
	f, d := c.Definition(k)
	for j, x := range f {
		if shift := e.wholePart(j, x, d); shift != 0 {
			e.addColumn(c, j, shift, c.column(k))
		}
	}
}

// wholePart returns the multiple of d that leaves a floor, for the entry x in column j.
func (e *Engine) wholePart(j int, x, d num.N) num.N {
	switch {
	case x == 0 || x == 1:
		return 0
	case j == 0:
		return e.FloorDiv(x, d)
	}
	return e.RoundDiv(x, d)
}

// dropUnusedLocals removes the columns of locals that no constraint depends on.
func (e *Engine) dropUnusedLocals(c *Conj) {
	first := c.column(0)
	mark := e.Mark()
	used := e.Scratch(c.Locals())
	e.Release(mark)
	for _, m := range [...]*num.Matrix{&c.eq, &c.ineq} {
		for at := first; at < len(m.Data); at += m.Cols {
			for k, x := range m.Data[at : at+len(used)] {
				used[k] |= x
			}
		}
	}
	width := first
	for k, u := range slices.Backward(used) {
		if u == 0 {
			c.defs.Delete(k)
			continue
		}
		width++
		for j, x := range c.defs.Row(k)[first : first+k] {
			used[j] |= x
		}
	}
	if width == c.width() {
		return
	}
	e.Charge(1 + c.NumRows()/2)
	for _, m := range c.matrices() {
		to := 0
		for at := 0; at < len(m.Data); at += m.Cols {
			to += copy(m.Data[to:], m.Data[at:at+first])
			for k, x := range used {
				if x != 0 {
					m.Data[to] = m.Data[at+first+k]
					to++
				}
			}
		}
		m.Cols, m.Data = width, m.Data[:to]
	}
}

// maxEliminationRows limits the rows that simplify may reach by eliminating bare locals.
const maxEliminationRows = 80

// eliminateLocal removes the local that adds the fewest rows, among those for which
// Fourier-Motzkin elimination adds no integer point.
func (e *Engine) eliminateLocal(c *Conj) bool {
	best, bestGrowth := -1, 0
	for k := range c.Locals() {
		column := c.column(k)
		later := num.Matrix{Data: c.defs.Data[(k+1)*c.width():], Cols: c.width()}
		if c.eq.Uses(column) || later.Uses(column) {
			continue
		}
		growth, allowed := c.growth(column), maxEliminationRows-c.ineq.Rows
		if c.denominator(k) != 0 {
			allowed = 0
		}
		if (growth <= 0 || growth <= allowed) && (best < 0 || growth < bestGrowth) && e.eliminatesExactly(c, column) {
			best, bestGrowth = k, growth
		}
	}
	e.Charge(1 + c.Locals()*c.NumRows()/8)
	if best < 0 {
		return false
	}
	e.grew = e.grew || bestGrowth > 0
	e.fourierMotzkin(&c.ineq, c.column(best))
	clear(c.defs.Row(best))
	return true
}

// growth returns the number of inequalities that eliminating the column would add.
func (c *Conj) growth(column int) int {
	lower, upper := 0, 0
	for at := column; at < len(c.ineq.Data); at += c.ineq.Cols {
		if x := c.ineq.Data[at]; x > 0 {
			lower++
		} else if x < 0 {
			upper++
		}
	}
	return lower*upper - lower - upper
}

// eliminatesExactly reports whether each pair of bounds a*q >= L and b*q <= U has an integer q
// whenever it has a rational one. That is so if a or b is 1, or if a*U - b*L is a constant of at
// least (a-1)*(b-1) (Pugh's dark shadow).
func (e *Engine) eliminatesExactly(c *Conj, column int) bool {
	for i := range c.ineq.Rows {
		a := c.ineq.At(i, column)
		if a <= 1 {
			continue
		}
		for j := range c.ineq.Rows {
			b := -c.ineq.At(j, column)
			if b <= 1 {
				continue
			}
			// Rows have no common factor, so a constant combination means opposite rows.
			lower, upper := c.ineq.Row(i), c.ineq.Row(j)
			if a != b || !lower[1:].IsOpposite(upper[1:]) || e.Less(e.Add(lower[0], upper[0]), e.Add(a, -1)) {
				return false
			}
		}
	}
	return true
}

// fourierMotzkin replaces the rows that mention the column by their combinations without it.
func (e *Engine) fourierMotzkin(ineq *num.Matrix, column int) {
	count := ineq.Rows
	for i := range count {
		if ineq.At(i, column) <= 0 {
			continue
		}
		for j := range count {
			if ineq.At(j, column) < 0 {
				e.Charge(2 + ineq.Cols/2)
				e.Eliminate(ineq.Append(ineq.Row(i)), ineq.Row(j), column)
			}
		}
	}
	for i := count - 1; i >= 0; i-- {
		if ineq.At(i, column) != 0 {
			ineq.Remove(i)
		}
	}
}

// RemoveLocals eliminates all locals as if they were rational, which may add points.
func (e *Engine) RemoveLocals(conjs []*Conj) []*Conj {
	return e.rewrite(e.Simplify(conjs), func(c *Conj) bool { return c.Locals() > 0 }, func(d *Conj) bool {
		for d.Locals() > 0 {
			// The last local is in no other definition, and a stride is in its equality only.
			column := d.width() - 1
			for i := d.eq.Rows - 1; i >= 0; i-- {
				if d.eq.At(i, column) != 0 {
					d.eq.Remove(i)
				}
			}
			if !e.dropRedundant(d) {
				return false
			}
			e.fourierMotzkin(&d.ineq, column)
			clear(d.defs.Row(d.Locals() - 1))
			if !e.simplify(d) {
				return false
			}
		}
		return e.dropRedundant(d)
	})
}

// rewrite lets change work on a draft of each conjunction that is wanted, and drops those for
// which it returns false. It may add points, but not lose any.
func (e *Engine) rewrite(conjs []*Conj, wanted func(*Conj) bool, change func(*Conj) bool) []*Conj {
	result := make([]*Conj, 0, len(conjs))
	for _, c := range conjs {
		if wanted != nil && !wanted(c) {
			result = append(result, c)
			continue
		}
		d := e.draftOf(c)
		d.sample, d.normal = append(d.sample, c.sample...), c.normal
		if change(d) {
			result = append(result, e.freeze(d))
		}
		e.drafts.Put(d)
	}
	return result
}
