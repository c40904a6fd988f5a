// Package retime lays the schedules of another tool over a Scop.
package retime

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// Scop returns base with the given schedules, by the names of the statements. New loops take
// their names from hints, by dimension. It fails if a statement with marks would change, since
// the marks speak of its old loops.
func Scop(sv *isl.Solver, base *jscop.Scop, schedules map[string]isl.Map, hints []string) (*jscop.Scop, error) {
	scop := base.Clone()
	for _, s := range scop.Statements {
		schedule, ok := schedules[s.Name]
		if !ok {
			return nil, fmt.Errorf("statement %s has no schedule", s.Name)
		}
		length := max(schedule.OutDims(), s.Schedule.OutDims())
		live := func(m isl.Map) isl.Map {
			return sv.IntersectParams(sv.IntersectDomain(jscop.PadSchedule(m, length), s.Domain), scop.Context)
		}
		if sv.IsEqual(live(schedule), live(s.Schedule)) {
			continue
		}
		if slices.ContainsFunc(scop.Marks, func(m jscop.Mark) bool { return !m.Instances.Extract(s.Domain.Space()).IsPlainEmpty() }) {
			return nil, errors.New("statement " + s.Name + " has a new schedule, but marks on its old loops; start from a file without marks")
		}
		s.Schedule = sv.GistDomain(schedule, s.Domain).WithParams(scop.Context.Space().Params())
		s.Loops = LoopNames(sv, s, hints)
		if scop.Generate.IsPlainEmpty() { // or the new schedule would have no effect
			scop.Generate = isl.NewSet(scop.Generate.Space())
		}
	}
	return scop, nil
}

// LoopNames names each dimension of the statement's schedule that is not constant: by its hint, or
// after the iterator that it equals, or by its position.
func LoopNames(sv *isl.Solver, s *jscop.Statement, hints []string) []string {
	names := make([]string, s.Schedule.OutDims())
	schedule := sv.IntersectDomain(s.Schedule, s.Domain)
	times, pairs := sv.Range(schedule), schedule.Flatten()
	point, ok := sv.Sample(times)
	for d := range names {
		if !ok || sv.IsSubset(times, times.Where(isl.Dim(d).EQ(isl.ConstInt(point.Coords[d])))) {
			continue
		}
		choices := slices.Clone(hints[min(d, len(hints)):min(d+1, len(hints))])
		for k, iterator := range s.Domain.Space().Out().DimNames() {
			if sv.IsSubset(pairs, pairs.Where(isl.Dim(k).EQ(isl.Dim(s.Domain.Dims()+d)))) {
				choices = append(choices, iterator)
			}
		}
		choices = slices.DeleteFunc(choices, func(name string) bool { return !isl.IsIdentifier(name) || slices.Contains(names, name) })
		names[d] = append(choices, fmt.Sprint("c", d))[0]
	}
	return names
}
