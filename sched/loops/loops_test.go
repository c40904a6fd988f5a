package loops_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/sched/internal/schedtest"
	"github.com/jscop/jscop/sched/loops"
)

func TestAnalyze(t *testing.T) {
	for _, test := range []struct{ source, vectors, loops string }{
		{`S[i, j] : 0 <= i, j < n | [i, j] | A[i, j] = A[i - 1, j + 1]`, "flow [1 -1]", "c0 sequential [], c1 parallel []"},
		{`S[i, j] : 0 <= i, j < n | [i, i + j] | A[i, j] = A[i - 1, j + 1]`, "flow [1 0]", "c0 sequential [], c1 parallel [c0]"},
		{`S[i, j] : 0 <= i, j < n | [i, j] | A[i, j] = A[j, i]`, "flow [+ -], anti [+ -]", "c0 sequential [], c1 parallel []"},
		{`S[i, j] : 0 <= i, j < n | [i, j] | A[i] += B[j]`, "flow [0 1]", "c0 parallel [], c1 reduction [c0]"},
		{`S[i, j] : 0 <= i, j < n | [i, j] | A[i] = A[i] B[j]`, "flow [0 1], output [0 1]", "c0 parallel [], c1 ordered reduction [c0]"},
		{"P[i, j] : 0 <= i, j < n | [i, j, 0] | t[] = A[i, j]\nQ[i, j] : 0 <= i, j < n | [i, j, 1] | A[i, j] = t[]",
			"output [0+ *], flow [0 0], anti [0 0], anti [0+ *]", "c0 parallel [], c1 parallel [c0]"},
		// The inner loop cannot leave the outer without the statement that feeds it through t.
		{"P[i] : 0 <= i < n | [i, 0] | t[] = B[i]\nQ[i, j] : 0 <= i, j < n | [i, 1, j] | A[i, j] = t[]",
			"output [1], flow [0], anti [1]", "c0 parallel [], c2 parallel []"},
	} {
		scop := schedtest.Scop(test.source)
		for _, s := range scop.Statements {
			s.Loops = nil
		}
		schedtest.Solve(t, func(sv *isl.Solver) {
			report, err := loops.Analyze(sv, scop)
			var vectors, kinds []string
			for _, d := range report.Dependences {
				vectors = append(vectors, fmt.Sprint(d.Kind, " ", d.Vector))
			}
			for _, l := range report.Loops {
				kinds = append(kinds, fmt.Sprint(l.Name, " ", l.Kind, " ", l.Permutable))
			}
			if err != nil || strings.Join(vectors, ", ") != test.vectors || strings.Join(kinds, ", ") != test.loops {
				t.Errorf("%s:\ngot  %v %v, %v\nwant %s; %s", test.source, vectors, kinds, err, test.vectors, test.loops)
			}
		})
	}
}
