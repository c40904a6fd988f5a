package jscop

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/mitchellh/mapstructure"

	"github.com/jscop/jscop/internal/suggest"
	"github.com/jscop/jscop/isl"
)

// The keys of each kind of object. Those with a field Other are Polly's too, and keep unknown keys.
type (
	scopKeys struct {
		Version     node            `key:"jscop"`
		Schema      node            `key:"$schema"`
		Name        node            `key:"name"`
		Function    node            `key:"function"`
		Location    node            `key:"location"`
		Fingerprint node            `key:"fingerprint"`
		Target      node            `key:"target"`
		Context     node            `key:"context,required"`
		Generate    node            `key:"generate"`
		Assumptions node            `key:"assumptions"`
		Inputs      node            `key:"inputs"`
		Arrays      node            `key:"arrays"`
		Statements  node            `key:"statements,required"`
		Marks       node            `key:"marks"`
		Dead        node            `key:"dead"`
		Other       map[string]node `key:",remain"`
	}
	arrayKeys struct {
		Name       node            `key:"name,required"`
		Sizes      node            `key:"sizes,required"`
		Type       node            `key:"type,required"`
		Allocation node            `key:"allocation"`
		Storage    node            `key:"storage"`
		Other      map[string]node `key:",remain"`
	}
	statementKeys struct {
		Name      node            `key:"name"`
		Location  node            `key:"location"`
		Domain    node            `key:"domain,required"`
		Schedule  node            `key:"schedule,required"`
		Loops     node            `key:"loops"`
		Original  node            `key:"original"`
		Accesses  node            `key:"accesses,required"`
		Body      node            `key:"body"`
		Reduction node            `key:"reduction"`
		Other     map[string]node `key:",remain"`
	}
	accessKeys struct {
		ID       node            `key:"id"`
		Kind     node            `key:"kind,required"`
		May      node            `key:"may"`
		Relation node            `key:"relation,required"`
		Original node            `key:"original"`
		Other    map[string]node `key:",remain"`
	}
	targetKeys struct {
		Name            node `key:"name"`
		VectorBits      node `key:"vector_bits,required"`
		VectorRegisters node `key:"vector_registers"`
		Masks           node `key:"masks"`
		FusedMultiply   node `key:"fma"`
		L1              node `key:"l1"`
		L2              node `key:"l2"`
		L3              node `key:"l3"`
	}
	assumptionKeys struct {
		Kind     node `key:"kind,required"`
		Text     node `key:"text"`
		Location node `key:"location"`
		Holds    node `key:"holds"`
	}
	inputKeys struct {
		Name node `key:"name,required"`
		Type node `key:"type,required"`
	}
	reductionKeys struct {
		Operator node `key:"operator,required"`
		Read     node `key:"read,required"`
		Write    node `key:"write,required"`
	}
	markKeys struct {
		Kind      node `key:"kind,required"`
		Loop      node `key:"loop"`
		Width     node `key:"width"`
		Instances node `key:"instances"`
		Set       node `key:"set"`
		Value     node `key:"value"`
		Layout    node `key:"layout"`
	}
)

// keysOf lists the keys of one of the types above.
func keysOf[Keys any]() (all, required []string, open bool) {
	for field := range reflect.TypeFor[Keys]().Fields() {
		name, option, _ := strings.Cut(field.Tag.Get("key"), ",")
		if open = name == ""; !open {
			all = append(all, name)
		}
		if option == "required" {
			required = append(required, name)
		}
	}
	return all, required, open
}

// object sorts the members of n into Keys, and reports those that are missing or misspelt. If n is
// no object, every key is absent.
func object[Keys any](r *reader, n node, part Part) (keys Keys) {
	if !r.is(n, part, '{') {
		return keys
	}
	known, required, open := keysOf[Keys]()
	members := make(map[string]node, len(n.children))
	var unknown []string
	r.offsets[part] = n.offset
	for _, member := range n.children {
		members[member.key] = member
		if slices.Contains(known, member.key) {
			if member.key != n.key && part.Key == "" {
				r.offsets[part.at(member)] = member.offset
			}
			continue
		}
		unknown = append(unknown, member.key)
		if hint := suggest.Hint(member.key, known); !open {
			r.failAt(member.keyOffset, part, "unknown key %q%s", member.key, hint)
		} else if hint != "" && len(r.Warnings) < maxDiagnostics {
			r.Warnings = append(r.Warnings, r.atOffset(member.keyOffset, part, fmt.Errorf("unknown key %q%s", member.key, hint)))
		}
	}
	for _, key := range required {
		if !members[key].absent() {
			continue
		}
		if near := suggest.Nearest(key, unknown); near != "" {
			r.failAt(members[near].keyOffset, part, "the key %q is missing (is %q meant for it?)", key, near)
		} else {
			r.failAt(n.offset, part, "the key %q is missing", key)
		}
	}
	decoder, err := mapstructure.NewDecoder(&mapstructure.DecoderConfig{
		TagName: "key", Result: &keys, MatchName: func(key, field string) bool { return key == field },
	})
	if err == nil {
		err = decoder.Decode(members)
	}
	if err != nil {
		r.failAt(n.offset, part, "%w", err)
	}
	return keys
}

func extraOf(other map[string]node) Extra {
	if len(other) == 0 {
		return nil
	}
	extra := make(Extra, len(other))
	for key, value := range other {
		value.sortKeys()
		extra[key] = value.appendTo(nil, "")
	}
	return extra
}

// at returns the part that n is a value of.
func (p Part) at(n node) Part {
	if n.key != "" {
		p.Key = n.key
	}
	return p
}

const maxDiagnostics = 100

func (r *reader) failAt(offset int, part Part, format string, args ...any) {
	if len(r.faults) < maxDiagnostics {
		r.faults = append(r.faults, r.atOffset(offset, part, fmt.Errorf(format, args...)))
	}
}

func (r *reader) fail(n node, part Part, format string, args ...any) {
	r.failAt(n.offset, part.at(n), format, args...)
}

var kindNames = map[byte]string{
	'{': "an object", '[': "a list", '"': "a string", '0': "a number", 't': "true or false", 'f': "true or false", 'n': "null",
}

// is reports whether n is there and of the given kind. Another kind is a fault.
func (r *reader) is(n node, part Part, kind byte) bool {
	if found := kindNames[byte(n.kind)]; !n.absent() && found != kindNames[kind] {
		r.fail(n, part, "expected %s, found %s", kindNames[kind], found)
		return false
	}
	return !n.absent()
}

func (r *reader) text(n node, part Part) string {
	if !r.is(n, part, '"') {
		return ""
	}
	return n.text()
}

func (r *reader) flag(n node, part Part) bool { return r.is(n, part, 't') && n.kind == 't' }

func (r *reader) list(n node, part Part) []node {
	if !r.is(n, part, '[') {
		return nil
	}
	return n.children
}

// count reads a whole number up to most, which may be in quotes. An absent one is 0.
func (r *reader) count(n node, part Part, most int) int {
	if n.absent() {
		return 0
	}
	value, err := strconv.ParseFloat(strings.Trim(string(n.raw), `"`), 64)
	if err != nil || value < 0 || value > float64(most) || value != float64(int(value)) {
		r.fail(n, part, "expected a whole number from 0 to %d, found %.40s", most, string(n.raw))
		return 0
	}
	return int(value)
}

func choice[T ~string](r *reader, n node, part Part, choices ...T) T {
	if !r.is(n, part, '"') {
		return ""
	}
	if word := T(n.text()); slices.Contains(choices, word) {
		return word
	}
	words := make([]string, len(choices))
	for i, word := range choices {
		words[i] = string(word)
	}
	r.fail(n, part, "expected one of %s, found %.40q%s", strings.Join(words, ", "), n.text(), suggest.Hint(n.text(), words))
	return ""
}

// listsTooFew reports whether a string starts with a list of parameters that is shorter than the context's.
func (r *reader) listsTooFew(text string) bool {
	list, _, _ := strings.Cut(text, "{")
	names := strings.FieldsFunc(list, func(c rune) bool { return strings.ContainsRune("[], \t->", c) })
	return strings.Contains(list, "->") && len(names) < len(r.params)
}

// notation reads a string in isl's notation, and notes the parameters that it declares.
func notation[T any](r *reader, n node, part Part, parse func(isl.Notation, string) (T, error)) (result T, ok bool) {
	if !r.is(n, part, '"') {
		return result, false
	}
	text := n.text()
	result, err := parse(isl.Notation{Params: r.params}, text)
	if err == nil && r.listsTooFew(text) {
		// A list of parameters may be left out, but one that is there must have those that the string uses.
		_, unlisted := parse(isl.Notation{}, text)
		if fault, failed := errors.AsType[*isl.SyntaxError](unlisted); failed {
			err = isl.NewSyntaxError(text, fault.Offset, "this parameter is not in the list at the start of the string; add it, or leave the list out")
		}
	}
	if fault, failed := errors.AsType[*isl.SyntaxError](err); failed {
		r.failAt(n.offsetWithin(fault.Offset), part.at(n), "%s", fault.Message)
		return result, false
	}
	var declared []string
	switch value := any(result).(type) {
	case interface{ Space() isl.Space }:
		declared = value.Space().Params()
	case interface{ ParamNames() []string }:
		declared = value.ParamNames()
	}
	for _, name := range declared {
		if !slices.Contains(r.params, name) && !slices.Contains(r.lateParams, name) {
			r.lateParams = append(r.lateParams, name)
		}
	}
	return result, true
}
