package frame

// The guard is a chain of blocks, each of which may leave for the fallback, so whatever it has
// computed is available to all later steps and to the new code. Conditions are gathered, and only
// branched on before something that is not safe without them: a hoisted load, or the new code.

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

type guard struct {
	pending  []condition
	values   map[string]number // affine expressions, by their text
	clobbers []clobber         // not yet checked
}

type condition struct {
	holds ir.Value
	text  string
}

// clobber says that a write to an array might change what a hoisted load reads.
type clobber struct {
	array string
	cell  span
}

func (f *Frame) require(holds ir.Value, text string) {
	if holds != ir.True {
		f.guard.pending = append(f.guard.pending, condition{holds, text})
	}
}

// branch leaves for the fallback unless all the gathered conditions hold.
func (f *Frame) branch() {
	b, pending := f.b, f.guard.pending
	f.guard.pending = nil
	if !f.options.TraceGuards && len(pending) > 1 {
		for _, c := range pending[1:] {
			pending[0].holds = b.And(pending[0].holds, c.holds)
		}
		pending = pending[:1]
	}
	for _, c := range pending {
		passed, failed := b.NewBlock("jscop.guard"), f.fallback
		if f.options.TraceGuards {
			failed = b.NewBlock("jscop.failed")
		}
		b.CondBr(ir.Named("jscop.ok", c.holds), passed, failed)
		if f.options.TraceGuards {
			b.Block = failed
			f.trace("fallback: " + c.text)
			b.Br(f.fallback)
		}
		b.Block = passed
	}
}

// checkModel gathers every condition under which the new code is right and worth running.
func (f *Frame) checkModel(scop *jscop.Scop) error {
	sv, r := f.sv, f.region
	for _, step := range r.Guard {
		if step.Hoist != nil {
			f.hoisted[step.Hoist.Instr] = nil
		}
	}
	for _, set := range []isl.Set{scop.Context, scop.Generate} {
		if err := f.knowsParams(set); err != nil {
			return err
		}
	}
	// Small sizes should pay for as little of the guard as possible.
	sized := scop.Generate.IsZero()
	checkSize := func() {
		if !sized && f.setReady(scop.Generate) {
			f.requireMember(scop.Generate, "worth running: "+conditionText(scop.Generate))
			f.branch()
			sized = true
		}
	}
	for _, step := range r.Guard {
		if checkSize(); step.Check != nil {
			f.check(step.Check)
		} else if err := f.hoist(scop, step.Hoist); err != nil {
			return err
		}
	}
	checkSize()
	for _, name := range r.Scop.Context.Space().Params() {
		f.param(name)
	}
	if !scop.Context.PlainEqual(r.Scop.Context) {
		narrowed := sv.Gist(scop.Context, r.Scop.Context)
		f.requireMember(narrowed, conditionText(narrowed))
	}
	if err := f.checkClobbers(scop); err != nil {
		return err
	}
	return f.checkArrays(scop)
}

func (f *Frame) knowsParams(s isl.Set) error {
	if s.IsZero() {
		return nil
	}
	for _, name := range s.Space().Params() {
		if _, ok := f.region.Parameters[name]; !ok {
			return refuse("%s has no parameter %s", f.region.Scop.Name, name)
		}
	}
	return nil
}

// conditionText returns the constraints of a parameter set without the notation around them.
func conditionText(s isl.Set) string {
	_, text, _ := strings.Cut(s.String(), ":")
	return strings.Trim(text, " }")
}

func (f *Frame) check(c *extract.Check) {
	if !c.Holds.IsZero() {
		f.requireMember(c.Holds, c.Text)
		return
	}
	f.require(f.b.Or(f.b.Not(f.member(c.Where)), f.atLeast(f.polynomial(c.NonNegative), isl.NewInt(0))), c.Text)
}

func (f *Frame) hoist(scop *jscop.Scop, h *extract.Hoist) error {
	b, in := f.b, h.Instr.Clone()
	in.MapOperands(f.outside)
	keepTypeInfo(in)
	if in.IsSpeculatable() {
		f.hoisted[h.Instr] = b.Insert(in)
		return nil
	}
	// An earlier load that is clobbered may have given a stale address for this one.
	if err := f.checkClobbers(scop); err != nil {
		return err
	}
	runs := f.member(h.When)
	f.branch()
	if f.hoisted[h.Instr] = in; runs == ir.True {
		b.Insert(in)
	} else {
		skipped := b.Block
		f.onlyIf(runs, "jscop.preload", func() { b.Insert(in) })
		phi := b.Phi(in.Typ, in.Name)
		phi.AddIncoming(ir.Zero(in.Typ), skipped)
		phi.AddIncoming(in, in.Block)
		f.hoisted[h.Instr] = phi
	}
	if len(h.Clobbers) > 0 {
		cell := span{runs, f.address(in.Address()), constant(0), constant(f.fn.Module.Layout.StoreSize(in.Typ))}
		for _, name := range h.Clobbers {
			f.guard.clobbers = append(f.guard.clobbers, clobber{name, cell})
		}
	}
	return nil
}

// onlyIf emits code that runs where cond holds.
func (f *Frame) onlyIf(cond ir.Value, name string, emit func()) {
	b := f.b
	then, after := b.NewBlock(name), b.NewBlock(name+".end")
	b.CondBr(cond, then, after)
	b.Block = then
	emit()
	b.Br(after)
	b.Block = after
}

// checkClobbers checks the hoisted loads against those arrays whose extent can be computed by now.
func (f *Frame) checkClobbers(scop *jscop.Scop) error {
	var waiting []clobber
	for _, c := range f.guard.clobbers {
		a := f.arrays[c.array]
		if !f.arrayReady(scop, a) {
			waiting = append(waiting, c)
			continue
		}
		bytes, err := f.span(scop, a)
		if err != nil {
			return err
		}
		f.require(f.disjoint(bytes, c.cell), c.array+" does not overlap a size or pointer that the loops load")
	}
	f.guard.clobbers = waiting
	return nil
}

// ready reports whether v can be used yet, which a hoisted value cannot before its step.
func (f *Frame) ready(v ir.Value) bool {
	copied, isHoisted := f.hoisted[v]
	return !isHoisted || copied != nil
}

func (f *Frame) paramReady(name string) bool {
	p := f.region.Parameters[name]
	return f.ready(p.Value) && f.ready(p.From) && !slices.ContainsFunc(p.Operands(), func(factor string) bool { return !f.paramReady(factor) })
}

func (f *Frame) affReady(a isl.Aff) bool {
	return !a.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindParam && !f.paramReady(v.Name) })
}

func (f *Frame) setReady(s isl.Set) bool {
	return !slices.ContainsFunc(s.Space().Params(), func(name string) bool { return !f.paramReady(name) && s.Involves(isl.Param(name)) })
}

// param computes a parameter when it is first needed.
func (f *Frame) param(name string) number {
	n, known := f.params[name]
	if known {
		return n
	}
	switch p := f.region.Parameters[name]; {
	case p.From != nil:
		n = between(f.b.Sub(0, f.address(p.Value), f.address(p.From)), math.MinInt64, math.MaxInt64)
	case p.Value != nil:
		n = f.widen(f.outside(p.Value), p.Unsigned)
	case p.Product == nil:
		divisor := f.extreme(ir.SGT, f.affine(p.Divisor), constant(1))
		divisor.low = isl.NewInt(1)
		n = f.floorDiv(f.affine(p.Dividend), divisor)
	default:
		n = constant(1)
		for _, factor := range p.Product {
			n = f.mul(n, f.param(factor))
		}
	}
	low, high := isl.NewInt(-extract.MaxParameter), isl.NewInt(extract.MaxParameter)
	if f.region.Parameters[name].Unsigned {
		low = isl.NewInt(0)
	}
	f.require(f.b.And(f.atLeast(n, low), f.atMost(n, high)), fmt.Sprintf("%v <= %s <= %v", low, name, high))
	n = hull(ir.Named(name, n.value), clamp(n.low, low, high), clamp(n.high, low, high))
	f.params[name] = n
	return n
}

func clamp(n, low, high isl.Int) isl.Int {
	sorted := []isl.Int{n, low, high}
	slices.SortFunc(sorted, isl.Int.Cmp)
	return sorted[1]
}

func (f *Frame) widen(v ir.Value, unsigned bool) number {
	bits := v.Type().Bits
	if v = f.frozen(v); unsigned && bits < 64 {
		return between(f.b.Cast(ir.OpZExt, v, ir.I64), 0, 1<<bits-1)
	}
	return between(f.b.Convert(v, ir.I64), -1<<(bits-1), 1<<(bits-1)-1)
}

func (f *Frame) address(pointer ir.Value) ir.Value {
	return f.frozen(f.b.Convert(f.outside(pointer), ir.I64))
}

// frozen makes it safe to branch on a value that the original might never have looked at.
func (f *Frame) frozen(v ir.Value) ir.Value {
	source := v
	if cast, ok := v.(*ir.Instr); ok && cast.Op == ir.OpPtrToInt {
		source = cast.Args[0]
	}
	if p, ok := source.(*ir.Param); ok && p.Attrs.Has("noundef") {
		return v
	}
	return f.b.Unary(ir.OpFreeze, 0, v)
}
