package jscop

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"os"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/internal/suggest"
	"github.com/jscop/jscop/isl"
)

// Version is the version of the format, which a file gives under the key "jscop".
const Version = 1

// reader goes on after a fault, so that one run reports them all.
type reader struct {
	*File
	faults     []*Diagnostic
	ours       bool     // the file has our version key, so what it leaves out means something
	partial    bool     // statements may be missing, so that names in marks cannot be checked
	params     []string // those of the context, which other strings need not declare
	lateParams []string // those that only other strings declare
}

// ReadFile is Parse for the file at path.
func ReadFile(path string) (*File, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	return Parse(path, data)
}

// Parse reads a JSCoP file, ours or Polly's; name is what messages call it. The error joins a
// [*Diagnostic] for each fault. Parse checks the form of the file, not whether it is legal.
func Parse(name string, data []byte) (*File, error) {
	r, err := read(name, data, (*reader).scop)
	if err != nil {
		return nil, err
	}
	r.Scop.alignParams(slices.Concat(r.params, r.lateParams))
	return r.File, nil
}

// ParseTarget reads a file that holds only what a JSCoP file has under "target".
func ParseTarget(name string, data []byte) (Target, error) {
	r, err := read(name, data, (*reader).target)
	return r.Scop.Target, err
}

// read hands the JSON value in a file to a method, and joins the faults that it finds.
func read(name string, data []byte, method func(*reader, node)) (*reader, error) {
	r := &reader{File: &File{Name: name, Scop: &Scop{}, source: plaintext.Decode(data), lines: []int{0}, offsets: map[Part]int{}}}
	for i, c := range r.source {
		if c == '\n' || c == '\r' && !bytes.HasPrefix(r.source[i:], []byte("\r\n")) {
			r.lines = append(r.lines, i+1)
		}
	}
	root, fault := parseDocument(r.source)
	if fault != nil {
		return r, r.atOffset(fault.offset, Part{}, fault)
	}
	method(r, root)
	sortDiagnostics(r.faults)
	sortDiagnostics(r.Warnings)
	faults := make([]error, len(r.faults))
	for i, d := range r.faults {
		faults[i] = d
	}
	return r, errors.Join(faults...)
}

func (r *reader) scop(root node) {
	var top Part
	s, keys := r.Scop, object[scopKeys](r, root, top)
	if r.ours = !keys.Version.absent(); r.ours {
		if version := r.count(keys.Version, top, math.MaxInt32); version > Version {
			r.faults = nil
			r.fail(keys.Version, top, "the file has format version %d, and this jscop reads up to version %d", version, Version)
			return
		}
	}
	s.Name, s.Function = r.text(keys.Name, top), r.text(keys.Function, top)
	s.Location, s.Fingerprint = r.text(keys.Location, top), r.text(keys.Fingerprint, top)
	if s.Extra = extraOf(keys.Other); !keys.Schema.absent() {
		s.Extra = extraOf(withMember(keys.Other, keys.Schema))
	}
	s.Context = r.parameterSet(keys.Context, top)
	r.params, r.lateParams = r.lateParams, nil
	switch keys.Generate.kind {
	case 0, 't':
		s.Generate = isl.NewSet(isl.ParamSpace())
	case 'f':
		s.Generate = isl.EmptySet(isl.ParamSpace())
	default:
		s.Generate = r.parameterSet(keys.Generate, top)
	}
	r.target(keys.Target)
	for _, n := range r.list(keys.Assumptions, top) {
		part := Part{Key: "assumptions"}
		a := object[assumptionKeys](r, n, part)
		s.Assumptions = append(s.Assumptions, Assumption{
			Kind: r.text(a.Kind, part), Text: r.text(a.Text, part), Location: r.text(a.Location, part), Holds: r.parameterSet(a.Holds, part),
		})
	}
	for _, n := range r.list(keys.Inputs, top) {
		part := Part{Key: "inputs"}
		input := object[inputKeys](r, n, part)
		s.Inputs = append(s.Inputs, Input{r.text(input.Name, part), r.elementType(input.Type, part)})
	}
	for i, n := range r.list(keys.Arrays, top) {
		r.array(n, i)
	}
	r.statements(r.list(keys.Statements, top))
	r.partial = len(r.faults) > 0
	for i, n := range r.list(keys.Marks, top) {
		s.Marks = append(s.Marks, r.mark(n, Part{Mark: i + 1}))
	}
	s.Dead = r.instances(keys.Dead, top)
}

func withMember(members map[string]node, n node) map[string]node {
	if members == nil {
		members = map[string]node{}
	}
	members[n.key] = n
	return members
}

func (r *reader) parameterSet(n node, part Part) isl.Set {
	set, ok := notation(r, n, part, isl.Notation.ParseSet)
	if ok && !set.Space().IsParams() {
		r.fail(n, part, `expected a set of parameters such as "[n] -> { : n > 0 }", found a set of %v`, set.Space().Out())
	}
	return set
}

func (r *reader) target(n node) {
	if n.absent() {
		return
	}
	part := Part{Key: "target"}
	keys, generic := object[targetKeys](r, n, part), Target{}.OrGeneric()
	number := func(n node, otherwise, most int) int { return cmp.Or(r.count(n, part, most), otherwise) }
	r.Scop.Target = Target{
		Name:            r.text(keys.Name, part),
		VectorBits:      number(keys.VectorBits, generic.VectorBits, 1<<12),
		VectorRegisters: number(keys.VectorRegisters, generic.VectorRegisters, 1<<8),
		Masks:           cmp.Or(choice(r, keys.Masks, part, NoMasks, WordMasks, FullMasks), NoMasks),
		FusedMultiply:   r.flag(keys.FusedMultiply, part),
		L1:              number(keys.L1, generic.L1, math.MaxInt32),
		L2:              number(keys.L2, generic.L2, math.MaxInt32),
		L3:              number(keys.L3, generic.L3, math.MaxInt32),
	}
}

// label is what messages call an entry of a list: its name, or else its position.
func label(n node, index int) string {
	for _, member := range n.children {
		if member.key == "name" && member.kind == '"' && member.text() != "" {
			return member.text()
		}
	}
	return strconv.Itoa(index)
}

func (r *reader) array(n node, index int) {
	part := Part{Array: label(n, index)}
	_, repeated := r.offsets[part]
	keys := object[arrayKeys](r, n, part)
	a := &Array{Name: r.text(keys.Name, part), Type: r.elementType(keys.Type, part), Extra: extraOf(keys.Other)}
	if repeated {
		r.fail(n, part, "an earlier array has the same name")
	}
	for _, size := range r.list(keys.Sizes, part) {
		a.Sizes = append(a.Sizes, r.size(size, part.at(keys.Sizes)))
	}
	a.Storage = cmp.Or(
		choice(r, keys.Storage, part, Memory, Local, Result, Effect), choice(r, keys.Allocation, part, Stack, Heap), a.impliedStorage())
	r.Scop.Arrays = append(r.Scop.Arrays, a)
}

// impliedStorage follows Polly, where only an array that an edit added has an outermost size.
func (a *Array) impliedStorage() Storage {
	if len(a.Sizes) > 0 && a.Sizes[0].Opaque == "" {
		return Stack
	}
	return Memory
}

var llvmType = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(i[1-9][0-9]*|void|ptr( addrspace\([0-9]+\))?|[%<{\[].*|.+\*)$`)
})

func (r *reader) elementType(n node, part Part) Type {
	t := Type(r.text(n, part))
	if n.kind == '"' && t.Bits() == 0 && !llvmType().MatchString(string(t)) {
		r.fail(n, part, `unknown type %.40q%s; types are LLVM's, such as "double" and "i32"`,
			t, suggest.Hint(string(t), []string{"double", "float", "half", "ptr"}))
	}
	return t
}

func (r *reader) size(n node, part Part) Size {
	if n.kind == '0' {
		n = node{kind: '"', offset: n.offset, raw: stringNode(strconv.Itoa(r.count(n, part, math.MaxInt>>10))).raw}
	}
	if text := r.text(n, part); strings.TrimSpace(text) == "*" {
		return Size{Opaque: "*"}
	} else if _, err := (isl.Notation{Params: r.params}).ParseAff(text); err != nil && strings.ContainsAny(text, "%@") {
		return Size{Opaque: text}
	} else if n.kind != '"' {
		return Size{}
	}
	extent, ok := notation(r, n, part, func(in isl.Notation, text string) (isl.Aff, error) { return in.ParseAff(text) })
	if ok && extent.IsConstant() && extent.Constant().Sign() <= 0 {
		r.fail(n, part, "a size must be positive, not %v", extent)
	}
	return Size{Extent: extent}
}

// maxWidth bounds the width of a mark, and with it the size of the generated code.
const maxWidth = 1024

func (r *reader) mark(n node, part Part) Mark {
	keys, faults := object[markKeys](r, n, part), len(r.faults)
	m := Mark{
		Kind:      choice(r, keys.Kind, part, Parallel, Vector, Unroll, Isolate, Separate, Atomic, Pack),
		Loop:      r.text(keys.Loop, part),
		Width:     r.count(keys.Width, part, maxWidth),
		Value:     r.text(keys.Value, part),
		Instances: r.instances(keys.Instances, part),
	}
	m.Set, _ = notation(r, keys.Set, part, isl.Notation.ParseSet)
	m.Layout, _ = notation(r, keys.Layout, part, isl.Notation.ParseMap)
	if m.Kind == "" {
		return m
	}
	for _, rule := range []struct {
		key             string
		value           node
		needed, allowed bool
	}{
		{"loop", keys.Loop, m.Kind != Pack, true},
		{"instances", keys.Instances, m.Kind == Pack, true},
		{"width", keys.Width, m.Kind == Vector, m.Kind == Unroll},
		{"set", keys.Set, m.Kind == Isolate, false},
		{"value", keys.Value, m.Kind == Pack, false},
		{"layout", keys.Layout, m.Kind == Pack, false},
	} {
		if rule.needed && rule.value.absent() {
			r.fail(n, part, "the key %q is missing, which a mark of kind %q needs", rule.key, m.Kind)
		} else if !rule.needed && !rule.allowed && !rule.value.absent() {
			r.fail(rule.value, part, "a mark of kind %q has no use for this key", m.Kind)
		}
	}
	if m.Kind == Vector && m.Width == 0 && !keys.Width.absent() && len(r.faults) == faults {
		r.fail(keys.Width, part, "a vector needs at least one lane")
	}
	if keys.Instances.absent() && m.Loop != "" && !r.partial {
		if m.Instances = r.Scop.InstancesIn(m.Loop); m.Instances.IsPlainEmpty() {
			r.fail(keys.Loop, part, "no schedule has a loop named %q", m.Loop)
		}
	}
	return m
}

// InstancesIn returns all instances of the statements that have the named loop.
func (s *Scop) InstancesIn(loop string) isl.UnionSet {
	var sets []isl.Set
	for _, t := range s.Statements {
		if t.Loop(loop) >= 0 {
			sets = append(sets, isl.NewSet(t.Domain.Space()))
		}
	}
	return isl.UnionOfSets(sets...)
}

func (r *reader) instances(n node, part Part) isl.UnionSet {
	instances, _ := notation(r, n, part, isl.Notation.ParseUnionSet)
	if r.partial {
		return instances
	}
	for _, set := range instances.Sets() {
		tuple := set.Space().Out()
		if t := r.Scop.Statement(tuple.Name()); t == nil {
			r.fail(n, part, "there is no statement %q", tuple.Name())
		} else if !t.Domain.Space().Out().Equal(tuple) {
			r.fail(n, part, "expected instances such as %v, found %v", t.Domain.Space().Out(), tuple)
		}
	}
	return instances
}

// alignParams gives every set and map of s the same list of parameters.
func (s *Scop) alignParams(params []string) {
	s.EachRelation(
		func(set isl.Set) isl.Set { return set.WithParams(params) },
		func(m isl.Map) isl.Map { return m.WithParams(params) })
}

// EachRelation replaces every set and map in s, which it changes, by what the functions make of it.
func (s *Scop) EachRelation(onSet func(isl.Set) isl.Set, onMap func(isl.Map) isl.Map) {
	sets, maps, unions := []*isl.Set{&s.Context, &s.Generate}, []*isl.Map{}, []*isl.UnionSet{&s.Dead}
	for i := range s.Assumptions {
		sets = append(sets, &s.Assumptions[i].Holds)
	}
	for _, t := range s.Statements {
		sets, maps = append(sets, &t.Domain), append(maps, &t.Schedule, &t.OriginalSchedule)
		for i := range t.Accesses {
			maps = append(maps, &t.Accesses[i].Relation, &t.Accesses[i].Original)
		}
	}
	for i := range s.Marks {
		m := &s.Marks[i]
		sets, maps, unions = append(sets, &m.Set), append(maps, &m.Layout), append(unions, &m.Instances)
	}
	for _, set := range sets {
		if !set.IsZero() {
			*set = onSet(*set)
		}
	}
	for _, m := range maps {
		if !m.IsZero() {
			*m = onMap(*m)
		}
	}
	for _, u := range unions {
		members := u.Sets()
		for i := range members {
			members[i] = onSet(members[i])
		}
		*u = isl.UnionOfSets(members...)
	}
}

func plural(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
