// Package extract finds the static control parts of a function, and describes each as a [jscop.Scop].
//
// [Function] looks for the longest stretches of code that can be modelled. An attempt goes through
// these steps, and any of them may refuse it:
//
//	domain.go       which iterations reach each block; value.go and condition.go describe what it meets
//	lower.go        what is computed, as a graph; branches on data become predicates, and loops boxes (box.go)
//	shape.go        the dimensions of arrays
//	arms.go         accesses under predicates lose them where they can
//	reload.go       values that are also in memory are read from there
//	scalar.go       the others are recomputed, or kept in scalars
//	assume.go       what the parameters must satisfy for all this to be true
//	statement.go    the Scop; guard.go plans the code that checks the assumptions
//
// A refused stretch is tried in parts, and then inside its loops.
package extract

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/extract/canon"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// attemptShare is the part of a function's budget, as a divisor, that one attempt may use.
const attemptShare = 8

// maxInstructions is the size of the largest span that is attempted.
const maxInstructions = 20_000

type detector struct {
	sv       *isl.Solver
	options  Options
	module   *ir.Module
	layout   *ir.Layout
	function *ir.Function
	target   jscop.Target
	flow     *flow
	given    *GivenRegion // if the region at hand was chosen for us

	users      map[ir.Value][]*ir.Instr
	stems      map[string]bool
	debugNames map[ir.Value]string

	found    []found
	claimed  map[*ir.Instr]bool // the instructions of the regions found so far
	covered  map[*ir.Block]bool // and their blocks, but for the entries
	refusals map[*ir.Loop]*refusal
}

type found struct {
	*Region
	span
}

// Function finds the SCoPs in a canonical copy of f.
func Function(f *ir.Function, o Options) *Result {
	f, _ = f.Clone()
	cmp.Or(o.Canonicalizer, new(canon.Canonicalizer)).Function(f)
	return Canonical(f, o)
}

// Canonical is [Function] for a function that is canonical already. It splits blocks and adds phis
// in f itself.
func Canonical(f *ir.Function, o Options) *Result {
	d := newDetector(f, o)
	var err error
	switch {
	case len(d.flow.Loops()) == 0:
	case d.layout.Bits(d.module.BytePointer()) != 64:
		err = &refusal{reason: "only targets with 64-bit pointers are supported"}
	default:
		d.prepare()
		err = isl.Solve(o.Budget, func(sv *isl.Solver) error {
			d.sv = sv
			d.search(d.flow.levels[nil])
			return nil
		})
	}
	result := &Result{Function: f, Rejections: d.rejections(err)}
	result.Regions = d.isolateRegions()
	return result
}

func newDetector(f *ir.Function, o Options) *detector {
	d := &detector{
		options: o, module: f.Module, layout: f.Module.Layout, function: f, target: o.Target, flow: newFlow(f),
		claimed: map[*ir.Instr]bool{}, covered: map[*ir.Block]bool{}, refusals: map[*ir.Loop]*refusal{},
	}
	if d.target == (jscop.Target{}) {
		cpu, _ := f.Attrs.Value("target-cpu")
		features, _ := f.Attrs.Value("target-features")
		d.target = jscop.TargetOf(f.Module.Triple, cpu, features)
	}
	return d
}

func (d *detector) prepare() {
	d.users, d.stems, d.debugNames = d.function.Users(), stemsOf(d.function), d.function.SourceNames()
}

// search finds the regions of a level from first to last, and goes into the loops that are left.
func (d *detector) search(l *level) {
	for _, node := range l.nodes {
		if loop := d.flow.inner(l, node); loop != nil && !d.covered[node] {
			d.search(d.flow.levels[loop])
		} else if loop == nil && (!d.covered[node] || d.isExit(node)) {
			d.grow(l, node)
		}
	}
}

func (d *detector) isExit(b *ir.Block) bool {
	return slices.ContainsFunc(d.found, func(f found) bool { return f.exit() == b })
}

// grow finds the longest region that starts at the end of a block, if it has a loop right there.
func (d *detector) grow(l *level, entry *ir.Block) {
	if l.next[entry] == nil || len(l.succs[entry]) == 1 && d.flow.inner(l, l.next[entry]) == nil {
		return
	}
	var segments []span
	for at, size := entry, 0; ; at = segments[len(segments)-1].exit() {
		s, ok := d.flow.segment(l, at)
		if !ok || segments == nil && len(d.flow.outerLoops(s)) == 0 || d.dispatches(s) {
			break
		}
		if r := d.firstObstacle(s, segments != nil, &size); r != nil {
			if segments == nil && (r.at == nil || d.flow.LoopOf(r.at.Block) != l.loop) {
				d.blameLoops(s, r)
			}
			break
		}
		segments = append(segments, s)
	}
	for {
		for len(segments) > 0 && len(d.flow.outerLoops(segments[len(segments)-1])) == 0 {
			segments = segments[:len(segments)-1]
		}
		if len(segments) == 0 {
			return
		}
		whole := chain(segments)
		if loops := d.flow.outerLoops(whole); len(loops) == 1 && len(l.succs[entry]) > 1 && !isRotated(loops[0]) {
			return // a branch around one loop is better left outside
		}
		r := d.attempt(whole)
		if r == nil {
			return
		}
		if len(segments) == 1 {
			d.blameLoops(whole, r)
		}
		segments = segments[:d.shorter(segments, r)]
	}
}

// dispatches reports whether a segment chooses among three loops or more, as a switch does. They have
// nothing to gain from each other. Around rotated loops, such branches may be an optimizer's.
func (d *detector) dispatches(s span) bool {
	loops := d.flow.outerLoops(s)
	alternatives := slices.DeleteFunc(slices.Clone(loops), func(loop *ir.Loop) bool {
		return slices.ContainsFunc(loops, func(other *ir.Loop) bool { return other != loop && d.flow.Dominates(other.Header, loop.Header) })
	})
	return len(alternatives) > 2 && !slices.ContainsFunc(loops, isRotated)
}

// shorter returns how many segments to try next.
func (d *detector) shorter(segments []span, r *refusal) int {
	if r.at != nil && r.at.Block != nil {
		for i, s := range slices.Backward(segments) {
			if slices.Contains(s.nodes[:len(s.nodes)-1], d.flow.node(s.level, r.at.Block)) {
				return min(max(i, 1), len(segments)-1)
			}
		}
	}
	return len(segments) / 2
}

// firstObstacle looks through a segment, and through the body of its entry if it continues another.
func (d *detector) firstObstacle(s span, continues bool, size *int) *refusal {
	blocks := d.flow.spanBlocks(s)
	for _, b := range blocks {
		instrs := b.Instrs
		switch loop := d.flow.LoopOf(b); {
		case b == s.exit():
			instrs = b.Phis()
		case b == s.entry() && !continues:
			instrs = instrs[len(instrs)-1:]
		case loop != s.level.loop && loop.Header == b:
			if r := d.loopObstacle(loop); r != nil {
				return r
			}
		}
		for _, in := range instrs {
			if r := d.obstacle(in); r != nil {
				return r
			}
		}
		if *size += len(instrs); *size > maxInstructions {
			return &refusal{reason: fmt.Sprintf("it has more than %d instructions", maxInstructions), hint: "split the loop"}
		}
	}
	return nil
}

// blameLoops records why a span failed. Later attempts are smaller, and their reasons more to the point.
func (d *detector) blameLoops(s span, r *refusal) {
	for _, loop := range d.flow.outerLoops(s) {
		d.refusals[loop] = r
	}
}

// attempt models a span, and claims it or returns why not.
func (d *detector) attempt(s span) *refusal {
	var region *Region
	var m *modeler
	steps := cmp.Or(d.options.Budget.Steps, isl.DefaultSteps) / attemptShare
	for coarse, boxes := false, map[*ir.Loop]*box{}; region == nil; {
		m = newModeler(d, s)
		m.coarse, m.boxes = coarse, boxes
		err := d.sv.Try(steps, func() { region = m.model() })
		if request, ok := errors.AsType[boxRequest](err); ok {
			boxes[request.loop] = request.box
		} else if errors.Is(err, errFragmented) {
			coarse = true
		} else if err != nil {
			return refusalOf(err)
		}
	}
	for _, b := range d.flow.spanBlocks(s)[1:] {
		d.covered[b] = true
		if loop := d.flow.LoopOf(b); loop != nil && loop.Header == b {
			region.Loops++
		}
		for _, in := range b.Instrs {
			d.claimed[in] = m.inside(in)
		}
	}
	d.found = append(d.found, found{region, s})
	return nil
}

func refusalOf(err error) *refusal {
	if r, ok := errors.AsType[*refusal](err); ok {
		return r
	}
	if errors.Is(err, isl.ErrBudget) {
		return &refusal{reason: "it is too complex to analyse within the budget", hint: "split the loop, or simplify its conditions"}
	}
	if errors.Is(err, isl.ErrUnbounded) {
		return &refusal{reason: "an index has no bound"}
	}
	panic(err) // a misuse of package isl
}

// rejections explains the loops that are left. If the search was cut short, err says why.
func (d *detector) rejections(err error) []Rejection {
	var all []Rejection
	for _, loop := range d.flow.Loops() {
		if d.covered[loop.Header] {
			continue
		}
		r := d.refusals[loop]
		if r == nil && err != nil {
			r = refusalOf(err)
		} else if r == nil {
			r = d.shapeObstacle(loop)
		}
		all = append(all, Rejection{loop.Header, formatLine(loop.Position()), lineOf(r.at), r.reason, r.hint})
	}
	for _, e := range d.flow.Irreducible() {
		r := irreducible(e.From.Term())
		all = append(all, Rejection{Location: lineOf(r.at), Reason: r.reason, Hint: r.hint})
	}
	return all
}

// shapeObstacle explains a loop that is no segment.
func (d *detector) shapeObstacle(loop *ir.Loop) *refusal {
	for _, b := range loop.Blocks {
		for _, in := range b.Instrs {
			if r := d.obstacle(in); r != nil {
				return r
			}
		}
	}
	exits := loop.Exits()
	if len(exits) == 0 {
		return &refusal{reason: "it never ends"}
	}
	return &refusal{exits[len(exits)-1].From.Term(), "it is left for several places, by a return or a goto", "leave it at one place"}
}
