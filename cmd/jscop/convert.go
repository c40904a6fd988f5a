package main

import (
	"errors"
	"fmt"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/isltree"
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
			switchFlag("order-only", "to or from a schedule tree, carry the order and leave out what only one side can say"),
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
			if f.scop, err = f.onto(sv, base.scop, c.Bool("order-only")); err != nil {
				return err
			}
		}
		data, err := f.marshal(sv, c.String("to"), c.Bool("order-only"))
		if err != nil {
			return inFile(f.name, err)
		}
		return writeOutput(c, data)
	})
}

func (f scheduleFile) onto(sv *isl.Solver, base *jscop.Scop, orderOnly bool) (scop *jscop.Scop, err error) {
	switch s := f.schedule; {
	case f.openScop != nil:
		return f.openScop.Onto(sv, base)
	case f.scop != nil:
		err = errors.New("--onto is for the files of other tools, and this is JSCoP")
	case s.Tree != nil && (orderOnly || isltree.Requests(s.Tree) == nil):
		scop, err = isltree.Onto(sv, s.Tree.Map(sv), s.Tree.Context(sv), base)
	case s.Tree != nil:
		err = errUnsaid("JSCoP", isltree.Requests(s.Tree))
	case orderOnly || s.Options.IsPlainEmpty():
		scop, err = isltree.Onto(sv, s.Map, s.Context, base)
	default:
		err = errUnsaid("JSCoP", []string{"isl's options"})
	}
	return scop, inFile(f.name, err)
}

func errUnsaid(format string, parts []string) error {
	return fmt.Errorf("%s cannot say %s; --order-only leaves that out", format, strings.Join(parts, ", "))
}

func (f scheduleFile) marshal(sv *isl.Solver, format string, orderOnly bool) ([]byte, error) {
	switch {
	case f.scop == nil && f.schedule.Tree != nil && format == "tree":
		return []byte(f.schedule.Tree.Format(sv)), nil
	case f.scop == nil:
		return nil, errors.New("the file has only a schedule; name the JSCoP file that it is for with --onto")
	case format == "openscop":
		return openscop.Marshal(sv, f.scop), nil
	case format == "scoplib":
		return openscop.MarshalScopLib(sv, f.scop)
	case format != "tree":
		return jscop.Marshal(f.scop), nil
	}
	if decisions := isltree.Decisions(sv, f.scop); decisions != nil && !orderOnly {
		return nil, errUnsaid("a schedule tree", decisions)
	}
	tree, err := isltree.Of(sv, f.scop)
	if err != nil {
		return nil, err
	}
	return []byte(tree.Format(sv)), nil
}
