// Package clangtest is for tests that need clang.
package clangtest

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscop/jscop/internal/clang"
)

// Find returns the compiler that JSCOP_CLANG or PATH gives. Without one it skips the
// test, or fails it if JSCOP_NO_SKIP is set.
func Find(t testing.TB) string {
	t.Helper()
	path, err := clang.Find(os.Getenv("JSCOP_CLANG"))
	if err != nil {
		Lacks(t, err.Error())
	}
	return path
}

// Lacks skips a test for want of a tool, or fails it if JSCOP_NO_SKIP is set.
func Lacks(t testing.TB, reason string) {
	t.Helper()
	if os.Getenv("JSCOP_NO_SKIP") != "" {
		t.Fatal(reason)
	}
	t.Skip(reason)
}

// Tool returns the path of one of LLVM's programs, such as opt, in the version of that compiler.
func Tool(t testing.TB, name string) string {
	t.Helper()
	compiler, err := filepath.EvalSymlinks(Find(t))
	if err != nil {
		t.Fatal(err)
	}
	path := filepath.Join(filepath.Dir(compiler), name)
	if _, err := os.Stat(path); err != nil {
		Lacks(t, err.Error())
	}
	return path
}

// Run runs a program that must succeed, and returns its standard output.
func Run(t testing.TB, stdin []byte, argv ...string) []byte {
	t.Helper()
	output, err := clang.Output(t.Context(), stdin, argv...)
	if err != nil {
		t.Fatal(err)
	}
	return output
}

// KernelHasher returns a function that links a module in place of one of the benchmark kernels, runs
// it on tiny arrays, and returns the hash of the results. The flags are for clang.
func KernelHasher(t testing.TB, source string) func(module []byte, flags ...string) string {
	t.Helper()
	compiler, dir := Find(t), t.TempDir()
	harness, program := filepath.Join(dir, "harness.o"), filepath.Join(dir, "kernel")
	Run(t, nil, compiler, "-fcommon", "-include", filepath.Join(filepath.Dir(source), "harness.h"), "-c", source, "-o", harness)
	return func(module []byte, flags ...string) string {
		Run(t, module, append([]string{compiler, harness, "-x", "ir", "-", "-lm", "-o", program}, flags...)...)
		return strings.Fields(string(Run(t, nil, program, "tiny")))[1]
	}
}
