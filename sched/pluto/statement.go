package pluto

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// A form is an affine function of one statement: its constant, then the coefficients of the
// scheduler's parameters, then those of the iterators.
type form []int64

// A row has a form for each statement of a group.
type row []form

// A basis spans the directions in a statement's domain along which its rows so far are all
// constant. A new row makes progress if it varies along one of them.
type basis [][]int64

type statement struct {
	index  int
	domain isl.Set
	free   basis
	caps   []int64 // see scheduler.caps
}

func (t *statement) name() string { return t.domain.Space().Out().Name() }

func newScheduler(sv *isl.Solver, problem Problem, options Options) (*scheduler, group) {
	s := &scheduler{sv: sv, options: options}
	for _, domain := range problem.Domains {
		s.addParams(domain.Space())
	}
	for _, e := range problem.Dependences {
		s.addParams(e.Relation.Space())
	}
	for i, domain := range problem.Domains {
		t := &statement{index: i, domain: domain, free: identity(domain.Dims())}
		// An iterator that the others determine needs no loop.
		for _, constraints := range sv.Conjunctions(sv.AffineHull(domain)) {
			for _, c := range constraints {
				t.fix(c.Aff)
			}
		}
		if problem.Outer != nil {
			for _, outer := range problem.Outer[i] {
				t.fix(outer)
			}
		}
		s.statements = append(s.statements, t)
	}
	return s, newGroup(s.statements, s.edges(problem))
}

func (s *scheduler) addParams(space isl.Space) {
	for _, name := range space.Params() {
		if !slices.Contains(s.params, name) {
			s.params = append(s.params, name)
		}
	}
}

// fix takes note that an expression is constant in what is left to order.
func (t *statement) fix(a isl.Aff) {
	linear := make([]int64, t.domain.Dims())
	for _, term := range a.Terms() {
		n, fits := term.Coeff.Int64()
		if term.Var.Kind == isl.KindFloor || !fits || max(n, -n) > hugeNumber {
			return
		}
		if term.Var.Kind == isl.KindDim {
			linear[term.Var.Index] = n
		}
	}
	t.free = t.free.without(linear)
}

func identity(n int) basis {
	b := make(basis, n)
	for i := range b {
		b[i] = make([]int64, n)
		b[i][i] = 1
	}
	return b
}

// crossedBy reports whether a linear function varies along some direction of b.
func (b basis) crossedBy(linear []int64) bool {
	return slices.ContainsFunc(b, func(v []int64) bool { return dot(v, linear) != 0 })
}

// without returns the directions of b along which a linear function is constant.
func (b basis) without(linear []int64) basis {
	pivot := slices.IndexFunc(b, func(v []int64) bool { return dot(v, linear) != 0 })
	if pivot < 0 {
		return b
	}
	rest, slope := make(basis, 0, len(b)-1), dot(b[pivot], linear)
	for i, v := range b {
		if i == pivot {
			continue
		}
		if own := dot(v, linear); own != 0 {
			v = slices.Clone(v)
			for d := range v {
				v[d] = v[d]*slope - b[pivot][d]*own
			}
			divideByContent(v)
		}
		rest = append(rest, v)
	}
	return rest
}

func dot(a, b []int64) (sum int64) {
	for i, x := range a {
		sum += x * b[i]
	}
	return sum
}

func divideByContent(v []int64) {
	var content int64
	for _, x := range v {
		for x = max(x, -x); x != 0; {
			content, x = x, content%x
		}
	}
	if content > 1 {
		for i := range v {
			v[i] /= content
		}
	}
}

// linear returns the coefficients of a form's iterators.
func (s *scheduler) linear(f form) []int64 { return f[1+len(s.params):] }

func (s *scheduler) expression(f form) isl.Aff {
	a := isl.Const(f[0])
	for p, name := range s.params {
		if f[1+p] != 0 {
			a = a.Add(isl.Param(name).Scale(f[1+p]))
		}
	}
	for d, coefficient := range s.linear(f) {
		if coefficient != 0 {
			a = a.Add(isl.Dim(d).Scale(coefficient))
		}
	}
	return a
}

func (s *scheduler) expressions(r row) (list []isl.Aff) {
	for _, f := range r {
		list = append(list, s.expression(f))
	}
	return list
}

// widestSkew bounds the coefficients in a statement that has loops of constant length.
const widestSkew = 20

// caps returns a bound on the size of each iterator's coefficient, or 0 for none.
//
// If j runs from 0 to 99, then 100i + j is valid for any dependences, and would pass for a member
// of a band. Keeping a coefficient below half the length of every other loop rules that out.
func (s *scheduler) caps(t *statement) []int64 {
	if t.caps != nil {
		return t.caps
	}
	t.caps = slices.Repeat([]int64{s.options.MaxCoefficient}, t.domain.Dims())
	if len(t.caps) < 2 {
		return t.caps
	}
	for d := range t.caps {
		high := s.sv.Max(t.domain, isl.Dim(d))
		if high.Kind != isl.Finite {
			continue
		}
		low := s.sv.Min(t.domain, isl.Dim(d))
		length, fits := high.Value.Sub(low.Value).Int64()
		if low.Kind != isl.Finite || !fits || length == 0 {
			continue
		}
		limit := min(length/2+1, widestSkew)
		for other, current := range t.caps {
			if other != d && (current == 0 || limit < current) {
				t.caps[other] = limit
			}
		}
	}
	return t.caps
}
