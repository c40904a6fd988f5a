package clang

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/term"

	"github.com/jscop/jscop/internal/files"
)

// A Unit is one source file on its way through the compiler.
type Unit struct {
	Source string // as the command line names it
	Output string // the file that the job writes, or "-"
	// Optimizing is set at -O1, -O2 and -O3.
	Optimizing bool
	// Unrolling is set if the source is not IR, and its loops are to be unrolled unless a pragma forbids it.
	Unrolling bool
	IR        []byte
}

// A Build is one clang command line, and what to do in its middle.
type Build struct {
	Clang string
	Args  []string

	// Rewrite returns the IR to go on with, or nil for the one that it was given.
	Rewrite func(Unit) ([]byte, error)
	// Inspect calls Rewrite at every optimization level, with names and source lines in the IR.
	Inspect bool
	// Names keeps the source's names in the IR.
	Names    bool
	Position Position
	// Inputs lists the files beside the source that Rewrite reads, for dependency files.
	Inputs func(source string) []string
	// Libraries returns what a link for the given target needs after the user's arguments.
	Libraries func(triple string) []string
	// Fault is told when clang refuses the rewritten IR. If it returns nil, the original is used.
	Fault func(error) error

	Stdin          io.Reader
	Stdout, Stderr io.Writer
}

// Run does the build and returns clang's exit status. The error is for a failure of ours.
func (b *Build) Run(ctx context.Context) (status int, err error) {
	args := job(Expand(b.Args))
	if args.has("-E", "-M", "-MM", "-fsyntax-only", "-###", "--version", "--help", "-cc1", "-cc1as") &&
		!args.has("-Xclang", "-Xlinker", "-Xpreprocessor", "-Xassembler") {
		return b.plain(ctx)
	}
	dir, err := files.TempDir()
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(dir)

	p, err := b.plan(ctx, dir)
	if err != nil {
		return 0, err
	}
	if b.Libraries != nil && p.usable && slices.ContainsFunc(p.jobs, job.isLink) {
		_, triple, _ := strings.Cut(p.banner, "Target: ")
		triple, _, _ = strings.Cut(triple, "\n")
		linked := *b
		linked.Args, linked.Libraries = slices.Concat(b.Args, b.Libraries(triple)), nil
		return linked.Run(ctx)
	}
	if p.usable && p.jobs == nil && strings.Contains(p.banner, "gcc version") {
		b.notice("%s is not clang, so it runs unchanged", b.Clang)
	}
	if !p.usable || !slices.ContainsFunc(p.jobs, b.wants) {
		return b.plain(ctx)
	}
	if slices.ContainsFunc(args, func(arg string) bool { return strings.HasPrefix(arg, "-MJ") }) {
		// The driver writes that file itself, and only in a real run.
		argv := slices.Concat([]string{b.Clang}, b.Args)
		if _, err := execute(ctx, argv, streams{}); err != nil {
			return 0, err
		}
	}
	if args.has("-v") {
		fmt.Fprint(b.Stderr, p.banner)
	}
	fmt.Fprint(b.Stderr, p.warnings)
	return b.runJobs(ctx, p.jobs, dir, args.has("-v"))
}

func (b *Build) streams() streams { return streams{b.Stdin, b.Stdout, b.Stderr} }

func (b *Build) notice(format string, args ...any) {
	fmt.Fprintf(b.Stderr, "jscop: "+format+"\n", args...)
}

func (b *Build) plain(ctx context.Context) (int, error) {
	status, err := execute(ctx, slices.Concat([]string{b.Clang}, b.Args), b.streams())
	if status == killed {
		status = 1
	}
	return status, err
}

// plan asks the driver for its jobs, with their temporary files in dir.
func (b *Build) plan(ctx context.Context, dir string) (plan, error) {
	argv := []string{b.Clang, "-###"}
	// The driver cannot see our terminal through the pipe.
	if f, ok := b.Stderr.(*os.File); ok && term.IsTerminal(int(f.Fd())) && os.Getenv("TERM") != "dumb" && os.Getenv("NO_COLOR") == "" {
		argv = append(argv, "-fcolor-diagnostics")
	}
	var text bytes.Buffer
	status, err := execute(ctx, append(argv, b.Args...), streams{err: &text}, "TMPDIR="+dir)
	p := parsePlan(text.String())
	p.usable = p.usable && status == 0
	return p, err
}

func (b *Build) wants(j job) bool { return j.generatesCode() && (b.Inspect || optimizing(j)) }

func optimizing(j job) bool { return strings.ContainsAny(j.level(), "123") }

// runJobs goes on after a failure, as the driver does, with the jobs that do not need the lost file.
func (b *Build) runJobs(ctx context.Context, jobs []job, dir string, verbose bool) (int, error) {
	var lost []string
	firstFailure := 0
	for _, j := range jobs {
		output := j.value("-o")
		if slices.ContainsFunc(j, func(arg string) bool { return arg != output && slices.Contains(lost, arg) }) {
			lost = append(lost, output)
			continue
		}
		if verbose {
			fmt.Fprintf(b.Stderr, " %q %s\n", j[0], strings.Join(j[1:], " "))
		}
		var status int
		var err error
		if b.wants(j) {
			status, err = (&compilation{Build: b, job: j, dir: dir}).run(ctx)
		} else {
			status, err = execute(ctx, j, b.streams())
		}
		if (status != 0 || err != nil) && isRegular(output) {
			_ = os.Remove(output) // make would take it for finished
		}
		if err != nil {
			return 0, err
		}
		if status != 0 {
			b.reportFailure(j, status)
			lost, firstFailure = append(lost, output), cmp.Or(firstFailure, max(status, 1))
		}
	}
	return firstFailure, nil
}

// reportFailure says what the driver says of a job that failed.
func (b *Build) reportFailure(j job, status int) {
	tool := "assembler"
	switch {
	case j.isLink():
		tool = "linker"
	case len(j) > 1 && strings.HasPrefix(j[1], "-cc1"):
		if status == 1 {
			return
		}
		tool = "clang frontend"
	}
	cause := fmt.Sprintf("with exit code %d", status)
	if status == killed {
		cause = "due to signal"
	}
	fmt.Fprintf(b.Stderr, "%s: error: %s command failed %s (use -v to see invocation)\n", filepath.Base(b.Clang), tool, cause)
}
