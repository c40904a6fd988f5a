package ir

import (
	"fmt"
	"slices"
)

// Check reports the first fault that a transformation can leave behind: a block without its
// terminator, a phi that disagrees with the edges, a use that its definition does not dominate, or
// operands of the wrong type.
func (f *Function) Check() error {
	if err := f.checkEdges(); err != nil {
		return err
	}
	g := NewCFG(f)
	position := make(map[*Instr]int, f.Size())
	for _, b := range f.Blocks {
		for i, in := range b.Instrs {
			position[in] = i
		}
	}
	for _, b := range f.Blocks {
		for i, in := range b.Instrs {
			if !typesAgree(in) {
				return f.fault(in, "has operands of the wrong type")
			}
			for k, arg := range in.Args {
				if param, ok := arg.(*Param); ok && (param.Index >= len(f.Params) || f.Params[param.Index] != param) {
					return f.fault(in, "uses another function's parameter")
				}
				def, ok := arg.(*Instr)
				if !ok {
					continue
				}
				at, present := position[def]
				if !present {
					return f.fault(in, "uses a value that is not in the function: "+def.Text())
				}
				user, before := b, i
				if in.Op == OpPhi {
					user, before = in.Blocks[k], len(in.Blocks[k].Instrs)
				}
				if g.Rank(user) >= 0 && (!g.Dominates(def.Block, user) || def.Block == user && at >= before) {
					return f.fault(in, "uses a value that may not be defined yet: "+NewListing(f).Value(def))
				}
			}
		}
	}
	return nil
}

func (f *Function) fault(in *Instr, what string) error {
	return fmt.Errorf("in %s: %q %s", f.Global, NewListing(f).Instr(in), what)
}

func (f *Function) checkEdges() error {
	edges := make(map[*Block][]int, len(f.Blocks)) // the positions of the predecessors
	index := make(map[*Block]int, len(f.Blocks))
	for i, b := range f.Blocks {
		index[b] = i + 1
		if b.Term() == nil {
			return fmt.Errorf("in %s: block %s has no terminator", f.Global, b)
		}
		for _, succ := range b.Succs() {
			edges[succ] = append(edges[succ], i+1)
		}
	}
	for _, b := range f.Blocks {
		phis := len(b.Phis())
		for i, in := range b.Instrs {
			switch {
			case in.Block != b || slices.Contains(in.Args, nil):
				return fmt.Errorf("in %s: a %s in %s is incomplete", f.Global, in.Op, b)
			case in.Op == OpPhi && i >= phis, in.Op.IsTerminator() && i < len(b.Instrs)-1:
				return f.fault(in, "stands in the middle of a block")
			case in.Op == OpPhi:
				from := make([]int, len(in.Blocks))
				for k, pred := range in.Blocks {
					from[k] = index[pred]
				}
				if slices.Sort(from); !slices.Equal(from, edges[b]) {
					return f.fault(in, "does not have one value for each edge into its block")
				}
			case slices.ContainsFunc(in.Blocks, func(succ *Block) bool { return index[succ] <= 1 }):
				return f.fault(in, "leads to the entry block or out of the function")
			}
		}
	}
	return nil
}

func typesAgree(in *Instr) bool {
	all := func(t *Type, values []Value) bool {
		return !slices.ContainsFunc(values, func(v Value) bool { return v.Type() != t })
	}
	switch op := in.Op; {
	case op.IsBinary():
		return all(in.Typ, in.Args) && (in.Typ.Kind == OtherKind || in.Typ.Scalar().IsFloat() == (op >= OpFAdd))
	case op == OpPhi:
		return all(in.Typ, in.Args)
	case op == OpICmp || op == OpFCmp:
		return all(in.Args[0].Type(), in.Args)
	case op == OpSelect:
		cond := in.Args[0].Type()
		return all(in.Typ, in.Args[1:]) && (cond == I1 || cond == in.Typ.WithScalar(I1) || cond.Kind == OtherKind)
	case op == OpCondBr:
		return all(I1, in.Args)
	case op == OpLoad || op == OpStore:
		pointer := in.Address().Type()
		return pointer.IsPointer() && (pointer.Elem == nil || pointer.Elem == in.AccessType())
	case in.Call != nil:
		args, params := in.CallArgs(), in.Call.Sig.Fields
		return len(args) >= len(params) &&
			slices.EqualFunc(args[:len(params)], params, func(v Value, t *Type) bool { return v.Type() == t })
	}
	return true
}
