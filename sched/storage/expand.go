package storage

import (
	"slices"
	"strconv"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// largestOnStack is the size in bytes above which a new array comes from the heap.
const largestOnStack = 16 << 10

// Expand moves a scalar or an array into a new array with further leading subscripts, such as [j]
// or [i mod 16]. Leading gives them for each statement that uses the array, over its iterators.
//
// If the array is visible outside the SCoP, statements are added that copy in what is read before
// it is written, and copy the last values back. The new array is the last in the result's Arrays.
// Expand reports false, and returns the SCoP as it was, if the subscripts have no affine bounds or
// would part a value from a read of it.
func Expand(sv *isl.Solver, scop *jscop.Scop, array string, leading func(statement int) []isl.Aff) (*jscop.Scop, bool) {
	e := &expansion{sv: sv, original: scop, scop: scop.Clone(), old: scop.Array(array), uses: accessesOf(scop, array)}
	if e.old == nil || len(e.uses) == 0 || !e.redirect(leading) {
		return scop, false
	}
	if e.old.Storage.Visible() {
		e.addCopies(dataFlow(sv, scop, array))
	}
	if len(sched.Check(sv, e.trial())) > 0 {
		return scop, false
	}
	return e.scop, true
}

// trial returns as much of the expanded SCoP as the judge must see.
func (e *expansion) trial() *jscop.Scop {
	if sched.IsReordered(e.scop) {
		return e.scop
	}
	x := usersOf(e.sv, e.original, e.old.Name)
	x.Arrays = e.scop.Arrays
	for _, use := range e.uses {
		x.statement(use.Statement).Accesses[use.Access].Relation = access(e.scop, use).Relation
	}
	return x.Scop
}

type expansion struct {
	sv             *isl.Solver
	original, scop *jscop.Scop
	old            *jscop.Array
	uses           []sched.AccessRef
}

// redirect declares the new array and points the accesses at it.
func (e *expansion) redirect(leading func(statement int) []isl.Aff) bool {
	sv := e.sv
	extra := len(leading(e.uses[0].Statement))
	name := e.freshName(e.old.Name + "_all")
	cells := isl.NewTuple(name, make([]string, extra+access(e.scop, e.uses[0]).Relation.OutDims())...)
	used := isl.EmptySet(isl.SetSpace(cells))
	for _, use := range e.uses {
		a, subscripts := access(e.scop, use), leading(use.Statement)
		if len(subscripts) != extra {
			return false
		}
		a.Relation = sv.FlatRangeProduct(isl.MapOf(a.Relation.Space().In(), isl.AnonymousTuple(extra), subscripts...), a.Relation).WithOut(cells)
		used = sv.Union(used, sv.Apply(e.scop.Statements[use.Statement].Domain, a.Relation))
	}

	array := &jscop.Array{Name: name, Type: e.old.Type, Storage: jscop.Stack}
	bytes, shifted := isl.NewInt(int64(array.Type.Bytes())), make([]isl.Aff, cells.Len())
	for d := range shifted {
		low, high, ok := e.bounds(sv.ProjectOut(sv.ProjectOut(used, d+1, cells.Len()-d-1), 0, d))
		if !ok {
			return false
		}
		extent := high.Sub(low).Plus(1)
		shifted[d], array.Sizes = isl.Dim(d).Sub(low), append(array.Sizes, jscop.Size{Extent: extent})
		if bytes = bytes.Mul(extent.Constant()); !extent.IsConstant() || bytes.Cmp(isl.NewInt(largestOnStack)) > 0 {
			array.Storage = jscop.Heap
		}
	}
	for _, use := range e.uses {
		a := access(e.scop, use)
		a.Relation = sv.ApplyRange(a.Relation, isl.MapOf(cells, cells, shifted...))
	}
	e.scop.Arrays = append(e.scop.Arrays, array)
	return true
}

// bounds returns affine bounds of a set of one dimension. It prefers 0 below and constants above.
func (e *expansion) bounds(values isl.Set) (low, high isl.Aff, ok bool) {
	x := isl.Dim(0)
	lows, highs := []isl.Aff{isl.Const(0)}, []isl.Aff{}
	for _, constraints := range e.sv.Conjunctions(e.sv.RemoveDivs(values)) {
		for _, c := range constraints {
			factor := c.Aff.Coeff(x)
			rest := c.Aff.Sub(x.ScaleInt(factor))
			if factor.Sign() > 0 || c.Equality && factor.Sign() < 0 {
				lows = append(lows, rest.Neg().CeilDivInt(factor))
			}
			if factor.Sign() < 0 || c.Equality && factor.Sign() > 0 {
				highs = append(highs, rest.Neg().FloorDivInt(factor))
			}
		}
	}
	slices.SortStableFunc(highs, func(a, b isl.Aff) int { return len(a.Terms()) - len(b.Terms()) })
	if !e.scop.Context.IsZero() {
		values = e.sv.IntersectParams(values, e.scop.Context)
	}
	below := slices.IndexFunc(lows, func(bound isl.Aff) bool { return e.sv.IsEmpty(values.Where(x.LT(bound))) })
	above := slices.IndexFunc(highs, func(bound isl.Aff) bool { return e.sv.IsEmpty(values.Where(x.GT(bound))) })
	if below < 0 || above < 0 {
		return low, high, false
	}
	return lows[below], highs[above], true
}

// addCopies adds the statements that carry values between the old array and the new one.
func (e *expansion) addCopies(flow []sched.Transfer) {
	sv, first := e.sv, e.uses[0]
	space := isl.MapSpace(access(e.original, first).Relation.Space().Out(), access(e.scop, first).Relation.Space().Out())
	in, out := isl.EmptyMap(space), isl.EmptyMap(space) // from old cells to new ones
	for _, t := range flow {
		switch {
		case t.Write.Statement == sched.Outside:
			in = sv.Union(in, sv.ApplyRange(t.Relation, access(e.scop, t.Read).Relation))
		case t.Read.Statement == sched.Outside:
			out = sv.Union(out, sv.ApplyRange(t.Relation.Reverse(), access(e.scop, t.Write).Relation))
		}
	}
	if sv.IsEmpty(in) && sv.IsEmpty(out) {
		return
	}
	e.makeRoom()
	if !sv.IsEmpty(in) {
		e.addCopy(e.old.Name+"_in", 0, sv.Coalesce(in.Reverse()))
	}
	if !sv.IsEmpty(out) {
		e.addCopy(e.old.Name+"_out", 2, sv.Coalesce(out))
	}
}

// makeRoom starts every time with a 1, so that copies can run at 0 and 2.
func (e *expansion) makeRoom() {
	for _, s := range e.scop.Statements {
		one := isl.MapOf(s.Schedule.Space().In(), isl.AnonymousTuple(1), isl.Const(1))
		s.Schedule, s.Loops = e.sv.FlatRangeProduct(one, s.Schedule), slices.Insert(s.Loops, 0, "")
	}
	for i, mark := range e.scop.Marks {
		if !mark.Set.IsZero() {
			e.scop.Marks[i].Set = mark.Set.InsertDims(0, 1)
		}
	}
}

// addCopy adds a statement that fills each cell in the domain of a map from the cell that it maps to.
func (e *expansion) addCopy(name string, when int64, from isl.Map) {
	name = e.freshName(name)
	var loops []string
	var iterators []isl.Aff
	for d := range from.InDims() {
		loops, iterators = append(loops, "c"+strconv.Itoa(d)), append(iterators, isl.Dim(d))
	}
	instances := isl.NewTuple(name, loops...)
	domain := e.sv.Coalesce(e.sv.Domain(from)).WithTuple(instances)
	load := &jscop.Op{Name: "value", Opcode: jscop.OpLoad, Type: e.old.Type}
	e.scop.Statements = append(e.scop.Statements, &jscop.Statement{
		Name:     name,
		Domain:   domain,
		Schedule: isl.MapOf(instances, isl.AnonymousTuple(1+len(loops)), slices.Insert(slices.Clone(iterators), 0, isl.Const(when))...),
		Loops:    slices.Insert(slices.Clone(loops), 0, ""),
		Accesses: []jscop.Access{
			{Kind: jscop.Read, Relation: e.sv.GistDomain(from.WithIn(instances), domain)},
			{Kind: jscop.MustWrite, Relation: isl.MapOf(instances, from.Space().In(), iterators...)},
		},
		Body: []*jscop.Op{load, {Name: "store", Opcode: jscop.OpStore, Type: e.old.Type, Args: []*jscop.Op{load}, Access: 1}},
	})
}

func (e *expansion) freshName(base string) string {
	name := base
	for n := 2; e.scop.Array(name) != nil || e.scop.Statement(name) != nil; n++ {
		name = base + strconv.Itoa(n)
	}
	return name
}
