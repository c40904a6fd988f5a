package ast

import (
	"fmt"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Build returns the code that runs the live instances of a Scop in the order of their schedules,
// for parameters within its Context.
//
// It carries out Isolate, Separate and Atomic marks. Parallel, Vector and Unroll marks end up in
// the loops that they cover, whose variable is then the schedule dimension itself. Pack marks are
// ignored. A dimension with a single value gets no loop, marked or not.
func Build(sv *isl.Solver, scop *jscop.Scop, o Options) (tree *Tree, err error) {
	err = sv.Try(0, func() {
		g := newGenerator(sv, scop.Context, o)
		g.recordsTimes = true
		sources := make([]*source, len(scop.Statements))
		byName := make(map[string]*source, len(sources))
		for i, statement := range scop.Statements {
			live := statement.Domain
			if dead := scop.Dead.Extract(live.Space()); !dead.IsPlainEmpty() {
				live = sv.Subtract(live, dead)
			}
			s := &source{statement: statement, schedule: sv.IntersectDomain(statement.Schedule, live)}
			for _, name := range statement.Loops {
				s.loops = append(s.loops, loopOptions{name: name})
			}
			sources[i], byName[statement.Name] = s, s
		}
		for _, mark := range scop.Marks {
			if mark.Kind != jscop.Pack {
				g.addMark(mark, byName)
			}
		}
		tree = g.tree(sources)
	})
	return tree, err
}

func (g *generator) addMark(mark jscop.Mark, sources map[string]*source) {
	cuts := map[int][]*cut{} // by dimension, so that the statements of one loop share them
	for _, instances := range mark.Instances.Sets() {
		name := instances.Space().Out().Name()
		s := sources[name]
		if s == nil || s.statement.Loop(mark.Loop) < 0 {
			g.sv.Fail(fmt.Errorf("%s mark: there is no statement %s with a loop %q", mark.Kind, name, mark.Loop))
		}
		d := s.statement.Loop(mark.Loop)
		o := &s.loops[d]
		switch mark.Kind {
		case jscop.Separate, jscop.Atomic:
			kind := map[jscop.MarkKind]loopKind{jscop.Separate: separateLoop, jscop.Atomic: atomicLoop}[mark.Kind]
			o.kind = max(o.kind, kind)
			o.isolatedKind = o.kind
		case jscop.Isolate:
			if _, ok := cuts[d]; !ok {
				cuts[d] = g.cutsOf(mark.Set, d, cut{isolates: true})
			}
			o.cuts = append(o.cuts, cuts[d]...)
		default:
			l := label{kind: mark.Kind, width: mark.Width, instances: []conjunction{nil}}
			if !instances.IsPlainUniverse() && !g.sv.IsSubset(s.statement.Domain, instances) {
				l.instances = g.disjoint(instances)
			}
			o.labels = append(o.labels, l)
		}
	}
}

// cutsOf returns a copy of like for each piece of a set of times, as seen from dimension d.
func (g *generator) cutsOf(times isl.Set, d int, like cut) []*cut {
	if inner := times.Dims() - d - 1; inner > 0 {
		times = g.sv.ProjectOut(times, d+1, inner)
	}
	var cuts []*cut
	for _, like.region = range g.disjoint(times) {
		cuts = append(cuts, new(like))
	}
	return cuts
}
