package num

import (
	"math/big"
	"slices"
)

// bigSteps is the price of reading a big operand. Storing a new big value costs as much per word,
// which bounds the table's memory by the budget.
const bigSteps = 5

// gcdSteps is the price of a greatest common divisor, for each word.
const gcdSteps = 30

// bigTable gives each big magnitude one index. It holds no pointers but its three slices.
type bigTable struct {
	words []big.Word
	ends  []int   // magnitude k is words[ends[k]:ends[k+1]]
	slots []int32 // open addressing; k+1, or 0 if free
}

func (t *bigTable) reset() {
	const keep = 1 << 12
	if len(t.slots) > keep {
		*t = bigTable{}
	} else if len(t.words) > 0 {
		t.words, t.ends = t.words[:0], t.ends[:1]
		clear(t.slots)
	}
}

func (t *bigTable) magnitude(k int) []big.Word { return t.words[t.ends[k]:t.ends[k+1]] }

// slot returns the place where the magnitude is, or belongs.
func (t *bigTable) slot(words []big.Word) *int32 {
	var hash uint64
	for _, w := range words {
		hash = (hash ^ uint64(w)) * 0x9e3779b97f4a7c15
		hash ^= hash >> 32
	}
	for ; ; hash++ {
		slot := &t.slots[hash&uint64(len(t.slots)-1)]
		if *slot == 0 || slices.Equal(t.magnitude(int(*slot-1)), words) {
			return slot
		}
	}
}

func (t *bigTable) intern(words []big.Word) int {
	if t.ends == nil {
		t.ends = []int{0}
	}
	count := len(t.ends) - 1
	if 2*count >= len(t.slots) {
		t.slots = make([]int32, max(64, 2*len(t.slots)))
		for k := range count {
			*t.slot(t.magnitude(k)) = int32(k + 1)
		}
	}
	slot := t.slot(words)
	if *slot == 0 {
		t.words = append(t.words, words...)
		t.ends = append(t.ends, len(t.words))
		*slot = int32(count + 1)
	}
	return int(*slot - 1)
}

// load sets z to x.
func (a *Arith) load(z *big.Int, x N) *big.Int {
	if x.IsSmall() {
		return z.SetInt64(int64(x))
	}
	words := a.bigs.magnitude(int(x.Abs() - firstBig))
	a.Charge(bigSteps + len(words)*len(words)/32)
	z.SetBits(append(z.Bits()[:0], words...))
	if x < 0 {
		z.Neg(z)
	}
	return z
}

// FromBig returns the value of z.
func (a *Arith) FromBig(z *big.Int) N {
	if z.BitLen() <= 62 {
		return N(z.Int64())
	}
	a.Charge(bigSteps * len(z.Bits()))
	return N(z.Sign()) * (firstBig + N(a.bigs.intern(z.Bits())))
}

// FromInt64 returns the value of n.
func (a *Arith) FromInt64(n int64) N {
	if N(n).IsSmall() {
		return N(n)
	}
	return a.FromBig(a.sum.SetInt64(n))
}

// Big returns x as a new big.Int.
func (a *Arith) Big(x N) *big.Int { return a.load(new(big.Int), x) }

// HasBig reports whether any big number has been made since the last Reset.
func (a *Arith) HasBig() bool { return len(a.bigs.words) > 0 }

// Portable holds the big magnitudes of rows that outlive their Arith.
type Portable []*big.Int

// Export renames the big entries of row so that they refer to p, which it extends.
func (a *Arith) Export(row Row, p Portable) Portable {
	for i, x := range row {
		if !x.IsSmall() {
			row[i] = x.Sign() * (firstBig + N(len(p)))
			p = append(p, a.Big(x.Abs()))
		}
	}
	return p
}

// Import undoes Export, possibly for another Arith.
func (a *Arith) Import(row Row, p Portable) {
	for i, x := range row {
		if !x.IsSmall() {
			row[i] = x.Sign() * a.FromBig(p[x.Abs()-firstBig])
		}
	}
}

func (a *Arith) loadWide(x Row) {
	a.wide = slices.Grow(a.wide[:0], len(x))[:len(x)]
	for i, v := range x {
		a.load(&a.wide[i], v)
	}
}

// wideContent returns the content of the wide row. After the first few entries, a division
// usually shows that the next brings nothing new.
func (a *Arith) wideContent() *big.Int {
	g := a.x.SetInt64(0)
	for i := range a.wide {
		switch v := &a.wide[i]; {
		case v.Sign() == 0:
		case g.Sign() == 0:
			g.Abs(v)
		case g.BitLen() == 1:
			return g
		default:
			a.Charge(bigSteps)
			if a.sum.QuoRem(v, g, &a.term); a.term.Sign() == 0 {
				continue
			}
			if g.IsInt64() && N(g.Int64()).IsSmall() {
				g.SetInt64(int64(a.GCD(N(g.Int64()), N(a.term.Int64()))))
			} else {
				a.Charge(gcdSteps * len(g.Bits()))
				g.Set(a.sum.GCD(nil, nil, g, &a.term))
			}
		}
	}
	return g
}

// storeReduced writes the wide row, divided by its content, to x.
func (a *Arith) storeReduced(x Row) {
	g := a.wideContent()
	for i := range x {
		v := &a.wide[i]
		if g.BitLen() > 1 && v.Sign() != 0 {
			a.Charge(bigSteps)
			v, _ = a.sum.QuoRem(v, g, &a.term)
		}
		x[i] = a.FromBig(v)
	}
}
