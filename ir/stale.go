package ir

// LLVM infers attributes such as nofree and memory(argmem: readwrite) for a function, passes them
// on to its callers, and believes them. Once a function calls the C or OpenMP runtime they are
// false, for it and for all that can reach it. They are cut out of the text, so that a caller
// changes in nothing else and need not be parsed.

import (
	"slices"
	"strings"
)

var (
	staleFunctionAttrs = strings.Fields(`memory readnone readonly writeonly argmemonly inaccessiblememonly
		inaccessiblemem_or_argmemonly nofree nosync norecurse nocallback speculatable`)
	staleParamAttrs = wordSet("nocapture captures nofree writeonly")
)

// staleFunctions returns the functions that have new effects, and their transitive callers.
func (m *Module) staleFunctions() map[*Global]bool {
	var work []*Global
	m.replaced.Range(func(_, value any) bool {
		if f := value.(*Function); f.NewEffects {
			work = append(work, f.Global)
		}
		return true
	})
	if work == nil {
		return nil
	}
	users := map[*Global][]*Global{}
	for _, user := range m.globals {
		if user.Kind == Definition || user.Kind == Variable && strings.Contains(user.Source(), " alias ") {
			for _, used := range m.mentions(user) {
				users[used] = append(users[used], user)
			}
		}
	}
	stale := map[*Global]bool{}
	for len(work) > 0 {
		g := work[len(work)-1]
		if work = work[:len(work)-1]; !stale[g] {
			stale[g], work = true, append(work, users[g]...)
		}
	}
	return stale
}

// mentions returns the globals that a global refers to.
func (m *Module) mentions(g *Global) []*Global {
	var used []*Global
	if f := m.replacement(g); f != nil {
		for in := range f.Instrs() {
			if callee := in.Callee(); callee != nil {
				used = append(used, callee)
			}
		}
	}
	return append(used, m.namedIn(g.Source())...)
}

// namedIn returns the global that each @ in a text names.
func (m *Module) namedIn(text string) (named []*Global) {
	for lex := (lexer{text: text}); ; {
		n := strings.IndexByte(lex.text[lex.at:], '@')
		if n < 0 {
			return named
		}
		lex.at += n
		named = append(named, m.Global(unquote(lex.next().text[1:])))
	}
}

// dropStalePrinted is dropStale for a function that we printed, whose first line is its header.
// The body seldom names a stale function, and a long one is costly to split into tokens.
func (n *numbering) dropStalePrinted(text string, stale map[*Global]bool) string {
	header, body, _ := strings.Cut(text, "\n")
	if slices.ContainsFunc(n.m.namedIn(body), func(g *Global) bool { return stale[g] }) {
		body = n.dropStale(body, stale)
	}
	return n.dropStale(header, stale) + "\n" + body
}

// dropStale edits each header or call in text that names a stale function.
func (n *numbering) dropStale(text string, stale map[*Global]bool) string {
	p := newParser(n.m, text, 0)
	var out strings.Builder
	at := 0
	replace := func(start int, with string) { // the tokens since start, and the space before them
		out.WriteString(text[at:p.tokens[start-1].end()])
		out.WriteString(with)
		at = p.tokens[p.at-1].end()
	}
	p.attempt(func() {
		for !p.done() {
			if t := p.next(); t.kind == tokGlobal && p.sees("(") && stale[n.m.Global(unquote(t.text[1:]))] {
				p.dropStaleParams(replace)
				n.dropStaleAttrs(p, replace)
			}
		}
	})
	return out.String() + text[at:]
}

func (p *parser) dropStaleParams(replace func(start int, with string)) {
	for p.next(); !p.accept(")"); {
		if start := p.at; staleParamAttrs[p.peek().text] {
			p.attr()
			replace(start, "")
		} else {
			p.skip()
		}
	}
}

func (n *numbering) dropStaleAttrs(p *parser, replace func(start int, with string)) {
	for t := p.peek(); !t.newLine && (t.kind == tokHash || t.kind == tokWord) && !headerWords[t.text]; t = p.peek() {
		start := p.at
		if p.attr(); t.kind == tokHash {
			if attrs := n.attrsOf(t); attrs.Has(staleFunctionAttrs...) {
				replace(start, n.group(attrs.Without(staleFunctionAttrs...)))
			}
		} else if slices.Contains(staleFunctionAttrs, t.text) {
			replace(start, "")
		}
	}
}

func (n *numbering) attrsOf(group token) Attrs {
	number, _ := group.number()
	if i := number - n.m.lastGroup - 1; 0 <= i && i < len(n.newGroups) {
		return n.newGroups[i]
	}
	return n.m.group(group)
}
