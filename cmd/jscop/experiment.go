package main

// What try, tune and show have in common.

import (
	"bytes"
	"context"
	"encoding/csv"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/experiment"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
)

const groupExperiments = "Experiment"

// interrupted is the status of a command that Ctrl-C has ended, as in a shell.
const interrupted exitStatus = 130

// withCleanUp gives a command the chance to clean up after Ctrl-C.
func withCleanUp(run func(context.Context, *cli.Context) error) cli.ActionFunc {
	return func(c *cli.Context) error {
		ctx := interruptible()
		err := run(ctx, c)
		if ctx.Err() != nil {
			return interrupted
		}
		return err
	}
}

func paramFlag(usage string) cli.Flag { return &cli.StringSliceFlag{Name: "param", Usage: usage} }

func csvFlag() cli.Flag { return switchFlag("csv", "print comma-separated values, for plots") }

func rigFlags() []cli.Flag {
	return slices.Concat(moduleFlags(), extractFlags(), []cli.Flag{
		paramFlag("set a parameter, as in `n=1000`; the others get sizes that outgrow the caches"),
		&cli.StringFlag{Name: "run", Usage: "time the shell command `CMD` instead of the loops alone"},
		&cli.StringFlag{Name: "build", Usage: "build for --run with `CMD`, which finds the schedule in $JSCOP_IR or $JSCOP_FLAGS"},
		&cli.DurationFlag{Name: "timeout", Usage: "stop a run after this `TIME`", DefaultText: "from the original's"},
	})
}

func readSubjects(c *cli.Context) ([]*experiment.Subject, pipeline.Options, error) {
	o, err := pipelineOptions(c)
	if err != nil {
		return nil, o, err
	}
	if c.Bool("json") && c.Bool("csv") {
		return nil, o, usageError(c, errors.New("choose one of --json and --csv"))
	}
	m, err := readModule(c)
	if err != nil {
		return nil, o, err
	}
	subjects, err := experiment.Subjects(m, o)
	if err == nil && subjects == nil {
		err = fmt.Errorf("no SCoP in %s; \"jscop detect\" says why", m.Name)
	}
	return subjects, o, err
}

func subjectNames(subjects []*experiment.Subject) string {
	var names []string
	for _, s := range subjects {
		names = append(names, s.Model.Name)
	}
	return strings.Join(names, ", ")
}

// readSizes reads --param. Each name must be a parameter of one of the SCoPs.
func readSizes(c *cli.Context, scops ...*jscop.Scop) (experiment.Sizes, error) {
	known := map[string]bool{}
	for _, scop := range scops {
		for _, name := range scop.Context.Space().Params() {
			known[name] = true
		}
	}
	sizes := experiment.Sizes{}
	for _, list := range c.StringSlice("param") {
		for setting := range strings.SplitSeq(list, ",") {
			name, text, _ := strings.Cut(strings.ReplaceAll(setting, " ", ""), "=")
			value, err := strconv.ParseInt(text, 10, 64)
			if err != nil {
				return nil, usageError(c, fmt.Errorf("--param needs a name and a whole number, as in n=1000, not %q", setting))
			}
			if !known[name] {
				return nil, fmt.Errorf("there is no parameter %s; the parameters are %v", name, slices.Sorted(maps.Keys(known)))
			}
			sizes[name] = value
		}
	}
	return sizes, nil
}

type rigMaker func(context.Context, *experiment.Subject) (experiment.Rig, error)

func rigOptions(c *cli.Context, subjects []*experiment.Subject) (rigMaker, error) {
	switch {
	case c.IsSet("build") && c.String("run") == "":
		return nil, usageError(c, errors.New("--build needs --run"))
	case c.String("run") != "" && c.IsSet("param"):
		return nil, usageError(c, errors.New("--param has no effect with --run: the program chooses its sizes"))
	case c.String("run") != "":
		return func(ctx context.Context, s *experiment.Subject) (experiment.Rig, error) {
			return experiment.NewShell(ctx, s, experiment.Commands{Build: c.String("build"), Run: c.String("run")})
		}, nil
	}
	var models []*jscop.Scop
	for _, s := range subjects {
		models = append(models, s.Model)
	}
	sizes, err := readSizes(c, models...)
	if err != nil {
		return nil, err
	}
	compiler, err := findClang(c)
	return func(ctx context.Context, s *experiment.Subject) (experiment.Rig, error) {
		return experiment.NewDriver(ctx, s, compiler, clang.Split(c.String("cflags")), sizes)
	}, err
}

// formatReports returns reports as a table, or as --json or --csv ask. It prints their warnings.
func formatReports(c *cli.Context, reports []experiment.Report) ([]byte, error) {
	for _, r := range reports {
		if r.Warning != "" {
			note(c, "warning: %s: %s", r.Scop, r.Warning)
		}
	}
	switch {
	case c.Bool("json"):
		return marshalReport(reports)
	case c.Bool("csv"):
		return reportsAsCSV(reports), nil
	}
	var tables []string
	for _, r := range reports {
		tables = append(tables, r.Title()+"\n"+table(r.Rows()))
	}
	return []byte(strings.Join(tables, "\n")), nil
}

func reportsAsCSV(reports []experiment.Report) []byte {
	rows := [][]string{{"scop", "parameters", "schedule", "verdict", "seconds", "min", "max", "speedup", "gflops", "detail"}}
	for _, report := range reports {
		for _, r := range report.Results {
			figures := make([]string, 5)
			if r.Samples != nil {
				for i, figure := range []float64{r.Seconds, slices.Min(r.Samples), slices.Max(r.Samples), r.Speedup, r.GFlops} {
					figures[i] = strconv.FormatFloat(figure, 'g', 6, 64)
				}
			}
			rows = append(rows, slices.Concat([]string{report.Scop, report.Sizes.String(), r.Name, string(r.Verdict)}, figures, []string{r.Detail}))
		}
	}
	var text bytes.Buffer
	_ = csv.NewWriter(&text).WriteAll(rows) // a buffer does not fail
	return text.Bytes()
}
