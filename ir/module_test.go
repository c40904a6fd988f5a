package ir_test

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
)

var samples = []string{"testdata/opaque.ll", "testdata/typed.ll"}

func read(t testing.TB, path string) string {
	t.Helper()
	text, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func parse(t testing.TB, text string) *ir.Module {
	t.Helper()
	m, err := ir.Parse("in.ll", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return m
}

func body(t testing.TB, m *ir.Module, name string) *ir.Function {
	t.Helper()
	f, err := m.Global(name).Body()
	if err != nil {
		t.Fatal(err)
	}
	return f
}

func replace(t testing.TB, f *ir.Function) {
	t.Helper()
	if err := f.Module.Replace(f); err != nil {
		t.Fatal(err)
	}
}

// reprint prints every function from a clone of its parsed form.
func reprint(t testing.TB, text string) string {
	t.Helper()
	m := parse(t, text)
	for _, g := range m.Functions() {
		clone, _ := body(t, m, g.Name).Clone()
		replace(t, clone)
	}
	return m.String()
}

func verify(t *testing.T, m *ir.Module) {
	t.Helper()
	clangtest.Run(t, []byte(m.String()), clangtest.Tool(t, "opt"), "-passes=verify", "-disable-output")
}

func TestPrintsWhatItRead(t *testing.T) {
	for _, path := range samples {
		text := read(t, path)
		if diff := cmp.Diff(text, reprint(t, text)); diff != "" {
			t.Errorf("%s: %s", path, diff)
		}
	}
}

func TestOnlyRareInstructionsAreText(t *testing.T) {
	var unknown []string
	for _, path := range samples {
		m := parse(t, read(t, path))
		for _, g := range m.Functions() {
			for in := range body(t, m, g.Name).Instrs() {
				if in.Op == ir.OpUnknown || in.Op == ir.OpUnknownExit {
					unknown = append(unknown, fmt.Sprint(in.Keyword(), len(in.Args)))
				}
			}
		}
	}
	if diff := cmp.Diff([]string{"atomicrmw1", "atomicrmw2", "fence0", "resume1"}, unknown); diff != "" {
		t.Error(diff)
	}
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := read(t, samples[1])
	want := body(t, parse(t, clean), "walk").String()
	for name, text := range map[string]string{
		"byte-order mark":   "\ufeff" + clean,
		"CRLF":              strings.ReplaceAll(clean, "\n", "\r\n"),
		"no final newline":  strings.TrimSpace(clean),
		"tabs and blanks":   strings.ReplaceAll(clean, "\n", " \t\n\n\t"),
		"comments":          strings.ReplaceAll(clean, "\n", " ; } \" @x {\n/* ) */"),
		"brace on own line": strings.Replace(clean, "#0 {", "#0\n{", 1),
		"split operands":    strings.Replace(clean, "%struct.List, %struct.List* %list", "%struct.List,\n %struct.List* %list", 1),
	} {
		m := parse(t, text)
		if diff := cmp.Diff(want, body(t, m, "walk").String()); diff != "" {
			t.Errorf("%s: %s", name, diff)
		}
		if m.String() != strings.TrimPrefix(text, "\ufeff") {
			t.Errorf("%s: an untouched module changed", name)
		}
	}
}

func TestFutureSyntaxIsCarried(t *testing.T) {
	const text = `define i32 @f(i32 %0) {
  %2 = add newflag i32 %0, 1
  %3 = frobnicate <vscale x 2 x i32> poison, i32 %2 mode(fast)
  hop i32 %3, label %4

4:
  ret i32 %3
}
novelty { "x" }
`
	m := parse(t, text)
	f := body(t, m, "f")
	f.Params[0].Name = "n"
	replace(t, f)
	want := strings.NewReplacer("%0", "%n", "%2", "%1", "%3", "%2", "%4", "%3", "4:", "3:").Replace(text)
	if diff := cmp.Diff(want, m.String()); diff != "" {
		t.Error(diff)
	}
}

func TestErrorsNamePlaceAndCause(t *testing.T) {
	function := func(lines string) string { return "define i32 @f(i32 %a) {\n" + lines + "\n}\n" }
	for text, want := range map[string]string{
		"int main(void) { return 0; }":                                       `in.ll:1:1: this is not LLVM IR: expected a definition or declaration, found "int"`,
		"BC\xc0\xde\x35":                                                     "in.ll:1:1: this is LLVM bitcode",
		"\xff\xfe;\x00":                                                      "in.ll:1:1: this is UTF-16",
		"\ndefine void @f() {\n  ret void":                                   "in.ll:2:1: the file ends before this is closed",
		"@s = constant [1 x i8] c\"a\n":                                      "in.ll:1:25: this string is never closed",
		function("  ret i32 %b"):                                             "in.ll:2:11: in @f: %b is not defined",
		function("  br label %nowhere"):                                      "in.ll:2:12: in @f: %nowhere is not defined",
		function("  %a = add i32 1, 2"):                                      "in.ll:2:3: in @f: %a is defined twice",
		function("  %b = add i32 %a, 2"):                                     "the last block does not end in a branch or return",
		function("br label %x\nx:\n%p = phi i32 [ 1, %x ]\nret i32 %p"):      "does not have one value for each edge",
		function("x:\nret i32 0") + "@t = global ptr blockaddress(@f, %x)\n": "takes the address of a label",
		"define " + strings.Repeat("[1 x ", 5000) + "i8" + strings.Repeat("]", 5000) + " @f() {\n unreachable\n}": "nested more than 1000 deep",
	} {
		m, err := ir.Parse("in.ll", []byte(text))
		if err == nil {
			_, err = m.Global("f").Body()
		}
		if _, ok := errors.AsType[*ir.Error](err); !ok || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestLayout(t *testing.T) {
	m := parse(t, read(t, samples[0]))
	for text, want := range map[string][3]int64{ // size, store size, alignment
		"i1": {1, 1, 1}, "i24": {4, 3, 4}, "i128": {16, 16, 16}, "x86_fp80": {16, 10, 16}, "ptr addrspace(270)": {4, 4, 4},
		"<3 x float>": {16, 12, 16}, "%struct.S": {24, 24, 8}, `%"class.a<b>"`: {9, 9, 1}, "[2 x %struct.S]": {48, 48, 8},
		"%opaque": {}, "<vscale x 2 x i64>": {},
	} {
		typ, err := m.ParseType(text)
		if err != nil {
			t.Fatal(err)
		}
		if got := [3]int64{m.Layout.Size(typ), m.Layout.StoreSize(typ), m.Layout.Align(typ)}; got != want {
			t.Errorf("%s: got %v, want %v", text, got, want)
		}
	}
	field := body(t, m, "odd name\x01").Entry().Instrs[2]
	if offset, terms, ok := m.Layout.Offset(field); offset != 24+16+4 || terms != nil || !ok {
		t.Errorf("%s: got %d %v %v", field.Text(), offset, terms, ok)
	}
}

func TestMetadata(t *testing.T) {
	f := body(t, parse(t, read(t, samples[0])), "sum")
	loop := ir.NewCFG(f).Loops()[0]
	count, _ := loop.ID().Property("llvm.loop.unroll.count").Int(1)
	got := fmt.Sprint(loop.Position(), loop.Header.Instrs[3].Position(), count, " ", f.SourceNames()[loop.Header.Instrs[1]])
	if want := `a "b".c:3:3 a "b".c:4:9 4 total`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestEffects(t *testing.T) {
	const r, w, rw = ir.Read, ir.Write, ir.ReadWrite
	for attrs, want := range map[string]ir.Effects{
		"nounwind":                         {rw, rw, rw, rw},
		"readnone":                         {},
		"argmemonly;readonly":              {Args: r},
		"memory(errnomem: write)":          {Errno: w},
		"memory(read, argmem: readwrite)":  {rw, r, r, r},
		"memory(argmem: read, new: write)": {Args: r, Other: w},
	} {
		if got := ir.Attrs(strings.Split(attrs, ";")).Effects(); got != want {
			t.Errorf("%s: got %v, want %v", attrs, got, want)
		}
	}
}

func TestNewEffectsReachCallers(t *testing.T) {
	const text = `define void @kernel(ptr nocapture noundef %p) #0 {
  ret void
}
define void @caller(ptr captures(none) %p) #0 { ; a comment
  call void @kernel(ptr nocapture %p) #1
  call void @other(ptr nocapture %p) #1
  ret void
}
define void @outer() nosync cold {
  call void @caller(ptr null)
  ret void
}
define void @other(ptr nocapture %p) #0 {
  ret void
}
attributes #0 = { nofree nounwind memory(argmem: write) }
attributes #1 = { nosync }
`
	m := parse(t, text)
	f := body(t, m, "kernel")
	f.NewEffects = true
	replace(t, f)
	want := strings.NewReplacer(
		"nocapture noundef %p) #0", "noundef %p) #2", " captures(none) %p) #0", " %p) #2",
		"@kernel(ptr nocapture %p) #1", "@kernel(ptr %p)", " nosync cold", " cold",
	).Replace(text) + "\nattributes #2 = { nounwind }\n"
	if diff := cmp.Diff(want, m.String()); diff != "" {
		t.Error(diff)
	}
}

// loopFree returns about size bytes of small functions that branch but do not loop.
func loopFree(size int) []byte {
	var text bytes.Buffer
	for i := 0; text.Len() < size; i++ {
		fmt.Fprintf(&text, `define dso_local i32 @f%d(ptr noundef %%p, i32 noundef %%n) #0 {
entry:
  %%small = icmp slt i32 %%n, %[1]d
  br i1 %%small, label %%then, label %%done

then:                                             ; preds = %%entry
  %%x = load i32, ptr %%p, align 4, !note !%[1]d
  br label %%done

done:                                             ; preds = %%then, %%entry
  %%r = phi i32 [ %%x, %%then ], [ %%n, %%entry ]
  ret i32 %%r
}

!%[1]d = !{i32 %[1]d}
`, i)
	}
	return text.Bytes()
}

func passThrough(t testing.TB, text []byte) {
	t.Helper()
	m, err := ir.Parse("in.ll", text)
	if err != nil {
		t.Fatal(err)
	}
	for _, g := range m.Functions() {
		if g.MayLoop() {
			t.Fatalf("%s has no loop", g)
		}
	}
	if n, err := m.WriteTo(io.Discard); err != nil || n != int64(len(text)) {
		t.Fatalf("wrote %d of %d bytes: %v", n, len(text), err)
	}
}

func TestPassingThroughAllocatesLittle(t *testing.T) {
	text := loopFree(4 << 20)
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	passThrough(t, text)
	runtime.ReadMemStats(&after)
	if used := after.TotalAlloc - before.TotalAlloc; used > uint64(len(text)) {
		t.Errorf("allocated %d bytes for %d of text", used, len(text))
	}
}

func BenchmarkPassThrough(b *testing.B) {
	text := loopFree(32 << 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		passThrough(b, text)
	}
}

// FuzzParse requires that no input panics, that an untouched module leaves as it came, and that
// the quick scan misses no loop.
func FuzzParse(f *testing.F) {
	for _, path := range samples {
		f.Add(read(f, path))
	}
	f.Fuzz(func(t *testing.T, text string) {
		m, err := ir.Parse("in.ll", []byte(text))
		if err != nil {
			return
		}
		if m.String() != strings.TrimPrefix(text, "\ufeff") {
			t.Fatal("an untouched module changed")
		}
		for _, g := range m.Functions() {
			mayLoop := g.MayLoop()
			fn, err := g.Body()
			if err != nil {
				continue
			}
			for _, loop := range ir.NewCFG(fn).Loops() {
				if loop.Position(); !mayLoop {
					t.Fatalf("the quick scan missed a loop in %s", g)
				}
			}
			for in := range fn.Instrs() {
				in.Effects()
				in.Position()
			}
			_ = m.Replace(fn) // it may refuse what LLVM would
		}
		_ = m.String()
	})
}
