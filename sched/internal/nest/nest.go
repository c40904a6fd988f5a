// Package nest sees the loops in flat schedules.
//
// A schedule such as S0 -> [i, 0, j], S1 -> [i, 1, k, j] has no tree, but implies one: two
// statements share the loop at a dimension unless different constants part them before it. Here they
// share i and nothing else. Inserting a dimension that is 0 everywhere never changes the order, so
// edits insert freely, and Store drops again the dimensions that order nothing.
package nest

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A Nest holds the schedules of a SCoP as expressions. All times have the same length.
type Nest struct {
	Statements []*Statement
}

// A Statement is one of the SCoP's, with its schedule taken apart.
type Statement struct {
	*jscop.Statement
	Names  []string // of each dimension; "" for one that is no loop
	Pieces []Piece
}

// A Piece is the time of some instances. Where is simplified against the domain.
type Piece struct {
	Where isl.Set
	Time  []isl.Aff
}

// Load takes apart the schedules of scop, which must give each instance one time. A loop without a
// name is called after its dimension: c0, c1 and so on.
func Load(sv *isl.Solver, scop *jscop.Scop) (*Nest, error) {
	n := &Nest{}
	for _, t := range scop.Statements {
		pieces, ok := jscop.Functions(sv, t.Schedule, t.Domain)
		if !ok {
			return nil, fmt.Errorf("the schedule of %s gives an instance more than one time", t.Name)
		}
		s := &Statement{Statement: t, Names: make([]string, t.Schedule.OutDims())}
		copy(s.Names, t.Loops)
		for _, piece := range pieces {
			s.AddPiece(sv, piece.Domain, piece.Outputs)
		}
		if len(s.Pieces) == 0 {
			s.Pieces = []Piece{{sv.Domain(t.Schedule), make([]isl.Aff, len(s.Names))}}
		}
		for d := range s.Names {
			if s.Names[d] == "" && slices.ContainsFunc(s.Pieces, func(p Piece) bool { return !p.Time[d].IsConstant() }) {
				s.Names[d] = Fresh(fmt.Sprint("c", d), s)
			}
		}
		n.Statements = append(n.Statements, s)
	}
	n.Pad()
	return n, nil
}

// AddPiece gives a time to the instances in where, if there are any.
func (s *Statement) AddPiece(sv *isl.Solver, where isl.Set, time []isl.Aff) {
	if !where.IsPlainUniverse() {
		if sv.IsDisjoint(where, s.Domain) {
			return
		}
		where = sv.Coalesce(sv.Gist(where, s.Domain))
	}
	s.Pieces = append(s.Pieces, Piece{where, slices.Clone(time)})
}

// Fresh returns name, numbered if need be so that none of the statements has a loop of that name.
func Fresh(name string, statements ...*Statement) string {
	fresh := name
	for i := 2; slices.ContainsFunc(statements, func(s *Statement) bool { return s.Dim(fresh) >= 0 }); i++ {
		fresh = fmt.Sprint(name, i)
	}
	return fresh
}

// Dim returns the dimension of the named loop, or -1.
func (s *Statement) Dim(loop string) int { return slices.Index(s.Names, loop) }

// Len is the length of the times.
func (n *Nest) Len() (length int) {
	for _, s := range n.Statements {
		length = max(length, len(s.Names))
	}
	return length
}

// Pad gives all times the same length again.
func (n *Nest) Pad() {
	length := n.Len()
	for _, s := range n.Statements {
		for len(s.Names) < length {
			s.Insert(len(s.Names))
		}
	}
}

// Insert gives the statement a dimension that is 0.
func (s *Statement) Insert(d int) {
	s.Names = slices.Insert(s.Names, d, "")
	for i := range s.Pieces {
		s.Pieces[i].Time = slices.Insert(s.Pieces[i].Time, d, isl.Aff{})
	}
}

// Insert gives all statements a dimension that is 0.
func (n *Nest) Insert(d int) {
	for _, s := range n.Statements {
		s.Insert(d)
	}
}

// Remove takes a dimension away.
func (s *Statement) Remove(d int) {
	s.Names = slices.Delete(s.Names, d, d+1)
	for i := range s.Pieces {
		s.Pieces[i].Time = slices.Delete(s.Pieces[i].Time, d, d+1)
	}
}

// Set computes a dimension anew from the time of each piece.
func (s *Statement) Set(d int, value func(time []isl.Aff) isl.Aff) {
	for _, p := range s.Pieces {
		p.Time[d] = value(p.Time)
	}
}

// Place makes a dimension the given constant.
func (s *Statement) Place(d, position int) {
	s.Set(d, func([]isl.Aff) isl.Aff { return isl.Const(int64(position)) })
}

// parting returns the first dimension at which two times are different constants, and their order.
func parting(a, b []isl.Aff) (d, order int) {
	for d = range min(len(a), len(b)) {
		if a[d].IsConstant() && b[d].IsConstant() && !a[d].Equal(b[d]) {
			return d, a[d].Constant().Cmp(b[d].Constant())
		}
	}
	return max(len(a), len(b)), 0
}

// Parting returns the dimension at which constants have parted all pieces of s from all of t.
func Parting(s, t *Statement) (last int) {
	for _, p := range s.Pieces {
		for _, q := range t.Pieces {
			d, _ := parting(p.Time, q.Time)
			last = max(last, d)
		}
	}
	return last
}

// Compare orders statements as they stand in the generated code.
func Compare(s, t *Statement) int {
	_, order := parting(s.Pieces[0].Time, t.Pieces[0].Time)
	return order
}

// Sharing returns the statements that have not parted from s before dimension d, in the order of
// the generated code. Those are the statements in its loop at d.
func (n *Nest) Sharing(s *Statement, d int) []*Statement {
	group := []*Statement{s}
	for i := 0; i < len(group); i++ {
		for _, t := range n.Statements {
			if !slices.Contains(group, t) && Parting(group[i], t) >= d {
				group = append(group, t)
			}
		}
	}
	group = slices.DeleteFunc(slices.Clone(n.Statements), func(t *Statement) bool { return !slices.Contains(group, t) })
	slices.SortStableFunc(group, Compare)
	return group
}

// Map returns the first dimensions of the statement's times as a map.
func (s *Statement) Map(sv *isl.Solver, dims int) isl.Map {
	in, out := s.Domain.Space().Out(), isl.AnonymousTuple(dims)
	whole := isl.EmptyMap(isl.MapSpace(in, out))
	for _, p := range s.Pieces {
		whole = sv.Union(whole, sv.IntersectDomain(isl.MapOf(in, out, p.Time[:dims]...), p.Where))
	}
	return whole
}

// Store writes the schedules back into the SCoP's statements.
func (n *Nest) Store(sv *isl.Solver) {
	n.Pad()
	n.compact(n.Statements, 0)
	n.Pad()
	for _, s := range n.Statements {
		s.mergePieces(sv)
		s.Schedule, s.Loops = s.Map(sv, len(s.Names)), s.Names
	}
}

func (s *Statement) mergePieces(sv *isl.Solver) {
	var merged []Piece
	for _, p := range s.Pieces {
		i := slices.IndexFunc(merged, func(q Piece) bool { return slices.EqualFunc(p.Time, q.Time, isl.Aff.Equal) })
		if i < 0 {
			merged = append(merged, p)
		} else {
			merged[i].Where = sv.Coalesce(sv.Gist(sv.Union(merged[i].Where, p.Where), s.Domain))
		}
	}
	s.Pieces = merged
}

// compact drops, from d on, the dimensions that are the same constant throughout a group of
// statements that nothing has parted yet.
func (n *Nest) compact(group []*Statement, d int) {
	for len(group) > 0 && d < len(group[0].Names) {
		first := group[0].Pieces[0].Time[d]
		if !slices.ContainsFunc(group, func(s *Statement) bool {
			return s.Names[d] != "" || slices.ContainsFunc(s.Pieces, func(p Piece) bool { return !p.Time[d].Equal(first) })
		}) {
			for _, s := range group {
				s.Remove(d)
			}
			continue
		}
		rest := Nest{slices.Clone(group)}
		for len(rest.Statements) > 0 {
			part := rest.Sharing(rest.Statements[0], d+1)
			rest.Statements = slices.DeleteFunc(rest.Statements, func(s *Statement) bool { return slices.Contains(part, s) })
			n.compact(part, d+1)
		}
		return
	}
}
