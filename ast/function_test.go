package ast_test

import (
	"flag"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched/optimize"
)

var (
	kernels = flag.String("kernels", "^(operations|gemm|durbin|deriche|layernorm|seismic-wave|knapsack)$", "a regular expression for the kernels to run")
	size    = flag.String("size", "tiny", "the size at which kernels run")
)

// partial lists the kernels that no printed function can replace: one has a static table, and the
// other a loop outside its SCoP.
var partial = []string{"sobel", "knapsack"}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// rewritten returns the function "kernel" of a C file, optimized and written as C again.
func rewritten(t *testing.T, source string, o optimize.Options) string {
	t.Helper()
	module := must(ir.Parse("in.ll", must(clang.EmitIR(t.Context(), clangtest.Find(t), source))))
	for _, file := range must(pipeline.Export(module)) {
		scop := must(jscop.Parse(file.Path, file.Data)).Scop
		if scop.Function != "kernel" {
			continue
		}
		scop.Target = jscop.TargetOf("x86_64", "haswell", "+avx")
		scop, _, err := pipeline.Schedule(scop, o)
		var code string
		if err == nil {
			err = isl.Solve(isl.Budget{}, func(sv *isl.Solver) (err error) {
				code, err = ast.Function(sv, scop, ast.Options{})
				return err
			})
		}
		if err != nil {
			t.Fatal(err)
		}
		return code
	}
	t.Fatal("kernel has no SCoP")
	return ""
}

// TestFunctionsReplaceKernels links the printed function in place of the original, and compares the results.
func TestFunctionsReplaceKernels(t *testing.T) {
	gcc, err := exec.LookPath("gcc")
	if err != nil {
		clangtest.Lacks(t, "gcc is not installed")
	}
	t.Setenv("OMP_WAIT_POLICY", "passive") // spinning threads crawl on a busy machine
	for i, source := range append(must(filepath.Glob("testdata/*.c")), must(filepath.Glob("../testdata/kernels/*.c"))...) {
		name := strings.TrimSuffix(filepath.Base(source), ".c")
		if !regexp.MustCompile(*kernels).MatchString(name) {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			code := rewritten(t, source, optimize.Options{ProcessUnprofitable: true, Parallel: i%2 == 0})
			dir, original := t.TempDir(), must(os.ReadFile(source))
			if slices.Contains(partial, name) {
				if !strings.Contains(code, "void kernel_scop(") {
					t.Errorf("a part must not have the name of the whole:\n%s", code)
				}
				clangtest.Run(t, []byte(code), gcc, "-fsyntax-only", "-x", "c", "-")
				return
			}
			harness, program := filepath.Join(dir, "harness.o"), filepath.Join(dir, "kernel")
			clangtest.Run(t, nil, gcc, "-include", "../testdata/kernels/harness.h", "-fcommon", "-c", source, "-o", harness)
			hash := func(code []byte, flags ...string) string {
				clangtest.Run(t, code, append([]string{gcc, "-ffp-contract=off", "-fcommon", harness, "-x", "c", "-", "-lm", "-o", program}, flags...)...)
				return strings.Fields(string(clangtest.Run(t, nil, program, *size)))[1]
			}
			want := hash(original)
			if got := hash([]byte(code), "-O1", "-fopenmp", "-Wall", "-Wno-unused", "-Werror"); got != want {
				t.Errorf("the results hash to %s, want %s, from\n%s", got, want, code)
			}
		})
	}
}
