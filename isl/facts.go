package isl

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
	"github.com/jscop/jscop/isl/internal/poly"
)

// Facts is a stack of constraints, for a search that asks many small questions as it goes down
// and comes back. Each answer is exact over the integers, and starts from the work done for the
// answers before it. Facts need no space: they may mention any parameter or dimension.
//
// Facts belong to their Solver, and must not be used after one of their methods has failed.
type Facts struct {
	sv          *Solver
	constraints []Constraint
	frames      []factFrame // prefixes of constraints that questions have been asked about
	marks       []int       // the lengths that Assume has returned, and Forget has not yet passed
	columns     []factColumn
}

type factFrame struct {
	region               poly.Region
	constraints, columns int // how many of each it has
}

type factColumn struct {
	variable Var
	index    int
}

// NewFacts returns an empty stack.
func (sv *Solver) NewFacts() *Facts {
	return &Facts{sv: sv, frames: []factFrame{{region: sv.engine.NewRegion()}}}
}

// Constraints returns the stack, oldest first. The result is valid until the next Forget.
func (f *Facts) Constraints() []Constraint { return slices.Clip(f.constraints) }

// Assume adds constraints, and returns the mark with which Forget removes them.
func (f *Facts) Assume[S ~[]Constraint](lists ...S) (mark int) {
	mark = len(f.constraints)
	f.marks = append(f.marks, mark)
	for _, list := range lists {
		f.constraints = append(f.constraints, list...)
	}
	return mark
}

// Forget removes all that was assumed from the mark on.
func (f *Facts) Forget(mark int) {
	f.constraints = f.constraints[:mark]
	for len(f.marks) > 0 && f.marks[len(f.marks)-1] >= mark {
		f.marks = f.marks[:len(f.marks)-1]
	}
	last := len(f.frames) - 1
	for ; f.frames[last].constraints > mark; last-- {
		f.frames[last].region.Free()
	}
	f.frames, f.columns = f.frames[:last+1], f.columns[:f.frames[last].columns]
}

// top returns the frame of the whole stack. On the way it makes one for the stack below the last
// mark, which is what the next question most often shares.
func (f *Facts) top() *factFrame {
	if len(f.marks) > 0 {
		f.extend(f.marks[len(f.marks)-1])
	}
	f.extend(len(f.constraints))
	return &f.frames[len(f.frames)-1]
}

func (f *Facts) extend(length int) {
	below := f.frames[len(f.frames)-1]
	if length <= below.constraints {
		return
	}
	f.frames = append(f.frames, factFrame{below.region.Clone(), length, below.columns})
	frame := &f.frames[len(f.frames)-1]
	for _, c := range f.constraints[below.constraints:length] {
		mark := f.sv.engine.Mark()
		frame.region.Add(f.row(frame, c.Aff), c.Equality)
		f.sv.engine.Release(mark)
	}
}

// row returns a as a scratch row of the last frame, which gains the variables that it lacks.
func (f *Facts) row(frame *factFrame, a Aff) num.Row {
	e := &f.sv.engine
	var columnBuffer [16]int
	var floorBuffer [4]num.Row
	columns, floors := columnBuffer[:0], floorBuffer[:0]
	for i := range a.terms {
		if v := &a.terms[i].Var; v.Kind == KindFloor {
			floors = append(floors, frame.region.Floor(f.row(frame, v.Numerator()), f.sv.number(v.Denominator())))
		} else {
			columns = append(columns, f.column(frame, v))
		}
	}
	row := e.Scratch(frame.region.Width())
	row[0] = f.sv.number(a.constant)
	for i, column := range columns { // floors are the last terms
		row[column] = f.sv.number(a.terms[i].Coeff)
	}
	for i, floor := range floors {
		e.AddMul(row, f.sv.number(a.terms[len(columns)+i].Coeff), floor[:min(len(floor), len(row))])
	}
	return row
}

func (f *Facts) column(frame *factFrame, v *Var) int {
	for i := range f.columns {
		if w := &f.columns[i].variable; w.Index == v.Index && w.Kind == v.Kind && w.Name == v.Name {
			return f.columns[i].index
		}
	}
	f.columns = append(f.columns, factColumn{*v, frame.region.AddVariable()})
	frame.columns++
	return f.columns[len(f.columns)-1].index
}

// Allows reports whether the facts and the constraints have a common solution.
func (f *Facts) Allows[S ~[]Constraint](lists ...S) bool {
	defer f.Forget(f.Assume(lists...))
	return !f.top().region.IsEmpty()
}

// Implies reports whether every solution of the facts satisfies c.
func (f *Facts) Implies(c Constraint) bool {
	// A new floor would stay in the frame, and slow every later question.
	if n := len(c.Aff.terms); n > 0 && c.Aff.terms[n-1].Var.Kind == KindFloor {
		return !f.Allows([]Constraint{c.Aff.LT(Aff{})}) && (!c.Equality || !f.Allows([]Constraint{c.Aff.GT(Aff{})}))
	}
	frame := f.top()
	defer f.sv.engine.Release(f.sv.engine.Mark())
	row := f.row(frame, c.Aff)
	if holds := frame.region.Implies(row); !holds || !c.Equality {
		return holds
	}
	row.Negate()
	return frame.region.Implies(row)
}

// Max returns the greatest value of a.
func (f *Facts) Max(a Aff) Optimum {
	defer f.Forget(f.Assume([]Constraint{{}})) // a frame of its own, for the floors of a
	frame := f.top()
	defer f.sv.engine.Release(f.sv.engine.Mark())
	row := f.row(frame, a.Neg())
	if frame.region.IsEmpty() {
		return Optimum{Kind: Empty}
	}
	least, bounded := frame.region.Minimum(row)
	if !bounded {
		return Optimum{Kind: Unbounded}
	}
	return Optimum{Kind: Finite, Value: f.sv.integer(-least)}
}

// Fixed returns the value of a, if there is a solution and all agree on it.
func (f *Facts) Fixed(a Aff) (Int, bool) {
	defer f.Forget(f.Assume([]Constraint{{}}))
	frame, e := f.top(), &f.sv.engine
	defer e.Release(e.Mark())
	row := f.row(frame, a)
	point := frame.region.Point()
	if point == nil {
		return Int{}, false
	}
	value := e.Dot(row, point)
	if row[0] = e.Add(row[0], -value); !frame.region.Implies(row) {
		return Int{}, false
	}
	row.Negate()
	return f.sv.integer(value), frame.region.Implies(row)
}
