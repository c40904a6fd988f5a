package frame

// Two arrays are apart if the spans of bytes that their accesses touch are disjoint. The cells of
// one access lie in a box: each subscript between the greatest of its lower bounds and the least of
// its upper ones, which are read off the projection onto that subscript. Boxes that differ only in
// constants, as a stencil's do, are merged while compiling; the rest are joined at run time. Either
// way a box may be too large, which can only send a run to the fallback.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// span is the bytes [first, end) after the address origin, if used holds, and else nothing.
type span struct {
	used, origin ir.Value
	first, end   number
}

// A box holds some accessed cells. There are none unless the parameters satisfy used.
type box struct {
	used         []isl.Constraint
	lower, upper [][]isl.Aff // by dimension
}

// disjoint compares the distance of the origins, which may wrap around just as addresses do.
func (f *Frame) disjoint(x, y span) ir.Value {
	b := f.b
	distance := b.Sub(0, y.origin, x.origin)
	after := b.ICmp(ir.SGE, distance, b.Sub(0, x.end.value, y.first.value))
	apart := b.Or(after, b.ICmp(ir.SLE, distance, b.Sub(0, x.first.value, y.end.value)))
	return b.Or(apart, b.Not(b.And(x.used, y.used)))
}

// checkArrays locates the program's arrays, and requires that the written ones overlap no other.
func (f *Frame) checkArrays(scop *jscop.Scop) error {
	var memory []*array
	for _, described := range f.region.Scop.Arrays {
		if a := f.arrays[described.Name]; described.Storage == jscop.Memory && a != nil {
			f.locate(a)
			memory = append(memory, a)
		}
	}
	for i, x := range memory {
		for _, y := range memory[:i] {
			if !f.region.MayOverlap(x.Name, y.Name) || !f.footprint(scop, x).written && !f.footprint(scop, y).written {
				continue
			}
			first, err := f.span(scop, y)
			if err != nil {
				return err
			}
			second, err := f.span(scop, x)
			if err != nil {
				return err
			}
			f.require(f.disjoint(first, second), fmt.Sprintf("%s and %s do not overlap", y.Name, x.Name))
		}
	}
	// Computing a span also checks that no offset into the array overflows.
	for _, a := range memory {
		if len(a.Sizes) > 1 && f.footprint(scop, a).bounded {
			if _, err := f.span(scop, a); err != nil {
				return err
			}
		}
	}
	return nil
}

// footprint is what the accesses, original and edited, do to one array.
type footprint struct {
	boxes            []box
	written, bounded bool
	// ragged says that an access need not begin and end where an element does.
	ragged bool
}

func (f *Frame) footprint(scop *jscop.Scop, a *array) *footprint {
	if a.footprint != nil {
		return a.footprint
	}
	p, shapes := &footprint{bounded: true}, map[string]int{}
	for _, s := range scop.Statements {
		var seen []isl.Map
		for i, access := range s.Accesses {
			for _, relation := range []isl.Map{access.Relation, access.Original} {
				if relation.IsZero() || relation.Space().Out().Name() != a.Name {
					continue
				}
				p.written = p.written || access.IsWrite()
				p.ragged = p.ragged || slices.ContainsFunc(s.Body, func(op *jscop.Op) bool { return op.Offset != nil && op.Access == i })
				if slices.ContainsFunc(seen, relation.PlainEqual) {
					continue
				}
				seen = append(seen, relation)
				for _, cells := range f.sv.RemoveDivs(f.sv.Apply(s.Domain, relation)).Disjuncts() {
					p.add(f.sv, cells, a.Sizes, shapes)
				}
			}
		}
	}
	a.footprint = p
	return p
}

// add takes in the box of a convex set of cells.
func (p *footprint) add(sv *isl.Solver, cells isl.Set, sizes []jscop.Size, shapes map[string]int) {
	rank := cells.Dims()
	shadow := func(first, n int) [][]isl.Constraint {
		projected := sv.ProjectOut(sv.ProjectOut(cells, first+n, rank-first-n), 0, first)
		return sv.Conjunctions(sv.RemoveRedundancies(sv.RemoveDivs(projected)))
	}
	used := shadow(0, 0)
	if len(used) == 0 {
		return
	}
	x := box{used: convex(used), lower: make([][]isl.Aff, rank), upper: make([][]isl.Aff, rank)}
	for d := range rank {
		x.lower[d], x.upper[d] = bounds(convex(shadow(d, 1)))
		if x.lower[d] == nil && d > 0 {
			x.lower[d] = []isl.Aff{{}}
		}
		if x.upper[d] == nil && d > 0 {
			x.upper[d] = []isl.Aff{sizes[d].Extent.Plus(-1)}
		}
		p.bounded = p.bounded && x.lower[d] != nil && x.upper[d] != nil
	}
	if i, known := shapes[x.shape()]; known {
		p.boxes[i].widen(x)
	} else {
		shapes[x.shape()], p.boxes = len(p.boxes), append(p.boxes, x)
	}
}

// convex returns constraints that hold throughout a union: those that all its parts share.
func convex(parts [][]isl.Constraint) []isl.Constraint {
	if len(parts) == 0 {
		return nil
	}
	shared := slices.Clone(parts[0])
	for _, part := range parts[1:] {
		shared = slices.DeleteFunc(shared, func(c isl.Constraint) bool {
			return !slices.ContainsFunc(part, func(d isl.Constraint) bool { return c.Equality == d.Equality && c.Aff.Equal(d.Aff) })
		})
	}
	return shared
}

// bounds solves constraints on one dimension for it.
func bounds(constraints []isl.Constraint) (lower, upper []isl.Aff) {
	x := isl.Dim(0)
	for _, c := range constraints {
		sides := []isl.Aff{c.Aff}
		if c.Equality {
			sides = append(sides, c.Aff.Neg())
		}
		for _, side := range sides {
			coeff := side.Coeff(x)
			switch rest := side.Sub(x.ScaleInt(coeff)); {
			case rest.Involves(x):
			case coeff.Sign() > 0:
				lower = append(lower, rest.Neg().CeilDivInt(coeff))
			case coeff.Sign() < 0:
				upper = append(upper, rest.FloorDivInt(coeff.Neg()))
			}
		}
	}
	slices.SortFunc(lower, isl.Aff.Compare)
	slices.SortFunc(upper, isl.Aff.Compare)
	return lower, upper
}

// shape is equal for boxes whose bounds differ only in their constants.
func (x box) shape() string {
	var text strings.Builder
	for _, c := range x.used {
		fmt.Fprintln(&text, c.Aff, c.Equality)
	}
	for _, list := range slices.Concat(x.lower, x.upper) {
		for _, bound := range list {
			fmt.Fprint(&text, bound.Sub(isl.ConstInt(bound.Constant())), ",")
		}
		text.WriteByte(';')
	}
	return text.String()
}

func (x box) widen(y box) {
	outward := func(own, other []isl.Aff, sign int) {
		for i := range own {
			if other[i].Constant().Cmp(own[i].Constant()) == sign {
				own[i] = other[i]
			}
		}
	}
	for d := range x.lower {
		outward(x.lower[d], y.lower[d], -1)
		outward(x.upper[d], y.upper[d], 1)
	}
}

// arrayReady reports whether all that an array's span depends on has been hoisted.
func (f *Frame) arrayReady(scop *jscop.Scop, a *array) bool {
	needed := slices.Concat(a.place.Offset...)
	for _, size := range a.Sizes {
		needed = append(needed, size.Extent)
	}
	for _, x := range f.footprint(scop, a).boxes {
		for _, c := range x.used {
			needed = append(needed, c.Aff)
		}
		needed = slices.Concat(needed, slices.Concat(x.lower...), slices.Concat(x.upper...))
	}
	return f.ready(a.place.Base) && !slices.ContainsFunc(needed, func(e isl.Aff) bool { return !f.affReady(e) })
}

// span computes the addresses that the accesses to one of the program's arrays touch.
func (f *Frame) span(scop *jscop.Scop, a *array) (span, error) {
	if a.span.used != nil {
		return a.span, nil
	}
	p := f.footprint(scop, a)
	if !p.bounded {
		return span{}, refuse("cannot check at run time what %s overlaps: its subscripts have no bounds", a.Name)
	}
	f.locate(a)
	all := span{ir.False, nil, constant(0), constant(0)}
	for i, x := range p.boxes {
		next := span{f.conjunction(x.used), nil, f.corner(a, x.lower, ir.SGT), f.corner(a, x.upper, ir.SLT)}
		if i > 0 {
			join := func(pred ir.Pred, old, added number) number {
				return f.choose(next.used, f.choose(all.used, f.extreme(pred, old, added), added), old)
			}
			next = span{f.b.Or(all.used, next.used), nil, join(ir.SLT, all.first, next.first), join(ir.SGT, all.end, next.end)}
		}
		all = next
	}
	cell := f.fn.Module.Layout.StoreSize(a.element)
	if p.ragged {
		cell = max(cell, a.place.CellBytes)
	}
	end := f.add(all.end, constant(cell))
	const room = 1 << 61 // so that differences of two cannot overflow
	for _, offset := range []number{all.first, end} {
		f.overflowIf(f.b.Not(f.b.And(f.atLeast(offset, isl.NewInt(-room)), f.atMost(offset, isl.NewInt(room)))))
	}
	a.span = span{all.used, f.address(a.base), all.first, end}
	return a.span, nil
}

// corner returns the offset of the cell whose subscripts are the tightest of their bounds.
func (f *Frame) corner(a *array, bounds [][]isl.Aff, tighter ir.Pred) number {
	offset := constant(0)
	for d, list := range bounds {
		subscript := f.affine(list[0])
		for _, bound := range list[1:] {
			subscript = f.extreme(tighter, subscript, f.affine(bound))
		}
		offset = f.add(offset, f.mul(subscript, a.strides[d]))
	}
	return offset
}
