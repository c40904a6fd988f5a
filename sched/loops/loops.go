// Package loops says what a SCoP's dependences mean for the loops of its current schedule.
package loops

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/nest"
)

// A Report lists the dependences and the loops.
type Report struct {
	Dependences []Dependence `json:"dependences"`
	Loops       []Loop       `json:"loops"`
}

// A Dependence relates instances of Source to those of Sink that must run later.
type Dependence struct {
	Kind   sched.Kind `json:"kind"`
	Source string     `json:"source"`
	Sink   string     `json:"sink"`
	Array  string     `json:"array"`
	// Loops are those that the two statements share. Vector has the distance along each, or if that
	// varies its direction: +, -, 0+, 0- or *.
	Loops  []string `json:"loops"`
	Vector []string `json:"vector"`
	// CarriedBy are the loops that are the outermost to part some pair of instances.
	CarriedBy []string `json:"carried_by"`
	// Reorderable is set between the updates of a reduction that gives the same bits in any order.
	Reorderable bool   `json:"reorderable"`
	Relation    string `json:"relation"`
}

// Kind says how the iterations of a loop depend on one another.
type Kind string

// The kinds of loop.
const (
	Parallel         Kind = "parallel"
	Reduction        Kind = "reduction"         // only updates that may be reordered
	OrderedReduction Kind = "ordered reduction" // only updates whose order decides the bits
	Sequential       Kind = "sequential"
)

// A Loop is one loop of the schedule. A report has them in the order of the generated code.
type Loop struct {
	Name       string   `json:"name"`
	Depth      int      `json:"depth"` // 0 for an outermost loop
	Statements []string `json:"statements"`
	Kind       Kind     `json:"kind"`
	// Arrays are those whose dependences the loop carries. In a parallel loop they are scalars of
	// which each iteration gets its own.
	Arrays []string `json:"arrays"`
	// Permutable are the loops around it, up to its parent, with which it may be interchanged and tiled.
	Permutable []string `json:"permutable_with"`
}

// edge is a dependence with the differences between its times.
type edge struct {
	sched.Dependence
	source, sink *nest.Statement
	distances    isl.Set
}

type analysis struct {
	*nest.Nest
	sv     *isl.Solver
	scop   *jscop.Scop
	edges  []edge
	report Report
}

// Analyze computes the report.
func Analyze(sv *isl.Solver, scop *jscop.Scop) (Report, error) {
	n, err := nest.Load(sv, scop)
	if err != nil {
		return Report{}, err
	}
	a := &analysis{Nest: n, sv: sv, scop: scop}
	for _, d := range sched.Dependences(sv, scop) {
		e := edge{Dependence: d, source: n.Statements[d.Source], sink: n.Statements[d.Sink]}
		shared := min(nest.Parting(e.source, e.sink), n.Len())
		pairs := sv.IntersectParams(d.Relation, scop.Context)
		e.distances = sv.Deltas(sv.ApplyRange(sv.ApplyDomain(pairs, e.source.Map(sv, shared)), e.sink.Map(sv, shared)))
		a.edges = append(a.edges, e)
		a.report.Dependences = append(a.report.Dependences, a.describe(e))
	}
	a.visit(n.Statements, 0, nil)
	return a.report, nil
}

// within returns the distances of the pairs that no dimension before d parts.
func (e edge) within(d int) isl.Set {
	zeros := make([]isl.Constraint, d)
	for i := range zeros {
		zeros[i] = isl.Dim(i).EQ(isl.Aff{})
	}
	return e.distances.Where(zeros...)
}

func (a *analysis) signs(distances isl.Set, d int) (negative, positive bool) {
	return !a.sv.IsEmpty(distances.Where(isl.Dim(d).LT(isl.Aff{}))), !a.sv.IsEmpty(distances.Where(isl.Dim(d).GT(isl.Aff{})))
}

func (a *analysis) carries(e edge, d int) bool {
	negative, positive := a.signs(e.within(d), d)
	return negative || positive
}

func (a *analysis) describe(e edge) Dependence {
	described := Dependence{
		Kind: e.Kind, Source: e.source.Name, Sink: e.sink.Name, Array: e.Array, Reorderable: e.Reduction,
		Relation: a.sv.Coalesce(a.sv.GistParams(e.Relation, a.scop.Context)).String(),
	}
	for d, name := range e.sink.Names[:e.distances.Dims()] {
		if name == "" {
			continue
		}
		described.Loops, described.Vector = append(described.Loops, name), append(described.Vector, a.direction(e.distances, d))
		if a.carries(e, d) {
			described.CarriedBy = append(described.CarriedBy, name)
		}
	}
	return described
}

func (a *analysis) direction(distances isl.Set, d int) string {
	point, _ := a.sv.Sample(distances)
	distance := isl.ConstInt(point.Value(isl.Var{Kind: isl.KindDim, Index: d}))
	if a.sv.IsEmpty(distances.Where(isl.Dim(d).LT(distance))) && a.sv.IsEmpty(distances.Where(isl.Dim(d).GT(distance))) {
		return distance.String()
	}
	negative, positive := a.signs(distances, d)
	direction := "+"
	if negative && positive {
		return "*"
	} else if negative {
		direction = "-"
	}
	if !a.sv.IsEmpty(distances.Where(isl.Dim(d).EQ(isl.Aff{}))) {
		return "0" + direction
	}
	return direction
}

// visit reports the loops from dimension d on of statements that share the loops at the dimensions outer.
func (a *analysis) visit(statements []*nest.Statement, d int, outer []int) {
	if d == a.Len() {
		return
	}
	rest := nest.Nest{Statements: slices.SortedStableFunc(slices.Values(statements), nest.Compare)}
	for len(rest.Statements) > 0 {
		inside := rest.Sharing(rest.Statements[0], d+1)
		rest.Statements = slices.DeleteFunc(rest.Statements, func(s *nest.Statement) bool { return slices.Contains(inside, s) })
		if i := slices.IndexFunc(inside, func(s *nest.Statement) bool { return s.Names[d] != "" }); i >= 0 {
			a.report.Loops = append(a.report.Loops, a.loop(inside, inside[i].Names, d, outer))
			a.visit(inside, d+1, append(slices.Clip(outer), d))
		} else {
			a.visit(inside, d+1, outer)
		}
	}
}

func (a *analysis) loop(inside []*nest.Statement, names []string, d int, outer []int) Loop {
	l := Loop{Name: names[d], Depth: len(outer), Kind: Parallel}
	for _, s := range inside {
		l.Statements = append(l.Statements, s.Name)
	}
	edges := slices.DeleteFunc(slices.Clone(a.edges), func(e edge) bool {
		return !slices.Contains(inside, e.source) || !slices.Contains(inside, e.sink) || e.distances.Dims() <= d
	})
	order := []Kind{Parallel, Reduction, OrderedReduction, Sequential}
	for _, e := range edges {
		if !a.carries(e, d) {
			continue
		}
		l.Kind = order[max(slices.Index(order, l.Kind), slices.Index(order, a.obstacle(e)))]
		if !slices.Contains(l.Arrays, e.Array) {
			l.Arrays = append(l.Arrays, e.Array)
		}
	}
	for first, o := range slices.Backward(outer) {
		if !a.permutes(inside, append(slices.Clone(outer[first:]), d)) {
			break
		}
		l.Permutable = slices.Insert(l.Permutable, 0, names[o])
	}
	return l
}

// permutes reports whether the loops at some dimensions around the given statements may run in any
// order. Other statements in the outermost must first get a loop of their own.
func (a *analysis) permutes(inside []*nest.Statement, band []int) bool {
	around := a.Sharing(inside[0], band[0])
	side := func(s *nest.Statement) int {
		if slices.Contains(inside, s) {
			return 0
		}
		return nest.Compare(s, inside[0])
	}
	for _, e := range a.edges {
		switch {
		case e.Reduction || e.distances.Dims() <= band[0] || !slices.Contains(around, e.source):
		case side(e.source) != 0 || side(e.sink) != 0:
			if side(e.source) > side(e.sink) && !a.sv.IsEmpty(e.within(band[0])) {
				return false
			}
		case e.Kind != sched.Flow && a.isPrivate(e.Array, inside, band):
		case slices.ContainsFunc(band, func(d int) bool {
			negative, _ := a.signs(e.within(band[0]), min(d, e.distances.Dims()-1))
			return negative
		}):
			return false
		}
	}
	return true
}

// isPrivate reports whether an array is a scalar whose values stay within one iteration of some loops.
func (a *analysis) isPrivate(array string, inside []*nest.Statement, band []int) bool {
	if declared := a.scop.Array(array); declared == nil || declared.Storage != jscop.Local {
		return false
	}
	return !slices.ContainsFunc(a.edges, func(e edge) bool {
		from, to := slices.Contains(inside, e.source), slices.Contains(inside, e.sink)
		return e.Array == array && e.Kind == sched.Flow && (from != to ||
			from && slices.ContainsFunc(band, func(d int) bool { return d >= e.distances.Dims() || a.carries(e, d) }))
	})
}

// obstacle says what a dependence makes of a loop that carries it.
func (a *analysis) obstacle(e edge) Kind {
	switch array := a.scop.Array(e.Array); {
	case e.Reduction:
		return Reduction
	case e.source == e.sink && accumulates(e.source.Statement, e.Array) && a.staysInOneCell(e):
		return OrderedReduction
	case array != nil && array.Storage == jscop.Local && e.Kind != sched.Flow:
		return Parallel
	}
	return Sequential
}

// staysInOneCell reports whether both ends of a dependence within a statement write the same cell.
func (a *analysis) staysInOneCell(e edge) bool {
	cell := written(e.source.Statement, e.Array)
	return a.sv.IsSubset(e.Relation, a.sv.ApplyRange(cell, cell.Reverse()))
}

func written(s *jscop.Statement, array string) isl.Map {
	return s.Accesses[slices.IndexFunc(s.Accesses, func(a jscop.Access) bool { return a.IsWrite() && a.Array() == array })].Relation
}

// accumulates reports whether a statement is cell = cell + x, or the like, for a cell of the array.
// Without a body, it is enough that it reads the cell that it writes.
func accumulates(s *jscop.Statement, array string) bool {
	if !slices.ContainsFunc(s.Accesses, func(a jscop.Access) bool { return a.IsWrite() && a.Array() == array }) {
		return false
	}
	read := slices.IndexFunc(s.Accesses, func(a jscop.Access) bool { return !a.IsWrite() && a.Relation.PlainEqual(written(s, array)) })
	if read < 0 || s.Body == nil {
		return read >= 0
	}
	i := slices.IndexFunc(s.Body, func(op *jscop.Op) bool { return op.Opcode == jscop.OpLoad && op.Access == read })
	if i < 0 {
		return false
	}
	partial := s.Body[i]
	for _, op := range s.Body[i+1:] {
		switch at := slices.Index(op.Args, partial); {
		case at < 0:
		case op.Opcode == jscop.OpStore:
			return true
		case op.Opcode == "fadd", op.Opcode == "add", op.Opcode == "select",
			at == 0 && (op.Opcode == "fsub" || op.Opcode == "sub"), at == 2 && op.Text == "llvm.fmuladd":
			partial = op
		case op.Opcode == "fmul" && partial == s.Body[i]:
			return slices.ContainsFunc(s.Body, func(store *jscop.Op) bool { return store.Opcode == jscop.OpStore && store.Args[0] == op })
		case op.Opcode != "fcmp" && op.Opcode != "icmp":
			return false
		}
	}
	return false
}
