package extract

// Regions that another tool has chosen.
//
// Polly's files speak of blocks and of trip counts. To give them a meaning, a given region keeps
// its blocks, every iterator counts trips from zero, and no statement reaches into another block:
// whatever one block loads or computes for another passes through a scalar of its own.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/extract/canon"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// Bounds name the first block of a region and the first block after it. As in Polly,
// "entry.split" is what follows the allocas of the entry block "entry".
type Bounds struct{ Entry, Exit string }

// A GivenRegion is a Region whose statements each lie within one block.
type GivenRegion struct {
	*Region
	// Names says which block of the input each block stands for. What comes before
	// the first of them has no name.
	Names map[*ir.Block]string
	// Origins has an entry for each statement.
	Origins []StatementOrigin
}

// A StatementOrigin says what a statement of a [GivenRegion] stands for.
type StatementOrigin struct {
	Block *ir.Block
	// Instr is the store that the statement does, or the value that it puts into a scalar. It may be nil.
	Instr *ir.Instr
	// FeedsPhi says that Instr is a phi, and that the statement provides one of its incoming values.
	FeedsPhi bool
}

// A BoundsError says why one of the bounds passed to [Given] yields no region.
type BoundsError struct {
	Index int
	Err   error
}

func (e *BoundsError) Error() string { return e.Err.Error() }

// ErrNoBlock is in the Err of a [BoundsError] for bounds that name a block which the function lacks.
var ErrNoBlock = errors.New("has no block")

// Given describes the disjoint regions with the given bounds in f, which it changes, and which
// must not have been canonicalized. The error is a [*BoundsError].
func Given(f *ir.Function, bounds []Bounds, o Options) ([]*GivenRegion, error) {
	names := map[*ir.Block]string{}
	for _, b := range f.Blocks {
		names[b] = b.Name
	}
	ends, err := markEnds(f, bounds, names)
	if err != nil {
		return nil, err
	}
	canon.KeepBlocks(f)
	d := newDetector(f, o)
	d.prepare()
	for _, b := range d.flow.Order {
		if _, known := names[b]; !known {
			names[b] = names[d.flow.Idom(b)]
		}
	}
	regions := make([]*GivenRegion, len(bounds))
	for i, e := range ends {
		d.given = &GivenRegion{Names: names}
		err := isl.Solve(o.Budget, func(sv *isl.Solver) error {
			d.sv = sv
			return d.attemptBetween(e.entry, e.exit)
		})
		if err != nil {
			return nil, &BoundsError{i, err}
		}
		regions[i] = d.given
	}
	for i, region := range d.isolateRegions() {
		regions[i].Region = region
	}
	return regions, nil
}

// ends are the entry and the exit of a span.
type ends struct{ entry, exit *ir.Block }

// markEnds adds blocks so that each region is a span. Exits come first, as one may lead into the next region.
func markEnds(f *ir.Function, bounds []Bounds, names map[*ir.Block]string) ([]ends, error) {
	all := make([]ends, len(bounds))
	find := func(name string) *ir.Block {
		if i := slices.IndexFunc(f.Blocks, func(b *ir.Block) bool { return names[b] == name }); i >= 0 {
			return f.Blocks[i]
		} else if name == f.Entry().Name+".split" {
			return f.Entry()
		}
		return nil
	}
	predecessors := func(b *ir.Block, keep func(*ir.Block) bool) []*ir.Block {
		return slices.DeleteFunc(slices.Clone(f.Blocks), func(pred *ir.Block) bool { return !keep(pred) || !slices.Contains(pred.Succs(), b) })
	}
	for i, b := range bounds {
		first, after := find(b.Entry), find(b.Exit)
		switch {
		case first == nil:
			return nil, &BoundsError{i, fmt.Errorf("%s %w %%%s", f.Name, ErrNoBlock, b.Entry)}
		case after == nil:
			return nil, &BoundsError{i, fmt.Errorf("%s %w %%%s", f.Name, ErrNoBlock, b.Exit)}
		}
		inside := reachable(first, after)
		leaving := predecessors(after, func(pred *ir.Block) bool { return inside[pred] })
		if len(leaving) == 0 || first == after || after.Instrs[len(after.Phis())].Op == ir.OpLandingPad {
			return nil, &BoundsError{i, errNoRegion}
		}
		all[i] = ends{first, after.SplitPreds(leaving, "given.exit")}
	}
	for i, e := range all {
		inside := reachable(e.entry, e.exit)
		if len(predecessors(e.entry, func(pred *ir.Block) bool { return inside[pred] })) > 0 {
			all[i].entry = e.entry.SplitPreds(predecessors(e.entry, func(pred *ir.Block) bool { return !inside[pred] }), "given.entry")
		} else {
			start := slices.IndexFunc(e.entry.Instrs, func(in *ir.Instr) bool {
				return in.Op != ir.OpPhi && in.Op != ir.OpAlloca && in.Op != ir.OpLandingPad
			})
			names[e.entry.Split(start, "given.body")] = bounds[i].Entry
		}
		names[all[i].entry] = ""
	}
	return all, nil
}

var errNoRegion = errors.New("these blocks do not enclose a region of their own with one entry and one exit")

// attemptBetween is attempt for the chain of segments from one block to another.
func (d *detector) attemptBetween(entry, exit *ir.Block) error {
	var segments []span
	for at, size := entry, 0; at != exit; at = segments[len(segments)-1].exit() {
		l := d.flow.levels[d.flow.LoopOf(entry)]
		s, ok := d.flow.segment(l, at)
		if !ok || slices.ContainsFunc(d.flow.spanBlocks(s), func(b *ir.Block) bool { return d.covered[b] }) {
			return errNoRegion
		}
		if r := d.firstObstacle(s, segments != nil, &size); r != nil {
			return r.located()
		}
		segments = append(segments, s)
	}
	whole := chain(segments)
	if len(d.flow.outerLoops(whole)) == 0 {
		return errors.New("the region has no loop")
	}
	if r := d.attempt(whole); r != nil {
		return r.located()
	}
	return nil
}

func (r *refusal) located() error {
	if line := lineOf(r.at); line != "" {
		return fmt.Errorf("jscop cannot model the region: %s (%s)", r.reason, line)
	}
	return fmt.Errorf("jscop cannot model the region: %s", r.reason)
}

// keepWithinBlocks gives a scalar to each value that another block uses, unless it can be had anywhere.
func (m *modeler) keepWithinBlocks() {
	live, anywhere := m.liveNodes(), map[*node]bool{}
	for _, n := range live {
		anywhere[n] = n.home == nil && n.cell == nil && n.errno == 0
		for _, slot := range n.operands() {
			v := *slot
			if v.free() || anywhere[v] {
				continue
			}
			switch anywhere[n] = false; {
			case v.block == n.block:
			case v.opcode == opPhi:
				*slot = m.save(v)
			default:
				m.keepInScalar(v)
			}
		}
	}
}

// noteOrigins records what the statements stand for.
func (g *GivenRegion) noteOrigins(heads []*node) {
	g.Origins = make([]StatementOrigin, len(heads))
	for i, n := range heads {
		g.Origins[i] = StatementOrigin{Block: n.block, Instr: n.origin}
		if n.target != nil {
			g.Origins[i].Instr, g.Origins[i].FeedsPhi = n.target.source.(*ir.Instr)
		}
	}
}
