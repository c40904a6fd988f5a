package pipeline

import (
	"errors"
	"fmt"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/optimize"
)

// model writes the SCoP down as a file, which the later passes work on.
func (j *job) model(p *part) (err error) {
	p.Model.Fingerprint = jscop.Fingerprint(p.Model)
	if j.annotated(j.global, annotationSerial) {
		setFlag(p.Model, serialKey)
	}
	if j.function.Attrs.Has("no-builtins") {
		setFlag(p.Model, freestandingKey)
	}
	p.exported = jscop.Marshal(p.Model)
	return nil
}

// optimizes reports whether the optimizer decides about the SCoP, and someone will see what it decides.
func (j *job) optimizes(p *part) bool {
	if p.Imported != "" {
		return j.Reschedule && j.Optimize.Optimizer != "none"
	}
	return !j.ImportedOnly && (j.Reschedule || j.StopAfter != PassExport)
}

// removeDeadCode finds the dead instances of an imported SCoP. The optimizer does that for its own.
func (j *job) removeDeadCode(p *part) error {
	if !j.Optimize.DCE || p.judged == nil || j.optimizes(p) {
		return nil
	}
	err := isl.Solve(scheduleBudget, func(sv *isl.Solver) error {
		p.judged.Dead = sched.DeadInstances(sv, p.judged)
		return nil
	})
	if errors.Is(err, isl.ErrBudget) {
		p.Reasons = append(p.Reasons, fmt.Sprintf("no instances are removed: %v", err))
		return nil // the file is as good without
	}
	return err
}

// optimize does to the SCoP's file what the commands schedule and import do.
func (j *job) optimize(p *part) (err error) {
	if !j.optimizes(p) {
		return nil
	}
	if p.file == nil {
		if p.file, err = jscop.Parse(p.Model.Name, p.exported); err != nil {
			return err
		}
	}
	scheduled, report, err := schedule(p.file.Scop, j.Optimize)
	if failed, ok := errors.AsType[*optimize.CommandError](err); ok {
		if failed.Illegal {
			err = &IllegalError{err}
		}
		return inputError{fmt.Errorf("%s: %w", p.Model.Name, err)}
	}
	if err != nil {
		return err
	}
	p.Summary, p.Reasons, p.judged = report.Summary, report.Reasons, nil
	kept := scheduled.Generate.IsPlainEmpty()
	if kept && !j.Export {
		return nil
	}
	text := jscop.Marshal(scheduled)
	if j.Reschedule {
		p.exported = text
	}
	if p.file, err = jscop.Parse(p.Model.Name, text); err != nil || kept {
		return err
	}
	return isl.Solve(judgeBudget, func(sv *isl.Solver) (err error) {
		if p.judged, err = p.file.Over(sv, p.Model); err != nil {
			return err
		}
		return judgeOwn(sv, p.judged)
	})
}

func (j *job) export(p *part) error {
	if j.Export {
		j.emit(PassExport, fileOf(j.global.Name, p.Model.Name, ""), p.exported)
	}
	return nil
}
