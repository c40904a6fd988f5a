package isl_test

import (
	"errors"
	"fmt"
	"sync"
	"testing"

	"github.com/jscop/jscop/isl"
)

// slabs returns a union whose complement has 2^n disjuncts.
func slabs(n int) isl.Set {
	var parts []isl.Set
	for i := range n {
		parts = append(parts, isl.NewSet(space(n), isl.Dim(i).GE(isl.Const(0)), isl.Dim(i).LE(isl.Const(5))))
	}
	return isl.UnionOfSets(parts...).Sets()[0]
}

func TestBudgetEndsWorkAtTheSamePoint(t *testing.T) {
	t.Parallel()
	progress := func() (steps []int64) {
		err := isl.Solve(isl.Budget{Steps: 2_000_000}, func(sv *isl.Solver) error {
			for n := 1; n < 40; n++ {
				sv.Complement(slabs(n))
				steps = append(steps, sv.Remaining())
			}
			return nil
		})
		if !errors.Is(err, isl.ErrBudget) || len(steps) < 5 {
			t.Fatalf("got %v after %d complements, want the budget error", err, len(steps))
		}
		return steps
	}
	first := fmt.Sprint(progress())
	for range 3 { // these runs get Solvers that have been used
		if again := fmt.Sprint(progress()); again != first {
			t.Errorf("steps left: %s, then %s", first, again)
		}
	}
}

func TestSolverOutlivesAFailure(t *testing.T) {
	forSeeds(t, 40, func(c *trial) {
		sv, a, b := c.sv, c.model(3), c.model(3)
		want := sv.Intersect(a.set, b.set)
		for steps := int64(1); steps < 50_000; steps *= 5 {
			err := sv.Try(steps, func() { sv.LexMin(sv.Coalesce(sv.Subtract(a.set, b.set))) })
			c.check(err == nil || errors.Is(err, isl.ErrBudget), "got %v", err)
			c.check(sv.Intersect(a.set, b.set).PlainEqual(want), "Intersect differs after a failure at step %d", steps)
		}
	})
}

func TestSpacesCannotDoubleForever(t *testing.T) {
	for _, text := range []string{"{ [] }", "{ [i] }", "{ [0:1] }"} {
		err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
			s := isl.MustParseSet(text)
			for range 14 {
				s = sv.Product(s, s)
			}
			return nil
		})
		if !errors.Is(err, isl.ErrBudget) {
			t.Errorf("%s: got %v", text, err)
		}
	}
}

func TestSpacesMustMatch(t *testing.T) {
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		sv.Intersect(isl.MustParseSet("{ A[i] }"), isl.MustParseSet("{ B[i] }"))
		return nil
	})
	if fault, ok := errors.AsType[*isl.SpaceError](err); !ok || fault.Op != "Intersect" || len(fault.Spaces) != 2 {
		t.Errorf("got %v", err)
	}
}

// Run with -race. Each goroutine must also take the same steps, or one has left a trace in a value.
func TestGoroutinesShareValues(t *testing.T) {
	forSeeds(t, 24, func(c *trial) {
		a, b := c.model(2), c.model(2)
		var answers [4]string
		var group sync.WaitGroup
		for i := range answers {
			group.Go(func() {
				err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
					m, n := isl.UnionOfMaps(a.asMap(1)), isl.UnionOfMaps(b.asMap(1))
					answers[i] = fmt.Sprint(a.set, sv.IsEmpty(a.set), sv.IsSubset(a.set, b.set), sv.Count(b.set),
						sv.Coalesce(sv.Union(a.set, b.set)), sv.Subtract(a.set, b.set), sv.Gist(a.set, b.set),
						sv.AffineHull(a.set), sv.LexMin(m), sv.ApplyRange(m, n), sv.Conjunctions(b.set),
						sv.Flow(isl.FlowProblem{Sinks: m, MustSources: n, Schedule: isl.MustParseUnionMap("{ [i] -> [i] }")}),
						sv.Remaining())
					return nil
				})
				if err != nil {
					c.t.Error(err)
				}
			})
		}
		group.Wait()
		for _, answer := range answers[1:] {
			c.check(answer == answers[0], "one goroutine got\n%s\nand another\n%s", answers[0], answer)
		}
	})
}
