// Package classic schedules a SCoP as Pluto and isl do: it finds permutable bands, tiles each with
// sizes that the user may set, and runs tiles in parallel or in wavefronts.
//
// It has no model of the processor and writes only schedules and parallel marks, so Polly can take
// its results. Package sched/optimize is the one that aims at the fastest code.
package classic

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/pluto"
)

// DefaultTileSize is the length of a tile along each loop for which none is given.
const DefaultTileSize = 32

// ErrTileSize is Schedule's error for a size below 1.
var ErrTileSize = errors.New("a tile size must be at least 1")

// Options steer Schedule.
type Options struct {
	// ISL chooses rows as isl does: parallel ones first, with components fused wherever that costs
	// no band depth. Otherwise reuse of input counts too, and domains may be split.
	ISL  bool
	Fuse pluto.Fusion

	// TileSizes gives the length of a tile along each row of a band, outermost first. The last
	// one serves any further rows, and 1 leaves a row untiled.
	TileSizes []int
	// OuterTileSizes adds a second, larger level of tiles in the same way.
	OuterTileSizes []int
	// Diamond shapes the tiles of a stencil so that a whole front of them can start at once.
	Diamond bool
	// Parallel marks the outermost loop that can run on several threads, and makes a wavefront of
	// tiles if there is none.
	Parallel bool
}

// A Result is a rescheduled SCoP and an account of it.
type Result struct {
	Scop    *jscop.Scop
	Steps   []string // what was done, as in "tiled", each once
	Reasons []string
}

// Schedule returns a clone of the SCoP with new schedules. Its marks are replaced, as they name the old loops.
func Schedule(sv *isl.Solver, scop *jscop.Scop, options Options) (Result, error) {
	if size := slices.Min(slices.Concat(options.TileSizes, options.OuterTileSizes, []int{1})); size < 1 {
		return Result{}, fmt.Errorf("%w, not %d", ErrTileSize, size)
	}
	bands, err := FindBands(sv, scop, options)
	if err != nil {
		return Result{}, err
	}
	t := &tiler{sv: sv, options: options, Bands: bands, times: make([][]dimension, len(bands.Domains))}
	t.Scop = scop.Clone()
	if len(slices.Compact(slices.Clone(bands.Origins))) < len(bands.Origins) {
		t.did("split", "domains are split where their dependences change, which gives deeper or more parallel bands")
	}
	t.walk(bands.Root, false)
	t.write()
	return t.Result, nil
}

// Bands is the untiled schedule of a SCoP.
type Bands struct {
	Root *pluto.Node
	// Root's statements are indices into Domains. Each is the part of the SCoP's statement
	// Origins[i] that runs, or a piece of that.
	Domains []isl.Set
	Origins []int
}

// FindBands computes the dependences of a SCoP and its permutable bands.
func FindBands(sv *isl.Solver, scop *jscop.Scop, options Options) (Bands, error) {
	problem, origins := problemOf(sv, scop, !options.ISL && options.Fuse != pluto.Min)
	search := pluto.Options{Fuse: options.Fuse, Diamond: options.Diamond}
	if options.ISL {
		search.Objective, search.Cluster = pluto.Distance, true
	}
	root, err := pluto.Schedule(sv, problem, search)
	whole := Bands{root, problem.Domains, origins}
	if err != nil || options.ISL || len(origins) > mostToSplit || whole.isIdeal() {
		return whole, err
	}
	// Splitting is an attempt at something better, which may fail like any other.
	best := whole
	_ = sv.Try(min(splitSteps, sv.Remaining()/2+1), func() {
		split, parts := pluto.Split(sv, problem)
		if len(parts) == len(origins) {
			return
		}
		for i, k := range parts {
			parts[i] = origins[k]
		}
		if root, err := pluto.Schedule(sv, split, search); err == nil {
			if pieces := (Bands{root, split.Domains, parts}); pieces.merit() > whole.merit() {
				best = pieces
			}
		}
	})
	return best, nil
}

// Limits on the attempt at index-set splitting.
const (
	mostToSplit = 8 // statements
	splitSteps  = 20_000_000
)

// problemOf leaves out the statements that never run.
func problemOf(sv *isl.Solver, scop *jscop.Scop, reuse bool) (problem pluto.Problem, origins []int) {
	problem.Context = scop.Context
	index := make([]int, len(scop.Statements))
	for k, s := range scop.Statements {
		if domain := sched.LiveDomain(sv, scop, s); !sv.IsEmpty(domain) {
			index[k], origins, problem.Domains = len(origins), append(origins, k), append(problem.Domains, domain)
		}
	}
	dependences := sched.Dependences(sv, scop)
	if reuse {
		dependences = append(dependences, sched.Reuse(sv, scop)...)
	}
	for _, d := range dependences {
		edge := pluto.Edge{Source: index[d.Source], Sink: index[d.Sink], Relation: d.Relation, Label: d.Describe(scop)}
		if d.Kind == sched.Input {
			edge.Only = pluto.Proximity
		}
		problem.Dependences = append(problem.Dependences, edge)
	}
	return problem, origins
}

// isIdeal reports whether every statement has all of its loops in one band.
func (b Bands) isIdeal() bool {
	ideal := true
	b.visit(b.Root, func(n *pluto.Node) {
		ideal = ideal && (len(n.Rows) == 0 || !hasLoops(n.Children))
	})
	return ideal
}

// merit rates the best band of each statement: by its depth, then by its parallel rows.
func (b Bands) merit() (total int) {
	best := map[int]int{}
	b.visit(b.Root, func(n *pluto.Node) {
		for k, part := range n.Statements {
			merit := 0
			for r, row := range n.Rows {
				if !row[k].IsConstant() {
					if merit += 3; n.Parallel[r] {
						merit++
					}
				}
			}
			best[b.Origins[part]] = max(best[b.Origins[part]], merit)
		}
	})
	for _, merit := range best {
		total += merit
	}
	return total
}

func (b Bands) visit(n *pluto.Node, f func(*pluto.Node)) {
	f(n)
	for _, child := range n.Children {
		b.visit(child, f)
	}
}

func hasLoops(nodes []*pluto.Node) bool {
	return slices.ContainsFunc(nodes, func(n *pluto.Node) bool { return len(n.Rows) > 0 || hasLoops(n.Children) })
}
