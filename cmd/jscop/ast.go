package main

import (
	"bytes"
	"errors"
	"fmt"
	"regexp"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/openscop"
)

func init() {
	register(command{
		name:     "ast",
		group:    groupFiles,
		summary:  "print the loops of a schedule as C",
		details:  "FILE is JSCoP, OpenScop or ScopLib, or one of isl's inputs: a schedule tree (.st), or a map, a context and options (.in).",
		operands: "FILE",
		examples: []string{"jscop ast gemm.0.jscop", "jscop ast --bodies gemm.0.jscop -o gemm.opt.c"},
		flags: []cli.Flag{
			outputFlag(),
			styleFlag(),
			switchFlag("bodies", "print a whole C function, with the statements' code"),
		},
		run: runAST,
	})
}

// styleFlag is --ast-style.
func styleFlag() cli.Flag {
	return choiceFlag("ast-style", "the `STYLE` of loops, compact or split for the fewest conditions", string(ast.Compact), string(ast.Separated))
}

// fileBudget is for a command that does one job on one file, and has nothing cheaper to fall back on.
var fileBudget = isl.Budget{Steps: 10 * isl.DefaultSteps}

// A scheduleFile is an input in any format: either a Scop, or one of isl's schedules.
type scheduleFile struct {
	name     string
	scop     *jscop.Scop
	openScop *openscop.File // if that is where scop came from
	schedule ast.Schedule
}

var (
	jsonStart = regexp.MustCompile(`\A\s*\{\s*["'“/}]`)
	treeKey   = regexp.MustCompile(`\A\s*\{\s*"(domain|child)"`)
)

func readScheduleFile(c *cli.Context, sv *isl.Solver, path string) (f scheduleFile, err error) {
	data, err := readInput(c, path)
	if err != nil {
		return f, err
	}
	f.name = displayName(path)
	switch data = plaintext.Decode(data); {
	case len(bytes.TrimSpace(data)) == 0:
		return f, fmt.Errorf("%s: the file is empty", f.name)
	case jsonStart.Match(data) && !treeKey.Match(data):
		file, err := jscop.Parse(f.name, data)
		if err != nil {
			return f, err
		}
		f.scop = file.Scop
	case openscop.Matches(data):
		if f.openScop, err = openscop.Read(sv, f.name, data); err != nil {
			return f, err
		}
		for _, tag := range f.openScop.Skipped {
			note(c, "%s: the extension <%s> is not used", f.name, tag)
		}
		f.scop, err = f.openScop.Scop(sv)
	default:
		f.schedule, err = ast.ParseSchedule(string(data))
		err = inFile(f.name, err)
	}
	return f, err
}

func inFile(name string, err error) error {
	if err != nil {
		return fmt.Errorf("%s: %w", name, err)
	}
	return nil
}

func runAST(c *cli.Context) error {
	return isl.Solve(fileBudget, func(sv *isl.Solver) error {
		f, err := readScheduleFile(c, sv, c.Args().First())
		if err != nil {
			return err
		}
		code, err := f.code(sv, ast.Options{Style: ast.Style(c.String("ast-style"))}, c.Bool("bodies"))
		if err != nil {
			return inFile(f.name, err)
		}
		return writeOutput(c, []byte(code))
	})
}

func (f scheduleFile) code(sv *isl.Solver, o ast.Options, bodies bool) (string, error) {
	var tree *ast.Tree
	var err error
	switch {
	case f.scop == nil && bodies:
		return "", errors.New("--bodies needs a JSCoP file: isl's inputs do not say what statements do")
	case f.scop == nil:
		tree, err = ast.BuildSchedule(sv, f.schedule, o)
	case bodies:
		return ast.Function(sv, f.scop, o)
	default:
		if f.scop, err = jscop.LowerPacks(sv, f.scop); err == nil {
			tree, err = ast.Build(sv, f.scop, o)
		}
	}
	if err != nil {
		return "", err
	}
	return tree.C(), nil
}
