package poly

import (
	"math"

	"github.com/jscop/jscop/isl/internal/num"
)

// Cuts solve most problems in a step or two. When they do not, they tend to run away: each nests
// another floor in the region, or gains almost nothing against huge coefficients. So where there
// is another way, cuts get a short try only.
const (
	trialCuts   = 40
	trialFloors = 2
	shortRange  = 20
)

// optimize consumes r, and appends all its parts. Every row of p is an inequality with unknowns.
func (e *Engine) optimize(parts []*region, r *region, p *problem) []*region {
	e.orderUnknowns(p)
	independent := p.isIndependent()
	column, least := e.peelable(p)
	if !independent && column == 0 {
		unlimited := parametric{e, p, math.MaxInt, math.MaxInt}
		return unlimited.solveByCuts(parts, r)
	}
	if !p.peeling {
		start, trial := len(parts), parametric{e, p, r.Locals() + trialFloors, trialCuts}
		if parts = trial.solveByCuts(parts, r.clone()); !trial.gaveUp() {
			r.free()
			return parts
		}
		parts = keepParts(parts, start, 0)
	}
	if independent {
		e.solveByBisection(r, p)
		return append(parts, r)
	}
	return e.peel(parts, r, p, column, least)
}

// isIndependent reports whether no constraint mentions the region.
func (p *problem) isIndependent() bool {
	for i := range p.ineq.Rows {
		if p.ineq.Row(i).Last() > p.unknowns {
			return false
		}
	}
	return true
}

// solveByBisection records on r the solution of an independent problem, one objective at a time.
func (e *Engine) solveByBisection(r *region, p *problem) {
	defer e.Release(e.Mark())
	space := e.universeRegion(p.unknowns)
	defer space.free()
	for i := range p.ineq.Rows {
		space.add(p.ineq.Row(i))
	}
	r.values.Reset(r.width())
	r.solved = !space.isEmpty()
	for i := 0; i < p.objectives.Rows && r.solved; i++ {
		form := e.ScratchCopy(p.objectives.Row(i), space.width())
		least, bounded := space.minimum(form)
		if !bounded {
			panic(Unbounded{})
		}
		r.values.Append(e.knownPart(p, p.objectives.Row(i)))[0] = least
		space.addEquality(e.shifted(1, form, -least))
	}
}

// peelable returns an unknown with a constant lower bound, whose values may be tried in turn, or
// 0. That is the first if it matters to the objectives, and else the one with the shortest range.
// Of a long range, only the first value is worth a try.
func (e *Engine) peelable(p *problem) (column int, least num.N) {
	ordered, shortest := p.objectives.Uses(1), num.N(shortRange)
	for j := 1; j <= p.unknowns; j++ {
		var bounds [2]num.N
		var have [2]bool
		for i := range p.ineq.Rows {
			if row := p.ineq.Row(i); row[j].Abs() == 1 && row[1:j].IsZero() && row[j+1:].IsZero() {
				bounds[(1-row[j])/2], have[(1-row[j])/2] = row[0], true
			}
		}
		span := e.Add(bounds[0], bounds[1])
		if have[0] && (have[1] && span < shortest || ordered && !p.peeling) {
			column, least, shortest = j, -bounds[0], span
		}
		if ordered {
			break
		}
	}
	return column, least
}

// peel solves p with an unknown at its least value, and where that fails, above it. With one
// unknown fixed, the floors of it are floors of the region, and need no cuts.
func (e *Engine) peel(parts []*region, r *region, p *problem, column int, least num.N) []*region {
	const all = solvedParts | unsolvedParts
	fixed := e.cloneProblem(p)
	row := fixed.eq.Grow()
	row[0], row[column] = -least, 1
	for _, part := range e.partition(nil, r, fixed, all) {
		if part.solved {
			parts = append(parts, part)
			continue
		}
		rest := e.cloneProblem(p)
		rest.peeling = true
		row := rest.ineq.Grow()
		row[0], row[column] = e.Add(-least, -1), 1
		parts = e.partition(parts, part, rest, all)
	}
	return parts
}
