package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// An affine form is non-negative on a polyhedron exactly when it is so on each vertex and ray, and
// zero on each line. These generators are therefore the constraints of Farkas's cone, with no
// multipliers to eliminate and none redundant. They come from the double description method
// (Motzkin et al., 1953): start from the whole space and cut it by one constraint at a time.

// Generators returns the vertices, rays and lines of the conjunctions as rational polyhedra. A
// row starts with its denominator, which is 0 for a direction.
func (e *Engine) Generators(conjs []*Conj, vars int) (rays, lines num.Matrix) {
	rays.Cols, lines.Cols = 1+vars, 1+vars
	for _, c := range e.RemoveRedundancies(e.RemoveLocals(conjs)) {
		k := cone{e: e, lines: num.Matrix{Cols: 1 + vars}, words: (c.ineq.Rows + 64) / 64}
		for j := range 1 + vars {
			k.lines.Grow()[j] = 1
		}
		for i := range c.eq.Rows {
			k.takeLine(c.eq.Row(i))
		}
		denominator := make(num.Row, 1+vars)
		denominator[0] = 1
		k.cut(denominator, 0)
		for i := range c.ineq.Rows {
			k.cut(c.ineq.Row(i), 1+i)
		}
		for _, r := range k.rays {
			if e.Charge(rays.Rows / 4); !hasRow(&rays, r.vector) {
				rays.Append(r.vector)
			}
		}
		for i := range k.lines.Rows {
			if !hasRow(&lines, k.lines.Row(i)) {
				lines.Append(k.lines.Row(i))
			}
		}
	}
	return rays, lines
}

type cone struct {
	e     *Engine
	lines num.Matrix
	rays  []ray
	words int // in a set of inequalities
}

type ray struct {
	vector num.Row
	tight  []uint64 // the inequalities so far that are zero on it
	value  num.N    // of the current inequality
}

// takeLine removes and returns a line on which the row is positive, after using it to make the row
// zero on all other generators. It returns nil if the row is zero on all lines.
func (k *cone) takeLine(row num.Row) num.Row {
	e := k.e
	e.Charge(2 * (k.lines.Rows + len(k.rays)) * (1 + len(row)/16))
	for i := range k.lines.Rows {
		value := e.Dot(row, k.lines.Row(i))
		if value == 0 {
			continue
		}
		line := slices.Clone(k.lines.Row(i))
		e.Scale(line, value.Sign())
		k.lines.Delete(i)
		flatten := func(vector num.Row) {
			if other := e.Dot(row, vector); other != 0 {
				e.Combine(value.Abs(), vector, -other, line)
				e.Reduce(vector)
			}
		}
		for j := range k.lines.Rows {
			flatten(k.lines.Row(j))
		}
		for _, r := range k.rays {
			flatten(r.vector)
		}
		return line
	}
	return nil
}

// cut intersects the cone with the inequality that has the given index.
func (k *cone) cut(row num.Row, index int) {
	e := k.e
	word, bit := index/64, uint64(1)<<(index%64)
	if line := k.takeLine(row); line != nil {
		for _, r := range k.rays {
			r.tight[word] |= bit
		}
		tight := make([]uint64, k.words)
		for i := range index {
			tight[i/64] |= 1 << (i % 64)
		}
		k.rays = append(k.rays, ray{vector: line, tight: tight})
		return
	}
	var outside []int
	for i := range k.rays {
		if k.rays[i].value = e.Dot(row, k.rays[i].vector); k.rays[i].value < 0 {
			outside = append(outside, i)
		}
	}
	var added []ray
	common := make([]uint64, k.words)
	for i, p := range k.rays {
		if p.value <= 0 {
			continue
		}
		for _, j := range outside {
			if n := k.rays[j]; k.adjacent(i, j, common) {
				e.Charge(8 + len(row))
				r := ray{vector: slices.Clone(n.vector), tight: slices.Clone(common)}
				e.Combine(p.value, r.vector, -n.value, p.vector)
				e.Reduce(r.vector)
				added = append(added, r)
			}
		}
	}
	k.rays = append(slices.DeleteFunc(k.rays, func(r ray) bool { return r.value < 0 }), added...)
	for _, r := range k.rays {
		if r.value == 0 {
			r.tight[word] |= bit
		}
	}
}

// adjacent reports whether no third ray is tight wherever two rays both are, and leaves that set
// in common.
func (k *cone) adjacent(i, j int, common []uint64) bool {
	for w := range common {
		common[w] = k.rays[i].tight[w] & k.rays[j].tight[w]
	}
	k.e.Charge(1 + len(k.rays)/8)
others:
	for other, r := range k.rays {
		if other == i || other == j {
			continue
		}
		for w, set := range common {
			if set&^r.tight[w] != 0 {
				continue others
			}
		}
		return false
	}
	return true
}
