package optimize

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
)

// longestAnswer bounds what is read from a scheduler's output, in bytes.
const longestAnswer = 64 << 20

// A CommandError says that the user's own scheduler failed, or that its answer was refused.
type CommandError struct {
	Command string
	Err     error
	// Illegal is set if the answer is a well-formed file that would change results.
	Illegal bool
}

func (e *CommandError) Error() string { return fmt.Sprintf("optimizer %q: %v", e.Command, e.Err) }

func (e *CommandError) Unwrap() error { return e.Err }

// scheduleByCommand hands the SCoP's file to a shell command, and takes the decisions in its answer.
func scheduleByCommand(sv *isl.Solver, scop *jscop.Scop, command string) (*jscop.Scop, Report, error) {
	answer, remarks, err := runScheduler(command, jscop.Marshal(scop))
	var file *jscop.File
	if err == nil {
		file, err = jscop.Parse("its answer", answer)
	}
	var decided *jscop.Scop
	if err == nil {
		decided, err = file.Over(sv, scop)
	}
	if err != nil {
		return nil, Report{}, &CommandError{Command: command, Err: err}
	}
	if faults := sched.Check(sv, decided); len(faults) > 0 {
		return nil, Report{}, &CommandError{command, errors.Join(faults...), true}
	}
	return decided, Report{Summary: fmt.Sprintf("scheduled by %q", command), Reasons: remarks}, nil
}

// runScheduler returns what a command prints on stdout, and the lines that it prints on stderr.
func runScheduler(command string, input []byte) (answer []byte, remarks []string, err error) {
	shell := exec.Command("sh", "-c", command) //nolint:gosec,noctx // to run the user's command is the purpose
	var stderr bytes.Buffer
	shell.Stdin, shell.Stderr = bytes.NewReader(input), &stderr
	stdout, err := shell.StdoutPipe()
	if err == nil {
		err = shell.Start()
	}
	if err != nil {
		return nil, nil, err
	}
	answer, err = io.ReadAll(io.LimitReader(stdout, longestAnswer+1))
	err = errors.Join(err, stdout.Close(), shell.Wait())
	text := strings.TrimSpace(stderr.String())
	switch {
	case len(answer) > longestAnswer:
		return nil, nil, fmt.Errorf("its answer is longer than %d MiB", longestAnswer>>20)
	case err != nil:
		return nil, nil, errors.New(strings.TrimSpace(err.Error() + "\n" + text))
	case len(bytes.TrimSpace(answer)) == 0:
		return nil, nil, errors.New("it printed nothing; it must print the JSCoP file on stdout")
	}
	return answer, strings.FieldsFunc(text, func(c rune) bool { return c == '\n' || c == '\r' }), nil
}
