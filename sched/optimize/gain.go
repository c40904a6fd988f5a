package optimize

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Each choice that should pay leaves a note. The notes decide whether a SCoP gets new code, and for which sizes.

// A note records a choice that is expected to make the code faster.
type note struct {
	kind   string // for the summary
	reason string
	// reach is a step that must fit in the domain for the choice to pay.
	reach direction
	// outgrow, unless it is zero, must not hold the domain either.
	outgrow cube
}

// A cube has one side along each of the innermost loops.
type cube struct {
	dimensions int
	side       int64
}

// slantedReach is the side below which too much of a triangle lies outside the full tiles.
const slantedReach = 47

// leastReach is how far one loop of a nest must run to repay the guard and the set-up. A deep nest has work even in short loops.
func leastReach(depth int) int64 { return int64(max(15-4*max(depth-2, 0), 3)) }

func reachAlong(a axis, steps int64) direction {
	reach := make(direction, len(a.step))
	for i, step := range a.step {
		reach[i] = steps * step
	}
	return reach
}

func (d direction) plus(other direction) direction {
	sum := slices.Clone(d)
	for i, step := range other {
		sum[i] += step
	}
	return sum
}

// noted adds a note to the leaves of a unit.
func noted(leaves []leaf, u *unit, kind string, reach direction, format string, args ...any) []leaf {
	if at := slices.IndexFunc(leaves, func(l leaf) bool { return l.part.unit == u }); at >= 0 {
		reason := fmt.Sprintf("%v: %s", u, fmt.Sprintf(format, args...))
		leaves[at].notes = slices.Insert(leaves[at].notes, 0, note{kind: kind, reason: reason, reach: reach})
	}
	return leaves
}

type placedNote struct {
	note
	unit *unit
}

func notesOf(leaves []leaf) (notes []placedNote) {
	for _, l := range leaves {
		for _, n := range l.notes {
			notes = append(notes, placedNote{n, l.part.unit})
		}
	}
	return notes
}

func gains(leaves []leaf) bool {
	return slices.ContainsFunc(notesOf(leaves), func(n placedNote) bool { return n.matters(leaves) })
}

// matters reports whether a gain is large beside the time that the rest of the plan takes. A vector loop
// is not, beside deeper nests. Nor is a shorter wait for sums, beside as many calls of the library.
func (n placedNote) matters(leaves []leaf) bool {
	return !slices.ContainsFunc(leaves, func(l leaf) bool {
		callsDominate := l.part.unit != n.unit && l.part.depth >= n.unit.depth && l.part.hasOp(isSlowCall)
		return n.kind == "vectors" && l.part.depth > n.unit.depth || callsDominate && n.kind != "threads" && n.kind != "interchange"
	})
}

func report(notes []placedNote) Report {
	r := Report{Summary: "rescheduled"}
	var kinds []string
	for _, n := range notes {
		if !slices.Contains(kinds, n.kind) {
			kinds = append(kinds, n.kind)
		}
		r.Reasons = append(r.Reasons, n.reason)
	}
	if len(kinds) > 0 {
		r.Summary = strings.Join(kinds, ", ")
	}
	return r
}

// isSmall reports whether no loop is ever long enough for a gain, which saves looking for one.
func isSmall(sv *isl.Solver, scop *jscop.Scop) bool {
	return !slices.ContainsFunc(scop.Statements, func(s *jscop.Statement) bool {
		for d := range s.Domain.Dims() {
			if length, bounded := extent(sv, s.Domain, isl.Dim(d)); !bounded || length > leastReach(s.Domain.Dims()) {
				return true
			}
		}
		return false
	})
}

// worthwhile returns the parameter values for which some choice has room to pay. For smaller
// sizes the guard and the partial tiles would cost more than the tiles gain.
func (pl *planner) worthwhile(notes []placedNote) isl.Set {
	const maxCases = 6
	admit := func(sizes isl.Set, u *unit, reach direction) isl.Set {
		roomy := pl.sv.RemoveDivs(pl.sv.Params(withRoom(pl.sv, u.domain, reach)))
		if sizes = pl.sv.Coalesce(pl.sv.Union(sizes, roomy)); len(sizes.Disjuncts()) > maxCases {
			return pl.sv.SimpleHull(sizes)
		}
		return sizes
	}
	sizes := isl.EmptySet(isl.ParamSpace())
	for i, n := range notes {
		if i > 0 && notes[i-1].unit == n.unit && slices.Equal(notes[i-1].reach, n.reach) && notes[i-1].outgrow == n.outgrow {
			continue
		}
		if n.outgrow.dimensions > 0 {
			for d := max(len(n.reach)-n.outgrow.dimensions, 0); d < len(n.reach); d++ {
				longer := slices.Clone(n.reach)
				longer[d] = max(longer[d], n.outgrow.side)
				sizes = admit(sizes, n.unit, longer)
			}
			continue
		}
		least := leastReach(len(n.reach))
		if slices.ContainsFunc(n.reach, func(step int64) bool { return max(step, -step) >= least }) {
			sizes = admit(sizes, n.unit, n.reach)
			continue
		}
		for d := range n.reach {
			longer := slices.Clone(n.reach)
			longer[d] = least * cmp.Or(int64(cmp.Compare(longer[d], 0)), 1)
			sizes = admit(sizes, n.unit, longer)
		}
	}
	return pl.sv.Gist(sizes, pl.scop.Context)
}
