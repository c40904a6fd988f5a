package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
)

// A processor follows a few streams through memory by itself, but not the many rows of a tile,
// and not across pages. A prefetch never faults, so its address need not be inside the array.

const cacheLineBits = 512

// The localities that ask llvm.prefetch for a level of the cache.
const firstLevel, secondLevel = 3, 2

// How far ahead to prefetch, in bytes.
const (
	squareAhead = 256
	streamAhead = 1024
)

// prefetchAhead asks for what a cell's row has some bytes further on, in the direction in which the kernel walks it.
func (r *run) prefetchAhead(c cell, bytes int64) {
	if r.along == nil {
		return
	}
	if sign := int64(c.subscripts[len(c.subscripts)-1].Coeff(isl.Dim(r.along.Dim)).Sign()); sign != 0 {
		r.b().Prefetch(r.b().Offset(0, r.address(c), i64(sign*bytes)), false, firstLevel)
	}
}

// prefetchStreams prefetches the rows that a step of a vector loop meets for the first time.
func (r *run) prefetchStreams(instances []instance) {
	if r.along == nil || r.along.Vector == 0 {
		return
	}
	seen := map[string]bool{}
	for _, in := range instances {
		for _, op := range in.call.Statement.Body {
			if !op.TouchesMemory() || !r.locations(in.call)[op.Access].fresh {
				continue
			}
			c, known := r.cellOf(in, op)
			if !known || c.width*op.Type.Bits() < cacheLineBits/2 || r.pitch(c) == 0 || in.scope.mask != nil || seen[rowOf(c).key()] {
				continue
			}
			seen[rowOf(c).key()] = true
			r.prefetchAhead(c.atLane(0), streamAhead)
		}
	}
}

// prefetchNextTile asks for the accumulators of the next kernel in the loop around this one, if they lie in other rows.
func (e *emitter) prefetchNextTile(k kernel, a addresser) {
	if len(k.accumulators) == 0 {
		return
	}
	around := e.enclosing[k.planned[0].call]
	at := slices.IndexFunc(around, isl.Dim(k.loops[0].Dim).Equal)
	if at < 1 {
		return
	}
	outer, _ := around[at-1].AsVar()
	for _, c := range k.accumulators {
		if c.width == 0 || !involves(ast.Bound{c.subscripts[:len(c.subscripts)-1]}, outer.Aff()) {
			continue
		}
		next := c.atLane(c.width - 1).each(func(subscript isl.Aff) isl.Aff {
			return subscript.Substitute(func(v isl.Var) (isl.Aff, bool) { return v.Aff().Plus(1), v.Equal(outer) })
		})
		e.b().Prefetch(a.address(next), false, secondLevel)
	}
}
