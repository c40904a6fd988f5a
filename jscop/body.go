package jscop

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/isl"
)

// A body is written as one line for each operation:
//
//	NAME = OPCODE TYPE [TEXT] [(ARGUMENT, ...)] [#ACCESS] [at OFFSET] [when CONDITION] [with FLAG...]
//
// A word with other characters than those of wordPart goes in single quotes, its own doubled.

var clauses = []string{"at", "when", "with"}

func wordPart(c rune) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.ContainsRune("_.+-%@$", c)
}

func quoteWord(word string) string {
	if word != "" && !slices.Contains(clauses, word) && strings.TrimFunc(word, wordPart) == "" {
		return word
	}
	return "'" + strings.ReplaceAll(word, "'", "''") + "'"
}

// Iterators returns distinct names for the statement's iterators, none of them a parameter's.
func (s *Statement) Iterators(params []string) []string {
	names := s.Domain.Space().Out().DimNames()
	for i, name := range names {
		if !isl.IsIdentifier(name) {
			name = "i" + strconv.Itoa(i)
		}
		for slices.Contains(params, name) || slices.Contains(names[:i], name) {
			name += "'"
		}
		names[i] = name
	}
	return names
}

// Format returns the operation as a line of a file.
func (op *Op) Format(iterators []string) string {
	var line strings.Builder
	if op.Name != "" {
		line.WriteString(quoteWord(op.Name) + " = ")
	}
	line.WriteString(quoteWord(string(op.Opcode)) + " " + quoteWord(string(op.Type)))
	switch {
	case op.Opcode == OpIndex:
		line.WriteString(" " + quoteWord(op.Index.Format(iterators)))
	case op.Text != "":
		line.WriteString(" " + quoteWord(op.Text))
	}
	if len(op.Args) > 0 {
		names := make([]string, len(op.Args))
		for i, arg := range op.Args {
			names[i] = quoteWord(arg.Name)
		}
		line.WriteString(" (" + strings.Join(names, ", ") + ")")
	}
	if op.TouchesMemory() || op.Access > 0 {
		fmt.Fprintf(&line, " #%d", op.Access)
	}
	if op.Offset != nil {
		line.WriteString(" at " + quoteWord(op.Offset.Name))
	}
	if op.When != nil {
		line.WriteString(" when " + quoteWord(op.When.Name))
	}
	for i, flag := range op.Flags {
		if i == 0 {
			line.WriteString(" with")
		}
		line.WriteString(" " + quoteWord(flag))
	}
	return line.String()
}

// opParser reads the lines of one body. After the first fault in a line, its methods do nothing.
type opParser struct {
	statement *Statement
	params    []string
	defined   map[string]*Op

	line, rest string
	fault      error
}

func (p *opParser) fail(format string, args ...any) {
	if p.fault == nil {
		p.fault = isl.NewSyntaxError(p.line, len(p.line)-len(p.rest), fmt.Sprintf(format, args...))
	}
	p.rest = ""
}

func (p *opParser) skip(n int) { p.rest = strings.TrimLeft(p.rest[n:], " \t") }

func (p *opParser) bareWord() string {
	return p.rest[:len(p.rest)-len(strings.TrimLeftFunc(p.rest, wordPart))]
}

func (p *opParser) accept(token string) bool {
	found := strings.HasPrefix(p.rest, token) && (len(token) == 1 || p.bareWord() == token)
	if found {
		p.skip(len(token))
	}
	return found
}

func (p *opParser) atWord() bool {
	return strings.HasPrefix(p.rest, "'") || p.bareWord() != "" && !slices.Contains(clauses, p.bareWord())
}

func (p *opParser) word(what string) string {
	if !p.atWord() {
		p.fail("expected %s", what)
		return ""
	}
	if word := p.bareWord(); word != "" {
		p.skip(len(word))
		return word
	}
	var parts []string
	for strings.HasPrefix(p.rest, "'") {
		part, after, closed := strings.Cut(p.rest[1:], "'")
		if !closed {
			p.fail("the quote is not closed")
			return ""
		}
		parts, p.rest = append(parts, part), after
	}
	p.skip(0)
	return strings.Join(parts, "'")
}

func (p *opParser) operand() *Op {
	before := p.rest
	name := p.word("the name of an operation")
	op := p.defined[name]
	if op == nil {
		p.rest = before
		p.fail("no earlier operation is named %q", name)
	}
	return op
}

func (p *opParser) parse(line string) (*Op, error) {
	p.line, p.rest, p.fault = line, line, nil
	p.skip(0)
	op := &Op{Opcode: Opcode(p.word("an operation"))}
	if p.accept("=") {
		if op.Name = string(op.Opcode); p.defined[op.Name] != nil {
			p.rest = line
			p.fail("an earlier operation is named %q too", op.Name)
		}
		op.Opcode = Opcode(p.word("an opcode"))
	}
	op.Type = Type(p.word("a type"))
	if before := p.rest; op.Opcode == OpIndex {
		var err error
		op.Index, err = isl.Notation{Params: p.params}.ParseAff(p.word("an expression"), p.statement.Iterators(p.params)...)
		if fault, failed := errors.AsType[*isl.SyntaxError](err); failed {
			p.rest = before
			p.fail("%s", fault.Message)
		}
	} else if p.atWord() {
		op.Text = p.word("")
	}
	if p.accept("(") {
		for more := true; more; more = p.accept(",") {
			op.Args = append(op.Args, p.operand())
		}
		if !p.accept(")") {
			p.fail(`expected ")" or ","`)
		}
	}
	p.access(op)
	if p.accept("at") {
		op.Offset = p.operand()
	}
	if p.accept("when") {
		op.When = p.operand()
	}
	for flags := p.accept("with"); flags && p.atWord(); {
		op.Flags = append(op.Flags, p.word(""))
	}
	if p.rest != "" {
		p.fail("expected the end of the line")
	}
	if op.Name != "" {
		p.defined[op.Name] = op
	}
	return op, p.fault
}

func (p *opParser) access(op *Op) {
	if op.Opcode == OpStore && len(op.Args) != 1 {
		p.fail("a store needs one argument")
	}
	if !p.accept("#") {
		if op.TouchesMemory() {
			p.fail(`expected "#" and the id of an access`)
		}
		return
	}
	accesses := p.statement.Accesses
	id, err := strconv.Atoi(p.bareWord())
	switch {
	case err != nil || id < 0 || id >= len(accesses):
		p.fail("the statement has no access with the id %q", p.bareWord())
	case op.TouchesMemory() && accesses[id].Kind != "" && accesses[id].IsWrite() != (op.Opcode == OpStore):
		p.fail("this %s is access %d, whose kind is %q: the kind of an access cannot be edited", op.Opcode, id, accesses[id].Kind)
	default:
		op.Access = id
		p.skip(len(p.bareWord()))
	}
}
