package openscop

import (
	"fmt"
	"math/big"
	"regexp"
	"strconv"
	"strings"

	"github.com/jscop/jscop/isl"
)

// maxCount bounds every count in a file, and maxColumns the width of a matrix.
const (
	maxCount   = 1_000_000
	maxColumns = 256
)

// A scanner reads lines, and skips blank ones and comments. A fault fails the Solver.
type scanner struct {
	sv    *isl.Solver
	name  string
	lines []string
	first int // the number of lines in the file before lines[0]
	at    int // the number of lines read
}

func (s *scanner) fail(format string, args ...any) {
	s.sv.Fail(fmt.Errorf("%s:%d: %s", s.name, s.first+max(s.at, 1), fmt.Sprintf(format, args...)))
}

func content(line string) string {
	line, _, _ = strings.Cut(line, "#")
	return strings.TrimSpace(line)
}

// peek returns the next line, or "" at the end.
func (s *scanner) peek() string {
	for _, line := range s.lines[s.at:] {
		if text := content(line); text != "" {
			return text
		}
	}
	return ""
}

func (s *scanner) next(what string) string {
	for s.at < len(s.lines) {
		s.at++
		if text := content(s.lines[s.at-1]); text != "" {
			return text
		}
	}
	s.fail("expected %s, found no more text", what)
	return ""
}

// counts reads a line of n numbers that are not negative.
func (s *scanner) counts(n int, what string) []int {
	line := s.next(what)
	var counts []int
	for word := range strings.FieldsSeq(line) {
		count, err := strconv.Atoi(word)
		if err != nil || count < 0 || count > maxCount {
			s.fail("expected %s, found %q", what, line)
		}
		counts = append(counts, count)
	}
	if len(counts) != n {
		s.fail("expected %s, found %q", what, line)
	}
	return counts
}

func (s *scanner) count(what string) int { return s.counts(1, what)[0] }

func (s *scanner) rows(n, columns int) (rows [][]isl.Int) {
	if columns > maxColumns {
		s.fail("a matrix may have %d columns at most", maxColumns)
	}
	for range n {
		words := strings.Fields(s.next("a row of a matrix"))
		if len(words) != columns {
			s.fail("expected a row of %d numbers, found %d", columns, len(words))
		}
		row := make([]isl.Int, columns)
		for i, word := range words {
			number, ok := new(big.Int).SetString(word, 10)
			if !ok {
				s.fail("expected a number, found %q", word)
			}
			row[i] = isl.IntFromBig(number)
		}
		rows = append(rows, row)
	}
	return rows
}

// constraints is like rows, for rows that start with their kind.
func (s *scanner) constraints(n, columns int) (rows [][]isl.Int) {
	s.rows(0, columns)
	for range n {
		row := s.rows(1, columns)[0]
		if !row[0].IsZero() && !row[0].Is(1) {
			s.fail("a constraint starts with 0 (equality) or 1 (inequality), not %v", row[0])
		}
		rows = append(rows, row)
	}
	return rows
}

var openingTag = regexp.MustCompile(`^<(\w+)>`)

// block reads <tag> ... </tag>, and returns a scanner for what is inside.
func (s *scanner) block() (tag string, inside *scanner) {
	line := s.next("a <tag>")
	match := openingTag.FindStringSubmatch(line)
	if match == nil {
		s.fail("expected a <tag>, found %q", line)
	}
	tag, start := match[1], s.at
	inside = &scanner{sv: s.sv, name: s.name, first: s.first + start - 1}
	for line = line[len(match[0]):]; ; s.at++ {
		before, _, closed := strings.Cut(line, "</"+tag+">")
		if inside.lines = append(inside.lines, before); closed {
			return tag, inside
		}
		if s.at == len(s.lines) {
			s.at = start
			s.fail("<%s> is never closed", tag)
		}
		line = s.lines[s.at]
	}
}

// words returns all that is left.
func (s *scanner) words() (words []string) {
	for s.peek() != "" {
		words = append(words, strings.Fields(s.next(""))...)
	}
	return words
}
