package apply

import (
	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// speculateLoads takes the condition from the loads that cannot fault at their place in the tree.
// Away from a table's border that is mostly all of them, and their cells can then stay in registers.
func (e *emitter) speculateLoads(root ast.Node) {
	const steps = 200_000 // for one load, which can as well stay as it is
	type load struct {
		statement *jscop.Statement
		op        *jscop.Op
	}
	known := map[load]isl.Set{} // a statement has a call for each version of its loops
	for call := range calls(root) {
		var harmless []*jscop.Op
		for _, op := range call.Statement.Body {
			if op.Opcode != jscop.OpLoad || op.When == nil || op.Offset != nil {
				continue
			}
			key := load{call.Statement, op}
			_ = e.sv.Try(steps, func() {
				if known[key].IsZero() {
					known[key] = sched.HarmlessInstances(e.sv, e.scop, call.Statement, op)
				}
				if where, ever := e.where(call, known[key]); ever && where == nil {
					harmless = append(harmless, op)
				}
			})
		}
		if harmless != nil {
			call.Statement = call.Statement.WithoutConditions(harmless)
		}
	}
}
