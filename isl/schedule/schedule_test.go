package schedule_test

import (
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
)

func solve(t *testing.T, work func(sv *isl.Solver)) {
	t.Helper()
	if err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error { work(sv); return nil }); err != nil {
		t.Fatal(err)
	}
}

func parse(t *testing.T, text string) *schedule.Tree {
	t.Helper()
	tree, err := schedule.Parse(text)
	if err != nil {
		t.Fatalf("%v\n%s", err, text)
	}
	return tree
}

func TestTreesFlattenAndSurviveFormatting(t *testing.T) {
	for _, c := range []struct{ name, text, want string }{
		{"a bare domain", `domain: "{ A[i] : 0 <= i < 2 }"`, "{ A[i] -> [] : 0 <= i < 2 }"},
		{"flow style", `{ domain: "{ A[i] : 0 <= i < 9 }", child: { schedule: "[{ A[i] -> [(floor(i/4))] }, { A[i] -> [(i mod 4)] }]",
			permutable: 1, coincident: [ 0, 1 ] } }`, "{ A[i] -> [floor(i/4), i mod 4] : 0 <= i < 9 }"},
		{"a sequence under a context, a mark and a band", `
# A comment.
domain: "[n] -> { A[i] : 0 <= i < n; B[i, j] : 0 <= j < i < n }"
child:
  context: "[n] -> { [] : n > 0 }"
  child:
    mark: "a \"kernel\""
    child:
      schedule: "[n] -> [{ A[i] -> [(i)]; \
        B[i, j] -> [(n - i)] }]"
      options: "{ separate[x] }"
      child:
        sequence:
        - filter: "{ B[i, j] }"
          child:
            schedule: "[{ B[i, j] -> [(j)] }]"
        - filter: "{ A[i] }"
`, "[n] -> { A[i] -> [i, 1, 0] : 0 <= i < n; B[i, j] -> [n - i, 0, j] : 0 <= j < i < n }"},
		{"an expansion", `
domain: "{ G[t] : 0 <= t < 3 }"
child:
  schedule: "[{ G[t] -> [(t)] }]"
  child:
    contraction: "{ A[i] -> G[floor(i/2)] }"
    expansion: "{ G[t] -> A[i] : 2t <= i <= 2t + 1 }"
`, "{ A[i] -> [floor(i/2)] : 0 <= i < 6 }"},
		{"a guard, an extension and a set", `
domain: "{ A[i] : 0 <= i < 9 }"
child:
  schedule: "[{ A[i] -> [(i)] }]"
  child:
    guard: "{ [t] : t < 5 }"
    child:
      extension: "{ [t] -> Copy[t + 1] }"
      child:
        set:
        - filter: "{ Copy[i] }"
        - filter: "{ A[i] }"
`, "{ A[i] -> [i, 1] : 0 <= i < 5; Copy[i] -> [i - 1, 0] : 0 < i <= 5 }"},
	} {
		t.Run(c.name, func(t *testing.T) {
			solve(t, func(sv *isl.Solver) {
				tree := parse(t, c.text)
				text := tree.Format(sv)
				again := parse(t, text)
				for _, tree := range []*schedule.Tree{tree, again} {
					if got := tree.Map(sv); !sv.IsEqual(got, isl.MustParseUnionMap(c.want)) {
						t.Errorf("got %v, want %s", got, c.want)
					}
				}
				if got := again.Format(sv); got != text {
					t.Errorf("printed\n%s\nand then\n%s", text, got)
				}
				for _, key := range []string{"permutable: 1", "coincident: [ 0, 1 ]", "options:", "set:", `mark: "a \"kernel\""`} {
					if strings.Contains(c.text, key) != strings.Contains(text, key) {
						t.Errorf("%s was lost or added in\n%s", key, text)
					}
				}
			})
		})
	}
}

func TestFromFlatKeepsTheOrder(t *testing.T) {
	flat := isl.MustParseUnionMap(`[n] -> { A[i] -> [0, i, 1, 0]; B[i, j] -> [0, i, 0, j] : j < 4; B[i, j] -> [0, i, 0, n + j] : j >= 4; C[] -> [1, 0, 0, 0] }`)
	domain := isl.MustParseUnionSet("[n] -> { A[i] : 0 <= i < n; B[i, j] : 0 <= j <= i < n; C[] }")
	solve(t, func(sv *isl.Solver) {
		var statements []schedule.Flat
		for _, m := range flat.Maps() {
			statements = append(statements, schedule.Flat{Domain: domain.Extract(isl.SetSpace(m.Space().In())), Schedule: m})
		}
		text := schedule.FromFlat(sv, statements).Format(sv)
		got, want := parse(t, text).Map(sv), sv.IntersectDomain(flat, domain)
		if !sv.IsEqual(sv.LexLT(got, got), sv.LexLT(want, want)) || strings.Count(text, "sequence:") != 2 {
			t.Errorf("got\n%s", text)
		}
	})
}

// FuzzParse checks that any text gives an error, or a tree that survives formatting.
func FuzzParse(f *testing.F) {
	f.Add(`{ domain: "{ A[i] : 0 <= i < 9 }", child: { schedule: "[{ A[i] -> [(floor(i/4))] }]", permutable: 1, coincident: [ 1 ], options: "{ unroll[x] }" } }`)
	f.Add("domain: \"[n] -> { A[]; B[i] : i < n }\"\nchild:\n  sequence:\n  - filter: \"{ A[] }\"\n  - filter: \"{ B[i] }\"\n    child: { mark: m, child: { guard: \"{ [] }\" } }\n")
	f.Add(`{ domain: "{ G[t] }", child: { contraction: "{ A[i] -> G[i] }", expansion: "{ G[t] -> A[t] }", child: { extension: "{ [] -> X[] }" } } }`)
	f.Add("domain: &a \"{ A[] }\"\nchild: { context: *a }")
	f.Fuzz(func(t *testing.T, text string) {
		tree, err := schedule.Parse(text)
		if err != nil {
			return
		}
		// Running out of budget, or a tree that makes no sense, is an error and no crash.
		_ = isl.Solve(isl.Budget{Steps: 100_000}, func(sv *isl.Solver) error {
			tree.Map(sv)
			parse(t, tree.Format(sv))
			return nil
		})
	})
}

func TestFaultsAreNamed(t *testing.T) {
	const domain = "domain: \"{ A[i] : 0 <= i < 2; B[] }\"\n"
	for text, want := range map[string]string{
		"":                       "no schedule tree",
		"child:":                 `line 1: the key "domain" is missing`,
		"domain: { A }":          "line 1: domain: expected a single value",
		`domain: "{ A[i] : }x"`:  "line 1: domain, at character",
		domain + "chlid: x":      `line 2: unexpected key "chlid"`,
		domain + "child: {a: b}": "line 2: expected a node with one of the keys",
		domain + "child:\n  schedule: \"[{ A[i] -> [i] }]\"\n  coincident: [ 1, 1 ]": "line 4: coincident: 2 values for a band of 1",
		domain + "child:\n  schedule: \"[{ A[i] -> [i] }]\"":                         "gives no value to { B[] }",
		domain + "child:\n  guard: \"{ [t] }\"":                                      "has 1 dimensions, but the bands down to it have 0",
	} {
		err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
			tree, err := schedule.Parse(text)
			if err == nil {
				tree.Leaves(sv)
			}
			return err
		})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}
