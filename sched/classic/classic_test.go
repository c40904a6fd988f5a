package classic_test

import (
	"flag"
	"slices"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/classic"
	"github.com/jscop/jscop/sched/internal/schedtest"
	"github.com/jscop/jscop/sched/pluto"
)

var seeds = flag.Int("seeds", 100, "the number of random SCoPs")

func TestRandomSchedulesAreLegal(t *testing.T) {
	failed := 0
	for seed := range *seeds {
		g := schedtest.NewGenerator(seed)
		source := g.Source()
		options := classic.Options{
			ISL: g.IntN(2) == 0, Fuse: []pluto.Fusion{pluto.Min, pluto.Smart, pluto.Max}[g.IntN(3)],
			TileSizes: []int{1 + g.IntN(3), 2}, OuterTileSizes: []int{4}[:g.IntN(2)], Diamond: g.IntN(2) == 0, Parallel: g.IntN(2) == 0,
		}
		schedtest.Solve(t, func(sv *isl.Solver) {
			result, err := classic.Schedule(sv, schedtest.Scop(source), options)
			if err != nil {
				failed++
				t.Logf("seed %d: %v\n%s", seed, err, source)
				return
			}
			if faults := sched.Check(sv, result.Scop); faults != nil {
				t.Fatalf("seed %d, %+v: %v\n%s", seed, options, faults, source)
			}
			schedtest.MustAgree(t, sv, result.Scop)
		})
	}
	if failed > *seeds/100 {
		t.Errorf("%d of %d SCoPs got no schedule", failed, *seeds)
	}
}

func TestTiles(t *testing.T) {
	const product = `S[i, j, k] : 0 <= i, j, k < n | [i, j, k] | C[i, j] = C[i, j] A[i, k] B[k, j]`
	const stencil = `S[t, i] : 0 <= t, i < n | [t, i] | A[t + 1, i] = A[t, i - 1] A[t, i] A[t, i + 1]`
	for _, test := range []struct {
		source         string
		options        classic.Options
		want, parallel string
	}{
		{product, classic.Options{}, "[floor(i/32), floor(j/32), floor(k/32), i, k, j]", ""},
		{product, classic.Options{TileSizes: []int{4, 1, 8}, OuterTileSizes: []int{64, 1}, Parallel: true}, "[floor(i/64), floor(i/4), floor(k/8), i, k, j]", "itt"},
		{stencil, classic.Options{Parallel: true}, "[floor(t/32) + floor((t + i)/32), floor((t + i)/32), t, t + i]", "it"},
		{stencil, classic.Options{Diamond: true, Parallel: true}, "[floor((t - i)/32) + floor((t + i)/32), floor((t + i)/32), t, t + i]", "it"},
	} {
		schedtest.Solve(t, func(sv *isl.Solver) {
			result, err := classic.Schedule(sv, schedtest.Scop(test.source), test.options)
			if err != nil {
				t.Fatal(err)
			}
			s, parallel := result.Scop.Statements[0], ""
			for _, mark := range result.Scop.Marks {
				parallel += mark.Loop
			}
			if want := schedtest.Map(s, test.want); want.OutDims() != s.Schedule.OutDims() || !sv.IsEqual(s.Schedule, want) || parallel != test.parallel {
				t.Errorf("got %v, parallel %q; want %s, parallel %q", s.Schedule, parallel, test.want, test.parallel)
			}
		})
	}
}

func TestReasonsNameTheDependence(t *testing.T) {
	for source, want := range map[string]string{
		`S[i, j] : 0 <= i, j < n | [i, j] | A[i + 1, j] = A[i, 0] A[i, n - 1]`: "loop j of S cannot join the band of S: the flow dependence S -> S on A runs backwards",
		`S[i, j, k] : 0 <= i, j, k < n | [0, i, j, k] | T[i, j] = T[i, j] A[i, k] B[k, j]
		 U[i, j, k] : 0 <= i, j, k < n | [1, i, j, k] | D[i, j] = D[i, j] T[i, k] C[k, j]`: "U is not fused with S: the flow dependence S -> U on T would leave S a band of depth 2, not 3",
	} {
		schedtest.Solve(t, func(sv *isl.Solver) {
			result, err := classic.Schedule(sv, schedtest.Scop(source), classic.Options{})
			if err != nil || !slices.ContainsFunc(result.Reasons, func(reason string) bool { return strings.Contains(reason, want) }) {
				t.Errorf("got %q, %v; want %s", result.Reasons, err, want)
			}
		})
	}
}

// FuzzConstraints checks that any text gives an error or a schedule.
func FuzzConstraints(f *testing.F) {
	f.Add("# OPTIONS: --schedule-algorithm=feautrier\ndomain: [n] -> { S[i, j] : 0 <= i, j < n }\nvalidity: { S[i, j] -> S[i + 1, j - 1] }")
	f.Add(`{ domain: "{ A[i] : 0 <= i < 9; B[] }", context: "{ : }", proximity: "{ A[i] -> B[] }", coincidence: "{ [A[i] -> t[]] -> [A[2i] -> t[]] }" }`)
	f.Fuzz(func(_ *testing.T, text string) {
		if c, err := classic.ParseConstraints(text); err == nil {
			_ = isl.Solve(isl.Budget{Steps: 100_000}, func(sv *isl.Solver) error {
				tree, err := c.Schedule(sv)
				if err == nil {
					tree.Format(sv)
				}
				return err
			})
		}
	})
}

func TestConstraints(t *testing.T) {
	const domain, step = "[n] -> { S[i, j] : 0 <= i, j < n }", "{ S[i, j] -> S[i + 1,\n j - 1] }"
	for text, want := range map[string]string{
		"# a comment: with a colon\r\ndomain: " + domain + "\r\nvalidity:\r\n\t" + step:                  "",
		`{ "domain": "` + domain + `", validity: "` + step + `" }`:                                       "",
		"domain: " + domain + "\nconditional_validity: { [S[i, j] -> a[]] -> [S[i + 1, j - 1] -> b[]] }": "",
		"validity: " + step:                               `the key "domain" is missing`,
		"domain: " + domain + "\nvalidty: " + step:        `line 2: unknown key "validty"`,
		"domain: " + domain + "\ndomain: " + domain:       `line 2: the key "domain" is given twice`,
		"domain: { S[i] : i < \nvalidity: " + step:        "line 1: domain: ",
		"\n# OPTIONS: --schedule-fast\ndomain: " + domain: "line 2: unknown option --schedule-fast",
		"domain: " + domain + "\ncontext: { S[i] }":       "line 2: the context must be a set of parameters",
		"": `the key "domain" is missing`,
	} {
		c, err := classic.ParseConstraints(text)
		if want != "" || err != nil {
			if want == "" || err == nil || !strings.HasPrefix(err.Error(), want) {
				t.Errorf("%q: got %v, want %s", text, err, want)
			}
			continue
		}
		schedtest.Solve(t, func(sv *isl.Solver) {
			tree, err := c.Schedule(sv)
			if err != nil {
				t.Fatal(err)
			}
			times := tree.Map(sv)
			if !sv.IsInjective(times) || !sv.IsDisjoint(isl.MustParseUnionMap(step), sv.LexGE(times, times)) {
				t.Errorf("%q: this is not valid:\n%s", text, tree.Format(sv))
			}
		})
	}
}

func TestClustersMergeWithEveryProducer(t *testing.T) {
	const edges = "{ A[i] -> C[i + 1, j]; B[i] -> C[i, j] }"
	c, err := classic.ParseConstraints("domain: [n] -> { A[0:n]; B[0:n]; C[0:n, 0:n] }\nvalidity: " + edges + "\nproximity: " + edges)
	if err != nil {
		t.Fatal(err)
	}
	schedtest.Solve(t, func(sv *isl.Solver) {
		tree, err := c.Schedule(sv)
		if err != nil {
			t.Fatal(err)
		}
		if band, ok := tree.Child.(*schedule.Band); !ok || len(band.Members) != 2 {
			t.Errorf("want one band of two loops around all, got\n%s", tree.Format(sv))
		}
	})
}
