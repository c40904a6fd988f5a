package ast

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/jscop"
)

// This file writes a statement's operations as C. LLVM's integers have no sign and wrap unless
// flagged, so values are held in signed types and cast for each operation that differs.

// A precedence says how tightly a C expression binds.
type precedence int

const (
	conditional precedence = iota
	logical
	bitwise // also comparisons and shifts, whose order few readers know
	additive
	multiplicative
	unary
)

type expression struct {
	text  string
	binds precedence
}

func (e expression) within(p precedence) string {
	if e.binds < p {
		return "(" + e.text + ")"
	}
	return e.text
}

func primary(format string, args ...any) expression {
	return expression{fmt.Sprintf(format, args...), unary}
}

func cast(cType string, e expression) expression { return primary("(%s)%s", cType, e.within(unary)) }

var binding = map[string]precedence{"+": additive, "-": additive, "*": multiplicative, "/": multiplicative, "%": multiplicative}

func binary(a expression, operator string, b expression) expression {
	if p, ok := binding[operator]; ok {
		return expression{a.within(p) + " " + operator + " " + b.within(p+1), p}
	}
	if operator == "&&" || operator == "||" {
		return expression{a.within(bitwise) + " " + operator + " " + b.within(bitwise), logical}
	}
	least := multiplicative
	if strings.ContainsAny(operator, "<=>") && operator != "<<" && operator != ">>" {
		least = additive
	}
	return expression{a.within(least) + " " + operator + " " + b.within(least), bitwise}
}

func choose(test, a, b expression) expression {
	return expression{test.within(logical) + " ? " + a.within(logical) + " : " + b.text, conditional}
}

// A body is one Call, or the wrapper, while it is being written.
type body struct {
	*function
	where  string            // for messages
	call   *Call             // nil in the wrapper
	inputs map[string]string // the identifiers that an OpInput may name
	values map[*jscop.Op]expression
	lines  []string
	locals []string
}

func (f *function) statement(call *Call) {
	ops := call.Statement.Body
	if ops == nil {
		f.sv.Fail(fmt.Errorf("statement %s has no body: only files that jscop exported have them", call.Statement.Name))
	}
	b := &body{function: f, where: "statement " + call.Statement.Name, call: call, inputs: f.inputs, values: map[*jscop.Op]expression{}}
	uses := map[*jscop.Op]int{}
	for _, op := range ops {
		b.checkOperands(op)
		for _, operand := range op.Operands() {
			uses[operand]++
		}
	}
	isStore := func(op *jscop.Op) bool { return op.Opcode == jscop.OpStore }
	// A load or call may wait until its value is used, unless it would pass a store or be skipped.
	storesEarly := len(ops) > 0 && slices.ContainsFunc(ops[:len(ops)-1], isStore)
	branches := slices.ContainsFunc(ops, func(op *jscop.Op) bool { return op.Opcode == "select" || op.When != nil })
	for _, op := range ops {
		if isStore(op) {
			b.store(op)
			continue
		}
		value := b.value(op)
		external := op.Opcode == jscop.OpCall && !strings.HasPrefix(op.Text, "llvm.")
		switch {
		case uses[op] == 0:
			if external {
				b.lines = append(b.lines, "(void)"+value.within(unary)+";")
			}
		case op.Opcode == jscop.OpConst, op.Opcode == jscop.OpInput, op.Opcode == jscop.OpIndex:
		case uses[op] > 1, external && (branches || storesEarly), op.Opcode == jscop.OpLoad && storesEarly:
			value = b.keep(op.Type, value)
		}
		b.values[op] = value
	}
	if len(b.lines) == 1 {
		f.lines(b.lines)
	} else {
		f.block("", b.lines, nil, nil)
	}
	for _, name := range b.locals {
		delete(f.names.taken, name)
	}
}

func (b *body) fail(format string, args ...any) {
	b.sv.Fail(fmt.Errorf("%s: %s", b.where, fmt.Sprintf(format, args...)))
}

// checkOperands guards against a body that was edited by hand.
func (b *body) checkOperands(op *jscop.Op) {
	want := 1
	switch op.Opcode {
	case jscop.OpCall, jscop.OpOpaque:
		return
	case jscop.OpConst, jscop.OpInput, jscop.OpIndex, jscop.OpLoad, jscop.OpGlobal:
		want = 0
	case "select":
		want = 3
	case "icmp", "fcmp", "frem", jscop.OpOffset, jscop.OpPoke:
		want = 2
	}
	if operators[op.Opcode] != "" {
		want = 2
	}
	if len(op.Args) != want || b.call == nil && op.Opcode == jscop.OpIndex {
		b.unsupported(op)
	}
}

// keep stores a value in a variable.
func (b *body) keep(t jscop.Type, value expression) expression {
	name := b.names.fresh("v" + strconv.Itoa(len(b.locals)))
	b.locals = append(b.locals, name)
	b.lines = append(b.lines, fmt.Sprintf("%s = %s;", declaration(b.cType(t), name), value.text))
	return primary("%s", name)
}

func (b *body) operand(op *jscop.Op, p precedence) string { return b.values[op].within(p) }

func (b *body) store(op *jscop.Op) {
	lvalue, exists := b.cell(op)
	if lvalue == "" {
		return
	}
	var tests []string
	if op.When != nil {
		tests = append(tests, b.operand(op.When, bitwise))
	}
	if exists != "" {
		tests = append(tests, "("+exists+")")
	}
	line := fmt.Sprintf("%s = %s;", lvalue, b.values[op.Args[0]].text)
	if len(tests) > 0 {
		line = fmt.Sprintf("if (%s) %s", strings.Join(tests, " && "), line)
	}
	b.lines = append(b.lines, line)
}

func (b *body) value(op *jscop.Op) expression {
	value := b.operation(op)
	if op.When != nil {
		return choose(b.values[op.When], value, primary("0"))
	}
	return value
}

var cTypes = map[jscop.Type]string{
	"i1": "_Bool", "i8": "signed char", "i16": "short", "i32": "int", "i64": "long long", "i128": "__int128",
	"half": "_Float16", "float": "float", "double": "double", "x86_fp80": "long double", "ptr": "void *",
}

func (f *function) cType(t jscop.Type) string {
	if cTypes[t] == "" {
		f.sv.Fail(fmt.Errorf("the type %s cannot be written in C", t))
	}
	return cTypes[t]
}

func (b *body) unsigned(t jscop.Type, e expression) expression {
	switch t {
	case "i1":
		return e
	case "ptr":
		return cast("__UINTPTR_TYPE__", e)
	}
	return cast("unsigned "+strings.TrimPrefix(b.cType(t), "signed "), e)
}

func (b *body) signed(t jscop.Type, e expression) expression {
	switch t {
	case "i1":
		return primary("(-%s)", e.within(unary))
	case "ptr":
		return cast("__INTPTR_TYPE__", e)
	}
	return e
}

// narrow returns an integer cut down to a type.
func (b *body) narrow(t jscop.Type, e expression) expression {
	if t == "i1" {
		return binary(e, "&", primary("1"))
	}
	return cast(b.cType(t), e)
}

var (
	operators = map[jscop.Opcode]string{
		"fadd": "+", "fsub": "-", "fmul": "*", "fdiv": "/", "add": "+", "sub": "-", "mul": "*", "shl": "<<",
		"sdiv": "/", "srem": "%", "ashr": ">>", "udiv": "/", "urem": "%", "lshr": ">>", "and": "&", "or": "|", "xor": "^",
	}
	comparisons = map[string]string{"eq": "==", "ne": "!=", "gt": ">", "ge": ">=", "lt": "<", "le": "<="}
	opposites   = map[string]string{"gt": "<=", "ge": "<", "lt": ">=", "le": ">"}
)

func (b *body) operation(op *jscop.Op) expression {
	args := make([]expression, max(len(op.Args), 3))
	for i, arg := range op.Args {
		args[i] = b.values[arg]
	}
	x, y, t, from := args[0], args[1], op.Type, op.Type
	if len(op.Args) > 0 {
		from = op.Args[0].Type
	}
	switch operator := operators[op.Opcode]; op.Opcode {
	case jscop.OpConst:
		literal := b.constant(op)
		if strings.HasPrefix(literal.text, "-") {
			literal.binds = multiplicative
		}
		return literal
	case jscop.OpInput:
		if b.inputs[op.Text] == "" {
			b.fail("there is no input %q", op.Text)
		}
		return primary("%s", b.inputs[op.Text])
	case jscop.OpGlobal:
		return b.global(op)
	case jscop.OpOffset:
		return binary(cast("char *", x), "+", y)
	case jscop.OpPeek:
		return primary("AT(%s, %s)", b.cType(t), x.text)
	case jscop.OpIndex:
		return b.narrow(t, expression{b.factor(op.Index.SubstituteDims(b.call.Args)), unary})
	case jscop.OpLoad:
		lvalue, exists := b.cell(op)
		if lvalue == "" {
			return primary("0")
		} else if exists != "" {
			return choose(expression{exists, logical}, primary("%s", lvalue), primary("0"))
		}
		return primary("%s", lvalue)
	case jscop.OpCall:
		return b.callTo(op, args[:len(op.Args)])
	case "fadd", "fsub", "fmul", "fdiv":
		return b.rounded(t, binary(x, operator, y))
	case "sdiv", "srem", "ashr", "and", "or", "xor":
		return binary(x, operator, y)
	case "add", "sub", "mul", "shl":
		switch {
		case slices.Contains(op.Flags, "nsw") && op.Opcode != "shl" && t != "i1":
			return binary(x, operator, y)
		case t.Bits() < 32:
			return b.narrow(t, binary(cast("unsigned", x), operator, y))
		}
		return b.narrow(t, binary(b.unsigned(t, x), operator, b.unsigned(t, y)))
	case "udiv", "urem", "lshr":
		return b.narrow(t, binary(b.unsigned(t, x), operator, b.unsigned(t, y)))
	case "frem":
		return b.builtin("fmod", t, x, y)
	case "fneg":
		return primary("(-%s)", x.within(unary))
	case "freeze":
		return x
	case "select":
		return choose(x, y, args[2])
	case "icmp":
		return b.compareIntegers(op.Text, from, x, y)
	case "fcmp":
		return b.compareFloats(op, x, y)
	case "trunc", "ptrtoint":
		return b.narrow(t, b.unsigned(from, x))
	case "zext", "uitofp", "inttoptr":
		return cast(b.cType(t), b.unsigned(from, x))
	case "sext", "sitofp":
		return cast(b.cType(t), b.signed(from, x))
	case "fpext", "fptrunc", "fptosi":
		return cast(b.cType(t), x)
	case "fptoui":
		return b.narrow(t, b.unsigned(t, x))
	case "bitcast":
		return primary("((union { %s; %s; }){%s}).to", declaration(b.cType(from), "from"), declaration(b.cType(t), "to"), x.text)
	}
	return b.unsupported(op)
}

func (b *body) unsupported(op *jscop.Op) expression {
	b.fail("%q cannot be written in C", op.Format(nil))
	return expression{}
}

// rounded drops the excess precision with which C computes halves.
func (b *body) rounded(t jscop.Type, e expression) expression {
	if t == "half" {
		return cast(b.cType(t), e)
	}
	return e
}

func (b *body) compareIntegers(predicate string, t jscop.Type, x, y expression) expression {
	if relation, ok := strings.CutPrefix(predicate, "u"); ok {
		return binary(b.unsigned(t, x), comparisons[relation], b.unsigned(t, y))
	} else if relation, ok := strings.CutPrefix(predicate, "s"); ok {
		return binary(b.signed(t, x), comparisons[relation], b.signed(t, y))
	}
	return binary(x, comparisons[predicate], y)
}

func (b *body) compareFloats(op *jscop.Op, x, y expression) expression {
	switch op.Text {
	case "false":
		return primary("0")
	case "true":
		return primary("1")
	case "oeq", "une", "ogt", "oge", "olt", "ole":
		return binary(x, comparisons[op.Text[1:]], y)
	case "ugt", "uge", "ult", "ule":
		return primary("!(%s)", binary(x, opposites[op.Text[1:]], y).text)
	case "one", "ueq":
		return primary("%s__builtin_islessgreater(%s, %s)", map[string]string{"ueq": "!"}[op.Text], x.text, y.text)
	case "uno", "ord":
		return primary("%s__builtin_isunordered(%s, %s)", map[string]string{"ord": "!"}[op.Text], x.text, y.text)
	}
	return b.unsupported(op)
}
