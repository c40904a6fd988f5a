package transform

import (
	"slices"

	"github.com/jscop/jscop/internal/suggest"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/internal/nest"
	"github.com/jscop/jscop/sched/storage"
)

func (e *editor) expand(a *arguments) {
	array := a.name("the name of a scalar or an array")
	a.accept("along", "over")
	loops := a.loops(0)
	a.end()
	if e.scop.Array(array) == nil {
		var names []string
		for _, known := range e.scop.Arrays {
			names = append(names, known.Name)
		}
		e.fail("there is no array %q%s", array, suggest.Hint(array, names))
	}
	if e.within != nil {
		e.fail("an array is expanded in all statements or in none")
	}
	leading := func(statement int) []isl.Aff { return e.valuesOf(e.Statements[statement], loops, array) }
	if len(loops) == 0 {
		iterators := make([]isl.Aff, storage.PrivateDepth(e.sv, e.scop, array))
		if len(iterators) == 0 {
			e.fail("values of %s pass between the iterations of every loop around it", array)
		}
		for i := range iterators {
			iterators[i] = isl.Dim(i)
		}
		leading = func(int) []isl.Aff { return iterators }
	}
	expanded, ok := storage.Expand(e.sv, e.scop, array, leading)
	if !ok {
		e.fail("values of %s pass between the iterations of those loops, or the loops have no affine bounds", array)
	}
	var err error
	e.scop = expanded
	if e.Nest, err = nest.Load(e.sv, expanded); err != nil {
		e.fail("%w", err)
	}
	added := expanded.Arrays[len(expanded.Arrays)-1]
	e.note("makes the array %s%v", added.Name, added.Sizes)
}

// valuesOf returns the values of the named loops in a statement that uses an array.
func (e *editor) valuesOf(s *nest.Statement, loops []string, array string) []isl.Aff {
	values := make([]isl.Aff, len(loops))
	if !slices.ContainsFunc(s.Accesses, func(a jscop.Access) bool { return a.Array() == array }) {
		return values
	}
	for i, loop := range loops {
		d := s.Dim(loop)
		if d < 0 {
			e.named(loop)
			e.fail("%s uses %s outside the loop %s", s.Name, array, loop)
		}
		if values[i] = s.Pieces[0].Time[d]; slices.ContainsFunc(s.Pieces, func(p nest.Piece) bool { return !p.Time[d].Equal(values[i]) }) {
			e.fail("the loop %s differs between the pieces of %s's schedule", loop, s.Name)
		}
	}
	return values
}
