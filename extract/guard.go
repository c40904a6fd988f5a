package extract

// Planning the guard.
//
// A bound or a base that is read from memory must be read before the guard can look at it, but only
// if the original would have read it too, for the pointer may be null. That depends on other
// parameters, and on the assumptions about them. So the guard alternates: it checks all that it can,
// then runs the next hoist whose condition it can evaluate.

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// usedArrays returns the arrays that the statements touch.
func (a *assembler) usedArrays() []*array {
	return slices.DeleteFunc(slices.Clone(a.arrays), func(x *array) bool { return a.Arrays[x.name].Base == nil })
}

func (a *assembler) findOverlaps() {
	arrays := a.usedArrays()
	for i, x := range arrays {
		a.checkNotErrno(x)
		for _, y := range arrays[:i] {
			if a.areDistinct(x.base, y.base) {
				continue
			}
			if x.writes == nil && y.writes == nil || x.isBounded() && y.isBounded() {
				a.overlaps[[2]string{min(x.name, y.name), max(x.name, y.name)}] = true
			} else if slices.ContainsFunc(y.accesses, func(z *access) bool { return !x.typesKeepApart(z.in) }) {
				a.refuseUnbounded(x, y)
			}
		}
	}
}

// checkNotErrno refuses an array that could be errno itself while calls set it.
func (a *assembler) checkNotErrno(x *array) {
	object := a.locate(x.base).object
	if a.errno != 0 && x.element == ir.I32 && !isPrivate(object) && !isVariable(object) &&
		!slices.ContainsFunc(x.accesses, func(z *access) bool { return z.address.mentions(anyVar) }) {
		a.refuse(x.accesses[0].in, "compile with -fno-math-errno", "`%s` may be errno, which a call in the loop sets", x.name)
	}
}

// A planner orders hoists and checks.
type planner struct {
	*assembler
	wanted  []*hoist // each after its operands
	when    map[*hoist]isl.Set
	done    map[*hoist]bool
	pending []*Check
}

func (a *assembler) planGuard() {
	p := &planner{assembler: a, when: map[*hoist]isl.Set{}, done: map[*hoist]bool{}, pending: slices.Clone(a.checks)}
	p.wantModel()
	for {
		p.pending = slices.DeleteFunc(p.pending, func(c *Check) bool {
			if slices.ContainsFunc(a.parametersOf(c), p.isMissing) {
				return false
			}
			a.Guard = append(a.Guard, Step{Check: c})
			return true
		})
		waiting := slices.DeleteFunc(slices.Clone(p.wanted), func(h *hoist) bool { return p.done[h] })
		if len(waiting) == 0 {
			return
		}
		if !slices.ContainsFunc(waiting, p.tryHoist) {
			a.refuse(waiting[0].originals[0], hintLocal,
				"%s cannot be read ahead of the loop", a.describe(waiting[0].copy))
		}
	}
}

func (a *assembler) involved(mentions func(isl.Aff) bool) []string {
	var names []string
	for _, p := range a.parameters {
		if mentions(isl.Param(p.name)) {
			names = append(names, p.name)
		}
	}
	return names
}

func involves(set isl.Set, param isl.Aff) bool { return !set.IsZero() && set.Involves(param) }

func (p Polynomial) involves(param isl.Aff) bool {
	return slices.ContainsFunc(slices.Concat(p...), func(factor isl.Aff) bool { return factor.Involves(param) })
}

func (a *assembler) parametersOf(c *Check) []string {
	return a.involved(func(p isl.Aff) bool { return involves(c.Holds, p) || involves(c.Where, p) || c.NonNegative.involves(p) })
}

func statementInvolves(s *jscop.Statement, p isl.Aff) bool {
	return s.Domain.Involves(p) || slices.ContainsFunc(s.Accesses, func(x jscop.Access) bool { return x.Relation.Involves(p) }) ||
		slices.ContainsFunc(s.Body, func(op *jscop.Op) bool { return op.Index.Involves(p) })
}

// wantModel asks for everything that the model refers to.
func (p *planner) wantModel() {
	names := p.involved(func(param isl.Aff) bool {
		return slices.ContainsFunc(p.Scop.Statements, func(s *jscop.Statement) bool { return statementInvolves(s, param) }) ||
			slices.ContainsFunc(p.usedArrays(), func(x *array) bool {
				return p.Arrays[x.name].Offset.involves(param) || Polynomial{x.sizes}.involves(param)
			})
	})
	for _, c := range p.checks {
		names = append(names, p.parametersOf(c)...)
	}
	for _, name := range names {
		p.wantParameter(name)
	}
	// A loaded value can cancel out of the model, as in n - n, only because it was taken not to change.
	for _, param := range p.parameters {
		for _, h := range p.sourcesOf(param.name) {
			if h.copy.Op == ir.OpLoad && p.isReliedOn(h) {
				p.want(h.copy)
			}
		}
	}
	for _, x := range p.usedArrays() {
		p.want(x.base)
	}
	for _, input := range p.Scop.Inputs {
		p.want(p.Inputs[input.Name])
	}
	for _, out := range p.LiveOuts {
		p.want(out.Value)
	}
}

// isReliedOn reports whether a load that became a parameter is used other than as data.
func (p *planner) isReliedOn(h *hoist) bool {
	return slices.ContainsFunc(h.originals, func(in *ir.Instr) bool { return p.lowered[in] == nil })
}

func (p *planner) wantParameter(name string) {
	if _, ok := p.Parameters[name]; ok {
		return
	}
	def := p.byName[name].Parameter
	p.Parameters[name] = def
	p.want(def.Value)
	p.want(def.From)
	for _, factor := range def.Operands() {
		p.wantParameter(factor)
	}
}

func (p *planner) want(v ir.Value) {
	h := p.hoists[v]
	if _, seen := p.when[h]; h == nil || seen {
		return
	}
	p.when[h] = isl.Set{}
	for _, arg := range h.copy.Args {
		p.want(arg)
	}
	p.wanted = append(p.wanted, h)
	if !h.risky {
		return
	}
	runs := isl.EmptySet(isl.ParamSpace())
	var counted []*site
	originals := slices.SortedFunc(slices.Values(h.originals), func(a, b *ir.Instr) int { return p.position[a] - p.position[b] })
	for _, in := range originals {
		if s := p.sites[in.Block]; !slices.ContainsFunc(counted, func(t *site) bool { return p.flow.Dominates(t.block, s.block) }) {
			runs, counted = p.sv.Union(runs, p.sv.Params(s.domain.set)), append(counted, s)
		}
	}
	// Whether it runs for the first time cannot depend on its own result.
	own := slices.DeleteFunc(slices.Clone(runs.Space().Params()), func(name string) bool { return !slices.Contains(p.sourcesOf(name), h) })
	p.when[h] = p.sv.Coalesce(p.sv.ProjectOutParams(runs, own...))
	for _, name := range p.involved(p.when[h].Involves) {
		p.wantParameter(name)
	}
}

// sources adds the hoists that a value is computed from.
func (p *planner) sources(found []*hoist, v ir.Value) []*hoist {
	if h := p.hoists[v]; h != nil && !slices.Contains(found, h) {
		found = append(found, h)
		for _, arg := range h.copy.Args {
			found = p.sources(found, arg)
		}
	}
	return found
}

func (p *planner) sourcesOf(parameter string) []*hoist {
	def := p.byName[parameter]
	found := p.sources(p.sources(nil, def.Value), def.From)
	for _, factor := range def.Operands() {
		found = append(found, p.sourcesOf(factor)...)
	}
	return found
}

func (p *planner) isMissing(parameter string) bool {
	return slices.ContainsFunc(p.sourcesOf(parameter), func(h *hoist) bool { return !p.done[h] })
}

// tryHoist adds a hoist to the guard, if all that it depends on is there.
func (p *planner) tryHoist(h *hoist) bool {
	inputs := p.sources(nil, h.copy)[1:]
	if slices.ContainsFunc(inputs, func(g *hoist) bool { return !p.done[g] }) {
		return false
	}
	step := &Hoist{Instr: h.copy, Originals: h.originals}
	if when := p.when[h]; h.risky {
		missing := slices.DeleteFunc(slices.Clone(when.Space().Params()), func(name string) bool { return !p.isMissing(name) })
		if step.When = p.sv.Coalesce(p.sv.ProjectOutParams(when, missing...)); !p.sv.IsSubset(step.When, when) {
			return false
		}
		for _, name := range p.involved(step.When.Involves) {
			inputs = append(inputs, p.sourcesOf(name)...)
		}
		if step.When.IsPlainUniverse() {
			step.When = isl.Set{}
		}
		p.checkNotStale(h, inputs)
	}
	if h.copy.Op == ir.OpLoad {
		step.Clobbers = p.clobbers(h)
	}
	p.Guard, p.done[h] = append(p.Guard, Step{Hoist: step}), true
	return true
}

// checkNotStale makes sure that the loads which a risky hoist relies on still have their values
// when its original first runs. That no store changes them is only checked after the hoist.
func (p *planner) checkNotStale(h *hoist, inputs []*hoist) {
	for _, input := range inputs {
		if input.copy.Op != ir.OpLoad {
			continue
		}
		for _, x := range p.usedArrays() {
			for _, w := range x.writes {
				comesLater := func(in *ir.Instr) bool { return p.position[in] < w.pos && p.flow.Dominates(in.Block, w.block) }
				notYet := func(in *ir.Instr) bool { return between(place{nest: p.root}, w.place, p.placeOf(in)) }
				if !p.areDistinct(x.base, input.copy.Address()) && !typesDiffer(w.origin, input.originals[0]) &&
					!slices.ContainsFunc(h.originals, comesLater) && slices.ContainsFunc(h.originals, notYet) {
					p.refuse(h.originals[0], hintLocal, "%s may change inside the loop", p.describe(input.copy))
				}
			}
		}
	}
}

func (p *planner) clobbers(h *hoist) []string {
	var names []string
	if object := p.locate(h.copy.Address()).object; p.errno != 0 && h.copy.Typ == ir.I32 && isErrnoLocation(object) {
		p.refuse(h.originals[0], "", "the loop tests errno")
	}
	for _, x := range p.usedArrays() {
		switch {
		case x.writes == nil || p.areDistinct(x.base, h.copy.Address()):
		case x.isBounded():
			names = append(names, x.name)
		case slices.ContainsFunc(h.originals, func(load *ir.Instr) bool { return !x.typesKeepApart(load) }):
			p.refuse(h.originals[0], hintLocal, "%s may change inside the loop", p.describe(h.copy))
		}
	}
	return names
}

// isErrnoLocation reports whether a pointer may have come from the function behind the errno macro.
func isErrnoLocation(object ir.Value) bool {
	in, ok := object.(*ir.Instr)
	return ok && in.Op == ir.OpCall && !isPrivate(in)
}

// alignParameters gives every set the same parameters: the function's arguments in their order,
// then the others.
func (a *assembler) alignParameters() {
	used := slices.DeleteFunc(slices.Clone(a.parameters), func(p *parameter) bool {
		_, ok := a.Parameters[p.name]
		return !ok
	})
	rank := func(p *parameter) int {
		if argument, ok := p.Value.(*ir.Param); ok {
			return argument.Index
		}
		return len(a.function.Params)
	}
	slices.SortStableFunc(used, func(p, q *parameter) int { return cmp.Compare(rank(p), rank(q)) })
	var names []string
	context := a.context
	for _, p := range used {
		if names = append(names, p.name); p.Unsigned {
			context = a.sv.Intersect(context, a.ranges([]string{p.name}))
		}
	}
	unused := func(space isl.Space) []string {
		return slices.DeleteFunc(slices.Clone(space.Params()), func(name string) bool { return slices.Contains(names, name) })
	}
	alignSet := func(s *isl.Set) {
		if !s.IsZero() {
			*s = a.sv.ProjectOutParams(*s, unused(s.Space())...).WithParams(names)
		}
	}
	alignMap := func(m isl.Map) isl.Map { return a.sv.ProjectOutParams(m, unused(m.Space())...).WithParams(names) }

	scop := a.Scop
	scop.Context, scop.Generate = context, isl.NewSet(isl.ParamSpace(names...))
	alignSet(&scop.Context)
	for _, step := range a.Guard {
		if step.Hoist != nil {
			alignSet(&step.Hoist.When)
			continue
		}
		alignSet(&step.Check.Holds)
		alignSet(&step.Check.Where)
		scop.Assumptions = append(scop.Assumptions, step.Check.Assumption)
	}
	for _, s := range scop.Statements {
		alignSet(&s.Domain)
		s.Schedule = alignMap(s.Schedule)
		s.OriginalSchedule = s.Schedule
		for i := range s.Accesses {
			x := &s.Accesses[i]
			x.Relation = alignMap(x.Relation)
			x.Original = x.Relation
		}
	}
}
