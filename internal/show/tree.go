package show

import (
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/jscop/isltree"
)

// A node is one of a schedule tree, as the page shows it.
type node struct {
	Kind     string
	Lines    []string
	Children []*node
}

func scheduleTree(sv *isl.Solver, scop *jscop.Scop) (*node, error) {
	tree, err := isltree.Of(sv, scop)
	if err != nil {
		return nil, err
	}
	root := &node{Kind: "domain", Children: children(sv, tree.Child, tree.Domain)}
	for _, s := range tree.Domain.Sets() {
		root.Lines = append(root.Lines, inside(s.String()))
	}
	return root, nil
}

// inside returns a set or map without its parameters and braces.
func inside(text string) string {
	_, text, _ = strings.Cut(text, "{")
	return strings.Trim(text, " }")
}

func children(sv *isl.Solver, n schedule.Node, domain isl.UnionSet) []*node {
	switch n := n.(type) {
	case *schedule.Context:
		return children(sv, n.Child, domain)
	case *schedule.Band:
		band := &node{Kind: "band", Children: children(sv, n.Child, domain)}
		for _, m := range n.Members {
			band.Lines = append(band.Lines, inside(sv.GistDomain(m.Value, domain).String()))
		}
		return []*node{band}
	case *schedule.Sequence:
		sequence := &node{Kind: "sequence"}
		for _, f := range n.Children {
			sequence.Children = append(sequence.Children, children(sv, f, domain)...)
		}
		return []*node{sequence}
	case *schedule.Filter:
		return []*node{{Kind: "filter", Lines: []string{inside(sv.Gist(n.Instances, domain).String())}, Children: children(sv, n.Child, domain)}}
	}
	return nil
}
