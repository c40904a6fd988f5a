package ir

import "strconv"

func (g *Global) parseHeader() *Header {
	m := g.Module
	p := m.parserOf(g.start, g.headerEnd())
	h := &Header{}
	failure := p.attempt(func() {
		if g.Kind == Variable {
			p.variableHeader(h)
		} else {
			p.functionHeader(h)
		}
	})
	if failure != nil {
		return &Header{Type: Unknown, Alias: true, pointer: m.PointerTo(Unknown)}
	}
	return h
}

// headerEnd spares a definition's header the cost of the body, if its first line ends with the brace.
func (g *Global) headerEnd() int {
	var last token
	for lex := (lexer{text: g.Module.text[:g.end], at: g.start}); g.Kind == Definition; {
		t := lex.next()
		if t.kind == tokEnd || t.newLine && last.text == "{" {
			return t.offset
		}
		last = t
	}
	return g.end
}

func (p *parser) variableHeader(h *Header) {
	p.next()
	p.expect("=")
	for kind := ""; kind != "global" && kind != "constant" && !h.Alias; {
		if kind = p.peek().text; kind == "global" || kind == "constant" || kind == "alias" || kind == "ifunc" {
			h.Prefix, h.Alias = append(h.Prefix, p.next().text), kind == "alias" || kind == "ifunc"
		} else {
			h.Prefix = append(h.Prefix, p.attr())
		}
	}
	h.Type = p.typ()
	h.pointer = p.m.pointerIn(h.Type, spaceOf(h.Prefix))
	for p.skipItem(); p.accept(","); p.skipItem() {
		if p.accept("align") {
			h.Align = p.count()
		}
	}
}

func spaceOf(words Attrs) int {
	text, _ := words.Value("addrspace")
	space, _ := strconv.Atoi(text)
	return space
}

var headerWords = wordSet("section partition comdat align gc prefix prologue personality")

// functionHeader stops at the brace that opens the body, and returns the parameters' names.
func (p *parser) functionHeader(h *Header) (names []token) {
	p.next()
	for p.peek().kind == tokMeta {
		p.next()
		p.node()
	}
	h.Prefix = p.attrs(p.seesType)
	result := p.typ()
	p.take(tokGlobal, "the function's name")
	p.expect("(")
	var types []*Type
	variadic := false
	p.list(")", func() {
		if variadic = p.accept("..."); variadic {
			return
		}
		param := &Param{Typ: p.typ(), Attrs: p.attrs(nil), Index: len(types)}
		var name token
		if p.peek().kind == tokLocal {
			name = p.next()
			param.Name = localKey(name.text[1:]).name
		}
		types, h.Params, names = append(types, param.Typ), append(h.Params, param), append(names, name)
	})
	h.Type = p.m.funcOf(result, types, variadic)

	start := p.at
	_ = p.accept("unnamed_addr") || p.accept("local_unnamed_addr")
	h.pointer = p.m.pointerIn(h.Type, p.addrSpace())
	h.beforeAttrs = p.since(start)
	h.Attrs = p.attrs(func() bool { return headerWords[p.peek().text] })
	p.headerTail(h)
	return names
}

func (p *parser) headerTail(h *Header) {
	start := p.at
	for !p.done() && !p.sees("{") {
		switch word := p.next(); {
		case word.text == "personality" || word.text == "prefix" || word.text == "prologue":
			from := p.at
			p.typ()
			if p.peek().kind == tokGlobal {
				p.next() // not looked up, since its header may be this one
			} else {
				for p.peek().kind == tokWord && p.ahead(1).text != "{" {
					p.next()
				}
				p.skip()
			}
			if word.text == "personality" {
				h.Personality = p.since(from)
			}
		case word.text == "!dbg":
			h.Subprogram = p.node()
		case word.kind == tokMeta:
			p.node()
		}
	}
	h.afterAttrs = p.since(start)
}
