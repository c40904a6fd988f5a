package nest

import (
	"fmt"
	"slices"
)

// freeForm writes loops, conditions and statements with no plan at all.
func (w *writer) freeForm() {
	usual := pick(w, double, double, float, unsigned)
	for range w.between(2, 5) {
		e := usual
		if w.chance(25) {
			e = pick(w, double, float, unsigned, unsignedLong, short, signedChar, unsignedChar)
		}
		w.newArray(e, pick(w, 1, 1, 2, 2, 2, 3))
	}
	for range w.IntN(3) {
		w.newScalar(pick(w, usual, unsigned))
	}
	f := &freeWriter{writer: w, depth: pick(w, 1, 2, 2, 2, 3, 3, 4), statements: w.between(1, 5)}
	for f.statements > 0 {
		f.randomLoop()
	}
}

type freeWriter struct {
	*writer
	depth      int
	statements int // still to write
}

func (w *freeWriter) randomLoop() {
	s := whole(w.IntN(3), pick(w.writer, 0, 0, 0, 1, 2), pick(w.writer, 0, 0, 1))
	if w.chance(10) {
		s = few(w.between(2, 9))
	}
	if len(w.loops) > 0 && w.chance(35) {
		x := w.counter()
		switch w.IntN(6) {
		case 0, 1:
			s = s.below(x, w.IntN(2))
		case 2:
			s = s.above(x, w.IntN(2))
		case 3:
			s.to = fmt.Sprintf("lesser(%s, (int)%s + %d)", s.to, x.text, w.between(1, 9))
		case 4:
			s.from = fmt.Sprintf("greater(%s, (int)%s - %d)", s.from, x.text, w.between(1, 9))
		case 5:
			s.to = fmt.Sprintf("((%s) %s)", s.to, pick(w.writer, "/ 2", "/ 3", ">> 1"))
		}
	}
	w.loop(s, func(index) { w.sequence() })
}

func (w *freeWriter) sequence() {
	for first := true; first || w.statements > 0 && w.chance(50); first = false {
		switch {
		case len(w.loops) < w.depth && w.chance(65):
			w.randomLoop()
		case w.chance(25):
			w.branch()
		default:
			w.statement()
		}
	}
}

func (w *freeWriter) counter() index { return pick(w.writer, w.loops...) }

func (w *freeWriter) condition() string {
	x, y := "(int)"+w.counter().text, "(int)"+w.counter().text
	relation := pick(w.writer, "<", "<=", "==", "!=", ">", ">=")
	switch w.IntN(8) {
	case 0:
		return fmt.Sprintf("%s %% %d == %d", x, w.between(2, 4), w.IntN(2))
	case 1:
		return fmt.Sprintf("(%s + %s) & %d", x, y, w.between(1, 3))
	case 2:
		return fmt.Sprintf("%s + %s %s %s", x, y, relation, size(w.IntN(3)))
	case 3:
		return fmt.Sprintf("(%s) %s (%s)", w.condition(), pick(w.writer, "&&", "||"), w.condition())
	case 4, 5:
		return fmt.Sprintf("%s %s %s", w.value(double, 0), pick(w.writer, "<", ">"), pick(w.writer, "0.25", "alpha"))
	case 6:
		return fmt.Sprintf("%s %s %d", x, relation, w.IntN(9))
	default:
		return fmt.Sprintf("%s %s %s + %d", x, relation, y, w.IntN(3))
	}
}

func (w *freeWriter) branch() {
	switch w.IntN(10) {
	case 0:
		w.line("if (%s) %s;", w.condition(), pick(w.writer, "continue", "continue", "break"))
		w.statement()
	case 1:
		w.line(pick(w.writer, "if (%s > %s + 1000) abort();", "__builtin_assume(%s < %s + 1000);"), w.counter().text, size(w.IntN(3)))
		w.statement()
	case 2:
		w.block(fmt.Sprintf("switch (%s)", pick(w.writer, w.counter().text, w.counter().text+" % 4")), func() {
			for _, label := range []string{"case 0", "case 2", "default"} {
				w.line("%s:;", label)
				w.statement()
				if w.chance(70) {
					w.line("break;")
				}
			}
		})
	default:
		w.block("if ("+w.condition()+")", w.sequence)
		if w.chance(35) {
			w.block("else", w.statement)
		}
	}
}

func (w *freeWriter) statement() {
	w.statements--
	a := pick(w.writer, w.arrays...)
	if w.chance(10) && a.layout != records {
		w.rowOperation(a)
		return
	}
	target, e := w.cell(a), a.element
	if len(w.scalars) > 0 && w.chance(25) {
		s := pick(w.writer, w.scalars...)
		target, e = s.name, s.element
	}
	value := w.value(e, w.between(1, 2))
	switch choice := w.IntN(20); {
	case choice == 0:
		w.line(pick(w.writer, "{ %s x = %s; if (x > %s) %[3]s = x; }", "{ %s x = %s; %s = x < %[3]s ? x : %[3]s; }"), e.name, value, target)
	case choice == 1:
		w.line("for (unsigned x = %s & 3; x > 0; x--) %s += %s;", w.value(unsigned, 0), target, value)
	case choice == 2:
		w.search(target, e)
	case choice < 5:
		w.arms(target, a)
	case choice < 10:
		w.line("%s = %s;", target, value)
	case e.isInteger():
		w.line("%s %s %s;", target, pick(w.writer, "+=", "+=", "^=", "|=", "*="), value)
	default:
		w.line("%s %s %s;", target, pick(w.writer, "+=", "+=", "-="), value)
	}
}

// arms writes a branch on data whose arms store to the same places, in any order, and mostly to all.
func (w *freeWriter) arms(target string, a *array) {
	other := w.cell(a)
	heads := []string{"if (" + w.value(double, 0) + " > 0.5)", "else if (" + w.value(double, 0) + " < 0.25)", "else"}
	for _, head := range slices.Delete(heads, 1, w.between(1, 2)) {
		w.block(head, func() {
			for _, cell := range shuffled(w.writer, []string{target, other, w.cell(a)}) {
				if w.chance(75) {
					w.line("%s %s %s;", cell, pick(w.writer, "=", "=", "+="), w.value(unsignedChar, 0)+" % 5")
				}
			}
		})
	}
}

// search writes a loop that data may end early, and that hands on its counter and a sum.
func (w *freeWriter) search(target string, e element) {
	length, a := size(w.IntN(3)), pick(w.writer, w.arrays...)
	x := index{fmt.Sprint("x", len(w.loops)), 0, length.plus(-1)}
	w.block("", func() {
		w.line("int %s; %s sum = 0;", x.text, e.name)
		w.block(fmt.Sprintf("for (%s = 0; %[1]s < %s; %[1]s++)", x.text, length), func() {
			w.loops = append(w.loops, x)
			stop := fmt.Sprintf("if (%s > 0.75) break;", w.cell(a))
			for _, line := range shuffled(w.writer, []string{stop, "sum += " + w.value(e, 1) + ";", pick(w.writer, "", w.cell(a)+" /= 2;")}) {
				w.line("%s", line)
			}
			w.loops = w.loops[:len(w.loops)-1]
		})
		w.line("%s += %s;", target, pick(w.writer, "sum", x.text, "sum / 2 - "+x.text, "1"))
	})
}

// rowOperation works on a whole row, with a library call or a moving pointer.
func (w *freeWriter) rowOperation(a *array) {
	length := size(w.IntN(3))
	row := func(offset int) string {
		subscripts := w.subscripts(len(a.extents))
		subscripts[len(subscripts)-1] = index{fixed(offset).text, offset, length.plus(offset - 1)}
		return "&" + a.at(subscripts...)
	}
	bytes := fmt.Sprintf("%s * sizeof(%s)", length, a.element.name)
	// The row counts as one more loop in the cost of a call.
	w.loops = append(w.loops, index{w.loops[0].text, w.loops[0].low, w.loops[0].high.cover(length)})
	switch w.IntN(4) {
	case 3:
		w.line("{ %s copy[%d]; memcpy(copy, %s, %s); memcpy(%s, copy, %[4]s); }", a.element.name, maxSize, row(1), bytes, row(0))
	case 0:
		w.line("memset(%s, 0, %s);", row(0), bytes)
	case 1:
		w.line("memmove(%s, %s, %s);", row(w.IntN(2)), row(w.IntN(2)), bytes)
	default:
		w.line("for (%s *x = %s, *end = x + %s; x != end; x++) *x += %s;", a.element.name, row(0), length, w.value(a.element, 0))
	}
	w.loops = w.loops[:len(w.loops)-1]
}

func (w *freeWriter) cell(a *array) string { return a.at(w.subscripts(len(a.extents))...) }

func (w *freeWriter) subscripts(rank int) []index {
	subscripts := make([]index, rank)
	inOrder := w.chance(60)
	for d := range subscripts {
		x := w.counter()
		if inOrder {
			x = w.loops[max(len(w.loops)-rank+d, 0)]
		}
		switch choice := w.IntN(44); {
		case choice < 22:
		case choice < 30:
			x = x.shifted(w.between(-2, 2))
		case choice < 32:
			x = fixed(w.IntN(3))
		case choice < 35:
			x = combine(w.between(0, 2), x, pick(w.writer, -1, 1), w.counter())
		case choice < 37:
			x = combine(2, x, 1, fixed(w.IntN(2)))
		case choice == 37:
			x = index{"(" + x.text + pick(w.writer, " / 2", " / 3", " >> 2") + ")", 0, x.high}
		case choice == 38:
			x = index{x.text + pick(w.writer, " % 5", " & 3"), 0, constant(4)}
		case choice == 39:
			period := x.high.plus(1).cover(constant(1))
			x = index{fmt.Sprintf("(%s + %d) %% (%s)", x.text, w.IntN(3), period), 0, period.plus(-1)}
		case choice == 40:
			x = index{fmt.Sprintf("greater((int)%s - %d, 0)", x.text, w.between(1, 2)), 0, x.high}
		case choice == 42:
			last := x.high.cover(constant(0))
			x = index{fmt.Sprintf("lesser(greater((int)%s + (int)%s - 2, 0), %s)", x.grouped(), w.counter().grouped(), last), 0, last}
		case choice == 41 && w.before[x.text]:
			x = index{"before_" + x.text, 0, x.high.cover(constant(0))}
		default:
			x = index{w.value(unsigned, 0) + " % 7", 0, constant(6)}
		}
		subscripts[d] = x
	}
	return subscripts
}

// value writes an expression to be stored in an e. Integers are computed unsigned, where nothing overflows.
func (w *freeWriter) value(e element, depth int) string {
	kind := e.name
	if e.isInteger() && e != unsignedLong {
		kind = unsigned.name
	}
	if depth == 0 {
		return w.leaf(e, kind)
	}
	x, y := w.value(e, depth-1), w.value(e, w.IntN(depth))
	if w.chance(8) {
		return fmt.Sprintf("(%s ? %s : %s)", w.condition(), x, y)
	}
	if e.isInteger() {
		return fmt.Sprintf(pick(w.writer, "(%s + %s)", "(%s + %s)", "(%s * %s)", "(%s - %s)", "(%s ^ %s)", "(%s >> (%s & 7))", "(%s / (%s | 1))"), x, y)
	}
	if w.chance(12) {
		return fmt.Sprintf("("+kind+")"+pick(w.writer, "blend(%s, %s)", "sqrt(fabs(%s + %s))", "sqrt(%s - %s + 1.875)", "exp(-fabs(%s * %s))", "(%s / (2 + fabs(%s)))"), x, y)
	}
	return fmt.Sprintf(pick(w.writer, "(%s + %s)", "(%s * %s)", "(%s - %s)", "(%s * 0.5f + %s * 0.25f)"), x, y)
}

// leaf never turns a floating-point number into an integer, which it might not fit.
func (w *freeWriter) leaf(e element, kind string) string {
	if a := pick(w.writer, w.arrays...); w.chance(70) && (a.element.isInteger() || !e.isInteger()) {
		return "(" + kind + ")" + w.cell(a)
	}
	if len(w.scalars) > 0 {
		if s := pick(w.writer, w.scalars...); w.chance(60) && (s.element.isInteger() || !e.isInteger()) {
			return "(" + kind + ")" + s.name
		}
	}
	if e.isInteger() {
		return "(" + kind + ")" + pick(w.writer, w.counter().text, "n", "3", "12345")
	}
	return "(" + kind + ")" + pick(w.writer, w.counter().text, "alpha", "beta", "0.5", "-0.75")
}
