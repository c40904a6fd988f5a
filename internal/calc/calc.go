// Package calc is a calculator for sets and maps that reads the language of iscc.
//
// A script is a list of statements that end in semicolons. "name := expression" stores a value,
// and any other expression prints its value. Binary operators all have one precedence and group
// from the left. Prefix operators bind tighter, and m^n, m(s) and list[k] tighter still.
package calc

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"runtime"
	"strings"
	"unicode/utf8"

	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/isl"
)

// ErrFailed is what Run returns after it has reported faulty statements.
var ErrFailed = errors.New("a statement failed")

// A Calculator holds the variables of a session.
type Calculator struct {
	Out    io.Writer
	Report func(error) // is given each fault; the next statement still runs
	Budget isl.Budget  // for each statement
	// Numbered keeps each printed value as $0, $1 and so on, as suits a prompt.
	Numbered bool

	out       *bufio.Writer
	variables map[string]value
	sourcing  []string // the scripts that "source" is running
	printed   int
	failed    bool
}

// Run carries out a script. Each result is written before more input is waited for.
func (c *Calculator) Run(name string, input io.Reader) error {
	if c.out == nil {
		c.out, c.variables = bufio.NewWriterSize(c.Out, 1<<16), map[string]value{}
	}
	script := statementReader{input: input, line: 1, column: 1, beforeWaiting: c.out.Flush}
	for {
		s, err := script.next()
		if fault := c.execute(s.text); fault != nil {
			c.failed = true
			err = errors.Join(c.out.Flush(), err)
			c.Report(s.locate(name, fault))
		}
		if err == nil {
			continue
		}
		if !errors.Is(err, io.EOF) {
			return err
		}
		if err := c.out.Flush(); err != nil || !c.failed {
			return err
		}
		return ErrFailed
	}
}

func (c *Calculator) execute(text string) error {
	e := evaluator{Calculator: c, text: text}
	if e.next(); e.word == "" {
		return nil
	}
	err := isl.Solve(c.Budget, func(sv *isl.Solver) error {
		e.sv = sv
		e.statement()
		return nil
	})
	if errors.Is(err, isl.ErrBudget) {
		runtime.GC() // or the next statement's garbage would come on top of all this
	}
	if _, placed := errors.AsType[*isl.SyntaxError](err); placed || err == nil {
		return err
	}
	return isl.NewSyntaxError(text, e.operatorAt, err.Error())
}

// statement is the text up to and including a semicolon, and the place where it starts.
type statement struct {
	text         string
	line, column int
}

func (s statement) locate(name string, err error) error {
	fault, _ := errors.AsType[*isl.SyntaxError](err)
	column := fault.Column
	if fault.Line == 1 {
		column += s.column - 1
	}
	return fmt.Errorf("%s:%d:%d: %s", name, s.line+fault.Line-1, column, fault.Message)
}

const maxStatementBytes = 64 << 20

// statementReader cuts its input at the semicolons outside braces, strings and comments.
type statementReader struct {
	input         io.Reader
	beforeWaiting func() error
	pending       []byte
	started       bool
	line, column  int
}

// next returns a statement. At the end of the input it returns the rest and io.EOF.
func (r *statementReader) next() (statement, error) {
	var closer byte // of the brace, string or comment that is open
	inBraces := false
	for i := 0; ; i++ {
		for i >= len(r.pending) {
			if err := r.fill(); errors.Is(err, io.EOF) {
				return r.take(len(r.pending)), err
			} else if err != nil {
				return statement{}, err
			}
		}
		switch c := r.pending[i]; {
		case closer != 0:
			if c == closer || c == '\n' {
				closer = 0
			}
		case c == '#':
			closer = '\n'
		case c == '"' && !inBraces:
			closer = '"'
		case c == '{' || c == '}':
			inBraces = c == '{'
		case c == ';' && !inBraces:
			return r.take(i + 1), nil
		}
	}
}

func (r *statementReader) fill() error {
	if len(r.pending) > maxStatementBytes {
		return fmt.Errorf("line %d: a statement is longer than %d MiB", r.line, maxStatementBytes>>20)
	}
	if err := r.beforeWaiting(); err != nil {
		return err
	}
	var chunk [1 << 15]byte
	n, err := io.ReadAtLeast(r.input, chunk[:], 1)
	r.pending = append(r.pending, chunk[:n]...)
	if !r.started && n > 0 && chunk[0] >= 0xfe { // UTF-16 comes from files, so nobody is waiting
		var rest []byte
		rest, err = io.ReadAll(r.input)
		r.pending = plaintext.Decode(append(r.pending, rest...))
	} else if !r.started {
		r.pending = plaintext.Decode(r.pending)
	}
	r.started = true
	return err
}

func (r *statementReader) take(length int) statement {
	s := statement{string(r.pending[:length]), r.line, r.column}
	if lines := bytes.Count(r.pending[:length], []byte("\n")); lines > 0 {
		r.line, r.column = r.line+lines, 1
	}
	r.column += utf8.RuneCountInString(s.text[strings.LastIndexByte(s.text, '\n')+1:])
	r.pending = r.pending[length:]
	return s
}
