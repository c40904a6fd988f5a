package apply

import (
	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// speculateLoads takes the condition from the loads that cannot fault at their place in the tree.
// Away from a table's border that is mostly all of them, and their cells can then stay in registers.
func (e *emitter) speculateLoads(root ast.Node) {
	const steps = 200_000 // for one load, which can as well stay as it is
	for call := range calls(root) {
		var harmless []*jscop.Op
		for _, op := range call.Statement.Body {
			if op.Opcode != jscop.OpLoad || op.When == nil || op.Offset != nil {
				continue
			}
			_ = e.sv.Try(steps, func() {
				if where, ever := e.where(call, sched.HarmlessInstances(e.sv, e.scop, call.Statement, op)); ever && where == nil {
					harmless = append(harmless, op)
				}
			})
		}
		if harmless != nil {
			call.Statement = call.Statement.WithoutConditions(harmless)
		}
	}
}
