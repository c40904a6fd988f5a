package frame

// The guard computes in i64, and knows an interval for each value: from the type of a parameter,
// then through each operation. An operation whose interval fits in 64 bits is emitted plainly. Any
// other is emitted with an overflow check, and an overflow takes the fallback. With 32-bit
// parameters, only products of three or more need a check, and the bounds of types fold away.

import (
	"math"
	"slices"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// number is an i64 that lies in [low, high] if the checks so far hold.
type number struct {
	value     ir.Value
	low, high isl.Int
}

var smallest, largest = isl.NewInt(math.MinInt64), isl.NewInt(math.MaxInt64)

func i64(n int64) ir.Value { return ir.Int(ir.I64, n) }

func between(v ir.Value, low, high int64) number { return number{v, isl.NewInt(low), isl.NewInt(high)} }

func constant(n int64) number { return between(i64(n), n, n) }

func hull(v ir.Value, corners ...isl.Int) number {
	return number{v, slices.MinFunc(corners, isl.Int.Cmp), slices.MaxFunc(corners, isl.Int.Cmp)}
}

func (f *Frame) literal(n isl.Int) number {
	small, fits := n.Int64()
	if !fits {
		f.overflowIf(ir.True)
		small = 1
	}
	return constant(small)
}

func (f *Frame) overflowIf(overflow ir.Value) {
	f.require(f.b.Not(overflow), "the guard's arithmetic fits in 64 bits")
}

func (f *Frame) operate(op ir.Op, x, y number, corners ...isl.Int) number {
	result := hull(nil, corners...)
	if result.low.Cmp(smallest) >= 0 && result.high.Cmp(largest) <= 0 {
		result.value = f.b.Binary(op, 0, x.value, y.value)
		return result
	}
	value, overflow := f.b.Checked(op, x.value, y.value)
	f.overflowIf(overflow)
	return between(value, math.MinInt64, math.MaxInt64)
}

// moderate requires that x is no greater than any size in memory, which leaves room for sums of it.
func (f *Frame) moderate(x number) number {
	const limit = 1 << 58
	if x.low.Cmp(isl.NewInt(-limit)) >= 0 && x.high.Cmp(isl.NewInt(limit)) <= 0 {
		return x
	}
	f.overflowIf(f.b.ICmp(ir.UGT, f.b.Add(0, x.value, i64(limit)), i64(2*limit)))
	return between(x.value, -limit, limit)
}

func (f *Frame) add(x, y number) number {
	return f.operate(ir.OpAdd, x, y, x.low.Add(y.low), x.high.Add(y.high))
}

func (f *Frame) mul(x, y number) number {
	product := f.operate(ir.OpMul, x, y, x.low.Mul(y.low), x.low.Mul(y.high), x.high.Mul(y.low), x.high.Mul(y.high))
	if product.low.Equal(smallest) && product.high.Equal(largest) {
		return f.moderate(product)
	}
	return product
}

// extreme returns the lesser of x and y for ir.SLT, and the greater for ir.SGT.
func (f *Frame) extreme(pred ir.Pred, x, y number) number {
	return f.choose(f.b.ICmp(pred, x.value, y.value), x, y)
}

func (f *Frame) choose(cond ir.Value, x, y number) number {
	return hull(f.b.Select(cond, x.value, y.value), x.low, x.high, y.low, y.high)
}

// floorDiv divides by a number that is positive. For negative x, floor(x/d) is ~(~x / d).
func (f *Frame) floorDiv(x, d number) number {
	b := f.b
	sign := b.Binary(ir.OpAShr, 0, x.value, i64(63))
	quotient := b.Binary(ir.OpUDiv, 0, b.Binary(ir.OpXor, 0, x.value, sign), d.value)
	return hull(b.Binary(ir.OpXor, 0, quotient, sign), x.low.FloorDiv(d.low), x.low.FloorDiv(d.high), x.high.FloorDiv(d.low), x.high.FloorDiv(d.high))
}

// affine evaluates an expression over the parameters.
func (f *Frame) affine(a isl.Aff) number {
	key := a.String()
	sum, known := f.guard.values[key]
	if known {
		return sum
	}
	sum = constant(0)
	for _, term := range a.Terms() {
		var v number
		if term.Var.Kind == isl.KindFloor {
			v = f.floorDiv(f.affine(term.Var.Numerator()), f.literal(term.Var.Denominator()))
		} else {
			v = f.param(term.Var.Name)
		}
		sum = f.add(sum, f.mul(v, f.literal(term.Coeff)))
	}
	sum = f.add(sum, f.literal(a.Constant()))
	f.guard.values[key] = sum
	return sum
}

func (f *Frame) polynomial(p extract.Polynomial) number {
	sum := constant(0)
	for _, factors := range p {
		product := constant(1)
		for _, factor := range factors {
			product = f.mul(product, f.affine(factor))
		}
		sum = f.add(sum, product)
	}
	return sum
}

// atLeast tests x >= bound.
func (f *Frame) atLeast(x number, bound isl.Int) ir.Value {
	if always := x.low.Cmp(bound) >= 0; always || x.high.Cmp(bound) < 0 {
		return ir.Bool(always)
	}
	return f.b.ICmp(ir.SGE, x.value, f.literal(bound).value)
}

func (f *Frame) atMost(x number, bound isl.Int) ir.Value {
	if always := x.high.Cmp(bound) <= 0; always || x.low.Cmp(bound) > 0 {
		return ir.Bool(always)
	}
	return f.b.ICmp(ir.SLE, x.value, f.literal(bound).value)
}

// constraint keeps the constant out of the arithmetic, since it may be the limit of a 64-bit type.
func (f *Frame) constraint(c isl.Constraint) ir.Value {
	terms, bound := c.Aff.Sub(isl.ConstInt(c.Aff.Constant())), c.Aff.Constant().Neg()
	test := f.atLeast
	if first := terms.Terms(); len(first) > 0 && first[0].Coeff.Sign() < 0 {
		terms, bound, test = terms.Neg(), bound.Neg(), f.atMost
	}
	x := f.affine(terms)
	if c.Equality {
		return f.b.And(f.atLeast(x, bound), f.atMost(x, bound))
	}
	return test(x, bound)
}

func (f *Frame) conjunction(constraints []isl.Constraint) ir.Value {
	var all ir.Value = ir.True
	for _, c := range constraints {
		all = f.b.And(all, f.constraint(c))
	}
	return all
}

// requireMember requires that the parameters lie in a set. Its bounds on single parameters then
// narrow their intervals, so later steps need not test them again.
func (f *Frame) requireMember(s isl.Set, text string) {
	parts := f.sv.Conjunctions(s)
	f.require(f.disjunction(parts), text)
	for _, c := range convex(parts) {
		terms := c.Aff.Terms()
		if len(terms) != 1 || terms[0].Var.Kind != isl.KindParam {
			continue
		}
		name := terms[0].Var.Name
		p := f.param(name)
		if terms[0].Coeff.Is(1) {
			p.low = clamp(c.Aff.Constant().Neg(), p.low, p.high)
		} else if terms[0].Coeff.Is(-1) {
			p.high = clamp(c.Aff.Constant(), p.low, p.high)
		}
		f.params[name] = p
		clear(f.guard.values)
	}
}

// member tests whether the parameters lie in a set. One without a value holds everything.
func (f *Frame) member(s isl.Set) ir.Value {
	if s.IsZero() {
		return ir.True
	}
	return f.disjunction(f.sv.Conjunctions(s))
}

func (f *Frame) disjunction(parts [][]isl.Constraint) ir.Value {
	var some ir.Value = ir.False
	for _, constraints := range parts {
		some = f.b.Or(some, f.conjunction(constraints))
	}
	return some
}
