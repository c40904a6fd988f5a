// Package jscoptest helps Go tests that keep JSCoP files as expected results.
package jscoptest

import (
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/diff"
)

// Read returns the SCoP in a file, or ends the test.
func Read(t testing.TB, path string) *jscop.Scop {
	t.Helper()
	file, err := jscop.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return file.Scop
}

// Equal fails the test with each way in which got differs in meaning from want, as "jscop diff" would.
func Equal(t testing.TB, want, got *jscop.Scop) {
	t.Helper()
	differences, err := compare(want, got)
	if err != nil {
		t.Errorf("cannot compare the SCoPs: %v", err)
	}
	for _, d := range differences {
		t.Errorf("want (first) and got (second) differ: %v", d)
	}
}

// Comparer makes go-cmp compare every *jscop.Scop inside other values by meaning.
func Comparer() cmp.Option {
	return cmp.Comparer(func(a, b *jscop.Scop) bool {
		if a == nil || b == nil {
			return a == b
		}
		differences, err := compare(a, b)
		return err == nil && len(differences) == 0
	})
}

func compare(a, b *jscop.Scop) (differences []diff.Difference, err error) {
	err = isl.Solve(isl.Budget{Steps: 10 * isl.DefaultSteps}, func(sv *isl.Solver) error {
		differences = diff.Scops(sv, a, b, diff.Options{})
		return nil
	})
	return differences, err
}
