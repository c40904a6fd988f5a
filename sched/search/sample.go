package search

// The estimate looks at a loop tree through samples. A sample is one random way down to a statement.
// Its weight, the product of the trip counts on the way, is how many instances it stands for, so
// triangles, partial tiles and conditions need no cases of their own. Strides are measured too:
// one loop takes a step, and the loops inside keep their distance from their lower bounds.

import (
	"math/rand/v2"
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

const descents = 24

type sample struct {
	call   *ast.Call
	weight float64
	loops  []level // outermost first
	refs   []reference
}

type level struct {
	*ast.For
	trips, at int64
}

// A reference is an access as one sample sees it.
type reference struct {
	array   *jscop.Array
	write   bool
	cell    []int64
	strides [][]int64 // for each loop, the change of each subscript; nil if they depend on data
}

func (r reference) moves(loop int) bool {
	return r.strides == nil || slices.ContainsFunc(r.strides[loop], func(n int64) bool { return n != 0 })
}

// inOrder reports whether the loop goes to a neighbouring cell, or stays.
func (r reference) inOrder(loop int) bool {
	if r.strides == nil || len(r.cell) == 0 {
		return r.strides != nil
	}
	stride, last := r.strides[loop], len(r.cell)-1
	return max(stride[last], -stride[last]) <= 1 && !slices.ContainsFunc(stride[:last], func(n int64) bool { return n != 0 })
}

type sampler struct {
	sv         *isl.Solver
	scop       *jscop.Scop
	params     map[string]isl.Int
	random     *rand.Rand
	counters   map[int]isl.Int
	subscripts map[*jscop.Access][]isl.Piece
	samples    []*sample
}

func takeSamples(sv *isl.Solver, scop *jscop.Scop, tree *ast.Tree, sizes Sizes) []*sample {
	s := &sampler{
		sv: sv, scop: scop, params: sizes.Ints(), random: rand.New(rand.NewPCG(1, 1)),
		counters: map[int]isl.Int{}, subscripts: map[*jscop.Access][]isl.Piece{},
	}
	for range descents {
		s.descend(tree.Root, nil, 1.0/descents)
	}
	return s.samples
}

func (s *sampler) descend(n ast.Node, path []level, weight float64) {
	switch n := n.(type) {
	case *ast.Block:
		for _, child := range n.Nodes {
			s.descend(child, path, weight)
		}
	case *ast.If:
		s.descend(n.Taken(s.params, s.counters), path, weight)
	case *ast.For:
		first, last := n.Range(s.params, s.counters)
		if steps, fits := last.Sub(first).FloorDiv(isl.NewInt(n.Step)).Int64(); fits && steps >= 0 {
			l := level{n, steps + 1, int64(s.random.Uint64N(uint64(steps) + 1))}
			s.counters[n.Dim] = first.Add(isl.NewInt(l.at * n.Step))
			s.descend(n.Body, append(slices.Clip(path), l), weight*float64(l.trips))
		}
	case *ast.Call:
		s.samples = append(s.samples, &sample{n, weight, path, s.references(n, path)})
	}
}

// iterators returns those of the call's instance after one more step of a loop, or of none for -1.
func (s *sampler) iterators(call *ast.Call, path []level, stepped int) []isl.Int {
	counters := map[int]isl.Int{}
	for i, l := range path {
		if i == stepped {
			l.at++
		}
		first, _ := l.Range(s.params, counters)
		counters[l.Dim] = first.Add(isl.NewInt(l.at * l.Step))
	}
	iterators := make([]isl.Int, len(call.Args))
	for i, a := range call.Args {
		iterators[i] = s.eval(a, func(d int) isl.Int { return counters[d] })
	}
	return iterators
}

func (s *sampler) eval(a isl.Aff, dim func(int) isl.Int) isl.Int {
	return a.Eval(func(v isl.Var) isl.Int {
		if v.Kind == isl.KindParam {
			return s.params[v.Name]
		}
		return dim(v.Index)
	})
}

func (s *sampler) references(call *ast.Call, path []level) (refs []reference) {
	points := make([][]isl.Int, len(path)+1)
	for i := range points {
		points[i] = s.iterators(call, path, i-1)
	}
	s.sv.Charge(int64(10 * len(points) * (len(points) + len(call.Statement.Accesses))))
	for i := range call.Statement.Accesses {
		access := &call.Statement.Accesses[i]
		r := reference{array: s.scop.Array(access.Array()), write: access.IsWrite(), cell: make([]int64, access.Relation.OutDims())}
		pieces, known := s.subscripts[access]
		if !known {
			pieces, _ = jscop.Functions(s.sv, access.Relation, call.Statement.Domain)
			s.subscripts[access] = pieces
		}
		for p := 0; len(pieces) > 0 && p < len(points); p++ {
			cell := make([]int64, len(r.cell))
			for d, subscript := range pieces[0].Outputs {
				cell[d], _ = s.eval(subscript, func(i int) isl.Int { return points[p][i] }).Int64()
				cell[d] -= r.cell[d]
			}
			if p == 0 {
				r.cell, r.strides = cell, [][]int64{}
			} else {
				r.strides = append(r.strides, cell)
			}
		}
		if r.array != nil && r.array.Storage != jscop.Effect {
			refs = append(refs, r)
		}
	}
	return refs
}
