package optimize

import (
	"errors"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

var (
	errNoLoop = errors.New("found no loop that keeps the dependences")
	errNoGain = errors.New("the cost model sees no gain")
)

// A planner chooses the loops for the nests of one Scop.
type planner struct {
	sv          *isl.Solver
	scop        *jscop.Scop
	target      jscop.Target
	options     Options
	scratches   []scratch
	scalarFlows map[string][]edge
}

// A leaf is a part in its final place. A plan is a list of leaves in the order of the text:
// neighbours share the loops that their paths have in common.
type leaf struct {
	part  *part
	path  []*loop
	packs []pack
	notes []note
}

// sequence plans a nest of any form: it distributes it, fuses what shares data, and shapes each piece.
func (pl *planner) sequence(n *nest) []leaf {
	if n == nil {
		return nil
	}
	leaves := pl.blockScratch(n)
	if leaves != nil {
		return leaves
	}
	for components := n.components(); len(components) > 0; {
		fused, used := pl.fuse(n, components)
		if used == 0 {
			fused, used = pl.shape(components[0]), 1
		}
		leaves, components = append(leaves, fused...), components[used:]
	}
	return leaves
}

// convexPieces cuts a nest in two where its domain has a gap, such as the diagonal that i != j leaves.
// No tile across the gap would be full. It returns nil if there is none, or the halves cannot run in turn.
func (pl *planner) convexPieces(n *nest) []*nest {
	p := n.parts[0]
	halves := p.domain.Disjuncts()
	if n.plain || len(n.parts) > 1 || n.free(p) < 2 || len(halves) != 2 || !pl.sv.IsDisjoint(halves[0], halves[1]) {
		return nil
	}
	if pieces := pl.divide(n, p, &part{unit: p.unit, domain: halves[0]}, &part{unit: p.unit, domain: halves[1]}).components(); len(pieces) == 2 {
		return pieces
	}
	return nil
}

// shape plans a nest that cannot be distributed.
func (pl *planner) shape(n *nest) []leaf {
	if n.free(n.heaviest()[0]) == 0 {
		if len(n.parts) > 1 {
			pl.sv.Fail(errNoLoop)
		}
		return []leaf{{part: n.parts[0], path: n.path}}
	}
	if leaves := pl.splitBorder(n); leaves != nil {
		return leaves
	}
	if pieces := pl.convexPieces(n); pieces != nil {
		var leaves []leaf
		for _, piece := range pieces {
			leaves = append(leaves, pl.shape(piece)...)
		}
		return leaves
	}
	b := pl.findBand(n)
	if len(b.axes) > 0 {
		for _, shape := range []func(*nest, band) []leaf{pl.product, pl.timeTiles, pl.stream} {
			if leaves := shape(n, b); leaves != nil {
				return leaves
			}
		}
	}
	for _, r := range b.rows {
		for _, p := range n.parts {
			if n.fixed(p.unit).holds(r[p.unit]) {
				continue
			}
			if inner := pl.enter(n, loop{row: r, name: p.nameOf(r[p.unit])}); inner != nil {
				return pl.sequence(inner)
			}
		}
	}
	pl.sv.Fail(errNoLoop)
	return nil
}
