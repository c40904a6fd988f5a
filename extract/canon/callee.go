package canon

// Inlining serves only to let a loop be modelled, so a callee is worth it only if it dissolves
// completely: once its own callees are inlined, it is small and calls nothing that a SCoP could not
// hold. Callees are prepared bottom-up and remembered.
//
// The search has a fixed depth, which also ends recursion. An outcome that the limit did not touch
// holds for every depth that is at least as great; any other is remembered for its depth alone. So
// the answer never depends on which function asked first.

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
)

const (
	maxCallDepth  = 20
	maxCalleeText = 24 << 10 // bytes of IR that are worth parsing
	maxCalleeSize = 150      // instructions, once simplified
)

type calleeKey struct {
	global *ir.Global
	depth  int // 0 for an outcome that the limit did not touch
}

type callee struct {
	body   *ir.Function // nil if it is not to be inlined; never modified
	loops  bool
	height int // the depth that the search needed; greater than it had if it was cut short
}

func (c *Canonicalizer) callee(g *ir.Global, depth int) *callee {
	if g == nil || g.Kind != ir.Definition || len(g.Source()) > maxCalleeText || !mayInline(g) || c.Keep != nil && c.Keep(g) {
		return &callee{}
	}
	if depth == 0 {
		return &callee{height: 1}
	}
	if known, ok := c.callees.Load(calleeKey{g, 0}); ok && known.(*callee).height <= depth {
		return known.(*callee)
	}
	key := calleeKey{g, depth}
	if known, ok := c.callees.Load(key); ok {
		return known.(*callee)
	}
	result := c.prepareCallee(g, depth)
	if result.height <= depth {
		key.depth = 0
	}
	c.callees.Store(key, result)
	return result
}

func mayInline(g *ir.Global) bool {
	h := g.Header()
	return h.Type.Kind == ir.FuncKind && !h.Type.Variadic && !g.Interposable() &&
		!h.Attrs.Has("noinline", "optnone", "naked", "returns_twice", "strictfp", "presplitcoroutine", "coroutine.presplit",
			"instrument-function-entry", "instrument-function-exit") &&
		all(h.Params, func(p *ir.Param) bool {
			return !p.Attrs.Has("inalloca", "preallocated", "swifterror") && p.Attrs.Has("byval") == (g.Module.ByValue(p) != nil)
		})
}

func (c *Canonicalizer) prepareCallee(g *ir.Global, depth int) *callee {
	result := &callee{height: 1}
	f, err := g.Body()
	if err != nil {
		return result
	}
	prepare(f)
	var sites []site
	failing := failingBlocks(f)
	for in := range f.Instrs() {
		if in.Call == nil || failing[in.Block] || modelled(in) {
			continue
		}
		inner := &callee{}
		if in.Callee() != g {
			inner = c.callee(in.Callee(), depth-1)
		}
		if result.height = max(result.height, inner.height+1); !fits(in, inner) {
			return result
		}
		sites = append(sites, site{in, inner.body})
	}
	if inlineAll(f, sites) {
		simplify(f)
	}
	for in := range f.Instrs() {
		if !movable(in) || computesOnVectors(in) {
			return result
		}
	}
	if f.Size() <= maxCalleeSize {
		result.body, result.loops = f, len(ir.NewCFG(f).Loops()) > 0
	}
	return result
}

// failingBlocks returns the blocks from which the function cannot return: error paths and the
// handling of exceptions.
func failingBlocks(f *ir.Function) map[*ir.Block]bool {
	failing := map[*ir.Block]bool{}
	for _, b := range slices.Backward(ir.NewCFG(f).Order) {
		failing[b] = b.Term().Op != ir.OpRet && all(b.Succs(), func(succ *ir.Block) bool { return failing[succ] })
	}
	return failing
}

// modelled reports whether a call might stand in a SCoP as it is: that of an intrinsic, or of a
// library function on numbers, such as sqrt.
func modelled(call *ir.Instr) bool {
	g := call.Callee()
	number := func(v ir.Value) bool { return v.Type().IsInt() || v.Type().IsFloat() }
	return g != nil && g.Kind == ir.Declaration &&
		(call.Intrinsic() != "" || call.IsPure() || call.Typ.IsFloat() && call.HasAttr("nounwind") && all(call.CallArgs(), number) ||
			g.Name == "abs" || g.Name == "labs" || g.Name == "llabs")
}

// computesOnVectors reports whether an instruction does more with vectors than calling conventions do.
func computesOnVectors(in *ir.Instr) bool {
	return in.Typ.IsVector() && (in.Op.IsBinary() || in.Op == ir.OpShuffle)
}

// movable reports whether an instruction means the same in another function.
func movable(in *ir.Instr) bool {
	switch in.Op {
	case ir.OpUnknown, ir.OpUnknownExit, ir.OpInvoke, ir.OpLandingPad:
		return false
	case ir.OpAlloca:
		return isSlot(in)
	case ir.OpCall:
		name := in.Intrinsic()
		portable := name == "" || in.IsSpeculatable() && !strings.Contains(name, "address") || isLifetime(in) || isTransfer(in) ||
			slices.Contains([]string{"assume", "trap", "ubsantrap", "experimental.noalias.scope.decl", "threadlocal.address"}, name)
		return portable && in.Call.Tail != "musttail" && !in.HasAttr("returns_twice", "noduplicate")
	}
	return true
}

// fits reports whether a prepared callee may replace a call.
func fits(call *ir.Instr, c *callee) bool {
	if c.body == nil || call.Call.Sig != c.body.Header().Type || call.Call.Attrs.Has("noinline") ||
		call.Call.Tail == "musttail" || len(call.Call.Bundles) > 0 {
		return false
	}
	return slices.Equal(environment(call.Block.Func.Attrs), environment(c.body.Attrs))
}

// environment returns the attributes that change what a function's instructions mean or may use.
func environment(attrs ir.Attrs) ir.Attrs {
	return slices.DeleteFunc(slices.Clone(attrs), func(attr string) bool {
		return !slices.ContainsFunc(environmentAttrs, func(part string) bool { return strings.Contains(attr, part) })
	})
}

var environmentAttrs = []string{
	`"target-cpu"`, `"target-features"`, "fp-math", "denormal_", "sanitize_", "strictfp", "null_pointer_is_valid",
	"no-builtin", "aarch64_", "use-soft-float",
}
