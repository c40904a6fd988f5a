package sched

import (
	"fmt"
	"iter"
	"math"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A site is a read or a write that touches one cell in each of its instances. An access that may
// touch several has the cell's subscripts as further iterators, which take no time.
type site struct {
	statement, access int
	array             string
	writes            bool
	operator          string    // of the reduction that the site is the read or the write of
	tuple             isl.Tuple // has a name that no other site has
	relation          isl.Map   // from the instances that run, in tuple, to cells
	cell              *function // the same
}

// position orders the sites of one instance: reads come first.
func (s *site) position() int {
	if s.writes {
		return 1 + s.access
	}
	return 0
}

func (s *site) dims() int { return s.tuple.Len() }

func (s *site) isUpdate() bool { return s.operator != "" }

// A model is a SCoP with what has been worked out about it.
type model struct {
	sv                *isl.Solver
	scop              *jscop.Scop
	context           []isl.Constraint // implied by the Context, without the ranges of types
	original, current *order

	arrays []string           // those that are accessed, in order of first use
	sites  map[string][]*site // by array, as the accesses are now
	// reference holds the order that defines the values in an array, where that is not the original one.
	reference map[string]*order
	flows     map[string]*dataFlow // see model.flowOf
}

func newModel(sv *isl.Solver, scop *jscop.Scop) *model {
	m := &model{
		sv: sv, scop: scop, original: originalOrder(sv, scop), current: currentOrder(sv, scop),
		sites: map[string][]*site{}, reference: map[string]*order{}, flows: map[string]*dataFlow{},
	}
	if !scop.Context.IsZero() {
		if conjunctions := sv.Conjunctions(scop.Context); len(conjunctions) == 1 {
			m.context = slices.DeleteFunc(slices.Clone(conjunctions[0]), func(c isl.Constraint) bool {
				return c.Aff.Constant().Abs().Cmp(isl.NewInt(typeRange)) >= 0
			})
		}
	}
	for k, s := range scop.Statements {
		live := LiveDomain(sv, scop, s)
		for i, a := range s.Accesses {
			for _, site := range m.sitesOf(k, i, a.Relation, live) {
				if m.sites[site.array] == nil {
					m.arrays = append(m.arrays, site.array)
				}
				m.sites[site.array] = append(m.sites[site.array], site)
			}
		}
	}
	return m
}

// typeRange is the size from which a bound in the context is left out until there is a
// counter-example to test against it. Such numbers slow the solver and seldom matter.
const typeRange = 1 << 30

// LiveDomain returns the instances of a statement that run: its domain without the dead ones.
func LiveDomain(sv *isl.Solver, scop *jscop.Scop, s *jscop.Statement) isl.Set {
	if dead := scop.Dead.Extract(s.Domain.Space()); !dead.IsPlainEmpty() {
		return sv.Subtract(s.Domain, dead)
	}
	return s.Domain
}

func (m *model) referenceOrder(array string) *order {
	if o := m.reference[array]; o != nil {
		return o
	}
	return m.original
}

// sitesOf returns the sites of an access that has the given relation. A write that may not happen
// has a read too, as the old value may live on.
func (m *model) sitesOf(statement, access int, relation isl.Map, domain isl.Set) []*site {
	sv, s := m.sv, m.scop.Statements[statement]
	relation = sv.IntersectDomain(relation, domain)
	if relation.IsPlainEmpty() {
		return nil
	}
	cell := &function{}
	if sv.IsSingleValued(relation) {
		for _, piece := range sv.Functions(relation) {
			cell.parts = append(cell.parts, partsOf(sv, piece.Domain, piece.Outputs)...)
		}
	} else {
		pairs, subscripts := relation.Flatten(), dimRange(relation.InDims(), relation.OutDims())
		cell.parts = partsOf(sv, pairs, subscripts)
		relation = sv.IntersectDomain(isl.MapOf(pairs.Space().Out(), relation.Space().Out(), subscripts...), pairs)
	}
	build := func(writes bool) *site {
		t := &site{statement: statement, access: access, array: relation.Space().Out().Name(), writes: writes, cell: cell}
		t.tuple = unnamedDims(fmt.Sprint(statement, access, writes), relation.InDims())
		t.relation = relation.WithIn(t.tuple)
		if r := s.Reduction; r != nil && (access == r.Read || access == r.Write) && t.dims() == domain.Dims() && m.updatesInPlace(s) {
			t.operator = r.Operator
		}
		return t
	}
	if kind := s.Accesses[access].Kind; kind != jscop.MayWrite {
		return []*site{build(kind == jscop.MustWrite)}
	}
	return []*site{build(false), build(true)}
}

func unnamedDims(name string, n int) isl.Tuple { return isl.NewTuple(name, make([]string, n)...) }

// updatesInPlace reports whether a reduction still writes the cell that it reads.
func (m *model) updatesInPlace(s *jscop.Statement) bool {
	read, write := s.Reduction.Read, s.Reduction.Write
	return min(read, write) >= 0 && max(read, write) < len(s.Accesses) && !s.Accesses[read].IsWrite() &&
		s.Accesses[write].IsWrite() && sameOn(m.sv, s.Domain, s.Accesses[read].Relation, s.Accesses[write].Relation)
}

// sameOn reports whether two relations agree on a domain.
func sameOn(sv *isl.Solver, domain isl.Set, a, b isl.Map) bool {
	return a.Space().Out().Equal(b.Space().Out()) &&
		(a.PlainEqual(b) || sv.IsEqual(sv.IntersectDomain(a, domain), sv.IntersectDomain(b, domain)))
}

// finalRead returns the site at which the code after the SCoP reads every cell of an array.
func (m *model) finalRead(cells isl.Tuple) *site {
	t := &site{statement: len(m.scop.Statements), array: cells.Name(), tuple: unnamedDims("after "+cells.Name(), cells.Len())}
	subscripts := dimRange(0, cells.Len())
	t.relation, t.cell = isl.MapOf(t.tuple, cells, subscripts...), &function{parts: []part{{values: subscripts}}}
	return t
}

func (m *model) isFinal(s *site) bool { return s.statement == len(m.scop.Statements) }

func (m *model) newSystem(dims int) system { return system{dims: dims}.with(m.context) }

// sideBySide places two sites at the start of a system.
func sideBySide(a, b *site) (instance, instance) { return instance{a, 0}, instance{b, a.dims()} }

// meetings yields the systems in which two sites, side by side, touch the same cell.
func (m *model) meetings(a, b *site) iter.Seq[system] {
	first, second := sideBySide(a, b)
	return m.meet(m.newSystem(a.dims()+b.dims()), first, second)
}

// meet yields the parts of a system in which two instances exist and touch the same cell.
func (m *model) meet(s system, a, b instance) iter.Seq[system] {
	return func(yield func(system) bool) {
		for _, first := range a.cell.at(a.offset) {
			for _, second := range b.cell.at(b.offset) {
				m.sv.Charge(int64(1+len(first.values)) * stepsPerLevel)
				if same, ok := s.with(first.where).with(second.where).withEqual(first.values, second.values); ok && !yield(same) {
					return
				}
			}
		}
	}
}

// systemsOf yields the convex parts of a set, with room for further dimensions.
func (m *model) systemsOf(set isl.Set, further int) iter.Seq[system] {
	return func(yield func(system) bool) {
		for _, rows := range m.sv.Conjunctions(set) {
			if s, ok := m.newSystem(set.Dims() + further).withSolved(rows); ok && !yield(s) {
				return
			}
		}
	}
}

// conflicts yields each pair of sites that may meet and of which one writes, once in each order.
// Updates with the same operator are left out if they may commute.
func conflicts(sites []*site, commute bool) iter.Seq2[*site, *site] {
	return func(yield func(a, b *site) bool) {
		for _, a := range sites {
			for _, b := range sites {
				if (a.writes || b.writes) && (!commute || !a.isUpdate() || a.operator != b.operator) &&
					!a.cell.plainlyDiffers(b.cell, math.MaxInt) && !yield(a, b) {
					return
				}
			}
		}
	}
}

// inContext returns the part of a set that the whole Context allows.
func (m *model) inContext(set isl.Set) isl.Set {
	if m.scop.Context.IsZero() {
		return set
	}
	return m.sv.IntersectParams(set, m.scop.Context)
}
