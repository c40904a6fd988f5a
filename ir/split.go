package ir

// Splitting a module. An entity begins with its first word or sigil and runs to the first line end
// that is outside brackets, strings and comments; a definition runs to the brace that closes its
// body. That takes one pass over the bytes and no tokens, which is what makes it fast.

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
)

func (m *Module) split() *Error {
	if err := m.checkEncoding(); err != nil {
		return err
	}
	recognized := false
	for lex := (lexer{text: m.text}); ; {
		first := lex.next()
		if first.kind == tokEnd {
			break
		}
		// A later LLVM may have new kinds of entity, but a module will not start with one.
		known := startsEntity(first)
		if recognized = recognized || known; !known && (!recognized || first.kind != tokWord) {
			return m.errorAt(first.offset, "this is not LLVM IR: expected a definition or declaration, found %s", first)
		}
		end, err := m.entityEnd(first.offset, first.text == "define")
		if err == nil {
			err = m.record(first, lexer{text: m.text[:end], at: lex.at})
		}
		if err != nil {
			return err
		}
		lex.at = end
	}
	slices.SortStableFunc(m.nodeTexts, func(a, b nodeText) int { return cmp.Compare(a.number, b.number) })
	return nil
}

var entityWords = wordSet("define declare attributes target source_filename module ^")

func startsEntity(t token) bool {
	return t.kind == tokGlobal || t.kind == tokLocal || t.kind == tokMeta || entityWords[t.text] || t.text[0] == '$'
}

func (m *Module) checkEncoding() *Error {
	switch start := m.text[:min(4, len(m.text))]; {
	case start == "BC\xc0\xde" || start == "\xde\xc0\x17\x0b":
		return m.errorAt(0, "this is LLVM bitcode, not text: convert it with llvm-dis")
	case strings.HasPrefix(start, "\xff\xfe") || strings.HasPrefix(start, "\xfe\xff") || strings.Contains(start, "\x00"):
		return m.errorAt(0, "this is UTF-16 or binary data: save LLVM IR as UTF-8")
	}
	return nil
}

// record notes where an entity is. The lexer stands after its first token.
func (m *Module) record(first token, lex lexer) *Error {
	switch first.kind {
	case tokGlobal:
		m.addGlobal(Variable, first, first.offset, len(lex.text))
	case tokLocal:
		lex.next()
		lex.next()
		m.typeTexts[unquote(first.text[1:])] = lex.at
	case tokMeta:
		if number, ok := first.number(); ok {
			m.nodeTexts = append(m.nodeTexts, nodeText{number, lex.at})
		}
	case tokWord:
		return m.recordKeyword(first, lex)
	}
	return nil
}

func (m *Module) recordKeyword(first token, lex lexer) *Error {
	switch first.text {
	case "define", "declare":
		name := lex.skipTo(tokGlobal)
		if name.kind == tokEnd {
			return m.errorAt(first.offset, "%s is not followed by a function's name", first)
		}
		kind := Definition
		if first.text == "declare" {
			kind = Declaration
		}
		m.addGlobal(kind, name, first.offset, len(lex.text))
	case "attributes":
		if number, ok := lex.next().number(); ok {
			lex.next()
			m.groups[number], m.lastGroup = lex.at, max(m.lastGroup, number)
		}
	case "target":
		what := lex.next().text
		if value := unquote(lex.skipTo(tokString).text); what == "triple" {
			m.Triple = value
		} else {
			m.Layout = parseLayout(value)
		}
	case "source_filename":
		m.SourceFile = unquote(lex.skipTo(tokString).text)
	}
	return nil
}

func (m *Module) addGlobal(kind GlobalKind, name token, start, end int) {
	_, numbered := name.number()
	m.globals = append(m.globals, &Global{
		Name: unquote(name.text[1:]), Module: m, Kind: kind, numbered: numbered, start: start, end: end,
	})
}

var structural = byteSet("\n\";/@(){}[]")

func (m *Module) entityEnd(start int, definition bool) (int, *Error) {
	text, depth, named := m.text, 0, false
	for i := start; i < len(text); i++ {
		if !structural[text[i]] {
			continue
		}
		switch c := text[i]; c {
		case '"':
			n := strings.IndexByte(text[i+1:], '"')
			if n < 0 {
				return 0, m.errorAt(i, "this string is never closed")
			}
			i += n + 1
		case ';', '/':
			i = max(i, commentEnd(text, i)-1)
		case '@':
			named = true
		case '(', '{', '[':
			depth++
		case ')', '}', ']':
			if depth--; depth < 0 {
				return 0, m.errorAt(i, "%q closes nothing", c)
			}
			if c == '}' && depth == 0 && definition && named && endsDefinition(text, i+1) {
				return i + 1, nil
			}
		case '\n':
			if depth == 0 && !definition {
				return i, nil
			}
		}
	}
	if depth > 0 || definition {
		return 0, m.errorAt(start, "the file ends before this is closed; is it cut short?")
	}
	return len(text), nil
}

// endsDefinition tells the brace that closes a body from those of a struct in the header.
func endsDefinition(text string, at int) bool {
	if strings.HasPrefix(text[at:], "\n") {
		return true
	}
	next := (&lexer{text: text, at: at}).next()
	return next.kind == tokEnd || next.newLine || next.text == "define" || next.text == "declare"
}

// number returns the number in %5, @5, !5 or #5.
func (t token) number() (int, bool) {
	if len(t.text) < 2 || !isDigit(t.text[1]) {
		return 0, false
	}
	n, err := strconv.ParseUint(t.text[1:], 10, 32)
	return int(n), err == nil
}
