package jscop

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
)

// A Packing is a pack mark, resolved against its Scop.
type Packing struct {
	Statement *Statement
	Instances isl.Set
	Value     *Op
	// Ops is Value with all that it depends on, in the order of the body.
	Ops []*Op
	// Outer is the number of schedule dimensions around the place where the buffer is filled.
	Outer int
	// Layout is the mark's. Fill maps an instance to those outer times, followed by its cell of the buffer.
	Layout, Fill isl.Map
}

// ResolvePack looks up what a pack mark names. It does not judge whether packing is legal.
func (s *Scop) ResolvePack(sv *isl.Solver, mark Mark) (*Packing, error) {
	sets := mark.Instances.Sets()
	if len(sets) != 1 || s.Statement(sets[0].Space().Out().Name()) == nil {
		return nil, fmt.Errorf("a pack mark needs the instances of exactly one statement, not %v", mark.Instances)
	}
	statement := s.Statement(sets[0].Space().Out().Name())
	if mark.Layout.IsZero() || !mark.Layout.Space().In().Equal(statement.Domain.Space().Out()) {
		return nil, fmt.Errorf("the layout of a pack mark must map the instances of %s to a buffer", statement.Name)
	}
	if buffer := mark.Layout.Space().Out().Name(); buffer == "" || s.Array(buffer) != nil {
		return nil, fmt.Errorf("the layout of a pack mark must name a new buffer, not %q", buffer)
	}
	p := &Packing{
		Statement: statement, Instances: sv.Intersect(statement.Domain, sets[0]),
		Outer: statement.Loop(mark.Loop) + 1, Layout: mark.Layout,
	}
	if p.Outer == 0 && mark.Loop != "" {
		return nil, fmt.Errorf("%s has no loop %q", statement.Name, mark.Loop)
	}
	at := slices.IndexFunc(statement.Body, func(op *Op) bool { return op.Name == mark.Value })
	if at < 0 {
		return nil, fmt.Errorf("%s has no value %q to pack", statement.Name, mark.Value)
	}
	p.Value = statement.Body[at]
	p.Ops = Needed(statement.Body, func(op *Op) bool { return op == p.Value })
	if at := slices.IndexFunc(p.Ops, func(op *Op) bool { return !op.CanPack() }); at >= 0 {
		return nil, fmt.Errorf("%s of %s cannot be packed: %s is not a plain load or a pure operation on loads",
			mark.Value, statement.Name, p.Ops[at].Name)
	}
	schedule := sv.IntersectDomain(statement.Schedule, p.Instances)
	p.Fill = sv.FlatRangeProduct(sv.ProjectOutRange(schedule, p.Outer, schedule.OutDims()-p.Outer), mark.Layout)
	return p, nil
}

// Needed returns the operations that are roots or that a root depends on.
func Needed(body []*Op, root func(*Op) bool) []*Op {
	used := map[*Op]bool{}
	for _, op := range slices.Backward(body) {
		if used[op] = used[op] || root(op); used[op] {
			for _, operand := range op.Operands() {
				used[operand] = true
			}
		}
	}
	return slices.DeleteFunc(slices.Clone(body), func(op *Op) bool { return !used[op] })
}

// Source maps each point of the range of Fill to the cells that an access reads for it.
func (p *Packing) Source(sv *isl.Solver, access int) isl.Map {
	return sv.ApplyRange(p.Fill.Reverse(), p.Statement.Accesses[access].Relation)
}

// Extents returns the sizes of a buffer that holds the cells, which must not be negative.
func (p *Packing) Extents(sv *isl.Solver, context isl.Set) ([]Size, error) {
	cells := sv.IntersectParams(sv.Apply(p.Instances, p.Layout), context)
	sizes := make([]Size, cells.Dims())
	for d := range sizes {
		extent, ok := upperBound(sv, cells, d)
		if !ok || !sv.IsEmpty(cells.Where(isl.Dim(d).LT(isl.Aff{}))) {
			return nil, fmt.Errorf("subscript %d of the buffer %s must start at 0 or above, and have an affine upper bound",
				d, p.Layout.Space().Out().Name())
		}
		sizes[d].Extent = extent.Plus(1)
	}
	return sizes, nil
}

// upperBound bounds a dimension by a small constant if it can, and else by an expression over the parameters.
func upperBound(sv *isl.Solver, cells isl.Set, d int) (isl.Aff, bool) {
	const small = 1 << 12
	switch most := sv.Max(cells, isl.Dim(d)); {
	case most.Kind == isl.Empty:
		return isl.Aff{}, true
	case most.Kind == isl.Finite && most.Value.Cmp(isl.NewInt(small)) < 0:
		return isl.ConstInt(most.Value), true
	}
	for _, piece := range sv.DimMax(cells, d).Pieces() {
		if sv.IsEmpty(cells.Where(isl.Dim(d).GT(piece.Aff))) {
			return piece.Aff, true
		}
	}
	return isl.Aff{}, false
}
