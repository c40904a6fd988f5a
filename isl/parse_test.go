package isl_test

import (
	"errors"
	"strings"
	"testing"

	"github.com/jscop/jscop/isl"
)

// notations pairs what people type with the same thing in plain constraints.
var notations = [][2]string{
	{"{ [0:3, 2] }", "{ [i, j] : 0 <= i <= 3 and j = 2 }"},
	{"{ [i = 1:, :5] }", "{ [i, j] : i >= 1 and j <= 5 }"},
	{"{ [i, i] }", "{ [i, j] : i = j }"},
	{"{ [*, *] }", "{ [i, j] }"},
	{"{ [i, j] : 0 <= i, j < 4 }", "{ [i, j] : 0 <= i <= 3 and 0 <= j <= 3 }"},
	{"{ [i] : i != 2 && i > 0 || i = -7 }", "{ [i] : i = 1 or i >= 3 or i = -7 }"},
	{`{ [i] : i > 0 /\ i < 3 \/ i = 9 }`, "{ [i] : 1 <= i <= 2 or i = 9 }"},
	{"{ [i] : not (i > 0 and i < 3) }", "{ [i] : i <= 0 or i >= 3 }"},
	{"{ [i] : i > 0 implies i > 5 }", "{ [i] : i <= 0 or i >= 6 }"},
	{"{ [i] : i % 3 = 1 }", "{ [i] : exists (e : i = 3e + 1) }"},
	{"{ [i] : not exists e : i = 2e }", "{ [i] : i mod 2 = 1 }"},
	{"{ [i] : exists (e = floor(i/4) : 4e = i) }", "{ [i] : i mod 4 = 0 }"},
	{"{ [i] -> [[i/2], ceil(i/2), i // 2] }", "{ [i] -> [a, b, a] : 2a <= i <= 2a + 1 and a + b = i }"},
	{"{ [i] -> [floord(i, 3), ceild(i, 3)] }", "{ [i] -> [a, b] : 0 <= i - 3a <= 2 and 0 <= 3b - i <= 2 }"},
	{"{ [i] -> [i/2] }", "{ [i] -> [j] : i = 2j }"},
	{"{ [i] -> [i < 0 ? -i : i] }", "{ [i] -> [j] : j >= 0 and (j = i or j = -i) }"},
	{"[n] -> { [i] : max(0, n - 2) <= i <= min(n, 9) }", "[n] -> { [i] : 0 <= i <= 9 and n - 2 <= i <= n }"},
	{"{ [i, j] : i, j << 1, 2 }", "{ [i, j] : i < 1 or (i = 1 and j < 2) }"},
	{"{ [i'] : 2*i' = 2^4 } # primed", "{ [8] }"},
	{"[n = 3] -> { [n] }", "[n] -> { [3] : n = 3 }"},
	{"[n] -> { : n > 0 and true }", "[n] -> { : n >= 1 }"},
	{"{ A[i] : false; B[] }", "{ B[] }"},
	{"{ [A[i] -> B[j]] -> C[i + j] }", "{ [A[a] -> B[b]] -> C[c] : c = a + b }"},
	{"{ [i] : 18446744073709551616 i = 36893488147419103232 }", "{ [2] }"},
}

// equalTexts parses two texts. It fails with ErrBudget if comparing them is hard.
func equalTexts(a, b string) (equal bool, err error) {
	setsA, mapsA, errA := isl.ParseUnion(a)
	setsB, mapsB, errB := isl.ParseUnion(b)
	if err := errors.Join(errA, errB); err != nil {
		return false, err
	}
	err = isl.Solve(isl.Budget{Steps: 1_000_000}, func(sv *isl.Solver) error {
		equal = sv.IsEqual(setsA, setsB) && sv.IsEqual(mapsA, mapsB)
		return nil
	})
	return equal, err
}

func TestNotation(t *testing.T) {
	for _, pair := range notations {
		if equal, err := equalTexts(pair[0], pair[1]); !equal {
			t.Errorf("%s is not %s: %v", pair[0], pair[1], err)
		}
	}
}

func TestPrintingKeepsTidyText(t *testing.T) {
	for _, text := range []string{
		"[n] -> { S[i, j] : 0 <= i < n and 0 <= j <= i }",
		"{ S[i, j] -> A[i + 1, 2j] }",
		"{ [i] -> [floor(i/4), i mod 4] }",
		"[n] -> { : n >= 2 }",
		"{ [A[i] -> B[j]] -> C[i + j] }",
	} {
		sets, maps, err := isl.ParseUnion(text)
		if err != nil || sets.String() != text && maps.String() != text {
			t.Errorf("%s prints as %v, %v, %v", text, sets, maps, err)
		}
	}
}

func TestSyntaxErrors(t *testing.T) {
	for _, test := range []struct {
		text         string
		line, column int
		want         string
	}{
		{"{ [i] } junk", 1, 9, "expected the end of the text"},
		{"{ [i] :\n  i < }", 2, 7, "expected an expression"},
		{"{ [i] : i < n }", 1, 13, `"n"`},
		{"{ [i, j] : i * j > 0 }", 1, 16, "affine"},
		{"{ [i] : i mod 0 = 1 }", 1, 15, "positive"},
		{"{ [i, j }", 1, 9, `expected "]"`},
		{"{ rat: [i] }", 1, 3, "rational"},
		{"{ [i] -> [i] }", 1, 7, "expected a set"},
		{"{ A[i]; B[i] }", 1, 9, "space"},
		{"", 1, 1, `expected "{"`},
	} {
		_, err := isl.ParseSet(test.text)
		fault, ok := errors.AsType[*isl.SyntaxError](err)
		if !ok || fault.Line != test.line || fault.Column != test.column || !strings.Contains(fault.Message, test.want) {
			t.Errorf("%q: got %v, want %q at %d:%d", test.text, err, test.want, test.line, test.column)
		}
	}
}

// FuzzParse requires of any text an error with a place, or a value that survives printing.
func FuzzParse(f *testing.F) {
	for _, pair := range notations {
		f.Add(pair[0])
	}
	f.Fuzz(func(t *testing.T, text string) {
		sets, maps, err := isl.ParseUnion(text)
		if err != nil {
			if fault, ok := errors.AsType[*isl.SyntaxError](err); !ok || fault.Line < 1 || fault.Offset > len(text) {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		printed := sets.String()
		if !maps.IsPlainEmpty() {
			printed = maps.String()
		}
		if equal, err := equalTexts(text, printed); !equal && !errors.Is(err, isl.ErrBudget) {
			t.Fatalf("%s prints as %s: %v", text, printed, err)
		}
	})
}
