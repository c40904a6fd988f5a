package ir

import (
	"fmt"
	"strconv"
	"strings"
)

type tokenKind uint8

const (
	tokEnd    tokenKind = iota
	tokWord             // a keyword, type or number
	tokLabel            // a word or string before a colon; the text leaves the colon out
	tokString           // "...", with its quotes
	tokLocal            // %name
	tokGlobal           // @name
	tokMeta             // !name, !5, !"string", or a lone ! before a brace
	tokHash             // #5, #dbg_value
	tokPunct            // any other single byte
)

type token struct {
	text    string
	offset  int
	kind    tokenKind
	newLine bool // the first on its line
}

func (t token) String() string {
	if t.kind == tokEnd {
		return "the end"
	}
	const longest = 40
	return strconv.Quote(t.text[:min(len(t.text), longest)])
}

func (t token) end() int {
	if t.kind == tokLabel {
		return t.offset + len(t.text) + 1
	}
	return t.offset + len(t.text)
}

type lexer struct {
	text string
	at   int
}

func byteSet(members string) (set [256]bool) {
	for _, c := range []byte(members) {
		set[c] = true
	}
	return set
}

var nameBytes = byteSet("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789$._-")

var sigils = [256]tokenKind{'%': tokLocal, '@': tokGlobal, '!': tokMeta, '#': tokHash}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

// commentEnd returns the end of the comment that starts at i, or i if none does.
func commentEnd(text string, i int) int {
	closer, keep := "\n", 0
	if strings.HasPrefix(text[i:], "/*") {
		closer, keep = "*/", 2
	} else if text[i] != ';' {
		return i
	}
	if n := strings.Index(text[i+keep:], closer); n >= 0 {
		return i + keep + n + keep
	}
	return len(text)
}

func (l *lexer) skipSpace() (newLine bool) {
	for l.at < len(l.text) {
		switch l.text[l.at] {
		case '\n':
			newLine = true
			l.at++
		case ' ', '\t', '\r':
			l.at++
		case ';', '/':
			end := commentEnd(l.text, l.at)
			if end == l.at {
				return newLine
			}
			l.at = end
		default:
			return newLine
		}
	}
	return newLine
}

func (l *lexer) next() token {
	newLine := l.skipSpace()
	t := token{offset: l.at, newLine: newLine}
	if l.at == len(l.text) {
		return t
	}
	switch c := l.text[l.at]; {
	case sigils[c] != tokEnd:
		l.at++
		t.kind = sigils[c]
		l.skipName()
	case c == '"':
		t.kind = tokString
		l.skipName()
	case nameBytes[c]:
		t.kind = tokWord
		l.skipName()
		if l.peek() == '+' { // the exponent of a float
			l.at++
			l.skipName()
		}
	default:
		l.at++
		t.kind = tokPunct
	}
	t.text = l.text[t.offset:l.at]
	if l.peek() == ':' && (t.kind == tokWord || t.kind == tokString) {
		l.at++
		t.kind = tokLabel
	}
	return t
}

func (l *lexer) peek() byte {
	if l.at < len(l.text) {
		return l.text[l.at]
	}
	return 0
}

func (l *lexer) skipName() {
	if l.peek() == '"' {
		if n := strings.IndexByte(l.text[l.at+1:], '"'); n >= 0 {
			l.at += n + 2
		} else {
			l.at = len(l.text)
		}
		return
	}
	for l.at < len(l.text) && nameBytes[l.text[l.at]] {
		l.at++
	}
}

func (l *lexer) skipTo(kind tokenKind) token {
	for {
		if t := l.next(); t.kind == kind || t.kind == tokEnd {
			return t
		}
	}
}

// unquote removes the quotes, if there are any, and decodes \\ and \XX.
func unquote(s string) string {
	if len(s) < 2 || s[0] != '"' {
		return s
	}
	s = s[1 : len(s)-1]
	if !strings.Contains(s, `\`) {
		return s
	}
	var out []byte
	for i := 0; i < len(s); i++ {
		c := s[i]
		if c == '\\' && i+1 < len(s) && s[i+1] == '\\' {
			i++
		} else if c == '\\' && i+2 < len(s) {
			if n, err := strconv.ParseUint(s[i+1:i+3], 16, 8); err == nil {
				c, i = byte(n), i+2
			}
		}
		out = append(out, c)
	}
	return string(out)
}

func quote(s string) string {
	out := []byte{'"'}
	for _, c := range []byte(s) {
		if c < ' ' || c > '~' || c == '"' || c == '\\' {
			out = fmt.Appendf(out, `\%02X`, c)
		} else {
			out = append(out, c)
		}
	}
	return string(append(out, '"'))
}

// quoteName quotes a name if it needs that.
func quoteName(name string) string {
	for i := range len(name) {
		if !nameBytes[name[i]] || i == 0 && isDigit(name[0]) {
			return quote(name)
		}
	}
	return name
}
