package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/files"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/pipeline"
)

// runPipeline is pipeline.Run with the right exit status for an illegal edit.
func runPipeline(m *ir.Module, o pipeline.Options) (*pipeline.Result, error) {
	result, err := pipeline.Run(m, o)
	if _, ok := errors.AsType[*pipeline.IllegalError](err); ok {
		return nil, refusal{err}
	}
	return result, err
}

// readImports returns the JSCoP files in a directory.
func readImports(dir, postfix string) ([]pipeline.File, error) {
	entries, err := os.ReadDir(dir)
	if err != nil {
		return nil, fmt.Errorf("cannot import from %s: %w", dir, files.Cause(err))
	}
	var imports []pipeline.File
	for _, entry := range entries {
		// Editors and macOS leave hidden companions beside a file.
		if name := entry.Name(); strings.HasSuffix(name, pipeline.Suffix(postfix)) && name[0] != '.' && !entry.IsDir() {
			f := pipeline.File{Path: filepath.Join(dir, name)}
			if f.Data, err = os.ReadFile(f.Path); err != nil {
				return nil, fmt.Errorf("cannot read %s: %w", f.Path, files.Cause(err))
			}
			imports = append(imports, f)
		}
	}
	return imports, nil
}

// writeExports writes the exported files, and returns their paths. It leaves out, and
// lists as kept, those that would replace something else.
func writeExports(c *cli.Context, result *pipeline.Result, dir string) (written, kept []string, err error) {
	for _, a := range result.Artifacts {
		if a.Pass != pipeline.PassExport {
			continue
		}
		path := filepath.Join(dir, a.Name)
		switch err := files.Create(path, a.Data, c.Bool("overwrite")); {
		case errors.Is(err, files.ErrDiffers):
			kept = append(kept, path)
		case err != nil:
			return nil, nil, err
		default:
			written = append(written, path)
		}
	}
	return written, kept, nil
}

const keptFormat = "%s: not written, since it differs from the export and may hold edits; --overwrite replaces it"

// deliver hands over everything but the code that opt or cc made of one input.
func deliver(c *cli.Context, result *pipeline.Result, input, exportDir string) error {
	written, kept, err := writeExports(c, result, exportDir)
	if err != nil {
		return err
	}
	for _, path := range written {
		note(c, "exported %s", path)
	}
	for _, path := range kept {
		// Importing from the same directory says that edits are expected there.
		if c.String("import") != c.String("export") {
			note(c, keptFormat, path)
		}
	}
	stem := "stdin"
	if input != "-" {
		stem = strings.TrimSuffix(filepath.Base(input), filepath.Ext(input))
	}
	for _, a := range result.Artifacts {
		switch a.Pass {
		case pipeline.PassDumpBefore, pipeline.PassDumpAfter:
			err = files.Write(cmp.Or(c.String(string(a.Pass)+"-file"), stem+strings.TrimPrefix(string(a.Pass), "dump")+".ll"), a.Data)
		case pipeline.PassPictures:
			err = deliverPicture(c, a)
		case pipeline.PassCodegen:
			fmt.Fprintf(c.App.ErrWriter, "// %s\n%s\n", a.Name, a.Data)
		default:
		}
		if err != nil {
			return err
		}
	}
	if c.Bool("time-passes") {
		printTimes(c, result, input)
	}
	return nil
}

func deliverPicture(c *cli.Context, a pipeline.Artifact) error {
	switch {
	case c.Bool("view"):
		return view(c, a)
	case c.Bool("dot-only"):
		return files.Write("scopsonly."+a.Name, a.Data)
	default:
		return files.Write("scops."+a.Name, a.Data)
	}
}

func printTimes(c *cli.Context, result *pipeline.Result, input string) {
	note(c, "time in each pass for %s, summed over threads", displayName(input))
	var total time.Duration
	row := func(name pipeline.Pass, spent time.Duration) {
		fmt.Fprintf(c.App.ErrWriter, "  %-13s %9.2f ms\n", name, spent.Seconds()*1000)
	}
	for _, pass := range pipeline.Passes() {
		if spent, ran := result.Times[pass]; ran {
			row(pass, spent)
			total += spent
		}
	}
	row("total", total)
}
