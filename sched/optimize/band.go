package optimize

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/sched/pluto"
)

// An axis is a row of a permutable band, with what one step along it means for the leading part.
type axis struct {
	row  row
	name string
	step direction
}

func (a axis) loop() loop { return loop{row: a.row, name: a.name} }

// A band is a set of rows in which no remaining dependence runs backward, so that loops over
// them, and over their tiles, are legal in any order.
type band struct {
	rows []row
	lead *part // one of the heaviest parts
	// axes has the rows that are loops of the lead, and rest has the iterators that these leave open.
	// Both are empty if the rows skip points.
	axes, rest []axis
}

// findBand takes the iterators themselves if they will do, and else asks Pluto's scheduler.
func (pl *planner) findBand(n *nest) band {
	b := band{lead: n.heaviest()[0]}
	if len(n.parts) == 1 {
		b.rows = pl.iteratorRows(n)
	}
	if b.rows == nil {
		b.rows = pl.plutoRows(n)
	}
	b.rows = pl.alongSubscripts(n, b)
	if len(n.parts) == 1 {
		for i, r := range b.rows {
			b.rows[i] = pl.aligned(n, r)
		}
	}
	b.axes, b.rest = n.axes(b.lead.unit, b.rows)
	return b
}

func (pl *planner) iteratorRows(n *nest) []row {
	u := n.parts[0].unit
	var rows []row
	known := n.fixed(u)
	for i := range u.depth {
		var open bool
		if known, open = known.with(isl.Dim(i)); !open {
			continue
		}
		r := row{u: u.counter(i)}
		if !pl.forward(n, r) {
			if sum, _ := u.accumulator(); u.isProduct(n.fixed(u)) && len(rows) > 0 &&
				!slices.ContainsFunc(sum.subscripts, func(s isl.Aff) bool { return mentionsFrom(s, i) }) {
				return rows // the rest are further loops of the sum
			}
			return nil
		}
		rows = append(rows, r)
	}
	return rows
}

// alongSubscripts prefers the rows that walk a product's results as they lie in memory. A table that
// is filled by the length of an interval is then filled by the interval's ends.
func (pl *planner) alongSubscripts(n *nest, b band) []row {
	u := b.lead.unit
	fixed := n.fixed(u)
	sum, _ := u.accumulator()
	if !u.isProduct(fixed) || !slices.ContainsFunc(sum.subscripts, func(s isl.Aff) bool {
		return !fixed.holds(s) && !slices.ContainsFunc(b.rows, func(r row) bool { return fixed.holds(r[u].Sub(s)) || fixed.holds(r[u].Add(s)) })
	}) {
		return b.rows
	}
	var rows []row
	for d := range sum.subscripts {
		r := row{}
		for _, p := range n.parts {
			at := slices.IndexFunc(p.refs, func(ref reference) bool { return ref.write && len(ref.subscripts) == len(sum.subscripts) })
			if at < 0 {
				return b.rows
			}
			r[p.unit] = p.refs[at].subscripts[d]
		}
		if !pl.forward(n, r) {
			if r = r.each(isl.Aff.Neg); !pl.forward(n, r) {
				return b.rows
			}
		}
		rows = append(rows, r)
	}
	for _, r := range b.rows {
		if axes, _ := n.axes(u, append(slices.Clip(rows), r)); len(axes) > len(sum.subscripts) &&
			sum.stride(axes[len(axes)-1].step) == invariant {
			rows = append(rows, r)
		}
	}
	if axes, _ := n.axes(u, rows); len(axes) == 0 {
		return b.rows
	}
	return rows
}

func (pl *planner) plutoRows(n *nest) []row {
	problem := pluto.Problem{Context: pl.scop.Context}
	for _, p := range n.parts {
		problem.Domains = append(problem.Domains, p.domain)
		var outer []isl.Aff
		for _, l := range n.path {
			if l.fixes() {
				outer = append(outer, l.row[p.unit])
			}
		}
		problem.Outer = append(problem.Outer, outer)
	}
	for _, e := range n.edges {
		if e.binds() {
			problem.Dependences = append(problem.Dependences,
				pluto.Edge{Source: slices.Index(n.parts, e.from), Sink: slices.Index(n.parts, e.to), Relation: e.relation})
		}
	}
	node, err := pluto.Schedule(pl.sv, problem, pluto.Options{Fuse: pluto.Max, FirstBand: true})
	if err != nil {
		return nil
	}
	var rows []row
	for _, forms := range node.Rows {
		r := row{}
		for k, form := range forms {
			u := n.parts[node.Statements[k]].unit
			if earlier, ok := r[u]; ok && !earlier.Equal(form) {
				return rows // parts of one unit share a form
			}
			r[u] = form
		}
		rows = append(rows, r)
	}
	return rows
}

// aligned returns the row of an enclosing tile loop that runs along r, if there is one.
// Smaller tiles of that row do not straddle the edges of the larger ones.
func (pl *planner) aligned(n *nest, r row) row {
	u := n.parts[0].unit
	fixed := n.fixed(u)
	for _, l := range slices.Backward(n.path) {
		if l.tile == 0 {
			continue
		}
		outer := row{u: l.row[u]}
		if fixed.holds(outer[u].Sub(r[u])) || fixed.holds(outer[u].Add(r[u])) && pl.forward(n, outer) {
			return outer
		}
	}
	return r
}

// axes describes the rows that are loops of a unit, and the iterators that they leave open.
func (n *nest) axes(u *unit, rows []row) (axes, rest []axis) {
	var forms []isl.Aff
	known := spanOf(u.depth)
	add := func(form isl.Aff) (added bool) {
		if known, added = known.with(form); added {
			forms = append(forms, form)
		}
		return added
	}
	for _, l := range n.path {
		if l.fixes() {
			add(l.row[u])
		}
	}
	outer := len(forms)
	for _, r := range rows {
		if add(r[u]) {
			axes = append(axes, axis{row: r})
		}
	}
	inBand := len(axes)
	for i := range u.depth {
		if add(u.counter(i)) {
			axes = append(axes, axis{row: row{u: u.counter(i)}})
		}
	}
	steps, whole := directions(forms)
	if !whole {
		return nil, nil
	}
	for i := range axes {
		axes[i].step = steps[outer+i]
		axes[i].name = u.nameOf(axes[i].row[u])
	}
	return axes[:inBand:inBand], axes[inBand:]
}

// nameOf names a loop over a form after the innermost iterator in it.
func (u *unit) nameOf(form isl.Aff) string {
	for i, name := range slices.Backward(u.tuple.DimNames()) {
		if form.Involves(isl.Dim(i)) {
			return name
		}
	}
	return "t"
}
