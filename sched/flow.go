package sched

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A link relates instances of a write to those of another site that it is nearest to.
type link struct {
	write, other *site
	relation     isl.Map // write -> other
}

// A dataFlow says which write comes last before each instance of some sites.
type dataFlow struct {
	links     []link
	unwritten map[*site]isl.Set // the instances that no write comes before
}

// nearestWrites finds the last of the writes before each instance of the other sites, or, going
// backwards, the first one after it.
func (m *model) nearestWrites(o *order, writes, others []*site, backwards bool, parts isl.FlowParts) *dataFlow {
	flow := &dataFlow{unwritten: map[*site]isl.Set{}}
	for _, p := range byPlane(writes, others) {
		if len(p.others) > 0 {
			m.addNearestWrites(flow, o, p, backwards, parts)
		}
	}
	return flow
}

// A plane holds the sites in a part of an array that no other site touches.
type plane struct{ writes, others []*site }

// byPlane groups sites by their first subscript, if that is a constant in all of them.
func byPlane(writes, others []*site) (planes []*plane) {
	isUnfixed := func(s *site) bool { fixed := s.cell.constants(); return len(fixed) == 0 || fixed[0] == varying }
	if slices.ContainsFunc(writes, isUnfixed) || slices.ContainsFunc(others, isUnfixed) {
		return []*plane{{writes, others}}
	}
	index := map[int64]*plane{}
	for i, s := range slices.Concat(writes, others) {
		p := index[s.cell.constants()[0]]
		if p == nil {
			p = &plane{}
			index[s.cell.constants()[0]], planes = p, append(planes, p)
		}
		if i < len(writes) {
			p.writes = append(p.writes, s)
		} else {
			p.others = append(p.others, s)
		}
	}
	return planes
}

func (m *model) addNearestWrites(flow *dataFlow, o *order, p *plane, backwards bool, parts isl.FlowParts) {
	byName := map[string]*site{}
	var times []isl.Map
	relations := func(sites []*site) isl.UnionMap {
		maps := make([]isl.Map, len(sites))
		for i, s := range sites {
			if maps[i] = s.relation; len(m.context) > 0 {
				maps[i] = maps[i].Where(m.context...)
			}
			if byName[s.tuple.Name()] == nil {
				byName[s.tuple.Name()], times = s, append(times, o.schedule(s, backwards)...)
			}
		}
		return isl.UnionOfMaps(maps...)
	}
	problem := isl.FlowProblem{Sinks: relations(p.others), MustSources: relations(p.writes)}
	problem.Schedule = isl.UnionOfMaps(times...)
	result := m.sv.PartialFlow(problem, parts|isl.FlowMay)
	for _, relation := range result.May.Maps() {
		space := relation.Space()
		flow.links = append(flow.links, link{byName[space.In().Name()], byName[space.Out().Name()], relation})
	}
	for _, relation := range result.MustNoSource.Maps() {
		flow.unwritten[byName[relation.Space().In().Name()]] = m.sv.Domain(relation)
	}
}

func filter(sites []*site, keep func(*site) bool) (kept []*site) {
	for _, s := range sites {
		if keep(s) {
			kept = append(kept, s)
		}
	}
	return kept
}

func isWrite(s *site) bool      { return s.writes }
func isRead(s *site) bool       { return !s.writes }
func isPlainWrite(s *site) bool { return s.writes && !s.isUpdate() }

// readsOf returns the reads among an array's sites, and the one after the SCoP if the array is visible.
func (m *model) readsOf(sites []*site) []*site {
	reads := filter(sites, isRead)
	if len(sites) > 0 && storageOf(m.scop, sites[0].array).Visible() {
		reads = append(reads, m.finalRead(sites[0].relation.Space().Out()))
	}
	return reads
}

// flowOf returns, for each read of an array, the last write that is not an update of a reduction.
// A write and all that follows from it up to the next one is a lifetime.
func (m *model) flowOf(array string) *dataFlow {
	if m.flows[array] == nil {
		sites := m.sites[array]
		m.flows[array] = m.nearestWrites(m.referenceOrder(array), filter(sites, isPlainWrite), m.readsOf(sites), false, isl.FlowNoSource)
	}
	return m.flows[array]
}

// exactFlow returns the last write of any kind for each read of an array.
func (m *model) exactFlow(array string) *dataFlow {
	sites := m.sites[array]
	if !slices.ContainsFunc(sites, (*site).isUpdate) {
		return m.flowOf(array)
	}
	return m.nearestWrites(m.referenceOrder(array), filter(sites, isWrite), m.readsOf(sites), false, isl.FlowNoSource)
}

// sameLifetime relates the instances of two reads that belong to one lifetime of one cell.
func (m *model) sameLifetime(flow *dataFlow, a, b *site) isl.Map {
	sv := m.sv
	same := isl.EmptyMap(isl.MapSpace(a.tuple, b.tuple))
	if first, second := flow.unwritten[a], flow.unwritten[b]; !first.IsZero() && !second.IsZero() {
		same = sv.ApplyRange(sv.IntersectDomain(a.relation, first), sv.IntersectDomain(b.relation, second).Reverse())
	}
	for _, first := range flow.links {
		if first.other != a {
			continue
		}
		for _, second := range flow.links {
			if second.other == b && second.write == first.write {
				same = sv.Union(same, sv.ApplyRange(first.relation.Reverse(), second.relation))
			}
		}
	}
	return same
}

// observers calls visit for each update of a reduction and each read that must not pass it, with
// the pairs of them that share a lifetime. Updates are given by their reads.
func (m *model) observers(flow *dataFlow, sites []*site, visit func(update, read *site, pairs isl.Map)) {
	reads := filter(sites, isRead)
	for _, update := range reads {
		if !update.isUpdate() || update.access != m.scop.Statements[update.statement].Reduction.Read {
			continue
		}
		for _, read := range reads {
			if read.operator != update.operator {
				visit(update, read, m.sameLifetime(flow, update, read))
			}
		}
	}
}

// Outside stands for the code before or after the SCoP in an AccessRef.
const Outside = -1

// An AccessRef names an access by the index of its statement and its own.
type AccessRef struct{ Statement, Access int }

// A Transfer relates the instances of a write to those of a read that see its values.
//
// If Write.Statement is Outside, the values are those on entry, and Relation starts at their cells.
// If Read.Statement is Outside, the values are left for the code after the SCoP, and Relation ends at their cells.
// A write that may not happen also appears as a Read, of the value that it may leave in place.
type Transfer struct {
	Write, Read AccessRef
	Relation    isl.Map
}

// DataFlow returns the exact data flow through each of the named arrays, under the current accesses.
// The SCoP's edits must be legal.
func DataFlow(sv *isl.Solver, scop *jscop.Scop, arrays ...string) (flows []Transfer) {
	m := legalModel(sv, scop)
	for _, array := range arrays {
		flow := m.exactFlow(array)
		for _, l := range flow.links {
			flows = append(flows, Transfer{m.ref(l.write), m.ref(l.other), m.between(l.write, l.other, l.relation)})
		}
		for _, read := range filter(m.sites[array], func(s *site) bool { return !flow.unwritten[s].IsZero() }) {
			cells := m.ofInstances(read, sv.IntersectDomain(read.relation, flow.unwritten[read]).Reverse())
			flows = append(flows, Transfer{AccessRef{Outside, 0}, m.ref(read), cells})
		}
	}
	return flows
}

func (m *model) ref(s *site) AccessRef {
	if m.isFinal(s) {
		return AccessRef{Outside, 0}
	}
	return AccessRef{s.statement, s.access}
}

// ofInstances turns the range of a relation from a site's instances into its statement's.
func (m *model) ofInstances(s *site, relation isl.Map) isl.Map {
	if m.isFinal(s) {
		return relation.WithOut(s.relation.Space().Out())
	}
	tuple := m.scop.Statements[s.statement].Domain.Space().Out()
	if extra := s.dims() - tuple.Len(); extra > 0 {
		relation = m.sv.ProjectOutRange(relation, tuple.Len(), extra)
	}
	return relation.WithOut(tuple)
}

// between turns a relation between the instances of two sites into one between their statements'.
func (m *model) between(a, b *site, relation isl.Map) isl.Map {
	return m.ofInstances(b, m.ofInstances(a, relation.Reverse()).Reverse())
}
