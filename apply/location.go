package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A location is an access of one call, in terms of the tree's loop counters.
type location struct {
	array *jscop.Array
	write bool
	fresh bool // each instance has a cell of its own, so the cells are likely to come from memory
	// pieces is empty if the relation does not give one cell, or if the call's instances do not write.
	pieces []locationPiece
}

type locationPiece struct {
	where      [][]isl.Constraint // nil for everywhere
	subscripts []isl.Aff
}

// isScalar reports whether the location is a value that the frame keeps in a slot of its own.
func (l location) isScalar() bool {
	return l.array.Storage == jscop.Local || l.array.Storage == jscop.Result
}

// subscripts returns the one list of subscripts that holds for every instance.
func (l location) subscripts() ([]isl.Aff, bool) {
	if len(l.pieces) != 1 || l.pieces[0].where != nil {
		return nil, false
	}
	return l.pieces[0].subscripts, true
}

func (l location) movesWith(counter isl.Aff) bool {
	return slices.ContainsFunc(l.pieces, func(p locationPiece) bool { return involves(ast.Bound{p.subscripts}, counter) })
}

// locations returns where each access of a call goes.
func (e *emitter) locations(call *ast.Call) []location {
	if known, ok := e.located[call]; ok {
		return known
	}
	statement := call.Statement
	locations := make([]location, len(statement.Accesses))
	for i, access := range statement.Accesses {
		locations[i] = location{array: e.scop.Array(access.Array()), write: access.IsWrite()}
		if slices.ContainsFunc(statement.Body, func(op *jscop.Op) bool { return op.TouchesMemory() && op.Access == i && op.Offset == nil }) {
			locations[i].pieces = e.pieces(call, access)
			locations[i].fresh = locations[i].array.Storage == jscop.Memory && access.Relation.OutDims() >= statement.Domain.Dims()
		}
	}
	e.located[call] = locations
	return locations
}

func (e *emitter) pieces(call *ast.Call, access jscop.Access) []locationPiece {
	domain := call.Statement.Domain
	functions, ok := jscop.Functions(e.sv, access.Relation, e.sv.IntersectParams(domain, e.scop.Context))
	if !ok {
		e.fail("%s: the access %v gives an instance more than one cell", call.Statement.Name, access.Relation)
	}
	var pieces []locationPiece
	for _, function := range functions {
		var piece locationPiece
		if !function.Domain.IsPlainUniverse() && !e.sv.IsSubset(domain, function.Domain) {
			if piece.where, ok = e.where(call, function.Domain); !ok {
				continue
			}
		}
		for _, subscript := range function.Outputs {
			piece.subscripts = append(piece.subscripts, call.At(e.sv, subscript))
		}
		pieces = append(pieces, piece)
	}
	if len(pieces) == 1 && !access.IsWrite() {
		pieces[0].where = nil // a read is defined for every instance
	}
	return pieces
}

// where restates a set of instances as a condition at a call: nil if it always holds. It reports false if it never does.
func (e *emitter) where(call *ast.Call, instances isl.Set) (cond [][]isl.Constraint, ever bool) {
	if e.argsAreTimes(call) {
		times := e.sv.Preimage(instances, call.Times.Space().Out(), call.Args)
		if e.sv.IsDisjoint(call.Times, times) {
			return nil, false
		}
		if e.sv.IsSubset(call.Times, times) {
			return nil, true
		}
	}
	for _, conjunction := range e.sv.Conjunctions(e.sv.Gist(instances, call.Statement.Domain)) {
		restated := make([]isl.Constraint, len(conjunction))
		for i, c := range conjunction {
			restated[i] = isl.Constraint{Aff: c.Aff.SubstituteDims(call.Args), Equality: c.Equality}
		}
		cond = append(cond, restated)
	}
	return cond, len(cond) > 0
}

// argsAreTimes reports whether the call's instance is a function of its time, as it is unless the schedule has ties.
func (e *emitter) argsAreTimes(call *ast.Call) bool {
	return !slices.ContainsFunc(call.Args, func(a isl.Aff) bool {
		return a.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindDim && v.Index >= call.Times.Dims() })
	})
}

// enclosingCounters lists the counters of the loops around each call, outermost first.
func enclosingCounters(tree *ast.Tree) map[*ast.Call][]isl.Aff {
	counters := map[*ast.Call][]isl.Aff{}
	for node := range ast.Walk(tree.Root) {
		if loop, ok := node.(*ast.For); ok && loop.Dim < tree.Dims {
			for call := range calls(loop) {
				counters[call] = append(counters[call], isl.Dim(loop.Dim))
			}
		}
	}
	return counters
}

// disjoint reports whether two accesses never meet in one execution of the loop over the given dimension.
func (e *emitter) disjoint(dim int, first *ast.Call, a []isl.Aff, second *ast.Call, b []isl.Aff) bool {
	if !e.argsAreTimes(first) || !e.argsAreTimes(second) {
		return false
	}
	pairs := e.sv.FromDomainAndRange(first.Times, second.Times)
	var meet []isl.Constraint
	for d := range min(dim, first.Times.Dims()) {
		if slices.ContainsFunc(e.enclosing[first], isl.Dim(d).Equal) {
			meet = append(meet, isl.In(d).EQ(isl.Dim(d)))
		}
	}
	for i, subscript := range a {
		source := subscript.Substitute(func(v isl.Var) (isl.Aff, bool) { return isl.In(v.Index), v.Kind == isl.KindDim })
		meet = append(meet, source.EQ(b[i]))
	}
	return e.sv.IsEmpty(pairs.Where(meet...))
}
