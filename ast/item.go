package ast

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A source is a statement with its schedule and what has been asked for its loops.
type source struct {
	statement *jscop.Statement
	schedule  isl.Map       // restricted to the instances that run
	loops     []loopOptions // by schedule dimension; may be shorter
}

// A loopKind says how to treat statements that share only part of a loop.
// Where the items of a loop disagree, the greatest wins.
type loopKind int

const (
	defaultLoop loopKind = iota
	separateLoop
	atomicLoop
	unrolledLoop
)

// loopOptions are the wishes of one statement for one schedule dimension.
type loopOptions struct {
	name         string
	kind         loopKind
	isolatedKind loopKind // inside a cut that isolates
	cuts         []*cut
	labels       []label
}

func (o loopOptions) separates() bool {
	return o.kind == separateLoop || o.isolatedKind == separateLoop ||
		slices.ContainsFunc(o.cuts, func(c *cut) bool { return c.kind == separateLoop })
}

// A cut gives the times in a region a loop of their own.
type cut struct {
	region   conjunction // over the times up to the loop's dimension
	kind     loopKind    // for that loop
	isolates bool
	nested   bool // applies only inside what the dimension before isolated
}

// A label is a mark that the generator only passes on to a For.
type label struct {
	kind      jscop.MarkKind
	width     int
	instances []conjunction // over the statement's iterators
}

// An item is a convex set of instances of one statement, on its way to becoming a Call.
//
// Its dimensions are those of the time, and then the statement's iterators. While code for
// dimension d is made, the instances are the points that satisfy the facts of the enclosing code,
// pending, and the levels from d on, and are in none of the excluded sets.
type item struct {
	*source
	rank     int       // of the source: orders instances with equal times
	coords   []isl.Aff // the value of each dimension, in terms of the loops
	levels   []level
	pending  conjunction   // on outer loops, and not yet enforced
	excluded []conjunction // enclosing code keeps these out, though the facts cannot say so
	phase    isl.Int       // what the current dimension was shifted by: orders items within an iteration
	isolated int           // the number of dimensions up to the last one at which a cut isolated it
}

func (it *item) clone() *item {
	c := *it
	c.coords, c.levels, c.excluded = slices.Clone(it.coords), slices.Clone(it.levels), slices.Clone(it.excluded)
	return &c
}

func (it *item) options(d int) loopOptions {
	if d < len(it.loops) {
		return it.loops[d]
	}
	return loopOptions{}
}

// shadow returns the constraints on the dimensions up to d.
func (it *item) shadow(d int) []conjunction {
	return []conjunction{it.pending, it.levels[d].bounds, it.levels[d].others}
}

// restricted returns a copy that also satisfies some bounds on dimension d.
func (it *item) restricted(d int, bounds conjunction) *item {
	c := it.clone()
	l := &c.levels[d]
	l.bounds, l.stated = l.bounds.and(bounds...), l.stated.and(bounds...)
	return c
}

// fixed returns the value of dimension d, if an equality gives it.
func (it *item) fixed(d int) (isl.Aff, bool) {
	s := it.levels[d].stride
	return s.offset, s.step.IsZero()
}

// replace puts value in place of dimension d, from level d on.
func (it *item) replace(d int, value isl.Aff) {
	for e := d; e < len(it.levels); e++ {
		l := &it.levels[e]
		l.bounds, l.others, l.stated = l.bounds.replace(d, value), l.others.replace(d, value), l.stated.replace(d, value)
		l.stride.offset = replace(l.stride.offset, d, value)
		if l.bounds.isNever() || l.others.isNever() {
			it.pending = never
		}
	}
	it.coords[d] = replace(it.coords[d], d, value)
	for i, c := range it.excluded {
		it.excluded[i] = c.replace(d, value)
	}
}

// pass moves on from dimension d, of whose constraints the code enforces some.
func (it *item) pass(d int, enforced conjunction) {
	l := it.levels[d]
	it.pending = it.pending.and(append(l.bounds.without(enforced), l.others.without(enforced)...)...)
}
