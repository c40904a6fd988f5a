package extract

import (
	"slices"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// An array is all that the span reaches from one base pointer.
type array struct {
	base     ir.Value
	name     string
	accesses []*access
	writes   []*node

	element   *ir.Type
	cellBytes int64
	offset    poly.Poly // of cell zero, in bytes
	sizes     []isl.Aff // of all dimensions but the outermost
}

// An access is a load or a store.
type access struct {
	place
	in      *ir.Instr
	typ     *ir.Type
	array   *array
	address value

	// Set once the array has its shape.
	parts []part
	exact bool // each instance touches one known cell
	sure  bool // each instance touches all the cells of its part
}

// A part gives the cells that an access may touch in some of its iterations.
type part struct {
	where isl.Set // no value: all
	subs  []subscript
}

// A subscript is a range, mostly of one value.
type subscript struct {
	low, high isl.Aff
	unknown   bool
}

type memory struct {
	writers []*ir.Instr
	arrays  []*array
	// strides holds the sizes in bytes of the types that are indexed from each base.
	strides map[ir.Value][]int64
}

func (m *modeler) noteStride(base ir.Value, stride int64) {
	if m.strides == nil {
		m.strides = map[ir.Value][]int64{}
	}
	if !slices.Contains(m.strides[base], stride) {
		m.strides[base] = append(m.strides[base], stride)
	}
}

func (m *modeler) accessOf(in *ir.Instr, at place) *access {
	return m.newAccess(in, in.AccessType(), m.addressOf(in.Address(), in, at), at)
}

func (m *modeler) addressOf(pointer ir.Value, user *ir.Instr, at place) value {
	address := m.prune(m.valueAt(pointer, user.Block), at.domain)
	if !m.isInvariant(address.base) {
		m.refuseBase(user, address.base)
	}
	m.commit(address.needs, at.domain)
	for _, atom := range m.atomsOf(address) {
		if at.nest.box == nil {
			m.lower(atom, at) // its loads must be known before arrays get their shapes
		}
	}
	return address
}

func (m *modeler) arrayAt(base ir.Value) *array {
	i := slices.IndexFunc(m.arrays, func(a *array) bool { return a.base == base })
	if i < 0 {
		i, m.arrays = len(m.arrays), append(m.arrays, &array{base: base})
	}
	return m.arrays[i]
}

func (m *modeler) newAccess(in *ir.Instr, t *ir.Type, address value, at place) *access {
	a := &access{place: at, in: in, typ: t, address: address, array: m.arrayAt(address.base)}
	a.array.accesses = append(a.array.accesses, a)
	return a
}

// accessBytes returns how much an access of the type covers. The padding of a long double counts.
func (m *modeler) accessBytes(t *ir.Type) int64 {
	if t.IsFloat() {
		return m.layout.Size(t)
	}
	return m.layout.StoreSize(t)
}

// shapeArrays gives each array its dimensions, and each access its subscripts.
func (m *modeler) shapeArrays() {
	for _, a := range m.arrays {
		a.name = m.names.claim(m.sourceName(a.base), "A")
		m.shape(a)
	}
	for _, n := range m.liveNodes() {
		if n.cell != nil && n.opcode == jscop.OpStore {
			n.cell.array.writes = append(n.cell.array.writes, n)
		}
		if n.box == nil {
			continue
		}
		for _, x := range n.box.accesses {
			if x.in.Op == ir.OpStore {
				x.array.writes = append(x.array.writes, &node{place: x.place, origin: x.in, cell: x})
			}
		}
	}
	// An offset may be the only use of a load, which may need an offset in turn.
	for more := true; more; {
		more = false
		for _, n := range m.liveNodes() {
			if n.cell != nil && !n.cell.exact && n.offset == nil {
				fromZero := m.combine(n.cell.address, exactly(n.cell.array.offset), poly.Poly.Sub)
				n.offset, more = m.computeValue(fromZero, ir.I64, n.place), true
				m.count++
				n.id = m.count
			}
		}
	}
}

// between reports whether a write can happen after the last time at def and before the time at use.
func between(def, write, use place) bool {
	if !commonNest(write.nest, use.nest).encloses(def.nest) {
		return true // in an earlier iteration of a loop that def is not in
	}
	if write.pos <= def.pos || write.pos >= use.pos {
		return false
	}
	if shared := commonNest(def.nest, write.nest); !shared.encloses(use.nest) {
		return write.pos < shared.lastExit
	}
	return true
}

// coincide reports whether some of the given iterations of a write share the loops around def and
// use with an iteration of the use.
func (m *modeler) coincide(writing isl.Set, def, use place) bool {
	depth := commonNest(def.nest, use.nest).depth
	if use.nest.depth == depth {
		return !m.sv.IsDisjoint(writing, use.domain.set)
	}
	return !m.sv.IsEmpty(writing) && !m.sv.IsDisjoint(writing, m.prefix(use.domain.set, depth))
}

// clobbered reports whether a cell of an access may be written between def and use. Its subscripts
// involve only the loops around both.
func (m *modeler) clobbered(cell *access, def, use place) bool {
	m.sv.Charge(int64(len(cell.array.writes)))
	for _, w := range cell.array.writes {
		if !between(def, w.place, use) {
			continue
		}
		for _, p := range cell.parts {
			for _, q := range w.cell.parts {
				if overlap, ok := overlapOf(p.subs, q.subs); ok &&
					m.coincide(m.both(m.both(w.domain.set, p.where), q.where).Where(overlap...), def, use) {
					return true
				}
			}
		}
	}
	return false
}

// overlapOf returns the conditions for two boxes of cells to meet, or false if they plainly do not.
func overlapOf(a, b []subscript) ([]isl.Constraint, bool) {
	var conditions []isl.Constraint
	for i := range a {
		if a[i].unknown || b[i].unknown {
			continue
		}
		for _, c := range []isl.Constraint{a[i].low.LE(b[i].high), b[i].low.LE(a[i].high)} {
			if !c.Aff.IsConstant() {
				conditions = append(conditions, c)
			} else if c.Aff.Constant().Sign() < 0 {
				return nil, false
			}
		}
	}
	return conditions, true
}

// isBounded reports whether the guard can tell which bytes of the array are touched.
func (a *array) isBounded() bool { return !slices.ContainsFunc(a.accesses, (*access).isUnbounded) }

func (a *access) isUnbounded() bool {
	return slices.ContainsFunc(a.parts, func(p part) bool { return p.subs[0].unknown })
}

// typesKeepApart reports whether type-based rules say that no access to the array meets the given one.
func (a *array) typesKeepApart(in *ir.Instr) bool {
	return !slices.ContainsFunc(a.accesses, func(x *access) bool { return !typesDiffer(x.in, in) })
}
