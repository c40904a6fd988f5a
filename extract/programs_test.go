package extract_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/pipeline"
)

const raw = "-O2 -Xclang -disable-llvm-passes"

var wholes = regexp.MustCompile("^whole_")

// emit compiles a file of testdata to IR.
func emit(t *testing.T, source, flags string) []byte {
	t.Helper()
	argv := []string{clangtest.Find(t), "-S", "-emit-llvm", "-o", "-", filepath.Join("testdata", source)}
	return clangtest.Run(t, nil, append(argv, strings.Fields(flags)...)...)
}

func process(t *testing.T, text []byte, o pipeline.Options) *pipeline.Result {
	t.Helper()
	m, err := ir.Parse("in.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	o.Strict = true
	result, err := pipeline.Run(m, o)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// execute builds a module and runs it.
func execute(t *testing.T, text []byte, flags ...string) (stdout, stderr string) {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "program")
	clangtest.Run(t, text, slices.Concat([]string{clangtest.Find(t), "-w", "-x", "ir", "-", "-x", "none", "-lm", "-o", binary}, flags)...)
	var trace strings.Builder
	cmd := exec.CommandContext(t.Context(), binary)
	cmd.Stderr = &trace
	output, err := cmd.Output()
	if err != nil || len(output) == 0 {
		t.Fatalf("the program failed: %v\n%s", err, &trace)
	}
	return string(output), trace.String()
}

// optimizeWholes gives new code to the functions named "whole_...", each of which must be one SCoP.
func optimizeWholes(t *testing.T, text []byte) *pipeline.Result {
	t.Helper()
	o := pipeline.Options{Only: wholes}
	o.Apply.TraceGuards, o.Optimize.ProcessUnprofitable = true, true
	result := process(t, text, o)
	if len(result.Functions) == 0 {
		t.Error("there are no loops")
	}
	for _, f := range result.Functions {
		if len(f.Scops) != 1 || len(f.Rejections) > 0 {
			t.Errorf("%s has %d SCoPs, and outside them %v", f.Name, len(f.Scops), f.Rejections)
		}
	}
	return result
}

// compare runs a module beside its optimized form, in which every guard must pass.
func compare(t *testing.T, text []byte, result *pipeline.Result, flags ...string) {
	t.Helper()
	want, _ := execute(t, text, flags...)
	got, trace := execute(t, result.Module.Bytes(), append(flags, "-O1")...)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
	for _, f := range result.Functions {
		if !strings.Contains(trace, f.Name+".0: new code") {
			t.Errorf("the new code of %s did not run", f.Name)
		}
	}
	if strings.Contains(trace, "fallback") {
		t.Errorf("a guard failed:\n%s", trace)
	}
	verify(t, text, result.Module.Bytes())
}

func TestProgramsAreCoveredAndKeepTheirOutput(t *testing.T) {
	for _, c := range []struct{ source, flags string }{
		{"idioms.c", raw + " -g -fno-discard-value-names"},
		{"idioms.c", "-O1"},
		{"containers.cpp", raw},
	} {
		t.Run(c.source+" "+strings.Fields(c.flags)[0], func(t *testing.T) {
			t.Parallel()
			text := emit(t, c.source, c.flags)
			compare(t, text, optimizeWholes(t, text), "--driver-mode=g++")
		})
	}
}

func TestFortranAndRustAreCoveredAndKeepTheirOutput(t *testing.T) {
	for name, language := range map[string]string{"arrays.ll": "FORTRAN", "slices.ll": "RUST", "slices.typed.ll": "RUST"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(filepath.Join("testdata", name))
			if err != nil {
				t.Fatal(err)
			}
			result := optimizeWholes(t, text)
			if _, err := clang.Output(t.Context(), text, clangtest.Tool(t, "opt"), "-disable-output"); err != nil {
				t.Skip("this LLVM is older than the IR")
			}
			if runtime.GOOS+"/"+runtime.GOARCH != "linux/amd64" {
				t.Skip("the IR is for Linux on amd64")
			}
			// Only the paths of failed checks would need Rust's library.
			compare(t, text, result, "-D"+language, "testdata/foreign.c", "-no-pie", "-Wl,--unresolved-symbols=ignore-in-object-files")
		})
	}
}

// verify has LLVM check a module. It drops debug information that it finds broken.
func verify(t *testing.T, input, output []byte) {
	t.Helper()
	verified := clangtest.Run(t, output, clangtest.Tool(t, "opt"), "-passes=verify", "-S")
	if location := []byte("!DILocation"); bytes.Contains(verified, location) != bytes.Contains(input, location) {
		t.Error("the debug information is not valid")
	}
}
