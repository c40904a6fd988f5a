package ir

import (
	"slices"
	"strings"
)

// Instr is an instruction, and the value that it computes. [Op] says which fields are used.
type Instr struct {
	Op     Op
	Flags  Flags
	Index  int    // the position in the function as of the last [Function.Number]
	Name   string // without %; empty if the IR only numbers it
	Typ    *Type  // Void if there is no result
	Args   []Value
	Blocks []*Block // the successors of a terminator; the incoming blocks of a phi
	Block  *Block   // where it stands; nil once removed

	Pred    Pred
	Elem    *Type
	Align   int64 // in bytes; the reader fills in the ABI's where the text has none
	Indices []int64
	Call    *Call

	Loc   *Node          // !dbg
	Meta  []Attachment   // the other attachments
	Debug []*DebugRecord // the debug records in front of it

	text []piece // of an instruction carried as text
}

// piece is some text of an unknown instruction, and then an operand or a successor.
type piece struct {
	text       string
	arg, block int // indices, or -1
}

// Call holds what a call or invoke has besides its operands. Copies of an instruction share it:
// replace it rather than modify it.
type Call struct {
	Sig        *Type
	Tail       string // "tail", "musttail", "notail" or ""
	Prefix     Attrs  // the calling convention and the result's attributes
	Attrs      Attrs
	ParamAttrs []Attrs // may be shorter than the arguments
	Bundles    []Bundle
}

// Bundle is an operand bundle. Its operands stand in Args between the arguments and the callee.
type Bundle struct {
	Tag      string // with its quotes
	Operands int
}

// Attachment is metadata on an instruction, such as !tbaa.
type Attachment struct {
	Kind string // without !
	Node *Node
}

// DebugRecord tells a debugger where a variable is. Both spellings, #dbg_value and the call of
// llvm.dbg.value, are read into this form, so they are never among a block's instructions.
type DebugRecord struct {
	Kind string // "value", "declare", "assign", "label"
	// Args are the operands before the location. A value that has left the function is printed
	// as undef.
	Args []Metadata
	Loc  *Node

	intrinsic bool
}

// Type returns the type of the result.
func (in *Instr) Type() *Type { return in.Typ }

// String spells the result as an operand. See [Instr.Text] for the whole instruction.
func (in *Instr) String() string {
	if in.Name == "" {
		return "%<" + in.Keyword() + ">"
	}
	return "%" + quoteName(in.Name)
}

// Keyword names the operation, also for an unknown instruction: "atomicrmw", "load atomic".
func (in *Instr) Keyword() string {
	if len(in.text) == 0 {
		return in.Op.String()
	}
	words := strings.Fields(in.text[0].text)
	if len(words) > 1 && words[1] == "atomic" {
		return words[0] + " atomic"
	}
	return words[0]
}

// Clone returns a copy with the same operands that is in no block and has no debug records.
func (in *Instr) Clone() *Instr {
	c := *in
	c.Args, c.Blocks, c.Meta = slices.Clone(in.Args), slices.Clone(in.Blocks), slices.Clone(in.Meta)
	c.Block, c.Debug = nil, nil
	return &c
}

// Address returns the address of a load or store, and nil for any other instruction.
func (in *Instr) Address() Value {
	if in.Op != OpLoad && in.Op != OpStore {
		return nil
	}
	return in.Args[len(in.Args)-1]
}

// AccessType returns the type that a load or store moves.
func (in *Instr) AccessType() *Type {
	if in.Op == OpStore {
		return in.Args[0].Type()
	}
	return in.Typ
}

// Callee returns the function that a call or invoke names, or nil.
func (in *Instr) Callee() *Global {
	if in.Call == nil {
		return nil
	}
	g, _ := in.Args[len(in.Args)-1].(*Global)
	return g
}

// CallArgs returns the arguments of a call or invoke.
func (in *Instr) CallArgs() []Value {
	n := len(in.Args) - 1
	for _, bundle := range in.Call.Bundles {
		n -= bundle.Operands
	}
	return in.Args[:n]
}

// Intrinsic returns the name of the intrinsic that is called, without "llvm." and without type
// suffixes ("fmuladd", "lifetime.start"), or "".
func (in *Instr) Intrinsic() string {
	if g := in.Callee(); g != nil {
		return intrinsicName(g.Name)
	}
	return ""
}

// Incoming returns the value that a phi takes when control comes from the block, or nil.
func (in *Instr) Incoming(from *Block) Value {
	if i := slices.Index(in.Blocks, from); i >= 0 {
		return in.Args[i]
	}
	return nil
}

// AddIncoming gives a phi its value for one more edge.
func (in *Instr) AddIncoming(v Value, from *Block) {
	in.Args, in.Blocks = append(in.Args, v), append(in.Blocks, from)
}

// RemoveIncoming drops a phi's entries for the blocks that drop picks, asking once for each entry.
func (in *Instr) RemoveIncoming(drop func(*Block) bool) {
	n := 0
	for i, from := range in.Blocks {
		if !drop(from) {
			in.Args[n], in.Blocks[n] = in.Args[i], from
			n++
		}
	}
	in.Args, in.Blocks = in.Args[:n], in.Blocks[:n]
}

// ReplaceBlock replaces a successor of a terminator, or an incoming block of a phi.
func (in *Instr) ReplaceBlock(old, with *Block) {
	for i, b := range in.Blocks {
		if b == old {
			in.Blocks[i] = with
		}
	}
}

// Attached returns the attachment of the given kind ("tbaa", "llvm.loop"), or nil.
func (in *Instr) Attached(kind string) *Node {
	for _, a := range in.Meta {
		if a.Kind == kind {
			return a.Node
		}
	}
	return nil
}

// Attach sets the attachment of the given kind; nil removes it.
func (in *Instr) Attach(kind string, n *Node) {
	in.Meta = slices.DeleteFunc(in.Meta, func(a Attachment) bool { return a.Kind == kind })
	if n != nil {
		in.Meta = append(in.Meta, Attachment{kind, n})
	}
}

// Position returns the instruction's place in the source; its Line is 0 if that is not known.
// For code that was inlined from another file, such as a library's header, it is the call's.
func (in *Instr) Position() Position {
	const maxInlined = 1000
	var chain []Position
	for loc := in.Loc; loc != nil && len(chain) < maxInlined; loc = loc.Field[*Node]("inlinedAt") {
		chain = append(chain, loc.Position())
	}
	for _, position := range chain {
		if position.File == chain[len(chain)-1].File {
			return position
		}
	}
	return Position{}
}
