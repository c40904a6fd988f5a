package canon

// Values are simplified and numbered in one walk down the dominator tree. An instruction is first
// folded (rules.go); if it survives, it is looked up by its operation and operands, and an equal
// one that dominates it takes its place. Loads take part, keyed by a count that changes at every
// write and every join, so that two are merged only if nothing can have happened in between.

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/ir"
)

// expression identifies a value. Flags are part of it: merging across them would lose an nsw.
type expression struct {
	op        ir.Op
	flags     ir.Flags
	memory    int
	typ, elem *ir.Type
	args      [4]ir.Value
	detail    string
}

type numberer struct {
	cfg      *ir.CFG
	known    map[expression]*ir.Instr
	replaced ir.Substitution
	memory   int // the current state of memory
	states   int
	// accessed holds the block's loads and stores since its last call, by address.
	accessed map[ir.Value]*ir.Instr
	changed  bool
}

func simplifyValues(f *ir.Function) bool {
	n := &numberer{
		cfg: ir.NewCFG(f), known: make(map[expression]*ir.Instr, f.Size()/2),
		replaced: ir.Substitution{}, accessed: map[ir.Value]*ir.Instr{},
	}
	n.visit(f.Entry())
	f.Substitute(n.replaced)
	dead := removeDead(f)
	return dead || n.changed || len(n.replaced) > 0
}

func (n *numberer) newMemory() {
	n.states++
	n.memory = n.states
}

func (n *numberer) visit(block *ir.Block) {
	if len(n.cfg.Preds(block)) != 1 {
		n.newMemory()
	}
	clear(n.accessed)
	n.mergePhis(block)
	rewrite(block, func(b *ir.Builder, in *ir.Instr) bool {
		if in.Op == ir.OpPhi {
			return n.replaced[in] == nil
		}
		for i, arg := range in.Args {
			in.Args[i] = n.replaced.Resolve(arg)
		}
		v := n.simplify(b, in)
		if v == nil {
			v = n.lookUp(in)
		}
		if v != nil {
			n.replaced[in] = v
			return false
		}
		n.noteEffects(in)
		return true
	})
	memory := n.memory
	for _, child := range n.cfg.Children(block) {
		n.memory = memory
		n.visit(child)
	}
}

func (n *numberer) noteEffects(in *ir.Instr) {
	if address := in.Address(); address != nil {
		n.accessed[address] = in
	}
	if in.Effects().Any()&ir.Write != 0 {
		if n.newMemory(); in.Op != ir.OpStore && !isLifetime(in) {
			clear(n.accessed)
		}
	}
}

func (n *numberer) lookUp(in *ir.Instr) ir.Value {
	key := expression{op: in.Op, flags: in.Flags, typ: in.Typ, elem: in.Elem, detail: string(in.Pred)}
	isLoad := in.Op == ir.OpLoad && !in.Flags.Has(ir.Volatile)
	switch {
	case len(in.Args) > len(key.args) || !isLoad && !in.IsPure():
		return nil
	case isLoad:
		key.memory = n.memory
	case in.Call != nil:
		key.detail = in.Call.Prefix.String()
	case in.Indices != nil:
		key.detail = fmt.Sprint(in.Indices)
	}
	copy(key.args[:], in.Args)
	other := n.known[key]
	if other == nil && in.Op.IsCommutative() {
		swapped := key
		swapped.args[0], swapped.args[1] = key.args[1], key.args[0]
		other = n.known[swapped]
	}
	if other != nil && n.reaches(other, in.Block) && slices.Equal(other.Meta, in.Meta) {
		return other
	}
	n.known[key] = in
	return nil
}

// reaches reports whether def may stand in for a value in b. One from a loop that has ended is not
// used, since it would then be live out of that loop.
func (n *numberer) reaches(def *ir.Instr, b *ir.Block) bool {
	loop := n.cfg.LoopOf(def.Block)
	return n.cfg.Dominates(def.Block, b) && (loop == nil || loop.Contains(b))
}

// mergePhis replaces phis that have just one value, or that equal another phi of the block.
func (n *numberer) mergePhis(b *ir.Block) {
	const maxCompared = 16
	var kept []*ir.Instr
	for _, phi := range b.Phis() {
		for i, arg := range phi.Args {
			phi.Args[i] = n.replaced.Resolve(arg)
		}
		recent := kept[max(0, len(kept)-maxCompared):]
		if v := n.onlyValue(phi); v != nil {
			n.replaced[phi] = v
		} else if i := slices.IndexFunc(recent, func(other *ir.Instr) bool { return equalPhis(other, phi) }); i >= 0 {
			n.replaced[phi] = recent[i]
		} else {
			kept = append(kept, phi)
		}
	}
}

func (n *numberer) onlyValue(phi *ir.Instr) ir.Value {
	var only ir.Value
	undefined := false
	for _, arg := range phi.Args {
		switch {
		case arg == phi || arg == only:
		case ir.IsUndefined(arg):
			undefined = true
		case only != nil:
			return nil
		default:
			only = arg
		}
	}
	if only == nil {
		return ir.Undef(phi.Typ)
	}
	def, ok := only.(*ir.Instr)
	if ok && undefined && (def.Block == phi.Block || def.Op == ir.OpInvoke || !n.cfg.Dominates(def.Block, phi.Block)) {
		return nil
	}
	return only
}

// equalPhis reports whether two phis of one block take equal values, on the assumption that they
// have been equal so far. That finds counters which start and step alike.
func equalPhis(x, y *ir.Instr) bool {
	if x.Typ != y.Typ || x.Flags != y.Flags || !slices.Equal(x.Blocks, y.Blocks) {
		return false
	}
	same := func(a, b ir.Value) bool { return a == b || a == x && b == y }
	return slices.EqualFunc(x.Args, y.Args, func(a, b ir.Value) bool {
		p, q := definedBy(a, ir.OpAdd, ir.OpSub, ir.OpGEP), definedBy(b, ir.OpAdd, ir.OpSub, ir.OpGEP)
		return same(a, b) || p != nil && q != nil && sameOperation(p, q) && slices.EqualFunc(p.Args, q.Args, same)
	})
}

func sameOperation(x, y *ir.Instr) bool {
	return x.Op == y.Op && x.Flags == y.Flags && x.Typ == y.Typ && x.Elem == y.Elem && x.Pred == y.Pred &&
		len(x.Args) == len(y.Args) && slices.Equal(x.Indices, y.Indices)
}

// removeDead deletes the instructions on which nothing with an effect depends.
func removeDead(f *ir.Function) bool {
	dead := make(map[*ir.Instr]bool, f.Size())
	var work []*ir.Instr
	for in := range f.Instrs() {
		if in.Op == ir.OpPhi || in.Op == ir.OpAlloca || in.Op == ir.OpLoad && !in.Flags.Has(ir.Volatile) || in.IsPure() {
			dead[in] = true
		} else {
			work = append(work, in)
		}
	}
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range in.Args {
			if def, ok := arg.(*ir.Instr); ok && dead[def] {
				delete(dead, def)
				work = append(work, def)
			}
		}
	}
	if len(dead) == 0 {
		return false
	}
	for _, b := range f.Blocks {
		b.Remove(func(in *ir.Instr) bool { return dead[in] })
	}
	return true
}
