package pluto

// One affine row must serve a statement's whole domain, so a few instances can spoil it for all.
// Index-set splitting cuts the domain where the dependences change their nature. Two kinds of cut
// are found.
//
// A pivot is a hyperplane through the domain, such as j = k, whose instances are read by those on
// both sides of it. Cut into j < k, j = k and j > k, each side has no dependences of its own.
//
// A fold is the middle of a loop whose two ends depend on each other, as in a periodic stencil.
// Cut there, with one half reversed, the ends are neighbours. See Bondhugula et al., "Tiling and
// Optimizing Time-Iterated Computations on Periodic Domains" (2014).

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// mostParts bounds the parts of one statement. Each is a copy of its code.
const mostParts = 9

// A cut is the hyperplane on which an expression is 0. A pivot is a part of its own.
type cut struct {
	isl.Aff
	pivot bool
}

// Parts returns, for each statement, the disjoint sets that its domain is best split into. Most
// statements have just their domain.
func Parts(sv *isl.Solver, problem Problem) [][]isl.Set {
	s, all := newScheduler(sv, problem, Options{})
	parts := make([][]isl.Set, len(problem.Domains))
	components, _ := all.components()
	for _, g := range components {
		folds := s.folds(g)
		for _, t := range g.statements {
			cuts := s.pivots(g, t)
			for d, fold := range folds[:min(len(folds), t.domain.Dims())] {
				if fold != nil && !slices.ContainsFunc(cuts, func(c cut) bool { return c.Involves(isl.Dim(d)) }) {
					cuts = append(cuts, *fold)
				}
			}
			parts[t.index] = s.cutUp(t.domain, cuts)
		}
	}
	return parts
}

// Split returns the problem with each statement replaced by its Parts, and the statement that each
// part came from. The problem is returned as it is if there is nothing to split.
func Split(sv *isl.Solver, problem Problem) (split Problem, origins []int) {
	split.Context = problem.Context
	parts := Parts(sv, problem)
	first := make([]int, len(parts))
	for k, own := range parts {
		first[k], split.Domains = len(split.Domains), append(split.Domains, own...)
		for range own {
			if origins = append(origins, k); problem.Outer != nil {
				split.Outer = append(split.Outer, problem.Outer[k])
			}
		}
	}
	if len(origins) == len(parts) {
		return problem, origins
	}
	for _, e := range problem.Dependences {
		for i, source := range parts[e.Source] {
			leaving := sv.IntersectDomain(e.Relation, source)
			for j, sink := range parts[e.Sink] {
				if relation := sv.IntersectRange(leaving, sink); !sv.IsEmpty(relation) {
					split.Dependences = append(split.Dependences, Edge{first[e.Source] + i, first[e.Sink] + j, relation, e.Only, e.Label})
				}
			}
		}
	}
	return split, origins
}

func (s *scheduler) cutUp(domain isl.Set, cuts []cut) []isl.Set {
	parts, zero := []isl.Set{domain}, isl.Const(0)
	for _, c := range cuts {
		sides := []isl.Constraint{c.LE(zero), c.GT(zero)}
		if c.pivot {
			sides = []isl.Constraint{c.LT(zero), c.EQ(zero), c.GT(zero)}
		}
		var finer []isl.Set
		for _, part := range parts {
			for _, side := range sides {
				if piece := part.Where(side); !s.sv.IsEmpty(piece) {
					finer = append(finer, piece)
				}
			}
		}
		if len(finer) > len(parts) && len(finer) <= mostParts {
			parts = finer
		}
	}
	return parts
}

// equalities returns the affine equalities that hold on a set.
func (s *scheduler) equalities(set isl.Set) (equalities []isl.Aff) {
	for _, constraints := range s.sv.Conjunctions(s.sv.AffineHull(set)) {
		for _, c := range constraints {
			if c.Equality && !c.Aff.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindFloor }) {
				equalities = append(equalities, c.Aff)
			}
		}
	}
	return equalities
}

// pivots returns the hyperplanes inside a statement's domain that its own dependences fan out from.
func (s *scheduler) pivots(g group, t *statement) (cuts []cut) {
	dims, zero := t.domain.Dims(), isl.Const(0)
	for _, e := range g.edges {
		if e.source != t || e.sink != t || e.role&Validity == 0 {
			continue
		}
		for _, plane := range s.equalities(s.sv.ProjectOut(e.pairs, dims, dims)) {
			last := plane.Terms()[len(plane.Terms())-1]
			if last.Var.Kind != isl.KindDim {
				continue
			}
			plane = plane.Scale(int64(last.Coeff.Sign()))
			// The plane must stand still between source and sink, and the sinks must lie at any distance from it.
			outer, across := plane.Sub(last.Var.Aff().ScaleInt(last.Coeff.Abs())), e.sameTime(plane, plane).Aff.Neg()
			if slices.ContainsFunc(cuts, func(c cut) bool { return c.Equal(plane) }) ||
				!s.sv.IsSubset(e.pairs, e.pairs.Where(e.sameTime(outer, outer))) ||
				s.sv.IsEmpty(e.pairs.Where(across.GT(isl.Const(shortDistance)))) ||
				s.sv.IsEmpty(t.domain.Where(plane.LT(zero.Plus(-shortDistance)))) {
				continue
			}
			cuts = append(cuts, cut{plane, true})
		}
	}
	slices.SortFunc(cuts, func(a, b cut) int { return a.Compare(b.Aff) })
	return cuts
}

// folds returns, by dimension, the middle of each loop of a component whose ends depend on each other.
func (s *scheduler) folds(g group) (folds []*cut) {
	for _, e := range g.edges {
		dims := e.source.domain.Dims()
		if e.role&Validity == 0 || dims != e.sink.domain.Dims() {
			continue
		}
		for d := range dims {
			if len(folds) <= d {
				folds = append(folds, nil)
			}
			source, sink := isl.Dim(d), isl.Dim(dims+d)
			if folds[d] != nil || s.sv.IsEmpty(e.pairs.Where(sink.LT(source.Plus(-shortDistance)))) {
				continue
			}
			sums := s.sv.Apply(e.pairs, isl.MapOf(e.pairs.Space().Out(), isl.AnonymousTuple(1), source.Add(sink)))
			for _, equality := range s.equalities(sums) {
				if factor := equality.Coeff(isl.Dim(0)); factor.Abs().Is(1) {
					folds[d] = &cut{Aff: equality.ScaleInt(factor).SubstituteDims([]isl.Aff{source.Scale(2)})}
				}
			}
		}
	}
	return folds
}
