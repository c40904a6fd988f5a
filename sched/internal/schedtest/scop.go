// Package schedtest builds small SCoPs for tests, and judges them by running every instance.
package schedtest

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

var (
	notation  = isl.Notation{Params: []string{"n"}}
	reference = regexp.MustCompile(`\w+\[[^\]]*\]`)
	operator  = regexp.MustCompile(` [+?:*]?= `)
)

// Scop builds a SCoP over the parameter n from lines of the form
//
//	S[i, j] : 0 <= i, j < n | [0, i, j] | A[i, j] = A[i - 1, j] B[j]
//
// In place of "=", "+=" and "*=" make reductions, "?=" a write that may not happen, and ":=" a
// copy. A scalar whose name is in lower case is local.
func Scop(text string) *jscop.Scop {
	everything := isl.NewSet(isl.ParamSpace("n"))
	scop := &jscop.Scop{Name: "test", Context: everything, Generate: everything}
	for line := range strings.Lines(strings.TrimSpace(text)) {
		parts := strings.Split(line, "|")
		s := &jscop.Statement{Domain: must(notation.ParseSet("{" + parts[0] + "}"))}
		s.Name = s.Domain.Space().Out().Name()
		Reschedule(s, parts[1])
		s.OriginalSchedule = s.Schedule
		addAccesses(scop, s, parts[2])
		scop.Statements = append(scop.Statements, s)
	}
	return scop
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// Map reads a relation from a statement's instances, given its right-hand sides with ";" between them.
func Map(s *jscop.Statement, pieces string) isl.Map {
	from := fmt.Sprintf("%s[%s] -> ", s.Name, strings.Join(s.Domain.Space().Out().DimNames(), ", "))
	return must(notation.ParseMap("{" + from + strings.ReplaceAll(pieces, ";", ";"+from) + "}"))
}

// Reschedule gives a statement a new schedule, whose loops are named c0, c1 and so on.
func Reschedule(s *jscop.Statement, time string) {
	s.Schedule, s.Loops = Map(s, time), nil
	for d := range s.Schedule.OutDims() {
		s.Loops = append(s.Loops, fmt.Sprint("c", d))
	}
}

func addAccesses(scop *jscop.Scop, s *jscop.Statement, assignment string) {
	sign := strings.TrimSpace(operator.FindString(assignment))
	references := reference.FindAllString(assignment, -1)
	target, reads, kind := references[0], references[1:], jscop.MustWrite
	switch sign {
	case "+=", "*=":
		s.Reduction = &jscop.Reduction{Operator: map[string]string{"+=": "add", "*=": "mul"}[sign], Read: len(reads), Write: len(reads) + 1}
		reads = append(reads, target)
	case "?=":
		kind = jscop.MayWrite
	case ":=":
		load := &jscop.Op{Opcode: jscop.OpLoad}
		s.Body = []*jscop.Op{load, {Opcode: jscop.OpStore, Args: []*jscop.Op{load}, Access: 1}}
	}
	add := func(kind jscop.AccessKind, text string) {
		a := jscop.Access{Kind: kind, Relation: Map(s, text)}
		a.Original = a.Relation
		s.Accesses = append(s.Accesses, a)
		if name := a.Array(); scop.Array(name) == nil {
			array := &jscop.Array{Name: name, Type: "i32", Storage: jscop.Memory}
			for range a.Relation.OutDims() {
				array.Sizes = append(array.Sizes, jscop.Size{Opaque: "*"})
			}
			if array.Sizes == nil && name == strings.ToLower(name) {
				array.Storage = jscop.Local
			}
			scop.Arrays = append(scop.Arrays, array)
		}
	}
	for _, read := range reads {
		add(jscop.Read, read)
	}
	add(kind, target)
}

// Solve runs work with a solver, and fails the test if the solver does.
func Solve(t interface {
	Helper()
	Fatal(...any)
}, work func(sv *isl.Solver),
) {
	t.Helper()
	if err := isl.Solve(isl.Budget{Steps: 500_000_000}, func(sv *isl.Solver) error { work(sv); return nil }); err != nil {
		t.Fatal(err)
	}
}

// MustAgree fails the test unless an edited SCoP computes what its original does at small sizes.
func MustAgree(t testing.TB, sv *isl.Solver, scop *jscop.Scop) {
	t.Helper()
	for n := range int64(7) {
		if difference := Difference(sv, scop, n); difference != "" {
			t.Fatalf("n = %d: %s\n%s", n, difference, jscop.Marshal(scop))
		}
	}
}
