package jscoptest_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/jscoptest"
)

type recorder struct {
	testing.TB
	errors string
}

func (r *recorder) Errorf(format string, args ...any) { r.errors += fmt.Sprintf(format, args...) }

func TestComparisonIsByMeaning(t *testing.T) {
	want := jscoptest.Read(t, "../testdata/polly.jscop")
	with := func(schedule string) *jscop.Scop {
		s := want.Clone()
		s.Statements[0].Schedule = isl.MustParseMap(schedule)
		return s
	}
	same, swapped := with("{ Stmt_body[i, j] -> [i, j, 0] : i >= 0 }"), with("{ Stmt_body[i, j] -> [j, i] }")

	jscoptest.Equal(t, want, same)
	r := &recorder{TB: t}
	if jscoptest.Equal(r, want, swapped); !strings.Contains(r.errors, "Stmt_body[0, 1] runs at [0, 1] in the first, and [1, 0] in the second") {
		t.Errorf("an interchange is reported as %q", r.errors)
	}
	equal := func(got *jscop.Scop) bool {
		return cmp.Equal([]*jscop.Scop{want, nil}, []*jscop.Scop{got, nil}, jscoptest.Comparer())
	}
	if !equal(same) || equal(swapped) {
		t.Errorf("go-cmp finds the same SCoP equal: %v, and another: %v", equal(same), equal(swapped))
	}
}
