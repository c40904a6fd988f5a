package sched

import (
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"slices"
)

// A formChecker finds the edits that mean nothing, whatever the dependences are.
type formChecker struct {
	sv     *isl.Solver
	scop   *jscop.Scop
	ranks  map[string]int
	faults []error
}

func checkForm(sv *isl.Solver, scop *jscop.Scop) []error {
	c := &formChecker{sv: sv, scop: scop, ranks: map[string]int{}}
	statements := map[string]*jscop.Statement{}
	for _, s := range scop.Statements {
		statements[s.Name] = s
		c.schedule(s)
		for i := range s.Accesses {
			c.access(s, i)
		}
		if isAdded(s) {
			c.copy(s)
		}
	}
	known := func(place Place, instances isl.Set) *jscop.Statement {
		tuple := instances.Space().Out()
		s := statements[tuple.Name()]
		if s == nil {
			c.failf(place, "there is no statement %s", tuple.Name())
		} else if tuple.Len() != s.Domain.Dims() {
			c.failf(place, "%s has %d iterators, not %d", s.Name, s.Domain.Dims(), tuple.Len())
			return nil
		}
		return s
	}
	for _, dead := range scop.Dead.Sets() {
		known(Place{Key: DeadKey}, dead)
	}
	for m, mark := range scop.Marks {
		place := Place{Key: MarksKey, Index: m}
		for _, instances := range mark.Instances.Sets() {
			s := known(place, instances)
			if s == nil || mark.Kind == jscop.Pack && mark.Loop == "" {
				continue
			}
			if d := s.Loop(mark.Loop); d < 0 || d >= s.Schedule.OutDims() {
				c.failf(place, "%s is in no loop named %q", s.Name, mark.Loop)
			}
		}
	}
	return c.faults
}

func (c *formChecker) failf(place Place, format string, args ...any) {
	c.faults = append(c.faults, malformedf(place, format, args...))
}

// failAt reports a fault if a set of a statement's instances has one. The format takes that instance.
func (c *formChecker) failAt(place Place, s *jscop.Statement, instances isl.Set, format string) bool {
	if instances.IsPlainEmpty() {
		return false
	}
	e, ok := smallest(c.sv, c.scop, instances)
	if ok {
		c.failf(place, format+"%s", element(s.Name, e.Coords[:s.Domain.Dims()]), when(e.parameters))
	}
	return ok
}

// startsAt reports whether a relation is about a statement's instances, and that it is not otherwise.
func (c *formChecker) startsAt(place Place, s *jscop.Statement, relation isl.Map) bool {
	if relation.IsZero() {
		c.failf(place, "%s has no relation in its %s", s.Name, place.Key)
		return false
	}
	in, own := relation.Space().In(), s.Domain.Space().Out()
	if !in.Equal(own) {
		c.failf(place, "the relation must start at %s with %d iterators, not at %s with %d", own.Name(), own.Len(), in.Name(), in.Len())
	}
	return in.Equal(own)
}

// missing returns the instances that a relation says nothing about.
func (c *formChecker) missing(instances isl.Set, relation isl.Map) isl.Set {
	return c.sv.Subtract(instances, c.sv.Domain(relation))
}

// ambiguous returns the instances that a relation maps to several points.
func (c *formChecker) ambiguous(instances isl.Set, relation isl.Map) isl.Set {
	relation = c.sv.IntersectDomain(relation, instances)
	if c.sv.IsSingleValued(relation) {
		return isl.EmptySet(instances.Space())
	}
	all := c.sv.Identity(isl.NewSet(isl.SetSpace(relation.Space().Out())))
	return c.sv.Domain(c.sv.Intersect(relation, c.sv.ApplyRange(relation, c.sv.LexLT(all, all))))
}

func (c *formChecker) schedule(s *jscop.Statement) {
	place := Place{Statement: s.Name, Key: ScheduleKey}
	if !c.startsAt(place, s, s.Schedule) {
		return
	}
	c.failAt(place, s, c.missing(s.Domain, s.Schedule), "the schedule gives %s no time")
	if several := c.ambiguous(s.Domain, s.Schedule); !several.IsPlainEmpty() && !c.failAt(place, s, several, "the schedule gives %s more than one time") {
		c.failf(place, "the schedule gives instances of %s more than one time, for parameters outside the context", s.Name)
	}
}

func (c *formChecker) access(s *jscop.Statement, i int) {
	a, place := s.Accesses[i], Place{s.Name, AccessesKey, i}
	if !c.startsAt(place, s, a.Relation) {
		return
	}
	rank, seen := c.ranks[a.Array()]
	array := c.scop.Array(a.Array())
	edited := isEdited(c.sv, s, a)
	if array != nil && edited {
		rank, seen = len(array.Sizes), true
	}
	if seen && rank != a.Relation.OutDims() {
		c.failf(place, "%s has %d dimensions, not %d", a.Array(), rank, a.Relation.OutDims())
		return
	}
	if c.ranks[a.Array()] = a.Relation.OutDims(); !edited {
		return
	}
	c.failAt(place, s, c.ambiguous(s.Domain, a.Relation), "a changed access must name one cell, but it names several for %s")
	if isAdded(s) {
		if array == nil {
			c.failf(place, "there is no array %s", a.Array())
		} else if !a.IsWrite() {
			c.failAt(place, s, c.missing(s.Domain, a.Relation), "the read names no cell for %s")
		}
		return
	}
	if !c.ambiguous(s.Domain, a.Original).IsPlainEmpty() {
		c.failf(place, "this access cannot be changed: the model does not know which one cell it touches")
	} else if from := c.scop.Array(a.Original.Space().Out().Name()); s.Body != nil && from != nil && from.Storage == jscop.Memory &&
		!slices.ContainsFunc(s.Body, func(op *jscop.Op) bool { return op.TouchesMemory() && op.Access == i && op.Offset == nil }) {
		c.failf(place, "this access cannot be changed: the statement computes its own address")
	}
	was := c.sv.Intersect(s.Domain, c.sv.Domain(a.Original))
	if !a.IsWrite() {
		c.failAt(place, s, c.missing(c.sv.Intersect(was, LiveDomain(c.sv, c.scop, s)), a.Relation), "the read names no cell for %s")
	}
	if name := a.Original.Space().Out().Name(); name != a.Array() {
		c.redirection(place, c.scop.Array(name), a.Array())
	}
}

// redirection checks that the values of one array can be kept in another.
func (c *formChecker) redirection(place Place, from *jscop.Array, name string) {
	switch to := c.scop.Array(name); {
	case to == nil:
		c.failf(place, "there is no array %s", name)
	case to.Storage == jscop.Effect || from != nil && from.Storage == jscop.Effect:
		c.failf(place, "an effect such as errno holds no values, so accesses cannot move to it or from it")
	case from != nil && from.Type != to.Type:
		c.failf(place, "%s holds %s, but %s holds %s", from.Name, from.Type, to.Name, to.Type)
	}
}

func (c *formChecker) copy(s *jscop.Statement) {
	place := Place{Statement: s.Name, Key: AccessesKey}
	read, write, ok := copyAccesses(s)
	if !ok {
		c.failf(place, "%s is not in the original, so it must be a copy: one read, and one write of that value", s.Name)
	} else if from, to := s.Accesses[read], s.Accesses[write]; !from.Relation.IsZero() && !to.Relation.IsZero() && c.scop.Array(to.Array()) != nil {
		c.redirection(place, c.scop.Array(from.Array()), to.Array())
	}
}

// copyAccesses returns the two accesses of a statement that only stores what it loads.
func copyAccesses(s *jscop.Statement) (read, write int, ok bool) {
	if len(s.Accesses) != 2 {
		return 0, 0, false
	}
	if write = 1; s.Accesses[0].IsWrite() {
		read, write = 1, 0
	}
	if s.Accesses[read].IsWrite() || s.Accesses[write].Kind != jscop.MustWrite {
		return 0, 0, false
	}
	if s.Body == nil {
		return read, write, isAdded(s)
	}
	return read, write, len(s.Body) == 2 && s.Body[0].Opcode == jscop.OpLoad && s.Body[1].Opcode == jscop.OpStore &&
		len(s.Body[0].Operands()) == 0 && len(s.Body[1].Operands()) == 1 && s.Body[1].Args[0] == s.Body[0]
}

// IsCopy reports whether a statement does nothing but store the value that it loads.
func IsCopy(s *jscop.Statement) bool {
	_, _, ok := copyAccesses(s)
	return ok
}

func isEdited(sv *isl.Solver, s *jscop.Statement, a jscop.Access) bool {
	return isAdded(s) || !a.Original.IsZero() && !sameOn(sv, s.Domain, a.Relation, a.Original)
}

func originalOf(a jscop.Access) isl.Map {
	if a.Original.IsZero() {
		return a.Relation
	}
	return a.Original
}
