// Benchmark races jscop against clang and Polly on the kernels in testdata/kernels.
//
//	go run ./internal/benchmark [options] [KERNEL...]
//
// Each kernel is built by every contender, and linked with the same harness, which prints the
// kernel's time and a hash of its results. The programs then run in turns. A machine's speed
// drifts, so each time is divided by that of clang in the same round, and the median counts.
//
// It prints a Markdown table, and fails if jscop's results differ from clang's.
package main

import (
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"flag"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/experiment"
	"github.com/jscop/jscop/internal/files"
)

type options struct {
	dir, jscop, clang, olderClang, cflags, size, cache string
	markdown, svg, results                             string
	threads, runs                                      int
	noPolly, fresh, buildOnly, reportOnly              bool
	kernels                                            []string
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:], os.Stdout, os.Stderr)
	if stop(); err != nil && !errors.Is(err, flag.ErrHelp) {
		fmt.Fprintln(os.Stderr, "benchmark:", err)
		os.Exit(1)
	}
}

func parseOptions(args []string, stderr io.Writer) (o options, err error) {
	userCache, _ := os.UserCacheDir() // without one, the working directory serves
	flags := flag.NewFlagSet("benchmark [options] [KERNEL...]", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&o.dir, "dir", "testdata/kernels", "the `directory` of the kernels and harness.h")
	flags.StringVar(&o.jscop, "jscop", "", "the `program` to measure (default: built from ./cmd/jscop)")
	flags.StringVar(&o.clang, "clang", os.Getenv("JSCOP_CLANG"), "a `clang` with Polly (default: the newest on PATH)")
	flags.StringVar(&o.olderClang, "older-clang", "clang-19", "a `clang` whose Polly races too, or \"\"")
	flags.StringVar(&o.cflags, "cflags", "-O3 -march=native", "`flags` for every contender")
	flags.StringVar(&o.size, "size", "large", "tiny, small or large")
	flags.IntVar(&o.threads, "threads", 1, "with more than 1, jscop and Polly run loops in parallel")
	flags.IntVar(&o.runs, "runs", 5, "the number of rounds")
	flags.BoolVar(&o.noPolly, "no-polly", false, "race against clang alone")
	flags.StringVar(&o.cache, "cache", filepath.Join(userCache, "jscop-benchmark"), "the `directory` for built programs")
	flags.BoolVar(&o.fresh, "fresh", false, "build again what is in the cache, for true compile times")
	flags.BoolVar(&o.buildOnly, "build-only", false, "fill the cache, and time nothing")
	flags.BoolVar(&o.reportOnly, "report-only", false, "measure nothing, and report what -results holds")
	flags.StringVar(&o.results, "results", "", "keep the measurements in this JSON `file`, with those of other kernels that it holds")
	flags.StringVar(&o.markdown, "markdown", "", "write the table to this `file` instead of standard output")
	flags.StringVar(&o.svg, "svg", "", "write a plot to this `file`")
	if err := flags.Parse(args); err != nil {
		return o, err
	}
	switch {
	case !slices.Contains([]string{"tiny", "small", "large"}, o.size):
		return o, fmt.Errorf("-size must be tiny, small or large, not %q", o.size)
	case o.runs < 1 || o.threads < 1:
		return o, errors.New("-runs and -threads must be at least 1")
	case o.reportOnly && o.results == "":
		return o, errors.New("-report-only needs -results")
	}
	o.kernels, err = selectKernels(o.dir, flags.Args())
	return o, err
}

// selectKernels returns the names of the kernels that match the patterns, or of all.
func selectKernels(dir string, patterns []string) (names []string, err error) {
	if len(patterns) == 0 {
		patterns = []string{"*"}
	}
	for _, pattern := range patterns {
		sources, err := fs.Glob(os.DirFS(dir), pattern+".c")
		if err != nil || sources == nil {
			return nil, fmt.Errorf("%s has no kernel %s", dir, pattern)
		}
		for _, source := range sources {
			names = append(names, strings.TrimSuffix(source, ".c"))
		}
	}
	slices.Sort(names)
	return slices.Compact(names), nil
}

func run(ctx context.Context, args []string, stdout, stderr io.Writer) error {
	o, err := parseOptions(args, stderr)
	if err != nil {
		return err
	}
	all := results{Kernels: map[string]row{}}
	if data, err := os.ReadFile(o.results); err == nil {
		if err := json.Unmarshal(data, &all); err != nil {
			return fmt.Errorf("%s: %w", o.results, err)
		}
	} else if o.reportOnly {
		return err
	}
	if !o.reportOnly {
		if err := measure(ctx, o, &all, stderr); err != nil || o.buildOnly {
			return err
		}
	}
	for name := range all.Kernels {
		if o.reportOnly && !slices.Contains(o.kernels, name) {
			delete(all.Kernels, name)
		}
	}
	if o.markdown == "" {
		_, err = io.WriteString(stdout, all.markdown())
	} else {
		err = files.Write(o.markdown, []byte(all.markdown()))
	}
	if err == nil && o.svg != "" {
		err = files.Write(o.svg, []byte(all.plot()))
	}
	return errors.Join(err, all.faults())
}

// measure adds a row to the results for each kernel.
func measure(ctx context.Context, o options, all *results, progress io.Writer) (err error) {
	if o.clang, err = clang.Find(o.clang); err != nil {
		return err
	}
	field, err := newField(ctx, o)
	if err != nil {
		return err
	}
	now := setup{Processor: experiment.Processor(), Compiler: field.version, Flags: o.cflags, Size: o.size, Threads: o.threads}
	if len(all.Kernels) > 0 && all.setup != now {
		return fmt.Errorf("%s holds measurements with %+v, not %+v", o.results, all.setup, now)
	}
	all.setup = now
	for _, kernel := range o.kernels {
		programs, err := field.build(ctx, kernel)
		if err != nil {
			return fmt.Errorf("%s: %w", kernel, err)
		}
		if o.buildOnly {
			fmt.Fprintln(progress, kernel+": built")
			continue
		}
		measured := race(ctx, programs, o)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		all.Kernels[kernel] = measured
		fmt.Fprintf(progress, "%s: %s clang, %s the best rival\n", kernel, ratio(measured.overClang()), ratio(measured.overRivals()))
		if o.results != "" {
			data, _ := json.Marshal(all, json.Deterministic(true), jsontext.WithIndent(" "), jsontext.AllowInvalidUTF8(true)) // plain data
			if err := files.Write(o.results, data); err != nil {
				return err
			}
		}
	}
	return nil
}
