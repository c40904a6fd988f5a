package main

import (
	"cmp"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/experiment"
	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/internal/show"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/diff"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched/optimize"
)

func init() {
	register(command{
		name:     "show",
		group:    groupExperiments,
		summary:  "write an HTML page with a schedule's loops, and its iteration space in motion",
		operands: "FILE",
		details: "FILE is JSCoP, legal or not, or OpenScop or ScopLib. Given C or IR, it shows what the optimizer does.\n" +
			"The page is one file, and uses no network.",
		examples: []string{
			"jscop show tiled.jscop -o tiled.html",
			"jscop show gemm.c --cflags -march=native -o gemm.html",
		},
		flags: slices.Concat([]cli.Flag{
			outputFlag(), scopFlag(), originalFlag(),
			paramFlag("start the picture with a size, as in `n=12`"),
			&cli.StringFlag{Name: "source", Usage: "take the source's lines from `FILE`", DefaultText: "the SCoP's location", TakesFile: true},
			&cli.StringSliceFlag{Name: "results", Usage: "add the `FILE` that try or tune wrote with --json", TakesFile: true},
		}, moduleFlags(), extractFlags(), optimizerFlags()),
		run: runShow,
	})
}

func runShow(c *cli.Context) error {
	read := readDecided
	if extension := filepath.Ext(c.Args().First()); extension == ".ll" || slices.Contains(sourceExtensions, extension) {
		read = readAndSchedule
	}
	scop, report, err := read(c)
	if err != nil {
		return err
	}
	o := show.Options{Report: report}
	if o.Sizes, err = readSizes(c, scop); err != nil {
		return err
	}
	if o.Source, err = readSource(c, scop); err != nil {
		return err
	}
	for _, path := range c.StringSlice("results") {
		reports, err := readResults(c, path, scop.Name)
		if err != nil {
			return err
		}
		o.Results = append(o.Results, reports...)
	}
	page, err := show.Page(scop, o)
	if err != nil {
		return err
	}
	return writeOutput(c, page)
}

func readAndSchedule(c *cli.Context) (*jscop.Scop, optimize.Report, error) {
	subjects, o, err := readSubjects(c)
	if err != nil {
		return nil, optimize.Report{}, err
	}
	s, err := chooseSubject(c, subjects)
	if err != nil {
		return nil, optimize.Report{}, err
	}
	return pipeline.Schedule(s.Model, o.Optimize)
}

// readDecided reads a file, and finds the optimizer's reasons if the file is the optimizer's work.
func readDecided(c *cli.Context) (scop *jscop.Scop, report optimize.Report, err error) {
	options, err := optimizerOptions(c)
	if err != nil {
		return nil, report, err
	}
	err = isl.Solve(fileBudget, func(sv *isl.Solver) (err error) {
		scop, err = readEdited(c, sv)
		return err
	})
	if err != nil {
		return nil, report, err
	}
	// The reasons are an extra: a file that the optimizer cannot handle is shown without them.
	_ = isl.Solve(fileBudget, func(sv *isl.Solver) error {
		ours, reasons, err := pipeline.Schedule(show.Unedited(sv, scop), options)
		if err == nil && diff.Scops(sv, ours, scop, diff.Options{}) == nil {
			report = reasons
		}
		return err
	})
	return scop, report, nil
}

func readEdited(c *cli.Context, sv *isl.Solver) (*jscop.Scop, error) {
	if c.IsSet("original") {
		edited, editedErr := readScop(c, c.Args().First())
		original, originalErr := readScop(c, c.String("original"))
		if err := errors.Join(editedErr, originalErr); err != nil {
			return nil, err
		}
		return overOriginal(sv, edited, original)
	}
	f, err := readScheduleFile(c, sv, c.Args().First())
	if err == nil && f.scop == nil {
		err = fmt.Errorf("%s has only a schedule; lay it over a JSCoP file with \"jscop convert --onto\"", f.name)
	}
	return f.scop, err
}

// readSource returns the source, or nil if nobody has named one that is there.
func readSource(c *cli.Context, scop *jscop.Scop) ([]byte, error) {
	if c.IsSet("source") {
		return readInput(c, c.String("source"))
	}
	const largest = 16 << 20
	path, _, _ := show.Locate(scop.Location)
	for _, path := range []string{path, filepath.Join(filepath.Dir(c.Args().First()), filepath.Base(path))} {
		if info, err := os.Stat(path); err == nil && info.Mode().IsRegular() && info.Size() <= largest {
			return readInput(c, path)
		}
	}
	return nil, nil
}

func readResults(c *cli.Context, path, scop string) ([]experiment.Report, error) {
	data, err := readInput(c, path)
	if err != nil {
		return nil, err
	}
	var reports []experiment.Report
	if err := json.Unmarshal(plaintext.Decode(data), &reports); err != nil {
		return nil, fmt.Errorf("%s is not what try or tune prints with --json: %w", displayName(path), err)
	}
	if reports = slices.DeleteFunc(reports, func(r experiment.Report) bool { return r.Scop != scop }); len(reports) == 0 {
		return nil, fmt.Errorf("%s has no results for %s", displayName(path), cmp.Or(scop, "this SCoP"))
	}
	return reports, nil
}
