package calc

import (
	"strings"

	"github.com/jscop/jscop/isl"
)

// value is an isl.UnionSet, an isl.UnionMap, an isl.Int, or one of the types below. A command that
// only has an effect gives nil.
type value interface{ String() string }

type (
	boolean bool
	text    string
	list    []value
)

func (b boolean) String() string {
	if b {
		return "True"
	}
	return "False"
}

func (t text) String() string { return `"` + string(t) + `"` }

func (l list) String() string {
	parts := make([]string, len(l))
	for i, v := range l {
		parts[i] = v.String()
	}
	return "(" + strings.Join(parts, ", ") + ")"
}

func typeOf(v value) string {
	switch v.(type) {
	case isl.UnionSet:
		return "set"
	case isl.UnionMap:
		return "map"
	case isl.Int, count:
		return "value"
	case boolean:
		return "boolean"
	case text:
		return "string"
	case list:
		return "list"
	}
	return "command"
}

// tidySteps is the work that the look of one result is worth.
const tidySteps = 200_000

// tidy returns v in a form that reads well: with its equalities stated, nothing redundant, and, if
// asked, its disjuncts merged.
func tidy(sv *isl.Solver, v value, merge bool) value {
	switch v := v.(type) {
	case set:
		return tidyRelation(sv, v, merge)
	case rel:
		return tidyRelation(sv, v, merge)
	case list:
		elements := make(list, len(v))
		for i, element := range v {
			elements[i] = tidy(sv, element, merge)
		}
		return elements
	}
	return v
}

func tidyRelation[T relation](sv *isl.Solver, a T, merge bool) T {
	_ = sv.Try(tidySteps, func() { // what is not done by then stays as it is
		if a = sv.DetectEqualities(a); merge {
			a = sv.Coalesce(a)
		} else {
			a = sv.RemoveRedundancies(a)
		}
	})
	return a
}

// parameterSet is a set that constrains only parameters. It combines with any set or map.
type parameterSet struct{ isl.Set }

// convert returns v as a T. The empty set { } is also the empty map.
func convert[T value](v value) (result T, ok bool) {
	if result, ok = v.(T); ok {
		return result, true
	}
	set, isSet := v.(isl.UnionSet)
	switch target := any(&result).(type) {
	case *isl.UnionMap:
		return result, isSet && set.IsPlainEmpty()
	case *isl.Int:
		n, isCount := v.(count)
		*target = n.Int
		return result, isCount
	case *parameterSet:
		if sets := set.Sets(); len(sets) == 1 && sets[0].Space().IsParams() {
			target.Set = sets[0]
			return result, true
		}
	}
	return result, false
}

// An overload is an operator for one choice of operand types. It returns nil for others.
type overload func(sv *isl.Solver, a, b value) value

func unary[A, R value](f func(*isl.Solver, A) R) overload {
	return func(sv *isl.Solver, a, _ value) value {
		if x, ok := convert[A](a); ok {
			return f(sv, x)
		}
		return nil
	}
}

func binary[A, B, R value](f func(*isl.Solver, A, B) R) overload {
	return func(sv *isl.Solver, a, b value) value {
		if x, ok := convert[A](a); ok {
			if y, ok := convert[B](b); ok {
				return f(sv, x, y)
			}
		}
		return nil
	}
}

func predicate[T value](f func(*isl.Solver, T, T) bool) overload {
	return binary(func(sv *isl.Solver, a, b T) boolean { return boolean(f(sv, a, b)) })
}

func swapped(overloads ...overload) []overload {
	result := make([]overload, len(overloads))
	for i, f := range overloads {
		result[i] = func(sv *isl.Solver, a, b value) value { return f(sv, b, a) }
	}
	return result
}
