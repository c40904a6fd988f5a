package optimize

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A nest that is no product streams through memory. Its innermost loop is the one that walks
// the arrays in their own order, and the loop around that is jammed into it where that helps:
//
//   - if the innermost loop is parallel it becomes a vector loop, and the jammed rows share
//     the loads and stores that they have in common;
//   - if it is a recurrence, the jammed rows are independent chains that hide its latency.
//     Where the rows depend on one another, each runs a little behind the one before.

const (
	sharingRows    = 4 // rows jammed to share loads
	chainRows      = 8 // rows jammed to hide latency
	maxJammedOps   = 480
	maxWavefrontBy = 2
)

func (pl *planner) stream(n *nest, b band) []leaf {
	if len(b.rest) > 0 {
		return pl.jamDeepChains(n, b)
	}
	u := b.lead.unit
	axes := slices.Clone(b.axes)
	slices.SortStableFunc(axes, func(a, b axis) int { return traffic(u.refs, b.step) - traffic(u.refs, a.step) })
	inner := axes[len(axes)-1]
	var leaves []leaf
	switch {
	case len(axes) == 1:
		return pl.innermost(n, inner)
	case len(axes) == 2 && !n.plain:
		if leaves = pl.forThreads(n, axes[0], inner); leaves != nil {
			return leaves
		}
		leaves = pl.jam(n, b, axes[0], inner)
	case len(axes) == 2 && len(n.parts) == 1 && !pl.inOrder(u, inner.step):
		// Scalar loops around a register tile are short. With its rows written out inside, fewer of them end.
		if rows := (side{axis: axes[0], size: n.tileOf(axes[0].row)}); 1 < rows.size && rows.size <= chainRows {
			leaves = pl.enterKernel(n, inner.loop(), rows.loop())
		}
	}
	if leaves == nil {
		leaves = pl.sequence(pl.enter(n, axes[0].loop()))
	}
	original := unitStep(u.depth, u.depth-1)
	if len(axes) == 2 && !n.plain && traffic(u.refs, inner.step)+8 < traffic(u.refs, original) {
		leaves = noted(leaves, u, "interchange", reachAlong(inner, 3), "%s is innermost, since it walks memory in order", inner.name)
	}
	return leaves
}

// inOrder reports whether vectors along the direction need no loads and stores of single lanes.
func (pl *planner) inOrder(u *unit, d direction) bool {
	return !slices.ContainsFunc(u.refs, func(r reference) bool {
		return r.across(d) > spaced || r.across(d) == spaced && !pl.target.CanSpace(r.array.Type)
	})
}

// innermost plans the last loop of a nest.
func (pl *planner) innermost(n *nest, a axis) []leaf {
	if len(n.parts) > 1 {
		return pl.sequence(pl.enter(n, a.loop()))
	}
	p := n.parts[0]
	if p.vectorizable(pl.target) && (pl.inOrder(p.unit, a.step) || p.divides() && !n.plain) {
		if leaves := pl.enterKernel(n, pl.vectorLoop(p.unit, a)); leaves != nil {
			return pl.noteVector(leaves, a)
		}
		if leaves := pl.splitAtPivot(n, a); leaves != nil {
			return leaves
		}
	}
	return pl.enterKernel(n, a.loop())
}

// noteVector notes a vector loop as a gain if the source's loop would have kept LLVM from making it.
func (pl *planner) noteVector(leaves []leaf, a axis) []leaf {
	if leaves == nil || leaves[0].part.depth != len(a.step) {
		return leaves
	}
	switch u := leaves[0].part.unit; {
	case u.hindrance != "":
		return noted(leaves, u, "vectors", reachAlong(a, 15), "%s is a vector loop, though in the source %s", a.name, u.hindrance)
	case pl.slides(u, a.step):
		return noted(leaves, u, "vectors", reachAlong(a, 4*int64(u.lanes(pl.target))),
			"neighbours along %s are shifted out of one load, since most loads would straddle two cache lines", a.name)
	}
	return leaves
}

// slides reports whether the unit reads a row on both sides of a point, with vectors as wide as a cache line.
func (pl *planner) slides(u *unit, d direction) bool {
	const cacheLineBits = 512
	return pl.target.VectorBits >= cacheLineBits && slices.ContainsFunc(u.refs, func(r reference) bool {
		return r.stride(d) == contiguous && pl.target.CanSlide(r.array.Type) && u.reads(r.moved(d).moved(d))
	})
}

func (pl *planner) vectorLoop(u *unit, a axis) loop {
	l := a.loop()
	l.mark, l.width = jscop.Vector, u.lanes(pl.target)
	return l
}

// pivot returns a form that is 0 where a loop writes a cell that all its iterations read.
func pivot(u *unit, d direction) (isl.Aff, bool) {
	for _, write := range u.refs {
		for _, read := range u.refs {
			if at := slices.IndexFunc(write.subscripts, d.changes); write.write && at >= 0 && write.array == read.array && read.stride(d) == invariant {
				return write.subscripts[at].Sub(read.subscripts[at]), true
			}
		}
	}
	return isl.Aff{}, false
}

// aroundPivot cuts a nest of one part into what lies before, at and after a loop's pivot. It returns nil if those cannot run in turn.
func (pl *planner) aroundPivot(n *nest, a axis) []*nest {
	p := n.parts[0]
	offset, ok := pivot(p.unit, a.step)
	if !ok || n.plain || !p.single() {
		return nil
	}
	piece := func(c isl.Constraint) *part { return &part{unit: p.unit, domain: p.domain.Where(c)} }
	divided := pl.divide(n, p, piece(offset.LT(isl.Aff{})), piece(offset.EQ(isl.Aff{})), piece(offset.GT(isl.Aff{})))
	if pieces := divided.components(); len(pieces) == len(divided.parts) && len(pieces) > 1 {
		return pieces
	}
	return nil
}

// splitAtPivot cuts a loop where one iteration carries all its dependences, which leaves two vector loops.
func (pl *planner) splitAtPivot(n *nest, a axis) []leaf {
	p := n.parts[0]
	offset, _ := pivot(p.unit, a.step)
	var leaves []leaf
	for _, c := range pl.aroundPivot(n, a) {
		l := pl.vectorLoop(p.unit, a)
		if pl.sv.IsEmpty(c.parts[0].domain.Where(offset.LT(isl.Aff{}))) && pl.sv.IsEmpty(c.parts[0].domain.Where(offset.GT(isl.Aff{}))) {
			l = a.loop()
		}
		planned := pl.enterKernel(c, l)
		if planned == nil {
			return nil
		}
		leaves = append(leaves, planned...)
	}
	return noted(leaves, p.unit, "splitting", reachAlong(a, 7), "%s is split where it writes the cell that it keeps reading", a.name)
}

// jam plans the last two loops of a nest with a register tile, or returns nil if it sees no gain in one.
func (pl *planner) jam(n *nest, b band, outer, inner axis) []leaf {
	u := b.lead.unit
	outer, b = pl.fromZero(n, b, outer)
	own := n.subset([]*part{b.lead}).edges
	if len(n.heaviest()) > 1 || u.hasOp(isOpaque) {
		return nil
	}
	if !pl.carries(own, inner.row, outer.row) {
		return pl.jamVectors(n, b, outer, inner)
	}
	// LLVM turns a reduction that may be reordered into vectors by itself.
	// So it does a loop that only overwrites what it has read.
	ordered := slices.DeleteFunc(slices.Clone(own), func(e edge) bool { return !e.binds() })
	if _, splits := pivot(u, inner.step); !pl.carries(flows(ordered), inner.row, outer.row) && pl.inOrder(u, inner.step) ||
		splits && pl.inOrder(u, inner.step) && pl.splitAtPivot(pl.enter(n.subset([]*part{b.lead}), outer.loop()), inner) != nil {
		return nil
	}
	if u.isCheapScan(inner.step) || u.hasOp(isSlowCall) && len(u.members) > 1 {
		return nil
	}
	for range maxWavefrontBy + 1 {
		if !pl.carries(ordered, outer.row, inner.row) {
			return pl.jamChains(n, b, outer, []axis{inner}, !pl.carries(own, outer.row, inner.row))
		}
		skewed := row{}
		for u, form := range inner.row {
			skewed[u] = form.Add(outer.row[u])
		}
		b.rows = []row{outer.row, skewed}
		if b.axes, b.rest = n.axes(u, b.rows); len(b.axes) != 2 {
			return nil
		}
		outer, inner = b.axes[0], b.axes[1]
	}
	return nil
}

// fromZero shifts an axis of a band so that it starts at 0, and its first tile is full.
func (pl *planner) fromZero(n *nest, b band, a axis) (axis, band) {
	u := b.lead.unit
	least := pl.sv.Min(b.lead.domain, a.row[u])
	if first, fits := least.Value.Int64(); least.Kind == isl.Finite && fits && max(first, -first) <= maxShift && !n.inStrip(u) {
		b.rows = slices.Clone(b.rows)
		at := slices.IndexFunc(b.rows, func(r row) bool { return r[u].Equal(a.row[u]) })
		b.rows[at] = a.row.each(func(form isl.Aff) isl.Aff { return form.Plus(-first) })
		a.row = b.rows[at]
		b.axes, _ = n.axes(u, b.rows)
	}
	return a, b
}

// jamRows is the number of rows to jam: as many as wanted, if the code stays small.
func (pl *planner) jamRows(u *unit, wanted int64) int64 {
	return cmp.Or(pl.options.Tuning.JamRows, min(wanted, floorPowerOfTwo(int64(maxJammedOps/max(u.ops(), 1)))))
}

// transposable reports whether every reference is contiguous along the lanes, or has them in rows
// that are contiguous along the steps. A square tile is then loaded by rows, and turned in registers.
func transposable(p *part, lanes, steps direction) bool {
	return !slices.ContainsFunc(p.refs, func(r reference) bool {
		if r.across(lanes) <= contiguous || r.across(steps) == invariant {
			return false
		}
		return r.across(steps) > contiguous || !slices.ContainsFunc(r.subscripts[:len(r.subscripts)-1], lanes.changes) ||
			r.conditional && (p.zone != interiorZone || r.within.IsZero())
	})
}

func (pl *planner) jamVectors(n *nest, b band, outer, inner axis) []leaf {
	u := b.lead.unit
	if !u.vectorizable(pl.target) {
		return nil
	}
	rows := side{axis: outer}
	var kind, reason string
	switch lanes := int64(u.lanes(pl.target)); {
	case !pl.inOrder(u, inner.step):
		if !transposable(b.lead, inner.step, outer.step) || pl.jamRows(u, lanes) < lanes {
			return nil
		}
		rows.size, kind, reason = lanes, "transposed tiles", "square tiles can be transposed in registers"
	case slices.ContainsFunc(u.refs, func(r reference) bool { return r.write && r.stride(outer.step) == invariant }):
		rows.size, kind, reason = pl.jamRows(u, chainRows), "unroll and jam", "the rows update the same cells"
	case sharesAcross(u, outer.step, inner.step) && (!pl.slides(u, inner.step) || pl.options.Tuning.JamRows > 0):
		// Sliding has saved most of the loads already, and more rows would only be more streams.
		rows.size = pl.jamRows(u, sharingRows)
	}
	if rows.size < 2 {
		return nil
	}
	n = pl.enterTiles(n, outer, rows.size, "_tile")
	leaves := pl.fillTiles(n, tiling{band: b, streams: []axis{inner}, sides: []side{rows}, kernel: func(bulk *nest) []leaf {
		return pl.enterKernel(bulk, pl.vectorLoop(u, inner), rows.loop())
	}})
	if kind == "" {
		return pl.noteVector(leaves, inner)
	}
	return noted(leaves, u, kind, reachAlong(outer, rows.size-1),
		"%d rows of %s are jammed into the vector loop %s, since %s", rows.size, outer.name, inner.name, reason)
}

// sharesAcross reports whether neighbouring rows load the same vectors.
func sharesAcross(u *unit, outer, inner direction) bool {
	return slices.ContainsFunc(u.refs, func(r reference) bool {
		return (r.stride(outer) != invariant || r.stride(inner) != invariant) &&
			(u.reads(r.moved(outer)) || u.reads(r.moved(outer).moved(outer)))
	})
}

// jamDeepChains plans a nest whose sums each run over several loops, as the mean of an image's channel does.
func (pl *planner) jamDeepChains(n *nest, b band) []leaf {
	u := b.lead.unit
	last := len(b.axes) - 1
	if n.plain || len(n.parts) > 1 || last != 1 || u.hasOp(isOpaque) || pl.carries(n.edges, b.axes[0].row) ||
		!slices.ContainsFunc(flows(n.edges), edge.binds) || slices.ContainsFunc(u.refs, func(r reference) bool {
		return r.write && r.stride(b.rest[len(b.rest)-1].step) != invariant
	}) {
		return nil
	}
	outer, b := pl.fromZero(n, b, b.axes[0])
	return pl.jamChains(n, b, outer, append(b.axes[last:], b.rest...), true)
}

// jamChains runs rows side by side. They can be lanes only if they are independent, and share no reduction.
func (pl *planner) jamChains(n *nest, b band, outer axis, along []axis, independent bool) []leaf {
	u, inner := b.lead.unit, along[len(along)-1]
	rows, steps := side{axis: outer, size: pl.jamRows(u, chainRows)}, inner.loop()
	switch lanes := u.lanes(pl.target); {
	case !independent || lanes == 1 || !u.vectorizable(pl.target):
	case pl.inOrder(u, outer.step):
		rows.size, rows.lanes = pl.adjacentChains(u, lanes)
	case pl.turnsChains(b.lead, outer, inner, lanes):
		rows.size, rows.lanes = pl.laneRows(u, outer.step.iterator() < 0), lanes
		steps.mark, steps.width = jscop.Unroll, lanes
	}
	if rows.size < 2 {
		return nil
	}
	n = pl.enterTiles(n, outer, rows.size, "_tile")
	leaves := pl.fillTiles(n, tiling{band: b, streams: along, sides: []side{rows}, kernel: func(bulk *nest) []leaf {
		for _, a := range along[:len(along)-1] {
			bulk = pl.enter(bulk, a.loop())
		}
		return pl.enterKernel(bulk, steps, rows.loop())
	}})
	reach := reachAlong(outer, max(int64(rows.lanes)/2, 1)).plus(reachAlong(inner, int64(max(steps.width, 4))))
	if len(leaves) > 1 && outer.step.iterator() >= 0 {
		reach = reachAlong(outer, 2*slantedReach)
	}
	return noted(leaves, u, "unroll and jam", reach,
		"%d rows of %s run side by side, to hide the latency of the recurrence along %s", rows.size, outer.name, inner.name)
}

// adjacentChains is the number of chains that run together, and of their lanes, where they lie side by side in memory.
func (pl *planner) adjacentChains(u *unit, lanes int) (chains int64, width int) {
	const vectors = 4
	if slices.ContainsFunc(u.refs, func(r reference) bool { return 2*lanes*r.array.Type.Bits() <= pl.target.VectorBits }) {
		lanes *= 2 // so that the narrow operands fill more of a register
	}
	return pl.jamRows(u, vectors) * int64(lanes), lanes
}

// turnsChains reports whether the chains can become lanes by a transposition of each array that runs along them.
func (pl *planner) turnsChains(p *part, outer, inner axis, lanes int) bool {
	return transposable(p, outer.step, inner.step) && lanes*p.ops() <= 2*maxJammedOps && pl.isUniform(p)
}

// laneRows is the number of chains that run as lanes. A lone short chain needs a second vector to hide behind.
func (pl *planner) laneRows(u *unit, wavefront bool) int64 {
	const maxRows = 16 // more rows are more streams than the prefetchers follow
	lanes := int64(u.lanes(pl.target))
	rows := max(lanes, pl.jamRows(u, chainRows))
	shortChain := 8
	if wavefront {
		shortChain = 48 // all of a step waits for the one before
	}
	if u.ops() <= shortChain && rows == lanes && 2*rows <= maxRows {
		rows *= 2
	}
	return (cmp.Or(pl.options.Tuning.JamRows, rows) + lanes - 1) / lanes * lanes
}
