package ir

import (
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
)

// GlobalKind says what a Global is.
type GlobalKind uint8

// The kinds of global.
const (
	Variable    GlobalKind = iota // or an alias: see Header.Alias
	Declaration                   // of a function
	Definition                    // of a function
)

// Global is a function, variable or alias. As a value it is its address.
type Global struct {
	Name   string // without @, quotes and escapes
	Module *Module
	Kind   GlobalKind

	numbered   bool // spelled @0, not @"0"
	start, end int  // in the module's text; both 0 for a new global
	header     atomic.Pointer[Header]
}

// Header is what a global's text says apart from a body or initializer. It must not be modified.
type Header struct {
	// Prefix holds the words before the type: linkage, visibility, thread_local, "constant",
	// calling convention, and the attributes of a function's result.
	Prefix Attrs
	// Type is a function's type, or that of what a variable holds; Unknown if it is unreadable.
	Type  *Type
	Alias bool  // an alias or ifunc: it may be the same memory as another global
	Align int64 // of a variable; 0 if not stated

	Params      []*Param
	Attrs       Attrs
	Personality string // the exception personality with its type, or ""
	Subprogram  *Node  // !dbg

	pointer     *Type
	beforeAttrs string // unnamed_addr, addrspace(1)
	afterAttrs  string // section, comdat, align, personality, attachments
	initializer string // of a new variable
}

// Header parses the global's header.
func (g *Global) Header() *Header {
	if g.header.Load() == nil {
		g.header.CompareAndSwap(nil, g.parseHeader())
	}
	return g.header.Load()
}

// Type returns the type of the global's address.
func (g *Global) Type() *Type { return g.Header().pointer }

func (g *Global) String() string {
	if g.numbered {
		return "@" + g.Name
	}
	return "@" + quoteName(g.Name)
}

// Source returns the global's text in the input.
func (g *Global) Source() string { return g.Module.text[g.start:g.end] }

// Interposable reports whether the linker may put different code or data in the definition's place.
// A shared library could also do that to a definition that is not dso_local, but LLVM assumes that
// it does not unless the module sets the flag SemanticInterposition.
func (g *Global) Interposable() bool {
	prefix := g.Header().Prefix
	if prefix.Has("weak", "linkonce", "common", "extern_weak") {
		return true
	}
	return !prefix.Has("dso_local", "internal", "private", "hidden", "protected") && g.Module.semanticInterposition()
}

// MayLoop reports, without parsing it, whether a definition has a cycle or calls itself.
func (g *Global) MayLoop() bool {
	_, body, _ := strings.Cut(g.Source(), "(")
	return hasCycle(body) || strings.Contains(body, g.String()+"(")
}

// hasCycle reads only labels and the "label %x" operands under them.
func hasCycle(body string) bool {
	if !strings.Contains(body, "label") {
		return false
	}
	type edge struct {
		from int
		to   string
	}
	edges := make([]edge, 0, 32)
	blocks := make(map[string]int, 8)
	for line := range strings.Lines(body) {
		if line = strings.TrimLeft(line, " \t"); line != "" && line[0] != '%' && line[0] != ';' {
			if t := (&lexer{text: line}).next(); t.kind == tokLabel {
				blocks[t.text] = len(blocks) + 1
			}
		}
		for found := true; found; {
			if _, line, found = strings.Cut(line, "label"); found {
				if t := (&lexer{text: line}).next(); t.kind == tokLocal {
					edges = append(edges, edge{len(blocks), t.text[1:]})
				}
			}
		}
	}
	if !slices.ContainsFunc(edges, func(e edge) bool { return blocks[e.to] <= e.from }) {
		return false
	}
	succs := make([][]int, len(blocks)+2)
	for _, e := range edges {
		if blocks[e.to] == 0 {
			return true // not written as LLVM would: the parser decides
		}
		succs[e.from] = append(succs[e.from], blocks[e.to])
	}
	succs[0] = append(succs[0], 1) // the entry may have a label or not
	rank := make([]int, len(succs))
	for i, v := range reversePostorder(succs, 0) {
		rank[v] = i + 1
	}
	return slices.ContainsFunc(edges, func(e edge) bool { return rank[blocks[e.to]] <= rank[e.from] && rank[e.from] > 0 })
}

func (m *Module) newFunction(kind GlobalKind, name string, sig *Type) *Global {
	h := &Header{Type: sig, Attrs: Attrs{"nounwind"}, pointer: m.PointerTo(sig)}
	for i, t := range sig.Fields {
		h.Params = append(h.Params, &Param{Typ: t, Index: i})
	}
	g := &Global{Name: name, Module: m, Kind: kind}
	g.header.Store(h)
	return g
}

// newSymbol returns a name that no other global has, made from the function's.
func (f *Function) newSymbol(suffix string) string {
	base := strings.TrimPrefix(f.Name, "\x01") + "." + suffix
	name := base
	for n := 1; f.Module.Global(name) != nil || slices.Contains(f.symbols, name); n++ {
		name = fmt.Sprint(base, ".", n)
	}
	f.symbols = append(f.symbols, name)
	return name
}

// NewHelper adds an internal function of type sig, with no blocks yet, to f's helpers. Its name
// is f's with the suffix. It gets f's string attributes, which name the target, and if f has
// debug information, a subprogram of its own.
func (f *Function) NewHelper(suffix string, sig *Type) *Function {
	g := f.Module.newFunction(Definition, f.newSymbol(suffix), sig)
	g.Header().Prefix = Attrs{"internal"}
	if own := f.Header().Subprogram; own != nil {
		g.Header().Subprogram = own.WithField("linkageName", MetaString(g.Name)).
			WithField("retainedNodes", Tuple()).WithField("declaration", MetaText("null"))
	}
	helper := &Function{Global: g, Params: g.Header().Params, Attrs: Attrs{"nounwind"}}
	for _, attr := range f.Attrs {
		if attr[0] == '"' || slices.ContainsFunc(inheritedAttrs, func(p string) bool { return strings.HasPrefix(attr, p) }) {
			helper.Attrs = append(helper.Attrs, attr)
		}
	}
	f.Helpers = append(f.Helpers, helper)
	return helper
}

var inheritedAttrs = []string{"sanitize_", "uwtable", "ssp", "vscale_range", "denormal_", "null_pointer_is_valid", "noredzone"}

// NewVariable returns a new private variable, which is defined in the output if it is used.
func (f *Function) NewVariable(suffix string, initial Const) *Global {
	return f.newData(suffix, Attrs{"private", "global"}, initial.typ, initial.String())
}

// NewString returns a new constant that holds the bytes of s and a final zero.
func (f *Function) NewString(suffix, s string) *Global {
	return f.newData(suffix, Attrs{"private", "unnamed_addr", "constant"}, ArrayOf(int64(len(s)+1), I8), "c"+quote(s+"\x00"))
}

func (f *Function) newData(suffix string, prefix Attrs, t *Type, initializer string) *Global {
	g := &Global{Name: f.newSymbol(suffix), Module: f.Module, Kind: Variable}
	g.header.Store(&Header{Prefix: prefix, Type: t, pointer: f.Module.PointerTo(t), initializer: initializer})
	return g
}
