package main

import (
	"bytes"
	"errors"
	"fmt"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/files"
	"github.com/jscop/jscop/jscop"
)

func init() {
	register(command{
		name:     "fmt",
		group:    groupFiles,
		summary:  "print a JSCoP file in canonical form",
		details:  "The meaning stays, and so do unknown keys. Several files need --check or --write.",
		operands: "FILE...",
		examples: []string{"jscop fmt gemm.0.jscop", "jscop fmt --write tests/*.jscop", "jscop fmt --check tests/*.jscop"},
		flags: []cli.Flag{
			outputFlag(),
			switchFlag("check", "only list the files that are not canonical, and exit 1 if there are any"),
			&cli.BoolFlag{Name: "write", Aliases: []string{"w"}, Usage: "rewrite the files in place", DisableDefaultText: true},
		},
		run: runFmt,
	})
}

// readScop reads a JSCoP file and shows its warnings.
func readScop(c *cli.Context, path string) (*jscop.File, error) {
	data, err := readInput(c, path)
	if err != nil {
		return nil, err
	}
	return parseScop(c, path, data)
}

func parseScop(c *cli.Context, path string, data []byte) (*jscop.File, error) {
	file, err := jscop.Parse(displayName(path), data)
	if err != nil {
		return nil, err
	}
	for _, warning := range file.Warnings {
		note(c, "warning: %v", warning)
	}
	return file, nil
}

func runFmt(c *cli.Context) error {
	check, write := c.Bool("check"), c.Bool("write")
	switch {
	case check && write, c.IsSet("output") && (check || write):
		return usageError(c, errors.New("choose one of --check, --write and --output"))
	case c.NArg() > 1 && !check && !write:
		return usageError(c, errors.New("several files need --check or --write"))
	}
	var faults, untidy []error
	for _, path := range c.Args().Slice() {
		data, err := readInput(c, path)
		var file *jscop.File
		if err == nil {
			file, err = parseScop(c, path, data)
		}
		if err != nil {
			faults = append(faults, err)
			continue
		}
		canonical := jscop.Marshal(file.Scop)
		// Git may check a file out with either kind of line end.
		tidy := bytes.Equal(bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")), canonical)
		switch {
		case check && !tidy:
			untidy = append(untidy, fmt.Errorf("%s is not in canonical form", file.Name))
		case check:
		case !write || path == "-":
			faults = append(faults, writeOutput(c, canonical))
		case !tidy:
			faults = append(faults, files.Write(path, canonical))
		}
	}
	if err := errors.Join(faults...); err != nil || len(untidy) == 0 {
		return errors.Join(append(untidy, err)...)
	}
	return refusal{errors.Join(untidy...)}
}
