package main

import (
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/pipeline"
)

func init() {
	register(command{
		name:     "import",
		group:    groupFiles,
		summary:  "check edited JSCoP files against a module, and generate exactly what they say",
		operands: "IR",
		details: "A SCoP without a file stays as it is. An edit that would change results is refused, with exit\n" +
			"status 1 and two statement instances that show why. A file for code that has since changed is an error.",
		examples: []string{
			"jscop import kernel.ll -d schedules -o kernel.opt.ll",
			"jscop import kernel.ll --postfix tiled -o kernel.tiled.ll",
		},
		flags: slices.Concat([]cli.Flag{directoryFlag(), outputFlag(), quietFlag()}, moduleFlags(), extractFlags(), importFlags(), codeFlags()),
		run:   runImport,
	})
}

func runImport(c *cli.Context) error {
	o, err := pipelineOptions(c)
	if err != nil {
		return err
	}
	o.ImportedOnly = true
	if o.Imports, err = readImports(c.String("dir"), o.Postfix); err != nil {
		return err
	}
	result, err := process(c, o)
	if err != nil {
		return err
	}
	if o.Imports == nil {
		note(c, "warning: no *%s file in %s, so nothing changes", pipeline.Suffix(o.Postfix), c.String("dir"))
	}
	if !c.Bool("quiet") {
		printDecisions(c, result)
	}
	return writeModule(c, result)
}
