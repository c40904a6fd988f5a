package jscop

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
)

// stackBytes is the largest buffer that is not allocated on the heap.
const stackBytes = 2048

// LowerPacks returns the Scop with each pack mark spelled out: a new array, a statement that
// fills it, and a read of it in place of the packed value. A statement that is packed for only
// some instances is split in two. The marks must be legal.
func LowerPacks(sv *isl.Solver, scop *Scop) (*Scop, error) {
	if !slices.ContainsFunc(scop.Marks, func(m Mark) bool { return m.Kind == Pack }) {
		return scop, nil
	}
	l := lowering{sv: sv, scop: scop.Clone(), gaps: map[int]int{}}
	var packings []*Packing
	for _, mark := range scop.Marks {
		if mark.Kind != Pack {
			continue
		}
		p, err := scop.ResolvePack(sv, mark)
		if err != nil {
			return nil, err
		}
		if p.Instances = l.living(p.Instances); !sv.IsEmpty(p.Instances) {
			p.Fill = sv.IntersectDomain(p.Fill, p.Instances)
			packings = append(packings, p)
			l.gaps[p.Outer]++
		}
	}
	l.scop.Marks = slices.DeleteFunc(l.scop.Marks, func(m Mark) bool { return m.Kind == Pack })
	l.openGaps()
	parts := map[string][]*Statement{}
	for _, p := range packings {
		if err := l.addCopy(p); err != nil {
			return nil, err
		}
		name := p.Statement.Name
		if parts[name] == nil {
			parts[name] = []*Statement{l.scop.Statement(name)}
		}
		for _, part := range parts[name] {
			if rest := l.readBuffer(part, p); rest != nil {
				parts[name] = append(parts[name], rest)
			}
		}
	}
	return l.scop, nil
}

type lowering struct {
	sv   *isl.Solver
	scop *Scop
	// gaps counts the copies in front of each schedule dimension. There, every time gets one more
	// dimension, which is 0 but for the copies, so that they come first.
	gaps   map[int]int
	copies int
}

func (l *lowering) living(instances isl.Set) isl.Set {
	return l.sv.Subtract(instances, l.scop.Dead.Extract(instances.Space()))
}

// withGaps spreads out the first dimensions of a time, or their names.
func withGaps[T any](time []T, gaps map[int]int) []T {
	var spread []T
	for d, t := range time {
		if gaps[d] > 0 {
			var zero T
			spread = append(spread, zero)
		}
		spread = append(spread, t)
	}
	return spread
}

func dims(first, count int) []isl.Aff {
	affs := make([]isl.Aff, count)
	for i := range affs {
		affs[i] = isl.Dim(first + i)
	}
	return affs
}

func (l *lowering) spreading(times isl.Tuple) isl.Map {
	spread := withGaps(dims(0, times.Len()), l.gaps)
	return isl.MapOf(times, isl.AnonymousTuple(len(spread)), spread...)
}

func (l *lowering) openGaps() {
	for _, s := range l.scop.Statements {
		s.Schedule = l.sv.ApplyRange(s.Schedule, l.spreading(s.Schedule.Space().Out()))
		s.Loops = withGaps(s.Loops, l.gaps)
	}
	for i, mark := range l.scop.Marks {
		if mark.Kind == Isolate {
			l.scop.Marks[i].Set = l.sv.Apply(mark.Set, l.spreading(mark.Set.Space().Out()))
		}
	}
}

func (l *lowering) freshName(base string) string {
	name := base
	for i := 2; l.scop.Statement(name) != nil; i++ {
		name = fmt.Sprint(base, i)
	}
	return name
}

func (l *lowering) addCopy(p *Packing) error {
	sizes, err := p.Extents(l.sv, l.scop.Context)
	if err != nil {
		return err
	}
	buffer := &Array{Name: p.Layout.Space().Out().Name(), Type: p.Value.Type, Sizes: sizes, Storage: Stack}
	bytes := int64(buffer.Type.Bytes())
	for _, size := range sizes {
		extent, _ := size.Extent.Constant().Int64()
		if bytes *= extent; !size.Extent.IsConstant() || bytes > stackBytes {
			buffer.Storage = Heap
			break
		}
	}
	l.scop.Arrays = append(l.scop.Arrays, buffer)

	name := l.freshName("fill_" + buffer.Name)
	tuple := isl.NewTuple(name, make([]string, p.Fill.OutDims())...)
	cell := dims(p.Outer, len(sizes))
	l.copies++
	time := slices.Concat(withGaps(dims(0, p.Outer), l.gaps), []isl.Aff{isl.Const(int64(-l.copies))}, cell)
	outerLoops := withGaps(append(slices.Clone(p.Statement.Loops), make([]string, p.Outer)...)[:p.Outer], l.gaps)
	fill := &Statement{
		Name: name, Location: p.Statement.Location, Domain: l.sv.Coalesce(l.sv.Range(p.Fill).WithTuple(tuple)),
		Schedule: isl.MapOf(tuple, isl.AnonymousTuple(len(time)), time...), Loops: append(outerLoops, ""),
	}
	for d := range cell {
		fill.Loops = append(fill.Loops, fmt.Sprint(buffer.Name, "_", d))
	}
	fill.Body, fill.Accesses = rewrite(p.Ops, nil, func(access int) Access {
		return Access{Kind: Read, Relation: p.Source(l.sv, access).WithIn(tuple)}
	})
	value := fill.Body[len(fill.Body)-1]
	fill.Body = append(fill.Body, &Op{Name: value.Name + "_packed", Opcode: OpStore, Type: value.Type, Args: []*Op{value}, Access: len(fill.Accesses)})
	fill.Accesses = append(fill.Accesses, Access{Kind: MustWrite, Relation: isl.MapOf(tuple, p.Layout.Space().Out(), cell...)})
	l.scop.Statements = append(l.scop.Statements, fill)
	l.markCopy(fill, p, len(cell))
	return nil
}

// markCopy extends the parallel marks of the outer loops to a copy, and makes its own loops vector code.
func (l *lowering) markCopy(fill *Statement, p *Packing, loops int) {
	all := isl.UnionOfSets(isl.NewSet(fill.Domain.Space()))
	for i, mark := range l.scop.Marks {
		if mark.Kind == Parallel && fill.Loop(mark.Loop) >= 0 && !l.sv.IsDisjoint(mark.Instances, isl.UnionOfSets(p.Instances)) {
			l.scop.Marks[i].Instances = l.sv.Union(mark.Instances, all)
		}
	}
	lanes := l.scop.Target.OrGeneric().VectorBits / 8 / p.Value.Type.Bytes()
	if loops == 0 || lanes < 2 {
		return
	}
	last := len(fill.Loops) - 1
	l.scop.Marks = append(l.scop.Marks, Mark{Kind: Vector, Instances: all, Loop: fill.Loops[last], Width: lanes})
	// If the source runs along the loop around that, square tiles of it are transposed in registers.
	if pieces, ok := Functions(l.sv, fill.Accesses[0].Relation, fill.Domain); ok && loops > 1 && len(pieces) == 1 {
		source := pieces[0].Outputs
		if len(source) > 0 && source[len(source)-1].Coeff(isl.Dim(fill.Domain.Dims()-2)).Is(1) {
			l.scop.Marks = append(l.scop.Marks, Mark{Kind: Unroll, Instances: all, Loop: fill.Loops[last-1], Width: lanes})
		}
	}
}

// rewrite copies a body with some operations replaced, and numbers the accesses that it uses anew.
func rewrite(body []*Op, replaced map[string]*Op, access func(int) Access) ([]*Op, []Access) {
	var accesses []Access
	copies, numbers := map[*Op]*Op{}, map[int]int{}
	rewritten := make([]*Op, len(body))
	for i, op := range body {
		c := *op
		if replacement := replaced[op.Name]; replacement != nil {
			c = *replacement
		}
		c.Args = slices.Clone(c.Args)
		for j, arg := range c.Args {
			c.Args[j] = copies[arg]
		}
		c.When, c.Offset = copies[c.When], copies[c.Offset]
		if c.TouchesMemory() {
			if _, seen := numbers[c.Access]; !seen {
				numbers[c.Access], accesses = len(accesses), append(accesses, access(c.Access))
			}
			c.Access = numbers[c.Access]
		}
		c.copyOf = op.Original()
		if replaced[op.Name] != nil {
			c.copyOf = nil
		}
		copies[op], rewritten[i] = &c, &c
	}
	return rewritten, accesses
}

// readBuffer makes the packed instances of a statement read the buffer.
// If it has other instances too, they become a new statement, which is returned.
func (l *lowering) readBuffer(s *Statement, p *Packing) (rest *Statement) {
	tuple := s.Domain.Space().Out()
	packed := p.Instances.WithTuple(tuple)
	if l.sv.IsDisjoint(s.Domain, packed) || !slices.ContainsFunc(s.Body, func(op *Op) bool { return op.Name == p.Value.Name }) {
		return nil
	}
	if others := l.sv.Coalesce(l.sv.Subtract(s.Domain, packed)); !l.sv.IsEmpty(others) {
		rest = l.splitOff(s, others)
		s.Domain = l.sv.Intersect(s.Domain, packed)
	}
	const buffer = -1
	load := &Op{Name: p.Value.Name, Opcode: OpLoad, Type: p.Value.Type, Access: buffer}
	old := s.Accesses
	s.Body, s.Accesses = rewrite(s.Body, map[string]*Op{load.Name: load}, func(access int) Access {
		if access == buffer {
			return Access{Kind: Read, Relation: p.Layout.WithIn(tuple)}
		}
		return old[access]
	})
	live := Needed(s.Body, func(op *Op) bool { return op.Opcode != OpLoad && op.CanTrap() })
	old = s.Accesses
	s.Body, s.Accesses = rewrite(live, nil, func(access int) Access { return old[access] })
	s.Reduction = nil
	return rest
}

// splitOff adds a copy of a statement that has the given instances, right after it.
func (l *lowering) splitOff(s *Statement, instances isl.Set) *Statement {
	tuple := s.Domain.Space().Out()
	if !l.sv.IsInjective(l.sv.IntersectDomain(s.Schedule, s.Domain)) {
		l.breakTies()
	}
	rest := s.Clone()
	rest.Name = l.freshName(s.Name + "_unpacked")
	renamed := isl.NewTuple(rest.Name, tuple.DimNames()...)
	rest.Domain, rest.Schedule, rest.OriginalSchedule = instances.WithTuple(renamed), s.Schedule.WithIn(renamed), isl.Map{}
	for i, access := range rest.Accesses {
		rest.Accesses[i] = Access{Kind: access.Kind, Relation: access.Relation.WithIn(renamed)}
	}
	extend := func(u isl.UnionSet) isl.UnionSet {
		return l.sv.Union(u, isl.UnionOfSets(u.Extract(s.Domain.Space()).WithTuple(renamed)))
	}
	for i, mark := range l.scop.Marks {
		l.scop.Marks[i].Instances = extend(mark.Instances)
	}
	l.scop.Dead = extend(l.scop.Dead)
	l.scop.Statements = slices.Insert(l.scop.Statements, slices.Index(l.scop.Statements, s)+1, rest)
	return rest
}

// breakTies writes into the schedules the order in which instances with equal times run.
func (l *lowering) breakTies() {
	length := 0
	for _, s := range l.scop.Statements {
		length = max(length, s.Schedule.OutDims())
	}
	for i, s := range l.scop.Statements {
		tail := slices.Concat(make([]isl.Aff, length-s.Schedule.OutDims()), []isl.Aff{isl.Const(int64(i))}, dims(0, s.Domain.Dims()))
		s.Schedule = l.sv.FlatRangeProduct(s.Schedule, isl.MapOf(s.Domain.Space().Out(), isl.AnonymousTuple(len(tail)), tail...))
		s.Loops = append(s.Loops, make([]string, max(s.Schedule.OutDims()-len(s.Loops), 0))...)
	}
}
