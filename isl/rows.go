package isl

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
	"github.com/jscop/jscop/isl/internal/poly"
)

// This file translates between expressions and the engine's rows. A row holds a constant and then
// one coefficient for each parameter, input, output and local variable.

// conjunction is a disjunct in terms of expressions. Its existential variables are further
// dimensions, after those of the space's Out tuple.
type conjunction struct {
	existentials int
	constraints  []Constraint
}

// newRelation returns the union of the disjuncts.
func (sv *Solver) newRelation(space Space, disjuncts ...conjunction) relation {
	for _, d := range disjuncts {
		space.params = mentionedParams(space.params, d.constraints)
	}
	var conjs []*poly.Conj
	for _, d := range disjuncts {
		b := sv.engine.NewBuilder(space.vars(), d.existentials)
		sv.addConstraints(b, space, d)
		conjs = b.AppendTo(conjs)
	}
	return sv.store(space, conjs)
}

func (r relation) where(constraints []Constraint) relation {
	if len(constraints) == 0 {
		return r
	}
	sv := plainSolver()
	defer sv.close()
	r = r.aligned(mentionedParams(r.space.params, constraints))
	var conjs []*poly.Conj
	for _, c := range sv.load(r) {
		b := sv.engine.Extend(c)
		sv.addConstraints(b, r.space, conjunction{constraints: constraints})
		conjs = b.AppendTo(conjs)
	}
	return sv.store(r.space, conjs)
}

// mentionedParams returns params followed by the others that the constraints mention.
func mentionedParams(params []string, constraints []Constraint) []string {
	for _, c := range constraints {
		c.Aff.Mentions(func(v Var) bool {
			if v.Kind == KindParam && !slices.Contains(params, v.Name) {
				params = append(slices.Clip(params), v.Name)
			}
			return false
		})
	}
	return params
}

// indexOf returns the position of v among the variables of s and the given number of existentials.
func (s Space) indexOf(v Var, existentials int) (int, bool) {
	switch v.Kind {
	case KindParam:
		i := slices.Index(s.params, v.Name)
		return i, i >= 0
	case KindIn:
		return len(s.params) + v.Index, 0 <= v.Index && v.Index < s.in.Len()
	}
	return len(s.params) + s.in.Len() + v.Index, v.Kind == KindDim && 0 <= v.Index && v.Index < s.out.Len()+existentials
}

func (sv *Solver) addConstraints(b poly.Builder, space Space, d conjunction) {
	for _, c := range d.constraints {
		mark := sv.engine.Mark()
		b.Add(sv.rowOf(b, &space, d.existentials, c.Aff), c.Equality)
		sv.engine.Release(mark)
	}
}

// rowOf returns a as a scratch row over the columns of b, to which it adds the floors of a.
func (sv *Solver) rowOf(b poly.Builder, space *Space, existentials int, a Aff) num.Row {
	var buffer [16]int
	columns := buffer[:0]
	for _, t := range a.terms {
		if t.Var.Kind == KindFloor {
			numerator := sv.rowOf(b, space, existentials, t.Var.Numerator())
			columns = append(columns, b.Floor(numerator, sv.number(t.Var.Denominator())))
			continue
		}
		index, ok := space.indexOf(t.Var, existentials)
		if !ok {
			failSpaces("isl", "the space has no variable "+t.Var.Aff().String(), *space, Space{})
		}
		columns = append(columns, 1+index)
	}
	row := sv.engine.Scratch(b.Width())
	row[0] = sv.number(a.constant)
	for i, t := range a.terms {
		row[columns[i]] = sv.engine.Add(row[columns[i]], sv.number(t.Coeff))
	}
	return row
}

func (sv *Solver) number(n Int) num.N {
	if n.large != nil {
		return sv.engine.FromBig(n.large)
	}
	return sv.engine.FromInt64(n.small)
}

func (sv *Solver) integer(n num.N) Int {
	if n.IsSmall() {
		return NewInt(int64(n))
	}
	return adoptBig(sv.engine.Big(n))
}

func (sv *Solver) integers(row num.Row) []Int {
	result := make([]Int, len(row))
	for i, n := range row {
		result[i] = sv.integer(n)
	}
	return result
}

// rowReader turns the rows of one conjunction into expressions.
type rowReader struct {
	sv           *Solver
	space        Space
	locals       []Aff
	existentials int
}

func (sv *Solver) newRowReader(space Space, c *poly.Conj) rowReader {
	r := rowReader{sv: sv, space: space, locals: make([]Aff, c.Locals())}
	for k := range r.locals {
		if numerator, denominator := c.Definition(k); denominator != 0 {
			r.locals[k] = r.aff(numerator).FloorDivInt(sv.integer(denominator))
		} else {
			r.locals[k] = Dim(space.out.Len() + r.existentials)
			r.existentials++
		}
	}
	return r
}

func (r *rowReader) aff(row num.Row) Aff {
	params, in, vars := r.space.params, r.space.in.Len(), r.space.vars()
	count := 0
	for _, n := range row[1 : 1+vars] {
		if n != 0 {
			count++
		}
	}
	terms := make([]Term, 0, count)
	for i, n := range row[1 : 1+vars] {
		switch dim := i - len(params); {
		case n == 0:
		case dim < 0:
			terms = append(terms, Term{r.sv.integer(n), Var{Kind: KindParam, Name: params[i]}})
		case dim < in:
			terms = append(terms, Term{r.sv.integer(n), Var{Kind: KindIn, Index: dim}})
		default:
			terms = append(terms, Term{r.sv.integer(n), Var{Kind: KindDim, Index: dim - in}})
		}
	}
	a := newAff(r.sv.integer(row[0]), terms)
	for k, n := range row[1+vars:] {
		if n != 0 {
			a = a.addMultiple(r.sv.integer(n), r.locals[k])
		}
	}
	return a
}

// describe returns the disjuncts of r. Equalities come first, in echelon form. Locals are floors
// where their definitions are known, and the rows that only define them are left out.
func (r relation) describe() []conjunction {
	sv := plainSolver()
	defer sv.close()
	return sv.describe(r.space, sv.load(r))
}

func (sv *Solver) describe(space Space, conjs []*poly.Conj) []conjunction {
	result := make([]conjunction, 0, len(conjs))
	for _, c := range sv.engine.Simplify(conjs) {
		reader := sv.newRowReader(space, c)
		d := conjunction{reader.existentials, make([]Constraint, 0, c.NumRows())}
		for row, equality := range sv.engine.Constraints(c) {
			d.constraints = append(d.constraints, Constraint{reader.aff(row), equality})
		}
		result = append(result, d)
	}
	return result
}

// Conjunctions returns s as a union of lists of constraints. Existential variables become floors,
// which may split a disjunct. Equalities come first, and each solves for its last variable.
func (sv *Solver) Conjunctions(s Set) [][]Constraint {
	var result [][]Constraint
	for _, d := range sv.describe(s.space, sv.engine.DefineLocals(sv.load(s.relation))) {
		result = append(result, d.constraints)
	}
	return result
}

// ComputeDivs returns a with floors in place of its existential variables. That may split disjuncts.
func (sv *Solver) ComputeDivs[T Relation](a T) T { return unary(sv, a, (*poly.Engine).DefineLocals) }
