package poly

import (
	"cmp"
	"slices"

	"github.com/jscop/jscop/isl/internal/num"
)

// Dataflow analysis (Feautrier, "Dataflow analysis of array and scalar references", 1991).
//
// Each access becomes a graph: a polyhedron over as few columns as it needs, with its instance,
// cell and time as affine values. A source precedes a sink at level l if their times first differ
// at position l. Each such case is a candidate: a problem on the sink's region whose objectives are
// the source's negated time and instance. Constant times settle most cases without any search.
//
// Candidates of deeper levels run later, so they are tried first. Each partitions the region; the
// parts go on to the next candidate with the best source so far, until no later one can beat it.
// No intermediate set is ever built.

// Role is what an access does in a FlowProblem.
type Role uint8

// The roles.
const (
	Sink Role = iota
	MustSource
	MaySource
	Kill
)

// Access is the access of one statement to one array.
type Access struct {
	ID, Statement, Array int
	Role                 Role
	Dims                 int     // of an instance
	Cells, Times         []*Conj // over the parameters, the instance, and the cell or time
}

// FlowProblem lists the accesses, and says which results are needed.
type FlowProblem struct {
	Params                               int
	Sinks, Sources                       []Access
	Dependences, WithCells, WithNoSource bool
}

// Dependence is a part of the answer for one sink.
type Dependence struct {
	Sink, Source int  // IDs; the Source is -1 where no must-source or kill comes before
	Certain      bool // no other source is possible
	// Pairs is over the parameters, the source's instance and the sink's, which WithCells follows
	// by the cell. Without a source, Pairs is over the parameters, the sink's instance and the cell.
	Pairs, WithCells []*Conj
}

// reference is one conjunction of an access. Its values are the instance, the cell and the time.
type reference struct {
	*Access
	graph
	cellDims int
}

func (r *reference) time(level int) num.Row { return r.values.Row(r.Dims + r.cellDims + level) }

type candidate struct {
	source *reference
	level  int
	*problem
}

// writer is a source instance as a function on a region. Its values are as a candidate's objectives.
type writer struct {
	*candidate
	values num.Matrix
}

type dataflow struct {
	FlowProblem
	e           *Engine
	levels      int
	sink        *reference
	musts, mays []candidate
	result      []Dependence
	first       int // of the results for the current sink
}

// Flow solves a dataflow problem.
func (e *Engine) Flow(problem FlowProblem) []Dependence {
	f := dataflow{FlowProblem: problem, e: e}
	for _, a := range slices.Concat(f.Sinks, f.Sources) {
		f.levels = max(f.levels, a.Times[0].vars-f.Params-a.Dims)
	}
	var sources []reference
	for i, a := range f.Sources {
		if slices.ContainsFunc(f.Sinks, func(sink Access) bool { return sink.Array == a.Array }) {
			sources = f.references(sources, &f.Sources[i])
		}
	}
	var sinks []reference
	for i := range f.Sinks {
		f.first = len(f.result)
		sinks = f.references(sinks[:0], &f.Sinks[i])
		for j := range sinks {
			f.sink = &sinks[j]
			f.analyse(sources)
			e.drafts.Put(f.sink.Conj)
		}
	}
	for _, source := range sources {
		e.drafts.Put(source.Conj)
	}
	return f.result
}

func (f *dataflow) references(list []reference, a *Access) []reference {
	e := f.e
	var cellBuffer, timeBuffer [32]int
	for _, cells := range a.Cells {
		cellDims := cells.vars - f.Params - a.Dims
		for _, times := range a.Times {
			places := identity(timeBuffer[:0], times.vars)
			for i := f.Params + a.Dims; i < len(places); i++ {
				places[i] += cellDims
			}
			d := e.draft(times.vars+cellDims, cells.Locals()+times.Locals())
			e.place(d, cells, identity(cellBuffer[:0], cells.vars), 0)
			e.place(d, times, places, cells.Locals())
			if e.simplify(d) && (len(a.Times) == 1 || e.findSample(d)) {
				r := reference{a, e.graphOf(d, f.Params), cellDims}
				for r.values.Rows < a.Dims+cellDims+f.levels {
					r.values.Grow()
				}
				list = append(list, r)
			}
			e.drafts.Put(d)
		}
	}
	return list
}

func (f *dataflow) analyse(sources []reference) {
	e := f.e
	r := e.newRegion(f.sink.Conj)
	if r.isEmpty() {
		r.free()
		return
	}
	// The sink's columns are all fixed at a point, so a floor of the others needs no new column.
	e.tighten(&f.sink.eq, &f.sink.ineq)
	for _, pair := range e.pairs {
		if last := f.sink.ineq.Row(pair.first).Last(); last > f.Params {
			if row, ok := e.pinned(&f.sink.ineq, pair, last); ok {
				copy(r.defs.Row(last-r.column(0)), row)
			}
		}
	}
	f.musts, f.mays = f.musts[:0], f.mays[:0]
	e.Charge(len(sources) / 4)
	for i := range slices.Backward(sources) {
		if sources[i].Array == f.sink.Array {
			f.addCandidates(&sources[i])
		}
	}
	slices.SortStableFunc(f.musts, func(a, b candidate) int {
		return cmp.Or(b.level-a.level, cmp.Compare(a.objectives.At(a.level, 0), b.objectives.At(b.level, 0)))
	})
	f.search(r, 0, nil)
	for _, list := range [...][]candidate{f.musts, f.mays} {
		for _, c := range list {
			e.problems.Put(c.problem)
		}
	}
}

// addCandidates lists the levels at which the source may precede the sink.
func (f *dataflow) addCandidates(source *reference) {
	e, sink := f.e, f.sink
	for level := range f.levels {
		early, late := source.time(level), sink.time(level)
		if !early[1:].IsZero() || !late[1:].IsZero() || e.Less(early[0], late[0]) {
			break
		}
		if early[0] != late[0] {
			return
		}
	}
	defer e.Release(e.Mark())
	p := e.newProblem(source.Locals(), sink.width())
	defer e.problems.Put(p)
	e.Charge(source.NumRows() + source.values.Rows)
	add := func(m *num.Matrix, sign num.N, from num.Row) num.Row {
		row := m.Grow()
		row[0] = from[0]
		copy(row[1:], from[1+f.Params:])
		copy(row[1+p.unknowns:], from[1:1+f.Params])
		if sign < 0 {
			row.Negate()
		}
		return row
	}
	for i := range source.eq.Rows {
		add(&p.eq, 1, source.eq.Row(i))
	}
	for i := range source.ineq.Rows {
		add(&p.ineq, 1, source.ineq.Row(i))
	}
	for i := range source.cellDims {
		e.addKnown(p, add(&p.eq, -1, source.values.Row(source.Dims+i)), 1, sink.values.Row(sink.Dims+i))
	}
	for level := range f.levels {
		add(&p.objectives, -1, source.time(level))
	}
	for i := range source.Dims {
		add(&p.objectives, -1, source.values.Row(i))
	}
	list := &f.musts
	if source.Role == MaySource {
		list = &f.mays
	}
	for level, changed := 0, true; level < f.levels && (!changed || e.presolve(nil, p)); level++ {
		lead := e.ScratchCopy(p.objectives.Row(level), p.objectives.Cols)
		e.addKnown(p, lead, 1, sink.time(level))
		for i := range p.eq.Rows {
			if last := p.eq.Row(i).Last(); last > 0 && lead[last] != 0 {
				e.Eliminate(lead, p.eq.Row(i), last)
			}
		}
		changed = !lead[1:].IsZero()
		if changed || lead[0] > 0 {
			earlier := e.cloneProblem(p)
			earlier.ineq.Append(e.shifted(1, lead, -1))
			*list = append(*list, candidate{source, level, earlier})
		}
		if changed {
			p.eq.Append(lead)
		} else if lead[0] != 0 {
			return
		}
	}
}

// search consumes r, on which the last writers among the candidates before next are given. There
// are several if different statements write at the same time.
func (f *dataflow) search(r *region, next int, last []writer) {
	e := f.e
	defer e.Release(e.Mark())
	var buffer [8]*region
	for ; next < len(f.musts) && (last == nil || f.musts[next].level == last[0].level); next++ {
		c := &f.musts[next]
		p := e.cloneProblem(c.problem)
		if p.follow(r); last != nil && !f.requireNoEarlier(p, last[0]) {
			e.problems.Put(p)
			continue
		}
		parts := e.partition(buffer[:0], r, p, solvedParts|unsolvedParts)
		if r = parts[0]; len(parts) == 1 && !r.solved {
			continue
		}
		for _, part := range parts {
			if !part.solved {
				f.search(part, next+1, last)
				continue
			}
			w := writer{c, part.values}
			w.values.Data = e.ScratchCopy(w.values.Data, len(w.values.Data))
			if last == nil {
				f.search(part, next+1, []writer{w})
			} else {
				f.compare(part, next+1, last, w)
			}
		}
		return
	}
	f.report(r, last)
}

// lead returns how much later than w a solution of p is at the level, as a scratch row of p.
func (f *dataflow) lead(p *problem, w writer, level int) num.Row {
	row := f.e.shifted(-1, p.objectives.Row(level), 0)
	f.e.addKnown(p, row, 1, w.values.Row(level))
	return row
}

// requireNoEarlier drops from p most of what runs before w. It returns false if nothing is left.
func (f *dataflow) requireNoEarlier(p *problem, w writer) bool {
	for level := w.level; level < f.levels; level++ {
		row := f.lead(p, w, level)
		if !row[1:].IsZero() {
			p.ineq.Append(row)
			break
		}
		if row[0] != 0 {
			return row[0] > 0
		}
	}
	return true
}

// compare splits r by whether w comes after the last writers, and searches on.
func (f *dataflow) compare(r *region, next int, last []writer, w writer) {
	e := f.e
	// order searches on where w differs from the rival in the rows from first to end, and reports
	// whether a part of r is left.
	order := func(rival writer, first, end int, ifLater []writer) bool {
		for i := first; i < end; i++ {
			lead := e.difference(rival.values.Row(i), w.values.Row(i))
			later, earlier := e.shifted(1, lead, -1), e.shifted(-1, lead, -1)
			canBeLater, canBeEarlier := r.allows(later), r.allows(earlier)
			if !canBeLater && !canBeEarlier {
				continue
			}
			if canBeLater {
				f.search(r.with(later), next, ifLater)
			}
			if canBeEarlier {
				f.search(r.with(earlier), next, last)
			}
			if r.addEquality(lead); r.isEmpty() {
				r.free()
				return false
			}
		}
		return true
	}
	if !order(last[0], w.level, f.levels, []writer{w}) {
		return
	}
	tied := slices.Clone(last)
	i := slices.IndexFunc(last, func(rival writer) bool { return rival.source.Statement == w.source.Statement })
	if i < 0 {
		f.search(r, next, append(tied, w))
		return
	}
	if tied[i] = w; !order(last[i], f.levels, w.values.Rows, tied) {
		return
	}
	if w.source.Role == Kill { // an instance that kills and writes is a source
		tied = last
	}
	f.search(r, next, tied)
}

// report consumes r, and records its last writers and the may-sources since then.
func (f *dataflow) report(r *region, last []writer) {
	e := f.e
	needsCertainty := last == nil && f.WithNoSource || len(last) == 1 && last[0].source.Role == MustSource
	var alone []*region // where no may-source has been found
	found := false
	for i := range f.mays {
		f.eachSince(r, &f.mays[i], last, func(p *problem) {
			if !f.record(r, f.mays[i].source, p, false) || !needsCertainty {
				return
			}
			if !found {
				alone, found = []*region{r.clone()}, true
			}
			var rest []*region
			for _, part := range alone {
				q := e.cloneProblem(p)
				q.objectives.Truncate(0)
				rest = e.partition(rest, part, q, unsolvedParts)
			}
			alone = rest
		})
	}
	f.recordLast(r, last, !found && len(last) <= 1)
	for _, part := range alone {
		f.recordLast(part, last, true)
		part.free()
	}
	r.free()
}

// eachSince visits problems that cover the instances of c that are no earlier than the last writers.
func (f *dataflow) eachSince(r *region, c *candidate, last []writer, visit func(*problem)) {
	e := f.e
	if last != nil && c.level < last[0].level {
		return
	}
	defer e.Release(e.Mark())
	p := e.cloneProblem(c.problem)
	defer e.problems.Put(p)
	p.follow(r)
	for level := c.level; last != nil && c.level == last[0].level && level < f.levels; level++ {
		row := f.lead(p, last[0], level)
		if !row[1:].IsZero() {
			p.ineq.Append(e.shifted(1, row, -1))
			visit(p)
			p.ineq.Truncate(p.ineq.Rows - 1)
			p.eq.Append(row)
		} else if row[0] < 0 {
			return
		} else if row[0] > 0 {
			break
		}
	}
	visit(p)
}

func (f *dataflow) recordLast(r *region, last []writer, certain bool) {
	e := f.e
	p := e.newProblem(0, r.width())
	defer e.problems.Put(p)
	if last == nil && f.WithNoSource {
		d := f.entry(-1, certain)
		d.Pairs = f.appendRelation(d.Pairs, r, p, 0, f.sink.Dims+f.sink.cellDims)
	}
	for _, w := range last {
		if w.source.Role != Kill {
			p.objectives.Truncate(0)
			appendRows(&p.objectives, &w.values)
			f.record(r, w.source, p, certain)
		}
	}
}

// record adds the solutions of p on r as dependences. It returns false if it finds there are none.
func (f *dataflow) record(r *region, source *reference, p *problem, certain bool) bool {
	if !f.Dependences && !f.WithCells {
		return true
	}
	d := f.entry(source.ID, certain)
	count := len(d.Pairs)
	if d.Pairs = f.appendRelation(d.Pairs, r, p, source.Dims, f.sink.Dims); len(d.Pairs) == count {
		return false
	}
	if f.WithCells {
		d.WithCells = f.appendRelation(d.WithCells, r, p, source.Dims, f.sink.Dims+f.sink.cellDims)
	}
	return true
}

func (f *dataflow) entry(source int, certain bool) *Dependence {
	for i := f.first; i < len(f.result); i++ {
		if d := &f.result[i]; d.Source == source && d.Certain == certain {
			return d
		}
	}
	f.result = append(f.result, Dependence{Sink: f.sink.ID, Source: source, Certain: certain})
	return &f.result[len(f.result)-1]
}

// appendRelation appends the relation between the source instances that solve p on r and the
// first values of the sink, unless it is empty.
func (f *dataflow) appendRelation(conjs []*Conj, r *region, p *problem, sourceDims, sinkValues int) []*Conj {
	e := f.e
	d := e.draft(f.Params+sourceDims+sinkValues, p.unknowns+r.Locals())
	e.Charge(d.vars + r.NumRows() + p.eq.Rows + p.ineq.Rows)
	add := func(m *num.Matrix, from num.Row, unknowns int) num.Row {
		row := m.Grow()
		row[0] = from[0]
		copy(row[d.column(0):], from[1:1+unknowns])
		copy(row[1:], from[1+unknowns:][:f.Params])
		copy(row[d.column(p.unknowns):], from[1+unknowns+f.Params:])
		return row
	}
	for i := range sinkValues {
		add(&d.eq, f.sink.values.Row(i), 0)[1+f.Params+sourceDims+i] = -1
	}
	for i := range sourceDims {
		add(&d.eq, p.objectives.Row(f.levels+i), p.unknowns)[1+f.Params+i] = 1
	}
	for k, to := range [...]*num.Matrix{&d.eq, &d.ineq} {
		for i := range r.matrices()[k].Rows {
			add(to, r.matrices()[k].Row(i), 0)
		}
		for i := range p.matrices()[k].Rows {
			add(to, p.matrices()[k].Row(i), p.unknowns)
		}
	}
	if p.unknowns+p.eq.Rows+p.ineq.Rows > 0 {
		return e.finish(conjs, d)
	}
	point := r.point()
	d.sample = append(d.sample, point[:1+f.Params]...)
	for i := range sourceDims {
		d.sample = append(d.sample, -e.Dot(p.objectives.Row(f.levels+i), point))
	}
	for i := range sinkValues {
		d.sample = append(d.sample, e.Dot(f.sink.values.Row(i), point))
	}
	return e.finishProjection(conjs, d)
}
