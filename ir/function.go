package ir

import (
	"iter"
	"slices"
)

// Function is the parsed, mutable form of a function's definition.
type Function struct {
	*Global
	Params []*Param
	Attrs  Attrs    // the function's own attributes, with groups expanded
	Blocks []*Block // the entry comes first
	// Helpers are new functions, such as outlined loops, that are printed after this one.
	Helpers []*Function
	// NewEffects says that the function now allocates, prints, starts threads or reads what it only
	// wrote. The attributes that this makes false are left out of it, its callers and their calls.
	NewEffects bool

	symbols []string // the new globals named after it
}

// Block is a basic block.
type Block struct {
	Name   string   // empty if the IR only numbers it
	Instrs []*Instr // phis first, the terminator last
	Func   *Function
	// Index is the position in Func.Blocks as of the last NewCFG.
	Index int
}

// Entry returns the first block.
func (f *Function) Entry() *Block { return f.Blocks[0] }

// NewBlock appends an empty block.
func (f *Function) NewBlock(name string) *Block {
	b := &Block{Name: name, Func: f, Index: len(f.Blocks)}
	f.Blocks = append(f.Blocks, b)
	return b
}

// Instrs yields every instruction, in the order of the text.
func (f *Function) Instrs() iter.Seq[*Instr] {
	return func(yield func(*Instr) bool) {
		for _, b := range f.Blocks {
			for _, in := range b.Instrs {
				if !yield(in) {
					return
				}
			}
		}
	}
}

// Size returns the number of instructions.
func (f *Function) Size() int {
	n := 0
	for _, b := range f.Blocks {
		n += len(b.Instrs)
	}
	return n
}

// Number sets the Index of each instruction, and returns them in that order.
func (f *Function) Number() []*Instr {
	all := make([]*Instr, 0, f.Size())
	for in := range f.Instrs() {
		in.Index, all = len(all), append(all, in)
	}
	return all
}

// Users returns the instructions that use each instruction and parameter, once for each use.
func (f *Function) Users() map[Value][]*Instr {
	users := make(map[Value][]*Instr, f.Size())
	for in := range f.Instrs() {
		for _, arg := range in.Args {
			switch arg.(type) {
			case *Instr, *Param:
				users[arg] = append(users[arg], in)
			}
		}
	}
	return users
}

// Substitution says which values replace which instructions and parameters. A replacement may be replaced in turn.
type Substitution map[Value]Value

// Resolve returns what v ends up as.
func (s Substitution) Resolve(v Value) Value {
	if !isLocal(v) {
		return v
	}
	end := v
	for next, ok := s[end]; ok; next, ok = s[end] {
		end = next
	}
	for v != end { // shorten the chain for next time
		v, s[v] = s[v], end
	}
	return end
}

// Substitute rewrites all uses in the function, those by debug records too.
func (f *Function) Substitute(s Substitution) {
	if len(s) == 0 {
		return
	}
	for in := range f.Instrs() {
		in.MapOperands(s.Resolve)
	}
}

// MapOperands replaces each operand, and each value in the debug records, by its image.
func (in *Instr) MapOperands(image func(Value) Value) {
	for i, arg := range in.Args {
		in.Args[i] = image(arg)
	}
	for _, record := range in.Debug {
		for i, arg := range record.Args {
			record.Args[i] = mapValues(arg, image)
		}
	}
}

// Clone returns a deep copy, and the image in it of each parameter and instruction. The copy's
// blocks stand at the same positions.
func (f *Function) Clone() (*Function, map[Value]Value) {
	c := &Function{
		Global: f.Global, Attrs: f.Attrs, NewEffects: f.NewEffects,
		Helpers: slices.Clone(f.Helpers), symbols: slices.Clone(f.symbols),
	}
	images := make(map[Value]Value, f.Size())
	for _, p := range f.Params {
		c.Params = append(c.Params, new(*p))
		images[p] = c.Params[p.Index]
	}
	c.CopyBlocks(f.Blocks, images)
	return c, images
}

// CopyBlocks appends copies of blocks, which may be another function's, and returns them. Operands
// are replaced by their images, to which the copied instructions are added. References to blocks
// outside the list stay as they are.
func (f *Function) CopyBlocks(blocks []*Block, images map[Value]Value) []*Block {
	copies := make([]*Block, len(blocks))
	blockImages := make(map[*Block]*Block, len(blocks))
	for i, b := range blocks {
		copies[i] = f.NewBlock(b.Name)
		blockImages[b] = copies[i]
		copies[i].Instrs = make([]*Instr, 0, len(b.Instrs))
		for _, in := range b.Instrs {
			c := in.Clone()
			for _, record := range in.Debug {
				c.Debug = append(c.Debug, record.With(record.Kind, slices.Clone(record.Args)...))
			}
			images[in] = c
			copies[i].Append(c)
		}
	}
	image := func(v Value) Value {
		if w, ok := images[v]; ok {
			return w
		}
		return v
	}
	for _, b := range copies {
		for _, in := range b.Instrs {
			in.MapOperands(image)
			for i, target := range in.Blocks {
				if c, ok := blockImages[target]; ok {
					in.Blocks[i] = c
				}
			}
		}
	}
	return copies
}

// With returns a record of the same spelling and location with another kind and operands.
func (r *DebugRecord) With(kind string, args ...Metadata) *DebugRecord {
	return &DebugRecord{Kind: kind, Args: args, Loc: r.Loc, intrinsic: r.intrinsic}
}

func (b *Block) String() string {
	if b.Name == "" {
		return "%<block>"
	}
	return "%" + quoteName(b.Name)
}

// Term returns the terminator, or nil while the block is being built.
func (b *Block) Term() *Instr {
	if n := len(b.Instrs); n > 0 && b.Instrs[n-1].Op.IsTerminator() {
		return b.Instrs[n-1]
	}
	return nil
}

// Succs returns the successors, one for each edge.
func (b *Block) Succs() []*Block {
	if term := b.Term(); term != nil {
		return term.Blocks
	}
	return nil
}

// Phis returns the phis at the top of the block.
func (b *Block) Phis() []*Instr {
	n := 0
	for n < len(b.Instrs) && b.Instrs[n].Op == OpPhi {
		n++
	}
	return b.Instrs[:n:n]
}

// Append adds instructions at the very end.
func (b *Block) Append(instrs ...*Instr) { b.Insert(len(b.Instrs), instrs...) }

// Insert puts instructions before position i.
func (b *Block) Insert(i int, instrs ...*Instr) {
	for _, in := range instrs {
		in.Block = b
	}
	b.Instrs = slices.Insert(b.Instrs, i, instrs...)
}

// Remove takes out the instructions that drop picks. Their debug records pass to the next one.
func (b *Block) Remove(drop func(*Instr) bool) {
	var records []*DebugRecord
	b.Instrs = slices.DeleteFunc(b.Instrs, func(in *Instr) bool {
		if drop(in) {
			records = append(records, in.Debug...)
			in.Debug = nil
			if in.Block == b {
				in.Block = nil
			}
			return true
		}
		if records != nil {
			in.Debug, records = append(records, in.Debug...), nil
		}
		return false
	})
}

// SetTerm replaces the terminator, keeping its debug records, and its location if term has none.
// It does not touch the phis of the successors.
func (b *Block) SetTerm(term *Instr) {
	if old := b.Term(); old != nil {
		term.Debug = old.Debug
		if term.Loc == nil {
			term.Loc = old.Loc
		}
		old.Block, b.Instrs = nil, b.Instrs[:len(b.Instrs)-1]
	}
	b.Append(term)
}

// Jump returns a new unconditional branch.
func Jump(to *Block) *Instr { return &Instr{Op: OpBr, Typ: Void, Blocks: []*Block{to}} }

// Split moves the instructions from position i on to a new block, to which b then jumps.
func (b *Block) Split(i int, name string) *Block {
	rest := b.Func.NewBlock(name)
	rest.Append(b.Instrs[i:]...)
	b.Instrs = b.Instrs[:i:i]
	for _, succ := range rest.Succs() {
		for _, phi := range succ.Phis() {
			phi.ReplaceBlock(b, rest)
		}
	}
	jump := Jump(rest)
	jump.Loc = rest.Instrs[0].Loc
	b.Append(jump)
	return rest
}

// SplitPreds leads all edges from the given distinct predecessors through a new block, which it
// returns. The new block gets phis where their values differ.
func (b *Block) SplitPreds(preds []*Block, name string) *Block {
	via := b.Func.NewBlock(name)
	moved := make(map[*Block]bool, len(preds))
	for _, pred := range preds {
		moved[pred] = true
		pred.Term().ReplaceBlock(b, via)
	}
	for _, phi := range b.Phis() {
		part := phi.Clone()
		part.RemoveIncoming(func(from *Block) bool { return !moved[from] })
		phi.RemoveIncoming(func(from *Block) bool { return moved[from] })
		v := part.Args[0]
		if slices.ContainsFunc(part.Args, func(arg Value) bool { return arg != v }) {
			via.Append(part)
			v = part
		}
		phi.AddIncoming(v, via)
	}
	jump := Jump(b)
	jump.Loc = preds[0].Term().Loc
	via.Append(jump)
	return via
}
