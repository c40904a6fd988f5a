package pluto

// Components are taken in an order in which they can run, and each gets its own band first. It is
// then offered to one earlier cluster: the last one that it has an edge to. No later cluster has
// an edge to it, so the order stays valid. With Options.Cluster, the result may be offered on in the
// same way. Clusters are kept small, which makes the work linear in the number of statements; a
// longer loop body would gain nothing from the cache anyway.

import (
	"fmt"
	"slices"
)

// shortDistance is how far apart the ends of an edge may be for fusion to count as reuse.
const shortDistance = 8

// cluster divides a group into bands that run one after another, and says why.
func (s *scheduler) cluster(g group) (clusters []*band, reasons []string) {
	if len(g.statements) == 0 {
		return nil, nil
	}
	if s.options.Cluster && s.options.Fuse == Max {
		if islands := g.islands(); len(islands) > 1 {
			for _, island := range islands {
				own, why := s.cluster(island)
				clusters, reasons = append(clusters, own...), append(reasons, why...)
			}
			return clusters, reasons
		}
	}
	// A sequence carries the edges between loops for nothing. Single instances get the earliest times instead.
	if s.mustCarry(g) && len(g.statements) > 1 && len(g.statements) <= manyStatements &&
		!slices.ContainsFunc(g.statements, func(t *statement) bool { return len(t.free) > 0 }) {
		return []*band{newBand(g)}, nil
	}
	components, links := g.components()
	if len(components) > 1 && s.options.Fuse == Max {
		if b := s.grow(g, true, nil); len(b.rows) > 0 {
			return []*band{b}, []string{fmt.Sprintf("%s share loops: fusion is maximal", names(g))}
		}
	}
	home := map[*statement]int{}
	var backward [][]*edge // the edges between each cluster and earlier ones
	for c, component := range components {
		own, edges, place := s.grow(component, false, nil), links[c], len(clusters)
		for {
			for _, t := range own.statements {
				home[t] = place
			}
			earlier, between, others := lastLinked(home, edges)
			if s.options.Fuse == Max && earlier != place-1 {
				earlier, between = place-1, nil
			}
			if earlier < 0 || s.options.Fuse == Min || s.options.Feautrier ||
				place < len(clusters) && !s.takesIn(own, clusters[earlier]) {
				break
			}
			fused, reason := s.fuse(clusters[earlier], own, between)
			if reason != "" {
				reasons = append(reasons, reason)
			}
			if fused == nil {
				break
			}
			own, edges, place = fused, slices.Concat(backward[earlier], others), earlier
			clusters[place] = nil
		}
		if place == len(clusters) {
			clusters, backward = append(clusters, nil), append(backward, nil)
		}
		clusters[place], backward[place] = own, edges
	}
	return slices.DeleteFunc(clusters, func(b *band) bool { return b == nil }), reasons
}

// fewStatements is the size up to which a fused cluster is offered on. Each offer solves a program
// for all of its statements.
const fewStatements = 4

// takesIn reports whether a fused cluster should try to give an earlier one a deeper band.
func (s *scheduler) takesIn(fused, earlier *band) bool {
	return s.options.Cluster && s.options.Fuse != Max && len(earlier.rows) < len(fused.rows) &&
		len(earlier.statements)+len(fused.statements) <= fewStatements
}

// lastLinked takes the edges between one cluster and earlier ones. It returns the last of those, or
// -1, with the edges that touch it and the others.
func lastLinked(home map[*statement]int, edges []*edge) (place int, between, others []*edge) {
	earlier := func(e *edge) int { return min(home[e.source], home[e.sink]) }
	place = -1
	for _, e := range edges {
		place = max(place, earlier(e))
	}
	for _, e := range edges {
		if earlier(e) == place {
			between = append(between, e)
		} else {
			others = append(others, e)
		}
	}
	return place, between, others
}

// fuse returns the band that two clusters share, or nil, and the reason if it is worth telling.
func (s *scheduler) fuse(first, second *band, between []*edge) (*band, string) {
	loopless := func(b *band) bool {
		return len(b.rows) == 0 && (!s.options.Cluster || len(b.statements) > 1 || len(b.free[0]) > 0)
	}
	if loopless(first) || loopless(second) || len(first.rows)+len(second.rows) == 0 ||
		len(first.statements)+len(second.statements) > manyStatements {
		return nil, ""
	}
	statements := slices.Concat(first.statements, second.statements)
	slices.SortFunc(statements, func(a, b *statement) int { return a.index - b.index })
	g := newGroup(statements, slices.Concat(first.edges, second.edges, between))
	apart := func(why string) (*band, string) {
		return nil, fmt.Sprintf("%s is not fused with %s: %s", names(second.group), names(first.group), why)
	}
	if s.options.Fuse == Max {
		if b := s.grow(g, true, nil); len(b.rows) > 0 {
			return b, ""
		}
		return apart(s.blame(g, between) + " allows no common loop")
	}
	if !slices.ContainsFunc(between, func(e *edge) bool { return e.role&Proximity != 0 }) {
		return nil, ""
	}

	wanted := make([]int, len(statements))
	for _, part := range []*band{first, second} {
		for k, t := range part.statements {
			wanted[g.position[t]] = part.rank(k)
		}
	}
	b := s.grow(g, true, wanted)
	for k, t := range statements {
		if b.rank(k) < wanted[k] {
			return apart(fmt.Sprintf("%s would leave %s a band of depth %d, not %d", s.blame(g, between), t.name(), b.rank(k), wanted[k]))
		}
	}
	parallel := max(s.parallelRows(first), s.parallelRows(second))
	if s.options.KeepCoincidence && s.parallelRows(b) < parallel {
		return apart("a parallel loop would be lost")
	}
	near := slices.IndexFunc(between, func(e *edge) bool { return s.isNear(b, e) })
	if !s.options.Cluster {
		switch {
		case parallel > 0 && s.parallelRows(b) == 0:
			return apart("no parallel loop would be left")
		case s.skew(b) > s.skew(first)+s.skew(second):
			return apart(s.blame(g, between) + " would need skewed loops")
		case near < 0:
			return apart("no common loop brings their accesses together")
		}
	}
	return b, fmt.Sprintf("%s is fused with %s to shorten %s", names(second.group), names(first.group), between[max(near, 0)].describe())
}

func (s *scheduler) parallelRows(b *band) (count int) {
	for _, r := range b.rows {
		if s.isParallel(b.group, r) {
			count++
		}
	}
	return count
}

// skew measures how far the band's rows are from single iterators.
func (s *scheduler) skew(b *band) (total int64) {
	for _, r := range b.rows {
		for _, f := range r {
			var size int64
			for _, n := range s.linear(f) {
				size += max(n, -n)
			}
			total += max(size-1, 0)
		}
	}
	return total
}

// isNear reports whether some row of the band keeps the ends of a proximity edge close together.
func (s *scheduler) isNear(b *band, e *edge) bool {
	return e.role&Proximity != 0 && slices.ContainsFunc(b.rows, func(r row) bool {
		source, sink, generators := s.ends(b.group, e, r)
		return !slices.ContainsFunc(generators, func(g generator) bool {
			distance := g.distance(source, sink)
			return max(distance, -distance) > shortDistance*g.source[0]
		})
	})
}
