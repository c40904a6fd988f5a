package show

// The browser has no solver. It gets each set as a loop tree that lists the set's points, and each
// schedule as expressions, and runs those for the sizes that the reader picks.

import (
	"maps"
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/search"
)

type model struct {
	Params      []string     `json:"params"`
	Sizes       []int64      `json:"sizes"`
	Statements  []statement  `json:"statements"`
	Dependences []dependence `json:"dependences"`
}

type statement struct {
	Name      string   `json:"name"`
	Iterators []string `json:"iterators"`
	Loops     []string `json:"loops"`
	Tiles     []int    `json:"tiles"` // the schedule's dimensions that count tiles
	Points    []loop   `json:"points"`
	Original  []piece  `json:"original"`
	Schedule  []piece  `json:"schedule"`
}

type piece struct {
	Where condition    `json:"where"`
	Time  []expression `json:"time"`
}

// A dependence's points are the source's iterators followed by the sink's.
type dependence struct {
	Kind   sched.Kind `json:"kind"`
	Array  string     `json:"array"`
	Source int        `json:"source"`
	Sink   int        `json:"sink"`
	Points []loop     `json:"points"`
	// Refused is set if the judge objects to the order of these statements on this array. Then a pair
	// is violated if it is reversed, or if one of the Marked dimensions is the first to part it.
	Refused bool  `json:"refused"`
	Marked  []int `json:"marked"`
}

// A loop is a node of a loop tree: a loop if it has a Step, a point if it has At, and else a condition.
type loop struct {
	Dim   int            `json:"dim,omitzero"`
	Lower [][]expression `json:"lower,omitzero"`
	Upper [][]expression `json:"upper,omitzero"`
	Step  int64          `json:"step,omitzero"`
	Where condition      `json:"where,omitzero"`
	Body  []loop         `json:"body,omitzero"`
	Else  []loop         `json:"else,omitzero"`
	At    []expression   `json:"at,omitzero"`
}

// A condition holds if all the expressions of one of its lists are at least 0.
type condition [][]expression

// An expression is a constant plus terms.
type expression struct {
	Constant int64  `json:"c,omitzero"`
	Terms    []term `json:"t,omitzero"`
}

// A term is a multiple of a floor if it has a Divisor, and else of a variable. The parameters come first among those.
type term struct {
	Factor    int64       `json:"f"`
	Variable  int         `json:"v,omitzero"`
	Numerator *expression `json:"n,omitzero"`
	Divisor   int64       `json:"d,omitzero"`
}

type modeler struct {
	sv   *isl.Solver
	scop *jscop.Scop
	*model
}

func newModel(sv *isl.Solver, scop *jscop.Scop, violations []*sched.Violation, given search.Sizes) *model {
	m := modeler{sv, scop, &model{Params: append([]string{}, scop.Context.Space().Params()...)}}
	sizes := startingSizes(sv, scop, violations, given)
	for _, name := range m.Params {
		m.Sizes = append(m.Sizes, sizes[name])
	}
	for _, s := range scop.Statements {
		m.Statements = append(m.Statements, m.statement(s))
	}
	for _, d := range sched.Dependences(sv, scop) {
		source, sink := scop.Statements[d.Source], scop.Statements[d.Sink]
		pairs := sv.IntersectRange(sv.IntersectDomain(d.Relation, source.Domain), sink.Domain)
		shown := dependence{Kind: d.Kind, Array: d.Array, Source: d.Source, Sink: d.Sink, Points: m.points(pairs.Flatten())}
		for _, v := range violations {
			if v.Array != d.Array || v.Source.Statement.Name != source.Name || v.Sink.Statement.Name != sink.Name || d.Reduction {
				continue
			}
			if shown.Refused = true; v.Mark != "" {
				shown.Marked = append(shown.Marked, v.Dimension)
			}
		}
		m.Dependences = append(m.Dependences, shown)
	}
	return m.model
}

// startingSizes are small enough to see each point, and large enough for the judge's examples.
func startingSizes(sv *isl.Solver, scop *jscop.Scop, violations []*sched.Violation, given search.Sizes) search.Sizes {
	const instances, side = 12_000, 22
	sizer := search.NewSizer(sv, scop, given)
	limit := sizer.At(side)
	sizes := sizer.Largest(instances, func(sizes search.Sizes) bool {
		return !slices.ContainsFunc(slices.Collect(maps.Keys(sizes)), func(name string) bool { return sizes[name] > limit[name] })
	})
	for _, v := range violations {
		for _, p := range v.Parameters {
			if _, isGiven := given[p.Name]; !isGiven {
				sizes[p.Name] = max(sizes[p.Name], number(p.Value))
			}
		}
	}
	return sizes
}

func (m modeler) statement(s *jscop.Statement) statement {
	shown := statement{Name: s.Name, Iterators: s.Iterators(m.Params), Loops: s.Loops, Points: m.points(sched.LiveDomain(m.sv, m.scop, s))}
	shown.Original, _ = m.pieces(s, s.OriginalSchedule)
	shown.Schedule, shown.Tiles = m.pieces(s, s.Schedule)
	return shown
}

func (m modeler) pieces(s *jscop.Statement, schedule isl.Map) (shown []piece, tiles []int) {
	pieces, _ := jscop.Functions(m.sv, schedule, s.Domain)
	for _, p := range pieces {
		shown = append(shown, piece{m.condition(m.sv.Conjunctions(p.Domain)), m.expressions(p.Outputs)})
		for d, a := range p.Outputs {
			if countsTiles(a) && !slices.Contains(tiles, d) {
				tiles = append(tiles, d)
			}
		}
	}
	slices.Sort(tiles)
	return shown, tiles
}

// countsTiles tells floor(i/8) from i mod 8, which is i - 8*floor(i/8).
func countsTiles(a isl.Aff) bool {
	return slices.ContainsFunc(a.Terms(), func(t isl.Term) bool {
		return t.Var.Kind == isl.KindFloor && t.Coeff.Abs().Is(1)
	})
}

// points returns the loops that list a set.
func (m modeler) points(s isl.Set) []loop {
	if m.sv.IsEmpty(s) {
		return []loop{}
	}
	order := m.sv.Identity(s.WithTuple(isl.NewTuple("P", make([]string, s.Dims())...))).WithOut(isl.AnonymousTuple(s.Dims()))
	tree, err := ast.BuildSchedule(m.sv, ast.Schedule{Map: isl.UnionOfMaps(order)}, ast.Options{})
	if err != nil {
		m.sv.Fail(err)
	}
	return m.loops(tree.Root)
}

func (m modeler) loops(n ast.Node) []loop {
	list := []loop{}
	switch n := n.(type) {
	case *ast.Block:
		for _, child := range n.Nodes {
			list = append(list, m.loops(child)...)
		}
	case *ast.For:
		list = []loop{{Dim: n.Dim, Lower: m.bound(n.Lower), Upper: m.bound(n.Upper), Step: n.Step, Body: m.loops(n.Body)}}
	case *ast.If:
		list = []loop{{Where: m.condition(n.Cond), Body: m.loops(n.Then), Else: m.loops(n.Else)}}
	case *ast.Call:
		list = []loop{{At: m.expressions(n.Args)}}
	}
	return list
}

func (m modeler) bound(b ast.Bound) (lists [][]expression) {
	for _, alternative := range b {
		lists = append(lists, m.expressions(alternative))
	}
	return lists
}

func (m modeler) condition(alternatives [][]isl.Constraint) condition {
	lists := condition{}
	for _, constraints := range alternatives {
		var affs []isl.Aff
		for _, c := range constraints {
			if affs = append(affs, c.Aff); c.Equality {
				affs = append(affs, c.Aff.Neg())
			}
		}
		lists = append(lists, m.expressions(affs))
	}
	return lists
}

func (m modeler) expressions(affs []isl.Aff) []expression {
	list := make([]expression, len(affs))
	for i, a := range affs {
		list[i].Constant = number(a.Constant())
		for _, t := range a.Terms() {
			shown := term{Factor: number(t.Coeff)}
			switch t.Var.Kind {
			case isl.KindFloor:
				shown.Numerator, shown.Divisor = &m.expressions([]isl.Aff{t.Var.Numerator()})[0], number(t.Var.Denominator())
			case isl.KindParam:
				shown.Variable = slices.Index(m.Params, t.Var.Name)
			default:
				shown.Variable = len(m.Params) + t.Var.Index
			}
			list[i].Terms = append(list[i].Terms, shown)
		}
	}
	return list
}

// number cuts a value down to what JavaScript holds exactly. No picture reaches that far.
func number(n isl.Int) int64 {
	const limit = 1 << 50
	value, fits := n.Int64()
	if !fits {
		value = int64(n.Sign()) * limit
	}
	return min(max(value, -limit), limit)
}
