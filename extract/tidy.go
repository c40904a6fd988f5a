package extract

// C has many spellings for one update: m = m < x ? m : x, or if (x < m) m = x, with x written out
// twice. Tidying brings a statement's body to one form, so that the rest need know only that.

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/jscop"
)

func tidy(s *jscop.Statement) {
	if slices.ContainsFunc(s.Body, func(op *jscop.Op) bool { return op.Opcode == jscop.OpOpaque }) {
		return
	}
	narrow(s)
	mergeEqualOps(s)
	storeAlways(s)
	for _, op := range s.Body {
		selectToExtreme(op)
	}
	dropUnused(s)
}

// mergeEqualOps makes each operation use the first of the operands that have the same value.
func mergeEqualOps(s *jscop.Statement) {
	first := map[*jscop.Op]*jscop.Op{}
	seen := map[string][]*jscop.Op{}
	for _, op := range s.Body {
		for i, arg := range op.Args {
			op.Args[i] = first[arg]
		}
		op.When, op.Offset, first[op] = first[op.When], first[op.Offset], op
		if op.Opcode == jscop.OpStore || op.Opcode == jscop.OpCall && !op.HasVectorForm() {
			continue
		}
		text := fmt.Append(nil, op.Opcode, op.Type, " ", op.Text, op.Flags, op.Index)
		for _, arg := range append(slices.Clip(op.Args), op.Offset) {
			text = fmt.Appendf(text, " %p", arg)
		}
		if op.Opcode == jscop.OpLoad {
			text = append(text, s.Accesses[op.Access].Relation.String()...)
		}
		key := string(text)
		if at := slices.IndexFunc(seen[key], func(o *jscop.Op) bool { return o.When == nil || o.When == op.When }); at >= 0 {
			first[op] = seen[key][at]
		} else {
			seen[key] = append(seen[key], op)
		}
	}
}

// storeAlways turns a conditional store to a cell that is read anyway into a store of the new value or the old.
func storeAlways(s *jscop.Statement) {
	store := s.Body[len(s.Body)-1]
	if store.Opcode != jscop.OpStore || store.When == nil || store.Offset != nil || !store.HasVectorForm() || store.Type == "i1" {
		return
	}
	write := &s.Accesses[store.Access]
	at := slices.IndexFunc(s.Body, func(op *jscop.Op) bool {
		return op.Opcode == jscop.OpLoad && op.When == nil && op.Offset == nil && op.Type == store.Type &&
			s.Accesses[op.Access].Relation.PlainEqual(write.Relation)
	})
	if at < 0 {
		return
	}
	value := &jscop.Op{Opcode: "select", Type: store.Type, Args: []*jscop.Op{store.When, store.Args[0], s.Body[at]}}
	s.Body = slices.Insert(s.Body, len(s.Body)-1, value)
	store.Args, store.When, store.Flags, write.Kind = []*jscop.Op{value}, nil, []string{jscop.IfChanged}, jscop.MustWrite
}

// selectToExtreme rewrites x < y ? x : y and its like on integers.
func selectToExtreme(op *jscop.Op) {
	if op.Opcode != "select" || !op.Type.IsInteger() || !op.HasVectorForm() || op.Args[0].Opcode != "icmp" {
		return
	}
	compare, chosen := op.Args[0], op.Args[1:]
	predicate := compare.Text // such as sle or ugt
	inOrder := slices.Equal(compare.Args, chosen)
	if len(predicate) != 3 || !inOrder && (compare.Args[0] != chosen[1] || compare.Args[1] != chosen[0]) {
		return
	}
	extreme := "max"
	if (predicate[1] == 'l') == inOrder {
		extreme = "min"
	}
	op.Opcode, op.Text, op.Args = jscop.OpCall, "llvm."+predicate[:1]+extreme, chosen
}

// dropUnused removes the operations that no effect depends on, with their accesses.
func dropUnused(s *jscop.Statement) {
	last := s.Body[len(s.Body)-1]
	kept := jscop.Needed(s.Body, func(op *jscop.Op) bool {
		return op == last || op.Opcode == jscop.OpStore || op.Opcode == jscop.OpCall && !op.HasVectorForm()
	})
	var dropped []int
	for _, op := range s.Body {
		if op.Opcode == jscop.OpLoad && !slices.Contains(kept, op) {
			dropped = append(dropped, op.Access)
		}
	}
	for _, access := range slices.Backward(dropped) {
		s.Accesses = slices.Delete(s.Accesses, access, access+1)
	}
	for i, op := range kept {
		before, _ := slices.BinarySearch(dropped, op.Access)
		op.Name, op.Access = fmt.Sprintf("v%d", i), op.Access-before
	}
	s.Body = kept
}
