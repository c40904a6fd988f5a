package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A reference is an access to an array, seen as subscripts.
type reference struct {
	array      *jscop.Array
	access     int
	write      bool
	subscripts []isl.Aff
	irregular  bool // no one list of subscripts describes it
}

func newReference(sv *isl.Solver, scop *jscop.Scop, statement *jscop.Statement, index int) reference {
	access := statement.Accesses[index]
	ref := reference{array: scop.Array(access.Array()), access: index, write: access.IsWrite(), irregular: true}
	if ref.array == nil {
		ref.array = &jscop.Array{Name: access.Array(), Type: "double"}
	}
	if pieces, ok := jscop.Functions(sv, access.Relation, statement.Domain); ok && len(pieces) > 0 {
		ref.subscripts, ref.irregular = pieces[0].Outputs, len(pieces) > 1
	}
	return ref
}

// A stride says how far a reference moves through memory in one step.
type stride int

const (
	invariant stride = iota
	contiguous
	strided // and each further value is one more dimension outward
)

func (r reference) stride(d direction) stride {
	if r.irregular {
		return strided
	}
	outermost := slices.IndexFunc(r.subscripts, d.changes)
	last := len(r.subscripts) - 1
	switch {
	case outermost < 0:
		return invariant
	case outermost < last:
		return strided + stride(last-outermost)
	}
	if change, regular := d.along(r.subscripts[last]); regular && (change == 1 || change == -1) {
		return contiguous
	}
	return strided
}

func (r reference) sameCell(other reference) bool {
	return r.array.Name == other.array.Name && !r.irregular && !other.irregular &&
		slices.EqualFunc(r.subscripts, other.subscripts, isl.Aff.Equal)
}

// moved is the reference as it is one step later.
func (r reference) moved(d direction) reference {
	r.subscripts = slices.Clone(r.subscripts)
	for i, subscript := range r.subscripts {
		change, _ := d.along(subscript)
		r.subscripts[i] = subscript.Plus(change)
	}
	return r
}

// neighbours reports whether two references stay a constant distance apart.
func (r reference) neighbours(other reference) bool {
	return r.array.Name == other.array.Name && !r.irregular && !other.irregular &&
		slices.EqualFunc(r.subscripts, other.subscripts, func(a, b isl.Aff) bool { return a.Sub(b).IsConstant() })
}

// reuse is the number of independent directions, of those that fixed leaves open, that return to the same cell.
func (r reference) reuse(fixed span) int {
	if r.irregular {
		return 0
	}
	for _, subscript := range r.subscripts {
		fixed, _ = fixed.with(subscript)
	}
	return fixed.free()
}

// streams returns one reference of each group of neighbours, which share their cache lines.
func streams(refs []reference) []reference {
	var leaders []reference
	for _, ref := range refs {
		if i := slices.IndexFunc(leaders, ref.neighbours); i >= 0 {
			leaders[i].write = leaders[i].write || ref.write
		} else {
			leaders = append(leaders, ref)
		}
	}
	return leaders
}

// traffic scores a direction as that of the innermost loop. Less is better.
func traffic(refs []reference, d direction) int {
	total := 0
	for _, ref := range streams(refs) {
		switch s := ref.stride(d); s {
		case invariant:
		case contiguous:
			total += 2
		default:
			total += 16 + int(s)
			if ref.write {
				total += 4
			}
		}
	}
	return total
}
