package diff_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/diff"
)

func TestScops(t *testing.T) {
	data, err := os.ReadFile("../testdata/ours.jscop")
	if err != nil {
		t.Fatal(err)
	}
	const copySchedule = "Copy[i, j] -> [0, i, j]"
	for _, test := range []struct {
		old, typed string
		order      bool
		want       string
	}{
		{"0 <= j < 64", "j >= 0 and 2j <= 127", false, ""},
		{copySchedule, "Copy[a, b] -> [0, a, b mod 64, 0]", false, ""},
		{copySchedule, "Copy[i, j] -> [0, i, j] : i < 5; Copy[i, j] -> [0, i, j] : i >= 5", false, ""},
		{"v2", "product", false, ""},
		{"metres", "feet", false, ""},
		{copySchedule, "Copy[i, j] -> [-3, 2i, j + i]", true, ""},

		{copySchedule, "Copy[i, j] -> [0, j, i]", false,
			`statement Copy, key "schedule": Copy[0, 1] runs at [0, 0, 1] in the first, and [0, 1, 0] in the second, when n = 1`},
		{copySchedule, "Copy[i, j] -> [0, j, i]", true, `only the first runs Copy[0, 1] before Copy[1, 0], when n = 2`},
		{"Copy[i, j] : 0 <= i < n", "Copy[i, j] : 0 <= i <= n", false, `key "domain": only the second holds for Copy[0, 0], when n = 0`},
		{"Copy[i, j] -> A[i, j]", "Copy[i, j] -> A[i, 0]", false, `access 0: Copy[0, 1] touches A[0, 1] in the first, and A[0, 0] in the second`},
		{"n >= 16", "n >= 17", false, `key "generate": only the first holds for n = 16`},
		{`"context": "[n] -> { : n >= 0`, `"context": "[n] -> { : 0 <= n < 9`, false, `key "context": only the first holds for n = 9`},
		{`"heap"`, `"stack"`, false, `array T: storage: the first has heap, the second stack`},
		{`"width": 8`, `"width": 4`, false, `only the first has "vector 8" on dimension 3 for S0[0, 0]`},
		{"mul i32", "xor i32", false, `statement S0, key "body": the first has %2 = mul i32 (%0, %1) with nsw, the second %2 = xor`},
		{"256", "512", false, `key "target": vector_bits: the first has 256, the second 512`},
		{`"comment"`, `"dead": "{ Copy[3, j] }", "comment"`, false, `key "dead": only the second holds for Copy[3, 0], when n = 4`},
		{"Copy", "Move", false, `statement Copy: only in the first`},
		{`"original": "[n] -> { S0[i, j] -> [i, j] }"`, `"original": "[n] -> { S0[i, j] -> [j, i] }"`, false, ""},
	} {
		first, _ := jscop.Parse("first", data)
		second, err := jscop.Parse("second", []byte(strings.ReplaceAll(string(data), test.old, test.typed)))
		if err != nil || !strings.Contains(string(data), test.old) {
			t.Fatalf("cannot put %s for %s: %v", test.typed, test.old, err)
		}
		var differences []diff.Difference
		err = isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
			differences = diff.Scops(sv, first.Scop, second.Scop, diff.Options{OrderOnly: test.order})
			return nil
		})
		if got := fmt.Sprint(differences); err != nil || !strings.Contains(got, test.want) || test.want == "" && differences != nil {
			t.Errorf("with %s:\ngot  %s, %v\nwant %s", test.typed, got, err, test.want)
		}
	}
}
