package ir

import (
	"slices"
	"sync"
)

// CFG is a snapshot of a function's control flow: predecessors, dominators and natural loops.
type CFG struct {
	Func *Function
	// Order holds the reachable blocks in reverse postorder: each comes after its dominators,
	// and only edges that close a cycle go backwards.
	Order []*Block

	preds    [][]*Block
	rank     []int // position in Order, or -1
	dom      *domTree
	post     func() *domTree
	loops    func() *loopForest
	snapshot []*Block
}

// NewCFG analyses f and sets the Index of its blocks.
func NewCFG(f *Function) *CFG {
	n := len(f.Blocks)
	g := &CFG{Func: f, preds: make([][]*Block, n), rank: make([]int, n), snapshot: slices.Clone(f.Blocks)}
	for i, b := range f.Blocks {
		b.Index, g.rank[i] = i, -1
	}
	succs, edges := make([][]int, n), make([]int, 0, 2*n)
	for i, b := range f.Blocks {
		first := len(edges)
		for _, succ := range b.Succs() {
			edges = append(edges, succ.Index)
		}
		succs[i] = slices.Clip(edges[first:])
	}
	g.dom = newDomTree(succs, 0)
	for rank, i := range g.dom.order {
		g.Order, g.rank[i] = append(g.Order, f.Blocks[i]), rank
	}
	for _, b := range g.Order {
		for _, succ := range succs[b.Index] {
			if list := g.preds[succ]; len(list) == 0 || list[len(list)-1] != b {
				g.preds[succ] = append(list, b)
			}
		}
	}
	g.post, g.loops = sync.OnceValue(g.postDominators), sync.OnceValue(g.findLoops)
	return g
}

// Preds returns the reachable predecessors of b, each once, in the order of [CFG.Order].
func (g *CFG) Preds(b *Block) []*Block { return g.preds[b.Index] }

// Rank returns b's position in [CFG.Order], or -1 if it cannot be reached.
func (g *CFG) Rank(b *Block) int { return g.rank[b.Index] }

// Dominates reports whether every path from the entry to b passes a. A block dominates itself.
func (g *CFG) Dominates(a, b *Block) bool { return g.dom.dominates(a.Index, b.Index) }

// Idom returns b's immediate dominator; nil for the entry.
func (g *CFG) Idom(b *Block) *Block { return g.block(g.dom.parent[b.Index]) }

// Children returns the blocks whose immediate dominator is b, in the order of [CFG.Order].
func (g *CFG) Children(b *Block) []*Block {
	var children []*Block
	for _, i := range g.dom.children[b.Index] {
		children = append(children, g.snapshot[i])
	}
	return children
}

// CommonDominator returns the nearest block that dominates both reachable blocks.
func (g *CFG) CommonDominator(a, b *Block) *Block {
	for !g.Dominates(a, b) {
		a = g.Idom(a)
	}
	return a
}

// PostDominates reports whether every path from b that leaves the function passes a. Paths that
// end in unreachable do not count, unless b has no others.
func (g *CFG) PostDominates(a, b *Block) bool { return a == b || g.post().dominates(a.Index, b.Index) }

// PostIdom returns b's immediate post-dominator, in the sense of [CFG.PostDominates], or nil.
func (g *CFG) PostIdom(b *Block) *Block { return g.block(g.post().parent[b.Index]) }

func (g *CFG) block(i int) *Block {
	if i < 0 || i >= len(g.snapshot) {
		return nil
	}
	return g.snapshot[i]
}

func (g *CFG) postDominators() *domTree {
	end := len(g.snapshot)
	reversed := make([][]int, end+1)
	for _, b := range g.Order {
		for _, pred := range g.Preds(b) {
			reversed[b.Index] = append(reversed[b.Index], pred.Index)
		}
		if len(b.Succs()) == 0 && b.Term().Op != OpUnreachable {
			reversed[end] = append(reversed[end], b.Index)
		}
	}
	// Blocks that are sure to end in unreachable form trees of their own.
	returns := make([]bool, end+1)
	for _, i := range reversePostorder(reversed, end) {
		returns[i] = true
	}
	for _, b := range g.Order {
		if returns[b.Index] {
			continue
		}
		reversed[b.Index] = slices.DeleteFunc(reversed[b.Index], func(pred int) bool { return returns[pred] })
		if len(b.Succs()) == 0 {
			reversed[end] = append(reversed[end], b.Index)
		}
	}
	return newDomTree(reversed, end)
}

// domTree is the dominator tree of a graph of numbered nodes, found by the iteration of Cooper,
// Harvey and Kennedy: in reverse postorder, a node's parent is the nearest common ancestor of its
// predecessors, until nothing changes.
type domTree struct {
	order       []int // reverse postorder
	parent      []int
	children    [][]int
	first, size []int // a subtree is the interval [first, first+size) of a preorder
}

func newDomTree(succs [][]int, root int) *domTree {
	n := len(succs)
	t := &domTree{
		order: reversePostorder(succs, root), parent: slices.Repeat([]int{-1}, n),
		children: make([][]int, n), first: make([]int, n), size: make([]int, n),
	}
	rank, preds := make([]int, n), make([][]int, n)
	for i, v := range t.order {
		rank[v] = i
		for _, w := range succs[v] {
			preds[w] = append(preds[w], v)
		}
	}
	t.parent[root] = root
	for changed := true; changed; {
		changed = false
		for _, v := range t.order[1:] {
			ancestor := -1
			for _, p := range slices.Backward(preds[v]) { // deepest first keeps long ladders linear
				if t.parent[p] < 0 {
					continue
				}
				for ancestor >= 0 && ancestor != p {
					if rank[p] > rank[ancestor] {
						p = t.parent[p]
					} else {
						ancestor = t.parent[ancestor]
					}
				}
				ancestor = p
			}
			changed = changed || t.parent[v] != ancestor
			t.parent[v] = ancestor
		}
	}
	t.parent[root] = -1
	t.number()
	return t
}

func (t *domTree) number() {
	for _, v := range slices.Backward(t.order) {
		t.size[v]++
		if p := t.parent[v]; p >= 0 {
			t.size[p] += t.size[v]
		}
	}
	used := make([]int, len(t.parent))
	for _, v := range t.order[1:] {
		p := t.parent[v]
		t.children[p] = append(t.children[p], v)
		t.first[v] = t.first[p] + 1 + used[p]
		used[p] += t.size[v]
	}
}

func (t *domTree) dominates(a, b int) bool {
	return t.size[b] > 0 && t.first[a] <= t.first[b] && t.first[b] < t.first[a]+t.size[a]
}

// reversePostorder visits successors last to first, so that the first comes first in the result.
func reversePostorder(succs [][]int, root int) []int {
	order := make([]int, 0, len(succs))
	seen := make([]bool, len(succs))
	var visit func(v int)
	visit = func(v int) {
		seen[v] = true
		for _, w := range slices.Backward(succs[v]) {
			if !seen[w] {
				visit(w)
			}
		}
		order = append(order, v)
	}
	visit(root)
	slices.Reverse(order)
	return order
}
