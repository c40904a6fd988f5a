package main

import (
	"cmp"
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/polly"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/pipeline"
)

func init() {
	for _, language := range []struct{ command, compiler, variable, source string }{
		{"cc", "clang", "CC", "kernel.c"},
		{"c++", "clang++", "CXX", "kernel.cpp"},
	} {
		register(command{
			name:     language.command,
			group:    groupCompile,
			summary:  "stand in for " + language.compiler + ", with loop nests optimized",
			operands: "[CLANG-ARGUMENT...]",
			details: "Takes whatever clang takes, and optimizes at -O1, -O2 and -O3. The options below may stand anywhere\n" +
				"among clang's, or in the environment variable JSCOP_FLAGS. Polly's -mllvm -polly... flags are translated.\n" +
				"-Rpass=jscop reports the loops that were optimized, and -Rpass-missed=jscop the others.",
			examples: []string{
				fmt.Sprintf("jscop %s -O3 -march=native -c %s", language.command, language.source),
				fmt.Sprintf("make %s='jscop %s --parallel'", language.variable, language.command),
			},
			flags: slices.Concat([]cli.Flag{
				clangFlag(),
				choiceFlag("position", "`WHERE` among LLVM's passes to take the IR",
					string(clang.Early), string(clang.AfterLoopOpt), string(clang.BeforeVectorizer)),
				switchFlag("report", "list the SCoPs and the other loops on standard error"),
			}, pipelineFlags()),
			separate: separateFromClang,
			run:      runCompiler,
		})
	}
}

// separateFromClang finds our options in JSCOP_FLAGS, among Polly's, and among clang's, in rising precedence.
func separateFromClang(flags []cli.Flag, args []string) (options, operands []string, err error) {
	if len(args) == 1 && (args[0] == "--help" || args[0] == "-h") {
		return nil, nil, flag.ErrHelp
	}
	options, stray, err := separateOptions(flags, clang.Split(os.Getenv("JSCOP_FLAGS")))
	if err == nil && stray != nil {
		err = fmt.Errorf("%q is not an option", stray[0])
	}
	if err != nil {
		return nil, nil, fmt.Errorf("JSCOP_FLAGS: %s", err.Error())
	}
	translated := polly.Translate(clang.Expand(args))
	for _, notice := range translated.Notices {
		fmt.Fprintln(os.Stderr, "jscop:", notice)
	}
	own, operands, err := pickOptions(flags, translated.Rest)
	if err != nil {
		return nil, nil, err
	}
	// Response files that hold nothing of ours stay files: they may be too long for a command line.
	if _, unexpanded, err := pickOptions(flags, args); err == nil && slices.Equal(clang.Expand(unexpanded), operands) {
		operands = unexpanded
	}
	return slices.Concat(options, translated.Options, own), operands, nil
}

func pickOptions(flags []cli.Flag, args []string) (options, others []string, err error) {
	for len(args) > 0 {
		word, n := args[0], 0
		if strings.HasPrefix(word, "--") && !namesTriple(word) {
			if n, err = optionLength(flags, args); err != nil {
				return nil, nil, err
			}
		}
		if n > 0 {
			options = append(options, args[:n]...)
		} else {
			if n = 1; strings.HasPrefix(word, "-X") || word == "-mllvm" {
				n = min(2, len(args)) // the next word is for another tool
			}
			others = append(others, args[:n]...)
		}
		args = args[n:]
	}
	return options, others, nil
}

// namesTriple tells clang's --target=TRIPLE from our --target=CPU.
func namesTriple(word string) bool {
	value, ok := strings.CutPrefix(word, "--target=")
	_, ours := plainTargets[value]
	return ok && !ours && value != "native" && filepath.Ext(value) != ".json"
}

// An interruptError is a signal that ended the build.
type interruptError struct{ signal syscall.Signal }

func (i interruptError) Error() string { return i.signal.String() }

// interruptible returns a context that a signal cancels, so that temporary files can be removed.
func interruptible() context.Context {
	ctx, cancel := context.WithCancelCause(context.Background())
	signals := make(chan os.Signal, 1)
	for _, s := range []os.Signal{syscall.SIGINT, syscall.SIGTERM, syscall.SIGHUP, syscall.SIGPIPE} {
		if !signal.Ignored(s) { // as under nohup
			signal.Notify(signals, s)
		}
	}
	go func() { cancel(interruptError{(<-signals).(syscall.Signal)}) }()
	return ctx
}

func runCompiler(c *cli.Context) error {
	compiler, err := findClang(c)
	if err != nil {
		return err
	}
	o, err := pipelineOptions(c)
	if err != nil {
		return err
	}
	args := clang.Expand(c.Args().Slice())
	d := &driver{c: c, options: o, remarks: remarksWanted(args)}
	looking := o.Export || o.Pictures.Before || c.Bool("report") || c.Bool("detect-only")
	if looking && !asksForCode(c) {
		d.options.StopAfter = cmp.Or(earlyStop(o.StopAfter), pipeline.PassExport)
	}
	build := clang.Build{
		Clang: compiler, Args: c.Args().Slice(), Position: clang.Position(c.String("position")),
		Inspect: looking || o.Pictures.After || o.Trees || o.DumpBefore || o.DumpAfter || c.Bool("explain") || d.remarks != remarks{},
		Names:   c.IsSet("import") || o.Apply.TraceGuards,
		Rewrite: d.rewrite, Fault: d.fault,
		Stdin: c.App.Reader, Stdout: c.App.Writer, Stderr: c.App.ErrWriter,
	}
	if c.Command.Name == "c++" {
		build.Args = slices.Insert(build.Args, 0, "--driver-mode=g++")
	}
	if c.IsSet("import") {
		d.store = store{c.String("import"), o.Postfix}
		if _, err := os.Stat(d.store.dir); err != nil && c.String("export") != d.store.dir {
			return fmt.Errorf("cannot import from %s: %w", d.store.dir, errors.Unwrap(err))
		}
		build.Inputs = d.store.inputs
	}
	if !bringsOpenMP(args) {
		build.Libraries = d.libraries
	}
	status, err := build.Run(interruptible())
	if i, ok := errors.AsType[interruptError](err); ok {
		return exitStatus(128 + int(i.signal))
	}
	if err != nil {
		return err
	}
	if status != 0 {
		return exitStatus(status)
	}
	return d.informCache(compiler, args)
}

// asksForCode reports whether an option speaks of new code. Without one, diagnostics change nothing.
func asksForCode(c *cli.Context) bool {
	names := []string{"codegen", "import", "print-ast", "dot-after", "dump-after", "dump-after-file"}
	for _, f := range slices.Concat(optimizerFlags(), codeFlags()) {
		names = append(names, f.Names()[0])
	}
	return slices.ContainsFunc(names, c.IsSet)
}

// earlyStop returns a pass if it comes before the export, and otherwise "".
func earlyStop(pass pipeline.Pass) pipeline.Pass {
	if passes := pipeline.Passes(); slices.Index(passes, pass) < slices.Index(passes, pipeline.PassExport) {
		return pass
	}
	return ""
}

// A driver does our part of one compiler command.
type driver struct {
	c       *cli.Context
	options pipeline.Options
	store   store // of the imports
	remarks remarks
}

func (d *driver) rewrite(u clang.Unit) ([]byte, error) {
	m, err := ir.Parse(displayName(u.Source), u.IR)
	if err != nil {
		return nil, d.fault(err)
	}
	o := d.options
	o.Extract.Unrolling = u.Unrolling
	o.RespectLevel, o.KeepCode = true, o.KeepCode || !u.Optimizing
	if o.Imports, err = d.store.read(u.Source); err != nil {
		return nil, err
	}
	result, err := runPipeline(m, o)
	if err != nil {
		return nil, err
	}
	printWarnings(d.c, result)
	if d.c.Bool("report") || d.c.Bool("detect-only") {
		printDetection(d.c.App.ErrWriter, result)
	}
	if d.c.Bool("explain") {
		printDecisions(d.c, result)
	}
	d.remarks.print(d.c.App.ErrWriter, result)
	if err := deliver(d.c, result, u.Source, store{dir: d.c.String("export")}.folder(u.Source)); err != nil || !result.Changed {
		return nil, err
	}
	return m.Bytes(), nil
}

// fault lets the build go on after a defect of ours.
func (d *driver) fault(err error) error {
	if d.options.Strict {
		return err
	}
	note(d.c, "internal error: %v; the original code is kept", err)
	return nil
}

func bringsOpenMP(args []string) bool {
	return slices.ContainsFunc(args, func(arg string) bool {
		return strings.HasPrefix(arg, "-fopenmp=") ||
			slices.Contains([]string{"-fopenmp", "-lgomp", "-lomp", "-liomp5", "-nostdlib", "-nodefaultlibs", "-r"}, arg)
	})
}

// libraries returns the OpenMP runtime, if the code may call it.
func (d *driver) libraries(triple string) []string {
	if !d.options.Optimize.Parallel && !d.store.hasParallelLoops() {
		return nil
	}
	return []string{clang.OpenMP(triple)}
}
