package experiment

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/jscop/jscop/jscop"
)

// An Entry is a judged schedule with the name that it has in a report.
type Entry struct {
	Name string
	Scop *jscop.Scop

	program Program // if it has been built
}

// A Report is the outcome of a race. Its first result is the original's.
type Report struct {
	Setting
	Results []Result `json:"results"`
	// Trials are the candidates of a search, in the order in which they were measured.
	Trials []Trial `json:"trials,omitempty"`
	Winner string  `json:"winner,omitempty"`
}

// A Verdict sums up what became of a schedule.
type Verdict string

// The verdicts.
const (
	Same     Verdict = "same"     // as the original's results
	Kept     Verdict = "kept"     // it asks for no new code
	Fallback Verdict = "fallback" // the times are not those of the new code
	Differs  Verdict = "differs"
	Failed   Verdict = "failed" // it did not build, crashed or hung
)

// A Result is what was measured of one schedule.
type Result struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail,omitempty"`
	// Seconds is the median of Samples, and Speedup the original's over it.
	Seconds float64   `json:"seconds,omitzero"`
	Samples []float64 `json:"samples,omitempty"`
	Speedup float64   `json:"speedup,omitzero"`
	GFlops  float64   `json:"gflops,omitzero"`
}

// A Trial is a candidate that a search has measured.
type Trial struct {
	Name    string  `json:"name"`
	Verdict Verdict `json:"verdict"`
	Detail  string  `json:"detail,omitempty"`
	Seconds float64 `json:"seconds,omitzero"`
	// Estimate is the cost model's, in cycles.
	Estimate float64 `json:"estimate,omitzero"`
}

// Spread is half the distance from the fastest sample to the slowest, as a part of the median.
func (r Result) Spread() float64 {
	return (slices.Max(r.Samples) - slices.Min(r.Samples)) / 2 / r.Seconds
}

// Sound reports whether the schedule ran and gave the original's results.
func (v Verdict) Sound() bool { return v != Differs && v != Failed }

// record adds the outcome of a run.
func (r *Result) record(sample Sample, err error) {
	switch {
	case err != nil:
		*r = Result{Name: r.Name, Verdict: Failed, Detail: err.Error()}
		return
	case sample.Difference != "":
		r.Verdict, r.Detail = Differs, sample.Difference
	case sample.Fallback != "" && r.Verdict != Differs:
		r.Verdict, r.Detail = Fallback, sample.Fallback
	case r.Verdict == "":
		r.Verdict = Same
	}
	r.Samples = append(r.Samples, sample.Seconds)
	r.Seconds = Median(r.Samples)
}

// Median returns the median of at least one value.
func Median(values []float64) float64 {
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[len(sorted)/2] + sorted[(len(sorted)-1)/2]) / 2
}

// Rules say how long a race goes on.
type Rules struct {
	Runs int
	// Limit stops a run. If it is 0, that is when the run has taken far longer than the original's.
	Limit time.Duration
	// Deadline, if set, is when no more rounds start once there have been three.
	Deadline time.Time
	// OriginalOnce times the original in the first round only, where it is not a contender.
	OriginalOnce bool
}

// Race runs the original and each entry. They take turns, so that a change in the machine's
// speed meets them all. The error is for the original, or for the end of the context.
func Race(ctx context.Context, s *Subject, rig Rig, entries []Entry, rules Rules) (Report, error) {
	entries = slices.Insert(slices.Clone(entries), 0, Entry{Name: "original", Scop: s.Original()})
	report := Report{Setting: rig.Setting(), Results: make([]Result, len(entries))}
	for i, e := range entries {
		if report.Results[i].Name = e.Name; i > 0 && keepsOriginal(e.Scop) {
			report.Results[i].Verdict, report.Results[i].Detail = Kept, "it asks for no new code"
		}
	}
	limit := cmp.Or(rules.Limit, 10*time.Second+50*report.lap)
	for round := 0; round < rules.Runs && (round < 3 || rules.Deadline.IsZero() || time.Now().Before(rules.Deadline)); round++ {
		for i := range entries {
			e, result := &entries[i], &report.Results[i]
			if result.Verdict == Failed || i == 0 && round > 0 && rules.OriginalOnce {
				continue
			}
			var sample Sample
			var err error
			if e.program == nil {
				e.program, err = rig.Build(ctx, e.Scop)
			}
			if err == nil {
				sample, err = run(ctx, e.program, round == 0, limit)
			}
			if result.record(sample, err); ctx.Err() != nil {
				return report, context.Cause(ctx)
			} else if i == 0 && err != nil {
				return report, fmt.Errorf("with the original loops: %w", err)
			}
		}
	}
	for i := range report.Results {
		if result := &report.Results[i]; result.Seconds > 0 {
			result.Speedup, result.GFlops = report.Results[0].Seconds/result.Seconds, report.Flops/result.Seconds/1e9
		}
	}
	return report, nil
}

// run runs a program once, within a limit. That leaves out the time to build it again, if it shares its files.
func run(ctx context.Context, p Program, check bool, limit time.Duration) (Sample, error) {
	if s, shares := p.(*script); shares {
		if err := s.prepare(ctx); err != nil {
			return Sample{}, err
		}
	}
	ctx, cancel := Within(ctx, limit)
	defer cancel()
	return p.run(ctx, check)
}
