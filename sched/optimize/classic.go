package optimize

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/classic"
	"github.com/jscop/jscop/sched/storage"
)

// wantsClassic reports whether the options take choices out of the cost model's hands.
func (o Options) wantsClassic() bool {
	return o.Optimizer == "isl" || o.Portable || o.Diamond || o.NoTiling || len(o.TileSizes)+len(o.OuterTileSizes) > 0
}

// scheduleClassic tiles every band as the options say.
func scheduleClassic(sv *isl.Solver, scop *jscop.Scop, options Options) (*jscop.Scop, Report, error) {
	settings := classic.Options{
		ISL: options.Optimizer == "isl", Fuse: options.Fuse, Diamond: options.Diamond,
		TileSizes: options.TileSizes, OuterTileSizes: options.OuterTileSizes, Parallel: options.Parallel && !options.Portable,
	}
	if options.NoTiling {
		settings.TileSizes, settings.OuterTileSizes = []int{1}, nil
	}
	freed := scop
	if !options.Portable {
		freed = storage.MapScalars(sv, scop)
	}
	var result classic.Result
	var err error
	if failure := sv.Try(sv.Remaining()/4*3, func() { result, err = classic.Schedule(sv, freed, settings) }); failure != nil || err != nil {
		if errors.Is(err, classic.ErrTileSize) {
			return nil, Report{}, err
		}
		return keep(scop, options, cmp.Or(failure, err))
	}
	return result.Scop, Report{Summary: cmp.Or(strings.Join(result.Steps, ", "), "rescheduled"), Reasons: result.Reasons}, nil
}

// scheduleNeeded schedules only the instances whose results are used.
func scheduleNeeded(sv *isl.Solver, scop *jscop.Scop, options Options) (*jscop.Scop, Report, error) {
	options.DCE = false
	if options.Portable {
		return nil, Report{}, errors.New("dead instances cannot be written portably: Polly runs every instance")
	}
	pruned := scop.Clone()
	var reasons []string
	if err := sv.Try(sv.Remaining()/4+1, func() { pruned.Dead = sched.DeadInstances(sv, scop) }); err != nil {
		reasons = append(reasons, fmt.Sprintf("no instances are removed: %v", err))
	}
	if pruned.Dead.PlainEqual(scop.Dead) {
		scheduled, report, err := Schedule(sv, scop, options)
		report.Reasons = slices.Concat(reasons, report.Reasons)
		return scheduled, report, err
	}
	for _, dead := range pruned.Dead.Sets() {
		reasons = append(reasons, fmt.Sprintf("nothing uses the results of %v, so these instances do not run", dead))
	}
	options.ProcessUnprofitable = true // less work is a gain in any order
	scheduled, report, err := Schedule(sv, pruned, options)
	return scheduled, Report{"dead instances removed, " + report.Summary, slices.Concat(reasons, report.Reasons)}, err
}
