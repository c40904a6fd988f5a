package jscop

import (
	"bytes"
	"encoding/json/jsontext"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode/utf8"
)

// A node is a JSON value that remembers where it stood. The zero node is an absent one.
type node struct {
	kind      jsontext.Kind
	raw       jsontext.Value
	offset    int
	key       string // if it is a member of an object
	keyOffset int
	children  []node
}

func (n node) absent() bool { return n.kind == 0 }

// text returns the contents of a string.
func (n node) text() string {
	unquoted, _ := jsontext.AppendUnquote(nil, n.raw)
	return string(unquoted)
}

// offsetWithin returns where the given byte of a string's contents stands in the file.
func (n node) offsetWithin(decoded int) int {
	at := 1
	for decoded > 0 && at < len(n.raw)-1 {
		width, produced := 1, 1
		if n.raw[at] == '\\' {
			if width = 2; n.raw[at+1] == 'u' {
				width = len(`\u0000`)
				produced = len(node{raw: fmt.Appendf(nil, `"%s"`, n.raw[at:at+width])}.text())
			}
		}
		at, decoded = at+width, decoded-produced
	}
	return n.offset + at
}

const maxDepth = 100

// documentError is a fault in the JSON itself.
type documentError struct {
	offset  int
	message string
}

func (e *documentError) Error() string { return e.message }

func parseDocument(source []byte) (node, *documentError) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(source))
	root, err := parseNode(decoder, source)
	if err != nil {
		return node{}, explain(err, source)
	}
	if end := skipSeparators(source, int(decoder.InputOffset()), " \t\r\n"); end < len(source) {
		return node{}, &documentError{end, "there is text after the end of the JSON value"}
	}
	return root, nil
}

func skipSeparators(source []byte, offset int, separators string) int {
	return len(source) - len(bytes.TrimLeft(source[offset:], separators))
}

func parseNode(decoder *jsontext.Decoder, source []byte) (node, error) {
	n := node{offset: skipSeparators(source, int(decoder.InputOffset()), " \t\r\n,:")}
	if decoder.StackDepth() > maxDepth {
		return n, &documentError{n.offset, fmt.Sprintf("values are nested more than %d deep", maxDepth)}
	}
	token, err := decoder.ReadToken()
	if err != nil {
		return n, err
	}
	if n.kind = token.Kind(); n.kind == '{' || n.kind == '[' {
		for decoder.PeekKind() != '}' && decoder.PeekKind() != ']' {
			var key node
			if n.kind == '{' {
				if key, err = parseNode(decoder, source); err != nil {
					return n, err
				}
			}
			child, err := parseNode(decoder, source)
			if err != nil {
				return n, err
			}
			child.key, child.keyOffset = key.text(), key.offset
			n.children = append(n.children, child)
		}
		if _, err := decoder.ReadToken(); err != nil {
			return n, err
		}
	}
	n.raw = source[n.offset:decoder.InputOffset()]
	return n, nil
}

// explain names the slips that people make when they edit JSON by hand.
func explain(err error, source []byte) *documentError {
	if fault, ok := errors.AsType[*documentError](err); ok {
		return fault
	}
	syntax, ok := errors.AsType[*jsontext.SyntacticError](err)
	if !ok {
		return &documentError{0, "the file is empty"}
	}
	offset := min(int(syntax.ByteOffset), len(source))
	rest := source[offset:]
	after := bytes.TrimLeft(bytes.TrimPrefix(rest, []byte(",")), " \t\r\n")
	before := bytes.TrimRight(source[:len(source)-len(after)], " \t\r\n")
	first, _ := utf8.DecodeRune(after)
	message := "invalid JSON: " + syntax.Err.Error()
	switch {
	case errors.Is(err, jsontext.ErrDuplicateName):
		message = fmt.Sprintf("the key %q appears twice", syntax.JSONPointer.LastToken())
	case errors.Is(err, io.ErrUnexpectedEOF):
		message = "the file ends in the middle of a JSON value"
	case strings.Contains(message, "invalid UTF-8"):
		message = "the text is not UTF-8"
	case strings.Contains(message, "in string") && len(rest) > 0 && (rest[0] == '\n' || rest[0] == '\r'):
		message = "a string has no closing quote on its line"
	case (first == '}' || first == ']') && bytes.HasSuffix(before, []byte(",")):
		offset, message = len(before)-1, "JSON allows no trailing comma"
	case strings.Contains(message, "expecting ','") && strings.ContainsRune(`"{[`, first):
		message = "a comma is missing before this"
	case first == '/' || first == '#':
		message = `JSON allows no comments; put them under a key such as "comment"`
	case strings.ContainsRune("'“”‘’", first):
		message = "JSON strings need straight double quotes"
	}
	return &documentError{offset, message}
}

// The writer builds nodes with the functions below, and appendTo lays them out.

func stringNode(s string) node {
	raw, _ := jsontext.AppendQuote(nil, s) // invalid UTF-8 is replaced
	return node{kind: '"', raw: raw}
}

func literalNode[T int | bool](value T) node {
	raw := jsontext.Value(fmt.Append(nil, value))
	return node{kind: raw.Kind(), raw: raw}
}

func listNode[T any](items []T, encode func(T) node) node {
	list := node{kind: '['}
	for _, item := range items {
		list.children = append(list.children, encode(item))
	}
	return list
}

func (n *node) set(key string, value node) {
	value.key = key
	n.children = append(n.children, value)
}

// setText adds a string unless it is empty.
func (n *node) setText(key, text string) {
	if text != "" {
		n.set(key, stringNode(text))
	}
}

// setList adds a list unless it is empty.
func (n *node) setList(key string, list node) {
	if len(list.children) > 0 {
		n.set(key, list)
	}
}

func (n *node) sortKeys() {
	if n.kind == '{' {
		slices.SortFunc(n.children, func(a, b node) int { return strings.Compare(a.key, b.key) })
	}
	for i := range n.children {
		n.children[i].sortKeys()
	}
}

// maxInline is the width up to which a list or an object goes on one line.
const maxInline = 80

// width estimates the length of n on one line, and stops counting past maxInline.
func (n node) width() int {
	if n.kind != '{' && n.kind != '[' {
		return len(n.raw)
	}
	total := 2
	for _, child := range n.children {
		if total += len(child.key) + child.width() + len(`"": `); total > maxInline || child.kind == '{' {
			return maxInline + 1
		}
	}
	return total
}

func (n node) appendTo(out []byte, indent string) []byte {
	if n.kind != '{' && n.kind != '[' {
		return append(out, n.raw...)
	}
	inline := n.width() <= maxInline && n.key != "body"
	out = append(out, byte(n.kind))
	for i, child := range n.children {
		if i > 0 {
			out = append(out, ',')
		}
		if !inline {
			out = append(append(out, "\n  "...), indent...)
		} else if i > 0 {
			out = append(out, ' ')
		}
		if n.kind == '{' {
			out = append(append(out, stringNode(child.key).raw...), ": "...)
		}
		out = child.appendTo(out, indent+"  ")
	}
	if !inline && len(n.children) > 0 {
		out = append(append(out, '\n'), indent...)
	}
	if n.kind == '{' {
		return append(out, '}')
	}
	return append(out, ']')
}
