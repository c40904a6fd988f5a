package ast_test

import (
	"cmp"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

var (
	seeds     = flag.Int("seeds", 400, "how many random schedules to check")
	firstSeed = flag.Int("first", 0, "the first seed")
)

// Every iterator of a random statement lies in this range, so that its instances can be listed without the solver.
const least, greatest = -2, 7

// A randomStatement is a statement as expressions that the test can evaluate itself.
type randomStatement struct {
	name   string
	dims   int
	domain [][]isl.Constraint
	split  isl.Constraint // the first schedule holds where this does, and the second elsewhere
	times  [2][]isl.Aff
}

type dice struct{ *rand.Rand }

func (r dice) between(low, high int64) int64 { return low + r.Int64N(high-low+1) }
func (r dice) oneIn(n int) bool              { return r.IntN(n) == 0 }
func (r dice) param() isl.Aff                { return isl.Param([]string{"n", "m"}[r.IntN(2)]) }

// aff returns a sparse expression with small coefficients.
func (r dice) aff(dims int) isl.Aff {
	a := isl.Const(r.between(-2, 3))
	for range 1 + r.IntN(2) {
		if dims > 0 {
			a = a.Add(isl.Dim(r.IntN(dims)).Scale([]int64{1, 1, 1, 1, -1, 2, 3, -2}[r.IntN(8)]))
		}
	}
	if r.oneIn(4) {
		a = a.Add(r.param().Scale(r.between(-1, 1)))
	}
	return a
}

func (r dice) quasi(dims int) isl.Aff {
	switch a := r.aff(dims); r.IntN(8) {
	case 0:
		return a.FloorDiv(r.between(2, 4))
	case 1:
		return a.Mod(r.between(2, 4))
	default:
		return a
	}
}

func (r dice) constraint(dims int) isl.Constraint {
	switch r.IntN(8) {
	case 0:
		return r.aff(dims).Mod(r.between(2, 3)).EQ(isl.Const(0))
	case 1:
		return r.quasi(dims).EQ(r.aff(dims))
	case 2:
		return r.param().GE(isl.Const(r.between(0, 3)))
	}
	return r.quasi(dims).GE(r.aff(dims))
}

func (r dice) conjunction(dims int) []isl.Constraint {
	var c []isl.Constraint
	for d := range dims {
		i := isl.Dim(d)
		c = append(c, i.GE(isl.Const(r.between(least, 1))), i.LE(isl.Const(greatest)))
		if !r.oneIn(4) {
			c = append(c, i.LT(r.param().Plus(r.between(-1, 1))))
		}
	}
	for range r.IntN(3) {
		c = append(c, r.constraint(dims))
	}
	return c
}

func (r dice) schedule(dims, length int) []isl.Aff {
	var times, points []isl.Aff
	for len(times) < length {
		switch choice := r.IntN(8); {
		case choice < 2 || dims == 0:
			times = append(times, isl.Const(r.between(0, 1)))
		case choice < 4:
			times = append(times, isl.Dim(len(times)%dims).Plus(r.between(0, 1)))
		case choice == 4:
			a, size := r.aff(dims), r.between(2, 4)
			times, points = append(times, a.FloorDiv(size)), append(points, []isl.Aff{a, a.Mod(size)}[r.IntN(2)])
		case choice == 5 && len(points) > 0:
			times, points = append(times, points[0]), points[1:]
		default:
			times = append(times, r.quasi(dims))
		}
	}
	return times
}

func (r dice) statement(index, length int) randomStatement {
	s := randomStatement{name: fmt.Sprint("S", index), dims: []int{0, 1, 1, 2, 2, 2, 3}[r.IntN(7)]}
	s.domain = append(s.domain, r.conjunction(s.dims))
	if r.oneIn(5) {
		s.domain = append(s.domain, r.conjunction(s.dims))
	}
	if r.oneIn(5) {
		length = r.IntN(length + 1)
	}
	s.times[0], s.times[1] = r.schedule(s.dims, length), r.schedule(s.dims, length)
	if r.oneIn(6) {
		s.split = r.aff(s.dims).GE(isl.Const(3))
	}
	return s
}

func (s randomStatement) model(sv *isl.Solver) *jscop.Statement {
	tuple, times := isl.NewTuple(s.name, []string{"i", "j", "k"}[:s.dims]...), isl.AnonymousTuple(len(s.times[0]))
	all := isl.NewSet(isl.SetSpace(tuple, "n", "m"))
	model := &jscop.Statement{Name: s.name, Domain: isl.EmptySet(all.Space())}
	for _, c := range s.domain {
		model.Domain = sv.Union(model.Domain, all.Where(c...))
	}
	model.Schedule = sv.Union(
		sv.IntersectDomain(isl.MapOf(tuple, times, s.times[0]...), all.Where(s.split)),
		sv.SubtractDomain(isl.MapOf(tuple, times, s.times[1]...), all.Where(s.split)))
	for d := range times.Len() {
		model.Loops = append(model.Loops, fmt.Sprint("t", d))
	}
	return model
}

func (r dice) mark(scop *jscop.Scop) (mark jscop.Mark, ok bool) {
	kinds := []jscop.MarkKind{jscop.Isolate, jscop.Isolate, jscop.Separate, jscop.Atomic, jscop.Vector}
	d := r.IntN(4)
	mark = jscop.Mark{Kind: kinds[r.IntN(len(kinds))], Loop: fmt.Sprint("t", d), Width: 4}
	var sets []isl.Set
	for _, s := range scop.Statements {
		if d < len(s.Loops) && !r.oneIn(5) {
			sets = append(sets, s.Domain)
		}
	}
	mark.Instances, mark.Set = isl.UnionOfSets(sets...), isl.NewSet(isl.SetSpace(isl.AnonymousTuple(d+1)))
	for range 1 + r.IntN(4) {
		mark.Set = mark.Set.Where(r.quasi(d + 1).LE(r.param().Plus(r.between(-1, 3))))
	}
	return mark, len(sets) > 0
}

// An execution is an instance with all that orders it: its time, its statement, and its iterators.
type execution struct {
	name        string
	order, args []int64
}

func (e execution) String() string { return fmt.Sprint(e.name, e.args) }

func small(n isl.Int) int64 {
	value, _ := n.Int64()
	return value
}

func valuation(params map[string]isl.Int, dims []int64) func(isl.Var) isl.Int {
	return func(v isl.Var) isl.Int {
		if v.Kind == isl.KindParam {
			return params[v.Name]
		}
		return isl.NewInt(dims[v.Index])
	}
}

func satisfies(union [][]isl.Constraint, value func(isl.Var) isl.Int) bool {
	return slices.ContainsFunc(union, func(c []isl.Constraint) bool {
		return !slices.ContainsFunc(c, func(x isl.Constraint) bool { return !x.Holds(value) })
	})
}

func bruteForce(statements []randomStatement, length int, params map[string]isl.Int) []execution {
	var all []execution
	for rank, s := range statements {
		var visit func(point []int64)
		visit = func(point []int64) {
			if len(point) < s.dims {
				for i := int64(least); i <= greatest; i++ {
					visit(append(slices.Clip(point), i))
				}
				return
			}
			value := valuation(params, point)
			if !satisfies(s.domain, value) {
				return
			}
			times, order := s.times[1], make([]int64, length)
			if s.split.Holds(value) {
				times = s.times[0]
			}
			for d, a := range times {
				order[d] = small(a.Eval(value))
			}
			all = append(all, execution{s.name, append(append(order, int64(rank)), point...), point})
		}
		visit(nil)
	}
	slices.SortFunc(all, func(a, b execution) int { return slices.Compare(a.order, b.order) })
	return all
}

func describe(scop *jscop.Scop) string {
	var text strings.Builder
	for _, s := range scop.Statements {
		fmt.Fprintln(&text, s.Domain, "\n  ", s.Schedule)
	}
	for _, m := range scop.Marks {
		fmt.Fprintln(&text, m.Kind, m.Loop, m.Set)
	}
	return fmt.Sprint(&text, "context ", scop.Context)
}

func TestRandomSchedulesRunInOrder(t *testing.T) {
	instances := 0
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		r := dice{rand.New(rand.NewPCG(uint64(seed), 1))}
		length := 1 + r.IntN(4)
		statements := make([]randomStatement, 1+r.IntN(3))
		scop := &jscop.Scop{Context: isl.NewSet(isl.ParamSpace("n", "m"))}
		floor := int64(-1)
		if r.oneIn(2) {
			floor = r.between(0, 2)
			scop.Context = scop.Context.Where(isl.Param("n").GE(isl.Const(floor)), isl.Param("m").GE(isl.Const(floor)))
		}
		err := isl.Solve(isl.Budget{Steps: 10 * isl.DefaultSteps}, func(sv *isl.Solver) error {
			for i := range statements {
				statements[i] = r.statement(i, length)
				scop.Statements = append(scop.Statements, statements[i].model(sv))
			}
			for range r.IntN(3) {
				if mark, ok := r.mark(scop); ok {
					scop.Marks = append(scop.Marks, mark)
				}
			}
			var o ast.Options
			if r.oneIn(5) {
				o.Style = ast.Separated
			}
			tree, err := ast.Build(sv, scop, o)
			if err != nil {
				return err
			}
			for range 6 {
				params := map[string]isl.Int{"n": isl.NewInt(r.between(floor, 9)), "m": isl.NewInt(r.between(floor, 9))}
				want := bruteForce(statements, length, params)
				instances += len(want)
				if err := compare(sv, tree, params, want); err != nil {
					return fmt.Errorf("for %v: %w\n%s", params, err, tree.C())
				}
			}
			return nil
		})
		if err != nil {
			t.Fatalf("seed %d: %v\n%s", seed, err, describe(scop))
		}
	}
	if instances < 20**seeds {
		t.Errorf("only %d instances were compared", instances)
	}
}

// compare checks the instances that a tree runs, their order, and what each Call knows of its place.
func compare(sv *isl.Solver, tree *ast.Tree, params map[string]isl.Int, want []execution) error {
	ran := map[*ast.Call][][]int64{}
	i := 0
	for instance := range tree.Run(params) {
		got := execution{name: instance.Call.Statement.Name, args: allSmall(instance.Args)}
		if i == len(want) || got.name != want[i].name || !slices.Equal(got.args, want[i].args) {
			return fmt.Errorf("instance %d is %v, want %v", i, got, want[i:min(i+1, len(want))])
		}
		ran[instance.Call] = append(ran[instance.Call], got.args)
		i++
	}
	if i < len(want) {
		return fmt.Errorf("%v does not run", want[i])
	}
	var err error
	for n := range ast.Walk(tree.Root) {
		if call, ok := n.(*ast.Call); ok {
			err = cmp.Or(err, comparePlace(sv, call, params, ran[call]))
		}
	}
	return err
}

// comparePlace checks that a call's arguments at its Times are the instances that it ran, and that At keeps values.
func comparePlace(sv *isl.Solver, call *ast.Call, params map[string]isl.Int, ran [][]int64) error {
	isTie := func(v isl.Var) bool { return v.Kind == isl.KindDim && v.Index >= call.Times.Dims() }
	if len(call.Args) == 0 || slices.ContainsFunc(call.Args, func(a isl.Aff) bool { return a.Mentions(isTie) }) {
		return nil
	}
	floors := isl.Dim(0).FloorDiv(4).Add(isl.Dim(len(call.Args) - 1).Neg().FloorDiv(3).Scale(100))
	restated := call.At(sv, floors)
	var instances [][]int64
	for point := range sv.Points(sv.FixParams(call.Times, params)) {
		counters := valuation(params, allSmall(point.Coords))
		var args []int64
		for _, a := range call.Args {
			args = append(args, small(a.Eval(counters)))
		}
		if !restated.Eval(counters).Equal(floors.Eval(valuation(params, args))) {
			return fmt.Errorf("%v is not %v at %s%v", restated, floors, call.Statement.Name, args)
		}
		instances = append(instances, args)
	}
	slices.SortFunc(instances, slices.Compare)
	if slices.SortFunc(ran, slices.Compare); !slices.EqualFunc(instances, ran, slices.Equal) {
		return fmt.Errorf("%s%v has the times %v, but runs %v", call.Statement.Name, call.Args, call.Times, ran)
	}
	return nil
}

func allSmall(numbers []isl.Int) (values []int64) {
	for _, n := range numbers {
		values = append(values, small(n))
	}
	return values
}
