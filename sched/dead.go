package sched

// An instance is needed if it leaves a value for the code after the SCoP, or for a needed instance.
// Need spreads backwards along the data flow, which ends at once unless the flow has a cycle. In a
// cycle the sets are widened after a few rounds: of the constraints that a set satisfies, only those
// are kept that every later round satisfies too. Each round then loses one, so the spreading ends.

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/pluto"
)

// exactRounds is how often need spreads around a cycle before it is widened.
const exactRounds = 3

// DeadInstances returns the instances whose results nothing uses, those already in Dead among them.
// It is exact where values do not flow in a cycle, and elsewhere errs on the side of running.
func DeadInstances(sv *isl.Solver, scop *jscop.Scop) isl.UnionSet {
	n := len(scop.Statements)
	l := liveness{sv: sv, scop: scop, needed: make([]isl.Set, n), kept: make([][]isl.Constraint, n), uses: make([][]Transfer, n)}
	for k, s := range scop.Statements {
		l.needed[k] = isl.EmptySet(s.Domain.Space())
		if !slices.ContainsFunc(s.Accesses, jscop.Access.IsWrite) ||
			slices.ContainsFunc(s.Body, func(op *jscop.Op) bool { return op.Opcode == jscop.OpOpaque || op.IsLibraryCall() }) {
			l.needed[k] = LiveDomain(sv, scop, s) // it may do more than the model shows, such as set errno
		}
	}
	var arcs [][2]int
	for _, t := range DataFlow(sv, scop, newModel(sv, scop).arrays...) {
		switch writer := t.Write.Statement; {
		case writer == Outside:
		case t.Read.Statement == Outside:
			l.needed[writer] = sv.Union(l.needed[writer], sv.Domain(t.Relation))
		default:
			l.uses[writer], arcs = append(l.uses[writer], t), append(arcs, [2]int{t.Read.Statement, writer})
		}
	}
	for _, cycle := range pluto.Components(n, arcs) {
		for round, growing := 0, true; growing; round++ {
			growing = false
			for _, k := range slices.Backward(cycle) {
				growing = l.spread(k, round >= exactRounds) || growing
			}
		}
	}
	dead := scop.Dead
	for k, s := range scop.Statements {
		if unused := sv.Subtract(LiveDomain(sv, scop, s), l.needed[k]); !sv.IsEmpty(unused) {
			dead = sv.Union(dead, isl.UnionOfSets(sv.Gist(sv.Coalesce(unused), s.Domain)))
		}
	}
	return dead
}

type liveness struct {
	sv     *isl.Solver
	scop   *jscop.Scop
	uses   [][]Transfer // by the statement that writes
	needed []isl.Set
	kept   [][]isl.Constraint // nil until the statement's set is first widened
}

// spread adds the instances of a statement that needed ones read from, and reports whether there were any.
func (l *liveness) spread(k int, widen bool) bool {
	sv, needed := l.sv, l.needed[k]
	for _, t := range l.uses[k] {
		needed = sv.Union(needed, sv.Apply(l.needed[t.Read.Statement], t.Relation.Reverse()))
	}
	if sv.IsSubset(needed, l.needed[k]) {
		return false
	}
	if l.needed[k] = sv.Coalesce(needed); !widen {
		return true
	}
	if l.kept[k] == nil {
		l.kept[k] = slices.Concat(append(sv.Conjunctions(sv.SimpleHull(l.needed[k])), sv.Conjunctions(sv.AffineHull(l.needed[k]))...)...)
		l.kept[k] = append(l.kept[k], isl.Constraint{}) // 0 >= 0, so that the list is never nil again
	}
	l.kept[k] = slices.DeleteFunc(l.kept[k], func(c isl.Constraint) bool { return !sv.IsSubset(l.needed[k], l.needed[k].Where(c)) })
	l.needed[k] = LiveDomain(sv, l.scop, l.scop.Statements[k]).Where(l.kept[k]...)
	return true
}
