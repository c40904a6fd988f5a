package main

import (
	"cmp"
	"errors"
	"regexp"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched/classic"
	"github.com/jscop/jscop/sched/pluto"
)

func init() {
	register(command{
		name:    "schedule",
		group:   groupFiles,
		summary: "let the optimizer rewrite the schedules of a JSCoP file",
		details: "It starts from the original order, and records every decision in the file. Given isl's\n" +
			"schedule constraints (.sc) instead, it prints a schedule tree.",
		operands: "FILE",
		examples: []string{
			"jscop schedule gemm.0.jscop -o gemm.0.jscop",
			"jscop schedule --portable 'gemm___%entry---%exit.jscop' -o tiled.jscop",
		},
		flags: append([]cli.Flag{outputFlag(), portableFlag(), targetFlag()}, optimizerFlags()...),
		run:   runSchedule,
	})
}

// constraintsStart matches isl's YAML, in either style, and no JSCoP file.
var constraintsStart = regexp.MustCompile(`\A(\s*#.*\n)*\s*(\{\s*)?("domain"|domain|context|validity|proximity|coincidence)\s*:`)

func runSchedule(c *cli.Context) error {
	path := c.Args().First()
	options, err := optimizerOptions(c)
	if err != nil {
		return err
	}
	data, err := readInput(c, path)
	if err != nil {
		return err
	}
	if text := plaintext.Decode(data); constraintsStart.Match(text) {
		return scheduleConstraints(c, displayName(path), string(text))
	}
	file, err := parseScop(c, path, data)
	if err != nil {
		return err
	}
	target, err := readTarget(c)
	if err != nil {
		return err
	}
	file.Scop.Target, options.Portable = cmp.Or(target, file.Scop.Target), c.Bool("portable")
	// Polly cannot be told to keep the original code.
	options.ProcessUnprofitable = options.ProcessUnprofitable || options.Portable
	scheduled, report, err := pipeline.Schedule(file.Scop, options)
	if err != nil {
		return inFile(file.Name, err)
	}
	note(c, "%s: %s", cmp.Or(file.Scop.Name, file.Name), report.Summary)
	if c.Bool("explain") {
		for _, reason := range report.Reasons {
			note(c, "  %s", reason)
		}
	}
	return writeScop(c, file.Name, scheduled)
}

func scheduleConstraints(c *cli.Context, name, text string) error {
	constraints, err := classic.ParseConstraints(text)
	if err != nil {
		return inFile(name, err)
	}
	if c.IsSet("fuse") {
		constraints.Options.Fuse = pluto.Fusion(c.String("fuse"))
	}
	var yaml string
	err = isl.Solve(fileBudget, func(sv *isl.Solver) error {
		tree, err := constraints.Schedule(sv)
		if err == nil {
			yaml = tree.Format(sv)
		}
		return err
	})
	if errors.Is(err, pluto.ErrNoSchedule) {
		return refusal{inFile(name, err)}
	} else if err != nil {
		return inFile(name, err)
	}
	return writeOutput(c, []byte(yaml))
}
