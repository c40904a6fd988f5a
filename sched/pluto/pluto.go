// Package pluto finds affine schedules whose loops can be tiled.
//
// A schedule is built one row at a time. A row gives each statement an affine function of its
// iterators, and the distance of a dependence is the row's value at the sink minus that at the
// source. A row is valid if no distance is negative. Rows that are all valid for the same
// dependences form a band: its loops may be permuted and tiled at will. When no further row
// exists the band ends, the dependences that it carries are dropped, and the statements are split
// into strongly connected components, which are scheduled in turn and fused where that pays.
//
// The method is that of Bondhugula et al., "A Practical Automatic Polyhedral Parallelizer and
// Locality Optimizer" (2008), with the clustering of Verdoolaege and Janssens, "Scheduling for
// PPCG" (2017), and Feautrier's step (1992) where no band exists.
//
// The package sees only domains and relations. It can therefore be called on any subset of a
// SCoP's statements, below any loops that are already fixed.
package pluto

import (
	"errors"

	"github.com/jscop/jscop/isl"
)

// A Problem is a set of statements and the relations between their instances.
type Problem struct {
	Context     isl.Set // what is known about the parameters; may have no value
	Domains     []isl.Set
	Dependences []Edge
	// Outer holds, for each statement, the rows of loops that are already fixed. Only instances
	// that agree on all of them are ordered. It may be nil.
	Outer [][]isl.Aff
}

// A Role is a set of demands that an edge makes.
type Role uint8

// The roles of an edge.
const (
	// Validity demands that the sink does not run before the source.
	Validity Role = 1 << iota
	// Proximity asks for a short distance.
	Proximity
	// Coincidence asks for distance 0. A row is parallel if it has that on every such edge.
	Coincidence
)

// An Edge relates instances of two statements, which are indices into Problem.Domains.
type Edge struct {
	Source, Sink int
	Relation     isl.Map
	// Only limits the edge to some roles. A dependence has all three, and leaves it 0.
	Only Role
	// Label names the edge in reasons, as in "the flow dependence of S1 on S0 through A".
	Label string
}

// Fusion says which statements share loops although no cycle of dependences makes them.
type Fusion string

// The ways to fuse. The zero value means Smart.
const (
	// Min gives each strongly connected component loops of its own.
	Min Fusion = "min"
	// Smart fuses components that share data, if that costs no band depth and leaves a parallel loop.
	Smart Fusion = "smart"
	// Max fuses whatever can share a loop.
	Max Fusion = "max"
)

// An Objective says which of the valid rows is best.
type Objective uint8

// The objectives.
const (
	// Natural prefers the program's own loops, in their order. It skews, reverses or shifts by a
	// parameter only to deepen a band.
	Natural Objective = iota
	// Distance takes parallel rows first, at any skew, and then those with the shortest distances.
	Distance
)

// Options steer the search. The zero value is a good default.
type Options struct {
	Fuse      Fusion
	Objective Objective
	// FirstBand stops below the outermost band of each statement.
	FirstBand bool
	// Diamond looks for Node.Diamond.
	Diamond bool

	// OuterCoincidence allows only bands that start with a parallel row. Elsewhere, a single
	// row carries as many dependences as it can.
	OuterCoincidence bool
	// KeepCoincidence refuses a fusion that loses any parallel row.
	KeepCoincidence bool
	// Cluster makes Smart fuse along every proximity edge that costs no band depth, at any shift,
	// and keeps Max from fusing what no edge connects.
	Cluster bool
	// Feautrier carries every dependence as early as possible, instead of forming bands.
	Feautrier bool

	// MaxCoefficient and MaxConstant bound the numbers in a row, if they are not 0.
	MaxCoefficient, MaxConstant int64
}

// A Node is a band of loops around its children, which run in order. Without rows it is a plain
// sequence. A node without children holds one statement, unless Options.FirstBand cut it short.
type Node struct {
	Statements []int       // in ascending order
	Rows       [][]isl.Aff // Rows[r][k] is row r of Statements[k]
	Parallel   []bool      // whether row r is parallel wherever in the band it is put
	Children   []*Node

	// Diamond is a row that may stand in for Rows[0], so that a whole front of tiles can start
	// at once. It is set only for a band whose first row carries the time of a stencil.
	Diamond []isl.Aff
	// Reasons say why the band is not deeper, and why the children are fused or apart.
	Reasons []string
}

// ErrNoSchedule means that no affine schedule was found. Either the dependences form a cycle, or
// they can be told apart only by their floors, which the search does not see.
var ErrNoSchedule = errors.New("no affine schedule respects the dependences")

// Schedule orders the instances of the problem's statements. The error is ErrNoSchedule, or what
// the solver failed with, such as isl.ErrBudget.
func Schedule(sv *isl.Solver, problem Problem, options Options) (root *Node, err error) {
	err = sv.Try(0, func() {
		s, all := newScheduler(sv, problem, options)
		root = s.schedule(all)
	})
	return root, err
}

type scheduler struct {
	sv         *isl.Solver
	options    Options
	params     []string
	statements []*statement
}

// schedule orders a group below the bands that its statements already have.
func (s *scheduler) schedule(g group) *Node {
	clusters, reasons := s.cluster(g)
	if len(clusters) == 1 {
		node := s.descend(clusters[0])
		node.Reasons = append(reasons, node.Reasons...)
		return node
	}
	node := &Node{Statements: g.indices(), Reasons: reasons}
	for _, c := range clusters {
		node.Children = append(node.Children, s.descend(c))
	}
	return node
}

// descend fixes a band and schedules what is inside it.
func (s *scheduler) descend(b *band) *Node {
	node := &Node{Statements: b.indices()}
	if len(b.statements) == 1 && len(b.statements[0].free) == 0 {
		return node
	}
	if len(b.rows) == 0 {
		b = s.carry(b.group)
		node.Reasons = append(node.Reasons, s.explainCarry(b))
	} else if reason := s.explainEnd(b); reason != "" {
		node.Reasons = append(node.Reasons, reason)
	}
	for _, r := range b.rows {
		node.Rows = append(node.Rows, s.expressions(r))
		node.Parallel = append(node.Parallel, s.isParallel(b.group, r))
	}
	if s.options.Diamond {
		node.Diamond = s.expressions(s.diamond(b))
	}
	for k, t := range b.statements {
		t.free = b.free[k]
	}
	if s.options.FirstBand || len(b.statements) == 1 && len(b.free[0]) == 0 {
		return node
	}
	inside := s.schedule(s.uncarried(b))
	if len(inside.Rows) > 0 {
		node.Children = []*Node{inside}
	} else {
		node.Children, node.Reasons = inside.Children, append(node.Reasons, inside.Reasons...)
	}
	return node
}
