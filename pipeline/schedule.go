package pipeline

import (
	"errors"
	"fmt"
	"maps"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/optimize"
	"github.com/jscop/jscop/sched/search"
)

// The work allowed for one SCoP.
var (
	scheduleBudget = isl.Budget{Steps: 4 * isl.DefaultSteps}
	judgeBudget    = isl.Budget{Steps: 4 * isl.DefaultSteps}
	codegenBudget  = isl.Budget{Steps: 4 * isl.DefaultSteps}
)

// The keys by which a file tells the optimizer what its function does not allow.
const (
	serialKey       = "serial"       // threads
	freestandingKey = "freestanding" // calls of malloc
)

func setFlag(scop *jscop.Scop, key string) {
	extra := jscop.Extra{key: []byte("true")}
	maps.Copy(extra, scop.Extra)
	scop.Extra = extra
}

func hasFlag(scop *jscop.Scop, key string) bool { return string(scop.Extra[key]) == "true" }

// Schedule returns a copy of a SCoP with the optimizer's decisions, which the judge has checked.
// If the SCoP is too complex for that, the copy says to keep the original code.
func Schedule(scop *jscop.Scop, o optimize.Options) (*jscop.Scop, optimize.Report, error) {
	scheduled, report, err := schedule(scop, o)
	if err == nil && !scheduled.Generate.IsPlainEmpty() {
		err = isl.Solve(judgeBudget, func(sv *isl.Solver) error { return judgeOwn(sv, scheduled) })
	}
	if isTooComplex(err) {
		kept := scop.Clone()
		kept.Generate = isl.EmptySet(isl.ParamSpace())
		return kept, optimize.Report{Summary: "kept: too complex for the optimizer"}, nil
	}
	return scheduled, report, err
}

func isTooComplex(err error) bool {
	return errors.Is(err, isl.ErrBudget) || errors.Is(err, isl.ErrRange)
}

func schedule(scop *jscop.Scop, o optimize.Options) (scheduled *jscop.Scop, report optimize.Report, err error) {
	o.Parallel = o.Parallel && !hasFlag(scop, serialKey)
	o.Tuning.NoPacking = o.Tuning.NoPacking || hasFlag(scop, freestandingKey)
	if o.Optimizer == "pocc" && o.Command == "" && !o.Portable {
		return search.Schedule(scop, o)
	}
	err = isl.Solve(scheduleBudget, func(sv *isl.Solver) (err error) {
		scheduled, report, err = optimize.Schedule(sv, scop, o)
		return err
	})
	return scheduled, report, err
}

func judgeOwn(sv *isl.Solver, scop *jscop.Scop) error {
	if faults := sched.Check(sv, scop); faults != nil {
		return fmt.Errorf("the judge refused the optimizer's schedule: %w", errors.Join(faults...))
	}
	return nil
}
