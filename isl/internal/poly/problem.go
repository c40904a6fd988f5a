package poly

import (
	"github.com/jscop/jscop/isl/internal/lp"
	"github.com/jscop/jscop/isl/internal/num"
)

// A problem asks, for each point of a region, for integer unknowns that satisfy some constraints
// and make a list of objectives lexicographically least. With no objectives it asks only whether
// there are any; with no unknowns it is a plain condition.
//
// A row holds the constant, the unknowns, and then the columns of the region, which may grow.
type problem struct {
	unknowns             int
	eq, ineq, objectives num.Matrix
	peeling              bool // cuts have been tried, and peel has taken over
}

func (p *problem) matrices() [3]*num.Matrix { return [3]*num.Matrix{&p.eq, &p.ineq, &p.objectives} }

func (e *Engine) newProblem(unknowns, regionWidth int) *problem {
	p := e.problems.Get()
	p.unknowns, p.peeling = unknowns, false
	for _, m := range p.matrices() {
		m.Reset(unknowns + regionWidth)
	}
	return p
}

func (e *Engine) cloneProblem(p *problem) *problem {
	e.Charge(4 + (len(p.eq.Data)+len(p.ineq.Data)+len(p.objectives.Data))/32)
	q := e.problems.Get()
	q.unknowns, q.peeling = p.unknowns, false
	q.eq.Set(&p.eq)
	q.ineq.Set(&p.ineq)
	q.objectives.Set(&p.objectives)
	return q
}

// follow adds the columns that the region has gained.
func (p *problem) follow(r *region) {
	for _, m := range p.matrices() {
		m.Widen(p.unknowns + r.width())
	}
}

// addKnown adds factor times a row of the region to a row of the problem.
func (e *Engine) addKnown(p *problem, row num.Row, factor num.N, known num.Row) {
	row[0] = e.Add(row[0], e.Mul(factor, known[0]))
	e.AddMul(row[1+p.unknowns:], factor, known[1:])
}

// knownPart returns a row of the problem without its unknowns, as a scratch row of the region.
func (e *Engine) knownPart(p *problem, row num.Row) num.Row {
	known := e.ScratchCopy(row[p.unknowns:], len(row)-p.unknowns)
	known[0] = row[0]
	return known
}

// pose returns the constraints of c as a problem on r. The variables that r lacks are unknowns,
// and so are the locals of c, except for those that are floors of what r has; r gains these. The
// given rows over the columns of c, if any, become the objectives.
func (e *Engine) pose(r *region, c *Conj, objectives *num.Matrix) *problem {
	defer e.Release(e.Mark())
	var buffer [8]num.Row
	floors, shared, unknowns := buffer[:0], 1+r.vars, c.vars-r.vars
	for k := range c.Locals() {
		f, d := c.Definition(k)
		known := d != 0 && f[shared:1+c.vars].IsZero()
		numerator := e.ScratchCopy(f[:shared], r.width())
		for j, x := range f[1+c.vars:] {
			if known = known && (x == 0 || floors[j] != nil); known && x != 0 {
				e.AddMul(numerator, x, floors[j])
			}
		}
		if known {
			floors = append(floors, r.floor(numerator, d))
		} else {
			floors = append(floors, nil)
			unknowns++
		}
	}
	p := e.newProblem(unknowns, r.width())
	for i, from := range [...]*num.Matrix{&c.eq, &c.ineq, objectives} {
		to := p.matrices()[i]
		if from == nil {
			continue
		}
		e.Charge(1 + from.Rows*(1+c.Locals())/2)
		if unknowns == 0 && c.Locals() == 0 {
			appendRows(to, from)
			continue
		}
		for j := range from.Rows {
			old, row := from.Row(j), to.Grow()
			row[0] = old[0]
			copy(row[1+unknowns:], old[1:shared])
			next := 1 + copy(row[1:], old[shared:1+c.vars])
			for k, x := range old[1+c.vars:] {
				if floors[k] == nil {
					row[next] = x
					next++
				} else if x != 0 {
					e.addKnown(p, row, x, floors[k])
				}
			}
		}
	}
	return p
}

// absorb makes the unknowns of p bare locals of r, so that its rows become rows of r.
func (e *Engine) absorb(r *region, p *problem) {
	p.follow(r)
	for ; p.unknowns > 0; p.unknowns-- {
		r.addVariable()
		for _, m := range p.matrices() {
			m.MoveColumnLast(1)
		}
	}
}

// presolve removes the unknowns that an equality, or a pair of opposite rows, determines. That is
// all of them in most of a compiler's problems. Where the value is a floor, r gains it; with a
// nil r such unknowns stay. It returns false if p plainly has no solution.
func (e *Engine) presolve(r *region, p *problem) bool {
	for {
		if !e.solveUnknowns(r, p) {
			return false
		}
		count := p.eq.Rows
		if !e.tighten(&p.eq, &p.ineq) {
			return false
		}
		if p.eq.Rows == count && (r == nil || !e.pinUnknown(r, p)) {
			break
		}
	}
	for j := p.unknowns; j >= 1; j-- {
		if !p.ineq.Uses(j) && !p.eq.Uses(j) && !p.objectives.Uses(j) {
			p.unknowns--
			for _, m := range p.matrices() {
				m.DeleteColumn(j)
			}
		}
	}
	return true
}

func (e *Engine) solveUnknowns(r *region, p *problem) bool {
	var buffer [16]int
	for i := 0; i < p.eq.Rows; {
		row := p.eq.Row(i)
		if !e.reduceEquality(row) {
			return false
		}
		columns, column := buffer[:0], -1
		for j := 1; j <= p.unknowns; j++ {
			if row[j] != 0 {
				if columns = append(columns, j); row[j].Abs() == 1 {
					column = j
				}
			}
		}
		if column < 0 {
			column = lp.Concentrate(&e.Arith, row, columns, &p.eq, &p.ineq, &p.objectives)
		}
		switch {
		case column < 0 && row.IsZero():
			p.eq.Remove(i)
		case column >= 0 && row[column].Abs() == 1:
			mark := e.Mark()
			pivot := e.ScratchCopy(row, len(row))
			p.eq.Remove(i)
			e.Charge(2 + (p.eq.Rows+p.ineq.Rows+p.objectives.Rows)/4)
			for _, m := range p.matrices() {
				e.EliminateColumn(m, pivot, column)
			}
			e.Release(mark)
		case column >= 0 && r != nil:
			if row[column] > 0 {
				row.Negate()
			}
			e.assignFloor(r, p, column, row) // the equality remains, as a test of divisibility
		default:
			i++
		}
	}
	return true
}

// pinUnknown looks for an unknown that two opposite rows pin to a floor of what r has.
func (e *Engine) pinUnknown(r *region, p *problem) bool {
	for _, pair := range e.pairs {
		unknowns := p.ineq.Row(pair.first)[1 : 1+p.unknowns]
		if last := unknowns.Last(); last >= 0 && unknowns[:last].IsZero() {
			if row, ok := e.pinned(&p.ineq, pair, 1+last); ok {
				e.assignFloor(r, p, 1+last, row)
				return true
			}
		}
	}
	return false
}

// assignFloor replaces an unknown y by floor(f/d) throughout, given the row f - d*y.
func (e *Engine) assignFloor(r *region, p *problem, column int, row num.Row) {
	defer e.Release(e.Mark())
	value := r.floor(e.knownPart(p, row), -row[column])
	p.follow(r)
	for _, m := range p.matrices() {
		e.Charge(1 + m.Rows/2)
		for i := range m.Rows {
			if row := m.Row(i); row[column] != 0 {
				e.addKnown(p, row, row[column], value)
				row[column] = 0
			}
		}
	}
}

// mayMeet reports whether p may have a solution at some point of r. It is exact if there are no
// unknowns, and otherwise takes them to be rational.
func (e *Engine) mayMeet(r *region, p *problem) bool {
	if p.unknowns == 0 {
		return r.meets(&p.eq, &p.ineq)
	}
	defer e.Release(e.Mark())
	t := r.tableau().Clone()
	defer t.Free()
	t.Widen(p.ineq.Cols)
	form := e.Scratch(p.ineq.Cols)
	arrange := func(row num.Row) num.Row {
		form[0] = row[0]
		copy(form[1+copy(form[1:], row[1+p.unknowns:]):], row[1:])
		return form
	}
	for i := range p.eq.Rows {
		t.AddEquality(arrange(p.eq.Row(i)))
	}
	for i := p.ineq.Rows - 1; i >= 0 && !t.IsEmpty(); i-- {
		t.AddInequality(arrange(p.ineq.Row(i)))
	}
	return !t.IsEmpty()
}

// Which parts of a region a partition must return.
type wanted uint8

const (
	solvedParts wanted = 1 << iota
	unsolvedParts
)

// partition appends disjoint, non-empty parts of the non-empty region r. On each, p either has no
// solution, or the part is marked solved and holds the least objectives as affine rows. It
// consumes r and p. If p has no solution anywhere, r comes back in one piece.
func (e *Engine) partition(parts []*region, r *region, p *problem, want wanted) []*region {
	defer e.problems.Put(p)
	start := len(parts)
	p.follow(r)
	before := r.checkpoint()
	if p.unknowns > 0 && !e.presolve(r, p) || want&unsolvedParts != 0 && !e.mayMeet(r, p) {
		return keepParts(append(parts, r.revert(before)), start, want)
	}
	parts = e.imposeConditions(parts, r, p, want)
	if r.isEmpty() {
		r.free()
		return parts
	}
	if p.unknowns == 0 {
		r.solved = true
		r.values.Set(&p.objectives)
		return keepParts(append(parts, r), start, want)
	}
	parts = e.optimize(parts, r, p)
	for _, part := range parts[start:] {
		if part.solved {
			return keepParts(parts, start, want)
		}
	}
	for _, part := range parts[start+1:] {
		part.free()
	}
	parts[start].revert(before)
	return keepParts(parts[:start+1], start, want)
}

func keepParts(parts []*region, start int, want wanted) []*region {
	kept := parts[:start]
	for _, r := range parts[start:] {
		if r.solved && want&solvedParts != 0 || !r.solved && want&unsolvedParts != 0 {
			kept = append(kept, r)
		} else {
			r.free()
		}
	}
	return kept
}

// imposeConditions moves the constraints without unknowns from p to r, and appends the parts of r
// that this cuts off, if they are wanted.
func (e *Engine) imposeConditions(parts []*region, r *region, p *problem, want wanted) []*region {
	r.solved = false
	cutOff := func(row num.Row) bool {
		if want&unsolvedParts == 0 {
			return true
		}
		if !r.allows(row) {
			return false
		}
		parts = append(parts, r.with(row))
		return true
	}
	for _, m := range [...]*num.Matrix{&p.eq, &p.ineq} {
		kept := 0
		for i := range m.Rows {
			if !m.Row(i)[1 : 1+p.unknowns].IsZero() {
				copy(m.Row(kept), m.Row(i))
				kept++
				continue
			}
			mark := e.Mark()
			row := e.knownPart(p, m.Row(i))
			below := cutOff(e.shifted(-1, row, -1))
			if m == &p.eq && (cutOff(e.shifted(1, row, -1)) || below) {
				r.addEquality(row)
			} else if below {
				r.add(row)
			}
			e.Release(mark)
		}
		m.Truncate(kept)
	}
	return parts
}

// A checkpoint is the size of a region at some time. Regions only grow, so it can be restored.
type checkpoint struct{ eq, ineq, locals int }

func (r *region) checkpoint() checkpoint { return checkpoint{r.eq.Rows, r.ineq.Rows, r.Locals()} }

// revert drops what r has gained since the checkpoint, and marks it unsolved.
func (r *region) revert(to checkpoint) *region {
	r.solved = false
	if r.checkpoint() == to {
		return r
	}
	r.dropTableau()
	r.eq.Truncate(to.eq)
	r.ineq.Truncate(to.ineq)
	r.defs.Truncate(to.locals)
	for _, m := range [...]*num.Matrix{&r.eq, &r.ineq, &r.defs, &r.points} {
		m.Narrow(r.column(to.locals))
	}
	return r
}
