// Package num is exact integer arithmetic on machine words, and the meter that bounds all work.
//
// A number is one int64. A magnitude below 2^62 is the value itself. A magnitude of 2^62 + k names
// the k-th big integer that an Arith has seen, and carries that number's sign. Each big value has
// one name, so the machine's own ==, negation and comparison with a small number are right for
// every N, and rows are flat memory that the collector never scans. Only arithmetic must go through
// the Arith, which takes the slow path for just those entries that need it. Algorithms are
// therefore written once, and never start over after an overflow.
package num

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
)

// N is an integer of any size. A big one has meaning only with the Arith that made it.
type N int64

const firstBig = 1 << 62

// IsSmall reports whether int64(x) is the value of x.
func (x N) IsSmall() bool { return uint64(x+firstBig-1) < 2*firstBig-1 }

// Abs returns the absolute value of x.
func (x N) Abs() N { return max(x, -x) }

// Sign returns -1, 0 or 1.
func (x N) Sign() N { return N(cmp.Compare(x, 0)) }

// Exhausted is the panic value that ends a computation whose steps have run out.
type Exhausted struct{}

// Arith holds the big numbers, scratch rows and remaining steps of one computation.
type Arith struct {
	Steps          int64 // that may still be taken; a step is about one operation on a short row
	held, mostHeld int   // words in all Holdings, now and at most
	bigs           bigTable
	stack          []N
	top            int

	x, y, sum, term big.Int
	wide            []big.Int // a row in the middle of an operation
}

// Reset forgets all big numbers and scratch rows, and allows the given number of steps.
func (a *Arith) Reset(steps int64) {
	a.Steps, a.top, a.held, a.mostHeld = steps, 0, 0, freeWords
	a.bigs.reset()
}

// Charge takes steps from the allowance, and panics with Exhausted if there were too few.
func (a *Arith) Charge(steps int) {
	if a.Steps -= int64(steps); a.Steps < 0 {
		panic(Exhausted{})
	}
}

// A Holding is the number of words in a scratch object that have been accounted for.
type Holding int

const (
	freeWords    = 1 << 16 // that a computation may hold without paying
	stepsPerWord = 2
)

// Hold notes that an object now has the given size, or 0 if it is free. Copying is cheap, but a deep
// search keeps its copies. Each new peak of their sum is charged, so the budget bounds memory too.
func (a *Arith) Hold(h *Holding, words int) {
	a.held += words - int(*h)
	*h = Holding(words)
	if excess := a.held - a.mostHeld; excess > 0 {
		a.mostHeld = a.held
		a.Charge(stepsPerWord * excess)
	}
}

// Mark returns the state of the scratch stack, for Release.
func (a *Arith) Mark() int { return a.top }

// Release frees the scratch rows taken since mark.
func (a *Arith) Release(mark int) { a.top = mark }

// Scratch returns n zeros, which are valid until an earlier mark is released.
func (a *Arith) Scratch(n int) Row {
	if a.top+n > len(a.stack) {
		a.stack = make([]N, 2*(a.top+n)+256) // rows in use keep the old stack alive
	}
	row := a.stack[a.top : a.top+n : a.top+n]
	a.top += n
	clear(row)
	return row
}

// ScratchCopy returns a scratch copy of row, padded with zeros to n entries.
func (a *Arith) ScratchCopy(row Row, n int) Row {
	result := a.Scratch(n)
	copy(result, row)
	return result
}

// Add returns x + y.
func (a *Arith) Add(x, y N) N {
	if uint64((x+1<<60)|(y+1<<60)) < 1<<61 {
		return x + y
	}
	return a.MulAdd(1, x, 1, y)
}

// Mul returns x * y.
func (a *Arith) Mul(x, y N) N {
	if uint64((x+1<<30)|(y+1<<30)) < 1<<31 {
		return x * y
	}
	return a.MulAdd(x, y, 0, 0)
}

// product returns x*y if that is small.
func product(x, y N) (N, bool) {
	high, low := bits.Mul64(uint64(x.Abs()), uint64(y.Abs()))
	return x * y, high == 0 && low < firstBig // a big factor passes only beside a zero
}

// MulAdd returns p*x + q*y.
func (a *Arith) MulAdd(p, x, q, y N) N {
	px, ok1 := product(p, x)
	qy, ok2 := product(q, y)
	if ok1 && ok2 && (px + qy).IsSmall() {
		return px + qy
	}
	return a.FromBig(a.bigMulAdd(p, x, q, y))
}

func (a *Arith) bigMulAdd(p, x, q, y N) *big.Int {
	a.sum.Mul(a.load(&a.x, p), a.load(&a.y, x))
	if q != 0 && y != 0 {
		a.sum.Add(&a.sum, a.term.Mul(a.load(&a.x, q), a.load(&a.y, y)))
	}
	return &a.sum
}

// CmpProducts compares p*x with q*y.
func (a *Arith) CmpProducts(p, x, q, y N) int {
	px, ok1 := product(p, x)
	qy, ok2 := product(q, y)
	if ok1 && ok2 {
		return cmp.Compare(px, qy)
	}
	return a.bigMulAdd(p, x, -q, y).Sign()
}

// Less reports whether x < y.
func (a *Arith) Less(x, y N) bool {
	if x.IsSmall() || y.IsSmall() {
		return x < y
	}
	return a.load(&a.x, x).Cmp(a.load(&a.y, y)) < 0
}

// FloorDiv returns x/d rounded down, for d > 0.
func (a *Arith) FloorDiv(x, d N) N {
	if !x.IsSmall() || !d.IsSmall() {
		a.sum.DivMod(a.load(&a.x, x), a.load(&a.y, d), &a.term)
		return a.FromBig(&a.sum)
	}
	return x/d + (x%d)>>63
}

// CeilDiv returns x/d rounded up, for d > 0.
func (a *Arith) CeilDiv(x, d N) N { return -a.FloorDiv(-x, d) }

// RoundDiv returns the q for which x - q*d lies in (-d/2, d/2], for d > 0.
func (a *Arith) RoundDiv(x, d N) N {
	return a.CeilDiv(a.Add(x, -a.FloorDiv(d, 2)), d)
}

// Mod returns the remainder of x in [0, d), for d > 0.
func (a *Arith) Mod(x, d N) N {
	if !x.IsSmall() || !d.IsSmall() {
		a.sum.DivMod(a.load(&a.x, x), a.load(&a.y, d), &a.term)
		return a.FromBig(&a.term)
	}
	r := x % d
	return r + d&(r>>63)
}

// GCD returns the greatest common divisor, which is never negative.
func (a *Arith) GCD(x, y N) N {
	x, y = x.Abs(), y.Abs()
	switch {
	case x == 1 || y == 1:
		return 1
	case x == 0 || x == y:
		return y
	case x|y >= firstBig:
		a.Charge(gcdSteps)
		return a.FromBig(a.sum.GCD(nil, nil, a.load(&a.x, x), a.load(&a.y, y)))
	}
	if y == 0 {
		return x
	}
	return N(oddGCD(oddGCD(0, uint64(y)), uint64(x))) << bits.TrailingZeros64(uint64(x|y))
}

// Inverse returns the y in [0, d) for which x*y mod d is 1, or 0 if there is none.
func (a *Arith) Inverse(x, d N) N {
	r, nextR, y, nextY := d, a.Mod(x, d), N(0), N(1)
	for nextR != 0 {
		q := a.FloorDiv(r, nextR)
		r, nextR = nextR, a.MulAdd(1, r, -q, nextR)
		y, nextY = nextY, a.MulAdd(1, y, -q, nextY)
	}
	if r != 1 {
		return 0
	}
	return a.Mod(y, d)
}

// Ratio returns x/d as a float, for d > 0.
func (a *Arith) Ratio(x, d N) float64 {
	top, up := a.approximate(x)
	bottom, down := a.approximate(d)
	return math.Ldexp(top/bottom, up-down)
}

// approximate returns x as about mantissa * 2^exponent.
func (a *Arith) approximate(x N) (mantissa float64, exponent int) {
	if x.IsSmall() {
		return float64(x), 0
	}
	exponent = a.load(&a.x, x).BitLen() - 62
	return float64(a.x.Rsh(&a.x, uint(exponent)).Int64()), exponent
}

// FromFloat returns the value of a finite float that is an integer.
func (a *Arith) FromFloat(f float64) N {
	if -firstBig < f && f < firstBig {
		return N(f)
	}
	z, _ := big.NewFloat(f).Int(&a.sum)
	return a.FromBig(z)
}
