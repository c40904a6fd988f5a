package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A register tile is a small box of iterations that is written out as straight-line code,
// inside a loop that streams through the data. Where the domain has a slanted edge, as k < j
// does for a stream over k and a tile over j, the box is cut differently at each step. So the
// domain is split: in the bulk the edge is out of the box's reach, and the rest stays in plain loops.
//
//	k ^        . |
//	  |      . r |
//	  |    . r r |
//	  |    B B B |   one tile of j
//	  |    B B B |
//	  +------------> j

// A side is one dimension of a register tile.
type side struct {
	axis
	size  int64
	lanes int // 0 if it is unrolled
}

func (s side) loop() loop {
	l := loop{row: s.row, name: s.name, within: s.size, mark: jscop.Unroll}
	if s.lanes > 0 {
		l.mark, l.width = jscop.Vector, s.lanes
	}
	return l
}

// A tiling is the loops inside the loops over register tiles.
type tiling struct {
	band    band
	streams []axis
	sides   []side
	// kernel plans a nest that has only the bulk of one unit.
	kernel func(*nest) []leaf
}

// enterKernel enters the loops in turn, and returns the leaf inside them, or nil if one is illegal.
func (pl *planner) enterKernel(n *nest, loops ...loop) []leaf {
	for _, l := range loops {
		n = pl.enter(n, l)
	}
	if n == nil || n.free(n.parts[0]) > 0 {
		return nil
	}
	return []leaf{{part: n.parts[0], path: n.path}}
}

// fillTiles plans a nest that is inside its loops over register tiles.
// It returns nil if the dependences do not let the bulk run on its own.
func (pl *planner) fillTiles(n *nest, t tiling) []leaf {
	leaves := pl.fillBulk(pl.splitBulk(n, t), t)
	if leaves == nil && n != nil && len(n.parts) == 1 && len(t.streams) > 1 {
		// An inner stream meets the slant again and again. The tile then takes it under masks.
		return t.kernel(n)
	}
	return leaves
}

func (pl *planner) fillBulk(n *nest, t tiling) []leaf {
	if n == nil {
		return nil
	}
	var leaves []leaf
	for _, component := range n.components() {
		var planned []leaf
		switch hasBulk := slices.ContainsFunc(component.parts, func(p *part) bool { return p.bulk }); {
		case !hasBulk:
			planned = pl.remainder(component, t.streams[0])
		case len(component.parts) == 1:
			planned = t.kernel(component)
		}
		if planned == nil {
			return nil
		}
		leaves = append(leaves, planned...)
	}
	return leaves
}

// remainder plans what is left of a tile beside the bulk. The streaming loop stays outermost,
// which leaves the independent iterations of the tile innermost.
func (pl *planner) remainder(n *nest, stream axis) []leaf {
	n = &nest{path: n.path, parts: n.parts, edges: n.edges, plain: true}
	if lead := n.heaviest()[0]; n.free(lead) > 1 && !n.fixed(lead.unit).holds(stream.row[lead.unit]) {
		if inner := pl.enter(n, stream.loop()); inner != nil {
			n = inner
		}
	}
	return pl.sequence(n)
}

// A slant is an edge of a domain, moved inward so that it clears a whole tile.
type slant struct {
	clear isl.Aff // at least 0 in the bulk
	lower bool    // the stream reaches the bulk through it, and does not leave
}

func (pl *planner) splitBulk(n *nest, t tiling) *nest {
	if n == nil {
		return nil
	}
	heavy := n.heaviest()
	frames := make([][]axis, len(heavy))
	for i, p := range heavy {
		axes, rest := n.axes(p.unit, t.band.rows)
		if frames[i] = append(axes, rest...); len(axes) != len(t.band.axes) || len(heavy) > 1 && len(rest) > 0 {
			return nil
		}
	}
	divided := n
	for i, p := range heavy {
		// The units of a cycle hand values to one another along each other's edges, so all keep clear of all.
		slants := pl.slants(p, frames[i], t)
		for j, other := range heavy {
			if j == i || len(n.path) > 0 && other.depth != p.depth {
				continue
			}
			for _, s := range pl.slants(other, frames[j], t) {
				s.clear = s.clear.SubstituteDims(samePoint(other.unit, frames[j], p.unit))
				slants = append(slants, s)
			}
		}
		entered, bulk := p.domain, p.domain
		for _, s := range slants {
			bulk = bulk.Where(s.clear.GE(isl.Aff{}))
			if s.lower {
				entered = entered.Where(s.clear.GE(isl.Aff{}))
			}
		}
		pieces := []*part{{unit: p.unit, domain: pl.sv.RemoveRedundancies(bulk), bulk: true}}
		if len(slants) > 0 {
			before := &part{unit: p.unit, domain: pl.sv.Coalesce(pl.sv.Subtract(p.domain, entered))}
			after := &part{unit: p.unit, domain: pl.sv.Coalesce(pl.sv.Subtract(entered, bulk))}
			pieces = []*part{before, pieces[0], after}
		}
		divided = pl.divide(divided, p, pieces...)
	}
	return divided
}

// splitTrailing sets apart, in a block of the sum, what lies beyond the slants for the whole block.
// That needs only finished operands, so it can pack them and use threads. It returns nil if nothing comes apart.
func (pl *planner) splitTrailing(n *nest, b band, block side, sides []side) *nest {
	across := tiling{sides: []side{block}}
	for _, s := range sides {
		across.streams = append(across.streams, s.axis)
	}
	divided := n
	var trailing []*part
	for _, p := range n.heaviest() {
		frame, _ := n.axes(p.unit, b.rows)
		rest := &part{unit: p.unit, domain: p.domain}
		for _, s := range pl.slants(p, frame, across) {
			rest.domain = rest.domain.Where(s.clear.GE(isl.Aff{}))
		}
		rest.domain, trailing = pl.sv.RemoveRedundancies(rest.domain), append(trailing, rest)
		pieces := []*part{rest}
		for _, panel := range pl.sv.MakeDisjoint(pl.sv.Coalesce(pl.sv.Subtract(p.domain, rest.domain))).Disjuncts() {
			pieces = slices.Insert(pieces, len(pieces)-1, &part{unit: p.unit, domain: panel})
		}
		divided = pl.divide(divided, p, pieces...)
	}
	for _, c := range divided.components() {
		if len(c.parts) > 1 && slices.ContainsFunc(c.parts, func(p *part) bool { return slices.Contains(trailing, p) }) {
			return nil
		}
	}
	return divided
}

// samePoint gives the iterators of u at the point where the band's rows have the values that they have for another unit.
func samePoint(u *unit, frame []axis, another *unit) []isl.Aff {
	point := make([]isl.Aff, u.depth)
	for i := range point {
		point[i] = isl.Dim(i)
		for _, a := range frame {
			point[i] = point[i].Add(a.row[another].Sub(a.row[u]).Scale(a.step[i]))
		}
	}
	return point
}

// slants returns the edges of a part that both a stream and a side of the tile run into.
func (pl *planner) slants(p *part, frame []axis, t tiling) []slant {
	slope := func(a axis, form isl.Aff) int64 {
		at := slices.IndexFunc(frame, func(own axis) bool { return own.row[p.unit].Equal(a.row[p.unit]) })
		if at < 0 {
			return 0
		}
		change, _ := frame[at].step.along(form)
		return change
	}
	var slants []slant
	for _, conjunction := range pl.sv.Conjunctions(p.domain) {
		for _, c := range conjunction {
			stream := slices.IndexFunc(t.streams, func(a axis) bool { return slope(a, c.Aff) != 0 })
			if c.Equality || stream < 0 {
				continue
			}
			worst := c.Aff
			for _, s := range t.sides {
				offset := s.row[p.unit].Mod(s.size)
				if change := slope(s.axis, c.Aff); change > 0 {
					worst = worst.Sub(offset.Scale(change))
				} else {
					worst = worst.Sub(offset.Plus(1 - s.size).Scale(change))
				}
			}
			if !worst.Equal(c.Aff) {
				slants = append(slants, slant{worst, slope(t.streams[stream], c.Aff) > 0})
			}
		}
	}
	return slants
}
