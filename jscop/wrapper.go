package jscop

import (
	"encoding/json/v2"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// A Wrapper is the rest of a function that is one SCoP with straight-line code around it. It lets
// the whole function be written anew in C. Nothing else reads it, so it is kept among the Scop's
// Extra keys, as "wrapper", and parsed on demand.
//
// A parameter, input or array of the Scop is the argument of the same name, unless an [OpBind]
// gives it another value. An [OpInput] names an argument or, in After, a [Result].
type Wrapper struct {
	Arguments     []Input
	Before, After []*Op // After may use the operations of Before
}

// The operations that only a Wrapper has. It has no OpLoad, OpStore or OpIndex.
const (
	OpBind   Opcode = "bind"   // what the Scop calls Text is Args[0]
	OpGlobal Opcode = "global" // the address of the external variable Text
	OpOffset Opcode = "offset" // the address Args[1] bytes after Args[0]
	OpPeek   Opcode = "peek"   // the value at the address Args[0]
	OpPoke   Opcode = "poke"   // writes Args[0] to the address Args[1]
	OpReturn Opcode = "return" // returns Args[0]
)

const wrapperKey = "wrapper"

type wrapperText struct {
	Arguments []string `json:"arguments"` // each a type and a name
	Before    []string `json:"before,omitempty"`
	After     []string `json:"after,omitempty"`
}

// SetWrapper stores w in the Scop, unless it is nil.
func (s *Scop) SetWrapper(w *Wrapper) {
	if w == nil {
		return
	}
	var text wrapperText
	for _, argument := range w.Arguments {
		text.Arguments = append(text.Arguments, string(argument.Type)+" "+argument.Name)
	}
	for _, op := range w.Before {
		text.Before = append(text.Before, op.Format(nil))
	}
	for _, op := range w.After {
		text.After = append(text.After, op.Format(nil))
	}
	if value, err := json.Marshal(text); err == nil {
		document, _ := parseDocument(value)
		extra := extraOf(map[string]node{wrapperKey: document})
		maps.Insert(extra, maps.All(s.Extra))
		s.Extra = extra
	}
}

// Wrapper returns the Scop's Wrapper, or nil if it has none.
func (s *Scop) Wrapper() (*Wrapper, error) {
	if s.Extra[wrapperKey] == nil {
		return nil, nil
	}
	var text wrapperText
	if err := json.Unmarshal(s.Extra[wrapperKey], &text, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf("%q: %w", wrapperKey, err)
	}
	w := &Wrapper{}
	for _, argument := range text.Arguments {
		words := strings.Fields(argument)
		if len(words) != 2 {
			return nil, fmt.Errorf("%q: expected a type and a name, found %q", wrapperKey, argument)
		}
		w.Arguments = append(w.Arguments, Input{words[1], Type(words[0])})
	}
	parser := opParser{statement: &Statement{}, defined: map[string]*Op{}}
	var ops []*Op
	for _, line := range slices.Concat(text.Before, text.After) {
		op, err := parser.parse(line)
		if err != nil {
			return nil, fmt.Errorf("%q: %q: %w", wrapperKey, line, err)
		}
		ops = append(ops, op)
	}
	w.Before, w.After = ops[:len(text.Before)], ops[len(text.Before):]
	return w, nil
}
