package ir

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"
)

var opsByName = func() map[string]Op {
	ops := map[string]Op{}
	for op := OpUnreachable; op > OpUnknown; op-- { // so that "br" is OpBr
		ops[op.String()] = op
	}
	return ops
}()

var constantWords = wordSet("c asm blockaddress dso_local_equivalent no_cfi splat ptrauth ptrtoaddr")

// seesValue tells an argument from the attributes before it.
func (p *parser) seesValue() bool {
	word, after := p.peek().text, p.ahead(1).text
	return after == "," || after == ")" || opsByName[word] != OpUnknown || constantWords[word]
}

func (p *parser) typedValue() Value { return p.value(p.typ()) }

// value parses an operand of type t, which is Unknown for a callee.
func (p *parser) value(t *Type) Value {
	p.descend()
	defer p.ascend()
	var v Value
	switch next := p.peek(); {
	case t == MetadataType:
		v = MetaArg{p.localFreeMetadata()}
	case next.kind == tokLocal && p.body != nil:
		v = p.body.local(p.next(), t)
	case next.kind == tokGlobal:
		g := p.m.Global(unquote(next.text[1:]))
		if g == nil {
			p.fail("%s is not declared", next.text)
		}
		p.next()
		v = g
	default:
		v = p.constant(t)
	}
	if t != Unknown && v.Type() != t {
		p.fail("%s has type %s, not %s", v, v.Type(), t)
	}
	return v
}

func (p *parser) constant(t *Type) Value {
	start, word := p.at, p.peek()
	if op := opsByName[word.text]; op == OpGEP || op.IsCast() {
		if e := p.expr(op); e != nil {
			return e
		}
		p.at = start
	}
	if word.kind != tokWord && nesting(word) <= 0 {
		p.expected("a value")
	}
	p.skip()
	switch {
	case word.text == "undef":
		return Undef(t)
	case word.text == "poison":
		return Poison(t)
	case word.text == "null" || word.text == "zeroinitializer":
		return Zero(t)
	case word.text == "true" || word.text == "false":
		return Bool(word.text == "true")
	case word.text == "asm":
		for p.next().text != "," { //nolint:revive // the condition does the skipping
		}
		p.take(tokString, "the constraints")
		return Const{Kind: ConstAsm, typ: t, text: p.since(start)}
	case word.text == "c" || word.text == "dso_local_equivalent" || word.text == "no_cfi":
		p.next()
	case opsByName[word.text] != OpUnknown || constantWords[word.text]:
		for p.peek().kind == tokWord {
			p.attr() // with the operands, if they follow directly
		}
		if p.sees("(") && (p.tokens[p.at-1].text != ")" || strings.Contains(p.since(start), "inrange(")) {
			p.skip()
		}
	default:
		if c, ok := number(t, word.text); ok {
			return c
		}
	}
	return Const{typ: t, text: p.since(start)}
}

func number(t *Type, text string) (Const, bool) {
	hex, isHex := strings.CutPrefix(text, "0x")
	switch {
	case t.IsInt():
		n, err := strconv.ParseInt(text, 10, 64)
		if u, uerr := strconv.ParseUint(text, 10, 64); err != nil && uerr == nil && t.Bits == 64 {
			n, err = int64(u), nil
		}
		return Int(t, n), err == nil
	case t != Float && t != Double:
		return Const{}, false
	case isHex:
		bits, err := strconv.ParseUint(hex, 16, 64)
		return Const{Kind: ConstFloat, Int: int64(bits), typ: t}, err == nil
	}
	x, err := strconv.ParseFloat(text, 64)
	return FloatConst(t, x), err == nil && !math.IsNaN(x)
}

// expr parses a constant getelementptr or cast, or returns nil if it has an unknown form.
func (p *parser) expr(op Op) *Expr {
	start, depth := p.at, p.depth
	e := &Expr{Op: op}
	failure := p.attempt(func() {
		p.next()
		e.Flags = p.flags()
		p.expect("(")
		if op == OpGEP {
			e.Elem, e.Args, e.Typ = p.gepOperands()
		} else {
			e.Args = []Value{p.typedValue()}
			p.expect("to")
			e.Typ = p.typ()
		}
		p.expect(")")
	})
	if p.depth = depth; failure != nil {
		return nil
	}
	e.text = p.since(start)
	interned, _ := p.m.exprs.LoadOrStore(e.text, e)
	return interned.(*Expr)
}

// moreOperands accepts a comma unless attachments follow it.
func (p *parser) moreOperands() bool { return p.ahead(1).kind != tokMeta && p.accept(",") }

func (p *parser) gepOperands() (elem *Type, args []Value, result *Type) {
	elem = p.typ()
	target, shape := elem, Ptr
	for p.moreOperands() {
		v := p.typedValue()
		if args = append(args, v); v.Type().IsVector() {
			shape = v.Type()
		}
		if len(args) > 1 && !v.Type().Scalar().IsInt() {
			p.fail("an index must be an integer")
		}
		if len(args) > 2 {
			field, isConst := IntValue(v)
			if target.Kind == StructKind && !isConst || target.Member(field) == nil {
				p.fail("%s has no member %s", target, v)
			}
			target = target.Member(field)
		}
	}
	if len(args) == 0 || !args[0].Type().Scalar().IsPointer() {
		p.expected("a pointer")
	}
	if result = args[0].Type().Scalar(); result.Elem != nil {
		result = typedPointer(target, result.AddrSpace)
	}
	return elem, args, shape.WithScalar(result)
}

func (p *parser) localFreeMetadata() Metadata {
	body := p.body
	defer func() { p.body = body }()
	p.body = nil
	return p.metadata()
}

func (p *parser) metadata() Metadata {
	p.descend()
	defer p.ascend()
	start, t := p.at, p.peek()
	switch {
	case p.accept("null"):
		return MetaText("null")
	case t.kind != tokMeta && !p.sees("distinct"):
		return MetaValue{p.typedValue()}
	case strings.HasPrefix(t.text, `!"`):
		return MetaString(unquote(p.next().text[1:]))
	case p.accept("!DIExpression"):
		p.skip()
		return MetaText(p.since(start))
	case p.accept("!DIArgList"):
		list := &argList{}
		p.expect("(")
		p.list(")", func() { list.args = append(list.args, p.metadata()) })
		return list
	}
	return p.node()
}

func (p *parser) node() *Node {
	number, numbered := p.peek().number()
	if !numbered || p.peek().kind != tokMeta {
		n := &Node{}
		p.nodeBody(n)
		return n
	}
	p.next()
	n, ok := p.m.nodes.Load(number)
	if !ok {
		n, _ = p.m.nodes.LoadOrStore(number, &Node{module: p.m, number: number})
	}
	return n.(*Node)
}

func (p *parser) nodeBody(n *Node) {
	n.distinct = p.accept("distinct")
	if n.kind = p.take(tokMeta, "metadata").text[1:]; n.kind == "" {
		p.expect("{")
		p.list("}", func() { n.operands = append(n.operands, p.metadata()) })
		return
	}
	p.expect("(")
	p.list(")", func() {
		field := p.take(tokLabel, "a field").text
		var operand Metadata
		switch start := p.at; p.peek().kind {
		case tokString:
			operand = MetaString(unquote(p.next().text))
		case tokMeta:
			operand = p.metadata()
		default:
			p.skipItem()
			operand = MetaText(p.since(start))
		}
		n.fields, n.operands = append(n.fields, field), append(n.operands, operand)
	})
}

// loadNode reads as much of a node as can be understood.
func (m *Module) loadNode(n *Node) {
	i, found := slices.BinarySearchFunc(m.nodeTexts, n.number, func(t nodeText, number int) int {
		return cmp.Compare(t.number, number)
	})
	if found {
		p := m.parserAt(m.nodeTexts[i].offset)
		p.attempt(func() {
			p.expect("=")
			p.nodeBody(n)
		})
	}
}
