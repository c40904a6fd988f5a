package extract_test

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
)

const named = raw + " -gline-tables-only -fno-discard-value-names"

func detect(t *testing.T, source string, o extract.Options) []*pipeline.Function {
	t.Helper()
	return process(t, emit(t, source, named), pipeline.Options{StopAfter: pipeline.PassDetect, Extract: o}).Functions
}

func TestEachRejectionHasALineAReasonAndAHint(t *testing.T) {
	t.Parallel()
	rejections := map[string]extract.Rejection{}
	for _, f := range detect(t, "rejected.c", extract.Options{}) {
		for _, r := range f.Rejections {
			rejections[filepath.Base(r.Location)] = r
		}
	}
	source, err := os.ReadFile("testdata/rejected.c")
	if err != nil {
		t.Fatal(err)
	}
	for i, line := range strings.Split(string(source), "\n") {
		location := fmt.Sprint("rejected.c:", i+1)
		_, want, expected := strings.Cut(line, " // ")
		reason, hint, _ := strings.Cut(want, " |")
		r, rejected := rejections[location]
		if rejected != expected || !strings.Contains(r.Reason, reason) || !strings.Contains(r.Hint, strings.TrimSpace(hint)) {
			t.Errorf("%s: got %q | %q, want %q", location, r.Reason, r.Hint, want)
		}
	}
}

func TestAFailedNestYieldsItsLargestParts(t *testing.T) {
	t.Parallel()
	functions := detect(t, "rejected.c", extract.Options{})
	var loops []int
	for _, s := range functions[slices.IndexFunc(functions, func(f *pipeline.Function) bool { return f.Name == "parts" })].Scops {
		loops = append(loops, s.Loops)
	}
	if diff := cmp.Diff([]int{2, 1}, loops); diff != "" {
		t.Error(diff)
	}
}

func TestIdiomsHaveTheirPlainModels(t *testing.T) {
	t.Parallel()
	type traits struct {
		Statements, MayWrites, ConditionalLoads int
		Row, Reduction                          string
	}
	want := map[string]traits{
		"whole_both_arms":       {Statements: 1, Row: "ld"},
		"whole_safe_loads":      {Statements: 1, Row: "ld"},
		"whole_unsafe_loads":    {Statements: 1, ConditionalLoads: 1, Row: "ld"},
		"whole_recurrence":      {Statements: 2, ConditionalLoads: 3, Row: "ld"},
		"whole_red_black":       {Statements: 1, Row: "ld"},
		"whole_clamped_window":  {Statements: 3, Row: "m"},
		"whole_byte_extremes":   {Statements: 1, Row: "ld", Reduction: "llvm.umax"},
		"whole_planes":          {Statements: 2, Row: "m"},
		"whole_padded_planes":   {Statements: 8, Row: "ld + 2"},
		"whole_constant_planes": {Statements: 8, Row: "40"},
		"whole_taps":            {Statements: 1},
	}
	m, err := ir.Parse("in.ll", emit(t, "idioms.c", named))
	if err != nil {
		t.Fatal(err)
	}
	got := map[string]traits{}
	for _, g := range m.Functions() {
		if _, ok := want[g.Name]; !ok {
			continue
		}
		body, err := g.Body()
		if err != nil {
			t.Fatal(err)
		}
		scop := extract.Function(body, extract.Options{}).Regions[0].Scop
		found := traits{Statements: len(scop.Statements)}
		for _, a := range scop.Arrays {
			if len(a.Sizes) > 1 && found.Row == "" {
				found.Row = a.Sizes[1].Extent.String()
			}
		}
		for _, s := range scop.Statements {
			if s.Reduction != nil {
				found.Reduction = s.Reduction.Operator
			}
			for _, op := range s.Body {
				if op.Opcode == jscop.OpLoad && op.When != nil {
					found.ConditionalLoads++
				} else if op.Opcode == jscop.OpStore && s.Accesses[op.Access].Kind == jscop.MayWrite {
					found.MayWrites++
				}
			}
		}
		got[g.Name] = found
	}
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestASpentBudgetIsAReason(t *testing.T) {
	t.Parallel()
	for _, f := range detect(t, "idioms.c", extract.Options{Budget: isl.Budget{Steps: 100}}) {
		if wholes.MatchString(f.Name) && (len(f.Scops) > 0 || !strings.Contains(f.Rejections[0].Reason, "budget")) {
			t.Errorf("%s has %d SCoPs, and outside them %v", f.Name, len(f.Scops), f.Rejections)
		}
	}
}

func TestOtherTargetsAndLevelsAreCovered(t *testing.T) {
	for _, flags := range []string{"--target=aarch64-linux-gnu -O1 -g", "-O0", "-O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops"} {
		t.Run(flags, func(t *testing.T) {
			t.Parallel()
			text := emit(t, "../../testdata/gemm.c", flags+" -Dkernel=whole_gemm")
			output := optimizeWholes(t, text).Module.Bytes()
			if verify(t, text, output); bytes.Equal(text, output) {
				t.Error("there is no new code")
			}
		})
	}
}

// FuzzFunction requires that no well-formed function makes extraction panic, or comes out ill-formed.
func FuzzFunction(f *testing.F) {
	for _, path := range []string{"../testdata/gemm.ll", "../ir/testdata/opaque.ll", "../ir/testdata/typed.ll"} {
		text, err := os.ReadFile(path)
		if err != nil {
			f.Fatal(err)
		}
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := ir.Parse("in.ll", text)
		if err != nil {
			return
		}
		for _, g := range m.Functions() {
			if body, err := g.Body(); err == nil && body.Check() == nil {
				if err := extract.Function(body, extract.Options{}).Function.Check(); err != nil {
					t.Fatal(err)
				}
			}
		}
	})
}
