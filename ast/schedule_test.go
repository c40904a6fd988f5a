package ast_test

import (
	"strings"
	"testing"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/isl"
)

func generate(text string, budget isl.Budget, o ast.Options) (code string, err error) {
	s, err := ast.ParseSchedule(text)
	if err != nil {
		return "", err
	}
	err = isl.Solve(budget, func(sv *isl.Solver) error {
		tree, err := ast.BuildSchedule(sv, s, o)
		if err == nil {
			code = tree.C()
		}
		return err
	})
	return code, err
}

const overlapping = "[n] -> { A[i] -> [i, 0] : 0 <= i < n; B[i] -> [i, 1] : 2 <= i < n + 2 }\n[n] -> { : n >= 4 }\n"

var shapes = []struct {
	name, input string
	style       ast.Style
	want        string
}{
	{"a stride", "[n] -> { A[i] -> [i] : 0 <= i < n and i mod 3 = 1 }", "",
		"for (int c0 = 1; c0 < n; c0 += 3) A(c0);"},
	{"shifted strides", "{ A[i] -> [2i] : 0 <= i < 9; B[i] -> [2i + 1] : 0 <= i < 9 }", "",
		"for (int c0 = 0; c0 <= 16; c0 += 2) { A(floord(c0, 2)); B(floord(c0, 2)); }"},
	{"a hoisted guard", "[m] -> { A[i, j] -> [i, j] : 0 <= i, j < 9 and m > 0 }", "",
		"if (m >= 1) for (int c0 = 0; c0 <= 8; c0++) for (int c1 = 0; c1 <= 8; c1++) A(c0, c1);"},
	{"compact", overlapping, ast.Compact,
		"for (int c0 = 0; c0 <= n + 1; c0++) { if (c0 < n) A(c0); if (c0 >= 2) B(c0); }"},
	{"separated by style", overlapping, ast.Separated,
		"for (int c0 = 0; c0 <= 1; c0++) A(c0); for (int c0 = 2; c0 < n; c0++) { A(c0); B(c0); } for (int c0 = n; c0 <= n + 1; c0++) B(c0);"},
	{"atomic overrules the style", overlapping + "{ [i, j] -> atomic[0] }", ast.Separated,
		"for (int c0 = 0; c0 <= n + 1; c0++) { if (c0 < n) A(c0); if (c0 >= 2) B(c0); }"},
	{"unrolled", "[n] -> { A[i] -> [i] : n <= i < n + 3 } { : } { [i] -> unroll[0] }", "",
		"A(n); A(n + 1); A(n + 2);"},
	{"isolated and unrolled", `{ domain: "[n] -> { A[i] : 0 <= i < n }", child: {
		schedule: "[{ A[i] -> [(floor(i/2))] }, { A[i] -> [(i mod 2)] }]",
		options: "[n] -> { isolate[[] -> [t, p]] : 0 <= 2t <= n - 2; [isolate[] -> unroll[1]] }" } }`, "",
		"for (int c0 = 0; c0 < floord(n, 2); c0++) { A(2 * c0); A(2 * c0 + 1); } if (n >= 1 && (n + 1) % 2 == 0) A(2 * floord(n, 2));"},
}

func TestShapes(t *testing.T) {
	for _, test := range shapes {
		code, err := generate(test.input, isl.Budget{}, ast.Options{Style: test.style})
		if got := strings.Join(strings.Fields(code), " "); err != nil || got != test.want {
			t.Errorf("%s:\n got %s, %v\nwant %s", test.name, got, err, test.want)
		}
	}
}

func TestFaultsAreNamed(t *testing.T) {
	for input, want := range map[string]string{
		"{ A[i] -> [i] : i >= 0 }":                         `a loop around statement "A" has no upper bound`,
		"{ A[] -> [0] } { : } { [i] -> unrol[0] }":         "unknown option { unrol[i0] }",
		"{ A[] -> [0] }\n{ : }\n{ }\n{ }":                  "expected the end of the file",
		"domain: \"{ A[] }\"\nchild:\n  schedul: \"[]\"\n": "line 3",
	} {
		if _, err := generate(input, isl.Budget{}, ast.Options{}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
}

// FuzzSchedule checks that any text gives an error or code.
func FuzzSchedule(f *testing.F) {
	for _, test := range shapes {
		f.Add(test.input)
	}
	f.Fuzz(func(_ *testing.T, text string) {
		_, _ = generate(text, isl.Budget{Steps: 100_000}, ast.Options{})
	})
}
