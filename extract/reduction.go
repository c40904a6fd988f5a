package extract

import (
	"slices"

	"github.com/jscop/jscop/jscop"
)

// findReduction marks a statement of the form cell = cell OP a OP b ..., where the order of the
// operations does not matter or the IR lets it change.
func findReduction(s *jscop.Statement) {
	store := s.Body[len(s.Body)-1]
	if store.Opcode != jscop.OpStore || store.Offset != nil || store.When != nil {
		return
	}
	write := s.Accesses[store.Access]
	users := map[*jscop.Op][]*jscop.Op{}
	var load *jscop.Op
	for _, op := range s.Body {
		for _, operand := range op.Operands() {
			users[operand] = append(users[operand], op)
		}
		if op.Opcode == jscop.OpLoad && s.Accesses[op.Access].Relation.PlainEqual(write.Relation) {
			if load != nil {
				return
			}
			load = op
		}
	}
	if load == nil || load.Offset != nil || load.When != nil {
		return
	}
	var steps []*jscop.Op
	operator := ""
	for v := load; len(users[v]) != 1 || users[v][0] != store; v = users[v][0] {
		if len(users[v]) != 1 {
			return
		}
		step := users[v][0]
		folds := foldingOperator(step, v)
		if folds == "" || operator != "" && folds != operator {
			return
		}
		steps, operator = append(steps, step), folds
	}
	if operator == "" {
		return
	}
	for _, step := range steps { // partial results in another order may overflow
		step.Flags = slices.DeleteFunc(step.Flags, func(flag string) bool { return flag == "nsw" || flag == "nuw" || flag == "disjoint" })
	}
	s.Reduction = &jscop.Reduction{Operator: operator, Read: load.Access, Write: store.Access}
}

// foldingOperator returns the associative and commutative operator by which op combines the running
// value with something else, or "".
func foldingOperator(op, running *jscop.Op) string {
	reassociates := slices.Contains(op.Flags, "reassoc") || slices.Contains(op.Flags, "fast")
	name := string(op.Opcode)
	if op.Opcode == jscop.OpCall {
		name = op.Text
	}
	switch name {
	case "add", "mul", "and", "or", "xor", "llvm.smin", "llvm.smax", "llvm.umin", "llvm.umax":
		return name
	case "sub":
		if op.Args[0] == running {
			return "add"
		}
	case "fadd", "fmul":
		if reassociates {
			return name
		}
	case "fsub":
		if reassociates && op.Args[0] == running {
			return "fadd"
		}
	case "llvm.fmuladd":
		if reassociates && op.Args[2] == running {
			return "fadd"
		}
	}
	return ""
}
