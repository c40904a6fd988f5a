package optimize

import (
	"math"
	"slices"

	"github.com/jscop/jscop/isl"
)

// The small linear algebra here only steers choices, so floating point will do:
// whatever it leads to is checked against the dependences exactly.

const epsilon = 1e-9

// A direction is a step through a statement's iterators.
type direction []int64

// along is the change in a from one step in the direction. It is not regular if a floor is affected.
func (d direction) along(a isl.Aff) (change int64, regular bool) {
	regular = true
	for _, term := range a.Terms() {
		switch v := term.Var; {
		case v.Kind == isl.KindDim && v.Index < len(d):
			coefficient, fits := term.Coeff.Int64()
			change += coefficient * d[v.Index]
			regular = regular && fits
		case v.Kind == isl.KindFloor:
			if inner, ok := d.along(v.Numerator()); inner != 0 || !ok {
				regular = false
			}
		}
	}
	return change, regular
}

// changes reports whether a step in the direction can change a.
func (d direction) changes(a isl.Aff) bool {
	change, regular := d.along(a)
	return change != 0 || !regular
}

// iterator is the one iterator that the direction moves, or -1.
func (d direction) iterator() int {
	moved := func(step int64) bool { return step != 0 }
	first := slices.IndexFunc(d, moved)
	if first < 0 || slices.ContainsFunc(d[first+1:], moved) {
		return -1
	}
	return first
}

func unitStep(depth, iterator int) direction {
	d := make(direction, depth)
	d[iterator] = 1
	return d
}

// A span is the space of linear forms over some iterators that a list of forms generates.
type span struct {
	depth int
	basis [][]float64 // in echelon form
}

func spanOf(depth int) span { return span{depth: depth} }

func linearPart(a isl.Aff, depth int) []float64 {
	row := make([]float64, depth)
	for i := range row {
		change, _ := unitStep(depth, i).along(a)
		row[i] = float64(change)
	}
	return row
}

func leading(row []float64) int {
	return slices.IndexFunc(row, func(x float64) bool { return math.Abs(x) > epsilon })
}

func subtractMultiple(row, other []float64, factor float64) {
	for i := range row {
		row[i] -= factor * other[i]
	}
}

// with returns the span that also holds the form, and whether that is larger.
func (s span) with(form isl.Aff) (span, bool) {
	row := linearPart(form, s.depth)
	for _, b := range s.basis {
		pivot := leading(b)
		subtractMultiple(row, b, row[pivot]/b[pivot])
	}
	if leading(row) < 0 {
		return s, false
	}
	return span{s.depth, append(slices.Clip(s.basis), row)}, true
}

func (s span) holds(form isl.Aff) bool {
	_, grew := s.with(form)
	return !grew
}

// free is the number of forms that are missing for the span to fix every iterator.
func (s span) free() int { return s.depth - len(s.basis) }

// directions inverts a basis: step r adds one to form r and leaves the others as they are.
// It fails if the steps are not whole.
func directions(forms []isl.Aff) ([]direction, bool) {
	depth := len(forms)
	rows := make([][]float64, depth)
	for r, form := range forms {
		rows[r] = append(linearPart(form, depth), make([]float64, depth)...)
		rows[r][depth+r] = 1
	}
	for c := range depth {
		at := slices.IndexFunc(rows[c:], func(row []float64) bool { return math.Abs(row[c]) > epsilon })
		if at < 0 {
			return nil, false
		}
		rows[c], rows[c+at] = rows[c+at], rows[c]
		for r, row := range rows {
			if r != c {
				subtractMultiple(row, rows[c], row[c]/rows[c][c])
			}
		}
	}
	steps := make([]direction, depth)
	for r := range steps {
		steps[r] = make(direction, depth)
		for i, row := range rows {
			x := row[depth+r] / row[i]
			if math.Abs(x-math.Round(x)) > epsilon {
				return nil, false
			}
			steps[r][i] = int64(math.Round(x))
		}
	}
	return steps, true
}
