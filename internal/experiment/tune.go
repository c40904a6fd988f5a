package experiment

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/optimize"
	"github.com/jscop/jscop/sched/search"
)

// A Tuner looks for the fastest schedule by running the candidates of a search.
type Tuner struct {
	Subject  *Subject
	Rig      Rig
	Optimize optimize.Options // give the default schedule
	// Deadline ends the search, early enough for a last race between its best.
	Deadline time.Time
	// Limit stops a run. If it is 0, a run may take some times as long as the original's.
	Limit time.Duration
	// Log has the trials of earlier searches, which are not repeated, and takes the new ones.
	Log *Log
	// Progress is told of each trial, and whether it came from the log.
	Progress func(t Trial, best Trial, logged bool)

	trials []*trial
}

type trial struct {
	Trial
	scop    *jscop.Scop
	program Program
}

const (
	finalists     = 3
	finalRounds   = 7
	searchShare   = 0.85 // of the time
	compileLimit  = time.Minute
	trialRounds   = 5
	trialSeconds  = 0.25 // of timed runs, after which a trial has seen enough
	noise         = 0.2  // of one ratio of two times
	hopeless      = 3    // times the best
	worthChanging = 1.03 // the least gain over the default that is believed
)

// Tune returns the winner, and a report on the last race. The default wins unless another clearly beats it.
func (t *Tuner) Tune(ctx context.Context) (Entry, Report, error) {
	searching, stop := context.WithTimeout(ctx, time.Duration(searchShare*float64(time.Until(t.Deadline))))
	defer stop()
	var fault error
	err := search.Explore(searching, t.Subject.Model, search.Options{Optimize: t.Optimize, Sizes: t.Rig.Setting().Sizes}, func(c *search.Candidate) float64 {
		within := searching
		if t.trials == nil {
			within = ctx // however short the time, there must be a default to compare with
		}
		outcome, err := t.try(within, c)
		if err != nil && searching.Err() == nil {
			fault = err
			stop()
		}
		if err != nil || !outcome.Verdict.Sound() {
			return math.Inf(1)
		}
		return outcome.Seconds
	})
	if err := cmp.Or(context.Cause(ctx), err, fault); err != nil {
		return Entry{}, Report{}, err
	}
	return t.final(ctx)
}

// try measures a candidate, unless the log knows it. The error is for the end of the context, or the log.
func (t *Tuner) try(ctx context.Context, c *search.Candidate) (Trial, error) {
	key := trialKey(t.Rig.Setting(), t.Subject.Model.Fingerprint, c.Key)
	entry := &trial{scop: c.Scop}
	var logged bool
	if entry.Trial, logged = t.Log.trials[key]; !logged {
		var result Result
		entry.program, result = t.measure(ctx, c.Scop)
		if ctx.Err() != nil {
			return Trial{}, context.Cause(ctx)
		}
		entry.Trial = Trial{Name: c.Name, Verdict: result.Verdict, Detail: result.Detail, Estimate: math.Round(c.Estimate)}
		if result.Verdict.Sound() {
			entry.Seconds = result.Seconds
		}
		if err := t.Log.add(key, entry.Trial); err != nil {
			return Trial{}, err
		}
	}
	entry.Name = c.Name
	t.trials = append(t.trials, entry)
	if t.Progress != nil {
		t.Progress(entry.Trial, t.best().Trial, logged)
	}
	return entry.Trial, nil
}

// ranking returns the sound trials, the fastest first.
func (t *Tuner) ranking() []*trial {
	sound := slices.DeleteFunc(slices.Clone(t.trials), func(e *trial) bool { return !e.Verdict.Sound() })
	slices.SortStableFunc(sound, func(a, b *trial) int { return cmp.Compare(a.Seconds, b.Seconds) })
	return sound
}

func (t *Tuner) best() *trial { return append(t.ranking(), &trial{})[0] }

// measure builds and times a candidate. A machine's speed drifts, so the best so far takes turns
// with it, and the ratio counts. The user's builds take too long to switch between.
func (t *Tuner) measure(ctx context.Context, scop *jscop.Scop) (program Program, result Result) {
	defer func() {
		if fault := recover(); fault != nil {
			result.record(Sample{}, fmt.Errorf("internal error: %v", fault))
		}
	}()
	building, cancel := Within(ctx, compileLimit)
	defer cancel()
	_, users := t.Rig.(*shell)
	if users {
		building = ctx
	}
	program, err := t.Rig.Build(building, scop)
	if err != nil {
		result.record(Sample{}, err)
		return nil, result
	}
	best, limit := t.best(), cmp.Or(t.Limit, 2*time.Second+4*t.Rig.Setting().lap)
	if best.scop != nil && best.program == nil && !users { // it came from the log
		best.program, _ = t.Rig.Build(building, best.scop) // without it, plain times serve
	}
	for round := range trialRounds {
		sample, err := run(ctx, program, round == 0, limit)
		if err == nil && best.program != nil && !users && sample.Seconds < hopeless*best.Seconds {
			if now, err := run(ctx, best.program, false, limit); err == nil {
				sample.Seconds *= best.Seconds / now.Seconds
			}
		}
		result.record(sample, err)
		if result.Seconds*float64(round+1) > trialSeconds {
			break
		}
		// The more rounds there have been, the less of a lag can be put down to noise.
		if !result.Verdict.Sound() || best.scop != nil && result.Seconds > best.Seconds*(1+noise/float64((round+1)*(round+1))) {
			break
		}
	}
	return program, result
}

// final races the best against the default. The least of many noisy times is too good, so they are measured afresh.
func (t *Tuner) final(ctx context.Context) (Entry, Report, error) {
	field := []*trial{t.trials[0]}
	for _, e := range t.ranking() {
		if e.Name == field[0].Name || len(field) > finalists {
			break
		}
		field = append(field, e)
	}
	var entries []Entry
	for _, e := range field {
		entries = append(entries, Entry{Name: e.Name, Scop: e.scop, program: e.program})
	}
	rules := Rules{Runs: finalRounds, Limit: t.Limit, Deadline: t.Deadline, OriginalOnce: true}
	if len(entries) == 1 {
		rules.Runs = 1
	}
	report, err := Race(ctx, t.Subject, t.Rig, entries, rules)
	if err != nil {
		return Entry{}, report, err
	}
	for _, e := range t.trials {
		report.Trials = append(report.Trials, e.Trial)
	}
	results := report.Results[1:]
	winner, greatest := Entry{Name: "original", Scop: t.Subject.Original()}, 0.0
	for i, r := range results {
		if !r.Verdict.Sound() {
			continue
		}
		if gain := sureGain(r, results[0]); gain > greatest && (i == 0 || gain > worthChanging) {
			winner, greatest = entries[i], gain
		}
	}
	report.Winner = winner.Name
	return winner, report, nil
}

// sureGain returns the speed-up over the default that three rounds in four have reached.
func sureGain(r, standard Result) float64 {
	if !standard.Verdict.Sound() {
		return 1 + r.Speedup
	}
	gains := make([]float64, len(r.Samples))
	for round, seconds := range r.Samples {
		gains[round] = standard.Samples[round] / seconds
	}
	slices.Sort(gains)
	return gains[len(gains)/4]
}
