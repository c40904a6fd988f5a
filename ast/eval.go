package ast

import "github.com/jscop/jscop/isl"

// Range returns the loop's bounds, given the parameters and the outer loops' values by their Dim.
func (f *For) Range(params map[string]isl.Int, loops map[int]isl.Int) (first, last isl.Int) {
	m := machine{params: params, loops: loops}
	return m.bound(f.Lower, 1), m.bound(f.Upper, -1)
}

// Taken returns the branch that runs, which may be nil, given the same values as [For.Range].
func (i *If) Taken(params map[string]isl.Int, loops map[int]isl.Int) Node {
	if m := (machine{params: params, loops: loops}); m.holds(i.Cond) {
		return i.Then
	}
	return i.Else
}
