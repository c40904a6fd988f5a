package ast

import (
	"regexp"
	"strconv"
	"strings"
)

// A namespace keeps apart things of a Scop that may have the same name.
type namespace int

const (
	parameter namespace = iota
	array
	input
)

type entity struct {
	namespace namespace
	name      string
}

// names hands out C identifiers that differ from each other and from C's own words.
type names struct {
	taken map[string]bool
	given map[entity]string
}

const reservedWords = `alignas alignof asm auto bool break case char const constexpr continue default do double else
	enum extern false float for goto if inline int long nullptr register restrict return short signed sizeof
	static static_assert struct switch thread_local true typedef typeof union unsigned void volatile while
	linux unix min max floord AT`

func newNames() *names {
	n := &names{taken: map[string]bool{}, given: map[entity]string{}}
	for word := range strings.FieldsSeq(reservedWords) {
		n.taken[word] = true
	}
	return n
}

var notInIdentifiers = regexp.MustCompile(`^\d|\W`)

// identifier replaces what C does not allow in a name.
func identifier(name string) string {
	return notInIdentifiers.ReplaceAllStringFunc(name, func(s string) string {
		if '0' <= s[0] && s[0] <= '9' {
			return "_" + s
		}
		return "_"
	})
}

// fresh takes an identifier that looks like hint.
func (n *names) fresh(hint string) string {
	base := identifier(hint)
	name := base
	for i := 1; name == "" || n.taken[name]; i++ {
		name = base + "_" + strconv.Itoa(i)
	}
	n.taken[name] = true
	return name
}

// of returns the identifier of a parameter, an array or an input.
func (n *names) of(space namespace, name string) string {
	key := entity{space, name}
	if n.given[key] == "" {
		n.given[key] = n.fresh(name)
	}
	return n.given[key]
}
