package extract

import (
	"errors"
	"fmt"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// A modeler makes one attempt to describe a span as a SCoP. It changes no IR.
//
// All its sets lie in one space, in which dimension d is the iterator of the enclosing loop at
// depth d, and dimensions beyond the loops at hand are unconstrained.
type modeler struct {
	*detector
	span     span
	blocks   map[*ir.Block]bool
	universe isl.Set
	rotated  bool // some loop is tested at the bottom
	// coarse leaves all branches in innermost loops to be tested at run time. It is the second try,
	// after their conditions have overflowed the limit on the pieces of a domain.
	coarse, overflowed bool
	boxes              map[*ir.Loop]*box

	control
	evolution
	invariants
	assumptions
	graph
	memory
}

var errFragmented = errors.New("the domains have too many pieces")

// A refusal is the reason why a span is no SCoP.
type refusal struct {
	at           *ir.Instr // nil if nothing in particular is at fault
	reason, hint string
}

func (r *refusal) Error() string { return r.reason }

// refuse ends the attempt.
func (m *modeler) refuse(at *ir.Instr, hint, format string, args ...any) {
	m.sv.Fail(&refusal{at, fmt.Sprintf(format, args...), hint})
}

func newModeler(d *detector, s span) *modeler {
	m := &modeler{
		detector: d, span: s, blocks: map[*ir.Block]bool{},
		control: newControl(), evolution: newEvolution(), invariants: newInvariants(),
		assumptions: newAssumptions(), graph: newGraph(),
	}
	depth, outer := 0, 0
	if s.level.loop != nil {
		outer = s.level.loop.Depth
	}
	for _, b := range d.flow.spanBlocks(s) {
		m.blocks[b] = true
		here := 0
		if loop := d.flow.LoopOf(b); loop != s.level.loop {
			here, m.rotated = loop.Depth-outer, m.rotated || isRotated(loop)
		}
		depth = max(depth, here)
		for _, in := range b.Instrs {
			switch {
			case !m.inside(in):
			case isBulk(in):
				depth, m.writers = max(depth, here+maxBulkLoops), append(m.writers, in)
			case in.Op == ir.OpStore:
				m.writers = append(m.writers, in)
			}
		}
	}
	m.universe = isl.NewSet(isl.SetSpace(isl.AnonymousTuple(depth)))
	return m
}

// inside reports whether v is computed by the span.
func (m *modeler) inside(v ir.Value) bool {
	in, ok := v.(*ir.Instr)
	return ok && m.blocks[in.Block] && in.Block != m.span.entry() && (in.Block != m.span.exit() || in.Op == ir.OpPhi)
}

// model runs the phases.
func (m *modeler) model() *Region {
	m.findDomains()
	m.lowerSpan()
	m.shapeArrays()
	if m.given == nil {
		m.sinkStores()
		m.mergeEqualNodes()
		m.speculateLoads()
		m.reloadStoredValues()
		m.shareStartValues()
	}
	if m.assignScalars(); m.given != nil {
		m.keepWithinBlocks()
	}
	m.forward()
	m.settleAssumptions()
	return m.region()
}
