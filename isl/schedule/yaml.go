package schedule

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/jscop/jscop/isl"
)

// maxDepth bounds how deeply the nodes of a text nest.
const maxDepth = 1000

// Parse reads a tree in isl's YAML, in block or flow style. Errors name the line.
func Parse(text string) (*Tree, error) {
	var document yaml.Node
	if err := yaml.Unmarshal([]byte(text), &document); err != nil {
		return nil, fmt.Errorf("%w (sets and maps must be in double quotes)", err)
	}
	if len(document.Content) == 0 {
		return nil, errors.New("there is no schedule tree")
	}
	var r reader
	root := r.fields(document.Content[0], "domain", "child")
	tree := &Tree{Domain: read(&r, root, "domain", isl.ParseUnionSet)}
	if tree.Child = r.node(root.values["child"], 0); r.err != nil {
		return nil, r.err
	}
	return tree, nil
}

// A reader keeps the first error, and then lets the reading run out.
type reader struct{ err error }

func (r *reader) fail(at *yaml.Node, format string, args ...any) {
	if r.err == nil {
		r.err = fmt.Errorf("line %d: %w", at.Line, fmt.Errorf(format, args...))
	}
}

type mapping struct {
	node   *yaml.Node
	values map[string]*yaml.Node
}

// fields returns the values of a mapping that may have the given keys.
func (r *reader) fields(n *yaml.Node, keys ...string) mapping {
	m := mapping{n, map[string]*yaml.Node{}}
	if n.Kind != yaml.MappingNode {
		r.fail(n, "expected a node with the key %q", keys[0])
		return m
	}
	for pair := range slices.Chunk(n.Content, 2) {
		key := pair[0].Value
		if !slices.Contains(keys, key) {
			r.fail(pair[0], "unexpected key %q in a %s node, which takes %s", key, keys[0], strings.Join(keys, ", "))
		} else if m.values[key] != nil {
			r.fail(pair[0], "the key %q is given twice", key)
		}
		m.values[key] = pair[1]
	}
	return m
}

func read[T any](r *reader, m mapping, key string, parse func(string) (T, error)) (value T) {
	switch n := m.values[key]; {
	case r.err != nil:
	case n == nil:
		r.fail(m.node, "the key %q is missing", key)
	default:
		value = scalar(r, n, key, parse)
	}
	return value
}

func scalar[T any](r *reader, n *yaml.Node, key string, parse func(string) (T, error)) (value T) {
	if n.Kind != yaml.ScalarNode {
		r.fail(n, "%s: expected a single value (sets and maps must be in double quotes)", key)
		return value
	}
	value, err := parse(n.Value)
	if syntax, ok := errors.AsType[*isl.SyntaxError](err); ok {
		r.fail(n, "%s, at character %d: %s", key, syntax.Offset+1, syntax.Message)
	} else if err != nil {
		r.fail(n, "%s: %w", key, err)
	}
	return value
}

func parseFlag(text string) (bool, error) {
	flag, err := strconv.ParseBool(text)
	if err != nil {
		return false, fmt.Errorf("expected 0 or 1, found %q", text)
	}
	return flag, nil
}

var kinds = []string{"schedule", "sequence", "set", "filter", "context", "guard", "mark", "expansion", "extension", "leaf"}

// kindOf returns the key that says what kind of node n is.
func kindOf(n *yaml.Node) string {
	if n.Kind == yaml.ScalarNode && (n.Value == "" || n.Value == "leaf") || n.Kind == yaml.MappingNode && len(n.Content) == 0 {
		return "leaf"
	}
	if n.Kind == yaml.MappingNode {
		for pair := range slices.Chunk(n.Content, 2) {
			if slices.Contains(kinds, pair[0].Value) {
				return pair[0].Value
			}
		}
	}
	return ""
}

func (r *reader) node(n *yaml.Node, depth int) Node {
	if n == nil || r.err != nil {
		return nil
	}
	if depth > maxDepth {
		r.fail(n, "the tree is more than %d nodes deep", maxDepth)
		return nil
	}
	child := func(m mapping) Node { return r.node(m.values["child"], depth+1) }
	switch kind := kindOf(n); kind {
	case "leaf":
	case "schedule":
		m := r.fields(n, kind, "permutable", "coincident", "options", "child")
		band := r.band(m)
		band.Child = child(m)
		return band
	case "sequence", "set":
		sequence := &Sequence{Unordered: kind == "set"}
		for _, element := range r.list(r.fields(n, kind).values[kind], kind) {
			m := r.fields(element, "filter", "child")
			sequence.Children = append(sequence.Children, &Filter{read(r, m, "filter", isl.ParseUnionSet), child(m)})
		}
		return sequence
	case "filter":
		m := r.fields(n, kind, "child")
		return &Filter{read(r, m, kind, isl.ParseUnionSet), child(m)}
	case "context":
		m := r.fields(n, kind, "child")
		return &Context{read(r, m, kind, isl.ParseSet), child(m)}
	case "guard":
		m := r.fields(n, kind, "child")
		return &Guard{read(r, m, kind, isl.ParseSet), child(m)}
	case "mark":
		m := r.fields(n, kind, "child")
		return &Mark{read(r, m, kind, func(name string) (string, error) { return name, nil }), child(m)}
	case "expansion":
		m := r.fields(n, kind, "contraction", "child")
		return &Expansion{read(r, m, "contraction", isl.ParseUnionMap), read(r, m, kind, isl.ParseUnionMap), child(m)}
	case "extension":
		m := r.fields(n, kind, "child")
		return &Extension{read(r, m, kind, isl.ParseUnionMap), child(m)}
	default:
		r.fail(n, "expected a node with one of the keys %s", strings.Join(kinds, ", "))
	}
	return nil
}

func (r *reader) list(n *yaml.Node, key string) []*yaml.Node {
	if n.Kind != yaml.SequenceNode {
		r.fail(n, "%s: expected a list", key)
		return nil
	}
	return n.Content
}

func (r *reader) band(m mapping) *Band {
	band := &Band{}
	for _, value := range read(r, m, "schedule", isl.ParseMultiUnionPwAff) {
		band.Members = append(band.Members, Member{Value: value})
	}
	if m.values["permutable"] != nil {
		band.Permutable = read(r, m, "permutable", parseFlag)
	}
	if m.values["options"] != nil {
		band.Options = read(r, m, "options", isl.ParseUnionSet)
	}
	if n := m.values["coincident"]; n != nil {
		flags := r.list(n, "coincident")
		if len(flags) != len(band.Members) {
			r.fail(n, "coincident: %d values for a band of %d members", len(flags), len(band.Members))
			return band
		}
		for i, flag := range flags {
			band.Members[i].Coincident = scalar(r, flag, "coincident", parseFlag)
		}
	}
	return band
}

// Format returns the tree in the block style of isl's YAML, which Parse and libisl read.
func (t *Tree) Format(sv *isl.Solver) string {
	w := writer{sv: sv}
	w.field("", "domain", t.Domain.String())
	w.child("", t.Child)
	return w.text.String()
}

type writer struct {
	sv   *isl.Solver
	text strings.Builder
}

func (w *writer) field(indent, key, value string) {
	fmt.Fprintf(&w.text, "%s%s: %q\n", indent, key, value)
}

func (w *writer) child(indent string, n Node) {
	if n == nil {
		return
	}
	fmt.Fprintf(&w.text, "%schild:\n", indent)
	indent += "  "
	var below Node
	switch n := n.(type) {
	case *Band:
		w.band(indent, n)
		below = n.Child
	case *Sequence:
		w.sequence(indent, n)
	case *Filter:
		w.field(indent, "filter", n.Instances.String())
		below = n.Child
	case *Context:
		w.field(indent, "context", n.Known.String())
		below = n.Child
	case *Guard:
		w.field(indent, "guard", n.Holds.String())
		below = n.Child
	case *Mark:
		w.field(indent, "mark", n.Name)
		below = n.Child
	case *Expansion:
		w.field(indent, "contraction", n.Contraction.String())
		w.field(indent, "expansion", n.Expansion.String())
		below = n.Child
	case *Extension:
		w.field(indent, "extension", n.Added.String())
		below = n.Child
	}
	w.child(indent, below)
}

func (w *writer) band(indent string, b *Band) {
	values, flags := make([]isl.UnionMap, len(b.Members)), make([]string, len(b.Members))
	for i, member := range b.Members {
		if values[i], flags[i] = member.Value, "0"; member.Coincident {
			flags[i] = "1"
		}
	}
	w.field(indent, "schedule", w.sv.FormatMultiUnionPwAff(values))
	if b.Permutable {
		fmt.Fprintf(&w.text, "%spermutable: 1\n", indent)
	}
	if slices.Contains(flags, "1") {
		fmt.Fprintf(&w.text, "%scoincident: [ %s ]\n", indent, strings.Join(flags, ", "))
	}
	if !b.Options.IsPlainEmpty() {
		w.field(indent, "options", b.Options.String())
	}
}

func (w *writer) sequence(indent string, s *Sequence) {
	key := "sequence:"
	if s.Unordered {
		key = "set:"
	}
	if len(s.Children) == 0 {
		key += " []"
	}
	fmt.Fprintf(&w.text, "%s%s\n", indent, key)
	for _, filter := range s.Children {
		w.field(indent+"- ", "filter", filter.Instances.String())
		w.child(indent+"  ", filter.Child)
	}
}
