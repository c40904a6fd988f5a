package main

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/pkg/browser"
	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/files"
	"github.com/jscop/jscop/pipeline"
)

func init() {
	register(command{
		name:     "dot",
		group:    groupCompile,
		summary:  "draw the control-flow graph of each function with loops, for Graphviz",
		operands: "IR",
		details:  "SCoPs are green, new code is blue, and each loop outside a SCoP is red, with the reason.",
		examples: []string{"jscop dot kernel.c --view", "jscop dot kernel.ll --only-func gemm --names-only --after | dot -Tsvg > gemm.svg"},
		flags: slices.Concat([]cli.Flag{
			outputFlag(), viewFlag(),
			switchFlag("names-only", "show the names of blocks without their instructions"),
			switchFlag("after", "show the graph after code generation"),
		}, moduleFlags(), extractFlags(), optimizerFlags()),
		run: runDot,
	})
}

func viewFlag() cli.Flag { return switchFlag("view", "open the pictures, with Graphviz and a browser") }

func runDot(c *cli.Context) error {
	o, err := pipelineOptions(c)
	if err != nil {
		return err
	}
	o.Pictures = pipeline.Pictures{Before: !c.Bool("after"), After: c.Bool("after"), NamesOnly: c.Bool("names-only")}
	if o.Pictures.Before {
		o.StopAfter = pipeline.PassPictures
	}
	result, err := process(c, o)
	if err != nil {
		return err
	}
	if result.Artifacts == nil {
		note(c, "no loops in %s", result.Module.Name)
	}
	var text []byte
	for _, a := range result.Artifacts {
		if text = append(text, a.Data...); c.Bool("view") {
			if err := view(c, a); err != nil {
				return err
			}
		}
	}
	if c.Bool("view") && !c.IsSet("output") {
		return nil
	}
	return writeOutput(c, text)
}

// view renders a picture and opens it. The file stays, since a browser reads it after we are gone.
func view(c *cli.Context, picture pipeline.Artifact) error {
	graphviz, err := exec.LookPath("dot")
	if err != nil {
		return errors.New("--view needs Graphviz's dot on PATH: install it (apt install graphviz, or from graphviz.org)")
	}
	svg, err := clang.Output(c.Context, picture.Data, graphviz, "-Tsvg")
	if err != nil {
		return err
	}
	dir, err := files.TempDir()
	if err != nil {
		return err
	}
	path := filepath.Join(dir, strings.TrimSuffix(picture.Name, ".dot")+".svg")
	if err := os.WriteFile(path, svg, 0o600); err != nil {
		return err
	}
	if err := browser.OpenFile(path); err != nil {
		note(c, "the picture is in %s, but no browser opened it: %v", path, err)
	}
	return nil
}
