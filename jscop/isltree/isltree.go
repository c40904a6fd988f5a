// Package isltree carries the order of a Scop's instances to isl's schedule trees, and back.
//
// A tree and a Scop agree only on that order. [Decisions] and [Requests] list what else each holds.
package isltree

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/internal/retime"
)

// Of returns a tree with the Scop's context and order.
func Of(sv *isl.Solver, scop *jscop.Scop) (*schedule.Tree, error) {
	var statements []schedule.Flat
	for _, s := range scop.Statements {
		if !sv.IsSingleValued(sv.IntersectDomain(s.Schedule, s.Domain)) {
			return nil, fmt.Errorf("a schedule tree cannot give an instance of %s several times", s.Name)
		}
		statements = append(statements, schedule.Flat{Domain: s.Domain, Schedule: s.Schedule})
	}
	tree := schedule.FromFlat(sv, statements)
	if !scop.Context.IsPlainUniverse() {
		known := sv.IntersectParams(isl.NewSet(isl.SetSpace(isl.AnonymousTuple(0))), scop.Context)
		tree.Child = &schedule.Context{Known: known, Child: tree.Child}
	}
	return tree, nil
}

// Decisions names the kinds of decision in a Scop that a tree cannot hold.
func Decisions(sv *isl.Solver, scop *jscop.Scop) (kinds []string) {
	for _, m := range scop.Marks {
		kinds = append(kinds, string(m.Kind)+" marks")
	}
	if !scop.Dead.IsPlainEmpty() {
		kinds = append(kinds, "dead instances")
	}
	if !scop.Generate.IsPlainUniverse() {
		kinds = append(kinds, `the sizes under "generate"`)
	}
	for _, s := range scop.Statements {
		if slices.ContainsFunc(s.Accesses, func(a jscop.Access) bool {
			return a.Original.IsZero() ||
				!sv.IsEqual(isl.UnionOfMaps(sv.IntersectDomain(a.Relation, s.Domain)), isl.UnionOfMaps(sv.IntersectDomain(a.Original, s.Domain)))
		}) {
			kinds = append(kinds, "edited accesses")
		}
	}
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Requests names the things in a tree that ask more of the code than an order.
func Requests(tree *schedule.Tree) (kinds []string) {
	var visit func(n schedule.Node)
	visit = func(n schedule.Node) {
		switch n := n.(type) {
		case *schedule.Band:
			if !n.Options.IsPlainEmpty() {
				kinds = append(kinds, "a band's options")
			}
			visit(n.Child)
		case *schedule.Mark:
			kinds = append(kinds, fmt.Sprintf("the mark %q", n.Name))
			visit(n.Child)
		case *schedule.Guard:
			kinds = append(kinds, "a guard node")
			visit(n.Child)
		case *schedule.Sequence:
			for _, child := range n.Children {
				visit(child)
			}
		case *schedule.Filter:
			visit(n.Child)
		case *schedule.Context:
			visit(n.Child)
		case *schedule.Expansion:
			visit(n.Child)
		case *schedule.Extension:
			visit(n.Child)
		}
	}
	visit(tree.Child)
	slices.Sort(kinds)
	return slices.Compact(kinds)
}

// Onto returns base with the order of a flattened tree, and its context, which may be the zero Set.
// It does not judge them.
func Onto(sv *isl.Solver, flat isl.UnionMap, context isl.Set, base *jscop.Scop) (*jscop.Scop, error) {
	params := flat.ParamNames()
	if !context.IsZero() {
		params = slices.Concat(params, context.Space().Params())
	}
	for _, name := range params {
		if !slices.Contains(base.Context.Space().Params(), name) {
			return nil, fmt.Errorf("the SCoP has no parameter %s", name)
		}
	}
	if base = base.Clone(); !context.IsZero() && !sv.IsSubset(base.Context, sv.Params(context)) {
		base.Context = sv.Intersect(base.Context, sv.Params(context))
	}
	schedules := map[string]isl.Map{}
	for _, m := range flat.Maps() {
		s := base.Statement(m.Space().In().Name())
		if s == nil || !s.Domain.Space().Out().Equal(m.Space().In()) || !schedules[s.Name].IsZero() {
			return nil, fmt.Errorf("%v is not the schedule of a statement of the SCoP", m)
		}
		schedules[s.Name] = m.WithIn(s.Domain.Space().Out()).WithOut(isl.AnonymousTuple(m.OutDims()))
	}
	return retime.Scop(sv, base, schedules, nil)
}
