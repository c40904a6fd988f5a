package transform

import (
	"errors"
	"slices"
	"strconv"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/nest"
)

// A repair is found by trial: the first violation suggests a few shifts, skews and distributions,
// and the judge decides. One that leaves fewer faults is kept, and the search goes on from it.
const (
	repairSteps     = 15_000_000
	longestRepair   = 4
	largestSkew     = 4
	shiftsPerRepair = 8
)

// repair returns steps that make an illegal SCoP legal, or nil.
func repair(sv *isl.Solver, scop *jscop.Scop, faults []error) (steps []Step) {
	err := sv.Try(min(repairSteps, sv.Remaining()/2+1), func() {
		for len(faults) > 0 && len(steps) < longestRepair {
			search := repairSearch{sv: sv, scop: scop, best: trial{faults: faults}}
			if search.run(); search.best.scop == nil {
				return
			}
			scop, faults, steps = search.best.scop, search.best.faults, append(steps, search.best.step)
		}
	})
	if err != nil || len(faults) > 0 {
		return nil
	}
	return steps
}

type trial struct {
	step   Step
	scop   *jscop.Scop
	faults []error
}

type repairSearch struct {
	sv   *isl.Solver
	scop *jscop.Scop
	best trial
}

// try judges a step, and returns the faults that remain.
func (r *repairSearch) try(step Step) []error {
	if len(r.best.faults) == 0 {
		return nil
	}
	edited, _, err := edit(r.sv, r.scop, step)
	if err != nil {
		return nil
	}
	faults := sched.Check(r.sv, edited)
	if len(faults) < len(r.best.faults) {
		r.best = trial{step, edited, faults}
	}
	return faults
}

func (r *repairSearch) run() {
	v, ok := errors.AsType[*sched.Violation](r.best.faults[0])
	n, err := nest.Load(r.sv, r.scop)
	if !ok || err != nil {
		return
	}
	find := func(i sched.Instance) *nest.Statement {
		return n.Statements[slices.IndexFunc(n.Statements, func(s *nest.Statement) bool { return s.Name == i.Statement.Name })]
	}
	source, sink := find(v.Source), find(v.Sink)
	// The loops that the two share, from the one at fault outwards, and then those further in.
	var outwards, inwards []string
	for d, name := range sink.Names[:min(nest.Parting(source, sink), len(sink.Names))] {
		if name != "" && (d <= v.Dimension || v.Dimension < 0) {
			outwards = slices.Insert(outwards, 0, name)
		} else if name != "" {
			inwards = append(inwards, name)
		}
	}
	if len(outwards) == 0 {
		return
	}
	// A loop over tiles moves with the loop inside the tiles.
	moving, time := outwards[0], sink.Pieces[0].Time
	for _, name := range inwards {
		if tiles := time[sink.Dim(outwards[0])].Terms(); len(tiles) > 0 && tiles[len(tiles)-1].Var.Kind == isl.KindFloor {
			floor := tiles[len(tiles)-1].Var
			if untiled(time, sink.Dim(name)).FloorDivInt(floor.Denominator()).Involves(floor.Aff()) {
				moving = name
			}
		}
	}
	if source != sink {
		r.shifts(v, moving)
		for _, loop := range outwards {
			r.try(Distribute(loop))
			r.try(Distribute(loop).In(sink.Name))
		}
	}
	for factor := 1; factor <= largestSkew; factor++ {
		for _, other := range slices.Concat(outwards, inwards) {
			if other != moving && !untiled(time, sink.Dim(other)).Mentions(func(w isl.Var) bool { return w.Kind == isl.KindFloor }) {
				r.try(Skew(moving, other, factor))
			}
		}
	}
}

// shifts delays the sink further and further, for as long as it runs too early.
func (r *repairSearch) shifts(v *sched.Violation, loop string) {
	amount := int64(0)
	for range shiftsPerRepair {
		gap := int64(1)
		if v.Dimension >= 0 {
			gap, _ = v.Source.NewTime[v.Dimension].Sub(v.Sink.NewTime[v.Dimension]).Int64()
		}
		amount += gap
		faults := r.try(Shift(loop, strconv.FormatInt(amount, 10)).In(v.Sink.Statement.Name))
		i := slices.IndexFunc(faults, func(fault error) bool {
			next, ok := errors.AsType[*sched.Violation](fault)
			if ok = ok && next.Source.Statement.Name == v.Source.Statement.Name && next.Sink.Statement.Name == v.Sink.Statement.Name; ok {
				v = next
			}
			return ok
		})
		if i < 0 {
			return
		}
	}
}
