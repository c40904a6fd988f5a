package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// An expansion over a whole loop can be far larger than the program's own arrays: it may hold
// the distance of every point from every other. So that loop runs in blocks, with all that the source has
// in it, and once the plan is made the array is cut down to the rows of one block.

const (
	productBlock = 384 // a multiple of every height of a register tile
	chainBlock   = 16
)

// A scratch is an expanded array whose first subscript follows a loop of the source.
type scratch struct {
	array    string
	iterator int
	loop     []isl.Aff // the original time, up to that iterator
	block    int64
}

func (s scratch) holds(p *part) bool {
	time := p.members[0].time
	return p.depth > s.iterator && len(time) >= len(s.loop) && slices.EqualFunc(time[:len(s.loop)], s.loop, isl.Aff.Equal)
}

func (s scratch) isUsedBy(p *part) bool {
	return slices.ContainsFunc(p.refs, func(r reference) bool { return r.array.Name == s.array })
}

// locate finds the loop of each scratch, now that the statements have their final times.
func locate(scratches []scratch, n *nest) (found []scratch) {
	for _, s := range scratches {
		first := slices.IndexFunc(n.parts, s.isUsedBy)
		if first < 0 {
			continue
		}
		time := n.parts[first].members[0].time
		if at := slices.IndexFunc(time, isl.Dim(s.iterator).Equal); at >= 0 {
			s.loop = time[:at+1]
			found = append(found, s)
		}
	}
	return found
}

// blockScratch plans a nest with a loop over the blocks of some scratch, or returns nil if none is due here.
func (pl *planner) blockScratch(n *nest) []leaf {
	for _, s := range pl.scratches {
		inside := slices.DeleteFunc(slices.Clone(n.parts), func(p *part) bool { return !s.holds(p) })
		if !slices.ContainsFunc(inside, s.isUsedBy) || slices.ContainsFunc(inside, func(p *part) bool { return !n.isAt(p, s.iterator) }) {
			continue
		}
		r := row{}
		for _, p := range inside {
			r[p.unit] = isl.Dim(s.iterator)
		}
		before, after, apart := n.around(inside)
		blocks := loop{row: r, name: inside[0].nameOf(isl.Dim(s.iterator)) + "_block", tile: s.block, reusesScratch: true}
		if inner := pl.enter(n.subset(inside), blocks); apart && inner != nil {
			return slices.Concat(pl.sequence(before), pl.sequence(inner), pl.sequence(after))
		}
	}
	return nil
}

// isAt reports whether the nest has fixed just the iterators of a part that are outside the given one, and has not tiled that.
func (n *nest) isAt(p *part, iterator int) bool {
	fixed := n.fixed(p.unit)
	for d := range iterator {
		if !fixed.holds(isl.Dim(d)) {
			return false
		}
	}
	return n.free(p) == p.depth-iterator && !slices.ContainsFunc(n.path, func(l *loop) bool { return l.row[p.unit].Involves(isl.Dim(iterator)) })
}

// around divides the other parts of a nest into those that must precede the given ones, and the rest.
// Either may be nil. It reports false if some part must run among the given ones.
func (n *nest) around(inside []*part) (before, after *nest, apart bool) {
	needed := slices.Clone(inside)
	for i := 0; i < len(needed); i++ {
		for _, e := range n.edges {
			if e.to != needed[i] || !e.binds() {
				continue
			}
			if i >= len(inside) && slices.Contains(inside, e.from) {
				return nil, nil, false
			}
			if !slices.Contains(needed, e.from) {
				needed = append(needed, e.from)
			}
		}
	}
	among := func(wanted func(*part) bool) *nest {
		if parts := slices.DeleteFunc(slices.Clone(n.parts), func(p *part) bool { return !wanted(p) }); len(parts) > 0 {
			return n.subset(parts)
		}
		return nil
	}
	return among(func(p *part) bool { return slices.Contains(needed[len(inside):], p) }),
		among(func(p *part) bool { return !slices.Contains(needed, p) }), true
}

// contract cuts each scratch down to one block, if the plan uses one block at a time.
func (pl *planner) contract(leaves []leaf) {
	for _, s := range pl.scratches {
		if block := s.blockIn(leaves); block > 0 {
			pl.wrapRows(pl.scop.Array(s.array), block)
		}
	}
}

// blockIn returns the size of the blocks in which a plan uses the scratch, or 0. A copy of the last values may follow.
func (s scratch) blockIn(leaves []leaf) int64 {
	var common *loop
	for _, l := range leaves {
		if !s.isUsedBy(l.part) || !s.holds(l.part) && !slices.ContainsFunc(l.part.refs, func(r reference) bool { return r.write && r.array.Name == s.array }) {
			continue
		}
		at := slices.IndexFunc(l.path, func(lp *loop) bool { return lp.reusesScratch && lp.row[l.part.unit].Equal(isl.Dim(s.iterator)) })
		if at < 0 || common != nil && common != l.path[at] {
			return 0
		}
		common = l.path[at]
	}
	if common == nil {
		return 0
	}
	return common.tile
}

func (pl *planner) wrapRows(array *jscop.Array, rows int64) {
	wrapped := make([]isl.Aff, len(array.Sizes))
	for d := range wrapped {
		wrapped[d] = isl.Dim(d)
	}
	wrapped[0] = wrapped[0].Mod(rows)
	array.Sizes[0] = jscop.Size{Extent: isl.Const(rows)}
	for _, statement := range pl.scop.Statements {
		for i, access := range statement.Accesses {
			if access.Array() == array.Name {
				cells := access.Relation.Space().Out()
				statement.Accesses[i].Relation = pl.sv.ApplyRange(access.Relation, isl.MapOf(cells, cells, wrapped...))
			}
		}
	}
}
