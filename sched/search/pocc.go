package search

import (
	"context"
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/optimize"
)

const (
	poccSteps      = 4 * isl.DefaultSteps
	poccCandidates = 50
	// poccGain is how much better an estimate must be to overrule the optimizer, which knows more than it does.
	poccGain = 1.25
)

// Schedule is [optimize.Schedule] by a search, in which estimates for typical sizes stand in for runs.
// Its work is bounded by a count of steps, so it always gives the same result.
func Schedule(scop *jscop.Scop, o optimize.Options) (*jscop.Scop, optimize.Report, error) {
	ctx, stop := context.WithCancel(context.Background())
	defer stop()
	var seen []*Candidate
	err := Explore(ctx, scop, Options{Optimize: o, Steps: poccSteps}, func(c *Candidate) float64 {
		if seen = append(seen, c); len(seen) == poccCandidates {
			stop()
		}
		return c.Estimate
	})
	if err != nil {
		return nil, optimize.Report{}, err
	}
	best := seen[0]
	for _, c := range seen {
		if c.Estimate*poccGain < seen[0].Estimate && c.Estimate < best.Estimate && (c.Key != originalKey || !o.ProcessUnprofitable) {
			best = c
		}
	}
	report := best.report
	reason := fmt.Sprintf("of %d legal versions, none has a much better estimate than the cost model's first choice", len(seen))
	if best != seen[0] {
		report.Summary = "searched: " + best.Name
		reason = fmt.Sprintf("of %d legal versions, this has the best estimate: %.2f of the time of the cost model's first choice",
			len(seen), best.Estimate/seen[0].Estimate)
	}
	report.Reasons = append(slices.Clip(report.Reasons), reason)
	return best.Scop, report, nil
}
