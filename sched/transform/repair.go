package transform

// A repair answers one violation at a time, and the judge says what is left.
//
// A loop reverses a dependence because the distance along it is negative. Adding multiples of other
// loops to it, and a constant for each statement, may make every distance at least zero: the factors
// are tried smallest first, and for each choice the constants are longest paths in the graph of
// dependences. Tiles move with their loop. Where that fails, a scalar is expanded or a loop distributed.

import (
	"errors"
	"iter"
	"slices"
	"strconv"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/nest"
)

const (
	repairSteps  = 15_000_000
	repairRounds = 6
	largestSkew  = 6 // the sum of the factors
)

// repair returns steps that make an illegal SCoP legal, or nil.
func repair(sv *isl.Solver, scop *jscop.Scop, faults []error) (steps []Step) {
	found := false
	_ = sv.Try(min(repairSteps, sv.Remaining()/2+1), func() { steps, found = repairFrom(sv, scop, faults, repairRounds) }) // no repair is an answer too
	if !found {
		return nil
	}
	return steps
}

func repairFrom(sv *isl.Solver, scop *jscop.Scop, faults []error, rounds int) ([]Step, bool) {
	if len(faults) == 0 || rounds == 0 {
		return nil, len(faults) == 0
	}
	for steps := range remedies(sv, scop, faults[0]) {
		edited, err := scop, error(nil)
		for i := 0; i < len(steps) && err == nil; i++ {
			edited, _, err = edit(sv, edited, steps[i])
		}
		if err != nil {
			continue
		}
		left := sched.Check(sv, edited)
		if len(left) > 0 && left[0].Error() == faults[0].Error() {
			continue
		}
		if rest, ok := repairFrom(sv, edited, left, rounds-1); ok {
			return append(steps, rest...), true
		}
	}
	return nil, false
}

// remedies yields lists of steps that may remove a fault, the least intrusive first.
func remedies(sv *isl.Solver, scop *jscop.Scop, fault error) iter.Seq[[]Step] {
	return func(yield func([]Step) bool) {
		v, ok := errors.AsType[*sched.Violation](fault)
		n, err := nest.Load(sv, scop)
		if !ok || err != nil {
			return
		}
		if array := scop.Array(v.Array); v.Kind != sched.Flow && array != nil && array.Storage == jscop.Local && !yield([]Step{Expand(v.Array)}) {
			return
		}
		r := &straightener{Nest: n, sv: sv, scop: scop, v: v}
		r.source, r.sink = r.find(v.Source), r.find(v.Sink)
		var around []int // the loops that the two share, from the one at fault outwards
		for d, name := range r.sink.Names[:min(nest.Parting(r.source, r.sink), n.Len())] {
			if name != "" && (d <= v.Dimension || v.Dimension < 0) {
				around = slices.Insert(around, 0, d)
			}
		}
		for _, d := range around[:min(len(around), 2)] {
			if steps := r.straighten(d); steps != nil && !yield(steps) {
				return
			}
		}
		for _, d := range around {
			if r.source != r.sink && !yield([]Step{r.within(Distribute(r.sink.Names[d]), d)}) {
				return
			}
		}
	}
}

// A straightener looks for the skews and shifts after which a loop reverses no dependence.
type straightener struct {
	*nest.Nest
	sv           *isl.Solver
	scop         *jscop.Scop
	v            *sched.Violation
	source, sink *nest.Statement
}

func (r *straightener) find(i sched.Instance) *nest.Statement {
	return r.Statements[slices.Index(r.scop.Statements, i.Statement)]
}

// within narrows a step on the sink's loop at d to that loop, if others have the same name.
func (r *straightener) within(step Step, d int) Step {
	inside := r.Sharing(r.sink, d)
	if !slices.ContainsFunc(r.Statements, func(s *nest.Statement) bool { return s.Dim(r.sink.Names[d]) >= 0 && !slices.Contains(inside, s) }) {
		return step
	}
	if step.verb == "distribute" {
		return step.In(r.sink.Name)
	}
	for _, s := range inside {
		step = step.In(s.Name)
	}
	return step
}

// tiled returns the dimension of the loop whose tiles the sink's loop at d runs over, or else d.
func (r *straightener) tiled(d int) int {
	time := r.sink.Pieces[0].Time
	for _, term := range time[d].Terms() {
		for point := d + 1; term.Var.Kind == isl.KindFloor && point < len(time); point++ {
			if r.sink.Names[point] != "" && untiled(time, point).FloorDivInt(term.Var.Denominator()).Involves(term.Var.Aff()) {
				return point
			}
		}
	}
	return d
}

// A demand says that a loop's distance must be at least gap for some pairs of instances.
type demand struct {
	source, sink int // among the statements in the loop
	distances    isl.Set
	gap          int64
}

// straighten returns the steps for the sink's loop at d, or nil. A loop outside the one at fault
// must carry the violated dependence.
func (r *straightener) straighten(d int) []Step {
	moving, first := r.tiled(d), d
	for moving != d && first > 0 && r.tiled(first-1) != first-1 {
		first-- // tiles of one band do not part the pairs within them
	}
	inside := r.Sharing(r.sink, moving)
	var others []int
	for other := first; other < r.Len(); other++ {
		if other != moving && r.tiled(other) == other && !slices.ContainsFunc(inside, func(s *nest.Statement) bool {
			return s.Names[other] == "" || s.Names[other] != r.sink.Names[other]
		}) {
			others = append(others, other)
		}
	}
	demands := r.demands(inside, first, d)
	if outer, _ := slices.BinarySearch(others, moving); outer < len(others) {
		if steps := r.search(demands, inside, moving, others[:outer]); steps != nil {
			return steps
		}
	}
	return r.search(demands, inside, moving, others)
}

// search tries skews of the loop at moving by the others.
func (r *straightener) search(demands []demand, inside []*nest.Statement, moving int, others []int) []Step {
	for sum := range largestSkew + 1 {
		for factors := range compositions(sum, len(others)) {
			distance := isl.Dim(moving)
			var steps []Step
			for i, factor := range factors {
				if distance = distance.Add(isl.Dim(others[i]).Scale(int64(factor))); factor > 0 {
					steps = append(steps, r.within(Skew(r.sink.Names[moving], r.sink.Names[others[i]], factor), moving))
				}
			}
			shifts, ok := r.shifts(demands, distance, len(inside))
			for i, amount := range shifts {
				if amount != 0 {
					steps = append(steps, Shift(inside[i].Names[moving], strconv.FormatInt(amount, 10)).In(inside[i].Name))
				}
			}
			if ok {
				return steps
			}
		}
	}
	return nil
}

// demands lists the dependences among some statements that no dimension before first carries.
// Distances are measured as if no loop from there on were tiled.
func (r *straightener) demands(inside []*nest.Statement, first, d int) (demands []demand) {
	sv := r.sv
	times := make([]isl.Map, len(inside))
	for i, s := range inside {
		flat := &nest.Statement{Statement: s.Statement}
		for _, p := range s.Pieces {
			time := slices.Clone(p.Time)
			for dim := first; dim < len(time); dim++ {
				if time[dim] = untiled(p.Time[first:], dim-first); r.tiled(dim) != dim {
					time[dim] = isl.Aff{}
				}
			}
			flat.Pieces = append(flat.Pieces, nest.Piece{Where: p.Where, Time: time})
		}
		times[i] = flat.Map(sv, r.Len())
	}
	for _, dependence := range sched.Dependences(sv, r.scop) {
		source, sink := slices.Index(inside, r.Statements[dependence.Source]), slices.Index(inside, r.Statements[dependence.Sink])
		if source < 0 || sink < 0 || dependence.Reduction {
			continue
		}
		pairs := sv.IntersectParams(dependence.Relation, r.scop.Context)
		distances := sv.Deltas(sv.ApplyRange(sv.ApplyDomain(pairs, times[source]), times[sink]))
		for outer := range first {
			distances = distances.Where(isl.Dim(outer).EQ(isl.Aff{}))
		}
		demands = append(demands, demand{source, sink, distances, 0})
		switch atFault := r.v.Dimension; {
		case r.v.Mark != "":
			demands = append(demands, demand{source, sink, sv.Subtract(distances, distances.Where(isl.Dim(atFault).EQ(isl.Aff{}))), 1})
		case d != atFault && inside[source] == r.source && inside[sink] == r.sink:
			demands[len(demands)-1].gap = 1
		}
	}
	return demands
}

// shifts returns the least delay for each statement that meets the demands on a distance, if there is one.
func (r *straightener) shifts(demands []demand, distance isl.Aff, statements int) ([]int64, bool) {
	lacks := make([]int64, len(demands))
	for i, d := range demands {
		least := r.sv.Min(d.distances, distance)
		value, fits := least.Value.Int64()
		if lacks[i] = d.gap - value; least.Kind == isl.Empty {
			lacks[i] = -maxSize
		} else if least.Kind != isl.Finite || !fits || lacks[i] > maxFactor || lacks[i] > 0 && d.source == d.sink {
			return nil, false
		}
	}
	shifts := make([]int64, statements)
	for range statements + 1 {
		settled := true
		for i, d := range demands {
			if wanted := shifts[d.source] + lacks[i]; shifts[d.sink] < wanted {
				shifts[d.sink], settled = wanted, false
			}
		}
		if settled {
			return shifts, true
		}
	}
	return nil, false
}

// compositions yields the lists of n numbers, none negative, with the given sum.
func compositions(sum, n int) iter.Seq[[]int] {
	return func(yield func([]int) bool) {
		if n == 0 {
			_ = sum == 0 && yield(nil)
			return
		}
		for head := sum; head >= 0; head-- {
			for tail := range compositions(sum-head, n-1) {
				if !yield(append([]int{head}, tail...)) {
					return
				}
			}
		}
	}
}
