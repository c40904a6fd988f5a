package nest

import (
	"fmt"
	"strings"
)

// An element is the type of an array's cells.
type element struct {
	name  string
	bytes int
	code  byte // for the harness: 'd' double, 'f' float, 'i' any integer
}

var (
	double       = element{"double", 8, 'd'}
	float        = element{"float", 4, 'f'}
	unsigned     = element{"unsigned", 4, 'i'}
	unsignedLong = element{"unsigned long", 8, 'i'}
	short        = element{"short", 2, 'i'}
	signedChar   = element{"signed char", 1, 'i'}
	unsignedChar = element{"unsigned char", 1, 'i'}
)

func (e element) isInteger() bool { return e.code == 'i' }

// A layout is how the source spells an array's cells.
type layout int

const (
	variableLength layout = iota // A[i][j]
	flat                         // A[i * m + j]
	flatLong                     // A[(long)i * m + j]
	fixedRows                    // A[i][j], with rows of a constant length
	records                      // A[i][j].value
	inMemory                     // ((T *)sizes->arrays[0])[i * m + j]
)

const maxArrays = 8

type array struct {
	number  int
	element element
	layout  layout
	extents []form // grown by each access
}

func (a *array) name() string { return string(rune('A' + a.number)) }

func (w *writer) newArray(e element, rank int) *array {
	if len(w.arrays) == maxArrays {
		panic("nest: too many arrays")
	}
	a := &array{number: len(w.arrays), element: e, extents: make([]form, rank)}
	a.layout = pick(w, variableLength, variableLength, variableLength, flat, flatLong, fixedRows)
	if w.exotic && w.chance(20) {
		a.layout = pick(w, records, inMemory)
	}
	w.arrays = append(w.arrays, a)
	return a
}

// at spells a cell, and makes the array large enough to have it.
func (a *array) at(subscripts ...index) string {
	text := ""
	for d, x := range subscripts {
		a.extents[d] = a.extents[d].cover(x.high.plus(1))
		switch {
		case a.layout == variableLength || a.layout == fixedRows || a.layout == records:
			text += "[" + x.text + "]"
		case d > 0:
			text = fmt.Sprintf("%s * %s + %s", index{text: text}.grouped(), a.extentName(d), x.grouped())
		case a.layout == flatLong:
			text = "(long)" + x.grouped()
		default:
			text = x.text
		}
	}
	switch a.layout {
	case flat, flatLong:
		return a.name() + "[" + text + "]"
	case inMemory:
		return fmt.Sprintf("((%s *)sizes->arrays[%d])[%s]", a.element.name, a.number, text)
	case records:
		return a.name() + text + ".value"
	default:
		return a.name() + text
	}
}

// extentName stands for an extent in the text until all accesses are known.
func (a *array) extentName(d int) string { return fmt.Sprintf("<%s%d>", a.name(), d) }

// extent is the length of a dimension, where no size exceeds those of largest.
func (a *array) extent(d int, largest sizes) form {
	if a.layout == fixedRows && d > 0 {
		return constant(max(a.extents[d].at(largest), 1))
	}
	return a.extents[d]
}

func (a *array) declaration() string {
	var rows strings.Builder
	for d := 1; d < len(a.extents); d++ {
		rows.WriteString("[" + a.extentName(d) + "]")
	}
	cell := a.element.name
	switch a.layout {
	case inMemory:
		return ""
	case records:
		cell = fmt.Sprintf("struct { %s other, value; }", cell)
	case flat, flatLong:
		rows.Reset()
	default:
	}
	return fmt.Sprintf("  %s (*%s)%s = p%d;\n", cell, a.name(), &rows, a.number)
}

func (a *array) bytes(s, largest sizes) int {
	bytes := a.element.bytes
	if a.layout == records {
		bytes *= 2
	}
	for d := range a.extents {
		bytes *= a.extent(d, largest).at(s)
	}
	return bytes
}
