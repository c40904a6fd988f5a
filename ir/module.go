package ir

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"unsafe"
)

// Module is a file of IR, split into its top-level entities.
type Module struct {
	Name   string // for messages
	Triple string
	// SourceFile is the source_filename, or "".
	SourceFile string
	Layout     *Layout

	text      string
	globals   []*Global      // in the order of the text
	typeTexts map[string]int // offset after "= type", by name
	groups    map[int]int    // offset of an attribute group's "{", by number
	nodeTexts []nodeText     // sorted by number
	lastGroup int

	byName        func() map[string]*Global
	typedPointers func() bool
	addressed     func() map[string]bool

	semanticInterposition func() bool

	typesMu sync.Mutex
	named   map[string]*Type

	literals, exprs sync.Map // text -> *Type, *Expr
	nodes           sync.Map // number -> *Node
	groupAttrs      sync.Map // number -> Attrs
	declared        sync.Map // name -> *Global, for new declarations
	replaced        sync.Map // *Global -> *Function
}

type nodeText struct{ number, offset int }

// Error is a fault in the text of a module.
type Error struct {
	Position Position
	Message  string
}

func (e *Error) Error() string { return fmt.Sprintf("%s: %s", e.Position, e.Message) }

func (m *Module) errorAt(offset int, format string, args ...any) *Error {
	before := m.text[:offset]
	position := Position{m.Name, strings.Count(before, "\n") + 1, offset - strings.LastIndexByte(before, '\n')}
	return &Error{position, fmt.Sprintf(format, args...)}
}

// Parse splits text into top-level entities, without looking into functions. The module keeps
// text, which must not change afterwards. The name is used in errors, which are of type [*Error].
func Parse(name string, text []byte) (*Module, error) {
	m := &Module{
		Name: name, Layout: parseLayout(""),
		text:      strings.TrimPrefix(unsafe.String(unsafe.SliceData(text), len(text)), "\ufeff"),
		typeTexts: map[string]int{}, groups: map[int]int{}, named: map[string]*Type{}, lastGroup: -1,
	}
	m.byName = sync.OnceValue(m.indexGlobals)
	m.typedPointers = sync.OnceValue(m.findPointerStyle)
	m.addressed = sync.OnceValue(m.findBlockAddresses)
	m.semanticInterposition = sync.OnceValue(func() bool { return strings.Contains(m.text, `!"SemanticInterposition", i32 1`) })
	if err := m.split(); err != nil {
		return nil, err
	}
	return m, nil
}

// Functions returns the functions that the module defines, in the order of the text.
func (m *Module) Functions() []*Global {
	return slices.DeleteFunc(slices.Clone(m.globals), func(g *Global) bool { return g.Kind != Definition })
}

// Global returns the input's function, variable or alias of the given name, or nil.
func (m *Module) Global(name string) *Global { return m.byName()[name] }

func (m *Module) indexGlobals() map[string]*Global {
	index := make(map[string]*Global, len(m.globals))
	for _, g := range m.globals {
		index[g.Name] = g
	}
	return index
}

// Replace has f printed in place of the definition that it was parsed from; f must not change
// afterwards. If f fails [Function.Check], the module stays as it was.
func (m *Module) Replace(f *Function) error {
	for _, each := range append([]*Function{f}, f.Helpers...) {
		if err := each.Check(); err != nil {
			return err
		}
	}
	m.replaced.Store(f.Global, f)
	return nil
}

// Declare returns the function of the given name. One that the module lacks gets the type sig and
// is declared in the output if it is used.
func (m *Module) Declare(name string, sig *Type) *Global {
	if g := m.Global(name); g != nil {
		return g
	}
	g, ok := m.declared.Load(name)
	if !ok {
		g, _ = m.declared.LoadOrStore(name, m.newFunction(Declaration, name, sig))
	}
	return g.(*Global)
}

// TypedPointers reports whether the module is in the style of LLVM 14 and older.
func (m *Module) TypedPointers() bool { return m.typedPointers() }

// findPointerStyle goes by the first pointer. Without any, typed pointers suit every version.
func (m *Module) findPointerStyle() bool {
	for lex := (lexer{text: m.text}); ; {
		switch t := lex.next(); t.text {
		case "ptr":
			return false
		case "*", "":
			return true
		}
	}
}

// findBlockAddresses returns the functions that a blockaddress constant refers to.
func (m *Module) findBlockAddresses() map[string]bool {
	names := map[string]bool{}
	for rest, found := m.text, true; found; {
		if _, rest, found = strings.Cut(rest, "blockaddress("); found {
			if t := (&lexer{text: rest}).next(); t.kind == tokGlobal {
				names[unquote(t.text[1:])] = true
			}
		}
	}
	return names
}

// PointerTo returns the type of a pointer to t in the module's style.
func (m *Module) PointerTo(t *Type) *Type { return m.pointerIn(t, 0) }

func (m *Module) pointerIn(t *Type, space int) *Type {
	if m.TypedPointers() {
		return typedPointer(t, space)
	}
	return opaquePointer(space)
}

// BytePointer returns ptr or i8*, in the module's style.
func (m *Module) BytePointer() *Type { return m.PointerTo(I8) }

// StructOf returns the type { fields... }.
func (m *Module) StructOf(fields ...*Type) *Type { return m.structOf(fields, false) }

func (m *Module) structOf(fields []*Type, packed bool) *Type {
	text := "{}"
	if len(fields) > 0 {
		text = "{ " + typeList(fields, false) + " }"
	}
	if packed {
		text = "<" + text + ">"
	}
	return m.literal(text, func() *Type { return &Type{Kind: StructKind, Fields: fields, Packed: packed} })
}

// FuncOf returns the type of a function.
func (m *Module) FuncOf(result *Type, params ...*Type) *Type { return m.funcOf(result, params, false) }

func (m *Module) funcOf(result *Type, params []*Type, variadic bool) *Type {
	return m.literal(result.text+" ("+typeList(params, variadic)+")", func() *Type {
		return &Type{Kind: FuncKind, Elem: result, Fields: params, Variadic: variadic}
	})
}

func (m *Module) literal(text string, build func() *Type) *Type {
	t, ok := m.literals.Load(text)
	if !ok {
		fresh := build()
		fresh.text = text
		t, _ = m.literals.LoadOrStore(text, fresh)
	}
	return t.(*Type)
}

func typeList(types []*Type, variadic bool) string {
	parts := make([]string, len(types), len(types)+1)
	for i, t := range types {
		parts[i] = t.text
	}
	if variadic {
		parts = append(parts, "...")
	}
	return strings.Join(parts, ", ")
}
