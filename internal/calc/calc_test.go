package calc_test

import (
	"errors"
	"os"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/jscop/jscop/internal/calc"
	"github.com/jscop/jscop/isl"
)

// run returns what a script prints, with its faults in their places. It feeds the script byte by
// byte, as a slow pipe may.
func run(t *testing.T, c calc.Calculator, script string) string {
	t.Helper()
	var out strings.Builder
	faults := 0
	c.Out, c.Report = &out, func(err error) { faults++; out.WriteString(err.Error() + "\n") }
	err := c.Run("in", iotest.OneByteReader(strings.NewReader(script)))
	if faults == 0 && err != nil || faults > 0 && !errors.Is(err, calc.ErrFailed) {
		t.Errorf("%s: Run returned %v after %d faults", script, err, faults)
	}
	return strings.TrimSuffix(out.String(), "\n")
}

const prelude = `D := [n] -> { S[i] : 0 <= i < n }; W := { S[i] -> A[i] } * D; R := { S[i] -> A[i - 1] } * D; T := { S[i] -> [i] };`

func TestOperators(t *testing.T) {
	for _, test := range [][2]string{
		{"{ [0:9] } - { [6:] } * { [4:] }", "{ [4:5] }"}, // one precedence, from the left
		{"1 + 2 * 3", "9"},
		{"dom W * { S[0] }", "[n] -> { S[0] : n > 0 }"},
		{"ran R + { B[] }", "[n] -> { A[-1:n - 2]; B[] }"},
		{"{ [i] -> [i + 1] } . { [i] -> [2i] }", "{ [i] -> [2i + 2] }"},
		{"{ [i] -> [i + 1] } after { [i] -> [2i] }", "{ [i] -> [2i + 1] }"},
		{"{ [i] -> [i + 2] }^-3", "{ [i] -> [i - 6] }"},
		{"W^-1({ A[3] })", "[n] -> { S[3] : n > 3 }"},
		{"W ->* { A[0] }", "[n] -> { S[0] -> A[0] : n > 0 }"},
		{"W ->- { A[1:] }", "[n] -> { S[0] -> A[0] : n > 0 }"},
		{"[n] -> { : n = 1 } * D", "[n] -> { S[0] : n = 1 }"},
		{"D % { S[0:] }", "[n] -> { S[i] : i < n }"},
		{"{ [0:1] } << { [0:1] }", "{ [0] -> [1] }"},
		{"{ A[] } cross { B[] }", "wrap ({ A[] } -> { B[] })"},
		{"lexmax D", "[n] -> { S[n - 1] : n > 0 }"},
		{"params D", "[n] -> { : n > 0 }"},
		{"aff { [0, 0]; [1, 2] }", "{ [i, 2i] }"},
		{"deltas_map { [i] -> [i + 1] }", "{ [[i] -> [i + 1]] -> [1] }"},
		{"card { [i, j] : 0 <= j <= i < 10 }", "55"},
		{"(last W before R under T)[0]", "[n] -> { S[i] -> S[i + 1] : 0 <= i < n - 1 }"},
		{"(last W before R under T)[1]", "[n] -> { S[0] -> A[-1] : n > 0 }"},
		{"any R before W under T", "{ }"},
		{"D < D", "False"},
		{"typeof W", `"map"`},
	} {
		if got := run(t, calc.Calculator{}, prelude+"("+test[0]+") = ("+test[1]+");"); got != "True" {
			t.Errorf("%s = %s gives %s", test[0], test[1], got)
		}
	}
}

func TestScripts(t *testing.T) {
	t.Chdir(t.TempDir())
	for name, text := range map[string]string{"lib": "x := { [7] };", "loop": `source "loop";`} {
		if err := os.WriteFile(name, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
	}
	for _, test := range [][2]string{
		{"# a; comment\r\n{ A[]; # }\r\n B[] };;", "{ A[]; B[] }"},
		{`"a;" + 1`, `"a;1"`},
		{"codegen [n] -> { S[i] -> [-i] : 0 <= i < n };", "for (int c0 = 1 - n; c0 <= 0; c0++)\n  S(-c0);"},
		{`source "lib"; write "saved" x; read "saved";`, "{ [7] }"},
		{`source "loop";`, "loop:1:1: loop sources itself"},
		{"1;\n  { [i] : i < };\n2;", "1\nin:2:15: expected an expression, found \"}\"\n2"},
		{"{ [1] } { [2] };", `in:1:9: expected an operator or ";", found "{"`},
		{"{ [1] } . 2;", `in:1:9: "." does not apply to a set and a value`},
		{"lexmin { [i] };", "in:1:1: the set is unbounded"},
		{"assert 1 = 2;", "in:1:1: the assertion is false"},
		{"{ [i] -> [i + 1] }^+;", `in:1:19: "^+" (transitive closure) is an iscc feature that jscop lacks`},
		{"card [n] -> { [0:n] };", "in:1:1: counting as a function of parameters is an iscc feature that jscop lacks"},
		{"a := 10;" + strings.Repeat("\na := a * a;", 14), "in:15:8: the result has more than 10000 digits"},
	} {
		if got := run(t, calc.Calculator{}, test[0]); got != test[1] {
			t.Errorf("%s\ngives\n%s\nwant\n%s", test[0], got, test[1])
		}
	}
}

func TestPromptNumbersItsResults(t *testing.T) {
	if got := run(t, calc.Calculator{Numbered: true}, "2; $0 * $0;"); got != "$0 := 2\n$1 := 4" {
		t.Error(got)
	}
}

func TestEachStatementHasItsOwnBudget(t *testing.T) {
	got := run(t, calc.Calculator{Budget: isl.Budget{Steps: 10_000}}, "scan { [0:999] }; card { [0:999] };")
	if got != "in:1:1: the work budget is exhausted\n{ 1000 }" {
		t.Error(got)
	}
}

// FuzzScript requires of any script that it ends, and reports its faults.
func FuzzScript(f *testing.F) {
	f.Add(prelude + "(last W before R under T)[0]; codegen (T * D); card { [0:9] }; lexmax D; W^-1 . R; 2 * 3;")
	f.Add(`x := { [i] -> [i + 2] : i mod 3 = 0 }^3; print deltas x; typeof x; assert x = x; "text";`)
	f.Fuzz(func(t *testing.T, script string) {
		if strings.Contains(script, "read") || strings.Contains(script, "write") || strings.Contains(script, "source") {
			t.Skip("it could name any file")
		}
		run(t, calc.Calculator{Budget: isl.Budget{Steps: 200_000}}, script)
	})
}
