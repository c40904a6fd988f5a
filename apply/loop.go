package apply

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// maxShortTrips bounds a loop that LLVM should not unroll or vectorize, since that would only add code.
const maxShortTrips = 32

func (e *emitter) node(node ast.Node, s scope) {
	switch n := node.(type) {
	case *ast.Block:
		e.block(n.Nodes, s)
	case *ast.Call:
		e.block([]ast.Node{n}, s)
	case *ast.If:
		e.conditional(n, s)
	case *ast.For:
		e.loop(n, s)
	}
}

// block emits nodes in order. Neighbouring calls share their loads.
func (e *emitter) block(nodes []ast.Node, s scope) {
	var calls []instance
	for _, node := range nodes {
		if call, ok := node.(*ast.Call); ok {
			calls = e.appendInstance(calls, instance{call: call, scope: s})
			continue
		}
		e.run(calls, kept{})
		calls = nil
		e.node(node, s)
	}
	e.run(calls, kept{})
}

func (e *emitter) conditional(n *ast.If, s scope) {
	cond := e.condition(n.Cond, s)
	if !cond.Type().IsVector() {
		var otherwise func()
		if n.Else != nil {
			otherwise = func() { e.node(n.Else, s) }
		}
		e.branch(cond, func() { e.node(n.Then, s) }, otherwise)
		return
	}
	masked := func(body ast.Node, lanes ir.Value) {
		inner := s
		inner.mask = e.both(s.mask, lanes)
		e.branch(e.anyLane(inner.mask), func() { e.node(body, inner) }, nil)
	}
	masked(n.Then, cond)
	if n.Else != nil {
		masked(n.Else, e.b().Not(cond))
	}
}

func (e *emitter) loop(loop *ast.For, s scope) {
	if loop.Parallel && s.width == 0 {
		serial := *loop
		serial.Parallel = false
		lower, upper := e.limits(loop, s)
		e.frame.Parallel(lower, upper, loop.Step, e.buffersInside(loop), e.work(loop, s), func(lower, upper ir.Value) {
			e.iterate(&serial, s, lower, upper, func(s scope) { e.node(loop.Body, s) })
		})
		return
	}
	if e.kernel(loop, s) {
		return
	}
	lower, upper := e.limits(loop, s)
	e.iterate(loop, s, lower, upper, func(s scope) { e.node(loop.Body, s) })
}

// buffersInside names the pack buffers that are filled inside a loop.
func (e *emitter) buffersInside(loop *ast.For) []string {
	var names []string
	for call := range calls(loop) {
		for _, access := range call.Statement.Accesses {
			if access.IsWrite() && e.isPackBuffer(access.Array()) && !slices.Contains(names, access.Array()) {
				names = append(names, access.Array())
			}
		}
	}
	return names
}

func (e *emitter) isPackBuffer(array string) bool {
	return slices.ContainsFunc(e.buffers, func(m jscop.Mark) bool {
		return m.Kind == jscop.Pack && m.Layout.Space().Out().Name() == array
	})
}

// iterate emits a loop from lower to upper as its marks say.
func (e *emitter) iterate(loop *ast.For, s scope, lower, upper ir.Value, body func(scope)) {
	e.iterateCopies(loop, s, lower, upper, false, stepper{step: func(copies []scope, _ windows) {
		for _, inner := range copies {
			body(inner)
		}
	}})
}

// A stepper emits the body of a loop, once for each version of the loop.
type stepper struct {
	// open may be nil. It runs in front of a loop over whole vectors, with the scope of the first.
	open func(scope) windows
	// step gets the scopes that make one step.
	step func([]scope, windows)
	// wholeSteps leaves out what remains of an unrolled loop.
	wholeSteps bool
}

func (e *emitter) iterateCopies(loop *ast.For, s scope, lower, upper ir.Value, finished bool, st stepper) {
	body := func(scopes []scope) { st.step(scopes, nil) }
	width, factor := e.width(loop, s), 1
	if !s.rolled {
		factor = max(loop.Unroll, 1)
	}
	counter := isl.Dim(loop.Dim)
	steps := func(width, factor int) {
		stride := int64(max(width, 1)*factor) * loop.Step
		last := e.b().Sub(ir.NSW, upper, i64(stride-loop.Step))
		var open windows
		if st.open != nil && width > 0 && factor == 1 {
			e.counters[loop.Dim] = lower
			e.branch(e.b().ICmp(ir.SLE, lower, last), func() { open = st.open(laneScope(loop, s, counter, width)) }, nil)
		}
		e.counted(loop, lower, last, stride, true, func() {
			copies := make([]scope, factor)
			for i := range copies {
				first := counter.Plus(int64(i*max(width, 1)) * loop.Step)
				copies[i] = e.enterLanes(loop, s, first, width)
			}
			st.step(copies, open)
		})
		lower = e.afterSteps(lower, upper, stride, loop.Step)
	}
	if factor > 1 {
		if steps(width, factor); st.wholeSteps {
			return
		}
	}
	if width > 0 {
		// Whole vectors are not worth a loop of their own if there can be only one or two.
		masked := e.masks(loop)
		short := masked && e.isShort(loop, 2*width) || s.rolled && e.isShort(loop, width)
		switch {
		case !masked && factor == 1 && e.mayOverlap(loop, width):
			lower = e.overlappingSteps(loop, s, lower, upper, width, body)
		case !short:
			steps(width, 1)
		}
		if masked {
			e.maskedSteps(loop, s, lower, upper, width, short, body)
			return
		}
	}
	finished = finished || width > 0 || factor > 1 || e.isShort(loop, maxShortTrips)
	e.counted(loop, lower, upper, loop.Step, finished, func() { body([]scope{s.with(loop.Dim, counter)}) })
}

// afterSteps is where a loop stands after all the whole strides that fit.
func (e *emitter) afterSteps(lower, upper ir.Value, stride, step int64) ir.Value {
	b := e.b()
	length := e.extreme("smax", b.Add(ir.NSW, b.Sub(ir.NSW, upper, lower), i64(step)), i64(0))
	return b.Add(ir.NSW, lower, b.Mul(ir.NSW, e.floorDivide(length, stride), i64(stride)))
}

// counted emits a loop over the counter of a For. LLVM is told to leave a finished loop as it is.
func (e *emitter) counted(loop *ast.For, lower, upper ir.Value, stride int64, finished bool, body func()) {
	b := e.b()
	e.branch(b.ICmp(ir.SLE, lower, upper), func() {
		name := cmp.Or(loop.Name, "c")
		before, header := b.Block, b.NewBlock("jscop.loop."+name)
		b.Br(header)
		b.Block = header
		counter := b.Phi(ir.I64, name)
		counter.AddIncoming(lower, before)
		e.counters[loop.Dim] = counter
		body()
		next := b.Add(ir.NSW, counter, i64(stride))
		counter.AddIncoming(next, b.Block)
		after := b.NewBlock("jscop.after." + name)
		latch := b.CondBr(b.ICmp(ir.SLE, next, upper), header, after)
		if finished {
			latch.Attach("llvm.loop", ir.SelfNode(
				ir.Property("llvm.loop.isvectorized", ir.Int(ir.I32, 1)), ir.Property("llvm.loop.unroll.disable")))
		} else if hints := e.hints(loop); hints != nil {
			latch.Attach("llvm.loop", ir.SelfNode(hints...))
		}
		b.Block = after
	}, nil)
}
