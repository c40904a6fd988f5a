package ir

import (
	"bufio"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
	"unsafe"
)

// WriteTo writes the module: the input, with replaced functions printed anew, and then whatever
// declarations, attribute groups and metadata these need.
func (m *Module) WriteTo(w io.Writer) (int64, error) {
	const bufferSize = 1 << 16
	out := bufio.NewWriterSize(w, bufferSize)
	var total int64
	write := func(s string) {
		n, _ := out.WriteString(s) // the error comes back from Flush
		total += int64(n)
	}
	nums, stale, at := newNumbering(m), m.staleFunctions(), 0
	for _, g := range m.globals {
		var text string
		if f := m.replacement(g); f != nil {
			if text = nums.functionWithHelpers(f); stale[g] {
				text = nums.dropStalePrinted(text, stale)
			}
		} else if stale[g] {
			text = nums.dropStale(g.Source(), stale)
		} else {
			continue
		}
		write(m.text[at:g.start])
		write(text)
		at = g.end
	}
	write(m.text[at:])
	write(nums.additions())
	return total, out.Flush()
}

func (m *Module) replacement(g *Global) *Function {
	f, _ := m.replaced.Load(g)
	replacement, _ := f.(*Function)
	return replacement
}

// String returns what WriteTo writes.
func (m *Module) String() string {
	var text strings.Builder
	text.Grow(len(m.text) + len(m.text)/8)
	_, _ = m.WriteTo(&text) // a strings.Builder does not fail
	return text.String()
}

// Bytes returns what WriteTo writes. It may be the input itself, and must not be modified.
func (m *Module) Bytes() []byte {
	text := m.text
	if slices.ContainsFunc(m.globals, func(g *Global) bool { return m.replacement(g) != nil }) {
		text = m.String()
	}
	return unsafe.Slice(unsafe.StringData(text), len(text))
}

// numbering gives numbers to new attribute groups and metadata nodes, and collects new globals, in
// the order in which they are printed.
type numbering struct {
	m          *Module
	groups     map[string]int // by text, the input's too
	newGroups  []Attrs
	nodes      map[*Node]int
	tuples     map[string]int // new nodes that are not distinct, by text
	nodeTexts  []string
	firstNode  int
	globals    []*Global
	hasGlobals map[*Global]bool
}

func newNumbering(m *Module) *numbering {
	nums := &numbering{m: m, nodes: map[*Node]int{}, tuples: map[string]int{}, hasGlobals: map[*Global]bool{}}
	if m != nil && len(m.nodeTexts) > 0 {
		nums.firstNode = m.nodeTexts[len(m.nodeTexts)-1].number + 1
	}
	return nums
}

// group returns " #N" for the attributes, or nothing if there are none.
func (n *numbering) group(attrs Attrs) string {
	if len(attrs) == 0 || n.m == nil {
		return attrs.String()
	}
	if n.groups == nil {
		n.groups = map[string]int{}
		for number := range n.m.groups {
			text := n.m.group(token{text: "#" + strconv.Itoa(number)}).String()
			if other, ok := n.groups[text]; !ok || number < other {
				n.groups[text] = number
			}
		}
	}
	number, ok := n.groups[attrs.String()]
	if !ok {
		n.newGroups = append(n.newGroups, attrs)
		number = n.m.lastGroup + len(n.newGroups)
		n.groups[attrs.String()] = number
	}
	return " #" + strconv.Itoa(number)
}

func (n *numbering) use(g *Global) string {
	if g.end == 0 && g.Kind != Definition && !n.hasGlobals[g] {
		n.hasGlobals[g], n.globals = true, append(n.globals, g)
	}
	return g.String()
}

func (n *numbering) reference(md Metadata) string {
	switch md := md.(type) {
	case MetaString:
		return "!" + quote(string(md))
	case MetaText:
		return string(md)
	case MetaValue:
		return md.Value.Type().text + " " + md.Value.String()
	case *Node:
		return "!" + strconv.Itoa(n.number(md))
	}
	return "null"
}

func (n *numbering) number(node *Node) int {
	if node.module != nil {
		return node.number
	}
	if number, ok := n.nodes[node]; ok {
		return number
	}
	if node.distinct { // numbered before its operands, which may refer to it
		i := len(n.nodeTexts)
		n.nodes[node], n.nodeTexts = n.firstNode+i, append(n.nodeTexts, "")
		text := "distinct " + n.nodeText(node)
		n.nodeTexts[i] = text
		return n.firstNode + i
	}
	text := n.nodeText(node)
	if _, ok := n.tuples[text]; !ok {
		n.tuples[text], n.nodeTexts = n.firstNode+len(n.nodeTexts), append(n.nodeTexts, text)
	}
	n.nodes[node] = n.tuples[text]
	return n.tuples[text]
}

func (n *numbering) nodeText(node *Node) string {
	parts := make([]string, len(node.operands))
	for i, operand := range node.operands {
		parts[i] = n.reference(operand)
		if s, ok := operand.(MetaString); ok && node.kind != "" {
			parts[i] = quote(string(s))
		}
		if node.kind != "" {
			parts[i] = node.fields[i] + ": " + parts[i]
		}
	}
	if node.kind == "" {
		return "!{" + strings.Join(parts, ", ") + "}"
	}
	return "!" + node.kind + "(" + strings.Join(parts, ", ") + ")"
}

// additions returns the text that goes after the input's.
func (n *numbering) additions() string {
	var out []byte
	for _, g := range n.globals {
		if h := g.Header(); g.Kind == Variable {
			out = fmt.Appendf(out, "%s =%s %s %s\n", g, h.Prefix, h.Type, h.initializer)
		} else {
			out = fmt.Appendf(out, "declare %s %s(%s)%s\n", h.Type.Elem, g, typeList(h.Type.Fields, h.Type.Variadic), h.Attrs)
		}
	}
	for i, attrs := range n.newGroups {
		out = fmt.Appendf(out, "attributes #%d = {%s }\n", n.m.lastGroup+1+i, inGroup(attrs))
	}
	for i, text := range n.nodeTexts {
		out = fmt.Appendf(out, "!%d = %s\n", n.firstNode+i, text)
	}
	if out == nil {
		return ""
	}
	return "\n" + string(out)
}

// inGroup respells the one attribute that looks different inside a group.
func inGroup(attrs Attrs) Attrs {
	if align, ok := attrs.Value("alignstack"); ok {
		return attrs.With("alignstack=" + align)
	}
	return attrs
}
