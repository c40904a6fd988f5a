package apply

import (
	"encoding/binary"
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// Along a wavefront, each lane reads what its neighbour wrote a step before. The vector that is read
// then overlaps one that was written, a lane apart. Going through memory would stall every step, so
// such a read is shuffled out of the written vectors, and only its other lanes are loaded.

// An element is one lane of a tracked cell.
type element struct {
	*tracked
	lane int
}

// relate finds where the cells of one array overlap, and gives each cell that is only read the written
// elements that it shares. It fails if that cannot be told from the subscripts, or if written cells overlap.
func relate(cells []*tracked) bool {
	first := cells[0].cell
	steps := make([]int64, len(first.subscripts))
	for d, subscript := range first.subscripts {
		var regular bool
		if steps[d], regular = laneStep(subscript); !regular {
			return len(cells) == 1
		}
	}
	place := func(e element) string {
		var constants []byte
		for d, subscript := range e.cell.subscripts {
			offset, _ := subscript.Constant().Int64()
			constants = binary.AppendVarint(constants, offset+int64(e.lane)*steps[d])
		}
		return string(constants)
	}
	origin, written := first.origin(), map[string]element{}
	for _, t := range cells {
		if !slices.EqualFunc(t.cell.origin().subscripts, origin.subscripts, isl.Aff.Equal) || t.cell.op.Type != first.op.Type {
			return false
		}
		for lane := 0; t.writes > 0 && lane < max(first.width, 1); lane++ {
			at := place(element{t, lane})
			if _, taken := written[at]; taken {
				return false
			}
			written[at] = element{t, lane}
		}
	}
	for _, t := range cells {
		for lane := 0; t.writes == 0 && lane < first.width; lane++ {
			if source, shared := written[place(element{t, lane})]; shared {
				if t.sources == nil {
					t.sources = make([]element, first.width)
				}
				t.sources[lane] = source
			}
		}
	}
	return true
}

// inOtherPlanes reports whether two cells of an array always differ in a subscript such as t mod 2.
func (e *emitter) inOtherPlanes(a, b cell) bool {
	for d, subscript := range a.subscripts {
		gap, dims := subscript.Sub(b.subscripts[d]), 0
		if subscript.Involves(lane) || gap.Involves(lane) || !gap.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindFloor }) {
			continue
		}
		gap.Mentions(func(v isl.Var) bool {
			if v.Kind == isl.KindDim {
				dims = max(dims, v.Index+1)
			}
			return false
		})
		if e.sv.IsEmpty(isl.NewSet(isl.SetSpace(isl.AnonymousTuple(dims)), gap.EQ(isl.Aff{}))) {
			return true
		}
	}
	return false
}

// unwrittenLanes returns the lanes of an overlapping cell that come from memory, if they are so
// few that they are best loaded one by one.
func (t *tracked) unwrittenLanes() (lanes []int, few bool) {
	for lane, source := range t.sources {
		if source.tracked == nil || source.firstWrite > t.firstUse || source.mask != nil {
			lanes = append(lanes, lane)
		}
	}
	return lanes, t.sources != nil && len(lanes) <= max(t.cell.width/4, 1)
}

// withWrittenLanes lays over a cell's loaded value the elements that the run has written so far.
func (r *run) withWrittenLanes(t *tracked) ir.Value {
	b, v, width := r.b(), t.value, t.cell.width
	var done []*tracked
	for _, source := range t.sources {
		if source.tracked == nil || !source.written || slices.Contains(done, source.tracked) {
			continue
		}
		done = append(done, source.tracked)
		lanes := make([]int, width)
		for lane, s := range t.sources {
			if lanes[lane] = lane; s.tracked == source.tracked {
				lanes[lane] = width + s.lane
			}
		}
		mixed := b.Shuffle(v, r.vector(source.value, width), lanes)
		if source.mask != nil {
			mixed = b.Select(b.Shuffle(ir.Zero(source.mask.Type()), source.mask, lanes), mixed, v)
		}
		v = mixed
	}
	return v
}
