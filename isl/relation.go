package isl

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/poly"
)

// relation is what sets and maps share: a union of conjunctions over the variables of a space.
type relation struct {
	space Space
	conjs []*poly.Conj // in portable form
}

// Set is a set of integer tuples of one space, which may depend on parameters. A condition on
// parameters alone is a Set of a ParamSpace. The zero value is "no set".
type Set struct{ relation }

// Map is a relation between the integer tuples of two spaces, which may depend on parameters. It
// need not be a function. The zero value is "no map".
type Map struct{ relation }

// NewSet returns the points of a space that satisfy all constraints. Parameters that only the
// constraints mention are added to the space.
func NewSet(space Space, constraints ...Constraint) Set {
	return EmptySet(space).universe().Where(constraints...)
}

// EmptySet returns the set without points.
func EmptySet(space Space) Set {
	require(space.IsSet() || space.IsParams(), "NewSet", "not the space of a set", space, Space{})
	return Set{relation{space: space}}
}

// NewMap returns the pairs that satisfy all constraints, in which inputs are In(i) and outputs
// are Dim(i). Parameters that only the constraints mention are added to the space.
func NewMap(space Space, constraints ...Constraint) Map {
	sv := plainSolver()
	defer sv.close()
	return Map{sv.newRelation(EmptyMap(space).space, conjunction{constraints: constraints})}
}

// EmptyMap returns the map without pairs.
func EmptyMap(space Space) Map {
	require(space.IsMap(), "NewMap", "not the space of a map", space, Space{})
	return Map{relation{space: space}}
}

// MapOf returns the graph of a function, whose outputs speak of the inputs as Dim(i).
func MapOf(in, out Tuple, outputs ...Aff) Map {
	space := mapSpace(in, out, nil)
	require(len(outputs) == out.Len(), "MapOf", "each output needs one expression", space, Space{})
	constraints := make([]Constraint, len(outputs))
	for i, output := range outputs {
		constraints[i] = Dim(i).EQ(output.Substitute(func(v Var) (Aff, bool) {
			if v.Kind != KindDim {
				return Aff{}, false
			}
			return In(v.Index), true
		}))
	}
	return NewMap(space, constraints...)
}

func (s Set) universe() Set { return Set{universe(s.space)} }

func universe(space Space) relation {
	return relation{space, []*poly.Conj{poly.Universe(space.vars())}}
}

// Space returns the parameters and tuples.
func (r relation) Space() Space { return r.space }

// IsZero reports whether this is the zero value, which has no space.
func (r relation) IsZero() bool { return r.space.kind == noSpace }

// IsPlainEmpty reports whether there is no disjunct. It is exact for the results of Intersect,
// Subtract, ApplyRange and Coalesce; for other values, ask Solver.IsEmpty.
func (r relation) IsPlainEmpty() bool { return len(r.conjs) == 0 }

// IsPlainUniverse reports whether some disjunct has no constraint.
func (r relation) IsPlainUniverse() bool {
	return slices.ContainsFunc(r.conjs, (*poly.Conj).IsUniverse)
}

// NumDisjuncts returns the number of conjunctions in the union.
func (r relation) NumDisjuncts() int { return len(r.conjs) }

// Dims returns the number of dimensions.
func (s Set) Dims() int { return s.space.out.Len() }

// InDims returns the number of input dimensions.
func (m Map) InDims() int { return m.space.in.Len() }

// OutDims returns the number of output dimensions.
func (m Map) OutDims() int { return m.space.out.Len() }

// Where returns the points of s that satisfy all constraints.
func (s Set) Where(constraints ...Constraint) Set { return Set{s.where(constraints)} }

// Where returns the pairs of m that satisfy all constraints.
func (m Map) Where(constraints ...Constraint) Map { return Map{m.where(constraints)} }

// Disjuncts returns conjunctions whose union is s. They may overlap.
func (s Set) Disjuncts() []Set { return disjuncts[Set](s.relation) }

// Disjuncts returns conjunctions whose union is m. They may overlap.
func (m Map) Disjuncts() []Map { return disjuncts[Map](m.relation) }

func disjuncts[T Set | Map](r relation) []T {
	result := make([]T, len(r.conjs))
	for i := range result {
		result[i] = T(Set{relation{r.space, r.conjs[i : i+1 : i+1]}})
	}
	return result
}

// retyped returns r in another space with as many variables.
func (r relation) retyped(op string, space Space) relation {
	require(space.vars() == r.space.vars(), op, "the numbers of dimensions differ", r.space, space)
	return relation{space, r.conjs}
}

// WithTuple returns s with its tuple replaced by one of the same length.
func (s Set) WithTuple(t Tuple) Set { return Set{s.retyped("WithTuple", setSpace(t, s.space.params))} }

// WithIn returns m with its input tuple replaced by one of the same length.
func (m Map) WithIn(t Tuple) Map {
	return Map{m.retyped("WithIn", mapSpace(t, m.space.out, m.space.params))}
}

// WithOut returns m with its output tuple replaced by one of the same length.
func (m Map) WithOut(t Tuple) Map {
	return Map{m.retyped("WithOut", mapSpace(m.space.in, t, m.space.params))}
}

// Wrap returns the pairs of m as a set of nested tuples.
func (m Map) Wrap() Set {
	return Set{relation{setSpace(Nest("", m.space.in, m.space.out), m.space.params), m.conjs}}
}

// Unwrap returns a set of nested tuples as a map.
func (s Set) Unwrap() Map {
	in, out, ok := s.space.out.Nested()
	require(ok, "Unwrap", "the tuple is not nested", s.space, Space{})
	return s.AsMap(in, out)
}

// Flatten returns the pairs of m as a set whose dimensions are the inputs and then the outputs.
func (m Map) Flatten() Set {
	return Set{relation{setSpace(concat(m.space.in, m.space.out), m.space.params), m.conjs}}
}

// AsMap returns s as a map from its first dimensions to the others. It undoes Flatten.
func (s Set) AsMap(in, out Tuple) Map {
	return Map{s.retyped("AsMap", mapSpace(in, out, s.space.params))}
}

// Reverse returns m with inputs and outputs exchanged.
func (m Map) Reverse() Map {
	return Map{m.moved(mapSpace(m.space.out, m.space.in, m.space.params), run{m.OutDims(), m.InDims()}, run{0, m.OutDims()})}
}

// InsertDims returns s with n free dimensions before dimension at. The tuple becomes flat and
// loses its name.
func (s Set) InsertDims(at, n int) Set {
	require(0 <= at && at <= s.Dims() && n >= 0, "InsertDims", "no such dimension", s.space, Space{})
	t := NewTuple("", slices.Insert(s.space.out.DimNames(), at, make([]string, n)...)...)
	return Set{s.moved(setSpace(t, s.space.params), run{0, at}, run{at + n, s.Dims() - at})}
}

// WithParams returns s with the named parameters first, in that order, and then its others.
func (s Set) WithParams(names []string) Set {
	return Set{s.aligned(mergeParams(distinct(names), s.space.params))}
}

// WithParams returns m with the named parameters first, in that order, and then its others.
func (m Map) WithParams(names []string) Map {
	return Map{m.aligned(mergeParams(distinct(names), m.space.params))}
}

// PlainEqual reports whether two sets have the same constraints. Equal sets may fail this test.
func (s Set) PlainEqual(t Set) bool { return s.plainEqual(t.relation) }

// PlainEqual reports whether two maps have the same constraints. Equal maps may fail this test.
func (m Map) PlainEqual(n Map) bool { return m.plainEqual(n.relation) }

func (r relation) plainEqual(s relation) bool {
	if len(r.conjs) != len(s.conjs) || !r.space.Equal(s.space) {
		return false
	}
	if slices.Equal(r.conjs, s.conjs) && slices.Equal(r.space.params, s.space.params) {
		return true
	}
	sv := plainSolver()
	defer sv.close()
	params := mergeParams(r.space.params, s.space.params)
	return sv.engine.PlainEqual(sv.load(r.aligned(params)), sv.load(s.aligned(params)))
}

// Involves reports whether some constraint mentions the lone variable v.
func (r relation) Involves(v Aff) bool {
	variable, _ := v.AsVar()
	index, ok := r.space.indexOf(variable, 0)
	return ok && slices.ContainsFunc(r.conjs, func(c *poly.Conj) bool { return c.Involves(index) })
}

// A run sends count consecutive dimensions to the position at, counted after the parameters.
type run struct{ at, count int }

// placement appends to places where each variable of s goes: parameters by name among params,
// and dimensions as the runs say.
func (s Space) placement(places []int, params []string, runs ...run) []int {
	for i, name := range s.params {
		if i >= len(params) || params[i] != name {
			i = slices.Index(params, name)
		}
		places = append(places, i)
	}
	for _, r := range runs {
		for i := range r.count {
			places = append(places, len(params)+r.at+i)
		}
	}
	return places
}

// moved returns r in a space that has all of its variables, and perhaps others.
func (r relation) moved(space Space, runs ...run) relation {
	var buffer [32]int
	return relation{space, poly.Move(r.conjs, space.vars(), r.space.placement(buffer[:0], space.params, runs...))}
}

// aligned returns r with the given parameters, which include its own.
func (r relation) aligned(params []string) relation {
	if slices.Equal(r.space.params, params) {
		return r
	}
	return r.moved(r.space.withParams(params), r.whole(0))
}

// whole is the run that sends all dimensions of r to the position at.
func (r relation) whole(at int) run { return run{at, r.space.in.Len() + r.space.out.Len()} }

// load returns the conjunctions of r in the form that the engine computes with.
func (sv *Solver) load(r relation) []*poly.Conj {
	require(!r.IsZero(), "isl", "the zero Set or Map is no operand", r.space, Space{})
	return sv.engine.Import(r.conjs)
}

// store undoes load.
func (sv *Solver) store(space Space, conjs []*poly.Conj) relation {
	// Each product can double a space, and the next would allocate its square before any charge.
	if size := int64(space.in.size() + space.out.size()); size > 2*maxVariables {
		sv.Charge(8 * size * size)
	}
	return relation{space, sv.engine.Export(conjs)}
}
