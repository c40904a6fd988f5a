package optimize

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A plan is written as times that alternate positions and loops, [p0, l0, p1, l1, ...].
// Then the dimensions that order nothing are dropped.

// A piece is the time of some instances of a statement.
type piece struct {
	member *member
	domain isl.Set
	time   []isl.Aff
	loops  []*loop // for each dimension of time, or nil
	packs  []pack
}

// write puts the plan into the planner's Scop.
func (pl *planner) write(leaves []leaf) {
	pieces := dropIdleDimensions(pl.pieces(leaves))
	byStatement := make([][]piece, len(pl.scop.Statements))
	for _, p := range pieces {
		byStatement[p.member.index] = append(byStatement[p.member.index], p)
	}
	for i, statement := range pl.scop.Statements {
		pl.writeSchedule(statement, byStatement[i])
	}
	pl.scop.Marks = pl.marks(pieces)
}

func (pl *planner) pieces(leaves []leaf) []piece {
	var pieces []piece
	var positions []int64
	var previous []*loop
	for _, l := range leaves {
		shared := 0
		for shared < min(len(previous), len(l.path)) && previous[shared] == l.path[shared] {
			shared++
		}
		if positions = positions[:min(len(positions), shared+1)]; len(positions) > shared {
			positions[shared]++
		}
		positions = append(positions, make([]int64, len(l.path)+1-len(positions))...)
		previous = l.path

		var time []isl.Aff
		var loops []*loop
		for depth, lp := range l.path {
			time, loops = append(time, isl.Const(positions[depth]), lp.form(l.part.unit)), append(loops, nil, lp)
		}
		time, loops = append(time, isl.Const(positions[len(l.path)])), append(loops, nil)
		shortLoops := map[string]*loop{}
		for _, m := range l.part.members {
			p := piece{m, pl.instances(l.part, m), slices.Clip(time), slices.Clip(loops), l.packs}
			if !l.part.single() {
				p.appendBody(shortLoops, l.part)
			}
			pieces = append(pieces, p)
		}
	}
	return pieces
}

// instances returns the instances of a member that lie in a part.
func (pl *planner) instances(p *part, m *member) isl.Set {
	if p.domain.PlainEqual(p.unit.domain) {
		return m.domain
	}
	extended := p.domain.InsertDims(p.depth, m.domain.Dims()-p.depth).WithTuple(m.domain.Space().Out())
	return pl.sv.Intersect(m.domain, extended)
}

// appendBody continues a time with the member's place within an iteration of its unit.
func (p *piece) appendBody(shortLoops map[string]*loop, in *part) {
	m := p.member
	for i, t := range m.time[m.body:] {
		var l *loop
		if v, ok := t.AsVar(); ok {
			key := fmt.Sprint(m.time[m.body : m.body+i])
			if l = shortLoops[key]; l == nil {
				l = &loop{row: row{in.unit: m.counters[v.Index]}, name: iteratorName(m.statement, v.Index)}
				if shortLoops[key] = l; in.zone != borderZone {
					l.mark = jscop.Unroll
				}
			}
			t = l.form(in.unit)
		}
		p.time, p.loops = append(p.time, t), append(p.loops, l)
	}
}

func dropIdleDimensions(pieces []piece) []piece {
	var needed []bool
	for _, p := range pieces {
		needed = append(needed, make([]bool, max(len(p.time)-len(needed), 0))...)
		for d, t := range p.time {
			needed[d] = needed[d] || p.loops[d] != nil || !t.Equal(isl.Aff{})
		}
	}
	for i, p := range pieces {
		var time []isl.Aff
		var loops []*loop
		for d, keep := range needed {
			if keep && d < len(p.time) {
				time, loops = append(time, p.time[d]), append(loops, p.loops[d])
			} else if keep {
				time, loops = append(time, isl.Aff{}), append(loops, nil)
			}
		}
		pieces[i].time, pieces[i].loops = time, loops
	}
	return pieces
}

func (pl *planner) writeSchedule(statement *jscop.Statement, pieces []piece) {
	if len(pieces) == 0 {
		return
	}
	// The pieces share the names, so the longest path, which is the kernel's, chooses first.
	pieces = slices.Clone(pieces)
	marked := func(p piece) int {
		return len(slices.DeleteFunc(slices.Clone(p.loops), func(l *loop) bool { return l == nil || l.mark == "" }))
	}
	slices.SortStableFunc(pieces, func(a, b piece) int { return marked(b) - marked(a) })
	statement.Loops = make([]string, len(pieces[0].time))
	for i, p := range pieces {
		for d, l := range p.loops {
			if l != nil && statement.Loops[d] == "" {
				statement.Loops[d] = freshName(l.name, func(name string) bool { return slices.Contains(statement.Loops, name) })
			}
		}
		schedule := isl.MapOf(statement.Domain.Space().Out(), isl.AnonymousTuple(len(p.time)), p.time...)
		if len(pieces) > 1 {
			if i == 0 && !p.member.domain.PlainEqual(statement.Domain) {
				p.domain = pl.sv.Union(p.domain, pl.sv.Subtract(statement.Domain, p.member.domain)) // dead instances need a time too
			}
			schedule = pl.sv.IntersectDomain(schedule, pl.sv.Gist(p.domain, statement.Domain))
		}
		if i > 0 {
			schedule = pl.sv.Union(statement.Schedule, schedule)
		}
		statement.Schedule = schedule
	}
}

func freshName(base string, taken func(string) bool) string {
	name := base
	for i := 2; taken(name); i++ {
		name = fmt.Sprintf("%s_%d", base, i)
	}
	return name
}

func (pl *planner) marks(pieces []piece) []jscop.Mark {
	type key struct {
		loop *loop
		name string
		kind jscop.MarkKind
	}
	var marks []jscop.Mark
	index := map[key]int{}
	var buffers []string
	for _, p := range pieces {
		statement := p.member.statement
		instances := isl.UnionOfSets(pl.sv.Gist(p.domain, statement.Domain))
		for d, l := range p.loops {
			for _, kind := range l.kinds() {
				k := key{l, statement.Loops[d], kind}
				if at, ok := index[k]; ok {
					marks[at].Instances = pl.sv.Union(marks[at].Instances, instances)
					continue
				}
				index[k] = len(marks)
				marks = append(marks, jscop.Mark{Kind: kind, Instances: instances, Loop: k.name, Width: l.width})
			}
		}
		for _, pk := range p.packs {
			buffer := freshName(statement.Name+"_"+pk.value.Name, func(name string) bool {
				return pl.scop.Array(name) != nil || slices.Contains(buffers, name)
			})
			buffers = append(buffers, buffer)
			marks = append(marks, jscop.Mark{
				Kind: jscop.Pack, Instances: instances, Loop: statement.Loops[slices.Index(p.loops, pk.loop)], Value: pk.value.Name,
				Layout: isl.MapOf(statement.Domain.Space().Out(), isl.NewTuple(buffer, make([]string, len(pk.layout))...), pk.layout...),
			})
		}
	}
	return marks
}

func (l *loop) kinds() []jscop.MarkKind {
	switch {
	case l == nil:
		return nil
	case l.mark != "":
		return []jscop.MarkKind{l.mark}
	case l.parallel:
		return []jscop.MarkKind{jscop.Parallel}
	}
	return nil
}
