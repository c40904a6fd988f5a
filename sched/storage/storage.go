// Package storage removes false dependences by keeping values in other cells.
//
// A scalar that is reused in every iteration of a loop ties those iterations together, although no
// value passes between them. [MapScalars] moves such a scalar into an array that the program
// already has, and [Expand] into a new one. Both only edit accesses, so the result can be written
// to a file, and both return only what sched.Check accepts.
package storage

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// PrivateDepth returns the number of outer loops, in the original order, that no value of an array
// lives across. Values that are left for the code after the SCoP do not count.
func PrivateDepth(sv *isl.Solver, scop *jscop.Scop, array string) int {
	return privateDepth(sv, scop, array, dataFlow(sv, scop, array))
}

func privateDepth(sv *isl.Solver, scop *jscop.Scop, array string, flow []sched.Transfer) int {
	uses := accessesOf(scop, array)
	if len(uses) == 0 {
		return 0
	}
	depth := scop.Statements[uses[0].Statement].Domain.Dims()
	for _, use := range uses {
		depth = min(depth, scop.Statements[use.Statement].Domain.Dims())
	}
	for _, t := range flow {
		switch {
		case t.Read.Statement == sched.Outside:
		case t.Write.Statement != sched.Outside:
			depth = min(depth, sharedLoops(sv, scop.Statements[t.Write.Statement], scop.Statements[t.Read.Statement], t.Relation))
		case isVisible(scop, array) && !sv.IsEmpty(t.Relation):
			return 0
		}
	}
	return depth
}

// sharedLoops counts the outer loops that both ends of a relation run in the same iteration of.
func sharedLoops(sv *isl.Solver, source, sink *jscop.Statement, relation isl.Map) (loops int) {
	from, to := originalTime(sv, source), originalTime(sv, sink)
	for d := range min(len(from), len(to)) {
		if !from[d].Equal(to[d]) {
			break
		}
		if from[d].IsConstant() {
			continue
		}
		atSource := from[d].Substitute(func(v isl.Var) (isl.Aff, bool) { return isl.In(v.Index), v.Kind == isl.KindDim })
		if !sv.IsEmpty(relation.Where(atSource.LT(to[d]))) {
			break
		}
		loops++
	}
	return loops
}

// originalTime returns a statement's original schedule, or nil if that is not one function.
func originalTime(sv *isl.Solver, s *jscop.Statement) []isl.Aff {
	if s.OriginalSchedule.IsZero() {
		return nil
	}
	schedule := s.OriginalSchedule
	if !sv.IsSingleValued(schedule) {
		schedule = sv.IntersectDomain(schedule, s.Domain)
	}
	pieces := sv.Functions(schedule)
	if len(pieces) == 0 || slices.ContainsFunc(pieces, func(p isl.Piece) bool { return !slices.EqualFunc(p.Outputs, pieces[0].Outputs, isl.Aff.Equal) }) {
		return nil
	}
	return pieces[0].Outputs
}

func isVisible(scop *jscop.Scop, array string) bool {
	a := scop.Array(array)
	return a == nil || a.Storage.Visible()
}

func accessesOf(scop *jscop.Scop, array string) (uses []sched.AccessRef) {
	for k, s := range scop.Statements {
		for i, a := range s.Accesses {
			if a.Array() == array {
				uses = append(uses, sched.AccessRef{Statement: k, Access: i})
			}
		}
	}
	return uses
}

func access(scop *jscop.Scop, use sched.AccessRef) *jscop.Access {
	return &scop.Statements[use.Statement].Accesses[use.Access]
}
