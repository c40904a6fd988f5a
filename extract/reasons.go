package extract

// Why a loop is not a SCoP, in the programmer's terms.

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
)

const (
	hintEarlyIR = "give jscop the IR from before the optimizer, as `jscop cc` does, or compile with -fno-vectorize -fno-slp-vectorize -fno-unroll-loops"
	hintLocal   = "copy it to a local variable before the loop"
)

func irreducible(at *ir.Instr) *refusal {
	return &refusal{at, "a jump leads into the middle of a loop", "enter the loop only at its top"}
}

// obstacle returns why no SCoP can hold an instruction, or nil.
func (d *detector) obstacle(in *ir.Instr) *refusal {
	no := func(hint, format string, args ...any) *refusal {
		return &refusal{in, fmt.Sprintf(format, args...), hint}
	}
	switch {
	case isHint(in), d.isDebugCall(in):
		return nil
	case in.Flags.Has(ir.Volatile):
		return no("", "it has a volatile access, which must keep its place")
	case in.Op == ir.OpAlloca, strings.HasPrefix(in.Intrinsic(), "stack"):
		return no("declare the array outside the loop", "it allocates a variable-length array")
	case in.Op == ir.OpCall && !in.IsPure() && !isBulk(in) && errnoOf(in) == 0, in.Op == ir.OpInvoke:
		return callObstacle(in)
	case in.Op == ir.OpUnknown && (strings.Contains(in.Keyword(), "atomic") || in.Keyword() == "fence" || in.Keyword() == "cmpxchg"):
		return no("", "it has an atomic operation, which must keep its place")
	case in.Op == ir.OpUnknown, in.Op == ir.OpUnknownExit, in.Op == ir.OpLandingPad:
		return no("", "it has a `%s` instruction, which is not modelled", in.Keyword())
	}
	operands := in.Args
	if in.Op == ir.OpCall {
		operands = in.CallArgs()
	}
	for _, v := range append(slices.Clip(operands), in) {
		switch t := v.Type(); {
		case t.IsVector():
			return no(hintEarlyIR, "it works on vectors already")
		case t.IsPointer() && t.AddrSpace != 0:
			return no("", "it uses a pointer into another address space")
		case t != ir.Void && !t.IsScalar():
			return no("", "it computes with a value of type `%v`", t)
		}
	}
	return nil
}

func callObstacle(in *ir.Instr) *refusal {
	callee := in.Callee()
	switch {
	case callee == nil:
		return &refusal{in, "it calls through a pointer, or has inline assembly", "call a function that can be inlined"}
	case in.Intrinsic() != "":
		return &refusal{in, fmt.Sprintf("it calls `llvm.%s`, which is not modelled", in.Intrinsic()), ""}
	case in.Op == ir.OpInvoke:
		return &refusal{in, fmt.Sprintf("it calls `%s`, which may throw", callee.Name), "move the call out of the loop"}
	case in.Effects().Any() == ir.Read:
		return &refusal{in, fmt.Sprintf("it calls `%s`, which may read any memory", callee.Name), "let it be inlined, or declare it __attribute__((const))"}
	}
	return &refusal{
		in, fmt.Sprintf("it calls `%s`, which may have side effects", callee.Name),
		"let it be inlined, or declare it __attribute__((const)) if it only computes",
	}
}

// describe names a value in a message.
func (d *detector) describe(v ir.Value) string {
	if name := d.sourceName(v); name != "" {
		return "`" + name + "`"
	}
	if in, ok := v.(*ir.Instr); ok && in.Op == ir.OpLoad {
		return "a value in memory"
	}
	return "a variable"
}

// blame finds what keeps a value from being affine. It returns the end of a sentence, and a hint.
func (m *modeler) blame(v ir.Value, seen map[ir.Value]bool) (at *ir.Instr, reason, hint string) {
	if seen[v] || m.isInvariant(v) {
		return nil, "", ""
	}
	seen[v] = true
	in := v.(*ir.Instr)
	switch loop := m.flow.LoopOf(in.Block); {
	case in.Op == ir.OpLoad && m.isInvariant(in.Address()):
		if m.isOverwritten(in) {
			return in, fmt.Sprintf("depends on %s, which may change inside the loop", m.describe(in)), hintLocal
		}
		return in, fmt.Sprintf("depends on %s, which is read only if data say so", m.describe(in)), hintLocal
	case in.Op == ir.OpLoad && m.sourceName(m.locate(in.Address()).object) != "":
		return in, "depends on the contents of " + m.describe(m.locate(in.Address()).object), ""
	case in.Op == ir.OpLoad:
		return in, "depends on data in memory", ""
	case m.boxOf(in) != nil:
		return in, "depends on the outcome of an inner loop", ""
	case in.Op == ir.OpPhi && loop != nil && loop.Header == in.Block && in.Typ.IsFloat():
		return in, fmt.Sprintf("depends on %s, which is a floating-point number", m.describe(in)), "count with an integer"
	case in.Op == ir.OpPhi && loop != nil && loop.Header == in.Block && m.sites[in.Block] != nil:
		switch described, n := m.valueOf(in), m.sites[in.Block].nest; {
		case m.isOwnAtom(in, described):
			return in, fmt.Sprintf("depends on %s, which does not change by a fixed step", m.describe(in)), "compute it from the loop counters"
		case !isLinear(described) && m.step(in, n, m.successor(in, n)).mentions(anyVar):
			return in, fmt.Sprintf("depends on %s, whose step is not a constant", m.describe(in)), "count in steps of 1, and multiply"
		case !described.mentions(isAtom):
			return nil, "", ""
		}
	}
	for _, arg := range in.Args {
		if at, reason, hint = m.blame(arg, seen); at != nil {
			return at, reason, hint
		}
	}
	if !isIndexType(in.Typ) || in.Typ == ir.I1 {
		if in.Op == ir.OpFCmp {
			return in, "compares floating-point numbers", "count with an integer"
		}
		return nil, "", ""
	}
	switch described := m.valueOf(in); {
	case !isLinear(described):
		return in, "multiplies a loop counter by a variable", ""
	case !m.isOwnAtom(in, described):
		return nil, "", ""
	case in.Op.IsDivision():
		return in, "divides a loop counter by a variable", ""
	}
	return in, fmt.Sprintf("is not affine, because of `%s`", in.Keyword()), ""
}

func isLinear(v value) bool {
	return !slices.ContainsFunc(v.pieces, func(p piece) bool { return p.poly.Filter(isVarying).Degree() > 1 })
}

// refuseBecause ends the attempt with a sentence about a value that is not affine.
func (m *modeler) refuseBecause(user *ir.Instr, subject string, v ir.Value, hint string) {
	_, reason, better := m.blame(v, map[ir.Value]bool{})
	if reason == "" {
		reason = "is too complex"
	}
	if better != "" {
		hint = better
	}
	m.refuse(user, hint, "%s %s", subject, reason)
}

func (m *modeler) refuseBound(s *site, obstacle ir.Value) {
	cause, _, _ := m.blame(obstacle, map[ir.Value]bool{})
	m.requestBox(s.nest, cause)
	m.refuseBecause(s.block.Term(), "a loop's exit condition", obstacle, "count the iterations before the loop starts")
}

func (m *modeler) refuseErrorCheck(term *ir.Instr, obstacle ir.Value) {
	m.refuseBecause(term, "an error check", obstacle, "check the data in a loop of its own")
}

func (m *modeler) refuseLength(call *ir.Instr) {
	m.refuseBecause(call, "the length of a "+call.Intrinsic(), call.Args[2], "")
}

func (m *modeler) refuseBase(user *ir.Instr, base ir.Value) {
	in := base.(*ir.Instr)
	switch {
	case in.Op == ir.OpLoad && m.isInvariant(in.Address()):
		m.refuseBecause(user, "the address of an array", base, "")
	case in.Op == ir.OpLoad:
		m.refuse(user, "keep the rows in one block, and index it as a[i*n + j]",
			"%s is an array of pointers, so its rows may overlap", m.describe(base))
	}
	pointer := "a pointer"
	if name := m.sourceName(base); name != "" {
		pointer = "the pointer `" + name + "`"
	}
	m.refuse(user, "index one pointer that does not change", "%s changes inside the loop, and not by a fixed step", pointer)
}

func (m *modeler) refuseUnbounded(x, y *array) {
	if x.isBounded() {
		x, y = y, x
	}
	culprit := x.accesses[slices.IndexFunc(x.accesses, (*access).isUnbounded)]
	at, cause := culprit.in, culprit.in.Address()
	if atoms := m.atomsOf(culprit.address); atoms != nil {
		cause = atoms[0] // and not the harmless i*n beside it
	}
	_, reason, _ := m.blame(cause, map[ir.Value]bool{})
	if reason == "" {
		reason = "is not affine"
	}
	m.refuse(at, "declare the pointers restrict", "`%s` may overlap `%s`, which cannot be checked since its subscript %s", x.name, y.name, reason)
}
