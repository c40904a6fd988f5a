// Package experiment runs the original loops of a SCoP against other schedules, for "jscop try" and "jscop tune".
//
// A [Rig] turns a schedule into a [Program]. There are two. [NewDriver] needs no code from the
// user: it cuts the SCoP out of its function (outline.go), picks sizes (sizes.go), lays out and
// fills the arrays (image.go, data.go), and links a small fixed C program around them. [NewShell]
// runs the user's own commands. [Race] then compares and times the programs.
package experiment

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/transform"
)

// budget is for one step on one SCoP.
var budget = isl.Budget{Steps: 10 * isl.DefaultSteps}

// A Subject is one SCoP of a module.
type Subject struct {
	// Model is the SCoP as "jscop export" writes it.
	Model *jscop.Scop

	module   string // its name
	text     []byte
	function string
	options  pipeline.Options
}

// Subjects returns the SCoPs of a module. The options choose the functions, and steer extraction and code generation.
func Subjects(m *ir.Module, o pipeline.Options) ([]*Subject, error) {
	text := []byte(m.String())
	o = pipeline.Options{Only: o.Only, Ignore: o.Ignore, Extract: o.Extract, Apply: o.Apply, Unchecked: o.Unchecked, Strict: o.Strict}
	o.Apply.TraceGuards = true
	listing := o
	listing.StopAfter = pipeline.PassModel
	result, err := pipeline.Run(m, listing)
	if err != nil {
		return nil, err
	}
	var subjects []*Subject
	for _, f := range result.Functions {
		for _, s := range f.Scops {
			subjects = append(subjects, &Subject{Model: s.Model, module: m.Name, text: text, function: f.Name, options: o})
		}
	}
	return subjects, nil
}

// Original returns the decision to keep the original loops.
func (s *Subject) Original() *jscop.Scop {
	kept := s.Model.Clone()
	kept.Generate = isl.EmptySet(isl.ParamSpace())
	return kept
}

// Accept returns the model with a file's decisions, once the judge has passed them. The error for an
// edit that changes results is a [*transform.IllegalError], unless the options say Unchecked;
// then waived has the faults.
func (s *Subject) Accept(file *jscop.File) (scop *jscop.Scop, waived []error, err error) {
	err = isl.Solve(budget, func(sv *isl.Solver) error {
		if scop, err = file.Over(sv, s.Model); err != nil {
			return err
		}
		err := transform.Judge(sv, file, scop)
		if illegal, ok := errors.AsType[*transform.IllegalError](err); ok && s.options.Unchecked && !slices.ContainsFunc(illegal.Faults, sched.IsMalformed) {
			waived = illegal.Faults
			return nil
		}
		return err
	})
	return scop, waived, err
}

// region extracts the SCoP afresh, since generating code uses it up.
func (s *Subject) region() (*extract.Region, error) {
	m, err := ir.Parse(s.module, s.text)
	if err != nil {
		return nil, err
	}
	body, err := m.Global(s.function).Body()
	if err != nil {
		return nil, err
	}
	for _, r := range extract.Function(body, s.options.Extract).Regions {
		if r.Scop.Name == s.Model.Name && jscop.Fingerprint(r.Scop) == jscop.Fingerprint(s.Model) {
			return r, nil
		}
	}
	return nil, fmt.Errorf("%s %w", s.Model.Name, errInseparable)
}

var errInseparable = errors.New("cannot run apart from its program; time that with --run")

func keepsOriginal(scop *jscop.Scop) bool { return scop.Generate.IsPlainEmpty() }
