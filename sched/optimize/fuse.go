package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/sched/pluto"
)

// Nests that each make one pass over the same large array are fused, so that it comes from
// memory once. Only a loop over strips of the array's rows is shared. Inside a strip the nests
// are distributed again, so fusion never costs one of them its vector loop or its jammed rows.

const (
	maxShift    = 8    // rows by which one fused nest may trail another
	maxFused    = 16   // nests in one strip
	stripPoints = 1024 // in a strip of nests that have only one loop
)

// fuse plans the first components under one loop, and returns how many it took: 0 if it fused nothing.
func (pl *planner) fuse(n *nest, components []*nest) (leaves []leaf, used int) {
	first := components[0].parts[0]
	free := n.free(first)
	if len(components) == 1 || n.plain || pl.options.Fuse == pluto.Min || free == 0 || !fusible(components[0]) ||
		free == 1 && len(n.path) > 0 || n.inStrip(first.unit) {
		return nil, 0
	}
	for _, ref := range streams(first.refs) {
		form, ok := n.leadingSubscript(first, ref)
		if !ok {
			continue
		}
		f := fusion{pl: pl, nest: n, row: row{}, free: free, reversed: !pl.forward(components[0], row{first.unit: form})}
		if f.add(components[0], f.oriented(form)) {
			if count := f.grow(components); count > max(used, 1) {
				if planned := f.plan(components[:count]); planned != nil {
					leaves, used = planned, count
				}
			}
		}
	}
	return leaves, used
}

func fusible(n *nest) bool {
	p := n.parts[0]
	return len(n.parts) == 1 && !p.isProduct(n.fixed(p.unit)) && p.domain.PlainEqual(p.unit.domain)
}

// inStrip reports whether one of the unit's open loops has been cut into strips or tiles already.
func (n *nest) inStrip(u *unit) bool {
	fixed := n.fixed(u)
	return slices.ContainsFunc(n.path, func(l *loop) bool { return l.tile != 0 && !fixed.holds(l.row[u]) })
}

// leadingSubscript returns the outermost subscript that still moves, if the reference has a new cell in each iteration.
func (n *nest) leadingSubscript(p *part, ref reference) (isl.Aff, bool) {
	fixed := n.fixed(p.unit)
	at := slices.IndexFunc(ref.subscripts, func(s isl.Aff) bool { return !fixed.holds(s) })
	if at < 0 || ref.irregular || ref.reuse(fixed) > 0 || ref.subscripts[at].Mentions(isFloor) {
		return isl.Aff{}, false
	}
	return ref.subscripts[at], true
}

// A fusion is a run of components with a common row.
type fusion struct {
	pl       *planner
	nest     *nest
	row      row
	free     int
	reversed bool
	swept    []string // the arrays that the run passes over
}

func (f *fusion) oriented(form isl.Aff) isl.Aff {
	if f.reversed {
		return form.Neg()
	}
	return form
}

// add puts a component on the row, shifted as far as its dependences on the run require.
func (f *fusion) add(component *nest, form isl.Aff) bool {
	p := component.parts[0]
	trial := f.row.each(func(a isl.Aff) isl.Aff { return a })
	trial[p.unit] = form
	if !f.pl.forward(component, trial) {
		return false
	}
	var shift int64
	for _, e := range f.nest.edges {
		if _, inRun := f.row[e.from.unit]; e.to != p || !inRun || !e.binds() {
			continue
		}
		least := f.pl.sv.Min(e.relation.Flatten(), flatDistance(e, trial))
		distance, fits := least.Value.Int64()
		if least.Kind == isl.Unbounded || !fits || distance < -maxShift {
			return false
		}
		shift = max(shift, -distance)
	}
	f.row[p.unit] = form.Plus(shift)
	for _, ref := range p.refs {
		if leading, ok := f.nest.leadingSubscript(p, ref); ok && f.oriented(leading).Sub(form).IsConstant() {
			f.swept = append(f.swept, ref.array.Name)
		}
	}
	return true
}

// flatDistance is the edge's distance over its relation as a set: the source's iterators, then the sink's.
func flatDistance(e edge, r row) isl.Aff {
	sink := r[e.to.unit].Substitute(func(v isl.Var) (isl.Aff, bool) {
		return isl.Dim(e.from.depth + v.Index), v.Kind == isl.KindDim
	})
	return sink.Sub(r[e.from.unit])
}

// grow adds components for as long as it can, and returns how many there are up to the last that shares an array.
func (f *fusion) grow(components []*nest) int {
	count := 1
	for i := 1; i < min(len(components), maxFused) && fusible(components[i]); i++ {
		p := components[i].parts[0]
		var candidates []isl.Aff
		switch free := f.nest.free(p); {
		case free == f.free:
			for _, ref := range streams(p.refs) {
				if form, ok := f.nest.leadingSubscript(p, ref); ok {
					at := len(candidates)
					if slices.Contains(f.swept, ref.array.Name) {
						at = 0
					}
					candidates = slices.Insert(candidates, at, f.oriented(form))
				}
			}
		case free < f.free:
			for d := range p.depth {
				if !f.nest.fixed(p.unit).holds(isl.Dim(d)) {
					candidates = append(candidates, f.oriented(isl.Dim(d)))
				}
			}
		}
		before := len(f.swept)
		if !slices.ContainsFunc(candidates, func(form isl.Aff) bool { return f.add(components[i], form) }) {
			break
		}
		if f.nest.free(p) < f.free {
			f.swept = f.swept[:before]
		} else if slices.ContainsFunc(f.swept[before:], func(array string) bool { return slices.Contains(f.swept[:before], array) }) {
			count = i + 1
		}
	}
	return count
}

// plan returns nil if the common loop would cost the components their threads.
func (f *fusion) plan(components []*nest) []leaf {
	var parts []*part
	rows := int64(chainRows)
	for _, c := range components {
		parts = append(parts, c.parts[0])
		if len(c.edges) > 0 {
			rows = max(rows, f.pl.laneRows(c.parts[0].unit, false))
		}
	}
	lead := parts[0].unit
	a := axis{row: f.row, name: lead.nameOf(f.row[lead])}
	n := f.nest.subset(parts)
	switch f.free {
	case 1:
		n = f.pl.enterTiles(n, a, stripPoints, "_strip")
	case 2:
		n = f.pl.enterTiles(n, a, rows, "_strip")
	default:
		n = f.pl.enter(n, a.loop())
	}
	if n == nil || f.free > 1 && f.pl.wantsThreads(n) && !slices.ContainsFunc(components, f.isSerial) {
		return nil
	}
	leaves := f.pl.sequence(n)
	if f.free == 1 || f.sharedLoopBefore(parts) {
		return leaves
	}
	return noted(leaves, lead, "fusion", make(direction, lead.depth),
		"shares the loop over %s with %v, since they pass over the same array", a.name, parts[len(parts)-1].unit)
}

// isSerial reports whether a component has no loop for threads even by itself.
func (f *fusion) isSerial(component *nest) bool {
	return !slices.ContainsFunc(f.pl.findBand(component).rows, func(r row) bool { return !f.pl.carries(component.edges, r) })
}

// sharedLoopBefore reports whether the source had the parts in one loop, so that fusing them gains nothing.
func (f *fusion) sharedLoopBefore(parts []*part) bool {
	first, last := parts[0].members[0], parts[len(parts)-1].members[0]
	at := slices.IndexFunc(first.time, isl.Dim(first.depth-f.free).Equal)
	return at >= 0 && at < len(last.time) && slices.EqualFunc(first.time[:at+1], last.time[:at+1], isl.Aff.Equal)
}
