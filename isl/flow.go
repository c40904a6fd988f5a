package isl

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/poly"
)

// FlowProblem asks which sources reach each sink. All accesses map instances to cells. To tell
// apart the accesses of one statement, tag them as [S[i] -> tag[]] -> A[j], and give the schedule
// on the same tagged domains.
type FlowProblem struct {
	Sinks       UnionMap // usually the reads
	MustSources UnionMap // each hides the earlier sources of its cell
	MaySources  UnionMap // these hide nothing
	Kills       UnionMap // these hide earlier sources, and are no sources themselves
	// Schedule maps instances to times, in lexicographic order. Shorter times are padded with
	// zeros. Instances without a time take no part. A source does not reach a sink of the same time.
	Schedule UnionMap
}

// FlowResult is the answer to a FlowProblem.
type FlowResult struct {
	Must         UnionMap // source -> sink, where no other source can reach that access
	May          UnionMap // source -> sink, for every source that can reach it; includes Must
	MustNoSource UnionMap // sink -> cell, where no source or kill comes earlier
	MayNoSource  UnionMap // sink -> cell, where no must-source or kill comes earlier
	Full         UnionMap // source -> [sink -> cell], for the pairs of May
}

// FlowParts selects fields of a FlowResult.
type FlowParts uint8

// The fields of a FlowResult.
const (
	FlowMust FlowParts = 1 << iota
	FlowMay
	FlowNoSource // both MustNoSource and MayNoSource
	FlowFull
)

// Flow finds, for each access of a sink, the last must-source before it and the may-sources
// since then. If must-sources of different spaces share that last time, each is a may-dependence;
// among instances of one space, the lexicographically greatest counts as the last.
func (sv *Solver) Flow(p FlowProblem) FlowResult {
	return sv.PartialFlow(p, FlowMust|FlowMay|FlowNoSource|FlowFull)
}

// PartialFlow is Flow for a caller that needs only some fields. The others stay empty.
func (sv *Solver) PartialFlow(p FlowProblem, wanted FlowParts) FlowResult {
	var params []string
	for _, u := range []UnionMap{p.Sinks, p.MustSources, p.MaySources, p.Kills, p.Schedule} {
		params = mergeParams(params, u.params)
	}
	f := flowSetup{sv: sv, params: params, schedule: p.Schedule.WithParams(params).members}
	problem := poly.FlowProblem{
		Params:       len(params),
		Sinks:        f.accesses(nil, p.Sinks, poly.Sink),
		Dependences:  wanted&(FlowMust|FlowMay) != 0,
		WithCells:    wanted&FlowFull != 0,
		WithNoSource: wanted&FlowNoSource != 0,
	}
	maySources := p.MaySources
	if !p.MustSources.IsPlainEmpty() {
		maySources = sv.Subtract(maySources, p.MustSources)
	}
	problem.Sources = f.accesses(problem.Sources, p.MustSources, poly.MustSource)
	problem.Sources = f.accesses(problem.Sources, p.Kills, poly.Kill)
	problem.Sources = f.accesses(problem.Sources, maySources, poly.MaySource)

	var must, may, mustNone, mayNone, full []relation
	for _, found := range sv.engine.Flow(problem) {
		sink := f.spaces[found.Sink].withParams(params)
		if found.Source < 0 {
			r := sv.store(sink, found.Pairs)
			if mayNone = append(mayNone, r); found.Certain {
				mustNone = append(mustNone, r)
			}
			continue
		}
		source := f.spaces[found.Source].in
		r := sv.store(mapSpace(source, sink.in, params), found.Pairs)
		if wanted&FlowMay != 0 {
			may = append(may, r)
		}
		if wanted&FlowMust != 0 && found.Certain {
			must = append(must, r)
		}
		if problem.WithCells {
			full = append(full, sv.store(mapSpace(source, Nest("", sink.in, sink.out), params), found.WithCells))
		}
	}
	result := func(members []relation) UnionMap { return UnionMap{newUnion(params, members)} }
	return FlowResult{result(must), result(may), result(mustNone), result(mayNone), result(full)}
}

// flowSetup numbers the accesses, statements and arrays of a FlowProblem.
type flowSetup struct {
	sv       *Solver
	params   []string
	schedule []relation
	spaces   []Space // of each access
	arrays   []Tuple
}

func (f *flowSetup) accesses(list []poly.Access, u UnionMap, role poly.Role) []poly.Access {
	for _, r := range u.members {
		statement, _ := slices.BinarySearchFunc(f.schedule, r.space.in, func(s relation, t Tuple) int { return s.space.in.compare(t) })
		array := slices.IndexFunc(f.arrays, r.space.out.Equal)
		if array < 0 {
			array, f.arrays = len(f.arrays), append(f.arrays, r.space.out)
		}
		for _, times := range f.schedule[statement:] {
			if !times.space.in.Equal(r.space.in) {
				break
			}
			list = append(list, poly.Access{
				ID: len(f.spaces), Statement: statement, Array: array, Role: role, Dims: r.space.in.Len(),
				Cells: f.sv.load(r.aligned(f.params)), Times: f.sv.load(times),
			})
		}
		f.spaces = append(f.spaces, r.space)
	}
	return list
}
