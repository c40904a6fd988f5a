package sched

// A schedule is judged one array at a time. Most schedules keep the order of any two accesses to a
// cell of which one writes, and seeing that needs no data flow. For the others, the exact test is
// on lifetimes: each write must still come before its reads, with no other write of the cell between.

import (
	"iter"
	"slices"

	"github.com/jscop/jscop/isl"
)

// lifetimeSteps is the budget of the exact test for one array. Past it, a reversed pair is a violation.
const lifetimeSteps = 20_000_000

func (j *judge) checkOrder() {
	moved := make([]bool, len(j.scop.Statements))
	for k, s := range j.scop.Statements {
		moved[k] = hasMoved(s)
	}
	for _, array := range j.arrays {
		if j.hasEnough() {
			return
		}
		if j.referenceOrder(array) == j.current || j.keepsConflicts(array, moved) {
			continue
		}
		known := len(j.violations)
		if j.sv.Try(min(lifetimeSteps, j.sv.Remaining()/2+1), func() { j.checkLifetimes(array) }) == nil || len(j.violations) > known {
			continue
		}
		for r := range j.reversedConflicts(array, moved) {
			if j.reportPair(r.system, kindOf(r.source.writes, r.sink.writes), r.source, r.sink); j.hasEnough() {
				return
			}
		}
	}
}

// A reversal is a system in which source ran before sink, and now runs after it.
type reversal struct {
	system
	source, sink instance
}

func (j *judge) keepsConflicts(array string, moved []bool) bool {
	for range j.reversedConflicts(array, moved) {
		return false
	}
	return true
}

func (j *judge) reversedConflicts(array string, moved []bool) iter.Seq[reversal] {
	return func(yield func(reversal) bool) {
		if !slices.ContainsFunc(j.sites[array], func(s *site) bool { return moved[s.statement] }) {
			return
		}
		sites := j.distinctSites(array)
		for a, b := range conflicts(sites, true) {
			if !moved[a.statement] && !moved[b.statement] ||
				j.referenceOrder(array).plainlyBefore(b, a) || j.current.plainlyBefore(a, b) {
				continue
			}
			source, sink := sideBySide(a, b)
			for s := range j.reversed(j.meetings(a, b), source, sink) {
				if !j.sv.IsEmpty(j.inContext(s.set())) && !yield(reversal{s, source, sink}) {
					return
				}
			}
		}
	}
}

// distinctSites leaves out the reads whose conflicts are those of a write in the same instance.
func (m *model) distinctSites(array string) []*site {
	return filter(m.sites[array], func(s *site) bool {
		return s.writes || !s.isUpdate() && (m.scop.Statements[s.statement].Reduction != nil || m.needsNextWrite(s))
	})
}

// reversed yields the parts of some systems in which source ran before sink, and now runs after it.
func (j *judge) reversed(systems iter.Seq[system], source, sink instance) iter.Seq[system] {
	return func(yield func(system) bool) {
		for s := range systems {
			for was := range j.referenceOrder(source.array).before(s, source, sink) {
				for now := range j.current.reallyBefore(was, sink, source) {
					if !yield(now) {
						return
					}
				}
			}
		}
	}
}

func (j *judge) reportPair(s system, kind Kind, source, sink instance) {
	if e, ok := smallest(j.sv, j.scop, s.set()); ok {
		j.report(e, j.violation(e, kind, source, sink))
	}
}

func (j *judge) checkLifetimes(array string) {
	flow, sites := j.flowOf(array), j.sites[array]
	writes := filter(sites, isPlainWrite)
	for _, l := range flow.links {
		if j.hasEnough() {
			return
		}
		write, read := sideBySide(l.write, l.other)
		for s := range j.systemsOf(l.relation.Flatten(), 0) {
			for late := range j.current.reallyBefore(s, read, write) {
				j.reportPair(late, Flow, write, read)
			}
			for _, intruder := range writes {
				j.checkIntruder(s, write, read, instance{intruder, s.dims})
			}
		}
	}
	for _, r := range filter(sites, isRead) {
		// A value that was never defined may be anything, but updating it must not spoil another.
		if j.hasEnough() || flow.unwritten[r].IsZero() || !r.isUpdate() && !storageOf(j.scop, array).Visible() {
			continue
		}
		for _, w := range writes {
			read, write := sideBySide(r, w)
			for s := range j.systemsOf(flow.unwritten[r], w.dims()) {
				for same := range j.meet(s, read, write) {
					for early := range j.current.reallyBefore(same, write, read) {
						j.reportPair(early, Anti, read, write)
					}
				}
			}
		}
	}
	j.observers(flow, sites, func(u, r *site, pairs isl.Map) {
		update, read := sideBySide(u, r)
		for s := range j.reversed(j.systemsOf(pairs.Flatten(), 0), update, read) {
			j.reportPair(s, Flow, update, read)
		}
		for s := range j.reversed(j.systemsOf(pairs.Flatten(), 0), read, update) {
			j.reportPair(s, Anti, read, update)
		}
	})
}

// checkIntruder looks for another write of the cell that now comes between a write and its read.
func (j *judge) checkIntruder(s system, write, read, intruder instance) {
	s.dims += intruder.dims()
	for same := range j.meet(s, write, intruder) {
		for after := range j.current.before(same, write, intruder) {
			for between := range j.current.reallyBefore(after, intruder, read) {
				e, ok := smallest(j.sv, j.scop, between.set())
				if !ok {
					continue
				}
				// It ran either before the write or after the read.
				if j.ranBefore(e, intruder, write) {
					j.report(e, j.violation(e, Output, intruder, write))
				} else {
					j.report(e, j.violation(e, Anti, read, intruder))
				}
			}
		}
	}
}

func (j *judge) ranBefore(e example, a, b instance) bool {
	o := j.referenceOrder(a.array)
	return slices.CompareFunc(o.time(a.statement).eval(a.offset, e.Point), o.time(b.statement).eval(b.offset, e.Point), isl.Int.Cmp) < 0
}
