package transform_test

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/internal/schedtest"
	"github.com/jscop/jscop/sched/transform"
)

const (
	product = `
		Z[i, j] : 0 <= i, j < n | [i, 0, j] | C[i, j] = D[i, j]
		U[i, k, j] : 0 <= i, j, k < n | [i, 1, k, j] | C[i, j] = C[i, j] A[i, k] B[k, j]`
	square = `S[i, j] : 0 <= i, j < n | [i, j] | A[i, j] = B[j, i]`
	apart  = `
		P[i] : 0 <= i < n | [0, i] | A[i] = B[i]
		Q[i] : 0 <= i < n | [1, i] | C[i] = B[i]`
	jacobi = `
		P[t, i] : 0 <= t, i < n | [t, 0, i] | B[i] = A[i - 1] A[i + 1]
		Q[t, i] : 0 <= t, i < n | [t, 1, i] | A[i] = B[i - 1] B[i + 1]`
	seidel = `S[t, i, j] : 0 <= t, i, j < n | [t, i, j] | A[i, j] = A[i - 1, j + 1] A[i, j - 1] A[i + 1, j + 1] A[i + 1, j - 1]`
	dot    = `
		Z[i] : 0 <= i < n | [i, 0] | s[] = B[i]
		U[i, j] : 0 <= i, j < n | [i, 1, j] | s[] = s[] A[i, j]
		W[i] : 0 <= i < n | [i, 2] | C[i] = s[]`
)

// named is schedtest.Scop with loops named after their iterators.
func named(source string) *jscop.Scop {
	scop := schedtest.Scop(source)
	for _, s := range scop.Statements {
		s.Loops = s.Schedule.Space().Out().DimNames()
	}
	return scop
}

var time = regexp.MustCompile(`-> (\[.*?)( }|;)`)

// summary lists the times of the statements, and the marks.
func summary(scop *jscop.Scop) string {
	var parts []string
	for _, s := range scop.Statements {
		for _, match := range time.FindAllStringSubmatch(s.ScheduleText(), -1) {
			parts = append(parts, s.Name+match[1])
		}
	}
	for _, m := range scop.Marks {
		parts = append(parts, fmt.Sprint(m.Kind, " ", m.Loop, " ", m.Width))
	}
	return strings.Join(parts, "; ")
}

func apply(t *testing.T, source, script string) (result transform.Result, err error) {
	t.Helper()
	schedtest.Solve(t, func(sv *isl.Solver) {
		if result, err = transform.Apply(sv, named(source), must(transform.ParseScript("", []byte(script)))...); err == nil {
			schedtest.MustAgree(t, sv, result.Scop)
		}
	})
	return result, err
}

func TestSteps(t *testing.T) {
	for _, test := range []struct{ source, script, want string }{
		{square, "interchange i j", "S[j, i]"},
		{square, "reverse j", "S[i, j' = -j]"},
		{square, "shift i n - 1", "S[i' = i + n - 1, j]"},
		{square, "skew j i 2", "S[i, j' = 2i + j]"},
		{square, "scale i 3", "S[i' = 3i, j]"},
		{square, "tile i,j 2,3", "S[it = floor(i/2), jt = floor(j/3), i' = i mod 2, j' = j mod 3]"},
		{square, "tile i,j 4; tile i 2", "S[it = floor(i/4), jt = floor(j/4), it2 = floor(i/2) - 2*floor(i/4), i' = i mod 2, j' = j mod 4]"},
		{square, "strip-mine j 4; vectorize j 4", "S[i, jt = floor(j/4), j' = j mod 4]; vector j 4"},
		{square, "split j i", "S[i, 0, j] : j < i; S[i, 1, j] : j >= i"},
		{square, "peel i first 2", "S[0, i, j] : i <= 1; S[1, i, j] : i >= 2"},
		{square, "peel j last", "S[i, 0, j] : j <= n - 2; S[i, 1, j] : j >= n - 1"},
		{square, "unroll j 4; parallelize i", "S[i, j]; unroll j 4; parallel i 0"},
		{square, "parallelize i; tile i,j 4", "S[it = floor(i/4), jt = floor(j/4), i' = i mod 4, j' = j mod 4]; parallel it 0"},
		{square, "unroll-and-jam i 2", "S[it = floor(i/2), j, i' = i mod 2]; unroll i 0"},
		{product, "distribute i", "Z[0, i, j, 0]; U[1, i, k, j]"},
		{product, "interchange i k", "Z[0, i, j, 0]; U[1, k, i, j]"},
		{product, "distribute i; reorder U.j U.i U.k", "Z[0, i, j, 0]; U[1, j, i, k]"},
		{product, "reverse j in Z", "Z[i, 0, j' = -j, 0]; U[i, 1, k, j]"},
		{apart, "fuse i", "P[i, 0]; Q[i, 1]"},
		{apart, "fuse P.i Q.i; reorder Q P", "P[i, 1]; Q[i, 0]"},
		{apart, "reorder Q P", "P[1, i]; Q[0, i]"},
		{jacobi, "fuse i; shift i 1 in Q", "P[t, i, 0]; Q[t, i' = i + 1, 1]"},
		{dot, "expand s; distribute i; interchange i j", "Z[0, i, 0]; U[1, j, i]; W[2, i, 0]"},
	} {
		result, err := apply(t, test.source, test.script)
		if err != nil {
			t.Errorf("%s: %v", test.script, err)
		} else if got := summary(result.Scop); got != test.want {
			t.Errorf("%s:\ngot  %s\nwant %s", test.script, got, test.want)
		}
	}
}

func TestMisusedStepsSayWhatWouldDo(t *testing.T) {
	for script, want := range map[string]string{
		"tile i":                "expected a number for the size; write: tile LOOP,... SIZE,...",
		"tile i,j 2,3,4":        "expected one size, or one for each of the 2 loops, but there are 3",
		"tile i 0":              "the size must be from 1 to",
		"reverse x":             `there is no loop "x"; the loops are i, j, k`,
		"reverse k in Z":        `there is no loop "k" around Z; the loops are i, j`,
		"reverse i in Y":        `there is no statement "Y"; the statements are Z, U`,
		"interchange i i":       "the loop i is named twice",
		"shift i m":             "the expression may use: n, numbers",
		"unroll j":              "can have more than 256 iterations; give a factor, or tile it first",
		"distribute k":          "no other statement shares the loop k",
		"fuse i":                "there is only one such loop",
		"expand D2":             `there is no array "D2"`,
		"vectorize j 4 quickly": `unexpected "quickly"`,
	} {
		if _, err := apply(t, product, script); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s:\ngot  %v\nwant %s", script, err, want)
		}
	}
}

func TestRepairsWork(t *testing.T) {
	for _, test := range []struct{ source, script, want string }{
		{jacobi, "fuse i", "[shift i 1 in Q]"},
		{jacobi, "fuse i; tile t,i 4", "[shift i 1 in Q skew i t 2]"},
		{seidel, "interchange i j", "[skew j i]"},
		{seidel, "tile t,i,j 4", "[skew j t 2 skew j i skew i t]"},
		{`S[i, j] : 0 <= i, j < n | [i, j] | A[i, j] = A[i - 1, j] A[i, j - 1]`, "parallelize j", "[skew i j]"},
		{dot, "distribute i", "[expand s]"},
		{apart + " A[n - 1 - i]", "fuse i", "[distribute i]"},
		{product, "reverse k", "[]"},
	} {
		_, err := apply(t, test.source, test.script)
		illegal, ok := errors.AsType[*transform.IllegalError](err)
		if !ok || fmt.Sprint(illegal.Repair) != test.want {
			t.Errorf("%s:\ngot  %v\nwant %s", test.script, err, test.want)
			continue
		}
		for _, step := range illegal.Repair {
			test.script += ";" + step.String()
		}
		if _, err := apply(t, test.source, test.script); err != nil && illegal.Repair != nil {
			t.Errorf("%s: %v", test.script, err)
		}
	}
}

func TestFunctionsMakeTheStepsOfTheText(t *testing.T) {
	for text, step := range map[string]transform.Step{
		"interchange i j": transform.Interchange("i", "j"), "reverse i in P,Q": transform.Reverse("i").In("P", "Q"),
		"shift i n - 1": transform.Shift("i", "n - 1"), "skew j i -2": transform.Skew("j", "i", -2), "scale i 2": transform.Scale("i", 2),
		"tile i,j 4,8": transform.Tile([]string{"i", "j"}, 4, 8), "strip-mine i 4": transform.StripMine("i", 4),
		"fuse i j": transform.Fuse("i", "j"), "distribute i": transform.Distribute("i"), "reorder Q P": transform.Reorder("Q", "P"),
		"split i n/2": transform.Split("i", "n/2"), "peel i -1": transform.Peel("i", -1), "unroll i": transform.Unroll("i", 0),
		"unroll-and-jam i 4": transform.UnrollAndJam("i", 4), "vectorize j 8": transform.Vectorize("j", 8),
		"parallelize i": transform.Parallelize("i"), "pack B kt as k,j": transform.Pack("B", "kt", "k", "j"), "expand s i": transform.Expand("s", "i"),
	} {
		if parsed := must(transform.ParseStep(text)); step.String() != text || parsed.String() != text {
			t.Errorf("%s is made as %v, and read as %v", text, step, parsed)
		}
	}
}

func TestScripts(t *testing.T) {
	steps, err := transform.ParseScript("s", []byte("\ufeff# tuned\r\ntile\ti,j 4 # both\r\n\r\nreverse i; Unroll_and_jam i 2\r\n"))
	if got := fmt.Sprint(steps, err); got != "[tile i,j 4 reverse i unroll-and-jam i 2] <nil>" {
		t.Error(got)
	}
	_, err = transform.ParseScript("s", []byte("tiel i 4\nreverse i\nvectorise j\n"))
	if want := "s:1: unknown step \"tiel\" (did you mean \"tile\"?)\ns:3: unknown step \"vectorise\" (did you mean \"vectorize\"?)"; fmt.Sprint(err) != want {
		t.Errorf("got  %v\nwant %s", err, want)
	}
}

func TestPortable(t *testing.T) {
	schedtest.Solve(t, func(sv *isl.Solver) {
		tied := named(apart)
		schedtest.Reschedule(tied.Statements[0], "[floor(i/2)]")
		schedtest.Reschedule(tied.Statements[1], "[i, 0, 0]")
		portable := must(transform.Portable(sv, tied)).Scop
		var times isl.UnionMap
		for _, s := range portable.Statements {
			times = sv.Union(times, isl.UnionOfMaps(sv.IntersectDomain(s.Schedule, s.Domain)))
		}
		if a, b := portable.Statements[0].Schedule, portable.Statements[1].Schedule; a.OutDims() != b.OutDims() || !sv.IsInjective(times) {
			t.Errorf("the times are not distinct and of one length: %v", times)
		}
		expanded := must(transform.Apply(sv, named(dot), transform.Expand("s"), transform.Distribute("i"))).Scop
		if _, err := transform.Portable(sv, expanded); !errors.Is(err, transform.ErrNotPortable) {
			t.Errorf("Polly judges by the original accesses, but the error is %v", err)
		}
	})
}

// FuzzScript checks that no script makes a step panic, and that what is accepted is right.
func FuzzScript(f *testing.F) {
	f.Add("tile i,j 2,3; vectorize j 4 in U\nshift k n/2 # comment")
	f.Add("distribute i; pack B i as k,j; peel j last 2; expand C; split k i")
	f.Fuzz(func(t *testing.T, script string) {
		if steps, err := transform.ParseScript("", []byte(script)); err == nil && len(steps) < 6 {
			_ = isl.Solve(isl.Budget{Steps: isl.DefaultSteps / 20}, func(sv *isl.Solver) error { // running out of steps is no fault
				result, err := transform.Apply(sv, named(product), steps...)
				if err == nil && schedtest.Difference(sv, result.Scop, 3) != "" {
					t.Errorf("%v changes results", steps)
				}
				return err
			})
		}
	})
}

func ExampleApply() {
	file, _ := jscop.ReadFile("../../jscop/testdata/polly.jscop")
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		_, err := transform.Apply(sv, file.Scop, transform.Interchange("i0", "i1"))
		return err
	})
	if illegal, ok := errors.AsType[*transform.IllegalError](err); ok {
		fmt.Println(illegal.Step, "needs", illegal.Repair)
	}
	// Output: interchange i0 i1 needs [skew i1 i0]
}
