package openscop

import (
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A File is what an OpenScop or ScopLib file says.
type File struct {
	// Skipped lists the extensions that were not understood.
	Skipped []string

	name       string
	params     []string // nil if they have no names
	paramCount int
	context    relation
	statements []statement
	loops      []string
	arrays     map[int64]string
	embedded   *jscop.Scop
}

type statement struct {
	line             int
	domain, schedule relation // either may be nil
	accesses         []access
	iterators        []string
	text             string
}

type access struct {
	kind     jscop.AccessKind
	array    int64
	relation relation // its first output is the array
}

var start = regexp.MustCompile(`\A(?:\s|#.*)*(<OpenScop>|OpenScop\b|SCoP\b)`)

// Matches reports whether data starts like an OpenScop or ScopLib file.
func Matches(data []byte) bool { return start.Match(plaintext.Decode(data)) }

// Read reads an OpenScop or ScopLib file; name is what messages call it.
func Read(sv *isl.Solver, name string, data []byte) (*File, error) {
	f := &File{name: name, arrays: map[int64]string{}}
	s := &scanner{sv: sv, name: name, lines: strings.Split(string(plaintext.Decode(data)), "\n")}
	err := sv.Try(0, func() {
		switch header := s.next("<OpenScop> or SCoP"); header {
		case "<OpenScop>", "OpenScop":
			f.readOpenScop(s)
		case "SCoP":
			f.readScopLib(s)
		default:
			s.fail("expected <OpenScop> or SCoP, found %q", header)
		}
		if s.peek() != "" {
			s.next("")
			s.fail("there is more after the first SCoP; give each a file of its own")
		}
	})
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (f *File) readOpenScop(s *scanner) {
	s.next("the language")
	f.paramCount = -1
	kind, context := f.relation(s)
	if context != nil && (kind != "CONTEXT" || context[0].outputs+context[0].inputs > 0) {
		s.fail("expected a CONTEXT relation with only parameters")
	}
	f.context = context
	if s.count("0 or 1, for whether the parameters have names") > 0 {
		_, names := s.block()
		f.nameParams(s, names.words())
	}
	for range s.count("the number of statements") {
		f.statements = append(f.statements, f.readStatement(s))
	}
	f.readExtensions(s)
	if s.peek() == "</OpenScop>" {
		s.next("")
	}
}

func (f *File) nameParams(s *scanner, names []string) {
	if f.paramCount >= 0 && len(names) != f.paramCount {
		s.fail("expected the names of %d parameters, found %d", f.paramCount, len(names))
	}
	for i, name := range names {
		if slices.Contains(names[:i], name) {
			s.fail("two parameters are called %s", name)
		}
	}
	f.params, f.paramCount = names, len(names)
}

func (f *File) relation(s *scanner) (kind string, r relation) {
	kind, parts := s.next("a relation"), 1
	if len(strings.Fields(s.peek())) == 1 {
		parts = s.count("the number of parts of a union")
	}
	for range parts {
		n := s.counts(6, "the numbers of rows, columns, outputs, inputs, locals and parameters")
		m := matrix{outputs: n[2], inputs: n[3], locals: n[4]}
		switch {
		case n[1] != 2+n[2]+n[3]+n[4]+n[5]:
			s.fail("expected %d columns, 2 more than there are variables, found %d", 2+n[2]+n[3]+n[4]+n[5], n[1])
		case f.paramCount >= 0 && n[5] != f.paramCount:
			s.fail("expected %d parameters, as in the context, found %d", f.paramCount, n[5])
		case r != nil && (m.outputs != r[0].outputs || m.inputs != r[0].inputs) && kind != "SCATTERING", r != nil && m.inputs != r[0].inputs:
			s.fail("the parts of a union differ in their numbers of dimensions")
		}
		f.paramCount, m.rows = n[5], s.constraints(n[0], n[1])
		r = append(r, m)
	}
	return kind, r
}

func (f *File) readStatement(s *scanner) statement {
	relations := s.count("the number of a statement's relations")
	t := statement{line: s.at}
	// The specification's own example has one more than it announces.
	for i := 0; i < relations || isAccessKind(s.peek()); i++ {
		switch kind, r := f.relation(s); {
		case r == nil:
		case kind == "DOMAIN" && t.domain == nil && r[0].inputs == 0:
			t.domain = r
		case kind == "SCATTERING" && t.schedule == nil:
			t.schedule = r
		default:
			t.accesses = append(t.accesses, readAccess(s, kind, r))
		}
	}
	for range s.count("the number of a statement's extensions") {
		tag, inside := s.block()
		if tag == "extbody" {
			for range inside.count("the number of accesses") {
				inside.next("the position of an access")
			}
		} else if tag != "body" {
			f.skip(tag)
			continue
		}
		if inside.count("the number of iterators") > 0 {
			t.iterators = strings.Fields(inside.next("the names of the iterators"))
		}
		t.text = strings.Join(inside.words(), " ")
	}
	return t
}

func isAccessKind(word string) bool {
	return slices.Contains(slices.Collect(maps.Values(accessKinds)), word)
}

func readAccess(s *scanner, kind string, r relation) access {
	a := access{relation: r}
	for ours, theirs := range accessKinds {
		if theirs == kind {
			a.kind = ours
		}
	}
	if a.kind == "" {
		s.fail("expected one DOMAIN without inputs, one SCATTERING, or a READ, WRITE or MAY_WRITE; found %q", kind)
	}
	a.array = r[0].array()
	if a.array <= 0 || slices.ContainsFunc(r, func(m matrix) bool { return m.array() != a.array }) {
		s.fail("the first output of an access must be the number of its one array")
	}
	return a
}

// array returns the value that an equality gives to the first output, or 0.
func (m matrix) array() (number int64) {
	for _, row := range m.rows {
		last := len(row) - 1
		if m.outputs > 0 && m.defines(row) == 0 && !slices.ContainsFunc(row[2:last], func(n isl.Int) bool { return !n.IsZero() }) {
			number, _ = row[last].Neg().FloorDiv(row[1]).Int64()
		}
	}
	return number
}

func (f *File) skip(tag string) {
	if !slices.Contains(f.Skipped, tag) && tag != "comment" && tag != "coordinates" {
		f.Skipped = append(f.Skipped, tag)
	}
}

func (f *File) readExtensions(s *scanner) {
	for openingTag.MatchString(s.peek()) && s.peek() != "<OpenScop>" {
		switch tag, inside := s.block(); tag {
		case "scatnames":
			f.loops = inside.words()
		case "arrays":
			for range inside.count("the number of arrays") {
				words := strings.Fields(inside.next("the number and name of an array"))
				number, err := strconv.ParseInt(words[0], 10, 64)
				if err != nil || len(words) != 2 {
					inside.fail("expected the number and name of an array")
				}
				f.arrays[number] = words[1]
			}
		case "jscop":
			// The blank lines make messages name the right ones.
			file, err := jscop.Parse(f.name, []byte(strings.Repeat("\n", inside.first)+strings.Join(inside.lines, "\n")))
			if err != nil {
				s.sv.Fail(err)
			}
			f.embedded = file.Scop
		default:
			f.skip(tag)
		}
	}
}

func (f *File) readScopLib(s *scanner) {
	s.next("the language")
	size := s.counts(2, "the numbers of rows and columns of the context")
	if f.paramCount = size[1] - 2; f.paramCount < 0 {
		s.fail("a matrix has at least 2 columns")
	}
	f.context = relation{{rows: s.constraints(size[0], size[1])}}
	if s.count("0 or 1, for whether the parameters have names") > 0 && f.paramCount > 0 {
		f.nameParams(s, strings.Fields(s.next("the names of the parameters")))
	}
	for range s.count("the number of statements") {
		f.statements = append(f.statements, f.readScopLibStatement(s))
	}
	f.readExtensions(s)
}

func (f *File) readScopLibStatement(s *scanner) statement {
	parts := s.count("the number of parts of a domain")
	t, iterators := statement{line: s.at}, -1
	size := func() (rows, columns int) {
		n := s.counts(2, "the numbers of rows and columns of a matrix")
		if iterators < 0 {
			iterators = max(0, n[1]-2-f.paramCount)
		}
		if want := 2 + iterators + f.paramCount; want > maxColumns {
			s.fail("a matrix may have %d columns at most", maxColumns)
		} else if n[1] != want && n[0] > 0 {
			s.fail("expected %d columns, found %d", want, n[1])
		}
		return n[0], n[1]
	}
	if parts == 0 {
		s.fail("a domain has at least one part")
	}
	for range parts {
		rows := s.constraints(size())
		t.domain = append(t.domain, matrix{outputs: iterators, rows: rows})
	}
	if s.count("0 or 1, for whether there is a scattering") > 0 {
		rows := s.rows(size())
		if len(rows) > maxColumns {
			s.fail("a scattering may have %d rows at most", maxColumns)
		}
		t.schedule = graph(rows, iterators)
	}
	if s.count("0 or 1, for whether there are accesses") > 0 {
		// ScopLib does not say whether a write is certain.
		for _, kind := range []jscop.AccessKind{jscop.Read, jscop.MayWrite} {
			for rows := s.rows(size()); len(rows) > 0; {
				n := 1
				for n < len(rows) && rows[n][0].IsZero() {
					n++
				}
				array, _ := rows[0][0].Int64()
				if array <= 0 || n > maxColumns {
					s.fail("an access must start with the number of its array, and have %d subscripts at most", maxColumns)
				}
				number := make([]isl.Int, len(rows[0]))
				number[len(number)-1] = rows[0][0]
				t.accesses = append(t.accesses, access{kind, array, graph(append([][]isl.Int{number}, rows[:n]...), iterators)})
				rows = rows[n:]
			}
		}
	}
	if s.count("0 or 1, for whether there is a body") > 0 {
		if iterators > 0 {
			t.iterators = strings.Fields(s.next("the names of the iterators"))
		}
		t.text = s.next("the body")
	}
	return t
}

// graph returns the relation whose outputs are the given rows of ScopLib.
func graph(rows [][]isl.Int, inputs int) relation {
	m := matrix{outputs: len(rows), inputs: inputs}
	for d, row := range rows {
		head := make([]isl.Int, 1+len(rows))
		head[1+d] = isl.NewInt(-1)
		m.rows = append(m.rows, append(head, row[1:]...))
	}
	return relation{m}
}
