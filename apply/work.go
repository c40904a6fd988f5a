package apply

import (
	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
)

// maxWork caps an estimate of work, so that the product of two cannot overflow.
const maxWork = 1 << 30

// work emits an estimate of the instructions that a node executes, which decides whether it is
// worth threads. Each loop counts as its length times the work of its middle iteration.
func (e *emitter) work(node ast.Node, s scope) ir.Value {
	b := e.b()
	capped := func(v ir.Value) ir.Value { return e.extreme("smin", v, i64(maxWork)) }
	switch n := node.(type) {
	case *ast.Call:
		return i64(int64(len(n.Statement.Body)))
	case *ast.If:
		if n.Else == nil {
			return e.work(n.Then, s)
		}
		return e.extreme("smax", e.work(n.Then, s), e.work(n.Else, s))
	case *ast.Block:
		sum := i64(0)
		for _, child := range n.Nodes {
			sum = b.Add(ir.NSW, sum, e.work(child, s))
		}
		return capped(sum)
	case *ast.For:
		lower, upper := e.limits(n, s)
		length := e.extreme("smax", b.Add(ir.NSW, b.Sub(ir.NSW, upper, lower), i64(1)), i64(0))
		e.counters[n.Dim] = b.Add(ir.NSW, lower, e.floorDivide(length, 2))
		stride := n.Step * int64(max(n.Vector, 1))
		trips := e.floorDivide(b.Add(ir.NSW, length, i64(stride-1)), stride)
		return capped(b.Mul(ir.NSW, capped(trips), e.work(n.Body, s)))
	}
	return i64(0)
}
