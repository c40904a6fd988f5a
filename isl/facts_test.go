package isl_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jscop/jscop/isl"
)

func TestFactsAgreeWithBruteForce(t *testing.T) {
	const radius = 4
	variables := []isl.Aff{isl.Param("n"), isl.Dim(0), isl.Dim(5)}
	r := rand.New(rand.NewPCG(1, 2))
	expression := func() isl.Aff {
		a := isl.Const(r.Int64N(7) - 2)
		for _, v := range variables {
			if a = a.Add(v.Scale(r.Int64N(5) - 2)); r.IntN(6) == 0 {
				a = a.FloorDiv(2 + r.Int64N(2)).Scale(1 + r.Int64N(2))
			}
		}
		return a
	}
	constraint := func() []isl.Constraint { return []isl.Constraint{{Aff: expression(), Equality: r.IntN(5) == 0}} }
	var box []isl.Constraint
	for _, v := range variables {
		box = append(box, v.GE(isl.Const(-radius)), v.LE(isl.Const(radius)))
	}
	var points []func(isl.Var) isl.Int
	for i := range int64(9 * 9 * 9) {
		coords := []int64{i % 9, i / 9 % 9, i / 81}
		points = append(points, func(v isl.Var) isl.Int {
			return isl.NewInt(coords[slices.IndexFunc(variables, v.Aff().Equal)] - radius)
		})
	}
	type pointList = []func(isl.Var) isl.Int
	where := func(all pointList, c isl.Constraint) pointList {
		return slices.DeleteFunc(slices.Clone(all), func(p func(isl.Var) isl.Int) bool { return !c.Holds(p) })
	}
	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
		facts := sv.NewFacts()
		facts.Assume(box)
		var search func(left pointList, depth int)
		search = func(left pointList, depth int) {
			for range 4 - depth/2 {
				c := constraint()
				kept := where(left, c[0])
				if r.IntN(3) > 0 && (facts.Allows(c) != (len(kept) > 0) || facts.Implies(c[0]) != (len(kept) == len(left))) {
					t.Fatalf("%v holds at %d of the %d points of %v", c, len(kept), len(left), facts.Constraints())
				}
				if a := expression(); len(left) > 0 && r.IntN(3) == 0 {
					want := a.Eval(slices.MaxFunc(left, func(p, q func(isl.Var) isl.Int) int { return a.Eval(p).Cmp(a.Eval(q)) }))
					if got := facts.Max(a); got.Kind != isl.Finite || !got.Value.Equal(want) {
						t.Fatalf("the maximum of %v on %v is %v, not %v", a, facts.Constraints(), want, got)
					}
					value, fixed := facts.Fixed(a)
					if fixed != (len(where(left, a.EQ(isl.ConstInt(want)))) == len(left)) || fixed && !value.Equal(want) {
						t.Fatalf("Fixed(%v) on %v is %v, %v", a, facts.Constraints(), value, fixed)
					}
				}
				if depth < 4 {
					mark := facts.Assume(c)
					search(kept, depth+1)
					facts.Forget(mark)
				}
			}
		}
		search(points, 0)
		return nil
	})
	if err != nil {
		t.Fatal(err)
	}
}
