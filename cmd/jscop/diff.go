package main

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop/diff"
)

func init() {
	register(command{
		name:     "diff",
		group:    groupFiles,
		summary:  "compare two JSCoP files by meaning",
		details:  "Prints each difference with a point that shows it, and exits 1 if there is one.",
		operands: "FIRST SECOND",
		examples: []string{"jscop diff expected.jscop gemm.0.jscop", "jscop diff --order before.jscop after.jscop"},
		flags: []cli.Flag{
			outputFlag(), jsonFlag(),
			switchFlag("order", "compare the order in which instances run, instead of their times"),
		},
		run: runDiff,
	})
}

type diffReport struct {
	Equal       bool              `json:"equal"`
	Differences []differenceEntry `json:"differences"`
}

type differenceEntry struct {
	Part    string `json:"part"`
	Message string `json:"message"`
}

func runDiff(c *cli.Context) error {
	first, firstErr := readScop(c, c.Args().Get(0))
	second, secondErr := readScop(c, c.Args().Get(1))
	if err := errors.Join(firstErr, secondErr); err != nil {
		return err
	}
	var report diffReport
	var text []byte
	err := isl.Solve(fileBudget, func(sv *isl.Solver) error {
		for _, d := range diff.Scops(sv, first.Scop, second.Scop, diff.Options{OrderOnly: c.Bool("order")}) {
			report.Differences = append(report.Differences, differenceEntry{d.Part.String(), d.Message})
			text = fmt.Appendln(text, d)
		}
		return nil
	})
	if err != nil {
		return fmt.Errorf("cannot compare %s with %s: %w", first.Name, second.Name, err)
	}
	if report.Equal = len(text) == 0; c.Bool("json") {
		err = writeJSON(c, report)
	} else {
		err = writeOutput(c, text)
	}
	if report.Equal {
		return err
	}
	return cmp.Or[error](err, errNo)
}
