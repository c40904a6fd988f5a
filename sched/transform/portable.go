package transform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/nest"
)

// ErrNotPortable is inside the error for a legal edit that Polly would refuse.
var ErrNotPortable = errors.New("not portable to Polly")

// Portable returns a copy of a SCoP in the form that Polly 19 and 22 import: all times of one
// length, no two of them equal, no marks, and no list of arrays with a size that Polly 22 aborts on.
func Portable(sv *isl.Solver, scop *jscop.Scop) (Result, error) {
	result := Result{Scop: scop.Clone()}
	s := result.Scop
	note := func(text string) { result.Notes = append(result.Notes, text) }
	if s.Fingerprint != "" {
		note("Polly matches statements by position, so it takes back only files that it exported itself")
	}
	for _, t := range s.Statements {
		if t.OriginalSchedule.IsZero() {
			return Result{}, fmt.Errorf("%w: it cannot add the statement %s", ErrNotPortable, t.Name)
		}
	}
	if len(s.Marks) > 0 || !s.Dead.IsPlainEmpty() {
		note("Polly has no marks and no dead instances, so they are left out")
		s.Marks, s.Dead = nil, isl.UnionSet{}
	}
	if slices.ContainsFunc(s.Arrays, hasSymbolicSize) && s.Fingerprint == "" {
		for _, a := range s.Arrays {
			if a.Storage.Added() {
				return Result{}, fmt.Errorf("%w: it cannot add the array %s to a SCoP with sizes that are not numbers", ErrNotPortable, a.Name)
			}
			a.Type = ""
		}
	}
	n, err := nest.Load(sv, s)
	if err != nil {
		return Result{}, err
	}
	breakTies(sv, n)
	n.Store(sv)
	return result, keepsEveryDependence(sv, s)
}

func hasSymbolicSize(a *jscop.Array) bool {
	return a.Type != "" && slices.ContainsFunc(a.Sizes, func(size jscop.Size) bool {
		return size.Opaque != "*" && (size.Opaque != "" || !size.Extent.IsConstant())
	})
}

// breakTies spells out the order of equal times, which Polly does not promise.
func breakTies(sv *isl.Solver, n *nest.Nest) {
	length := n.Len()
	var schedules []isl.Map
	for _, s := range n.Statements {
		schedules = append(schedules, sv.IntersectDomain(s.Map(sv, length), s.Domain))
	}
	for i, s := range n.Statements {
		s.Insert(length)
		s.Place(length, i)
		if sv.IsInjective(schedules[i]) {
			continue
		}
		for k, name := range s.Iterators(nil) {
			d := len(s.Names)
			s.Insert(d)
			s.Set(d, func([]isl.Aff) isl.Aff { return isl.Dim(k) })
			s.Names[d] = nest.Fresh(name, s)
		}
	}
}

// keepsEveryDependence applies Polly's test, which is stricter than the judge's: it knows nothing
// of changed accesses, and lets no temporary be reused in another order.
func keepsEveryDependence(sv *isl.Solver, scop *jscop.Scop) error {
	original := scop.Clone()
	for _, t := range original.Statements {
		for i, a := range t.Accesses {
			t.Accesses[i].Relation = a.Original
		}
	}
	for _, d := range sched.Dependences(sv, original) {
		source, sink := scop.Statements[d.Source], scop.Statements[d.Sink]
		times := sv.ApplyRange(sv.ApplyDomain(sv.IntersectParams(d.Relation, scop.Context), source.Schedule), sink.Schedule)
		every := sv.Identity(isl.NewSet(isl.SetSpace(times.Space().In())))
		if !d.Reduction && !sv.IsDisjoint(times, sv.LexGT(every, every)) {
			return fmt.Errorf("%w: it would refuse to reverse %s", ErrNotPortable, d.Describe(scop))
		}
	}
	return nil
}
