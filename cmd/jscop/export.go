package main

import (
	"fmt"
	"os"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/pipeline"
)

func init() {
	register(command{
		name:     "export",
		group:    groupFiles,
		summary:  "write each SCoP of a module to FUNCTION.N.jscop",
		operands: "IR",
		details: "Each file holds a SCoP with its original schedule, ready to be edited. The names of the files\n" +
			"are printed. A file that exists with other contents is kept, and the exit status is 1.",
		examples: []string{"jscop export kernel.ll -d schedules"},
		flags:    slices.Concat([]cli.Flag{directoryFlag(), overwriteFlag()}, moduleFlags(), extractFlags()),
		run:      runExport,
	})
}

func directoryFlag() cli.Flag {
	return &cli.StringFlag{Name: "dir", Aliases: []string{"d"}, Value: ".", Usage: "the `DIR` of the JSCoP files", TakesFile: true}
}

func runExport(c *cli.Context) error {
	o, err := pipelineOptions(c)
	if err != nil {
		return err
	}
	o.Export, o.StopAfter = true, pipeline.PassExport
	result, err := process(c, o)
	if err != nil {
		return err
	}
	written, kept, err := writeExports(c, result, c.String("dir"))
	if err != nil {
		return err
	}
	for _, path := range written {
		fmt.Fprintln(c.App.Writer, path)
	}
	for _, path := range kept {
		note(c, keptFormat, path)
	}
	if kept != nil {
		return errNo
	}
	if written == nil {
		note(c, "no SCoP in %s; \"jscop detect\" says why", result.Module.Name)
		return os.MkdirAll(c.String("dir"), 0o777) // for the import that follows
	}
	return nil
}
