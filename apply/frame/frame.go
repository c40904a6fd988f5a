// Package frame puts new code for a region beside the original, behind a guard:
//
//	Before -> guard -> buffers -> new code -> free -> After
//	            |         |                             ^
//	            +---------+-----> original loops -------+
//
// The guard checks everything that the model took for granted, in arithmetic that cannot overflow
// unnoticed. [Open] builds it, the caller emits the loops with what the [Frame] provides, and
// [Frame.Close] links them into the function. Until then the function runs as it did.
package frame

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Options are the choices that a JSCoP file does not hold.
type Options struct {
	// TraceGuards makes the program say on stderr, once for each outcome, which code runs and why.
	TraceGuards bool
}

// A Frame is the new branch of a region while it is being filled.
type Frame struct {
	sv      *isl.Solver
	region  *extract.Region
	fn      *ir.Function
	options Options
	b       *ir.Builder

	start, fallback *ir.Block
	blocks, helpers int // how many the function had before
	closed          bool
	newEffects      bool

	hoisted map[ir.Value]ir.Value // the copy of each hoisted instruction; nil until it has run
	params  map[string]number
	arrays  map[string]*array
	guard   guard
	heap    heap
	worker  *worker // set while the body of a parallel loop is emitted
}

// Open builds the guard for scop, which is the region's model with a file's decisions, and the
// buffers of lowered, which is scop with its pack marks turned into arrays and statements.
// The caller must then call [Frame.Close] or [Frame.Abandon].
func Open(sv *isl.Solver, r *extract.Region, scop, lowered *jscop.Scop, o Options) (*Frame, error) {
	fn := r.Function
	f := &Frame{
		sv: sv, region: r, fn: fn, options: o, blocks: len(fn.Blocks), helpers: len(fn.Helpers),
		hoisted: map[ir.Value]ir.Value{}, params: map[string]number{}, arrays: map[string]*array{},
		guard: guard{values: map[string]number{}},
	}
	opened := false
	defer func() { // also when the solver's budget runs out
		if !opened {
			f.Abandon()
		}
	}()
	f.start, f.fallback = fn.NewBlock("jscop.guard"), fn.NewBlock("jscop.fallback")
	f.b = &ir.Builder{Block: f.start, Loc: f.location()}
	if err := f.describeArrays(lowered); err != nil {
		return nil, err
	}
	if err := f.checkModel(scop); err != nil {
		return nil, err
	}
	if err := f.allocate(lowered); err != nil {
		return nil, err
	}
	f.b.Block.Name = "jscop.start"
	f.trace("new code")
	f.declareScopes(lowered)
	f.newEffects = f.newEffects || readsMore(scop)
	opened = true
	return f, nil
}

// refusalError says why a region cannot have new code. It is an [errors.ErrUnsupported].
type refusalError string

func (e refusalError) Error() string { return string(e) }
func (refusalError) Unwrap() error   { return errors.ErrUnsupported }

func refuse(format string, args ...any) error { return refusalError(fmt.Sprintf(format, args...)) }

// location returns a source location for code that belongs to no statement.
func (f *Frame) location() *ir.Node {
	subprogram := f.fn.Header().Subprogram
	if subprogram == nil {
		return nil
	}
	for _, b := range f.region.Blocks {
		for _, in := range b.Instrs {
			if in.Position().Line > 0 {
				return in.Loc
			}
		}
	}
	return ir.Location(0, 0, subprogram)
}

// Builder returns the builder of the new code. It is always the same one.
func (f *Frame) Builder() *ir.Builder { return f.b }

// Param returns a parameter of the SCoP as an i64, at most [extract.MaxParameter] in magnitude.
func (f *Frame) Param(name string) ir.Value { return f.params[name].value }

// Input returns one of the SCoP's inputs.
func (f *Frame) Input(name string) ir.Value { return f.outside(f.region.Inputs[name]) }

// outside returns what stands for one of the region's invariant values in front of it.
func (f *Frame) outside(v ir.Value) ir.Value {
	if copied := f.hoisted[v]; copied != nil {
		return copied
	}
	return v
}

// Opaque emits an operation that only the IR describes.
func (f *Frame) Opaque(op *jscop.Op, args []ir.Value) ir.Value {
	if body := f.region.Body(op); body != nil {
		return f.inline(body, args)
	}
	in := f.region.Origin(op).Clone()
	for i, arg := range args {
		in.Args[i] = f.b.Convert(arg, in.Args[i].Type())
	}
	keepTypeInfo(in)
	return f.b.Insert(in)
}

// inline copies the code of a boxed loop to where the builder stands.
func (f *Frame) inline(body *ir.Function, args []ir.Value) ir.Value {
	b, images := f.b, map[ir.Value]ir.Value{}
	for i, p := range body.Params {
		images[p] = b.Convert(args[i], p.Typ)
	}
	blocks := b.Block.Func.CopyBlocks(body.Blocks, images)
	for _, block := range blocks {
		for _, in := range block.Instrs {
			keepTypeInfo(in)
		}
	}
	b.Br(blocks[0])
	b.Block = blocks[len(blocks)-1]
	ret := b.Block.Term()
	b.Block.Remove(func(in *ir.Instr) bool { return in == ret })
	if len(ret.Args) == 0 {
		return nil
	}
	return ret.Args[0]
}

// keepTypeInfo drops the metadata of a copied instruction that held only in its old place.
func keepTypeInfo(in *ir.Instr) {
	in.Meta = slices.DeleteFunc(in.Meta, func(a ir.Attachment) bool { return a.Kind != "tbaa" && a.Kind != "fpmath" })
}

// Close ends the new code where the builder stands, and links it into the function.
func (f *Frame) Close(widestVectorBits int) {
	r, b := f.region, f.b
	b.Loc = f.location()
	f.release()
	for _, live := range r.LiveOuts {
		v := f.outside(live.Value)
		if live.Scalar != "" {
			v = b.Load(f.arrays[live.Scalar].element, f.Base(live.Scalar), 0)
		}
		live.Phi.AddIncoming(b.Convert(v, live.Phi.Typ), b.Block)
	}
	b.Br(r.After)
	f.dropLifetimes()
	b.Block = f.fallback
	b.Br(r.Entry)
	for _, phi := range r.Entry.Phis() {
		phi.ReplaceBlock(r.Before, f.fallback)
	}
	r.Before.Term().ReplaceBlock(r.Entry, f.start)
	f.fn.RequireVectorWidth(widestVectorBits)
	for _, helper := range f.fn.Helpers[f.helpers:] {
		helper.RequireVectorWidth(widestVectorBits)
	}
	f.fn.NewEffects = f.fn.NewEffects || f.newEffects
	f.closed = true
}

// Abandon removes all that was built. It does nothing after Close, so it can be deferred.
func (f *Frame) Abandon() {
	if !f.closed {
		f.fn.Blocks, f.fn.Helpers, f.closed = f.fn.Blocks[:f.blocks], f.fn.Helpers[:f.helpers], true
	}
}

// dropLifetimes lets a local array that is born or dies inside the region live throughout the
// function, since the new code has no such markers.
func (f *Frame) dropLifetimes() {
	slots := map[ir.Value]bool{}
	for _, b := range f.region.Blocks {
		for _, in := range b.Instrs {
			if slot := markedSlot(in); slot != nil {
				slots[slot] = true
			}
		}
	}
	if len(slots) > 0 {
		for _, b := range f.fn.Blocks {
			b.Remove(func(in *ir.Instr) bool { return slots[markedSlot(in)] })
		}
	}
}

// markedSlot returns the slot that a lifetime marker speaks of, and nil for other instructions.
func markedSlot(in *ir.Instr) ir.Value {
	if name := in.Intrinsic(); name != "lifetime.start" && name != "lifetime.end" {
		return nil
	}
	return underlying(in.CallArgs()[len(in.CallArgs())-1])
}

// underlying looks through casts and offsets of a pointer.
func underlying(pointer ir.Value) ir.Value {
	for {
		in, _ := pointer.(*ir.Instr)
		if in == nil || in.Op != ir.OpBitCast && in.Op != ir.OpGEP {
			return pointer
		}
		pointer = in.Args[0]
	}
}

// readsMore reports whether an edit reads memory that the original only wrote.
func readsMore(scop *jscop.Scop) bool {
	before, after := map[string]bool{}, []string{}
	for _, s := range scop.Statements {
		for _, access := range s.Accesses {
			if access.IsWrite() {
				continue
			}
			if after = append(after, access.Array()); !access.Original.IsZero() {
				before[access.Original.Space().Out().Name()] = true
			}
		}
	}
	return slices.ContainsFunc(after, func(name string) bool { return !before[name] && scop.Array(name).Storage == jscop.Memory })
}
