package ir

import (
	"fmt"
	"slices"
	"strconv"
	"sync"
)

// Metadata is an operand of a metadata node: a [*Node], [MetaString], [MetaValue] or [MetaText].
type Metadata interface{ isMetadata() }

// MetaString is a string, without its quotes and escapes.
type MetaString string

// MetaValue is a value used as metadata.
type MetaValue struct{ Value Value }

// MetaText is any other operand as it is spelled: null, a number, DW_TAG_member, !DIExpression().
type MetaText string

// argList is !DIArgList(...), whose operands may be local values.
type argList struct{ args []Metadata }

func (MetaString) isMetadata() {}
func (MetaValue) isMetadata()  {}
func (MetaText) isMetadata()   {}
func (*argList) isMetadata()   {}
func (*Node) isMetadata()      {}

func mapValues(md Metadata, image func(Value) Value) Metadata {
	switch md := md.(type) {
	case MetaValue:
		return MetaValue{image(md.Value)}
	case *argList:
		list := &argList{}
		for _, arg := range md.args {
			list.args = append(list.args, mapValues(arg, image))
		}
		return list
	}
	return md
}

// Node is a metadata node: a tuple, or a specialized node such as !DILocation. Nodes of the input
// are parsed when first looked into. A nil *Node is an empty one.
type Node struct {
	module *Module // nil for a new node
	number int
	once   sync.Once

	kind     string
	distinct bool
	fields   []string // of a specialized node, one for each operand
	operands []Metadata
}

// Tuple returns the new node !{operands...}.
func Tuple(operands ...Metadata) *Node { return &Node{operands: operands} }

// Distinct returns the new node distinct !{operands...}. Without operands it is an access group.
func Distinct(operands ...Metadata) *Node { return &Node{distinct: true, operands: operands} }

// SelfNode returns a new distinct tuple whose first operand is itself: the form of a loop's
// !llvm.loop, of an alias scope (with its domain as operand) and of an alias domain.
func SelfNode(operands ...Metadata) *Node {
	n := Distinct()
	n.operands = append([]Metadata{n}, operands...)
	return n
}

// Property returns a loop property, such as !{!"llvm.loop.unroll.count", i32 4}.
func Property(name string, values ...Value) *Node {
	operands := []Metadata{MetaString(name)}
	for _, v := range values {
		operands = append(operands, MetaValue{v})
	}
	return Tuple(operands...)
}

// Location returns a new source location within a subprogram or block.
func Location(line, column int, scope *Node) *Node {
	return &Node{
		kind: "DILocation", fields: []string{"line", "column", "scope"},
		operands: []Metadata{MetaText(strconv.Itoa(line)), MetaText(strconv.Itoa(column)), scope},
	}
}

func (n *Node) loaded() *Node {
	if n == nil {
		return &Node{}
	}
	if n.module != nil {
		n.once.Do(func() { n.module.loadNode(n) })
	}
	return n
}

// Kind returns the name of a specialized node, such as "DILocation", and "" for a tuple.
func (n *Node) Kind() string { return n.loaded().kind }

// Operands returns the operands, which must not be modified.
func (n *Node) Operands() []Metadata { return n.loaded().operands }

// Field returns the named operand of a specialized node if it has the type T.
func (n *Node) Field[T Metadata](name string) T {
	var field T
	if i := slices.Index(n.loaded().fields, name); i >= 0 {
		field, _ = n.operands[i].(T)
	}
	return field
}

// WithField returns a new specialized node like n in which the named operand is md.
func (n *Node) WithField(name string, md Metadata) *Node {
	n = n.loaded()
	c := &Node{kind: n.kind, distinct: n.distinct, fields: slices.Clone(n.fields), operands: slices.Clone(n.operands)}
	if i := slices.Index(c.fields, name); i >= 0 {
		c.operands[i] = md
	} else {
		c.fields, c.operands = append(c.fields, name), append(c.operands, md)
	}
	return c
}

// AsDistinct returns a new distinct node with n's operands.
func (n *Node) AsDistinct() *Node {
	n = n.loaded()
	return &Node{kind: n.kind, distinct: true, fields: n.fields, operands: n.operands}
}

// Tag returns the string that a tuple starts with: the name of a loop property or of a TBAA type.
func (n *Node) Tag() string {
	if operands := n.Operands(); len(operands) > 0 {
		tag, _ := operands[0].(MetaString)
		return string(tag)
	}
	return ""
}

// Property returns the operand of a loop's node that has the given tag, or nil.
func (n *Node) Property(name string) *Node {
	for _, operand := range n.Operands() {
		if p, ok := operand.(*Node); ok && p.Tag() == name {
			return p
		}
	}
	return nil
}

// Int returns operand i of a tuple if it is an integer constant.
func (n *Node) Int(i int) (int64, bool) {
	if operands := n.Operands(); i < len(operands) {
		if v, ok := operands[i].(MetaValue); ok {
			return IntValue(v.Value)
		}
	}
	return 0, false
}

// Position is a place in a source file.
type Position struct {
	File         string
	Line, Column int
}

func (p Position) String() string {
	if p.Column == 0 {
		return fmt.Sprintf("%s:%d", p.File, p.Line)
	}
	return fmt.Sprintf("%s:%d:%d", p.File, p.Line, p.Column)
}

// Position returns the place that a location, subprogram or variable names.
func (n *Node) Position() Position {
	line, _ := strconv.Atoi(string(n.Field[MetaText]("line")))
	column, _ := strconv.Atoi(string(n.Field[MetaText]("column")))
	file := n.Field[*Node]("file")
	if file == nil {
		file = n.Field[*Node]("scope").Field[*Node]("file")
	}
	return Position{string(file.Field[MetaString]("filename")), line, column}
}

// SourceNames returns the names of the source variables that the function's debug records give to
// its values. A value that several variables hold gets the first.
func (f *Function) SourceNames() map[Value]string {
	names := map[Value]string{}
	for in := range f.Instrs() {
		for _, record := range in.Debug {
			if len(record.Args) < 3 || record.Args[2] != MetaText("!DIExpression()") {
				continue
			}
			v, isValue := record.Args[0].(MetaValue)
			variable, _ := record.Args[1].(*Node)
			if _, isConst := v.Value.(Const); isValue && !isConst && names[v.Value] == "" {
				names[v.Value] = string(variable.Field[MetaString]("name"))
			}
		}
	}
	return names
}
