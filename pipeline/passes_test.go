package pipeline

import (
	"os"
	"strings"
	"testing"

	"github.com/jscop/jscop/ir"
)

func gemm(t *testing.T) (*ir.Module, string) {
	text, err := os.ReadFile("../testdata/gemm.ll")
	if err != nil {
		t.Fatal(err)
	}
	m, err := ir.Parse("gemm.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	return m, string(text)
}

func TestFaultLeavesTheFunctionAsItCame(t *testing.T) {
	for i, pass := range table() {
		if pass.scop == nil && pass.function == nil {
			continue
		}
		broken := table()
		broken[i] = step{name: pass.name, function: func(*job) error { panic("broken") }}
		if pass.scop != nil {
			broken[i] = step{name: pass.name, scop: func(*job, *part) error { panic("broken") }}
		}
		m, text := gemm(t)
		result, err := runSteps(m, Options{}, broken)
		if err != nil || m.String() != text || len(result.Functions[0].Faults) != 1 {
			t.Errorf("after a panic in %s: error %v, result %+v", pass.name, err, result)
		}
		if _, err := runSteps(m, Options{Strict: true}, broken); err == nil || !strings.Contains(err.Error(), string(pass.name)+" pass: broken") {
			t.Errorf("a strict run with a panic in %s gave %v", pass.name, err)
		}
	}
}

func TestFileName(t *testing.T) {
	long := strings.Repeat("x", 500)
	if a, b := FileName(long+"a", ""), FileName(long+"b", ""); a == b || len(a) > 200 {
		t.Errorf("long names give %s and %s", a, b)
	}
	for function, want := range map[string]string{"größe.part-1": "größe.part-1", "a+/\xff": "a+2B+2F+FF", "-x": "+2Dx"} {
		if got := FileName(function, ""); got != want {
			t.Errorf("FileName(%q) = %q, want %q", function, got, want)
		}
	}
}
