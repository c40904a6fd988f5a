package ast

import (
	"iter"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A Tree is the code for one schedule.
//
// Every expression in it is an [isl.Aff] over the parameters and isl.Dim(d),
// where d is the Dim of an enclosing [For].
type Tree struct {
	Root Node // an empty Block if nothing runs
	Dims int  // the length of the schedule's times
}

// A Node is a *[Block], a *[For], an *[If] or a *[Call].
type Node interface{ children() []Node }

// A Block runs its nodes in order.
type Block struct{ Nodes []Node }

// A Bound is one end of a loop, inclusive. It has at least one alternative, and mostly just one.
// A lower bound is the least of its alternatives, each of which is the greatest of its expressions.
// An upper bound is the greatest of its alternatives, each of which is the least of its expressions.
type Bound [][]isl.Aff

// A For runs Body for isl.Dim(Dim) = Lower, Lower+Step, ... up to Upper, which may be no value at all.
type For struct {
	// Dim is the schedule dimension. Where a schedule gives several instances of a statement
	// one time, loop Tree.Dims+i runs over the statement's iterator i.
	Dim          int
	Name         string // a hint: it may be empty, or taken by something else
	Lower, Upper Bound
	Step         int64 // at least 1

	Parallel bool
	Vector   int // the width, or 0
	Unroll   int // the factor, UnrollAll, or 0

	Body Node
}

// UnrollAll is the For.Unroll of a loop that is to be written out in full.
const UnrollAll = -1

// An If runs Then if all the constraints of any element of Cond hold, and otherwise Else.
type If struct {
	Cond [][]isl.Constraint
	Then Node
	Else Node // may be nil
}

// A Call runs one instance of a statement.
type Call struct {
	Statement *jscop.Statement // only its Name is set if the input was not a Scop
	Args      []isl.Aff        // the values of its iterators
	// Times holds, for the first Tree.Dims dimensions, the values with which this node runs: that
	// of the counter where there is a loop, and else the time. Only Build sets it.
	Times isl.Set

	counters isl.Set       // Times, and the loops over iterators
	loops    []int         // the dimensions of the enclosing loops
	known    []conjunction // one of these holds wherever it runs
}

func (b *Block) children() []Node { return b.Nodes }
func (f *For) children() []Node   { return []Node{f.Body} }
func (*Call) children() []Node    { return nil }

func (i *If) children() []Node {
	if i.Else == nil {
		return []Node{i.Then}
	}
	return []Node{i.Then, i.Else}
}

// Walk yields a node and all that is below it, in the order of the text.
func Walk(root Node) iter.Seq[Node] {
	return func(yield func(Node) bool) { walk(root, yield) }
}

func walk(n Node, yield func(Node) bool) bool {
	if !yield(n) {
		return false
	}
	for _, child := range n.children() {
		if !walk(child, yield) {
			return false
		}
	}
	return true
}
