package jscop

import (
	"cmp"
	"maps"
	"slices"

	"github.com/jscop/jscop/isl"
)

// Marshal returns the canonical text of a JSCoP file. Every string lists all parameters in the
// order of the context, as Polly needs. A Scop that Polly's keys describe in full gets no others.
func Marshal(s *Scop) []byte {
	s = s.Clone()
	params := s.Context.Space().Params()
	s.alignParams(params)
	w := writer{params: params, ours: !s.isPollys()}
	root := node{kind: '{'}
	if w.ours {
		root.set("jscop", literalNode(Version))
	}
	root.setText("name", s.Name)
	root.setText("function", s.Function)
	root.setText("location", s.Location)
	root.setText("fingerprint", s.Fingerprint)
	if s.Target.VectorBits != 0 {
		root.set("target", targetNode(s.Target))
	}
	root.setText("context", s.Context.String())
	switch {
	case s.Generate.IsZero() || s.Generate.IsPlainUniverse():
		if w.ours {
			root.set("generate", literalNode(true))
		}
	case s.Generate.IsPlainEmpty():
		root.set("generate", literalNode(false))
	default:
		root.setText("generate", s.Generate.String())
	}
	root.setList("assumptions", listNode(s.Assumptions, assumptionNode))
	root.setList("inputs", listNode(s.Inputs, inputNode))
	root.setList("arrays", listNode(slices.DeleteFunc(s.Arrays, (*Array).isUnlisted), arrayNode))
	root.set("statements", listNode(s.Statements, w.statementNode))
	root.setList("marks", listNode(s.Marks, markNode))
	if !s.Dead.IsPlainEmpty() {
		root.setText("dead", s.Dead.String())
	}
	root.setExtra(s.Extra)
	return append(root.appendTo(nil, ""), '\n')
}

// isUnlisted reports whether the array is known only from the accesses of a foreign file.
func (a *Array) isUnlisted() bool { return a.Type == "" && a.Storage == Memory }

// isPollys reports whether reading s without our version key would give it back.
func (s *Scop) isPollys() bool {
	return s.Fingerprint == "" && !slices.ContainsFunc(s.Statements, func(t *Statement) bool {
		return !isUnedited(t.Schedule, t.OriginalSchedule) || slices.ContainsFunc(t.Accesses, func(a Access) bool {
			return a.Kind == MustWrite || !isUnedited(a.Relation, a.Original)
		})
	})
}

func isUnedited(current, original isl.Map) bool {
	return !original.IsZero() && current.Space().Equal(original.Space()) && current.PlainEqual(original)
}

type writer struct {
	params []string
	ours   bool
}

func (n *node) setExtra(extra Extra) {
	for _, key := range slices.Sorted(maps.Keys(extra)) {
		value, err := parseDocument(extra[key])
		if err != nil {
			value = stringNode(string(extra[key]))
		}
		n.set(key, value)
	}
}

func targetNode(t Target) node {
	n := node{kind: '{'}
	n.setText("name", t.Name)
	n.set("vector_bits", literalNode(t.VectorBits))
	n.set("vector_registers", literalNode(t.VectorRegisters))
	n.setText("masks", string(t.Masks))
	n.set("fma", literalNode(t.FusedMultiply))
	n.set("l1", literalNode(t.L1))
	n.set("l2", literalNode(t.L2))
	n.set("l3", literalNode(t.L3))
	return n
}

func assumptionNode(a Assumption) node {
	n := node{kind: '{'}
	n.set("kind", stringNode(a.Kind))
	n.setText("text", a.Text)
	n.setText("location", a.Location)
	if !a.Holds.IsZero() {
		n.setText("holds", a.Holds.String())
	}
	return n
}

func inputNode(input Input) node {
	n := node{kind: '{'}
	n.set("name", stringNode(input.Name))
	n.set("type", stringNode(string(input.Type)))
	return n
}

// String returns the size as a file has it.
func (s Size) String() string {
	if s.Opaque != "" {
		return s.Opaque
	}
	return s.Extent.String()
}

func arrayNode(a *Array) node {
	n := node{kind: '{'}
	n.set("name", stringNode(a.Name))
	n.set("sizes", listNode(a.Sizes, func(s Size) node { return stringNode(s.String()) }))
	n.set("type", stringNode(string(cmp.Or(a.Type, "void"))))
	switch {
	case a.Storage == a.impliedStorage():
	case a.Storage.Added():
		n.setText("allocation", string(a.Storage))
	default:
		n.setText("storage", string(a.Storage))
	}
	n.setExtra(a.Extra)
	return n
}

// ScheduleText returns the schedule in isl's notation, with its loops' names.
func (s *Statement) ScheduleText() string {
	names := make([]string, s.Schedule.OutDims())
	copy(names, s.Loops)
	return s.Schedule.WithIn(s.Domain.Space().Out()).WithOut(isl.NewTuple("", names...)).String()
}

// relationText prints a map from the statement's instances without names for its outputs.
func (s *Statement) relationText(m isl.Map) string {
	return m.WithIn(s.Domain.Space().Out()).WithOut(withoutDimNames(m.Space().Out())).String()
}

func (w writer) statementNode(t *Statement) node {
	n := node{kind: '{'}
	n.set("name", stringNode(t.Name))
	n.setText("location", t.Location)
	n.setText("domain", t.Domain.String())
	schedule := t.ScheduleText()
	n.setText("schedule", schedule)
	loops := make([]string, t.Schedule.OutDims())
	copy(loops, t.Loops)
	if read, err := isl.ParseMap(schedule); err != nil || !slices.Equal(loopNames(read), loops) {
		n.set("loops", listNode(loops, stringNode))
	}
	if w.ours && !t.OriginalSchedule.IsZero() {
		n.setText("original", t.relationText(t.OriginalSchedule))
	}
	accesses := node{kind: '['}
	for id, a := range t.Accesses {
		accesses.children = append(accesses.children, w.accessNode(t, id, a))
	}
	n.set("accesses", accesses)
	if t.Body != nil {
		iterators := t.Iterators(w.params)
		n.set("body", listNode(t.Body, func(op *Op) node { return stringNode(op.Format(iterators)) }))
	}
	if t.Reduction != nil {
		reduction := node{kind: '{'}
		reduction.set("operator", stringNode(t.Reduction.Operator))
		reduction.set("read", literalNode(t.Reduction.Read))
		reduction.set("write", literalNode(t.Reduction.Write))
		n.set("reduction", reduction)
	}
	n.setExtra(t.Extra)
	return n
}

func (w writer) accessNode(t *Statement, id int, a Access) node {
	n := node{kind: '{'}
	if w.ours {
		n.set("id", literalNode(id))
	}
	if a.IsWrite() {
		n.setText("kind", string(MustWrite))
	} else {
		n.setText("kind", string(Read))
	}
	if w.ours && a.Kind == MayWrite {
		n.set("may", literalNode(true))
	}
	n.setText("relation", t.relationText(a.Relation))
	if w.ours && !a.Original.IsZero() {
		n.setText("original", t.relationText(a.Original))
	}
	n.setExtra(a.Extra)
	return n
}

func markNode(m Mark) node {
	n := node{kind: '{'}
	n.setText("kind", string(m.Kind))
	n.setText("loop", m.Loop)
	if m.Kind == Vector || m.Kind == Unroll && m.Width != 0 {
		n.set("width", literalNode(m.Width))
	}
	n.setText("value", m.Value)
	n.setText("instances", m.Instances.String())
	if !m.Set.IsZero() {
		n.setText("set", m.Set.String())
	}
	if !m.Layout.IsZero() {
		n.setText("layout", m.Layout.String())
	}
	return n
}
