// Package openscop reads and writes OpenScop and ScopLib, the files of Clan, Pluto, PoCC and Clay.
//
// Both formats hold domains, schedules and accesses as matrices of constraints. All the rest of a
// Scop travels in an extension, <jscop>, that holds its JSON. The matrices have the last word: a
// change to them is a change to the Scop. Tools drop extensions that they do not know, and
// [File.Onto] then carries their schedules back.
package openscop

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// A matrix is a conjunction. A row holds 0 for "= 0" or 1 for ">= 0", then the coefficients of the
// outputs, inputs, locals and parameters, and last the constant.
type matrix struct {
	outputs, inputs, locals int
	rows                    [][]isl.Int
}

// A relation is a union of matrices with the same outputs and inputs.
type relation []matrix

// matrices returns s, whose dimensions are the given number of inputs and then the outputs.
// A floor becomes a local, held in place by two inequalities.
func matrices(sv *isl.Solver, s isl.Set, inputs int, params []string) relation {
	conjunctions := sv.Conjunctions(s)
	if len(conjunctions) == 0 {
		conjunctions = [][]isl.Constraint{{{Aff: isl.Const(-1)}}}
	}
	var union relation
	for _, constraints := range conjunctions {
		var floors []isl.Var
		for i := 0; i < len(constraints); i++ {
			for _, t := range constraints[i].Aff.Terms() {
				if f := t.Var; f.Kind == isl.KindFloor && !slices.ContainsFunc(floors, f.Equal) {
					remainder := f.Numerator().Sub(f.Aff().ScaleInt(f.Denominator()))
					floors = append(floors, f)
					constraints = append(constraints, remainder.GE(isl.Aff{}), remainder.LT(isl.ConstInt(f.Denominator())))
				}
			}
		}
		m := matrix{outputs: s.Dims() - inputs, inputs: inputs, locals: len(floors)}
		variables := m.variables(params)
		for i, f := range floors {
			variables[s.Dims()+i] = f.Aff()
		}
		for _, c := range constraints {
			m.rows = append(m.rows, m.row(c, variables))
		}
		// Tools expect the equality for each output in the output's row.
		slices.SortStableFunc(m.rows, func(a, b []isl.Int) int { return m.defines(a) - m.defines(b) })
		union = append(union, m)
	}
	return union
}

// variables returns what each column stands for, in a set of the inputs, outputs and locals.
func (m matrix) variables(params []string) []isl.Aff {
	var variables []isl.Aff
	for i := range m.outputs + m.inputs {
		variables = append(variables, isl.Dim((i+m.inputs)%(m.outputs+m.inputs)))
	}
	for i := range m.locals {
		variables = append(variables, isl.Dim(m.outputs+m.inputs+i))
	}
	for _, name := range params {
		variables = append(variables, isl.Param(name))
	}
	return variables
}

func (m matrix) row(c isl.Constraint, variables []isl.Aff) []isl.Int {
	row := []isl.Int{isl.NewInt(1)}
	for _, v := range variables {
		row = append(row, c.Aff.Coeff(v))
	}
	if row = append(row, c.Aff.Constant()); c.Equality {
		row[0] = isl.Int{}
		if d := m.defines(row); d < m.outputs && row[1+d].Sign() > 0 {
			for i, n := range row {
				row[i] = n.Neg()
			}
		}
	}
	return row
}

// defines returns the last output in an equality, and the number of outputs for any other row.
func (m matrix) defines(row []isl.Int) int {
	for d := m.outputs - 1; d >= 0 && row[0].IsZero(); d-- {
		if !row[1+d].IsZero() {
			return d
		}
	}
	return m.outputs
}

// set is the inverse of matrices.
func (r relation) set(sv *isl.Solver, params []string) isl.Set {
	dims := r[0].inputs + r[0].outputs
	union := isl.EmptySet(isl.SetSpace(isl.AnonymousTuple(dims), params...))
	for _, m := range r {
		variables := append(m.variables(params), isl.Const(1))
		constraints := make([]isl.Constraint, len(m.rows))
		for i, row := range m.rows {
			constraints[i].Equality = row[0].IsZero()
			for j, v := range variables {
				constraints[i].Aff = constraints[i].Aff.Add(v.ScaleInt(row[1+j]))
			}
		}
		part := isl.NewSet(isl.SetSpace(isl.AnonymousTuple(dims+m.locals), params...), constraints...)
		union = sv.Union(union, sv.ProjectOut(part, dims, m.locals).WithTuple(isl.AnonymousTuple(dims)))
	}
	return union
}
