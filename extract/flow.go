package extract

// The shape of control flow.
//
// The body of a loop, and the function itself, is a *level*: a graph without cycles whose nodes are
// the blocks directly in it and its inner loops, each standing as its header. Back edges, exits
// and returns lead to one imaginary end. Edges into error paths are left out, since the guard will
// rule them out.
//
// A *segment* runs from the terminator of a block to the phis of the next block that every path
// from it must reach, provided that no other path enters on the way. Segments can be chained, and
// every region is such a chain.

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

type flow struct {
	*ir.CFG
	doomed []bool // by block: it cannot but abort, throw or the like
	levels map[*ir.Loop]*level
	// escapes holds the loops with an exit that is not doomed. Any other loop's exits are no errors.
	escapes map[*ir.Loop]bool
}

type level struct {
	loop  *ir.Loop // nil for the function
	nodes []*ir.Block
	succs map[*ir.Block][]*ir.Block // nil stands for the end
	next  map[*ir.Block]*ir.Block   // the immediate postdominator
}

func newFlow(f *ir.Function) *flow {
	g := &flow{CFG: ir.NewCFG(f), levels: map[*ir.Loop]*level{nil: {}}, escapes: map[*ir.Loop]bool{}}
	g.doomed = make([]bool, len(f.Blocks))
	survives := func(b *ir.Block) bool { return !g.doomed[b.Index] }
	for _, b := range slices.Backward(g.Order) {
		term := b.Term()
		g.doomed[b.Index] = term.Op == ir.OpUnreachable || term.Op == ir.OpInvoke && term.HasAttr("noreturn") ||
			len(b.Succs()) > 0 && !slices.ContainsFunc(b.Succs(), survives)
	}
	for _, loop := range g.Loops() {
		g.levels[loop] = &level{loop: loop}
		g.escapes[loop] = slices.ContainsFunc(loop.Exits(), func(e ir.Edge) bool { return survives(e.To) })
	}
	for _, b := range g.Order {
		loop := g.LoopOf(b)
		g.levels[loop].nodes = append(g.levels[loop].nodes, b)
		if loop != nil && loop.Header == b {
			g.levels[loop.Parent].nodes = append(g.levels[loop.Parent].nodes, b)
		}
	}
	for _, l := range g.levels {
		g.link(l)
	}
	return g
}

// isError reports whether an edge leads into an error path.
func (g *flow) isError(from, to *ir.Block) bool {
	loop := g.LoopOf(from)
	return g.doomed[to.Index] && !g.doomed[from.Index] && (loop == nil || g.escapes[loop])
}

// node returns the node of the level that holds b, or nil.
func (g *flow) node(l *level, b *ir.Block) *ir.Block {
	for loop := g.LoopOf(b); loop != l.loop; loop = loop.Parent {
		if loop == nil {
			return nil
		}
		b = loop.Header
	}
	return b
}

// inner returns the loop that a node of the level stands for, or nil if it is a plain block.
func (g *flow) inner(l *level, node *ir.Block) *ir.Loop {
	if loop := g.LoopOf(node); loop != l.loop {
		return loop
	}
	return nil
}

// blocks returns the blocks that a node of the level stands for.
func (g *flow) blocks(l *level, node *ir.Block) []*ir.Block {
	if loop := g.inner(l, node); loop != nil {
		return loop.Blocks
	}
	return []*ir.Block{node}
}

func (g *flow) link(l *level) {
	l.succs, l.next = map[*ir.Block][]*ir.Block{}, map[*ir.Block]*ir.Block{}
	for _, node := range slices.Backward(l.nodes) {
		var edges []ir.Edge
		if loop := g.inner(l, node); loop != nil {
			edges = loop.Exits()
		} else {
			for _, to := range node.Succs() {
				edges = append(edges, ir.Edge{From: node, To: to})
			}
		}
		for _, e := range edges {
			if g.isError(e.From, e.To) {
				continue
			}
			to := g.node(l, e.To)
			if to != nil && g.Rank(to) <= g.Rank(node) {
				to = nil
			}
			if len(l.succs[node]) == 0 {
				l.next[node] = to
			}
			l.succs[node], l.next[node] = append(l.succs[node], to), g.meet(l, l.next[node], to)
		}
	}
}

// meet returns the first node that all paths from a and from b pass.
func (g *flow) meet(l *level, a, b *ir.Block) *ir.Block {
	for a != b && a != nil && b != nil {
		if g.Rank(a) < g.Rank(b) {
			a = l.next[a]
		} else {
			b = l.next[b]
		}
	}
	if a != b {
		return nil
	}
	return a
}

// A span is a segment, or a chain of them.
type span struct {
	level *level
	// nodes are in the order of execution. Only the terminator of the first belongs to the span,
	// and only the phis of the last.
	nodes []*ir.Block
}

func (s span) entry() *ir.Block { return s.nodes[0] }
func (s span) exit() *ir.Block  { return s.nodes[len(s.nodes)-1] }

// segment returns the segment that starts at a plain block of the level.
func (g *flow) segment(l *level, entry *ir.Block) (span, bool) {
	exit := l.next[entry]
	for exit != nil && g.inner(l, exit) != nil {
		exit = l.next[exit]
	}
	if exit == nil {
		return span{}, false
	}
	nodes, seen := []*ir.Block{entry}, map[*ir.Block]bool{entry: true}
	for i := 0; i < len(nodes); i++ {
		for _, to := range l.succs[nodes[i]] {
			if nodes[i] != exit && !seen[to] {
				nodes, seen[to] = append(nodes, to), true
			}
		}
	}
	for _, node := range nodes[1:] {
		for _, pred := range g.Preds(node) {
			if from := g.node(l, pred); !seen[from] || from == exit {
				return span{}, false
			}
		}
	}
	slices.SortFunc(nodes, func(a, b *ir.Block) int { return g.Rank(a) - g.Rank(b) })
	return span{l, nodes}, true
}

// chain joins consecutive segments.
func chain(segments []span) span {
	whole := span{segments[0].level, slices.Clone(segments[0].nodes)}
	for _, s := range segments[1:] {
		whole.nodes = append(whole.nodes, s.nodes[1:]...)
	}
	return whole
}

// outerLoops returns the loops that are nodes of the span.
func (g *flow) outerLoops(s span) []*ir.Loop {
	var loops []*ir.Loop
	for _, node := range s.nodes {
		if loop := g.inner(s.level, node); loop != nil {
			loops = append(loops, loop)
		}
	}
	return loops
}

// spanBlocks returns all blocks of the span, from its entry to its exit.
func (g *flow) spanBlocks(s span) []*ir.Block {
	var blocks []*ir.Block
	for _, node := range s.nodes {
		blocks = append(blocks, g.blocks(s.level, node)...)
	}
	return blocks
}

// isRotated reports whether a loop is tested at the bottom, so that a branch before it may say
// that it runs at all.
func isRotated(loop *ir.Loop) bool {
	return slices.ContainsFunc(loop.Latches, func(b *ir.Block) bool { return len(b.Succs()) > 1 })
}

// targets returns the distinct successors of a block.
func targets(b *ir.Block) []*ir.Block {
	var distinct []*ir.Block
	for _, to := range b.Succs() {
		if !slices.Contains(distinct, to) {
			distinct = append(distinct, to)
		}
	}
	return distinct
}
