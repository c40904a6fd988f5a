package pipeline

import (
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/transform"
)

// An IllegalError is one of the judge's objections to an imported file.
// It wraps a [*sched.Violation], a [*sched.Fault], or advice on how to repair them.
type IllegalError struct{ Err error }

func (e *IllegalError) Error() string { return e.Err.Error() }

func (e *IllegalError) Unwrap() error { return e.Err }

func (j *job) importFile(p *part) error {
	for _, f := range j.imports[fileOf(j.global.Name, p.Model.Name, j.Postfix)] {
		file, err := jscop.Parse(f.Path, f.Data)
		if err == nil && f.Shared && !concerns(file.Scop, p.Model, j.module.SourceFile) {
			continue
		}
		if j.taken = append(j.taken, f.Path); err != nil {
			return inputError{err}
		}
		p.Imported, p.file, p.Summary = f.Path, file, "applied "+f.Path
		for _, warning := range file.Warnings {
			p.Warnings = append(p.Warnings, warning.Error())
		}
		return isl.Solve(judgeBudget, func(sv *isl.Solver) error { return j.accept(sv, p) })
	}
	return nil
}

// concerns reports whether a file is about this SCoP, and not about a namesake in another source file.
func concerns(file, model *jscop.Scop, source string) bool {
	return file.Fingerprint == model.Fingerprint ||
		strings.HasPrefix(filepath.Base(file.Location), filepath.Base(source)+":")
}

// accept checks the SCoP's file against the model, and has it judged.
func (j *job) accept(sv *isl.Solver, p *part) error {
	merged, err := p.file.Over(sv, p.Model)
	if err != nil {
		return inputError{err}
	}
	if j.annotated(j.global, annotationSerial) {
		merged.Marks = slices.DeleteFunc(merged.Marks, func(m jscop.Mark) bool { return m.Kind == jscop.Parallel })
	}
	if sv.IsEmpty(sv.Intersect(merged.Generate, merged.Context)) {
		p.Summary = "kept, as " + p.Imported + " says"
		return nil
	}
	err = transform.Judge(sv, p.file, merged)
	if illegal, ok := errors.AsType[*transform.IllegalError](err); ok {
		if !j.Unchecked || slices.ContainsFunc(illegal.Faults, isMalformed) {
			var objections []error
			for _, objection := range illegal.Report(p.Imported) {
				objections = append(objections, &IllegalError{objection})
			}
			return inputError{errors.Join(objections...)}
		}
		for _, fault := range illegal.Faults {
			p.Warnings = append(p.Warnings, "let through unchecked: "+fault.Error())
		}
	} else if err != nil {
		return err
	}
	p.judged = merged
	return nil
}

// isMalformed tells a fault from which no code can be generated from one that only changes results.
func isMalformed(err error) bool {
	fault, ok := errors.AsType[*sched.Fault](err)
	return ok && (fault.Key == sched.ScheduleKey || fault.Key == sched.MarksKey)
}
