package main

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

type (
	solver = *isl.Solver
	sets   = isl.UnionSet
	maps   = isl.UnionMap
)

// operand is a parsed argument. At most one of its parts is not empty.
type operand struct {
	sets sets
	maps maps
}

// An operation computes its whole result: the engine has no lazy values.
type operation struct {
	name  string
	arity int
	run   func(sv solver, a, b, c operand)
}

func findOperation(name string) (operation, bool) {
	i := slices.IndexFunc(operations, func(op operation) bool { return op.name == name })
	if i < 0 {
		return operation{}, false
	}
	return operations[i], true
}

func unary[S, M any](name string, onSets func(solver, sets) S, onMaps func(solver, maps) M) operation {
	return operation{name, 1, func(sv solver, a, _, _ operand) {
		if a.maps.IsPlainEmpty() {
			onSets(sv, a.sets)
		} else {
			onMaps(sv, a.maps)
		}
	}}
}

func binary[S, M any](name string, onSets func(solver, sets, sets) S, onMaps func(solver, maps, maps) M) operation {
	return operation{name, 2, func(sv solver, a, b, _ operand) {
		if a.maps.IsPlainEmpty() && b.maps.IsPlainEmpty() {
			onSets(sv, a.sets, b.sets)
		} else {
			onMaps(sv, a.maps, b.maps)
		}
	}}
}

func ofMap[R any](name string, f func(solver, maps) R) operation {
	return operation{name, 1, func(sv solver, a, _, _ operand) { f(sv, a.maps) }}
}

func ofMaps(name string, f func(solver, maps, maps) maps) operation {
	return operation{name, 2, func(sv solver, a, b, _ operand) { f(sv, a.maps, b.maps) }}
}

func ofMapAndSet(name string, f func(solver, maps, sets) maps) operation {
	return operation{name, 2, func(sv solver, a, b, _ operand) { f(sv, a.maps, b.sets) }}
}

// flow computes every result that libisl's dataflow analysis does, whichever the case asks for.
func flow(name string, must bool) operation {
	return operation{name, 3, func(sv solver, writes, reads, schedule operand) {
		p := isl.FlowProblem{Sinks: reads.maps, Schedule: schedule.maps}
		if must {
			p.MustSources = writes.maps
		} else {
			p.MaySources = writes.maps
		}
		sv.Flow(p)
	}}
}

func sample(sv solver, u sets) isl.Set {
	for _, s := range u.Sets() {
		if point, found := sv.Sample(s); found {
			return point.Set()
		}
	}
	return isl.Set{}
}

var operations = []operation{
	{"parse", 1, func(solver, operand, operand, operand) {}},
	unary("sample", sample, func(sv solver, m maps) isl.Set { return sample(sv, m.Wrap()) }),
	binary("intersect", solver.Intersect[sets], solver.Intersect[maps]),
	ofMapAndSet("intersect_domain", solver.IntersectDomain[maps, sets]),
	ofMapAndSet("intersect_range", solver.IntersectRange[maps, sets]),
	{"intersect_params", 2, func(sv solver, a, b, _ operand) {
		params := sv.Params(b.sets)
		sv.IntersectParams(a.sets, params)
		sv.IntersectParams(a.maps, params)
	}},
	binary("union", solver.Union[sets], solver.Union[maps]),
	binary("subtract", solver.Subtract[sets], solver.Subtract[maps]),
	ofMapAndSet("subtract_domain", solver.SubtractDomain[maps, sets]),
	ofMapAndSet("subtract_range", solver.SubtractRange[maps, sets]),
	ofMaps("apply_range", solver.ApplyRange[maps]),
	{"apply", 2, func(sv solver, a, b, _ operand) { sv.UnionApply(a.sets, b.maps) }},
	ofMap("reverse", func(_ solver, m maps) maps { return m.Reverse() }),
	ofMap("domain", solver.UnionDomain),
	ofMap("range", solver.UnionRange),
	ofMap("deltas", solver.UnionDeltas),
	unary("lexmin", solver.LexMin[sets], solver.LexMin[maps]),
	unary("lexmax", solver.LexMax[sets], solver.LexMax[maps]),
	unary("coalesce", solver.Coalesce[sets], solver.Coalesce[maps]),
	binary("gist", solver.Gist[sets], solver.Gist[maps]),
	unary("affine_hull", solver.AffineHull[sets], solver.AffineHull[maps]),
	ofMaps("lex_lt", solver.LexLT[maps]),
	ofMaps("lex_ge", solver.LexGE[maps]),
	ofMap("wrap", func(_ solver, m maps) sets { return m.Wrap() }),
	{"unwrap", 1, func(_ solver, a, _, _ operand) { a.sets.Unwrap() }},
	ofMap("zip", solver.Zip[maps]),
	binary("product", solver.Product[sets], solver.Product[maps]),
	ofMap("domain_map", solver.DomainMap[maps]),
	ofMap("range_map", solver.RangeMap[maps]),
	{"identity", 1, func(sv solver, a, _, _ operand) { sv.UnionIdentity(a.sets) }},
	{"from_domain_and_range", 2, func(sv solver, a, b, _ operand) { sv.UnionFromDomainAndRange(a.sets, b.sets) }},
	flow("flow", true),
	flow("flow_no_source", true),
	flow("flow_any", false),
	unary("is_empty", solver.IsEmpty[sets], solver.IsEmpty[maps]),
	binary("is_disjoint", solver.IsDisjoint[sets], solver.IsDisjoint[maps]),
	binary("is_equal", solver.IsEqual[sets], solver.IsEqual[maps]),
	binary("is_subset", solver.IsSubset[sets], solver.IsSubset[maps]),
	binary("is_strict_subset", solver.IsStrictSubset[sets], solver.IsStrictSubset[maps]),
}
