package ast

import (
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/isl"
)

// C returns the tree as a fragment of C, in which a statement is a call with its iterators as
// arguments. It uses min, max and floord, which is division rounded down.
func (t *Tree) C() string {
	p := newPrinter("int")
	for n := range Walk(t.Root) {
		for a := range expressions(n) {
			a.Mentions(func(v isl.Var) bool {
				if v.Kind == isl.KindParam {
					p.names.of(parameter, v.Name)
				}
				return false
			})
		}
		if call, ok := n.(*Call); ok {
			p.names.taken[call.Statement.Name] = true
		}
	}
	p.call = func(c *Call) {
		args := make([]string, len(c.Args))
		for i, a := range c.Args {
			args[i] = p.expression(a)
		}
		p.line("%s(%s);", identifier(c.Statement.Name), strings.Join(args, ", "))
	}
	p.node(t.Root)
	return p.text.String()
}

// expressions yields those of a node itself.
func expressions(n Node) iter.Seq[isl.Aff] {
	var all []isl.Aff
	switch n := n.(type) {
	case *For:
		all = slices.Concat(slices.Concat(n.Lower, n.Upper)...)
	case *If:
		for _, x := range slices.Concat(n.Cond...) {
			all = append(all, x.Aff)
		}
	case *Call:
		all = n.Args
	}
	return slices.Values(all)
}

type printer struct {
	text    strings.Builder
	indent  int
	counter string // the C type of loop counters
	names   *names
	loops   map[int]string // the counters in scope, by dimension

	call func(*Call)
	// locals returns what starts and ends the body of a parallel or vector loop. It may be nil.
	locals func(*For) (first, last []string)
}

func newPrinter(counter string) *printer {
	return &printer{counter: counter, names: newNames(), loops: map[int]string{}}
}

func (p *printer) line(format string, args ...any) {
	p.text.WriteString(strings.Repeat("  ", p.indent))
	fmt.Fprintf(&p.text, format, args...)
	p.text.WriteByte('\n')
}

func (p *printer) node(n Node) {
	switch n := n.(type) {
	case *Block:
		for _, child := range n.Nodes {
			p.node(child)
		}
	case *For:
		p.loop(n)
	case *If:
		p.choice("", n)
	case *Call:
		p.call(n)
	}
}

func (p *printer) nested(n Node) {
	p.indent++
	p.node(n)
	p.indent--
}

// controlled prints a header and the node that it controls.
func (p *printer) controlled(header string, body Node) {
	braces := false
	switch body := body.(type) {
	case *Block:
		braces = true
	case *If:
		braces = body.Else != nil
	case *For:
		braces = body.Parallel || body.Vector > 0 || body.Unroll != 0
	}
	if !braces {
		p.line("%s", header)
		p.nested(body)
		return
	}
	p.block(header+" ", nil, body, nil)
}

func (p *printer) choice(prefix string, n *If) {
	header := fmt.Sprintf("%sif (%s)", prefix, p.condition(n.Cond))
	if n.Else == nil && prefix == "" {
		p.controlled(header, n.Then)
		return
	}
	p.line("%s {", header)
	p.nested(n.Then)
	if next, ok := n.Else.(*If); ok {
		p.choice("} else ", next)
		return
	}
	if n.Else != nil {
		p.line("} else {")
		p.nested(n.Else)
	}
	p.line("}")
}

func (p *printer) loop(n *For) {
	hint := n.Name
	if hint == "" {
		hint = "c" + strconv.Itoa(n.Dim)
	}
	lower := p.bound(n.Lower, "min", "max", 0)
	test := "<= " + p.bound(n.Upper, "max", "min", 0)
	if slices.ContainsFunc(slices.Concat(n.Upper...), func(a isl.Aff) bool { return a.Constant().Is(-1) && !a.IsConstant() }) {
		test = "< " + p.bound(n.Upper, "max", "min", 1)
	}
	name := p.names.fresh(hint)
	p.loops[n.Dim] = name
	increment := name + "++"
	if n.Step != 1 {
		increment = fmt.Sprintf("%s += %d", name, n.Step)
	}
	p.pragma(n)
	defer delete(p.names.taken, name)
	header := fmt.Sprintf("for (%s %s = %s; %s %s; %s)", p.counter, name, lower, name, test, increment)
	if p.locals != nil && (n.Parallel || n.Vector > 0) {
		if first, last := p.locals(n); len(first) > 0 {
			p.block(header+" ", first, n.Body, last)
			return
		}
	}
	p.controlled(header, n.Body)
}

// block prints a node between lines of text, all in braces.
func (p *printer) block(header string, first []string, n Node, last []string) {
	p.line("%s{", header)
	p.indent++
	p.lines(first)
	p.node(n)
	p.lines(last)
	p.indent--
	p.line("}")
}

func (p *printer) lines(lines []string) {
	for _, line := range lines {
		p.line("%s", line)
	}
}

// fullUnrolling stands for "all" in GCC's pragma, which needs a number.
const fullUnrolling = 64

// pragma prints the one directive that a loop can have.
func (p *printer) pragma(n *For) {
	directive := ""
	if n.Parallel {
		directive += " parallel for"
	}
	if n.Vector > 0 {
		directive += fmt.Sprintf(" simd simdlen(%d)", n.Vector)
	}
	switch {
	case directive != "":
		p.line("#pragma omp%s", directive)
	case n.Unroll == UnrollAll:
		p.line("#pragma GCC unroll %d", fullUnrolling)
	case n.Unroll > 0:
		p.line("#pragma GCC unroll %d", n.Unroll)
	}
}

func (p *printer) bound(b Bound, outer, inner string, plus int64) string {
	fold := func(function string, operands []string) string {
		text := operands[0]
		for _, operand := range operands[1:] {
			text = fmt.Sprintf("%s(%s, %s)", function, text, operand)
		}
		return text
	}
	var alternatives []string
	for _, alternative := range b {
		var values []string
		for _, a := range alternative {
			values = append(values, p.expression(a.Plus(plus)))
		}
		alternatives = append(alternatives, fold(inner, values))
	}
	return fold(outer, alternatives)
}

func (p *printer) condition(cond [][]isl.Constraint) string {
	alternatives := make([]string, len(cond))
	for i, alternative := range cond {
		tests := make([]string, len(alternative))
		for j, x := range alternative {
			tests[j] = p.comparison(x)
		}
		switch alternatives[i] = strings.Join(tests, " && "); {
		case len(tests) == 0:
			return "1"
		case len(tests) > 1 && len(cond) > 1:
			alternatives[i] = "(" + alternatives[i] + ")"
		}
	}
	return strings.Join(alternatives, " || ")
}

// comparison prints a constraint with its innermost variable on the left.
func (p *printer) comparison(x isl.Constraint) string {
	// C's remainder has the sign of the dividend, so only its being 0 can be tested.
	if a, modulus, ok := asMultiple(x); ok {
		return fmt.Sprintf("%s %% %v == 0", p.factor(residue(a, modulus)), modulus)
	}
	if a, modulus, ok := asMultiple(isl.Constraint{Aff: x.Aff.Plus(1), Equality: true}); ok && !x.Equality {
		if x.Aff.Plus(1).Equal(a.ModInt(modulus)) {
			return fmt.Sprintf("%s %% %v != 0", p.factor(residue(a, modulus)), modulus)
		}
	}
	a := x.Aff
	if a.IsConstant() {
		return map[bool]string{false: "0", true: "1"}[x.Holds(nil)]
	}
	last := a.Terms()[0]
	for _, t := range a.Terms() {
		if depth(t.Var.Aff()) >= depth(last.Var.Aff()) {
			last = t
		}
	}
	operator, strict := ">=", int64(-1)
	if last.Coeff.Sign() < 0 {
		a, operator, strict = a.Neg(), "<=", 1
	}
	left := last.Var.Aff().ScaleInt(last.Coeff.Abs())
	right := left.Sub(a)
	if x.Equality {
		operator = "=="
	} else if right.Constant().Is(-strict) && !right.IsConstant() {
		operator, right = operator[:1], right.Plus(strict)
	}
	return fmt.Sprintf("%s %s %s", p.expression(left), operator, p.expression(right))
}

// factor prints an expression that can stand beside a multiplication.
func (p *printer) factor(a isl.Aff) string {
	if _, ok := a.AsVar(); ok || a.IsConstant() && a.Constant().Sign() >= 0 {
		return p.expression(a)
	}
	return "(" + p.expression(a) + ")"
}

// expression prints what is added, and then what is subtracted.
func (p *printer) expression(a isl.Aff) string {
	var text strings.Builder
	write := func(coeff isl.Int, variable string) {
		switch {
		case coeff.Sign() < 0 && text.Len() == 0:
			text.WriteString("-")
		case coeff.Sign() < 0:
			text.WriteString(" - ")
		case text.Len() > 0:
			text.WriteString(" + ")
		}
		switch size := coeff.Abs(); {
		case variable == "":
			text.WriteString(size.String())
		case size.Is(1):
			text.WriteString(variable)
		default:
			fmt.Fprintf(&text, "%v * %s", size, variable)
		}
	}
	a, quotient := p.fold(a)
	text.WriteString(quotient)
	constant := a.Constant()
	for _, sign := range []int{1, -1} {
		if sign < 0 && text.Len() == 0 && constant.Sign() > 0 {
			write(constant, "")
			constant = isl.Int{}
		}
		for _, t := range a.Terms() {
			if t.Coeff.Sign() == sign {
				write(t.Coeff, p.variable(t.Var))
			}
		}
	}
	if !constant.IsZero() || text.Len() == 0 {
		write(constant, "")
	}
	return text.String()
}

// fold takes a floor out of a, together with the variables that stand both inside it and beside
// it. It turns floor(i/2) - i + 1, which is how an Aff keeps it, into floord(2 - i, 2).
func (p *printer) fold(a isl.Aff) (rest isl.Aff, quotient string) {
	for _, f := range a.Terms() {
		if f.Var.Kind != isl.KindFloor || !f.Coeff.Is(1) {
			continue
		}
		var beside isl.Aff
		for _, t := range f.Var.Numerator().Terms() {
			beside = beside.Add(t.Var.Aff().ScaleInt(a.Coeff(t.Var.Aff())))
		}
		if !beside.IsConstant() {
			beside = beside.Add(isl.ConstInt(a.Constant()))
			numerator := f.Var.Numerator().Add(beside.ScaleInt(f.Var.Denominator()))
			return a.Sub(beside).Sub(f.Var.Aff()), fmt.Sprintf("floord(%s, %v)", p.expression(numerator), f.Var.Denominator())
		}
	}
	return a, ""
}

func (p *printer) variable(v isl.Var) string {
	switch v.Kind {
	case isl.KindParam:
		return p.names.of(parameter, v.Name)
	case isl.KindFloor:
		return fmt.Sprintf("floord(%s, %v)", p.expression(v.Numerator()), v.Denominator())
	}
	return p.loops[v.Index]
}
