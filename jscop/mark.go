package jscop

import "github.com/jscop/jscop/isl"

// MarkKind says what a mark asks for.
type MarkKind string

// The kinds of mark.
const (
	// Parallel runs the loop's iterations on several threads.
	Parallel MarkKind = "parallel"
	// Vector runs Width iterations of the loop at once.
	Vector MarkKind = "vector"
	// Unroll writes out Width iterations of the loop at a time, or all of them if Width is 0.
	Unroll MarkKind = "unroll"
	// Isolate gives the iterations in Set a loop of their own, between those before and after.
	Isolate MarkKind = "isolate"
	// Separate splits the loop into ranges with a fixed set of statements each.
	Separate MarkKind = "separate"
	// Atomic makes one loop, with conditions inside, so that no statement is written twice.
	Atomic MarkKind = "atomic"
	// Pack copies Value into a buffer at the start of each iteration of the loop, and reads it from there.
	Pack MarkKind = "pack"
)

// A Mark says about a loop what a schedule cannot. Parallel, Vector and Unroll
// apply to a generated loop if they cover every instance in it.
type Mark struct {
	Kind      MarkKind
	Instances isl.UnionSet
	Loop      string // a name in each statement's Loops; for Pack, "" fills the buffer once

	Width int
	// Set holds times, cut off after the loop's dimension.
	Set isl.Set
	// Value names a load, or a pure operation over loads, in the body of the one statement in Instances.
	Value string
	// Layout maps each instance to its cell of the buffer, which the range tuple names.
	Layout isl.Map
}
