package schedule

import (
	"maps"
	"slices"

	"github.com/jscop/jscop/isl"
)

// A Flat is the schedule of one statement.
type Flat struct {
	Domain   isl.Set
	Schedule isl.Map // single-valued on Domain
}

// FromFlat returns a tree with the order of flat schedules. Shorter times are padded with zeros,
// and equal times run in the order of the statements. A dimension that is constant for each
// statement becomes a sequence, and every other one a member of a band.
func FromFlat(sv *isl.Solver, statements []Flat) *Tree {
	functions := make([]function, len(statements))
	dims := 0
	for i, s := range statements {
		schedule := s.Schedule
		if !sv.IsSingleValued(schedule) {
			schedule = sv.IntersectDomain(schedule, s.Domain)
		}
		functions[i] = function{s.Domain, sv.Functions(schedule)}
		dims = max(dims, schedule.OutDims())
	}
	var domains []isl.Set
	for _, s := range statements {
		domains = append(domains, s.Domain)
	}
	return &Tree{isl.UnionOfSets(domains...), order(sv, functions, 0, dims)}
}

type function struct {
	domain isl.Set
	pieces []isl.Piece
}

func output(piece isl.Piece, d int) isl.Aff {
	if d < len(piece.Outputs) {
		return piece.Outputs[d]
	}
	return isl.Aff{}
}

// constant returns the value of output d, if it has only one.
func (f function) constant(d int) (int64, bool) {
	if len(f.pieces) == 0 {
		return 0, true
	}
	first := output(f.pieces[0], d)
	value, small := first.Constant().Int64()
	return value, small && first.IsConstant() && !slices.ContainsFunc(f.pieces, func(p isl.Piece) bool { return !output(p, d).Equal(first) })
}

func (f function) member(sv *isl.Solver, d int) (values []isl.Map) {
	for _, piece := range f.pieces {
		value := isl.MapOf(f.domain.Space().Out(), isl.AnonymousTuple(1), output(piece, d))
		values = append(values, sv.IntersectDomain(value, sv.Gist(piece.Domain, f.domain)))
	}
	return values
}

// order returns the node for the dimensions from d on. Dimension dims is the order of the statements.
func order(sv *isl.Solver, functions []function, d, dims int) Node {
	if d > dims || len(functions) == 0 {
		return nil
	}
	groups := map[int64][]function{}
	for i, f := range functions {
		value, ok := f.constant(d)
		if d == dims {
			value = int64(i)
		} else if !ok {
			return band(sv, functions, d, dims)
		}
		groups[value] = append(groups[value], f)
	}
	if len(groups) == 1 {
		return order(sv, functions, d+1, dims)
	}
	sequence := &Sequence{}
	for _, value := range slices.Sorted(maps.Keys(groups)) {
		var kept []isl.Set
		for _, f := range groups[value] {
			kept = append(kept, isl.NewSet(isl.SetSpace(f.domain.Space().Out())))
		}
		sequence.Children = append(sequence.Children, &Filter{isl.UnionOfSets(kept...), order(sv, groups[value], d+1, dims)})
	}
	return sequence
}

func band(sv *isl.Solver, functions []function, d, dims int) *Band {
	var values []isl.Map
	for _, f := range functions {
		values = append(values, f.member(sv, d)...)
	}
	b := &Band{Members: []Member{{Value: isl.UnionOfMaps(values...)}}, Child: order(sv, functions, d+1, dims)}
	if inner, ok := b.Child.(*Band); ok {
		b.Members, b.Child = append(b.Members, inner.Members...), inner.Child
	}
	return b
}
