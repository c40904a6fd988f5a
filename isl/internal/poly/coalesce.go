package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// Two conjunctions merge by guess and proof. The guess is a conjunction that contains both: the
// constraints of each that are valid for the other. The proof is that it has no integer point that
// violates a constraint of the first and also one of the second.
//
//	a a b b        a a . .                 a . . .
//	a a b b        a a b b                 a b . .
//	merges         the guess has the dots  needs a wrapped bound
//
// If the guess is too large, and one conjunction sticks out of a constraint of the other by just
// 1, a second guess adds that constraint relaxed by 1, and the invalid bounds turned about it until
// they hold for both ("wrapping"; Verdoolaege, "Integer set coalescing", 2015). Whatever the guess,
// the proof is exact.

// Coalesce returns the same points in no more conjunctions, none of them empty.
func (e *Engine) Coalesce(conjs []*Conj) []*Conj {
	conjs = e.distinct(e.RemoveRedundancies(conjs))
	if len(conjs) < 2 {
		return conjs
	}
	var kept []*Conj
	var regions []*region
	for _, c := range conjs {
		r := e.newRegion(c)
		for i := len(kept) - 1; i >= 0; i-- {
			merged := e.merge(kept[i], c, regions[i], r)
			if merged == nil {
				continue
			}
			if merged == kept[i] {
				r, regions[i] = regions[i], r
			} else if merged != c {
				r.free()
				r = e.newRegion(merged)
			}
			c = merged
			regions[i].free()
			kept, regions = slices.Delete(kept, i, i+1), slices.Delete(regions, i, i+1)
			i = len(kept)
		}
		kept, regions = append(kept, c), append(regions, r)
	}
	for _, r := range regions {
		r.free()
	}
	return kept
}

// side is one of two conjunctions in common columns. Its constraints, with each equality as two
// inequalities, are sorted by whether they hold on the other.
type side struct {
	*region
	valid, invalid num.Matrix
}

// merge returns one conjunction with the points of both a and b, or nil.
func (e *Engine) merge(a, b *Conj, aRegion, bRegion *region) *Conj {
	defer e.Release(e.Mark())
	reach := max(a.spacing(), b.spacing())
	if e.plainlyApart(aRegion, b, reach) {
		return nil
	}
	if !a.sameLocals(b) {
		a, b := e.withRemainders(a), e.withRemainders(b)
		defer e.drafts.Put(a)
		defer e.drafts.Put(b)
		common := e.commonFloors([]*Conj{a, b})
		defer common.free()
		if common.Locals() > max(a.Locals(), b.Locals(), 2) {
			return nil // each has floors that the other lacks, and such pairs hardly ever merge
		}
		aRegion, bRegion = e.lifted(common, a), e.lifted(common, b)
		defer aRegion.free()
		defer bRegion.free()
		for aRegion.width() < bRegion.width() {
			aRegion.addVariable()
		}
		for bRegion.width() < aRegion.width() {
			bRegion.addVariable()
		}
	}
	aRegion.hasty, bRegion.hasty = true, true
	x, y := side{region: aRegion}, side{region: bRegion}
	if !e.classify(&x, bRegion, reach) {
		return nil
	}
	if x.invalid.Rows == 0 {
		return a
	}
	if !e.classify(&y, aRegion, reach) {
		return nil
	}
	if y.invalid.Rows == 0 {
		return b
	}
	guess := e.universeRegion(a.vars)
	defer guess.free()
	guess.reset(a.vars, aRegion.Locals())
	guess.points.Reset(guess.width())
	for k := range guess.Locals() {
		// With equal columns, a definition holds on both; the guess must imply it too.
		if copy(guess.defs.Row(k), aRegion.defs.Row(k)); guess.denominator(k) != 0 {
			e.stateDefinition(&guess.Conj, k)
		}
	}
	appendRows(&guess.ineq, &x.valid)
	appendRows(&guess.ineq, &y.valid)
	if !e.isCovered(guess, &x, &y) {
		count := guess.ineq.Rows
		e.addWrapped(guess, &x, &y)
		e.addWrapped(guess, &y, &x)
		if guess.ineq.Rows == count || !e.isCovered(guess, &x, &y) {
			return nil
		}
	}
	d := e.draftOf(&guess.Conj)
	defer e.drafts.Put(d)
	d.setSample(a.sample)
	e.minimize(d)
	return e.freeze(d)
}

// maxSpacing bounds the strides across which conjunctions count as neighbours.
const maxSpacing = 1 << 16

// spacing returns how far apart neighbouring points may lie, which is the largest stride.
func (c *Conj) spacing() num.N {
	largest := num.N(1)
	for i := range c.eq.Rows {
		row := c.eq.Row(i)
		if stride := row[row.Last()]; stride <= maxSpacing {
			largest = max(largest, stride)
		}
	}
	return largest
}

// withRemainders returns a draft of c in which the strides of one expression share a floor, whatever
// their offsets. If f = d*q, then q is floor((f + t)/d) for any t below d; so i mod 4 = 1 and
// i mod 4 = 2 become neighbouring values of i - 4*floor(i/4).
func (e *Engine) withRemainders(c *Conj) *Conj {
	d := e.draftOf(c)
	d.sample = append(d.sample, c.sample...)
	for k := range d.Locals() {
		if f, divisor := d.Definition(k); divisor != 0 && hasRow(&d.eq, e.shifted(-1, d.defs.Row(k), 0)) {
			offset := -f[0]
			if first := slices.IndexFunc(f[1:], func(x num.N) bool { return x != 0 }); first >= 0 && f[1+first] < 0 {
				offset = e.Add(offset, -1)
			}
			f[0] = e.Add(f[0], e.Mod(offset, divisor))
		}
	}
	return d
}

// plainlyApart reports whether a constraint of c without locals is out of reach of one of r.
func (e *Engine) plainlyApart(r *region, c *Conj, reach num.N) bool {
	e.Charge(1 + c.NumRows()*(1+r.NumRows()/8))
	for _, m := range [...]*num.Matrix{&c.eq, &c.ineq} {
		for i := range m.Rows {
			if visible := m.Row(i)[:c.column(0)]; m.Row(i)[len(visible):].IsZero() &&
				(r.refutes(e.shifted(1, visible, reach)) || m == &c.eq && r.refutes(e.shifted(-1, visible, reach))) {
				return true
			}
		}
	}
	return false
}

// classify sorts the constraints of x. It returns false if one leaves a gap to the other region.
func (e *Engine) classify(x *side, other *region, reach num.N) bool {
	room := (2*x.eq.Rows + x.ineq.Rows) * x.width()
	x.valid = num.Matrix{Data: e.Scratch(room)[:0], Cols: x.width()}
	x.invalid = num.Matrix{Data: e.Scratch(room)[:0], Cols: x.width()}
	sort := func(row num.Row) bool {
		if other.implies(row) {
			x.valid.Append(row)
			return true
		}
		x.invalid.Append(row)
		return other.allows(e.shifted(1, row, reach))
	}
	for i := range x.eq.Rows {
		if !sort(x.eq.Row(i)) || !sort(e.shifted(-1, x.eq.Row(i), 0)) {
			return false
		}
	}
	for i := range x.ineq.Rows {
		if !sort(x.ineq.Row(i)) {
			return false
		}
	}
	return true
}

// isCovered reports whether every point of the guess is in x or in y.
func (e *Engine) isCovered(guess *region, x, y *side) bool {
	defer e.Release(e.Mark())
	for i := range x.invalid.Rows {
		guess.tableau()
		beyond := guess.with(e.shifted(-1, x.invalid.Row(i), -1))
		covered := true
		for j := 0; j < y.invalid.Rows && covered; j++ {
			covered = beyond.implies(y.invalid.Row(j))
		}
		beyond.free()
		if !covered {
			return false
		}
	}
	return true
}

// addWrapped adds to the guess, for each constraint of x that y sticks out of by only 1, that
// constraint relaxed, and the bounds of y turned about it until they hold on x. If y is far outside
// another constraint too, that hardly ever helps unless y is flat.
func (e *Engine) addWrapped(guess *region, x, y *side) {
	limit := e.largestCoefficient(x.eq.Data, x.width(), 1)
	for _, m := range [...]*num.Matrix{&x.ineq, &y.eq, &y.ineq} {
		limit = e.largestCoefficient(m.Data, m.Cols, limit)
	}
	near := true
	for i := 0; i < x.invalid.Rows && near; i++ {
		near = y.implies(e.shifted(1, x.invalid.Row(i), 1))
	}
	for i := range x.invalid.Rows {
		ridge := e.shifted(1, x.invalid.Row(i), 1)
		flat := !y.allows(x.invalid.Row(i))
		if !near && (!flat || !y.implies(ridge)) {
			continue
		}
		guess.add(ridge)
		for _, bounds := range [...]*num.Matrix{&y.invalid, &y.valid} {
			for j := 0; j < bounds.Rows && (flat || bounds == &y.invalid); j++ {
				if row := e.wrap(x.region, bounds.Row(j), ridge); row != nil &&
					e.largestCoefficient(row, len(row), limit) == limit && (flat || y.implies(row)) {
					guess.add(row)
				}
			}
		}
	}
}

func (e *Engine) largestCoefficient(rows num.Row, width int, largest num.N) num.N {
	for i, x := range rows {
		if e.Less(largest, x.Abs()) && i%width != 0 {
			largest = x.Abs()
		}
	}
	return largest
}

// wrap returns bound + t*ridge for the least t that makes it valid on r, where ridge is at least
// 1, or nil if there is none. Each round takes t from the worst point or ray for the last t
// (Dinkelbach's method).
func (e *Engine) wrap(r *region, bound, ridge num.Row) num.Row {
	t, worst, row := r.tableau(), e.Scratch(r.width()), e.Scratch(r.width())
	for t.Vertex(worst); ; {
		height := e.Dot(ridge, worst)
		if height <= 0 {
			return nil
		}
		copy(row, bound)
		e.Combine(-height, row, e.Dot(bound, worst), ridge)
		e.Reduce(row)
		switch excess, _, bounded := t.Maximize(row); {
		case !bounded:
			t.Ray(worst)
		case excess > 0:
			t.Vertex(worst)
		case row[1:].IsZero():
			return nil
		default:
			row.Negate()
			return row
		}
	}
}
