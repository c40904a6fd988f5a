package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// Gist drops from each conjunction of a the constraints that its others imply at the integer
// points of the context, and drops the conjunctions that miss the context.
func (e *Engine) Gist(a, context []*Conj) []*Conj {
	if len(a) == 0 {
		return nil
	}
	contexts := make([]*region, len(context))
	for i, c := range context {
		contexts[i] = e.newRegion(c)
	}
	var result []*Conj
	for _, c := range e.Simplify(a) {
		result = e.gist(result, c, contexts)
	}
	for _, r := range contexts {
		r.free()
	}
	if len(result) > 1 && (slices.ContainsFunc(result, (*Conj).IsUniverse) ||
		!slices.ContainsFunc(result, (*Conj).hasBareLocal) && e.IsSubset(context, result)) {
		return []*Conj{Universe(a[0].vars)}
	}
	return e.distinct(result)
}

// setting is one conjunction of a context, with the constraints of the gist's operand in its
// columns. As they are dropped, they become rows of zeros.
type setting struct {
	*region
	rows *problem
}

func (e *Engine) gist(result []*Conj, c *Conj, contexts []*region) []*Conj {
	var buffer [4]setting
	settings, met := buffer[:0], false
	for _, r := range contexts {
		if c.Locals() > 0 {
			r = r.clone()
			defer r.free()
		}
		p := e.pose(r, c, nil)
		defer e.problems.Put(p)
		e.absorb(r, p)
		settings = append(settings, setting{r, p})
		met = met || r.meets(&p.eq, &p.ineq)
	}
	if !met {
		return result
	}
	d := e.draftOf(c)
	drop := func(equality bool, i int, implied func(setting, bool, int) bool) {
		own := rowOf(&d.eq, &d.ineq, equality, i)
		if own.IsZero() || slices.ContainsFunc(settings, func(s setting) bool { return !implied(s, equality, i) }) {
			return
		}
		clear(own)
		for _, s := range settings {
			clear(rowOf(&s.rows.eq, &s.rows.ineq, equality, i))
		}
	}
	for i := range c.ineq.Rows {
		drop(false, i, setting.plainlyImplies)
	}
	// Of two constraints that imply each other, the one without locals should stay.
	for _, withLocals := range [...]bool{true, false} {
		for _, m := range [...]*num.Matrix{&c.ineq, &c.eq} {
			for i := m.Rows - 1; i >= 0; i-- {
				if m.Row(i)[c.column(0):].IsZero() != withLocals {
					drop(m == &c.eq, i, setting.othersImply)
				}
			}
		}
	}
	for k := range d.Locals() {
		if d.denominator(k) != 0 {
			e.stateDefinition(d, k)
		}
	}
	d.sample = append(d.sample, c.sample...)
	return e.finishProjection(result, d)
}

func rowOf(eq, ineq *num.Matrix, equality bool, i int) num.Row {
	if equality {
		return eq.Row(i)
	}
	return ineq.Row(i)
}

func (s setting) plainlyImplies(_ bool, i int) bool {
	defer s.e.Release(s.e.Mark())
	return s.refutes(s.e.shifted(-1, s.rows.ineq.Row(i), -1))
}

// othersImply reports whether a constraint follows from the context and the remaining others.
func (s setting) othersImply(equality bool, i int) bool {
	e, p := s.e, s.rows
	defer e.Release(e.Mark())
	own := rowOf(&p.eq, &p.ineq, equality, i)
	others := e.newProblem(0, p.ineq.Cols)
	defer e.problems.Put(others)
	violation := e.shifted(-1, own, -1)
	others.ineq.Append(violation)
	for k, from := range [...]*num.Matrix{&p.eq, &p.ineq} {
		for j := range from.Rows {
			if row := from.Row(j); &row[0] != &own[0] && !row.IsZero() {
				others.matrices()[k].Append(row)
			}
		}
	}
	if s.meets(&others.eq, &others.ineq) {
		return false
	}
	copy(others.ineq.Row(0), e.shifted(1, own, -1))
	return !equality || !s.meets(&others.eq, &others.ineq)
}

// RemoveRedundancies drops empty conjunctions, and constraints that the others imply rationally.
func (e *Engine) RemoveRedundancies(conjs []*Conj) []*Conj {
	return e.rewrite(conjs, nil, e.minimize)
}

// minimize states the inequalities of the draft c that are always zero as equalities, and drops
// the redundant ones. It returns false if c is empty.
func (e *Engine) minimize(c *Conj) bool {
	if !c.normal && !e.simplify(c) || !e.findSample(c) {
		return false
	}
	r, count := e.newRegion(c), c.eq.Rows
	for i := range c.ineq.Rows {
		mark := e.Mark()
		if row := c.ineq.Row(i); !r.mayExceed(row) {
			c.eq.Append(row)
		}
		e.Release(mark)
	}
	r.free()
	if c.eq.Rows > count {
		e.simplify(c)
	}
	count = c.ineq.Rows
	if e.dropRedundant(c); c.ineq.Rows < count && c.Locals() > 0 {
		e.simplify(c)
	}
	return true
}

// mayExceed reports whether the row is at least 1 at some rational point.
func (r *region) mayExceed(row num.Row) bool {
	return r.points.Rows > 0 && r.e.Dot(row, r.points.Row(0)) > 0 || r.tableau().Reaches(r.e.shifted(1, row, -1))
}
