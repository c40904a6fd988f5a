package transform

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/nest"
)

// An IllegalError says that a SCoP's edits would change what it computes.
type IllegalError struct {
	// Step is the one from which on the SCoP has been illegal. It is nil if the input was.
	Step *Step
	// Faults are the judge's: *sched.Violation or *sched.Fault, perhaps inside a *jscop.Diagnostic.
	Faults []error
	// Repair holds further steps that would make it legal, if any were found.
	Repair []Step

	later bool // there are steps after Step
}

func (e *IllegalError) Error() string {
	var lines []string
	if e.Step != nil {
		lines = append(lines, e.Step.describe()+" is illegal")
		if e.later {
			lines[0] += ", and after the later steps this is still wrong:"
		}
	}
	for _, fault := range e.Faults {
		lines = append(lines, fault.Error())
	}
	if len(e.Repair) > 0 {
		lines = append(lines, "to make it legal, add: "+quote(e.Repair))
	}
	return strings.Join(lines, "\n")
}

func (e *IllegalError) Unwrap() []error { return e.Faults }

// quote returns steps as arguments for a shell.
func quote(steps []Step) string {
	words := make([]string, len(steps))
	for i, step := range steps {
		words[i] = step.String()
	}
	return commandLine(words)
}

// commandLine joins words so that a shell splits them again.
func commandLine(words []string) string {
	quoted := slices.Clone(words)
	for i, word := range words {
		if strings.ContainsFunc(word, func(c rune) bool {
			return !unicode.IsLetter(c) && !unicode.IsDigit(c) && !strings.ContainsRune("_-+./%", c)
		}) {
			quoted[i] = "'" + strings.ReplaceAll(word, "'", `'\''`) + "'"
		}
	}
	return strings.Join(quoted, " ")
}

func (s Step) describe() string {
	if s.Origin != "" {
		return fmt.Sprintf("%s: step '%v'", s.Origin, s)
	}
	return fmt.Sprintf("step '%v'", s)
}

// A Result is a transformed SCoP.
type Result struct {
	Scop *jscop.Scop
	// Notes tell what the steps did beyond what they say, such as the loops that they named.
	Notes []string
}

// Apply carries out steps on a copy of scop, and judges each. An illegal one passes only if a later
// one repairs it, as a shift can a fusion; otherwise the error is an [*IllegalError].
func Apply(sv *isl.Solver, scop *jscop.Scop, steps ...Step) (Result, error) {
	result, illegal := Result{Scop: scop.Clone()}, &IllegalError{}
	if illegal.Faults = sched.Check(sv, result.Scop); slices.ContainsFunc(illegal.Faults, sched.IsMalformed) {
		return Result{}, illegal
	}
	for i, step := range steps {
		edited, notes, err := edit(sv, result.Scop, step)
		if err != nil {
			return Result{}, fmt.Errorf("%s: %w", step.describe(), err)
		}
		wasLegal := len(illegal.Faults) == 0
		switch illegal.Faults = sched.Check(sv, edited); {
		case wasLegal:
			illegal.Step, illegal.later = &step, i+1 < len(steps)
		case len(illegal.Faults) == 0 && illegal.Step != nil:
			notes = append(notes, fmt.Sprintf("repairs '%v', which is illegal alone", illegal.Step))
		}
		result.Scop = edited
		for _, note := range notes {
			result.Notes = append(result.Notes, fmt.Sprintf("'%v' %s", step, note))
		}
	}
	if len(illegal.Faults) > 0 {
		illegal.Repair = repair(sv, result.Scop, illegal.Faults)
		return Result{}, illegal
	}
	if generate := result.Scop.Generate; len(steps) > 0 && !generate.IsZero() && generate.IsPlainEmpty() {
		result.Scop.Generate = isl.NewSet(generate.Space())
		result.Notes = append(result.Notes, `"generate" is now true, so that the steps take effect`)
	}
	return result, nil
}

// An editor carries out one step.
type editor struct {
	*nest.Nest
	sv     *isl.Solver
	scop   *jscop.Scop
	within []*nest.Statement // nil: all
	notes  []string
}

// misuse is a step that does not fit the SCoP, as opposed to an exhausted budget.
type misuse struct{ error }

func (e *editor) fail(format string, args ...any) { e.sv.Fail(misuse{fmt.Errorf(format, args...)}) }

func (e *editor) note(format string, args ...any) {
	if note := fmt.Sprintf(format, args...); !slices.Contains(e.notes, note) {
		e.notes = append(e.notes, note)
	}
}

// edit carries out a step without judging it.
func edit(sv *isl.Solver, scop *jscop.Scop, step Step) (*jscop.Scop, []string, error) {
	verb, err := verbNamed(step.verb)
	if err != nil {
		return nil, nil, err
	}
	e := &editor{sv: sv, scop: scop.Clone()}
	if e.Nest, err = nest.Load(sv, e.scop); err != nil {
		return nil, nil, err
	}
	err = sv.Try(0, func() {
		for _, name := range step.within {
			e.within = append(e.within, e.statement(name))
		}
		verb.apply(e, &arguments{e, verb, step.arguments})
		e.Store(sv)
		e.dropStaleIsolation(scop)
	})
	if wrong, ok := errors.AsType[misuse](err); ok {
		return nil, nil, wrong.error
	} else if err != nil {
		sv.Fail(err)
	}
	return e.scop, e.notes, nil
}

// dropStaleIsolation removes the isolate marks whose sets speak of times that have changed.
func (e *editor) dropStaleIsolation(before *jscop.Scop) {
	e.scop.Marks = slices.DeleteFunc(e.scop.Marks, func(m jscop.Mark) bool {
		stale := m.Kind == jscop.Isolate && slices.ContainsFunc(m.Instances.Sets(), func(instances isl.Set) bool {
			name := instances.Space().Out().Name()
			was, is := before.Statement(name), e.scop.Statement(name)
			if was == nil || is == nil || was.Loop(m.Loop) != is.Loop(m.Loop) {
				return true
			}
			outer := func(s *jscop.Statement) isl.Map {
				kept := s.Loop(m.Loop) + 1
				return e.sv.IntersectDomain(e.sv.ProjectOutRange(s.Schedule, kept, s.Schedule.OutDims()-kept), s.Domain)
			}
			return !e.sv.IsEqual(outer(was), outer(is))
		})
		if stale {
			e.note("drops the isolate mark on %s, whose times it changes", m.Loop)
		}
		return stale
	})
}
