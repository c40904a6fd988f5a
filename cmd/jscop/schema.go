package main

import (
	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/jscop"
)

func init() {
	register(command{
		name:     "schema",
		group:    groupFiles,
		summary:  "print the JSON Schema of JSCoP files, for editors",
		details:  `A file can name the schema under the key "$schema", which every command keeps.`,
		examples: []string{"jscop schema -o jscop.schema.json"},
		flags:    []cli.Flag{outputFlag()},
		run:      func(c *cli.Context) error { return writeOutput(c, []byte(jscop.Schema)) },
	})
}
