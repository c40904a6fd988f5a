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
	candidates := j.imports[fileOf(j.global.Name, p.Model.Name, j.Postfix)]
	if p.polly != nil {
		candidates = []File{{Path: p.polly.Path, Data: p.polly.Data}}
	}
	for _, f := range candidates {
		file, err := jscop.Parse(f.Path, f.Data)
		if err == nil && f.Shared && !concerns(file.Scop, p.Model, j.module.SourceFile) {
			continue
		}
		if j.taken = append(j.taken, f.Path); err != nil {
			return inputError{err}
		}
		p.Imported, p.Summary = f.Path, "applied "+f.Path
		p.warn(file.Warnings)
		return isl.Solve(judgeBudget, func(sv *isl.Solver) error {
			if p.polly != nil {
				return j.acceptPollys(sv, p, file)
			}
			return j.accept(sv, p, file)
		})
	}
	return nil
}

func (p *part) warn(warnings []*jscop.Diagnostic) {
	for _, warning := range warnings {
		p.Warnings = append(p.Warnings, warning.Error())
	}
}

// concerns reports whether a file is about this SCoP, and not about a namesake in another source file.
func concerns(file, model *jscop.Scop, source string) bool {
	return file.Fingerprint == model.Fingerprint ||
		strings.HasPrefix(filepath.Base(file.Location), filepath.Base(source)+":")
}

// accept checks a file against the SCoP's model, and has it judged.
func (j *job) accept(sv *isl.Solver, p *part, file *jscop.File) error {
	merged, err := file.Over(sv, p.Model)
	if err != nil {
		return inputError{err}
	}
	p.file = file
	return j.admit(sv, p, merged, func() error { return transform.Judge(sv, file, merged) })
}

// admit makes an edited model the one to generate code from, if judge has no objection.
func (j *job) admit(sv *isl.Solver, p *part, edited *jscop.Scop, judge func() error) error {
	if j.annotated(j.global, annotationSerial) {
		edited.Marks = slices.DeleteFunc(edited.Marks, func(m jscop.Mark) bool { return m.Kind == jscop.Parallel })
	}
	if sv.IsEmpty(sv.Intersect(edited.Generate, edited.Context)) {
		p.Summary = "kept, as " + p.Imported + " says"
		return nil
	}
	err := judge()
	if illegal, ok := errors.AsType[*transform.IllegalError](err); ok {
		if !j.Unchecked || slices.ContainsFunc(illegal.Faults, sched.IsMalformed) {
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
	p.judged = edited
	return nil
}
