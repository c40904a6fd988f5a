package ast

import (
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/jscop"
)

// This file writes literals and calls as C.

func (b *body) constant(op *jscop.Op) expression {
	switch op.Text {
	case "true":
		return primary("1")
	case "false":
		return primary("0")
	case "null", "undef", "poison", "zeroinitializer":
		return cast(b.cType(op.Type), primary("0"))
	}
	if n, err := strconv.ParseInt(op.Text, 10, 64); err == nil && op.Type.IsInteger() {
		switch {
		case op.Type == "i1":
			return primary("%d", n&1)
		case n == math.MinInt64:
			return cast(b.cType(op.Type), primary("(-0x7fffffffffffffffLL - 1)"))
		case op.Type == "i64":
			return primary("%dLL", n)
		case op.Type.Bits() > 64 || n == math.MinInt32:
			return cast(b.cType(op.Type), primary("%d", n))
		}
		return primary("%d", n)
	}
	// An x86_fp80 is its sign and exponent, and then its 64 digits, the first of which is before the point.
	var head, mantissa uint64
	if _, err := fmt.Sscanf(op.Text, "0xK%4x%16x", &head, &mantissa); err == nil && head&0x7fff != 0x7fff {
		return primary("%s%#xp%dL", strings.Repeat("-", int(head>>15)), mantissa, max(int(head&0x7fff), 1)-16383-63)
	}
	// LLVM writes floats too as the 16 digits of a double.
	value, err := strconv.ParseFloat(op.Text, 64)
	if digits, ok := strings.CutPrefix(op.Text, "0x"); ok {
		var bits uint64
		bits, err = strconv.ParseUint(digits, 16, 64)
		value = math.Float64frombits(bits)
	}
	if err != nil || op.Type != "float" && op.Type != "double" {
		return b.unsupported(op)
	}
	suffix, sign := floatSuffixes[op.Type], ""
	if math.Signbit(value) {
		sign = "-"
	}
	switch {
	case math.IsNaN(value):
		return primary(`%s__builtin_nan%s("")`, sign, suffix)
	case math.IsInf(value, 0):
		return primary("%s__builtin_inf%s()", sign, suffix)
	}
	text := strconv.FormatFloat(value, 'g', -1, op.Type.Bits())
	if !strings.ContainsAny(text, ".e") {
		text += ".0"
	}
	return primary("%s%s", text, suffix)
}

var floatSuffixes = map[jscop.Type]string{"float": "f", "half": "f", "x86_fp80": "l"}

func texts(args []expression) string {
	list := make([]string, len(args))
	for i, arg := range args {
		list[i] = arg.text
	}
	return strings.Join(list, ", ")
}

// builtin calls the version of a function of <math.h> for the type.
func (b *body) builtin(name string, t jscop.Type, args ...expression) expression {
	return b.rounded(t, primary("__builtin_%s%s(%s)", name, floatSuffixes[t], texts(args)))
}

func (f *function) declare(line string) {
	if !slices.Contains(f.prototypes, line) {
		f.prototypes = append(f.prototypes, line)
	}
}

func (b *body) global(op *jscop.Op) expression {
	if identifier(op.Text) != op.Text {
		return b.unsupported(op)
	}
	b.declare("extern char " + op.Text + "[];")
	return cast("void *", primary("%s", op.Text))
}

const mathIntrinsics = `sqrt fabs fma copysign floor ceil trunc rint nearbyint round roundeven pow powi ldexp
	exp exp2 exp10 log log2 log10 sin cos tan asin acos atan atan2 sinh cosh tanh`

func (b *body) callTo(op *jscop.Op, args []expression) expression {
	t := op.Type
	name, intrinsic := strings.CutPrefix(op.Text, "llvm.")
	if !intrinsic {
		if identifier(name) != name {
			return b.unsupported(op)
		}
		types := make([]string, len(op.Args))
		for i, arg := range op.Args {
			types[i] = b.cType(arg.Type)
		}
		result := "void"
		if t != "void" && t != "" {
			result = b.cType(t)
		}
		b.declare(fmt.Sprintf("%s(%s);", declaration(result, name), strings.Join(types, ", ")))
		return primary("%s(%s)", name, texts(args))
	}
	// once returns an argument that can be written twice.
	once := func(i int) expression {
		if identifier(args[i].text) == args[i].text || op.Args[i].Opcode == jscop.OpConst {
			return args[i]
		}
		return b.keep(op.Args[i].Type, args[i])
	}
	switch {
	case name == "fmuladd" && len(args) == 3:
		return b.rounded(t, binary(b.rounded(t, binary(args[0], "*", args[1])), "+", args[2]))
	case name == "minnum" || name == "maxnum":
		return b.builtin("f"+name[:3], t, args...)
	case slices.Contains([]string{"smin", "smax", "umin", "umax"}, name) && len(args) == 2:
		x, y := once(0), once(1)
		return choose(b.compareIntegers(name[:1]+map[string]string{"min": "lt", "max": "gt"}[name[1:]], t, x, y), x, y)
	case name == "abs" && len(args) > 0:
		x := once(0)
		return choose(binary(x, "<", primary("0")), b.narrow(t, primary("-%s", b.unsigned(t, x).text)), x)
	case name == "ctpop" && t.Bits() <= 64 && len(args) == 1:
		return b.narrow(t, primary("__builtin_popcountll(%s)", b.unsigned(t, args[0]).text))
	case slices.Contains(strings.Fields(mathIntrinsics), name):
		return b.builtin(name, t, args...)
	}
	return b.unsupported(op)
}
