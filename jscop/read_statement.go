package jscop

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jscop/jscop/internal/suggest"
	"github.com/jscop/jscop/isl"
)

func (r *reader) statements(list []node) {
	// In a file that keeps originals, a statement without one was added by an edit.
	keepsOriginals := r.ours && slices.ContainsFunc(list, func(n node) bool {
		return slices.ContainsFunc(n.children, func(member node) bool { return member.key == "original" })
	})
	seen := map[string]bool{}
	for i, n := range list {
		t := r.statement(n, Part{Statement: statementLabel(n, i)}, keepsOriginals)
		if t == nil {
			continue
		}
		if seen[t.Name] {
			r.fail(n, Part{Statement: t.Name}, "an earlier statement has the same name")
		}
		seen[t.Name] = true
		r.Scop.Statements = append(r.Scop.Statements, t)
	}
}

var domainName = regexp.MustCompile(`\{\s*([A-Za-z_]\w*)\s*\[`)

// statementLabel prefers the name in the domain, by which the judge's faults will look for their place.
func statementLabel(n node, index int) string {
	for _, member := range n.children {
		if member.key != "domain" || member.kind != '"' {
			continue
		}
		if match := domainName.FindStringSubmatch(member.text()); match != nil {
			return match[1]
		}
	}
	return label(n, index)
}

func (r *reader) statement(n node, part Part, keepsOriginals bool) *Statement {
	keys := object[statementKeys](r, n, part)
	t := &Statement{Location: r.text(keys.Location, part), Extra: extraOf(keys.Other)}
	name := r.text(keys.Name, part)
	var valid bool
	if t.Domain, valid = notation(r, keys.Domain, part, isl.Notation.ParseSet); valid {
		t.Name = t.Domain.Space().Out().Name()
		if t.Name == "" {
			r.fail(keys.Domain, part, `expected instances with a name, as in "{ S0[i] : 0 <= i < 8 }"`)
			t.Domain, valid = isl.Set{}, false
		} else if name != "" && name != t.Name {
			r.mismatch(keys.Name, part, "the domain calls the statement %s", t.Name)
		}
	}
	t.Schedule, t.Loops = r.schedule(keys.Schedule, part, t)
	if names := r.list(keys.Loops, part); !keys.Loops.absent() && !t.Schedule.IsZero() {
		if len(names) != len(t.Loops) {
			r.fail(keys.Loops, part, "expected %s, one for each dimension of the schedule, found %d", plural(len(t.Loops), "name"), len(names))
		}
		t.Loops = t.Loops[:0]
		for _, name := range names {
			t.Loops = append(t.Loops, r.text(name, part.at(keys.Loops)))
		}
	}
	added := keepsOriginals && keys.Original.absent()
	if t.OriginalSchedule, _ = r.schedule(keys.Original, part, t); keys.Original.absent() && !added {
		t.OriginalSchedule = t.Schedule
	}
	r.accesses(r.list(keys.Accesses, part), part, t, added)
	if !valid {
		return nil
	}
	r.body(keys.Body, part, t)
	if t.Body == nil && added {
		t.Body = copyBody(r.Scop, t)
	}
	if !keys.Reduction.absent() {
		r.reduction(keys.Reduction, part.at(keys.Reduction), t)
	}
	return t
}

// mismatch reports names that disagree. Polly overwrites them, so in its files that is no fault.
func (r *reader) mismatch(n node, part Part, format string, args ...any) {
	if r.ours {
		r.fail(n, part, format, args...)
	} else if len(r.Warnings) < maxDiagnostics {
		r.Warnings = append(r.Warnings, r.atOffset(n.offset, part.at(n), fmt.Errorf(format, args...)))
	}
}

// from makes m a map from the instances of t.
func (r *reader) from(n node, part Part, t *Statement, m isl.Map) (isl.Map, bool) {
	if t.Domain.IsZero() {
		return isl.Map{}, false
	}
	want, found := t.Domain.Space().Out(), m.Space().In()
	if found.Len() != want.Len() {
		r.fail(n, part, "expected a map from %v, with %s, found one from %v", want, plural(want.Len(), "iterator"), found)
		return isl.Map{}, false
	}
	if found.Name() != "" && found.Name() != want.Name() {
		r.mismatch(n, part, "expected a map from %v, found one from %v", want, found)
	}
	return m.WithIn(want), true
}

// schedule reads a map to times, whose pieces may differ in length, and the names of its loops.
func (r *reader) schedule(n node, part Part, t *Statement) (isl.Map, []string) {
	var pieces []isl.Map
	if _, ok := notation(r, n, part, func(in isl.Notation, text string) (isl.Map, error) {
		whole, err := in.ParseMap(text)
		if pieces = []isl.Map{whole}; err == nil {
			return whole, nil
		}
		union, unionErr := in.ParseUnionMap(text)
		if pieces = union.Maps(); len(pieces) == 0 {
			return whole, cmp.Or(unionErr, err)
		}
		return pieces[0], nil
	}); !ok {
		return isl.Map{}, nil
	}
	loops := loopNames(slices.MaxFunc(pieces, func(a, b isl.Map) int { return a.OutDims() - b.OutDims() }))
	for i, piece := range pieces {
		var ok bool
		if piece, ok = r.from(n, part, t, piece); !ok {
			return isl.Map{}, nil
		}
		pieces[i] = PadSchedule(piece, len(loops))
	}
	if united := isl.UnionOfMaps(pieces...).Maps(); len(united) > 0 {
		return united[0], loops
	}
	return pieces[0], loops
}

// loopNames returns the names that the text of a schedule gives its dimensions, each only once.
func loopNames(schedule isl.Map) []string {
	names := schedule.Space().Out().DimNames()
	for i := range names {
		// A prime only tells a loop from the iterator of the same name, as in "i' = i mod 32".
		if names[i] = strings.TrimRight(names[i], "'"); slices.Contains(names[:i], names[i]) {
			names[i] = ""
		}
	}
	return names
}

// PadSchedule returns a schedule with zeros appended up to the given length, and a plain range.
func PadSchedule(schedule isl.Map, length int) isl.Map {
	have, in := schedule.OutDims(), schedule.InDims()
	if have >= length {
		return schedule.WithOut(isl.AnonymousTuple(have))
	}
	var zeros []isl.Constraint
	for d := have; d < length; d++ {
		zeros = append(zeros, isl.Dim(in+d).EQ(isl.Aff{}))
	}
	return schedule.Flatten().InsertDims(in+have, length-have).Where(zeros...).AsMap(schedule.Space().In(), isl.AnonymousTuple(length))
}

// accesses puts each access at the position that its id gives, or else where it stands.
func (r *reader) accesses(list []node, statement Part, t *Statement, added bool) {
	t.Accesses = make([]Access, len(list))
	taken := make([]bool, len(list))
	for position, n := range list {
		part := statement
		part.Access = position + 1
		if i := slices.IndexFunc(n.children, func(member node) bool { return member.key == "id" }); i >= 0 {
			position = r.count(n.children[i], part, len(list)-1)
			part.Access = position + 1
		}
		if taken[position] {
			r.fail(n, part, "an earlier access has the same id")
		}
		taken[position] = true
		keys := object[accessKeys](r, n, part)
		a := Access{Kind: choice(r, keys.Kind, part, Read, MustWrite), Extra: extraOf(keys.Other)}
		if may := r.flag(keys.May, part); a.Kind == MustWrite && (may || !r.ours && keys.May.absent()) {
			a.Kind = MayWrite
		}
		a.Relation = r.relation(keys.Relation, part, t)
		if a.Original = r.relation(keys.Original, part, t); keys.Original.absent() && !added {
			a.Original = a.Relation
		}
		t.Accesses[position] = a
	}
}

func (r *reader) relation(n node, part Part, t *Statement) isl.Map {
	m, ok := notation(r, n, part, isl.Notation.ParseMap)
	if !ok {
		return isl.Map{}
	}
	cell := m.Space().Out()
	array := r.Scop.Array(cell.Name())
	switch {
	case cell.Name() == "":
		r.fail(n, part, "expected the name of an array before %v", cell)
	case array == nil && r.Scop.Fingerprint != "":
		var names []string
		for _, a := range r.Scop.Arrays {
			names = append(names, a.Name)
		}
		r.fail(n, part, `there is no array %q%s; a new one needs an entry under "arrays"`, cell.Name(), suggest.Hint(cell.Name(), names))
	case array == nil:
		// Polly lists no scalars, and its older files no arrays.
		r.Scop.Arrays = append(r.Scop.Arrays, &Array{
			Name: cell.Name(), Storage: Memory, Sizes: slices.Repeat([]Size{{Opaque: "*"}}, cell.Len()),
		})
	case len(array.Sizes) != cell.Len():
		r.mismatch(n, part, "the array %s has %s, but this access has %s",
			array.Name, plural(len(array.Sizes), "dimension"), plural(cell.Len(), "subscript"))
	}
	m, _ = r.from(n, part, t, m.WithOut(withoutDimNames(cell)))
	return m
}

func (r *reader) reduction(n node, part Part, t *Statement) {
	keys, last := object[reductionKeys](r, n, part), max(len(t.Accesses)-1, 0)
	t.Reduction = &Reduction{r.text(keys.Operator, part), r.count(keys.Read, part, last), r.count(keys.Write, part, last)}
	if len(r.faults) == 0 && (last == 0 || t.Accesses[t.Reduction.Read].IsWrite() || !t.Accesses[t.Reduction.Write].IsWrite()) {
		r.fail(n, part, "expected the ids of a read and of a write")
	}
}

func (r *reader) body(n node, part Part, t *Statement) {
	lines := r.list(n, part)
	if n.kind != '[' {
		return
	}
	t.Body = []*Op{}
	parser := opParser{statement: t, params: r.params, defined: map[string]*Op{}}
	for _, line := range lines {
		if !r.is(line, part.at(n), '"') {
			return
		}
		op, err := parser.parse(line.text())
		if fault, failed := errors.AsType[*isl.SyntaxError](err); failed {
			r.failAt(line.offsetWithin(fault.Offset), part.at(n), "%s", fault.Message)
			return
		}
		t.Body = append(t.Body, op)
	}
}

// copyBody returns the body of a statement that has one read and one write, or nil.
func copyBody(s *Scop, t *Statement) []*Op {
	if len(t.Accesses) != 2 || t.Accesses[0].IsWrite() == t.Accesses[1].IsWrite() {
		return nil
	}
	read := slices.IndexFunc(t.Accesses, func(a Access) bool { return !a.IsWrite() })
	if t.Accesses[read].Relation.IsZero() || s.Array(t.Accesses[read].Array()) == nil {
		return nil
	}
	load := &Op{Name: "value", Opcode: OpLoad, Type: s.Array(t.Accesses[read].Array()).Type, Access: read}
	return []*Op{load, {Name: "copy", Opcode: OpStore, Type: load.Type, Args: []*Op{load}, Access: 1 - read}}
}
