package sched

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// HarmlessInstances returns the instances in which a conditional load may as well always run:
// those whose cell a statement nearby touches in any case, so that it cannot fault.
func HarmlessInstances(sv *isl.Solver, scop *jscop.Scop, statement *jscop.Statement, load *jscop.Op) isl.Set {
	read := statement.Accesses[load.Access]
	wanted := sv.Range(read.Relation)
	sure := isl.EmptySet(wanted.Space())
	const neighbours = 4 // on each side; asking all statements would take quadratic time
	at := slices.IndexFunc(scop.Statements, func(s *jscop.Statement) bool { return s.Name == statement.Name })
	for _, s := range scop.Statements[max(at-neighbours, 0):min(at+neighbours+1, len(scop.Statements))] {
		if slices.ContainsFunc(s.Body, func(op *jscop.Op) bool { return op.Opcode == jscop.OpOpaque }) {
			continue
		}
		for _, op := range s.Body {
			if op.TouchesMemory() && op.When == nil && op.Offset == nil && op.Type == load.Type && s.Accesses[op.Access].Array() == read.Array() {
				if touched := s.Accesses[op.Access].Relation; !sv.IsDisjoint(sv.Range(touched), wanted) {
					sure = sv.Union(sure, sv.Apply(s.Domain, touched))
				}
			}
		}
	}
	return sv.Subtract(statement.Domain, sv.Domain(sv.SubtractRange(read.Relation, sv.Coalesce(sure))))
}
