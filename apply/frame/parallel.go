package frame

// A parallel loop becomes two internal functions. The worker runs one thread's share of the
// iterations; the entry, which GOMP_parallel starts on each thread, gives that thread the caller's
// floating-point modes, calls the worker and reports its errno. With one thread or little work
// the caller runs the worker itself.
//
// The body is emitted straight into the worker, using the caller's values as if they were in
// scope. Afterwards each such value is given a field in a record on the caller's stack.
//
// Each thread first takes a fixed block, half of an even share, which keeps its data in the same
// cache from one run to the next. The other half of the loop is handed out in small chunks through
// an atomic counter, which evens out triangular loops and slow threads.

import (
	"slices"

	"github.com/jscop/jscop/ir"
)

// chunksPerThread is how many chunks there are for each thread in the half that is handed out.
const chunksPerThread = 8

// minParallelWork is the number of operations that take about as long as waking a team.
const minParallelWork = 120_000

// The record starts with these fields, as offsets in bytes. The captured values follow.
const (
	counterField  = 0 // i64: the iterations that have been handed out
	modesField    = 8 // two i64: see floatModes
	errnoField    = 24
	capturedField = 32
)

type worker struct {
	frame   *Frame
	fn      *ir.Function
	caller  *ir.Builder // in front of the parallel loop
	setup   *ir.Builder // in the worker's entry block
	private []string
	bases   map[*array]ir.Value
	scalars []*array
}

// Parallel runs a loop from lower to upper, inclusive, on all threads. The body is asked once, to
// emit the loop for a range that begins on one of its steps and is not empty. In it the scalars and
// the private arrays have a Base of their own on each thread. The loop stays on one thread if work,
// an i64 estimate of its operations, is small. The SCoP must have a parallel mark.
func (f *Frame) Parallel(lower, upper ir.Value, step int64, private []string, work ir.Value, body func(lower, upper ir.Value)) {
	if f.worker != nil {
		f.onlyIf(f.b.ICmp(ir.SLE, lower, upper), "jscop.nested", func() { body(lower, upper) })
		return
	}
	b, m := f.b, f.fn.Module
	f.onlyIf(b.ICmp(ir.SLE, lower, upper), "jscop.parallel", func() {
		count := b.Add(0, b.Binary(ir.OpUDiv, 0, b.Sub(0, upper, lower), i64(step)), i64(1))
		caller := *b
		fn := f.fn.NewHelper("jscop.worker", m.FuncOf(ir.Void, m.BytePointer(), ir.I64, ir.I64))
		fn.Attrs = fn.Attrs.With("noinline")
		for i, name := range []string{"shared", "thread", "threads"} {
			fn.Params[i].Name = name
		}
		w := &worker{frame: f, fn: fn, caller: &caller, setup: ir.NewBuilder(fn.NewBlock("entry")), private: private, bases: map[*array]ir.Value{}}
		f.worker = w
		w.shareOut(count, func(first, last ir.Value) {
			at := func(iteration ir.Value) ir.Value { return b.Add(ir.NSW, lower, b.Mul(ir.NSW, iteration, i64(step))) }
			body(at(first), at(last))
		})
		results := w.copyOut()
		b.Ret()
		f.worker, *b = nil, caller
		record := w.capture()
		relocate(fn)
		f.launch(fn, record, b.And(b.ICmp(ir.SGT, count, i64(1)), b.ICmp(ir.UGE, work, i64(minParallelWork))))
		for i, a := range w.scalars {
			if results[i] != nil {
				b.Store(b.Load(a.element, results[i], 0), a.base, 0)
			}
		}
	})
}

// shareOut emits the worker's loop over its ranges of iterations, which are numbered from 0.
func (w *worker) shareOut(count ir.Value, body func(first, last ir.Value)) {
	b, s := w.frame.b, w.setup
	record, thread, threads := w.fn.Params[0], w.fn.Params[1], w.fn.Params[2]
	part := func(n int64) ir.Value {
		return s.Intrinsic("smax", 0, s.Binary(ir.OpUDiv, 0, count, s.Mul(0, threads, i64(n))), i64(1))
	}
	block := ir.Named("block", s.Select(s.ICmp(ir.EQ, threads, i64(1)), count, part(2)))
	chunk := ir.Named("chunk", part(2*chunksPerThread))
	own, fixed := s.Mul(0, thread, block), s.Mul(0, threads, block)
	head, work, done := s.NewBlock("claimed"), s.NewBlock("work"), s.NewBlock("done")
	s.Br(head)

	b.Block = head
	first, length := b.Phi(ir.I64, "first"), b.Phi(ir.I64, "length")
	first.AddIncoming(own, s.Block)
	length.AddIncoming(block, s.Block)
	b.CondBr(b.ICmp(ir.SLT, first, count), work, done)
	b.Block = work
	body(first, b.Sub(ir.NSW, b.Intrinsic("smin", 0, b.Add(ir.NSW, first, length), count), i64(1)))
	first.AddIncoming(b.Add(0, fixed, b.Atomic("add", b.Offset(0, record, i64(counterField)), chunk)), b.Block)
	length.AddIncoming(chunk, b.Block)
	b.Br(head)
	b.Block = done
}

// base returns where the worker's thread finds an array.
func (w *worker) base(a *array) ir.Value {
	if base := w.bases[a]; base != nil {
		return base
	}
	base, s := a.base, w.setup
	switch scalar := a.slot != nil && len(a.Sizes) == 0; {
	case scalar:
		base = s.Alloca(a.element, 0, a.Name)
		s.Store(w.caller.Load(a.element, a.base, 0), base, 0)
		w.scalars = append(w.scalars, a)
	case !slices.Contains(w.private, a.Name):
	case a.slot != nil:
		base = s.Alloca(a.slot.Elem, a.slot.Align, a.Name)
	case a.copies != nil:
		a.copies.Args[0] = w.frame.threads()
		base = s.Offset(ir.InBounds, a.base, s.Mul(ir.NSW, w.fn.Params[1], a.bytes))
	}
	w.bases[a] = base
	return base
}

// copyOut hands back the scalars that the thread has written, and returns for each the caller's
// slot that receives it, or nil. If a value is needed after the loop, only one iteration writes it.
func (w *worker) copyOut() []ir.Value {
	f, b := w.frame, w.frame.b
	results := make([]ir.Value, len(w.scalars))
	for i, a := range w.scalars {
		if slices.Contains(w.private, a.Name) {
			continue
		}
		var written ir.Value
		for _, block := range w.fn.Blocks[1:] {
			if slices.ContainsFunc(block.Instrs, func(in *ir.Instr) bool { return in.Op == ir.OpStore && underlying(in.Address()) == w.bases[a] }) {
				if written == nil {
					written = w.setup.Alloca(ir.I1, 0, a.Name+".written")
					w.setup.Store(ir.False, written, 0)
				}
				ir.NewBuilder(block).Store(ir.True, written, 0)
			}
		}
		if written != nil {
			results[i] = w.caller.Alloca(a.element, 0, a.Name+".shared")
			w.caller.Store(w.caller.Load(a.element, a.base, 0), results[i], 0)
			f.onlyIf(b.Load(ir.I1, written, 0), "hand.back", func() { b.Store(b.Load(a.element, w.bases[a], 0), results[i], 0) })
		}
	}
	return results
}

// threads returns the most threads that a parallel loop will use, as asked when the buffers are made.
func (f *Frame) threads() ir.Value {
	asked := f.heap.threads
	if _, stillOne := asked.Args[0].(ir.Const); stillOne {
		block := asked.Block
		call := (&ir.Builder{Block: block, Loc: asked.Loc}).CallNamed("omp_get_max_threads", ir.I32)
		block.Remove(func(in *ir.Instr) bool { return in == call })
		block.Insert(slices.Index(block.Instrs, asked), call)
		asked.Args[0] = call
	}
	return asked
}

// capture passes the caller's values that the worker uses through a new record, which it returns.
func (w *worker) capture() ir.Value {
	layout, caller := w.fn.Module.Layout, w.frame.b
	var captured []ir.Value
	offsets, size := map[ir.Value]int64{}, int64(capturedField)
	for in := range w.fn.Instrs() {
		for _, arg := range in.Args {
			if offsets[arg] == 0 && w.foreign(arg) {
				const unit = 8
				captured, offsets[arg] = append(captured, arg), size
				size += (layout.Size(arg.Type()) + unit - 1) / unit * unit
			}
		}
	}
	record := caller.PointerTo(ir.I8, caller.Alloca(ir.ArrayOf(size, ir.I8), BufferAlign, "jscop.shared"))
	entry := w.fn.Entry()
	rest := entry.Instrs
	entry.Instrs = nil
	b, images := ir.NewBuilder(entry), map[ir.Value]ir.Value{}
	for _, v := range captured {
		const align = 8
		caller.Store(v, caller.Offset(ir.InBounds, record, i64(offsets[v])), align)
		images[v] = ir.Named(nameOf(v), b.Load(v.Type(), b.Offset(ir.InBounds, w.fn.Params[0], i64(offsets[v])), align))
	}
	entry.Append(rest...)
	for in := range w.fn.Instrs() {
		for i, arg := range in.Args {
			if image := images[arg]; image != nil {
				in.Args[i] = image
			}
		}
	}
	return record
}

// foreign reports whether only the calling thread can compute v.
func (w *worker) foreign(v ir.Value) bool {
	switch v := v.(type) {
	case *ir.Instr:
		return v.Block.Func != w.fn
	case *ir.Param:
		return !slices.Contains(w.fn.Params, v)
	case *ir.Global:
		return v.Header().Prefix.Has("thread_local")
	case *ir.Expr:
		return slices.ContainsFunc(v.Args, w.foreign)
	}
	return false
}

func nameOf(v ir.Value) string {
	switch v := v.(type) {
	case *ir.Instr:
		return v.Name
	case *ir.Param:
		return v.Name
	}
	return ""
}

// relocate moves the source locations of an outlined function into its own subprogram.
func relocate(fn *ir.Function) {
	subprogram := fn.Header().Subprogram
	if subprogram == nil {
		return
	}
	for in := range fn.Instrs() {
		position := in.Position()
		in.Loc = ir.Location(position.Line, position.Column, subprogram)
		if id := in.Attached("llvm.loop"); id != nil {
			in.Attach("llvm.loop", ir.SelfNode(slices.DeleteFunc(slices.Clone(id.Operands()[1:]), func(operand ir.Metadata) bool {
				n, _ := operand.(*ir.Node)
				return n.Kind() == "DILocation"
			})...))
		}
	}
}
