package storage

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// mappingSteps is the budget for one scalar. Past it, the scalar stays where it is.
const mappingSteps = 3_000_000

// MapScalars moves each local scalar that lives across a loop into the program's own arrays, where
// it can. It needs no new memory. The SCoP must be in its original order, and is not changed.
//
// An accumulator goes to the cell that its result is stored in, if that cell holds nothing of use
// meanwhile. A scalar that only repeats what an array holds, such as the previous iteration's
// element, is read from that array. Copies of a cell to itself that result are listed as dead.
func MapScalars(sv *isl.Solver, scop *jscop.Scop) *jscop.Scop {
	scop = scop.Clone()
	planes := planeTable{}
	reserve := sv.Remaining() / 8 * 7 // for scheduling, however many scalars there are
	// Later scalars first: one that feeds another can then follow it into its cell.
	for _, scalar := range slices.Backward(scop.Arrays) {
		if scalar.Storage != jscop.Local || len(scalar.Sizes) > 0 || sv.Remaining() <= reserve {
			continue
		}
		m := &mapper{sv: sv, scop: scop, planes: planes, scalar: scalar, uses: accessesOf(scop, scalar.Name)}
		_ = sv.Try(min(mappingSteps, sv.Remaining()-reserve), m.mapScalar)
	}
	return scop
}

// A placement gives each access of a scalar its new relation.
type placement map[sched.AccessRef]isl.Map

type mapper struct {
	sv     *isl.Solver
	scop   *jscop.Scop
	planes planeTable
	scalar *jscop.Array
	uses   []sched.AccessRef
	flow   []sched.Transfer
}

func (m *mapper) mapScalar() {
	sv, scop := m.sv, m.scop
	deepest := 0
	for _, use := range m.uses {
		deepest = max(deepest, scop.Statements[use.Statement].Domain.Dims())
	}
	if deepest == 0 {
		return
	}
	m.flow = dataFlow(sv, scop, m.scalar.Name)
	depth := privateDepth(sv, scop, m.scalar.Name, m.flow)
	if depth == deepest {
		return
	}
	for _, use := range slices.Backward(m.uses) {
		for _, store := range scop.Statements[use.Statement].Accesses {
			if access(scop, use).IsWrite() || store.Kind != jscop.MustWrite || !m.canHold(store.Array()) {
				continue
			}
			if m.try(m.inResultCell(store.Relation, scop.Statements[use.Statement], depth)) {
				return
			}
		}
	}
	m.try(m.inSameValue())
}

func (m *mapper) canHold(array string) bool {
	a := m.scop.Array(array)
	return a != nil && a.Storage == jscop.Memory && a.Type == m.scalar.Type && len(a.Sizes) > 0
}

// inResultCell places the scalar in the cell of a store, if the loops that it is private to fix that cell.
func (m *mapper) inResultCell(store isl.Map, s *jscop.Statement, depth int) placement {
	if !m.sv.IsSingleValued(store) {
		store = m.sv.IntersectDomain(store, s.Domain)
	}
	if depth == 0 || !m.sv.IsSingleValued(store) {
		return nil
	}
	pieces := m.sv.Functions(store)
	inner := func(v isl.Var) bool { return v.Kind == isl.KindDim && v.Index >= depth }
	if len(pieces) == 0 || slices.ContainsFunc(pieces[0].Outputs, func(a isl.Aff) bool { return a.Mentions(inner) }) {
		return nil
	}
	p := placement{}
	for _, use := range m.uses {
		old := access(m.scop, use).Relation
		p[use] = m.sv.IntersectDomain(isl.MapOf(old.Space().In(), store.Space().Out(), pieces[0].Outputs...), m.sv.Domain(old))
	}
	return p
}

// inSameValue places each value of the scalar in the cell that it is copied from or to, if they
// all have such a cell in one array.
func (m *mapper) inSameValue() placement {
	p := placement{}
	var cells isl.Tuple
	for _, use := range m.uses {
		if !access(m.scop, use).IsWrite() {
			continue
		}
		twin := m.twin(use)
		if twin.IsZero() || len(p) > 0 && !cells.Equal(twin.Space().Out()) {
			return nil
		}
		p[use], cells = twin, twin.Space().Out()
	}
	if len(p) == 0 {
		return nil
	}
	for _, use := range m.uses {
		if access(m.scop, use).IsWrite() {
			continue
		}
		s := m.scop.Statements[use.Statement]
		read := isl.EmptyMap(isl.MapSpace(s.Domain.Space().Out(), cells))
		for _, t := range m.flow {
			if t.Read == use && t.Write.Statement != sched.Outside {
				read = m.sv.Union(read, m.sv.ApplyRange(t.Relation.Reverse(), p[t.Write]))
			}
		}
		// The pieces for the first iteration and for the rest are usually one function.
		hull := m.sv.AffineHull(read)
		if p[use] = m.sv.GistDomain(m.sv.Coalesce(read), s.Domain); m.sv.IsSingleValued(hull) {
			p[use] = hull
		}
	}
	return p
}

// twin returns the cells that hold the same values as a write of the scalar, or no value.
func (m *mapper) twin(write sched.AccessRef) isl.Map {
	s := m.scop.Statements[write.Statement]
	if sched.IsCopy(s) && m.canHold(s.Accesses[1-write.Access].Array()) {
		return s.Accesses[1-write.Access].Relation
	}
	for _, t := range m.flow {
		if t.Write != write || t.Read.Statement == sched.Outside {
			continue
		}
		if reader := m.scop.Statements[t.Read.Statement]; sched.IsCopy(reader) && m.canHold(reader.Accesses[1-t.Read.Access].Array()) {
			cells := m.sv.ApplyRange(t.Relation, reader.Accesses[1-t.Read.Access].Relation)
			if m.sv.IsSingleValued(cells) && m.sv.IsSubset(s.Domain, m.sv.Domain(cells)) {
				return m.sv.GistDomain(m.sv.Coalesce(cells), s.Domain)
			}
		}
	}
	return isl.Map{}
}

// try places the scalar if that is legal, and reports whether it did.
func (m *mapper) try(p placement) bool {
	if p == nil {
		return false
	}
	trial := m.neighbours()
	trial.Dead = m.place(p, trial.statement, trial.Dead)
	if len(sched.Check(m.sv, trial.Scop)) > 0 {
		return false
	}
	// The budget may end at any question to the solver, so the SCoP changes only after the last.
	placed := map[int]*jscop.Statement{}
	for _, use := range m.uses {
		placed[use.Statement] = m.scop.Statements[use.Statement].Clone()
	}
	m.scop.Dead = m.place(p, func(k int) *jscop.Statement { return placed[k] }, m.scop.Dead)
	for _, use := range m.uses {
		m.scop.Statements[use.Statement] = placed[use.Statement]
		delete(m.planes, use)
	}
	return true
}

// place edits the accesses, and returns dead with the statements that now copy a cell to itself.
func (m *mapper) place(p placement, statement func(int) *jscop.Statement, dead isl.UnionSet) isl.UnionSet {
	for _, use := range m.uses {
		statement(use.Statement).Accesses[use.Access].Relation = p[use]
	}
	var idle []isl.Set
	for _, use := range m.uses {
		if s := statement(use.Statement); sched.IsCopy(s) && s.Accesses[0].Array() == s.Accesses[1].Array() &&
			m.sv.IsEqual(m.sv.IntersectDomain(s.Accesses[0].Relation, s.Domain), m.sv.IntersectDomain(s.Accesses[1].Relation, s.Domain)) {
			idle = append(idle, isl.NewSet(isl.SetSpace(s.Domain.Space().Out())))
		}
	}
	if idle == nil {
		return dead
	}
	return m.sv.Union(dead, isl.UnionOfSets(idle...))
}

// neighbours returns the statements that touch the scalar, or a cell which could hold it.
func (m *mapper) neighbours() excerpt {
	near := slices.Clone(m.uses)
	for _, use := range m.uses {
		s := m.scop.Statements[use.Statement]
		for i, a := range s.Accesses {
			if a.Array() != m.scalar.Name && (a.IsWrite() || sched.IsCopy(s)) {
				near = append(near, sched.AccessRef{Statement: use.Statement, Access: i})
			}
		}
	}
	return newExcerpt(m.sv, m.scop, func(ref sched.AccessRef) bool {
		return slices.ContainsFunc(near, func(other sched.AccessRef) bool { return m.planes.mayMeet(m.sv, m.scop, ref, other) })
	})
}
