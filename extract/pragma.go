package extract

// Pragmas reach us as properties in a loop's metadata, and are of two kinds. One that dictates the
// loop's form (a width, a count, "do not") keeps the loop out of every SCoP, so that LLVM does as it
// says. One that is only a hint ("vectorize this") leaves the choice to the optimizer, and goes to
// the new loops that stand for the old one: see [Region.Hints].

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/ir"
)

// The loop properties, less their prefix.
var (
	orders = strings.Fields(`unroll.count unroll.enable unroll.full unroll_and_jam.count unroll_and_jam.enable
		unroll_and_jam.disable vectorize.width vectorize.disable vectorize.followup_all interleave.count
		distribute.disable distribute.followup_all`)
	// A switch is a hint if it is on, and an order if it is off.
	switches = []string{"vectorize.enable", "distribute.enable"}
	hints    = slices.Concat(switches, strings.Fields(`vectorize.predicate.enable vectorize.scalable.enable
		pipeline.disable pipeline.initiationinterval licm_versioning.disable align`))
)

func property(loop *ir.Loop, name string) *ir.Node { return loop.ID().Property("llvm.loop." + name) }

// loopObstacle returns why a loop's metadata keeps it out of any SCoP, or nil.
func (d *detector) loopObstacle(loop *ir.Loop) *refusal {
	has := func(name string) bool { return property(loop, name) != nil }
	isOff := func(name string) bool {
		return slices.Contains(property(loop, name).Operands(), ir.Metadata(ir.MetaValue{Value: ir.Bool(false)}))
	}
	at := loop.Latches[0].Term()
	switch {
	case has("isvectorized"):
		return &refusal{at, "it has been vectorized already", hintEarlyIR}
	case has("disable_nonforced"):
		return &refusal{at, "its metadata forbids transformations that are not asked for", ""}
	case slices.ContainsFunc(orders, has), slices.ContainsFunc(switches, isOff), d.forbidsUnrolling(loop):
		return &refusal{at, "a pragma says how to compile it", "remove the pragma to leave the choice to jscop"}
	case has("vectorize.enable") && foldsFloats(loop):
		return &refusal{at, "a pragma lets LLVM reorder its floating-point operations", "remove the pragma to leave the choice to jscop"}
	}
	return nil
}

// forbidsUnrolling tells "#pragma nounroll" from the same property as the echo of a command line:
// at -O1, or with -fno-unroll-loops, clang puts it on every loop. The remainder loops of LLVM's
// unroller have it too, but lack the "mustprogress" of a loop from the source.
func (d *detector) forbidsUnrolling(loop *ir.Loop) bool {
	if property(loop, "unroll.disable") == nil || property(loop, "mustprogress") == nil {
		return false
	}
	return d.options.Unrolling || slices.ContainsFunc(d.flow.Loops(), func(other *ir.Loop) bool {
		return property(other, "mustprogress") != nil && !slices.ContainsFunc(other.ID().Operands(), func(operand ir.Metadata) bool {
			p, _ := operand.(*ir.Node)
			return strings.Contains(p.Tag(), "unroll") || strings.Contains(p.Tag(), "vectorize") || strings.Contains(p.Tag(), "followup")
		})
	})
}

// foldsFloats reports whether a loop may carry a floating-point value from trip to trip, in a variable or in one cell.
func foldsFloats(loop *ir.Loop) bool {
	if slices.ContainsFunc(loop.Header.Phis(), func(phi *ir.Instr) bool { return phi.Typ.IsFloat() }) {
		return true
	}
	varying := map[ir.Value]bool{}
	for _, b := range loop.Blocks {
		for _, in := range b.Instrs {
			varying[in] = in.Op == ir.OpPhi || slices.ContainsFunc(in.Args, func(arg ir.Value) bool { return varying[arg] })
			if in.Op == ir.OpStore && in.Args[0].Type().IsFloat() && !varying[in.Address()] {
				return true
			}
		}
	}
	return false
}

// A Hint is what the pragmas of one of the source's loops suggest.
type Hint struct {
	// Loop is the loop's !llvm.loop node. It tells loops apart.
	Loop       *ir.Node
	Properties []ir.Metadata
}

// hintsOf returns the hints for a loop and for those around it, outermost first.
func hintsOf(n *nest) []Hint {
	if n.parent == nil {
		return nil
	}
	var hint Hint
	if n.loop != nil {
		hint.Loop = n.loop.ID()
		for _, name := range hints {
			if p := property(n.loop, name); p != nil {
				hint.Properties = append(hint.Properties, p)
			}
		}
	}
	return append(hintsOf(n.parent), hint)
}
