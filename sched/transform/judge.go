package transform

import (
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
		illegal.Faults = append(illegal.Faults, file.At(sched.PartOf(fault), fault))
	}
	return illegal
}

// Report returns the faults, and then the command that repairs them, if there is one. The arguments
// are what "jscop transform" needs to read the file.
func (e *IllegalError) Report(arguments ...string) []error {
	if len(e.Repair) == 0 {
		return e.Faults
	}
	return append(slices.Clip(e.Faults), fmt.Errorf("this makes it legal: jscop transform %s %s", commandLine(arguments), quote(e.Repair)))
}
