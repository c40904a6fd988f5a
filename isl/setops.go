package isl

import (
	"maps"
	"slices"

	"github.com/jscop/jscop/isl/internal/poly"
)

// unary applies an operation of the engine in each space.
func unary[T Relation](sv *Solver, a T, op func(*poly.Engine, []*poly.Conj) []*poly.Conj) T {
	return each(a, func(r relation) relation { return sv.store(r.space, op(&sv.engine, sv.load(r))) })
}

// binary applies an operation of the engine in each space of a.
func binary[T Relation](sv *Solver, name string, a, b T, op func(e *poly.Engine, a, b []*poly.Conj) []*poly.Conj) T {
	return matched(name, a, b, func(r, s relation) relation {
		return sv.store(r.space, op(&sv.engine, sv.load(r), sv.load(s)))
	})
}

// Intersect returns the points that are in both a and b.
func (sv *Solver) Intersect[T Relation](a, b T) T {
	return binary(sv, "Intersect", a, b, (*poly.Engine).Intersect)
}

// Union returns the points that are in a or b. It does not merge disjuncts; Coalesce does.
func (sv *Solver) Union[T Relation](a, b T) T {
	r, u := parts(&a)
	s, v := parts(&b)
	if r == nil {
		sv.engine.Charge(len(u.members) + len(v.members))
		*u = newUnion(mergeParams(u.params, v.params), slices.Concat(u.members, v.members))
		return a
	}
	x, y := alignedPair("Union", *r, *s)
	sv.engine.Charge(1 + (len(x.conjs)+len(y.conjs))/4)
	*r = relation{x.space, slices.Concat(x.conjs, y.conjs)}
	return a
}

// Subtract returns the points of a that are not in b.
func (sv *Solver) Subtract[T Relation](a, b T) T {
	return binary(sv, "Subtract", a, b, (*poly.Engine).Subtract)
}

// Complement returns the points that are not in a, within each space that a has.
func (sv *Solver) Complement[T Relation](a T) T {
	return each(a, func(r relation) relation { return sv.Subtract(Set{universe(r.space)}, Set{r}).relation })
}

// Gist simplifies a on the assumption that the context holds. The result meets the context in
// the same points as a does; outside the context it is arbitrary.
func (sv *Solver) Gist[T Relation](a, context T) T {
	return binary(sv, "Gist", a, context, (*poly.Engine).Gist)
}

// IntersectParams restricts a to the parameter values in params.
func (sv *Solver) IntersectParams[T Relation](a T, params Set) T {
	require(params.Dims() == 0, "IntersectParams", "not a set of parameters", params.space, Space{})
	return each(a, func(r relation) relation { return sv.restrict(r, params.relation, 0) })
}

// GistParams simplifies a on the assumption that the parameters lie in params.
func (sv *Solver) GistParams[T Relation](a T, params Set) T {
	require(params.Dims() == 0, "GistParams", "not a set of parameters", params.space, Space{})
	return each(a, func(r relation) relation { return sv.Gist(Set{r}, r.lift(params.relation, 0)).relation })
}

// lift returns s in the space of r, with its dimensions at the given position.
func (r relation) lift(s relation, at int) Set {
	return Set{s.moved(r.space.withParams(mergeParams(r.space.params, s.space.params)), s.whole(at))}
}

// Params returns the parameter values for which a has a point.
func (sv *Solver) Params[T Relation](a T) Set {
	u := asUnion(a)
	result := relation{space: Space{params: u.params, kind: paramKind}}
	for _, r := range u.members {
		result.conjs = append(result.conjs, sv.project(r, result.space, r.whole(0)).conjs...)
	}
	return Set{result}
}

// ProjectOutParams returns the union of a over all values of the named parameters.
func (sv *Solver) ProjectOutParams[T Relation](a T, names ...string) T {
	old := asUnion(a).params
	params := slices.DeleteFunc(slices.Clone(old), func(name string) bool { return slices.Contains(names, name) })
	if _, u := parts(&a); u != nil {
		u.params = params
	}
	return each(a, func(r relation) relation {
		space := r.space.withParams(params)
		places, hidden := r.space.placement(nil, params, r.whole(0)), 0
		for i, place := range places {
			if place < 0 {
				places[i] = space.vars() + hidden
				hidden++
			}
		}
		return sv.store(space, sv.engine.Project(space.vars(), poly.Part{Conjs: sv.load(r), Places: places}))
	})
}

// FixParams replaces the named parameters by their values, and removes them from the space.
func (sv *Solver) FixParams[T Relation](a T, values map[string]Int) T {
	names := slices.Sorted(maps.Keys(values))
	constraints := make([]Constraint, len(names))
	for i, name := range names {
		constraints[i] = Param(name).EQ(ConstInt(values[name]))
	}
	return sv.ProjectOutParams(sv.IntersectParams(a, NewSet(ParamSpace(), constraints...)), names...)
}

// IsEmpty reports whether a has no point, for any value of the parameters.
func (sv *Solver) IsEmpty[T Relation](a T) bool {
	r, u := parts(&a)
	if r != nil {
		return sv.engine.IsEmpty(sv.load(*r))
	}
	for i := range u.members {
		if !sv.engine.IsEmpty(sv.load(u.members[i])) {
			return false
		}
	}
	return true
}

// IsSubset reports whether every point of a is in b, for all values of the parameters.
func (sv *Solver) IsSubset[T Relation](a, b T) bool {
	return allMatched("IsSubset", a, b, func(r, s relation) bool { return sv.engine.IsSubset(sv.load(r), sv.load(s)) })
}

// IsStrictSubset reports whether a is a subset of b and differs from it.
func (sv *Solver) IsStrictSubset[T Relation](a, b T) bool {
	return sv.IsSubset(a, b) && !sv.IsSubset(b, a)
}

// IsEqual reports whether a and b have the same points, for all values of the parameters.
func (sv *Solver) IsEqual[T Relation](a, b T) bool { return sv.IsSubset(a, b) && sv.IsSubset(b, a) }

// IsDisjoint reports whether a and b share no point, for any value of the parameters.
func (sv *Solver) IsDisjoint[T Relation](a, b T) bool {
	return allMatched("IsDisjoint", a, b, func(r, s relation) bool { return sv.engine.IsDisjoint(sv.load(r), sv.load(s)) })
}

// Coalesce returns a with as few disjuncts as it can find by merging pairs, and without redundant
// constraints.
func (sv *Solver) Coalesce[T Relation](a T) T { return unary(sv, a, (*poly.Engine).Coalesce) }

// AffineHull returns the equalities that hold for all integer points of a, with the strides that
// some disjunct states and all obey.
func (sv *Solver) AffineHull[T Relation](a T) T { return unary(sv, a, (*poly.Engine).AffineHull) }

// SimpleHull returns one conjunction that contains a: its affine hull, and the constraints of its
// disjuncts, each shifted until it holds for all.
func (sv *Solver) SimpleHull[T Relation](a T) T { return unary(sv, a, (*poly.Engine).SimpleHull) }

// RemoveRedundancies returns a without empty disjuncts, and without constraints that the others
// of their disjunct imply.
func (sv *Solver) RemoveRedundancies[T Relation](a T) T {
	return unary(sv, a, (*poly.Engine).RemoveRedundancies)
}

// DetectEqualities returns a with each disjunct stating all equalities that hold in it.
func (sv *Solver) DetectEqualities[T Relation](a T) T {
	return unary(sv, a, (*poly.Engine).DetectEqualities)
}

// MakeDisjoint returns a as disjuncts that do not overlap.
func (sv *Solver) MakeDisjoint[T Relation](a T) T { return unary(sv, a, (*poly.Engine).MakeDisjoint) }

// RemoveDivs returns a superset of a without floors or existential variables, which it eliminates
// as if they were rational.
func (sv *Solver) RemoveDivs[T Relation](a T) T { return unary(sv, a, (*poly.Engine).RemoveLocals) }

// ProjectOut removes n dimensions, keeping the points for which they had some value. The tuple
// becomes flat and loses its name.
func (sv *Solver) ProjectOut(s Set, first, n int) Set {
	return Set{sv.projectOut("ProjectOut", s.relation, first, n)}
}

// ProjectOutRange is ProjectOut on the outputs of a map.
func (sv *Solver) ProjectOutRange(m Map, first, n int) Map {
	return Map{sv.projectOut("ProjectOutRange", m.relation, first, n)}
}

func (sv *Solver) projectOut(op string, r relation, first, n int) relation {
	in, out, space := r.space.in.Len(), r.space.out.Len(), r.space
	require(0 <= first && 0 <= n && first+n <= out, op, "no such dimension", space, Space{})
	space.out = NewTuple("", slices.Delete(space.out.DimNames(), first, first+n)...)
	return sv.project(r, space, run{0, in + first}, run{in + out - n, n}, run{in + first, out - first - n})
}

// Eliminate is like ProjectOut, but keeps the dimensions and leaves them free.
func (sv *Solver) Eliminate(s Set, first, n int) Set {
	require(0 <= first && 0 <= n && first+n <= s.Dims(), "Eliminate", "no such dimension", s.space, Space{})
	return Set{sv.project(s.relation, s.space, run{0, first}, run{s.Dims(), n}, run{first + n, s.Dims() - first - n})}
}

// Preimage returns the points x of the tuple in for which f(x) is in s. The expressions of f
// speak of x as Dim(i).
func (sv *Solver) Preimage(s Set, in Tuple, f []Aff) Set {
	graph := MapOf(in, s.space.out, f...).relation
	return Set{sv.join(setSpace(in, nil), s.relation, []run{s.whole(in.Len())}, graph, []run{graph.whole(0)})}
}

// project returns r in the given space. Dimensions that the runs send past its end are projected out.
func (sv *Solver) project(r relation, space Space, runs ...run) relation {
	sv.indices = r.space.placement(sv.indices[:0], space.params, runs...)
	return sv.store(space, sv.engine.Project(space.vars(), poly.Part{Conjs: sv.load(r), Places: sv.indices}))
}

// join returns the intersection of a and b after the runs have placed their dimensions in the
// given space, or past its end to be projected out. The result has the parameters of both.
func (sv *Solver) join(space Space, a relation, aRuns []run, b relation, bRuns []run) relation {
	space.params = mergeParams(a.space.params, b.space.params)
	sv.indices = b.space.placement(a.space.placement(sv.indices[:0], space.params, aRuns...), space.params, bRuns...)
	split := a.space.vars()
	return sv.store(space, sv.engine.Join(space.vars(),
		poly.Part{Conjs: sv.load(a), Places: sv.indices[:split]},
		poly.Part{Conjs: sv.load(b), Places: sv.indices[split:]}))
}

// restrict intersects r with s, whose dimensions start at the given position.
func (sv *Solver) restrict(r, s relation, at int) relation {
	return sv.join(r.space, r, []run{r.whole(0)}, s, []run{s.whole(at)})
}
