package sched

import (
	"iter"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A phase comes before the schedule in every time.
type phase int64

const (
	copyIn phase = iota
	region
	copyOut
	afterwards
)

// An order gives every instance a time of its own: its phase, its padded schedule, the index of its
// statement, and its iterators. The index after the last statement stands for the code that follows the SCoP.
type order struct {
	sv    *isl.Solver
	scop  *jscop.Scop
	place func(*jscop.Statement) (isl.Map, phase)
	width int         // of the longest schedule
	times []*function // computed on demand
}

func newOrder(sv *isl.Solver, scop *jscop.Scop, place func(*jscop.Statement) (isl.Map, phase)) *order {
	o := &order{sv: sv, scop: scop, place: place, times: make([]*function, len(scop.Statements)+1)}
	for _, s := range scop.Statements {
		schedule, _ := place(s)
		o.width = max(o.width, schedule.OutDims())
	}
	return o
}

func currentOrder(sv *isl.Solver, scop *jscop.Scop) *order {
	return newOrder(sv, scop, func(s *jscop.Statement) (isl.Map, phase) { return s.Schedule, region })
}

// originalOrder has no place for a statement that an edit added, so it guesses one: a copy into an
// added array comes first, and any other last. Whoever relies on the guess checks it.
func originalOrder(sv *isl.Solver, scop *jscop.Scop) *order {
	return newOrder(sv, scop, func(s *jscop.Statement) (isl.Map, phase) {
		if !isAdded(s) {
			return s.OriginalSchedule, region
		}
		if slices.ContainsFunc(s.Accesses, func(a jscop.Access) bool { return a.IsWrite() && storageOf(scop, a.Array()).Added() }) {
			return s.Schedule, copyIn
		}
		return s.Schedule, copyOut
	})
}

func isAdded(s *jscop.Statement) bool { return s.OriginalSchedule.IsZero() }

// storageOf takes an array that is not declared, such as a scalar in a file of Polly's, for memory.
func storageOf(scop *jscop.Scop, array string) jscop.Storage {
	if a := scop.Array(array); a != nil && a.Storage != "" {
		return a.Storage
	}
	return jscop.Memory
}

// time returns the time of a statement's instances. Its parts may reach outside the domain.
func (o *order) time(statement int) *function {
	if o.times[statement] != nil {
		return o.times[statement]
	}
	f := &function{}
	o.times[statement] = f
	if statement == len(o.scop.Statements) {
		f.parts = []part{{values: []isl.Aff{isl.Const(int64(afterwards))}}}
		return f
	}
	s := o.scop.Statements[statement]
	schedule, phase := o.place(s)
	pieces := o.sv.Functions(o.sv.IntersectDomain(schedule, s.Domain))
	for _, piece := range pieces {
		values := slices.Concat([]isl.Aff{isl.Const(int64(phase))}, piece.Outputs, make([]isl.Aff, o.width-len(piece.Outputs)),
			[]isl.Aff{isl.Const(int64(statement))})
		for _, iterator := range dimRange(0, s.Domain.Dims()) {
			if len(pieces) > 1 || !slices.ContainsFunc(piece.Outputs, iterator.Equal) {
				values = append(values, iterator)
			}
		}
		if len(pieces) == 1 {
			f.parts = []part{{values: values}}
		} else {
			f.parts = append(f.parts, partsOf(o.sv, piece.Domain, values)...)
		}
	}
	return f
}

// plainlyBefore reports whether the positions of two sites' statements put all of a before all of b.
func (o *order) plainlyBefore(a, b *site) bool {
	return o.time(a.statement).plainlyLess(o.time(b.statement))
}

// An instance is an access whose iterators start at some dimension of a system.
type instance struct {
	*site
	offset int
}

// A timePair is a part of a system in which two instances have known times.
type timePair struct {
	system
	first, second []isl.Aff
}

// pairs splits a system by the pieces of two instances' times.
func (o *order) pairs(s system, a, b instance) iter.Seq[timePair] {
	return func(yield func(timePair) bool) {
		for _, first := range o.time(a.statement).at(a.offset) {
			for _, second := range o.time(b.statement).at(b.offset) {
				if !yield(timePair{s.with(first.where).with(second.where), first.values, second.values}) {
					return
				}
			}
		}
	}
}

// before yields the parts of a system in which a runs before b. Some may be empty.
func (o *order) before(s system, a, b instance) iter.Seq[system] {
	return func(yield func(system) bool) {
		for pair := range o.pairs(s, a, b) {
			o.sv.Charge(int64(len(pair.first)) * stepsPerLevel)
			for earlier := range pair.less(pair.first, pair.second) {
				if !yield(earlier) {
					return
				}
			}
		}
	}
}

// stepsPerLevel is what comparing two times at one level counts against the budget.
const stepsPerLevel = 4

// reallyBefore is before without the empty parts.
func (o *order) reallyBefore(s system, a, b instance) iter.Seq[system] {
	return func(yield func(system) bool) {
		misses := 0
		for earlier := range o.before(s, a, b) {
			if !o.sv.IsEmpty(earlier.set()) {
				misses = 1
				if !yield(earlier) {
					return
				}
			} else if misses++; misses == 1 && o.sv.IsEmpty(s.set()) {
				return
			}
		}
	}
}

// schedule returns a site's times as a map, with the position of the access as a last dimension.
func (o *order) schedule(s *site, backwards bool) (maps []isl.Map) {
	for _, p := range o.time(s.statement).parts {
		values := append(slices.Clone(p.values), isl.Const(int64(s.position())))
		if backwards {
			for d := range values {
				values[d] = values[d].Neg()
			}
		}
		m := isl.MapOf(s.tuple, isl.AnonymousTuple(len(values)), values...)
		if p.where != nil {
			m = o.sv.IntersectDomain(m, isl.NewSet(isl.SetSpace(s.tuple), p.where...))
		}
		maps = append(maps, m)
	}
	return maps
}
