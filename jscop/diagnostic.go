package jscop

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"
)

// A Diagnostic is a fault or a warning at a place in a file.
type Diagnostic struct {
	File         string
	Line, Column int    // from 1; 0 if the place is not known
	Subject      string // such as `statement S0, key "schedule"`
	Err          error
}

func (d *Diagnostic) Error() string {
	var text strings.Builder
	text.WriteString(d.File)
	if d.Line > 0 {
		fmt.Fprintf(&text, ":%d:%d", d.Line, d.Column)
	}
	if d.Subject != "" {
		text.WriteString(": " + d.Subject)
	}
	return text.String() + ": " + d.Err.Error()
}

func (d *Diagnostic) Unwrap() error { return d.Err }

// A Part names a piece of a Scop. Fields that do not apply stay zero.
type Part struct {
	Statement string
	Access    int // from 1, with Statement
	Array     string
	Mark      int // from 1
	Key       string
}

// String returns the part as in `statement S0, access 1, key "relation"`, counting from 0 as the
// file's ids do.
func (p Part) String() string {
	var words []string
	if p.Statement != "" {
		words = append(words, "statement "+p.Statement)
	}
	if p.Access > 0 {
		words = append(words, fmt.Sprint("access ", p.Access-1))
	}
	if p.Array != "" {
		words = append(words, "array "+p.Array)
	}
	if p.Mark > 0 {
		words = append(words, fmt.Sprint("mark ", p.Mark-1))
	}
	if p.Key != "" {
		words = append(words, fmt.Sprintf("key %q", p.Key))
	}
	return strings.Join(words, ", ")
}

// A File is a Scop together with the places that its parts were read from.
type File struct {
	Name     string
	Scop     *Scop
	Warnings []*Diagnostic

	source  []byte
	lines   []int // the offset of each line
	offsets map[Part]int
}

// KeepsOriginal reports whether the file says what the order was before any edit. If it does not,
// the Scop has the file's schedules and accesses as its originals.
func (f *File) KeepsOriginal() bool {
	return slices.ContainsFunc(f.Scop.Statements, func(s *Statement) bool {
		_, kept := f.offsets[Part{Statement: s.Name, Key: "original"}]
		return kept
	})
}

// At returns err as a diagnostic at the given part, or at the nearest one that the file has.
func (f *File) At(part Part, err error) *Diagnostic {
	whole := part
	whole.Key = ""
	for _, p := range []Part{part, whole, {Statement: part.Statement}} {
		if offset, found := f.offsets[p]; found {
			return f.atOffset(offset, part, err)
		}
	}
	return &Diagnostic{File: f.Name, Subject: part.String(), Err: err}
}

func (f *File) atOffset(offset int, part Part, err error) *Diagnostic {
	offset = min(offset, len(f.source))
	line, atStart := slices.BinarySearch(f.lines, offset)
	if atStart {
		line++
	}
	column := 1 + utf8.RuneCount(f.source[f.lines[line-1]:offset])
	return &Diagnostic{f.Name, line, column, part.String(), err}
}

func sortDiagnostics(list []*Diagnostic) {
	slices.SortStableFunc(list, func(a, b *Diagnostic) int {
		return cmp.Or(cmp.Compare(a.Line, b.Line), cmp.Compare(a.Column, b.Column))
	})
}
