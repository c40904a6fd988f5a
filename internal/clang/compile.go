package clang

import (
	"bytes"
	"context"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jscop/jscop/internal/files"
)

// A compilation is one job that generates code, cut in two around Build.Rewrite.
type compilation struct {
	*Build
	job   job
	dir   string // for temporary files
	stdin []byte // the source, if it comes from there, since it may be compiled twice
}

// An outcome is what one run of a job gave. Its output is held back until we know which run counts.
type outcome struct {
	status         int
	stdout, stderr bytes.Buffer
}

func (c *compilation) attempt(ctx context.Context, j job, stdin []byte) (*outcome, error) {
	o := &outcome{}
	var err error
	o.status, err = execute(ctx, j, streams{bytes.NewReader(stdin), &o.stdout, &o.stderr})
	return o, err
}

// show prints what the runs said, and returns the status of the last.
func (c *compilation) show(outcomes ...*outcome) (status int, err error) {
	for _, o := range outcomes {
		_, _ = o.stderr.WriteTo(c.Stderr) // there is nowhere to report that
		if _, err := o.stdout.WriteTo(c.Stdout); err != nil {
			return 0, err
		}
		status = o.status
	}
	return status, nil
}

func (c *compilation) run(ctx context.Context) (status int, err error) {
	source := c.job.input()
	if !c.fromFile() {
		// A pipe can be read only once.
		if source == "-" || source == "/dev/stdin" {
			c.stdin, err = io.ReadAll(c.Stdin)
		} else if c.stdin, err = os.ReadFile(source); err != nil {
			return execute(ctx, c.job, c.streams())
		}
		if err != nil {
			return 0, err
		}
		c.job[len(c.job)-1] = "-"
	}
	status, err = c.compile(ctx, source)
	if rules := c.job.value("-dependency-file"); status == 0 && err == nil && c.Inputs != nil && isRegular(rules) {
		err = addDependencies(rules, c.Inputs(source))
	}
	return status, err
}

func (c *compilation) fromFile() bool {
	return c.job.input() != "-" && c.job.input() != "/dev/stdin" && isRegular(c.job.inputPath())
}

func (c *compilation) compile(ctx context.Context, source string) (int, error) {
	path := filepath.Join(c.dir, "unit.ll")
	front, err := c.attempt(ctx, c.frontEnd(path), c.stdin)
	if err != nil {
		return 0, err
	}
	if front.status != 0 {
		return c.untouched(ctx)
	}
	remaining, late, err := c.advance(ctx, path)
	if err != nil {
		return 0, err
	}
	text, err := os.ReadFile(path)
	if err != nil {
		return 0, err
	}
	rewritten, err := c.rewrite(ctx, Unit{
		Source: source, Output: c.job.value("-o"), Optimizing: optimizing(c.job), IR: withoutUseLists(text),
		Unrolling: c.job.unrolls() && c.job.value("-x") != "ir",
	})
	if err != nil {
		return 0, err
	}
	changed := rewritten != nil
	if !changed && (late || c.showsDetour()) {
		return c.untouched(ctx)
	}
	if changed {
		if err := os.WriteFile(path, rewritten, 0o600); err != nil {
			return 0, err
		}
	}
	back, err := c.backEnd(ctx, path, remaining, late)
	if err != nil {
		return 0, err
	}
	if back.status == 0 && !complaint.Match(back.stderr.Bytes()) {
		return c.show(front, back)
	}
	if !changed {
		return c.untouched(ctx)
	}
	return c.secondOpinion(ctx, back)
}

// rewrite calls Rewrite, but does not wait for it once the user has given up.
func (c *compilation) rewrite(ctx context.Context, u Unit) ([]byte, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = c.Rewrite(u)
		done <- err
	}()
	select {
	case err := <-done:
		return text, err
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

// untouched runs the job as the driver gave it.
func (c *compilation) untouched(ctx context.Context) (int, error) {
	return execute(ctx, c.job, streams{bytes.NewReader(c.stdin), c.Stdout, c.Stderr})
}

// showsDetour reports whether the output could tell that unchanged IR went through a file.
func (c *compilation) showsDetour() bool {
	return c.Inspect || c.Names || c.job.has("-S", "-emit-llvm", "-fsanitize=",
		"-Rpass=", "-Rpass-missed=", "-Rpass-analysis=", "-ftime-trace", "-ftime-trace=")
}

// secondOpinion settles a complaint about rewritten IR, which would point into a file that
// the user never saw. The complaints of the untouched job are shown in its place.
func (c *compilation) secondOpinion(ctx context.Context, back *outcome) (int, error) {
	if back.status != 0 {
		status, err := c.untouched(ctx)
		if status != 0 || err != nil || bytes.Contains(back.stderr.Bytes(), []byte("[-W")) {
			return status, err // the program's fault, or a warning that -Werror forbids
		}
		reason, _, _ := strings.Cut(back.stderr.String(), "\n")
		return 0, c.Fault(fmt.Errorf("%s: clang refused the new code: %s", c.job.input(), reason))
	}
	aside := c.job.writing(filepath.Join(c.dir, "aside")).withoutPairs("-split-dwarf-output", "-opt-record-file", "-stack-usage-file")
	plain, err := c.attempt(ctx, aside.without("-fthin-link-bitcode="), c.stdin)
	if err != nil {
		return 0, err
	}
	back.stderr.Reset()
	return c.show(back, plain)
}

// frontEnd is the job that writes the source's IR, before any pass, to path.
func (c *compilation) frontEnd(path string) job {
	j := c.job.without(codeActions...).without("-fthin-link-bitcode=").writing(path).with("-emit-llvm", "-disable-llvm-passes")
	if c.Inspect || c.Names {
		j = j.without("-discard-value-names")
	}
	if c.Inspect && !j.has("-Rpass=") {
		j = j.with(trackLocations)
	}
	if !c.showsDetour() && c.Position == Early {
		// Passes visit the uses of a value in an order that text alone does not keep.
		j = j.with("-emit-llvm-uselists")
	}
	return j
}

// withoutUseLists drops the directives that -emit-llvm-uselists wrote. Any edit would make them wrong.
func withoutUseLists(text []byte) []byte {
	const heading = "\n; uselistorder directives\n"
	kept := text[:0]
	for {
		before, after, found := bytes.Cut(text, []byte(heading))
		if kept = append(kept, before...); !found {
			return kept
		}
		for text = after; bytes.HasPrefix(bytes.TrimLeft(text, " "), []byte("uselistorder")); {
			_, text, _ = bytes.Cut(text, []byte("\n"))
		}
	}
}

// backEnd runs the rest of the job on the IR at path.
func (c *compilation) backEnd(ctx context.Context, path, remaining string, late bool) (*outcome, error) {
	j := c.job.withoutSideFiles().withoutPairs("-mlink-bitcode-file", "-mlink-builtin-bitcode", "-include-pch")
	if late {
		if o, err := c.runPasses(ctx, remaining, path); err != nil || o.status != 0 {
			return o, err
		}
		j = j.with("-disable-llvm-passes")
	}
	j[len(j)-2] = "ir"
	if !c.fromFile() {
		text, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		return c.attempt(ctx, j, text)
	}
	overlay, err := c.disguise(path)
	if err != nil {
		return nil, err
	}
	return c.attempt(ctx, j.with("-ivfsoverlay", overlay), nil)
}

// disguise writes a file-system overlay in which the IR at path has the source's name.
// Sanitizers and LTO put that name into the object, where a temporary one would differ from run to run.
func (c *compilation) disguise(path string) (string, error) {
	source, err := filepath.Abs(c.job.inputPath())
	if err != nil {
		return "", err
	}
	type entry struct {
		Type     string `json:"type"`
		Name     string `json:"name"`
		Contents string `json:"external-contents"`
	}
	text, err := json.Marshal(struct {
		Version       int     `json:"version"`
		ExternalNames bool    `json:"use-external-names"`
		Roots         []entry `json:"roots"`
	}{Roots: []entry{{"file", source, path}}}, jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return "", err
	}
	overlay := filepath.Join(c.dir, "overlay.json")
	return overlay, os.WriteFile(overlay, text, 0o600)
}

var makeEscaper = strings.NewReplacer(" ", `\ `, "#", `\#`, "$", "$$")

// ruleEnd finds a line break that no backslash continues.
var ruleEnd = regexp.MustCompile(`[^\\]\n`)

// addDependencies adds inputs to the rule in a dependency file. Each also gets
// an empty rule of its own, so that make does not stop when it is deleted.
func addDependencies(path string, inputs []string) error {
	text, err := os.ReadFile(path)
	end := ruleEnd.FindIndex(text)
	if end == nil {
		return err
	}
	var more, rules []byte
	for _, input := range inputs {
		more = append(more, " \\\n  "+makeEscaper.Replace(input)...)
		rules = append(rules, makeEscaper.Replace(input)+":\n"...)
	}
	return files.Write(path, slices.Concat(text[:end[1]-1], more, text[end[1]-1:], rules))
}
