package ir

import "slices"

func (p *bodyParser) instruction(in *Instr) {
	tail := ""
	if p.sees("tail") || p.sees("musttail") || p.sees("notail") {
		tail = p.next().text
	}
	in.Op = opsByName[p.next().text]
	in.Flags = p.flags()
	switch op := in.Op; {
	case op == OpCall || op == OpInvoke:
		p.call(in, tail)
	case op.IsTerminator():
		p.terminator(in)
	case op.IsBinary():
		in.Typ = p.pair(in)
	case op == OpICmp || op == OpFCmp:
		if in.Pred = Pred(p.take(tokWord, "a predicate").text); op == OpICmp && in.Pred.Negated() == "" {
			p.expected("a predicate")
		}
		in.Typ = p.pair(in).WithScalar(I1)
	case op.IsCast():
		p.operands(in, 1)
		p.expect("to")
		in.Typ = p.typ()
	case op == OpGEP:
		in.Elem, in.Args, in.Typ = p.gepOperands()
	case op == OpPhi:
		p.phi(in)
	case op == OpAlloca || op == OpLoad || op == OpStore:
		p.memory(in)
	case op == OpExtractValue || op == OpInsertValue:
		p.aggregate(in)
	default:
		p.plain(in)
	}
	p.attachments(in)
}

func (p *bodyParser) pair(in *Instr) *Type {
	t := p.typ()
	x := p.value(t)
	p.expect(",")
	in.Args = []Value{x, p.value(t)}
	return t
}

func (p *bodyParser) operands(in *Instr, n int) {
	in.Args = make([]Value, n)
	for i := range n {
		if i > 0 {
			p.expect(",")
		}
		in.Args[i] = p.typedValue()
	}
}

// plain parses the instructions that are just a list of typed operands.
func (p *bodyParser) plain(in *Instr) {
	switch in.Op {
	case OpFNeg, OpFreeze:
		p.operands(in, 1)
		in.Typ = in.Args[0].Type()
	case OpSelect:
		p.operands(in, 3)
		in.Typ = in.Args[1].Type()
	case OpExtractElement:
		p.operands(in, 2)
		in.Typ = p.lane(in.Args[0])
	case OpInsertElement:
		p.operands(in, 3)
		in.Typ = in.Args[0].Type()
	case OpShuffle:
		p.operands(in, 3)
		in.Typ = in.Args[2].Type().WithScalar(p.lane(in.Args[0]))
	default:
		p.expected("an instruction")
	}
}

func (p *bodyParser) lane(vector Value) *Type {
	if !vector.Type().IsVector() {
		p.expected("a vector")
	}
	return vector.Type().Elem
}

func (p *bodyParser) aggregate(in *Instr) {
	p.operands(in, 1+int(in.Op-OpExtractValue))
	member := in.Args[0].Type()
	for p.moreOperands() {
		in.Indices = append(in.Indices, p.count())
		if member = member.Member(in.Indices[len(in.Indices)-1]); member == nil {
			p.expected("the index of a member")
		}
	}
	if in.Typ = member; in.Op == OpInsertValue {
		in.Typ = in.Args[0].Type()
	}
	if in.Indices == nil {
		p.expected("an index")
	}
}

func (p *bodyParser) phi(in *Instr) {
	in.Typ = p.typ()
	for more := p.sees("["); more; more = p.moreOperands() {
		p.expect("[")
		v := p.value(in.Typ)
		p.expect(",")
		in.AddIncoming(v, p.block())
		p.expect("]")
	}
}

func (p *bodyParser) memory(in *Instr) {
	var moved *Type
	switch in.Op {
	case OpAlloca:
		moved = p.typ()
		in.Elem, in.Typ = moved, p.m.PointerTo(moved)
		if p.ahead(1).text != "align" && p.moreOperands() {
			p.operands(in, 1)
		}
	case OpLoad:
		moved = p.typ()
		in.Typ = moved
		p.expect(",")
		p.operands(in, 1)
	default:
		p.operands(in, 2)
		moved = in.Args[0].Type()
	}
	if address := in.Address(); address != nil && !address.Type().IsPointer() {
		p.expected("a pointer")
	}
	if p.moreOperands() {
		p.expect("align")
		in.Align = p.count()
	} else {
		in.Align = p.m.Layout.Align(moved)
	}
}

func (p *bodyParser) successor(in *Instr) {
	p.expect("label")
	in.Blocks = append(in.Blocks, p.block())
}

func (p *bodyParser) terminator(in *Instr) {
	switch {
	case in.Op == OpRet && (p.ahead(1).text == "(" || !p.accept("void")):
		p.operands(in, 1)
	case in.Op == OpBr && p.sees("label"):
		p.successor(in)
	case in.Op == OpBr:
		in.Op = OpCondBr
		p.operands(in, 1)
		for range 2 {
			p.expect(",")
			p.successor(in)
		}
	case in.Op == OpSwitch:
		p.operands(in, 1)
		p.expect(",")
		p.successor(in)
		for p.expect("["); !p.accept("]"); {
			in.Args = append(in.Args, p.typedValue())
			p.expect(",")
			p.successor(in)
		}
	}
}

func (p *bodyParser) call(in *Instr, tail string) {
	call := &Call{Tail: tail, Prefix: p.attrs(p.seesType)}
	in.Call, in.Typ = call, p.typ()
	callee := p.value(Unknown)
	var types []*Type
	p.expect("(")
	p.list(")", func() {
		t := p.typ()
		var attrs Attrs
		if t != MetadataType {
			attrs = p.attrs(p.seesValue)
		}
		types, call.ParamAttrs, in.Args = append(types, t), append(call.ParamAttrs, attrs), append(in.Args, p.value(t))
	})
	if call.Sig = in.Typ; call.Sig.Kind != FuncKind {
		call.Sig = p.m.FuncOf(in.Typ, types...)
	}
	in.Typ = call.Sig.Elem
	call.Attrs = p.attrs(func() bool { return p.sees("to") })
	if p.accept("[") {
		p.list("]", func() {
			bundle := Bundle{Tag: p.take(tokString, "a tag").text}
			p.expect("(")
			p.list(")", func() {
				in.Args = append(in.Args, p.typedValue())
				bundle.Operands++
			})
			call.Bundles = append(call.Bundles, bundle)
		})
	}
	in.Args = slices.Clip(append(in.Args, callee))
	if in.Op == OpInvoke {
		p.expect("to")
		p.successor(in)
		p.expect("unwind")
		p.successor(in)
	}
	if arity, ok := intrinsicArity(in.Intrinsic()); ok && len(types) < arity {
		p.fail("too few arguments")
	}
}

// intrinsicArity gives the least number of arguments of an intrinsic whose arguments are looked at.
func intrinsicArity(name string) (int, bool) {
	switch name {
	case "":
		return 0, false
	case "memcpy", "memmove", "memset", "memcpy.inline", "memset.inline":
		return 4, true
	case "smin", "smax", "umin", "umax", "abs", "expect":
		return 2, true
	case "lifetime.start", "lifetime.end", "assume":
		return 1, true
	}
	return 1, isArithmetic(name)
}
