package calc

import (
	"errors"
	"fmt"
	"math/big"
	"sync"

	"github.com/jscop/jscop/isl"
)

type (
	solver = *isl.Solver
	set    = isl.UnionSet
	rel    = isl.UnionMap
)

// lacking says what iscc does with the words that we know but do not have.
var lacking = map[string]string{
	"sum": "sums of polynomials", "lb": "bounds on polynomials", "ub": "bounds on polynomials",
	"lpoly": "polynomials", "upoly": "polynomials", "@": "evaluation of polynomials",
	"poly": "convex hulls", "vertices": "vertex enumeration", "lattice_width": "lattice widths",
	"solutions": "rational sets", "lift": "lifting of existential variables",
	"pow": "parametric powers", "^+": "transitive closure", "parse_file": "reading C with pet",
	"schedule": "scheduling", "map": "schedule trees",
}

func prefixOperator(name string) []overload {
	switch name {
	case "aff":
		return []overload{unary(solver.AffineHull[set]), unary(solver.AffineHull[rel])}
	case "card":
		return []overload{unary(cardinality)}
	case "coalesce":
		return []overload{unary(solver.Coalesce[set]), unary(solver.Coalesce[rel])}
	case "coefficients":
		return []overload{unary(coefficients)}
	case "complement":
		return []overload{unary(solver.Complement[set]), unary(solver.Complement[rel])}
	case "deltas":
		return []overload{unary(solver.UnionDeltas)}
	case "deltas_map":
		return []overload{unary(deltasMap)}
	case "dom", "domain":
		return []overload{unary(solver.UnionDomain)}
	case "domain_map":
		return []overload{unary(solver.DomainMap[rel])}
	case "identity":
		return []overload{unary(solver.UnionIdentity)}
	case "lexmax":
		return []overload{unary(solver.LexMax[set]), unary(solver.LexMax[rel])}
	case "lexmin":
		return []overload{unary(solver.LexMin[set]), unary(solver.LexMin[rel])}
	case "params":
		return []overload{unary(params[set]), unary(params[rel])}
	case "ran", "range":
		return []overload{unary(solver.UnionRange)}
	case "range_map":
		return []overload{unary(solver.RangeMap[rel])}
	case "sample":
		return []overload{unary(sample), unary(wrapped(sample))}
	case "scan":
		return []overload{unary(scan), unary(wrapped(scan))}
	case "simple_hull":
		return []overload{unary(solver.SimpleHull[set]), unary(solver.SimpleHull[rel])}
	case "typeof":
		return []overload{unary(func(_ solver, v value) text { return text(typeOf(v)) })}
	case "unwrap":
		return []overload{unary(func(_ solver, s set) rel { return s.Unwrap() })}
	case "wrap":
		return []overload{unary(func(_ solver, m rel) set { return m.Wrap() })}
	case "zip":
		return []overload{unary(solver.Zip[rel])}
	}
	return nil
}

func binaryOperator(name string) []overload {
	switch name {
	case "+":
		return []overload{
			binary(solver.Union[set]), binary(solver.Union[rel]), arithmetic(isl.Int.Add),
			binary(func(_ solver, a, b boolean) boolean { return a || b }), concatenate,
		}
	case "-":
		return []overload{
			binary(solver.Subtract[set]), binary(solver.Subtract[rel]),
			binary(solver.SubtractDomain[rel, set]), arithmetic(isl.Int.Sub),
		}
	case "*":
		return append(swapped(binary(intersectParams[set])),
			binary(intersectParams[set]), binary(intersectParams[rel]),
			binary(solver.Intersect[set]), binary(solver.Intersect[rel]), binary(solver.IntersectDomain[rel, set]),
			arithmetic(isl.Int.Mul), binary(func(_ solver, a, b boolean) boolean { return a && b }))
	case "%":
		return []overload{
			binary(gistParams[set]), binary(gistParams[rel]),
			binary(solver.Gist[set]), binary(solver.Gist[rel]), binary(solver.GistDomain[rel, set]),
		}
	case "->*":
		return []overload{binary(solver.IntersectRange[rel, set])}
	case "->-":
		return []overload{binary(solver.SubtractRange[rel, set])}
	case "->":
		return []overload{binary(solver.UnionFromDomainAndRange)}
	case ".", "before":
		return []overload{binary(solver.ApplyRange[rel])}
	case "after":
		return swapped(binary(solver.ApplyRange[rel]))
	case "(":
		return swapped(binary(solver.UnionApply), binary(solver.ApplyRange[rel]))
	case "cross_range":
		return []overload{binary(solver.RangeProduct[rel])}
	case "cross":
		return []overload{binary(solver.Product[set]), binary(solver.Product[rel])}
	}
	return comparison(name)
}

func comparison(name string) []overload {
	switch name {
	case "=":
		return []overload{
			predicate(solver.IsEqual[set]), predicate(solver.IsEqual[rel]), ordered(0, 0),
			predicate(same[text]), predicate(same[boolean]),
		}
	case "<=":
		return []overload{predicate(solver.IsSubset[set]), predicate(solver.IsSubset[rel]), ordered(-1, 0)}
	case "<":
		return []overload{predicate(solver.IsStrictSubset[set]), predicate(solver.IsStrictSubset[rel]), ordered(-1, -1)}
	case ">=":
		return swapped(comparison("<=")...)
	case ">":
		return swapped(comparison("<")...)
	case "<<":
		return lexicographic(solver.LexLT[rel])
	case "<<=":
		return lexicographic(solver.LexLE[rel])
	case ">>":
		return lexicographic(solver.LexGT[rel])
	case ">>=":
		return lexicographic(solver.LexGE[rel])
	}
	return nil
}

func same[T comparable](_ solver, a, b T) bool { return a == b }

var tooLarge = sync.OnceValue(func() isl.Int {
	return isl.IntFromBig(new(big.Int).Exp(big.NewInt(10), big.NewInt(maxDigits), nil))
})

func arithmetic(f func(a, b isl.Int) isl.Int) overload {
	return binary(func(sv solver, a, b isl.Int) isl.Int {
		result := f(a, b)
		if result.Abs().Cmp(tooLarge()) >= 0 {
			sv.Fail(fmt.Errorf("the result has more than %d digits", maxDigits))
		}
		return result
	})
}

func ordered(least, most int) overload {
	return predicate(func(_ solver, a, b isl.Int) bool { return least <= a.Cmp(b) && a.Cmp(b) <= most })
}

func lexicographic(order func(solver, rel, rel) rel) []overload {
	onSets := func(sv solver, a, b set) rel { return order(sv, sv.UnionIdentity(a), sv.UnionIdentity(b)) }
	return []overload{binary(onSets), binary(order)}
}

func concatenate(sv solver, a, b value) value {
	left, leftIsText := a.(text)
	right, rightIsText := b.(text)
	switch {
	case !leftIsText && !rightIsText:
		return nil
	case !leftIsText:
		left = text(a.String())
	case !rightIsText:
		right = text(b.String())
	}
	sv.Charge(int64(len(left) + len(right)))
	return left + right
}

type relation interface {
	set | rel
	value
}

func intersectParams[T relation](sv solver, a T, p parameterSet) T {
	return sv.IntersectParams(a, p.Set)
}
func gistParams[T relation](sv solver, a T, p parameterSet) T { return sv.GistParams(a, p.Set) }
func params[T relation](sv solver, a T) set                   { return isl.UnionOfSets(sv.Params(a)) }

func wrapped(f func(solver, set) set) func(solver, rel) rel {
	return func(sv solver, m rel) rel { return f(sv, m.Wrap()).Unwrap() }
}

func sample(sv solver, u set) set {
	for _, s := range u.Sets() {
		if point, found := sv.Sample(s); found {
			return isl.UnionOfSets(point.Set())
		}
	}
	return set{}
}

func scan(sv solver, u set) set {
	const stepsToPrint = 200
	var points []isl.Set
	for _, s := range u.Sets() {
		vars := int64(s.Dims() + len(s.Space().Params()))
		for point := range sv.Points(s) {
			sv.Charge(stepsToPrint + 2*vars*vars) // as a set, a point has a row for each variable
			points = append(points, point.Set())
		}
	}
	return isl.UnionOfSets(points...)
}

// count is a number of points, which iscc prints as a polynomial.
type count struct{ isl.Int }

func (c count) String() string { return "{ " + c.Int.String() + " }" }

func cardinality(sv solver, u set) (total count) {
	for _, s := range u.Sets() {
		for _, name := range s.Space().Params() {
			if s.Involves(isl.Param(name)) {
				sv.Fail(errors.New("counting as a function of parameters is an iscc feature that jscop lacks"))
			}
		}
		total.Int = total.Add(sv.Count(sv.ProjectOutParams(s, s.Space().Params()...)))
	}
	return total
}

func coefficients(sv solver, u set) set {
	sets := u.Sets()
	for i, s := range sets {
		sets[i] = sv.Coefficients(s)
	}
	return isl.UnionOfSets(sets...)
}

func deltasMap(sv solver, u rel) rel {
	var maps []isl.Map
	for _, m := range u.Maps() {
		if tuple := m.Space().In(); tuple.Equal(m.Space().Out()) {
			differences := make([]isl.Aff, tuple.Len())
			for i := range differences {
				differences[i] = isl.Dim(tuple.Len() + i).Sub(isl.Dim(i))
			}
			pairs := m.Wrap()
			maps = append(maps, sv.IntersectDomain(isl.MapOf(pairs.Space().Out(), tuple, differences...), pairs))
		}
	}
	return isl.UnionOfMaps(maps...)
}

// power composes m, or its reverse, with itself.
func power(sv solver, m rel, exponent int64) rel {
	switch {
	case exponent < 0:
		return power(sv, m.Reverse(), -exponent)
	case exponent == 1:
		return m
	case exponent%2 == 1:
		return sv.Coalesce(sv.ApplyRange(power(sv, m, exponent-1), m))
	}
	return power(sv, sv.Coalesce(sv.ApplyRange(m, m)), exponent/2)
}
