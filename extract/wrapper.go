package extract

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
)

// maxWrapper is the most instructions around a region that are worth a place in its file.
const maxWrapper = 200

// A wrapping is a jscop.Wrapper in the making.
type wrapping struct {
	*assembler
	arguments map[ir.Value]string
	values    map[ir.Value]*jscop.Op
	ops       []*jscop.Op
	failed    bool
}

// wrapper describes the rest of the function, or returns nil if that is not plain straight-line code.
func (a *assembler) wrapper() *jscop.Wrapper {
	before, after, ok := a.straightCodeAround()
	if !ok {
		return nil
	}
	w := &wrapping{assembler: a, arguments: map[ir.Value]string{}, values: map[ir.Value]*jscop.Op{}}
	result := &jscop.Wrapper{}
	bindings := w.bindings()
	for _, p := range a.function.Params {
		var name string
		if i := slices.IndexFunc(bindings, func(b binding) bool { return b.plain == ir.Value(p) }); i >= 0 {
			name = bindings[i].name
			bindings = slices.Delete(bindings, i, i+1)
		} else {
			name = a.names.claim(a.sourceName(p), "argument")
		}
		// Such attributes change how the argument is passed.
		w.failed = w.failed || strings.ContainsAny(string(typeName(p.Typ)), " %") || p.Attrs.Has("byval") || p.Attrs.Has("sret")
		w.arguments[p], result.Arguments = name, append(result.Arguments, jscop.Input{Name: name, Type: typeName(p.Typ)})
	}
	for _, in := range before {
		w.instruction(in)
	}
	for _, step := range a.Guard {
		if step.Hoist != nil {
			w.failed = w.failed || !step.Hoist.When.IsZero()
			w.instruction(step.Hoist.Instr)
		}
	}
	for _, b := range bindings {
		value := b.value()
		w.add(jscop.OpBind, value.Type, b.name, value)
	}
	split := len(w.ops)
	for _, out := range a.LiveOuts {
		if out.Scalar == "" {
			w.values[out.Phi] = w.value(out.Value)
		} else {
			w.values[out.Phi] = w.add(jscop.OpInput, typeName(out.Phi.Typ), out.Scalar)
		}
	}
	for _, in := range after {
		w.instruction(in)
	}
	if w.failed {
		return nil
	}
	// What only the region's own code used, such as the extents of arrays, is left out.
	used := map[*jscop.Op]bool{}
	for _, op := range slices.Backward(w.ops) {
		if used[op] || op.Opcode == jscop.OpBind || op.Opcode == jscop.OpPoke || op.Opcode == jscop.OpReturn || op.Opcode == jscop.OpCall {
			for _, needed := range append(op.Operands(), op) {
				used[needed] = true
			}
		}
	}
	unused := func(op *jscop.Op) bool { return !used[op] }
	result.Before, result.After = slices.DeleteFunc(w.ops[:split], unused), slices.DeleteFunc(w.ops[split:], unused)
	return result
}

// straightCodeAround returns the instructions that run before and after the region, without jumps.
func (a *assembler) straightCodeAround() (before, after []*ir.Instr, ok bool) {
	// follow returns the code from one block up to another's jump, or up to the return.
	follow := func(b, last *ir.Block) (code []*ir.Instr, ok bool) {
		for steps := 0; len(code)+steps <= maxWrapper; steps++ {
			if b.Term().Op == ir.OpRet {
				return append(code, b.Instrs...), last == nil
			}
			if code = append(code, b.Instrs[:len(b.Instrs)-1]...); b == last || len(b.Succs()) != 1 {
				return code, b == last
			}
			b = b.Succs()[0]
		}
		return nil, false
	}
	if before, ok = follow(a.function.Entry(), a.span.entry()); ok {
		after, ok = follow(a.span.exit(), nil)
	}
	return before, slices.DeleteFunc(after, func(in *ir.Instr) bool { return a.inside(in) }), ok
}

// A binding says what one of the Scop's names stands for.
type binding struct {
	name  string
	plain ir.Value // if it is just that
	value func() *jscop.Op
}

func (w *wrapping) bindings() (all []binding) {
	plain := func(name string, v ir.Value) {
		all = append(all, binding{name, v, func() *jscop.Op { return w.value(v) }})
	}
	for _, name := range w.Scop.Context.Space().Params() {
		if p := w.Parameters[name]; p.Value != nil && p.From == nil && (p.Value.Type().Bits == 64 || !p.Unsigned && p.Value.Type().Bits > 1) {
			plain(name, p.Value)
		} else {
			all = append(all, binding{name, nil, func() *jscop.Op { return w.parameter(name) }})
		}
	}
	for _, input := range w.Scop.Inputs {
		plain(input.Name, w.Inputs[input.Name])
	}
	for _, x := range w.Scop.Arrays {
		if x.Storage == jscop.Memory {
			w.failed = w.failed || len(w.Arrays[x.Name].Offset) > 0
			plain(x.Name, w.Arrays[x.Name].Base)
		}
	}
	return all
}

func (w *wrapping) parameter(name string) *jscop.Op {
	p := w.Parameters[name]
	switch {
	case p.From != nil:
		return w.add("sub", "i64", "", w.add("ptrtoint", "i64", "", w.value(p.Value)), w.add("ptrtoint", "i64", "", w.value(p.From)))
	case p.Value != nil && p.Unsigned:
		return w.add("zext", "i64", "", w.value(p.Value))
	case p.Value != nil:
		return w.add("sext", "i64", "", w.value(p.Value))
	}
	product := w.number(1)
	w.failed = w.failed || p.Product == nil // a quotient
	for _, factor := range p.Product {
		product = w.add("mul", "i64", "", product, w.parameter(factor))
	}
	return product
}

func (w *wrapping) add(opcode jscop.Opcode, t jscop.Type, text string, args ...*jscop.Op) *jscop.Op {
	op := &jscop.Op{Name: fmt.Sprint("v", len(w.ops)), Opcode: opcode, Type: t, Text: text, Args: args}
	w.ops, w.failed = append(w.ops, op), w.failed || strings.ContainsAny(string(t), " %")
	return op
}

func (w *wrapping) number(n int64) *jscop.Op {
	return w.add(jscop.OpConst, "i64", strconv.FormatInt(n, 10))
}

func (w *wrapping) value(v ir.Value) *jscop.Op {
	if w.values[v] == nil {
		if name, ok := w.arguments[v]; ok {
			w.values[v] = w.add(jscop.OpInput, typeName(v.Type()), name)
		} else if g, ok := v.(*ir.Global); ok && !g.Header().Prefix.Has("internal", "private", "thread_local") {
			w.values[v] = w.add(jscop.OpGlobal, "ptr", g.Name)
		} else if c, ok := v.(ir.Const); ok && !strings.Contains(c.String(), "@") {
			w.values[v] = w.add(jscop.OpConst, typeName(v.Type()), c.String())
		} else {
			w.failed = true
			return &jscop.Op{}
		}
	}
	return w.values[v]
}

func (w *wrapping) instruction(in *ir.Instr) {
	if w.values[in] != nil || strings.HasPrefix(in.Intrinsic(), "dbg.") {
		return
	}
	opcode, t, text, operands := jscop.Opcode(in.Op.String()), typeName(in.Typ), string(in.Pred), in.Args
	switch {
	case in.Op == ir.OpGEP:
		w.values[in] = w.address(in)
		return
	case in.Op == ir.OpRet && len(operands) == 0:
		return
	case in.Op == ir.OpRet:
		opcode, t = jscop.OpReturn, typeName(operands[0].Type())
	case in.Op == ir.OpLoad:
		opcode = jscop.OpPeek
	case in.Op == ir.OpStore:
		opcode, t = jscop.OpPoke, typeName(operands[0].Type())
	case in.Op == ir.OpCall && in.Intrinsic() != "" && in.IsPure():
		opcode, text, operands = jscop.OpCall, "llvm."+in.Intrinsic(), in.CallArgs()
	case in.Op == ir.OpCall && in.Callee() != nil && (in.IsPure() || errnoOf(in) != 0) && in.Callee().Kind == ir.Declaration:
		opcode, text, operands = jscop.OpCall, in.Callee().Name, in.CallArgs()
	case in.Op == ir.OpPhi && len(operands) == 1:
		opcode = "freeze"
	case !in.IsPure() || in.Op == ir.OpCall:
		w.failed = true
		return
	}
	args := make([]*jscop.Op, len(operands))
	for i, operand := range operands {
		args[i] = w.value(operand)
	}
	w.values[in] = w.add(opcode, t, text, args...)
}

func (w *wrapping) address(gep *ir.Instr) *jscop.Op {
	constant, terms, ok := w.layout.Offset(gep)
	w.failed = w.failed || !ok
	bytes := w.number(constant)
	for _, t := range terms {
		index := w.add("sext", "i64", "", w.value(t.Index))
		bytes = w.add("add", "i64", "", bytes, w.add("mul", "i64", "", index, w.number(t.Stride)))
	}
	return w.add(jscop.OpOffset, "ptr", "", w.value(gep.Args[0]), bytes)
}
