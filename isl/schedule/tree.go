// Package schedule holds schedule trees, and reads and writes them in isl's YAML.
//
// A [Tree] names the instances to run, and orders them from the root down: a [Band] by the
// values of its members, a [Sequence] by the child that an instance falls into. A nil [Node] is
// a leaf, which leaves the remaining order open.
package schedule

import "github.com/jscop/jscop/isl"

// A Tree orders the instances in Domain.
type Tree struct {
	Domain isl.UnionSet
	Child  Node
}

// A Node is nil, or a pointer to a [Band], [Sequence], [Filter], [Context], [Guard], [Mark],
// [Expansion] or [Extension].
type Node interface{ isNode() }

// A Band orders instances lexicographically by the values of its members.
type Band struct {
	Members    []Member
	Permutable bool
	// Options steer the loop generator, as in { separate[x]; isolate[[] -> [i]] : i < 10 }.
	Options isl.UnionSet
	Child   Node
}

// A Member is one dimension of a band: a loop.
type Member struct {
	Value      isl.UnionMap // gives each instance one number
	Coincident bool         // dependences do not cross its iterations
}

// A Sequence runs its children one after another.
type Sequence struct {
	Children  []*Filter
	Unordered bool // isl's "set" node: any order will do
}

// A Filter keeps only the given instances.
type Filter struct {
	Instances isl.UnionSet
	Child     Node
}

// A Context states what the parameters and the members of the outer bands are known to satisfy.
type Context struct {
	Known isl.Set
	Child Node
}

// A Guard runs its child only where the parameters and the members of the outer bands satisfy Holds.
type Guard struct {
	Holds isl.Set
	Child Node
}

// A Mark labels its child.
type Mark struct {
	Name  string
	Child Node
}

// An Expansion replaces each instance by those that Expansion maps it to. Contraction maps them back.
type Expansion struct {
	Contraction, Expansion isl.UnionMap
	Child                  Node
}

// An Extension adds the instances that Added relates to the values of the outer bands' members.
type Extension struct {
	Added isl.UnionMap
	Child Node
}

func (*Band) isNode()      {}
func (*Sequence) isNode()  {}
func (*Filter) isNode()    {}
func (*Context) isNode()   {}
func (*Guard) isNode()     {}
func (*Mark) isNode()      {}
func (*Expansion) isNode() {}
func (*Extension) isNode() {}
