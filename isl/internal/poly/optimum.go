package poly

import "github.com/jscop/jscop/isl/internal/num"

// Piece is a function on a domain. The domain's locals are known, and the values are rows over
// its columns.
type Piece struct {
	Domain *Conj
	Values num.Matrix
	origin int // the conjunction that it is the optimum of
}

// LexOptimum returns the least or greatest value of the last n variables as a function of the
// others, in pieces with disjoint domains.
func (e *Engine) LexOptimum(conjs []*Conj, n int, greatest bool) []Piece {
	sign := num.N(1)
	if greatest {
		sign = -1
	}
	var pieces []Piece
	var buffer [8]*region
	for i, c := range conjs {
		mark := e.Mark()
		objectives := num.Matrix{Data: e.Scratch(n * c.width()), Rows: n, Cols: c.width()}
		for k := range n {
			objectives.Row(k)[1+c.vars-n+k] = sign
		}
		r := e.universeRegion(c.vars - n)
		for _, part := range e.partition(buffer[:0], r, e.pose(r, c, &objectives), solvedParts) {
			pieces = append(pieces, e.piece(part, &part.values, i))
		}
		e.Release(mark)
	}
	if len(conjs) > 1 {
		var best []Piece
		for _, p := range pieces {
			best = e.unbeaten(best, p, pieces)
		}
		pieces = best
	}
	for _, p := range pieces {
		e.Scale(p.Values.Data, sign)
	}
	return pieces
}

// piece consumes r.
func (e *Engine) piece(r *region, values *num.Matrix, origin int) Piece {
	r.setSample(r.point())
	r.normal = false
	p := Piece{Domain: e.freeze(&r.Conj), origin: origin}
	p.Values.Set(values)
	p.Values.Widen(r.width())
	r.free()
	return p
}

// unbeaten appends the parts of p on which no rival is less, and no earlier rival is equal.
func (e *Engine) unbeaten(result []Piece, p Piece, rivals []Piece) []Piece {
	whole := e.newRegion(p.Domain)
	parts := []*region{whole.clone()}
	for _, q := range rivals {
		if q.origin == p.origin || len(parts) == 0 || !e.overlaps(whole, q.Domain) {
			continue
		}
		var rest []*region
		for _, r := range parts {
			rest = e.withoutLess(rest, r, p, q)
		}
		parts = rest
	}
	whole.free()
	for _, r := range parts {
		result = append(result, e.piece(r, &p.Values, p.origin))
	}
	return result
}

// withoutLess consumes r, and appends its parts on which q does not beat p.
func (e *Engine) withoutLess(result []*region, r *region, p, q Piece) []*region {
	defer e.Release(e.Mark())
	before := r.checkpoint()
	tie := e.pose(r, q.Domain, &q.Values)
	defer e.problems.Put(tie)
	posed := r.checkpoint()
	parts := []*region{r}
	remove := func(extra num.Row) {
		var rest []*region
		for _, part := range parts {
			beaten := e.cloneProblem(tie)
			beaten.objectives.Truncate(0)
			beaten.ineq.Append(extra)
			rest = e.partition(rest, part, beaten, unsolvedParts)
		}
		parts = rest
	}
	tied := true
	for k := 0; k < p.Values.Rows && tied; k++ {
		lead := e.difference(p.Values.Row(k), tie.objectives.Row(k))
		constant := lead[1:].IsZero()
		if k == p.Values.Rows-1 && q.origin < p.origin {
			remove(lead)
			tied = false
		} else if !constant || lead[0] > 0 {
			remove(e.shifted(1, lead, -1))
		}
		if constant {
			tied = tied && lead[0] == 0
		} else {
			tie.eq.Append(lead)
		}
	}
	if tied && q.origin < p.origin {
		remove(e.Scratch(1))
	}
	if len(parts) == 1 && parts[0].checkpoint() == posed {
		parts[0].revert(before)
	}
	return append(result, parts...)
}

// Graph returns the pieces as conjunctions in which the values are further variables.
func (e *Engine) Graph(pieces []Piece) []*Conj {
	result := make([]*Conj, 0, len(pieces))
	var buffer [32]int
	for _, p := range pieces {
		c := p.Domain
		places := identity(buffer[:0], c.vars)
		d := e.draft(c.vars+p.Values.Rows, c.Locals())
		mark := e.Mark()
		point := e.ScratchCopy(c.sample, c.width())
		e.complete(c, point)
		d.sample = append(d.sample, c.sample...)
		for k := range p.Values.Rows {
			row := d.eq.Grow()
			scatter(row, p.Values.Row(k), places, d.column(0))
			row[1+c.vars+k] = -1
			d.sample = append(d.sample, e.Dot(p.Values.Row(k), point))
		}
		e.Release(mark)
		e.place(d, c, places, 0)
		result = e.finishProjection(result, d)
	}
	return result
}

// Minimum ends the Builder, and returns the least value of the form on its conjunction.
func (b Builder) Minimum(form num.Row) (value num.N, nonEmpty, bounded bool) {
	if b.e.plainlyContains(b.c, b.sample) {
		b.c.setSample(b.sample)
	}
	r := b.e.newRegion(b.c)
	b.e.drafts.Put(b.c)
	defer r.free()
	if r.isEmpty() {
		return 0, false, false
	}
	value, bounded = r.minimum(form)
	return value, true, bounded
}

// Sample returns the variables of some point. The caller must not change them.
func (e *Engine) Sample(conjs []*Conj) (num.Row, bool) {
	for _, c := range conjs {
		probe := *c
		if !c.hasSample() {
			probe.sample = nil
		}
		if e.findSample(&probe) {
			return probe.sample[1:], true
		}
	}
	return nil, false
}

// extent returns the least and greatest value of a column on the non-empty r.
func (r *region) extent(column int) (low, high num.N) {
	defer r.e.Release(r.e.Mark())
	form := r.e.Scratch(1 + column)
	form[column] = 1
	low, hasLow := r.minimum(form)
	form[column] = -1
	high, hasHigh := r.minimum(form)
	if !hasLow || !hasHigh {
		panic(Unbounded{})
	}
	return low, -high
}

// slice returns the part of r in which the column has the value, which may be empty.
func (r *region) slice(column int, value num.N) *region {
	defer r.e.Release(r.e.Mark())
	row := r.e.Scratch(1 + column)
	row[0], row[column] = -value, 1
	s := r.clone()
	s.addEquality(row)
	return s
}

// eachSlice calls visit for the non-empty slices of r along a column, in order, until it returns false.
func (r *region) eachSlice(column int, visit func(*region) bool) bool {
	e := r.e
	value, high := r.extent(column)
	for !e.Less(high, value) {
		s := r.slice(column, value)
		empty := s.isEmpty()
		going := empty || visit(s)
		s.free()
		if !going {
			return false
		}
		if value = e.Add(value, 1); empty { // jump the gap, which may be long
			mark := e.Mark()
			row := e.Scratch(1 + column)
			row[0], row[column] = -value, 1
			rest := r.with(row)
			value, _ = rest.extent(column)
			rest.free()
			e.Release(mark)
		}
	}
	return true
}

// isInterval reports whether no constraint ties the column to a later one. Once the earlier ones
// are fixed, its values are then consecutive, and all have the same slice.
func (c *Conj) isInterval(column int) bool {
	for _, m := range [...]*num.Matrix{&c.eq, &c.ineq} {
		for i := range m.Rows {
			if row := m.Row(i); row[column] != 0 && !row[column+1:].IsZero() {
				return false
			}
		}
	}
	return true
}

// Scan passes each point once to yield, until that returns false.
func (e *Engine) Scan(conjs []*Conj, yield func(num.Row) bool) {
	var scan func(r *region, column int) bool
	scan = func(r *region, column int) bool {
		if column > r.vars {
			return yield(r.point()[1:column])
		}
		if column < r.vars || !r.isInterval(column) {
			return r.eachSlice(column, func(s *region) bool { return scan(s, column+1) })
		}
		low, high := r.extent(column)
		point := append(num.Row(nil), r.point()[1:column+1]...)
		for point[column-1] = low; !e.Less(high, point[column-1]); point[column-1] = e.Add(point[column-1], 1) {
			if e.Charge(2 + column); !yield(point) {
				return false
			}
		}
		return true
	}
	for _, c := range e.MakeDisjoint(conjs) {
		r := e.newRegion(c)
		going := scan(r, 1)
		r.free()
		if !going {
			return
		}
	}
}

// Count returns the number of points.
func (e *Engine) Count(conjs []*Conj) num.N {
	var total num.N
	for _, c := range e.MakeDisjoint(conjs) {
		r := e.newRegion(c)
		total = e.Add(total, e.count(r, 1))
		r.free()
	}
	return total
}

func (e *Engine) count(r *region, column int) num.N {
	if column > r.vars {
		return 1
	}
	if r.isInterval(column) {
		low, high := r.extent(column)
		s := r.slice(column, low)
		defer s.free()
		return e.Mul(e.Add(e.Add(high, -low), 1), e.count(s, column+1))
	}
	var total num.N
	r.eachSlice(column, func(s *region) bool {
		total = e.Add(total, e.count(s, column+1))
		return true
	})
	return total
}
