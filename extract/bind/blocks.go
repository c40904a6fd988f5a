package bind

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
)

// regionInfix stands between the first block of a statement that has several and the block after it.
const regionInfix = "__TO__"

var (
	escaper    = strings.NewReplacer(".", "_", "+", "_", `"`, "_", " ", "__")
	partSuffix = regexp.MustCompile(`_(last|[a-z]|[0-9]+)$`)
)

// arrayName is what Polly calls the array or scalar that belongs to a value, or "" if it makes up a name.
func arrayName(v ir.Value) string {
	if name := valueName(v); name != "" {
		return "MemRef_" + name
	}
	return ""
}

// valueName is the name of a value as Polly spells it, or "".
func valueName(v ir.Value) (name string) {
	switch v := v.(type) {
	case *ir.Param:
		name = v.Name
	case *ir.Global:
		name = v.Name
	case *ir.Instr:
		if v != nil {
			name = v.Name
		}
	}
	return escaper.Replace(name)
}

func (b *binder) blockName(block *ir.Block) string { return escaper.Replace(b.region.Names[block]) }

// findBlocks finds the blocks of each of the file's statements, and the instruction of each array access.
func (b *binder) findBlocks() {
	firsts := map[string]*ir.Block{}
	for _, block := range slices.Backward(b.region.Blocks) {
		if name := b.blockName(block); name != "" {
			firsts[name] = block
		}
	}
	var order []string
	blocks := map[string][]*ir.Block{}
	for _, t := range b.file.Scop.Statements {
		name, after, several := strings.Cut(strings.TrimPrefix(t.Name, "Stmt_"), regionInfix)
		if firsts[name] == nil && !several {
			name = partSuffix.ReplaceAllString(name, "")
		}
		if firsts[name] == nil {
			b.fail(jscop.Part{Statement: t.Name}, "no block of the region has this name; the file must come from this very IR, "+
				"exported with -fno-discard-value-names and -polly-use-llvm-names")
			continue
		}
		if blocks[name] == nil {
			order, blocks[name] = append(order, name), []*ir.Block{firsts[name]}
		}
		if several {
			blocks[name] = b.blocksUpTo(nil, firsts[name], after)
		}
		for _, block := range blocks[name] {
			if own := b.blockName(block); !slices.Contains(b.byBlock[own], t) {
				b.byBlock[own] = append(b.byBlock[own], t)
			}
		}
	}
	for _, name := range order {
		b.pairAccesses(b.byBlock[name], blocks[name])
	}
}

// blocksUpTo appends the blocks from one up to the named one, depth first.
func (b *binder) blocksUpTo(blocks []*ir.Block, from *ir.Block, end string) []*ir.Block {
	if b.blockName(from) == end || from == b.region.Exiting || slices.Contains(blocks, from) || !slices.Contains(b.region.Blocks, from) {
		return blocks
	}
	blocks = append(blocks, from)
	for _, next := range from.Succs() {
		blocks = b.blocksUpTo(blocks, next, end)
	}
	return blocks
}

// pairAccesses deals out the loads and stores of some blocks to the statements that Polly made of them.
func (b *binder) pairAccesses(statements []*jscop.Statement, blocks []*ir.Block) {
	p := pairing{queues: make([][]fileAccess, len(statements))}
	for _, block := range blocks {
		for _, in := range block.Instrs {
			if in.Op == ir.OpLoad || in.Op == ir.OpStore {
				p.instrs = append(p.instrs, in)
			} else if strings.HasPrefix(in.Intrinsic(), "mem") {
				return // Polly counts its bytes, and jscop its elements
			}
		}
	}
	count := 0
	for i, t := range statements {
		for index, a := range t.Accesses {
			if a.Relation.OutDims() > 0 {
				p.queues[i], count = append(p.queues[i], fileAccess{t, index}), count+1
			}
		}
	}
	// Names settle which statement takes an instruction, unless an edit has changed them.
	bases := b.bases()
	sameArray := func(in *ir.Instr, a jscop.Access) bool { return bases[in] == "" || bases[in] == a.Array() }
	if count != len(p.instrs) || !p.deal(b.accessOf, sameArray) && !p.deal(b.accessOf, func(*ir.Instr, jscop.Access) bool { return true }) {
		b.fail(jscop.Part{Statement: statements[0].Name, Key: "accesses"},
			"the accesses to arrays are not the block's %d loads and stores; export with -polly-enable-simplify=0 "+
				"-polly-enable-optree=0 -polly-enable-delicm=0, and leave scalars and kinds as they are", len(p.instrs))
	}
}

// bases gives Polly's name for the array that each load and store touches, where the model knows it.
func (b *binder) bases() map[*ir.Instr]string {
	names := map[*ir.Instr]string{}
	for _, s := range b.Scop.Statements {
		for _, op := range s.Body {
			if in := b.region.Origin(op); in != nil && op.TouchesMemory() {
				names[in] = b.pollyName(s.Accesses[op.Access].Array())
			}
		}
	}
	return names
}

// A pairing interleaves the accesses of several statements so that they match a list of instructions.
type pairing struct {
	instrs []*ir.Instr
	queues [][]fileAccess
}

// maxPairings bounds the search, which for one statement takes a step for each instruction.
const maxPairings = 100_000

func (p pairing) deal(into map[*ir.Instr]fileAccess, fits func(*ir.Instr, jscop.Access) bool) bool {
	taken, seen := make([]int, len(p.queues)), map[string]bool{}
	var from func(next int) bool
	from = func(next int) bool {
		state := fmt.Sprint(taken)
		if next == len(p.instrs) || seen[state] || len(seen) > maxPairings {
			return next == len(p.instrs)
		}
		seen[state] = true
		in := p.instrs[next]
		for q, queue := range p.queues {
			if taken[q] == len(queue) {
				continue
			}
			head := queue[taken[q]]
			if a := head.access(); a.IsWrite() != (in.Op == ir.OpStore) || !fits(in, a) {
				continue
			}
			if taken[q]++; from(next + 1) {
				into[in] = head
				return true
			}
			taken[q]--
		}
		return false
	}
	return from(0)
}

// fileAccesses returns what the file has for the accesses of a statement of the model, by their index.
func (b *binder) fileAccesses(s *jscop.Statement) map[int]fileAccess {
	found := map[int]fileAccess{}
	for _, op := range s.Body {
		if a, ok := b.accessOf[b.region.Origin(op)]; ok && op.TouchesMemory() {
			found[op.Access] = a
		}
	}
	return found
}

// findOwners finds the statement of the file that each one of the model is a part of.
func (b *binder) findOwners() {
	b.owners = make([]*jscop.Statement, len(b.Scop.Statements))
	for k, origin := range b.region.Origins {
		name := b.blockName(origin.Block)
		if origin.Block == b.region.Exiting || name == "" {
			continue
		}
		if len(b.byBlock[name]) == 0 {
			b.fail(jscop.Part{Key: "statements"}, "no statement stands for the block %%%s, which has work to do", b.region.Names[origin.Block])
			continue
		}
		b.owners[k] = b.choose(k, b.byBlock[name])
	}
}

// choose picks among the statements of a block: the one with the same store or scalar, or else with a load in common.
func (b *binder) choose(k int, candidates []*jscop.Statement) *jscop.Statement {
	origin := b.region.Origins[k]
	if a, ok := b.accessOf[origin.Instr]; ok {
		return a.statement
	}
	scalar := arrayName(origin.Instr)
	for _, t := range candidates {
		if slices.ContainsFunc(t.Accesses, func(a jscop.Access) bool {
			return a.IsWrite() && (a.Array() == scalar || origin.FeedsPhi && a.Array() == scalar+"__phi")
		}) {
			return t
		}
	}
	s := b.Scop.Statements[k]
	for _, op := range s.Body {
		if a, ok := b.accessOf[b.region.Origin(op)]; ok {
			return a.statement
		}
	}
	if origin.FeedsPhi {
		return candidates[len(candidates)-1]
	}
	return candidates[0]
}
