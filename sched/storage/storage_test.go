package storage_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/schedtest"
	"github.com/jscop/jscop/sched/storage"
)

const (
	product = `
		Z[i, j] : 0 <= i, j < n | [i, j, 0] | s[] = P[0]
		U[i, j, k] : 0 <= i, j, k < n | [i, j, 1, k] | s[] = s[] A[i, k] B[k, j]
		W[i, j] : 0 <= i, j < n | [i, j, 2] | C[i, j] := s[]`
	substitution = `
		Z[i] : 0 <= i < n | [i, 0] | s[] := X[i]
		U[i, j] : 0 <= j < i < n | [i, 1, j] | s[] = s[] A[i, j] X[j]
		W[i] : 0 <= i < n | [i, 2] | X[i] = s[] A[i, i]`
	// In accumulation the old C is still needed when the sum is complete.
	accumulation = `
		Z[i, j] : 0 <= i < n and 1 <= j < n | [i, j, 0] | s[] = P[0]
		U[i, j, k] : 0 <= i, k < n and 1 <= j < n | [i, j, 1, k] | s[] = s[] A[i, k] B[k, j]
		W[i, j] : 0 <= i < n and 1 <= j < n | [i, j, 2] | C[i, j] = C[i, j] s[]`
	recurrence = `
		Z[i] : 0 <= i < n | [i, 0] | p[] := A[i, 0]
		U[i, j] : 0 <= i < n and 1 <= j < n | [i, 1, j, 0] | p[] = p[] B[i, j]
		W[i, j] : 0 <= i < n and 1 <= j < n | [i, 1, j, 1] | A[i, j] := p[]`
	rowBuffer = `
		Z[i, j] : 0 <= i, j < n | [i, 0, j, 0] | R[j] = P[0]
		U[i, j, k] : 0 <= i, j, k < n | [i, 0, j, 1, k] | R[j] = R[j] A[i, k] C[k, j]
		W[i, j] : 0 <= i, j < n | [i, 1, j] | A[i, j] := R[j]`
)

func mustBeLegal(t *testing.T, sv *isl.Solver, scop *jscop.Scop) {
	t.Helper()
	if faults := sched.Check(sv, scop); faults != nil {
		t.Fatal(faults)
	}
	schedtest.MustAgree(t, sv, scop)
}

func TestMapScalars(t *testing.T) {
	for _, test := range []struct{ source, read, write, dead string }{
		{product, "C[i, j]", "C[i, j]", "{ W[i, j] }"},
		{substitution, "X[i]", "X[i]", "{ Z[i] }"},
		{accumulation, "s[]", "s[]", "{ }"},
		{recurrence, "A[i, j - 1]", "A[i, j]", "{ Z[i]; W[i, j] }"},
	} {
		schedtest.Solve(t, func(sv *isl.Solver) {
			mapped := storage.MapScalars(sv, schedtest.Scop(test.source))
			mustBeLegal(t, sv, mapped)
			u := mapped.Statement("U")
			read, write := u.Accesses[0].Relation, u.Accesses[len(u.Accesses)-1].Relation
			if !read.PlainEqual(schedtest.Map(u, test.read)) || !write.PlainEqual(schedtest.Map(u, test.write)) ||
				!sv.IsEqual(mapped.Dead, isl.MustParseUnionSet(test.dead)) {
				t.Errorf("got %v, %v, dead %v; want %+v", read, write, mapped.Dead, test)
			}
		})
	}
}

func TestPrivateDepth(t *testing.T) {
	for _, test := range []struct {
		source, array string
		want          int
	}{{product, "s", 2}, {substitution, "s", 1}, {substitution, "X", 0}, {rowBuffer, "R", 1}, {rowBuffer, "A", 0}} {
		schedtest.Solve(t, func(sv *isl.Solver) {
			if got := storage.PrivateDepth(sv, schedtest.Scop(test.source), test.array); got != test.want {
				t.Errorf("%s: got %d, want %d", test.array, got, test.want)
			}
		})
	}
}

func TestExpand(t *testing.T) {
	i, j := isl.Dim(0), isl.Dim(1)
	for _, test := range []struct {
		source, array string
		leading       []isl.Aff
		times         []string // an order that needs the expansion
		want          string
	}{
		{accumulation, "s", []isl.Aff{j}, []string{"[i, 0, j]", "[i, 1, k, j]", "[i, 2, j]"}, "heap [n], 3 statements"},
		{accumulation, "s", []isl.Aff{i.Mod(2)}, []string{"[floor(i/2), j, 0, i]", "[floor(i/2), j, 1, k, i]", "[floor(i/2), j, 2, i]"}, "stack [2], 3 statements"},
		{rowBuffer, "R", []isl.Aff{i}, []string{"[0, i, j]", "[1, k, i, j]", "[2, i, j]", "[3, c0]"}, "heap [n n], 4 statements"},
		{rowBuffer, "A", nil, nil, "heap [n n], 5 statements"},
		{recurrence, "A", []isl.Aff{i.Neg()}, nil, "heap [n n n], 5 statements"},
		{substitution, "X", []isl.Aff{i}, nil, "refused"},
	} {
		schedtest.Solve(t, func(sv *isl.Solver) {
			expanded, ok := storage.Expand(sv, schedtest.Scop(test.source), test.array, func(int) []isl.Aff { return test.leading })
			got := "refused"
			if array := expanded.Arrays[len(expanded.Arrays)-1]; ok {
				got = fmt.Sprintf("%s %v, %d statements", array.Storage, array.Sizes, len(expanded.Statements))
			}
			if got != test.want {
				t.Fatalf("%s: got %s, want %s", test.array, got, test.want)
			}
			for k, time := range test.times {
				schedtest.Reschedule(expanded.Statements[k], time)
			}
			if faults := sched.Check(sv, expanded); faults != nil {
				t.Fatal(faults)
			}
			if ok {
				schedtest.MustAgree(t, sv, expanded)
			}
		})
	}
}

func TestRandomEditsKeepValues(t *testing.T) {
	expansions := 0
	for seed := range 150 {
		source := schedtest.NewGenerator(seed).Source()
		schedtest.Solve(t, func(sv *isl.Solver) {
			scop := schedtest.Scop(source)
			mustBeLegal(t, sv, storage.MapScalars(sv, scop))
			for _, array := range []string{"A", "C"} {
				if !strings.Contains(source, array+"[") {
					continue
				}
				if expanded, ok := storage.Expand(sv, scop, array, func(int) []isl.Aff { return []isl.Aff{isl.Dim(0).Mod(2)} }); ok {
					expansions++
					schedtest.MustAgree(t, sv, expanded)
				}
			}
		})
	}
	if expansions < 20 {
		t.Errorf("only %d arrays could be expanded", expansions)
	}
}

// products returns a chain of matrix products through the planes of one array.
func products(count int) string {
	var source strings.Builder
	for k := range count {
		fmt.Fprintf(&source, `
			Z%[1]d[i, j] : 0 <= i, j < n | [%[1]d, i, j, 0] | s%[1]d[] = P[0]
			U%[1]d[i, j, k] : 0 <= i, j, k < n | [%[1]d, i, j, 1, k] | s%[1]d[] = s%[1]d[] A[%[1]d, i, k] B[k, j]
			W%[1]d[i, j] : 0 <= i, j < n | [%[1]d, i, j, 2] | A[%[2]d, i, j] := s%[1]d[]`, k, k+1)
	}
	return source.String()
}

func TestMappingAChainTakesLinearWork(t *testing.T) {
	work := func(count int) (steps int64) {
		schedtest.Solve(t, func(sv *isl.Solver) {
			scop, before := schedtest.Scop(products(count)), sv.Remaining()
			mapped := storage.MapScalars(sv, scop)
			steps = before - sv.Remaining()
			if dead := len(mapped.Dead.Sets()); dead != count {
				t.Errorf("%d of %d scalars were mapped", dead, count)
			}
			if count < 10 {
				mustBeLegal(t, sv, mapped)
			}
		})
		return steps
	}
	if short, long := work(4), work(40); long > 15*short {
		t.Errorf("4 products take %d steps, and 40 take %d", short, long)
	}
}

func TestAScalarStaysOutOfACellThatAnotherStatementUses(t *testing.T) {
	for reader, want := range map[string]string{"A[1, i, j]": "s", "A[k, i, j]": "s", "A[2, i, j]": "A"} {
		schedtest.Solve(t, func(sv *isl.Solver) {
			mapped := storage.MapScalars(sv, schedtest.Scop(`
				Z[i, j] : 0 <= i, j < n | [i, j, 0] | s[] = P[0]
				U[i, j, k] : 0 <= i, j, k < n | [i, j, 1, k, 0] | s[] = s[] B[k, j]
				R[i, j, k] : 0 <= i, j, k < n | [i, j, 1, k, 1] | C[i, j, k] = `+reader+`
				W[i, j] : 0 <= i, j < n | [i, j, 2] | A[1, i, j] := s[]`))
			mustBeLegal(t, sv, mapped)
			if got := mapped.Statement("U").Accesses[0].Array(); got != want {
				t.Errorf("beside a read of %s the sum is in %s, want %s", reader, got, want)
			}
		})
	}
}
