package pluto_test

import (
	"errors"
	"fmt"
	"reflect"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/schedtest"
	"github.com/jscop/jscop/sched/pluto"
)

func problemOf(sv *isl.Solver, scop *jscop.Scop) (p pluto.Problem) {
	for _, s := range scop.Statements {
		p.Domains = append(p.Domains, s.Domain)
	}
	for _, d := range append(sched.Dependences(sv, scop), sched.Reuse(sv, scop)...) {
		e := pluto.Edge{Source: d.Source, Sink: d.Sink, Relation: d.Relation, Label: d.Describe(scop)}
		if d.Kind == sched.Input {
			e.Only = pluto.Proximity
		}
		p.Dependences = append(p.Dependences, e)
	}
	return p
}

// outline writes a band as [row, row], with "|" between the statements of a row and "*" after a
// parallel one, and then its children.
func outline(p pluto.Problem, n *pluto.Node) string {
	var rows, children []string
	for r, row := range n.Rows {
		var forms []string
		for k, a := range row {
			forms = append(forms, strings.ReplaceAll(a.Format(p.Domains[n.Statements[k]].Space().Out().DimNames()), " ", ""))
		}
		rows = append(rows, strings.Join(forms, "|")+map[bool]string{true: "*"}[n.Parallel[r]])
	}
	for _, child := range n.Children {
		children = append(children, outline(p, child))
	}
	if children == nil {
		children = []string{p.Domains[n.Statements[0]].Space().Out().Name()}
	}
	if rows == nil {
		return strings.Join(children, "; ")
	}
	return "[" + strings.Join(rows, ", ") + "] {" + strings.Join(children, "; ") + "}"
}

const (
	gemm = `
		Z[i, j] : 0 <= i, j < n | [i, 0, j] | C[i, j] = C[i, j]
		U[i, k, j] : 0 <= i, j, k < n | [i, 1, k, j] | C[i, j] = C[i, j] A[i, k] B[k, j]`
	lu = `
		L[i, j, k] : 0 <= k < j < i < n | [i, 0, j, 0, k] | A[i, j] = A[i, j] A[i, k] A[k, j]
		D[i, j] : 0 <= j < i < n | [i, 0, j, 1] | A[i, j] = A[i, j] A[j, j]
		U[i, j, k] : 0 <= k < i <= j < n | [i, 1, j, 0, k] | A[i, j] = A[i, j] A[i, k] A[k, j]`
	cholesky = `
		L[i, j, k] : 0 <= k < j < i < n | [i, 0, j, 0, k] | A[i, j] = A[i, j] A[i, k] A[j, k]
		D[i, j] : 0 <= j < i < n | [i, 0, j, 1] | A[i, j] = A[i, j] A[j, j]
		Q[i, k] : 0 <= k < i < n | [i, 1, k] | A[i, i] = A[i, i] A[i, k]
		R[i] : 0 <= i < n | [i, 2] | A[i, i] = A[i, i]`
	jacobi = `
		S[t, i] : 0 <= t < n and 0 < i < n | [t, 0, i] | B[i] = A[i - 1] A[i] A[i + 1]
		T[t, i] : 0 <= t < n and 0 < i < n | [t, 1, i] | A[i] = B[i - 1] B[i] B[i + 1]`
	seidel = `S[t, i, j] : 0 <= t, i, j < n | [t, i, j] | A[i, j] = A[i - 1, j + 1] A[i, j - 1] A[i, j + 1] A[i + 1, j - 1] A[i + 1, j + 1]`
	mvt    = `
		S[i, j] : 0 <= i, j < n | [0, i, j] | X[i] = X[i] A[i, j] U[j]
		T[i, j] : 0 <= i, j < n | [1, i, j] | Y[i] = Y[i] A[j, i] V[j]`
	twoProducts = `
		S[i, j, k] : 0 <= i, j, k < n | [0, i, j, k] | T[i, j] = T[i, j] A[i, k] B[k, j]
		U[i, j, k] : 0 <= i, j, k < n | [1, i, j, k] | D[i, j] = D[i, j] T[i, k] C[k, j]`
	floyd    = `S[k, i, j] : 0 <= k, i, j < n | [k, i, j] | D[i, j] = D[i, j] D[i, k] D[k, j]`
	periodic = `
		S[t, i] : 0 <= t, i < n | [t, 0, i] | B[i] = A[i] A[i - 1] A[i + 1]
		T[t, i] : 0 <= t, i < n | [t, 1, i] | A[i] = B[i]`
)

func TestBands(t *testing.T) {
	for _, test := range []struct {
		name, source string
		options      pluto.Options
		want         string
	}{
		{"gemm", gemm, pluto.Options{}, "[i|i*, 0|k, j|j*] {Z; U}"},
		{"gemm apart", gemm, pluto.Options{Fuse: pluto.Min}, "[i*, j*] {Z}; [i*, k, j*] {U}"},
		{"lu", lu, pluto.Options{}, "[i|i|i, j|j|j, k|j|k] {L; D; U}"},
		{"cholesky", cholesky, pluto.Options{}, "[i|i|i|i, j|j|i|i, k|j|k|i] {L; D; Q; R}"},
		{"jacobi", jacobi, pluto.Options{}, "[t|t, 2t+i|2t+i+1] {S; T}"},
		{"seidel", seidel, pluto.Options{}, "[t, t+i, 2t+i+j] {S}"},
		{"mvt", mvt, pluto.Options{Fuse: pluto.Max}, "[i|j, j|i] {S; T}"},
		{"products keep their depth", twoProducts, pluto.Options{}, "[i*, j*, k] {S}; [i*, j*, k] {U}"},
		{"products share a loop", twoProducts, pluto.Options{Fuse: pluto.Max, FirstBand: true}, "[i|i*, j|k] {S}"},
		{"floyd", floyd, pluto.Options{}, "[k] {[i, j] {S}}"},
		{"reversal", `S[i] : 0 <= i < n | [0, i] | A[i] = A[i - 1]
			T[i] : 0 <= i < n | [1, i] | B[i] = A[n - i]`, pluto.Options{Objective: pluto.Distance, Cluster: true}, "[i|n-i] {S; T}"},
		{"negative row", `S[i, j] : 0 <= i, j < n | [i, j] | A[i, j] = A[i - 1, j - 1]`, pluto.Options{Objective: pluto.Distance}, "[i-j*, i] {S}"},
		{"natural rows", `S[i, j] : 0 <= i, j < n | [i, j] | A[i, j] = A[i - 1, j - 1]`, pluto.Options{}, "[i, j] {S}"},
		{"no flattening", `S[i, j] : 0 <= i, j < 10 | [i, j] | A[0] = A[0]`, pluto.Options{}, "[i] {[j] {S}}"},
		{"feautrier", seidel, pluto.Options{Feautrier: true}, "[4t+2i+j] {[t*, i*] {S}}"},
	} {
		t.Run(test.name, func(t *testing.T) {
			schedtest.Solve(t, func(sv *isl.Solver) {
				p := problemOf(sv, schedtest.Scop(test.source))
				root, err := pluto.Schedule(sv, p, test.options)
				if err != nil {
					t.Fatal(err)
				}
				if got := outline(p, root); got != test.want {
					t.Errorf("got  %s\nwant %s", got, test.want)
				}
			})
		})
	}
}

func TestOuterRowsAreLeftOut(t *testing.T) {
	schedtest.Solve(t, func(sv *isl.Solver) {
		p := problemOf(sv, schedtest.Scop(jacobi))
		p.Outer = [][]isl.Aff{{isl.Dim(0)}, {isl.Dim(0)}}
		root, err := pluto.Schedule(sv, p, pluto.Options{})
		if want := "[i*] {S}; [i*] {T}"; err != nil || outline(p, root) != want {
			t.Errorf("got %s, %v; want %s", outline(p, root), err, want)
		}
	})
}

// Each edge alone is shortest with a shift by its own parameter, which the other does not allow.
func TestShiftsRespectEdgesWithoutTheParameter(t *testing.T) {
	p := pluto.Problem{
		Domains: []isl.Set{isl.MustParseSet("{ S[i] }"), isl.MustParseSet("{ T[i] }")},
		Dependences: []pluto.Edge{
			{Source: 0, Sink: 1, Relation: isl.MustParseMap("[a] -> { S[i] -> T[i + a] }")},
			{Source: 0, Sink: 1, Relation: isl.MustParseMap("[b] -> { S[i] -> T[i - b] }")},
		},
	}
	schedtest.Solve(t, func(sv *isl.Solver) {
		root, err := pluto.Schedule(sv, p, pluto.Options{Objective: pluto.Distance, Cluster: true})
		if want := "[i*] {S}; [i*] {T}"; err != nil || outline(p, root) != want {
			t.Errorf("got %s, %v; want %s", outline(p, root), err, want)
		}
	})
}

func TestCycleHasNoSchedule(t *testing.T) {
	p := pluto.Problem{
		Domains: []isl.Set{isl.MustParseSet("{ S[i] : 0 <= i < 4 }"), isl.MustParseSet("{ T[i] : 0 <= i < 4 }")},
		Dependences: []pluto.Edge{
			{Source: 0, Sink: 1, Relation: isl.MustParseMap("{ S[i] -> T[i] : 0 <= i < 4 }")},
			{Source: 1, Sink: 0, Relation: isl.MustParseMap("{ T[i] -> S[i] : 0 <= i < 4 }")},
		},
	}
	schedtest.Solve(t, func(sv *isl.Solver) {
		if _, err := pluto.Schedule(sv, p, pluto.Options{}); !errors.Is(err, pluto.ErrNoSchedule) {
			t.Errorf("got %v", err)
		}
	})
}

func TestPivotsAreSplitOff(t *testing.T) {
	schedtest.Solve(t, func(sv *isl.Solver) {
		if parts := pluto.Parts(sv, problemOf(sv, schedtest.Scop(lu))); len(parts[0])+len(parts[1])+len(parts[2]) != 3 {
			t.Errorf("lu is split: %v", parts)
		}
		p, _ := pluto.Split(sv, problemOf(sv, schedtest.Scop(floyd)))
		root, err := pluto.Schedule(sv, p, pluto.Options{Fuse: pluto.Min})
		if err != nil {
			t.Fatal(err)
		}
		if got := outline(p, root); len(p.Domains) != 9 || strings.Count(got, "[i*, j*]") != 4 {
			t.Errorf("the four quadrants should be parallel: %s", got)
		}
	})
}

func TestPeriodicDomainsAreFolded(t *testing.T) {
	scop := schedtest.Scop(periodic)
	s := scop.Statements[0]
	for i, cells := range []string{"A[i - 1] : i > 0; A[n - 1] : i = 0", "A[i + 1] : i < n - 1; A[0] : i = n - 1"} {
		s.Accesses[1+i].Relation = schedtest.Map(s, cells)
		s.Accesses[1+i].Original = s.Accesses[1+i].Relation
	}
	schedtest.Solve(t, func(sv *isl.Solver) {
		whole := problemOf(sv, scop)
		halves, _ := pluto.Split(sv, whole)
		for depth, p := range []pluto.Problem{whole, halves} {
			if root, err := pluto.Schedule(sv, p, pluto.Options{}); err != nil || len(root.Rows) != depth+1 {
				t.Errorf("got %s, %v; want a band of depth %d", outline(p, root), err, depth+1)
			}
		}
	})
}

func TestDiamond(t *testing.T) {
	schedtest.Solve(t, func(sv *isl.Solver) {
		root, err := pluto.Schedule(sv, problemOf(sv, schedtest.Scop(jacobi)), pluto.Options{Diamond: true})
		if err != nil || len(root.Diamond) != 2 || root.Diamond[1].Format([]string{"t", "i"}) != "2t - i + 1" {
			t.Errorf("got %v, %v", root.Diamond, err)
		}
	})
}

func TestComponents(t *testing.T) {
	got := pluto.Components(6, [][2]int{{4, 1}, {1, 2}, {2, 1}, {2, 5}, {3, 3}})
	if want := [][]int{{0}, {4}, {1, 2}, {3}, {5}}; !reflect.DeepEqual(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

// chain returns a time loop around stencils that each read what the one before wrote.
func chain(statements int) string {
	var b strings.Builder
	for k := range statements {
		fmt.Fprintf(&b, "S%d[t, i] : 0 <= t, i < n | [t, %d, i] | A%d[i] = A%d[i] A%[4]d[i - 1]\n", k, k, (k+1)%statements, k)
	}
	return b.String()
}

func TestWorkGrowsGently(t *testing.T) {
	steps := func(statements int) (used int64) {
		schedtest.Solve(t, func(sv *isl.Solver) {
			before := sv.Remaining()
			root, err := pluto.Schedule(sv, problemOf(sv, schedtest.Scop(chain(statements))), pluto.Options{})
			if err != nil {
				t.Fatal(err)
			}
			used = before - sv.Remaining()
			if len(root.Rows) != 2 {
				t.Errorf("%d statements get a band of depth %d", statements, len(root.Rows))
			}
		})
		return used
	}
	if small, large := steps(20), steps(200); large > 30*small {
		t.Errorf("20 statements take %d steps, and 200 take %d", small, large)
	}
}
