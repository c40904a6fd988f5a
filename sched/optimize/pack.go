package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// A pack is a value of a product that is computed into a buffer ahead of its many uses.
type pack struct {
	value  *jscop.Op
	loop   *loop
	layout []isl.Aff
	reason string
}

// A packer chooses the packs of one kernel.
type packer struct {
	pl     *planner
	part   *part
	frame  []axis
	sum    axis
	length int64 // of a block of the sum
}

func (pl *planner) newPacker(p *part, n *nest, b band, sum axis, length int64) packer {
	outermost := &nest{path: n.path[:0]}
	for _, l := range n.path {
		if !slices.ContainsFunc(b.axes, func(a axis) bool { return a.row[p.unit].Equal(l.row[p.unit]) }) {
			outermost.path = append(slices.Clip(outermost.path), l)
		}
	}
	frame, _ := outermost.axes(p.unit, b.rows)
	return packer{pl, p, frame, sum, length}
}

// step is the direction of an axis for this unit, which need not be the band's lead.
func (pk packer) step(a axis) direction {
	u := pk.part.unit
	return pk.frame[slices.IndexFunc(pk.frame, func(own axis) bool { return own.row[u].Equal(a.row[u]) })].step
}

// columnOperands packs, in each tile of columns, the vectors that all the tiles of rows use.
func (pk packer) columnOperands(at *nest, rows, columns side) []pack {
	u := pk.part.unit
	var packs []pack
	for _, operand := range pk.operands(at, pk.step(columns.axis), pk.step(rows.axis)) {
		reason := "its vectors are far apart"
		if slices.ContainsFunc(operand.loads, func(r reference) bool { return r.stride(pk.step(columns.axis)) > contiguous }) {
			reason = "that makes it contiguous along " + columns.name
		}
		layout := []isl.Aff{pk.sum.row[u].Mod(pk.length), columns.row[u].Mod(columns.size)}
		packs = append(packs, pack{operand.value, at.path[len(at.path)-1], layout, reason})
	}
	return packs
}

// rowOperands packs, in each block of rows, the scalars that take work to compute or to reach.
func (pk packer) rowOperands(at *nest, rows, columns side, block int64) []pack {
	if at == nil {
		return nil
	}
	u := pk.part.unit
	row, term := rows.row[u].Mod(block), pk.sum.row[u].Mod(pk.length)
	var packs []pack
	for _, operand := range pk.operands(at, pk.step(rows.axis), pk.step(columns.axis)) {
		p := pack{operand.value, at.path[len(at.path)-1], []isl.Aff{row, term}, "that computes it once for all of " + columns.name}
		if slices.ContainsFunc(operand.loads, func(r reference) bool { return r.stride(pk.step(pk.sum)) > contiguous }) {
			tile := rows.row[u].FloorDiv(rows.size).Sub(rows.row[u].FloorDiv(block).Scale(block / rows.size))
			p.layout, p.reason = []isl.Aff{tile, term, rows.row[u].Mod(rows.size)}, "its steps along "+pk.sum.name+" are far apart"
		} else if operand.value.Opcode == jscop.OpLoad {
			continue
		}
		packs = append(packs, p)
	}
	return packs
}

// An operand is an expression of a statement with the loads in it.
type operand struct {
	value *jscop.Op
	loads []reference
}

// operands returns the largest expressions that move with the sum and along one direction, are
// the same across another, and are not written inside the nest before they are used.
func (pk packer) operands(n *nest, along, across direction) []operand {
	if !pk.part.single() {
		return nil
	}
	statement := pk.part.members[0].statement
	moves := func(loads []reference, d direction) bool {
		return slices.ContainsFunc(loads, func(r reference) bool { return r.stride(d) != invariant })
	}
	packable := map[*jscop.Op][]reference{}
	var operands []operand
	for _, op := range statement.Body {
		loads, ok := pk.loadsOf(op, packable, n)
		if ok && !moves(loads, across) && pk.onlyInside(loads, n, along) {
			packable[op] = loads
			continue
		}
		for _, arg := range op.Operands() {
			loads := packable[arg]
			if moves(loads, along) && moves(loads, pk.step(pk.sum)) && arg.Type.Bits() >= 8 &&
				!slices.ContainsFunc(operands, func(o operand) bool { return o.value == arg }) {
				operands = append(operands, operand{arg, loads})
			}
		}
	}
	return operands
}

// onlyInside reports whether, inside the nest, the loads move only with the sum and along the direction.
func (pk packer) onlyInside(loads []reference, n *nest, along direction) bool {
	u := pk.part.unit
	known := n.fixed(u)
	for _, a := range pk.frame {
		if slices.Equal(a.step, along) || slices.Equal(a.step, pk.step(pk.sum)) {
			known, _ = known.with(a.row[u])
		}
	}
	return !slices.ContainsFunc(loads, func(r reference) bool { return r.reuse(known) < known.free() })
}

func (pk packer) loadsOf(op *jscop.Op, packable map[*jscop.Op][]reference, n *nest) (loads []reference, ok bool) {
	if !op.CanPack() {
		return nil, false
	}
	if op.Opcode == jscop.OpLoad {
		at := slices.IndexFunc(pk.part.refs, func(r reference) bool { return r.access == op.Access })
		if at < 0 || pk.writtenInside(n, pk.part.refs[at]) {
			return nil, false
		}
		return pk.part.refs[at : at+1], true
	}
	for _, arg := range op.Args {
		inner, ok := packable[arg]
		if !ok {
			return nil, false
		}
		loads = append(loads, inner...)
	}
	return loads, true
}

// writtenInside reports whether a value that the part reads through a reference is written inside the nest.
func (pk packer) writtenInside(n *nest, read reference) bool {
	return read.irregular || !read.within.IsZero() || slices.ContainsFunc(n.edges, func(e edge) bool {
		if e.to.unit != pk.part.unit || e.dependence.Kind != sched.Flow || e.dependence.Array != read.array.Name {
			return false
		}
		e.relation = pk.pl.sv.IntersectRange(e.relation, pk.part.domain)
		return slices.ContainsFunc(e.from.refs, func(write reference) bool {
			var sameCell []isl.Constraint
			if !write.irregular && write.within.IsZero() && e.from.single() && write.array == read.array {
				for i, subscript := range write.subscripts {
					sameCell = append(sameCell, atSource(subscript).EQ(read.subscripts[i]))
				}
			}
			return write.write && write.array == read.array && pk.pl.occurs(e, sameCell...)
		})
	})
}
