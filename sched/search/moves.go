package search

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/optimize"
	"github.com/jscop/jscop/sched/pluto"
	"github.com/jscop/jscop/sched/transform"
)

// A recipe says how to make a schedule: a start, the knobs that are turned on it, and then steps.
type recipe struct {
	start start
	knobs map[string]int64
	steps []transform.Step
}

type start string

const (
	fromOptimizer start = "default"
	fromForced    start = "forced" // the optimizer, even where it sees no gain
	fromOriginal  start = "original"
	fromClassic   start = "classic" // Pluto's bands, each tiled
)

// A knob is one of the optimizer's choices. Left alone, it is the cost model's.
type knob struct {
	name    string
	values  []int64
	classic bool // it is for that start, and not for the optimizer's
	set     func(o *optimize.Options, value int64)
}

var fusions = []pluto.Fusion{1: pluto.Min, 2: pluto.Max}

// knobs are in the order in which they are tried.
var knobs = []knob{
	{"tile-vectors", []int64{3, 4, 1, 2}, false, func(o *optimize.Options, n int64) { o.Tuning.TileVectors = n }},
	{"tile-rows", []int64{6, 4, 12, 8}, false, func(o *optimize.Options, n int64) { o.Tuning.TileRows = n }},
	{"jam-rows", []int64{2, 4, 8, 16, 1}, false, func(o *optimize.Options, n int64) { o.Tuning.JamRows = n }},
	{"no-packing", []int64{1}, false, func(o *optimize.Options, _ int64) { o.Tuning.NoPacking = true }},
	{"sum-block", []int64{128, 512, 64, 256}, false, func(o *optimize.Options, n int64) { o.Tuning.SumBlock = n }},
	{"row-block", []int64{96, 192, 768}, false, func(o *optimize.Options, n int64) { o.Tuning.RowBlock = n }},
	{"sweeps", []int64{8, 16, 64, 256}, false, func(o *optimize.Options, n int64) { o.Tuning.Sweeps = n }},
	{"time-rows", []int64{4, 8, 16, 64}, false, func(o *optimize.Options, n int64) { o.Tuning.TimeRows = n }},
	{"time-columns", []int64{128, 256, 1024, 4096}, false, func(o *optimize.Options, n int64) { o.Tuning.TimeColumns = n }},
	{"fuse", []int64{1, 2}, false, func(o *optimize.Options, n int64) { o.Fuse = fusions[n] }},

	{"fuse", []int64{1, 2}, true, func(o *optimize.Options, n int64) { o.Fuse = fusions[n] }},
	{"tile1", []int64{8, 128, 1}, true, func(o *optimize.Options, n int64) { o.TileSizes[0] = int(n) }},
	{"tile2", []int64{8, 128, 1024}, true, func(o *optimize.Options, n int64) { o.TileSizes[1] = int(n) }},
	{"tile3", []int64{8, 128, 1024}, true, func(o *optimize.Options, n int64) { o.TileSizes[2] = int(n) }},
	{"diamond", []int64{1}, true, func(o *optimize.Options, _ int64) { o.Diamond = true }},
	{"isl", []int64{1}, true, func(o *optimize.Options, _ int64) { o.Optimizer = "isl" }},
}

func (k knob) suits(s start) bool { return s != fromOriginal && k.classic == (s == fromClassic) }

// options returns the optimizer's options for the recipe without its steps.
func (r recipe) options(o optimize.Options) optimize.Options {
	o.Optimizer = ""
	switch r.start {
	case fromOriginal:
		return optimize.Options{Optimizer: "none"}
	case fromForced:
		o.ProcessUnprofitable = true
	case fromClassic:
		o.TileSizes = []int{32, 32, 32}
	}
	for _, k := range knobs {
		if value, turned := r.knobs[k.name]; turned && k.suits(r.start) {
			k.set(&o, value)
		}
	}
	return o
}

func (r recipe) String() string {
	words := []string{string(r.start)}
	for _, name := range slices.Sorted(maps.Keys(r.knobs)) {
		switch value := r.knobs[name]; {
		case name == "fuse":
			words = append(words, "fuse="+string(fusions[value]))
		case slices.ContainsFunc(knobs, func(k knob) bool { return k.name == name && len(k.values) == 1 }):
			words = append(words, name)
		default:
			words = append(words, fmt.Sprintf("%s=%d", name, value))
		}
	}
	for _, step := range r.steps {
		words = append(words, "'"+step.String()+"'")
	}
	return strings.Join(words, " ")
}

// A move leads from a recipe to a neighbour: it turns a knob, or adds steps.
type move struct {
	knob  string
	value int64
	steps []transform.Step
}

func (r recipe) after(m move) recipe {
	if r.steps = slices.Concat(r.steps, m.steps); m.knob != "" {
		turned := map[string]int64{}
		maps.Copy(turned, r.knobs)
		r.knobs, turned[m.knob] = turned, m.value
	}
	return r
}

const (
	maxSteps   = 6
	heavyCount = 3 // statements that get steps
	heavyShare = 0.1
)

// moves lists the ways on from a candidate, the likeliest first.
func (e *estimator) moves(c *Candidate) (moves []move) {
	for _, k := range knobs {
		for _, value := range k.values {
			if k.suits(c.recipe.start) {
				moves = append(moves, move{knob: k.name, value: value})
			}
		}
	}
	heavy := slices.Clone(c.Scop.Statements)
	slices.SortStableFunc(heavy, func(a, b *jscop.Statement) int { return cmp.Compare(e.instances[b.Name], e.instances[a.Name]) })
	for _, t := range heavy[:min(len(heavy), heavyCount)] {
		if len(c.recipe.steps) < maxSteps && e.instances[t.Name] >= heavyShare*e.instances[heavy[0].Name] {
			for _, steps := range stepsFor(c.Scop, t) {
				moves = append(moves, move{steps: steps})
			}
		}
	}
	return moves
}

// stepsFor proposes changes to the loops around a statement. Those that do not fit, or are illegal, fail later.
func stepsFor(scop *jscop.Scop, t *jscop.Statement) (proposals [][]transform.Step) {
	// The loops of a register tile are left to the knobs.
	var loops []string
	for _, name := range t.Loops {
		if name != "" && (len(loops) < 2 || !isWrittenOut(scop, t, name)) {
			loops = append(loops, name)
		} else if name != "" {
			break
		}
	}
	if loops == nil {
		return nil
	}
	propose := func(steps ...transform.Step) {
		for i, step := range steps {
			steps[i] = step.In(t.Name)
		}
		proposals = append(proposals, steps)
	}
	last, inner := len(loops)-1, loops[len(loops)-1]
	for i := last; i > 0; i-- {
		propose(transform.Interchange(loops[i-1], loops[i]))
		propose(transform.Distribute(loops[i-1]), transform.Interchange(loops[i-1], loops[i]))
	}
	propose(transform.Unroll(inner, 2))
	propose(transform.Unroll(inner, 4))
	propose(transform.Vectorize(inner, 0))
	if last > 0 {
		outer := loops[last-1]
		propose(transform.UnrollAndJam(outer, 2))
		propose(transform.UnrollAndJam(outer, 4))
		propose(transform.Tile([]string{outer, inner}, 32, 32))
		propose(transform.Tile([]string{outer, inner}, 16, 512))
		propose(transform.Skew(inner, outer, 1), transform.Interchange(outer, inner))
		propose(transform.Skew(inner, outer, 1), transform.UnrollAndJam(outer, 4))
	}
	if last > 1 {
		propose(transform.Tile(loops[last-2:], 32, 32, 256))
		for _, access := range t.Accesses {
			if !access.IsWrite() && access.Relation.OutDims() > 1 {
				propose(transform.Pack(access.Array(), loops[max(last-3, 0)]))
			}
		}
	}
	for _, loop := range loops[:min(len(loops), 2)] {
		propose(transform.Distribute(loop))
		proposals = append(proposals, []transform.Step{transform.Fuse(loop)})
	}
	return proposals
}

// isWrittenOut reports whether a loop is unrolled in full.
func isWrittenOut(scop *jscop.Scop, t *jscop.Statement, loop string) bool {
	return slices.ContainsFunc(scop.Marks, func(m jscop.Mark) bool {
		return m.Kind == jscop.Unroll && m.Width == 0 && m.Loop == loop && !m.Instances.Extract(t.Domain.Space()).IsPlainEmpty()
	})
}
