package ir

import "slices"

// Loop is a natural loop: a header, and the blocks that reach one of its back edges without
// passing it. A cycle with several entries is not a Loop; see [CFG.Irreducible].
type Loop struct {
	Header   *Block
	Latches  []*Block // the sources of the back edges
	Blocks   []*Block // inner loops' too, in the order of CFG.Order
	Parent   *Loop
	Children []*Loop // in the order of CFG.Order
	Depth    int     // 1 for an outermost loop

	cfg *CFG
}

// Edge is an edge of the control flow graph.
type Edge struct{ From, To *Block }

type loopForest struct {
	all, top  []*Loop
	innermost []*Loop // by block index
}

// Loops returns all loops, each before those inside it.
func (g *CFG) Loops() []*Loop { return g.loops().all }

// TopLoops returns the outermost loops.
func (g *CFG) TopLoops() []*Loop { return g.loops().top }

// LoopOf returns the innermost loop that contains b, or nil.
func (g *CFG) LoopOf(b *Block) *Loop { return g.loops().innermost[b.Index] }

// Irreducible returns the edges that close a cycle which is not a natural loop.
func (g *CFG) Irreducible() []Edge {
	var edges []Edge
	for _, b := range g.Order {
		for _, pred := range g.Preds(b) {
			if g.Rank(pred) >= g.Rank(b) && !g.Dominates(b, pred) {
				edges = append(edges, Edge{pred, b})
			}
		}
	}
	return edges
}

// findLoops goes from inner headers to outer ones, walking back from the latches and stepping
// over the loops that it has already found.
func (g *CFG) findLoops() *loopForest {
	forest := &loopForest{innermost: make([]*Loop, len(g.snapshot))}
	for _, header := range slices.Backward(g.Order) {
		var latches []*Block
		for _, pred := range g.Preds(header) {
			if g.Dominates(header, pred) {
				latches = append(latches, pred)
			}
		}
		if latches == nil {
			continue
		}
		loop := &Loop{Header: header, Latches: latches, cfg: g}
		forest.all = append(forest.all, loop)
		forest.innermost[header.Index] = loop
		for work := slices.Clone(latches); len(work) > 0; {
			b := work[len(work)-1]
			work = work[:len(work)-1]
			inner := forest.innermost[b.Index]
			if inner == nil {
				forest.innermost[b.Index] = loop
				work = append(work, g.Preds(b)...)
				continue
			}
			for inner.Parent != nil {
				inner = inner.Parent
			}
			if inner != loop {
				inner.Parent = loop
				work = append(work, g.Preds(inner.Header)...)
			}
		}
	}
	slices.Reverse(forest.all)
	for _, loop := range forest.all {
		if parent := loop.Parent; parent != nil {
			loop.Depth, parent.Children = parent.Depth+1, append(parent.Children, loop)
		} else {
			loop.Depth, forest.top = 1, append(forest.top, loop)
		}
	}
	for _, b := range g.Order {
		for loop := forest.innermost[b.Index]; loop != nil; loop = loop.Parent {
			loop.Blocks = append(loop.Blocks, b)
		}
	}
	return forest
}

// Contains reports whether b is in the loop or in one inside it.
func (l *Loop) Contains(b *Block) bool { return l.Encloses(l.cfg.LoopOf(b)) }

// Encloses reports whether inner, which may be nil, is l or lies inside it.
func (l *Loop) Encloses(inner *Loop) bool {
	for inner != nil && inner.Depth > l.Depth {
		inner = inner.Parent
	}
	return inner == l
}

// Defines reports whether v is an instruction inside the loop.
func (l *Loop) Defines(v Value) bool {
	in, ok := v.(*Instr)
	return ok && l.Contains(in.Block)
}

// Latch returns the only latch, or nil if there are several.
func (l *Loop) Latch() *Block {
	if len(l.Latches) != 1 {
		return nil
	}
	return l.Latches[0]
}

// Entries returns the header's predecessors outside the loop.
func (l *Loop) Entries() []*Block {
	return slices.DeleteFunc(slices.Clone(l.cfg.Preds(l.Header)), l.Contains)
}

// Preheader returns the only block that enters the loop, if it does nothing but jump there.
func (l *Loop) Preheader() *Block {
	if entries := l.Entries(); len(entries) == 1 && entries[0].Term().Op == OpBr {
		return entries[0]
	}
	return nil
}

// Exits returns the edges that leave the loop, each once.
func (l *Loop) Exits() []Edge {
	var edges []Edge
	for _, b := range l.Blocks {
		for i, succ := range b.Succs() {
			if !l.Contains(succ) && slices.Index(b.Succs(), succ) == i {
				edges = append(edges, Edge{b, succ})
			}
		}
	}
	return edges
}

// ID returns the loop's !llvm.loop node, or nil.
func (l *Loop) ID() *Node {
	for _, latch := range l.Latches {
		if id := latch.Term().Attached("llvm.loop"); id != nil {
			return id
		}
	}
	return nil
}

// Position returns where the loop begins in the source, as well as the IR tells.
func (l *Loop) Position() Position {
	for _, operand := range l.ID().Operands() {
		if n, ok := operand.(*Node); ok && n.Kind() == "DILocation" {
			return n.Position()
		}
	}
	for _, b := range l.Blocks {
		for _, in := range slices.Backward(b.Instrs) {
			if pos := in.Position(); pos.Line > 0 {
				return pos
			}
		}
	}
	return Position{}
}
