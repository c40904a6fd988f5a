package canon

// Promotion turns stack slots into SSA values, after Cytron et al. A slot that is only loaded and
// stored whole gets a phi in each block of the iterated dominance frontier of its stores. One walk
// down the dominator tree then carries every slot's current value to the loads. Slots that are
// accessed in parts are first split into such simple slots (split.go).

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
)

type slot struct {
	alloca   *ir.Instr
	name     string
	simple   bool
	stores   []*ir.Block
	crosses  bool // some load may see a value from another block
	current  ir.Value
	declares []*ir.DebugRecord
}

// Promote replaces the stack slots whose address does not escape by SSA values, and reports
// whether there were any. The function must have no unreachable block.
func Promote(f *ir.Function) bool {
	changed := false
	for range maxRounds {
		if !slices.ContainsFunc(f.Entry().Instrs, isSlot) || !promoteSimple(f) && !splitSlots(f) {
			break
		}
		changed = true
	}
	return changed
}

func isSlot(in *ir.Instr) bool {
	if in.Op != ir.OpAlloca || in.Block != in.Block.Func.Entry() || !in.Elem.Sized() {
		return false
	}
	return len(in.Args) == 0 || in.Args[0] == ir.Int(in.Args[0].Type(), 1)
}

func isRegister(t *ir.Type) bool { return t.IsScalar() || t.IsVector() }

type promoter struct {
	cfg   *ir.CFG
	slots map[*ir.Instr]*slot // by alloca
	phis  map[*ir.Instr]*slot
	loads ir.Substitution
	named map[*ir.Instr]bool
}

func promoteSimple(f *ir.Function) bool {
	p := &promoter{slots: map[*ir.Instr]*slot{}, phis: map[*ir.Instr]*slot{}, loads: ir.Substitution{}, named: map[*ir.Instr]bool{}}
	slots := p.findSlots(f)
	if len(slots) == 0 {
		return false
	}
	p.cfg = ir.NewCFG(f)
	p.takeDeclares(f)
	p.placePhis(slots)
	p.rename(f.Entry())
	f.Substitute(p.loads)
	removeDead(f)
	return true
}

func (p *promoter) slotOf(v ir.Value) *slot {
	if in := definedBy(v, ir.OpAlloca); in != nil {
		return p.slots[in]
	}
	return nil
}

func (p *promoter) findSlots(f *ir.Function) []*slot {
	var slots []*slot
	for _, in := range f.Entry().Instrs {
		if isSlot(in) && isRegister(in.Elem) {
			s := &slot{alloca: in, name: strings.TrimSuffix(in.Name, ".addr"), simple: true, current: ir.Undef(in.Elem)}
			p.slots[in], slots = s, append(slots, s)
		}
	}
	for in := range f.Instrs() {
		for i, arg := range in.Args {
			s := p.slotOf(arg)
			if s == nil {
				continue
			}
			whole := in.Address() != nil && i == len(in.Args)-1 && in.AccessType() == s.alloca.Elem && !in.Flags.Has(ir.Volatile)
			storedHere := len(s.stores) > 0 && s.stores[len(s.stores)-1] == in.Block
			switch {
			case !whole && !isLifetime(in):
				s.simple = false
			case in.Op == ir.OpLoad:
				s.crosses = s.crosses || !storedHere
			case !storedHere && in.Intrinsic() != "lifetime.end":
				s.stores = append(s.stores, in.Block)
			}
		}
	}
	return slices.DeleteFunc(slots, func(s *slot) bool {
		if !s.simple {
			delete(p.slots, s.alloca)
		}
		return !s.simple
	})
}

// takeDeclares removes the debug records that place a variable in a slot. Each new value of the
// slot gets a record instead.
func (p *promoter) takeDeclares(f *ir.Function) {
	for in := range f.Instrs() {
		in.Debug = slices.DeleteFunc(in.Debug, func(r *ir.DebugRecord) bool {
			address, _ := r.Args[0].(ir.MetaValue)
			s := p.slotOf(address.Value)
			if s != nil && r.Kind == "declare" && len(r.Args) == 3 && r.Args[2] == ir.MetaText("!DIExpression()") {
				s.declares = append(s.declares, r)
			}
			return s != nil
		})
	}
}

func (p *promoter) placePhis(slots []*slot) {
	g := p.cfg
	frontier := make([][]*ir.Block, len(g.Func.Blocks))
	for _, join := range g.Order {
		for _, b := range g.Preds(join) {
			for ; b != g.Idom(join); b = g.Idom(b) {
				list := frontier[b.Index]
				if len(list) > 0 && list[len(list)-1] == join {
					break
				}
				frontier[b.Index] = append(list, join)
			}
		}
	}
	hasPhi := make([]*slot, len(frontier))
	added := make([][]*ir.Instr, len(frontier))
	for _, s := range slots {
		for work := s.stores; s.crosses && len(work) > 0; work = work[1:] {
			for _, join := range frontier[work[0].Index] {
				if hasPhi[join.Index] != s {
					phi := &ir.Instr{Op: ir.OpPhi, Typ: s.alloca.Elem, Name: s.name}
					hasPhi[join.Index], p.phis[phi], p.named[phi] = s, s, true
					added[join.Index], work = append(added[join.Index], phi), append(work, join)
				}
			}
		}
	}
	for _, b := range g.Order {
		b.Insert(0, added[b.Index]...)
	}
}

func (p *promoter) rename(b *ir.Block) {
	type undo struct {
		slot *slot
		old  ir.Value
	}
	var log []undo
	set := func(s *slot, v ir.Value, at *ir.Instr) {
		log, s.current = append(log, undo{s, s.current}), v
		for _, r := range s.declares {
			if !ir.IsUndefined(v) {
				at.Debug = append(at.Debug, r.With("value", ir.MetaValue{Value: v}, r.Args[1], r.Args[2]))
			}
		}
	}
	b.Remove(func(in *ir.Instr) bool {
		if s := p.phis[in]; s != nil {
			set(s, in, in)
			return false
		}
		s := p.accessed(in)
		switch {
		case s == nil:
			return p.slots[in] != nil
		case in.Op == ir.OpLoad:
			p.loads[in] = s.current
		case in.Op == ir.OpStore:
			p.nameAfter(s, in.Args[0])
			set(s, in.Args[0], in)
		case in.Intrinsic() == "lifetime.start":
			set(s, ir.Undef(s.alloca.Elem), in)
		}
		return true
	})
	for _, succ := range b.Succs() {
		for _, phi := range succ.Phis() {
			if s := p.phis[phi]; s != nil {
				phi.AddIncoming(s.current, b)
			}
		}
	}
	for _, child := range p.cfg.Children(b) {
		p.rename(child)
	}
	for _, u := range slices.Backward(log) {
		u.slot.current = u.old
	}
}

func (p *promoter) accessed(in *ir.Instr) *slot {
	if isLifetime(in) {
		args := in.CallArgs()
		return p.slotOf(args[len(args)-1])
	}
	return p.slotOf(in.Address())
}

// nameAfter names a value after the first source variable that holds it.
func (p *promoter) nameAfter(s *slot, v ir.Value) {
	temporary := s.name == "" || s.name == "retval" || s.name == "tmp" || s.name[0] == '_' || strings.Contains(s.name, ".")
	if in, ok := v.(*ir.Instr); ok && !temporary && !p.named[in] && in.Op != ir.OpAlloca && in.Op != ir.OpPhi {
		in.Name, p.named[in] = s.name, true
	}
}
