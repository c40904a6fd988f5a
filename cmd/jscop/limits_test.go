package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

// TestLimits gives each reader an input far past what docs/limits.md allows.
func TestLimits(t *testing.T) {
	const n = 100_000
	many := func(text string) string { return strings.Repeat(text, n) }
	each := func(count int, format, separator string) string {
		var parts []string
		for i := range count {
			parts = append(parts, fmt.Sprintf(format, i))
		}
		return strings.Join(parts, separator)
	}
	dir := t.TempDir()
	if output, err := exec.Command("jscop", "export", "../../testdata/gemm.ll", "-d", dir).CombinedOutput(); err != nil {
		t.Fatalf("%v: %s", err, output)
	}
	for _, test := range []struct{ command, file, text, want string }{
		{"isl", "deep.iscc", many("(") + "1;", "more than 200 deep"},
		{"isl", "deep-set.iscc", "{ [i] : " + many("not ") + "i > 0 };", "more than 200 deep"},
		{"isl", "wide.iscc", "{ [" + each(n, "i%d", ", ") + "] };", "more than 1000 dimensions"},
		{"isl", "power.iscc", "{ [i] : i = 9^999999999 };", "more than 65536 bits"},
		{"isl", "product.iscc", "{ [" + each(99, "i%d", ", ") + "] : " + each(99, "(i%d = 0 or i%[1]d = 5)", " and ") + " };", "more than 1000000 constraints"},
		{"fmt", "deep.jscop", `{"a": ` + many("["), "more than 100 deep"},
		{"ast", "deep.st", "domain: \"{ S[] }\"\nchild: " + strings.Repeat("{ mark: a, child: ", 2000) + "{}" + strings.Repeat("}", 2000), "more than 1000 nodes deep"},
		{"ast", "wide.scop", "<OpenScop>\nC\nCONTEXT\n1 5000 0 0 0 4998\n", "256 columns"},
		{"transform kernel.0.jscop --script", "unroll.txt", "unroll j 1000000", "from 1 to 256"},
		{"transform kernel.0.jscop --script", "deep.txt", "shift j " + many("("), "more than 200 deep"},
	} {
		if err := os.WriteFile(filepath.Join(dir, test.file), []byte(test.text), 0o666); err != nil {
			t.Fatal(err)
		}
		cmd := exec.Command("jscop", append(strings.Fields(test.command), test.file)...)
		cmd.Dir = dir
		output, _ := cmd.CombinedOutput()
		if said := string(output); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(said, test.file) || !strings.Contains(said, test.want) || len(said) > n/10 {
			t.Errorf("%s: %v, want 2 and %q in a short message:\n%.2000s", test.file, cmd.ProcessState, test.want, said)
		}
	}
}
