// Package apply turns a judged Scop into LLVM IR.
//
// The new code goes behind a guard, with the original loops as its fallback; package frame
// builds those. This package emits the loop tree inside the frame. It works in three layers:
//
//   - Loops and conditions are written as the tree has them (loop.go, vector.go).
//   - A subtree of unrolled and short vector loops is flattened into a list of statement instances
//     (flatten.go), and emitted as straight-line code in which each cell is loaded and stored once,
//     and square tiles are transposed in registers (run.go, memory.go, transpose.go).
//   - A loop around such a list is a kernel (kernel.go). Cells that it keeps updating stay in
//     registers. It has one version for full tiles, and one with masks or plain loops for the others.
package apply

import (
	"fmt"

	"github.com/jscop/jscop/apply/frame"
	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Options steer code generation.
type Options struct {
	// TraceGuards makes the program report which way each guard went.
	TraceGuards bool
	// Vectorizer says what becomes of a vector mark: "polly" (the default) gives vector code,
	// "unroll-only" the loop unrolled with like operations grouped, "bb" the same but open to
	// LLVM's straight-line vectorizer, and "none" a plain loop.
	Vectorizer string
	Style      ast.Style
}

// Generate adds code for the Scop, which must be a legal edit of the region's own, to the
// region's function. If it fails, the function is as it was.
func Generate(sv *isl.Solver, region *extract.Region, scop *jscop.Scop, options Options) error {
	lowered, err := jscop.LowerPacks(sv, scop)
	if err != nil {
		return err
	}
	tree, err := ast.Build(sv, lowered, ast.Options{Style: options.Style})
	if err != nil {
		return err
	}
	f, err := frame.Open(sv, region, scop, lowered, frame.Options{TraceGuards: options.TraceGuards})
	if err != nil {
		return err
	}
	defer f.Abandon()
	e := &emitter{
		sv: sv, frame: f, region: region, scop: lowered, target: scop.Target.OrGeneric(), options: options,
		buffers: scop.Marks, counters: map[int]ir.Value{}, located: map[*ast.Call][]location{}, boxes: map[*ast.For]box{},
		enclosing: enclosingCounters(tree),
	}
	e.narrower = narrower{e, map[ir.Value]integer{}, map[lowPart]ir.Value{}}
	e.speculateLoads(tree.Root)
	e.node(tree.Root, scope{})
	if options.Vectorizer == "unroll-only" {
		// The one way for IR to keep LLVM's straight-line vectorizer off a function.
		region.Function.Attrs = region.Function.Attrs.With("noimplicitfloat")
	}
	f.Close(e.widest)
	return nil
}

type emitter struct {
	sv      *isl.Solver
	frame   *frame.Frame
	region  *extract.Region
	scop    *jscop.Scop
	target  jscop.Target
	options Options
	buffers []jscop.Mark

	counters  map[int]ir.Value // of the open loops, by schedule dimension
	located   map[*ast.Call][]location
	boxes     map[*ast.For]box
	enclosing map[*ast.Call][]isl.Aff
	narrower  narrower
	widest    int // bits in the widest vector so far
}

func (e *emitter) b() *ir.Builder { return e.frame.Builder() }

func (e *emitter) fail(format string, args ...any) { e.sv.Fail(fmt.Errorf(format, args...)) }

// branch emits then under a condition, and otherwise, which may be nil, under its opposite.
func (e *emitter) branch(cond ir.Value, then, otherwise func()) {
	if known, ok := ir.IntValue(cond); ok {
		if known != 0 {
			then()
		} else if otherwise != nil {
			otherwise()
		}
		return
	}
	b := e.b()
	thenBlock, start := b.NewBlock("jscop.then"), b.Block
	b.Block = thenBlock
	then()
	ends := []*ir.Block{b.Block}
	var elseBlock *ir.Block
	if otherwise != nil {
		elseBlock = b.NewBlock("jscop.else")
		b.Block = elseBlock
		otherwise()
		ends = append(ends, b.Block)
	}
	join := b.NewBlock("jscop.join")
	if otherwise == nil {
		elseBlock = join
	}
	for _, b.Block = range ends {
		b.Br(join)
	}
	b.Block = start
	b.CondBr(cond, thenBlock, elseBlock)
	b.Block = join
}

// only computes a value under a condition, which may be nil. Elsewhere the value is zero.
func (e *emitter) only(cond ir.Value, compute func() ir.Value) ir.Value {
	if _, known := ir.IntValue(cond); cond == nil || known && cond == ir.Value(ir.Bool(true)) {
		return compute()
	}
	b := e.b()
	start, then := b.Block, b.NewBlock("jscop.when")
	b.Block = then
	v := compute()
	end, join := b.Block, b.NewBlock("jscop.join")
	b.Br(join)
	b.Block = start
	b.CondBr(cond, then, join)
	b.Block = join
	if v == nil || v.Type() == ir.Void {
		return nil
	}
	phi := b.Phi(v.Type(), "")
	phi.AddIncoming(v, end)
	phi.AddIncoming(ir.Zero(v.Type()), start)
	return phi
}
