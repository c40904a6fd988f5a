package optimize

import "slices"

const (
	// maxParallelTile is the largest tile that still leaves enough iterations to share out evenly,
	// and the largest that has too few to share out by itself.
	maxParallelTile = 64
	// threadColumnBytes is how much of each row a thread takes at a time, if threads cannot take rows.
	threadColumnBytes = 4096
)

// markParallel gives each leaf its outermost loop that can run on several threads.
func (pl *planner) markParallel(leaves []leaf) {
	for i, l := range leaves {
		if slices.ContainsFunc(l.path, func(lp *loop) bool { return lp.parallel }) {
			continue
		}
		at := sharedLoop(l.path, l.part.unit)
		if at < 0 || at == len(l.path)-1 {
			continue
		}
		l.path[at].parallel = true
		noted(leaves[i:], l.part.unit, "threads", make(direction, l.part.depth), "%s carries no dependence, and runs on several threads", l.path[at].name)
	}
}

// sharedLoop returns the index of the outermost loop that suits threads, or -1.
func sharedLoop(path []*loop, u *unit) int {
	short := spanOf(u.depth)
	for i, l := range path {
		if l.independent && !l.diagonal && l.mark == "" && l.within == 0 && (l.forThreads || l.tile <= maxParallelTile && !short.holds(l.row[u])) {
			return i
		}
		if l.fixes() || l.tile != 0 && l.tile <= maxParallelTile {
			short, _ = short.with(l.row[u])
		}
	}
	return -1
}

// wantsThreads reports whether a nest should get a loop for threads, and has none yet.
func (pl *planner) wantsThreads(n *nest) bool {
	return pl.options.Parallel && !n.plain && sharedLoop(n.path, n.parts[0].unit) < 0
}

// forThreads makes room for threads in two loops, the outer of which carries a dependence. If
// one row causes that, the others are set apart. Otherwise each thread may take some columns.
// It returns nil if neither helps.
func (pl *planner) forThreads(n *nest, outer, inner axis) []leaf {
	p := n.parts[0]
	if len(n.parts) > 1 || !pl.wantsThreads(n) || n.inStrip(p.unit) || !pl.carries(n.edges, outer.row) {
		return nil
	}
	if pieces := pl.aroundPivot(n, outer); pieces != nil && !pl.carries(pieces[0].edges, outer.row) {
		var leaves []leaf
		for _, piece := range pieces {
			leaves = append(leaves, pl.sequence(pl.enter(piece, outer.loop()))...)
		}
		return leaves
	}
	if pl.carries(n.edges, inner.row) {
		return nil
	}
	columns := int64(threadColumnBytes * 8 / pl.target.VectorBits * p.lanes(pl.target))
	return pl.sequence(pl.enter(n, loop{row: inner.row, name: inner.name + "_block", tile: columns, forThreads: true}))
}

// waves returns the loop over the diagonals of tiles in time and space. The tiles on one diagonal are independent.
func waves(time, space axis, sweeps, points int64) loop {
	wave := row{}
	for u, form := range time.row {
		wave[u] = form.FloorDiv(sweeps).Add(space.row[u].FloorDiv(points))
	}
	return loop{row: wave, name: "wave", diagonal: true}
}
