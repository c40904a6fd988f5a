package ir

import (
	"slices"
	"strings"
)

// Attrs is a list of attributes, each as LLVM spells it: nounwind, align 8, memory(argmem: read),
// "target-cpu"="znver4". Lists are shared, so the methods return new ones.
type Attrs []string

func splitAttr(attr string) (name, value string) {
	if quoted, ok := strings.CutPrefix(attr, `"`); ok {
		name, value, _ = strings.Cut(quoted, `"`)
		return name, strings.Trim(strings.TrimPrefix(value, "="), `"`)
	}
	i := strings.IndexAny(attr, "( =")
	switch {
	case i < 0:
		return attr, ""
	case attr[i] == '(':
		return attr[:i], strings.TrimSuffix(attr[i+1:], ")")
	}
	return attr[:i], attr[i+1:]
}

// Value looks an attribute up by its name, without quotes, and returns its argument, if any.
func (a Attrs) Value(name string) (value string, ok bool) {
	for _, attr := range a {
		if !strings.HasPrefix(strings.TrimPrefix(attr, `"`), name) {
			continue
		}
		if n, v := splitAttr(attr); n == name {
			return v, true
		}
	}
	return "", false
}

// Has reports whether any of the named attributes is present.
func (a Attrs) Has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { _, ok := a.Value(name); return ok })
}

// Without returns the list without the named attributes.
func (a Attrs) Without(names ...string) Attrs {
	return slices.DeleteFunc(slices.Clone(a), func(attr string) bool {
		name, _ := splitAttr(attr)
		return slices.Contains(names, name)
	})
}

// With returns the list with attr, spelled in full, in place of any attribute of the same name.
func (a Attrs) With(attr string) Attrs {
	name, _ := splitAttr(attr)
	return append(a.Without(name), attr)
}

// String spells the attributes, with a space before each.
func (a Attrs) String() string {
	if len(a) == 0 {
		return ""
	}
	return " " + strings.Join(a, " ")
}
