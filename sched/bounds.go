package sched

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// checkBounds checks that changed accesses touch only memory that is known to exist.
func checkBounds(sv *isl.Solver, scop *jscop.Scop) (faults []error) {
	for _, s := range scop.Statements {
		for i, a := range s.Accesses {
			array := scop.Array(a.Array())
			if array == nil || len(array.Sizes) == 0 && array.Storage != jscop.Memory || !isEdited(sv, s, a) {
				continue
			}
			stray := sv.IntersectDomain(a.Relation, LiveDomain(sv, scop, s))
			problem := "which is outside the array"
			if array.Storage.Added() {
				stray = sv.SubtractRange(stray, withinSizes(stray.Space().Out(), array))
			} else {
				if !isAdded(s) && a.Original.Space().Out().Equal(stray.Space().Out()) {
					stray = sv.Subtract(stray, a.Original)
				}
				touched := touchedCells(sv, scop, stray.Space().Out(), a.IsWrite())
				if problem = "which the original never writes"; !a.IsWrite() {
					problem = "which may not exist: the original touches nothing around it"
				}
				if stray = sv.SubtractRange(stray, touched); !a.IsWrite() && !stray.IsPlainEmpty() {
					stray = sv.SubtractRange(stray, cellsAmong(sv, touched, array))
				}
			}
			if e, ok := smallest(sv, scop, stray.Flatten()); ok {
				verb, dims := "reads", s.Domain.Dims()
				if a.IsWrite() {
					verb = "writes"
				}
				faults = append(faults, faultf(Place{s.Name, AccessesKey, i}, "%s %s %s, %s%s",
					element(s.Name, e.Coords[:dims]), verb, element(array.Name, e.Coords[dims:]), problem, when(e.parameters)))
			}
		}
	}
	return faults
}

// withinSizes returns the cells whose subscripts are within the array's
// sizes. A size that is not known admits only 0.
func withinSizes(cells isl.Tuple, array *jscop.Array) isl.Set {
	var bounds []isl.Constraint
	for d := range array.Sizes {
		extent := array.Sizes[d].Extent
		if array.Sizes[d].Opaque != "" {
			extent = isl.Const(1)
		}
		bounds = append(bounds, isl.Dim(d).GE(isl.Const(0)), isl.Dim(d).LT(extent))
	}
	return isl.NewSet(isl.SetSpace(cells), bounds...)
}

// touchedCells returns the cells of an array that the original is sure to write, or to touch at all.
func touchedCells(sv *isl.Solver, scop *jscop.Scop, cells isl.Tuple, written bool) isl.Set {
	touched := isl.EmptySet(isl.SetSpace(cells))
	for _, s := range scop.Statements {
		for i, a := range s.Accesses {
			if isAdded(s) || written && !a.IsWrite() || !originalOf(a).Space().Out().Equal(cells) || isConditional(s, i) {
				continue
			}
			if relation := sv.IntersectDomain(originalOf(a), s.Domain); a.Kind == jscop.MustWrite || sv.IsSingleValued(relation) {
				touched = sv.Union(touched, sv.Range(relation))
			}
		}
	}
	return sv.Coalesce(touched)
}

// isConditional reports whether the body shows that an access need not happen.
func isConditional(s *jscop.Statement, access int) bool {
	return s.Body != nil && !slices.ContainsFunc(s.Body, func(op *jscop.Op) bool {
		return op.TouchesMemory() && op.Access == access && op.When == nil && op.Offset == nil
	})
}

// cellsAmong returns the cells that lie between two touched ones in memory.
func cellsAmong(sv *isl.Solver, touched isl.Set, array *jscop.Array) isl.Set {
	cells := touched.Space().Out()
	all := sv.Identity(isl.NewSet(isl.SetSpace(cells)))
	among := sv.Intersect(sv.Apply(touched, sv.LexLE(all, all)), sv.Apply(touched, sv.LexGE(all, all)))
	// Lexicographic order is the order in memory only for subscripts within their dimensions.
	for d := 1; d < cells.Len(); d++ {
		within := isl.NewSet(touched.Space(), isl.Dim(d).GE(isl.Const(0)))
		if size := array.Sizes[d]; size.Opaque == "" {
			within = within.Where(isl.Dim(d).LT(size.Extent))
		} else {
			within = sv.Intersect(within, sv.Apply(touched, isl.NewMap(all.Space(), isl.Dim(d).LE(isl.In(d)))))
		}
		among = sv.Intersect(among, within)
	}
	return among
}
