package experiment

import (
	"fmt"
	"strings"
)

// Title says in a line what was run, and where.
func (s Setting) Title() string {
	switch {
	case s.Command != "":
		return fmt.Sprintf("%s in %q", s.Scop, s.Command)
	case len(s.Sizes) == 0:
		return fmt.Sprintf("%s on %s", s.Scop, s.Processor)
	}
	return fmt.Sprintf("%s with %v on %s", s.Scop, s.Sizes, s.Processor)
}

// Rows returns the results as a table for people, headings first.
func (r Report) Rows() [][]string {
	rows := [][]string{{"schedule", "time", "spread", "speed-up", "GFLOP/s", "results"}}
	for i, result := range r.Results {
		row := []string{result.Name, "-", "-", "-", "-", string(result.Verdict)}
		if len(result.Samples) > 0 {
			row[1], row[3] = Time(result.Seconds), fmt.Sprintf("%.2fx", result.Speedup)
		}
		if len(result.Samples) > 1 {
			row[2] = fmt.Sprintf("±%.0f%%", 100*result.Spread())
		}
		if result.GFlops > 0 {
			row[4] = fmt.Sprintf("%.1f", result.GFlops)
		}
		if result.Detail != "" {
			row[5] += ": " + strings.ReplaceAll(result.Detail, "\n", "; ")
		} else if i == 0 {
			row[5] = "-"
		}
		rows = append(rows, row)
	}
	return rows
}

// Time writes a time with three digits, in the unit that suits it.
func Time(seconds float64) string {
	for _, unit := range []string{"s", "ms", "µs"} {
		if seconds >= 999.5 {
			return fmt.Sprintf("%.0f %s", seconds, unit)
		} else if seconds >= 0.9995 {
			return fmt.Sprintf("%.3g %s", seconds, unit)
		}
		seconds *= 1000
	}
	return fmt.Sprintf("%.0f ns", seconds)
}
