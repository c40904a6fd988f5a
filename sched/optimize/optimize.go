// Package optimize decides how a SCoP should run: its order, tiles, vectors and packed copies.
//
// Statements are first grouped into units (group.go), and scalars that would pin their order are
// moved into arrays (scalars.go). The loops are then chosen from the outside in (nest.go). At each
// level the nest is distributed as far as it goes, passes over the same data are fused again
// (fuse.go), and each piece gets a permutable band (band.go). Strides and reuse in that band
// select one of three shapes:
//
//   - a product, which reuses every operand, gets cache blocks and register tiles (product.go);
//   - repeated sweeps over the same arrays get tiles in time (time.go);
//   - anything else streams through memory, with vectors and jammed rows (stream.go).
//
// Each choice that should pay leaves a note (gain.go). A SCoP without notes keeps its original code.
package optimize

import (
	"fmt"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/pluto"
)

// Options steer the optimizer. The zero value is the default.
type Options struct {
	// Optimizer is "pluto" (the default), "isl", "pocc" or "none".
	Optimizer string
	Fuse      pluto.Fusion
	// Parallel marks loops to run on several threads.
	Parallel bool
	// Portable writes only what Polly takes back.
	Portable bool
	// ProcessUnprofitable asks for new code even where the cost model sees no gain.
	ProcessUnprofitable bool
	// Explain adds to the reasons what the dependences allow and forbid.
	Explain bool
	// DCE marks the instances whose results are never used as dead.
	DCE bool
	// TileSizes, OuterTileSizes, Diamond and NoTiling ask for the tiles of package classic.
	TileSizes, OuterTileSizes []int
	Diamond, NoTiling         bool
	// Command is a shell command to use as the optimizer. It reads the SCoP's file on stdin, and
	// prints it with its decisions on stdout.
	Command string
	Tuning  Tuning
}

// Tuning overrules sizes that the cost model would choose. A zero leaves the choice to it.
type Tuning struct {
	// TileRows and TileVectors are the sides of a product's register tile.
	TileRows, TileVectors int64
	// SumBlock and RowBlock are the lengths of a product's cache blocks.
	SumBlock, RowBlock int64
	NoPacking          bool
	// JamRows is the number of rows jammed into a streaming loop; 1 jams none.
	JamRows int64
	// Sweeps is the number of time steps in a stencil's tile, TimeRows the tile's extent
	// in each outer dimension of space, and TimeColumns that in the innermost.
	Sweeps, TimeRows, TimeColumns int64
}

// A Report says what the optimizer did.
type Report struct {
	Summary string   // one line
	Reasons []string // for each choice
}

// Schedule returns a copy of a SCoP with new schedules and marks. It starts from the original
// order, and keeps the accesses that the SCoP has. The result has not been judged.
func Schedule(sv *isl.Solver, scop *jscop.Scop, options Options) (*jscop.Scop, Report, error) {
	switch {
	case options.DCE:
		return scheduleNeeded(sv, scop, options)
	case options.Command != "":
		return scheduleByCommand(sv, scop, options.Command)
	case options.Optimizer == "none":
		return scop.Clone(), Report{Summary: "schedule left as it is"}, nil
	case options.wantsClassic():
		return scheduleClassic(sv, scop, options)
	case !options.ProcessUnprofitable && !options.Explain && isSmall(sv, scop):
		return keep(scop, options, errNoGain)
	}
	pl := &planner{sv: sv, target: scop.Target.OrGeneric(), options: options}
	pl.scop, pl.scratches = freeScalars(sv, scop, options.Parallel)
	var whole *nest
	var leaves []leaf
	if err := sv.Try(0, func() { whole, leaves = pl.plan() }); err != nil {
		return keep(scop, options, err)
	}
	if !gains(leaves) && !options.ProcessUnprofitable {
		narrowed := *pl
		narrowed.scop = pl.scop.Clone()
		_ = sv.Try(0, func() {
			var possible bool
			if narrowed.scop.Context, possible = pl.independentSizes(whole); !possible {
				return
			}
			if n, planned := narrowed.plan(); gains(planned) {
				pl, whole, leaves = &narrowed, n, planned
			}
		})
	}
	scheduled, report, err := pl.conclude(scop, leaves)
	if options.Explain && len(leaves) > 0 {
		// This comes last and may fail, so that asking for it changes no decision.
		_ = sv.Try(0, func() { report.Reasons = append(pl.explain(whole, leaves), report.Reasons...) })
	}
	return scheduled, report, err
}

// conclude writes a plan down, unless it promises no gain over the original.
func (pl *planner) conclude(scop *jscop.Scop, leaves []leaf) (*jscop.Scop, Report, error) {
	sv, options := pl.sv, pl.options
	notes := notesOf(leaves)
	if !gains(leaves) && !options.ProcessUnprofitable {
		return keep(scop, options, errNoGain)
	}
	if !options.ProcessUnprofitable {
		if pl.scop.Generate = sv.Intersect(scop.Generate, pl.worthwhile(notes)); sv.IsEmpty(pl.scop.Generate) {
			return keep(scop, options, errNoGain)
		}
	}
	pl.write(leaves)
	pl.contract(leaves)
	return pl.scop, report(notes), nil
}

func (pl *planner) plan() (*nest, []leaf) {
	n := outermostNest(pl.sv, pl.scop, sched.Dependences(pl.sv, pl.scop))
	if len(n.parts) == 0 {
		return n, nil
	}
	pl.scratches, pl.scalarFlows = locate(pl.scratches, n), scalarFlows(pl.scop, n.edges)
	leaves := pl.sequence(n)
	if pl.options.Parallel {
		pl.markParallel(leaves)
	}
	return n, leaves
}

// keep returns the SCoP in its own order, for the given reason.
func keep(scop *jscop.Scop, options Options, reason error) (*jscop.Scop, Report, error) {
	kept := scop.Clone()
	if options.ProcessUnprofitable {
		return kept, Report{Summary: fmt.Sprintf("original order: %v", reason)}, nil
	}
	kept.Generate = isl.EmptySet(isl.ParamSpace())
	return kept, Report{Summary: fmt.Sprintf("kept: %v", reason)}, nil
}
