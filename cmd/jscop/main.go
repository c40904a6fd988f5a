// Jscop finds the loop nests in LLVM IR, reorders them for speed, and writes
// every decision to JSCoP files that people can read and edit.
//
// Run "jscop help" for the commands; docs/commands.md is their manual.
// Each command is one file in this directory that calls register.
package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strconv"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/suggest"
)

// An exitStatus ends the program once the command has said all there is to say.
type exitStatus int

func (s exitStatus) Error() string { return "exit status " + strconv.Itoa(int(s)) }

// errNo is for a command whose answer, already printed, is no.
const errNo exitStatus = 1

// A refusal is an error that means "no" (illegal, different) rather than bad input.
type refusal struct{ error }

func (r refusal) Unwrap() error { return r.error }

func main() {
	// A compiler's run is short and most of its garbage dies young, so memory is cheaper than collecting.
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(400)
	}
	os.Exit(run(os.Args))
}

func run(args []string) (status int) {
	defer func() {
		if fault := recover(); fault != nil {
			fmt.Fprintf(os.Stderr, "jscop: internal error: %v\n", fault)
			if strict() {
				debug.PrintStack()
			}
			status = 3
		}
	}()
	args, err := arrange(withCommand(args))
	if err == nil {
		err = newApp().Run(args)
	}
	if err == nil {
		return 0
	}
	if s, ok := errors.AsType[exitStatus](err); ok {
		return int(s)
	}
	printError(err)
	if _, ok := errors.AsType[refusal](err); ok {
		return int(errNo)
	}
	return 2
}

// strict reports whether jscop's own faults must fail the run, as they do in tests.
func strict() bool { return os.Getenv("JSCOP_STRICT") != "" }

// printError prints each of several joined errors on a line of its own.
func printError(err error) {
	switch e := err.(type) { //nolint:errorlint // only the outermost error decides the layout
	case refusal:
		printError(e.error)
		return
	case interface{ Unwrap() []error }:
		if parts := e.Unwrap(); errors.Join(parts...).Error() == err.Error() {
			for _, part := range parts {
				printError(part)
			}
			return
		}
	}
	for line := range strings.SplitSeq("jscop: "+err.Error(), "\n") {
		fmt.Fprintln(os.Stderr, abridged(line))
	}
}

// abridged cuts the middle out of a line that quotes a huge input.
func abridged(line string) string {
	const maxEnd = 1000
	if len(line) <= 3*maxEnd {
		return line
	}
	return strings.ToValidUTF8(line[:maxEnd]+" [...] "+line[len(line)-maxEnd:], "")
}

// withCommand supplies the command that a link's name, or a build system's "jscop COMPILER ...", implies.
func withCommand(args []string) []string {
	switch name := strings.TrimSuffix(filepath.Base(args[0]), ".exe"); {
	case name == "jscop-cc", name == "jscop-c++":
		return slices.Insert(args, 1, strings.TrimPrefix(name, "jscop-"))
	case len(args) > 1 && isCompiler(args[1]):
		return slices.Concat(args[:1], []string{"cc", "--clang", args[1]}, args[2:])
	}
	return args
}

func isCompiler(word string) bool {
	return !strings.HasPrefix(word, "-") && (strings.Contains(word, "clang") || filepath.Base(word) != word)
}

func newApp() *cli.App {
	app := &cli.App{
		Name:     "jscop",
		HelpName: "jscop",
		Usage:    "make loop nests faster, and show every decision",
		UsageText: "jscop COMMAND [options] [FILE...]\n" +
			"jscop help COMMAND",
		Description: "Start with one of:\n\n" +
			"  jscop cc -O3 -march=native -c kernel.c\n" +
			"  jscop opt kernel.ll -o kernel.opt.ll\n\n" +
			"Exit status: 0 done, 1 the answer is no (illegal, different), 2 bad usage or input.",
		Version:        version(),
		OnUsageError:   func(c *cli.Context, err error, _ bool) error { return usageError(c, err) },
		ExitErrHandler: func(*cli.Context, error) {}, // run chooses the status
		Action:         unknownCommand,

		DisableSliceFlagSeparator: true,
	}
	for _, c := range commands {
		app.Commands = append(app.Commands, c.build())
	}
	slices.SortFunc(app.Commands, func(a, b *cli.Command) int { return cmp.Compare(a.Name, b.Name) })
	return app
}

func unknownCommand(c *cli.Context) error {
	if !c.Args().Present() {
		c.App.Writer = c.App.ErrWriter
		return cmp.Or(cli.ShowAppHelp(c), error(exitStatus(2)))
	}
	name := c.Args().First()
	var names []string
	for _, known := range commands {
		names = append(names, known.name)
	}
	return usageError(c, fmt.Errorf("unknown command %q%s", name, suggest.Hint(name, names)))
}

func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
