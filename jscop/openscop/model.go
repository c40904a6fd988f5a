package openscop

import (
	"encoding/json/jsontext"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/internal/retime"
)

const sourceKey = "source"

// Scop returns the model that the file describes. One without our extension has no types and no
// bodies; the text of each statement is kept under the key "source".
func (f *File) Scop(sv *isl.Solver) (scop *jscop.Scop, err error) {
	if f.embedded != nil {
		return f.Onto(sv, f.embedded)
	}
	err = sv.Try(0, func() { scop = f.model(sv, f.paramNames(nil)) })
	return scop, err
}

func (f *File) paramNames(fallback []string) []string {
	if f.params != nil {
		return f.params
	}
	names := make([]string, max(f.paramCount, 0))
	for i := copy(names, fallback); i < len(names); i++ {
		names[i] = fmt.Sprint("p", i)
	}
	return names
}

func (f *File) fail(sv *isl.Solver, t statement, format string, args ...any) {
	sv.Fail(fmt.Errorf("%s:%d: %s", f.name, t.line, fmt.Sprintf(format, args...)))
}

// model returns a Scop with a statement for each of the file's.
func (f *File) model(sv *isl.Solver, params []string) *jscop.Scop {
	for _, name := range params {
		if !isl.IsIdentifier(name) {
			sv.Fail(fmt.Errorf("%s: a parameter cannot be called %q", f.name, name))
		}
	}
	everything := isl.NewSet(isl.ParamSpace(params...))
	scop := &jscop.Scop{Context: everything, Generate: everything}
	if f.context != nil {
		scop.Context = sv.Params(f.context.set(sv, params))
	}
	numbers := map[string]int64{}
	for i, t := range f.statements {
		if t.domain == nil {
			f.fail(sv, t, "the statement has no domain")
		}
		n := t.domain[0].outputs
		iterators := make([]string, n)
		if len(t.iterators) == n && !slices.ContainsFunc(t.iterators, func(name string) bool { return !isl.IsIdentifier(name) }) {
			iterators = t.iterators
		}
		s := &jscop.Statement{Name: fmt.Sprint("S", i+1)}
		tuple := isl.NewTuple(s.Name, iterators...)
		s.Domain = t.domain.set(sv, params).WithTuple(tuple)
		toMap := func(r relation) isl.Map {
			if r[0].inputs != n {
				f.fail(sv, t, "the statement has %d iterators, but a relation with %d inputs", n, r[0].inputs)
			}
			return r.set(sv, params).AsMap(tuple, isl.AnonymousTuple(r[0].outputs))
		}
		// Without a scattering, statements run one after another.
		s.Schedule = isl.MapOf(tuple, isl.AnonymousTuple(1), isl.Const(int64(i))).WithParams(params)
		if t.schedule != nil {
			length := slices.MaxFunc(t.schedule, func(a, b matrix) int { return a.outputs - b.outputs }).outputs
			s.Schedule = isl.EmptyMap(isl.MapSpace(tuple, isl.AnonymousTuple(length), params...))
			for _, part := range t.schedule {
				s.Schedule = sv.Union(s.Schedule, jscop.PadSchedule(toMap(relation{part}), length))
			}
		}
		s.OriginalSchedule, s.Loops = s.Schedule, retime.LoopNames(sv, s, f.loops)
		for _, a := range t.accesses {
			both := toMap(a.relation).Flatten()
			name, dims := f.arrays[a.array], both.Dims()-n-1
			if !isl.IsIdentifier(name) {
				name = fmt.Sprint("A", a.array)
			}
			cells := sv.ProjectOut(both, n, 1).AsMap(tuple, isl.NewTuple(name, make([]string, dims)...))
			s.Accesses = append(s.Accesses, jscop.Access{Kind: a.kind, Relation: cells, Original: cells})
			if other, taken := numbers[name]; taken && other != a.array {
				f.fail(sv, t, "the arrays %d and %d are both called %s", other, a.array, name)
			}
			numbers[name] = a.array
			if known := scop.Array(name); known == nil {
				scop.Arrays = append(scop.Arrays, &jscop.Array{Name: name, Storage: jscop.Memory, Sizes: slices.Repeat([]jscop.Size{{Opaque: "*"}}, dims)})
			} else if len(known.Sizes) != dims {
				f.fail(sv, t, "the array %s has %d subscripts here, and %d before", name, dims, len(known.Sizes))
			}
		}
		if source, _ := jsontext.AppendQuote(nil, strings.ToValidUTF8(t.text, "?")); t.text != "" {
			s.Extra = jscop.Extra{sourceKey: source}
		}
		scop.Statements = append(scop.Statements, s)
	}
	return scop
}

var call = regexp.MustCompile(`^(\w+) ?\(`)

// Onto returns base with the file's context, schedules and accesses. It does not judge them.
//
// Statements are matched by the name in their body, or else by position. A statement may have
// been split into several, and may have gained iterators for tiles, but must keep its instances.
func (f *File) Onto(sv *isl.Solver, base *jscop.Scop) (scop *jscop.Scop, err error) {
	err = sv.Try(0, func() { scop = f.onto(sv, base) })
	return scop, err
}

func (f *File) onto(sv *isl.Solver, base *jscop.Scop) *jscop.Scop {
	params := base.Context.Space().Params()
	for _, name := range f.paramNames(params) {
		if !slices.Contains(params, name) {
			sv.Fail(fmt.Errorf("%s: the SCoP has no parameter %s", f.name, name))
		}
	}
	theirs, scop := f.model(sv, f.paramNames(params)), base.Clone()
	if !sv.IsSubset(base.Context, theirs.Context) {
		scop.Context = sv.Intersect(base.Context, theirs.Context)
	}
	parts := map[*jscop.Statement][]*jscop.Statement{}
	for i, t := range f.statements {
		var s *jscop.Statement
		if match := call.FindStringSubmatch(t.text); match != nil {
			s = scop.Statement(match[1])
		}
		if s == nil && len(f.statements) != len(scop.Statements) {
			f.fail(sv, t, "the body %q names no statement of the SCoP, which has %d, not %d", t.text, len(scop.Statements), len(f.statements))
		} else if s == nil {
			s = scop.Statements[i]
		}
		parts[s] = append(parts[s], f.part(sv, t, theirs.Statements[i], s, params))
	}
	schedules := map[string]isl.Map{}
	for _, s := range scop.Statements {
		schedules[s.Name] = f.merge(sv, scop, s, parts[s])
	}
	scop, err := retime.Scop(sv, scop, schedules, f.loops)
	if err != nil {
		sv.Fail(fmt.Errorf("%s: %w", f.name, err))
	}
	return scop
}

// part restates one of the file's statements over the iterators of ours.
func (f *File) part(sv *isl.Solver, t statement, theirs, ours *jscop.Statement, params []string) *jscop.Statement {
	have, want := theirs.Domain.Dims(), ours.Iterators(params)
	if have < len(want) {
		f.fail(sv, t, "%s has %d iterators, not %d", ours.Name, len(want), have)
	}
	kept := make([]isl.Aff, len(want))
	for i, name := range want {
		kept[i] = isl.Dim(have - len(want) + i) // tools put the iterators of tiles first
		if at := slices.Index(t.iterators, name); at >= 0 && have > len(want) && len(t.iterators) == have {
			kept[i] = isl.Dim(at)
		}
	}
	rename := sv.IntersectDomain(isl.MapOf(theirs.Domain.Space().Out(), ours.Domain.Space().Out(), kept...), theirs.Domain)
	part := &jscop.Statement{Domain: sv.Range(rename), Schedule: sv.ApplyDomain(theirs.Schedule, rename)}
	for _, a := range theirs.Accesses {
		part.Accesses = append(part.Accesses, jscop.Access{Kind: a.Kind, Relation: sv.ApplyDomain(a.Relation, rename)})
	}
	return part
}

// merge gives s the accesses of its parts, and returns their schedule.
func (f *File) merge(sv *isl.Solver, scop *jscop.Scop, s *jscop.Statement, parts []*jscop.Statement) isl.Map {
	fail := func(format string, args ...any) {
		sv.Fail(fmt.Errorf("%s: statement %s: %s", f.name, s.Name, fmt.Sprintf(format, args...)))
	}
	domain, length := isl.EmptySet(s.Domain.Space()), 0
	for _, part := range parts {
		domain, length = sv.Union(domain, part.Domain), max(length, part.Schedule.OutDims())
	}
	if !sv.IsEqual(sv.IntersectParams(domain, scop.Context), sv.IntersectParams(s.Domain, scop.Context)) {
		fail("its instances must stay %v, but are %v", s.Domain, domain)
	}
	schedule := isl.EmptyMap(isl.MapSpace(s.Domain.Space().Out(), isl.AnonymousTuple(length)))
	relations := make([][]isl.Map, len(s.Accesses))
	for _, part := range parts {
		schedule = sv.Union(schedule, jscop.PadSchedule(part.Schedule, length))
		if len(part.Accesses) != len(s.Accesses) && len(part.Accesses) > 0 {
			fail("expected %d accesses, found %d", len(s.Accesses), len(part.Accesses))
		}
		// Reads keep their order, and so do writes, but ScopLib lists them apart.
		for i, a := range s.Accesses {
			j := slices.IndexFunc(part.Accesses, func(b jscop.Access) bool { return b.IsWrite() == a.IsWrite() })
			if j < 0 && len(part.Accesses) > 0 {
				fail("the numbers of its reads and writes have changed")
			} else if j >= 0 {
				relations[i] = append(relations[i], cells(sv, scop, part.Accesses[j].Relation, a, len(f.arrays) > 0))
				part.Accesses = slices.Delete(part.Accesses, j, j+1)
			}
		}
	}
	for i, a := range s.Accesses {
		union := isl.UnionOfMaps(relations[i]...)
		if len(relations[i]) == 0 || sv.IsEqual(union, isl.UnionOfMaps(sv.IntersectDomain(a.Relation, domain))) {
			continue
		}
		changed := append(union.Maps(), relations[i][0])[0]
		if array := scop.Array(changed.Space().Out().Name()); array == nil || len(union.Maps()) > 1 || len(array.Sizes) != changed.OutDims() {
			fail("the access %v fits no array of the SCoP", union)
		}
		s.Accesses[i].Relation = sv.GistDomain(changed, s.Domain)
	}
	return schedule
}

// cells gives one of the file's accesses the shape of ours.
func cells(sv *isl.Solver, scop *jscop.Scop, m isl.Map, ours jscop.Access, named bool) isl.Map {
	name := ours.Array()
	if named {
		name = m.Space().Out().Name()
	}
	if array := scop.Array(name); array != nil && len(array.Sizes) == 0 && m.OutDims() == 1 { // ScopLib's scalars
		m = sv.ProjectOutRange(m, 0, 1)
	}
	return m.WithOut(isl.NewTuple(name, make([]string, m.OutDims())...))
}
