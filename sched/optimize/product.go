package optimize

import (
	"cmp"
	"math/bits"
	"slices"

	"github.com/jscop/jscop/jscop"
)

// A product accumulates into many cells and reuses all its operands. It is given these loops:
//
//	batch loops               no operand is reused across them
//	  block of the sum        so that what follows fits the caches
//	    block of rows         the operands that rows share stay in L2; they may be packed here
//	      tile of columns     the operands that columns share stay in L1; they may be packed here
//	        tile of rows
//	          the sum         the tile of accumulators stays in registers
//	            rows, unrolled
//	              columns, as vectors
//
// "Columns" is whichever loop makes the best vectors, and "rows" a loop across which the
// vector operands are the same. Each accumulator still sees its terms in the original order.

// productLoops is the role of each loop of a product.
type productLoops struct {
	sums    []axis
	columns axis
	rows    *axis
	// The other parallel loops, by whether they reuse the vector operands, the scalar ones or neither.
	likeRows, likeColumns, batch []axis
}

func (pl *planner) product(n *nest, b band) []leaf {
	lead := b.lead
	if n.plain || slices.ContainsFunc(n.heaviest(), func(p *part) bool {
		return !p.isProduct(n.fixed(p.unit)) || !p.vectorizable(pl.target)
	}) {
		return nil
	}
	roles, ok := productRoles(b)
	if sum, _ := lead.accumulator(); !ok || len(roles.sums) != sum.reuse(n.fixed(lead.unit)) {
		return nil
	}
	rows, columns := pl.registerTile(n, lead, roles)
	sides := []side{columns}
	if roles.rows != nil {
		sides = []side{rows, columns}
	}

	for _, a := range roles.batch {
		n = pl.enter(n, a.loop())
	}
	blocks := pl.cacheBlocks(n, b, roles, rows, columns)
	if blocks.sum > 0 {
		outside := n
		if n = pl.enterTiles(n, roles.sums[0], blocks.sum, "_block"); n != outside && n != nil && blocks.feeds {
			if divided := pl.splitTrailing(n, b, side{axis: roles.sums[0], size: blocks.sum}, sides); divided != nil {
				return pl.sequence(divided)
			}
		}
	}
	var rowBlock *nest
	if blocks.rows > 0 {
		n = pl.enterTiles(n, rows.axis, blocks.rows, "_block")
		rowBlock = n
	}
	for _, a := range roles.likeColumns {
		n = pl.enter(n, a.loop())
	}
	n = pl.enterTiles(n, columns.axis, columns.size, "_tile")
	columnTile := n
	for _, a := range roles.likeRows {
		n = pl.enter(n, a.loop())
	}
	if roles.rows != nil {
		n = pl.enterTiles(n, rows.axis, rows.size, "_tile")
	}

	return pl.fillTiles(n, tiling{band: b, streams: roles.sums, sides: sides, kernel: func(bulk *nest) []leaf {
		var loops []loop
		for _, a := range roles.sums {
			loops = append(loops, a.loop())
		}
		for _, s := range sides {
			loops = append(loops, s.loop())
		}
		leaves := pl.enterKernel(bulk, loops...)
		if leaves == nil {
			return nil
		}
		p := bulk.parts[0]
		if blocks.sum > 0 && !pl.options.Tuning.NoPacking {
			packer := pl.newPacker(p, columnTile, b, roles.sums[0], blocks.sum)
			leaves[0].packs = slices.Concat(
				packer.rowOperands(rowBlock, rows, columns, blocks.rows), packer.columnOperands(columnTile, rows, columns))
		}
		if p.unit != lead.unit {
			return leaves
		}
		return noteProduct(leaves, sides, roles.sums[0], blocks)
	}})
}

func noteProduct(leaves []leaf, sides []side, sum axis, blocks cacheBlocks) []leaf {
	steps, across := int64(1), int64(3)
	if blocks.feeds || blocks.trails {
		steps, across = slantedReach, slantedReach
	}
	u, reach := leaves[0].part.unit, reachAlong(sum, steps)
	height, columns := int64(1), sides[len(sides)-1]
	for _, s := range sides {
		reach = reach.plus(reachAlong(s.axis, across))
		if s.lanes == 0 {
			height = s.size
		}
	}
	for _, p := range leaves[0].packs {
		leaves = noted(leaves, u, "packing", reach, "%s is packed in each %s, since %s", p.value.Name, p.loop.name, p.reason)
	}
	if blocks.sum > 0 {
		leaves = noted(leaves, u, "cache tiles", reach, "%s runs in blocks of %d, so that the operands stay in the caches", sum.name, blocks.sum)
	}
	return noted(leaves, u, "register tiles", reach,
		"%d by %d sums stay in registers across %s, with vectors along %s", height, columns.size, sum.name, columns.name)
}

func productRoles(b band) (roles productLoops, ok bool) {
	sum, _ := b.lead.accumulator()
	var parallel []axis
	for _, a := range b.axes {
		if sum.stride(a.step) == invariant {
			roles.sums = append(roles.sums, a)
		} else {
			parallel = append(parallel, a)
		}
	}
	roles.sums = append(roles.sums, b.rest...)
	if len(parallel) == 0 || len(roles.sums) == 0 ||
		slices.ContainsFunc(b.rest, func(a axis) bool { return sum.stride(a.step) != invariant }) {
		return roles, false
	}
	// The accumulators cannot be packed, so their order in memory decides.
	slices.SortStableFunc(parallel, func(a, b axis) int { return int(sum.stride(b.step) - sum.stride(a.step)) })
	roles.columns, parallel = parallel[len(parallel)-1], parallel[:len(parallel)-1]
	for _, a := range parallel {
		var vectorsMove, scalarsMove bool
		for _, ref := range b.lead.refs {
			if !ref.sameCell(sum) && ref.stride(a.step) != invariant {
				isVector := ref.stride(roles.columns.step) != invariant
				vectorsMove, scalarsMove = vectorsMove || isVector, scalarsMove || !isVector
			}
		}
		switch {
		case !vectorsMove:
			roles.likeRows = append(roles.likeRows, a)
		case !scalarsMove:
			roles.likeColumns = append(roles.likeColumns, a)
		default:
			roles.batch = append(roles.batch, a)
		}
	}
	if last := len(roles.likeRows) - 1; last >= 0 {
		roles.rows, roles.likeRows = &roles.likeRows[last], roles.likeRows[:last]
	}
	return roles, true
}

// registerTile sizes the tile: as many accumulators as fit beside one step's operands.
func (pl *planner) registerTile(n *nest, lead *part, roles productLoops) (rows, columns side) {
	u := lead.unit
	lanes, tuning := u.lanes(pl.target), pl.options.Tuning
	if roles.rows == nil {
		// Nothing is shared, so all that the tile can do is hide the latency of the sums.
		const chains = 4
		return side{size: 1}, side{roles.columns, cmp.Or(tuning.TileVectors, chains) * int64(lanes), lanes}
	}
	sum, _ := u.accumulator()
	operands := 0
	for _, ref := range streams(u.refs) {
		if !ref.neighbours(sum) && ref.stride(roles.columns.step) != invariant {
			operands++
		}
	}
	const temporaries, maxRows = 2, 8
	vectors := 2
	// A third vector saves loads. It needs registers, and rows so long that a wider last tile wastes little.
	const maxLanes, longRow = 8, 192
	if length, bounded := extent(pl.sv, lead.domain, roles.columns.row[u]); (!bounded || length >= longRow) && lanes <= maxLanes && operands == 1 &&
		pl.target.Masks == jscop.FullMasks && len(roles.sums) == 1 && n.tileOf(roles.sums[0].row) == 0 && !pl.feeds(n, roles) {
		vectors = 3
	}
	vectors = cmp.Or(int(tuning.TileVectors), vectors)
	height := (pl.target.VectorRegisters - temporaries - vectors*operands) / vectors
	height = min(height, maxRows, maxShortOps*2/(vectors*u.ops()))
	if height > 4 && height < 8 {
		height &^= 1
	}
	return side{*roles.rows, cmp.Or(tuning.TileRows, int64(max(height, 1))), 0}, side{roles.columns, int64(vectors * lanes), lanes}
}

// cacheBlocks has the length of a block of each loop, or 0 for none.
type cacheBlocks struct {
	sum, rows int64
	feeds     bool // some results are operands of others, as in a factorization
	trails    bool // it is the part of such a product that lies beyond a block of the sum
}

func (pl *planner) cacheBlocks(n *nest, b band, roles productLoops, rows, columns side) cacheBlocks {
	if n == nil || len(roles.sums) != 1 || len(b.rest) > 0 || roles.rows == nil {
		return cacheBlocks{}
	}
	sum, _ := b.lead.accumulator()
	var scalarBytes, vectorBytes int64
	for _, ref := range streams(b.lead.refs) {
		if ref.stride(roles.sums[0].step) == invariant {
			continue
		}
		bytes := int64(max(ref.array.Type.Bytes(), sum.array.Type.Bytes()))
		if ref.stride(columns.step) == invariant {
			scalarBytes += bytes
		} else {
			vectorBytes += bytes
		}
	}
	// The slow panel of a factorization is as wide as a block.
	const minSum, maxFeeding, maxSum = 32, 64, 256
	blocks := cacheBlocks{sum: min(max(floorPowerOfTwo(int64(pl.target.L1)*3/4/max(vectorBytes*columns.size, 1)), minSum), maxSum)}
	if columns.size > 2*int64(columns.lanes) {
		blocks.sum = maxSum // a tile this large has time to take its vectors from L2
	}
	if blocks.feeds = pl.feeds(n, roles); blocks.feeds {
		blocks.sum = min(blocks.sum, maxFeeding)
	}
	blocks.trails = n.tileOf(roles.sums[0].row) > 0
	blocks.sum = cmp.Or(n.tileOf(roles.sums[0].row), pl.options.Tuning.SumBlock, blocks.sum)
	if len(roles.likeRows) == 0 {
		unit := rows.size * columns.size / gcd(rows.size, columns.size)
		wanted := cmp.Or(pl.options.Tuning.RowBlock, int64(pl.target.L2)/2/(max(scalarBytes, 1)*blocks.sum))
		if blocks.rows = max(wanted/unit, 1) * unit; n.tileOf(rows.row) == productBlock {
			blocks.rows = productBlock
		}
	}
	return blocks
}

// feeds reports whether some results of a product are operands of others.
func (pl *planner) feeds(n *nest, roles productLoops) bool {
	flows := flows(n.edges)
	var outside []row
	for _, a := range roles.batch {
		outside = append(outside, a.row)
	}
	return pl.carries(flows, roles.rows.row, outside...) || pl.carries(flows, roles.columns.row, outside...)
}

func floorPowerOfTwo(n int64) int64 { return 1 << (bits.Len64(uint64(max(n, 1))) - 1) }

func gcd(a, b int64) int64 {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}
