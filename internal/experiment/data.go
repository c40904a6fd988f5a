package experiment

import (
	"math/rand/v2"
)

// largestInteger keeps integer data small enough to be a subscript. It is never 0, so it can be a divisor too.
const largestInteger = 15

// A recipe makes floating-point data. NaNs and infinities would hide wrong results, and denormals
// falsify times, so recipes are tried until the original loops produce none of those.
type recipe struct {
	low, high float64 // the range of the cells
	shrink    bool    // divides that by the length of a row, which keeps long sums and products small
	diagonal  float64 // times the length of a row, is added to the diagonal; this keeps pivots away from 0
	input     float64 // bounds the scalars
}

var recipes = []recipe{
	{low: 0.5, high: 1, diagonal: 1, input: 1},
	{low: 0.5, high: 1, diagonal: 1, shrink: true, input: 1. / 16},
	{low: -1, high: 1, input: 1. / 16},
	{low: -0.01, high: 0.01, shrink: true, input: 1. / 1024},
}

// fill returns the image's contents. They are the same on every run.
func (im *image) fill(r recipe) []byte {
	memory, random := make([]byte, im.size), rand.New(rand.NewPCG(1, 2))
	for _, a := range im.areas {
		row := float64(max((a.last-a.first)/a.step, 1))
		if d := len(a.strides); d >= 2 {
			row = float64(max(a.strides[d-2]/a.step, 1))
		}
		scale := 1.0
		if r.shrink {
			scale /= row
		}
		for at := a.first; at <= a.last; at += a.step {
			switch {
			case a.cell.isFloat():
				a.cell.putFloat(memory[at:], scale*(r.low+(r.high-r.low)*random.Float64()))
			case a.boolean:
				a.cell.putInteger(memory[at:], random.Int64N(2))
			default:
				a.cell.putInteger(memory[at:], 1+random.Int64N(largestInteger))
			}
		}
		if len(a.strides) == 2 && a.cell.isFloat() && r.diagonal > 0 && a.strides[0] > 0 {
			for i, at := 0.0, a.origin; i < row && at <= a.last; i, at = i+1, at+a.strides[0]+a.strides[1] {
				if at >= a.first {
					a.cell.putFloat(memory[at:], a.cell.float(memory[at:])+scale*row*r.diagonal)
				}
			}
		}
	}
	for i, a := range im.arguments {
		t, cell := a.value(im.region).Type(), memory[i*slotBytes:]
		switch n := numberOf(im.region.Function.Module.Layout, t); {
		case t.IsPointer():
			n.putInteger(cell, im.pointers[a.value(im.region)])
		case a.parameter != "":
			n.putInteger(cell, im.sizes[a.parameter])
		case n.isFloat():
			n.putFloat(cell, r.input*(1+random.Float64())/2)
		default:
			n.putInteger(cell, (1+random.Int64N(largestInteger))&(1<<min(t.Bits, 8)-1))
		}
		for _, area := range im.areas {
			for at, v := range area.pinned {
				if v == a.value(im.region) {
					copy(memory[area.origin+at:], cell[:area.cell.bytes])
				}
			}
		}
	}
	return memory
}

// abnormal returns a cell of a result that is NaN, infinite or denormal, or "".
func (im *image) abnormal(result []byte) string {
	for _, a := range im.areas {
		for at := a.first; at <= a.last && a.written; at += a.step {
			if !a.cell.isOrdinary(result[at:]) {
				return a.cellName(at) + " is " + a.cell.format(result[at:])
			}
		}
	}
	return ""
}
