package experiment

import (
	"bytes"
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/jscop/jscop/jscop"
)

// A Rig makes programs of one SCoP's schedules.
type Rig interface {
	// Build prepares to run a judged edit of the subject's model.
	Build(ctx context.Context, scop *jscop.Scop) (Program, error)
	// Setting says what the programs are run on.
	Setting() Setting
	// Close removes the rig's files.
	Close() error
}

// A Program is a schedule that is ready to run.
type Program interface {
	// run runs it once. With check, it also compares the results with those of the original loops.
	run(ctx context.Context, check bool) (Sample, error)
}

// A Setting is what all the runs of a rig have in common.
type Setting struct {
	Scop      string  `json:"scop"`
	Processor string  `json:"processor,omitempty"`
	Compiler  string  `json:"compiler,omitempty"` // with its flags
	Command   string  `json:"command,omitempty"`
	Sizes     Sizes   `json:"parameters,omitempty"`
	Flops     float64 `json:"flops,omitzero"`
	// Warning says why the comparison or the times deserve less trust.
	Warning string `json:"warning,omitempty"`

	lap time.Duration // how long a run of the original takes, from start to end
}

// A Sample is the outcome of one run.
type Sample struct {
	Seconds float64
	// Difference says how the results differ from the original's, if they were checked.
	Difference string
	// Fallback says why the new code did not run, if it did not.
	Fallback string
}

// fallback reads from a program's trace why its guard refused the new code.
func fallback(scop *jscop.Scop, stderr []byte) string {
	prefix := "jscop: " + scop.Name + ": "
	_, reason, refused := strings.Cut(string(stderr), prefix+"fallback: ")
	reason, _, _ = strings.Cut(reason, "\n")
	switch ran := bytes.Contains(stderr, []byte(prefix+"new code")); {
	case keepsOriginal(scop):
		return ""
	case refused && ran:
		return "some calls failed the guard: " + reason
	case refused:
		return "the guard failed: " + reason
	case !ran:
		return "the program never reached the new code"
	}
	return ""
}

// execute runs a program to its end. If the context ends first, so do the program and its children.
func execute(ctx context.Context, env []string, argv ...string) (stdout, stderr []byte, err error) {
	var out, complaints bytes.Buffer
	cmd := exec.CommandContext(ctx, argv[0], argv[1:]...)
	cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = append(os.Environ(), env...), &out, &complaints, time.Second
	cancelWithChildren(cmd)
	if err = cmd.Run(); ctx.Err() != nil {
		return nil, nil, context.Cause(ctx)
	}
	if err != nil {
		const lastLines = 10
		var lines []string
		for line := range strings.Lines(complaints.String()) {
			if !strings.HasSuffix(line, ": new code\n") {
				lines = append(lines, line)
			}
		}
		err = fmt.Errorf("%w%s", err, strings.TrimRight("\n"+strings.Join(lines[max(len(lines)-lastLines, 0):], ""), "\n"))
	}
	return out.Bytes(), complaints.Bytes(), err
}

// Within returns a context that ends after a time, with an error that says so.
func Within(ctx context.Context, limit time.Duration) (context.Context, context.CancelFunc) {
	return context.WithTimeoutCause(ctx, limit, fmt.Errorf("stopped after %v", limit.Round(100*time.Millisecond)))
}
