package ir

import (
	"strconv"
	"strings"
)

// printer spells one function. Values and blocks without a name are numbered as LLVM requires,
// and a name that is taken gets a suffix.
type printer struct {
	*numbering
	values map[Value]string
	blocks map[*Block]string
	out    strings.Builder
}

func newPrinter(nums *numbering, f *Function) *printer {
	p := &printer{numbering: nums, values: make(map[Value]string, f.Size()), blocks: map[*Block]string{}}
	taken, unnamed := map[string]int{}, 0
	spell := func(name string) string {
		if name == "" {
			unnamed++
			return "%" + strconv.Itoa(unnamed-1)
		}
		unique := name
		for taken[unique] > 0 {
			unique = name + "." + strconv.Itoa(taken[name])
			taken[name]++
		}
		taken[unique] = 1
		return "%" + quoteName(unique)
	}
	for _, param := range f.Params {
		p.values[param] = spell(param.Name)
	}
	for _, b := range f.Blocks {
		p.blocks[b] = spell(b.Name)
		for _, in := range b.Instrs {
			if in.Typ != Void {
				p.values[in] = spell(in.Name)
			}
		}
	}
	return p
}

// String returns the function's text, with its helpers'.
func (f *Function) String() string { return newNumbering(f.Module).functionWithHelpers(f) }

// Listing spells the parts of a function as they would be printed. It is a snapshot.
type Listing struct{ p *printer }

// NewListing names the values and blocks of f.
func NewListing(f *Function) Listing { return Listing{newPrinter(newNumbering(f.Module), f)} }

// Value returns an operand, such as %5.
func (l Listing) Value(v Value) string { return l.p.value(v) }

// Block returns a block's label, with its %.
func (l Listing) Block(b *Block) string { return l.p.block(b) }

// Instr returns an instruction without its metadata.
func (l Listing) Instr(in *Instr) string {
	l.p.out.Reset()
	l.p.instruction(in)
	return l.p.out.String()
}

// Text returns the instruction without its metadata, for messages. It does not know the numbers of
// unnamed values; a [Listing] does.
func (in *Instr) Text() string { return Listing{&printer{numbering: newNumbering(nil)}}.Instr(in) }

func (n *numbering) functionWithHelpers(f *Function) string {
	p := newPrinter(n, f)
	p.function(f)
	for _, helper := range f.Helpers {
		p.put("\n\n", n.functionWithHelpers(helper))
	}
	return p.out.String()
}

func (p *printer) put(parts ...string) {
	for _, part := range parts {
		p.out.WriteString(part)
	}
}

func (p *printer) value(v Value) string {
	switch v := v.(type) {
	case *Global:
		return p.use(v)
	case MetaArg:
		return p.reference(v.Metadata)
	case *Instr, *Param:
		if name, ok := p.values[v]; ok {
			return name
		}
	}
	return v.String()
}

func (p *printer) typed(v Value) string { return v.Type().text + " " + p.value(v) }

func (p *printer) block(b *Block) string {
	if name, ok := p.blocks[b]; ok {
		return name
	}
	return b.String()
}

func (p *printer) list(n int, item func(i int)) {
	for i := range n {
		if i > 0 {
			p.put(", ")
		}
		item(i)
	}
}

func (p *printer) operands(values []Value) {
	p.list(len(values), func(i int) { p.put(p.typed(values[i])) })
}

func spaced(s string) string {
	if s == "" {
		return ""
	}
	return " " + s
}

func (p *printer) function(f *Function) {
	h := f.Header()
	p.put("define", h.Prefix.String(), " ", h.Type.Elem.text, " ", f.Global.String(), "(")
	p.list(len(f.Params), func(i int) { p.put(f.Params[i].Typ.text, f.Params[i].Attrs.String(), " ", p.value(f.Params[i])) })
	if h.Type.Variadic {
		p.put(strings.Repeat(", ", min(1, len(f.Params))), "...")
	}
	p.put(")", spaced(h.beforeAttrs), p.group(f.Attrs), spaced(h.afterAttrs))
	if f.end == 0 && h.Subprogram != nil {
		p.put(" !dbg ", p.reference(h.Subprogram))
	}
	p.put(" {\n")
	for i, b := range f.Blocks {
		if i > 0 {
			p.put("\n")
		}
		if i > 0 || b.Name != "" {
			p.put(p.block(b)[1:], ":\n")
		}
		p.blockBody(b)
	}
	p.put("}")
}

func (p *printer) blockBody(b *Block) {
	var records []*DebugRecord
	for _, in := range b.Instrs {
		// Nothing may stand before a phi or a landing pad.
		if records = append(records, in.Debug...); in.Op != OpPhi && in.Op != OpLandingPad {
			for _, record := range records {
				p.debugRecord(record)
			}
			records = records[:0]
		}
		p.put("  ")
		p.instruction(in)
		if in.Loc != nil {
			p.put(", !dbg ", p.reference(in.Loc))
		}
		for _, a := range in.Meta {
			p.put(", !", a.Kind, " ", p.reference(a.Node))
		}
		p.put("\n")
	}
}

func (p *printer) debugRecord(r *DebugRecord) {
	if !r.intrinsic {
		p.put("    #dbg_", r.Kind, "(")
		p.list(len(r.Args), func(i int) { p.debugOperand(r.Args[i]) })
		p.put(", ", p.reference(r.Loc), ")\n")
		return
	}
	params := make([]*Type, len(r.Args))
	for i := range params {
		params[i] = MetadataType
	}
	p.put("  call void ", p.use(p.m.Declare("llvm.dbg."+r.Kind, p.m.FuncOf(Void, params...))), "(")
	p.list(len(r.Args), func(i int) {
		p.put("metadata ")
		p.debugOperand(r.Args[i])
	})
	p.put("), !dbg ", p.reference(r.Loc), "\n")
}

func (p *printer) debugOperand(md Metadata) {
	switch md := md.(type) {
	case *argList:
		p.put("!DIArgList(")
		p.list(len(md.args), func(i int) { p.debugOperand(md.args[i]) })
		p.put(")")
	case MetaValue:
		v := md.Value
		if isLocal(v) && p.values[v] == "" {
			v = Undef(v.Type())
		}
		p.put(p.typed(v))
	default:
		p.put(p.reference(md))
	}
}

func isLocal(v Value) bool {
	switch v.(type) {
	case *Instr, *Param:
		return true
	}
	return false
}

func (p *printer) instruction(in *Instr) {
	if in.Typ != Void {
		p.put(p.value(in), " = ")
	}
	if in.text != nil {
		p.asText(in)
		return
	}
	if in.Call != nil && in.Call.Tail != "" {
		p.put(in.Call.Tail, " ")
	}
	p.put(in.Op.String(), in.Flags.String(), spaced(string(in.Pred)))
	switch op := in.Op; {
	case in.Call != nil:
		p.call(in)
	case op.IsTerminator():
		p.terminator(in)
	case op.IsBinary() || op == OpICmp || op == OpFCmp:
		p.put(" ", p.typed(in.Args[0]), ", ", p.value(in.Args[1]))
	case op.IsCast():
		p.put(" ", p.typed(in.Args[0]), " to ", in.Typ.text)
	case op == OpPhi:
		p.put(" ", in.Typ.text, " ")
		p.list(len(in.Args), func(i int) { p.put("[ ", p.value(in.Args[i]), ", ", p.block(in.Blocks[i]), " ]") })
	default:
		p.plain(in)
	}
}

func (p *printer) asText(in *Instr) {
	for _, piece := range in.text {
		if p.put(piece.text); piece.arg >= 0 {
			p.put(p.value(in.Args[piece.arg]))
		} else if piece.block >= 0 {
			p.put(p.block(in.Blocks[piece.block]))
		}
	}
}

func (p *printer) plain(in *Instr) {
	p.put(" ")
	if in.Op == OpLoad {
		p.put(in.Typ.text, ", ")
	} else if in.Elem != nil {
		p.put(in.Elem.text, strings.Repeat(", ", min(1, len(in.Args))))
	}
	p.operands(in.Args)
	for _, index := range in.Indices {
		p.put(", ", strconv.FormatInt(index, 10))
	}
	if in.Align > 0 {
		p.put(", align ", strconv.FormatInt(in.Align, 10))
	}
}

func (p *printer) terminator(in *Instr) {
	switch {
	case in.Op == OpRet && len(in.Args) == 0:
		p.put(" void")
	case in.Op == OpRet:
		p.put(" ", p.typed(in.Args[0]))
	case in.Op == OpBr:
		p.put(" label ", p.block(in.Blocks[0]))
	case in.Op == OpCondBr:
		p.put(" ", p.typed(in.Args[0]), ", label ", p.block(in.Blocks[0]), ", label ", p.block(in.Blocks[1]))
	case in.Op == OpSwitch:
		p.put(" ", p.typed(in.Args[0]), ", label ", p.block(in.Blocks[0]), " [\n")
		for i := 1; i < len(in.Args); i++ {
			p.put("    ", p.typed(in.Args[i]), ", label ", p.block(in.Blocks[i]), "\n")
		}
		p.put("  ]")
	}
}

func (p *printer) call(in *Instr) {
	call, args, t := in.Call, in.CallArgs(), in.Typ
	if call.Sig.Variadic {
		t = call.Sig
	}
	p.put(call.Prefix.String(), " ", t.text, " ", p.value(in.Args[len(in.Args)-1]), "(")
	p.list(len(args), func(i int) {
		if p.put(args[i].Type().text); i < len(call.ParamAttrs) {
			p.put(call.ParamAttrs[i].String())
		}
		p.put(" ", p.value(args[i]))
	})
	p.put(")", p.group(call.Attrs))
	if rest := in.Args[len(args):]; len(call.Bundles) > 0 {
		p.put(" [ ")
		p.list(len(call.Bundles), func(i int) {
			p.put(call.Bundles[i].Tag, "(")
			p.operands(rest[:call.Bundles[i].Operands])
			p.put(")")
			rest = rest[call.Bundles[i].Operands:]
		})
		p.put(" ]")
	}
	if in.Op == OpInvoke {
		p.put("\n          to label ", p.block(in.Blocks[0]), " unwind label ", p.block(in.Blocks[1]))
	}
}
