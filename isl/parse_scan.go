package isl

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// SyntaxError says where a text departs from isl's notation, and what was expected there.
type SyntaxError struct {
	Offset       int // in bytes, from 0
	Line, Column int // from 1; columns count characters
	Message      string
}

func (e *SyntaxError) Error() string {
	return fmt.Sprintf("line %d, column %d: %s", e.Line, e.Column, e.Message)
}

// NewSyntaxError returns the error at the given byte of text. It serves languages that embed
// isl's notation.
func NewSyntaxError(text string, offset int, message string) *SyntaxError {
	before := text[:offset]
	line := strings.TrimPrefix(before[strings.LastIndexByte(before, '\n')+1:], byteOrderMark)
	return &SyntaxError{offset, 1 + strings.Count(before, "\n"), 1 + utf8.RuneCountInString(line), message}
}

const byteOrderMark = "\uFEFF"

// token is a kind of token. Punctuation of one character stands for itself.
type token uint8

const (
	tokenEnd token = iota + 128
	tokenInvalid
	tokenNumber
	tokenArrow
	tokenIntDiv
	tokenLE
	tokenGE
	tokenNE
	tokenLexLT
	tokenLexLE
	tokenLexGT
	tokenLexGE
	tokenName // this and the later ones may be words
	tokenAnd
	tokenOr
	tokenNot
	tokenMod
	tokenImplies
	tokenExists
	tokenTrue
	tokenFalse
	tokenMin
	tokenMax
	tokenFloor
	tokenCeil
	tokenFloord
	tokenCeild
	tokenUnsupported
)

// IsIdentifier reports whether name can stand for a parameter, dimension or tuple in text that
// libisl reads: it is made of letters, digits and underscores, and is no keyword.
func IsIdentifier(name string) bool {
	s := scanner{text: name}
	s.next()
	return s.token == tokenName && s.word() == name && !strings.HasSuffix(name, "'")
}

// keyword classifies a word. Keywords are the same in either case.
func keyword(word string) token {
	var lower [len("infinity")]byte
	if len(word) < 2 || len(word) > len(lower) || word[1] < 'A' {
		return tokenName
	}
	for i := range len(word) {
		lower[i] = word[i] | 0x20
	}
	switch string(lower[:len(word)]) {
	case "and":
		return tokenAnd
	case "or":
		return tokenOr
	case "not":
		return tokenNot
	case "mod":
		return tokenMod
	case "implies":
		return tokenImplies
	case "exists":
		return tokenExists
	case "true":
		return tokenTrue
	case "false":
		return tokenFalse
	case "min":
		return tokenMin
	case "max":
		return tokenMax
	case "floor":
		return tokenFloor
	case "ceil":
		return tokenCeil
	case "floord":
		return tokenFloord
	case "ceild":
		return tokenCeild
	case "rat", "infty", "infinity", "nan":
		return tokenUnsupported
	}
	return tokenName
}

// scanner holds the current token, text[start:end]. A copy of it looks ahead.
type scanner struct {
	text       string
	start, end int
	token      token
}

func isDigit(c byte) bool  { return c-'0' < 10 }
func isLetter(c byte) bool { return (c|0x20)-'a' < 26 || c == '_' }

func (s *scanner) word() string { return s.text[s.start:s.end] }

// atWord reports whether the token is a name or a keyword.
func (s *scanner) atWord() bool { return s.token >= tokenName && isLetter(s.text[s.start]) }

func (s *scanner) peek() token {
	ahead := *s
	ahead.next()
	return ahead.token
}

func (s *scanner) next() {
	text, i := s.text, s.end
	for i < len(text) && text[i] == ' ' {
		i++
	}
	s.start = i
	switch {
	case i == len(text):
		s.token, s.end = tokenEnd, i
	case isLetter(text[i]):
		for i < len(text) && (isLetter(text[i]) || isDigit(text[i])) {
			i++
		}
		for i < len(text) && text[i] == '\'' {
			i++
		}
		s.token, s.end = keyword(text[s.start:i]), i
	case isDigit(text[i]):
		for i < len(text) && isDigit(text[i]) {
			i++
		}
		s.token, s.end = tokenNumber, i
	default:
		if s.end = skipBlanks(text, i); s.end > i {
			s.next()
			return
		}
		kind, length := punctuation(text[i:])
		s.token, s.end = kind, i+length
	}
}

// skipBlanks passes over white space, comments and escaped line ends.
func skipBlanks(text string, i int) int {
	for i < len(text) {
		switch c := text[i]; {
		case c == ' ' || c-'\t' <= '\r'-'\t':
			i++
		case c == '#':
			for i < len(text) && text[i] != '\n' {
				i++
			}
		case c == '\\' && i+1 < len(text) && (text[i+1] == '\n' || text[i+1] == '\r'):
			i += 2
		case i == 0 && strings.HasPrefix(text, byteOrderMark):
			i += len(byteOrderMark)
		default:
			return i
		}
	}
	return i
}

func punctuation(text string) (kind token, length int) {
	if len(text) > 1 && text[1] != ' ' {
		switch text[:2] {
		case "->":
			return tokenArrow, 2
		case "<=":
			return tokenLE, 2
		case ">=":
			return tokenGE, 2
		case "==":
			return '=', 2
		case "!=":
			return tokenNE, 2
		case "//":
			return tokenIntDiv, 2
		case "&&", `/\`:
			return tokenAnd, 2
		case "||", `\/`:
			return tokenOr, 2
		case "<<":
			if strings.HasPrefix(text, "<<=") {
				return tokenLexLE, 3
			}
			return tokenLexLT, 2
		case ">>":
			if strings.HasPrefix(text, ">>=") {
				return tokenLexGE, 3
			}
			return tokenLexGT, 2
		}
	}
	switch c := text[0]; {
	case c == '&':
		return tokenAnd, 1
	case c == '|':
		return tokenOr, 1
	case c == '!':
		return tokenNot, 1
	case c == '%':
		return tokenMod, 1
	case c < utf8.RuneSelf:
		return token(c), 1
	}
	_, length = utf8.DecodeRuneInString(text)
	return tokenInvalid, length
}

// failAt unwinds the parser with a *SyntaxError.
func (s *scanner) failAt(offset int, format string, args ...any) {
	panic(failure{NewSyntaxError(s.text, offset, fmt.Sprintf(format, args...))})
}

func (s *scanner) expected(what string) {
	if s.token == tokenEnd {
		s.failAt(s.start, "expected %s, found the end of the text", what)
	}
	s.failAt(s.start, "expected %s, found %.40q", what, s.word())
}

func (s *scanner) accept(kind token) bool {
	if s.token != kind {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expect(kind token, what string) {
	if !s.accept(kind) {
		s.expected(what)
	}
}
