package ir

import (
	"fmt"
	"slices"
)

// ParseType reads a type as LLVM spells it. "ptr" gives [Module.BytePointer].
func (m *Module) ParseType(text string) (*Type, error) {
	t := m.BytePointer()
	if text == "ptr" {
		return t, nil
	}
	err := m.parseAll(text, func(p *parser) { t = p.typ() })
	return t, err
}

// ParseConst reads a constant of type t as LLVM spells it.
func (m *Module) ParseConst(t *Type, text string) (Value, error) {
	var v Value
	err := m.parseAll(text, func(p *parser) { v = p.value(t) })
	return v, err
}

func (m *Module) parseAll(text string, parse func(*parser)) error {
	p := newParser(m, text, 0)
	failure := p.attempt(func() {
		if parse(p); !p.done() {
			p.expected("the end")
		}
	})
	if failure != nil {
		return fmt.Errorf("in %q: %s", text, failure.message)
	}
	return nil
}

func (p *parser) seesType() bool {
	t := p.peek()
	return t.kind == tokLocal || nesting(t) > 0 || isTypeWord(t.text) || t.text == "target"
}

func isTypeWord(word string) bool { return keywordTypes[word] != nil || intWidth(word) > 0 }

func (p *parser) typ() *Type {
	depth := p.depth
	defer func() { p.depth = depth }()
	p.descend()
	t := p.baseType()
	for ; ; p.descend() {
		switch {
		case t == Ptr && p.sees("addrspace"):
			t = opaquePointer(p.addrSpace())
		case p.sees("*") || p.sees("addrspace") && p.ahead(4).text == "*":
			t = typedPointer(t, p.addrSpace())
			p.expect("*")
		case p.accept("("):
			params, variadic := p.types(")")
			t = p.m.funcOf(t, params, variadic)
		default:
			return t
		}
	}
}

func (p *parser) types(closer string) (types []*Type, variadic bool) {
	p.list(closer, func() {
		if variadic = p.accept("..."); !variadic {
			types = append(types, p.typ())
		}
	})
	return types, variadic
}

func (p *parser) baseType() *Type {
	if !p.seesType() {
		p.expected("a type")
	}
	start, t := p.at, p.peek()
	switch {
	case t.kind == tokLocal:
		return p.namedType()
	case t.text == "target", t.text == "<" && p.ahead(1).text == "vscale":
		p.accept("target")
		p.skip()
		return p.m.literal(p.since(start), func() *Type { return &Type{} })
	case t.kind == tokWord:
		if known := keywordTypes[p.next().text]; known != nil {
			return known
		}
		return IntType(intWidth(t.text))
	case t.text == "{", t.text == "<" && p.ahead(1).text == "{":
		return p.m.structOf(p.structBody())
	}
	p.next()
	n := p.count()
	p.expect("x")
	elem := p.typ()
	if t.text == "[" {
		p.expect("]")
		return ArrayOf(n, elem)
	}
	const longestVector = 1 << 16
	if !elem.IsScalar() || n == 0 || n > longestVector {
		p.fail("a vector cannot have %d lanes of type %s", n, elem)
	}
	p.expect(">")
	return VectorOf(int(n), elem)
}

func (p *parser) structBody() (fields []*Type, packed bool) {
	packed = p.accept("<")
	p.expect("{")
	fields, _ = p.types("}")
	if packed {
		p.expect(">")
	}
	return fields, packed
}

// namedType reads a type's definition when it is first used, and those of the types that it
// mentions. Typed pointers make these cyclic, so each gets its identity first and its fields later.
func (p *parser) namedType() *Type {
	m, spelling := p.m, p.peek().text
	name := unquote(spelling[1:])
	if _, ok := m.typeTexts[name]; !ok {
		p.expected("a type")
	}
	p.next()
	unread := p.unread
	if unread == nil {
		m.typesMu.Lock()
		defer m.typesMu.Unlock()
		unread = new([]*Type)
		defer m.readTypes(unread)
	}
	if m.named[name] == nil {
		m.named[name] = &Type{text: spelling}
		*unread = append(*unread, m.named[name])
	}
	return m.named[name]
}

func (m *Module) readTypes(unread *[]*Type) {
	pending := map[*Type]bool{}
	for i := 0; i < len(*unread); i++ {
		t := (*unread)[i]
		p := m.parserAt(m.typeTexts[unquote(t.text[1:])])
		p.unread = unread
		pending[t] = p.attempt(func() { t.Fields, t.Packed = p.structBody() }) == nil
	}
	// A named type becomes a struct once its fields are known to have sizes, which keeps out
	// opaque types and types that contain themselves.
	var settle func(t *Type)
	settle = func(t *Type) {
		switch {
		case pending[t]:
			pending[t] = false
			for _, field := range t.Fields {
				settle(field)
			}
			if !slices.ContainsFunc(t.Fields, unsized) {
				t.Kind = StructKind
			}
		case t.Kind == ArrayKind:
			settle(t.Elem)
		case t.Kind == StructKind && !t.isNamed():
			for _, field := range t.Fields {
				settle(field)
			}
		}
	}
	for _, t := range *unread {
		settle(t)
	}
}

func unsized(t *Type) bool { return !t.Sized() }

func (t *Type) isNamed() bool { return t.text[0] == '%' && t.Elem == nil }
