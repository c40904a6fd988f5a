package clang

// A stock clang cannot stop in the middle of its passes, but it can print them:
//
//	a,cgscc(b,function(c,loop(d,e),f)),g
//
// To stop after loop(d,e), we close the brackets that are open there, and open them
// again in front of the rest. LLVM's opt runs each half once:
//
//	a,cgscc(b,function(c,loop(d,e)))    cgscc(function(f)),g

import (
	"context"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

// A Position is the point among LLVM's passes at which Rewrite gets the IR.
type Position string

// The positions, in order.
const (
	// Early is in front of all passes.
	Early Position = "early"
	// AfterLoopOpt follows inlining and the loop passes that simplify.
	AfterLoopOpt Position = "after-loopopt"
	// BeforeVectorizer follows all simplification.
	BeforeVectorizer Position = "before-vectorizer"
)

// advance runs the passes in front of a late position on the IR at path, and returns the others.
func (c *compilation) advance(ctx context.Context, path string) (remaining string, late bool, err error) {
	if c.Position == Early || !optimizing(c.job) {
		return "", false, nil
	}
	first, remaining, err := c.halves(ctx)
	if err == nil {
		var o *outcome
		if o, err = c.runPasses(ctx, first, path); err == nil && o.status != 0 {
			reason, _, _ := strings.Cut(o.stderr.String(), "\n")
			err = errors.New(reason)
		}
	}
	if err != nil && ctx.Err() == nil {
		c.notice("cannot work at position %s, so working early: %v", c.Position, err)
		return "", false, nil
	}
	return remaining, true, err
}

func (c *compilation) opt() string { return filepath.Join(filepath.Dir(c.job[0]), "opt") }

func (c *compilation) halves(ctx context.Context) (first, second string, err error) {
	if c.job.has("-fsanitize=", "-fsanitize-coverage-type=", "-fprofile-instrument=", "-fprofile-instrument-use-path=",
		"-fprofile-sample-use=", "-coverage-notes-file=", "-coverage-data-file=", "-fpass-plugin=") {
		return "", "", errors.New("only clang itself can run the passes of sanitizers, profiles and plugins")
	}
	if c.job.has("-flto", "-flto=") {
		return "", "", errors.New("with -flto the later passes run in the linker")
	}
	if _, err := exec.LookPath(c.opt()); err != nil {
		return "", "", errors.New("that needs " + c.opt() + ", which comes with LLVM")
	}
	probe := c.job.withoutSideFiles().without(codeActions...).writing(filepath.Join(c.dir, "aside")).
		with("-S", "-mllvm", "-print-pipeline-passes")
	probe[len(probe)-2], probe[len(probe)-1] = "ir", "-"
	o, err := c.attempt(ctx, probe, nil)
	if err != nil {
		return "", "", err
	}
	first, second, ok := cutPasses(strings.TrimSpace(o.stdout.String()), c.Position)
	if !ok {
		return "", "", errors.New("this clang does not print its passes (clang 18 and later do)")
	}
	return first, second, nil
}

// cutPasses cuts a pipeline at a late position.
func cutPasses(passes string, position Position) (first, second string, ok bool) {
	at := strings.Index(passes, ",loop-distribute,")
	if position == AfterLoopOpt {
		const last = "loop-unroll-full)"
		if at = strings.Index(passes, last+","); at >= 0 {
			at += len(last)
		}
	}
	if at < 0 {
		return "", "", false
	}
	var open []string
	start := 0
	for i, c := range passes[:at] {
		switch c {
		case '(':
			open, start = append(open, passes[start:i+1]), i+1
		case ')':
			open = open[:len(open)-1]
		case ',':
			start = i + 1
		}
	}
	return passes[:at] + strings.Repeat(")", len(open)), strings.Join(open, "") + passes[at+1:], true
}

// runPasses replaces the IR at path by what the passes make of it.
func (c *compilation) runPasses(ctx context.Context, passes, path string) (*outcome, error) {
	next := path + ".next"
	argv := append(job{c.opt(), "-S", "-passes=" + passes, path, "-o", next}, c.job.values("-mllvm")...)
	o, err := c.attempt(ctx, argv, nil)
	if err == nil && o.status == 0 {
		err = os.Rename(next, path)
	}
	return o, err
}
