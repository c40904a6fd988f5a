package ir_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
)

func ExampleBuilder() {
	m, _ := ir.Parse("scale.ll", []byte("define void @scale(ptr %p, double %x) {\n  ret void\n}\n"))
	f, _ := m.Global("scale").Body()
	b := ir.NewBuilder(f.Entry())
	p := b.Offset(ir.InBounds, f.Params[0], b.Mul(0, ir.Int(ir.I64, 4), ir.Int(ir.I64, 8)))
	v := b.Load(ir.VectorOf(2, ir.Double), p, 0)
	b.Store(b.Intrinsic("fmuladd", 0, v, b.Splat(2, f.Params[1]), v), p, 0)
	if err := m.Replace(f); err == nil {
		fmt.Print(m)
	}
	// Output:
	// define void @scale(ptr %p, double %x) {
	//   %1 = getelementptr inbounds i8, ptr %p, i64 32
	//   %2 = load <2 x double>, ptr %1, align 8
	//   %3 = insertelement <2 x double> poison, double %x, i64 0
	//   %4 = shufflevector <2 x double> %3, <2 x double> poison, <2 x i32> zeroinitializer
	//   %5 = call <2 x double> @llvm.fmuladd.v2f64(<2 x double> %2, <2 x double> %4, <2 x double> %2)
	//   store <2 x double> %5, ptr %1, align 8
	//   ret void
	// }
	//
	// declare <2 x double> @llvm.fmuladd.v2f64(<2 x double>, <2 x double>, <2 x double>) nounwind
}

// TestBuiltCodeIsValid starts from the installed clang's own output, so it has that version's
// pointers and debug information.
func TestBuiltCodeIsValid(t *testing.T) {
	source := []byte("void *malloc(unsigned long); void *f(float *p, long n) { return malloc(n); }")
	m := parse(t, string(clangtest.Run(t, source, clangtest.Find(t), "-g", "-S", "-emit-llvm", "-xc", "-", "-o-")))
	f := body(t, m, "f")
	b := &ir.Builder{Block: f.Entry(), Loc: f.Entry().Term().Loc}
	p, n, vector := f.Params[0], f.Params[1], ir.VectorOf(4, ir.Double)
	lanes := ir.VectorConst(ir.Int(ir.I64, 0), ir.Int(ir.I64, 8), ir.Int(ir.I64, 16), ir.Int(ir.I64, 24))
	mask := b.ICmp(ir.SLT, lanes, b.Splat(4, n))
	v := b.MaskedLoad(vector, p, 8, mask, ir.FloatConst(vector, 0.1))
	v = b.Gather(vector, b.Offset(0, p, lanes), 8, mask, v)
	b.Scatter(v, b.Offset(0, p, lanes), 8, mask)
	b.MaskedStore(b.Shuffle(v, nil, []int{3, 2, -1, 0}), b.CallNamed("malloc", m.BytePointer(), n), 8, mask)
	product, overflow := b.Checked(ir.OpMul, n, n)
	b.Store(b.Select(overflow, product, b.Atomic("add", p, n)), b.Alloca(ir.I8, 0, "slot"), 1)
	b.Store(b.Reduce("fadd", ir.Reassoc, ir.Zero(ir.Double), v), p, 0)
	b.Prefetch(p, true, 3)
	b.Copy(p, f.NewString("text", "a\"\\\n"), 5)
	b.DeclareScope(ir.SelfNode(ir.SelfNode(ir.MetaString("domain"))))
	helper := f.NewHelper("helper", m.FuncOf(ir.Void, m.BytePointer()))
	ir.NewBuilder(helper.NewBlock("")).Ret()
	b.Call(helper.Global, f.NewVariable("flag", ir.Zero(ir.I32)))
	replace(t, f)
	verify(t, m)
}

// TestFoldAgreesWithLLVM folds every integer operation on awkward values, and has LLVM do the same.
func TestFoldAgreesWithLLVM(t *testing.T) {
	var text strings.Builder
	var folded []string
	add := func(in *ir.Instr) {
		if v := ir.Fold(in); v != nil {
			in.Name = fmt.Sprint("v", len(folded))
			fmt.Fprintf(&text, "%s\nstore volatile %s %s, %[2]s* null\n", in.Text(), in.Typ, in)
			folded = append(folded, fmt.Sprintf("%s %s,", in.Typ, v))
		}
	}
	for _, typ := range []*ir.Type{ir.I1, ir.I8, ir.I64} {
		values := []int64{0, 1, -1, 7, -9, 1<<(typ.Bits-1) - 1, 1 << (typ.Bits - 1)}
		for _, x := range values {
			for _, op := range []ir.Op{ir.OpSExt, ir.OpZExt} {
				add(&ir.Instr{Op: op, Typ: ir.I128, Args: []ir.Value{ir.Int(typ, x)}})
			}
			for _, y := range values {
				args := []ir.Value{ir.Int(typ, x), ir.Int(typ, y)}
				for op := ir.OpAdd; op <= ir.OpXor; op++ {
					add(&ir.Instr{Op: op, Typ: typ, Args: args})
				}
				for _, pred := range []ir.Pred{ir.EQ, ir.NE, ir.SLT, ir.SLE, ir.SGT, ir.SGE, ir.ULT, ir.ULE, ir.UGT, ir.UGE} {
					add(&ir.Instr{Op: ir.OpICmp, Pred: pred, Typ: ir.I1, Args: args})
				}
			}
		}
	}
	module := "define void @f() {\n" + text.String() + "ret void\n}\n"
	output := clangtest.Run(t, []byte(module), clangtest.Tool(t, "opt"), "-passes=instsimplify", "-S")
	stores := strings.Split(string(output), "store volatile ")[1:]
	if len(stores) != len(folded) || len(folded) < 3000 {
		t.Fatalf("%d results for %d folds", len(stores), len(folded))
	}
	for i, store := range stores {
		if !strings.HasPrefix(store, folded[i]) && !strings.Contains(store, " poison,") {
			t.Errorf("%%v%d: folded to %s but LLVM has %s", i, folded[i], store)
		}
	}
}
