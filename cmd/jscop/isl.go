package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/urfave/cli/v2"
	"golang.org/x/term"

	"github.com/jscop/jscop/internal/calc"
	"github.com/jscop/jscop/internal/files"
	"github.com/jscop/jscop/isl"
)

func init() {
	register(command{
		name:     "isl",
		group:    groupOther,
		summary:  "compute with sets and maps, in the language of iscc",
		details:  "Reads statements from FILE, a pipe or a prompt, and prints the value of each.",
		operands: "[FILE]",
		examples: []string{"echo 'lexmax [n] -> { [i] : 2i < n };' | jscop isl", "jscop isl script.iscc"},
		flags: []cli.Flag{
			&cli.Int64Flag{Name: "budget", Value: isl.DefaultSteps, Usage: "give up on a statement after `N` steps"},
		},
		run: runISL,
	})
}

func runISL(c *cli.Context) error {
	calculator := &calc.Calculator{
		Out:    c.App.Writer,
		Report: func(err error) { note(c, "%v", err) },
		Budget: isl.Budget{Steps: c.Int64("budget")},
	}
	path, input := c.Args().First(), c.App.Reader
	if path == "" || path == "-" {
		path = "-"
		if console, ok := input.(*os.File); ok && term.IsTerminal(int(console.Fd())) {
			input, calculator.Numbered = newPrompt(console, c.App.ErrWriter), true
		}
	} else {
		file, err := os.Open(path)
		if err != nil {
			return fmt.Errorf("cannot read %s: %w", path, files.Cause(err))
		}
		defer file.Close()
		input = file
	}
	err := calculator.Run(displayName(path), input)
	if _, interactive := input.(*prompt); interactive && errors.Is(err, calc.ErrFailed) {
		return nil
	}
	return err
}

// prompt reads lines from a terminal, with editing and history.
type prompt struct {
	descriptor int
	editor     *term.Terminal
	unread     string
}

func newPrompt(console *os.File, echo io.Writer) *prompt {
	screen := struct {
		io.Reader
		io.Writer
	}{console, echo}
	return &prompt{descriptor: int(console.Fd()), editor: term.NewTerminal(screen, "isl> ")}
}

// Read leaves raw mode before it returns, so that Ctrl-C can stop a computation.
func (p *prompt) Read(buffer []byte) (int, error) {
	if p.unread == "" {
		cooked, err := term.MakeRaw(p.descriptor)
		if err != nil {
			return 0, err
		}
		line, err := p.editor.ReadLine()
		if err := errors.Join(err, term.Restore(p.descriptor, cooked)); err != nil {
			return 0, err
		}
		p.unread = line + "\n"
	}
	n := copy(buffer, p.unread)
	p.unread = p.unread[n:]
	return n, nil
}
