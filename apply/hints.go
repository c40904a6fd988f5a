package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
)

// hints returns the source's pragmas for a new loop. They still mean the same if the loop steps
// the counter of one of the source's loops and no other, in the same direction, for every statement in it.
func (e *emitter) hints(loop *ast.For) []ir.Metadata {
	var common extract.Hint
	counter := isl.Dim(loop.Dim)
	moves := func(arg isl.Aff) bool { return arg.Involves(counter) }
	for call := range calls(loop) {
		source := e.region.Hints[call.Statement.Name]
		i := slices.IndexFunc(call.Args, moves)
		if i < 0 || i >= len(source) || moves(call.Args[i].Sub(counter)) || slices.ContainsFunc(call.Args[i+1:], moves) ||
			source[i].Properties == nil || common.Loop != nil && common.Loop != source[i].Loop {
			return nil
		}
		// A loop that was innermost says nothing of the loops that have moved into it.
		if i == len(source)-1 && hasLoops(loop.Body) {
			return nil
		}
		common = source[i]
	}
	return common.Properties
}

func hasLoops(root ast.Node) bool {
	for node := range ast.Walk(root) {
		if _, ok := node.(*ast.For); ok {
			return true
		}
	}
	return false
}
