// Package diff compares two SCoPs by what they mean, not by how they are written.
//
// Statements, arrays and parameters match by name. Sets and maps are equal if they hold the same
// points where it matters: inside the domain and the context. Short times are padded with zeros.
// Locations, the names of loops, iterators and operations, and unknown keys are not compared.
package diff

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/google/go-cmp/cmp"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A Difference is one way in which two SCoPs differ.
type Difference struct {
	Part    jscop.Part
	Message string // speaks of "the first" and "the second"
}

func (d Difference) String() string { return d.Part.String() + ": " + d.Message }

// Options adjust a comparison.
type Options struct {
	// OrderOnly takes schedules for equal if they run the instances in one order, whatever the times.
	OrderOnly bool
}

type comparison struct {
	sv          *isl.Solver
	a, b        *jscop.Scop
	context     isl.Set
	differences []Difference
}

// Scops returns the differences between a and b, each with a point that shows it where there is one.
func Scops(sv *isl.Solver, a, b *jscop.Scop, o Options) []Difference {
	c := &comparison{sv: sv, a: a, b: b, context: isl.NewSet(isl.ParamSpace())}
	c.sets(jscop.Part{Key: "context"}, a.Context, b.Context)
	c.context = sv.Intersect(orUniverse(a.Context), orUniverse(b.Context))
	c.sets(jscop.Part{Key: "generate"}, a.Generate, b.Generate)
	// Each assumption may double the size of their intersection, which equal lists can do without.
	if !slices.EqualFunc(a.Assumptions, b.Assumptions, func(x, y jscop.Assumption) bool { return sv.IsEqual(orUniverse(x.Holds), orUniverse(y.Holds)) }) {
		c.sets(jscop.Part{Key: "assumptions"}, c.assumed(a), c.assumed(b))
	}
	plain(c, jscop.Part{Key: "target"}, a.Target, b.Target)
	plain(c, jscop.Part{Key: "inputs"}, inputsOf(a), inputsOf(b))
	for _, name := range merged(a.Arrays, b.Arrays, func(x *jscop.Array) string { return x.Name }) {
		c.arrays(jscop.Part{Array: name}, a.Array(name), b.Array(name))
	}
	var common []string
	for _, name := range merged(a.Statements, b.Statements, func(s *jscop.Statement) string { return s.Name }) {
		if c.statements(a.Statement(name), b.Statement(name), name, o) {
			common = append(common, name)
		}
	}
	c.order(common, o)
	return c.differences
}

func orUniverse(s isl.Set) isl.Set {
	if s.IsZero() {
		return isl.NewSet(isl.ParamSpace())
	}
	return s
}

func (c *comparison) assumed(s *jscop.Scop) isl.Set {
	all := isl.NewSet(isl.ParamSpace())
	for _, a := range s.Assumptions {
		all = c.sv.Intersect(all, orUniverse(a.Holds))
	}
	return all
}

func inputsOf(s *jscop.Scop) map[string]jscop.Type {
	types := map[string]jscop.Type{}
	for _, input := range s.Inputs {
		types[input.Name] = input.Type
	}
	return types
}

// merged lists the keys of both lists once each.
func merged[T any, Key comparable](a, b []T, key func(T) Key) (keys []Key) {
	for _, x := range slices.Concat(a, b) {
		if !slices.Contains(keys, key(x)) {
			keys = append(keys, key(x))
		}
	}
	return keys
}

func (c *comparison) add(part jscop.Part, format string, args ...any) {
	c.differences = append(c.differences, Difference{part, fmt.Sprintf(format, args...)})
}

func which(inFirst bool) string {
	if inFirst {
		return "first"
	}
	return "second"
}

// plain compares values that have only one way of being written.
func plain[T any](c *comparison, part jscop.Part, a, b T) {
	r := reporter{}
	if !cmp.Equal(a, b, cmp.Reporter(&r)) {
		c.add(part, "%s", r.first)
	}
}

var wordBreak = regexp.MustCompile(`([a-z])([A-Z])`)

// reporter describes the first difference that go-cmp finds.
type reporter struct {
	path  cmp.Path
	first string
}

func (r *reporter) PushStep(step cmp.PathStep) { r.path = append(r.path, step) }
func (r *reporter) PopStep()                   { r.path = r.path[:len(r.path)-1] }

func (r *reporter) Report(result cmp.Result) {
	if result.Equal() || r.first != "" {
		return
	}
	texts := [2]string{"nothing", "nothing"}
	a, b := r.path.Last().Values()
	if a.IsValid() && !a.IsZero() {
		texts[0] = fmt.Sprint(a)
	}
	if b.IsValid() && !b.IsZero() {
		texts[1] = fmt.Sprint(b)
	}
	field := strings.ToLower(wordBreak.ReplaceAllString(r.path.String(), "${1}_$2"))
	if entry, ok := r.path.Last().(cmp.MapIndex); ok {
		field = entry.Key().String()
	}
	r.first = strings.TrimPrefix(fmt.Sprintf("%s: the first has %s, the second %s", field, texts[0], texts[1]), ": ")
}

func (c *comparison) arrays(part jscop.Part, a, b *jscop.Array) {
	type shape struct {
		Type    jscop.Type
		Sizes   string
		Storage jscop.Storage
	}
	// An array that a file does not list is known only from the accesses, which are compared anyway.
	switch {
	case a != nil && a.Type == "" || b != nil && b.Type == "":
	case a == nil || b == nil:
		c.add(part, "only in the %s", which(a != nil))
	default:
		plain(c, part, shape{a.Type, fmt.Sprint(a.Sizes), a.Storage}, shape{b.Type, fmt.Sprint(b.Sizes), b.Storage})
	}
}

// statements compares two statements, and reports whether they have the same instances.
func (c *comparison) statements(a, b *jscop.Statement, name string, o Options) bool {
	part := func(key string) jscop.Part { return jscop.Part{Statement: name, Key: key} }
	switch {
	case a == nil || b == nil:
		c.add(part(""), "only in the %s", which(a != nil))
		return false
	case a.Domain.Dims() != b.Domain.Dims():
		c.add(part("domain"), "the first has %d iterators, the second %d", a.Domain.Dims(), b.Domain.Dims())
		return false
	}
	same := c.sets(part("domain"), a.Domain, b.Domain)
	domain := c.sv.Intersect(a.Domain, b.Domain)
	if !o.OrderOnly {
		length := max(a.Schedule.OutDims(), b.Schedule.OutDims())
		c.maps(part("schedule"), domain, "runs at", jscop.PadSchedule(a.Schedule, length), jscop.PadSchedule(b.Schedule, length))
	}
	c.accesses(domain, a, b)
	if a.Body != nil && b.Body != nil {
		plain(c, part("body"), c.lines(a, a), c.lines(b, a))
	}
	plain(c, part("reduction"), a.Reduction, b.Reduction)
	dead := func(s *jscop.Scop) isl.Set { return c.sv.Intersect(s.Dead.Extract(domain.Space()), domain) }
	c.sets(part("dead"), dead(c.a), dead(c.b))
	c.marks(part("marks"), domain, a, b)
	return same
}

func (c *comparison) accesses(domain isl.Set, a, b *jscop.Statement) {
	if len(a.Accesses) != len(b.Accesses) {
		c.add(jscop.Part{Statement: a.Name, Key: "accesses"}, "the first has %d, the second %d", len(a.Accesses), len(b.Accesses))
		return
	}
	for i, x := range a.Accesses {
		part := jscop.Part{Statement: a.Name, Access: i + 1}
		plain(c, part, x.Kind, b.Accesses[i].Kind)
		c.maps(part, domain, "touches", x.Relation, b.Accesses[i].Relation)
	}
}

// lines returns a body with its operations named by position, and the iterators of another statement.
func (c *comparison) lines(s, namer *jscop.Statement) []string {
	renamed := map[*jscop.Op]*jscop.Op{}
	lines := make([]string, len(s.Body))
	for i, op := range s.Body {
		copied := *op
		copied.Name, copied.When, copied.Offset, copied.Args = fmt.Sprint("%", i), renamed[op.When], renamed[op.Offset], nil
		for _, arg := range op.Args {
			copied.Args = append(copied.Args, renamed[arg])
		}
		renamed[op], lines[i] = &copied, copied.Format(namer.Iterators(c.context.Space().Params()))
	}
	return lines
}

// markKey is what a mark says about the instances that it covers.
type markKey struct {
	kind             jscop.MarkKind
	dimension, width int
	value            int // a position in the body
}

type coverage struct {
	markKey
	instances isl.Set
	detail    isl.Map // a pack's layout, or the isolated times
}

func (c *comparison) coverage(scop *jscop.Scop, s *jscop.Statement, domain isl.Set) (list []coverage) {
	for _, m := range scop.Marks {
		instances := c.sv.Intersect(m.Instances.Extract(domain.Space()), domain)
		if instances.IsPlainEmpty() {
			continue
		}
		value := slices.IndexFunc(s.Body, func(op *jscop.Op) bool { return op.Name == m.Value && m.Kind == jscop.Pack })
		covered := coverage{markKey: markKey{m.Kind, s.Loop(m.Loop), m.Width, value}, instances: instances}
		if !m.Layout.IsZero() && m.Layout.Space().In().Equal(domain.Space().Out()) {
			covered.detail = c.sv.IntersectDomain(m.Layout.WithOut(isl.AnonymousTuple(m.Layout.OutDims())), instances)
		} else if !m.Set.IsZero() {
			covered.detail = c.sv.FromDomainAndRange(instances, m.Set.WithTuple(isl.AnonymousTuple(m.Set.Dims())))
		}
		list = append(list, covered)
	}
	return list
}

func (c *comparison) marks(part jscop.Part, domain isl.Set, a, b *jscop.Statement) {
	lists := [2][]coverage{c.coverage(c.a, a, domain), c.coverage(c.b, b, domain)}
	for _, key := range merged(lists[0], lists[1], func(x coverage) markKey { return x.markKey }) {
		var instances [2]isl.Set
		var details [2]isl.UnionMap
		for side, list := range lists {
			instances[side] = isl.EmptySet(domain.Space())
			for _, x := range list {
				if x.markKey == key {
					if instances[side] = c.sv.Union(instances[side], x.instances); !x.detail.IsZero() {
						details[side] = c.sv.Union(details[side], isl.UnionOfMaps(c.sv.IntersectParams(x.detail, c.context)))
					}
				}
			}
		}
		name := string(key.kind)
		if key.width > 0 {
			name += fmt.Sprint(" ", key.width)
		}
		if p, inFirst, found := c.witness(instances[0], instances[1]); found {
			c.add(part, "only the %s has %q on dimension %d for %s", which(inFirst), name, key.dimension, describe(p))
		} else if !c.sv.IsEqual(details[0], details[1]) {
			c.add(part, "%q on dimension %d has %v in the first, and %v in the second", name, key.dimension, details[0], details[1])
		}
	}
}
