package extract

import (
	"github.com/jscop/jscop/extract/canon"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Options adjust extraction. The zero value is the default.
type Options struct {
	// Target replaces the processor that the function's attributes name, unless it is zero.
	Target jscop.Target
	// DebugFunctions names functions, such as printf, whose calls may stay inside a SCoP.
	// They move with the statement before them, and are taken to touch none of its arrays.
	DebugFunctions []string
	// Unrolling says that the front end was asked to unroll loops, so that only a pragma can have told it not to.
	Unrolling bool
	// Canonicalizer, if set, is the one for the function's module, which remembers callees.
	Canonicalizer *canon.Canonicalizer
	// Budget limits the work on one function.
	Budget isl.Budget
}

// Result is what [Function] found.
type Result struct {
	// Function is the canonical copy in which the regions lie.
	Function *ir.Function
	// Regions are in the order of execution.
	Regions []*Region
	// Rejections has one entry for each loop outside the regions.
	Rejections []Rejection
}

// A Rejection says why a loop is not part of a SCoP.
type Rejection struct {
	// Header is the loop's first block. It is nil for a cycle with several entries.
	Header *ir.Block
	// Location is where the loop begins, and Cause where the obstacle is: file.c:12, or "" if unknown.
	Location, Cause string
	Reason          string
	// Hint says what would help, if anything is known to.
	Hint string
}
