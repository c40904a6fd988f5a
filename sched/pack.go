package sched

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// checkPacks checks that each buffer holds what its readers would have computed: instances that
// share a cell of it read the same cells, and nothing writes those between the fill and the use.
func (j *judge) checkPacks() {
	var buffers []string
	for m, mark := range j.scop.Marks {
		if mark.Kind != jscop.Pack {
			continue
		}
		place := Place{Key: MarksKey, Index: m}
		fail := func(format string, args ...any) { j.faults = append(j.faults, malformedf(place, format, args...)) }
		p, err := j.scop.ResolvePack(j.sv, mark)
		if err != nil {
			fail("%v", err)
			continue
		}
		buffer := mark.Layout.Space().Out().Name()
		layout := j.sv.IntersectDomain(mark.Layout, p.Instances)
		if slices.Contains(buffers, buffer) {
			fail("another pack mark has the buffer %s too", buffer)
			continue
		}
		buffers = append(buffers, buffer)
		if !j.sv.IsSingleValued(mark.Layout) && !j.sv.IsSingleValued(layout) || !j.sv.IsSubset(p.Instances, j.sv.Domain(mark.Layout)) {
			fail("the layout must give each packed instance of %s exactly one cell of %s", p.Statement.Name, buffer)
			continue
		}
		if _, err := p.Extents(j.sv, j.scop.Context); err != nil {
			fail("%v", err)
			continue
		}
		j.checkPackOutsideLanes(p, fail)
		for _, op := range p.Ops {
			if op.Opcode != jscop.OpLoad {
				continue
			}
			if !j.sv.IsSingleValued(p.Source(j.sv, op.Access)) {
				fail("instances of %s that read different cells of %s share a cell of %s: give the layout more dimensions, or pack further inside",
					p.Statement.Name, p.Statement.Accesses[op.Access].Array(), buffer)
				break
			}
			j.checkPackedRead(p, op.Access, place)
		}
	}
}

// checkPackOutsideLanes refuses a buffer that the lanes of a vector loop would all fill at once.
func (j *judge) checkPackOutsideLanes(p *jscop.Packing, fail func(string, ...any)) {
	for _, mark := range j.scop.Marks {
		if d := p.Statement.Loop(mark.Loop); mark.Kind == jscop.Vector && d >= 0 && d < p.Outer &&
			!j.sv.IsDisjoint(mark.Instances, isl.UnionOfSets(p.Instances)) {
			fail("%s of %s cannot be packed inside the vector loop %s", p.Value.Name, p.Statement.Name, mark.Loop)
		}
	}
}

func (j *judge) checkPackedRead(p *jscop.Packing, access int, place Place) {
	statement := slices.Index(j.scop.Statements, p.Statement)
	sites := j.sites[p.Statement.Accesses[access].Array()]
	at := slices.IndexFunc(sites, func(s *site) bool { return s.statement == statement && s.access == access })
	if at < 0 {
		return
	}
	packed := &concurrentLoop{instances: map[int]*function{statement: {parts: partsOf(j.sv, p.Instances, nil)}}}
	outer := 1 + p.Outer // the phase comes first
	for _, writer := range filter(sites, isWrite) {
		write, read := sideBySide(writer, sites[at])
		for meeting := range j.meetings(writer, sites[at]) {
			for s := range packed.inside(meeting, read) {
				for pair := range j.current.pairs(s, write, read) {
					same, ok := pair.withEqual(pair.first[:outer], pair.second[:outer])
					if !ok {
						continue
					}
					for between := range same.less(pair.first[outer:], pair.second[outer:]) {
						if j.sv.IsEmpty(between.set()) {
							continue
						}
						if e, ok := smallest(j.sv, j.scop, between.set()); ok {
							v := j.violation(e, Flow, write, read)
							j.faults = append(j.faults, faultf(place,
								"%s of %s cannot be packed here: %v writes %s after the buffer is filled, and %v needs that value%s",
								p.Value.Name, p.Statement.Name, v.Source, element(v.Array, v.Cell), v.Sink, when(v.Parameters)))
							return
						}
					}
				}
			}
		}
	}
}
