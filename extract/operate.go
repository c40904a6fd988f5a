package extract

// How each instruction acts on the descriptions of value.go. Every function here returns the zero
// value if it cannot describe the result.

import (
	"math/bits"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// wideMask is the width from which a mask of low bits is taken for a conversion, not a remainder.
const wideMask = 31

var arithmetic = map[ir.Op]func(p, q poly.Poly) poly.Poly{
	ir.OpAdd: poly.Poly.Add, ir.OpSub: poly.Poly.Sub, ir.OpMul: poly.Poly.Mul,
}

func (m *modeler) operate(in *ir.Instr) value {
	switch in.Op {
	case ir.OpPhi:
		return m.phiValue(in)
	case ir.OpGEP:
		return m.elementAddress(in)
	case ir.OpBitCast:
		if in.Typ.IsPointer() {
			return m.operand(in, 0)
		}
	case ir.OpAdd, ir.OpSub, ir.OpMul:
		if p, q := pointerBehind(in.Args[0]), pointerBehind(in.Args[1]); in.Op == ir.OpSub && p != nil && q != nil {
			return m.distance(m.valueAt(p, in.Block), m.valueAt(q, in.Block))
		}
		return keepExact(m.combine(m.operand(in, 0), m.operand(in, 1), arithmetic[in.Op]), in.Flags.Has(ir.NSW))
	case ir.OpAnd, ir.OpOr, ir.OpXor:
		return m.bitwise(in)
	case ir.OpShl:
		if k, ok := shiftCount(in); ok && in.Flags.Has(ir.NSW) {
			return m.operand(in, 0).scale(power(k))
		} else if ok { // with a shift back, this is how LLVM spells (int)x
			return keepExact(reduce(m.operand(in, 0), in.Typ.Bits-k).scale(power(k)), false)
		}
	case ir.OpLShr, ir.OpAShr, ir.OpUDiv, ir.OpSDiv, ir.OpURem, ir.OpSRem:
		return m.divide(in)
	case ir.OpTrunc:
		if in.Flags.Has(ir.NSW) {
			return m.operand(in, 0)
		}
		return keepExact(reduce(m.lowBits(in.Args[0], in.Typ.Bits, in.Block, maxTerms), in.Typ.Bits), false)
	case ir.OpSExt, ir.OpZExt:
		return m.extend(in)
	case ir.OpFreeze:
		if in.Typ.IsInt() { // an atom could be poison, which its frozen self is not
			return keepExact(withoutAtoms(m.operand(in, 0)), false)
		}
	case ir.OpSelect:
		return m.selectValue(m.conditionAt(in.Args[0], in.Block), m.operand(in, 1), m.operand(in, 2))
	case ir.OpCall:
		return m.intrinsicValue(in)
	}
	return value{}
}

func keepExact(v value, keep bool) value {
	v.exact = v.exact && keep
	return v
}

func withoutAtoms(v value) value {
	if v.mentions(isAtom) {
		return value{}
	}
	return v
}

// pointerBehind returns the pointer that v is the address of, or nil.
func pointerBehind(v ir.Value) ir.Value {
	if in, ok := v.(*ir.Instr); ok && in.Op == ir.OpPtrToInt && in.Typ == ir.I64 {
		return in.Args[0]
	}
	return nil
}

// distance returns p - q in bytes.
func (m *modeler) distance(p, q value) value {
	difference := keepExact(m.combine(p, q, poly.Poly.Sub), false)
	difference.base = nil
	switch {
	case p.base == q.base:
		return difference
	case m.isInvariant(p.base) && m.isInvariant(q.base):
		return m.combine(difference, exactly(poly.Of(m.distanceParameter(p.base, q.base))), poly.Poly.Add)
	}
	return value{}
}

func (m *modeler) elementAddress(in *ir.Instr) value {
	constant, terms, ok := m.layout.Offset(in)
	if !ok {
		return value{}
	}
	start := m.operand(in, 0)
	address := m.combine(start, exactly(poly.Const(constant)), poly.Poly.Add)
	for _, t := range terms {
		if !isIndexType(t.Index.Type()) {
			return value{}
		}
		index := m.valueAt(t.Index, in.Block)
		if width := t.Index.Type().Bits; width < 64 {
			if index = m.signed(index, width, in); !index.known() {
				index = m.atom(t.Index)
			}
		}
		address = m.combine(address, index.scale(isl.NewInt(t.Stride)), poly.Poly.Add)
		m.noteStride(start.base, t.Stride)
	}
	address.exact = start.exact && in.Flags.Has(ir.InBounds)
	return address
}

func shiftCount(in *ir.Instr) (int, bool) {
	k, ok := ir.IntValue(in.Args[1])
	return int(k), ok && 0 <= k && k < int64(in.Typ.Bits)
}

// lowBits describes v modulo 2^width. It sees through the extensions that C puts around
// arithmetic on narrow types, which then need nothing.
func (m *modeler) lowBits(v ir.Value, width int, from *ir.Block, effort int) value {
	if in, ok := v.(*ir.Instr); ok && effort > 0 && m.inside(in) && m.flow.LoopOf(in.Block) == m.flow.LoopOf(from) {
		switch {
		case (in.Op == ir.OpSExt || in.Op == ir.OpZExt) && in.Args[0].Type().Bits >= width:
			return m.lowBits(in.Args[0], width, from, effort-1)
		case in.Op == ir.OpAdd || in.Op == ir.OpSub:
			x, y := m.lowBits(in.Args[0], width, from, effort/2), m.lowBits(in.Args[1], width, from, effort/2)
			return m.combine(x, y, arithmetic[in.Op])
		}
	}
	if !isIndexType(v.Type()) {
		return value{}
	}
	return m.valueAt(v, from)
}

func (m *modeler) extend(in *ir.Instr) value {
	width := in.Args[0].Type().Bits
	if width == 1 {
		one := int64(1)
		if in.Op == ir.OpSExt {
			one = -1
		}
		return m.selectValue(m.conditionAt(in.Args[0], in.Block), exactly(poly.Const(one)), exactly(poly.Const(0)))
	}
	v := m.operand(in, 0)
	if in.Op == ir.OpSExt || in.Flags.Has(ir.NonNeg) {
		return m.signed(v, width, in)
	}
	v = m.unsigned(v, width, in)
	v.exact = true
	return v
}

// bitwise describes and, or and xor with a constant, from x|c = x + c - (x&c) and x^c = x + c - 2(x&c).
func (m *modeler) bitwise(in *ir.Instr) value {
	if in.Op == ir.OpOr && in.Flags.Has(ir.Disjoint) {
		return m.combine(m.operand(in, 0), m.operand(in, 1), poly.Poly.Add)
	}
	variable := 0
	mask, ok := ir.IntValue(in.Args[1])
	if !ok {
		variable = 1
		if mask, ok = ir.IntValue(in.Args[0]); !ok {
			return value{}
		}
	}
	x := m.operand(in, variable)
	masked := m.mask(x, mask, in)
	if in.Op == ir.OpAnd {
		return masked
	}
	times := isl.NewInt(1)
	if in.Op == ir.OpXor {
		times = isl.NewInt(2)
	}
	return m.combine(x, masked, func(p, q poly.Poly) poly.Poly { return p.Plus(mask).Sub(q.Scale(times)) })
}

// mask describes x & mask. A run of ones from bit a up to bit b keeps x mod 2^b - x mod 2^a.
func (m *modeler) mask(x value, mask int64, at *ir.Instr) value {
	top := bits.Len64(uint64(mask))
	if mask > 0 && top >= wideMask {
		x = requireRange(reduce(x, top), isl.Int{}, power(top), at)
	}
	masked := x.transform(func(p poly.Poly) (sum poly.Poly, ok bool) {
		for rest := uint64(mask); rest != 0; {
			low := bits.TrailingZeros64(rest)
			high := low + bits.TrailingZeros64(^(rest >> low))
			above, okAbove := p, true
			if high < top || top < wideMask {
				above, okAbove = m.modulo(p, power(high))
			}
			below, okBelow := m.modulo(p, power(low))
			if sum = sum.Add(above).Sub(below); !okAbove || !okBelow || countFloors(sum) > maxFloors {
				return sum, false
			}
			rest = rest >> high << high
		}
		return sum, true
	})
	masked.exact = mask >= 0 || x.exact
	return masked
}

// divisor returns the positive constant that a division, remainder or right shift divides by.
func divisor(in *ir.Instr) (isl.Int, bool) {
	if in.Op == ir.OpLShr || in.Op == ir.OpAShr {
		k, ok := shiftCount(in)
		return power(k), ok && k > 0
	}
	d, ok := ir.IntValue(in.Args[1])
	return isl.NewInt(d), ok && d > 1
}

func (m *modeler) divide(in *ir.Instr) value {
	d, ok := divisor(in)
	if !ok {
		return m.wrapAround(in)
	}
	x := m.operand(in, 0)
	towardZero := in.Op == ir.OpSDiv || in.Op == ir.OpSRem
	if towardZero || in.Op == ir.OpAShr {
		x = m.signed(x, in.Typ.Bits, in)
	} else {
		x = m.unsigned(x, in.Typ.Bits, in)
	}
	x.exact = true
	down := func(p poly.Poly) (poly.Poly, bool) { return m.floor(p, d) }
	if in.Op == ir.OpSRem || in.Op == ir.OpURem {
		down = func(p poly.Poly) (poly.Poly, bool) { return m.modulo(p, d) }
	}
	switch {
	case !towardZero || in.Flags.Has(ir.Exact):
		return x.transform(down)
	case !x.mentions(varies) || m.isUsuallyPositive(x, in):
		return requireNonNegative(x, 1, isl.Int{}, in).transform(down)
	}
	minusOne := isl.NewInt(-1)
	return m.selectValue(m.atLeast(x, 0, in), x.transform(down), x.scale(minusOne).transform(down).scale(minusOne))
}

// wrapAround describes x % n for a parameter n if, as in a periodic subscript, x is plainly less than 3n.
func (m *modeler) wrapAround(in *ir.Instr) value {
	const notTiny, maxTurns = 16, 2
	d := m.domainOf(in)
	if in.Op != ir.OpSRem && in.Op != ir.OpURem || d == nil {
		return value{}
	}
	x, n := m.signed(m.operand(in, 0), in.Typ.Bits, in), m.signed(m.operand(in, 1), in.Typ.Bits, in)
	if !x.known() || !n.known() || x.mentions(isAtom) || n.mentions(varies) {
		return value{}
	}
	rest, large := requireNonNegative(x, 1, isl.Int{}, in), m.atLeast(n, notTiny, in)
	for less, turns := x, 0; turns < maxTurns; turns++ {
		less = m.combine(less, n, poly.Poly.Sub)
		rest = m.selectValue(m.atLeast(less, 0, in), less, rest)
		slack := m.combine(n, less, poly.Poly.Sub)
		fits := m.and(m.atLeast(x, 0, in), m.atLeast(slack, 1, in), in)
		if fits.obstacle != nil || large.obstacle != nil {
			break
		}
		if m.sv.IsSubset(m.both(d.set, large.holds), fits.holds) {
			rest.needs = mergeNeeds(rest.needs, requireNonNegative(slack, 1, isl.NewInt(-1), in).needs)
			return rest
		}
	}
	return value{}
}

// isUsuallyPositive reports whether a value can be negative only if a parameter is, which is rare
// enough to be assumed away.
func (m *modeler) isUsuallyPositive(v value, at *ir.Instr) bool {
	d, positive := m.domainOf(at), m.atLeast(v, 0, at)
	if d == nil || positive.obstacle != nil {
		return false
	}
	negative := m.sv.Subtract(d.set, positive.holds)
	for _, name := range negative.Space().Params() {
		negative = negative.Where(isl.Param(name).GE(isl.Const(0)))
	}
	return m.sv.IsEmpty(negative)
}

// reduce brings each coefficient as close to zero as it gets modulo 2^width.
func reduce(v value, width int) value {
	half := power(width - 1)
	return v.transform(func(p poly.Poly) (poly.Poly, bool) {
		return p.MapCoeffs(func(c isl.Int) isl.Int { return c.Add(half).Mod(power(width)).Sub(half) }), true
	})
}

func (m *modeler) selectValue(c condition, then, otherwise value) value {
	if c.obstacle != nil {
		return value{}
	}
	v := m.choose([]isl.Set{c.holds, m.sv.Complement(c.holds)}, []value{then, otherwise})
	v.needs = mergeNeeds(v.needs, c.needs)
	return v
}

var extremes = map[string]ir.Pred{"smin": ir.SLE, "smax": ir.SGE, "umin": ir.ULE, "umax": ir.UGE}

func (m *modeler) intrinsicValue(in *ir.Instr) value {
	name := in.Intrinsic()
	if pred, ok := extremes[name]; ok {
		return m.selectValue(m.compare(pred, in.Args[0], in.Args[1], in), m.operand(in, 0), m.operand(in, 1))
	}
	switch name {
	case "abs":
		x := m.signed(m.operand(in, 0), in.Typ.Bits, in)
		return keepExact(m.selectValue(m.atLeast(x, 0, in), x, x.scale(isl.NewInt(-1))), false)
	case "usub.sat":
		difference := keepExact(m.combine(m.operand(in, 0), m.operand(in, 1), poly.Poly.Sub), false)
		return m.selectValue(m.compare(ir.UGE, in.Args[0], in.Args[1], in), difference, exactly(poly.Const(0)))
	}
	return value{}
}

// atomRange returns bounds of an atom's signed value, if they are much tighter than its type's.
func atomRange(v ir.Value) (low, high int64, ok bool) {
	const smallBits = 16
	width := v.Type().Bits
	if in, isInstr := v.(*ir.Instr); isInstr {
		var c int64
		if in.Op.IsBinary() {
			c, _ = ir.IntValue(in.Args[1])
		}
		small := 0 < c && c <= 1<<smallBits
		switch {
		case in.Op == ir.OpAnd && small:
			return 0, c, true
		case in.Op == ir.OpURem && small:
			return 0, c - 1, true
		case in.Op == ir.OpSRem && small:
			return 1 - c, c - 1, true
		case in.Op == ir.OpLShr && small && c < int64(width) && int64(width)-c <= smallBits:
			return 0, 1<<(int64(width)-c) - 1, true
		case in.Op == ir.OpLShr || in.Op == ir.OpAShr:
			if low, high, ok := atomRange(in.Args[0]); ok && small && low >= 0 {
				return low >> c, high >> c, true
			}
		case in.Op == ir.OpZExt:
			if low, high, ok := atomRange(in.Args[0]); ok && low >= 0 {
				return low, high, true
			}
			if from := in.Args[0].Type().Bits; from <= smallBits {
				return 0, 1<<from - 1, true
			}
		}
	}
	if width <= smallBits {
		return -1 << (width - 1), 1<<(width-1) - 1, true
	}
	return 0, 0, false
}
