package sched

import (
	"iter"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A concurrentLoop holds all the instances that marks of one kind cover at one dimension. They are
// judged together, as several marks may cover one generated loop between them.
type concurrentLoop struct {
	kind      jscop.MarkKind
	dimension int
	instances map[int]*function // by statement; the parts have no values
	mark      map[int]int       // by statement, the index of a mark that covers some
}

func (j *judge) checkMarks() {
	for _, loop := range j.concurrentLoops() {
		for _, array := range j.arrays {
			inside := filter(j.sites[array], func(s *site) bool { return loop.instances[s.statement] != nil })
			if !slices.ContainsFunc(inside, isWrite) {
				continue
			}
			if storageOf(j.scop, array) == jscop.Local {
				j.checkPrivate(loop, array, filter(inside, isWrite))
				continue
			}
			inside = filter(j.distinctSites(array), func(s *site) bool { return loop.instances[s.statement] != nil })
			for a, b := range conflicts(inside, false) {
				if j.current.time(a.statement).plainlyDiffers(j.current.time(b.statement), 1+loop.dimension) {
					continue
				}
				if j.checkCarried(loop, kindOf(a.writes, b.writes), a, b, j.meetings(a, b)); j.hasEnough() {
					return
				}
			}
		}
	}
}

func (j *judge) concurrentLoops() (loops []*concurrentLoop) {
	index := map[string]int{}
	for k, s := range j.scop.Statements {
		index[s.Name] = k
	}
	for m, mark := range j.scop.Marks {
		if mark.Kind != jscop.Parallel && mark.Kind != jscop.Vector {
			continue
		}
		for _, instances := range mark.Instances.Sets() {
			k := index[instances.Space().Out().Name()]
			dimension := j.scop.Statements[k].Loop(mark.Loop)
			i := slices.IndexFunc(loops, func(l *concurrentLoop) bool { return l.kind == mark.Kind && l.dimension == dimension })
			if i < 0 {
				i, loops = len(loops), append(loops, &concurrentLoop{mark.Kind, dimension, map[int]*function{}, map[int]int{}})
			}
			if loops[i].instances[k] == nil {
				loops[i].instances[k], loops[i].mark[k] = &function{}, m
			}
			covered := loops[i].instances[k]
			covered.parts = append(covered.parts, partsOf(j.sv, instances, nil)...)
		}
	}
	return loops
}

// inside yields the parts of a system in which the loop's marks cover an instance.
func (l *concurrentLoop) inside(s system, i instance) iter.Seq[system] {
	return func(yield func(system) bool) {
		if covered := l.instances[i.statement]; covered != nil {
			for _, p := range covered.at(i.offset) {
				if !yield(s.with(p.where)) {
					return
				}
			}
		}
	}
}

// together yields the parts of a system in which two marked instances are in one run of the loop,
// with the times from the loop's dimension on.
func (j *judge) together(l *concurrentLoop, s system, a, b instance) iter.Seq[timePair] {
	return func(yield func(timePair) bool) {
		outer := 1 + l.dimension // the phase comes first
		for one := range l.inside(s, a) {
			for both := range l.inside(one, b) {
				for pair := range j.current.pairs(both, a, b) {
					j.sv.Charge(int64(outer) * stepsPerLevel)
					same, ok := pair.withEqual(pair.first[:outer], pair.second[:outer])
					if ok && !yield(timePair{same, pair.first[outer:], pair.second[outer:]}) {
						return
					}
				}
			}
		}
	}
}

// checkCarried reports the pairs in which a runs in an earlier iteration of the loop than b.
func (j *judge) checkCarried(l *concurrentLoop, kind Kind, a, b *site, pairs iter.Seq[system]) {
	source, sink := sideBySide(a, b)
	for s := range pairs {
		for pair := range j.together(l, s, source, sink) {
			for carried := range pair.less(pair.first[:1], pair.second[:1]) {
				set := carried.set()
				if j.sv.IsEmpty(set) {
					continue
				}
				if e, ok := smallest(j.sv, j.scop, set); ok {
					v := j.violation(e, kind, source, sink)
					v.Place, v.Mark = l.place(b.statement), l.kind
					j.report(e, v)
				}
			}
		}
	}
}

func (l *concurrentLoop) place(statement int) Place {
	return Place{Key: MarksKey, Index: l.mark[statement]}
}

// checkPrivate checks a local scalar that the loop writes. Each iteration gets a copy of its own,
// so no value may pass between iterations, into the loop or out of it.
func (j *judge) checkPrivate(l *concurrentLoop, array string, writes []*site) {
	known := len(j.violations)
	links := j.exactFlow(array).links
	for _, k := range links {
		// Updates that were reordered may pass their value backwards.
		j.checkCarried(l, Flow, k.write, k.other, j.systemsOf(k.relation.Flatten(), 0))
		j.checkCarried(l, Flow, k.other, k.write, j.systemsOf(k.relation.Reverse().Flatten(), 0))
	}
	if len(j.violations) > known {
		return
	}
	for _, k := range links {
		if l.instances[k.write.statement] == nil && l.instances[k.other.statement] == nil {
			continue
		}
		write, read := sideBySide(k.write, k.other)
		crossing := j.crossing(l, k)
		for s := range j.systemsOf(crossing, 0) {
			for leaving := range l.inside(s, write) {
				if j.reportShared(l, leaving, write, read, write) {
					return
				}
			}
			for _, w := range writes {
				wider := s
				wider.dims += w.dims()
				for entering := range j.together(l, wider, read, instance{w, s.dims}) {
					for _, own := range w.cell.at(s.dims) {
						if j.reportShared(l, entering.with(own.where), write, read, read) {
							return
						}
					}
				}
			}
		}
	}
}

// crossing returns the pairs of a link that do not lie in one run of the loop.
func (j *judge) crossing(l *concurrentLoop, k link) isl.Set {
	write, read := sideBySide(k.write, k.other)
	pairs := k.relation.Flatten()
	crossing := pairs
	for s := range j.systemsOf(pairs, 0) {
		for pair := range j.together(l, s, write, read) {
			crossing = j.sv.Subtract(crossing, pair.set())
		}
	}
	return crossing
}

func (j *judge) reportShared(l *concurrentLoop, s system, write, read, marked instance) bool {
	e, ok := smallest(j.sv, j.scop, s.set())
	if ok {
		v, statement := j.violation(e, Flow, write, read), j.scop.Statements[marked.statement]
		j.faults = append(j.faults, faultf(l.place(marked.statement),
			"loop %s cannot be a %s loop: each iteration would get its own %s, but %v passes it to %v across the loop's boundary%s",
			statement.Loops[l.dimension], l.kind, v.Array, v.Source, v.Sink, when(v.Parameters)))
	}
	return ok
}
