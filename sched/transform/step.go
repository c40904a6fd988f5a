// Package transform edits the schedule of a SCoP by named steps, such as "tile i,j 32,64".
//
// A [Step] comes from [ParseStep], from [ParseScript], or from the function of its name. [Apply]
// carries out a list of them and has the judge look at each. Loops go by the names that the
// schedules give them; "S1.j", or [Step.In], narrows a step to some statements. [Judge] checks a
// file that was edited in any other way. Both propose the steps that would make an illegal edit legal.
package transform

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/internal/suggest"
)

// A Step is one transformation.
type Step struct {
	// Origin says where the step was written, such as "tune.steps:3". It is for messages.
	Origin string

	verb      string
	arguments string
	within    []string
}

// A Verb is a kind of step.
type Verb struct {
	Name, Arguments, Summary string

	apply func(*editor, *arguments)
}

// Verbs lists the kinds of step.
func Verbs() []Verb {
	return []Verb{
		{"interchange", "LOOP LOOP...", "swap two loops, or put more in the given order", (*editor).interchange},
		{"reverse", "LOOP", "run a loop backwards", (*editor).reverse},
		{"shift", "LOOP AMOUNT", "delay the iterations of a loop", (*editor).shift},
		{"skew", "LOOP OTHER [FACTOR]", "add a multiple of another loop to a loop", (*editor).skew},
		{"scale", "LOOP FACTOR", "spread the iterations of a loop", (*editor).scale},
		{"tile", "LOOP,... SIZE,...", "cut loops into tiles; the new outer loops end in t", (*editor).tile},
		{"strip-mine", "LOOP SIZE", "cut one loop into strips", (*editor).stripMine},
		{"fuse", "LOOP...", "merge sibling loops: all of one name, or S0.i S1.j", (*editor).fuse},
		{"distribute", "LOOP", "give each part of a loop's body a loop of its own", (*editor).distribute},
		{"reorder", "STATEMENT STATEMENT...", "put statements, or loops, in the given order", (*editor).reorder},
		{"split", "LOOP POINT", "run the iterations below a point, then the rest", (*editor).split},
		{"peel", "LOOP [first|last] [COUNT]", "take iterations out of a loop", (*editor).peel},
		{"unroll", "LOOP [FACTOR]", "write out some iterations at a time, or all", (*editor).unroll},
		{"unroll-and-jam", "LOOP FACTOR", "unroll an outer loop into the innermost bodies", (*editor).unrollAndJam},
		{"vectorize", "LOOP [WIDTH]", "run iterations in the lanes of a vector", (*editor).vectorize},
		{"parallelize", "LOOP", "run iterations on several threads", (*editor).parallelize},
		{"pack", "ARRAY [LOOP] [as LOOP,...]", "copy what a loop's iteration reads into a dense buffer", (*editor).pack},
		{"expand", "ARRAY [LOOP,...]", "give a scalar or temporary a cell for each iteration", (*editor).expand},
	}
}

func verbNamed(name string) (Verb, error) {
	var names []string
	for _, v := range Verbs() {
		if v.Name == name {
			return v, nil
		}
		names = append(names, v.Name)
	}
	hint := suggest.Hint(name, names)
	if hint == "" {
		hint = "; the steps are " + strings.Join(names, ", ")
	}
	return Verb{}, fmt.Errorf("unknown step %q%s", name, hint)
}

// ParseStep reads a step: a verb, its arguments, and perhaps "in" and a list of statements. The
// arguments are checked when the step is applied.
func ParseStep(text string) (Step, error) {
	words := strings.Fields(text)
	if len(words) == 0 {
		return Step{}, errors.New("the step is empty")
	}
	s := Step{verb: strings.ReplaceAll(strings.ToLower(words[0]), "_", "-")}
	if _, err := verbNamed(s.verb); err != nil {
		return Step{}, err
	}
	// A loop may be called "in" too, but then it is not followed by anything but numbers.
	for i := len(words) - 2; i > 1; i-- {
		if _, err := strconv.Atoi(splitList(words[i+1] + ",0")[0]); words[i] == "in" && err != nil {
			s.within, words = splitList(strings.Join(words[i+1:], " ")), words[:i]
			break
		}
	}
	s.arguments = strings.Join(words[1:], " ")
	return s, nil
}

func splitList(text string) []string { return strings.Fields(strings.ReplaceAll(text, ",", " ")) }

// ParseScript reads steps that stand on lines of their own or between semicolons. A comment
// runs from # to the end of its line. The error joins one for each faulty line.
func ParseScript(name string, script []byte) ([]Step, error) {
	var steps []Step
	var faults []error
	lines := strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(string(plaintext.Decode(script)))
	for i, line := range strings.Split(lines, "\n") {
		line, _, _ = strings.Cut(line, "#")
		for text := range strings.SplitSeq(line, ";") {
			if strings.TrimSpace(text) == "" {
				continue
			}
			step, err := ParseStep(text)
			if step.Origin = fmt.Sprintf("%s:%d", name, i+1); err != nil {
				faults = append(faults, fmt.Errorf("%s: %w", step.Origin, err))
			}
			steps = append(steps, step)
		}
	}
	if len(faults) > 0 {
		return nil, errors.Join(faults...)
	}
	return steps, nil
}

// String returns the step as ParseStep reads it.
func (s Step) String() string {
	text := strings.TrimSpace(s.verb + " " + s.arguments)
	if len(s.within) > 0 {
		text += " in " + strings.Join(s.within, ",")
	}
	return text
}

// In narrows the step to the named statements.
func (s Step) In(statements ...string) Step {
	s.within = slices.Concat(s.within, statements)
	return s
}

func newStep(verb string, arguments ...string) Step {
	return Step{verb: verb, arguments: strings.Join(slices.DeleteFunc(slices.Clone(arguments), func(a string) bool { return a == "" }), " ")}
}

// optional leaves out a number that is 0.
func optional(n int) string {
	if n == 0 {
		return ""
	}
	return strconv.Itoa(n)
}

// Interchange swaps two loops. Given more, it puts them in that order, outermost first.
func Interchange(loops ...string) Step { return newStep("interchange", loops...) }

// Reverse runs a loop backwards.
func Reverse(loop string) Step { return newStep("reverse", loop) }

// Shift adds an expression of the parameters, such as "1" or "n - 1", to a loop.
func Shift(loop, amount string) Step { return newStep("shift", loop, amount) }

// Skew adds factor times the other loop to a loop.
func Skew(loop, other string, factor int) Step {
	if factor == 1 {
		return newStep("skew", loop, other)
	}
	return newStep("skew", loop, other, strconv.Itoa(factor))
}

// Scale multiplies a loop by a positive factor.
func Scale(loop string, factor int) Step { return newStep("scale", loop, strconv.Itoa(factor)) }

// Tile cuts loops into tiles, of one size or of a size for each. The loop over the tiles of i is it.
func Tile(loops []string, sizes ...int) Step {
	numbers := make([]string, len(sizes))
	for i, size := range sizes {
		numbers[i] = strconv.Itoa(size)
	}
	return newStep("tile", strings.Join(loops, ","), strings.Join(numbers, ","))
}

// StripMine cuts a loop into strips.
func StripMine(loop string, size int) Step { return newStep("strip-mine", loop, strconv.Itoa(size)) }

// Fuse merges all sibling loops of each name in turn, or the loops given as STATEMENT.LOOP.
func Fuse(loops ...string) Step { return newStep("fuse", loops...) }

// Distribute gives each part of a loop's body a loop of its own.
func Distribute(loop string) Step { return newStep("distribute", loop) }

// Reorder puts statements, or loops, in the given order.
func Reorder(names ...string) Step { return newStep("reorder", names...) }

// Split runs first the iterations below point, an expression of the parameters and outer loops.
func Split(loop, point string) Step { return newStep("split", loop, point) }

// Peel takes the first count iterations out of a loop, or the last ones if count is negative.
func Peel(loop string, count int) Step { return newStep("peel", loop, strconv.Itoa(count)) }

// Unroll writes out factor iterations at a time, or all of them if factor is 0.
func Unroll(loop string, factor int) Step { return newStep("unroll", loop, optional(factor)) }

// UnrollAndJam unrolls a loop into the innermost bodies within it.
func UnrollAndJam(loop string, factor int) Step {
	return newStep("unroll-and-jam", loop, strconv.Itoa(factor))
}

// Vectorize runs width iterations at once, or as many as fill the target's vectors if width is 0.
func Vectorize(loop string, width int) Step { return newStep("vectorize", loop, optional(width)) }

// Parallelize runs the iterations of a loop on several threads.
func Parallelize(loop string) Step { return newStep("parallelize", loop) }

// Pack copies an array's cells, or the values of an operation, into a buffer in each iteration of
// loop, or once if that is "". The buffer's dimensions are the layout loops, by default those inside.
func Pack(value, loop string, layout ...string) Step {
	if len(layout) == 0 {
		return newStep("pack", value, loop)
	}
	return newStep("pack", value, loop, "as", strings.Join(layout, ","))
}

// Expand gives a scalar or a temporary array a copy for each iteration of the loops, by default of
// all those that its values do not cross.
func Expand(array string, loops ...string) Step {
	return newStep("expand", array, strings.Join(loops, ","))
}
