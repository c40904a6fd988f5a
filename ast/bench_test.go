package ast_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
)

var inputs = flag.String("inputs", "", "a directory of isl's .in and .st files, for BenchmarkInputs")

// BenchmarkInputs times construction alone, without parsing or printing, over all the files.
func BenchmarkInputs(b *testing.B) {
	if *inputs == "" {
		b.Skip("needs -inputs")
	}
	var schedules []ast.Schedule
	err := filepath.WalkDir(*inputs, func(path string, _ os.DirEntry, err error) error {
		if err != nil || !strings.HasSuffix(path, ".in") && !strings.HasSuffix(path, ".st") {
			return err
		}
		text, err := os.ReadFile(path)
		if err != nil {
			return err
		}
		s, err := ast.ParseSchedule(string(text))
		schedules = append(schedules, s)
		return err
	})
	if err != nil {
		b.Fatal(err)
	}
	for b.Loop() {
		for _, s := range schedules {
			err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
				_, err := ast.BuildSchedule(sv, s, ast.Options{})
				return err
			})
			if err != nil {
				b.Fatal(err)
			}
		}
	}
}
