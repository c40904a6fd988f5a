package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/pipeline"
)

func init() {
	register(command{
		name:     "opt",
		group:    groupCompile,
		summary:  "optimize the loop nests in a module of LLVM IR",
		operands: "IR",
		details: "Finds the SCoPs, schedules them and writes the module with their new code. It says on standard\n" +
			"error what it did with each. The result is that of export, schedule and import.\n" +
			"IR is a .ll file or - for standard input; with clang installed, also a .bc, .c or .cpp file.",
		examples: []string{
			"jscop opt kernel.ll -o kernel.opt.ll",
			"jscop opt kernel.c --cflags -march=native --parallel --explain -o kernel.ll",
		},
		flags: slices.Concat([]cli.Flag{outputFlag(), quietFlag()}, moduleFlags(), pipelineFlags(),
			inCategory("Looking inside", switchFlag("canonicalize-only", "stop after canonicalization, and write its result"))),
		run: runOpt,
	})
}

func quietFlag() cli.Flag {
	return &cli.BoolFlag{Name: "quiet", Aliases: []string{"q"}, Usage: "do not say what was done", DisableDefaultText: true}
}

func runOpt(c *cli.Context) error {
	o, err := pipelineOptions(c)
	if err != nil {
		return err
	}
	if c.IsSet("import") {
		if o.Imports, err = readImports(c.String("import"), o.Postfix); err != nil {
			return err
		}
	}
	result, err := process(c, o)
	if err != nil {
		return err
	}
	switch {
	case c.Bool("quiet") || o.StopAfter == pipeline.PassCanonicalize:
	case c.Bool("detect-only") || o.StopAfter == pipeline.PassDetect:
		printDetection(c.App.ErrWriter, result)
	case !hasScops(result):
		note(c, "no SCoP in %s; \"jscop detect\" says why", result.Module.Name)
	default:
		printDecisions(c, result)
	}
	if err := deliver(c, result, c.Args().First(), c.String("export")); err != nil {
		return err
	}
	return writeModule(c, result)
}

// process takes the first operand through the pipeline.
func process(c *cli.Context, o pipeline.Options) (*pipeline.Result, error) {
	m, err := readModule(c)
	if err != nil {
		return nil, err
	}
	result, err := runPipeline(m, o)
	if err == nil {
		printWarnings(c, result)
	}
	return result, err
}

func hasScops(result *pipeline.Result) bool {
	return slices.ContainsFunc(result.Functions, func(f *pipeline.Function) bool { return len(f.Scops) > 0 })
}

func writeModule(c *cli.Context, result *pipeline.Result) error {
	return writeOutput(c, result.Module.Bytes())
}
