package extract_test

import (
	"bytes"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/pipeline"
)

const raw = "-O2 -Xclang -disable-llvm-passes"

var wholes = regexp.MustCompile("^whole_")

// emit compiles a file of testdata to IR.
func emit(t *testing.T, compiler, source, flags string) []byte {
	t.Helper()
	argv := []string{compiler, "-S", "-emit-llvm"}
	if filepath.Ext(source) == ".rs" {
		argv = []string{compiler, "--emit=llvm-ir"}
	}
	return clangtest.Run(t, nil, slices.Concat(argv, strings.Fields(flags), []string{"-o", "-", filepath.Join("testdata", source)})...)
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

func program(t *testing.T, name string) string {
	t.Helper()
	path, err := exec.LookPath(name)
	if err != nil {
		clangtest.Lacks(t, err.Error())
	}
	return path
}

// execute builds a module and runs it.
func execute(t *testing.T, text []byte, linker string, flags ...string) (stdout, stderr string) {
	t.Helper()
	binary := filepath.Join(t.TempDir(), "program")
	clangtest.Run(t, text, slices.Concat([]string{linker, "-w", "-x", "ir", "-", "-lm", "-o", binary}, flags)...)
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

func TestProgramsAreCoveredAndKeepTheirOutput(t *testing.T) {
	const rust = "-Copt-level=2 -Cpanic=abort -Cno-vectorize-loops -Cno-vectorize-slp -Cllvm-args=-unroll-threshold=0 -Cllvm-args=-unroll-runtime=false"
	for _, c := range []struct{ source, flags, compiler, linker, library string }{
		{source: "idioms.c", flags: raw + " -g -fno-discard-value-names"},
		{source: "idioms.c", flags: "-O1"},
		{source: "containers.cpp", flags: raw, library: "--driver-mode=g++"},
		{source: "arrays.f90", flags: "-O1", compiler: "flang-22", linker: "flang-22"},
		{source: "slices.rs", flags: rust, compiler: "rustc", linker: "clang-22"},
	} {
		t.Run(c.source+" "+strings.Fields(c.flags)[0], func(t *testing.T) {
			t.Parallel()
			compiler, linker, flags := clangtest.Find(t), clangtest.Find(t), strings.Fields(c.library)
			if c.compiler != "" {
				compiler, linker = program(t, c.compiler), program(t, c.linker)
			}
			text := emit(t, compiler, c.source, c.flags)
			if c.compiler == "rustc" { // the paths of failed checks, which would need Rust's library
				flags = []string{"-no-pie", "-Wl,--unresolved-symbols=ignore-in-object-files"}
			}
			result := optimizeWholes(t, text)
			want, _ := execute(t, text, linker, flags...)
			got, trace := execute(t, result.Module.Bytes(), linker, append(flags, "-O1")...)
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
			if c.compiler == "" {
				verify(t, text, result.Module.Bytes())
			}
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
