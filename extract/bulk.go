package extract

// memset, memcpy and memmove become loops over the elements that the rest of the span uses, with one
// loop for each dimension that the length is a multiple of.

import (
	"slices"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// maxBulkLoops is the most loops that one call turns into.
const maxBulkLoops = 3

func (m *modeler) lowerBulk(in *ir.Instr) {
	at, isSet := m.placeOf(in), in.Intrinsic() == "memset"
	ends := []value{m.addressOf(in.Args[0], in, at)}
	if !isSet {
		ends = append(ends, m.addressOf(in.Args[1], in, at))
	}
	length := m.prune(m.unsigned(m.operand(in, 2), in.Args[2].Type().Bits, in), at.domain)
	if !length.known() {
		m.refuseLength(in)
	}
	m.commit(length.needs, at.domain)
	t := m.bulkElement(in, append(slices.Clone(ends), length))
	size := isl.NewInt(m.accessBytes(t))
	backward := in.Intrinsic() == "memmove" && ends[0].base == ends[1].base && m.movesUp(in, ends[0], ends[1], at)
	when := m.predicate(m.sites[in.Block])

	for _, p := range length.pieces {
		count, _ := p.poly.Div(poly.ConstInt(size))
		inner, index := m.bulkLoops(in, m.rowLengths(count, size, ends), at, p.where)
		if backward {
			index = count.Plus(-1).Sub(index)
		}
		element := func(end int) *access {
			origin := &ir.Instr{Op: ir.OpLoad, Typ: t, Align: 1, Loc: in.Loc, Args: []ir.Value{in.Args[end]}}
			return m.newAccess(origin, t, m.combine(ends[end], exactly(index.Scale(size)), poly.Poly.Add), inner)
		}
		var v *node
		if isSet {
			v = m.fillValue(in, t, at)
		} else {
			cell := element(1)
			v = m.add(node{place: inner, opcode: jscop.OpLoad, typ: t, origin: cell.in, when: when, cell: cell})
		}
		cell := element(0)
		m.roots = append(m.roots, m.add(node{
			place: inner.at(at.pos + 1), opcode: jscop.OpStore, typ: t, origin: cell.in, args: []*node{v}, when: when, cell: cell,
		}))
	}
}

// bulkElement chooses the type to move. The values are the call's addresses and its length.
func (m *modeler) bulkElement(in *ir.Instr, values []value) *ir.Type {
	unit := isl.NewInt(16)
	for _, v := range values {
		for _, p := range v.pieces {
			unit = unit.GCD(p.poly.Content())
		}
	}
	bytes, _ := unit.Int64()
	fill, isConstant := ir.IntValue(in.Args[1])
	if in.Intrinsic() == "memset" && !isConstant {
		return ir.I8
	}
	for _, a := range m.arrays {
		if !slices.ContainsFunc(values, func(v value) bool { return v.base == a.base }) {
			continue
		}
		for _, x := range a.accesses {
			size := m.accessBytes(x.typ)
			if size > 8 || bytes%size != 0 {
				continue
			}
			if (x.typ == ir.Double || x.typ == ir.Float) && fill == 0 {
				return x.typ
			}
			return ir.IntType(8 * int(size))
		}
	}
	return ir.IntType(8 * int(min(bytes, 8)))
}

func (m *modeler) fillValue(in *ir.Instr, t *ir.Type, at place) *node {
	fill, ok := in.Args[1].(ir.Const)
	switch {
	case !ok || t == ir.I8:
		return m.lower(in.Args[1], at)
	case fill.Int == 0:
		return m.outer(ir.Zero(t))
	}
	return m.outer(ir.Int(t, int64(fill.Uint()*0x0101010101010101)))
}

// movesUp reports whether a memmove within one array must go from the end. If that is not plain,
// it is assumed not to.
func (m *modeler) movesUp(in *ir.Instr, to, from value, at place) bool {
	gap := m.combine(from, to, poly.Poly.Sub)
	if p, ok := gap.only(); ok && p.Degree() == 0 {
		return p.Constant().Sign() < 0
	}
	if gap = requireNonNegative(gap, 1, isl.Int{}, in); !gap.known() {
		m.refuse(in, "", "the direction of a memmove depends on data")
	}
	m.commit(gap.needs, at.domain)
	return false
}

// rowLengths factors a number of elements by the strides of the arrays, innermost first.
func (m *modeler) rowLengths(count poly.Poly, size isl.Int, ends []value) []poly.Poly {
	var strides []poly.Poly
	for _, end := range ends {
		for _, x := range m.arrayAt(end.base).accesses {
			strides = stridesOf(strides, x.address.pieces[0].poly)
		}
	}
	slices.SortStableFunc(strides, smallerFirst)
	var lengths []poly.Poly
	row := poly.ConstInt(size)
	for _, stride := range strides {
		length, ok := stride.Div(row)
		if !ok || length.Degree() == 0 && length.Constant().Cmp(isl.NewInt(minGuessedRow)) < 0 {
			continue
		}
		if rows, ok := count.Div(length); ok && !rows.Equal(poly.Const(1)) && len(lengths) < maxBulkLoops-1 {
			lengths, count, row = append(lengths, length), rows, stride
		}
	}
	return append(lengths, count)
}

// bulkLoops nests loops of the given lengths, and returns the place inside them and the number of the element.
func (m *modeler) bulkLoops(in *ir.Instr, lengths []poly.Poly, at place, where isl.Set) (place, poly.Poly) {
	set := m.both(at.domain.set, where)
	var index poly.Poly
	for i, length := range slices.Backward(lengths) {
		extent, ok := m.affine(length)
		if !ok {
			m.refuseLength(in)
		}
		if i < len(lengths)-1 { // or two negative factors would make empty loops of a positive length
			m.commit([]*need{{piece: piece{where, length}, at: in}}, at.domain)
		}
		at.nest = &nest{parent: at.nest, depth: at.nest.depth + 1, lastExit: at.pos + positionStep}
		set = set.Where(at.nest.iterator().GE(isl.Const(0)), at.nest.iterator().LT(extent))
		index = index.Mul(length).Add(poly.Of(at.nest.iterator()))
	}
	at.domain = &domain{set: set}
	return at, index
}
