package ir_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jscop/jscop/ir"
)

func randomGraph(r *rand.Rand) string {
	n := 2 + r.IntN(9)
	var text strings.Builder
	text.WriteString("define void @f(i1 %c) {\n")
	for i := range n {
		target := func() int {
			if i+1 < n && r.IntN(4) > 0 {
				return i + 1 + r.IntN(n-i-1)
			}
			return 1 + r.IntN(n-1)
		}
		switch kind := r.IntN(8); {
		case kind == 0 || i == n-1:
			fmt.Fprintf(&text, "b%d:\n  ret void\n", i)
		case kind < 3:
			fmt.Fprintf(&text, "b%d:\n  br label %%b%d\n", i, target())
		default:
			fmt.Fprintf(&text, "b%d:\n  br i1 %%c, label %%b%d, label %%b%d\n", i, target(), target())
		}
	}
	return text.String() + "}\n"
}

// reach returns the blocks that paths from the starts reach without entering avoid.
func reach(avoid *ir.Block, starts ...*ir.Block) []*ir.Block {
	var seen []*ir.Block
	for work := slices.Clone(starts); len(work) > 0; work = work[1:] {
		if b := work[0]; b != avoid && !slices.Contains(seen, b) {
			seen, work = append(seen, b), append(work, b.Succs()...)
		}
	}
	return seen
}

func TestAnalysesMatchTheirDefinitions(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	returns := func(b *ir.Block) bool { return b.Term().Op == ir.OpRet }
	for range 2000 {
		text := randomGraph(r)
		f := body(t, parse(t, text), "f")
		g, cyclic := ir.NewCFG(f), false
		for _, a := range g.Order {
			cyclic = cyclic || slices.Contains(reach(nil, a.Succs()...), a)
			latches := slices.DeleteFunc(slices.Clone(g.Preds(a)), func(p *ir.Block) bool { return !g.Dominates(a, p) })
			for _, b := range g.Order {
				dominates := !slices.Contains(reach(a, f.Entry()), b)
				post := a == b || slices.ContainsFunc(reach(nil, b), returns) && !slices.ContainsFunc(reach(a, b), returns)
				inLoop := len(latches) > 0 && (a == b || slices.ContainsFunc(reach(a, b), func(c *ir.Block) bool { return slices.Contains(latches, c) }))
				found := slices.ContainsFunc(g.Loops(), func(l *ir.Loop) bool { return l.Header == a && l.Contains(b) && slices.Contains(l.Blocks, b) })
				if g.Dominates(a, b) != dominates || g.PostDominates(a, b) != post || found != inLoop {
					t.Fatalf("%s and %s: want dominates %v, post-dominates %v, in its loop %v\n%s", a, b, dominates, post, inLoop, text)
				}
			}
		}
		if f.MayLoop() != cyclic || cyclic != (len(g.Loops())+len(g.Irreducible()) > 0) {
			t.Fatalf("want a cycle: %v\n%s", cyclic, text)
		}
	}
}

func TestCheckFindsFaults(t *testing.T) {
	for want, damage := range map[string]func(loop *ir.Block){
		"may not be defined yet":       func(b *ir.Block) { b.Instrs[2], b.Instrs[3] = b.Instrs[3], b.Instrs[2] },
		"not in the function":          func(b *ir.Block) { b.Remove(func(in *ir.Instr) bool { return in.Op == ir.OpLoad }) },
		"operands of the wrong type":   func(b *ir.Block) { b.Instrs[5].Args[1] = ir.Int(ir.I32, 1) },
		"one value for each edge":      func(b *ir.Block) { b.Instrs[0].AddIncoming(ir.Zero(ir.I64), b) },
		"has no terminator":            func(b *ir.Block) { b.Func.NewBlock("open") },
		"another function's parameter": func(b *ir.Block) { b.Instrs[2].Args[0] = &ir.Param{Typ: ir.Ptr} },
	} {
		text := read(t, samples[0])
		m := parse(t, text)
		f := body(t, m, "sum")
		damage(f.Blocks[1])
		if err := m.Replace(f); err == nil || !strings.Contains(err.Error(), want) || m.String() != text {
			t.Errorf("got %v, want %s and an unchanged module", err, want)
		}
	}
}
