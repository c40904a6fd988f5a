package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Sizes are the values of a SCoP's parameters.
type Sizes map[string]int64

func (s Sizes) String() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(s)) {
		parts = append(parts, fmt.Sprintf("%s = %d", name, s[name]))
	}
	return strings.Join(parts, ", ")
}

// Ints returns the sizes as [isl.Solver.FixParams] takes them.
func (s Sizes) Ints() map[string]isl.Int {
	ints := map[string]isl.Int{}
	for name, value := range s {
		ints[name] = isl.NewInt(value)
	}
	return ints
}

// Instances returns how often a statement runs, perhaps only nearly.
func (s Sizes) Instances(sv *isl.Solver, t *jscop.Statement) float64 {
	return volume(sv, sv.FixParams(t.Domain, s.Ints()))
}

// A Sizer completes the sizes that a person gave.
type Sizer struct {
	sv    *isl.Solver
	scop  *jscop.Scop
	given Sizes
	free  []string
	// allowed has the values for which, as far as the given ones permit, new code may run and every statement does.
	allowed isl.Set
	halved  map[string]bool // the parameters that start loops rather than end them
}

// NewSizer returns a sizer that keeps those of the given sizes that are the SCoP's.
func NewSizer(sv *isl.Solver, scop *jscop.Scop, given Sizes) *Sizer {
	s := &Sizer{sv: sv, scop: scop, given: Sizes{}, halved: map[string]bool{}, allowed: isl.NewSet(scop.Context.Space())}
	for _, name := range scop.Context.Space().Params() {
		if value, ok := given[name]; ok {
			s.given[name], s.allowed = value, s.allowed.Where(isl.Param(name).EQ(isl.Const(value)))
		} else {
			s.free = append(s.free, name)
		}
	}
	s.prefer(scop.Context)
	for _, t := range scop.Statements {
		s.prefer(sv.Params(t.Domain))
	}
	for _, a := range scop.Assumptions {
		if !a.Holds.IsZero() {
			s.prefer(a.Holds)
		}
	}
	const probe = 12
	for _, name := range s.free {
		before := s.instances(s.At(probe))
		s.halved[name] = true
		s.halved[name] = s.instances(s.At(probe)) > before
	}
	return s
}

func (s *Sizer) prefer(condition isl.Set) {
	if both := s.sv.Intersect(s.allowed, condition); !s.sv.IsEmpty(both) {
		s.allowed = s.sv.Coalesce(both)
	}
	// Each condition may multiply the alternatives, and one is enough.
	const most = 4
	if alternatives := s.sv.Conjunctions(s.allowed); len(alternatives) > most {
		s.allowed = isl.NewSet(s.allowed.Space(), alternatives[0]...)
	}
}

func (s *Sizer) instances(sizes Sizes) (sum float64) {
	for _, t := range s.scop.Statements {
		sum += sizes.Instances(s.sv, t)
	}
	return sum
}

// At gives each free parameter in turn the allowed value that is nearest to scale.
func (s *Sizer) At(scale int64) Sizes {
	sizes, left := maps.Clone(s.given), s.allowed
	for _, name := range s.free {
		p, wanted := isl.Param(name), scale
		if s.halved[name] {
			wanted /= 2
		}
		nearest := s.sv.Min(left.Where(p.GE(isl.Const(wanted))), p)
		if nearest.Kind != isl.Finite {
			nearest = s.sv.Max(left, p)
		}
		sizes[name], _ = nearest.Value.Int64()
		left = left.Where(p.EQ(isl.ConstInt(nearest.Value)))
	}
	return sizes
}

// Largest returns the largest round sizes that fit, and for which at most so many statements run.
// None is a power of two, which would crowd rows into few cache sets. The smallest need not fit.
func (s *Sizer) Largest(instances float64, fits func(Sizes) bool) Sizes {
	chosen := s.At(3)
	for decade := int64(1); decade <= 1e7 && s.free != nil; decade *= 10 {
		for _, tenths := range []int64{50, 70, 100, 150, 220, 300} {
			sizes := s.At(tenths * decade / 10)
			if s.instances(sizes) > instances || fits != nil && !fits(sizes) {
				return chosen
			}
			chosen = sizes
		}
	}
	return chosen
}

// TypicalInstances is a size of problem that outgrows the caches, and runs in a fraction of a second.
const TypicalInstances = 4e8
