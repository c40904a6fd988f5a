package num

import "math/bits"

// Row is a vector of numbers.
type Row []N

// IsZero reports whether every entry is 0.
func (r Row) IsZero() bool {
	for _, x := range r {
		if x != 0 {
			return false
		}
	}
	return true
}

// Last returns the index of the last entry that is not 0, or -1.
func (r Row) Last() int {
	i := len(r) - 1
	for i >= 0 && r[i] == 0 {
		i--
	}
	return i
}

// Negate changes the sign of every entry.
func (r Row) Negate() {
	for i, x := range r {
		r[i] = -x
	}
}

// IsOpposite reports whether r is -s. The rows have the same length.
func (r Row) IsOpposite(s Row) bool {
	for i, x := range r {
		if x != -s[i] {
			return false
		}
	}
	return true
}

// safeBound returns a power of two such that p*x + q*y is small for all x and y in
// [-bound, bound), where factors is |p| or-ed with |q|. It is 0 if the factors are too large.
func safeBound(factors N) N { return 1 << 61 >> bits.Len64(uint64(factors)) }

// Combine sets x to p*x + q*y. The row y is at least as long as x.
func (a *Arith) Combine(p N, x Row, q N, y Row) {
	y = y[:len(x)]
	bound := safeBound(p.Abs() | q.Abs())
	i := 0
	for ; i < len(x) && uint64((x[i]+bound)|(y[i]+bound)) < uint64(2*bound); i++ {
		x[i] = p*x[i] + q*y[i]
	}
	if i < len(x) {
		a.combineWide(p, x[i:], q, y[i:])
	}
}

func (a *Arith) combineWide(p N, x Row, q N, y Row) {
	for i := range x {
		x[i] = a.MulAdd(p, x[i], q, y[i])
	}
}

// AddMul adds q*y to the start of x.
func (a *Arith) AddMul(x Row, q N, y Row) { a.Combine(1, x[:len(y)], q, y) }

// Scale multiplies x by p.
func (a *Arith) Scale(x Row, p N) {
	if p != 1 {
		a.Combine(p, x, 0, x)
	}
}

// Eliminate makes x[column] zero by adding a multiple of y to a positive multiple of x.
func (a *Arith) Eliminate(x, y Row, column int) {
	p, q := y[column], x[column]
	if p < 0 {
		p, q = -p, -q
	}
	if p != 1 {
		g := a.GCD(p, q)
		p, q = a.FloorDiv(p, g), a.FloorDiv(q, g)
	}
	a.Combine(p, x, -q, y)
}

// Content returns the greatest common divisor of the entries, or 0 if all are 0.
func (a *Arith) Content(x Row) N {
	var all N
	for _, v := range x {
		if v == 1 || v == -1 {
			return 1
		}
		all |= v.Abs()
	}
	if all >= firstBig {
		a.loadWide(x)
		return a.FromBig(a.wideContent())
	}
	if all == 0 {
		return 0
	}
	a.Charge(bits.Len64(uint64(all)) / 6) // a divisor takes a round for each bit
	// Factors of two cost no division, and tile sizes have no others.
	var odd uint64
	for i := 0; i < len(x) && odd != 1; i++ {
		if v := uint64(x[i].Abs()); v != 0 {
			odd = oddGCD(odd, v)
		}
	}
	return N(odd) << bits.TrailingZeros64(uint64(all))
}

// oddGCD returns the odd part of the greatest common divisor of v > 0 and g, which is odd or 0.
func oddGCD(g, v uint64) uint64 {
	if g == 0 {
		return v >> bits.TrailingZeros64(v)
	}
	for v %= g; v != 0; {
		v >>= bits.TrailingZeros64(v)
		g, v = min(g, v), max(g, v)-min(g, v)
	}
	return g
}

// Divide divides every entry by d > 0, rounding down.
func (a *Arith) Divide(x Row, d N) {
	for i, v := range x {
		if v != 0 {
			x[i] = a.FloorDiv(v, d)
		}
	}
}

// Reduce divides x by its content.
func (a *Arith) Reduce(x Row) {
	if len(a.bigs.words) > 0 && x.HasBig() {
		a.loadWide(x)
		a.storeReduced(x)
		return
	}
	g := uint64(a.Content(x))
	if g <= 1 {
		return
	}
	// An exact division is a shift, and a product with the inverse modulo 2^64 (by Newton's method).
	shift := bits.TrailingZeros64(g)
	odd := g >> shift
	inverse := odd
	for odd*inverse != 1 {
		inverse *= 2 - odd*inverse
	}
	for i, v := range x {
		x[i] = v >> shift * N(inverse)
	}
}

// CombineFractions adds q*y to x, where both rows start with their positive denominators and q is
// over the denominator of x. The result is in lowest terms, if its denominator would exceed the limit.
func (a *Arith) CombineFractions(x Row, q N, y Row, limit N) {
	p := y[0]
	if len(a.bigs.words) > 0 && (!q.IsSmall() || x.HasBig() || y.HasBig()) {
		a.loadWide(x)
		a.load(&a.x, p)
		a.load(&a.y, q)
		for i := range x {
			a.sum.Mul(&a.x, &a.wide[i])
			if i > 0 && y[i] != 0 {
				a.wide[i].Add(&a.sum, a.term.Mul(&a.y, a.load(&a.wide[i], y[i])))
			} else {
				a.wide[i].Set(&a.sum)
			}
		}
		a.storeReduced(x)
		return
	}
	a.Combine(p, x[1:], q, y[1:])
	if x[0] = a.Mul(x[0], p); x[0] > limit {
		a.Charge(2 + len(x)/4)
		a.Reduce(x)
	}
}

// Dot returns the scalar product of x and the start of y.
func (a *Arith) Dot(x, y Row) N {
	y = y[:len(x)]
	var sum N
	var left, right uint64
	for i, v := range x {
		sum += v * y[i]
		left |= uint64(v.Abs())
		right |= uint64(y[i].Abs())
	}
	if bits.Len64(left)+bits.Len64(right)+bits.Len(uint(len(x))) <= 62 {
		return sum
	}
	sum = 0
	for i, v := range x {
		if v != 0 && y[i] != 0 {
			sum = a.MulAdd(1, sum, v, y[i])
		}
	}
	return sum
}

// HasBig reports whether some entry is not small.
func (r Row) HasBig() bool {
	for _, x := range r {
		if !x.IsSmall() {
			return true
		}
	}
	return false
}
