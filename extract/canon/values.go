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
	kind, memory int32
	args         [4]int32 // see numberer.identify
}

// An operation is an expression without its operands. There are few, so they are numbered apart.
type operation struct {
	op        ir.Op
	flags     ir.Flags
	typ, elem *ir.Type
	detail    string
}

type numberer struct {
	cfg      *ir.CFG
	known    map[expression]*ir.Instr
	kinds    map[operation]int32
	instrs   []*ir.Instr        // by Index
	others   map[ir.Value]int32 // the operands that are no instructions
	replaced ir.Substitution
	memory   int32 // the current state of memory
	states   int32
	// accessed holds the block's loads and stores since its last call, by address.
	accessed map[ir.Value]*ir.Instr
	changed  bool
}

func simplifyValues(f *ir.Function) bool {
	n := &numberer{
		cfg: ir.NewCFG(f), known: make(map[expression]*ir.Instr, f.Size()/2),
		kinds: map[operation]int32{}, instrs: f.Number(), others: map[ir.Value]int32{},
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
	var key expression
	kind := operation{op: in.Op, flags: in.Flags, typ: in.Typ, elem: in.Elem, detail: string(in.Pred)}
	isLoad := in.Op == ir.OpLoad && !in.Flags.Has(ir.Volatile)
	switch {
	case len(in.Args) > len(key.args) || !isLoad && !in.IsPure():
		return nil
	case isLoad:
		key.memory = n.memory
	case in.Call != nil:
		kind.detail = in.Call.Prefix.String()
	case in.Indices != nil:
		kind.detail = fmt.Sprint(in.Indices)
	}
	key.kind = intern(n.kinds, kind)
	for i, arg := range in.Args {
		key.args[i] = n.identify(arg)
	}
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

// identify returns a number other than 0 that no other operand has.
func (n *numberer) identify(v ir.Value) int32 {
	in, ok := v.(*ir.Instr)
	if !ok {
		return -intern(n.others, v)
	}
	if in.Index >= len(n.instrs) || n.instrs[in.Index] != in { // a rule has just made it
		in.Index, n.instrs = len(n.instrs), append(n.instrs, in)
	}
	return int32(in.Index + 1)
}

// intern numbers keys from 1, in the order in which they come.
func intern[K comparable](numbers map[K]int32, key K) int32 {
	number := numbers[key]
	if number == 0 {
		number = int32(len(numbers) + 1)
		numbers[key] = number
	}
	return number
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
	all := f.Number()
	dead, count := make([]bool, len(all)), 0
	var work []*ir.Instr
	for i, in := range all {
		if in.Op == ir.OpPhi || in.Op == ir.OpAlloca || in.Op == ir.OpLoad && !in.Flags.Has(ir.Volatile) || in.IsPure() {
			dead[i] = true
			count++
		} else {
			work = append(work, in)
		}
	}
	for len(work) > 0 {
		in := work[len(work)-1]
		work = work[:len(work)-1]
		for _, arg := range in.Args {
			if def, ok := arg.(*ir.Instr); ok && def.Index < len(all) && dead[def.Index] && all[def.Index] == def {
				dead[def.Index], work = false, append(work, def)
				count--
			}
		}
	}
	if count == 0 {
		return false
	}
	rest := dead
	for _, b := range f.Blocks {
		size := len(b.Instrs)
		if slices.Contains(rest[:size], true) {
			b.Remove(func(in *ir.Instr) bool { return dead[in.Index] })
		}
		rest = rest[size:]
	}
	return true
}
