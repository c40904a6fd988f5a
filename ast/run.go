package ast

import (
	"iter"

	"github.com/jscop/jscop/isl"
)

// An Instance is one execution of a Call.
type Instance struct {
	Call *Call
	Args []isl.Int
}

// Run interprets the tree, and yields what it executes, in order. A parameter that is not given is 0.
func (t *Tree) Run(params map[string]isl.Int) iter.Seq[Instance] {
	return func(yield func(Instance) bool) {
		m := machine{params, map[int]isl.Int{}, yield}
		m.run(t.Root)
	}
}

type machine struct {
	params map[string]isl.Int
	loops  map[int]isl.Int
	yield  func(Instance) bool
}

func (m *machine) value(v isl.Var) isl.Int {
	if v.Kind == isl.KindParam {
		return m.params[v.Name]
	}
	return m.loops[v.Index]
}

// bound evaluates a lower bound if sign is 1, and an upper bound if it is -1.
func (m *machine) bound(b Bound, sign int) (loosest isl.Int) {
	for i, alternative := range b {
		var tightest isl.Int
		for j, a := range alternative {
			if v := a.Eval(m.value); j == 0 || v.Cmp(tightest) == sign {
				tightest = v
			}
		}
		if i == 0 || tightest.Cmp(loosest) == -sign {
			loosest = tightest
		}
	}
	return loosest
}

func (m *machine) holds(cond [][]isl.Constraint) bool {
alternatives:
	for _, alternative := range cond {
		for _, x := range alternative {
			if !x.Holds(m.value) {
				continue alternatives
			}
		}
		return true
	}
	return false
}

// run reports whether to go on.
func (m *machine) run(n Node) bool {
	switch n := n.(type) {
	case *Block:
		for _, child := range n.Nodes {
			if !m.run(child) {
				return false
			}
		}
	case *For:
		defer delete(m.loops, n.Dim)
		for i, last := m.bound(n.Lower, 1), m.bound(n.Upper, -1); i.Cmp(last) <= 0; i = i.Add(isl.NewInt(n.Step)) {
			if m.loops[n.Dim] = i; !m.run(n.Body) {
				return false
			}
		}
	case *If:
		if m.holds(n.Cond) {
			return m.run(n.Then)
		}
		return m.run(n.Else)
	case *Call:
		args := make([]isl.Int, len(n.Args))
		for i, a := range n.Args {
			args[i] = a.Eval(m.value)
		}
		return m.yield(Instance{n, args})
	}
	return true
}
