package nest

import (
	"fmt"
	"strconv"
	"strings"
)

var sizeNames = [...]string{"n", "m", "p"}

// sizes are values for n, m and p.
type sizes [len(sizeNames)]int

// A form is a constant plus multiples of the sizes, which are never negative.
type form struct {
	of       sizes
	constant int
}

func constant(c int) form { return form{constant: c} }

func size(which int) form {
	var f form
	f.of[which] = 1
	return f
}

func (f form) plus(c int) form { return f.add(constant(c), 1) }

// add returns f + times*g.
func (f form) add(g form, times int) form {
	for i := range f.of {
		f.of[i] += times * g.of[i]
	}
	f.constant += times * g.constant
	return f
}

// cover returns a form that is at least f and at least g.
func (f form) cover(g form) form {
	for i := range f.of {
		f.of[i] = max(f.of[i], g.of[i])
	}
	f.constant = max(f.constant, g.constant)
	return f
}

func (f form) at(s sizes) int {
	value := f.constant
	for i := range s {
		value += f.of[i] * s[i]
	}
	return value
}

func (f form) String() string { return sum(nil, f) }

// A term is a multiple of a C expression.
type term struct {
	times int
	text  string
}

// sum writes terms plus f. What is subtracted comes last, so that no partial sum of unsigned counters wraps.
func sum(terms []term, f form) string {
	for i, times := range f.of {
		terms = append(terms, term{times, sizeNames[i]})
	}
	terms = append(terms, term{f.constant, ""})
	var added, subtracted []string
	for _, t := range terms {
		text := t.text
		if times := max(t.times, -t.times); text == "" {
			text = strconv.Itoa(times)
		} else if times != 1 {
			text = fmt.Sprintf("%d * %s", times, text)
		}
		if t.times > 0 {
			added = append(added, text)
		} else if t.times < 0 {
			subtracted = append(subtracted, " - "+text)
		}
	}
	if added == nil {
		added = []string{"0"}
	}
	return strings.Join(added, " + ") + strings.Join(subtracted, "")
}

// An index is an integer expression whose value is known to lie in [low, high].
type index struct {
	text string
	low  int
	high form
}

func fixed(c int) index { return index{strconv.Itoa(c), c, constant(c)} }

// shifted returns x + c, or x plus as little as keeps it from being negative.
func (x index) shifted(c int) index {
	c = max(c, -x.low)
	return index{sum([]term{{1, x.text}}, constant(c)), x.low + c, x.high.plus(c)}
}

// combine returns a*x + b*y for a >= 0, raised so that it is never negative.
func combine(a int, x index, b int, y index) index {
	terms := []term{{a, x.grouped()}, {b, y.grouped()}}
	high := form{}.add(x.high, a)
	if b >= 0 {
		return index{sum(terms, form{}), a*x.low + b*y.low, high.add(y.high, b)}
	}
	lift := form{}.add(y.high, -b)
	return index{sum(terms, lift), a * x.low, high.add(lift, 1).plus(b * y.low)}
}

func (x index) grouped() string {
	if strings.Contains(x.text, " ") {
		return "(" + x.text + ")"
	}
	return x.text
}
