package schedtest

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// An Event is one instance at a fixed size.
type Event struct {
	Statement *jscop.Statement
	Name      string // as in "S[1 2]"
	Iterators []isl.Int
	Time      []isl.Int
	Cells     [][]string // by access
}

// Written returns the cells that the instance may change.
func (e Event) Written() (cells []string) {
	for i, a := range e.Statement.Accesses {
		if a.IsWrite() {
			cells = append(cells, e.Cells[i]...)
		}
	}
	return cells
}

// Sizes gives every parameter of a SCoP the value n.
func Sizes(scop *jscop.Scop, n int64) map[string]isl.Int {
	sizes := map[string]isl.Int{}
	for _, name := range scop.Context.Space().Params() {
		sizes[name] = isl.NewInt(n)
	}
	return sizes
}

// Events lists the instances that run when every parameter is n, in the original version or the current one.
func Events(sv *isl.Solver, scop *jscop.Scop, n int64, original bool) []Event {
	return EventsAt(sv, scop, Sizes(scop, n), original)
}

// EventsAt is Events for any values of the parameters.
func EventsAt(sv *isl.Solver, scop *jscop.Scop, size map[string]isl.Int, original bool) (events []Event) {
	width := 0
	for _, s := range scop.Statements {
		domain, schedule := sv.Subtract(s.Domain, scop.Dead.Extract(s.Domain.Space())), s.Schedule
		if original {
			if domain, schedule = s.Domain, s.OriginalSchedule; schedule.IsZero() {
				continue
			}
		}
		images := func(relation isl.Map) map[string][][]isl.Int {
			table := map[string][][]isl.Int{}
			for p := range sv.Points(sv.FixParams(sv.IntersectDomain(relation, domain).Flatten(), size)) {
				key := fmt.Sprint(p.Coords[:domain.Dims()])
				table[key] = append(table[key], slices.Clone(p.Coords[domain.Dims():]))
			}
			return table
		}
		times, first := images(schedule), len(events)
		for p := range sv.Points(sv.FixParams(domain, size)) {
			events = append(events, Event{s, fmt.Sprint(s.Name, p.Coords), slices.Clone(p.Coords), times[fmt.Sprint(p.Coords)][0], nil})
		}
		slices.SortFunc(events[first:], func(a, b Event) int { return slices.CompareFunc(a.Iterators, b.Iterators, isl.Int.Cmp) })
		for _, a := range s.Accesses {
			relation := a.Relation
			if original {
				relation = a.Original
			}
			cells := images(relation)
			for i := first; i < len(events); i++ {
				var names []string
				for _, cell := range cells[fmt.Sprint(events[i].Iterators)] {
					names = append(names, fmt.Sprint(relation.Space().Out().Name(), " ", cell))
				}
				events[i].Cells = append(events[i].Cells, names)
			}
		}
		width = max(width, schedule.OutDims())
	}
	for i, e := range events {
		events[i].Time = append(e.Time, make([]isl.Int, width-len(e.Time))...)
	}
	slices.SortStableFunc(events, func(a, b Event) int { return slices.CompareFunc(a.Time, b.Time, isl.Int.Cmp) })
	return events
}

// A value names the instance that wrote it, and the updates since.
type value struct {
	origin   string
	operator string
	updates  []string // sorted, as they commute
}

const undefined = "undefined"

// run returns the value that each read sees, and that each visible cell is left with.
func run(scop *jscop.Scop, events []Event) (reads, memory map[string]string) {
	isVisible := func(cell string) bool {
		name, _, _ := strings.Cut(cell, " ")
		return scop.Array(name).Storage.Visible()
	}
	cells := map[string]value{}
	load := func(cell string) value {
		if v, ok := cells[cell]; ok {
			return v
		} else if isVisible(cell) {
			return value{origin: cell}
		}
		return value{origin: undefined}
	}
	reads, memory = map[string]string{}, map[string]string{}
	mayHaveRemoved := !scop.Dead.IsPlainEmpty() || slices.ContainsFunc(scop.Statements, func(s *jscop.Statement) bool {
		return slices.ContainsFunc(s.Accesses, func(a jscop.Access) bool { return !a.Original.IsZero() && !a.Relation.PlainEqual(a.Original) })
	})
	for _, e := range events {
		s := e.Statement
		// Like the judge, this looks through a copy only if an edit added it or may have removed it.
		isCopy := len(s.Body) == 2 && s.Body[0].Opcode == jscop.OpLoad && (s.OriginalSchedule.IsZero() || mayHaveRemoved)
		for i, a := range s.Accesses {
			if a.Kind != jscop.MustWrite && !isCopy && (s.Reduction == nil || i != s.Reduction.Read) {
				for c, cell := range e.Cells[i] {
					reads[fmt.Sprint(e.Name, " access ", i, ".", c)] = fmt.Sprint(load(cell))
				}
			}
		}
		for _, cell := range e.Written() {
			v := value{origin: e.Name}
			if isCopy {
				v = load(e.Cells[0][0])
			} else if r := s.Reduction; r != nil {
				if v = load(e.Cells[r.Read][0]); v.operator != r.Operator {
					v = value{origin: fmt.Sprint(v), operator: r.Operator}
				}
				reads[e.Name+" updates"] = v.origin
				v.updates = slices.Sorted(slices.Values(append(slices.Clone(v.updates), e.Name)))
			}
			cells[cell] = v
		}
	}
	for cell, v := range cells {
		if isVisible(cell) && v.origin != cell {
			memory[cell] = fmt.Sprint(v)
		}
	}
	return reads, memory
}

// Difference runs a SCoP and its original with every parameter n, and describes a value that differs, if any.
func Difference(sv *isl.Solver, scop *jscop.Scop, n int64) string {
	return DifferenceAt(sv, scop, Sizes(scop, n))
}

// DifferenceAt is Difference for any values of the parameters.
func DifferenceAt(sv *isl.Solver, scop *jscop.Scop, size map[string]isl.Int) string {
	wantReads, wantMemory := run(scop, EventsAt(sv, scop, size, true))
	reads, memory := run(scop, EventsAt(sv, scop, size, false))
	for _, read := range slices.Sorted(maps.Keys(reads)) {
		if want := wantReads[read]; want != reads[read] && want != fmt.Sprint(value{origin: undefined}) {
			return fmt.Sprintf("%s sees %s, not %s", read, reads[read], want)
		}
	}
	for _, cell := range slices.Sorted(slices.Values(slices.AppendSeq(slices.Collect(maps.Keys(memory)), maps.Keys(wantMemory)))) {
		if memory[cell] != wantMemory[cell] {
			return fmt.Sprintf("%s ends as %s, not %s", cell, cmp.Or(memory[cell], "it was"), cmp.Or(wantMemory[cell], "as it was"))
		}
	}
	return ""
}
