package isl

import (
	"slices"
)

// union is what UnionSet and UnionMap share.
type union struct {
	params  []string
	members []relation // sorted by space, each with exactly these parameters and some disjunct
}

// UnionSet is a union of sets of different spaces. The zero value is empty.
type UnionSet struct{ union }

// UnionMap is a union of maps of different spaces. The zero value is empty.
type UnionMap struct{ union }

// Relation is any of the four kinds of set.
type Relation interface {
	Set | Map | UnionSet | UnionMap
}

// AnySet is a set of one space or of several.
type AnySet interface{ Set | UnionSet }

// AnyMap is a map of one space or of several.
type AnyMap interface{ Map | UnionMap }

// UnionOfSets returns the union of the sets.
func UnionOfSets(sets ...Set) UnionSet { return UnionSet{unionOf(sets)} }

// UnionOfMaps returns the union of the maps.
func UnionOfMaps(maps ...Map) UnionMap { return UnionMap{unionOf(maps)} }

func unionOf[T Set | Map](parts []T) union {
	members := make([]relation, len(parts))
	for i, part := range parts {
		members[i] = Set(part).relation
	}
	return newUnion(nil, members)
}

// newUnion takes over members, which may be in any order, empty, or of equal spaces.
func newUnion(params []string, members []relation) union {
	for i := range members {
		if params == nil {
			params = members[i].space.params
		}
		params = mergeParams(params, members[i].space.params)
	}
	members = slices.DeleteFunc(members, relation.IsPlainEmpty)
	slices.SortStableFunc(members, func(a, b relation) int { return a.space.compare(b.space) })
	kept, owned := members[:0], false
	for _, r := range members {
		r = r.aligned(params)
		if last := len(kept) - 1; last >= 0 && kept[last].space.Equal(r.space) {
			if !owned {
				kept[last].conjs, owned = slices.Clip(kept[last].conjs), true
			}
			kept[last].conjs = append(kept[last].conjs, r.conjs...)
		} else {
			kept, owned = append(kept, r), false
		}
	}
	return union{params, kept}
}

// Sets returns one set for each space, ordered by the names of the tuples.
func (u UnionSet) Sets() []Set { return membersAs[Set](u.union) }

// Maps returns one map for each space, ordered by the names of the tuples.
func (u UnionMap) Maps() []Map { return membersAs[Map](u.union) }

func membersAs[T Set | Map](u union) []T {
	result := make([]T, len(u.members))
	for i, r := range u.members {
		result[i] = T(Set{r})
	}
	return result
}

// Extract returns the part of u in the given space, which may be empty.
func (u UnionSet) Extract(space Space) Set { return Set{u.extract(space)} }

// Extract returns the part of u in the given space, which may be empty.
func (u UnionMap) Extract(space Space) Map { return Map{u.extract(space)} }

func (u union) extract(space Space) relation {
	i, found := slices.BinarySearchFunc(u.members, space, func(r relation, s Space) int { return r.space.compare(s) })
	if !found {
		return relation{space: space.withParams(mergeParams(u.params, space.params))}
	}
	return u.members[i]
}

// ParamNames returns the names of the parameters. The caller must not change them.
func (u union) ParamNames() []string { return slices.Clip(u.params) }

// IsPlainEmpty reports whether there is no disjunct in any space.
func (u union) IsPlainEmpty() bool { return len(u.members) == 0 }

// WithParams returns u with the named parameters first, in that order, and then its others.
func (u UnionSet) WithParams(names []string) UnionSet { return UnionSet{u.withParams(names)} }

// WithParams returns u with the named parameters first, in that order, and then its others.
func (u UnionMap) WithParams(names []string) UnionMap { return UnionMap{u.withParams(names)} }

func (u union) withParams(names []string) union {
	return newUnion(mergeParams(distinct(names), u.params), slices.Clone(u.members))
}

// PlainEqual reports whether two unions have the same constraints. Equal ones may fail this test.
func (u UnionSet) PlainEqual(v UnionSet) bool {
	return slices.EqualFunc(u.members, v.members, relation.plainEqual)
}

// PlainEqual reports whether two unions have the same constraints. Equal ones may fail this test.
func (u UnionMap) PlainEqual(v UnionMap) bool {
	return slices.EqualFunc(u.members, v.members, relation.plainEqual)
}

// Reverse returns u with inputs and outputs exchanged.
func (u UnionMap) Reverse() UnionMap {
	return UnionMap{u.each(func(r relation) relation { return Map{r}.Reverse().relation })}
}

// Wrap returns the pairs of u as sets of nested tuples.
func (u UnionMap) Wrap() UnionSet {
	return UnionSet{u.each(func(r relation) relation { return Map{r}.Wrap().relation })}
}

// Unwrap returns the sets of nested tuples in u as maps, and leaves out the others.
func (u UnionSet) Unwrap() UnionMap {
	return UnionMap{u.each(func(r relation) relation {
		if r.space.out.get().pairs == 0 {
			return relation{}
		}
		return Set{r}.Unwrap().relation
	})}
}

// each returns the union of f over the members.
func (u union) each(f func(relation) relation) union {
	members := make([]relation, len(u.members))
	for i, r := range u.members {
		members[i] = f(r)
	}
	return newUnion(u.params, members)
}

// parts returns the representation of a: one of the two results is nil.
func parts[T Relation](a *T) (*relation, *union) {
	switch a := any(a).(type) {
	case *Set:
		return &a.relation, nil
	case *Map:
		return &a.relation, nil
	case *UnionSet:
		return nil, &a.union
	}
	return nil, &any(a).(*UnionMap).union
}

// asUnion views any kind of set as a union, in which a member may be empty.
func asUnion[T Relation](a T) union {
	r, u := parts(&a)
	if r != nil {
		return union{r.space.params, []relation{*r}}
	}
	return *u
}

// each applies f to a, or to each of its members.
func each[T Relation](a T, f func(relation) relation) T {
	if r, u := parts(&a); r != nil {
		*r = f(*r)
	} else {
		*u = u.each(f)
	}
	return a
}

// matched applies f to a and b, or to each member of a and the part of b in its space. The
// operands of f have the same parameters.
func matched[T Relation](op string, a, b T, f func(a, b relation) relation) T {
	r, u := parts(&a)
	s, v := parts(&b)
	if r != nil {
		*r = f(alignedPair(op, *r, *s))
		return a
	}
	u.params = mergeParams(u.params, v.params)
	*u = u.each(func(r relation) relation { return f(alignedPair(op, r, v.extract(r.space))) })
	return a
}

// allMatched reports whether f holds for all the pairs that matched would give it.
func allMatched[T Relation](op string, a, b T, f func(a, b relation) bool) bool {
	r, u := parts(&a)
	s, v := parts(&b)
	if r != nil {
		return f(alignedPair(op, *r, *s))
	}
	for _, r := range u.members {
		if !f(alignedPair(op, r, v.extract(r.space))) {
			return false
		}
	}
	return true
}

func alignedPair(op string, a, b relation) (relation, relation) {
	require(a.space.Equal(b.space), op, "the spaces differ", a.space, b.space)
	params := mergeParams(a.space.params, b.space.params)
	return a.aligned(params), b.aligned(params)
}

// crossed applies f to a and b, which must fit, or to all pairs of their members that do.
func crossed[T Relation](sv *Solver, op string, a, b T, fit func(a, b *Space) bool, f func(a, b relation) relation) T {
	r, u := parts(&a)
	s, v := parts(&b)
	if r != nil {
		left, right := r.space, s.space
		require(fit(&left, &right), op, "the spaces do not fit together", left, right)
		*r = f(*r, *s)
	} else {
		*u = sv.crossUnions(*u, *v, fit, f)
	}
	return a
}

func (sv *Solver) crossUnions(u, v union, fit func(a, b *Space) bool, f func(a, b relation) relation) union {
	members := make([]relation, 0, max(len(u.members), len(v.members)))
	for i := range u.members {
		sv.engine.Charge(1 + len(v.members)/4)
		for j := range v.members {
			if fit(&u.members[i].space, &v.members[j].space) {
				members = append(members, f(u.members[i], v.members[j]))
			}
		}
	}
	return newUnion(mergeParams(u.params, v.params), members)
}
