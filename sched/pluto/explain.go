package pluto

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
)

// names lists the statements of a group, or the ends of a long list.
func names(g group) string {
	if n := len(g.statements); n > 6 {
		return fmt.Sprintf("%s, ..., %s (%d statements)", g.statements[0].name(), g.statements[n-1].name(), n)
	}
	list := make([]string, len(g.statements))
	for k, t := range g.statements {
		list[k] = t.name()
	}
	return strings.Join(list, ", ")
}

func (e *edge) describe() string {
	if e.label != "" {
		return e.label
	}
	return fmt.Sprintf("the dependence %s -> %s", e.source.name(), e.sink.name())
}

// iterator returns the row that is iterator d in every statement that has as many.
func (s *scheduler) iterator(g group, d int) row {
	r := make(row, len(g.statements))
	for k, t := range g.statements {
		if r[k] = make(form, 1+len(s.params)+t.domain.Dims()); d < t.domain.Dims() {
			s.linear(r[k])[d] = 1
		}
	}
	return r
}

// backwards returns the validity edge that runs furthest backwards along a row, or nil.
func (s *scheduler) backwards(g group, edges []*edge, r row) (worst *edge) {
	var furthest int64
	for _, e := range edges {
		if e.role&Validity == 0 {
			continue
		}
		source, sink, generators := s.ends(g, e, r)
		for _, generator := range generators {
			distance := generator.distance(source, sink)
			if distance < 0 && generator.isRay() {
				return e
			}
			if distance < furthest {
				worst, furthest = e, distance
			}
		}
	}
	return worst
}

// blame names the edge between two clusters that first stands against sharing their loops as written.
func (s *scheduler) blame(g group, between []*edge) string {
	if len(between) == 0 {
		return "their order"
	}
	depth := 0
	for _, t := range g.statements {
		depth = max(depth, t.domain.Dims())
	}
	for d := range depth {
		if e := s.backwards(g, between, s.iterator(g, d)); e != nil {
			return e.describe()
		}
	}
	return between[0].describe()
}

// explainEnd says why the next loop of the deepest statement is not part of a band.
func (s *scheduler) explainEnd(b *band) string {
	deepest := 0
	for k := range b.free {
		if len(b.free[k]) > len(b.free[deepest]) {
			deepest = k
		}
	}
	if len(b.free[deepest]) == 0 {
		return ""
	}
	d := slices.IndexFunc(b.free[deepest][0], func(n int64) bool { return n != 0 })
	e := s.backwards(b.group, b.edges, s.iterator(b.group, d))
	if e == nil {
		return ""
	}
	t := b.statements[deepest]
	loop := cmp.Or(t.domain.Space().Out().DimNames()[d], isl.Dim(d).String())
	return fmt.Sprintf("loop %s of %s cannot join the band of %s: %s runs backwards along it, and no skew or shift helps",
		loop, t.name(), names(b.group), e.describe())
}

func (s *scheduler) explainCarry(b *band) string {
	if s.options.Feautrier || s.options.OuterCoincidence {
		return fmt.Sprintf("a single loop carries as many dependences of %s as it can", names(b.group))
	}
	return fmt.Sprintf("%s have no permutable band, so a single loop carries as many dependences as it can", names(b.group))
}
