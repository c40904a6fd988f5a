package ir

// A body is cut into statements at line ends outside brackets. Each is a label, a debug record or
// an instruction; an instruction that does not parse is read again as text with holes for the
// local values and labels in it. A value that is used before its definition gets an empty Instr,
// which the definition fills in.

import (
	"strconv"
	"strings"
)

// key names a local value or block. %5 and %"5" differ.
type key struct {
	name   string
	number int
}

func localKey(spelling string) key {
	if spelling != "" && isDigit(spelling[0]) {
		if n, err := strconv.Atoi(spelling); err == nil {
			return key{number: n}
		}
	}
	return key{name: unquote(spelling)}
}

type bodyParser struct {
	*parser
	f       *Function
	current *Block
	values  map[key]Value
	blocks  map[key]*Block
	unnamed int // the number of the next value or block that has no name
	records []*DebugRecord
	early   []earlyUse
}

// earlyUse is a value or block that was used before its definition.
type earlyUse struct {
	at    token
	instr *Instr
	block *Block
}

// Body parses a definition. Each call gives a new copy. An error, of type [*Error], means that the
// function is malformed or cannot be rewritten; it can still pass through unchanged.
func (g *Global) Body() (*Function, error) {
	m := g.Module
	if g.Kind != Definition {
		return nil, m.errorAt(g.start, "%s has no body", g)
	}
	if m.addressed()[g.Name] {
		return nil, m.errorAt(g.start, "%s takes the address of a label (computed goto)", g)
	}
	p := &bodyParser{
		parser: m.parserOf(g.start, g.end), f: &Function{Global: g},
		values: map[key]Value{}, blocks: map[key]*Block{},
	}
	if failure := p.attempt(p.function); failure != nil {
		return nil, m.errorAt(failure.offset, "in %s: %s", g, failure.message)
	}
	if err := p.f.checkEdges(); err != nil {
		return nil, m.errorAt(g.start, "%v", err)
	}
	return p.f, nil
}

func (p *bodyParser) function() {
	var h Header
	for i, name := range p.functionHeader(&h) {
		p.values[p.define(strings.TrimPrefix(name.text, "%"))] = h.Params[i]
	}
	p.f.Params, p.f.Attrs = h.Params, h.Attrs
	p.expect("{")
	p.body = p
	for rest := p.tokens[p.at:max(p.at, len(p.tokens)-1)]; len(rest) > 0; {
		n := statementLength(rest)
		p.tokens, p.at, p.end, rest = rest[:n], 0, rest[n-1].end(), rest[n:]
		p.statement()
	}
	if p.current != nil || len(p.f.Blocks) == 0 {
		p.fail("the last block does not end in a branch or return")
	}
	for _, use := range p.early {
		if use.instr != nil && use.instr.Block == nil || use.block != nil && use.block.Func == nil {
			panic(&mismatch{use.at.offset, use.at.text + " is not defined"})
		}
	}
}

var continuations = wordSet("to cleanup catch filter unwind")

func statementLength(tokens []token) int {
	if tokens[0].kind == tokLabel {
		return 1
	}
	depth := 0
	for i, t := range tokens {
		if i > 0 && depth <= 0 && t.newLine && tokens[i-1].text != "," && (t.kind == tokLabel || !continuations[t.text]) {
			return i
		}
		depth += nesting(t)
	}
	return len(tokens)
}

// define returns the key of a definition with the given spelling, which may be empty.
func (p *bodyParser) define(spelling string) key {
	k := key{number: p.unnamed}
	if spelling != "" {
		k = localKey(spelling)
	}
	if k.name == "" {
		p.unnamed = k.number + 1
	}
	return k
}

func (p *bodyParser) local(name token, t *Type) Value {
	k := localKey(name.text[1:])
	v, ok := p.values[k]
	if !ok {
		in := &Instr{Name: k.name, Typ: t}
		v, p.values[k], p.early = in, in, append(p.early, earlyUse{at: name, instr: in})
	}
	if in, ok := v.(*Instr); ok && in.Typ == Unknown {
		in.Typ = t
	}
	return v
}

func (p *bodyParser) block() *Block {
	name := p.take(tokLocal, "a label")
	k := localKey(name.text[1:])
	if p.blocks[k] == nil {
		p.blocks[k] = &Block{Name: k.name}
		p.early = append(p.early, earlyUse{at: name, block: p.blocks[k]})
	}
	return p.blocks[k]
}

func (p *bodyParser) startBlock(spelling string) {
	if p.current != nil {
		p.fail("the block before this label does not end in a branch or return")
	}
	k := p.define(spelling)
	if p.blocks[k] == nil {
		p.blocks[k] = &Block{Name: k.name}
	}
	if p.current = p.blocks[k]; p.current.Func != nil {
		p.fail("label %s is defined twice", spelling)
	}
	p.current.Func, p.current.Index = p.f, len(p.f.Blocks)
	p.f.Blocks = append(p.f.Blocks, p.current)
}

func (p *bodyParser) statement() {
	first := p.peek()
	switch {
	case first.kind == tokLabel:
		p.startBlock(first.text)
		return
	case first.text == "uselistorder":
		return // it describes the old uses
	case p.current == nil:
		p.startBlock("")
	}
	if p.debugRecord() {
		return
	}
	name := ""
	if first.kind == tokLocal {
		name = p.next().text[1:]
		p.expect("=")
	}
	start := p.at
	in := &Instr{Typ: Void}
	if p.attempt(func() { p.instruction(in) }) != nil {
		p.at, *in = start, Instr{Typ: Void}
		p.asText(in, name != "")
	}
	if in.Typ != Void {
		in = p.bind(in, name)
	}
	in.Debug, p.records = p.records, nil
	in.Block, p.current.Instrs = p.current, append(p.current.Instrs, in)
	if in.Op.IsTerminator() {
		p.current = nil
	}
}

// bind gives a result its name, and returns the Instr that earlier uses already point to.
func (p *bodyParser) bind(in *Instr, spelling string) *Instr {
	k := p.define(spelling)
	in.Name = k.name
	v, used := p.values[k]
	if !used {
		p.values[k] = in
		return in
	}
	p.at = 0
	early, ok := v.(*Instr)
	switch {
	case !ok || early.Block != nil:
		p.fail("%%%s is defined twice", spelling)
	case in.Typ == Unknown:
		in.Typ = early.Typ
	case early.Typ != Unknown && early.Typ != in.Typ:
		p.fail("%%%s has type %s, but is used as %s", spelling, in.Typ, early.Typ)
	}
	*early = *in
	return early
}

// debugRecord parses the statement if it is a debug record in either spelling. One that cannot be
// read is dropped: it changes nothing that the program does.
func (p *bodyParser) debugRecord() bool {
	at := 0
	if p.sees("tail") {
		at++
	}
	record := &DebugRecord{}
	var ok bool
	if record.Kind, ok = strings.CutPrefix(p.peek().text, "#dbg_"); !ok {
		if record.Kind, ok = strings.CutPrefix(p.ahead(at+2).text, "@llvm.dbg."); !ok {
			return false
		}
		p.at, record.intrinsic = at+2, true
	}
	p.attempt(func() {
		p.next()
		p.expect("(")
		p.list(")", func() {
			p.accept("metadata")
			record.Args = append(record.Args, p.metadata())
		})
		if last := len(record.Args) - 1; record.intrinsic {
			var in Instr
			p.attrs(nil)
			p.attachments(&in)
			record.Loc = in.Loc
		} else if last >= 0 {
			record.Loc, _ = record.Args[last].(*Node)
			record.Args = record.Args[:last]
		}
		if record.Loc != nil && len(record.Args) > 0 {
			p.records = append(p.records, record)
		}
	})
	return true
}

func (p *bodyParser) attachments(in *Instr) {
	for p.accept(",") {
		kind := p.take(tokMeta, "metadata").text[1:]
		if n := p.node(); kind == "dbg" {
			in.Loc = n
		} else {
			in.Meta = append(in.Meta, Attachment{kind, n})
		}
	}
	if !p.done() {
		p.expected("the end of the line")
	}
}

var (
	textualExits   = wordSet("ret br switch invoke resume indirectbr callbr catchswitch catchret cleanupret")
	textualResults = wordSet("load atomicrmw cmpxchg va_arg landingpad")
)

func (p *bodyParser) asText(in *Instr, named bool) {
	first := p.take(tokWord, "an instruction")
	if first.text == "phi" {
		p.fail("this phi cannot be read")
	}
	if named || textualResults[first.text] {
		in.Typ = Unknown
	}
	from, depth := first.offset, 0
	for !p.done() && (depth > 0 || !p.sees(",") || p.ahead(1).kind != tokMeta) {
		t, before := p.peek(), p.tokens[p.at-1]
		hole := piece{p.m.text[from:t.offset], -1, -1}
		switch {
		case t.kind == tokLocal && before.text == "label":
			hole.block, in.Blocks = len(in.Blocks), append(in.Blocks, p.block())
		case t.kind == tokLocal && !p.isTypeName(t, before):
			hole.arg, in.Args = len(in.Args), append(in.Args, p.local(p.next(), Unknown))
		default:
			depth += nesting(p.next())
			continue
		}
		in.text, from = append(in.text, hole), t.end()
	}
	in.text = append(in.text, piece{p.m.text[from:p.tokens[p.at-1].end()], -1, -1})
	p.attachments(in)
	if textualExits[first.text] || len(in.Blocks) > 0 {
		in.Op = OpUnknownExit
	} else if first.text == "landingpad" {
		in.Op = OpLandingPad
	}
}

// isTypeName decides by its place what a name is that a type has too.
func (p *bodyParser) isTypeName(name, before token) bool {
	if _, ok := p.m.typeTexts[unquote(name.text[1:])]; !ok {
		return false
	}
	afterType := isTypeWord(before.text) || before.kind == tokLocal || before.text == "*" || nesting(before) < 0
	return !afterType
}
