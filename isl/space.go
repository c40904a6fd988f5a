package isl

import (
	"cmp"
	"slices"
	"strings"
)

// Tuple is a list of dimensions with an optional name, such as S[i, j], or a pair of nested
// tuples, such as [S[i] -> A[j]]. The zero value has no name and no dimensions.
type Tuple struct{ data *tupleData }

type tupleData struct {
	name    string
	length  int
	dims    []string // nil if no dimension has a name
	pairs   int      // the calls of Nest that made it
	in, out Tuple
}

var emptyTuple tupleData

func (t Tuple) get() *tupleData { return cmp.Or(t.data, &emptyTuple) }

// NewTuple returns a tuple with one dimension for each of dims. Any of the names may be empty.
func NewTuple(name string, dims ...string) Tuple {
	return Tuple{&tupleData{name: name, length: len(dims), dims: slices.Clone(dims)}}
}

// AnonymousTuple returns a tuple of n dimensions, without any names.
func AnonymousTuple(n int) Tuple { return Tuple{&tupleData{length: n}} }

// Nest returns the tuple name[in -> out].
func Nest(name string, in, out Tuple) Tuple {
	return Tuple{&tupleData{name: name, length: in.Len() + out.Len(), pairs: 1 + in.get().pairs + out.get().pairs, in: in, out: out}}
}

// Name returns the tuple's name, which may be empty.
func (t Tuple) Name() string { return t.get().name }

// Len returns the number of dimensions, those of nested tuples included.
func (t Tuple) Len() int { return t.get().length }

// size counts the dimensions and the pairs of nested tuples.
func (t Tuple) size() int { return t.Len() + t.get().pairs }

// DimNames returns a new slice with each dimension's name, or "" for those that have none.
func (t Tuple) DimNames() []string { return t.appendDimNames(make([]string, 0, t.Len())) }

func (t Tuple) appendDimNames(names []string) []string {
	d := t.get()
	if d.pairs > 0 {
		return d.out.appendDimNames(d.in.appendDimNames(names))
	}
	return append(append(names, d.dims...), make([]string, d.length-len(d.dims))...)
}

// Nested returns the two parts of a tuple made by Nest.
func (t Tuple) Nested() (in, out Tuple, ok bool) { return t.get().in, t.get().out, t.get().pairs > 0 }

// Equal reports whether two tuples have the same name, length and nesting. The names of
// dimensions do not count.
func (t Tuple) Equal(u Tuple) bool { return t.compare(u) == 0 }

func (t Tuple) compare(u Tuple) int {
	a, b := t.get(), u.get()
	switch {
	case a == b:
		return 0
	case a.name != b.name:
		return strings.Compare(a.name, b.name)
	case a.pairs > 0 && b.pairs > 0:
		if order := a.in.compare(b.in); order != 0 {
			return order
		}
		return a.out.compare(b.out)
	case a.pairs > 0:
		return 1
	case b.pairs > 0:
		return -1
	}
	return cmp.Compare(a.length, b.length)
}

// concat returns a flat tuple with the dimensions of t and then those of u.
func concat(t, u Tuple) Tuple {
	n := t.Len() + u.Len()
	return Tuple{&tupleData{length: n, dims: u.appendDimNames(t.appendDimNames(make([]string, 0, n)))}}
}

// Space is the type of a set or map: its parameters and its tuples.
type Space struct {
	params  []string
	in, out Tuple
	kind    spaceKind
}

type spaceKind uint8

const (
	noSpace spaceKind = iota
	paramKind
	setKind
	mapKind
)

// ParamSpace returns the space of conditions on parameters alone.
func ParamSpace(params ...string) Space { return Space{params: distinct(params), kind: paramKind} }

// SetSpace returns the space of sets of the tuple t.
func SetSpace(t Tuple, params ...string) Space { return setSpace(t, distinct(params)) }

// MapSpace returns the space of maps from in to out.
func MapSpace(in, out Tuple, params ...string) Space { return mapSpace(in, out, distinct(params)) }

func setSpace(t Tuple, params []string) Space       { return Space{params, Tuple{}, t, setKind} }
func mapSpace(in, out Tuple, params []string) Space { return Space{params, in, out, mapKind} }

// Params returns the names of the parameters. The caller must not change them.
func (s Space) Params() []string { return slices.Clip(s.params) }

// In returns the input tuple of a map.
func (s Space) In() Tuple { return s.in }

// Out returns the output tuple of a map, or the tuple of a set.
func (s Space) Out() Tuple { return s.out }

// IsParams reports whether s has parameters only, and no tuple.
func (s Space) IsParams() bool { return s.kind == paramKind }

// IsSet reports whether s has one tuple.
func (s Space) IsSet() bool { return s.kind == setKind }

// IsMap reports whether s has two tuples.
func (s Space) IsMap() bool { return s.kind == mapKind }

// Equal reports whether two spaces have equal tuples. Parameters do not count, since every
// operation aligns them.
func (s Space) Equal(t Space) bool { return s.compare(t) == 0 }

func (s Space) compare(t Space) int {
	if s.kind != t.kind {
		return cmp.Compare(s.kind, t.kind)
	}
	if order := s.in.compare(t.in); order != 0 {
		return order
	}
	return s.out.compare(t.out)
}

// vars counts the variables, which are ordered as parameters, inputs, outputs.
func (s Space) vars() int { return len(s.params) + s.in.Len() + s.out.Len() }

func (s Space) withParams(params []string) Space {
	s.params = params
	return s
}

func distinct(names []string) []string { return mergeParams(nil, names) }

// mergeParams returns a followed by the names that only b has. It does not change a.
func mergeParams(a, b []string) []string {
	if len(b) <= len(a) && slices.Equal(a[:len(b)], b) {
		return a
	}
	a = slices.Clip(a)
	for _, name := range b {
		if !slices.Contains(a, name) {
			a = append(a, name)
		}
	}
	return a
}
