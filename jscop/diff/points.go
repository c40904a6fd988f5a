package diff

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// small returns a point of s within the context, with small numbers if it has one.
func (c *comparison) small(s isl.Set) (isl.Point, bool) {
	if s = c.sv.IntersectParams(s, c.context); c.sv.IsEmpty(s) {
		return isl.Point{}, false
	}
	var variables []isl.Aff
	for _, name := range s.Space().Params() {
		variables = append(variables, isl.Param(name))
	}
	for d := range s.Dims() {
		variables = append(variables, isl.Dim(d))
	}
	for _, v := range variables {
		nearest := c.sv.Min(s.Where(v.GE(isl.Aff{})), v)
		if nearest.Kind != isl.Finite {
			nearest = c.sv.Max(s, v)
		}
		s = s.Where(v.EQ(isl.ConstInt(nearest.Value)))
	}
	return c.sv.Sample(s)
}

// witness returns a point that only one of two sets has.
func (c *comparison) witness(a, b isl.Set) (p isl.Point, inFirst, found bool) {
	if p, found = c.small(c.sv.Subtract(a, b)); found {
		return p, true, true
	}
	p, found = c.small(c.sv.Subtract(b, a))
	return p, false, found
}

func element(t isl.Tuple, coords []isl.Int) string {
	return t.Format(func(d int) string { return coords[d].String() })
}

func parameters(p isl.Point) string {
	values := slices.Clone(p.Space().Params())
	for i := range values {
		values[i] += " = " + p.Params[i].String()
	}
	return strings.Join(values, ", ")
}

func when(p isl.Point) string {
	if len(p.Params) == 0 {
		return ""
	}
	return ", when " + parameters(p)
}

func describe(p isl.Point) string {
	switch {
	case !p.Space().IsParams():
		return element(p.Space().Out(), p.Coords) + when(p)
	case len(p.Params) == 0:
		return "any parameters"
	}
	return parameters(p)
}

// sets compares two sets, and reports whether they are equal.
func (c *comparison) sets(part jscop.Part, a, b isl.Set) bool {
	p, inFirst, found := c.witness(orUniverse(a), orUniverse(b))
	if found {
		c.add(part, "only the %s holds for %s", which(inFirst), describe(p))
	}
	return !found
}

// maps compares two maps on a domain.
func (c *comparison) maps(part jscop.Part, domain isl.Set, verb string, a, b isl.Map) {
	sides := [2]isl.Map{c.sv.IntersectDomain(a, domain), c.sv.IntersectDomain(b, domain)}
	x, y := isl.UnionOfMaps(sides[0]), isl.UnionOfMaps(sides[1])
	extra := [2]isl.UnionMap{c.sv.Subtract(x, y), c.sv.Subtract(y, x)}
	instance, found := c.small(c.sv.UnionDomain(c.sv.Union(extra[0], extra[1])).Extract(domain.Space()))
	if !found {
		return
	}
	var images [2]string
	for i, m := range sides {
		images[i] = "nothing"
		for _, candidates := range []isl.Map{m, extra[i].Extract(m.Space())} {
			if image, ok := c.small(c.sv.Apply(instance.Set(), candidates)); ok {
				images[i] = element(m.Space().Out(), image.Coords)
			}
		}
	}
	c.add(part, "%s %s %s in the first, and %s in the second%s",
		element(domain.Space().Out(), instance.Coords), verb, images[0], images[1], when(instance))
}

// order looks for two instances that run in different orders. If the times have been compared, that
// can only come from ties between statements that the two files list in different orders.
func (c *comparison) order(names []string, o Options) {
	if !o.OrderOnly && len(c.differences) > 0 {
		return
	}
	position := func(s *jscop.Scop, name string) int { return slices.Index(s.Statements, s.Statement(name)) }
	for i, s := range names {
		for _, t := range names[i:] {
			if !o.OrderOnly && position(c.b, s) <= position(c.b, t) {
				continue
			}
			first, second := c.before(c.a, s, t), c.before(c.b, s, t)
			if p, inFirst, found := c.witness(first.Flatten(), second.Flatten()); found {
				space := first.Space()
				c.add(jscop.Part{Statement: s, Key: "schedule"}, "only the %s runs %s before %s%s", which(inFirst),
					element(space.In(), p.Coords), element(space.Out(), p.Coords[space.In().Len():]), when(p))
				return
			}
		}
	}
}

// before relates the instances of one statement to those of another that run later.
func (c *comparison) before(scop *jscop.Scop, first, second string) isl.Map {
	s, t := scop.Statement(first), scop.Statement(second)
	length, iterators := max(s.Schedule.OutDims(), t.Schedule.OutDims()), 0
	if s == t {
		iterators = s.Domain.Dims()
	}
	time := func(of *jscop.Statement) isl.Map {
		ties := []isl.Aff{isl.Const(int64(slices.Index(scop.Statements, of)))}
		for d := range iterators {
			ties = append(ties, isl.Dim(d))
		}
		rest := isl.MapOf(of.Domain.Space().Out(), isl.AnonymousTuple(len(ties)), ties...)
		return c.sv.IntersectDomain(c.sv.FlatRangeProduct(jscop.PadSchedule(of.Schedule, length), rest), of.Domain)
	}
	return c.sv.LexLT(time(s), time(t))
}
