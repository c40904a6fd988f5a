package poly

import "slices"

// Subtraction takes one conjunction of b at a time, partitions what is left of a by it, and goes on
// with the parts outside. Bare locals of b are unknowns of that partition, so they are resolved
// only where a is. The subset test is the same walk, stopped at the first part that survives.

// outside passes each part of the non-empty r that is in none of conjs to keep, which owns it. It
// consumes r, and stops as soon as keep returns false.
func (e *Engine) outside(r *region, conjs []*Conj, keep func(*region) bool) bool {
	var buffer [8]*region
	for i, c := range conjs {
		parts := e.without(buffer[:0], r, c)
		if len(parts) == 1 {
			r = parts[0]
			continue
		}
		going := true
		for _, part := range parts {
			if going {
				going = e.outside(part, conjs[i+1:], keep)
			} else {
				part.free()
			}
		}
		return going
	}
	return keep(r)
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

// walkDifference calls keep for the parts of c that are outside b.
func (e *Engine) walkDifference(c *Conj, b []*Conj, keep func(*region) bool) bool {
	e.Charge(1 + len(b))
	if slices.ContainsFunc(b, c.plainEqual) {
		return true
	}
	r := e.newRegion(c)
	if r.isEmpty() {
		r.free()
		return true
	}
	return e.outside(r, b, keep)
}

// Subtract returns the points of a that are not in b. No conjunction of the result is empty.
func (e *Engine) Subtract(a, b []*Conj) []*Conj {
	var result []*Conj
	for _, c := range a {
		e.walkDifference(c, b, func(r *region) bool {
			result = r.appendTo(result)
			return true
		})
	}
	return result
}

// IsSubset reports whether every point of a is in b.
func (e *Engine) IsSubset(a, b []*Conj) bool {
	if !slices.ContainsFunc(b, (*Conj).hasBareLocal) {
		for _, c := range a {
			if c.hasSample() && !slices.ContainsFunc(b, func(d *Conj) bool { return e.plainlyContains(d, c.sample) }) {
				return false
			}
		}
	}
	for _, c := range a {
		if !e.walkDifference(c, b, func(r *region) bool { r.free(); return false }) {
			return false
		}
	}
	return true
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
