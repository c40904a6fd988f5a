package isl

import "github.com/jscop/jscop/isl/internal/poly"

func sameIn(a, b *Space) bool  { return a.in.Equal(b.in) }
func sameOut(a, b *Space) bool { return a.out.Equal(b.out) }
func chained(a, b *Space) bool { return a.out.Equal(b.in) }
func anyPair(_, _ *Space) bool { return true }

// Apply returns the image of s under m.
func (sv *Solver) Apply(s Set, m Map) Set {
	require(chained(&s.space, &m.space), "Apply", "the set is not in the map's input space", s.space, m.space)
	return Set{sv.compose(s.relation, m.relation)}
}

// UnionApply returns the image of s under m.
func (sv *Solver) UnionApply(s UnionSet, m UnionMap) UnionSet {
	return UnionSet{sv.crossUnions(s.union, m.union, chained, sv.compose)}
}

// ApplyRange returns the composition x -> z of a: x -> y and b: y -> z.
func (sv *Solver) ApplyRange[M AnyMap](a, b M) M {
	return crossed(sv, "ApplyRange", a, b, chained, sv.compose)
}

func (sv *Solver) compose(a, b relation) relation {
	x, y, z := a.space.in.Len(), a.space.out.Len(), b.space.out.Len()
	space := a.space
	space.out = b.space.out
	return sv.join(space, a, []run{{0, x}, {x + z, y}}, b, []run{{x + z, y}, {x, z}})
}

// ApplyDomain returns the map z -> y, for a: x -> y and b: x -> z.
func (sv *Solver) ApplyDomain[M AnyMap](a, b M) M {
	return crossed(sv, "ApplyDomain", a, b, sameIn, func(a, b relation) relation {
		x, y, z := a.space.in.Len(), a.space.out.Len(), b.space.out.Len()
		return sv.join(mapSpace(b.space.out, a.space.out, nil), a, []run{{z + y, x}, {z, y}}, b, []run{{z + y, x}, {0, z}})
	})
}

// Domain returns the inputs that have an output.
func (sv *Solver) Domain(m Map) Set { return Set{sv.domain(m.relation)} }

// UnionDomain returns the inputs that have an output.
func (sv *Solver) UnionDomain(m UnionMap) UnionSet { return UnionSet{m.each(sv.domain)} }

func (sv *Solver) domain(r relation) relation {
	return sv.project(r, setSpace(r.space.in, r.space.params), r.whole(0))
}

// Range returns the outputs that have an input.
func (sv *Solver) Range(m Map) Set { return Set{sv.image(m.relation)} }

// UnionRange returns the outputs that have an input.
func (sv *Solver) UnionRange(m UnionMap) UnionSet { return UnionSet{m.each(sv.image)} }

func (sv *Solver) image(r relation) relation {
	in, out := r.space.in.Len(), r.space.out.Len()
	return sv.project(r, setSpace(r.space.out, r.space.params), run{out, in}, run{0, out})
}

// Deltas returns the differences y - x of the pairs x -> y. The two tuples have the same length.
func (sv *Solver) Deltas(m Map) Set {
	n := m.InDims()
	require(n == m.OutDims(), "Deltas", "the numbers of dimensions differ", m.space, Space{})
	return Set{sv.store(setSpace(m.space.in, m.space.params), sv.engine.Deltas(sv.load(m.relation), n))}
}

// UnionDeltas returns the Deltas of the maps from a space to itself, and leaves out the others.
func (sv *Solver) UnionDeltas(m UnionMap) UnionSet {
	return UnionSet{m.each(func(r relation) relation {
		if !r.space.in.Equal(r.space.out) {
			return relation{}
		}
		return sv.Deltas(Map{r}).relation
	})}
}

// onSide applies f to each map of m and the part of s in its input or output space.
func onSide[M AnyMap, S AnySet](op string, m M, s S, output bool, f func(m, s relation, at int) relation) M {
	set, sets := parts(&s)
	single, maps := parts(&m)
	if maps != nil && set != nil {
		sets = new(asUnion(s))
	}
	if maps != nil {
		maps.params = mergeParams(maps.params, sets.params)
	}
	return each(m, func(r relation) relation {
		space, at := setSpace(r.space.in, nil), 0
		if output {
			space.out, at = r.space.out, r.space.in.Len()
		}
		if single == nil || set == nil {
			return f(r, sets.extract(space), at)
		}
		require(space.out.Equal(set.space.out), op, "the set's tuple is not the map's", r.space, set.space)
		return f(r, *set, at)
	})
}

// IntersectDomain returns the pairs of m whose input is in s.
func (sv *Solver) IntersectDomain[M AnyMap, S AnySet](m M, s S) M {
	return onSide("IntersectDomain", m, s, false, sv.restrict)
}

// IntersectRange returns the pairs of m whose output is in s.
func (sv *Solver) IntersectRange[M AnyMap, S AnySet](m M, s S) M {
	return onSide("IntersectRange", m, s, true, sv.restrict)
}

// SubtractDomain returns the pairs of m whose input is not in s.
func (sv *Solver) SubtractDomain[M AnyMap, S AnySet](m M, s S) M {
	return onSide("SubtractDomain", m, s, false, sv.exclude)
}

// SubtractRange returns the pairs of m whose output is not in s.
func (sv *Solver) SubtractRange[M AnyMap, S AnySet](m M, s S) M {
	return onSide("SubtractRange", m, s, true, sv.exclude)
}

func (sv *Solver) exclude(m, s relation, at int) relation {
	return sv.Subtract(Set{m}, m.lift(s, at)).relation
}

// GistDomain simplifies m on the assumption that its inputs lie in s.
func (sv *Solver) GistDomain[M AnyMap, S AnySet](m M, s S) M {
	return onSide("GistDomain", m, s, false, func(m, s relation, at int) relation {
		return sv.Gist(Set{m}, m.lift(s, at)).relation
	})
}

// Product returns [x -> z] -> [y -> w] for the maps a: x -> y and b: z -> w, and the set of
// [x -> z] for two sets.
func (sv *Solver) Product[T Relation](a, b T) T {
	return crossed(sv, "Product", a, b, anyPair, func(a, b relation) relation {
		x, y, z, w := a.space.in.Len(), a.space.out.Len(), b.space.in.Len(), b.space.out.Len()
		space := setSpace(Nest("", a.space.out, b.space.out), nil)
		if a.space.IsMap() {
			space = mapSpace(Nest("", a.space.in, b.space.in), space.out, nil)
		}
		return sv.join(space, a, []run{{0, x}, {x + z, y}}, b, []run{{x, z}, {x + z + y, w}})
	})
}

// RangeProduct returns x -> [y -> z] for a: x -> y and b: x -> z.
func (sv *Solver) RangeProduct[M AnyMap](a, b M) M {
	return crossed(sv, "RangeProduct", a, b, sameIn, func(a, b relation) relation {
		return sv.rangeProduct(a, b, Nest("", a.space.out, b.space.out))
	})
}

// FlatRangeProduct returns x -> [y, z] for a: x -> y and b: x -> z.
func (sv *Solver) FlatRangeProduct[M AnyMap](a, b M) M {
	return crossed(sv, "FlatRangeProduct", a, b, sameIn, func(a, b relation) relation {
		return sv.rangeProduct(a, b, concat(a.space.out, b.space.out))
	})
}

func (sv *Solver) rangeProduct(a, b relation, out Tuple) relation {
	x, y, z := a.space.in.Len(), a.space.out.Len(), b.space.out.Len()
	return sv.join(mapSpace(a.space.in, out, nil), a, []run{a.whole(0)}, b, []run{{0, x}, {x + y, z}})
}

// FromDomainAndRange returns all pairs of an input in a and an output in b.
func (sv *Solver) FromDomainAndRange(a, b Set) Map { return Map{sv.allPairs(a.relation, b.relation)} }

// UnionFromDomainAndRange returns all pairs of an input in a and an output in b.
func (sv *Solver) UnionFromDomainAndRange(a, b UnionSet) UnionMap {
	return UnionMap{sv.crossUnions(a.union, b.union, anyPair, sv.allPairs)}
}

func (sv *Solver) allPairs(a, b relation) relation {
	return sv.join(mapSpace(a.space.out, b.space.out, nil), a, []run{a.whole(0)}, b, []run{b.whole(a.space.out.Len())})
}

// Identity returns x -> x for the points x of s.
func (sv *Solver) Identity(s Set) Map { return Map{sv.identity(s.relation)} }

// UnionIdentity returns x -> x for the points x of s.
func (sv *Solver) UnionIdentity(s UnionSet) UnionMap { return UnionMap{s.each(sv.identity)} }

func (sv *Solver) identity(r relation) relation { return sv.copyOut(r, r.space.out, r.space.out, 0) }

// DomainMap returns [x -> y] -> x for the pairs x -> y of m.
func (sv *Solver) DomainMap[M AnyMap](m M) M {
	return each(m, func(r relation) relation { return sv.copyOut(r, Nest("", r.space.in, r.space.out), r.space.in, 0) })
}

// RangeMap returns [x -> y] -> y for the pairs x -> y of m.
func (sv *Solver) RangeMap[M AnyMap](m M) M {
	return each(m, func(r relation) relation {
		return sv.copyOut(r, Nest("", r.space.in, r.space.out), r.space.out, r.space.in.Len())
	})
}

// copyOut returns the map from all dimensions of r to those that start at first.
func (sv *Solver) copyOut(r relation, in, out Tuple, first int) relation {
	params := r.space.params
	return sv.store(mapSpace(in, out, params), sv.engine.Duplicate(sv.load(r), len(params)+first, out.Len()))
}

// Zip returns [x -> z] -> [y -> w] for the pairs [x -> y] -> [z -> w] of m. Of a union it leaves
// out the maps that lack this form.
func (sv *Solver) Zip[M AnyMap](m M) M {
	_, u := parts(&m)
	return each(m, func(r relation) relation {
		x, y, nestedIn := r.space.in.Nested()
		z, w, nestedOut := r.space.out.Nested()
		if !nestedIn || !nestedOut {
			require(u != nil, "Zip", "both tuples must be nested", r.space, Space{})
			return relation{}
		}
		return r.moved(mapSpace(Nest("", x, z), Nest("", y, w), r.space.params),
			run{0, x.Len()}, run{x.Len() + z.Len(), y.Len()}, run{x.Len(), z.Len()}, run{x.Len() + y.Len() + z.Len(), w.Len()})
	})
}

// LexLT returns the pairs x -> y for which some a(x) is lexicographically less than some b(y).
func (sv *Solver) LexLT[M AnyMap](a, b M) M { return lexOrder(sv, "LexLT", a, b, poly.Order{}) }

// LexLE is LexLT with equal outputs included.
func (sv *Solver) LexLE[M AnyMap](a, b M) M {
	return lexOrder(sv, "LexLE", a, b, poly.Order{OrEqual: true})
}

// LexGT returns the pairs x -> y for which some a(x) is lexicographically greater than some b(y).
func (sv *Solver) LexGT[M AnyMap](a, b M) M {
	return lexOrder(sv, "LexGT", a, b, poly.Order{Greater: true})
}

// LexGE is LexGT with equal outputs included.
func (sv *Solver) LexGE[M AnyMap](a, b M) M {
	return lexOrder(sv, "LexGE", a, b, poly.Order{Greater: true, OrEqual: true})
}

func lexOrder[M AnyMap](sv *Solver, op string, a, b M, order poly.Order) M {
	return crossed(sv, op, a, b, sameOut, func(a, b relation) relation {
		x, y, t := a.space.in.Len(), b.space.in.Len(), a.space.out.Len()
		params := mergeParams(a.space.params, b.space.params)
		space := mapSpace(a.space.in, b.space.in, params)
		sv.indices = a.space.placement(sv.indices[:0], params, run{0, x}, run{x + y, t})
		sv.indices = b.space.placement(sv.indices, params, run{x, y}, run{x + y + t, t})
		split := a.space.vars()
		return sv.store(space, sv.engine.LexOrder(space.vars(), t, order,
			poly.Part{Conjs: sv.load(a), Places: sv.indices[:split]},
			poly.Part{Conjs: sv.load(b), Places: sv.indices[split:]}))
	})
}

// IsSingleValued reports whether no input has two outputs.
func (sv *Solver) IsSingleValued[M AnyMap](m M) bool {
	members := asUnion(m).members
	for i, r := range members {
		if !sv.engine.IsSingleValued(sv.load(r), r.space.out.Len()) {
			return false
		}
		for _, s := range members[i+1:] {
			if !r.space.in.Equal(s.space.in) {
				break
			}
			if !sv.IsDisjoint(sv.Domain(Map{r}), sv.Domain(Map{s})) {
				return false
			}
		}
	}
	return true
}

// IsInjective reports whether no output has two inputs.
func (sv *Solver) IsInjective[M AnyMap](m M) bool {
	return sv.IsSingleValued(each(m, func(r relation) relation { return Map{r}.Reverse().relation }))
}
