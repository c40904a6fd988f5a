package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/pipeline"
)

// extractFlags are the options of the passes up to the model, which every command that reads IR has.
func extractFlags() []cli.Flag {
	return inCategory("Finding SCoPs",
		&cli.StringSliceFlag{Name: "only-func", Usage: "work only on functions whose names match `REGEXP`"},
		&cli.StringSliceFlag{Name: "ignore-func", Usage: "leave alone the functions whose names match `REGEXP`"},
		&cli.StringSliceFlag{Name: "debug-func", Usage: "let calls to `NAME`, such as printf, stay in a SCoP and move with their statement"},
		targetFlag(),
	)
}

// importFlags are the options for applying files, apart from where those are.
func importFlags() []cli.Flag {
	return inCategory("JSCoP files",
		&cli.StringFlag{Name: "postfix", Usage: "import FUNCTION.N.jscop.`P` instead of FUNCTION.N.jscop"},
		switchFlag("unchecked", "import edits that change results too, and say which"),
	)
}

func overwriteFlag() cli.Flag {
	return &cli.BoolFlag{Name: "overwrite", Aliases: []string{"force"}, Usage: "let the export replace files that differ", DisableDefaultText: true}
}

// codeFlags are the options of code generation.
func codeFlags() []cli.Flag {
	return inCategory("Code generation",
		choiceFlag("vectorizer", "`HOW` to emit vector loops", "polly", "unroll-only", "bb", "none"),
		styleFlag(),
		switchFlag("trace-guards", "make the program say on standard error whether it ran new code or the fallback"),
	)
}

// pipelineFlags are all the options that opt and cc share.
func pipelineFlags() []cli.Flag {
	var passes []string
	for _, pass := range pipeline.Passes() {
		passes = append(passes, string(pass))
	}
	stopAfter := choiceFlag("stop-after", "the last `PASS` to run", passes...)
	stopAfter.Value = ""
	return slices.Concat(extractFlags(), optimizerFlags(), importFlags(), codeFlags(),
		inCategory("JSCoP files",
			&cli.StringFlag{Name: "export", Usage: "write each SCoP to a file under `DIR`", TakesFile: true},
			&cli.StringFlag{Name: "import", Usage: "apply the files under `DIR`; SCoPs without one go to the optimizer", TakesFile: true},
			overwriteFlag(),
		),
		inCategory("Code generation",
			choiceFlag("codegen", "`WHAT` to generate; ast only prints the loops", "full", "ast", "none"),
		),
		inCategory("Looking inside",
			stopAfter,
			switchFlag("detect-only", "stop after detection, and list what was found"),
			switchFlag("print-ast", "print the new loops as C on standard error"),
			switchFlag("dump-before", "write the IR that jscop gets to NAME-before.ll"),
			switchFlag("dump-after", "write the IR that jscop makes to NAME-after.ll"),
			&cli.StringFlag{Name: "dump-before-file", Usage: "write the IR that jscop gets to `FILE`", TakesFile: true},
			&cli.StringFlag{Name: "dump-after-file", Usage: "write the IR that jscop makes to `FILE`", TakesFile: true},
			switchFlag("dot", "draw each function, with its SCoPs, in scops.FUNCTION.dot"),
			switchFlag("dot-only", "the same without instructions, in scopsonly.FUNCTION.dot"),
			switchFlag("dot-after", "draw each function after code generation, in scops.FUNCTION.after.dot"),
			viewFlag(),
			switchFlag("time-passes", "print the time that each pass took"),
		),
	)
}

// pipelineOptions reads those of pipelineFlags that the command has.
func pipelineOptions(c *cli.Context) (o pipeline.Options, err error) {
	o = pipeline.Options{
		Postfix:    c.String("postfix"),
		Unchecked:  c.Bool("unchecked"),
		Reschedule: c.IsSet("optimizer") || c.IsSet("optimizer-cmd"),
		StopAfter:  pipeline.Pass(c.String("stop-after")),
		DumpBefore: c.Bool("dump-before") || c.IsSet("dump-before-file"),
		DumpAfter:  c.Bool("dump-after") || c.IsSet("dump-after-file"),
		Export:     c.IsSet("export"),
		Trees:      c.Bool("print-ast") || c.String("codegen") == "ast",
		KeepCode:   c.String("codegen") == "ast" || c.String("codegen") == "none",
		Pictures: pipeline.Pictures{
			Before: c.Bool("dot") || c.Bool("dot-only") || c.Bool("view") && !c.Bool("dot-after"),
			After:  c.Bool("dot-after"), NamesOnly: c.Bool("dot-only"),
		},
		Strict: strict(),
	}
	switch {
	case c.Bool("canonicalize-only"):
		o.StopAfter = pipeline.PassCanonicalize
	case c.Bool("detect-only"):
		o.StopAfter = pipeline.PassPictures
	}
	o.Extract.DebugFunctions = c.StringSlice("debug-func")
	o.Apply.TraceGuards, o.Apply.Vectorizer = c.Bool("trace-guards"), c.String("vectorizer")
	o.Apply.Style = ast.Style(c.String("ast-style"))
	if o.Only, err = anyOf(c, "only-func"); err != nil {
		return o, err
	}
	if o.Ignore, err = anyOf(c, "ignore-func"); err != nil {
		return o, err
	}
	if o.Optimize, err = optimizerOptions(c); err != nil {
		return o, err
	}
	o.Extract.Target, err = readTarget(c)
	return o, err
}

// anyOf joins the patterns given to an option. It returns nil if there are none.
func anyOf(c *cli.Context, option string) (*regexp.Regexp, error) {
	var patterns []string
	for _, pattern := range c.StringSlice(option) {
		if _, err := regexp.Compile(pattern); err != nil {
			return nil, usageError(c, fmt.Errorf("--%s: %w", option, err))
		}
		patterns = append(patterns, "(?:"+pattern+")")
	}
	if patterns == nil {
		return nil, nil
	}
	return regexp.Compile(strings.Join(patterns, "|"))
}
