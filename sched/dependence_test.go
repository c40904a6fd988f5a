package sched_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/schedtest"
)

func ExampleDependences() {
	scop := schedtest.Scop(`S[i] : 0 <= i < n | [i] | A[i] = A[i - 1] A[i + 2]`)
	_ = isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		for _, d := range sched.Dependences(sv, scop) {
			fmt.Println(d.Describe(scop), "has distance", sv.Max(sv.Deltas(d.Relation), isl.Dim(0)).Value)
		}
		return nil
	})
	// Output:
	// the flow dependence S -> S on A has distance 1
	// the anti dependence S -> S on A has distance 2
}

// pairsOf lists the pairs of instances in some dependences.
func pairsOf(sv *isl.Solver, scop *jscop.Scop, n int64, keep func(sched.Dependence) bool) (pairs [][2]string) {
	for _, d := range sched.Dependences(sv, scop) {
		if !keep(d) {
			continue
		}
		for p := range sv.Points(sv.FixParams(d.Relation.Flatten(), map[string]isl.Int{"n": isl.NewInt(n)})) {
			split := d.Relation.InDims()
			pairs = append(pairs, [2]string{fmt.Sprint(scop.Statements[d.Source].Name, p.Coords[:split]), fmt.Sprint(scop.Statements[d.Sink].Name, p.Coords[split:])})
		}
	}
	return pairs
}

func TestFlowDependencesAreLastWrites(t *testing.T) {
	const n = 4
	for seed := range *seeds / 2 {
		scop := schedtest.Scop(schedtest.NewGenerator(seed).Source())
		for _, s := range scop.Statements {
			s.Reduction = nil
		}
		schedtest.Solve(t, func(sv *isl.Solver) {
			var want [][2]string
			writer := map[string]string{}
			for _, e := range schedtest.Events(sv, scop, n, true) {
				for i, a := range e.Statement.Accesses {
					if cell := e.Cells[i][0]; a.Kind != jscop.MustWrite && writer[cell] != "" {
						want = append(want, [2]string{writer[cell], e.Name})
					}
				}
				writer[e.Cells[len(e.Cells)-1][0]] = e.Name
			}
			got := pairsOf(sv, scop, n, func(d sched.Dependence) bool { return d.Kind == sched.Flow })
			for _, pairs := range []*[][2]string{&got, &want} {
				slices.SortFunc(*pairs, func(a, b [2]string) int { return slices.Compare(a[:], b[:]) })
				*pairs = slices.Compact(*pairs)
			}
			if !slices.Equal(got, want) {
				t.Fatalf("seed %d:\ngot  %v\nwant %v", seed, got, want)
			}
		})
	}
}

// Any order that keeps the dependences other than reductions must give the original values.
func TestDependencesAreEnough(t *testing.T) {
	const n = 4
	kept := 0
	for seed := range *seeds {
		g := schedtest.NewGenerator(seed)
		scop := schedtest.Scop(g.Source())
		g.Shuffle(scop)
		schedtest.Solve(t, func(sv *isl.Solver) {
			pairs := pairsOf(sv, scop, n, func(d sched.Dependence) bool { return !d.Reduction })
			respected := func(original bool) bool {
				place := map[string]int{}
				for i, e := range schedtest.Events(sv, scop, n, original) {
					place[e.Name] = i
				}
				return !slices.ContainsFunc(pairs, func(p [2]string) bool { return place[p[0]] >= place[p[1]] })
			}
			if !respected(true) {
				t.Fatalf("seed %d: the original order breaks a dependence", seed)
			}
			if respected(false) {
				if kept++; schedtest.Difference(sv, scop, n) != "" {
					t.Fatalf("seed %d: a dependence is missing: %s", seed, schedtest.Difference(sv, scop, n))
				}
			}
		})
	}
	if kept < *seeds/10 {
		t.Errorf("only %d schedules keep the dependences", kept)
	}
}

func TestDeadInstances(t *testing.T) {
	for _, test := range []struct{ source, want string }{
		{`P[i] : 0 <= i < n | [0, i] | A[i] = B[i]
		  Q[i] : 0 <= i < n and i mod 2 = 0 | [1, i] | A[i] = C[i]`, "[n] -> { P[i] : i mod 2 = 0 and 0 <= i < n }"},
		{`Z[i] : 0 <= i < n | [i, 0] | s[] = B[i]
		  U[i, j] : 0 <= i, j < n | [i, 1, j] | s[] = s[] A[i, j]
		  W[i] : 0 <= i < n | [i, 2] | C[0] = s[]`,
			"[n] -> { Z[i] : 0 <= i < n - 1; U[i, j] : 0 <= i < n - 1 and 0 <= j < n; W[i] : 0 <= i < n - 1 }"},
		{`P[i] : 0 <= i < n | [0, i] | A[i] = B[i]
		  Q[i] : 0 <= i < n | [1, i] | A[i] ?= C[i]`, "{ }"},
	} {
		scop := schedtest.Scop(test.source)
		schedtest.Solve(t, func(sv *isl.Solver) {
			var domains []isl.Set
			for _, s := range scop.Statements {
				domains = append(domains, s.Domain)
			}
			if got := sv.Intersect(sched.DeadInstances(sv, scop), isl.UnionOfSets(domains...)); !sv.IsEqual(got, isl.MustParseUnionSet(test.want)) {
				t.Errorf("got %v, want %s", got, test.want)
			}
		})
	}
}

func TestRemovingDeadInstancesKeepsValues(t *testing.T) {
	for seed := range *seeds / 4 {
		scop := schedtest.Scop(schedtest.NewGenerator(seed).Source())
		schedtest.Solve(t, func(sv *isl.Solver) {
			scop.Dead = sched.DeadInstances(sv, scop)
			if faults := sched.Check(sv, scop); faults != nil {
				t.Fatalf("seed %d: %v", seed, faults)
			}
			schedtest.MustAgree(t, sv, scop)
		})
	}
}
