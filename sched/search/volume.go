package search

import (
	"math/big"

	"github.com/jscop/jscop/isl"
)

// volume returns the number of points in a bounded set without parameters. Where counting them
// would take long, as in a large triangular nest, it adds up evenly spaced slices instead.
func volume(sv *isl.Solver, s isl.Set) float64 {
	const exactSteps, slices = 10_000, 16
	var count isl.Int
	if sv.Try(exactSteps, func() { count = sv.Count(s) }) == nil {
		return float(count)
	}
	for d := range s.Dims() {
		low, high := sv.Min(s, isl.Dim(d)), sv.Max(s, isl.Dim(d))
		if low.Kind != isl.Finite || high.Kind != isl.Finite {
			break
		}
		width := high.Value.Sub(low.Value).Add(isl.NewInt(1))
		if float(width) < 4*slices {
			continue
		}
		sum := 0.0
		for i := range int64(slices) {
			// Neighbouring slices differ in parity, so that a stride of 2 is met half the time.
			at := low.Value.Add(width.Mul(isl.NewInt(2*i + 1)).FloorDiv(isl.NewInt(4 * slices)).Mul(isl.NewInt(2))).Add(isl.NewInt(i % 2))
			sum += volume(sv, s.Where(isl.Dim(d).EQ(isl.ConstInt(at))))
		}
		return sum * float(width) / slices
	}
	return float(sv.Count(s))
}

func float(n isl.Int) float64 {
	value, _ := new(big.Float).SetInt(n.Big()).Float64()
	return value
}
