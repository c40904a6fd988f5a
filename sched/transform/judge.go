package transform

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// Judge checks scop, which holds the edits of file. It returns nil, or an [*IllegalError] whose
// faults say where in the file they lie.
func Judge(sv *isl.Solver, file *jscop.File, scop *jscop.Scop) error {
	faults := sched.Check(sv, scop)
	if len(faults) == 0 {
		return nil
	}
	illegal := &IllegalError{Repair: repair(sv, scop, faults)}
	for _, fault := range faults {
		illegal.Faults = append(illegal.Faults, Locate(file, scop, fault))
	}
	return illegal
}

// Report returns the faults, and then the command that repairs the file at path, if there is one.
func (e *IllegalError) Report(path string) []error {
	if len(e.Repair) == 0 {
		return e.Faults
	}
	return append(slices.Clip(e.Faults), fmt.Errorf("this makes it legal: jscop transform %s %s", shellWord(path), quote(e.Repair)))
}

// Locate puts one of the judge's faults in scop at its place in the file.
func Locate(file *jscop.File, scop *jscop.Scop, fault error) *jscop.Diagnostic {
	var part jscop.Part
	if placed, ok := errors.AsType[interface {
		error
		Where() sched.Place
	}](fault); ok {
		place := placed.Where()
		switch part.Statement = place.Statement; place.Key {
		case sched.AccessesKey:
			part.Access, part.Key = place.Index+1, "relation"
		case sched.ArraysKey:
			part = jscop.Part{Array: scop.Arrays[place.Index].Name}
		case sched.MarksKey:
			part = jscop.Part{Mark: place.Index + 1}
		default:
			part.Key = string(place.Key)
		}
	}
	return file.At(part, fault)
}
