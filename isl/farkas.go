package isl

import "github.com/jscop/jscop/isl/internal/num"

// FarkasRows describes the affine forms that are non-negative on s. A form is a vector of its
// constant, its coefficients of the parameters in the order of the space, and those of the
// dimensions. It is in the cone if its scalar product is non-negative with each inequality and
// zero with each equality.
//
// Each disjunct counts as a rational polyhedron, after RemoveDivs, so the cone may lack forms that
// are non-negative on the integer points only.
func (sv *Solver) FarkasRows(s Set) (inequalities, equalities [][]Int) {
	rays, lines := sv.engine.Generators(sv.load(s.relation), s.space.vars())
	rows := func(m *num.Matrix) [][]Int {
		result := make([][]Int, m.Rows)
		for i := range result {
			result[i] = sv.integers(m.Row(i))
		}
		return result
	}
	return rows(&rays), rows(&lines)
}

// Coefficients returns the integer points of the cone of FarkasRows, as a set without parameters. Its
// tuple is coefficients[[constant, parameters] -> [dimensions]].
func (sv *Solver) Coefficients(s Set) Set {
	names := append(append([]string{"cst"}, s.space.params...), s.space.out.DimNames()...)
	for i, name := range names {
		if name != "" {
			names[i] = "c_" + name
		}
	}
	inequalities, equalities := sv.FarkasRows(s)
	var constraints []Constraint
	for i, row := range append(inequalities, equalities...) {
		terms := make([]Term, len(row))
		for j, coefficient := range row {
			terms[j] = Term{coefficient, Var{Kind: KindDim, Index: j}}
		}
		constraints = append(constraints, Constraint{newAff(Int{}, terms), i >= len(inequalities)})
	}
	split := 1 + len(s.space.params)
	return NewSet(SetSpace(Nest("coefficients", NewTuple("", names[:split]...), NewTuple("", names[split:]...))), constraints...)
}
