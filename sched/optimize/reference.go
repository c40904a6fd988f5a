package optimize

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// A reference is an access to an array, seen as subscripts.
type reference struct {
	array      *jscop.Array
	access     int
	write      bool
	subscripts []isl.Aff
	irregular  bool    // no one list of subscripts describes it
	within     isl.Set // if it has a value, the subscripts hold only there, and not at the border
	// conditional is set for a load that data decides on. It may always run where within holds, if that has a value.
	conditional bool
	// planes has the subscripts that choose among a few buffers, as t mod 2 does. In subscripts they count as 0.
	planes []isl.Aff
}

func newReference(sv *isl.Solver, scop *jscop.Scop, statement *jscop.Statement, index int) reference {
	access := statement.Accesses[index]
	ref := reference{array: scop.Array(access.Array()), access: index, write: access.IsWrite(), irregular: true}
	if ref.array == nil {
		ref.array = &jscop.Array{Name: access.Array(), Type: "double"}
	}
	if pieces, ok := jscop.Functions(sv, access.Relation, statement.Domain); ok && len(pieces) > 0 {
		main := mainPiece(sv, pieces)
		ref.subscripts, ref.irregular = slices.Clone(main.Outputs), false
		if len(pieces) > 1 {
			ref.within = main.Domain
		}
	}
	ref.findHarmless(sv, scop, statement)
	const maxPlanes = 4
	for i, subscript := range ref.subscripts {
		if i == len(ref.subscripts)-1 || !subscript.Mentions(isFloor) {
			continue
		}
		if planes, bounded := extent(sv, statement.Domain, subscript); bounded && planes <= maxPlanes {
			ref.subscripts[i], ref.planes = isl.Aff{}, append(ref.planes, subscript)
		}
	}
	return ref
}

// findHarmless finds where a statement's conditional load from its own table needs no condition.
func (r *reference) findHarmless(sv *isl.Solver, scop *jscop.Scop, statement *jscop.Statement) {
	at := slices.IndexFunc(statement.Body, func(op *jscop.Op) bool { return op.Opcode == jscop.OpLoad && op.Access == r.access && op.When != nil })
	if r.conditional = at >= 0; !r.conditional || r.irregular || !r.within.IsZero() ||
		!slices.ContainsFunc(statement.Accesses, func(a jscop.Access) bool { return a.IsWrite() && a.Array() == r.array.Name }) {
		return
	}
	harmless := sched.HarmlessInstances(sv, scop, statement, statement.Body[at])
	if rest := sv.Subtract(statement.Domain, harmless); isThin(sv, rest) && !isThin(sv, harmless) {
		r.within = harmless
	}
}

// buffer names the array, or the plane of it, that the reference is in.
func (r reference) buffer() string { return fmt.Sprint(r.array.Name, r.planes) }

func (r reference) sharesBuffer(other reference) bool {
	return r.array.Name == other.array.Name && slices.EqualFunc(r.planes, other.planes, isl.Aff.Equal) && !r.irregular && !other.irregular
}

// across is the stride between lanes that lie along a direction. Lanes in different planes are far apart.
func (r reference) across(d direction) stride {
	if slices.ContainsFunc(r.planes, d.changes) {
		return strided
	}
	return r.stride(d)
}

func isFloor(v isl.Var) bool { return v.Kind == isl.KindFloor }

func (r reference) each(f func(isl.Aff) isl.Aff) reference {
	r.subscripts = slices.Clone(r.subscripts)
	for i, subscript := range r.subscripts {
		r.subscripts[i] = f(subscript)
	}
	return r
}

// A stride says how far a reference moves through memory in one step.
type stride int

const (
	invariant stride = iota
	contiguous
	spaced  // by a few elements, so that a vector is some loads and a shuffle
	strided // and each further value is one more dimension outward
)

func (r reference) stride(d direction) stride {
	if r.irregular {
		return strided
	}
	outermost := slices.IndexFunc(r.subscripts, d.changes)
	last := len(r.subscripts) - 1
	if outermost < 0 {
		return invariant
	}
	switch pitch, constant := r.pitch(d, outermost); {
	case constant && outermost == last && (pitch == 1 || pitch == -1):
		return contiguous
	case constant && 0 < pitch && pitch <= jscop.MaxPitch:
		return spaced
	}
	return strided + stride(last-outermost)
}

// pitch is the number of elements that one step moves by, given the outermost subscript that it changes.
func (r reference) pitch(d direction, outermost int) (elements int64, constant bool) {
	for i := outermost; i < len(r.subscripts); i++ {
		if i > outermost {
			if i >= len(r.array.Sizes) || r.array.Sizes[i].Opaque != "" || !r.array.Sizes[i].Extent.IsConstant() {
				return 0, false
			}
			size, _ := r.array.Sizes[i].Extent.Constant().Int64()
			elements *= size
		}
		change, regular := d.along(r.subscripts[i])
		if elements += change; !regular || max(elements, -elements) > jscop.MaxPitch {
			return 0, false
		}
	}
	return elements, true
}

func (r reference) sameCell(other reference) bool {
	return r.sharesBuffer(other) && slices.EqualFunc(r.subscripts, other.subscripts, isl.Aff.Equal)
}

// moved is the reference as it is one step later.
func (r reference) moved(d direction) reference {
	return r.each(func(subscript isl.Aff) isl.Aff {
		change, _ := d.along(subscript)
		return subscript.Plus(change)
	})
}

// neighbours reports whether two references stay a constant distance apart.
func (r reference) neighbours(other reference) bool {
	return r.sharesBuffer(other) &&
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
		case spaced:
			total += 5
		default:
			total += 16 + int(s)
			if ref.write {
				total += 4
			}
		}
	}
	return total
}
