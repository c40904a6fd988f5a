package apply

import (
	"maps"
	"math/bits"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// lane stands for the number of a vector's lane. A loop tree has no use for input dimensions.
var lane = isl.In(0)

// A scope is what the enclosing code says about the tree's loop counters and the lanes.
type scope struct {
	// bound gives counters in terms of open loops and the lane. Others stand for themselves.
	bound map[int]isl.Aff
	width int      // 0 in scalar code
	mask  ir.Value // the lanes that run, at least one; nil for all
	// private holds, for the scalars that a vector loop writes, a slot with a value for each lane.
	private map[string]*ir.Instr
	// rolled is set in partial tiles, whose loops stay loops whatever their marks.
	rolled bool
}

func (s scope) with(dim int, value isl.Aff) scope {
	bound := map[int]isl.Aff{dim: value}
	for d, v := range maps.All(s.bound) {
		if d != dim {
			bound[d] = v
		}
	}
	s.bound = bound
	return s
}

func (s scope) resolve(a isl.Aff) isl.Aff {
	if len(s.bound) == 0 {
		return a
	}
	return a.Substitute(func(v isl.Var) (isl.Aff, bool) {
		value, ok := s.bound[v.Index]
		return value, ok && v.Kind == isl.KindDim
	})
}

func atLane(a isl.Aff, number int) isl.Aff {
	return a.Substitute(func(v isl.Var) (isl.Aff, bool) { return isl.Const(int64(number)), v.Kind == isl.KindIn })
}

// laneStep is the difference between neighbouring lanes of an expression, if that is constant.
func laneStep(a isl.Aff) (int64, bool) {
	coefficient := a.Coeff(lane)
	step, fits := coefficient.Int64()
	return step, fits && !a.Sub(lane.ScaleInt(coefficient)).Involves(lane)
}

func i64(n int64) ir.Value { return ir.Int(ir.I64, n) }

func laneNumbers(t *ir.Type, width int, step int64) ir.Value {
	lanes := make([]ir.Const, width)
	for i := range lanes {
		lanes[i] = ir.Int(t, int64(i)*step)
	}
	return ir.VectorConst(lanes...)
}

// widen makes a vector of a scalar if like is one.
func (e *emitter) widen(v, like ir.Value) ir.Value {
	if like.Type().IsVector() {
		return e.vector(v, int(like.Type().Len))
	}
	return v
}

func (e *emitter) vector(v ir.Value, width int) ir.Value {
	if v.Type().IsVector() {
		return v
	}
	return e.b().Splat(width, v)
}

func (e *emitter) number(n isl.Int) int64 {
	small, fits := n.Int64()
	if !fits {
		e.fail("the number %v in a loop bound or subscript does not fit in 64 bits", n)
	}
	return small
}

// index computes a resolved expression as an i64, or as a vector of them if it involves the lane.
func (e *emitter) index(a isl.Aff, width int) ir.Value {
	b := e.b()
	sum := i64(0)
	add := func(term ir.Value) { sum = b.Add(ir.NSW, e.widen(sum, term), e.widen(term, sum)) }
	var varying []ir.Value
	for _, term := range a.Terms() {
		var v ir.Value
		switch term.Var.Kind {
		case isl.KindParam:
			v = e.frame.Param(term.Var.Name)
		case isl.KindDim:
			v = e.counters[term.Var.Index]
		case isl.KindIn:
			varying = append(varying, laneNumbers(ir.I64, width, e.number(term.Coeff)))
			continue
		case isl.KindFloor:
			v = e.floorDivide(e.index(term.Var.Numerator(), width), e.number(term.Var.Denominator()))
		}
		add(b.Mul(ir.NSW, v, e.widen(i64(e.number(term.Coeff)), v)))
	}
	add(i64(e.number(a.Constant())))
	for _, v := range varying {
		add(v)
	}
	return sum
}

func (e *emitter) floorDivide(x ir.Value, divisor int64) ir.Value {
	b := e.b()
	if divisor&(divisor-1) == 0 {
		return b.Binary(ir.OpAShr, 0, x, e.widen(i64(int64(bits.TrailingZeros64(uint64(divisor)))), x))
	}
	// For a negative x, floor(x/d) is the complement of the quotient of its complement.
	sign := b.Binary(ir.OpAShr, 0, x, e.widen(i64(63), x))
	return b.Binary(ir.OpXor, 0, sign, b.Binary(ir.OpUDiv, 0, b.Binary(ir.OpXor, 0, sign, x), e.widen(i64(divisor), x)))
}

func (e *emitter) extreme(name string, x, y ir.Value) ir.Value {
	if x == nil {
		return y
	}
	return e.b().Intrinsic(name, 0, x, y)
}

// limit computes one end of a loop: the outer extreme of the inner extremes.
func (e *emitter) limit(bound ast.Bound, s scope, outer, inner string) ir.Value {
	var result ir.Value
	for _, alternative := range bound {
		var tightest ir.Value
		for _, a := range alternative {
			tightest = e.extreme(inner, tightest, e.index(s.resolve(a), 0))
		}
		result = e.extreme(outer, result, tightest)
	}
	return result
}

func (e *emitter) limits(loop *ast.For, s scope) (lower, upper ir.Value) {
	return e.limit(loop.Lower, s, "smin", "smax"), e.limit(loop.Upper, s, "smax", "smin")
}

// holds computes a resolved constraint as an i1, or as a mask if it involves the lane.
func (e *emitter) holds(c isl.Constraint, width int) ir.Value {
	b, pred := e.b(), ir.SGE
	if c.Equality {
		pred = ir.EQ
	}
	const smallStep = 1 << 16
	if step, regular := laneStep(c.Aff); regular && step != 0 && max(step, -step) < smallStep {
		// Clamped to the reach of the lanes, the comparison fits 32 bits.
		reach := int64(width) * max(step, -step)
		first := e.extreme("smax", e.extreme("smin", e.index(atLane(c.Aff, 0), 0), i64(reach)), i64(-reach))
		return b.ICmp(pred, b.Splat(width, b.Convert(first, ir.I32)), laneNumbers(ir.I32, width, -step))
	}
	v := e.index(c.Aff, width)
	return b.ICmp(pred, v, ir.Zero(v.Type()))
}

// both is the conjunction of two conditions, either of which may be nil for true.
// The second may be undefined where the first is false.
func (e *emitter) both(x, y ir.Value) ir.Value {
	if x == nil || y == nil {
		if x == nil {
			return y
		}
		return x
	}
	x, y = e.widen(x, y), e.widen(y, x)
	return e.b().Select(x, y, ir.Zero(x.Type()))
}

func (e *emitter) either(x, y ir.Value) ir.Value { return e.b().Or(e.widen(x, y), e.widen(y, x)) }

// condition computes a disjunction of conjunctions.
func (e *emitter) condition(cond [][]isl.Constraint, s scope) ir.Value {
	var result ir.Value = ir.Bool(false)
	for _, conjunction := range cond {
		var all ir.Value = ir.Bool(true)
		for _, c := range conjunction {
			v := e.holds(isl.Constraint{Aff: s.resolve(c.Aff), Equality: c.Equality}, s.width)
			all = e.b().And(e.widen(all, v), e.widen(v, all))
		}
		result = e.either(result, all)
	}
	return result
}

// anyLane reduces a mask to whether it has a lane. It leaves an i1, or nil, as it is.
func (e *emitter) anyLane(mask ir.Value) ir.Value {
	if mask == nil || !mask.Type().IsVector() {
		return mask
	}
	return e.b().Reduce("or", 0, mask)
}
