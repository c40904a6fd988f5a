package sched_test

import (
	"errors"
	"flag"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/schedtest"
)

var seeds = flag.Int("seeds", 200, "the number of random SCoPs")

func TestCheckAgreesWithRunning(t *testing.T) {
	legal := 0
	for seed := range *seeds {
		g := schedtest.NewGenerator(seed)
		source := g.Source()
		scop := schedtest.Scop(source)
		g.Shuffle(scop)
		schedtest.Solve(t, func(sv *isl.Solver) {
			faults := sched.Check(sv, scop)
			if len(faults) == 0 {
				legal++
				schedtest.MustAgree(t, sv, scop)
				return
			}
			smallest := int64(1 << 30)
			for _, fault := range faults {
				v, ok := errors.AsType[*sched.Violation](fault)
				if !ok {
					t.Fatalf("seed %d: %v", seed, fault)
				}
				smallest = min(smallest, sizeOf(v))
				mustBeReversed(t, sv, scop, v)
			}
			if schedtest.Difference(sv, scop, smallest) == "" || smallest > 0 && schedtest.Difference(sv, scop, smallest-1) != "" {
				t.Fatalf("seed %d: n = %d is not the least size that goes wrong\n%v\n%s\n%s", seed, smallest, faults, source, jscop.Marshal(scop))
			}
		})
	}
	if legal < *seeds/10 || legal > *seeds*9/10 {
		t.Errorf("%d of %d random schedules are legal, which tests only one side", legal, *seeds)
	}
}

// TestEditedAccessesAgreeWithRunning checks only what is accepted: the judge may refuse an edit that happens to be harmless.
func TestEditedAccessesAgreeWithRunning(t *testing.T) {
	legal := 0
	for seed := range *seeds {
		g := schedtest.NewGenerator(seed)
		source := g.Source()
		if seed%2 == 0 {
			source = strings.ReplaceAll(source, "] = ", "] := ")
		}
		scop := schedtest.Scop(source)
		if g.Redirect(scop); seed%3 == 0 {
			g.Shuffle(scop)
		}
		schedtest.Solve(t, func(sv *isl.Solver) {
			if len(sched.Check(sv, scop)) == 0 {
				legal++
				schedtest.MustAgree(t, sv, scop)
			}
		})
	}
	if legal < *seeds/10 || legal > *seeds*9/10 {
		t.Errorf("%d of %d random edits are legal, which tests only one side", legal, *seeds)
	}
}

func sizeOf(v *sched.Violation) int64 {
	if len(v.Parameters) == 0 {
		return 0
	}
	n, _ := v.Parameters[0].Value.Int64()
	return n
}

// mustBeReversed checks a violation's evidence.
func mustBeReversed(t *testing.T, sv *isl.Solver, scop *jscop.Scop, v *sched.Violation) {
	t.Helper()
	place := func(original bool, i sched.Instance) int {
		return slices.IndexFunc(schedtest.Events(sv, scop, sizeOf(v), original), func(e schedtest.Event) bool {
			return e.Name == fmt.Sprint(i.Statement.Name, i.Iterators) && slices.Contains(slices.Concat(e.Cells...), fmt.Sprint(v.Array, " ", v.Cell))
		})
	}
	if place(true, v.Source) < 0 || place(true, v.Source) >= place(true, v.Sink) || place(false, v.Source) <= place(false, v.Sink) {
		t.Fatalf("this pair is not reversed: %v\n%s", v, jscop.Marshal(scop))
	}
}

func TestMarksAgreeWithRunning(t *testing.T) {
	legal := 0
	for seed := range *seeds {
		g := schedtest.NewGenerator(seed)
		scop := schedtest.Scop(g.Source())
		dimension := 1 + 2*g.IntN(2)
		mark := jscop.Mark{Kind: jscop.Parallel, Loop: fmt.Sprint("c", dimension)}
		mark.Instances = scop.InstancesIn(mark.Loop)
		scop.Marks = []jscop.Mark{mark}
		schedtest.Solve(t, func(sv *isl.Solver) {
			faults, races := sched.Check(sv, scop), false
			for n := range int64(7) {
				races = races || hasRace(schedtest.Events(sv, scop, n, false), dimension)
			}
			if races != (len(faults) > 0) {
				t.Fatalf("seed %d: races: %v, but the judge says %v\n%s", seed, races, faults, jscop.Marshal(scop))
			} else if !races {
				legal++
			}
		})
	}
	if legal < *seeds/10 || legal > *seeds*9/10 {
		t.Errorf("%d of %d random marks are legal, which tests only one side", legal, *seeds)
	}
}

// hasRace reports whether two iterations of a loop conflict, when each has its own copy of t.
func hasRace(events []schedtest.Event, dimension int) bool {
	const private = "t []"
	inLoop := func(e schedtest.Event) bool { return e.Statement.Schedule.OutDims() > dimension }
	share := func(a, b schedtest.Event, dims int) bool {
		return inLoop(a) && inLoop(b) && slices.EqualFunc(a.Time[:dims], b.Time[:dims], isl.Int.Equal)
	}
	written := func(e schedtest.Event) string { return e.Cells[len(e.Cells)-1][0] }
	var writer schedtest.Event
	for _, a := range events {
		loopWrites := false
		for _, b := range events {
			loopWrites = loopWrites || share(a, b, dimension) && written(b) == private
			if share(a, b, dimension) && !share(a, b, dimension+1) && written(a) != private && slices.Contains(slices.Concat(b.Cells...), written(a)) {
				return true
			}
		}
		for i, access := range a.Statement.Accesses {
			if access.Kind != jscop.MustWrite && a.Cells[i][0] == private && (loopWrites || inLoop(writer)) && !share(a, writer, dimension+1) {
				return true
			}
		}
		if written(a) == private {
			writer = a
		}
	}
	return false
}

const (
	stencil = `S[i, j] : 0 <= i, j < n | [i, j] | A[i, j] = A[i - 1, j + 1]`
	product = `
		Z[i, j] : 0 <= i, j < n | [i, j, 0, 0] | s[] = P[0]
		U[i, j, k] : 0 <= i, j, k < n | [i, j, 1, k] | s[] = s[] A[i, k] B[k, j]
		W[i, j] : 0 <= i, j < n | [i, j, 2, 0] | C[i, j] := s[]`
	// pipe passes values through T, which nothing reads afterwards.
	pipe = `
		P[i] : 0 <= i < n | [0, i] | T[i] = A[i]
		Q[i] : 0 <= i < n | [1, i] | B[i] = T[i]`
	relay = `
		P[t, i] : 0 <= t < 50 and 0 <= i < 2 | [t, 0, i] | B[i] := A[i]
		Q[t, i] : 0 <= t < 50 and 0 <= i < 2 | [t, 1, i] | A[i] := B[i]`
	transposed = `S[i, j] : 0 <= i, j < n | [1, i, j] | B[i, j] = A[j, i]`
)

// An editor changes a SCoP in a test.
type editor struct{ *jscop.Scop }

func (e editor) schedule(times ...string) {
	for k, time := range times {
		schedtest.Reschedule(e.Statements[k], time)
	}
}

func (e editor) access(statement string, i int, cells string) {
	s := e.Statement(statement)
	s.Accesses[i].Relation = schedtest.Map(s, cells)
}

func (e editor) array(name string, extents ...isl.Aff) {
	a := &jscop.Array{Name: name, Type: "i32", Storage: jscop.Heap}
	for _, extent := range extents {
		a.Sizes = append(a.Sizes, jscop.Size{Extent: extent})
	}
	e.Arrays = append(e.Arrays, a)
}

func (e editor) add(line string) {
	s := schedtest.Scop(line).Statements[0]
	s.OriginalSchedule = isl.Map{}
	for i := range s.Accesses {
		s.Accesses[i].Original = isl.Map{}
	}
	e.Statements = append(e.Statements, s)
}

func (e editor) mark(kind jscop.MarkKind, loop string) {
	e.Marks = append(e.Marks, jscop.Mark{Kind: kind, Loop: loop, Instances: e.InstancesIn(loop)})
}

func TestCheck(t *testing.T) {
	n := isl.Param("n")
	transpose := func(copying string) func(editor) {
		return func(e editor) {
			e.array("T", n, n)
			e.access("S", 0, "T[i, j]")
			e.add(copying)
		}
	}
	contract := func(e editor) {
		e.Array("T").Storage = jscop.Local
		e.array("R", isl.Const(2))
		e.access("P", 1, "R[i mod 2]")
		e.access("Q", 0, "R[i mod 2]")
	}
	inPlace := func(e editor) {
		for _, use := range []struct {
			statement string
			access    int
		}{{"Z", 1}, {"U", 0}, {"U", 3}, {"W", 0}} {
			e.access(use.statement, use.access, "C[i, j]")
		}
	}
	for _, test := range []struct {
		name, source string
		edit         func(editor)
		want         string // the place and the text of the first error
	}{
		{"interchange", stencil, func(e editor) { e.schedule("[j, i]") },
			`statement S, key "schedule": ` + "S[0, 1] must run before S[1, 0]: flow dependence on A[0, 1], when n = 2\n" +
				"  S[0, 1] ran at time [0, 1], and now runs at [1, 0]\n" +
				"  S[1, 0] ran at time [1, 0], and now runs at [0, 1]\n" +
				"  dimension 0 (loop c0) of the schedule reverses them"},
		{"skewed tiles", stencil, func(e editor) { e.schedule("[floor(i/4), floor((i + j)/4), (i + j) mod 4, i mod 4]") }, ""},
		{"ties", stencil, func(e editor) { e.schedule("[0]") }, ""},
		{"narrow context", stencil, func(e editor) { e.schedule("[j, i]"); e.Context = isl.MustParseSet("[n] -> { : n <= 1 }") }, ""},
		{"large context", stencil, func(e editor) { e.schedule("[j, i]"); e.Context = isl.MustParseSet("[n] -> { : n >= 4000000000 }") }, "when n = 4000000000"},
		{"partial schedule", stencil, func(e editor) { e.schedule("[i, j] : j < 3") }, `"schedule": the schedule gives S[0, 3] no time, when n = 4`},
		{"two times", stencil, func(e editor) { e.schedule("[i, j] : j <= 1; [i, j + 1] : j >= 1") }, "gives S[0, 1] more than one time, when n = 2"},
		{"parallel outer loop", stencil, func(e editor) { e.mark(jscop.Parallel, "c0") }, "dimension 0 (loop c0) carries the dependence, so it cannot be a parallel loop"},
		{"vector inner loop", stencil, func(e editor) { e.mark(jscop.Vector, "c1") }, ""},
		{"unknown loop", stencil, func(e editor) { e.mark(jscop.Vector, "c1"); e.Marks[0].Loop = "x" }, `mark 0: S is in no loop named "x"`},

		{"private scalar", product, func(e editor) { e.schedule("[j, i, 0]", "[j, i, 1, k]", "[j, i, 2]"); e.mark(jscop.Vector, "c1") }, ""},
		{"shared scalar", product, func(e editor) { e.schedule("[i, 0, j]", "[i, 1, k, j]", "[i, 2, j]") }, "dependence on s[]"},
		{"carried scalar", product, func(e editor) { e.mark(jscop.Parallel, "c3") }, "flow dependence on s[]"},
		{"mapped scalar", product, func(e editor) { inPlace(e); e.schedule("[i, 0, j]", "[i, 1, k, j]", "[i, 2, j]") }, ""},
		{"dead self-copy", product, func(e editor) { inPlace(e); e.Dead = isl.MustParseUnionSet("{ W[i, j] }") }, ""},
		{"dropped self-copy", product, func(e editor) { inPlace(e); e.access("W", 1, "C[i, j] : i < j") }, ""},
		{"wrong copy early in a long chain", relay, func(e editor) {
			e.Dead = isl.MustParseUnionSet("{ P[1, i]; Q[1, i] }")
			e.access("P", 0, "A[i] : t != 20; A[0] : t = 20")
			e.access("Q", 0, "B[i] : t != 20; B[0] : t = 20")
		}, "instead of"},
		{"needed copy", product, func(e editor) { e.Dead = isl.MustParseUnionSet("{ W[1, j] }") }, `key "dead": W[1, 0] is not dead: afterwards C[1, 0] holds`},
		{"lost read", product, func(e editor) { e.access("U", 1, "A[k, i]") },
			`statement U, access 1, key "relation": ` + "U[0, 0, 1] reads A[1, 0], which holds the value that A[1, 0] had on entry instead of the value that A[0, 1] had on entry, when n = 2"},
		{"partial read", product, func(e editor) { e.access("U", 1, "A[i, k] : k > 0") }, "the read names no cell for U[0, 0, 0]"},
		{"partial write", `S[i] : 0 <= i < n | [i] | A[0] = B[i]`, func(e editor) { e.access("S", 1, "A[0] : i = n - 1") }, ""},
		{"lost write", `S[i] : 0 <= i < n | [i] | A[0] = B[i]`, func(e editor) { e.access("S", 1, "A[0] : i = 0") }, "afterwards A[0] holds the value that S[0] wrote instead"},
		{"other type", product, func(e editor) { inPlace(e); e.Array("s").Type = "i64" }, "s holds i64, but C holds i32"},

		{"contraction", pipe, func(e editor) { contract(e); e.schedule("[i, 0]", "[i + 1, 1]") }, ""},
		{"contraction without fusion", pipe, contract, "Q[0] reads R[0], which holds the value that P[2] wrote instead of the value that P[0] wrote, when n = 3"},
		{"transposed copy", transposed, transpose("K[a, b] : 0 <= a, b < n | [0, a, b] | T[a, b] := A[b, a]"), ""},
		{"copy of each row", transposed, transpose("K[a, b] : 0 <= a, b < n | [1, a, -1, b] | T[a, b] := A[b, a]"), ""},
		{"late copy", transposed, transpose("K[a, b] : 0 <= a, b < n | [2, a, b] | T[a, b] := A[b, a]"), "K[0, 0] must run before S[0, 0]: flow dependence on T[0, 0]"},
		{"partial copy", transposed, transpose("K[a, b] : 0 <= b < a < n | [0, a, b] | T[a, b] := A[b, a]"), "S[0, 0] reads T[0, 0], which holds an undefined value"},
		{"copy past the end", transposed, transpose("K[a, b] : 0 <= a <= n and 0 <= b < n | [0, a, b] | T[a, b] := A[b, a]"), `K, access 0, key "relation": K[1, 0] reads A[0, 1], which may not exist`},
		{"added computation", transposed, transpose("K[a, b] : 0 <= a, b < n | [0, a, b] | T[a, b] = A[b, a] A[a, b]"), "it must be a copy"},

		{"reversed sum", `S[i] : 0 <= i < n | [i] | A[0] += B[i]`, func(e editor) { e.schedule("[-i]") }, ""},
		{"threaded sum", `S[i] : 0 <= i < n | [i] | A[0] += B[i]`, func(e editor) { e.mark(jscop.Parallel, "c0") }, "cannot be a parallel loop"},
		{"observed sum", "S[i] : 0 <= i < n | [i, 0] | A[0] += B[i]\nR[i] : 0 <= i < n | [i, 1] | C[i] = A[0]",
			func(e editor) { e.schedule("[-i, 0]", "[-i, 1]") }, "dependence on A[0], when n = 2"},
		{"unknown cell", `S[i] : 0 <= i < n | [i] | A[x] ?= B[i]`, func(e editor) { e.schedule("[-i]") }, "S[0] must run before S[1]"},
	} {
		t.Run(test.name, func(t *testing.T) {
			scop := schedtest.Scop(test.source)
			test.edit(editor{scop})
			schedtest.Solve(t, func(sv *isl.Solver) {
				got := ""
				if faults := sched.Check(sv, scop); len(faults) > 0 {
					got = fmt.Sprintf("%v: %v", sched.PartOf(faults[0]), faults[0])
				}
				if !strings.Contains(got, test.want) || test.want == "" && got != "" {
					t.Errorf("got  %s\nwant %s", got, test.want)
				}
			})
		})
	}
}
