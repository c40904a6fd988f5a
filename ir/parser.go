package ir

// The parser is recursive descent over the tokens of one statement: an instruction, a header, a
// type definition or a metadata node. A mismatch unwinds to [parser.attempt] by a panic, so that
// the caller can fall back on carrying the statement as text.

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// maxNesting bounds the depth of types, constants and metadata. Real IR stays under 100.
const maxNesting = 1000

type parser struct {
	m      *Module
	text   string
	tokens []token
	at     int
	end    int // offset of the statement's end
	depth  int

	body *bodyParser // nil outside functions
	// unread is set while type definitions are being read, which holds the module's typesMu.
	unread *[]*Type
}

type mismatch struct {
	offset  int
	message string
}

// parserAt returns a parser for the text from offset to the end of its entity.
func (m *Module) parserAt(offset int) *parser {
	end, _ := m.entityEnd(offset, false)
	return m.parserOf(offset, max(offset, end))
}

func (m *Module) parserOf(start, end int) *parser { return newParser(m, m.text[:end], start) }

func newParser(m *Module, text string, start int) *parser {
	const bytesPerToken = 5
	p := &parser{m: m, text: text, end: len(text), tokens: make([]token, 0, (len(text)-start)/bytesPerToken)}
	lex := lexer{text: text, at: start}
	for t := lex.next(); t.kind != tokEnd; t = lex.next() {
		p.tokens = append(p.tokens, t)
	}
	return p
}

func (p *parser) attempt(parse func()) (failure *mismatch) {
	defer func() {
		if r := recover(); r != nil {
			var ok bool
			if failure, ok = r.(*mismatch); !ok {
				panic(r)
			}
			p.depth = 0
		}
	}()
	parse()
	return nil
}

func (p *parser) fail(format string, args ...any) {
	panic(&mismatch{p.peek().offset, fmt.Sprintf(format, args...)})
}

func (p *parser) expected(what string) { p.fail("expected %s, found %s", what, p.peek()) }

func (p *parser) descend() {
	if p.depth++; p.depth > maxNesting {
		p.fail("nested more than %d deep", maxNesting)
	}
}

func (p *parser) ascend() { p.depth-- }

func (p *parser) peek() token { return p.ahead(0) }

func (p *parser) ahead(n int) token {
	if p.at+n < len(p.tokens) {
		return p.tokens[p.at+n]
	}
	return token{offset: p.end}
}

func (p *parser) done() bool { return p.at >= len(p.tokens) }

func (p *parser) next() token {
	if p.done() {
		p.expected("more")
	}
	p.at++
	return p.tokens[p.at-1]
}

func (p *parser) sees(text string) bool { return p.at < len(p.tokens) && p.tokens[p.at].text == text }

func (p *parser) accept(text string) bool {
	seen := p.sees(text)
	if seen {
		p.at++
	}
	return seen
}

func (p *parser) expect(text string) {
	if !p.accept(text) {
		p.expected(strconv.Quote(text))
	}
}

func (p *parser) take(kind tokenKind, what string) token {
	if p.peek().kind != kind {
		p.expected(what)
	}
	return p.next()
}

func (p *parser) count() int64 {
	n, err := strconv.ParseInt(p.peek().text, 10, 64)
	if err != nil || n < 0 {
		p.expected("a number")
	}
	p.at++
	return n
}

// list parses items separated by commas, up to and including the closer.
func (p *parser) list(closer string, item func()) {
	if p.accept(closer) {
		return
	}
	for item(); p.accept(","); {
		item()
	}
	p.expect(closer)
}

func nesting(t token) int {
	if t.kind == tokPunct {
		switch t.text[0] {
		case '(', '[', '{', '<':
			return 1
		case ')', ']', '}', '>':
			return -1
		}
	}
	return 0
}

// skip passes one token, or a whole group in brackets.
func (p *parser) skip() {
	for depth := nesting(p.next()); depth > 0; {
		depth += nesting(p.next())
	}
}

// skipItem passes everything before the next comma or closing bracket.
func (p *parser) skipItem() {
	for !p.done() && !p.sees(",") && nesting(p.peek()) >= 0 {
		p.skip()
	}
}

// since returns the text from token start up to the current one.
func (p *parser) since(start int) string {
	if start >= p.at {
		return ""
	}
	return p.text[p.tokens[start].offset:p.tokens[p.at-1].end()]
}

// attr parses one attribute or keyword with its argument.
func (p *parser) attr() string {
	start := p.at
	switch word := p.next(); {
	case p.accept("="):
		p.next()
	case p.sees("("):
		p.skip()
	case word.text == "align" || word.text == "cc":
		p.count()
	}
	return p.since(start)
}

// attrs parses attributes, expanding groups, until a token that cannot be one or until stop.
func (p *parser) attrs(stop func() bool) Attrs {
	var attrs Attrs
	for {
		switch t := p.peek(); {
		case t.kind == tokHash:
			group := p.m.group(p.next())
			if attrs == nil {
				attrs = slices.Clip(group)
			} else {
				attrs = append(attrs, group...)
			}
		case t.kind != tokWord && t.kind != tokString, stop != nil && stop():
			return attrs
		default:
			attrs = append(attrs, p.attr())
		}
	}
}

// group returns the attributes of #N. Like LLVM, it takes a missing group to be empty.
func (m *Module) group(name token) Attrs {
	number, _ := name.number()
	if attrs, ok := m.groupAttrs.Load(number); ok {
		return attrs.(Attrs)
	}
	var attrs Attrs
	if offset, ok := m.groups[number]; ok {
		p := m.parserAt(offset)
		p.attempt(func() {
			for p.expect("{"); !p.sees("}"); {
				attrs = append(attrs, p.attr())
			}
		})
	}
	m.groupAttrs.Store(number, attrs)
	return attrs
}

// addrSpace parses an optional addrspace(N).
func (p *parser) addrSpace() int {
	if !p.accept("addrspace") {
		return 0
	}
	p.expect("(")
	space := p.count()
	p.expect(")")
	return int(space)
}

var flagsByName = func() map[string]Flags {
	flags := map[string]Flags{"fast": Fast}
	for i, name := range flagNames {
		flags[name] = 1 << i
	}
	return flags
}()

func (p *parser) flags() Flags {
	var flags Flags
	for flagsByName[p.peek().text] != 0 {
		flags |= flagsByName[p.next().text]
	}
	return flags
}

func intWidth(word string) int {
	digits, ok := strings.CutPrefix(word, "i")
	if !ok || digits == "" || !isDigit(digits[0]) {
		return 0
	}
	const widest = 1 << 23
	if bits, err := strconv.Atoi(digits); err == nil && bits <= widest {
		return bits
	}
	return 0
}
