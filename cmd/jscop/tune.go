package main

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/experiment"
	"github.com/jscop/jscop/internal/files"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
)

func init() {
	register(command{
		name:     "tune",
		group:    groupExperiments,
		summary:  "search for the fastest schedule by running legal ones",
		operands: "IR",
		details: "It starts from the optimizer's schedule, varies fusion, loop order, skews, tiles, unrolling and packing,\n" +
			"and runs each candidate as \"jscop try\" does. The same command again resumes from the log.",
		examples: []string{
			"jscop tune gemm.c --cflags -march=native --param n=1000 --budget 2m -o gemm.0.jscop",
		},
		flags: slices.Concat(rigFlags(), []cli.Flag{
			&cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write the winner to `FILE`", DefaultText: "FUNCTION.N.jscop.tuned", TakesFile: true},
			&cli.BoolFlag{Name: "overwrite", Aliases: []string{"force"}, Usage: "replace that file even if tune did not write it", DisableDefaultText: true},
			&cli.DurationFlag{Name: "budget", Value: time.Minute, Usage: "search for this `TIME`"},
			&cli.StringFlag{Name: "log", Usage: "keep the trials in `FILE`", DefaultText: "the winner's, with .log", TakesFile: true},
			scopFlag(), jsonFlag(), csvFlag(), quietFlag(),
		}, optimizerFlags()),
		run: withCleanUp(runTune),
	})
}

func scopFlag() cli.Flag {
	return &cli.StringFlag{Name: "scop", Usage: "choose the SCoP called `NAME`, as in gemm.0, if there are several"}
}

func chooseSubject(c *cli.Context, subjects []*experiment.Subject) (*experiment.Subject, error) {
	name := c.String("scop")
	i := slices.IndexFunc(subjects, func(s *experiment.Subject) bool { return s.Model.Name == name || name == "" && len(subjects) == 1 })
	if i < 0 {
		return nil, fmt.Errorf("choose one of these SCoPs with --scop: %s", subjectNames(subjects))
	}
	return subjects[i], nil
}

func runTune(ctx context.Context, c *cli.Context) (err error) {
	start := time.Now()
	if c.Duration("budget") <= 0 {
		return usageError(c, errors.New("--budget must be a time such as 90s or 5m"))
	}
	subjects, o, err := readSubjects(c)
	if err != nil {
		return err
	}
	s, err := chooseSubject(c, subjects)
	if err != nil {
		return err
	}
	newRig, err := rigOptions(c, []*experiment.Subject{s})
	if err != nil {
		return err
	}
	output := cmp.Or(c.String("output"), pipeline.FileName(s.Model.Function, filepath.Ext(s.Model.Name)+pipeline.Suffix("tuned")))
	if err := mayReplace(c, output); err != nil {
		return err
	}
	logPath := cmp.Or(c.String("log"), output+".log")
	log, err := experiment.OpenLog(logPath)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, log.Close()) }()
	rig, err := newRig(ctx, s)
	if err != nil {
		return inFile(s.Model.Name, err)
	}
	defer func() { err = errors.Join(err, rig.Close()) }()

	tuner := experiment.Tuner{
		Subject: s, Rig: rig, Optimize: o.Optimize, Log: log, Limit: c.Duration("timeout"), Deadline: start.Add(c.Duration("budget")),
	}
	if !c.Bool("quiet") {
		note(c, "tuning %s for %v", rig.Setting().Title(), c.Duration("budget"))
		tuner.Progress = func(t, best experiment.Trial, logged bool) {
			fmt.Fprintln(c.App.ErrWriter, progressLine(time.Since(start), t, best, logged))
		}
	}
	winner, report, err := tuner.Tune(ctx)
	if ctx.Err() != nil {
		note(c, "interrupted; the same command resumes from %s", logPath)
	}
	if err != nil {
		return inFile(s.Model.Name, err)
	}
	if err := mayReplace(c, output); err != nil {
		return err
	}
	if err := files.Write(output, signed(winner.Scop)); err != nil {
		return err
	}
	note(c, "of %s, %s wins; it is in %s", counted(len(report.Trials), "candidate"), winner.Name, output)
	data, err := formatReports(c, []experiment.Report{report})
	if err == nil {
		_, err = c.App.Writer.Write(data)
	}
	return err
}

func progressLine(elapsed time.Duration, t, best experiment.Trial, logged bool) string {
	when, outcome, remark := fmt.Sprintf("%.0fs", elapsed.Seconds()), experiment.Time(t.Seconds), ""
	if logged {
		when = "log"
	}
	if !t.Verdict.Sound() {
		outcome, remark = string(t.Verdict), ": "+strings.ReplaceAll(t.Detail, "\n", "; ")
	} else if t == best {
		remark = "  (best so far)"
	}
	return fmt.Sprintf("%6s %9s  %s%s", when, outcome, t.Name, remark)
}

// tunedKey holds the fingerprint of a file as tune wrote it, by which a later edit shows.
const tunedKey = "tuned"

func signed(scop *jscop.Scop) []byte {
	scop = scop.Clone()
	extra := jscop.Extra{}
	maps.Copy(extra, scop.Extra)
	delete(extra, tunedKey)
	scop.Extra = extra
	if file, err := jscop.Parse(scop.Name, jscop.Marshal(scop)); err == nil {
		scop = file.Scop // as it will be when it is read
	}
	sum := sha256.Sum256(jscop.Marshal(scop))
	extra[tunedKey], scop.Extra = fmt.Appendf(nil, `"%x"`, sum[:8]), extra
	return jscop.Marshal(scop)
}

// mayReplace allows a file that is not there, or that tune wrote and nobody has changed.
func mayReplace(c *cli.Context, path string) error {
	if path == "-" {
		return usageError(c, errors.New("-o needs a file, since the report goes to standard output"))
	}
	if info, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) || c.Bool("overwrite") || err == nil && !info.Mode().IsRegular() {
		return nil
	}
	data, err := readInput(c, path)
	if err != nil {
		return err
	}
	if file, err := jscop.Parse(path, data); err != nil || !bytes.Equal(signed(file.Scop), data) {
		return fmt.Errorf("%s is there already, and is not as tune left it; name another file with -o, or add --overwrite", path)
	}
	return nil
}
