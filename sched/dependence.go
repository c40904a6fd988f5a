package sched

import (
	"cmp"
	"fmt"
	"iter"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Kind says what the two ends of a dependence do to their cell.
type Kind string

// The kinds of dependence.
const (
	Flow   Kind = "flow"   // a write, then a read
	Anti   Kind = "anti"   // a read, then a write
	Output Kind = "output" // two writes
	Input  Kind = "input"  // two reads, which may run in either order; see Reuse
)

func kindOf(firstWrites, secondWrites bool) Kind {
	switch {
	case firstWrites && secondWrites:
		return Output
	case firstWrites:
		return Flow
	case secondWrites:
		return Anti
	}
	return Input
}

// A Dependence relates instances of one statement to those of another that must run later.
type Dependence struct {
	Kind         Kind
	Source, Sink int // indices into the Scop's Statements
	// SourceAccess and SinkAccess are indices into the statements' Accesses.
	SourceAccess, SinkAccess int
	Array                    string
	Relation                 isl.Map // from Source's instances to Sink's
	// Reduction is set between updates that commute. The other dependences are enough without these.
	Reduction bool
}

// Describe names the dependence, as in "the flow dependence S0 -> S1 on A".
func (d Dependence) Describe(scop *jscop.Scop) string {
	return fmt.Sprintf("the %s dependence %s -> %s on %s", d.Kind, scop.Statements[d.Source].Name, scop.Statements[d.Sink].Name, d.Array)
}

// Dependences returns the dependences between the instances that run, under the current accesses
// and the original order. If the accesses make sense only in the current order, that is used for
// their arrays. Any schedule that respects them is legal.
//
// A read depends on the last write of its cell, and a write on the last write and on the reads
// since then. Where finding the last write would take too long, all earlier ones are listed, which
// demands the same order. The relations need not repeat the bounds that come from the ranges of types.
func Dependences(sv *isl.Solver, scop *jscop.Scop) []Dependence {
	m := legalModel(sv, scop)
	all := dependenceList{model: m}
	for _, array := range m.arrays {
		sites := m.sites[array]
		if !slices.ContainsFunc(sites, isWrite) {
			continue
		}
		found := dependenceList{model: m}
		if sv.Try(min(flowSteps+flowStepsPerSite*int64(len(sites)), sv.Remaining()/2+1), func() { found.addNearest(array) }) != nil {
			found = dependenceList{model: m}
			found.addAllPairs(array)
		}
		all.list = append(all.list, found.list...)
	}
	return all.sorted()
}

// The budget for the data flow through one array.
const (
	flowSteps        = 2_000_000
	flowStepsPerSite = 10_000
)

// A dependenceList joins the relations that differ in nothing else.
type dependenceList struct {
	*model
	list  []Dependence
	index map[dependenceKey]int
}

type dependenceKey struct {
	kind         Kind
	source, sink AccessRef
	reduction    bool
}

func (l *dependenceList) add(kind Kind, source, sink *site, relation isl.Map, reduction bool) {
	relation = l.between(source, sink, relation)
	key := dependenceKey{kind, l.ref(source), l.ref(sink), reduction}
	if i, ok := l.index[key]; !ok {
		if l.index == nil {
			l.index = map[dependenceKey]int{}
		}
		l.index[key] = len(l.list)
		l.list = append(l.list, Dependence{kind, source.statement, sink.statement, source.access, sink.access, source.array, relation, reduction})
	} else if !l.list[i].Relation.PlainEqual(relation) {
		l.list[i].Relation = l.sv.Union(l.list[i].Relation, relation)
	}
}

// addLink adds a link from a write to a later site, or from an earlier one.
func (l *dependenceList) addLink(kind Kind, k link, backwards, reduction bool) {
	source, sink, relation := k.write, k.other, k.relation
	if backwards {
		source, sink, relation = sink, source, relation.Reverse()
	}
	if source.statement == sink.statement && source.position() < sink.position() {
		// Within one instance there is no order to keep.
		same := make([]isl.Constraint, l.scop.Statements[source.statement].Domain.Dims())
		for d := range same {
			same[d] = isl.In(d).EQ(isl.Dim(d))
		}
		if relation = l.sv.Subtract(relation, isl.NewMap(relation.Space(), same...)); relation.IsPlainEmpty() {
			return
		}
	}
	l.add(kind, source, sink, relation, reduction)
}

// addNearest adds the dependences between each access to an array and the writes nearest to it.
//
// The updates of a reduction count as reads here, so that each of them comes after the write that
// starts its lifetime and before the one that ends it. They keep their order with the other reads
// of that lifetime, and among themselves they form a chain that is marked as a reduction.
func (l *dependenceList) addNearest(array string) {
	o, sites := l.referenceOrder(array), l.sites[array]
	writes := filter(sites, isPlainWrite)
	plain := filter(sites, func(s *site) bool { return !s.writes || !s.isUpdate() })
	var wanted isl.FlowParts
	updates := filter(sites, func(s *site) bool { return s.isUpdate() && !s.writes })
	if len(updates) > 0 {
		wanted = isl.FlowNoSource
	}
	flow := l.nearestWrites(o, writes, plain, false, wanted)
	for _, k := range flow.links {
		l.addLink(kindOf(true, k.other.writes), k, false, false)
	}
	for _, k := range l.nearestWrites(o, writes, filter(sites, l.needsNextWrite), true, 0).links {
		l.addLink(kindOf(k.other.isUpdate(), true), k, true, false)
	}
	if len(updates) == 0 {
		return
	}
	l.observers(flow, sites, func(update, read *site, pairs isl.Map) {
		l.addOrdered(o, Flow, update, read, l.systemsOf(pairs.Flatten(), 0), false)
		l.addOrdered(o, Anti, read, update, l.systemsOf(pairs.Reverse().Flatten(), 0), false)
	})
	for _, k := range l.nearestWrites(o, filter(sites, isWrite), updates, false, 0).links {
		if k.write.operator == k.other.operator {
			l.addLink(Flow, k, false, true)
		}
	}
}

// needsNextWrite reports whether a site is a read whose own instance does not write its cell.
func (m *model) needsNextWrite(read *site) bool {
	if read.writes {
		return false
	}
	accesses := m.scop.Statements[read.statement].Accesses
	return read.isUpdate() || !slices.ContainsFunc(accesses, func(a jscop.Access) bool {
		return a.IsWrite() && a.Relation.PlainEqual(accesses[read.access].Relation)
	})
}

// addAllPairs adds a dependence between any two accesses to a cell of which one writes.
func (l *dependenceList) addAllPairs(array string) {
	const steps = 2000 // for the memory that a dependence takes, and for all that will look at it
	for a, b := range conflicts(l.distinctSites(array), false) {
		known := len(l.list)
		l.addOrdered(l.referenceOrder(array), kindOf(a.writes, b.writes), a, b, l.meetings(a, b), a.isUpdate() && a.operator == b.operator)
		l.sv.Charge(steps * int64(len(l.list)-known))
	}
}

// addOrdered adds those of some pairs in which the source runs first.
func (l *dependenceList) addOrdered(o *order, kind Kind, source, sink *site, pairs iter.Seq[system], reduction bool) {
	first, second := sideBySide(source, sink)
	for s := range pairs {
		for ordered := range o.reallyBefore(s, first, second) {
			l.add(kind, source, sink, ordered.set().AsMap(source.tuple, sink.tuple), reduction)
		}
	}
}

func (l *dependenceList) sorted() []Dependence {
	kinds := []Kind{Flow, Anti, Output, Input}
	slices.SortStableFunc(l.list, func(a, b Dependence) int {
		return cmp.Or(a.Source-b.Source, a.Sink-b.Sink, slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
	})
	return slices.DeleteFunc(l.list, func(d Dependence) bool { return l.sv.IsEmpty(l.inContext(d.Relation.Wrap())) })
}

// Reuse returns input dependences: the pairs of instances of two statements that stream through
// the same cells, each reading a cell only once. Running them together saves a pass over memory.
// Each such read is paired with the next one of its array.
func Reuse(sv *isl.Solver, scop *jscop.Scop) []Dependence {
	l := dependenceList{model: newModel(sv, scop)}
	for _, array := range l.arrays {
		var last *site
		for _, read := range l.sites[array] {
			if read.writes || read.dims() == 0 || last != nil && last.statement == read.statement || !sv.IsInjective(read.relation) {
				continue
			}
			if last != nil {
				l.add(Input, last, read, sv.ApplyRange(last.relation, read.relation.Reverse()), false)
			}
			last = read
		}
	}
	return l.sorted()
}
