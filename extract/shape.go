package extract

// Recovering the dimensions of an array from the addresses in it.
//
// The coefficients of the iterators are the strides. Dividing all offsets by the smallest stride
// above one leaves the innermost subscript as the remainder, and the quotient is treated again:
//
//	(b*m + i)*p + k    by p:  b*m + i, k    by m:  b, i
//
// Any division is right as long as each remainder lies between zero and the size, which is assumed.
// So a poor guess costs speed, never correctness, and the choices below only aim at guards that pass.

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// minGuessedRow is the least constant stride that is taken for a row without proof.
const minGuessedRow = 32

// A reference is one piece of an access while its array is being divided.
type reference struct {
	*access
	where  isl.Set
	within isl.Set   // its iterations
	rest   poly.Poly // in rows of the dimensions found so far
	extra  int64     // the cells after the first that it covers, until a dimension takes them
	inner  []subscript
	wild   bool // it may touch any cell
}

// fit says how well a remainder keeps within its dimension.
type fit int

const (
	fitsNever fit = iota
	fitsRarely
	fitsUsually // for some sizes that are not tiny
	fitsAlways
)

type fitKey struct {
	domain    *domain
	sub, size string
}

// A shaper divides one array.
type shaper struct {
	*modeler
	array *array
	refs  []*reference
	fits  map[fitKey]fit
	row   int64 // bytes in a row of the dimensions found so far, or 0 if that is not constant
}

func (m *modeler) shape(a *array) {
	m.chooseCell(a)
	s := &shaper{modeler: m, array: a, fits: map[fitKey]fit{}, row: a.cellBytes}
	cell := isl.NewInt(a.cellBytes)
	for _, x := range a.accesses {
		for _, p := range x.address.pieces {
			r := &reference{
				access: x, where: p.where, within: m.both(x.domain.set, p.where), extra: m.accessBytes(x.typ)/a.cellBytes - 1,
				rest: p.poly.MapCoeffs(func(c isl.Int) isl.Int { return c.FloorDiv(cell) }),
			}
			r.wild = slices.ContainsFunc(r.rest.GroupBy(varies), func(g poly.Group) bool { return len(g.Vars) > 1 })
			s.refs = append(s.refs, r)
		}
	}
	shift := s.removeCommonOffset()
	for more := true; more; {
		more = s.splitOff() || s.splitPlanes()
	}
	if len(a.sizes) > 0 {
		a.offset = shift.Scale(cell)
		shift = poly.Poly{}
	}
	for _, x := range a.accesses {
		x.exact, x.sure = true, true
	}
	for _, r := range s.refs {
		r.rest = r.rest.Add(shift)
		s.finish(r)
	}
}

// chooseCell takes the largest unit that every access and every address is a multiple of.
func (m *modeler) chooseCell(a *array) {
	var unit isl.Int
	for _, x := range a.accesses {
		unit = unit.GCD(isl.NewInt(m.accessBytes(x.typ)))
		for _, p := range x.address.pieces {
			unit = unit.GCD(p.poly.Content())
		}
	}
	a.cellBytes, _ = unit.Int64()
	a.element = ir.IntType(8 * int(a.cellBytes))
	if i := slices.IndexFunc(a.accesses, func(x *access) bool { return m.accessBytes(x.typ) == a.cellBytes }); i >= 0 {
		a.element = a.accesses[i].typ
	}
}

// removeCommonOffset takes out what all references add to the base by way of parameters that have
// nothing to do with the loops, as in (buffer + start)[i*n + j].
func (s *shaper) removeCommonOffset() poly.Poly {
	if len(s.declaredSizes()) > 0 {
		return poly.Poly{} // it is a subscript
	}
	foreign := func(v isl.Var) bool {
		return v.Kind == isl.KindParam && !slices.ContainsFunc(s.refs, func(r *reference) bool {
			return r.within.Involves(v.Aff()) || r.rest.Filter(isVarying).Mentions(v.Equal)
		})
	}
	common := s.refs[0].rest.Filter(func(t poly.Term) bool {
		return !isVarying(t) && t.Mentions(foreign) && !slices.ContainsFunc(s.refs, func(r *reference) bool {
			return !slices.ContainsFunc(r.rest.Terms(), func(u poly.Term) bool { return poly.Sum(u).Equal(poly.Sum(t)) })
		})
	})
	for _, r := range s.refs {
		r.rest = r.rest.Sub(common)
	}
	return common
}

func isVarying(t poly.Term) bool { return t.Mentions(varies) }

// stridesOf returns the distinct coefficients of the iterators and atoms in an offset, made positive.
func stridesOf(strides []poly.Poly, offset poly.Poly) []poly.Poly {
	for _, g := range offset.GroupBy(varies) {
		stride := g.Coeff
		if stride.Terms()[0].Coeff.Sign() < 0 {
			stride = stride.Neg()
		}
		if len(g.Vars) == 1 && !slices.ContainsFunc(strides, stride.Equal) {
			strides = append(strides, stride)
		}
	}
	return strides
}

// withoutRemainders drops the remainders that would blur a row's size. In i*n + (i + c) % 2, which is
// spelled i*(n + 1) + c - 2*floor((i + c)/2), the stride of i is n.
func withoutRemainders(offset poly.Poly) poly.Poly {
	for _, t := range offset.Terms() {
		if v := t.Vars; len(v) == 1 && v[0].Kind == isl.KindFloor && t.Coeff.Mod(v[0].Denominator()).IsZero() {
			numerator := poly.Of(v[0].Numerator())
			if slices.ContainsFunc(offset.GroupBy(varies), func(g poly.Group) bool {
				return len(g.Vars) == 1 && isParametric(g.Coeff) && numerator.Mentions(g.Vars[0].Equal)
			}) {
				offset = offset.Sub(poly.Sum(t)).Add(numerator.Scale(t.Coeff.FloorDiv(v[0].Denominator())))
			}
		}
	}
	return offset
}

func smallerFirst(a, b poly.Poly) int {
	return cmp.Or(a.Degree()-b.Degree(), len(a.Terms())-len(b.Terms()), a.Content().Cmp(b.Content()))
}

// A division is a way to split all references.
type division struct {
	size      poly.Poly
	extent    isl.Aff
	quotients []poly.Poly
	subs      []subscript
	fits      []fit
	worst     fit
	proved    int // how many references always fit
}

// splitOff finds one more dimension, if there is one.
func (s *shaper) splitOff() bool {
	const maxCandidates = 8
	var strides []poly.Poly
	for _, r := range s.refs {
		if !r.wild {
			strides = stridesOf(strides, withoutRemainders(r.rest))
		}
	}
	slices.SortStableFunc(strides, smallerFirst)
	best := s.divideByConstant(strides)
	if best == nil {
		sizes := slices.DeleteFunc(strides, func(p poly.Poly) bool { return p.Degree() == 0 })
		if len(sizes) > 0 {
			primitive, _ := sizes[0].Div(poly.ConstInt(sizes[0].Content()))
			sizes = append(sizes[:min(len(sizes), maxCandidates)], primitive)
		}
		for _, size := range sizes {
			if best != nil && (best.worst == fitsAlways || size.Degree() > best.size.Degree()) {
				continue
			}
			if d := s.divide(size); d.hasMovingRows() && (best == nil || cmp.Or(int(d.worst-best.worst), d.proved-best.proved) > 0) {
				best = d
			}
		}
	}
	if best != nil {
		s.adopt(best)
	}
	return best != nil
}

// declaredSizes returns the sizes, in rows, of the larger types that the IR indexes.
func (s *shaper) declaredSizes() []int64 {
	var sizes []int64
	for _, bytes := range s.strides[s.array.base] {
		if s.row > 0 && bytes > s.row && bytes%s.row == 0 {
			sizes = append(sizes, bytes/s.row)
		}
	}
	slices.Sort(sizes)
	return sizes
}

// divideByConstant prefers the sizes of the types that the IR indexes to what the strides suggest.
func (s *shaper) divideByConstant(strides []poly.Poly) *division {
	declared := s.declaredSizes()
	var guessed []int64
	for _, stride := range strides {
		if n, ok := stride.Content().Int64(); ok && n > 1 && !slices.Contains(declared, n) && !slices.Contains(guessed, n) {
			guessed = append(guessed, n)
		}
	}
	slices.Sort(guessed)
	for i, n := range slices.Concat(declared, guessed) {
		if !slices.ContainsFunc(strides, func(p poly.Poly) bool { return p.Content().Cmp(isl.NewInt(n-1)) >= 0 }) {
			continue
		}
		d := s.divide(poly.Const(n))
		if !d.hasMovingRows() {
			continue
		}
		// Splitting helps if it separates two loops. A guess is doubtful if it confines a loop to one row.
		separates, confines := false, false
		for k, r := range s.refs {
			if !r.wild && !d.subs[k].unknown && d.subs[k].low.Mentions(isIterator) {
				moves := d.quotients[k].Mentions(varies)
				separates, confines = separates || moves, confines || !moves
			}
		}
		switch {
		case d.worst == fitsAlways && (separates || n >= minGuessedRow),
			i < len(declared) && (separates && !confines || n >= minGuessedRow),
			d.worst == fitsUsually && n >= minGuessedRow && !confines && !slices.ContainsFunc(strides, isParametric):
			return d
		}
	}
	return nil
}

func isParametric(p poly.Poly) bool { return p.Degree() > 0 }

// divide splits each reference by a size. It returns nil if that leaves a subscript that is not
// affine, or never in bounds.
func (s *shaper) divide(size poly.Poly) *division {
	extent, ok := s.affine(size)
	if !ok {
		return nil
	}
	n := len(s.refs)
	d := &division{
		size: size, extent: extent, worst: fitsAlways,
		quotients: make([]poly.Poly, n), subs: make([]subscript, n), fits: make([]fit, n),
	}
	for i, r := range s.refs {
		if d.subs[i].unknown = true; r.wild {
			continue
		}
		quotient, remainder := divideOffset(r.rest, size)
		if remainder.Filter(isVarying).Degree() > 1 {
			return nil
		}
		// The column n - 1 - j comes out as -1 - j, a row further down, and the mirrored 2n - 2 - j two rows.
		for _, rows := range []int64{0, 1, -1, 2} {
			sub := s.subscriptOf(remainder.Add(size.Scale(isl.NewInt(rows))), r.extra)
			if sub.unknown {
				break
			}
			if f := s.fitOf(r, sub, extent); f > d.fits[i] {
				d.quotients[i], d.subs[i], d.fits[i] = quotient.Plus(-rows), sub, f
			}
			if d.fits[i] == fitsAlways || d.fits[i] == fitsUsually && size.Degree() == 0 {
				break
			}
		}
		switch {
		case d.fits[i] != fitsAlways && remainder.Mentions(isAtom):
			d.subs[i].unknown = true // the range of data is a bound, which nothing should be assumed about
			continue
		case d.fits[i] == fitsNever:
			return nil
		case d.fits[i] == fitsAlways:
			d.proved++
		}
		d.worst = min(d.worst, d.fits[i])
	}
	return d
}

// hasMovingRows reports whether there is a division, and some reference goes from row to row in it.
func (d *division) hasMovingRows() bool {
	return d != nil && slices.ContainsFunc(d.quotients, func(q poly.Poly) bool { return q.Mentions(varies) })
}

// divideOffset is polynomial division. By a constant, it lets a coefficient such as size - 1 leave -1.
func divideOffset(offset, size poly.Poly) (quotient, remainder poly.Poly) {
	if size.Degree() > 0 {
		return offset.DivMod(size)
	}
	n := size.Constant()
	slack := n.FloorDiv(isl.NewInt(8))
	quotient = offset.MapCoeffs(func(c isl.Int) isl.Int {
		rows := c.Abs().Add(slack).FloorDiv(n)
		return rows.Mul(isl.NewInt(int64(c.Sign())))
	})
	return quotient, offset.Sub(quotient.Scale(n))
}

// subscriptOf returns the range of a polynomial, whose atoms may take any of their values,
// stretched by some cells.
func (s *shaper) subscriptOf(p poly.Poly, extra int64) subscript {
	known, ok := s.affine(p.Filter(func(t poly.Term) bool { return !t.Mentions(isAtom) }))
	sub := subscript{low: known, high: known.Plus(extra), unknown: !ok}
	for _, t := range p.Terms() {
		if !t.Mentions(isAtom) {
			continue
		}
		if len(t.Vars) > 1 {
			return subscript{unknown: true}
		}
		low, high, ok := atomRange(s.atoms[t.Vars[0].Index])
		if t.Coeff.Sign() < 0 {
			low, high = high, low
		}
		sub.low, sub.high = sub.low.Add(isl.Const(low).ScaleInt(t.Coeff)), sub.high.Add(isl.Const(high).ScaleInt(t.Coeff))
		sub.unknown = sub.unknown || !ok
	}
	return sub
}

// outside returns the iterations of a reference in which a subscript leaves its dimension.
func (s *shaper) outside(r *reference, sub subscript, extent isl.Aff) isl.Set {
	return s.sv.Union(r.within.Where(sub.low.LT(isl.Const(0))), r.within.Where(sub.high.GE(extent)))
}

func (r *reference) key(sub subscript, extent isl.Aff) (fitKey, bool) {
	return fitKey{r.domain, sub.low.String() + ".." + sub.high.String(), extent.String()}, r.where.IsZero()
}

func (s *shaper) fitOf(r *reference, sub subscript, extent isl.Aff) fit {
	const notTiny = 3
	key, shared := r.key(sub, extent)
	if f, ok := s.fits[key]; ok && shared {
		return f
	}
	sv, f := s.sv, fitsAlways
	if bad := s.outside(r, sub, extent); !sv.IsEmpty(bad) {
		good := sv.Subtract(sv.Params(r.within), sv.Params(bad))
		var sizes []isl.Constraint
		for _, name := range good.Space().Params() {
			// A parameter that only shifts the subscript, as in [j + d], may well be zero or negative.
			if p := isl.Param(name); s.byName[name].high > 1 && (r.within.Involves(p) || extent.Involves(p)) {
				sizes = append(sizes, p.GE(isl.Const(notTiny)))
			} else {
				sizes = append(sizes, p.GE(isl.Const(0)))
			}
			if p := isl.Param(name); sub.low.Coeff(p).Sign() < 0 && !extent.Involves(p) {
				sizes = append(sizes, p.GE(isl.Const(1)))
			}
		}
		switch {
		case !sv.IsEmpty(good.Where(sizes...)):
			f = fitsUsually
		case !sv.IsEmpty(good):
			f = fitsRarely
		default:
			f = fitsNever
		}
	}
	if shared {
		s.fits[key] = f
	}
	return f
}

func (s *shaper) adopt(d *division) {
	s.array.sizes = slices.Insert(s.array.sizes, 0, d.extent)
	if n, ok := d.size.Constant().Int64(); ok && d.size.Degree() == 0 && n < 1<<31 && s.row < 1<<31 {
		s.row *= n
	} else {
		s.row = 0
	}
	assumed := map[fitKey]bool{}
	for i, r := range s.refs {
		if r.wild = d.subs[i].unknown; r.wild {
			continue
		}
		r.rest, r.extra, r.inner = d.quotients[i], 0, slices.Insert(r.inner, 0, d.subs[i])
		if key, shared := r.key(d.subs[i], d.extent); d.fits[i] != fitsAlways && (!shared || !assumed[key]) {
			assumed[key] = assumed[key] || shared
			s.exclude(exclusion{
				kind: kindInBounds, subject: s.array.name, at: r.in,
				bad: &domain{set: s.outside(r, d.subs[i], d.extent)}, of: &domain{set: r.within},
			})
		}
	}
}

// finish gives a reference its outermost subscript, and adds it to its access.
func (s *shaper) finish(r *reference) {
	subs := slices.Insert(r.inner, 0, s.subscriptOf(r.rest, r.extra))
	if r.wild {
		subs = []subscript{{unknown: true}}
		for _, size := range s.array.sizes {
			subs = append(subs, subscript{high: size.Plus(-1)})
			if !size.IsConstant() {
				s.exclude(exclusion{
					kind: kindInBounds, subject: s.array.name, at: r.in,
					bad: &domain{set: r.within.Where(size.LT(isl.Const(1)))}, of: &domain{set: r.within},
				})
			}
		}
	}
	r.sure = r.sure && !subs[0].unknown && !r.address.mentions(isAtom)
	r.exact = r.exact && r.sure && s.accessBytes(r.typ) == s.array.cellBytes
	if size := s.objectSize(s.array.base); subs[0].unknown && size > 0 && s.row > 0 && s.array.offset.IsZero() {
		subs[0] = subscript{high: isl.Const((size - 1) / s.row)}
	}
	r.parts = append(r.parts, part{r.where, subs})
}
