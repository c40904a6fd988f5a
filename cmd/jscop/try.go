package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/experiment"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/transform"
)

func init() {
	register(command{
		name:     "try",
		group:    groupExperiments,
		summary:  "run schedules against the original loops: are they right, and are they faster?",
		operands: "IR [FILE...]",
		details: "It runs the loops alone on data that it makes up, compares every cell that they write, and times them.\n" +
			"Without a FILE it tries the optimizer's schedule for each SCoP. The exit status is 1 if a result differs.",
		examples: []string{
			"jscop try gemm.c --cflags -march=native",
			"jscop try gemm.c tiled.jscop skewed.jscop --param n=1000",
			"jscop try gemm.c tiled.jscop --build 'clang -O3 $JSCOP_IR main.c -o app' --run './app input.dat'",
		},
		flags: slices.Concat(rigFlags(), []cli.Flag{
			outputFlag(), jsonFlag(), csvFlag(),
			&cli.IntFlag{Name: "runs", Value: 5, Usage: "time each schedule `N` times"},
			switchFlag("unchecked", "run edits that change results too"),
		}, optimizerFlags()),
		run: withCleanUp(runTry),
	})
}

func runTry(ctx context.Context, c *cli.Context) error {
	if c.Int("runs") < 1 {
		return usageError(c, errors.New("--runs must be at least 1"))
	}
	subjects, o, err := readSubjects(c)
	if err != nil {
		return err
	}
	entries := map[*experiment.Subject][]experiment.Entry{}
	for _, path := range c.Args().Tail() {
		file, err := readScop(c, path)
		if err != nil {
			return err
		}
		s, scop, err := accept(c, subjects, file)
		if err != nil {
			return err
		}
		entries[s] = append(entries[s], experiment.Entry{Name: file.Name, Scop: scop})
	}
	if c.NArg() > 1 {
		subjects = slices.DeleteFunc(subjects, func(s *experiment.Subject) bool { return entries[s] == nil })
	}
	newRig, err := rigOptions(c, subjects)
	if err != nil {
		return err
	}
	var reports []experiment.Report
	var faults []error
	for _, s := range subjects {
		report, err := trySubject(ctx, c, s, entries[s], newRig, o)
		if ctx.Err() != nil {
			return err
		} else if err != nil {
			faults = append(faults, inFile(s.Model.Name, err))
		} else {
			reports = append(reports, report)
		}
	}
	if reports != nil {
		data, err := formatReports(c, reports)
		if err == nil {
			err = writeOutput(c, data)
		}
		faults = append(faults, err)
	}
	if err := errors.Join(faults...); err != nil {
		return err
	}
	for _, report := range reports {
		if slices.ContainsFunc(report.Results, func(r experiment.Result) bool { return !r.Verdict.Sound() }) {
			return errNo
		}
	}
	return nil
}

// accept finds the SCoP that a file is for, and has the file judged.
func accept(c *cli.Context, subjects []*experiment.Subject, file *jscop.File) (*experiment.Subject, *jscop.Scop, error) {
	i := slices.IndexFunc(subjects, func(s *experiment.Subject) bool { return s.Model.Name == file.Scop.Name })
	if i < 0 {
		return nil, nil, fmt.Errorf("%s is for %s, which the module lacks; it has %s",
			file.Name, cmp.Or(file.Scop.Name, "a SCoP without a name"), subjectNames(subjects))
	}
	scop, waived, err := subjects[i].Accept(file)
	if illegal, ok := errors.AsType[*transform.IllegalError](err); ok {
		objections := illegal.Report(file.Name)
		if !slices.ContainsFunc(illegal.Faults, sched.IsMalformed) {
			objections = append(objections, errors.New("--unchecked runs it all the same"))
		}
		err = refusal{errors.Join(objections...)}
	} else if waived != nil {
		note(c, "%s is illegal, even if these data do not show it; \"jscop verify\" says why", file.Name)
	}
	return subjects[i], scop, err
}

func trySubject(ctx context.Context, c *cli.Context, s *experiment.Subject, entries []experiment.Entry, newRig rigMaker, o pipeline.Options) (experiment.Report, error) {
	if entries == nil {
		scop, _, err := pipeline.Schedule(s.Model, o.Optimize)
		if err != nil {
			return experiment.Report{}, err
		}
		entries = []experiment.Entry{{Name: "optimizer", Scop: scop}}
	}
	rig, err := newRig(ctx, s)
	if err != nil {
		return experiment.Report{}, err
	}
	report, err := experiment.Race(ctx, s, rig, entries, experiment.Rules{Runs: c.Int("runs"), Limit: c.Duration("timeout")})
	return report, errors.Join(err, rig.Close())
}
