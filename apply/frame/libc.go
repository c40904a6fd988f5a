package frame

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
)

// hosted reports whether the function may call the C library's functions of the given names.
func (f *Frame) hosted(names ...string) bool {
	return !f.fn.Attrs.Has("no-builtins") && !slices.ContainsFunc(names, func(name string) bool {
		g := f.fn.Module.Global(name)
		return g != nil && g.Kind != ir.Declaration
	})
}

// errnoFunctions names the function that returns the address of errno, by a part of the triple.
var errnoFunctions = []struct{ system, name string }{
	{"apple", "__error"}, {"freebsd", "__error"}, {"android", "__errno"}, {"netbsd", "__errno"},
	{"openbsd", "__errno"}, {"cygwin", "__errno"}, {"eabi", "__errno"}, {"windows", "_errno"}, {"solaris", "___errno"},
}

// errno is the calling thread's errno. It is accessed as volatile, because LLVM takes it that
// malloc and free leave it alone.
type errno struct {
	b       *ir.Builder
	address ir.Value
}

func (f *Frame) errno() errno {
	m, name := f.fn.Module, "__errno_location"
	for _, known := range errnoFunctions {
		linux := strings.Contains(m.Triple, "linux") && !strings.Contains(m.Triple, "android")
		if !linux && strings.Contains(m.Triple, known.system) {
			name = known.name
			break
		}
	}
	return errno{f.b, ir.Named("errno", f.b.CallNamed(name, m.PointerTo(ir.I32)))}
}

func (e errno) get() ir.Value {
	load := e.b.Load(ir.I32, e.address, 0)
	load.Flags = ir.Volatile
	return load
}

func (e errno) set(v ir.Value) { e.b.Store(v, e.address, 0).Flags = ir.Volatile }

// keepingErrno emits calls of a library in such a way that the program sees no change of errno.
func (f *Frame) keepingErrno(emit func()) {
	f.newEffects = true
	e := f.errno()
	saved := e.get()
	emit()
	e.set(saved)
}

// trace reports an outcome of the guard the first time that any thread meets it.
func (f *Frame) trace(outcome string) {
	if !f.options.TraceGuards {
		return
	}
	b, m := f.b, f.fn.Module
	line := "jscop: " + f.region.Scop.Name + ": " + outcome + "\n"
	seen := b.Atomic("xchg", f.fn.NewVariable("jscop.traced", ir.Zero(ir.I8)), ir.Int(ir.I8, 1))
	write := "write"
	if g := m.Global(write); g != nil && g.Kind != ir.Declaration {
		write = "__write" // the program has its own
	}
	f.onlyIf(b.ICmp(ir.EQ, seen, ir.Zero(ir.I8)), "jscop.trace", func() {
		const stderr = 2
		sizeType, text := ir.IntType(m.Layout.Bits(m.BytePointer())), b.PointerTo(ir.I8, f.fn.NewString("jscop.trace", line))
		f.keepingErrno(func() { b.CallNamed(write, sizeType, ir.Int(ir.I32, stderr), text, ir.Int(sizeType, int64(len(line)))) })
	})
}
