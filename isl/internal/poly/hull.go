package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// The integer affine hull grows from one point. Its equalities are tested in turn; a point that
// violates one joins the hull, which costs it exactly one equality.

// keepValid reduces the span of the equalities, from row first on, to those that hold on r.
func (e *Engine) keepValid(r *region, equalities *num.Matrix, first int) {
	for first < equalities.Rows {
		mark := e.Mark()
		last := equalities.Rows - 1
		row := equalities.Row(last)
		point := r.witness(e.shifted(1, row, -1))
		if point == nil {
			point = r.witness(e.shifted(-1, row, -1))
		}
		e.Release(mark)
		if point == nil {
			equalities.Swap(first, last)
			first++
			continue
		}
		e.Charge(2 * (last - first))
		value := e.Dot(row, point)
		for i := first; i < last; i++ {
			if other := e.Dot(equalities.Row(i), point); other != 0 {
				e.Combine(value, equalities.Row(i), -other, row)
				e.Reduce(equalities.Row(i))
			}
		}
		equalities.Truncate(last)
	}
}

// allEqualities extends equalities, which hold on the non-empty r and are in echelon form, to all
// that hold among as many of its columns.
func (e *Engine) allEqualities(r *region, equalities *num.Matrix) {
	defer e.Release(e.Mark())
	known, solved, point := equalities.Rows, e.Scratch(equalities.Cols), r.point()
	for i := range known {
		solved[equalities.Row(i).Last()] = 1
	}
	for j := 1; j < equalities.Cols; j++ {
		if solved[j] == 0 {
			row := equalities.Grow()
			row[0], row[j] = -point[j], 1
		}
	}
	e.keepValid(r, equalities, known)
}

// detectEqualities adds to the normal draft c all equalities that hold on it, unless it is empty.
func (e *Engine) detectEqualities(c *Conj) bool {
	r := e.newRegion(c)
	defer r.free()
	if r.isEmpty() {
		return false
	}
	c.setSample(r.point())
	e.allEqualities(r, &c.eq)
	return c.eq.Rows == r.eq.Rows || e.simplify(c)
}

// DetectEqualities returns the conjunctions with all their equalities stated, and none empty.
func (e *Engine) DetectEqualities(conjs []*Conj) []*Conj {
	return e.rewrite(e.Simplify(conjs), nil, e.detectEqualities)
}

// commonFloors returns a region without constraints that has the known locals of all conjunctions.
func (e *Engine) commonFloors(conjs []*Conj) *region {
	common := e.universeRegion(conjs[0].vars)
	for _, c := range conjs {
		if c.Locals() > 0 {
			e.problems.Put(e.pose(common, c, nil))
		}
	}
	return common
}

// lifted returns c as a region whose first columns are those of common.
func (e *Engine) lifted(common *region, c *Conj) *region {
	if common.Locals() == 0 {
		return e.newRegion(c)
	}
	r := common.clone()
	r.points.Truncate(0)
	p := e.pose(r, c, nil)
	e.absorb(r, p)
	r.addAll(&p.eq, &p.ineq)
	e.problems.Put(p)
	if c.hasSample() && !e.complete(&r.Conj, r.points.Append(c.sample)) {
		r.points.Truncate(0)
	}
	return r
}

// keepEqualities reduces the normal draft c to the equalities that hold on it, unless it is empty.
// The locals that remain are strides.
func (e *Engine) keepEqualities(c *Conj) bool {
	if !e.detectEqualities(c) {
		return false
	}
	c.ineq.Truncate(0)
	for k := range c.Locals() {
		clear(c.defs.Row(k))
	}
	return e.simplify(c)
}

// AffineHull returns the equalities that hold on all integer points, among the variables and the
// floors that the conjunctions' strides define.
func (e *Engine) AffineHull(conjs []*Conj) []*Conj {
	if conjs = e.Simplify(conjs); len(conjs) == 1 || slices.ContainsFunc(conjs, func(c *Conj) bool { return c.Locals() > 0 }) {
		conjs = e.distinct(e.rewrite(conjs, nil, e.keepEqualities))
		if len(conjs) <= 1 {
			return conjs
		}
	}
	if len(conjs) == 0 {
		return nil
	}
	common := e.commonFloors(conjs)
	defer common.free()
	hull := e.draftOf(&common.Conj)
	for _, c := range conjs {
		r := e.lifted(common, c)
		if hull.hasSample() {
			e.keepValid(r, &hull.eq, 0)
		} else if !r.isEmpty() {
			hull.setSample(r.point())
			if common.Locals() == 0 {
				hull.eq.Set(&c.eq)
			}
			e.allEqualities(r, &hull.eq)
		}
		r.free()
	}
	if !hull.hasSample() {
		return nil
	}
	return e.finishProjection(nil, hull)
}

// SimpleHull returns the affine hull, bounded in the direction of every constraint of the
// conjunctions as far as all of them allow.
func (e *Engine) SimpleHull(conjs []*Conj) []*Conj {
	if conjs = e.RemoveRedundancies(conjs); len(conjs) <= 1 {
		return conjs
	}
	common := e.commonFloors(conjs)
	defer common.free()
	regions := make([]*region, len(conjs))
	directions := num.Matrix{Cols: common.width()}
	consider := func(sign num.N, row num.Row) {
		defer e.Release(e.Mark())
		e.Charge(1 + directions.Rows/4)
		if row = e.shifted(sign, row, -sign*row[0]); row[common.width():].IsZero() && !hasRow(&directions, row[:common.width()]) {
			directions.Append(row)
		}
	}
	for i, c := range conjs {
		r := e.lifted(common, c)
		defer r.free()
		regions[i] = r
		for j := range r.eq.Rows {
			consider(1, r.eq.Row(j))
			consider(-1, r.eq.Row(j))
		}
		for j := common.ineq.Rows; j < r.ineq.Rows; j++ {
			consider(1, r.ineq.Row(j))
		}
	}
	hull := e.draftOf(&common.Conj)
	for i := range directions.Rows {
		direction := directions.Row(i)
		var least num.N
		if !slices.ContainsFunc(regions, func(r *region) bool {
			bound, bounded := r.tableau().LowerBound(direction)
			if r == regions[0] || e.Less(bound, least) {
				least = bound
			}
			return !bounded
		}) {
			hull.ineq.Append(direction)[0] = -least
		}
	}
	return e.RemoveRedundancies(e.Intersect(e.finishProjection(nil, hull), e.AffineHull(conjs)))
}
