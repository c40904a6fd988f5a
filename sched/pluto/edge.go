package pluto

// A distance must be non-negative on every pair of instances of an edge. By Farkas' lemma that is
// so exactly if it is non-negative on the generators of the edge's polyhedron: its vertices and
// its rays. Each generator is therefore one linear constraint on the unknown row. The generators
// also measure a row: its distances are bounded if they are 0 on every ray, and then the largest
// is found at a vertex.

import (
	"errors"
	"slices"

	"github.com/jscop/jscop/isl"
)

// hugeNumber is the size from which a bound is taken for the range of a type, and ignored.
const hugeNumber = 1 << 30

// manyDims is the number of dimensions from which a box has too many vertices to list.
const manyDims = 7

var errHugeCoefficients = errors.New("the dependences have coefficients too large to schedule")

// An edge is a convex part of an Edge.
type edge struct {
	source, sink *statement
	role         Role
	label        string
	pairs        isl.Set // the source's iterators, then the sink's

	whole, steps []generator // computed on demand; see scheduler.generators
}

// A generator is a vertex or a ray, as two vectors that are laid out like forms. Element 0 is the
// denominator of a vertex, and 0 in a ray.
type generator struct{ source, sink []int64 }

func (g generator) isRay() bool { return g.source[0] == 0 }

// distance is scaled by the denominator.
func (g generator) distance(source, sink form) int64 {
	return dot(g.sink, sink) - dot(g.source, source)
}

// edges splits the problem's edges into convex parts.
func (s *scheduler) edges(problem Problem) (edges []*edge) {
	context := s.plainContext(problem.Context)
	const comparisonSteps = 10
	known := map[[2]int][]*edge{}
	for _, given := range problem.Dependences {
		ends := [2]int{given.Source, given.Sink}
		e := edge{source: s.statements[given.Source], sink: s.statements[given.Sink], role: given.Only, label: given.Label}
		if e.role == 0 {
			e.role = Validity | Proximity | Coincidence
		}
		conditions := slices.Clip(context)
		if problem.Outer != nil {
			for r, outer := range problem.Outer[given.Source] {
				conditions = append(conditions, e.sameTime(outer, problem.Outer[given.Sink][r]))
			}
		}
		for _, pairs := range given.Relation.Flatten().Where(conditions...).Disjuncts() {
			s.sv.Charge(comparisonSteps * int64(1+len(known[ends])))
			if i := slices.IndexFunc(known[ends], func(twin *edge) bool { return twin.pairs.PlainEqual(pairs) }); i >= 0 {
				known[ends][i].role |= e.role
			} else if !s.sv.IsEmpty(pairs) {
				e.pairs = pairs
				edges = append(edges, new(e))
				known[ends] = append(known[ends], edges[len(edges)-1])
			}
		}
	}
	return edges
}

// plainContext returns the constraints of a context that can matter to a schedule.
func (s *scheduler) plainContext(context isl.Set) []isl.Constraint {
	if context.IsZero() {
		return nil
	}
	conjunctions := s.sv.Conjunctions(context)
	if len(conjunctions) != 1 {
		return nil
	}
	return slices.DeleteFunc(slices.Clone(conjunctions[0]), func(c isl.Constraint) bool {
		return isHuge(c) || c.Aff.Mentions(func(v isl.Var) bool { return !slices.Contains(s.params, v.Name) })
	})
}

func isHuge(c isl.Constraint) bool { return c.Aff.Constant().Abs().Cmp(isl.NewInt(hugeNumber)) >= 0 }

// sameTime is the condition on the edge's pairs that two expressions, one for each end, agree.
func (e *edge) sameTime(source, sink isl.Aff) isl.Constraint {
	offset := e.source.domain.Dims()
	return source.EQ(sink.Substitute(func(v isl.Var) (isl.Aff, bool) {
		if v.Kind != isl.KindDim {
			return isl.Aff{}, false
		}
		return isl.Dim(offset + v.Index), true
	}))
}

// generators returns those of the edge. If both ends have the same coefficients, only the step
// from source to sink matters, and the set of steps has far fewer generators.
func (s *scheduler) generators(e *edge, sameCoefficients bool) []generator {
	sourceDims, sinkDims := e.source.domain.Dims(), e.sink.domain.Dims()
	if e.source == e.sink || sameCoefficients && sourceDims == sinkDims {
		if e.steps == nil {
			tuple := isl.AnonymousTuple(sourceDims)
			steps := s.sv.Deltas(s.relax(e).AsMap(tuple, tuple))
			steps = s.sv.ProjectOutParams(steps, steps.Space().Params()...)
			e.steps = s.generatorsOf(steps, sourceDims, 0)
		}
		return e.steps
	}
	if e.whole == nil {
		// A parameter that the edge does not mention may have any value, so no row may shift by it.
		e.whole = s.generatorsOf(s.relax(e).WithParams(s.params), sourceDims, sourceDims)
	}
	return e.whole
}

// relax returns a superset of the edge's pairs that has few and small generators.
func (s *scheduler) relax(e *edge) isl.Set {
	conjunctions := s.sv.Conjunctions(s.sv.RemoveDivs(e.pairs))
	if len(conjunctions) != 1 {
		return e.pairs
	}
	constraints := slices.DeleteFunc(slices.Clone(conjunctions[0]), isHuge)
	if dims := e.source.domain.Dims(); e.source != e.sink && min(dims, e.sink.domain.Dims()) >= manyDims {
		// Without its bounds, a loop that both ends share needs one coefficient in both: no great loss.
		for d := range min(dims, e.sink.domain.Dims()) {
			same := isl.Dim(dims + d).Sub(isl.Dim(d))
			if slices.ContainsFunc(constraints, func(c isl.Constraint) bool {
				return c.Equality && (c.Aff.Sub(same).IsConstant() || c.Aff.Add(same).IsConstant())
			}) {
				constraints = slices.DeleteFunc(constraints, func(c isl.Constraint) bool {
					return !c.Equality && (c.Aff.Involves(isl.Dim(d)) || c.Aff.Involves(isl.Dim(dims+d)))
				})
			}
		}
	}
	return isl.NewSet(isl.SetSpace(e.pairs.Space().Out()), constraints...)
}

// generatorsOf reads the generators of a set whose sink iterators start at dimension sinkStart.
func (s *scheduler) generatorsOf(set isl.Set, sourceDims, sinkStart int) []generator {
	params, head := set.Space().Params(), 1+len(s.params)
	read := func(numbers []isl.Int, sign int64) generator {
		g := generator{make([]int64, head+sourceDims), make([]int64, head+set.Dims()-sinkStart)}
		for i, number := range numbers {
			n, fits := number.Int64()
			if !fits || max(n, -n) > hugeNumber<<10 {
				s.sv.Fail(errHugeCoefficients)
			}
			switch d := i - 1 - len(params); {
			case i == 0:
				g.source[0], g.sink[0] = sign*n, sign*n
			case d < 0:
				p := 1 + slices.Index(s.params, params[i-1])
				g.source[p], g.sink[p] = sign*n, sign*n
			case d < sinkStart:
				g.source[head+d] = sign * n
			default:
				g.sink[head+d-sinkStart] = sign * n
			}
		}
		return g
	}
	others, lines := s.sv.FarkasRows(set)
	generators := make([]generator, 0, len(others)+2*len(lines))
	for _, numbers := range others {
		generators = append(generators, read(numbers, 1))
	}
	for _, numbers := range lines {
		generators = append(generators, read(numbers, 1), read(numbers, -1))
	}
	return generators
}

// ends returns a row's forms for the two ends of an edge, and the generators to measure them with.
func (s *scheduler) ends(g group, e *edge, r row) (source, sink form, generators []generator) {
	source, sink = r[g.position[e.source]], r[g.position[e.sink]]
	return source, sink, s.generators(e, e.whole == nil && slices.Equal(source[1:], sink[1:]))
}

// distances returns the signs of the least and the greatest distance that a row gives an edge.
func (s *scheduler) distances(g group, e *edge, r row) (least, greatest int) {
	source, sink, generators := s.ends(g, e, r)
	least, greatest = 1, -1
	for _, generator := range generators {
		distance := generator.distance(source, sink)
		if sign := int(min(max(distance, -1), 1)); !generator.isRay() {
			least, greatest = min(least, sign), max(greatest, sign)
		} else if sign < 0 {
			least = -1
		} else if sign > 0 {
			greatest = 1
		}
	}
	return least, greatest
}

func (s *scheduler) isParallel(g group, r row) bool {
	return !slices.ContainsFunc(g.edges, func(e *edge) bool {
		if e.role&Coincidence == 0 {
			return false
		}
		least, greatest := s.distances(g, e, r)
		return least < 0 || greatest > 0
	})
}

// uncarried returns the band's group with only the pairs whose distance is 0 in every row.
func (s *scheduler) uncarried(b *band) group {
	rest := b.group
	rest.edges = nil
edges:
	for _, e := range b.edges {
		var conditions []isl.Constraint
		for _, r := range b.rows {
			switch least, greatest := s.distances(b.group, e, r); {
			case least > 0 || greatest < 0:
				continue edges
			case least < 0 || greatest > 0:
				source, sink := r[b.position[e.source]], r[b.position[e.sink]]
				conditions = append(conditions, e.sameTime(s.expression(source), s.expression(sink)))
			}
		}
		if conditions != nil {
			e = &edge{source: e.source, sink: e.sink, role: e.role, label: e.label, pairs: e.pairs.Where(conditions...)}
			if s.sv.IsEmpty(e.pairs) {
				continue
			}
		}
		rest.edges = append(rest.edges, e)
	}
	return rest
}
