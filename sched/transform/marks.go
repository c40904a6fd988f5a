package transform

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/internal/nest"
)

const (
	maxUnroll = 256
	maxLanes  = 256
)

func (e *editor) parallelize(a *arguments) {
	targets := e.whole(e.named(a.loop()))
	a.end()
	e.mark(targets, jscop.Parallel, 0)
}

func (e *editor) vectorize(a *arguments) {
	targets := e.whole(e.named(a.loop()))
	width := a.numberOr(0, "width", 2, maxLanes)
	a.end()
	if width == 0 {
		bits := 8
		for _, t := range targets {
			for _, access := range t.Accesses {
				if array := e.scop.Array(access.Array()); array != nil && array.Storage != jscop.Effect {
					bits = max(bits, cmp.Or(array.Type.Bits(), 64))
				}
			}
		}
		width = max(e.scop.Target.OrGeneric().VectorBits/bits, 2)
		e.note("uses %d lanes", width)
	}
	e.mark(targets, jscop.Vector, width)
}

func (e *editor) unroll(a *arguments) {
	targets := e.whole(e.named(a.loop()))
	factor := a.numberOr(0, "factor", 1, maxUnroll)
	a.end()
	e.eachLoop(targets, func(d int, inside []*nest.Statement) {
		if factor > 0 {
			return
		}
		iterations := e.sv.IntersectParams(e.iterations(d, inside), e.scop.Context)
		span := e.sv.Max(e.sv.Deltas(e.sv.ApplyRange(iterations.Reverse(), iterations)), isl.Dim(0))
		if span.Kind == isl.Unbounded || span.Kind == isl.Finite && span.Value.Cmp(isl.NewInt(maxUnroll)) >= 0 {
			e.fail("the loop %s can have more than %d iterations; give a factor, or tile it first", targets[0].loops[0], maxUnroll)
		}
	})
	e.mark(targets, jscop.Unroll, factor)
}

// mark puts a mark on the targets' loops, in place of any earlier one of its kind.
func (e *editor) mark(targets []target, kind jscop.MarkKind, width int) {
	for _, t := range targets {
		e.unmark(t.Statement, t.loops[0], kind)
		e.addMark(jscop.Mark{Kind: kind, Loop: t.loops[0], Width: width, Instances: everyInstance(t.Statement)})
	}
}

func everyInstance(s *nest.Statement) isl.UnionSet {
	return isl.UnionOfSets(isl.NewSet(s.Domain.Space()))
}

// addMark adds a parallel, vector or unroll mark, or its instances to one that says the same.
func (e *editor) addMark(mark jscop.Mark) {
	for i, m := range e.scop.Marks {
		if m.Kind == mark.Kind && m.Loop == mark.Loop && m.Width == mark.Width {
			e.scop.Marks[i].Instances = e.sv.Union(m.Instances, mark.Instances)
			return
		}
	}
	e.scop.Marks = append(e.scop.Marks, mark)
}

// unmark takes a statement out of the marks of one kind on a loop, and returns what they covered of it.
func (e *editor) unmark(s *nest.Statement, loop string, kind jscop.MarkKind) (covered []isl.Set) {
	var kept []jscop.Mark
	for _, m := range e.scop.Marks {
		if instances := m.Instances.Extract(s.Domain.Space()); m.Kind == kind && m.Loop == loop && !instances.IsPlainEmpty() {
			covered = append(covered, instances)
			if m.Instances = e.sv.Subtract(m.Instances, everyInstance(s)); m.Instances.IsPlainEmpty() {
				continue
			}
		}
		kept = append(kept, m)
	}
	e.scop.Marks = kept
	return covered
}

func (e *editor) pack(a *arguments) {
	value, loop := a.name("the name of an array, or of an operation in a statement's body"), ""
	hasLayout := a.accept("as")
	if a.accept("at"); !hasLayout && a.atName() {
		loop, hasLayout = a.loop(), a.accept("as")
	}
	var layout []string
	if hasLayout {
		layout = a.loops(1)
	}
	a.end()
	candidates := e.selected()
	if loops := slices.DeleteFunc(append([]string{loop}, layout...), func(name string) bool { return name == "" }); len(loops) > 0 {
		targets := e.named(loops...)
		candidates = slices.DeleteFunc(candidates, func(s *nest.Statement) bool { return !isTarget(targets, s) })
	}
	marks := len(e.scop.Marks)
	for _, s := range candidates {
		if s.Body == nil {
			e.fail("the file does not say what %s computes, so nothing in it can be packed", s.Name)
		}
		for _, op := range s.Body {
			if op.Name == value && e.scop.Array(value) == nil || op.Opcode == jscop.OpLoad && s.Accesses[op.Access].Array() == value {
				e.packValue(s, op, value, loop, layout)
			}
		}
	}
	if len(e.scop.Marks) == marks {
		e.fail("no array or operation named %q is read by %s", value, namesOf(candidates))
	}
}

func (e *editor) packValue(s *nest.Statement, op *jscop.Op, value, loop string, layout []string) {
	if layout == nil {
		inside := 0
		if loop != "" {
			inside = s.Dim(loop) + 1
		}
		for d := inside; d < len(s.Names); d++ {
			if s.Names[d] != "" && e.variesWith(s, op, s.Pieces[0].Time[d]) {
				layout = append(layout, s.Names[d])
			}
		}
	}
	buffer := e.freshArray(value + "_packed")
	cells := &nest.Statement{Statement: s.Statement}
	for _, p := range s.Pieces {
		cell := make([]isl.Aff, len(layout))
		for i, name := range layout {
			cell[i] = p.Time[s.Dim(name)]
		}
		cells.Pieces = append(cells.Pieces, nest.Piece{Where: p.Where, Time: cell})
	}
	tuple := isl.NewTuple(buffer, make([]string, len(layout))...)
	e.scop.Marks = append(e.scop.Marks, jscop.Mark{
		Kind: jscop.Pack, Instances: everyInstance(s), Loop: loop, Value: op.Name,
		Layout: e.sv.Coalesce(cells.Map(e.sv, len(layout)).WithOut(tuple)),
	})
	e.note("makes the buffer %v", isl.NewTuple(buffer, layout...))
}

// variesWith reports whether an operation depends on an iterator that a loop moves.
func (e *editor) variesWith(s *nest.Statement, op *jscop.Op, loop isl.Aff) bool {
	varies := map[*jscop.Op]bool{}
	for _, step := range s.Body {
		varies[step] = slices.ContainsFunc(step.Operands(), func(operand *jscop.Op) bool { return varies[operand] }) ||
			loop.Mentions(func(v isl.Var) bool {
				return v.Kind == isl.KindDim && (step.Index.Involves(v.Aff()) ||
					step.TouchesMemory() && s.Accesses[step.Access].Relation.Flatten().Involves(v.Aff()))
			})
	}
	return varies[op]
}

func (e *editor) freshArray(name string) string {
	for e.scop.Array(name) != nil || slices.ContainsFunc(e.scop.Marks, func(m jscop.Mark) bool {
		return m.Kind == jscop.Pack && m.Layout.Space().Out().Name() == name
	}) {
		name += "_"
	}
	return name
}
