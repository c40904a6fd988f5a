package openscop_test

import (
	"errors"
	"flag"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/diff"
	"github.com/jscop/jscop/jscop/isltree"
	"github.com/jscop/jscop/jscop/jscoptest"
	"github.com/jscop/jscop/jscop/openscop"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched/optimize"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func solve(t *testing.T, work func(sv *isl.Solver)) {
	t.Helper()
	if err := isl.Solve(isl.Budget{Steps: 10 * isl.DefaultSteps}, func(sv *isl.Solver) error { work(sv); return nil }); err != nil {
		t.Fatal(err)
	}
}

func load(sv *isl.Solver, data []byte) (*jscop.Scop, error) {
	f, err := openscop.Read(sv, "in.scop", data)
	if err != nil {
		return nil, err
	}
	return f.Scop(sv)
}

func TestFilesOfOtherTools(t *testing.T) {
	for name, statements := range map[string][][]string{
		"clan.scop": {
			{"[T] -> { S1[t] : 0 <= t < T }", "{ S1[t] -> [0, t, 0] }", "write { S1[t] -> s[] }"},
			{
				"[T, N, M] -> { S2[t, i] : 0 <= t < T and 0 < i <= N and (i mod 2 = 0 or i > M) }", "{ S2[t, i] -> [0, t, 1, i, 0] }",
				"read { S2[t, i] -> s[] }", "may-write { S2[t, i] -> s[] }", "read { S2[t, i] -> x[2i + t] }",
			},
		},
		"pocc.scoplib": {{
			"[N] -> { S1[i, j] : 0 <= j <= i < N }", "[N] -> { S1[i, j] -> [j, i + j, N + 2] }",
			"read { S1[i, j] -> y[i] }", "read { S1[i, j] -> L[i, j] }", "read { S1[i, j] -> x[j] }", "may-write { S1[i, j] -> y[i] }",
		}},
	} {
		text := string(must(os.ReadFile("testdata/" + name)))
		for _, saved := range []string{text, "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n")} {
			solve(t, func(sv *isl.Solver) {
				scop := must(load(sv, []byte(saved)))
				for i, want := range statements {
					s := scop.Statements[i]
					if !sv.IsEqual(s.Domain, isl.MustParseSet(want[0])) || !sv.IsEqual(s.Schedule, isl.MustParseMap(want[1])) || len(s.Accesses) != len(want[2:]) {
						t.Fatalf("%s: got %s", name, jscop.Marshal(scop))
					}
					for j, a := range s.Accesses {
						if kind, relation, _ := strings.Cut(want[2+j], " "); string(a.Kind) != kind || !sv.IsEqual(a.Relation, isl.MustParseMap(relation)) {
							t.Errorf("%s: got %s %v, want %s", name, a.Kind, a.Relation, want[2+j])
						}
					}
				}
				again := openscop.Marshal(sv, must(jscop.Parse(name, jscop.Marshal(scop))).Scop)
				jscoptest.Equal(t, scop, must(load(sv, withoutExtension(again))))
				if !regexp.MustCompile(`(?m)^(s = 0;|y\[i\] = y.*)$`).Match(again) {
					t.Errorf("%s: the statements' text is lost:\n%s", name, again)
				}
			})
		}
	}
}

func TestFaultsNameTheirLine(t *testing.T) {
	text := string(must(os.ReadFile("testdata/clan.scop")))
	for _, c := range []struct{ old, with, want string }{
		{"2 6 1 0 0 3", "2 7 1 0 0 3", "in.scop:25: expected 6 columns"},
		{"   1   -1    1    0    0   -1\n", "   1   -1    1    0    0\n", "in.scop:27: expected a row of 6 numbers, found 5"},
		{"   1   -1    1    0    0   -1\n", "   2   -1    1    0    0   -1\n", "in.scop:27: a constraint starts with 0"},
		{"T N M", "T N N", "two parameters are called N"},
		{"42 x", "42 s", "the arrays 7 and 42 are both called s"},
		{"</body>", "", "<body> is never closed"},
		{"2 # statements", "2000000000", "in.scop:20: expected the number of statements"},
		{"</OpenScop>", "</OpenScop>\n<OpenScop>", "more after the first SCoP"},
	} {
		solve(t, func(sv *isl.Solver) {
			if _, err := load(sv, []byte(strings.Replace(text, c.old, c.with, 1))); err == nil || !strings.Contains(err.Error(), c.want) {
				t.Errorf("%q: got %v, want %q", c.with, err, c.want)
			}
		})
	}
}

var extension = regexp.MustCompile(`(?s)<jscop>.*</jscop>`)

// withoutExtension is what a tool that does not know jscop leaves of a file.
func withoutExtension(data []byte) []byte { return extension.ReplaceAll(data, nil) }

// TestKernelsComeBack takes each kernel, as exported and as scheduled, through each format. Without
// the extension, the matrices alone must restore schedules that have been wiped from the base.
func TestKernelsComeBack(t *testing.T) {
	compiler := clangtest.Find(t)
	for i, source := range must(filepath.Glob("../../testdata/kernels/*.c")) {
		t.Run(filepath.Base(source), func(t *testing.T) {
			t.Parallel()
			for _, file := range must(pipeline.Export(must(ir.Parse(source, must(clang.EmitIR(t.Context(), compiler, source)))))) {
				scop := must(jscop.Parse(file.Path, file.Data)).Scop
				comeBack(t, scop)
				if i%*stride == 0 {
					scheduled, _, err := pipeline.Schedule(scop, optimize.Options{ProcessUnprofitable: true})
					comeBack(t, must(scheduled, err))
				}
			}
		})
	}
}

var stride = flag.Int("stride", 8, "also schedule every Nth kernel")

func comeBack(t *testing.T, scop *jscop.Scop) {
	unmarked := scop.Clone()
	unmarked.Marks = nil
	wiped := unmarked.Clone()
	for _, s := range wiped.Statements {
		s.Schedule, s.Loops = isl.MapOf(s.Domain.Space().Out(), isl.AnonymousTuple(1), isl.Const(-1)), []string{""}
	}
	solve(t, func(sv *isl.Solver) {
		files := [][]byte{openscop.Marshal(sv, scop)}
		if data, err := openscop.MarshalScopLib(sv, scop); err == nil {
			files = append(files, data)
		} else if t.Log(err); !strings.HasPrefix(err.Error(), "ScopLib cannot say") || isPlain(sv, scop) {
			t.Error(err)
		}
		for _, data := range files {
			jscoptest.Equal(t, scop, must(load(sv, data)))
			jscoptest.Equal(t, unmarked, must(must(openscop.Read(sv, "in.scop", withoutExtension(data))).Onto(sv, wiped)))
		}
		tree := must(schedule.Parse(must(isltree.Of(sv, scop)).Format(sv)))
		back := must(isltree.Onto(sv, tree.Map(sv), tree.Context(sv), wiped))
		if differences := diff.Scops(sv, unmarked, back, diff.Options{OrderOnly: true}); differences != nil {
			t.Errorf("through a tree: %v", differences)
		}
	})
}

// isPlain reports, from the text alone, that a Scop has no division and no case, and that each access is exact.
func isPlain(sv *isl.Solver, scop *jscop.Scop) bool {
	texts := []string{scop.Context.String()}
	for _, s := range scop.Statements {
		relations := []isl.Map{s.Schedule}
		for _, a := range s.Accesses {
			relations = append(relations, a.Relation)
		}
		for _, m := range relations {
			if !sv.IsSingleValued(m) || !sv.IsSubset(s.Domain, sv.Domain(m)) {
				return false
			}
			texts = append(texts, m.String())
		}
		texts = append(texts, s.Domain.String())
	}
	return !slices.ContainsFunc(texts, regexp.MustCompile(`floor|mod|exists| or |;`).MatchString)
}

// fuzz checks that whatever loads can be written, and loads again as the same.
func fuzz(f *testing.F, seed string, marshal func(*isl.Solver, *jscop.Scop) ([]byte, error)) {
	f.Add(must(os.ReadFile(seed)))
	f.Fuzz(func(t *testing.T, data []byte) {
		_ = isl.Solve(isl.Budget{Steps: 200_000}, func(sv *isl.Solver) error { // faults in the input are expected
			scop, err := load(sv, data)
			if err != nil {
				return err
			}
			written, err := marshal(sv, scop)
			if err != nil {
				return err
			}
			again, err := load(sv, written)
			if errors.Is(err, isl.ErrBudget) {
				return err
			} else if err != nil {
				t.Fatalf("%v\n%s", err, written)
			}
			if differences := diff.Scops(sv, scop, again, diff.Options{}); differences != nil {
				t.Fatalf("%v\n%s", differences, written)
			}
			return nil
		})
	})
}

func FuzzOpenScop(f *testing.F) {
	fuzz(f, "testdata/clan.scop", func(sv *isl.Solver, s *jscop.Scop) ([]byte, error) { return openscop.Marshal(sv, s), nil })
}

func FuzzScopLib(f *testing.F) { fuzz(f, "testdata/pocc.scoplib", openscop.MarshalScopLib) }
