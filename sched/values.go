package sched

// Changed accesses, added copies and dead instances are judged by where values come from. The
// origin of a read is the instance that computed its value, or the cell that held it on entry; a
// copy passes origins on. The code after the SCoP reads every visible cell. The edits are right if
// each read has the origin that it had.
//
// Data flow under a tiled schedule is expensive, so the origins are first compared in the original
// order. If they agree, that order defines the values, and the schedule is judged against it like
// any other. Only edits that need the new order, such as a contraction, are compared in that.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// An edit is the part of a SCoP whose data flow may have changed.
type edit struct {
	arrays []string
	copies map[int]bool // the statements that only pass origins on
}

func (m *model) findEdit() edit {
	e := edit{copies: map[int]bool{}}
	for k, s := range m.scop.Statements {
		hasDead := !m.scop.Dead.Extract(s.Domain.Space()).IsPlainEmpty()
		edited := make([]bool, len(s.Accesses))
		for i, a := range s.Accesses {
			edited[i] = isEdited(m.sv, s, a)
		}
		// A copy of the program's own may have become one of a cell to itself, which can be left out.
		e.copies[k] = IsCopy(s) && (isAdded(s) || slices.Contains(edited, true) && (hasDead || m.writesInPart(s)))
		for i, a := range s.Accesses {
			if edited[i] || e.copies[k] || hasDead && a.IsWrite() {
				e.arrays = append(e.arrays, a.Array(), originalOf(a).Space().Out().Name())
			}
		}
	}
	slices.Sort(e.arrays)
	e.arrays = slices.Compact(e.arrays)
	return e
}

func (m *model) writesInPart(s *jscop.Statement) bool {
	return slices.ContainsFunc(s.Accesses, func(a jscop.Access) bool {
		return a.IsWrite() && !m.sv.IsSubset(s.Domain, m.sv.Domain(a.Relation))
	})
}

// legalModel returns the model of a SCoP whose edits are known to be legal.
func legalModel(sv *isl.Solver, scop *jscop.Scop) *model {
	m := newModel(sv, scop)
	if IsReordered(scop) {
		m.chooseReference()
	}
	return m
}

// chooseReference finds the order that defines the values of each edited array, and returns what is
// wrong if there is none.
func (m *model) chooseReference() []error {
	e := m.findEdit()
	if len(e.arrays) == 0 {
		return nil
	}
	before := map[string][]*site{}
	for k, s := range m.scop.Statements {
		for i, a := range s.Accesses {
			if name := originalOf(a).Space().Out().Name(); !isAdded(s) && slices.Contains(e.arrays, name) {
				before[name] = append(before[name], m.sitesOf(k, i, originalOf(a), s.Domain)...)
			}
		}
	}
	want := m.origins(e, before, m.original)
	faults := m.compareOrigins(want, m.origins(e, m.sites, m.original))
	if len(faults) == 0 || !IsReordered(m.scop) {
		return faults
	}
	for _, array := range e.arrays {
		m.reference[array] = m.current
	}
	return m.compareOrigins(want, m.origins(e, m.sites, m.current))
}

// An originTable gives the origins of each read, by the name of its tuple.
type originTable struct {
	reads   []*site
	origins map[string][]origin
}

// An origin relates instances of a read to those of a write, or to cells if write is nil.
type origin struct {
	write    *site
	relation isl.Map
}

func (m *model) origins(e edit, sites map[string][]*site, o *order) originTable {
	table, direct := originTable{origins: map[string][]origin{}}, map[string][]origin{}
	copyReads := map[int]*site{}
	for _, array := range e.arrays {
		reads := filter(sites[array], isRead)
		if storageOf(m.scop, array).Visible() {
			reads = append(reads, m.finalRead(m.cellsOf(array)))
		}
		flow := m.nearestWrites(o, filter(sites[array], isWrite), reads, false, isl.FlowNoSource)
		for _, l := range flow.links {
			name := l.other.tuple.Name()
			direct[name] = append(direct[name], origin{l.write, l.relation.Reverse()})
		}
		for _, read := range reads {
			name := read.tuple.Name()
			if unwritten := flow.unwritten[read]; !unwritten.IsZero() {
				direct[name] = append(direct[name], origin{nil, m.sv.IntersectDomain(read.relation, unwritten)})
			}
			if e.copies[read.statement] {
				copyReads[read.statement] = read
			} else {
				table.reads = append(table.reads, read)
			}
		}
	}
	maps.Copy(table.origins, direct)
	for i := 0; i < len(table.reads); i++ {
		name := table.reads[i].tuple.Name()
		table.origins[name] = m.followCopies(direct, copyReads, direct[name], len(copyReads)+2)
		// A chain that was not followed to its end stops at a copy, whose own read must then be right too.
		for _, o := range table.origins[name] {
			if o.write != nil && copyReads[o.write.statement] != nil && !slices.Contains(table.reads, copyReads[o.write.statement]) {
				table.reads = append(table.reads, copyReads[o.write.statement])
			}
		}
	}
	return table
}

// cellsOf returns the tuple of an array that is accessed, now or in the original.
func (m *model) cellsOf(array string) (cells isl.Tuple) {
	for _, s := range m.scop.Statements {
		for _, a := range s.Accesses {
			for _, relation := range []isl.Map{originalOf(a), a.Relation} {
				if cells = relation.Space().Out(); cells.Name() == array {
					return cells
				}
			}
		}
	}
	return cells
}

// followCopies replaces each origin that is a copy by the origins of what it copied, to some depth.
func (m *model) followCopies(direct map[string][]origin, copyReads map[int]*site, origins []origin, depth int) (followed []origin) {
	for _, o := range origins {
		if o.write == nil || copyReads[o.write.statement] == nil || depth == 0 {
			followed = append(followed, o)
			continue
		}
		var earlier []origin
		for _, copied := range direct[copyReads[o.write.statement].tuple.Name()] {
			relation := m.sv.ApplyRange(o.relation, copied.relation.WithIn(o.write.tuple))
			if !m.sv.IsEmpty(relation) {
				earlier = append(earlier, origin{copied.write, relation})
			}
		}
		followed = append(followed, m.followCopies(direct, copyReads, earlier, depth-1)...)
	}
	return followed
}

func (m *model) compareOrigins(want, got originTable) (faults []error) {
	for _, read := range got.reads {
		name := read.tuple.Name()
		for _, now := range got.origins[name] {
			if fault := m.compareOrigin(read, now, want.origins[name]); fault != nil {
				faults = append(faults, fault)
				break
			}
		}
	}
	return faults
}

// compareOrigin returns the fault if a read has an origin in some instance in which it had another.
func (m *model) compareOrigin(read *site, now origin, originals []origin) error {
	sv := m.sv
	for _, was := range originals {
		cells := was.relation.Space().Out()
		if was.write == nil && !storageOf(m.scop, cells.Name()).Visible() {
			continue // the original read a value that was never defined
		}
		changed := now.relation
		if cells.Equal(changed.Space().Out()) {
			if changed.PlainEqual(was.relation) {
				continue
			}
			changed = sv.Subtract(changed, was.relation)
		}
		if changed.IsPlainEmpty() {
			continue
		}
		if e, ok := smallest(sv, m.scop, sv.FlatRangeProduct(changed, was.relation).Flatten()); ok {
			return m.wrongOrigin(e, read, now, was)
		}
	}
	return nil
}

// wrongOrigin describes an example that holds an instance of a read, its origin, and its old one.
func (m *model) wrongOrigin(e example, read *site, now, was origin) error {
	describe := func(o origin, coordinates []isl.Int) string {
		cells := o.relation.Space().Out()
		switch {
		case o.write != nil:
			s := m.scop.Statements[o.write.statement]
			return "the value that " + element(s.Name, coordinates[:s.Domain.Dims()]) + " wrote"
		case storageOf(m.scop, cells.Name()).Visible():
			return "the value that " + element(cells.Name(), coordinates[:cells.Len()]) + " had on entry"
		}
		return "an undefined value"
	}
	nowAt := e.Coords[read.dims():]
	wasAt := nowAt[now.relation.OutDims():]
	cell := element(read.array, read.cell.eval(0, e.Point))
	subject := "afterwards " + cell + " holds"
	if !m.isFinal(read) {
		s := m.scop.Statements[read.statement]
		subject = fmt.Sprintf("%s reads %s, which holds", element(s.Name, e.Coords[:s.Domain.Dims()]), cell)
	}
	message := fmt.Sprintf("%s %s instead of %s%s", subject, describe(now, nowAt), describe(was, wasAt), when(e.parameters))

	if was.write != nil {
		s := m.scop.Statements[was.write.statement]
		at := e.Set()
		dead := m.sv.Preimage(m.scop.Dead.Extract(s.Domain.Space()), at.Space().Out(), dimRange(len(e.Coords)-len(wasAt), s.Domain.Dims()))
		if !m.sv.IsDisjoint(dead, at) {
			return faultf(Place{Key: DeadKey}, "%s is not dead: %s", element(s.Name, wasAt[:s.Domain.Dims()]), message)
		}
	}
	return faultf(m.blame(read, was.write, now.write), "%s", message)
}

// blame returns the place of the first site that was edited, or else of an edited write to the
// first one's array, or else the first one's schedule.
func (m *model) blame(sites ...*site) (place Place) {
	for _, t := range sites {
		if t == nil || m.isFinal(t) {
			continue
		}
		s := m.scop.Statements[t.statement]
		if isEdited(m.sv, s, s.Accesses[t.access]) {
			return Place{s.Name, AccessesKey, t.access}
		}
		if place.Key == "" {
			place = Place{Statement: s.Name, Key: ScheduleKey}
		}
	}
	for _, s := range m.scop.Statements {
		for i, a := range s.Accesses {
			if a.IsWrite() && (a.Array() == sites[0].array || originalOf(a).Space().Out().Name() == sites[0].array) && isEdited(m.sv, s, a) {
				return Place{s.Name, AccessesKey, i}
			}
		}
	}
	if place.Key == "" {
		place.Key = ArraysKey
	}
	return place
}
