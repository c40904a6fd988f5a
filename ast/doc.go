// Package ast turns a schedule into loops, and prints them as C.
//
// [Build] takes a Scop with its marks, and [BuildSchedule] one of isl's inputs: a schedule tree,
// or a map with options. Both return a [Tree] of loops, conditions and calls that runs each
// instance once, in the order of its time. [Tree.C] prints it, [Function] prints a whole C
// function with the statements' bodies, and [Tree.Run] interprets it.
//
// # Method
//
// Each convex piece of a statement's schedule becomes an item: one list of constraints on the
// time, followed by the iterators. The list is projected once, from the innermost dimension
// outwards, which leaves bounds and a stride for every dimension (project.go).
//
// Code is then made from the outermost dimension inwards (generate.go). At each dimension the
// items are put in order, and those that interleave share a loop (order.go). Options may cut a
// loop into several (split.go). A loop's bounds hold for all its items, and a loop with one
// iteration is replaced by its value (loop.go).
//
// Projections and bounds may be too wide, and nothing depends on their being tight: an item keeps
// every constraint that no loop has enforced, and what is left at the end guards its call. Guards
// then rise as far as they can (guard.go). So no exact projection is needed, and the only
// question put to the solver is whether some constraints have an integer solution (facts.go).
package ast
