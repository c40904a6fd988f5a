package pluto

import (
	"slices"
)

// A group is some statements, in ascending order, and the edges between them.
type group struct {
	statements []*statement
	position   map[*statement]int
	edges      []*edge
}

func newGroup(statements []*statement, edges []*edge) group {
	g := group{statements, make(map[*statement]int, len(statements)), edges}
	for k, t := range statements {
		g.position[t] = k
	}
	return g
}

func (g group) indices() []int {
	indices := make([]int, len(g.statements))
	for k, t := range g.statements {
		indices[k] = t.index
	}
	return indices
}

// components splits a group into strongly connected components, in an order in which they can
// run. Links[c] are the edges between component c and earlier ones.
func (g group) components() (components []group, links [][]*edge) {
	var arcs [][2]int
	for _, e := range g.edges {
		if e.role&Validity != 0 {
			arcs = append(arcs, [2]int{g.position[e.source], g.position[e.sink]})
		}
	}
	return g.divide(arcs)
}

// islands splits a group into the parts that no edge connects.
func (g group) islands() []group {
	var arcs [][2]int
	for _, e := range g.edges {
		from, to := g.position[e.source], g.position[e.sink]
		arcs = append(arcs, [2]int{from, to}, [2]int{to, from})
	}
	islands, _ := g.divide(arcs)
	return islands
}

func (g group) divide(arcs [][2]int) (components []group, links [][]*edge) {
	parts := Components(len(g.statements), arcs)
	if len(parts) == 1 {
		return []group{g}, make([][]*edge, 1)
	}
	home := make([]int, len(g.statements))
	for c, part := range parts {
		statements := make([]*statement, len(part))
		for i, k := range part {
			statements[i], home[k] = g.statements[k], c
		}
		components = append(components, newGroup(statements, nil))
	}
	links = make([][]*edge, len(parts))
	for _, e := range g.edges {
		if from, to := home[g.position[e.source]], home[g.position[e.sink]]; from == to {
			components[to].edges = append(components[to].edges, e)
		} else {
			links[max(from, to)] = append(links[max(from, to)], e)
		}
	}
	return components, links
}

// Components returns the strongly connected components of a graph with nodes 0 to n-1 and arcs
// from arc[0] to arc[1]. No arc leads to an earlier component, and as far as that allows, the
// nodes keep their order.
func Components(n int, arcs [][2]int) [][]int {
	// Tarjan's algorithm finishes a component after all that it reaches, so it runs against the arcs.
	before := make([][]int, n)
	for _, arc := range arcs {
		before[arc[1]] = append(before[arc[1]], arc[0])
	}
	var components [][]int
	var open []int
	depth := make([]int, n) // 0: unvisited; else the place in open, from 1, or n+1 when finished
	var visit func(node int) int
	visit = func(node int) (lowest int) {
		open = append(open, node)
		depth[node], lowest = len(open), len(open)
		slices.Sort(before[node])
		for _, next := range before[node] {
			if depth[next] == 0 {
				lowest = min(lowest, visit(next))
			} else {
				lowest = min(lowest, depth[next])
			}
		}
		if lowest == depth[node] {
			component := slices.Sorted(slices.Values(open[lowest-1:]))
			open, components = open[:lowest-1], append(components, component)
			for _, member := range component {
				depth[member] = n + 1
			}
		}
		return lowest
	}
	for node := range n {
		if depth[node] == 0 {
			visit(node)
		}
	}
	return components
}
