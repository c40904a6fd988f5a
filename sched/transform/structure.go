package transform

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/sched/internal/nest"
)

func (e *editor) distribute(a *arguments) {
	loop := a.loop()
	a.end()
	targets, done := e.named(loop), false
	e.eachLoop(targets, func(d int, inside []*nest.Statement) {
		// The parts of the body are what the first dimension that parts anything parts.
		first := e.Len()
		for i := 1; i < len(inside); i++ {
			first = min(first, nest.Parting(inside[i-1], inside[i]))
		}
		done = e.part(d, inside, func(s, t *nest.Statement) bool {
			if e.within != nil {
				return isTarget(targets, s) != isTarget(targets, t)
			}
			return nest.Parting(s, t) == first
		}) > 1 || done
	})
	if !done {
		e.fail("there is nothing to part: no other statement shares the loop %s", loop)
	}
}

func (e *editor) fuse(a *arguments) {
	names := a.names()
	if a.end(); len(names) == 0 {
		a.fail("expected the name of a loop")
	}
	if !slices.ContainsFunc(names, func(name string) bool { return strings.Contains(name, ".") }) {
		for _, loop := range names {
			e.fuseSiblings(e.named(loop))
		}
		return
	}
	var targets []target
	for _, name := range names {
		e.within = nil
		targets = append(targets, e.named(e.unqualify(name))...)
	}
	e.fuseSiblings(targets)
}

// A sibling is a loop with the statements in it.
type sibling struct {
	dim    int
	around int // the dimension of the nearest loop around it, or -1
	inside []*nest.Statement
}

// fuseSiblings merges the targets' loops into the first of those that lie in the same outer loops.
func (e *editor) fuseSiblings(targets []target) {
	var families [][]sibling
	e.eachLoop(targets, func(d int, inside []*nest.Statement) {
		loop := sibling{d, -1, inside}
		for outer := range d {
			if slices.ContainsFunc(inside, func(s *nest.Statement) bool { return s.Names[outer] != "" }) {
				loop.around = outer
			}
		}
		i := slices.IndexFunc(families, func(family []sibling) bool {
			return family[0].around == loop.around && nest.Parting(family[0].inside[0], inside[0]) > loop.around
		})
		if i < 0 {
			i, families = len(families), append(families, nil)
		}
		families[i] = append(families[i], loop)
	})
	done := false
	for _, family := range families {
		slices.SortStableFunc(family, func(a, b sibling) int { return nest.Compare(a.inside[0], b.inside[0]) })
		done = merge(family) || done
	}
	switch e.Pad(); {
	case done:
	case len(families) == 1:
		e.fail("there is only one such loop")
	default:
		e.fail("the loops lie in different outer loops; fuse those first")
	}
}

// merge moves loops to the place of the first, and reports whether there was more than one.
func merge(family []sibling) (merged bool) {
	first := family[0]
	place := slices.Clone(first.inside[0].Pieces[0].Time[first.around+1 : first.dim])
	for position, loop := range family {
		for _, s := range loop.inside {
			for _, p := range s.Pieces {
				merged = merged || position > 0 || !slices.EqualFunc(p.Time[loop.around+1:loop.dim], place, isl.Aff.Equal)
			}
			for range loop.dim - loop.around - 1 {
				s.Remove(loop.around + 1)
			}
			for i, constant := range place {
				s.Insert(loop.around + 1 + i)
				s.Set(loop.around+1+i, func([]isl.Aff) isl.Aff { return constant })
			}
			s.Insert(first.dim + 1)
			s.Place(first.dim+1, position)
		}
	}
	return merged
}

func (e *editor) reorder(a *arguments) {
	names := a.names()
	if a.end(); len(names) < 2 {
		a.fail("expected two names or more")
	}
	if e.scop.Statement(names[0]) == nil && (strings.Contains(names[0], ".") || slices.Contains(e.loopNames(), names[0])) {
		e.permute(e.unqualifyAll(names), false)
		return
	}
	var order []*nest.Statement
	for _, name := range names {
		if slices.Contains(order, e.statement(name)) {
			e.fail("the statement %s is named twice", name)
		}
		order = append(order, e.statement(name))
	}
	e.arrange(order)
}

// arrange swaps the outermost parts of the code that hold the statements, and then does the same
// inside each part that holds several.
func (e *editor) arrange(order []*nest.Statement) {
	if len(order) < 2 {
		return
	}
	d := e.Len()
	for _, s := range order[1:] {
		d = min(d, nest.Parting(order[0], s))
	}
	if d == e.Len() {
		e.Insert(d)
		for position, s := range e.Statements {
			s.Place(d, position)
		}
	}
	var places []isl.Aff
	var parts [][]*nest.Statement
	for _, s := range order {
		place := s.Pieces[0].Time[d]
		if slices.ContainsFunc(s.Pieces, func(p nest.Piece) bool { return !p.Time[d].Equal(place) }) || !place.IsConstant() {
			e.fail("%s has no one place among the others: its instances lie between theirs", s.Name)
		}
		i := slices.IndexFunc(places, place.Equal)
		if i < 0 {
			i, places, parts = len(places), append(places, place), append(parts, nil)
		} else if i != len(places)-1 {
			e.fail("%s and %s share a loop, so nothing outside it can come between them; distribute it first", parts[i][0].Name, s.Name)
		}
		parts[i] = append(parts[i], s)
	}
	sorted := slices.SortedFunc(slices.Values(places), isl.Aff.Compare)
	for _, s := range e.Sharing(order[0], d) {
		s.Set(d, func(time []isl.Aff) isl.Aff {
			if i := slices.IndexFunc(places, time[d].Equal); i >= 0 {
				return sorted[i]
			}
			return time[d]
		})
	}
	for _, part := range parts {
		e.arrange(part)
	}
}

func (e *editor) split(a *arguments) {
	targets := e.named(a.loop())
	e.eachLoop(targets, func(d int, inside []*nest.Statement) {
		named := inside[slices.IndexFunc(inside, func(s *nest.Statement) bool { return isTarget(targets, s) })]
		early := isl.NewSet(isl.SetSpace(isl.AnonymousTuple(d+1)), isl.Dim(d).LT(a.expression(named.Names[:d])))
		e.splitLoop(d, inside, early)
	})
}

func (e *editor) peel(a *arguments) {
	targets, last := e.named(a.loop()), false
	if !a.accept("first") {
		last = a.accept("last")
	}
	count := a.numberOr(1, "count", -maxSize, maxSize)
	if count < 0 {
		last, count = true, -count
	}
	a.end()
	e.eachLoop(targets, func(d int, inside []*nest.Statement) {
		iterations, extreme := e.iterations(d, inside), e.sv.LexMin[isl.Map]
		if last {
			extreme = e.sv.LexMax[isl.Map]
		}
		early := isl.EmptySet(isl.SetSpace(isl.AnonymousTuple(d + 1)))
		for _, end := range e.sv.Functions(extreme(iterations)) {
			below := isl.Dim(d).LT(end.Outputs[0].Plus(int64(count)))
			if last {
				below = isl.Dim(d).LE(end.Outputs[0].Plus(int64(-count)))
			}
			early = e.sv.Union(early, end.Domain.InsertDims(d, 1).Where(below))
		}
		e.splitLoop(d, inside, early)
	})
}

// iterations maps the outer dimensions of the times to the iterations of the loop at d.
func (e *editor) iterations(d int, inside []*nest.Statement) isl.Map {
	times := isl.EmptySet(isl.SetSpace(isl.AnonymousTuple(d + 1)))
	for _, s := range inside {
		times = e.sv.Union(times, e.sv.Apply(s.Domain, s.Map(e.sv, d+1)))
	}
	return e.sv.Coalesce(times).AsMap(isl.AnonymousTuple(d), isl.AnonymousTuple(1))
}

// splitLoop makes two loops of the one at d: first for the early times, then for the others.
func (e *editor) splitLoop(d int, inside []*nest.Statement, early isl.Set) {
	e.Insert(d)
	for _, s := range inside {
		pieces := s.Pieces
		s.Pieces = nil
		for _, p := range pieces {
			first := e.sv.Preimage(early, s.Domain.Space().Out(), append(slices.Clone(p.Time[:d]), p.Time[d+1]))
			s.AddPiece(e.sv, e.sv.Intersect(p.Where, first), p.Time)
			p.Time[d] = isl.Const(1)
			s.AddPiece(e.sv, e.sv.Subtract(p.Where, first), p.Time)
		}
		if len(s.Pieces) == 0 {
			s.Pieces = pieces // a statement without instances
		}
	}
}
