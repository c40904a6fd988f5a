// Package dot draws a function's control-flow graph, with its SCoPs, in Graphviz's language.
package dot

import (
	"fmt"
	"strings"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
)

// A Graph is what to draw.
type Graph struct {
	Function   *ir.Function
	Regions    []*extract.Region
	Rejections []extract.Rejection
	// Generated tells new blocks from old ones. It is nil before code generation.
	Generated func(*ir.Block) bool
	NamesOnly bool
}

const (
	scopColor      = "#d9f0d3"
	generatedColor = "#cfe3f7"
	rejectedColor  = "#fbdcd9"
	// maxColumns keeps one long instruction from making the whole picture wide.
	maxColumns = 100
)

// String returns the picture. Each SCoP is a green box, new code is blue,
// and a loop outside the SCoPs has a red note that says why.
func (g Graph) String() string {
	var b strings.Builder
	listing := ir.NewListing(g.Function)
	ids := map[*ir.Block]int{}
	fmt.Fprintf(&b, "digraph %s {\n  label=%[1]s; labelloc=t; fontname=monospace;\n", quote(g.Function.Name))
	b.WriteString("  node [shape=box, style=filled, fillcolor=white, fontname=monospace, fontsize=10];\n  edge [fontsize=10];\n")
	for id, block := range g.Function.Blocks {
		ids[block] = id
		color := ""
		if g.Generated != nil && g.Generated(block) {
			color = ", fillcolor=" + quote(generatedColor)
		}
		fmt.Fprintf(&b, "  b%d [label=%s%s];\n", id, g.label(listing, block), color)
	}
	for id, block := range g.Function.Blocks {
		successors := block.Succs()
		for i, next := range successors {
			label := ""
			if block.Term().Op == ir.OpBr && len(successors) == 2 {
				label = " [label=" + [...]string{"true", "false"}[i] + "]"
			}
			fmt.Fprintf(&b, "  b%d -> b%d%s;\n", id, ids[next], label)
		}
	}
	for i, region := range g.Regions {
		title := strings.TrimSpace("SCoP " + region.Scop.Name + " " + region.Scop.Location)
		fmt.Fprintf(&b, "  subgraph cluster_%d {\n    label=%s; labeljust=l; style=filled; fillcolor=%s;\n   ", i, quote(title), quote(scopColor))
		for _, block := range region.Blocks {
			if id, ok := ids[block]; ok {
				fmt.Fprintf(&b, " b%d;", id)
			}
		}
		b.WriteString("\n  }\n")
	}
	for i, r := range g.Rejections {
		note := lines(strings.TrimSpace("not a SCoP "+r.Location), r.Reason, r.Hint)
		fmt.Fprintf(&b, "  why%d [shape=note, fillcolor=%s, label=%s];\n", i, quote(rejectedColor), note)
		if id, ok := ids[r.Header]; ok {
			fmt.Fprintf(&b, "  b%d [fillcolor=%s];\n  why%d -> b%[1]d [style=dashed, arrowhead=none];\n", id, quote(rejectedColor), i)
		}
	}
	return b.String() + "}\n"
}

func (g Graph) label(listing ir.Listing, block *ir.Block) string {
	if g.NamesOnly {
		return quote(listing.Block(block))
	}
	text := []string{listing.Block(block) + ":"}
	for _, in := range block.Instrs {
		for line := range strings.Lines(listing.Instr(in)) {
			line, _, _ = strings.Cut(strings.TrimSpace(line), ", !")
			if runes := []rune(line); len(runes) > maxColumns {
				line = string(runes[:maxColumns]) + "..."
			}
			text = append(text, "  "+line)
		}
	}
	return lines(text...)
}

// Graphviz reads HTML entities in plain labels too.
var escaper = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`, "&", "&amp;")

func escape(text string) string { return escaper.Replace(strings.ToValidUTF8(text, "?")) }

func quote(text string) string { return `"` + escape(text) + `"` }

// lines makes a label of the texts that are not empty, flush left.
func lines(texts ...string) string {
	var b strings.Builder
	for _, text := range texts {
		if text != "" {
			b.WriteString(escape(text) + `\l`)
		}
	}
	return `"` + b.String() + `"`
}
