package schedule

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
)

// A Leaf holds the instances that reach one leaf of a tree.
type Leaf struct {
	Times isl.UnionMap // from the instances to anonymous tuples, with one value for each of Dims
	Dims  []Dim
}

// A Dim is one dimension of a flattened time.
type Dim struct {
	Band  *Band // nil for the choice among the children of a Sequence
	Index int   // of the band's member, or of the child
}

// Leaves returns the leaves from left to right, each with the times of its instances. It fails
// the Solver if a band gives no value to an instance that reaches it.
func (t *Tree) Leaves(sv *isl.Solver) []Leaf {
	f := flattener{sv: sv}
	var start []isl.Map
	for _, s := range t.Domain.Sets() {
		start = append(start, isl.NewMap(isl.MapSpace(s.Space().Out(), isl.AnonymousTuple(0))))
	}
	f.visit(t.Child, branch{instances: t.Domain, times: isl.UnionOfMaps(start...)})
	return f.leaves
}

// Map returns the tree as one flat schedule. Shorter times are padded with zeros.
func (t *Tree) Map(sv *isl.Solver) isl.UnionMap {
	leaves := t.Leaves(sv)
	dims := 0
	for _, leaf := range leaves {
		dims = max(dims, len(leaf.Dims))
	}
	var maps []isl.Map
	for _, leaf := range leaves {
		maps = append(maps, extended(sv, leaf.Times, make([]isl.Aff, dims-len(leaf.Dims))...).Maps()...)
	}
	return isl.UnionOfMaps(maps...)
}

// Context returns what the context nodes above the first band or sequence say of the parameters.
func (t *Tree) Context(sv *isl.Solver) isl.Set {
	known := isl.NewSet(isl.ParamSpace())
	for n := t.Child; ; {
		switch node := n.(type) {
		case *Context:
			known, n = sv.Intersect(known, sv.Params(node.Known)), node.Child
		case *Mark:
			n = node.Child
		case *Filter:
			n = node.Child
		default:
			return known
		}
	}
}

// BandTimes restates a set over the members of the bands among dims as a set over all of dims.
// It fails the Solver if the numbers of dimensions differ.
func BandTimes(sv *isl.Solver, s isl.Set, dims []Dim) isl.Set {
	var members []isl.Aff
	for d, dim := range dims {
		if dim.Band != nil {
			members = append(members, isl.Dim(d))
		}
	}
	times := isl.AnonymousTuple(len(dims))
	if s.Space().IsParams() {
		return sv.IntersectParams(isl.NewSet(isl.SetSpace(times)), s)
	}
	if s.Dims() != len(members) {
		sv.Fail(fmt.Errorf("%v has %d dimensions, but the bands down to it have %d members", s, s.Dims(), len(members)))
	}
	return sv.Preimage(s, times, members)
}

type flattener struct {
	sv     *isl.Solver
	leaves []Leaf
}

// A branch is what reaches a node. The instances are kept apart from the times, which stay simple that way.
type branch struct {
	instances isl.UnionSet
	times     isl.UnionMap
	dims      []Dim
}

// extended appends constants to every time.
func extended(sv *isl.Solver, times isl.UnionMap, constants ...isl.Aff) isl.UnionMap {
	if len(constants) == 0 {
		return times
	}
	maps := times.Maps()
	for i, m := range maps {
		maps[i] = sv.FlatRangeProduct(m, isl.MapOf(m.Space().In(), isl.AnonymousTuple(len(constants)), constants...))
	}
	return isl.UnionOfMaps(maps...)
}

func (f *flattener) filter(b branch, kept isl.UnionSet) branch {
	b.instances = f.sv.Intersect(b.instances, kept)
	var maps []isl.Map
	for _, s := range b.instances.Sets() {
		maps = append(maps, b.times.Extract(isl.MapSpace(s.Space().Out(), isl.AnonymousTuple(len(b.dims)))))
	}
	b.times = isl.UnionOfMaps(maps...)
	return b
}

func (f *flattener) visit(n Node, b branch) {
	sv := f.sv
	switch n := n.(type) {
	case nil:
		f.leaves = append(f.leaves, Leaf{sv.IntersectDomain(b.times, b.instances), b.dims})
	case *Band:
		for i, member := range n.Members {
			if valued := sv.UnionDomain(member.Value); !sv.IsSubset(b.instances, valued) {
				sv.Fail(fmt.Errorf("member %d of a band gives no value to %v", i, sv.Subtract(b.instances, valued)))
			}
			b.times, b.dims = sv.FlatRangeProduct(b.times, member.Value), append(slices.Clip(b.dims), Dim{n, i})
		}
		f.visit(n.Child, b)
	case *Sequence:
		for i, child := range n.Children {
			c := f.filter(b, child.Instances)
			c.times, c.dims = extended(sv, c.times, isl.Const(int64(i))), append(slices.Clip(c.dims), Dim{Index: i})
			f.visit(child.Child, c)
		}
	case *Filter:
		f.visit(n.Child, f.filter(b, n.Instances))
	case *Context:
		f.visit(n.Child, b)
	case *Mark:
		f.visit(n.Child, b)
	case *Guard:
		b.times = sv.IntersectRange(b.times, isl.UnionOfSets(BandTimes(sv, n.Holds, b.dims)))
		f.visit(n.Child, b)
	case *Expansion:
		b.times = sv.ApplyDomain(sv.IntersectDomain(b.times, b.instances), n.Expansion)
		b.instances = sv.UnionApply(b.instances, n.Expansion)
		f.visit(n.Child, b)
	case *Extension:
		f.visit(n.Child, f.extend(b, n.Added))
	}
}

// extend adds instances at the times that some other instance has.
func (f *flattener) extend(b branch, added isl.UnionMap) branch {
	sv := f.sv
	var members []isl.Aff
	for d, dim := range b.dims {
		if dim.Band != nil {
			members = append(members, isl.Dim(d))
		}
	}
	prefix := isl.AnonymousTuple(len(members))
	if slices.ContainsFunc(added.Maps(), func(m isl.Map) bool { return !m.Space().In().Equal(prefix) }) {
		sv.Fail(errors.New("an extension must map the members of the bands above it, as an anonymous tuple"))
	}
	toPrefix := isl.UnionOfMaps(isl.MapOf(isl.AnonymousTuple(len(b.dims)), prefix, members...))
	if len(b.dims) > 0 {
		toPrefix = sv.IntersectDomain(toPrefix, sv.UnionApply(b.instances, b.times))
	}
	times := sv.ApplyRange(toPrefix, added).Reverse()
	b.times = sv.Union(sv.IntersectDomain(b.times, b.instances), times)
	b.instances = sv.Union(b.instances, sv.UnionDomain(times))
	return b
}
