package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/transform"
)

func init() {
	var steps [][]string
	for _, v := range transform.Verbs() {
		steps = append(steps, []string{"  " + v.Name + " " + v.Arguments, v.Summary})
	}
	register(command{
		name:    "transform",
		group:   groupFiles,
		summary: "apply named loop transformations to a JSCoP file",
		details: "Each step is one argument, and is checked against the dependences. \"in S0,S1\" at its end\n" +
			"narrows it to those statements. \"jscop deps\" and \"jscop ast\" show the names of the loops.\n\nSteps:\n\n" +
			strings.TrimRight(table(steps), "\n"),
		operands: "FILE [STEP...]",
		examples: []string{
			"jscop transform gemm.0.jscop 'tile i,j 32,64' 'vectorize j' -o gemm.0.jscop",
			"jscop transform gemm.0.jscop --script gemm.steps",
		},
		flags: []cli.Flag{
			outputFlag(), portableFlag(),
			&cli.StringFlag{Name: "script", Aliases: []string{"f"}, Usage: "first take steps from `FILE`, one on each line", TakesFile: true},
			originalFlag(),
		},
		run: runTransform,
	})
}

func originalFlag() cli.Flag {
	return &cli.StringFlag{Name: "original", Usage: "the unedited `FILE`, for an edited one of Polly's", TakesFile: true}
}

func portableFlag() cli.Flag {
	return switchFlag("portable", "write a file that Polly 19 and 22 can import")
}

func runTransform(c *cli.Context) error {
	file, fileErr := readScop(c, c.Args().First())
	steps, stepsErr := readSteps(c)
	var original *jscop.File
	var originalErr error
	if c.IsSet("original") {
		original, originalErr = readScop(c, c.String("original"))
	}
	if err := errors.Join(fileErr, stepsErr, originalErr); err != nil {
		return err
	}
	var result transform.Result
	err := isl.Solve(fileBudget, func(sv *isl.Solver) error {
		scop, err := overOriginal(sv, file, original)
		if err == nil {
			result, err = transform.Apply(sv, scop, steps...)
		}
		return err
	})
	if illegal, ok := errors.AsType[*transform.IllegalError](err); ok && illegal.Step == nil {
		return refusal{fmt.Errorf("%s is illegal, and no step repairs it:\n%s", file.Name, illegal.Error())}
	} else if ok {
		return refusal{errors.New(illegal.Error())}
	} else if err != nil {
		return placed(file.Name, err)
	}
	showNotes(c, result.Notes)
	return writeScop(c, file.Name, result.Scop)
}

func readSteps(c *cli.Context) (steps []transform.Step, err error) {
	if path := c.String("script"); path != "" {
		script, err := readInput(c, path)
		if err != nil {
			return nil, err
		}
		if steps, err = transform.ParseScript(displayName(path), script); err != nil {
			return nil, err
		}
	} else if c.NArg() == 1 && !c.Bool("portable") {
		return nil, usageError(c, errors.New("missing STEP"))
	}
	for i, argument := range c.Args().Tail() {
		for text := range strings.SplitSeq(strings.Trim(argument, "; "), ";") {
			step, stepErr := transform.ParseStep(text)
			if stepErr != nil && len(steps) > 0 && !strings.Contains(steps[len(steps)-1].String(), " ") {
				return nil, fmt.Errorf("put each step in quotes, as in '%v %s'", steps[len(steps)-1], strings.Join(c.Args().Tail()[i:], " "))
			}
			steps, err = append(steps, step), errors.Join(err, stepErr)
		}
	}
	return steps, err
}

func showNotes(c *cli.Context, notes []string) {
	for _, text := range notes {
		note(c, "%s", text)
	}
}

// writeScop writes a command's result, in Polly's form if --portable asks for it.
func writeScop(c *cli.Context, name string, scop *jscop.Scop) error {
	if c.Bool("portable") {
		err := isl.Solve(fileBudget, func(sv *isl.Solver) error {
			result, err := transform.Portable(sv, scop)
			showNotes(c, result.Notes)
			scop = result.Scop
			return err
		})
		if errors.Is(err, transform.ErrNotPortable) {
			return refusal{inFile(name, err)}
		} else if err != nil {
			return inFile(name, err)
		}
	}
	return writeOutput(c, jscop.Marshal(scop))
}
