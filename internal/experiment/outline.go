package experiment

// To run a SCoP alone, its blocks move to a new function whose arguments are the SCoP's parameters,
// inputs and arrays. Code is then generated there as in any other function, guard and all:
//
//	void jscop_try(char *image) {           // the slots at the start of the image hold the arguments
//	    loops(*(int *)slot 0, image + *(long *)slot 1, ...);
//	}
//
// What the blocks use besides those arguments is computed from them anew.

import (
	"fmt"
	"maps"
	"slices"

	"github.com/jscop/jscop/apply"
	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/extract/canon"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

const (
	entryPoint = "jscop_try"
	slotBytes  = 16 // holds the widest number
)

// An argument is a value that the loops get from outside. The first of its fields that is set says what it is.
type argument struct {
	arrays    []string // those that this pointer is the base of
	parameter string
	input     ir.Value
}

func (a argument) value(r *extract.Region) ir.Value {
	switch {
	case a.arrays != nil:
		return r.Arrays[a.arrays[0]].Base
	case a.parameter != "":
		return r.Parameters[a.parameter].Value
	}
	return a.input
}

// argumentsOf lists the arguments, in the order of their slots.
func argumentsOf(r *extract.Region) []argument {
	var list []argument
	find := func(v ir.Value) int { return slices.IndexFunc(list, func(a argument) bool { return a.value(r) == v }) }
	for _, a := range r.Scop.Arrays {
		switch base := r.Arrays[a.Name].Base; {
		case base == nil || isTable(base):
		case find(base) >= 0:
			list[find(base)].arrays = append(list[find(base)].arrays, a.Name)
		default:
			list = append(list, argument{arrays: []string{a.Name}})
		}
	}
	for _, name := range r.Scop.Context.Space().Params() {
		if p := r.Parameters[name]; p.Value != nil && find(p.Value) < 0 {
			list = append(list, argument{parameter: name})
		}
		if from := r.Parameters[name].From; from != nil && find(from) < 0 {
			list = append(list, argument{input: from})
		}
	}
	// An input that follows from the others must agree with them, as it may be part of an address too.
	var follows func(v ir.Value) bool
	follows = func(v ir.Value) bool {
		in, isInstr := v.(*ir.Instr)
		_, isParam := v.(*ir.Param)
		return find(v) >= 0 || !isInstr && !isParam ||
			isInstr && in.IsPure() && !slices.ContainsFunc(in.Args, func(arg ir.Value) bool { return !follows(arg) })
	}
	for _, input := range r.Scop.Inputs {
		if v := r.Inputs[input.Name]; !follows(v) {
			list = append(list, argument{input: v})
		}
	}
	return list
}

// isTable reports whether a pointer is to constants that the module holds. Those stay as they are.
func isTable(base ir.Value) bool {
	g, ok := base.(*ir.Global)
	return ok && g.Header().Prefix.Has("constant") && !g.Header().Prefix.Has("external")
}

// resultsOf lists the scalars that outlive the loops. Their slots follow those of the arguments.
func resultsOf(r *extract.Region) []extract.LiveOut {
	return slices.DeleteFunc(slices.Clone(r.LiveOuts), func(out extract.LiveOut) bool { return out.Scalar == "" })
}

// standalone returns a module that defines the entry point, with scop's code in front of the original loops.
func (s *Subject) standalone(scop *jscop.Scop) (string, error) {
	r, err := s.region()
	if err != nil {
		return "", err
	}
	host, err := r.Function.Body()
	if err != nil {
		return "", err
	}
	outline(r, host)
	if !keepsOriginal(scop) {
		scop = scop.Clone()
		for _, t := range scop.Statements {
			if own := r.Scop.Statement(t.Name); own != nil {
				t.Body = own.Body // these operations lead to this copy's instructions
			}
		}
		err := isl.Solve(budget, func(sv *isl.Solver) error { return apply.Generate(sv, r, scop, s.options.Apply) })
		if err != nil {
			return "", err
		}
	}
	for _, f := range append([]*ir.Function{r.Function}, r.Function.Helpers...) {
		canon.Clean(f)
	}
	if err := host.Module.Replace(host); err != nil {
		return "", fmt.Errorf("%s %w: %w", s.Model.Name, errInseparable, err)
	}
	whole, err := ir.Parse(s.module, []byte(host.Module.String()))
	if err != nil {
		return "", err
	}
	return whole.Pruned(whole.Global(entryPoint)), nil
}

// outline moves a region to a new helper of host, and adds the entry point that calls it.
func outline(r *extract.Region, host *ir.Function) {
	m, arguments := host.Module, argumentsOf(r)
	var types []*ir.Type
	for _, a := range arguments {
		types = append(types, a.value(r).Type())
	}
	loops := newFunction(host, "loops", append(types, m.BytePointer())...)
	loops.Attrs = loops.Attrs.With("noinline")
	o := &outliner{region: r, b: ir.NewBuilder(loops.NewBlock("entry")), images: map[ir.Value]ir.Value{}}
	for i, a := range arguments {
		o.images[a.value(r)], loops.Params[i].Attrs = loops.Params[i], ir.Attrs{"noundef"}
		if a.arrays != nil && !overlapsOthers(r, a.arrays) {
			loops.Params[i].Attrs = ir.Attrs{"noalias", "noundef"}
		}
	}
	o.move(loops)

	b := ir.NewBuilder(r.After)
	for i, out := range resultsOf(r) {
		b.Store(out.Phi, slot(b, loops.Params[len(arguments)], len(arguments)+i), 0)
	}
	b.Ret()

	entry := newFunction(host, "entry", m.BytePointer())
	entry.Name, entry.Header().Prefix = entryPoint, nil
	b, image := ir.NewBuilder(entry.NewBlock("entry")), entry.Params[0]
	var values []ir.Value
	for i, t := range types {
		if t.IsPointer() {
			values = append(values, b.Offset(0, image, b.Load(ir.I64, slot(b, image, i), 0)))
		} else {
			values = append(values, b.Load(t, slot(b, image, i), slotBytes))
		}
	}
	b.Call(loops.Global, append(values, image)...)
	b.Ret()
}

func slot(b *ir.Builder, image ir.Value, i int) ir.Value {
	return b.Offset(0, image, ir.Int(ir.I64, int64(i*slotBytes)))
}

func newFunction(host *ir.Function, suffix string, params ...*ir.Type) *ir.Function {
	f := host.NewHelper("jscop."+suffix, host.Module.FuncOf(ir.Void, params...))
	f.Header().Subprogram = nil
	return f
}

// overlapsOthers reports whether the compiler of the whole function would have had to fear an overlap.
func overlapsOthers(r *extract.Region, arrays []string) bool {
	return slices.ContainsFunc(r.Scop.Arrays, func(other *jscop.Array) bool {
		return !slices.Contains(arrays, other.Name) && slices.ContainsFunc(arrays, func(own string) bool { return r.MayOverlap(own, other.Name) })
	})
}

type outliner struct {
	region *extract.Region
	b      *ir.Builder // at the new function's entry
	images map[ir.Value]ir.Value
}

// move takes the region's blocks into f, and makes the region describe them there.
func (o *outliner) move(f *ir.Function) {
	r := o.region
	// The guard has nothing to load any more: sizes and pointers are arguments.
	for _, step := range r.Guard {
		if h := step.Hoist; h != nil && (o.images[h.Instr] != nil || h.Instr.Op == ir.OpLoad) {
			for _, in := range h.Originals {
				o.images[in] = o.image(h.Instr)
			}
		}
	}
	r.Guard = slices.DeleteFunc(r.Guard, func(step extract.Step) bool { return step.Hoist != nil })
	r.After.Remove(func(in *ir.Instr) bool {
		return !slices.ContainsFunc(r.LiveOuts, func(out extract.LiveOut) bool { return out.Phi == in })
	})
	blocks := append(slices.Clone(r.Blocks), r.After)
	for _, b := range blocks {
		b.Func = f
		b.Remove(func(in *ir.Instr) bool {
			return o.images[in] != nil || slices.Contains([]string{"lifetime.start", "lifetime.end", "assume"}, in.Intrinsic())
		})
	}
	f.Blocks = append(f.Blocks, blocks...)

	failure := ir.NewBuilder(f.NewBlock("error"))
	failure.CallNamed("llvm.trap", ir.Void)
	failure.Block.Append(&ir.Instr{Op: ir.OpUnreachable, Typ: ir.Void})
	for _, b := range blocks {
		for _, in := range b.Instrs {
			in.Loc, in.Debug = nil, nil
			in.MapOperands(o.image)
			for i, target := range in.Blocks {
				if target.Func != f && in.Op != ir.OpPhi {
					in.Blocks[i] = failure.Block
				}
			}
		}
	}
	o.rebind()
	o.b.Br(r.Entry)
	r.Function, r.Before = f, o.b.Block
}

func (o *outliner) rebind() {
	r := o.region
	for _, name := range slices.Sorted(maps.Keys(r.Parameters)) {
		p := r.Parameters[name]
		p.Value, p.From = o.image(p.Value), o.image(p.From)
		r.Parameters[name] = p
	}
	for _, input := range r.Scop.Inputs {
		r.Inputs[input.Name] = o.image(r.Inputs[input.Name])
	}
	for name, a := range r.Arrays {
		a.Base = o.image(a.Base)
		r.Arrays[name] = a
	}
	for i, out := range r.LiveOuts {
		r.LiveOuts[i].Value = o.image(out.Value)
	}
}

// image returns what stands for a value in the new function. A value that is neither an argument
// nor computed from them is one that the model does not depend on.
func (o *outliner) image(v ir.Value) ir.Value {
	if known := o.images[v]; known != nil {
		return known
	}
	var source *ir.Instr
	switch v := v.(type) {
	case *ir.Param:
		return ir.Zero(v.Typ)
	case *ir.Expr:
		source = v.Instr()
	case *ir.Instr:
		if v.Block != nil && v.Block.Func == o.b.Block.Func {
			return v
		}
		if !v.IsPure() {
			return ir.Zero(v.Typ)
		}
		source = v.Clone()
	default:
		return v
	}
	source.Loc = nil
	source.MapOperands(o.image)
	o.images[v] = o.b.Insert(source)
	return source
}
