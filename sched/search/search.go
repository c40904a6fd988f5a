// Package search looks for a better schedule than the optimizer's first choice.
//
// As in PoCC's LeTSeE, it visits only versions that are legal and distinct. Each is made by a recipe
// (moves.go): the optimizer, Pluto's tiles or the original order, with some choices overruled, and
// then transformations such as interchange, skewing or fusion. The search climbs from the best
// candidate so far to its neighbours, and from the next best once it has seen them all.
//
// The caller says what a candidate costs. "jscop tune" runs it. [Schedule], which is
// "--optimizer pocc", takes the estimate of estimate.go instead.
package search

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/optimize"
	"github.com/jscop/jscop/sched/transform"
)

// A Candidate is a schedule that the judge has passed.
type Candidate struct {
	Name string // its recipe, as in "default tile-rows=6 'unroll k 2 in S1'"
	Scop *jscop.Scop
	// Key is equal for two candidates exactly if they run the same code at the search's sizes.
	Key      string
	Estimate float64 // in cycles

	recipe recipe
	report optimize.Report
	cost   float64
	// pending are the moves not yet tried. Until it is opened, they are those of the candidate that led here.
	pending []move
	opened  bool
	idle    map[string]int // for each knob, how many of its values have changed nothing
}

// Options steer a search.
type Options struct {
	// Optimize are the options of the first candidate, which the others vary.
	Optimize optimize.Options
	// Sizes are the parameters' values. Those that are missing get typical ones.
	Sizes Sizes
	// Steps limits the solver's work on all candidates together. 0 is no limit.
	Steps int64
}

const (
	// candidateSteps is the work allowed for making and judging one candidate.
	candidateSteps = 4 * isl.DefaultSteps
	// hopeless is how many times the best estimate a neighbour's may be, and still get a turn.
	hopeless = 2
	// originalKey is that of every candidate that runs the original loops.
	originalKey = "original"
)

type searcher struct {
	Options
	scop      *jscop.Scop
	estimator *estimator
	cost      func(*Candidate) float64
	seen      map[string]bool // recipes and keys
	bases     map[string]base // by recipe, without steps
	open      []*Candidate
	spent     int64
}

type base struct {
	scop   *jscop.Scop
	report optimize.Report
}

// Explore asks for the cost of one candidate after another, until the context ends or none is left.
// The first is the optimizer's own. An infinite cost marks a failure. Equal costs give an equal search.
func Explore(ctx context.Context, scop *jscop.Scop, o Options, cost func(*Candidate) float64) error {
	s := &searcher{Options: o, scop: scop, cost: cost, seen: map[string]bool{}, bases: map[string]base{}}
	err := isl.Solve(isl.Budget{Steps: candidateSteps}, func(sv *isl.Solver) error {
		s.Sizes = NewSizer(sv, scop, o.Sizes).Largest(TypicalInstances, nil)
		s.estimator = newEstimator(sv, scop, s.Sizes)
		return nil
	})
	if err != nil {
		return err
	}
	first, err := s.follow(recipe{start: fromOptimizer})
	if err != nil {
		return err
	}
	s.rate(first)
	going := func() bool { return ctx.Err() == nil && (o.Steps == 0 || s.spent < o.Steps) }
	for _, seed := range []start{fromOriginal, fromForced, fromClassic} {
		if !going() {
			break
		}
		if c, err := s.follow(recipe{start: seed}); err == nil && (seed == fromOriginal || !s.seen[c.Key]) {
			s.rate(c)
		}
	}
	for going() && len(s.open) > 0 {
		s.climb()
	}
	return nil
}

// rate has a candidate's cost found, and puts it among the open ones, the cheapest first.
func (s *searcher) rate(c *Candidate) {
	if c.cost = math.Inf(1); !s.seen[c.Key] {
		s.seen[c.Key], c.cost = true, s.cost(c)
		if math.IsInf(c.cost, 1) {
			return
		}
	} else if len(s.open) > 0 { // the optimizer has kept the original, whose steps are still to be tried
		c.cost = s.open[0].cost
	}
	// A small gain may be noise, and would leave the neighbours of the best half seen.
	const margin = 1.02
	at := slices.IndexFunc(s.open, func(other *Candidate) bool { return c.cost*margin < other.cost })
	if at < 0 {
		at = len(s.open)
	}
	s.open = slices.Insert(s.open, at, c)
}

// climb tries one move from the best open candidate.
func (s *searcher) climb() {
	from := s.open[0]
	if !from.opened {
		// A climb goes on with the moves that its last step left, and returns to the others afterwards.
		moves := s.estimator.moves(from)
		at := 0
		if len(from.pending) > 0 {
			at = max(slices.IndexFunc(moves, func(m move) bool { return m.knob == from.pending[0].knob && m.value == from.pending[0].value }), 0)
		}
		from.pending, from.opened = slices.Concat(moves[at:], moves[:at]), true
	}
	if len(from.pending) == 0 {
		s.open = s.open[1:]
		return
	}
	m := from.pending[0]
	from.pending = from.pending[1:]
	r := from.recipe.after(m)
	if s.seen[r.String()] {
		return
	}
	s.seen[r.String()] = true
	c, err := s.follow(r)
	switch {
	case err != nil:
	case c.Key == from.Key && m.knob != "":
		// One value may be the cost model's own. If two change nothing, the knob is for another kind of nest.
		if from.idle[m.knob]++; from.idle[m.knob] == 2 {
			from.pending = slices.DeleteFunc(slices.Clone(from.pending), func(other move) bool { return other.knob == m.knob })
		}
	case !s.seen[c.Key] && (m.knob != "" || c.Estimate < hopeless*from.Estimate):
		c.pending = from.pending
		s.rate(c)
	}
}

// follow makes the candidate of a recipe. A fault in a step of ours loses the candidate, not the search.
func (s *searcher) follow(r recipe) (c *Candidate, err error) {
	defer func() {
		if fault := recover(); fault != nil {
			c, err = nil, fmt.Errorf("internal error: %v", fault)
		}
	}()
	err = isl.Solve(isl.Budget{Steps: candidateSteps}, func(sv *isl.Solver) error {
		defer func() { s.spent += candidateSteps - max(sv.Remaining(), 0) }()
		b, err := s.base(sv, r)
		if err != nil {
			return err
		}
		c = &Candidate{Name: r.String(), Scop: b.scop, recipe: r, report: b.report, idle: map[string]int{}}
		if r.steps != nil {
			result, err := transform.Apply(sv, b.scop, r.steps...)
			if err != nil {
				return err
			}
			c.Scop = result.Scop
		}
		running := c.Scop.Clone()
		if sv.IsEmpty(sv.FixParams(running.Generate, s.Sizes.Ints())) {
			running = s.scop.Clone()
			c.Key = originalKey
		} else {
			running.Generate = isl.NewSet(isl.ParamSpace())
			c.Key = fmt.Sprintf("%x", sha256.Sum256(jscop.Marshal(running)))[:24]
		}
		if s.seen[c.Key] && r.start != fromOriginal {
			return nil
		}
		if r.steps == nil {
			if err := errors.Join(sched.Check(sv, c.Scop)...); err != nil {
				return fmt.Errorf("the judge refused the optimizer's schedule: %w", err)
			}
		}
		c.Estimate = s.estimator.cycles(sv, running)
		return nil
	})
	return c, err
}

// base returns the schedule of a recipe before its steps.
func (s *searcher) base(sv *isl.Solver, r recipe) (b base, err error) {
	r.steps = nil
	b, known := s.bases[r.String()]
	if known {
		return b, nil
	}
	if b.scop, b.report, err = optimize.Schedule(sv, s.scop, r.options(s.Optimize)); err != nil {
		return b, err
	}
	if r.start == fromOriginal {
		b.scop.Generate, b.report.Summary = isl.EmptySet(isl.ParamSpace()), "original order"
	}
	s.bases[r.String()] = b
	return b, nil
}
