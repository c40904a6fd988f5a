package frame_test

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/jscop/jscop/apply"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched/optimize"
)

// generate returns a C file's IR, and that IR with new code for every SCoP.
func generate(t *testing.T, source string, o optimize.Options, flags ...string) (original, changed string) {
	t.Helper()
	if runtime.GOOS != "linux" {
		t.Skip("the programs are linked in the GNU way")
	}
	argv := []string{clangtest.Find(t), "-O2", "-g", "-Xclang", "-disable-llvm-passes", "-fno-discard-value-names", "-S", "-emit-llvm", "-o-", source}
	text := clangtest.Run(t, nil, append(argv, flags...)...)
	m, err := ir.Parse(source, text)
	if err != nil {
		t.Fatal(err)
	}
	o.ProcessUnprofitable = true
	if _, err := pipeline.Run(m, pipeline.Options{Optimize: o, Apply: apply.Options{TraceGuards: true}, Strict: true}); err != nil {
		t.Fatal(err)
	}
	verified := clangtest.Run(t, []byte(m.String()), clangtest.Tool(t, "opt"), "-passes=verify", "-S")
	if !bytes.Contains(verified, []byte("!DILocation")) {
		t.Error("the debug information is not valid")
	}
	return string(text), m.String()
}

func link(t *testing.T, text string, flags ...string) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	clangtest.Run(t, []byte(text), append([]string{clangtest.Find(t), "-O1", "-w", "-xir", "-", "-o", program}, flags...)...)
	return program
}

func run(t *testing.T, program, arg string, env ...string) (stdout, stderr string) {
	t.Helper()
	var trace strings.Builder
	cmd := exec.CommandContext(t.Context(), program, arg)
	cmd.Stderr, cmd.Env = &trace, append(os.Environ(), env...)
	output, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v\n%s", arg, err, &trace)
	}
	return string(output), trace.String()
}

func TestGuardChoosesTheRightCode(t *testing.T) {
	t.Parallel()
	original, changed := generate(t, "testdata/guard.c", optimize.Options{})
	const wrap = "-Wl,--wrap=malloc,--wrap=free"
	reference, program := link(t, original, wrap), link(t, changed, wrap)
	for name, want := range map[string][]string{
		"touching before":      {"smooth.0: new code"},
		"touching after":       {"smooth.0: new code"},
		"last cell shared":     {"smooth.0: fallback: in and out do not overlap"},
		"first cell shared":    {"smooth.0: fallback: in and out do not overlap"},
		"no trips":             {"smooth.0: new code"},
		"twice each":           {"smooth.0: fallback", "smooth.0: new code"},
		"huge bounds":          {"shift.0: fallback"},
		"padded rows touching": {"rows.0: new code"},
		"padded rows shared":   {"rows.0: fallback: in and out do not overlap"},
		"rows run over":        {"rows.0: fallback"},
		"no rows":              {"rows.0: new code"},
		"bound in memory":      {"counted.0: new code"},
		"bound overwritten":    {"counted.0: fallback: out does not overlap a size or pointer"},
		"bound never read":     {"counted.0: new code"},
		"buffers":              {"product.0: new code"},
		"no memory":            {"product.0: fallback: the buffers can be allocated"},
	} {
		expected, _ := run(t, reference, name)
		got, trace := run(t, program, name)
		if got != expected {
			t.Errorf("%s: got %s, want %s", name, got, expected)
		}
		lines := strings.Split(strings.TrimSpace(strings.ReplaceAll(trace, "out and in", "in and out")), "\n")
		for i, line := range lines {
			if len(lines) != len(want) || !strings.HasPrefix(line, "jscop: "+want[i]) {
				t.Errorf("%s: the trace is %q, want %q", name, trace, want)
			}
		}
	}
}

func TestFreestandingCodeCallsNoLibrary(t *testing.T) {
	t.Parallel()
	if _, changed := generate(t, "testdata/guard.c", optimize.Options{}, "-ffreestanding"); strings.Contains(changed, "@malloc(") {
		t.Error("new code calls malloc")
	}
}

func TestParallelLoopsActLikeTheCaller(t *testing.T) {
	t.Parallel()
	original, changed := generate(t, "testdata/parallel.c", optimize.Options{Parallel: true})
	for _, kernel := range []string{"divide", "roots", "triangle"} {
		if !strings.Contains(changed, "@"+kernel+".jscop.worker(") {
			t.Errorf("%s has no parallel loop", kernel)
		}
	}
	const gomp = "libgomp.so.1"
	if path := clangtest.Run(t, nil, clangtest.Find(t), "-print-file-name="+gomp); !filepath.IsAbs(string(path)) {
		clangtest.Lacks(t, gomp+" is not installed")
	}
	want, _ := run(t, link(t, original, "-lm", "-pthread"), "")
	program := link(t, changed, "-lm", "-pthread", "-l:"+gomp)
	for _, threads := range []string{"1", "2", "7"} {
		got, trace := run(t, program, "", "OMP_NUM_THREADS="+threads, "OMP_WAIT_POLICY=passive")
		if got != want || strings.Contains(trace, "fallback") {
			t.Errorf("%s threads: got %s, want %s\n%s", threads, got, want, trace)
		}
	}
}
