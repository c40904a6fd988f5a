package isl_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/jscop/jscop/isl"
)

// event is one instance of a random statement, each of which has one access.
type event struct {
	statement int
	role      string
	instance  point
	cell      int64
	time      point
}

func statementTuple(k int) isl.Tuple { return isl.NewTuple(fmt.Sprint("S", k), "i", "j") }

// randomProgram returns a dataflow problem and its events. Times may coincide.
func (c *trial) randomProgram() (p isl.FlowProblem, events []event, statements int) {
	sv := c.sv
	roles := map[string]*isl.UnionMap{"sink": &p.Sinks, "must": &p.MustSources, "may": &p.MaySources, "kill": &p.Kills}
	simple := func() isl.Aff {
		i, j := isl.Dim(0), isl.Dim(1)
		return []isl.Aff{i, j, i.Add(j), j.Neg(), i.FloorDiv(2), j.Mod(3), i.Scale(2), {}, {}}[c.IntN(9)].Plus(c.between(0, 1))
	}
	statements = 2 + c.IntN(4)
	for k := range statements {
		role := []string{"must", "must", "must", "may", "kill"}[c.IntN(5)]
		if k == 0 {
			role = "sink"
		}
		constraints := append(box(2), c.constraint(2))
		domain := isl.NewSet(isl.SetSpace(statementTuple(k)), constraints...)
		cell, time := simple(), []isl.Aff{simple(), simple(), simple()}
		access := sv.IntersectDomain(isl.MapOf(statementTuple(k), isl.NewTuple("A", "x"), cell), domain)
		*roles[role] = sv.Union(*roles[role], isl.UnionOfMaps(access))
		p.Schedule = sv.Union(p.Schedule, isl.UnionOfMaps(isl.MapOf(statementTuple(k), isl.AnonymousTuple(3), time...)))
		for _, instance := range filter(boxPoints(2), func(p point) bool { return satisfies(p, constraints) }) {
			e := event{statement: k, role: role, instance: instance}
			e.cell, _ = valueAt(cell, instance).Int64()
			for i := range time {
				e.time[i], _ = valueAt(time[i], instance).Int64()
			}
			events = append(events, e)
		}
	}
	return p, events, statements
}

// reaching returns the events that may be the last to touch the cell of a sink.
func reaching(events []event, sink event) []event {
	earlier := slices.DeleteFunc(slices.Clone(events), func(e event) bool {
		return e.role == "sink" || e.cell != sink.cell || comparePoints(e.time, sink.time) >= 0
	})
	return slices.DeleteFunc(slices.Clone(earlier), func(e event) bool {
		return slices.ContainsFunc(earlier, func(later event) bool {
			order := comparePoints(later.time, e.time)
			return later.role != "may" && (order > 0 || order == 0 && later.statement == e.statement && comparePoints(later.instance, e.instance) > 0)
		})
	})
}

func TestFlowAgreesWithRunningTheProgram(t *testing.T) {
	forSeeds(t, 150, func(c *trial) {
		c.huge = false
		problem, events, statements := c.randomProgram()
		must, may := make([][]point, statements), make([][]point, statements)
		var mustNone, mayNone []point
		for _, sink := range events {
			if sink.role != "sink" {
				continue
			}
			sources := reaching(events, sink)
			access := point{sink.instance[0], sink.instance[1], sink.cell}
			if len(sources) == 0 {
				mustNone = append(mustNone, access)
			}
			if !slices.ContainsFunc(sources, func(e event) bool { return e.role != "may" }) {
				mayNone = append(mayNone, access)
			}
			for _, e := range sources {
				pair := point{e.instance[0], e.instance[1], sink.instance[0], sink.instance[1]}
				if e.role != "kill" {
					may[e.statement] = append(may[e.statement], pair)
				}
				if e.role == "must" && len(sources) == 1 {
					must[e.statement] = append(must[e.statement], pair)
				}
			}
		}
		got, about := c.sv.Flow(problem), fmt.Sprintf(" of %+v", problem)
		cells := isl.MapSpace(statementTuple(0), isl.NewTuple("A", "x"))
		c.expect("MustNoSource"+about, got.MustNoSource.Extract(cells).Flatten(), mustNone)
		c.expect("MayNoSource"+about, got.MayNoSource.Extract(cells).Flatten(), mayNone)
		for k := range statements {
			pairs := isl.MapSpace(statementTuple(k), statementTuple(0))
			c.expect("Must"+about, got.Must.Extract(pairs).Flatten(), must[k])
			c.expect("May"+about, got.May.Extract(pairs).Flatten(), may[k])
			full := got.Full.Extract(isl.MapSpace(statementTuple(k), isl.Nest("", cells.In(), cells.Out())))
			c.expect("Full"+about, c.sv.ProjectOut(full.Flatten(), 4, 1), may[k])
		}
	})
}
