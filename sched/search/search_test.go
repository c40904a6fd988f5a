package search_test

import (
	"context"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/internal/schedtest"
	"github.com/jscop/jscop/sched/optimize"
	"github.com/jscop/jscop/sched/search"
)

const (
	jacobi = `
		P[t, i] : 0 <= t, i < n | [t, 0, i] | B[i] = A[i - 1] A[i + 1]
		Q[t, i] : 0 <= t, i < n | [t, 1, i] | A[i] = B[i - 1] B[i + 1]`
	columns = `S[i, j] : 0 <= i, j < n | [i, j] | A[j, i] = B[j, i]`
)

// explore returns the first candidates of a search.
func explore(t *testing.T, source string, count int, cost func(*search.Candidate) float64) (seen []*search.Candidate) {
	t.Helper()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	err := search.Explore(ctx, schedtest.Scop(source), search.Options{Sizes: search.Sizes{"n": 3000}}, func(c *search.Candidate) float64 {
		if seen = append(seen, c); len(seen) == count {
			stop()
		}
		return cost(c)
	})
	if err != nil || len(seen) != count {
		t.Fatalf("%d candidates of %d: %v", len(seen), count, err)
	}
	return seen
}

func keys(candidates []*search.Candidate) (keys []string) {
	for _, c := range candidates {
		keys = append(keys, c.Key)
	}
	return keys
}

func estimate(c *search.Candidate) float64 { return c.Estimate }

func TestCandidatesAreLegalDistinctAndRepeatable(t *testing.T) {
	seen := explore(t, jacobi, 12, estimate)
	for _, c := range seen {
		schedtest.Solve(t, func(sv *isl.Solver) {
			if wrong := schedtest.Difference(sv, c.Scop, 6); wrong != "" {
				t.Errorf("%s: %s", c.Name, wrong)
			}
		})
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(keys(seen)))); len(distinct) != len(seen) {
		t.Errorf("only %d of %d candidates differ", len(distinct), len(seen))
	}
	if again := explore(t, jacobi, 12, estimate); !slices.Equal(keys(seen), keys(again)) {
		t.Error("equal costs gave another search")
	}
}

func TestSearchClimbsFromTheBestAndLeavesFailures(t *testing.T) {
	seen := explore(t, columns, 8, func(c *search.Candidate) float64 {
		if strings.HasPrefix(c.Name, "classic") {
			return 1
		}
		return math.Inf(1)
	})
	first := slices.IndexFunc(seen, func(c *search.Candidate) bool { return c.Name == "classic" })
	for _, c := range seen[max(first, 0):] {
		if !strings.HasPrefix(c.Name, "classic") {
			t.Errorf("%s follows from a candidate that failed", c.Name)
		}
	}
}

func TestPoccWalksAlongRows(t *testing.T) {
	scop, _, err := search.Schedule(schedtest.Scop(columns), optimize.Options{})
	if err != nil {
		t.Fatal(err)
	}
	schedtest.Solve(t, func(sv *isl.Solver) {
		if events := schedtest.Events(sv, scop, 3, false); events[1].Name != "S[1 0]" || scop.Generate.IsPlainEmpty() {
			t.Errorf("the second instance is %s in\n%s", events[1].Name, jscop.Marshal(scop))
		}
	})
}

func TestSizesPassTheGuard(t *testing.T) {
	scop := schedtest.Scop(columns)
	scop.Assumptions = []jscop.Assumption{{Holds: isl.MustParseSet("[n] -> { : n <= 0 or 10 <= n <= 120 }")}}
	schedtest.Solve(t, func(sv *isl.Solver) {
		if sizes := search.NewSizer(sv, scop, nil).Largest(search.TypicalInstances, nil); sizes["n"] != 120 {
			t.Errorf("the sizes are %v", sizes)
		}
	})
}
