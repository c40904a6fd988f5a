package extract

// A dimension that only constants index, as the first in u[2][i][j], shows in no stride. Without it
// the access is u[i + 2n][j], and only the solver could tell it from u[i + 3n][j], pair by pair.

import (
	"slices"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

const (
	// minProvedPlanes keeps the two halves in a[i] and a[i + n] as they were written.
	minProvedPlanes = 3
	// minAssumedPlanes must be written before the guard is asked to keep them apart. Fewer offsets may
	// well be blocks of unequal length, and those that are only read may be the taps of a filter.
	minAssumedPlanes = 8
)

// splitPlanes finds a dimension in the parts of the offsets that no loop changes, if there is one.
func (s *shaper) splitPlanes() bool {
	if slices.ContainsFunc(s.refs, func(r *reference) bool { return r.wild || r.rest.Mentions(isAtom) }) {
		return false
	}
	size, found := s.planeSize()
	return found && s.adoptPlanes(size)
}

func (r *reference) fixedOffset() poly.Poly {
	return r.rest.Filter(func(t poly.Term) bool { return !isVarying(t) })
}

// planeSize guesses a size from the offsets: n or n + 2 from 3n + 6, only n from 3n + 5, and 512 from
// writes at 512 and 1536.
func (s *shaper) planeSize() (poly.Poly, bool) {
	const mostGuesses = 32
	var sizes []poly.Poly
	var spacing isl.Int
	for _, r := range s.refs {
		fixed := r.fixedOffset()
		if r.in.Op == ir.OpStore {
			spacing = spacing.GCD(fixed.Constant())
		}
		if fixed.Degree() != 1 || fixed.Terms()[0].Coeff.Sign() < 0 {
			continue
		}
		parametric := fixed.Sub(poly.ConstInt(fixed.Constant()))
		for _, offset := range []poly.Poly{parametric, fixed} {
			size, divides := offset.Div(poly.ConstInt(parametric.Content()))
			if divides && len(sizes) < mostGuesses && !slices.ContainsFunc(sizes, size.Equal) {
				sizes = append(sizes, size)
			}
		}
	}
	if len(sizes) > 0 {
		return slices.MinFunc(sizes, func(a, b poly.Poly) int { return s.drift(a).Cmp(s.drift(b)) }), true
	}
	return poly.ConstInt(spacing), spacing.Cmp(isl.NewInt(minGuessedRow)) >= 0
}

// drift adds up how far the references lie from the starts of their planes. A size that is off by one
// may still fit, but leaves more with each plane, and the guard would ask for that room.
func (s *shaper) drift(size poly.Poly) (sum isl.Int) {
	for _, r := range s.refs {
		_, rest := r.fixedOffset().DivMod(size)
		sum = sum.Add(rest.Constant().Abs())
	}
	return sum
}

// adoptPlanes divides by a size if that puts each reference in one plane, and enough planes are used.
func (s *shaper) adoptPlanes(size poly.Poly) bool {
	used, written := map[string]bool{}, map[string]bool{}
	for _, r := range s.refs {
		plane, _ := divideOffset(r.rest, size)
		if plane.Degree() > 0 {
			return false
		}
		if used[plane.String()] = true; r.in.Op == ir.OpStore {
			written[plane.String()] = true
		}
	}
	needed := fitsAlways
	if len(written) >= minAssumedPlanes {
		needed = fitsUsually
	} else if len(used) < minProvedPlanes || size.Degree() == 0 {
		return false
	}
	d := s.divide(size)
	if d == nil || d.worst < needed {
		return false
	}
	s.adopt(d)
	return true
}
