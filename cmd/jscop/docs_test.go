package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/internal/polly"
)

var (
	fencedBlock = regexp.MustCompile("(?ms)^```(\\w+)(?: file=(\\S+))?\n(.*?)^```")
	needsClang  = regexp.MustCompile(`\bclang\b|jscop[ -](cc|c\+\+|try|tune)|\.c(pp)?\b`)
)

// TestManual runs the examples of each page, in order, in a directory that holds a copy of testdata.
//
// A block that opens with ```LANGUAGE file=NAME is written to that file. In a ```console block, each
// line after "$ " is a shell command, and the lines below it must be in its output, in that
// order; "..." stands for any text. A command must succeed unless it ends in "# exit N".
func TestManual(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	top, _ := filepath.Glob("../../*.md")
	for _, page := range append(top, pages...) {
		t.Run(filepath.Base(page), func(t *testing.T) {
			t.Parallel()
			text, err := os.ReadFile(page)
			if err != nil {
				t.Fatal(err)
			}
			dir := t.TempDir()
			if err := os.CopyFS(filepath.Join(dir, "testdata"), os.DirFS("../../testdata")); err != nil {
				t.Fatal(err)
			}
			for _, block := range fencedBlock.FindAllStringSubmatch(string(text), -1) {
				if language, file, body := block[1], block[2], block[3]; file != "" {
					if err := os.WriteFile(filepath.Join(dir, file), []byte(body), 0o666); err != nil {
						t.Fatal(err)
					}
				} else if language == "console" {
					for _, example := range strings.Split("\n"+body, "\n$ ")[1:] {
						runExample(t, dir, example)
					}
				}
			}
		})
	}
}

func runExample(t *testing.T, dir, example string) {
	line, want, _ := strings.Cut(strings.ReplaceAll(example, "\\\n", ""), "\n")
	script := line
	if needsClang.MatchString(line) {
		script = "clang() { command '" + clangtest.Find(t) + "' \"$@\"; }; " + line
	}
	if _, err := exec.LookPath("sh"); err != nil {
		clangtest.Lacks(t, err.Error())
	}
	cmd := exec.CommandContext(t.Context(), "sh", "-c", script)
	cmd.Dir, cmd.Env = dir, append(os.Environ(), "JSCOP_STRICT=1")
	output, err := cmd.CombinedOutput()
	_, status, fails := strings.Cut(line, "# exit ")
	if fails != (err != nil) || fails && err.Error() != "exit status "+status {
		t.Fatalf("$ %s\n%s%v", line, output, err)
	}
	pattern := "(?s)"
	for wanted := range strings.Lines(want) {
		pattern += strings.ReplaceAll(regexp.QuoteMeta(strings.TrimSpace(wanted)), `\.\.\.`, ".*") + ".*"
	}
	if !regexp.MustCompile(pattern).Match(output) {
		t.Errorf("$ %s\nprinted:\n%s\nbut the page says:\n%s", line, output, want)
	}
}

// TestPollyTable keeps the manual's table the one that the code uses. -update rewrites it.
func TestPollyTable(t *testing.T) {
	const page = "../../docs/coming-from-polly.md"
	text, err := os.ReadFile(page)
	if err != nil {
		t.Fatal(err)
	}
	want := regexp.MustCompile(`(?m)^\| Polly, after.*\n(\|.*\n)*`).ReplaceAllLiteral(text, []byte(polly.Table()))
	if *update {
		if err := os.WriteFile(page, want, 0o666); err != nil {
			t.Fatal(err)
		}
	} else if !strings.Contains(string(text), polly.Table()) {
		t.Errorf("%s is out of date: go test ./cmd/jscop -run PollyTable -update", page)
	}
}

// TestPollyOptionsExist passes each translation to cc.
func TestPollyOptionsExist(t *testing.T) {
	flags := newApp().Command("cc").Flags
	for _, option := range regexp.MustCompile(`--[a-z-]+`).FindAllString(polly.Table(), -1) {
		if n, _ := optionLength(flags, []string{option, "value"}); n == 0 && option != "---" {
			t.Errorf("cc has no option %s", option)
		}
	}
}

func TestManualHasEveryCommandAndOption(t *testing.T) {
	pages, _ := filepath.Glob("../../docs/*.md")
	var manual []byte
	for _, page := range pages {
		text, err := os.ReadFile(page)
		if err != nil {
			t.Fatal(err)
		}
		manual = append(manual, text...)
	}
	for _, c := range commands {
		if !regexp.MustCompile("(`|jscop )" + regexp.QuoteMeta(c.name) + "[ `]").Match(manual) {
			t.Errorf("docs/ does not mention the command %s", c.name)
		}
		for _, f := range c.flags {
			if !regexp.MustCompile(`-(` + strings.Join(f.Names(), "|") + `)[^\w-]`).Match(manual) {
				t.Errorf("docs/ does not mention %s --%s", c.name, f.Names()[0])
			}
		}
	}
}

// TestImportsPointOneWay checks the order of the packages in docs/architecture.md.
func TestImportsPointOneWay(t *testing.T) {
	layers := []string{"isl", "jscop", "ast", "sched", "ir", "extract", "apply", "pipeline"}
	const module = "github.com/jscop/jscop/"
	layer := func(path string) int {
		top, _, _ := strings.Cut(strings.TrimPrefix(path, module), "/")
		return slices.Index(layers, top)
	}
	list, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(list)) {
		paths := strings.Fields(line)
		for _, imported := range paths[1:] {
			if from := layer(paths[0]); from >= 0 && layer(imported) > from {
				t.Errorf("%s imports %s", paths[0], imported)
			}
		}
	}
}
