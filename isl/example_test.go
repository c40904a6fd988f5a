package isl_test

import (
	"errors"
	"fmt"
	"log"

	"github.com/jscop/jscop/isl"
)

// Which iteration of a triangular nest is the last to write each cell?
func Example() {
	domain := isl.MustParseSet("[n] -> { S[i, j] : 0 <= j <= i < n }")
	writes := isl.MustParseMap("{ S[i, j] -> A[j] }")
	var last isl.Map
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		last = sv.LexMax(sv.IntersectDomain(writes, domain).Reverse())
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(last)
	// Output: [n] -> { A[j] -> S[n - 1, j] : 0 <= j < n }
}

func ExampleNewSet() {
	i, n := isl.Dim(0), isl.Param("n")
	space := isl.SetSpace(isl.NewTuple("S", "i"))
	fmt.Println(isl.NewSet(space, i.GE(isl.Const(0)), i.LT(n), i.Mod(4).EQ(isl.Const(1))))
	// Output: [n] -> { S[i] : 0 <= i < n and (i - 1) mod 4 = 0 }
}

func ExampleSyntaxError() {
	_, err := isl.ParseSet("{ [i] :\n  0 <= i < }")
	if fault, ok := errors.AsType[*isl.SyntaxError](err); ok {
		fmt.Println(fault.Line, fault.Column, fault.Message)
	}
	// Output: 2 12 expected an expression, found "}"
}

func ExampleSolve_failure() {
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		fmt.Println(sv.LexMax(isl.MustParseSet("{ [i] : i >= 0 }")))
		return nil
	})
	fmt.Println(errors.Is(err, isl.ErrUnbounded))
	// Output: true
}

func ExampleSolver_Try() {
	s := isl.MustParseSet("{ [i, j, k] : 0 <= k <= j <= i < 100000 }")
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		if err := sv.Try(1000, func() { fmt.Println(sv.Count(s)) }); errors.Is(err, isl.ErrBudget) {
			fmt.Println("too much work; the last point is", sv.LexMax(s))
		}
		return nil
	})
	fmt.Println(err)
	// Output:
	// too much work; the last point is { [i = 99999, j = 99999, k = 99999] }
	// <nil>
}

func ExampleSolver_Coalesce() {
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		fmt.Println(sv.Coalesce(isl.MustParseSet("{ [i] : 0 <= i <= 4 or 5 <= i <= 9 }")))
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: { [i] : 0 <= i <= 9 }
}

func ExampleSolver_Points() {
	triangle := isl.MustParseSet("[n] -> { [i, j] : 0 <= j < i < n }")
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		for p := range sv.Points(sv.FixParams(triangle, map[string]isl.Int{"n": isl.NewInt(3)})) {
			fmt.Println(p.Coords)
		}
		fmt.Println(sv.Count(sv.FixParams(triangle, map[string]isl.Int{"n": isl.NewInt(1000)})))
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// [1 0]
	// [2 0]
	// [2 1]
	// 499500
}

func ExampleSolver_Max() {
	knapsack := isl.MustParseSet("{ [x, y] : x >= 0 and y >= 0 and 5x + 7y <= 23 }")
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		if best := sv.Max(knapsack, isl.Dim(0).Scale(2).Add(isl.Dim(1).Scale(3))); best.Kind == isl.Finite {
			fmt.Println(best.Value)
		}
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: 9
}

func ExampleSolver_DimMax() {
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		fmt.Println(sv.DimMax(isl.MustParseSet("[n] -> { [i] : 0 <= 2i <= n and i <= 10 }"), 0))
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output: [n] -> { [(10)] : n >= 21; [(floor(n/2))] : 0 <= n <= 20 }
}

// Which write does each read of this loop see?
//
//	for i := 1; i < n; i++ { a[i] = a[i-1] }
func ExampleSolver_Flow() {
	problem := isl.FlowProblem{
		Sinks:       isl.MustParseUnionMap("[n] -> { S[i] -> a[i - 1] : 1 <= i < n }"),
		MustSources: isl.MustParseUnionMap("[n] -> { S[i] -> a[i] : 1 <= i < n }"),
		Schedule:    isl.MustParseUnionMap("{ S[i] -> [i] }"),
	}
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		flow := sv.Flow(problem)
		fmt.Println(flow.Must)
		fmt.Println(flow.MustNoSource)
		return nil
	})
	if err != nil {
		log.Fatal(err)
	}
	// Output:
	// [n] -> { S[i] -> S[i + 1] : 1 <= i <= n - 2 }
	// [n] -> { S[i = 1] -> a[0] : n >= 2 }
}
