package transform

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/internal/suggest"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/sched/internal/nest"
)

// arguments hands out the words of a step, which commas or spaces separate.
type arguments struct {
	e    *editor
	verb Verb
	rest string
}

func (a *arguments) fail(problem string) {
	a.e.fail("%s; write: %s %s [in STATEMENT,...]", problem, a.verb.Name, a.verb.Arguments)
}

func (a *arguments) peek() string {
	a.rest = strings.TrimLeft(a.rest, " ,")
	if end := strings.IndexAny(a.rest, " ,"); end >= 0 {
		return a.rest[:end]
	}
	return a.rest
}

// accept takes the next word if it is one of the given ones, and no loop's name.
func (a *arguments) accept(words ...string) bool {
	word := a.peek()
	found := slices.Contains(words, word) && !slices.Contains(a.e.loopNames(), word)
	if found {
		a.rest = a.rest[len(word):]
	}
	return found
}

func (a *arguments) atName() bool {
	word := a.peek()
	return word != "" && !strings.ContainsAny(word[:1], "+-0123456789")
}

func (a *arguments) name(what string) string {
	if !a.atName() {
		a.fail("expected " + what)
	}
	word := a.peek()
	a.rest = a.rest[len(word):]
	return word
}

func (a *arguments) names() (names []string) {
	for a.atName() && !a.accept("by") {
		names = append(names, a.name(""))
	}
	return names
}

// loop reads the name of a loop. STATEMENT.LOOP narrows the step to that statement.
func (a *arguments) loop() string { return a.e.unqualify(a.name("the name of a loop")) }

func (a *arguments) loops(atLeast int) []string {
	names := a.names()
	if len(names) < atLeast {
		a.fail("expected the name of a loop")
	}
	return a.e.unqualifyAll(names)
}

func (e *editor) unqualifyAll(names []string) []string {
	for i, name := range names {
		if names[i] = e.unqualify(name); slices.Contains(names[:i], names[i]) {
			e.fail("the loop %s is named twice", names[i])
		}
	}
	return names
}

func (e *editor) unqualify(name string) string {
	statement, loop, qualified := strings.Cut(name, ".")
	if !qualified {
		return name
	}
	e.within = append(e.within, e.statement(statement))
	return loop
}

// number reads a number from least to most.
func (a *arguments) number(what string, least, most int) int {
	a.accept("by")
	word := a.peek()
	n, err := strconv.Atoi(word)
	if err != nil {
		a.fail("expected a number for the " + what)
	}
	if n < least || n > most {
		a.e.fail("the %s must be from %d to %d, not %d", what, least, most, n)
	}
	a.rest = a.rest[len(word):]
	return n
}

func (a *arguments) numberOr(otherwise int, what string, least, most int) int {
	if a.peek() == "" {
		return otherwise
	}
	return a.number(what, least, most)
}

// expression reads the rest as an expression of the parameters and the given loops. A fraction is
// rounded down.
func (a *arguments) expression(loops []string) isl.Aff {
	a.accept("by", "at")
	if a.peek() == "" {
		a.fail("expected an expression")
	}
	notation := isl.Notation{Params: a.e.scop.Context.Space().Params()}
	value, err := notation.ParseAff("floor("+a.rest+")", loops...)
	if _, plain := notation.ParseAff(a.rest, loops...); err != nil {
		fault, _ := errors.AsType[*isl.SyntaxError](plain)
		known := slices.DeleteFunc(slices.Concat(notation.Params, loops), func(name string) bool { return name == "" })
		if message, _, unknown := strings.Cut(fault.Message, ": expected a dimension"); unknown {
			a.e.fail("%s; the expression may use: %s", message, strings.Join(append(known, "numbers"), ", "))
		}
		a.e.fail("in %q: %s", a.rest, fault.Message)
	}
	return value
}

func (a *arguments) end() {
	if word := a.peek(); word != "" {
		a.fail("unexpected " + strconv.Quote(word))
	}
}

func (e *editor) statement(name string) *nest.Statement {
	i := slices.IndexFunc(e.Statements, func(s *nest.Statement) bool { return s.Name == name })
	if i < 0 {
		e.fail("there is no statement %q; the statements are %s", name, namesOf(e.Statements))
	}
	return e.Statements[i]
}

func namesOf(statements []*nest.Statement) string {
	names := make([]string, len(statements))
	for i, s := range statements {
		names[i] = s.Name
	}
	return strings.Join(names, ", ")
}

func (e *editor) selected() []*nest.Statement {
	return slices.DeleteFunc(slices.Clone(e.Statements), func(s *nest.Statement) bool {
		return e.within != nil && !slices.Contains(e.within, s)
	})
}

func (e *editor) loopNames() (names []string) {
	for _, s := range e.selected() {
		for _, name := range s.Names {
			if name != "" && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// A target is a statement that a step changes, with its own names for the step's loops.
type target struct {
	*nest.Statement
	loops []string
}

func (t target) dims() []int {
	dims := make([]int, len(t.loops))
	for i, loop := range t.loops {
		dims[i] = t.Dim(loop)
	}
	return dims
}

func (t target) outermost() int { return slices.Min(t.dims()) }

func isTarget(targets []target, s *nest.Statement) bool {
	return slices.ContainsFunc(targets, func(t target) bool { return t.Statement == s })
}

// named returns the selected statements that have all the loops.
func (e *editor) named(loops ...string) (targets []target) {
	known := e.loopNames()
	for _, loop := range loops {
		if slices.Contains(known, loop) {
			continue
		}
		where := ""
		if e.within != nil {
			where = " around " + namesOf(e.selected())
		}
		if len(known) == 0 {
			e.fail("there is no loop%s", where)
		}
		e.fail("there is no loop %q%s%s; the loops are %s", loop, where, suggest.Hint(loop, known), strings.Join(known, ", "))
	}
	for _, s := range e.selected() {
		if t := (target{s, loops}); t.outermost() >= 0 {
			targets = append(targets, t)
		} else if e.within != nil {
			e.fail("%s is in no loop %s", s.Name, loops[slices.Index(t.dims(), -1)])
		}
	}
	if len(targets) == 0 {
		e.fail("no statement is in all of the loops %s", strings.Join(loops, ", "))
	}
	return targets
}

// whole adds to targets the statements that are in the same loops under other names.
func (e *editor) whole(targets []target) []target {
	for _, t := range targets {
		dims := t.dims()
		for _, s := range e.Sharing(t.Statement, slices.Max(dims)) {
			if isTarget(targets, s) {
				continue
			}
			own := make([]string, len(dims))
			for i, d := range dims {
				if s.Names[d] == "" {
					s.Names[d] = nest.Fresh(t.loops[i], s)
				}
				own[i] = s.Names[d]
			}
			targets = append(targets, target{s, own})
		}
	}
	return targets
}

// nestOf returns the statements in all the loops, after moving others out of the outermost.
func (e *editor) nestOf(loops []string) []target {
	targets := e.named(loops...)
	if e.within == nil || len(loops) == 1 {
		targets = e.whole(targets)
	}
	e.eachLoop(targets, func(d int, inside []*nest.Statement) {
		others := slices.DeleteFunc(slices.Clone(inside), func(s *nest.Statement) bool { return isTarget(targets, s) })
		if len(others) > 0 {
			e.note("first distributes the outer loop, to take %s out of the nest", namesOf(others))
			e.part(d, inside, func(s, t *nest.Statement) bool { return isTarget(targets, s) != isTarget(targets, t) })
		}
	})
	return targets
}

// eachLoop visits each outermost loop of the targets, with all the statements in it.
func (e *editor) eachLoop(targets []target, visit func(d int, inside []*nest.Statement)) {
	var seen []*nest.Statement
	for _, t := range targets {
		if !slices.Contains(seen, t.Statement) {
			inside := e.Sharing(t.Statement, t.outermost())
			seen = append(seen, inside...)
			visit(t.outermost(), inside)
		}
	}
}

// part cuts the loop at d between the neighbouring statements for which apart is true.
func (e *editor) part(d int, inside []*nest.Statement, apart func(s, t *nest.Statement) bool) (parts int) {
	positions := make([]int, len(inside))
	for i := 1; i < len(inside); i++ {
		if positions[i] = positions[i-1]; apart(inside[i-1], inside[i]) {
			positions[i]++
		}
	}
	e.Insert(d)
	for i, s := range inside {
		s.Place(d, positions[i])
	}
	return positions[len(inside)-1] + 1
}
