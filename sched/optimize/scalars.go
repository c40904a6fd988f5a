package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/storage"
)

// A scalar that lives across an inner loop makes each iteration of the loops around it wait for
// the one before, and so does a scratch row. A scalar goes into the program's own arrays where it
// can. Otherwise each iteration of the next loop out gets its own, which is enough to jam or to
// interchange that loop. A product needs two such loops for a register tile.

// maxExpansions bounds the new arrays of a SCoP, each of which takes its own analysis.
const maxExpansions = 24

// freeScalars returns a copy of a SCoP whose temporaries no longer tie iterations together, and its large new arrays.
func freeScalars(sv *isl.Solver, scop *jscop.Scop, threads bool) (_ *jscop.Scop, scratches []scratch) {
	scop = storage.MapScalars(sv, scop).Clone()
	users := map[string][]*member{}
	for i, statement := range scop.Statements {
		m := newMember(sv, scop, i)
		for _, access := range statement.Accesses {
			if name := access.Array(); !slices.Contains(users[name], m) && !sv.IsEmpty(m.domain) {
				users[name] = append(users[name], m)
			}
		}
	}
	expansions := 0
	for _, array := range slices.Clone(scop.Arrays) {
		if expansions == maxExpansions {
			break
		}
		loops := expansionLoops(sv, scop, array, users[array.Name])
		if len(loops) == 0 {
			continue
		}
		known := len(scop.Arrays)
		scop = expand(sv, scop, array, loops, users[array.Name])
		expansions++
		if len(scop.Arrays) > known && len(scop.Arrays[known].Sizes) > 1 {
			outermost, _ := loops[0].AsVar()
			s := scratch{array: scop.Arrays[known].Name, iterator: outermost.Index, block: chainBlock}
			if threads || slices.ContainsFunc(users[array.Name], func(m *member) bool { return m.sumsInto(array) }) {
				s.block = productBlock
			}
			scratches = append(scratches, s)
		}
	}
	return scop, scratches
}

// expand gives an array further subscripts, if it can. The new array may have affine sizes only where
// its deepest user runs, so a second try leaves the other parameter values to the original code.
func expand(sv *isl.Solver, scop *jscop.Scop, array *jscop.Array, loops []isl.Aff, users []*member) *jscop.Scop {
	leading := func(int) []isl.Aff { return loops }
	if expanded, ok := storage.Expand(sv, scop, array.Name, leading); ok {
		return expanded
	}
	deepest := slices.MaxFunc(users, func(a, b *member) int { return a.depth - b.depth })
	narrowed := scop.Clone()
	narrowed.Context = sv.Intersect(scop.Context, sv.SimpleHull(sv.RemoveDivs(sv.Params(deepest.domain))))
	if expanded, ok := storage.Expand(sv, narrowed, array.Name, leading); ok {
		return expanded
	}
	return scop
}

// expansionLoops returns the iterators that should become further subscripts of an array.
func expansionLoops(sv *isl.Solver, scop *jscop.Scop, array *jscop.Array, users []*member) []isl.Aff {
	feedsProduct := slices.ContainsFunc(users, func(m *member) bool { return m.sumsInto(array) })
	isScalar := array.Storage == jscop.Local && len(array.Sizes) == 0
	isScratchRow := array.Storage == jscop.Memory && len(array.Sizes) == 1 &&
		(feedsProduct || slices.ContainsFunc(users, func(m *member) bool { return m.scans(array) }))
	crossesLoop := slices.ContainsFunc(users, func(m *member) bool { return !m.sharesBody(users[0]) })
	if !isScalar && !isScratchRow || !crossesLoop {
		return nil
	}
	depth := storage.PrivateDepth(sv, scop, array.Name)
	for _, m := range users {
		depth = min(depth, m.depth)
	}
	count := 1
	if isScalar && feedsProduct {
		count = 2
	}
	var loops []isl.Aff
	for d := max(depth-count, 0); d < depth; d++ {
		loops = append(loops, isl.Dim(d))
	}
	return loops
}

// scans reports whether the member, in a nest of two loops, computes a cell of the array from its neighbour.
func (m *member) scans(array *jscop.Array) bool {
	return m.depth == 2 && slices.ContainsFunc(m.refs, func(write reference) bool {
		step := unitStep(m.depth, 1)
		return write.write && write.array == array && write.stride(step) == contiguous &&
			slices.ContainsFunc(m.refs, func(read reference) bool { return !read.write && read.moved(step).sameCell(write) })
	})
}

// sumsInto reports whether the member, at least three loops deep, updates the array from operands that it all reuses.
func (m *member) sumsInto(array *jscop.Array) bool {
	touches := func(write bool) bool {
		return slices.ContainsFunc(m.statement.Accesses, func(a jscop.Access) bool { return a.Array() == array.Name && a.IsWrite() == write })
	}
	return m.depth >= 3 && len(m.refs) > 0 && touches(true) && touches(false) &&
		!slices.ContainsFunc(m.refs, func(r reference) bool { return r.reuse(spanOf(m.depth)) == 0 })
}
