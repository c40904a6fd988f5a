package calc_test

import (
	"fmt"
	"io"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/jscop/jscop/internal/calc"
	"github.com/jscop/jscop/isl"
)

func joined(count int, separator string, item func(i int) string) string {
	items := make([]string, count)
	for i := range items {
		items[i] = item(i)
	}
	return strings.Join(items, separator)
}

// A problemWriter writes random constraints on x0, x1 and so on.
type problemWriter struct{ *rand.Rand }

func variables(first, count int) string {
	return "[" + joined(count, ", ", func(i int) string { return fmt.Sprint("x", first+i) }) + "]"
}

func setOf(dims int, condition string) string {
	return "{ " + variables(0, dims) + " : " + condition + " }"
}

func box(dims, side int) string {
	return joined(dims, " and ", func(i int) string { return fmt.Sprintf("0 <= x%d <= %d", i, side) })
}

func (w problemWriter) form(dims, largest int) string {
	return joined(dims, " + ", func(i int) string { return fmt.Sprintf("%d*x%d", w.IntN(2*largest+1)-largest, i) })
}

func (w problemWriter) polyhedron(dims, faces, largest int) string {
	return joined(faces, " and ", func(int) string { return fmt.Sprint(w.form(dims, largest), " <= ", 10*largest+w.IntN(10*largest)) })
}

func (w problemWriter) union(dims, parts, faces, largest int) string {
	return setOf(dims, joined(parts, " or ", func(int) string { return w.polyhedron(dims, faces, largest) }))
}

func (w problemWriter) congruences(dims, count int, separator string) string {
	return joined(count, separator, func(int) string { return fmt.Sprintf("(%s) mod %d <= 3", w.form(dims, 9), 10+w.IntN(40)) })
}

// marketSplit is a classic on which branch and bound fails.
func (w problemWriter) marketSplit(dims, rows int) string {
	return setOf(dims, box(dims, 1)+" and "+joined(rows, " and ", func(int) string {
		sum := 0
		return joined(dims, " + ", func(i int) string {
			weight := w.IntN(100)
			sum += weight
			return fmt.Sprintf("%d*x%d", weight, i)
		}) + fmt.Sprint(" = ", sum/2)
	}))
}

type explosion struct {
	name, statement string
	hoards          bool // its work is to make results, which stay
}

// explosions are statements that each exhaust the default budget in another part of the engine.
func explosions() []explosion {
	w := problemWriter{rand.New(rand.NewPCG(1, 2))}
	slabs := func(dims int) string {
		return setOf(dims, joined(dims, " or ", func(i int) string { return fmt.Sprintf("5 <= x%d <= 9", i) }))
	}
	parametric := func(dims, params, faces, largest int) string {
		return "lexmin " + variables(dims, params) + " -> " + setOf(dims, box(dims, 1<<40)+" and "+w.polyhedron(dims+params, faces, largest))
	}
	steps := "{ [i] -> [j] : " + joined(12, " or ", func(int) string { return fmt.Sprintf("j = %di + %d", 2+w.IntN(8), w.IntN(1e6)) }) + " }"
	accesses := func() string {
		return "[n] -> { " + joined(12, "; ", func(k int) string {
			return fmt.Sprintf("S%d[x0, x1, x2] -> A[%s] : 0 <= x0, x1, x2 <= n", k, w.form(3, 9))
		}) + " }"
	}
	order := "{ " + joined(12, "; ", func(k int) string { return fmt.Sprintf("S%d[i, j, k] -> [i, j, k, %[1]d]", k) }) + " }"
	return []explosion{
		{"complement", "complement " + slabs(40), true},
		{"wide complement", "complement " + slabs(400), true},
		{"product", joined(24, " cross ", func(int) string { return "{ [0:3]; [7:9] }" }), true},
		{"intersection", joined(6, " * ", func(int) string { return w.union(5, 40, 3, 9) }), true},
		{"power", steps + "^10", true},
		{"scan", "scan " + setOf(3, box(3, 1e4)), true},
		{"wide scan", "scan " + setOf(60, box(60, 1)), true},
		{"deep count", "card " + setOf(400, box(400, 3)+" and "+w.form(400, 1)+" <= 400"), true},
		{"difference", "complement " + w.union(6, 60, 6, 9), false},
		{"difference of big numbers", "complement " + w.union(6, 60, 6, 1e17), false},
		{"difference of lattices", "complement " + setOf(5, w.congruences(5, 60, " or ")), false},
		{"sample", "sample " + w.marketSplit(60, 7), false},
		{"wide sample", "sample " + w.marketSplit(200, 20), false},
		{"lexmin", parametric(6, 5, 16, 9), false},
		{"lexmin of big numbers", parametric(5, 4, 12, 1e12), false},
		{"count", "card " + setOf(6, box(6, 1e4)+" and "+w.congruences(6, 4, " and ")), false},
		{"coalesce", "coalesce " + w.union(5, 2500, 12, 9), false},
		{"gist", w.union(5, 1500, 3, 9) + " % " + w.union(5, 1500, 3, 9), false},
		{"coefficients", "coefficients " + setOf(30, box(30, 1)), false},
		{"dataflow", "last " + accesses() + " before " + accesses() + " under " + order, false},
	}
}

// explode runs a statement, which must exhaust the budget, and returns the message.
func explode(tb testing.TB, statement string, budget isl.Budget) (message string) {
	tb.Helper()
	c := calc.Calculator{Out: io.Discard, Report: func(err error) { message = err.Error() }, Budget: budget}
	if err := c.Run("in", strings.NewReader(statement+";")); err == nil || !strings.HasSuffix(message, isl.ErrBudget.Error()) {
		tb.Fatalf("got %v, %q; want the budget error", err, message)
	}
	return message
}

func TestExplosionsEndWithinTheirMemory(t *testing.T) {
	const steps = isl.DefaultSteps / 10
	const mostBytes = (1 << 30) / 10
	for _, x := range explosions() {
		t.Run(x.name, func(t *testing.T) {
			var before, after runtime.MemStats
			runtime.ReadMemStats(&before)
			first := explode(t, x.statement, isl.Budget{Steps: steps})
			runtime.ReadMemStats(&after)
			if bytes := after.TotalAlloc - before.TotalAlloc; x.hoards && bytes > mostBytes {
				t.Errorf("a tenth of the budget took %d MB", bytes>>20)
			}
			if again := explode(t, x.statement, isl.Budget{Steps: steps}); again != first {
				t.Errorf("got %q, then %q", first, again)
			}
		})
	}
}

// BenchmarkExplosions times the way to the budget error.
func BenchmarkExplosions(b *testing.B) {
	for _, x := range explosions() {
		b.Run(x.name, func(b *testing.B) {
			for b.Loop() {
				explode(b, x.statement, isl.Budget{})
			}
		})
	}
}
