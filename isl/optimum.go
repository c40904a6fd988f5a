package isl

import (
	"iter"

	"github.com/jscop/jscop/isl/internal/num"
	"github.com/jscop/jscop/isl/internal/poly"
)

// LexMin returns the lexicographically least point of a set, or output of a map, for each value
// of the parameters and inputs. It fails with ErrUnbounded if there is no least one.
func (sv *Solver) LexMin[T Relation](a T) T { return lexOptimum(sv, a, false) }

// LexMax is like LexMin, for the greatest.
func (sv *Solver) LexMax[T Relation](a T) T { return lexOptimum(sv, a, true) }

func lexOptimum[T Relation](sv *Solver, a T, greatest bool) T {
	return each(a, func(r relation) relation {
		return sv.store(r.space, sv.engine.Graph(sv.engine.LexOptimum(sv.load(r), r.space.out.Len(), greatest)))
	})
}

// Piece is a function on a domain. Its outputs speak of the domain's dimensions as Dim(i).
type Piece struct {
	Domain  Set
	Outputs []Aff
}

// Functions returns a single-valued map as pieces with disjoint domains. Of any other map it
// returns the LexMin.
func (sv *Solver) Functions(m Map) []Piece {
	space := setSpace(m.space.in, m.space.params)
	var result []Piece
	for _, p := range sv.engine.LexOptimum(sv.load(m.relation), m.OutDims(), false) {
		reader := sv.newRowReader(space, p.Domain)
		outputs := make([]Aff, m.OutDims())
		for i := range outputs {
			outputs[i] = reader.aff(p.Values.Row(i))
		}
		result = append(result, Piece{Set{sv.store(space, sv.engine.Simplify([]*poly.Conj{p.Domain}))}, outputs})
	}
	return result
}

// OptimumKind says whether an Optimum has a value.
type OptimumKind uint8

// The kinds of Optimum.
const (
	Empty     OptimumKind = iota // the set has no point
	Unbounded                    // the objective has no bound
	Finite                       // Value is attained at some point
)

// Optimum is the least or greatest value of an objective.
type Optimum struct {
	Kind  OptimumKind
	Value Int
}

// Min returns the least value of the objective over the points of s and all parameter values.
func (sv *Solver) Min(s Set, objective Aff) Optimum {
	r := s.aligned(mentionedParams(s.space.params, []Constraint{{Aff: objective}}))
	var best Optimum
	for _, c := range sv.load(r) {
		mark := sv.engine.Mark()
		b := sv.engine.Extend(c)
		value, nonEmpty, bounded := b.Minimum(sv.rowOf(b, &r.space, 0, objective))
		sv.engine.Release(mark)
		if nonEmpty && !bounded {
			return Optimum{Kind: Unbounded}
		}
		if least := sv.integer(value); nonEmpty && (best.Kind == Empty || least.Cmp(best.Value) < 0) {
			best = Optimum{Finite, least}
		}
	}
	return best
}

// Max returns the greatest value of the objective over the points of s and all parameter values.
func (sv *Solver) Max(s Set, objective Aff) Optimum {
	o := sv.Min(s, objective.Neg())
	return Optimum{o.Kind, o.Value.Neg()}
}

// Point is a point of a set, with the parameter values for which it is one.
type Point struct {
	space  Space
	Params []Int // in the order of Space().Params()
	Coords []Int
}

// Space returns the space of the set that the point came from.
func (p Point) Space() Space { return p.space }

// Value returns the value of a parameter or dimension; it suits Aff.Eval. A variable that the
// space lacks is 0.
func (p Point) Value(v Var) Int {
	i, ok := p.space.indexOf(v, 0)
	switch {
	case !ok:
		return Int{}
	case i < len(p.Params):
		return p.Params[i]
	}
	return p.Coords[i-len(p.Params)]
}

// Set returns the set that holds p alone, for its parameter values only.
func (p Point) Set() Set {
	sv := plainSolver()
	defer sv.close()
	values := sv.engine.Scratch(p.space.vars())[:0]
	for _, list := range [][]Int{p.Params, p.Coords} {
		for _, n := range list {
			values = append(values, sv.number(n))
		}
	}
	return Set{sv.store(p.space, []*poly.Conj{poly.Singleton(values)})}
}

func (sv *Solver) point(space Space, values num.Row) Point {
	all, params := sv.integers(values), len(space.params)
	return Point{space, all[:params:params], all[params:]}
}

// Sample returns some point of s, or false if s is empty.
func (sv *Solver) Sample(s Set) (Point, bool) {
	values, ok := sv.engine.Sample(sv.load(s.relation))
	if !ok {
		return Point{}, false
	}
	return sv.point(s.space, values), true
}

// Points yields each point of s once, for each value of the parameters; FixParams chooses one.
// The points of a disjunct come in lexicographic order. It fails with ErrUnbounded if there are
// infinitely many. The sequence must be used before Solve returns.
func (sv *Solver) Points(s Set) iter.Seq[Point] {
	return func(yield func(Point) bool) {
		sv.engine.Scan(sv.load(s.relation), func(values num.Row) bool { return yield(sv.point(s.space, values)) })
	}
}

// Count returns the number of points that Points would yield, without visiting each.
func (sv *Solver) Count(s Set) Int { return sv.integer(sv.engine.Count(sv.load(s.relation))) }
