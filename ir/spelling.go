package ir

import (
	"slices"
	"strings"
)

// OpNamed returns the operation with the given keyword, or OpUnknown.
func OpNamed(keyword string) Op { return Op(max(slices.Index(opNames, keyword), 0)) }

// FlagsNamed returns the flags among the given keywords.
func FlagsNamed(keywords []string) Flags {
	var flags Flags
	for _, keyword := range keywords {
		if i := slices.Index(flagNames, keyword); i >= 0 {
			flags |= 1 << i
		} else if keyword == "fast" {
			flags |= Fast
		}
	}
	return flags
}

// ScalarNamed returns the type of a number, or the module's byte pointer for "ptr". It is nil for any other text.
func (m *Module) ScalarNamed(text string) *Type {
	if text == "ptr" {
		return m.BytePointer()
	}
	if bits := intWidth(text); bits > 0 {
		return IntType(bits)
	}
	if t := keywordTypes[text]; t != nil && t.IsFloat() {
		return t
	}
	return nil
}

// Literal reads a number, or one of the words true, false, null, undef and poison, as a constant of type t.
func Literal(t *Type, text string) (Const, bool) {
	switch text = strings.TrimSpace(text); text {
	case "":
		return Const{}, false
	case "true", "false":
		return Bool(text == "true"), t == I1
	case "null", "zeroinitializer":
		return Zero(t), true
	case "undef":
		return Undef(t), true
	case "poison":
		return Poison(t), true
	}
	return number(t, text)
}
