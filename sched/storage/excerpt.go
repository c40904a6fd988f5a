package storage

// An edit of one array concerns few statements of a long SCoP. Each is therefore judged on an
// excerpt, so that editing all arrays takes time in proportion to the SCoP and not to its square.

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// An excerpt has copies of some statements of a SCoP. The edits so far count as its original.
type excerpt struct {
	*jscop.Scop
	sources []int // each statement's index in the whole, ascending
}

// newExcerpt takes the statements that have a picked access. Of a SCoP that has left its original
// order it takes everything as it is, since there the edits may rely on each other.
func newExcerpt(sv *isl.Solver, scop *jscop.Scop, picks func(sched.AccessRef) bool) excerpt {
	x, whole := excerpt{Scop: new(*scop)}, sched.IsReordered(scop) || len(scop.Marks) > 0
	if x.Statements = nil; !whole {
		x.Dead = isl.UnionSet{}
	}
	for k, s := range scop.Statements {
		picked := whole
		for i := range s.Accesses {
			picked = picked || picks(sched.AccessRef{Statement: k, Access: i})
		}
		if !picked {
			continue
		}
		if s = s.Clone(); !whole {
			s.Domain = sched.LiveDomain(sv, scop, s)
			for i := range s.Accesses {
				s.Accesses[i].Original = s.Accesses[i].Relation
			}
		}
		x.Statements, x.sources = append(x.Statements, s), append(x.sources, k)
	}
	return x
}

// usersOf returns the excerpt of the statements that touch an array.
func usersOf(sv *isl.Solver, scop *jscop.Scop, array string) excerpt {
	return newExcerpt(sv, scop, func(ref sched.AccessRef) bool { return access(scop, ref).Array() == array })
}

// statement returns the copy of a statement, given its index in the whole.
func (x excerpt) statement(source int) *jscop.Statement {
	k, _ := slices.BinarySearch(x.sources, source)
	return x.Statements[k]
}

// dataFlow is sched.DataFlow of one array, worked out on its users.
func dataFlow(sv *isl.Solver, scop *jscop.Scop, array string) []sched.Transfer {
	x := usersOf(sv, scop, array)
	flow := sched.DataFlow(sv, x.Scop, array)
	for i := range flow {
		for _, end := range []*sched.AccessRef{&flow[i].Write, &flow[i].Read} {
			if end.Statement != sched.Outside {
				end.Statement = x.sources[end.Statement]
			}
		}
	}
	return flow
}

// A planeTable remembers each access's first subscript, or nil if that is not one number.
type planeTable map[sched.AccessRef]*isl.Int

// mayMeet reports whether two accesses are to one array, and not plainly to different planes of it.
func (t planeTable) mayMeet(sv *isl.Solver, scop *jscop.Scop, a, b sched.AccessRef) bool {
	if access(scop, a).Array() != access(scop, b).Array() {
		return false
	}
	first, second := t.of(sv, scop, a), t.of(sv, scop, b)
	return first == nil || second == nil || first.Equal(*second)
}

func (t planeTable) of(sv *isl.Solver, scop *jscop.Scop, ref sched.AccessRef) *isl.Int {
	plane, known := t[ref]
	if relation := access(scop, ref).Relation; !known && relation.OutDims() > 0 {
		cells := sv.Range(relation)
		if low := sv.Min(cells, isl.Dim(0)); low.Kind == isl.Finite && sv.IsEmpty(cells.Where(isl.Dim(0).GT(isl.ConstInt(low.Value)))) {
			plane = &low.Value
		}
		t[ref] = plane
	}
	return plane
}
