package calc

import (
	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
)

// codegen reads "schedule [using options]" and prints the loops as C. A set is scanned in its own order.
func (e *evaluator) codegen(at int) {
	var input ast.Schedule
	switch v := e.expression("").(type) {
	case rel:
		input.Map = v
	case set:
		input.Map = e.sv.UnionIdentity(v)
	default:
		e.failAt(at, `"codegen" does not apply to a %s`, typeOf(v))
	}
	if e.accept("using") {
		input.Options = argument[isl.UnionMap](e, "")
	}
	e.operatorAt = at
	tree, err := ast.BuildSchedule(e.sv, input, ast.Options{})
	if err != nil {
		e.sv.Fail(err)
	}
	e.print(tree.C())
}
