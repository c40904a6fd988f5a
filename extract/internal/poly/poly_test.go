package poly_test

import (
	"math/rand/v2"
	"testing"

	"github.com/jscop/jscop/extract/internal/poly"
	"github.com/jscop/jscop/isl"
)

func random(r *rand.Rand) poly.Poly {
	vars := []isl.Aff{isl.Param("m"), isl.Param("n"), isl.Dim(0), isl.Dim(1)}
	var sum poly.Poly
	for range 1 + r.IntN(4) {
		term := poly.Const(r.Int64N(9) - 4)
		for range r.IntN(3) {
			term = term.Mul(poly.Of(vars[r.IntN(len(vars))]))
		}
		sum = sum.Add(term)
	}
	return sum
}

func TestArithmeticAgreesWithThatOfNumbers(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 500 {
		p, q := random(r), random(r)
		point := map[string]int64{}
		at := func(p poly.Poly) isl.Int {
			return p.Substitute(func(v isl.Var) (isl.Aff, bool) {
				name := v.Aff().String()
				if _, ok := point[name]; !ok {
					point[name] = r.Int64N(21) - 10
				}
				return isl.Const(point[name]), true
			}).Constant()
		}
		if !at(p.Mul(q)).Equal(at(p).Mul(at(q))) || !at(p.Sub(q)).Equal(at(p).Sub(at(q))) {
			t.Fatalf("%v and %v at %v", p, q, point)
		}
		if q.IsZero() {
			continue
		}
		if quotient, rest := p.DivMod(q); !quotient.Mul(q).Add(rest).Equal(p) {
			t.Fatalf("%v is not (%v)(%v) + %v", p, quotient, q, rest)
		}
		if back, ok := p.Mul(q).Div(q); !ok || !back.Equal(p) {
			t.Fatalf("(%v)(%v) divided by the second is %v", p, q, back)
		}
	}
}
