package main

import (
	"bytes"
	"slices"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/pipeline"
)

func init() {
	register(command{
		name:     "detect",
		group:    groupCompile,
		summary:  "list the SCoPs, and say why each other loop is not in one",
		operands: "IR",
		details:  "Source lines need IR made with -g or -Rpass=jscop, or a .c or .cpp file.",
		examples: []string{"jscop detect kernel.c", "jscop detect kernel.ll --json"},
		flags:    slices.Concat([]cli.Flag{outputFlag(), jsonFlag()}, moduleFlags(), extractFlags()),
		run:      runDetect,
	})
}

func runDetect(c *cli.Context) error {
	o, err := pipelineOptions(c)
	if err != nil {
		return err
	}
	o.StopAfter = pipeline.PassDetect
	result, err := process(c, o)
	if err != nil {
		return err
	}
	if c.Bool("json") {
		return writeJSON(c, detectionReport(result))
	}
	var text bytes.Buffer
	if printDetection(&text, result); text.Len() == 0 {
		note(c, "no loops in %s", result.Module.Name)
	}
	return writeOutput(c, text.Bytes())
}
