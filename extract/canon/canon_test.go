package canon_test

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/jscop/jscop/extract/canon"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
)

// transform applies step to every function of a module.
func transform(t *testing.T, text []byte, step func(*ir.Function)) (*ir.Module, []*ir.Function) {
	t.Helper()
	m, err := ir.Parse("in.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	var functions []*ir.Function
	for _, g := range m.Functions() {
		f, err := g.Body()
		if err != nil {
			t.Fatal(err)
		}
		step(f)
		if err := m.Replace(f); err != nil {
			t.Fatalf("%v\n%s", err, f)
		}
		functions = append(functions, f)
	}
	return m, functions
}

func run(t *testing.T, source string, text []byte) string {
	t.Helper()
	program := filepath.Join(t.TempDir(), "program")
	argv := []string{clangtest.Find(t), "-w", "-xir", "-", "-o", program}
	if strings.HasSuffix(source, ".cpp") {
		argv = slices.Insert(argv, 1, "--driver-mode=g++")
	}
	clangtest.Run(t, text, argv...)
	return string(clangtest.Run(t, nil, program))
}

func TestProgramsKeepTheirOutput(t *testing.T) {
	const raw = "-O2 -Xclang -disable-llvm-passes"
	for _, c := range []struct{ source, flags string }{
		{"forms.c", raw}, {"forms.c", raw + " -g"}, {"forms.c", "-O0"}, {"forms.c", "-O1 -g"}, {"forms.cpp", raw + " -g"},
	} {
		t.Run(c.source+" "+c.flags, func(t *testing.T) {
			t.Parallel()
			argv := []string{clangtest.Find(t), "-S", "-emit-llvm", "-o-", filepath.Join("testdata", c.source)}
			text := clangtest.Run(t, nil, append(argv, strings.Fields(c.flags)...)...)
			m, functions := transform(t, text, new(canon.Canonicalizer).Function)
			for _, f := range functions {
				checkLoops(t, f)
				if strings.HasPrefix(c.flags, raw) {
					checkDissolved(t, f)
				}
			}
			// The verifier drops debug information that it finds broken.
			verified := string(clangtest.Run(t, []byte(m.String()), clangtest.Tool(t, "opt"), "-passes=verify", "-S"))
			if strings.Contains(verified, "!DILocation") != strings.HasSuffix(c.flags, "-g") {
				t.Error("the debug information is not valid")
			}
			if diff := cmp.Diff(run(t, c.source, text), run(t, c.source, []byte(m.String()))); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func checkLoops(t *testing.T, f *ir.Function) {
	t.Helper()
	g := ir.NewCFG(f)
	for _, loop := range g.Loops() {
		shared := slices.ContainsFunc(loop.Exits(), func(e ir.Edge) bool {
			outside := slices.ContainsFunc(g.Preds(e.To), func(b *ir.Block) bool { return !loop.Contains(b) })
			return outside && e.To.Instrs[len(e.To.Phis())].Op != ir.OpLandingPad
		})
		if loop.Preheader() == nil || loop.Latch() == nil || shared {
			t.Errorf("loop %s is not in canonical form:\n%s", loop.Header, f)
		}
	}
}

func checkDissolved(t *testing.T, f *ir.Function) {
	t.Helper()
	left := false
	for in := range f.Instrs() {
		left = left || in.Op == ir.OpAlloca || in.Op == ir.OpSwitch || in.Call != nil && !in.IsPure()
	}
	if strings.HasPrefix(f.Name, "plain_") && left || strings.HasPrefix(f.Name, "keeps_") && !left {
		t.Errorf("a slot, switch or call is left: %v\n%s", left, f)
	}
}

// TestForms takes each file of an archive to the one that follows it.
func TestForms(t *testing.T) {
	for path, step := range map[string]func(*ir.Function){
		"testdata/canonical.txtar": new(canon.Canonicalizer).Function, "testdata/clean.txtar": canon.Clean,
	} {
		archive, err := txtar.ParseFile(path)
		if err != nil {
			t.Fatal(err)
		}
		for pair := range slices.Chunk(archive.Files, 2) {
			m, _ := transform(t, pair[0].Data, step)
			if diff := cmp.Diff(string(pair[1].Data), m.String()); diff != "" {
				t.Errorf("%s: %s", pair[0].Name, diff)
			}
		}
	}
}

// FuzzFunction requires that a function which is well formed stays so.
func FuzzFunction(f *testing.F) {
	archive, err := txtar.ParseFile("testdata/canonical.txtar")
	if err != nil {
		f.Fatal(err)
	}
	for _, file := range archive.Files {
		f.Add(file.Data)
	}
	if text, err := os.ReadFile("../../ir/testdata/opaque.ll"); err == nil {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text []byte) {
		m, err := ir.Parse("in.ll", text)
		if err != nil {
			return
		}
		var c canon.Canonicalizer
		for _, g := range m.Functions() {
			if fn, err := g.Body(); err == nil && fn.Check() == nil {
				if c.Function(fn); fn.Check() != nil {
					t.Fatal(fn.Check())
				}
			}
		}
	})
}
