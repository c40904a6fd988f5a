package optimize

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// Loops that are this short, and no longer for any parameters, count as part of the body around them.
const (
	maxShortTrips = 7
	maxShortOps   = 500 // in a statement, with its short loops written out
)

// A member is a statement as it stood in the source.
type member struct {
	statement *jscop.Statement
	index     int
	domain    isl.Set
	time      []isl.Aff // the original schedule; nil if that is piecewise
	depth     int       // the iterators that are not short loops
	body      int       // where in time those iterators end
	copies    int       // the iterations of the short loops
	refs      []reference
	bounds    []isl.Constraint // of the domain, if that is convex
	// counters has for each iterator the iterator itself, less the offset of its window if it slides.
	counters []isl.Aff
}

func newMember(sv *isl.Solver, scop *jscop.Scop, index int) *member {
	statement := scop.Statements[index]
	m := &member{statement: statement, index: index, domain: sched.LiveDomain(sv, scop, statement), depth: statement.Domain.Dims(), copies: 1}
	for i := range statement.Accesses {
		if ref := newReference(sv, scop, statement, i); ref.irregular || len(ref.subscripts) > 0 {
			m.refs = append(m.refs, ref)
		}
	}
	if conjunctions := sv.Conjunctions(m.domain); len(conjunctions) == 1 {
		m.bounds = conjunctions[0]
	}
	for d := range m.depth {
		m.counters = append(m.counters, isl.Dim(d).Sub(windowOffset(m.bounds, d)))
	}
	pieces, ok := jscop.Functions(sv, statement.OriginalSchedule, statement.Domain)
	if !ok || len(pieces) != 1 || !nestsIterators(pieces[0].Outputs, m.depth) {
		return m
	}
	m.time = pieces[0].Outputs
	m.foldShortLoops(sv)
	if m.depth > 0 {
		m.body = 1 + slices.IndexFunc(m.time, isl.Dim(m.depth-1).Equal)
	}
	return m
}

func (m *member) foldShortLoops(sv *isl.Solver) {
	folded := *m
	for folded.depth > 1 {
		trips, bounded := extent(sv, m.domain, m.counters[folded.depth-1])
		if !bounded || trips > maxShortTrips || folded.copies*int(trips)*m.ops() > maxShortOps {
			break
		}
		folded.depth, folded.copies = folded.depth-1, folded.copies*int(trips)
	}
	folded.refs = folded.unrolledRefs(sv)
	// A product's border is better done under masks, which need loops.
	if !(&unit{refs: folded.refs}).isProduct(spanOf(folded.depth)) || len(folded.wholeWindow(sv)) == 0 {
		*m = folded
	}
}

// nestsIterators reports whether a time is the iterators in order, with only constants between them.
func nestsIterators(time []isl.Aff, depth int) bool {
	next := 0
	for _, t := range time {
		if t.Equal(isl.Dim(next)) {
			next++
		} else if !t.IsConstant() {
			return false
		}
	}
	return next == depth
}

// extent is the number of values that a form takes over a set, for all parameters together.
func extent(sv *isl.Solver, s isl.Set, form isl.Aff) (int64, bool) {
	most := sv.Max(s, form)
	if most.Kind != isl.Finite {
		return 0, false
	}
	least := sv.Min(s, form)
	count, fits := most.Value.Sub(least.Value).Add(isl.NewInt(1)).Int64()
	return count, fits && least.Kind == isl.Finite
}

// iterations is the member's domain without its short loops.
func (m *member) iterations(sv *isl.Solver, tuple isl.Tuple) isl.Set {
	return sv.ProjectOut(m.domain, m.depth, m.domain.Dims()-m.depth).WithTuple(tuple)
}

// ops estimates the work of one instance.
func (m *member) ops() int {
	if m.statement.Body == nil {
		return 2 * len(m.statement.Accesses)
	}
	return len(m.statement.Body)
}

// mixesRows reports whether the member's loop walks along a row that it writes, and along another of the same array at a distance that varies.
func (m *member) mixesRows() bool {
	if m.depth < 2 {
		return false
	}
	step := unitStep(m.depth, m.depth-1)
	return slices.ContainsFunc(m.refs, func(write reference) bool {
		return write.write && write.stride(step) == contiguous && slices.ContainsFunc(m.refs, func(read reference) bool {
			return read.sharesBuffer(write) && !read.neighbours(write) && read.stride(step) == contiguous
		})
	})
}

// sharesBody reports whether two statements are in the same innermost loop, short loops aside.
func (m *member) sharesBody(other *member) bool {
	return m.time != nil && other.time != nil && m.depth == other.depth &&
		slices.EqualFunc(m.time[:m.body], other.time[:other.body], isl.Aff.Equal)
}

// A unit is a run of statements from one loop body that move together.
// Their order within an iteration, and their short loops, stay as they were.
type unit struct {
	members []*member
	depth   int
	tuple   isl.Tuple
	domain  isl.Set
	refs    []reference
	// hindrance says what about the source's loop is hard for LLVM's own vectorizer, if anything.
	hindrance string
	interior  isl.Set // no value unless the unit has a border
}

func newUnit(sv *isl.Solver, members []*member) *unit {
	first := members[0]
	u := &unit{members: members, depth: first.depth}
	names := make([]string, u.depth)
	for i := range names {
		names[i] = iteratorName(first.statement, i)
	}
	u.tuple = isl.NewTuple(first.statement.Name, names...)
	for _, m := range members {
		u.refs = append(u.refs, m.refs...)
		domain := m.iterations(sv, u.tuple)
		if m == first {
			u.domain = domain
		} else if !domain.PlainEqual(u.domain) {
			u.domain = sv.Coalesce(sv.Union(u.domain, domain))
		}
	}
	if interior, ok := u.findInterior(sv); ok {
		u.interior, u.hindrance = interior, "it also handles the border"
	}
	return u
}

// counter is the form that a loop over an iterator should follow.
func (u *unit) counter(d int) isl.Aff { return u.members[0].counters[d] }

func iteratorName(statement *jscop.Statement, i int) string {
	if names := statement.Domain.Space().Out().DimNames(); i < len(names) && names[i] != "" {
		return names[i]
	}
	return fmt.Sprintf("i%d", i)
}

// single reports whether an iteration of the unit is one statement instance.
func (u *unit) single() bool { return len(u.members) == 1 && u.members[0].domain.Dims() == u.depth }

func (u *unit) String() string {
	first, last := u.members[0].statement.Name, u.members[len(u.members)-1].statement.Name
	if first == last {
		return first
	}
	return first + ".." + last
}

// ops estimates the work of one iteration.
func (u *unit) ops() int {
	total := 0
	for _, m := range u.members {
		total += m.ops() * m.copies
	}
	return total
}

func (u *unit) reads(cell reference) bool {
	return slices.ContainsFunc(u.refs, func(r reference) bool { return !r.write && r.sameCell(cell) })
}

func (u *unit) hasOp(match func(*jscop.Op) bool) bool {
	return slices.ContainsFunc(u.members, func(m *member) bool { return slices.ContainsFunc(m.statement.Body, match) })
}

func isOpaque(op *jscop.Op) bool { return op.Opcode == jscop.OpOpaque }

func isSlowCall(op *jscop.Op) bool {
	return op.Opcode == jscop.OpCall && !op.HasVectorForm() && !op.IsCheckedRoot()
}

// vectorizable reports whether the target has vector forms of all the unit's operations.
func (u *unit) vectorizable(target jscop.Target) bool {
	return !slices.ContainsFunc(u.refs, func(r reference) bool { return r.irregular || !r.within.IsZero() && u.interior.IsZero() }) &&
		!u.hasOp(func(op *jscop.Op) bool {
			masked := op.TouchesMemory() && op.When != nil
			return !op.HasVectorForm() && !op.IsCheckedRoot() || op.Offset != nil || masked && !target.CanMask(op.Type)
		})
}

// divides reports whether the unit has an operation that is slow unless many lanes share it.
func (u *unit) divides() bool {
	return u.hasOp(func(op *jscop.Op) bool {
		return op.Opcode == "fdiv" || strings.HasPrefix(op.Text, "llvm.sqrt") || op.IsCheckedRoot()
	})
}

// isCheapScan reports whether the unit stores a running value that takes only an integer operation or
// two. Its loads and stores then take longer than the recurrence does.
func (u *unit) isCheapScan(d direction) bool {
	arithmetic := 0
	for _, m := range u.members {
		for _, op := range m.statement.Body {
			if len(op.Args) > 1 {
				arithmetic += m.copies
			}
		}
	}
	return arithmetic <= 2 && !u.hasOp(func(op *jscop.Op) bool { return op.Type.IsFloat() || op.CanTrap() && !op.TouchesMemory() }) &&
		slices.ContainsFunc(u.refs, func(r reference) bool { return r.write && r.stride(d) != invariant })
}

// lanes is the number of the unit's results that fill a vector register.
func (u *unit) lanes(target jscop.Target) int {
	bytes := 0
	for _, ref := range u.refs {
		if ref.write {
			bytes = max(bytes, ref.array.Type.Bytes())
		}
	}
	if bytes == 0 {
		bytes = 8
	}
	return max(target.VectorBits/8/bytes, 1)
}

// accumulator returns the one reference that the unit writes, if it also reads that cell.
func (u *unit) accumulator() (reference, bool) {
	at := slices.IndexFunc(u.refs, func(r reference) bool { return r.write })
	if at < 0 {
		return reference{}, false
	}
	written, read := u.refs[at], false
	for _, ref := range u.refs {
		same := ref.sameCell(written)
		if ref.write && !same {
			return reference{}, false
		}
		read = read || same && !ref.write
	}
	return written, read
}

// isProduct reports whether, inside the fixed loops, the unit accumulates into many cells and uses
// every operand many times. Such a unit is limited by arithmetic if it is tiled for the registers.
func (u *unit) isProduct(fixed span) bool {
	sum, ok := u.accumulator()
	if !ok || sum.reuse(fixed) == 0 || sum.reuse(fixed) == fixed.free() {
		return false
	}
	ofSum, fresh := fixed, false
	for _, subscript := range sum.subscripts {
		ofSum, _ = ofSum.with(subscript)
	}
	for _, ref := range u.refs {
		if ref.reuse(fixed) == 0 {
			return false
		}
		fresh = fresh || ref.reuse(ofSum) < ofSum.free()
	}
	return fresh
}
