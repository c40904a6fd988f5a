package experiment

import (
	"encoding/binary"
	"math"
	"math/big"
	"slices"
	"strconv"

	"github.com/jscop/jscop/ir"
)

// A number is the form of a value in memory, with its low byte first: an integer, or a float with
// so many bits of exponent. Floats are read and written through their top 64 bits.
type number struct {
	bytes    int64
	exponent uint
}

var exponentBits = map[string]uint{"half": 5, "bfloat": 8, "float": 8, "double": 11, "x86_fp80": 15, "fp128": 15}

func numberOf(layout *ir.Layout, t *ir.Type) number {
	return number{layout.StoreSize(t), exponentBits[t.String()]}
}

func (n number) isFloat() bool { return n.exponent > 0 }

// extendedBytes is the size of x87's format, the one that stores the leading 1.
const extendedBytes = 10

// top returns the value's highest bytes, as the highest of a word.
func (n number) top(cell []byte) uint64 {
	var word [8]byte
	copy(word[max(8-n.bytes, 0):], cell[max(n.bytes-8, 0):n.bytes])
	return binary.LittleEndian.Uint64(word[:])
}

// putFloat stores a normal value, rounded towards zero.
func (n number) putFloat(cell []byte, value float64) {
	fraction, exponent := math.Frexp(math.Abs(value))
	mantissa := math.Float64bits(fraction) << 12
	if n.bytes == extendedBytes {
		mantissa = 1<<63 | mantissa>>1
	}
	biased := uint64(max(exponent-2+1<<(n.exponent-1), 1))
	var word [8]byte
	binary.LittleEndian.PutUint64(word[:], math.Float64bits(value)&(1<<63)|biased<<(63-n.exponent)|mantissa>>(1+n.exponent))
	copy(cell[max(n.bytes-8, 0):n.bytes], word[max(8-n.bytes, 0):])
}

func (n number) putInteger(cell []byte, value int64) {
	for i := range n.bytes {
		cell[i] = byte(value >> min(8*i, 63))
	}
}

// biased returns a float's exponent field.
func (n number) biased(word uint64) int { return int(word << 1 >> (64 - n.exponent)) }

// isOrdinary reports whether a value is an integer, a zero or a normal float.
func (n number) isOrdinary(cell []byte) bool {
	word := n.top(cell)
	return !n.isFloat() || word<<1 == 0 || n.biased(word) != 0 && n.biased(word) != 1<<n.exponent-1
}

// float returns the value of a float, and 0 for an integer.
func (n number) float(cell []byte) float64 {
	if !n.isFloat() {
		return 0
	}
	word := n.top(cell)
	biased, mantissa := n.biased(word), word<<(1+n.exponent)
	if n.bytes == extendedBytes {
		mantissa <<= 1
	}
	value := math.Ldexp(float64(min(biased, 1))+float64(mantissa)/(1<<64), max(biased, 1)+1-1<<(n.exponent-1))
	if biased == 1<<n.exponent-1 && mantissa != 0 {
		return math.NaN()
	} else if biased == 1<<n.exponent-1 {
		value = math.Inf(1)
	}
	return math.Copysign(value, float64(int64(word)|1))
}

func (n number) format(cell []byte) string {
	if n.isFloat() && n.bytes <= 4 {
		return strconv.FormatFloat(n.float(cell), 'g', -1, 32)
	} else if n.isFloat() {
		return strconv.FormatFloat(n.float(cell), 'g', -1, 64)
	}
	highFirst := slices.Clone(cell[:n.bytes])
	slices.Reverse(highFirst)
	value := new(big.Int).SetBytes(highFirst)
	if int64(n.top(cell)) < 0 {
		value.Sub(value, new(big.Int).Lsh(big.NewInt(1), uint(8*n.bytes)))
	}
	return value.String()
}
