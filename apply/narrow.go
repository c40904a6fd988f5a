package apply

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
)

// C widens bytes to int before it computes with them, and a vector of those ints then fills four
// registers. So each integer keeps the range of its values, and its operation is done again in
// fewer bits where that gives the same result:
//
//   - the low bits of a sum or a product need only the low bits of the operands;
//   - a comparison, a quotient or a minimum needs operands that fit.
//
// The wide operation stays behind unused, and LLVM deletes it.

// maxNarrowedBits keeps the product of two ranges within an int64.
const maxNarrowedBits = 32

// An interval holds the values of an integer, read as signed.
type interval struct{ low, high int64 }

func signedRange(width int) interval   { return interval{-1 << (width - 1), 1<<(width-1) - 1} }
func unsignedRange(width int) interval { return interval{0, 1<<width - 1} }

func hull(values ...int64) interval { return interval{slices.Min(values), slices.Max(values)} }

func (r interval) within(outer interval) bool { return outer.low <= r.low && r.high <= outer.high }

// An integer is an emitted value with the operation that made it.
type integer struct {
	operator string // an opcode, or the name of an intrinsic
	args     []ir.Value
	interval
}

// A lowPart names the low bits of a value, as computed in one block.
type lowPart struct {
	of    ir.Value
	width int
	in    *ir.Block
}

// A narrower knows the integers of one SCoP's new code.
type narrower struct {
	*emitter
	integers map[ir.Value]integer
	lowParts map[lowPart]ir.Value
}

func (n narrower) widthOf(v ir.Value) int { return n.layout().Bits(v.Type().Scalar()) }

func (n narrower) rangeOf(v ir.Value) interval {
	if c, constant := ir.IntValue(v); constant {
		return interval{c, c}
	}
	if known, ok := n.integers[v]; ok {
		return known.interval
	}
	return signedRange(n.widthOf(v))
}

// narrow returns a value equal to wide, which is the operation's result on args.
func (n narrower) narrow(op *jscop.Op, args []ir.Value, wide ir.Value) ir.Value {
	unsuited := func(op *jscop.Op) bool { return !op.Type.IsInteger() || op.Type.Bits() > maxNarrowedBits }
	emitted := n.b().Block.Instrs
	folded := len(emitted) == 0 || wide != ir.Value(emitted[len(emitted)-1]) || slices.Contains(args, wide)
	if folded || !op.HasVectorForm() || len(args) == 0 || unsuited(op) || slices.ContainsFunc(op.Args, unsuited) {
		return wide
	}
	made := integer{operator: string(op.Opcode), args: args}
	if op.Opcode == jscop.OpCall {
		made.operator = strings.TrimPrefix(op.Text, "llvm.")
	}
	if made.operator == "abs" {
		made.args = args[:1]
	}
	made.interval = n.resultRange(made, n.widthOf(wide))
	n.integers[wide] = made
	if !isVector(wide) {
		return wide
	}
	// Vectors that are shorter than a register gain nothing.
	least := max(n.target.VectorBits/int(wide.Type().Len), 8)
	var small ir.Value
	var signed bool
	switch made.operator {
	case "trunc":
		if width := max(least, n.widthOf(wide)); width < n.widthOf(args[0]) {
			small = n.low(args[0], width)
		}
	case "add", "sub", "mul", "shl", "and", "or", "xor", "select":
		var width int
		if width, signed = fitting(least, made.interval); width < n.widthOf(wide) {
			small = n.low(wide, width)
		}
	case "icmp", "smin", "smax", "umin", "umax", "abs", "sdiv", "udiv", "ashr", "lshr":
		small, signed = n.exactly(op, made, wide, least)
	}
	if small == nil {
		return wide
	}
	extension := "zext"
	if signed {
		extension = "sext"
	}
	result := n.resize(small, n.widthOf(wide), extension)
	if n.widthOf(small) >= n.widthOf(wide) {
		extension = "trunc"
	}
	if result != small {
		n.integers[result] = integer{extension, []ir.Value{small}, made.interval}
	}
	return result
}

// fitting returns the first width from least on that holds a range, and whether it needs a sign.
func fitting(least int, r interval) (width int, signed bool) {
	for width = least; width < maxNarrowedBits; width *= 2 {
		if r.within(unsignedRange(width)) || r.within(signedRange(width)) {
			break
		}
	}
	return width, r.low < 0
}

func (n narrower) resultRange(made integer, width int) interval {
	whole := signedRange(width)
	x, y := n.rangeOf(made.args[0]), n.rangeOf(made.args[len(made.args)-1])
	natural := x.low >= 0 && y.low >= 0
	isShift := y.low == y.high && 0 <= y.low && y.low < int64(width)
	r := whole
	switch op := made.operator; {
	case op == "sext", op == "trunc", op == "zext" && natural:
		r = x
	case op == "zext":
		r = unsignedRange(n.widthOf(made.args[0]))
	case op == "add":
		r = interval{x.low + y.low, x.high + y.high}
	case op == "sub":
		r = interval{x.low - y.high, x.high - y.low}
	case op == "mul":
		r = hull(x.low*y.low, x.low*y.high, x.high*y.low, x.high*y.high)
	case op == "shl" && isShift:
		r = interval{x.low << y.low, x.high << y.low}
	case isShift && (op == "ashr" || op == "lshr" && natural):
		r = interval{x.low >> y.low, x.high >> y.low}
	case y.low > 0 && (op == "sdiv" || op == "udiv" && natural):
		r = hull(x.low/y.low, x.low/y.high, x.high/y.low, x.high/y.high)
	case op == "and" && y.low >= 0:
		r = interval{0, y.high}
	case natural && (op == "or" || op == "xor"):
		r = unsignedRange(bits.Len64(uint64(x.high | y.high)))
	case op == "smin", op == "umin" && natural:
		r = interval{min(x.low, y.low), min(x.high, y.high)}
	case op == "smax", op == "umax" && natural:
		r = interval{max(x.low, y.low), max(x.high, y.high)}
	case op == "abs":
		r = interval{0, max(-x.low, x.high)}
	case op == "select":
		x = n.rangeOf(made.args[1])
		r = hull(x.low, x.high, y.low, y.high)
	}
	if !r.within(whole) {
		return whole
	}
	return r
}

// resize truncates a value, or extends it with "zext" or "sext".
func (n narrower) resize(v ir.Value, width int, extension string) ir.Value {
	switch from := n.widthOf(v); {
	case from == width:
		return v
	case from > width:
		extension = "trunc"
	}
	return n.b().Cast(ir.OpNamed(extension), v, v.Type().WithScalar(ir.IntType(width)))
}

// low computes the low bits of a value.
func (n narrower) low(v ir.Value, width int) ir.Value {
	made, known := n.integers[v]
	if !known || !isVector(v) || width >= n.widthOf(v) {
		return n.resize(v, width, "trunc")
	}
	key := lowPart{v, width, n.b().Block}
	if n.lowParts[key] == nil {
		n.lowParts[key] = n.recompute(v, made, width)
	}
	return n.lowParts[key]
}

func (n narrower) recompute(v ir.Value, made integer, width int) ir.Value {
	b := n.b()
	operand := func(i, width int) ir.Value { return n.vector(n.low(made.args[i], width), int(v.Type().Len)) }
	shift, isShift := ir.IntValue(made.args[len(made.args)-1])
	isShift = isShift && shift >= 0
	switch op := made.operator; {
	case (op == "zext" || op == "sext") && n.widthOf(made.args[0]) <= width:
		return n.resize(made.args[0], width, op)
	case op == "zext", op == "sext", op == "trunc":
		return operand(0, width)
	case op == "add", op == "sub", op == "mul", op == "and", op == "or", op == "xor", op == "shl" && isShift && shift < int64(width):
		return b.Binary(ir.OpNamed(op), 0, operand(0, width), operand(1, width))
	case op == "select":
		return b.Select(made.args[0], operand(1, width), operand(2, width))
	case (op == "ashr" || op == "lshr") && isShift && shift <= int64(width) && 2*width < n.widthOf(v):
		return n.resize(b.Binary(ir.OpLShr, 0, operand(0, 2*width), operand(1, 2*width)), width, "trunc")
	}
	return n.resize(v, width, "trunc")
}

// exactly does an operation in a width that holds its operands, or returns nil if that is the one it has.
func (n narrower) exactly(op *jscop.Op, made integer, wide ir.Value, least int) (result ir.Value, signed bool) {
	operator := made.operator
	x, y := n.rangeOf(made.args[0]), n.rangeOf(made.args[len(made.args)-1])
	operands := hull(x.low, x.high, y.low, y.high)
	if operator == "abs" {
		operands = hull(-made.high, made.high)
	}
	width, signed := fitting(least, operands)
	isShift, isQuotient := strings.HasSuffix(operator, "shr"), strings.HasSuffix(operator, "div")
	if width >= n.widthOf(made.args[0]) || signed && (operator == "lshr" || operator == "udiv") ||
		isShift && (y.low < 0 || y.high >= int64(width)) || isQuotient && (y.low <= 0 || y.low != y.high) {
		return nil, false
	}
	// Sign extension keeps both orders. Without a sign the top bit is a digit, and the order is the unsigned one.
	unsigned := func(name string) string {
		if rest, found := strings.CutPrefix(name, "s"); found && !signed {
			return "u" + rest
		}
		return name
	}
	b, args := n.b(), make([]ir.Value, len(made.args))
	for i, arg := range made.args {
		args[i] = n.vector(n.low(arg, width), int(wide.Type().Len))
	}
	switch {
	case operator == "icmp":
		return b.ICmp(ir.Pred(unsigned(op.Text)), args[0], args[1]), false
	case operator == "abs":
		return b.Intrinsic(operator, 0, args[0], ir.Bool(false)), false
	case isShift && !signed:
		return b.Binary(ir.OpLShr, 0, args[0], args[1]), false
	case isShift || isQuotient:
		return b.Binary(ir.OpNamed(unsigned(operator)), 0, args[0], args[1]), signed
	}
	return b.Intrinsic(unsigned(operator), 0, args...), signed
}
