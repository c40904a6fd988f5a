package pipeline_test

import (
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/internal/nest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched/optimize"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(text []byte) *ir.Module { return must(ir.Parse("in.ll", text)) }

// inThreeSteps is Optimize the long way, through the text of the files.
func inThreeSteps(text []byte, o optimize.Options) string {
	files := must(pipeline.Export(parse(text)))
	for i, f := range files {
		scheduled, _, err := pipeline.Schedule(must(jscop.Parse(f.Path, f.Data)).Scop, o)
		files[i].Data = jscop.Marshal(must(scheduled, err))
	}
	return must(pipeline.Import(parse(text), files)).Module.String()
}

// TestKernels checks, for each kernel, that one SCoP holds all its loops, that Optimize equals
// its three steps, that LLVM accepts the result, and that it computes the same bits.
func TestKernels(t *testing.T) {
	compiler, opt := clangtest.Find(t), clangtest.Tool(t, "opt")
	march := machines()[len(machines())-1].flags
	for _, source := range must(filepath.Glob("../testdata/kernels/*.c")) {
		t.Run(strings.TrimSuffix(filepath.Base(source), ".c"), func(t *testing.T) {
			t.Parallel()
			text := must(clang.EmitIR(t.Context(), compiler, source, march...))
			result, err := pipeline.Run(parse(text), pipeline.Options{Strict: true})
			if err != nil {
				t.Fatal(err)
			}
			for _, f := range result.Functions {
				outside := 0
				if filepath.Base(source) == "knapsack.c" {
					outside = 1 // its subscripts depend on data in the outer loop
				}
				if f.Name == "kernel" && (len(f.Scops) != 1 || len(f.Rejections) != outside) {
					t.Errorf("%d SCoPs, and outside them %v", len(f.Scops), f.Rejections)
				}
			}
			output := result.Module.String()
			if inThreeSteps(text, optimize.Options{}) != output {
				t.Error("export, schedule and import give other bytes than opt")
			}
			clangtest.Run(t, []byte(output), opt, "-passes=verify", "-disable-output")
			if !result.Changed {
				return
			}

			hash := clangtest.KernelHasher(t, source)
			if want, got := hash(text, "-O0"), hash([]byte(output), "-O1"); got != want {
				t.Errorf("the results hash to %s, want %s", got, want)
			}
		})
	}
}

func TestOutputDoesNotDependOnThreads(t *testing.T) {
	var nests []nest.Nest
	for seed := range uint64(batchSize) {
		nests = append(nests, nest.New(seed))
	}
	text := clangtest.Run(t, []byte(nest.Subject(nests)), clangtest.Find(t), "-w", "-S", "-emit-llvm", "-o", "-", "-x", "c", "-")
	optimized := func(threads int) string {
		defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(threads))
		return must(pipeline.Optimize(parse(text), optimize.Options{ProcessUnprofitable: true, Parallel: true})).Module.String()
	}
	if one := optimized(1); one == string(text) || one != optimized(8) {
		t.Error("one thread and eight do not make the same new code")
	}
}
