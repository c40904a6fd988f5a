package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/internal/files"
)

// outputFlag is -o, which writeOutput obeys.
func outputFlag() cli.Flag {
	return &cli.StringFlag{Name: "output", Aliases: []string{"o"}, Usage: "write to `FILE` instead of standard output", TakesFile: true}
}

// jsonFlag is --json. A command that has it answers with writeJSON.
func jsonFlag() cli.Flag {
	return switchFlag("json", "print JSON, for programs")
}

// switchFlag is an option without a value.
func switchFlag(name, usage string) cli.Flag {
	return &cli.BoolFlag{Name: name, Usage: usage, DisableDefaultText: true}
}

// readInput returns the contents of a file, or of standard input for "-".
func readInput(c *cli.Context, path string) (data []byte, err error) {
	if path == "-" {
		data, err = io.ReadAll(c.App.Reader)
	} else {
		data, err = os.ReadFile(path)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", displayName(path), files.Cause(err))
	}
	return data, nil
}

// displayName is what messages call an input.
func displayName(path string) string {
	if path == "-" {
		return "<stdin>"
	}
	return path
}

// writeOutput writes a command's result to the file that -o names, in one step, or to standard output.
func writeOutput(c *cli.Context, data []byte) error {
	if path := c.String("output"); path != "" && path != "-" {
		return files.Write(path, data)
	}
	if _, err := c.App.Writer.Write(data); err != nil {
		return fmt.Errorf("cannot write the output: %w", files.Cause(err))
	}
	return nil
}

// writeJSON is writeOutput for a report in JSON.
func writeJSON[T any](c *cli.Context, report T) error {
	data, err := marshalReport(report)
	if err != nil {
		return err
	}
	return writeOutput(c, data)
}

func marshalReport[T any](report T) ([]byte, error) {
	data, err := json.Marshal(report, json.Deterministic(true), jsontext.WithIndent("  "), jsontext.AllowInvalidUTF8(true))
	return append(data, '\n'), err
}

// note prints a line for the user on standard error.
func note(c *cli.Context, format string, args ...any) {
	fmt.Fprintf(c.App.ErrWriter, "jscop: "+format+"\n", args...)
}
