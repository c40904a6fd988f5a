package frame

import (
	"strings"

	"github.com/jscop/jscop/ir"
)

// launch runs a worker on a team of threads, or directly if there is nothing to share.
func (f *Frame) launch(worker *ir.Function, record, worthwhile ir.Value) {
	b := f.b
	entry := f.threadEntry(worker)
	b.Store(i64(0), b.Offset(0, record, i64(counterField)), 0)
	team, alone, done := b.NewBlock("jscop.team"), b.NewBlock("jscop.alone"), b.NewBlock("jscop.joined")
	b.CondBr(b.And(worthwhile, b.ICmp(ir.SGT, f.threads(), ir.Int(ir.I32, 1))), team, alone)

	b.Block = alone
	b.Call(worker.Global, record, i64(0), i64(1))
	b.Br(done)

	b.Block = team
	reported := b.Offset(0, record, i64(errnoField))
	b.Store(ir.Zero(ir.I32), reported, 0)
	f.saveFloatModes(b.Offset(0, record, i64(modesField)))
	e := f.errno()
	before := e.get()
	b.CallNamed("GOMP_parallel", ir.Void, entry.Global, record, f.threads(), ir.Zero(ir.I32))
	after := b.Load(ir.I32, reported, 0)
	e.set(b.Select(b.ICmp(ir.NE, after, ir.Zero(ir.I32)), after, before))
	b.Br(done)
	b.Block = done
}

// threadEntry returns the function that each thread of the team runs.
func (f *Frame) threadEntry(worker *ir.Function) *ir.Function {
	b, m, caller := f.b, f.fn.Module, *f.b
	defer func() { *b = caller }()
	entry := f.fn.NewHelper("jscop.thread", m.FuncOf(ir.Void, m.BytePointer()))
	b.Block = entry.NewBlock("entry")
	record := entry.Params[0]
	record.Name = "shared"
	thread := b.Convert(b.CallNamed("omp_get_thread_num", ir.I32), ir.I64)
	threads := b.Convert(b.CallNamed("omp_get_num_threads", ir.I32), ir.I64)
	own := b.Alloca(ir.ArrayOf(errnoField-modesField, ir.I8), BufferAlign, "modes")
	f.saveFloatModes(own)
	f.loadFloatModes(b.Offset(0, record, i64(modesField)))
	f.keepingErrno(func() {
		e := f.errno()
		e.set(ir.Zero(ir.I32))
		b.Call(worker.Global, record, thread, threads)
		// Calls run in parallel only if they can set just one value, so any thread's will do.
		b.Atomic("umax", b.Offset(0, record, i64(errnoField)), e.get())
	})
	f.loadFloatModes(own)
	b.Ret()
	relocate(entry)
	return entry
}

// floatModes says how a target's floating-point modes are read and set. They are kept in 16 bytes:
// the rounding mode, and at controlOffset the register that also says whether to flush to zero.
type floatModes uint8

const (
	portableModes floatModes = iota // the C library's rounding mode only
	x86Modes
	armModes

	controlOffset = 8
)

func (f *Frame) floatModes() floatModes {
	switch triple := f.fn.Module.Triple; {
	case strings.HasPrefix(triple, "x86_64"):
		return x86Modes
	case strings.HasPrefix(triple, "aarch64"), strings.HasPrefix(triple, "arm64"):
		return armModes
	}
	return portableModes
}

func (f *Frame) saveFloatModes(to ir.Value) {
	b := f.b
	control := b.Offset(0, to, i64(controlOffset))
	switch f.floatModes() {
	case x86Modes:
		b.Store(b.CallNamed("llvm.flt.rounds", ir.I32), to, 0) // later versions rename it as they read
		b.CallNamed("llvm.x86.sse.stmxcsr", ir.Void, control)
	case armModes:
		b.Store(b.Assembly(ir.I64, "mrs $0, fpcr", "=r"), control, 0)
	default:
		b.Store(b.CallNamed("fegetround", ir.I32), to, 0)
	}
}

func (f *Frame) loadFloatModes(from ir.Value) {
	b := f.b
	control := b.Offset(0, from, i64(controlOffset))
	switch f.floatModes() {
	case x86Modes:
		b.CallNamed("llvm.set.rounding", ir.Void, b.Load(ir.I32, from, 0))
		b.CallNamed("llvm.x86.sse.ldmxcsr", ir.Void, control)
	case armModes:
		b.Assembly(ir.Void, "msr fpcr, $0", "r", b.Load(ir.I64, control, 0))
	default:
		b.CallNamed("fesetround", ir.I32, b.Load(ir.I32, from, 0))
	}
}
