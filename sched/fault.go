package sched

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Key names the field of a Scop, or of one of its statements, that a fault lies in.
type Key string

// The keys, spelled as in the file.
const (
	ScheduleKey Key = "schedule"
	AccessesKey Key = "accesses"
	ArraysKey   Key = "arrays"
	MarksKey    Key = "marks"
	DeadKey     Key = "dead"
)

// A Place is where in a Scop a fault lies.
type Place struct {
	Statement string // empty if the key is the Scop's own
	Key       Key
	Index     int // of the access or mark
}

func (p Place) part() jscop.Part {
	switch p.Key {
	case AccessesKey:
		return jscop.Part{Statement: p.Statement, Access: p.Index + 1, Key: "relation"}
	case MarksKey:
		return jscop.Part{Mark: p.Index + 1}
	default:
		return jscop.Part{Statement: p.Statement, Key: string(p.Key)}
	}
}

type placed interface {
	error
	part() jscop.Part
}

// PartOf returns the part of a file that one of Check's errors lies in.
func PartOf(err error) jscop.Part {
	if fault, ok := errors.AsType[placed](err); ok {
		return fault.part()
	}
	return jscop.Part{}
}

// A Fault is any error of Check's other than a Violation.
type Fault struct {
	Place
	Message string

	malformed bool
}

// IsMalformed reports whether one of Check's errors is about an edit that means nothing, such as a
// schedule that leaves out an instance. From the others code can be generated, with other results.
func IsMalformed(err error) bool {
	fault, ok := errors.AsType[*Fault](err)
	return ok && fault.malformed
}

func (f *Fault) Error() string { return f.Message }

func faultf(place Place, format string, args ...any) error {
	return &Fault{Place: place, Message: fmt.Sprintf(format, args...)}
}

func malformedf(place Place, format string, args ...any) error {
	return &Fault{Place: place, Message: fmt.Sprintf(format, args...), malformed: true}
}

// An Instance is one execution of a statement.
type Instance struct {
	Statement *jscop.Statement
	Iterators []isl.Int
	// OldTime and NewTime are the values of the two schedules. An added statement has no OldTime.
	OldTime, NewTime []isl.Int
}

// String gives the instance as in "S0[1, 2]".
func (i Instance) String() string { return element(i.Statement.Name, i.Iterators) }

// A Parameter is a parameter with a value.
type Parameter struct {
	Name  string
	Value isl.Int
}

// A Violation is a pair of instances that must run in order, and that a schedule reverses or a
// mark lets run at once. It is the smallest such pair for its statements and array.
type Violation struct {
	Place
	Kind         Kind
	Array        string
	Cell         []isl.Int
	Parameters   []Parameter
	Source, Sink Instance // Source must run first

	// Dimension is the dimension of the schedule that is at fault, or -1 if the new times are equal.
	Dimension int
	Loop      string         // the name of that dimension, if it has one
	Mark      jscop.MarkKind // set if it is a mark on that loop that is wrong
}

// Summary is the first line of the error, as in "S0[0, 1] must run before S0[1, 0]: flow dependence on A[0, 1], when n = 2".
func (v *Violation) Summary() string {
	return fmt.Sprintf("%v must run before %v: %s dependence on %s%s",
		v.Source, v.Sink, v.Kind, element(v.Array, v.Cell), when(v.Parameters))
}

func (v *Violation) Error() string {
	var b strings.Builder
	b.WriteString(v.Summary())
	for _, i := range []Instance{v.Source, v.Sink} {
		fmt.Fprintf(&b, "\n  %v", i)
		if i.Statement.Location != "" {
			fmt.Fprintf(&b, " (%s)", i.Statement.Location)
		}
		if i.OldTime == nil || slices.EqualFunc(i.OldTime, i.NewTime, isl.Int.Equal) {
			fmt.Fprintf(&b, " runs at time %s", element("", i.NewTime))
		} else {
			fmt.Fprintf(&b, " ran at time %s, and now runs at %s", element("", i.OldTime), element("", i.NewTime))
		}
	}
	dimension := fmt.Sprintf("dimension %d", v.Dimension)
	if v.Loop != "" {
		dimension += fmt.Sprintf(" (loop %s)", v.Loop)
	}
	switch {
	case v.Mark != "":
		fmt.Fprintf(&b, "\n  %s carries the dependence, so it cannot be a %s loop", dimension, v.Mark)
	case v.Dimension < 0:
		b.WriteString("\n  equal times run in statement order and then in iteration order, which reverses them")
	default:
		fmt.Fprintf(&b, "\n  %s of the schedule reverses them", dimension)
	}
	return b.String()
}

func element(name string, subscripts []isl.Int) string {
	texts := make([]string, len(subscripts))
	for i, n := range subscripts {
		texts[i] = n.String()
	}
	return name + "[" + strings.Join(texts, ", ") + "]"
}

// when gives parameter values as a clause to end a sentence with.
func when(parameters []Parameter) string {
	if len(parameters) == 0 {
		return ""
	}
	texts := make([]string, len(parameters))
	for i, p := range parameters {
		texts[i] = p.Name + " = " + p.Value.String()
	}
	return ", when " + strings.Join(texts, ", ")
}

// An example is a point of a set, with the parameters that matter to it.
type example struct {
	isl.Point
	parameters []Parameter
}

// smallest returns the point of a set that is easiest to think about, within the Context: the
// parameters have the least sum, and then each number in turn is as near to 0 as can be.
func smallest(sv *isl.Solver, scop *jscop.Scop, set isl.Set) (example, bool) {
	own := set
	if !scop.Context.IsZero() {
		set = sv.IntersectParams(set, scop.Context).WithParams(scop.Context.Space().Params())
	}
	if sv.IsEmpty(set) {
		return example{}, false
	}
	var sum isl.Aff
	var goals []isl.Aff
	natural := set
	for _, name := range set.Space().Params() {
		p := isl.Param(name)
		sum, goals, natural = sum.Add(p), append(goals, p), natural.Where(p.GE(isl.Const(0)))
	}
	if !sv.IsEmpty(natural) {
		set, goals = natural, slices.Insert(goals, 0, sum)
	}
	for _, goal := range append(goals, dimRange(0, set.Dims())...) {
		best := sv.Min(set.Where(goal.GE(isl.Const(0))), goal)
		if best.Kind != isl.Finite {
			best = sv.Max(set, goal)
		}
		set = set.Where(goal.EQ(isl.ConstInt(best.Value)))
	}
	var e example
	e.Point, _ = sv.Sample(set)
	for i, name := range e.Space().Params() {
		if own.Involves(isl.Param(name)) {
			e.parameters = append(e.parameters, Parameter{name, e.Params[i]})
		}
	}
	return e, true
}

// size orders examples.
func (e example) size() []isl.Int {
	var parameters, coordinates isl.Int
	for _, n := range e.Params {
		parameters = parameters.Add(n.Abs())
	}
	for _, n := range e.Coords {
		coordinates = coordinates.Add(n.Abs())
	}
	return []isl.Int{parameters, coordinates}
}
