package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/openscop"
)

func init() {
	register(command{
		name:    "convert",
		group:   groupFiles,
		summary: "translate between JSCoP, OpenScop, ScopLib and isl's schedule trees",
		details: "The format of FILE is seen from its contents. With --onto, its schedules replace those of a JSCoP file, " +
			"which is how the work of another tool comes back. Check the result with verify.",
		operands: "FILE",
		examples: []string{
			"jscop convert gemm.0.jscop --to openscop -o gemm.scop",
			"jscop convert tiled.scop --onto gemm.0.jscop -o tiled.jscop",
		},
		flags: []cli.Flag{
			outputFlag(),
			choiceFlag("to", "the `FORMAT` to write", "jscop", "openscop", "scoplib", "tree"),
			&cli.StringFlag{Name: "onto", Usage: "take all but the schedules from the JSCoP `FILE`", TakesFile: true},
		},
		run: runConvert,
	})
}

func runConvert(c *cli.Context) error {
	return isl.Solve(fileBudget, func(sv *isl.Solver) error {
		f, err := readScheduleFile(c, sv, c.Args().First())
		if err != nil {
			return err
		}
		if c.IsSet("onto") {
			base, err := readScheduleFile(c, sv, c.String("onto"))
			if err != nil {
				return err
			}
			if base.scop == nil {
				return fmt.Errorf("%s: --onto needs a JSCoP file", base.name)
			}
			if f.scop, err = f.onto(sv, base.scop); err != nil {
				return err
			}
		}
		data, err := f.marshal(sv, c.String("to"))
		if err != nil {
			return inFile(f.name, err)
		}
		return writeOutput(c, data)
	})
}

func (f scheduleFile) onto(sv *isl.Solver, base *jscop.Scop) (*jscop.Scop, error) {
	switch {
	case f.openScop != nil:
		return f.openScop.Onto(sv, base)
	case f.scop != nil:
		return nil, fmt.Errorf("%s: --onto is for the files of other tools, and this is JSCoP", f.name)
	}
	flat, hasOptions := f.schedule.Map, !f.schedule.Options.IsPlainEmpty()
	if tree := f.schedule.Tree; tree != nil {
		flat = tree.Map(sv)
		for _, leaf := range tree.Leaves(sv) {
			hasOptions = hasOptions || slices.ContainsFunc(leaf.Dims, func(d schedule.Dim) bool { return d.Band != nil && !d.Band.Options.IsPlainEmpty() })
		}
	}
	if hasOptions {
		return nil, fmt.Errorf("%s: isl's options cannot be carried over; remove them, and add marks to the result", f.name)
	}
	schedules := map[string]isl.Map{}
	for _, m := range flat.Maps() {
		s := base.Statement(m.Space().In().Name())
		if s == nil || s.Domain.Dims() != m.InDims() || !schedules[s.Name].IsZero() {
			return nil, fmt.Errorf("%s: %v is not the schedule of a statement of the SCoP", f.name, m)
		}
		for _, name := range m.Space().Params() {
			if !slices.Contains(base.Context.Space().Params(), name) {
				return nil, fmt.Errorf("%s: the SCoP has no parameter %s", f.name, name)
			}
		}
		schedules[s.Name] = m
	}
	scop, err := openscop.Reschedule(sv, base, schedules, nil)
	return scop, inFile(f.name, err)
}

func (f scheduleFile) marshal(sv *isl.Solver, format string) ([]byte, error) {
	switch {
	case f.scop == nil && f.schedule.Tree != nil && format == "tree":
		return []byte(f.schedule.Tree.Format(sv)), nil
	case f.scop == nil:
		return nil, errors.New("the file has only a schedule; name the JSCoP file that it is for with --onto")
	case format == "openscop":
		return openscop.Marshal(sv, f.scop), nil
	case format == "scoplib":
		return openscop.MarshalScopLib(sv, f.scop)
	case format == "tree":
		return marshalTree(sv, f.scop)
	}
	return jscop.Marshal(f.scop), nil
}

func marshalTree(sv *isl.Solver, scop *jscop.Scop) ([]byte, error) {
	if len(scop.Marks) > 0 || !scop.Dead.IsPlainEmpty() {
		return nil, errors.New(`a schedule tree cannot say what "marks" and "dead" do; remove them from the file first`)
	}
	var statements []schedule.Flat
	for _, s := range scop.Statements {
		if !sv.IsSingleValued(sv.IntersectDomain(s.Schedule, s.Domain)) {
			return nil, fmt.Errorf("a schedule tree cannot give an instance of %s several times", s.Name)
		}
		statements = append(statements, schedule.Flat{Domain: s.Domain, Schedule: s.Schedule})
	}
	tree := schedule.FromFlat(sv, statements)
	if !scop.Context.IsPlainUniverse() {
		known := sv.IntersectParams(isl.NewSet(isl.SetSpace(isl.AnonymousTuple(0))), scop.Context)
		tree.Child = &schedule.Context{Known: known, Child: tree.Child}
	}
	return []byte(tree.Format(sv)), nil
}
