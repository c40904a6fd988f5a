// Package ir reads, builds and writes textual LLVM IR, from LLVM 14 (typed pointers) onwards.
//
// A [Module] is lazy. [Parse] only splits the text into top-level entities; [Global.Body] parses
// one function into a private, mutable [Function]; [Module.Replace] says that a function is to be
// printed from that form. Everything else leaves [Module.WriteTo] byte for byte as it came.
//
// A [Value] is a [Const], [*Expr], [*Global], [*Param] or [*Instr]. Values and types are equal
// exactly if == says so; names only help people and are made unique when a function is printed.
// An instruction that the reader does not understand is carried as text with its operands tracked
// ([OpUnknown]), so the next LLVM does not break it.
//
// There are no use lists or predecessor lists to keep up to date. [NewCFG] (predecessors,
// dominators, loops) and [Function.Users] are snapshots: take new ones after a change. A [Builder]
// adds code.
//
// A Module may be shared by goroutines, and a Function belongs to one. New declarations, attribute
// groups and metadata are numbered when the module is written, so the output does not depend on
// the order in which functions were worked on.
//
// The package is not a verifier: it expects IR that LLVM accepts.
package ir
