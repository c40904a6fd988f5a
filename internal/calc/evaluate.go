package calc

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"math/big"
	"os"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/jscop/jscop/internal/files"
	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/internal/suggest"
	"github.com/jscop/jscop/isl"
)

const (
	maxNesting = 200
	maxDigits  = 10_000
)

// evaluator computes the value of one statement while it reads it.
type evaluator struct {
	*Calculator
	sv         *isl.Solver
	text       string
	word       string // the current token, or "" at the end
	start      int
	operatorAt int // where the operation that is running was written
	depth      int
	derived    bool // the disjuncts of the latest value are an algorithm's, not the user's
}

var symbols = []string{"<<=", ">>=", "->*", "->-", ":=", "->", "<<", ">>", "<=", ">=", "^+", "==", "!="}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func isNamePart(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' || c == '\'' || c == '$' || isDigit(c)
}

func (e *evaluator) next() {
	rest := strings.TrimLeft(e.text[e.start+len(e.word):], " \t\r\n\f\v")
	for strings.HasPrefix(rest, "#") {
		_, rest, _ = strings.Cut(rest, "\n")
		rest = strings.TrimLeft(rest, " \t\r\n\f\v")
	}
	length := 0
	for length < len(rest) && isNamePart(rest[length]) {
		length++
	}
	if length == 0 {
		_, length = utf8.DecodeRuneInString(rest)
		if i := slices.IndexFunc(symbols, func(s string) bool { return strings.HasPrefix(rest, s) }); i >= 0 {
			length = len(symbols[i])
		}
	}
	e.start, e.word = len(e.text)-len(rest), rest[:length]
}

func (e *evaluator) failAt(offset int, format string, args ...any) {
	e.sv.Fail(isl.NewSyntaxError(e.text, offset, fmt.Sprintf(format, args...)))
}

func (e *evaluator) expected(what string) {
	if feature, known := lacking[e.word]; known {
		e.failAt(e.start, "%q (%s) is an iscc feature that jscop lacks", e.word, feature)
	}
	if e.word == "==" || e.word == "!=" {
		e.failAt(e.start, `there is no operator %q: "=" tests equality`, e.word)
	}
	if e.word == "" {
		e.failAt(len(strings.TrimRight(e.text, " \t\r\n")), "expected %s, found the end of the input", what)
	}
	e.failAt(e.start, "expected %s, found %.40q", what, e.word)
}

func (e *evaluator) accept(word string) bool {
	if e.word != word {
		return false
	}
	e.next()
	return true
}

func (e *evaluator) expect(word string) {
	if !e.accept(word) {
		e.expected(strconv.Quote(word))
	}
}

func (e *evaluator) statement() {
	if e.word == ";" {
		return
	}
	name := ""
	ahead := *e
	if ahead.next(); ahead.accept(":=") && isNamePart(e.word[0]) && !isDigit(e.word[0]) {
		if isKeyword(e.word) {
			e.failAt(e.start, "%q is an operator, and cannot name a variable", e.word)
		}
		name, *e = e.word, ahead
	}
	e.accept("print")
	at, result := e.start, e.expression("")
	if e.word != ";" && e.word != "" {
		e.expected(`an operator or ";"`)
	}
	switch {
	case name != "" && result == nil:
		e.failAt(at, "this gives no value to store")
	case name != "":
		e.variables[name] = result
	case result != nil:
		if e.Numbered {
			name = "$" + strconv.Itoa(e.printed)
			e.variables[name], e.printed = result, e.printed+1
			e.print(name + " := ")
		}
		e.print(tidy(e.sv, result, e.derived).String() + "\n")
	}
}

// print leaves a failure to write for the next flush to report.
func (e *evaluator) print(s string) { _, _ = e.out.WriteString(s) }

func isKeyword(word string) bool {
	commands := []string{"print", "assert", "read", "write", "source", "codegen", "using", "any", "last", "under", "True", "False"}
	return prefixOperator(word) != nil || binaryOperator(word) != nil || slices.Contains(commands, word)
}

// expression reads operands joined by binary operators other than stop.
func (e *evaluator) expression(stop string) value {
	left := e.operand()
	for e.word != stop && e.word != "(" {
		name, at, overloads := e.word, e.start, binaryOperator(e.word)
		if overloads == nil {
			break
		}
		e.next()
		left = e.apply(name, at, overloads, left, e.operand())
	}
	return left
}

func (e *evaluator) apply(name string, at int, overloads []overload, operands ...value) value {
	e.operatorAt, e.derived = at, name != "+" && name != "scan" && name != "coalesce"
	if operands[0] == nil || operands[len(operands)-1] == nil {
		e.failAt(at, "an operand of %q gives no value", name)
	}
	for _, f := range overloads {
		if result := f(e.sv, operands[0], operands[len(operands)-1]); result != nil {
			return result
		}
	}
	if name == "card" && typeOf(operands[0]) == "map" {
		e.failAt(at, "counting the images of a map is an iscc feature that jscop lacks")
	}
	types := make([]string, len(operands))
	for i, v := range operands {
		types[i] = "a " + typeOf(v)
	}
	e.failAt(at, "%q does not apply to %s", name, strings.Join(types, " and "))
	return nil
}

func (e *evaluator) operand() value {
	if e.depth++; e.depth > maxNesting {
		e.failAt(e.start, "the statement is nested more than %d deep", maxNesting)
	}
	defer func() { e.depth-- }()
	name, at := e.word, e.start
	if overloads := prefixOperator(name); overloads != nil {
		e.next()
		return e.apply(name, at, overloads, e.operand())
	}
	switch name {
	case "any", "last":
		return e.flow()
	case "assert", "read", "write", "source", "codegen":
		e.next()
		return e.command(name, at)
	}
	result := e.primary()
	for {
		switch at := e.start; {
		case e.accept("^"):
			exponent := e.exponent()
			result = e.apply("^", at, []overload{unary(func(sv solver, m rel) rel { return power(sv, m, exponent) })}, result)
		case e.accept("("):
			result = e.apply("(...)", at, binaryOperator("("), result, e.expression(""))
			e.expect(")")
		case typeOf(result) == "list" && e.accept("["):
			elements := result.(list)
			index, err := strconv.Atoi(e.word)
			if err != nil || index >= len(elements) {
				e.expected(fmt.Sprintf("an index below %d", len(elements)))
			}
			result = elements[index]
			e.next()
			e.expect("]")
		default:
			return result
		}
	}
}

func (e *evaluator) exponent() int64 {
	negative := e.accept("-")
	n, err := strconv.ParseInt(e.word, 10, 64)
	if err != nil || n == 0 {
		e.expected("a non-zero exponent")
	}
	if e.next(); negative {
		return -n
	}
	return n
}

func (e *evaluator) primary() value {
	word, at := e.word, e.start
	if stored, found := e.variables[word]; found {
		e.next()
		return stored
	}
	switch {
	case word == "{" || word == "[":
		return e.literal()
	case e.accept("("):
		inner := e.expression("")
		e.expect(")")
		return inner
	case word == `"`:
		content, _, closed := strings.Cut(e.text[at+1:], `"`)
		if !closed || strings.Contains(content, "\n") {
			e.failAt(at, "the string has no closing quote")
		}
		e.word = e.text[at : at+len(content)+2]
		e.next()
		return text(content)
	case e.accept("True"), e.accept("False"):
		return boolean(word == "True")
	case e.accept("-"):
		return e.apply("-", at, binaryOperator("-"), isl.Int{}, e.operand())
	case word != "" && isDigit(word[0]) && len(word) <= maxDigits:
		if n, ok := new(big.Int).SetString(word, 10); ok {
			e.next()
			return isl.IntFromBig(n)
		}
	case word != "" && isNamePart(word[0]) && lacking[word] == "" && !isKeyword(word):
		e.failAt(at, "unknown name %.40q%s", word, suggest.Hint(word, slices.Sorted(maps.Keys(e.variables))))
	}
	e.expected("a set, a map or a name")
	return nil
}

// literal reads a set or a map in isl's notation, which ends at the first closing brace.
func (e *evaluator) literal() value {
	end := e.start
	for end < len(e.text) && e.text[end] != '}' {
		if skip := strings.IndexAny(e.text[end:], "#}"); skip < 0 {
			end = len(e.text)
		} else if end += skip; e.text[end] == '#' {
			comment, _, _ := strings.Cut(e.text[end:], "\n")
			end += len(comment)
		}
	}
	e.word = e.text[e.start:min(end+1, len(e.text))]
	result, err := parseRelation(e.word)
	if fault, failed := errors.AsType[*isl.SyntaxError](err); failed {
		if strings.HasPrefix(fault.Message, `expected the "[" of a tuple`) && strings.Contains(e.word, `"`) {
			fault.Message += ` (schedule trees are an iscc feature that the calculator lacks; "jscop ast" reads them)`
		} else if strings.HasPrefix(fault.Message, `expected the "[" of a tuple`) {
			fault.Message += " (polynomials are an iscc feature that jscop lacks)"
		}
		e.failAt(e.start+fault.Offset, "%s", fault.Message)
	}
	e.next()
	return result
}

func parseRelation(source string) (value, error) {
	sets, relations, err := isl.ParseUnion(source)
	if !relations.IsPlainEmpty() {
		return relations, err
	}
	return sets, err
}

// argument reads an expression of type T.
func argument[T value](e *evaluator, stop string) T {
	at, v := e.start, e.expression(stop)
	result, ok := convert[T](v)
	if !ok {
		e.failAt(at, "expected a %s, found a %s", typeOf(result), typeOf(v))
	}
	return result
}

// flow reads "last must any may before sinks under schedule", which needs one kind of source.
func (e *evaluator) flow() value {
	var problem isl.FlowProblem
	at, onlyLast := e.start, true
	for e.word == "last" || e.word == "any" {
		sources := &problem.MustSources
		if e.word == "any" {
			sources, onlyLast = &problem.MaySources, false
		}
		e.next()
		*sources = e.sv.Union(*sources, argument[rel](e, "before"))
	}
	e.expect("before")
	problem.Sinks = argument[rel](e, "")
	e.expect("under")
	scheduleAt, schedule := e.start, e.operand()
	var isMap bool
	if problem.Schedule, isMap = convert[rel](schedule); !isMap {
		e.failAt(scheduleAt, "expected a map, found a %s", typeOf(schedule))
	}
	e.operatorAt, e.derived = at, true
	if !onlyLast {
		return e.sv.PartialFlow(problem, isl.FlowMay).May
	}
	result := e.sv.PartialFlow(problem, isl.FlowMust|isl.FlowNoSource)
	return list{result.Must, result.MustNoSource}
}

func (e *evaluator) command(name string, at int) value {
	switch name {
	case "assert":
		if !argument[boolean](e, "") {
			e.failAt(at, "the assertion is false")
		}
		return nil
	case "codegen":
		e.codegen(at)
		return nil
	}
	if e.word != `"` {
		e.expected("a file name in quotes")
	}
	path := string(e.primary().(text))
	if name == "write" {
		content := argument[value](e, "")
		if err := files.Write(path, []byte(content.String()+"\n")); err != nil {
			e.failAt(at, "%v", err)
		}
		return nil
	}
	data, err := os.ReadFile(path)
	if err != nil {
		e.failAt(at, "cannot read %s: %v", path, files.Cause(err))
	}
	if name == "source" {
		e.source(path, data, at)
		return nil
	}
	result, err := parseRelation(string(plaintext.Decode(data)))
	if err != nil {
		e.failAt(at, "%s: %v", path, err)
	}
	return result
}

func (e *evaluator) source(path string, script []byte, at int) {
	if slices.Contains(e.sourcing, path) {
		e.failAt(at, "%s sources itself", path)
	}
	e.sourcing = append(e.sourcing, path)
	err := e.Run(path, bytes.NewReader(script))
	e.sourcing = e.sourcing[:len(e.sourcing)-1]
	if err != nil && !errors.Is(err, ErrFailed) {
		e.failAt(at, "%v", err)
	}
}
