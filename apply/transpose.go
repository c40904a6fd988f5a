package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// A vector whose lanes lie in different rows takes one load for each lane. But where a run has as
// many such cells side by side as there are lanes, each row can be loaded as a vector, and the
// square be transposed in registers.

// A square is cells that follow one another in their last subscript.
type square struct {
	cells   []*tracked
	pending int // cells that wait for their last write
}

func (r *run) findSquares(cells []*tracked) {
	var columns []*tracked
	for _, t := range cells {
		c, last := t.cell, len(t.cell.subscripts)-1
		if c.width >= 2 && c.width&(c.width-1) == 0 && involves(ast.Bound{c.subscripts[:last]}, lane) && r.isDense(c) && r.pitch(c) == 0 {
			columns = append(columns, t)
		}
	}
	slices.SortStableFunc(columns, func(a, b *tracked) int {
		return slices.CompareFunc(a.cell.subscripts, b.cell.subscripts, isl.Aff.Compare)
	})
	for _, s := range squares(columns, func(t *tracked) bool { _, few := t.unwrittenLanes(); return t.loaded && !few }) {
		for _, t := range s.cells {
			t.loads = s
		}
	}
	for _, s := range squares(columns, func(t *tracked) bool { return t.writes > 0 }) {
		for _, t := range s.cells {
			t.stores = s
		}
	}
}

func squares(columns []*tracked, wanted func(*tracked) bool) []*square {
	var found []*square
	var open []*tracked
	for _, t := range columns {
		if !wanted(t) {
			continue
		}
		if len(open) > 0 && (!follows(t.cell, open[len(open)-1].cell) || t.mask != open[0].mask) {
			open = nil
		}
		if open = append(open, t); len(open) == t.cell.width {
			found, open = append(found, &square{open, len(open)}), nil
		}
	}
	return found
}

func follows(c, previous cell) bool {
	last := len(c.subscripts) - 1
	return c.op.Type == previous.op.Type && c.subscripts[last].Equal(previous.subscripts[last].Plus(1)) &&
		slices.EqualFunc(c.subscripts[:last], previous.subscripts[:last], isl.Aff.Equal)
}

func (r *run) loadSquare(s *square) {
	first := s.cells[0].cell
	rows := make([]ir.Value, first.width)
	for i := range rows {
		rows[i] = r.loadVector(first, first.width, r.rowAddress(s, i, false), nil)
	}
	for i, column := range r.transpose(rows) {
		s.cells[i].value = column
	}
}

func (r *run) storeSquare(s *square) {
	if s.pending--; s.pending > 0 {
		return
	}
	first := s.cells[0].cell
	columns := make([]ir.Value, first.width)
	for i, t := range s.cells {
		first.guarded = first.guarded || t.cell.guarded
		columns[i] = r.vector(t.value, first.width)
	}
	for i, row := range r.transpose(columns) {
		r.storeVector(first, row, r.rowAddress(s, i, true), nil)
	}
}

func (r *run) rowAddress(s *square, row int, write bool) ir.Value {
	first := s.cells[0]
	t := ir.VectorOf(first.cell.width, r.typeOf(first.cell.op))
	if first.mask == nil && (!write || first.loads == nil) && r.layout().Bits(t) >= cacheLineBits/2 {
		r.prefetchAhead(first.cell.atLane(row), squareAhead)
	}
	return r.orSpare(r.address(first.cell.atLane(row)), r.laneOf(first.mask, row), spare{t, write})
}

// transpose exchanges ever smaller blocks between pairs of vectors.
func (e *emitter) transpose(vectors []ir.Value) []ir.Value {
	width := len(vectors)
	for block := width / 2; block > 0; block /= 2 {
		low, high := make([]int, width), make([]int, width)
		for i := range width {
			low[i], high[i] = i, i+block
			if i&block != 0 {
				low[i], high[i] = width+i-block, width+i
			}
		}
		for i := range width {
			if i&block == 0 {
				x, y := vectors[i], vectors[i+block]
				vectors[i], vectors[i+block] = e.b().Shuffle(x, y, low), e.b().Shuffle(x, y, high)
			}
		}
	}
	return vectors
}
