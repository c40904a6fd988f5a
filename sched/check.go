package sched

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Check judges the edits in a SCoP against its original order and accesses, and returns all that is
// wrong with them. Each error is a *Violation or a *Fault, and has a Place.
//
// It works in rounds, as one relies on those before it: first that the schedules and accesses are
// well formed, then that each read gets its value, then the marks.
func Check(sv *isl.Solver, scop *jscop.Scop) []error {
	if faults := checkForm(sv, scop); len(faults) > 0 {
		return faults
	}
	j := &judge{model: newModel(sv, scop)}
	j.faults = slices.Concat(checkBounds(sv, scop), j.chooseReference())
	if j.checkOrder(); len(j.faults)+len(j.violations) == 0 {
		j.checkMarks()
		j.checkPacks()
	}
	for _, v := range j.violations {
		j.faults = append(j.faults, v.Violation)
	}
	return j.faults
}

type judge struct {
	*model
	faults     []error
	violations []sizedViolation
}

type sizedViolation struct {
	*Violation
	size []isl.Int
}

// mostViolations is where the search stops. More would tell a reader nothing new.
const mostViolations = 50

func (j *judge) hasEnough() bool { return len(j.violations) >= mostViolations }

// report keeps the smallest violation for each pair of statements and array. Of equally small
// ones, a flow dependence is the easiest to understand.
func (j *judge) report(e example, v *Violation) {
	size := append(e.size(), isl.NewInt(int64(slices.Index([]Kind{Flow, Anti, Output}, v.Kind))))
	i := slices.IndexFunc(j.violations, func(w sizedViolation) bool {
		return w.Array == v.Array && w.Place == v.Place && w.Source.Statement == v.Source.Statement && w.Sink.Statement == v.Sink.Statement
	})
	if i < 0 {
		j.violations = append(j.violations, sizedViolation{v, size})
	} else if slices.CompareFunc(size, j.violations[i].size, isl.Int.Cmp) < 0 {
		j.violations[i] = sizedViolation{v, size}
	}
}

// violation describes two instances at a point of their system.
func (j *judge) violation(e example, kind Kind, source, sink instance) *Violation {
	// The search leaves out a read whose instance writes the same cell.
	if accesses := j.scop.Statements[sink.statement].Accesses; kind == Output && slices.ContainsFunc(accesses, func(a jscop.Access) bool {
		return !a.IsWrite() && a.Relation.PlainEqual(accesses[sink.access].Relation)
	}) {
		kind = Flow
	}
	v := &Violation{Kind: kind, Array: source.array, Cell: source.cell.eval(source.offset, e.Point), Parameters: e.parameters}
	describe := func(i instance) Instance {
		s := j.scop.Statements[i.statement]
		described := Instance{Statement: s, Iterators: e.Coords[i.offset:][:s.Domain.Dims()]}
		described.NewTime = j.current.time(i.statement).eval(i.offset, e.Point)[1:][:j.current.width]
		if !isAdded(s) {
			described.OldTime = j.original.time(i.statement).eval(i.offset, e.Point)[1:][:s.OriginalSchedule.OutDims()]
		}
		return described
	}
	v.Source, v.Sink, v.Dimension = describe(source), describe(sink), -1
	for d, time := range v.Source.NewTime {
		if !time.Equal(v.Sink.NewTime[d]) {
			v.Dimension = d
			break
		}
	}
	blamed := v.Sink.Statement
	if !hasMoved(blamed) {
		blamed = v.Source.Statement
	}
	v.Place = Place{Statement: blamed.Name, Key: ScheduleKey}
	if v.Dimension >= 0 && v.Dimension < len(blamed.Loops) {
		v.Loop = blamed.Loops[v.Dimension]
	}
	return v
}

func hasMoved(s *jscop.Statement) bool {
	return isAdded(s) || !s.Schedule.PlainEqual(s.OriginalSchedule)
}

// IsReordered reports whether any statement was added or has a new schedule.
func IsReordered(scop *jscop.Scop) bool { return slices.ContainsFunc(scop.Statements, hasMoved) }
