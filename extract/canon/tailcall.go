package canon

// A function that ends by calling itself is a loop: the call becomes a jump to the top, where a
// phi for each parameter takes the new argument. If the result is still combined with a value by
// an associative integer operation, as in return a[i] + sum(i + 1), those values are gathered in
// an accumulator, which each remaining return then applies.

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

type tailCall struct {
	call    *ir.Instr
	combine *ir.Instr // applied to the call's result before it is returned, or nil
}

func loopTailCalls(f *ir.Function) bool {
	var calls []tailCall
	op := ir.OpUnknown
	for _, b := range f.Blocks {
		if t, ok := findTailCall(b); ok && (t.combine == nil || op == ir.OpUnknown || op == t.combine.Op) {
			if calls = append(calls, t); t.combine != nil {
				op = t.combine.Op
			}
		}
	}
	if calls == nil || !mayReuseFrame(f) {
		return false
	}
	entry := f.Entry()
	top := ir.NewBuilder(entry.Split(0, "recursion"))
	phis, replaced := make([]*ir.Instr, len(f.Params)), ir.Substitution{}
	for i, p := range f.Params {
		phis[i] = top.Phi(p.Typ, p.Name)
		replaced[p] = phis[i]
	}
	f.Substitute(replaced)
	for i, p := range f.Params {
		phis[i].AddIncoming(p, entry)
	}
	var total *ir.Instr
	if op != ir.OpUnknown {
		total = top.Phi(f.Header().Type.Elem, "accumulator")
		total.AddIncoming(ir.Int(total.Typ, map[ir.Op]int64{ir.OpMul: 1, ir.OpAnd: -1}[op]), entry)
	}
	for _, t := range calls {
		t.jump(top.Block, phis, total)
	}
	for _, b := range f.Blocks {
		if ret := b.Term(); ret.Op == ir.OpRet && total != nil {
			ret.Args[0] = (&ir.Builder{Block: b, Loc: ret.Loc}).Binary(op, 0, total, ret.Args[0])
		}
	}
	return true
}

func mayReuseFrame(f *ir.Function) bool {
	for in := range f.Instrs() {
		if in.Op == ir.OpAlloca || in.Call != nil && in.HasAttr("returns_twice") {
			return false
		}
	}
	disabled, _ := f.Attrs.Value("disable-tail-calls")
	return disabled != "true" && !f.Header().Type.Variadic && !f.Interposable() &&
		all(f.Params, func(p *ir.Param) bool { return !p.Attrs.Has("byval", "inalloca", "preallocated", "swifterror") })
}

func findTailCall(b *ir.Block) (t tailCall, ok bool) {
	// The return may stand in a block that all returns share.
	ret, body := b.Term(), b.Instrs[:len(b.Instrs)-1]
	if ret.Op == ir.OpBr {
		ret = ret.Blocks[0].Instrs[len(ret.Blocks[0].Phis())]
	}
	if ret.Op != ir.OpRet || len(body) == 0 {
		return t, false
	}
	last := body[len(body)-1]
	if len(ret.Args) > 0 && (ret.Block == b && ret.Args[0] != last || ret.Block != b && valueFrom(b, ret.Block, ret.Args[0]) != last) {
		return t, false
	}
	if t.call = last; last.Op.IsCommutative() && last.Typ.IsInt() && len(body) > 1 && len(ret.Args) > 0 {
		t.call, t.combine = body[len(body)-2], last
		if (last.Args[0] == t.call) == (last.Args[1] == t.call) {
			return t, false
		}
	}
	f := b.Func
	return t, t.call.Op == ir.OpCall && t.call.Callee() == f.Global && t.call.Call.Sig == f.Header().Type &&
		t.call.Call.Tail != "notail" && len(t.call.Call.Bundles) == 0
}

func (t tailCall) jump(top *ir.Block, params []*ir.Instr, total *ir.Instr) {
	block := t.call.Block
	for _, succ := range block.Succs() {
		for _, phi := range succ.Phis() {
			phi.RemoveIncoming(func(from *ir.Block) bool { return from == block })
		}
	}
	block.Remove(func(in *ir.Instr) bool { return in == t.call || in == t.combine })
	b := &ir.Builder{Block: block, Loc: t.call.Loc}
	b.Br(top)
	for i, phi := range params {
		phi.AddIncoming(t.call.Args[i], block)
	}
	if t.combine != nil {
		other := t.combine.Args[1-slices.Index(t.combine.Args, ir.Value(t.call))]
		total.AddIncoming(b.Binary(t.combine.Op, 0, total, other), block)
	} else if total != nil {
		total.AddIncoming(total, block)
	}
}
