package isl

import (
	"cmp"
	"math"
	"math/big"
	"math/bits"
	"strconv"
)

// Int is an immutable integer of any size. The zero value is 0. Compare two of them with Cmp.
type Int struct {
	small int64
	large *big.Int // set only when the value does not fit in an int64; never modified
}

// NewInt returns n as an Int.
func NewInt(n int64) Int { return Int{small: n} }

// IntFromBig returns the value of n, which the caller may go on to change.
func IntFromBig(n *big.Int) Int {
	if n.IsInt64() {
		return Int{small: n.Int64()}
	}
	return Int{large: new(big.Int).Set(n)}
}

// adoptBig is IntFromBig for a value that nobody else holds.
func adoptBig(n *big.Int) Int {
	if n.IsInt64() {
		return Int{small: n.Int64()}
	}
	return Int{large: n}
}

// Int64 returns the value, and whether it fits.
func (x Int) Int64() (int64, bool) { return x.small, x.large == nil }

// Big returns the value as a new big.Int.
func (x Int) Big() *big.Int {
	if x.large != nil {
		return new(big.Int).Set(x.large)
	}
	return big.NewInt(x.small)
}

// bigView returns the value as a big.Int that must not be changed.
func (x Int) bigView() *big.Int {
	if x.large != nil {
		return x.large
	}
	return big.NewInt(x.small)
}

// Add returns x + y.
func (x Int) Add(y Int) Int {
	if sum := x.small + y.small; x.large == nil && y.large == nil && (sum^x.small)&(sum^y.small) >= 0 {
		return Int{small: sum}
	}
	return adoptBig(new(big.Int).Add(x.bigView(), y.bigView()))
}

// Sub returns x - y.
func (x Int) Sub(y Int) Int {
	if diff := x.small - y.small; x.large == nil && y.large == nil && (x.small^y.small)&(diff^x.small) >= 0 {
		return Int{small: diff}
	}
	return adoptBig(new(big.Int).Sub(x.bigView(), y.bigView()))
}

// Mul returns x * y.
func (x Int) Mul(y Int) Int {
	if x.large == nil && y.large == nil {
		if high, low := bits.Mul64(x.magnitude(), y.magnitude()); high == 0 && low <= math.MaxInt64 {
			return Int{small: x.small * y.small}
		}
	}
	return adoptBig(new(big.Int).Mul(x.bigView(), y.bigView()))
}

// magnitude is the absolute value of a small Int.
func (x Int) magnitude() uint64 {
	if x.small < 0 {
		return -uint64(x.small)
	}
	return uint64(x.small)
}

// Neg returns -x.
func (x Int) Neg() Int { return Int{}.Sub(x) }

// Abs returns the absolute value of x.
func (x Int) Abs() Int {
	if x.Sign() < 0 {
		return x.Neg()
	}
	return x
}

// FloorDiv returns x/y rounded down. It panics if y is 0.
func (x Int) FloorDiv(y Int) Int {
	if x.large == nil && y.large == nil && x.small != math.MinInt64 {
		quotient, remainder := x.small/y.small, x.small%y.small
		if remainder != 0 && (remainder < 0) != (y.small < 0) {
			quotient--
		}
		return Int{small: quotient}
	}
	quotient, _ := new(big.Int).Divide(x.bigView(), y.bigView(), new(big.Int), big.Floor)
	return adoptBig(quotient)
}

// CeilDiv returns x/y rounded up. It panics if y is 0.
func (x Int) CeilDiv(y Int) Int { return x.Neg().FloorDiv(y).Neg() }

// Mod returns x - y*floor(x/y), which has the sign of y. It panics if y is 0.
func (x Int) Mod(y Int) Int { return x.Sub(x.FloorDiv(y).Mul(y)) }

// GCD returns the greatest common divisor, which is never negative. The GCD of 0 and 0 is 0.
func (x Int) GCD(y Int) Int {
	if x.large == nil && y.large == nil {
		a, b := x.magnitude(), y.magnitude()
		for b != 0 {
			a, b = b, a%b
		}
		if a <= math.MaxInt64 {
			return Int{small: int64(a)}
		}
	}
	return adoptBig(new(big.Int).GCD(nil, nil, x.bigView(), y.bigView()))
}

// LCM returns the least common multiple, which is never negative.
func (x Int) LCM(y Int) Int {
	if x.IsZero() {
		return x
	}
	return x.FloorDiv(x.GCD(y)).Mul(y).Abs()
}

// Cmp returns -1, 0 or +1 as x is less than, equal to or greater than y.
func (x Int) Cmp(y Int) int {
	if x.large == nil && y.large == nil {
		return cmp.Compare(x.small, y.small)
	}
	return x.bigView().Cmp(y.bigView())
}

// Equal reports whether x and y are the same number.
func (x Int) Equal(y Int) bool { return x.Cmp(y) == 0 }

// Sign returns -1, 0 or +1.
func (x Int) Sign() int {
	if x.large != nil {
		return x.large.Sign()
	}
	return cmp.Compare(x.small, 0)
}

// IsZero reports whether x is 0.
func (x Int) IsZero() bool { return x.Is(0) }

// Is reports whether x is n.
func (x Int) Is(n int64) bool { return x.large == nil && x.small == n }

// String returns x in decimal.
func (x Int) String() string { return string(x.appendTo(nil)) }

func (x Int) appendTo(text []byte) []byte {
	if x.large != nil {
		return x.large.Append(text, 10)
	}
	return strconv.AppendInt(text, x.small, 10)
}
