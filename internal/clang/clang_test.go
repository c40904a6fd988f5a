package clang

import (
	"slices"
	"testing"
)

func TestSplit(t *testing.T) {
	got := Split("\ufeff-DA='x y'\r\n\t\"a \\\"b\\\".c\" c\\ d \"\"")
	if want := []string{"-DA=x y", `a "b".c`, "c d", ""}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestParsePlan(t *testing.T) {
	p := parsePlan("clang version 22\nclang: warning: unused\n (in-process)\n" +
		` "clang" "-cc1" "-D" "A=\"\$1` + "\n" + `error: \""` + "\n" + ` "/usr/bin/ld.lld" "a.o"` + "\n")
	if !p.usable || p.banner != "clang version 22\n" || p.warnings != "clang: warning: unused\n" ||
		len(p.jobs) != 2 || p.jobs[0][3] != "A=\"$1\nerror: \"" || p.jobs[0].isLink() || !p.jobs[1].isLink() {
		t.Errorf("got %+v", p)
	}
}

func TestCutPasses(t *testing.T) {
	const passes = "a,cgscc(b,function<x;y>(c,loop(d,loop-unroll-full),f)),function(g,loop-distribute,h)"
	for position, want := range map[Position][2]string{
		AfterLoopOpt:     {"a,cgscc(b,function<x;y>(c,loop(d,loop-unroll-full)))", "cgscc(function<x;y>(f)),function(g,loop-distribute,h)"},
		BeforeVectorizer: {"a,cgscc(b,function<x;y>(c,loop(d,loop-unroll-full),f)),function(g)", "function(loop-distribute,h)"},
	} {
		if first, second, _ := cutPasses(passes, position); [2]string{first, second} != want {
			t.Errorf("%s: got %s and %s", position, first, second)
		}
	}
}

func TestWithoutUseLists(t *testing.T) {
	got := withoutUseLists([]byte("  ret void\n\n; uselistorder directives\n  uselistorder ptr %a, { 1, 0 }\n}\n" +
		"\n; uselistorder directives\nuselistorder ptr @f, { 1, 0 }\n\n!0 = !{}\n"))
	if want := "  ret void\n}\n\n!0 = !{}\n"; string(got) != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
