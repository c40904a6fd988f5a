package show_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"
	"github.com/google/go-cmp/cmp"

	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/internal/experiment"
	"github.com/jscop/jscop/internal/show"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/optimize"
	"github.com/jscop/jscop/sched/search"
)

// stencil is A[i][j] = A[i - 1][j + 1]. Its blanks are a name and the new times.
const stencil = `{"jscop": 1, "name": %q, "location": "f.c:1", "context": "[n] -> { : n >= 0 }", "statements": [{
	"domain": "{ S[i, j] : 0 <= i, j < n }", "original": "{ S[i, j] -> [i, j] }", "schedule": "{ S[i, j] -> %s }",
	"accesses": [{"kind": "read", "relation": "{ S[i, j] -> A[i - 1, j + 1] }"}, {"kind": "write", "relation": "{ S[i, j] -> A[i, j] }"}]}]}`

type tab struct {
	*testing.T
	ctx context.Context
}

func startBrowser(t *testing.T) context.Context {
	for _, name := range []string{"chromium", "chromium-browser", "google-chrome"} {
		if path, err := exec.LookPath(name); err == nil {
			ctx, stop := context.WithTimeout(context.WithoutCancel(t.Context()), 3*time.Minute)
			t.Cleanup(stop)
			ctx, stop = chromedp.NewExecAllocator(ctx, append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(path))...)
			t.Cleanup(stop)
			ctx, stop = chromedp.NewContext(ctx)
			t.Cleanup(stop)
			return ctx
		}
	}
	clangtest.Lacks(t, "Chromium is not installed")
	return nil
}

func (b tab) open(name, times string, o show.Options) {
	b.Helper()
	file, err := jscop.Parse("f.jscop", fmt.Appendf(nil, stencil, name, times))
	if err != nil {
		b.Fatal(err)
	}
	page, err := show.Page(file.Scop, o)
	path := filepath.Join(b.TempDir(), "page.html")
	if err != nil || os.WriteFile(path, page, 0o666) != nil {
		b.Fatal("the page is not written: ", err)
	}
	b.do(chromedp.Navigate("file://" + filepath.ToSlash(path)))
}

func (b tab) do(actions ...chromedp.Action[chromedp.Void]) {
	b.Helper()
	if err := chromedp.Do(b.ctx, actions...); err != nil {
		b.Fatal(err)
	}
}

func (b tab) press(selector, keys string) {
	b.Helper()
	b.do(chromedp.Focus(selector), chromedp.KeyEvent(keys))
}

// each evaluates JavaScript for each element e that a selector finds.
func (b tab) each(selector, expression string) []string {
	b.Helper()
	values, err := chromedp.Run(b.ctx, chromedp.Evaluate[[]string](fmt.Sprintf("[...document.querySelectorAll(%q)].map((e) => `${%s}`)", selector, expression)))
	if err != nil {
		b.Fatal(err)
	}
	return values
}

// expect compares the values of each, in any order.
func (b tab) expect(selector, expression string, want ...string) {
	b.Helper()
	if diff := cmp.Diff(slices.Sorted(slices.Values(want)), slices.Sorted(slices.Values(b.each(selector, expression)))); diff != "" {
		b.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

// Dots and arrows go by "column,row,statement", and the picture starts with j across and i down.
const (
	filled = `.dot[fill-opacity="1"]`
	place  = "e.dataset.dot"
	ends   = "e.dataset.from + '>' + e.dataset.to"
)

func TestPageInABrowser(t *testing.T) {
	ctx := startBrowser(t)
	small := show.Options{Sizes: search.Sizes{"n": 3}}

	t.Run("the slider plays the order", func(t *testing.T) {
		b := tab{t, ctx}
		b.open("f.0", "[t = floor((i + j)/2), i, j]", small)
		b.press("#step", kb.Home)
		var done []string
		for _, dot := range []string{"0,0", "1,0", "0,1", "2,0", "1,1", "2,1", "0,2", "1,2", "2,2"} {
			done = append(done, dot+",0")
			b.expect(filled, place, done...)
			b.press("#step", kb.ArrowRight)
		}
		b.expect("#now", "e.textContent", "9 of 9: S[2, 2] at [2, 2, 2]")
		b.expect(".tile", "e.dataset.tile", "0", "0", "0", "1", "1", "1", "1", "1", "2")
		b.expect(".arrow.flow:not(.live)", ends, "1,0,0>0,1,0", "2,0,0>1,1,0", "1,1,0>0,2,0", "2,1,0>1,2,0")
		b.expect(".arrow.violated", ends)

		b.press("#order", "o")
		b.press("#step", kb.Home+kb.ArrowRight+kb.ArrowRight)
		b.expect(filled, place, "0,0,0", "1,0,0", "2,0,0")
		b.expect(".arrow.live", ends, "2,0,0>1,1,0")

		b.press("#sizes input", kb.ArrowDown)
		b.expect(".dot", place, "0,0,0", "1,0,0", "0,1,0", "1,1,0")
	})

	t.Run("only the violated dependences are red", func(t *testing.T) {
		b := tab{t, ctx}
		b.open("f.0", "[floor(j/2), i, j]", small)
		b.expect(".badge", "e.textContent", "illegal")
		b.expect(".arrow.violated:not(.live)", ends+" + ' ' + getComputedStyle(e).stroke", "2,0,0>1,1,0 rgb(224, 30, 30)", "2,1,0>1,2,0 rgb(224, 30, 30)")
	})

	t.Run("names stay text, and nothing is fetched", func(t *testing.T) {
		const name = `</script><img src=x><!--`
		b := tab{t, ctx}
		b.open(name, "[i, j]", show.Options{
			Sizes: small.Sizes, Source: []byte(name), Report: optimize.Report{Reasons: []string{name}},
			Results: []experiment.Report{{Results: []experiment.Result{{Name: name, Verdict: experiment.Same}}}},
		})
		b.expect("h1, #reasons li, .results td:first-child", "e.textContent", name, name, name)
		b.expect("#source .line", "e.lastChild.textContent", name)
		b.expect("[src], [href]", "e.outerHTML")
		b.expect("html", "performance.getEntriesByType('resource').length", "0")
		if dots := b.each(".dot", place); len(dots) != 9 {
			t.Errorf("the script drew %s", strings.Join(dots, " "))
		}
	})
}
