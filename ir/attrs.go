package ir

import (
	"fmt"
	"slices"
	"strconv"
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

// Number returns the argument of an attribute such as align, or 0.
func (a Attrs) Number(name string) int64 {
	value, _ := a.Value(name)
	n, _ := strconv.ParseInt(value, 10, 64)
	return n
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

// RequireVectorWidth tells the back end not to split vectors of up to the given number of bits. A
// function without the attribute has no such limit.
func (f *Function) RequireVectorWidth(bits int) {
	const name = "min-legal-vector-width"
	if f.Attrs.Has(name) && f.Attrs.Number(name) < int64(bits) {
		f.Attrs = f.Attrs.With(fmt.Sprintf(`"%s"="%d"`, name, bits))
	}
}

// ByValue returns the type of the copy that a byval parameter points to, or nil.
func (m *Module) ByValue(param *Param) *Type {
	if text, ok := param.Attrs.Value("byval"); ok {
		if t, err := m.ParseType(text); err == nil && t.Sized() {
			return t
		}
	}
	return nil
}
