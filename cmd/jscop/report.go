package main

import (
	"fmt"
	"io"
	"strings"

	"github.com/urfave/cli/v2"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/pipeline"
)

// located adds a source location, if there is one, to a name.
func located(name, location string) string {
	if location == "" {
		return name
	}
	return name + " (" + location + ")"
}

func counted(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

// describe says in a line what a SCoP holds.
func describe(s *pipeline.Scop) string {
	return "SCoP of " + counted(s.Loops, "loop") + " and " + counted(len(s.Model.Statements), "statement")
}

// obstacle says in a line why a loop is not in a SCoP.
func obstacle(r extract.Rejection) string {
	text := r.Reason
	if r.Cause != r.Location {
		text = located(text, r.Cause)
	}
	if r.Hint != "" {
		text += ": " + r.Hint
	}
	return text
}

// printDetection lists the SCoPs and the other loops.
func printDetection(w io.Writer, result *pipeline.Result) {
	for _, f := range result.Functions {
		if f.Skipped != "" {
			fmt.Fprintf(w, "%s: left alone: %s\n", located(f.Name, f.Location), f.Skipped)
		}
		for _, s := range f.Scops {
			fmt.Fprintf(w, "%s: %s\n", located(s.Model.Name, s.Model.Location), describe(s))
		}
		for _, r := range f.Rejections {
			fmt.Fprintf(w, "%s: loop is not in a SCoP: %s\n", located(f.Name, r.Location), obstacle(r))
		}
	}
}

// printDecisions says, a line per SCoP, what was done.
func printDecisions(c *cli.Context, result *pipeline.Result) {
	for _, f := range result.Functions {
		if f.Skipped != "" && len(f.Scops) == 0 && f.Faults == nil {
			note(c, "%s: left alone: %s", located(f.Name, f.Location), f.Skipped)
		}
		for _, s := range f.Scops {
			if s.Summary == "" {
				continue
			}
			note(c, "%s: %s", located(s.Model.Name, s.Model.Location), s.Summary)
			if c.Bool("explain") {
				for _, reason := range s.Reasons {
					fmt.Fprintf(c.App.ErrWriter, "  %s\n", strings.ReplaceAll(reason, "\n", "\n  "))
				}
			}
		}
	}
}

// printWarnings says what even a quiet command must not keep to itself.
func printWarnings(c *cli.Context, result *pipeline.Result) {
	for _, path := range result.Unused {
		note(c, "warning: %s matches no SCoP of %s", path, result.Module.Name)
	}
	for _, f := range result.Functions {
		for _, fault := range f.Faults {
			note(c, "%s: %s; the original code is kept", result.Module.Name, fault)
		}
		for _, s := range f.Scops {
			for _, warning := range s.Warnings {
				note(c, "warning: %s", warning)
			}
		}
	}
}

// The reports for --json.
type (
	functionReport struct {
		Name     string            `json:"name"`
		Location string            `json:"location,omitempty"`
		Skipped  string            `json:"skipped,omitempty"`
		Scops    []scopReport      `json:"scops"`
		Rejected []rejectionReport `json:"rejected"`
	}
	scopReport struct {
		Name       string   `json:"name"`
		Location   string   `json:"location,omitempty"`
		Loops      int      `json:"loops"`
		Statements int      `json:"statements"`
		Parameters []string `json:"parameters"`
		Arrays     []string `json:"arrays"`
	}
	rejectionReport struct {
		Location string `json:"location,omitempty"`
		Cause    string `json:"cause,omitempty"`
		Reason   string `json:"reason"`
		Hint     string `json:"hint,omitempty"`
	}
)

func detectionReport(result *pipeline.Result) []functionReport {
	var reports []functionReport
	for _, f := range result.Functions {
		report := functionReport{Name: f.Name, Location: f.Location, Skipped: f.Skipped}
		for _, s := range f.Scops {
			scop := scopReport{
				Name: s.Model.Name, Location: s.Model.Location, Loops: s.Loops,
				Statements: len(s.Model.Statements), Parameters: s.Model.Context.Space().Params(),
			}
			for _, a := range s.Model.Arrays {
				scop.Arrays = append(scop.Arrays, a.Name)
			}
			report.Scops = append(report.Scops, scop)
		}
		for _, r := range f.Rejections {
			report.Rejected = append(report.Rejected, rejectionReport{r.Location, r.Cause, r.Reason, r.Hint})
		}
		reports = append(reports, report)
	}
	return reports
}
