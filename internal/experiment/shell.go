package experiment

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/jscop/jscop/internal/files"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
)

// Commands are the user's own ways to build and to run a program, for the shell. They find the schedule in
// the environment: $JSCOP_IR is the module with it applied, and $JSCOP_FLAGS makes "jscop cc" apply it.
type Commands struct {
	Build string // may be empty
	Run   string
}

// A shell is the rig of the user's commands.
type shell struct {
	subject  *Subject
	commands Commands
	dir      string
	built    *script  // the one that the last build was for
	expected []string // what the original prints
	warning  string
	lap      time.Duration
}

// NewShell returns a rig that runs the user's commands. It runs them twice on the original, to learn its output.
func NewShell(ctx context.Context, s *Subject, commands Commands) (Rig, error) {
	dir, err := os.MkdirTemp("", "jscop-try-")
	if err != nil {
		return nil, err
	}
	sh := &shell{subject: s, commands: commands, dir: dir}
	original, again := &script{shell: sh, scop: s.Original()}, []string(nil)
	if err = original.prepare(ctx); err == nil {
		_, sh.expected, err = original.start(ctx)
	}
	if err == nil {
		begin := time.Now()
		_, again, err = original.start(ctx)
		sh.lap = time.Since(begin)
	}
	switch {
	case err != nil:
		return nil, errors.Join(fmt.Errorf("with the original loops: %w", err), sh.Close())
	case !slices.Equal(again, sh.expected):
		sh.expected, sh.warning = nil, "results are not compared: the original prints something else on each run"
	case sh.expected == nil:
		sh.warning = "results are not compared: the program prints none"
	}
	return sh, nil
}

func (sh *shell) Setting() Setting {
	return Setting{Scop: sh.subject.Model.Name, Command: sh.commands.Run, Warning: sh.warning, lap: sh.lap}
}

func (sh *shell) Close() error { return os.RemoveAll(sh.dir) }

func (sh *shell) Build(ctx context.Context, scop *jscop.Scop) (Program, error) {
	s := &script{shell: sh, scop: scop}
	return s, s.prepare(ctx)
}

type script struct {
	*shell
	scop *jscop.Scop
}

// prepare makes the user's program the one of this schedule. All schedules share its files.
func (s *script) prepare(ctx context.Context) error {
	if s.built == s {
		return nil
	}
	s.built = nil
	subject := s.subject
	name := pipeline.FileName(subject.function, filepath.Ext(subject.Model.Name)+pipeline.Suffix(""))
	file := pipeline.File{Path: filepath.Join(s.dir, name), Data: jscop.Marshal(s.scop)}
	m, err := ir.Parse(subject.module, subject.text)
	if err != nil {
		return err
	}
	o := subject.options
	o.Imports, o.ImportedOnly = []pipeline.File{file}, true
	if _, err := pipeline.Run(m, o); err != nil {
		return err
	}
	if err := errors.Join(files.Write(file.Path, file.Data), files.Write(s.module(), []byte(m.String()))); err != nil {
		return err
	}
	if s.commands.Build != "" {
		if _, _, err := s.execute(ctx, s.commands.Build); err != nil {
			return fmt.Errorf("--build: %w", err)
		}
	}
	s.built = s
	return nil
}

func (sh *shell) module() string { return filepath.Join(sh.dir, "module.ll") }

func (sh *shell) execute(ctx context.Context, command string) (stdout, stderr []byte, err error) {
	flags := os.Getenv("JSCOP_FLAGS") + " --trace-guards --import " + strconv.Quote(sh.dir)
	if sh.subject.options.Unchecked {
		flags += " --unchecked"
	}
	return execute(ctx, []string{"JSCOP_IR=" + sh.module(), "JSCOP_FLAGS=" + strings.TrimSpace(flags)}, "sh", "-c", command)
}

// ownTime is the line with which a program reports the time that matters.
var ownTime = regexp.MustCompile(`^\s*seconds\s*[:=]\s*(\d*\.?\d+(?:[eE][-+]?\d+)?)\s*$`)

func (s *script) start(ctx context.Context) (sample Sample, output []string, err error) {
	begin := time.Now()
	stdout, stderr, err := s.execute(ctx, s.commands.Run)
	sample = Sample{Seconds: time.Since(begin).Seconds(), Fallback: fallback(s.scop, stderr)}
	for line := range strings.Lines(string(stdout)) {
		if match := ownTime.FindStringSubmatch(line); match != nil {
			sample.Seconds, _ = strconv.ParseFloat(match[1], 64) // the pattern allows only numbers
			sample.Seconds = min(max(sample.Seconds, 1e-9), 1e9)
		} else {
			output = append(output, strings.TrimRight(line, "\r\n"))
		}
	}
	return sample, output, err
}

func (s *script) run(ctx context.Context, _ bool) (Sample, error) {
	sample, output, err := s.start(ctx)
	if err != nil || s.expected == nil || slices.Equal(output, s.expected) {
		return sample, err
	}
	line := 0
	for line < min(len(output), len(s.expected)) && output[line] == s.expected[line] {
		line++
	}
	at := func(lines []string) string {
		if line == len(lines) {
			return "missing"
		}
		return fmt.Sprintf("%.100q", lines[line])
	}
	sample.Difference = fmt.Sprintf("line %d of the output is %s, but %s in the original", line+1, at(output), at(s.expected))
	return sample, nil
}
