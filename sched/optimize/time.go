package optimize

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// A nest that sweeps over the same arrays again and again is limited by the cache level that holds
// them. Where the sweeps and the space form one band, as they do for a stencil once it is skewed,
// a tile of the space takes several sweeps while it is in a nearer cache. The innermost loop stays
// long, since short vector loops lose more than the cache gains.

const (
	longRowBytes = 4096
	sweepsInL1   = 256
	sweepsInL2   = 32
	// Where a step makes many passes, a low tile lets each find the rows of the last in L1.
	rowsBetweenPasses = 8
	// Threads need more tiles in time than the cache does.
	parallelSweepsDivisor = 4
	recurrentRows         = 64
	recurrentSweeps       = 2
)

func (pl *planner) timeTiles(n *nest, b band) []leaf {
	if n.plain || len(b.axes) < 2 || len(b.rest) > 0 || !pl.sweeps(n, b) {
		return nil
	}
	// A recurrence is limited by its latency, not by the cache, and needs tiles only for threads.
	threads, recurrent := pl.wantsThreads(n), pl.recurs(n, b)
	if recurrent && !threads {
		return nil
	}
	time, space := b.axes[0], b.axes[1:]
	sizes, sweeps, pointBytes := pl.spaceTile(n, len(space))
	tuning := pl.options.Tuning
	for i := range sizes[1:] {
		sizes[i] = cmp.Or(tuning.TimeRows, sizes[i])
	}
	sizes[len(sizes)-1], sweeps = cmp.Or(tuning.TimeColumns, sizes[len(sizes)-1]), cmp.Or(tuning.Sweeps, sweeps)
	if threads {
		sweeps = max(sweeps/parallelSweepsDivisor, 1)
		if recurrent && len(space) > 1 {
			// Whole rows keep the wavefronts of the register tiles long.
			space, sizes, sweeps = space[:1], []int64{max(int64(recurrentRows)>>(4*(len(space)-2)), 1)}, recurrentSweeps
		}
		n = pl.enter(n, waves(time, space[0], sweeps, sizes[0]))
	}
	n = pl.enter(n, loop{row: time.row, name: time.name + "_block", tile: sweeps, forThreads: threads})
	for i, a := range space {
		n = pl.enterTiles(n, a, sizes[i], "_block")
	}
	leaves := pl.sequence(pl.enter(n, time.loop()))
	reach := unitStep(b.lead.depth, b.lead.depth-1)
	reach[b.lead.depth-1] = 15
	leaves = noted(leaves, b.lead.unit, "time tiles", reach,
		"tiles of %v points take %d steps of %s while they are in the cache", sizes, sweeps, time.name)
	if at := slices.IndexFunc(leaves, func(l leaf) bool { return l.part.unit == b.lead.unit }); at >= 0 {
		leaves[at].notes[0].outgrow = pl.cachedSpace(n, len(b.axes)-1, pointBytes)
	}
	return leaves
}

// cachedSpace returns the space that is in the tiles' cache without them, where tiles would then only cost.
// A step of one or two passes over rows has no such space, since it also gains from jamming them.
func (pl *planner) cachedSpace(n *nest, dimensions int, pointBytes int64) cube {
	cache := pl.target.L2
	if dimensions == 1 {
		cache = pl.target.L1
	} else if len(n.heaviest()) <= 2 {
		return cube{}
	}
	points := int64(cache) / pointBytes
	side := sort.Search(int(points), func(side int) bool {
		return math.Pow(float64(side), float64(dimensions)) >= float64(points)
	})
	return cube{dimensions, int64(side)}
}

// sweeps reports whether the band's first loop repeats passes over the same cells.
func (pl *planner) sweeps(n *nest, b band) bool {
	if slices.ContainsFunc(n.path, func(l *loop) bool { return l.tile != 0 }) {
		return false
	}
	for _, p := range n.heaviest() {
		axes, _ := n.axes(p.unit, b.rows)
		if len(axes) != len(b.axes) {
			return false
		}
		// The other rows are skewed by time, so it is the iterator that the cells ignore, not the axis.
		step := make(direction, p.depth)
		for i := range step {
			step[i], _ = unitStep(p.depth, i).along(axes[0].row[p.unit])
		}
		fixed := n.fixed(p.unit)
		if step.iterator() < 0 || slices.ContainsFunc(p.refs, func(r reference) bool {
			return r.stride(step) != invariant && (r.write || r.reuse(fixed) <= 1) || r.write && r.reuse(fixed) > 1
		}) {
			return false
		}
	}
	return true
}

// recurs reports whether the band's innermost loop is a recurrence.
func (pl *planner) recurs(n *nest, b band) bool {
	return slices.ContainsFunc(n.heaviest(), func(p *part) bool {
		axes, _ := n.axes(p.unit, b.rows)
		var outside []row
		for _, a := range axes[:len(axes)-1] {
			outside = append(outside, a.row)
		}
		return pl.carries(flows(n.subset([]*part{p}).edges), axes[len(axes)-1].row, outside...)
	})
}

// spaceTile sizes a tile of the space to half of a cache, and says how many sweeps it takes and how large a point is.
func (pl *planner) spaceTile(n *nest, dimensions int) (sizes []int64, sweeps, pointBytes int64) {
	var widest int64
	seen := map[string]bool{}
	for _, p := range n.heaviest() {
		for _, ref := range p.refs {
			if !seen[ref.buffer()] && ref.reuse(n.fixed(p.unit)) <= 1 {
				seen[ref.buffer()] = true
				pointBytes += int64(ref.array.Type.Bytes())
				widest = max(widest, int64(ref.array.Type.Bytes()))
			}
		}
	}
	pointBytes, widest = max(pointBytes, 1), max(widest, 1)
	if dimensions == 1 {
		return []int64{floorPowerOfTwo(int64(pl.target.L1) * 3 / 4 / pointBytes)}, sweepsInL1, pointBytes
	}
	sizes = slices.Repeat([]int64{2}, dimensions)
	sizes[dimensions-1] = longRowBytes / widest
	points := sizes[dimensions-1] << (dimensions - 1)
	if dimensions > 2 {
		points /= 4 // rows of a space with many dimensions are short
	}
	for i := dimensions - 2; 2*points*pointBytes <= int64(pl.target.L2)/2; i = (i + dimensions - 2) % (dimensions - 1) {
		sizes[i], points = 2*sizes[i], 2*points
	}
	if len(n.heaviest()) > 2 {
		sizes[0] = min(sizes[0], rowsBetweenPasses)
	}
	return sizes, sweepsInL2 >> (dimensions - 2), pointBytes
}
