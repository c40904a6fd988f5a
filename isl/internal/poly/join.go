package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// Part is a union whose variables are to be renumbered: variable i goes to Places[i]. A place at
// or beyond the number of variables of the result is projected out, by making it a bare local.
type Part struct {
	Conjs  []*Conj
	Places []int
}

// hidden returns the number of places that are projected out.
func (p Part) hidden(vars int) int {
	end := vars
	for _, place := range p.Places {
		end = max(end, place+1)
	}
	return end - vars
}

// place adds the constraints of c to the draft d. The locals of c become those of d from first on.
func (e *Engine) place(d, c *Conj, places []int, first int) {
	e.Charge(1 + (c.NumRows()+c.Locals())*(1+d.width()/16))
	column := d.column(first)
	for i := range c.eq.Rows {
		scatter(d.eq.Grow(), c.eq.Row(i), places, column)
	}
	for i := range c.ineq.Rows {
		scatter(d.ineq.Grow(), c.ineq.Row(i), places, column)
	}
	for k := range c.Locals() {
		def := d.defs.Row(first + k)
		if scatter(def, c.defs.Row(k), places, column); d.usesBareLocal(def) {
			e.forget(d, first+k)
		}
	}
}

// settle is simplify for a draft whose eliminations may add many redundant rows. Dropping those can
// free further locals.
func (e *Engine) settle(d *Conj) bool {
	for e.simplify(d) {
		if !e.grew {
			return true
		}
		count := d.ineq.Rows
		if !e.dropRedundant(d) {
			break
		}
		if d.ineq.Rows == count || d.Locals() == 0 {
			return true
		}
	}
	return false
}

// finish consumes the draft d, and appends its normal form unless it is empty. The hints are
// points that may be in it.
func (e *Engine) finish(conjs []*Conj, d *Conj, hints ...num.Row) []*Conj {
	if e.settle(d) {
		for _, hint := range hints {
			if !d.hasSample() && e.plainlyContains(d, hint) {
				d.setSample(hint)
			}
		}
		if e.findSample(d) {
			conjs = append(conjs, e.freeze(d))
		}
	}
	e.drafts.Put(d)
	return conjs
}

// Project returns a over the given number of variables.
func (e *Engine) Project(vars int, a Part) []*Conj {
	hidden := a.hidden(vars)
	result := make([]*Conj, 0, len(a.Conjs))
	for _, c := range a.Conjs {
		d := e.draft(vars, hidden+c.Locals())
		e.place(d, c, a.Places, hidden)
		if c.hasSample() {
			mark := e.Mark()
			point := e.Scratch(d.width())
			scatter(point, c.sample, a.Places, 0)
			d.setSample(point)
			e.Release(mark)
		}
		result = e.finishProjection(result, d)
	}
	return e.distinct(result)
}

// finishProjection is finish without the search for a point, since projection loses none.
func (e *Engine) finishProjection(conjs []*Conj, d *Conj) []*Conj {
	if e.settle(d) {
		conjs = append(conjs, e.freeze(d))
	}
	e.drafts.Put(d)
	return conjs
}

// distinct removes repeated conjunctions in place.
func (e *Engine) distinct(conjs []*Conj) []*Conj {
	const limit = 256 // beyond it the comparisons would cost more than the operation
	if len(conjs) > limit {
		return conjs
	}
	kept := conjs[:0]
	for _, c := range conjs {
		e.Charge(len(kept) / 2)
		if !slices.ContainsFunc(kept, c.plainEqual) {
			kept = append(kept, c)
		}
	}
	return kept
}

// Join returns the intersection of a and b, over the given number of variables. No conjunction of
// the result is empty.
func (e *Engine) Join(vars int, a, b Part) []*Conj {
	hidden := max(a.hidden(vars), b.hidden(vars))
	var result []*Conj
	for _, x := range a.Conjs {
		for _, y := range b.Conjs {
			d := e.draft(vars, hidden+x.Locals()+y.Locals())
			e.place(d, x, a.Places, hidden)
			e.place(d, y, b.Places, hidden+x.Locals())
			mark := e.Mark()
			var hint num.Row
			if x.hasSample() && y.hasSample() {
				hint = e.Scratch(d.width())
				scatter(hint, y.sample, b.Places, 0)
				scatter(hint, x.sample, a.Places, 0)
			}
			result = e.finish(result, d, hint)
			e.Release(mark)
		}
	}
	return e.distinct(result)
}

// identity appends the places 0 to n-1.
func identity(places []int, n int) []int {
	for i := range n {
		places = append(places, i)
	}
	return places
}

// Intersect is Join for operands over the same variables.
func (e *Engine) Intersect(a, b []*Conj) []*Conj {
	if len(a) == 0 {
		return nil
	}
	var buffer [32]int
	places := identity(buffer[:0], a[0].vars)
	return e.Join(len(places), Part{a, places}, Part{b, places})
}

// Deltas replaces the last 2n variables x and y by y - x.
func (e *Engine) Deltas(conjs []*Conj, n int) []*Conj {
	var result []*Conj
	var buffer [32]int
	for _, c := range conjs {
		vars := c.vars - n
		places := identity(buffer[:0], c.vars)
		for i := vars - n; i < vars; i++ {
			places[i], places[i+n] = i+n, i
		}
		d := e.draft(vars, n+c.Locals())
		e.place(d, c, places, n)
		for k := range d.Locals() {
			e.forget(d, k)
		}
		if c.hasSample() {
			d.setSample(c.sample)
		}
		for j := 1 + vars - n; j <= vars; j++ {
			e.addColumn(d, j+n, 1, j) // y is x plus the difference
			if c.hasSample() {
				d.sample[j] = e.Add(c.sample[j+n], -c.sample[j])
			}
		}
		result = e.finishProjection(result, d)
	}
	return e.distinct(result)
}

// Duplicate adds n variables, which equal those from first on.
func (e *Engine) Duplicate(conjs []*Conj, first, n int) []*Conj {
	var result []*Conj
	var buffer [32]int
	for _, c := range conjs {
		d := e.draft(c.vars+n, c.Locals())
		e.place(d, c, identity(buffer[:0], c.vars), 0)
		for i := range n {
			row := d.eq.Grow()
			row[1+first+i], row[1+c.vars+i] = -1, 1
		}
		if c.hasSample() {
			d.sample = append(append(d.sample, c.sample...), c.sample[1+first:][:n]...)
		}
		result = e.finishProjection(result, d)
	}
	return result
}

// A graph is a conjunction whose last variables have become values: affine rows over the others
// and the locals. A schedule's many outputs then cost no columns.
type graph struct {
	*Conj  // a draft, whose locals are all bare
	values num.Matrix
}

// graphOf turns the variables of the normal c from kept on into values.
func (e *Engine) graphOf(c *Conj, kept int) graph {
	defer e.Release(e.Mark())
	solvedBy := e.Scratch(c.width()) // 1 + the equality that gives the column's value
	count := 0
	for i := range c.eq.Rows {
		if last := c.eq.Row(i).Last(); last > kept && c.eq.At(i, last) == 1 {
			solvedBy[last] = num.N(1 + i)
			count++
		}
	}
	var buffer [32]int
	columns := buffer[:0]
	for j, by := range solvedBy {
		if by == 0 {
			columns = append(columns, j)
		}
	}
	gather := func(m *num.Matrix, from num.Row, sign num.N) {
		row := m.Grow()
		for j, column := range columns {
			row[j] = sign * from[column]
		}
	}
	e.Charge(2 + c.NumRows() + c.vars)
	g := graph{Conj: e.draft(kept, len(columns)-1-kept)}
	g.values = num.Matrix{Data: make([]num.N, 0, (c.vars-kept)*len(columns)), Cols: len(columns)}
	for j := 1 + kept; j <= c.vars; j++ {
		if by := solvedBy[j]; by != 0 {
			gather(&g.values, c.eq.Row(int(by-1)), -1)
		} else {
			g.values.Grow()[slices.Index(columns, j)] = 1
		}
	}
	for i := range c.eq.Rows {
		if solvedBy[c.eq.Row(i).Last()] == 0 {
			gather(&g.eq, c.eq.Row(i), 1)
		}
	}
	for i := range c.ineq.Rows {
		gather(&g.ineq, c.ineq.Row(i), 1)
	}
	return g
}

// eachPair calls visit for each pair of conjunctions of a and b, with their intersection over the
// given variables, and the differences b - a of their last n variables, whose places do not count.
func (e *Engine) eachPair(vars, n int, a, b Part, visit func(both *Conj, differences *num.Matrix) bool) bool {
	graphs := func(p Part) []graph {
		var list []graph
		for _, c := range e.Simplify(p.Conjs) {
			list = append(list, e.graphOf(c, c.vars-n))
		}
		return list
	}
	left, right := graphs(a), graphs(b)
	both := e.draft(0, 0)
	defer func() {
		for _, g := range append(left, right...) {
			e.drafts.Put(g.Conj)
		}
		e.drafts.Put(both)
	}()
	for _, x := range left {
		for _, y := range right {
			both.reset(vars, x.Locals()+y.Locals())
			e.place(both, x.Conj, a.Places[:x.vars], 0)
			e.place(both, y.Conj, b.Places[:y.vars], x.Locals())
			mark := e.Mark()
			differences := num.Matrix{Data: e.Scratch(n * both.width()), Rows: n, Cols: both.width()}
			for i := range n {
				row := e.Scratch(both.width())
				scatter(row, x.values.Row(i), a.Places[:x.vars], both.column(0))
				scatter(differences.Row(i), y.values.Row(i), b.Places[:y.vars], both.column(x.Locals()))
				e.AddMul(differences.Row(i), -1, row)
			}
			going := visit(both, &differences)
			e.Release(mark)
			if !going {
				return false
			}
		}
	}
	return true
}

// Order is a lexicographic comparison. The zero value is "less than".
type Order struct{ Greater, OrEqual bool }

// LexOrder returns the points at which the last n variables of a and of b, which are projected
// out, can be in the given order.
func (e *Engine) LexOrder(vars, n int, order Order, a, b Part) []*Conj {
	var result []*Conj
	e.eachPair(vars, n, a, b, func(both *Conj, differences *num.Matrix) bool {
		for i := range n {
			row := differences.Row(i)
			if order.Greater {
				row.Negate()
			}
			constant := row[1:].IsZero()
			if !constant || row[0] > 0 {
				d := e.draftOf(both)
				d.ineq.Append(e.shifted(1, row, -1))
				result = e.finish(result, d)
			}
			if constant && row[0] != 0 {
				return true
			}
			if !constant {
				both.eq.Append(row)
			}
		}
		if order.OrEqual {
			result = e.finish(result, e.draftOf(both))
		}
		return true
	})
	return result
}

// IsSingleValued reports whether the other variables determine the last n.
func (e *Engine) IsSingleValued(conjs []*Conj, n int) bool {
	if len(conjs) == 0 {
		return true
	}
	part := Part{conjs, identity(nil, conjs[0].vars)}
	return e.eachPair(conjs[0].vars-n, n, part, part, func(both *Conj, differences *num.Matrix) bool {
		r := e.newRegion(both)
		defer r.free()
		for i := range n {
			if !r.implies(differences.Row(i)) { // the opposite sign shows with the pair reversed
				return false
			}
			r.addEquality(differences.Row(i))
		}
		return true
	})
}
