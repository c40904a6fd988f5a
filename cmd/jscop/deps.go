package main

import (
	"bytes"
	"cmp"
	"fmt"
	"strings"
	"text/tabwriter"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/sched/loops"
)

func init() {
	register(command{
		name:    "deps",
		group:   groupFiles,
		summary: "list the dependences, and what they allow for each loop",
		details: "Distances are measured along the loops of the file's current schedule. Where one varies,\n" +
			"its direction is shown: +, -, 0+ (zero or more), 0- or * (any).",
		operands: "FILE",
		examples: []string{"jscop deps gemm.0.jscop", "jscop deps --relations gemm.0.jscop"},
		flags:    []cli.Flag{outputFlag(), jsonFlag(), switchFlag("relations", "also print each dependence in isl's notation")},
		run:      runDeps,
	})
}

func runDeps(c *cli.Context) error {
	file, err := readScop(c, c.Args().First())
	if err != nil {
		return err
	}
	var report loops.Report
	if err := isl.Solve(fileBudget, func(sv *isl.Solver) (err error) {
		report, err = loops.Analyze(sv, file.Scop)
		return err
	}); err != nil {
		return inFile(file.Name, err)
	}
	if c.Bool("json") {
		return writeJSON(c, report)
	}
	text := dependenceTable(report.Dependences, c.Bool("relations"))
	if len(report.Loops) > 0 {
		text += "\n" + loopTable(report.Loops)
	}
	return writeOutput(c, []byte(text))
}

func dependenceTable(dependences []loops.Dependence, relations bool) string {
	if len(dependences) == 0 {
		return "no dependences\n"
	}
	rows := [][]string{{"KIND", "FROM", "TO", "ARRAY", "LOOPS", "DISTANCE", "CARRIED BY", "RELATION"}}
	for _, d := range dependences {
		kind := string(d.Kind)
		if d.Reorderable {
			kind = "reduction"
		}
		distance := "(" + strings.Join(d.Vector, ", ") + ")"
		rows = append(rows, []string{kind, d.Source, d.Sink, d.Array, listCell(d.Loops), distance, listCell(d.CarriedBy), d.Relation})
	}
	for i := 0; !relations && i < len(rows); i++ {
		rows[i] = rows[i][:len(rows[i])-1]
	}
	return table(rows)
}

func loopTable(list []loops.Loop) string {
	rows := [][]string{{"LOOP", "STATEMENTS", "KIND", "PERMUTABLE WITH"}}
	for _, l := range list {
		kind := string(l.Kind)
		if len(l.Arrays) > 0 && l.Kind == loops.Parallel {
			kind += ", with private " + listCell(l.Arrays)
		} else if len(l.Arrays) > 0 {
			kind += " on " + listCell(l.Arrays)
		}
		rows = append(rows, []string{strings.Repeat("  ", l.Depth) + l.Name, listCell(l.Statements), kind, listCell(l.Permutable)})
	}
	return table(rows)
}

func listCell(items []string) string { return cmp.Or(strings.Join(items, ", "), "-") }

func table(rows [][]string) string {
	var text bytes.Buffer
	columns := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		fmt.Fprintln(columns, strings.Join(row, "\t"))
	}
	_ = columns.Flush() // a buffer does not fail
	return text.String()
}
