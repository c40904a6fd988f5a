package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/transform"
)

func init() {
	register(command{
		name:    "verify",
		group:   groupFiles,
		summary: "check that an edited JSCoP file computes what the original did",
		details: "Prints \"legal\", or exits 1 with a counter-example for each fault. A file that jscop exported\n" +
			"keeps its original order and needs no ORIGINAL; one of Polly's does.",
		operands: "[ORIGINAL] EDITED",
		examples: []string{"jscop verify gemm.0.jscop", "jscop verify polly.jscop polly.jscop.transformed"},
		flags:    []cli.Flag{jsonFlag()},
		run:      runVerify,
	})
}

func runVerify(c *cli.Context) error {
	var inputs []*jscop.File
	var faults []error
	for _, path := range c.Args().Slice() {
		file, err := readScop(c, path)
		inputs, faults = append(inputs, file), append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	edited := inputs[len(inputs)-1]
	if len(inputs) == 1 && !edited.KeepsOriginal() {
		note(c, "%s does not keep its original order, so only its form is checked; to check an edit, name the original first", edited.Name)
	}
	var original *jscop.File
	arguments := []string{edited.Name}
	if len(inputs) == 2 {
		if original = inputs[0]; !edited.KeepsOriginal() {
			arguments = append(arguments, "--original", original.Name)
		}
	}
	err := isl.Solve(fileBudget, func(sv *isl.Solver) error {
		scop, err := overOriginal(sv, edited, original)
		if err != nil {
			return err
		}
		return transform.Judge(sv, edited, scop)
	})
	illegal, refused := errors.AsType[*transform.IllegalError](err)
	switch {
	case err != nil && !refused:
		return placed(edited.Name, err)
	case c.Bool("json") && refused:
		return cmp.Or[error](writeJSON(c, verdictOf(illegal)), errNo)
	case c.Bool("json"):
		return writeJSON(c, verdict{Legal: true})
	case refused:
		return refusal{errors.Join(illegal.Report(arguments...)...)}
	}
	_, err = fmt.Fprintf(c.App.Writer, "%s: legal\n", edited.Name)
	return err
}

// overOriginal returns a file's SCoP, with the order and accesses of another, if there is one, as its original.
func overOriginal(sv *isl.Solver, edited, original *jscop.File) (*jscop.Scop, error) {
	if original == nil {
		return edited.Scop, nil
	}
	return edited.Over(sv, original.Scop)
}

// placed is inFile for an error that may say where it lies already.
func placed(name string, err error) error {
	if _, ok := errors.AsType[*jscop.Diagnostic](err); ok {
		return err
	}
	return inFile(name, err)
}

type verdict struct {
	Legal  bool         `json:"legal"`
	Faults []faultEntry `json:"faults"`
	Repair []string     `json:"repair"` // steps for "jscop transform"
}

type faultEntry struct {
	File      string          `json:"file"`
	Line      int             `json:"line"`
	Column    int             `json:"column"`
	Part      string          `json:"part"`
	Message   string          `json:"message"`
	Violation *violationEntry `json:"violation,omitzero"`
}

type violationEntry struct {
	Kind       sched.Kind        `json:"kind"`
	Array      string            `json:"array"`
	Cell       []number          `json:"cell"`
	Parameters map[string]number `json:"parameters"`
	Source     instanceEntry     `json:"source"`
	Sink       instanceEntry     `json:"sink"`
	Dimension  int               `json:"dimension"`
	Loop       string            `json:"loop"`
}

type instanceEntry struct {
	Statement string   `json:"statement"`
	Location  string   `json:"location"`
	Iterators []number `json:"iterators"`
	OldTime   []number `json:"old_time"`
	NewTime   []number `json:"new_time"`
}

// number is an integer of any size in JSON.
type number struct{ isl.Int }

func (n number) MarshalJSON() ([]byte, error) { return []byte(n.String()), nil } //nolint:unparam // json.Marshaler has an error

func numbers(values []isl.Int) []number {
	list := make([]number, len(values))
	for i, value := range values {
		list[i] = number{value}
	}
	return list
}

func verdictOf(illegal *transform.IllegalError) (v verdict) {
	for _, step := range illegal.Repair {
		v.Repair = append(v.Repair, step.String())
	}
	for _, fault := range illegal.Faults {
		d, _ := errors.AsType[*jscop.Diagnostic](fault)
		entry := faultEntry{File: d.File, Line: d.Line, Column: d.Column, Part: d.Subject, Message: d.Err.Error()}
		if violation, ok := errors.AsType[*sched.Violation](fault); ok {
			entry.Violation = violationEntryOf(violation)
		}
		v.Faults = append(v.Faults, entry)
	}
	return v
}

func violationEntryOf(v *sched.Violation) *violationEntry {
	instance := func(i sched.Instance) instanceEntry {
		return instanceEntry{i.Statement.Name, i.Statement.Location, numbers(i.Iterators), numbers(i.OldTime), numbers(i.NewTime)}
	}
	parameters := map[string]number{}
	for _, p := range v.Parameters {
		parameters[p.Name] = number{p.Value}
	}
	return &violationEntry{v.Kind, v.Array, numbers(v.Cell), parameters, instance(v.Source), instance(v.Sink), v.Dimension, v.Loop}
}
