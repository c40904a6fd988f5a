package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// Subtraction takes one conjunction of b at a time, partitions what is left of a by it, and goes on
// with the parts outside. Bare locals of b are unknowns of that partition, so they are resolved
// only where a is.
//
// The subset test lets a point of what is left choose the next conjunction: one that holds it. So it
// never has to prove that a conjunction misses a part, and a point that none holds ends it.

// outside consumes the non-empty r, and appends its parts that are in none of conjs.
func (e *Engine) outside(result []*Conj, r *region, conjs []*Conj) []*Conj {
	var buffer [8]*region
	for i, c := range conjs {
		parts := e.without(buffer[:0], r, c)
		if len(parts) == 1 {
			r = parts[0]
			continue
		}
		for _, part := range parts {
			result = e.outside(result, part, conjs[i+1:])
		}
		return result
	}
	return r.appendTo(result)
}

// without consumes r, and appends its parts outside c.
func (e *Engine) without(parts []*region, r *region, c *Conj) []*region {
	if c.Locals() == 0 {
		return e.partition(parts, r, e.pose(r, c, nil), unsolvedParts)
	}
	// If c misses r, its floors should not burden the rest of the walk.
	s := r.clone()
	p := e.pose(s, c, nil)
	posed := s.checkpoint()
	if parts = e.partition(parts, s, p, unsolvedParts); len(parts) == 1 && parts[0].checkpoint() == posed {
		parts[0], r = r, parts[0]
	}
	r.free()
	return parts
}

// remainder returns the region of c, or nil if c is empty or is one of b.
func (e *Engine) remainder(c *Conj, b []*Conj) *region {
	e.Charge(1 + len(b))
	if slices.ContainsFunc(b, c.plainEqual) {
		return nil
	}
	r := e.newRegion(c)
	if r.isEmpty() {
		r.free()
		return nil
	}
	return r
}

// Subtract returns the points of a that are not in b. No conjunction of the result is empty.
func (e *Engine) Subtract(a, b []*Conj) []*Conj {
	var result []*Conj
	for _, c := range a {
		if r := e.remainder(c, b); r != nil {
			result = e.outside(result, r, b)
		}
	}
	return result
}

// IsSubset reports whether every point of a is in b.
func (e *Engine) IsSubset(a, b []*Conj) bool {
	for _, c := range a {
		if r := e.remainder(c, b); r != nil && !e.covers(b, r) {
			return false
		}
	}
	return true
}

// covers consumes the non-empty r, and reports whether all its points are in conjs.
func (e *Engine) covers(conjs []*Conj, r *region) bool {
	c := e.holder(conjs, r.point())
	if c == nil {
		r.free()
		return false
	}
	var buffer [8]*region
	covered := true
	for _, part := range e.partition(buffer[:0], r, e.pose(r, c, nil), unsolvedParts) {
		if covered {
			covered = e.covers(conjs, part)
		} else {
			part.free()
		}
	}
	return covered
}

// holder returns a conjunction that holds the variables of the point, or nil. It prefers the one
// that is cheapest to subtract.
func (e *Engine) holder(conjs []*Conj, point num.Row) *Conj {
	e.Charge(len(conjs) / 4)
	var best *Conj
	for _, c := range conjs {
		if (best == nil || c.Locals() < best.Locals() || c.Locals() == best.Locals() && c.eq.Rows < best.eq.Rows) && !c.hasBareLocal() && e.plainlyContains(c, point) {
			best = c
		}
	}
	for _, c := range conjs {
		if best == nil && c.hasBareLocal() && e.contains(c, point) {
			best = c
		}
	}
	return best
}

// contains reports whether c holds the variables of the point.
func (e *Engine) contains(c *Conj, point num.Row) bool {
	d := e.draft(0, c.Locals())
	defer e.drafts.Put(d)
	e.Charge(c.NumRows())
	for k, from := range [...]*num.Matrix{&c.eq, &c.ineq} {
		for i := range from.Rows {
			row := from.Row(i)
			d.matrices()[k].Append(row[c.vars:])[0] = e.Dot(row[:1+c.vars], point)
		}
	}
	return e.simplify(d) && e.findSample(d)
}

// MakeDisjoint returns the same points as conjunctions that do not overlap.
func (e *Engine) MakeDisjoint(conjs []*Conj) []*Conj {
	var result []*Conj
	for i := range conjs {
		result = append(result, e.Subtract(conjs[i:i+1], conjs[:i])...)
	}
	return result
}

// DefineLocals returns the same points as conjunctions whose locals are all known.
func (e *Engine) DefineLocals(conjs []*Conj) []*Conj {
	if !slices.ContainsFunc(conjs, (*Conj).hasBareLocal) {
		return conjs
	}
	var result []*Conj
	for _, c := range conjs {
		if !c.hasBareLocal() {
			result = append(result, c)
			continue
		}
		r := e.universeRegion(c.vars)
		for _, part := range e.partition(nil, r, e.pose(r, c, nil), solvedParts) {
			e.dropRedundant(&part.Conj)
			result = part.appendTo(result)
		}
	}
	return result
}

// IsEmpty reports whether no conjunction has a point.
func (e *Engine) IsEmpty(conjs []*Conj) bool {
	if slices.ContainsFunc(conjs, (*Conj).hasSample) {
		return false
	}
	_, found := e.Sample(conjs)
	return !found
}

// IsDisjoint reports whether a and b share no point.
func (e *Engine) IsDisjoint(a, b []*Conj) bool {
	for _, c := range a {
		r := e.newRegion(c)
		met := slices.ContainsFunc(b, func(d *Conj) bool { return e.overlaps(r, d) })
		r.free()
		if met {
			return false
		}
	}
	return true
}

// overlaps reports whether r and c share a point.
func (e *Engine) overlaps(r *region, c *Conj) bool {
	if c.Locals() == 0 {
		return r.meets(&c.eq, &c.ineq)
	}
	s := r.clone()
	defer s.free()
	p := e.pose(s, c, nil)
	defer e.problems.Put(p)
	e.absorb(s, p)
	return s.meets(&p.eq, &p.ineq)
}
