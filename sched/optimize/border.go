package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// A filter or a stencil treats the border of its image in a way of its own: it clamps, mirrors or
// wraps its subscripts, leaves out part of its window, or runs other statements. Away from the border none of that happens.
// So the interior becomes a part by itself, with plain subscripts and whole windows.

// windowOffset returns how an iterator's range slides with the loops around it, as that of v does
// with y in y - r <= v <= y + r. It is 0 if the range does not slide.
func windowOffset(bounds []isl.Constraint, d int) isl.Aff {
	isParameter := func(v isl.Var) bool { return v.Kind == isl.KindParam }
	for _, lower := range bounds {
		for _, upper := range bounds {
			width, offset := lower.Aff.Add(upper.Aff), isl.Dim(d).Sub(iteratorPart(lower.Aff))
			if lower.Equality || upper.Equality || !lower.Aff.Coeff(isl.Dim(d)).Is(1) || offset.IsConstant() ||
				mentionsFrom(offset, d) || mentionsFrom(width, 0) {
				continue
			}
			// A range as wide as the image is the image, seen from the window.
			if !slices.ContainsFunc(bounds, func(c isl.Constraint) bool {
				return (iteratorPart(c.Aff).Equal(offset) || iteratorPart(c.Aff).Equal(offset.Neg())) &&
					width.Mentions(func(v isl.Var) bool { return isParameter(v) && c.Aff.Mentions(v.Equal) })
			}) {
				return offset
			}
		}
	}
	return isl.Aff{}
}

// iteratorPart is a form without its parameters, floors and constant.
func iteratorPart(a isl.Aff) isl.Aff {
	var part isl.Aff
	for _, term := range a.Terms() {
		if term.Var.Kind == isl.KindDim {
			part = part.Add(term.Var.Aff().ScaleInt(term.Coeff))
		}
	}
	return part
}

// mentionsFrom reports whether a form has iterator d or a later one.
func mentionsFrom(a isl.Aff, d int) bool {
	return a.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindDim && v.Index >= d })
}

// relative restates a form with each short loop counting from its window's offset.
func (m *member) relative(a isl.Aff) isl.Aff {
	return a.Substitute(func(v isl.Var) (isl.Aff, bool) {
		if v.Kind != isl.KindDim || v.Index < m.depth {
			return isl.Aff{}, false
		}
		return v.Aff().Scale(2).Sub(m.counters[v.Index]), true
	})
}

// unrolledRefs lists the member's references for each iteration of its short loops.
func (m *member) unrolledRefs(sv *isl.Solver) []reference {
	refs := make([]reference, len(m.refs))
	for i, ref := range m.refs {
		refs[i] = ref.each(m.relative)
	}
	for d := m.depth; d < len(m.counters); d++ {
		first, _ := sv.Min(m.domain, m.counters[d]).Value.Int64()
		trips, _ := extent(sv, m.domain, m.counters[d])
		var copies []reference
		for _, ref := range refs {
			for step := range trips {
				one := ref.each(func(a isl.Aff) isl.Aff {
					return a.Substitute(func(v isl.Var) (isl.Aff, bool) { return isl.Const(first + step), v.Kind == isl.KindDim && v.Index == d })
				})
				if step > 0 {
					one.within = isl.Set{} // the first copy has it for all
				}
				if step == 0 || !one.sameCell(ref) && !ref.irregular {
					copies = append(copies, one)
				}
			}
		}
		refs = copies
	}
	return refs
}

// wholeWindow returns the conditions under which the member's short loops are not cut by a border.
func (m *member) wholeWindow(sv *isl.Solver) []isl.Constraint {
	var conditions []isl.Constraint
	for _, c := range m.bounds {
		worst := m.relative(c.Aff)
		for d := m.depth; d < len(m.counters); d++ {
			extreme := sv.Min
			if slope := worst.Coeff(isl.Dim(d)); slope.IsZero() {
				continue
			} else if slope.Sign() < 0 {
				extreme = sv.Max
			}
			value := isl.ConstInt(extreme(m.domain, m.counters[d]).Value)
			worst = worst.Add(value.Sub(isl.Dim(d)).ScaleInt(worst.Coeff(isl.Dim(d))))
		}
		if !c.Equality && !worst.Equal(c.Aff) && mentionsFrom(worst, 0) && !mentionsFrom(worst, m.depth) {
			conditions = append(conditions, worst.GE(isl.Aff{}))
		}
	}
	return conditions
}

// mainPiece returns the subscripts that hold in the interior, and where they do. Clamped subscripts
// lack an iterator, mirrored ones run backward, and wrapped ones are shifted by a size.
func mainPiece(sv *isl.Solver, pieces []isl.Piece) isl.Piece {
	score := func(p isl.Piece) (total int) {
		for _, subscript := range p.Outputs {
			for _, term := range subscript.Terms() {
				if term.Var.Kind == isl.KindDim && term.Coeff.Sign() > 0 {
					total += 4
				} else {
					total--
				}
			}
		}
		return total
	}
	main := slices.MaxFunc(pieces, func(a, b isl.Piece) int { return score(a) - score(b) })
	for _, p := range pieces {
		if !p.Domain.PlainEqual(main.Domain) && slices.EqualFunc(p.Outputs, main.Outputs, isl.Aff.Equal) {
			main.Domain = sv.Union(main.Domain, p.Domain)
		}
	}
	return main
}

// isThin reports whether each piece of a set is only a few points thick, in some dimension.
func isThin(sv *isl.Solver, s isl.Set) bool {
	return !slices.ContainsFunc(s.Disjuncts(), func(piece isl.Set) bool {
		for d := range s.Dims() {
			step := unitStep(s.Dims(), d)
			if step[d] = maxShortTrips + 1; sv.IsEmpty(withRoom(sv, piece, step)) {
				return false
			}
		}
		return true
	})
}

// withRoom returns the points of a set from which a step stays in it.
func withRoom(sv *isl.Solver, s isl.Set, step direction) isl.Set {
	moved := make([]isl.Aff, len(step))
	for i, length := range step {
		moved[i] = isl.Dim(i).Plus(length)
	}
	return sv.Intersect(s, sv.Preimage(s, s.Space().Out(), moved))
}

// isUniform reports whether each of a part's statements runs in all its iterations or in none.
func (pl *planner) isUniform(p *part) bool {
	return !slices.ContainsFunc(p.members, func(m *member) bool {
		own := m.iterations(pl.sv, p.tuple)
		return !pl.sv.IsSubset(p.domain, own) && !pl.sv.IsDisjoint(p.domain, own)
	})
}

// findInterior returns the iterations of a unit that no border touches. It reports false if there
// is no border, or no interior.
func (u *unit) findInterior(sv *isl.Solver) (isl.Set, bool) {
	// All the steps of a sum must be on one side.
	kept := u.depth
	if sum, ok := u.accumulator(); ok {
		for kept > 0 && sum.stride(unitStep(u.depth, kept-1)) == invariant {
			kept--
		}
	}
	interior, bordered := u.domain, false
	for _, m := range u.members {
		if conditions := m.wholeWindow(sv); len(conditions) > 0 {
			interior, bordered = interior.Where(conditions...), true
		}
		if own := m.iterations(sv, u.tuple); !own.PlainEqual(u.domain) {
			if others := sv.Subtract(u.domain, own); isThin(sv, own) != isThin(sv, others) && !sv.IsEmpty(others) {
				if isThin(sv, own) {
					others = own
				}
				interior, bordered = sv.Coalesce(sv.Subtract(interior, others)), true
			}
		}
		for _, ref := range m.refs {
			if !ref.within.IsZero() {
				border := sv.Subtract(m.domain, ref.within)
				border = sv.ProjectOut(border, kept, border.Dims()-kept).InsertDims(kept, u.depth-kept)
				interior, bordered = sv.Coalesce(sv.Subtract(interior, border.WithTuple(u.tuple))), true
			}
		}
	}
	if bordered {
		for _, bounds := range sv.Conjunctions(sv.DetectEqualities(interior)) {
			if !slices.ContainsFunc(bounds, func(c isl.Constraint) bool { return c.Equality }) {
				return sv.RemoveRedundancies(isl.NewSet(u.domain.Space(), bounds...)), true
			}
		}
	}
	return interior, false
}

// splitBorder plans a nest's interior apart from its border. It returns nil if they cannot run one after the other.
func (pl *planner) splitBorder(n *nest) []leaf {
	p := n.parts[0]
	if len(n.parts) > 1 || n.plain || p.interior.IsZero() || p.zone != wholeDomain || !p.vectorizable(pl.target) {
		return nil
	}
	inside := &part{unit: p.unit, domain: pl.sv.Intersect(p.domain, p.interior), zone: interiorZone}
	border := &part{unit: p.unit, domain: pl.sv.Coalesce(pl.sv.Subtract(p.domain, p.interior)), zone: borderZone}
	components := pl.divide(n, p, inside, border).components()
	if len(components) != 2 {
		return nil
	}
	var leaves []leaf
	for _, c := range components {
		if c.plain = c.parts[0] == border; c.plain {
			leaves = append(leaves, pl.inSourceOrder(c)...)
		} else {
			leaves = append(leaves, pl.shape(c)...)
		}
	}
	return leaves
}

// bordersAlong reports whether a step in the direction can lead from the border into the interior.
func (pl *planner) bordersAlong(u *unit, d direction) bool {
	return slices.ContainsFunc(slices.Concat(pl.sv.Conjunctions(pl.sv.Gist(u.interior, u.domain))...), func(c isl.Constraint) bool {
		return d.changes(c.Aff)
	})
}

// inSourceOrder gives a nest of one part the loops that it still needs, as the source has them.
func (pl *planner) inSourceOrder(n *nest) []leaf {
	u := n.parts[0].unit
	for d := range u.depth {
		a := axis{row: row{u: isl.Dim(d)}, name: u.nameOf(isl.Dim(d)), step: unitStep(u.depth, d)}
		if n.fixed(u).holds(a.row[u]) {
			continue
		}
		if d == u.depth-1 && !pl.bordersAlong(u, a.step) {
			if leaves := pl.innermost(n, a); leaves != nil {
				return leaves
			}
		}
		inner := pl.enter(n, a.loop())
		if inner == nil {
			break
		}
		n = inner
	}
	return pl.shape(n)
}
