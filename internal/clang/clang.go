// Package clang runs a stock clang with a step of ours in the middle.
//
// Clang's driver turns a command line into jobs, which "clang -###" prints without
// running them. [Build.Run] runs those jobs itself, and cuts each compilation in two:
//
//	source --front end--> IR --Rewrite--> IR --the same job--> object
//
// The front end runs once, without LLVM's passes, and owns the warnings and the
// dependency files. The second half is the original job with our IR as its input, so
// no flag is interpreted twice and no pass runs twice. Whenever that half has anything
// to complain of, the untouched job runs too, and its word is the one the user gets.
package clang

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
	"time"
)

// The versioned names that Find tries, such as clang-22.
const oldestVersion, newestVersion = 14, 40

// Find returns the path of the named compiler or, without a name, of clang or the newest clang-N on PATH.
func Find(name string) (string, error) {
	if name != "" {
		path, err := exec.LookPath(name)
		if err != nil {
			return "", fmt.Errorf("cannot run the compiler %q: %w", name, errors.Unwrap(err))
		}
		return path, nil
	}
	path, err := exec.LookPath("clang")
	for version := newestVersion; err != nil && version >= oldestVersion; version-- {
		path, err = exec.LookPath("clang-" + strconv.Itoa(version))
	}
	if err != nil {
		return "", errors.New("clang is not on PATH: install it (apt install clang, or from llvm.org), " +
			"or name it with --clang or JSCOP_CLANG")
	}
	return path, nil
}

// Output runs a program and returns what it printed. If it fails, the error holds its complaints.
func Output(ctx context.Context, stdin []byte, argv ...string) ([]byte, error) {
	var stdout, stderr bytes.Buffer
	status, err := execute(ctx, argv, streams{bytes.NewReader(stdin), &stdout, &stderr})
	if err == nil && status != 0 {
		err = fmt.Errorf("%s failed:\n%s", argv[0], strings.TrimSpace(stderr.String()))
	}
	return stdout.Bytes(), err
}

// EmitIR returns a source or bitcode file as textual IR, the way that Build hands it to
// Rewrite at -O2, with names and source lines. Flags may overrule that.
func EmitIR(ctx context.Context, clang, source string, flags ...string) ([]byte, error) {
	argv := []string{clang, "-O2", "-S", "-emit-llvm", "-o", "-", "-Qunused-arguments", "-Xclang", "-disable-llvm-passes"}
	if !strings.HasSuffix(source, ".bc") {
		argv = append(argv, "-fno-discard-value-names", trackLocations)
	}
	if strings.HasPrefix(source, "-") || strings.HasPrefix(source, "@") {
		source = "./" + source
	}
	return Output(ctx, nil, append(append(argv, flags...), source)...)
}

// trackLocations makes the front end attach source lines, without debug sections in the object.
const trackLocations = "-Rpass=jscop"

type streams struct {
	in       io.Reader
	out, err io.Writer
}

// killed is the status of a program that a signal ended.
const killed = -1

// execute runs a program to its end. The error is for one that could not run, or a cancelled context.
func execute(ctx context.Context, argv []string, s streams, env ...string) (status int, err error) {
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = s.in, s.out, s.err
	cmd.Env = append(os.Environ(), env...)
	// Asked politely, clang removes its half-written outputs.
	cmd.Cancel = func() error { return cmd.Process.Signal(syscall.SIGTERM) }
	cmd.WaitDelay = 2 * time.Second
	err = cmd.Run()
	if ctx.Err() != nil {
		return killed, context.Cause(ctx)
	}
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		return exit.ExitCode(), nil
	}
	if errors.Is(err, exec.ErrWaitDelay) { // a daemon that it started still holds the pipes
		return 0, nil
	}
	return 0, err
}
