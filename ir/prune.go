package ir

import "strings"

// Pruned returns the module's input without the functions and variables that root cannot reach.
func (m *Module) Pruned(root *Global) string {
	needed := map[*Global]bool{}
	var visit func(text string)
	visit = func(text string) {
		lex := lexer{text: text}
		for t := lex.skipTo(tokGlobal); t.kind != tokEnd; t = lex.skipTo(tokGlobal) {
			if g := m.Global(unquote(t.text[1:])); g != nil && !needed[g] {
				needed[g] = true
				visit(g.Source())
			}
		}
	}
	visit(root.Source())
	at := 0
	for _, g := range m.globals {
		if g.numbered { // older LLVMs allow no gaps in the numbers
			visit(g.Source())
		}
		visit(m.text[at:g.start])
		at = g.end
	}
	visit(m.text[at:])

	var text strings.Builder
	at = 0
	for _, g := range m.globals {
		if !needed[g] {
			text.WriteString(m.text[at:g.start])
			at = g.end
		}
	}
	return text.String() + m.text[at:]
}
