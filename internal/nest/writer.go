package nest

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// A writer builds the body of one nest.
type writer struct {
	*rand.Rand
	exotic        bool // use the less common ways to spell loops and arrays
	sizesInMemory bool // loop bounds are loaded through a pointer

	body    strings.Builder
	indent  int
	arrays  []*array
	scalars []scalar
	loops   []index         // the counters in scope
	before  map[string]bool // those whose previous value is kept as well
	nests   [][]form        // the trip counts around each statement
	trials  []sizes
}

// A scalar is a variable of the whole function. Its last value goes into the result.
type scalar struct {
	name    string
	element element
}

func (w *writer) chance(percent int) bool { return w.IntN(100) < percent }

func (w *writer) between(low, high int) int { return low + w.IntN(high-low+1) }

func pick[T any](w *writer, choices ...T) T { return choices[w.IntN(len(choices))] }

func shuffled[T any](w *writer, items []T) []T {
	items = slices.Clone(items)
	w.Shuffle(len(items), func(i, j int) { items[i], items[j] = items[j], items[i] })
	return items
}

func (w *writer) line(format string, args ...any) {
	fmt.Fprintf(&w.body, "%s%s\n", strings.Repeat("  ", w.indent), fmt.Sprintf(format, args...))
	trips := make([]form, len(w.loops))
	for i, x := range w.loops {
		trips[i] = x.high.plus(1)
	}
	w.nests = append(w.nests, trips)
}

// block writes "head { ... }".
func (w *writer) block(head string, inside func()) {
	w.line("%s {", head)
	w.indent++
	inside()
	w.indent--
	w.line("}")
}

func (w *writer) newScalar(e element) string {
	name := fmt.Sprintf("s%d", len(w.scalars))
	w.scalars = append(w.scalars, scalar{name, e})
	return name
}

// A span is the range from <= i < to of a loop.
type span struct {
	from, to string
	low      int
	high     form
}

// whole is the span that leaves out a margin at each end of a size.
func whole(which, before, after int) span {
	return span{fixed(before).text, size(which).plus(-after).String(), before, size(which).plus(-after - 1)}
}

func few(count int) span { return span{"0", fixed(count).text, 0, constant(count - 1)} }

// below ends the span in front of x + c.
func (s span) below(x index, c int) span {
	s.to, s.high = sum([]term{{1, "(int)" + x.grouped()}}, constant(c)), x.high.plus(c-1)
	return s
}

// above starts the span at x + c.
func (s span) above(x index, c int) span {
	s.from, s.low = sum([]term{{1, "(int)" + x.grouped()}}, constant(c)), x.low+c
	return s
}

var (
	counterNames = "ijklqrtuvw"
	sizeName     = regexp.MustCompile(`\b[nmp]\b`)
)

// loop writes a loop over a span, in one of the ways that people spell it.
func (w *writer) loop(s span, body func(index)) {
	i := string(counterNames[len(w.loops)])
	counter := index{i, s.low, s.high}
	inside := func() {
		w.loops = append(w.loops, counter)
		body(counter)
		w.loops = w.loops[:len(w.loops)-1]
	}
	from, to := s.from, s.to
	if w.sizesInMemory {
		to = sizeName.ReplaceAllString(to, "sizes->$0")
	}
	signed, natural := pick(w, "int", "int", "long"), pick(w, "unsigned", "unsigned long")
	nonEmpty := func(inner func()) { w.block(fmt.Sprintf("if (%s < %s)", from, to), inner) }
	counting := func(kind, test, step string) {
		w.block(fmt.Sprintf("for (%s %s = %s; %s; %s)", kind, i, from, test, step), inside)
	}
	spelling := -1
	if w.exotic && w.chance(50) {
		spelling = w.IntN(11)
	} else if w.chance(6) {
		spelling = 0
	}
	switch spelling {
	case 0:
		w.block(fmt.Sprintf("for (%s %s = %s - 1; %[2]s >= %[4]s; %[2]s--)", signed, i, to, from), inside)
	case 1:
		counting(signed, fmt.Sprintf("%s <= %s - 1", i, to), "++"+i)
	case 2:
		counting(signed, i+" < "+to, fmt.Sprintf("%s += %d", i, w.between(2, 4)))
	case 3:
		nonEmpty(func() { counting(pick(w, signed, natural), i+" != "+to, i+"++") })
	case 4:
		nonEmpty(func() { counting(natural, i+" < "+to, i+"++") })
	case 5:
		counting("short", i+" < "+to, i+"++")
	case 6:
		nonEmpty(func() {
			w.line("%s %s = %s;", signed, i, from)
			w.block("do", inside)
			w.line("while (++%s < %s);", i, to)
		})
	case 7:
		w.block(fmt.Sprintf("for (%s %s = %s;; %[2]s++)", signed, i, from), func() {
			w.line("if (%s >= %s) break;", i, to)
			inside()
		})
	case 8:
		nonEmpty(func() { w.block(fmt.Sprintf("for (%s %s = %s; %[2]s-- > %[4]s;)", natural, i, to, from), inside) })
	case 9:
		counting(signed, i+" < "+to, fmt.Sprintf("%s += %s / 16 + 1", i, size(w.IntN(3))))
	case 10:
		w.before[i] = true
		w.block(fmt.Sprintf("for (%s before_%s = 0, %[2]s = %[3]s; %[2]s < %[4]s; before_%[2]s = %[2]s++)", signed, i, from, to), inside)
		delete(w.before, i)
	default:
		counting(signed, i+" < "+to, i+"++")
	}
}

// nested writes a loop for each span, one inside the other.
func (w *writer) nested(spans []span, body func([]index)) {
	if len(spans) == 0 {
		body(nil)
		return
	}
	w.loop(spans[0], func(x index) {
		w.nested(spans[1:], func(rest []index) { body(append([]index{x}, rest...)) })
	})
}

const maxSize = 540

// What one call may cost, in statement instances and in bytes of one array.
const maxWork, maxBytes = 400_000, 1 << 20

// chooseTrials picks sizes: empty and tiny ones, those around a vector or a register tile, and some past a cache tile.
func (w *writer) chooseTrials() {
	kinds := [][2]int{{0, 2}, {1, 5}, {3, 18}, {7, 35}, {15, 70}, {25, 70}, {9, 40}, {9, 40}, {9, 40}}
	for number, kind := range kinds {
		var s sizes
		for i := range s {
			s[i] = w.between(kind[0], kind[1])
		}
		long := number - (len(kinds) - len(s))
		if long >= 0 {
			s[long] = w.between(260, maxSize)
		}
		for !w.affordable(s) {
			if i := w.IntN(len(s)); i != long || w.chance(25) {
				s[i] = s[i] * 7 / 8
			}
		}
		w.trials = append(w.trials, s)
	}
}

func (w *writer) affordable(s sizes) bool {
	for _, trips := range w.nests {
		work := 1
		for _, f := range trips {
			work *= max(f.at(s), 1)
		}
		if work > maxWork {
			return false
		}
	}
	return !slices.ContainsFunc(w.arrays, func(a *array) bool { return a.bytes(s, s) > maxBytes })
}

func (w *writer) largest() sizes {
	var largest sizes
	for _, s := range w.trials {
		for i := range s {
			largest[i] = max(largest[i], s[i])
		}
	}
	return largest
}

// function closes the nest and returns its text.
func (w *writer) function(name string) string {
	w.chooseTrials()
	var b strings.Builder
	fmt.Fprintf(&b, "double %s(int n, int m, int p, double alpha, double beta, ", name)
	for i := range maxArrays {
		fmt.Fprintf(&b, "void *p%d, ", i)
	}
	b.WriteString("const struct sizes *sizes) {\n")
	var extents []string
	for _, a := range w.arrays {
		if a.layout == fixedRows && a.bytes(w.largest(), w.largest()) > 8*maxBytes {
			a.layout = variableLength
		}
		b.WriteString(a.declaration())
		for d := range a.extents {
			extents = append(extents, a.extentName(d), index{text: a.extent(d, w.largest()).String()}.grouped())
		}
	}
	var result strings.Builder
	result.WriteString("0.0")
	for i, s := range w.scalars {
		fmt.Fprintf(&b, "  %s %s = %d;\n", s.element.name, s.name, i+1)
		if w.chance(50) {
			result.WriteString(" + " + s.name)
		}
	}
	fmt.Fprintf(&b, "%s  return %s;\n}\n", &w.body, result.String())
	return strings.NewReplacer(extents...).Replace(b.String())
}

// table lists the trials for the harness. The last ones make two arrays of one type overlap.
func (w *writer) table(name string) string {
	var types, rows strings.Builder
	for _, a := range w.arrays {
		types.WriteByte(a.element.code)
	}
	row := func(s sizes, alias, host, shift int) {
		fmt.Fprintf(&rows, "  {%d, %d, %d, %d, %d, %d, {", s[0], s[1], s[2], alias, host, shift)
		for _, a := range w.arrays {
			bytes := a.bytes(s, w.largest())
			if alias != 0 && a.number == host {
				bytes = max(bytes, shift+w.arrays[alias].bytes(s, w.largest()))
			}
			fmt.Fprintf(&rows, "%d, ", bytes)
		}
		rows.WriteString("}},\n")
	}
	for _, s := range w.trials {
		row(s, 0, 0, 0)
	}
	for _, s := range w.trials[2:5] {
		a, b := pick(w, w.arrays...), pick(w, w.arrays...)
		// Records of two types may not overlap, even where their fields could.
		if a.number > b.number && a.element == b.element && a.layout != records && b.layout != records {
			last := max(b.bytes(s, w.largest())-b.element.bytes, 0)
			row(s, a.number, b.number, pick(w, 0, a.element.bytes, last))
		}
	}
	return fmt.Sprintf("nest %s;\nstatic const char types_%[1]s[] = %q;\nstatic const struct trial trials_%[1]s[] = {\n%[3]s  {-1}};\n",
		name, &types, &rows)
}
