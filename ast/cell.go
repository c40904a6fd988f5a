package ast

import (
	"fmt"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A cellPiece gives the subscripts of an access where a condition holds. Both speak of the iterators.
type cellPiece struct {
	where      [][]isl.Constraint
	subscripts []isl.Aff
}

// piecesOf returns the pieces of an access. The last has no condition if it takes all the rest.
func (f *function) piecesOf(s *jscop.Statement, access *jscop.Access) []cellPiece {
	if pieces, ok := f.cells[access]; ok {
		return pieces
	}
	sv := f.sv
	functions, ok := jscop.Functions(sv, access.Relation, s.Domain)
	if !ok {
		sv.Fail(fmt.Errorf("statement %s: an access to %s does not name one cell", s.Name, access.Array()))
	}
	var pieces []cellPiece
	rest := sv.IntersectParams(s.Domain, f.scop.Context)
	for _, piece := range functions {
		if sv.IsDisjoint(piece.Domain, rest) {
			continue
		}
		cell := cellPiece{subscripts: piece.Outputs}
		if !sv.IsSubset(rest, piece.Domain) {
			cell.where = sv.Conjunctions(sv.Gist(piece.Domain, rest))
		}
		pieces, rest = append(pieces, cell), sv.Subtract(rest, piece.Domain)
	}
	f.cells[access] = pieces
	return pieces
}

// cell returns the lvalue of a load or store, and the condition under which it has one, or "".
func (b *body) cell(op *jscop.Op) (lvalue, exists string) {
	access := &b.call.Statement.Accesses[op.Access]
	a := b.scop.Array(access.Array())
	name := b.names.of(array, a.Name)
	byPointer := len(a.Sizes) == 0 && a.Storage.Visible()
	if op.Offset != nil {
		if len(a.Sizes) == 0 && !byPointer {
			name = "&" + name
		}
		return fmt.Sprintf("AT(%s, (char *)%s + %s)", b.cType(op.Type), name, b.operand(op.Offset, multiplicative)), ""
	}
	pieces := b.piecesOf(b.call.Statement, access)
	if len(pieces) == 0 {
		return "", "0"
	}
	if pieces[len(pieces)-1].where != nil {
		var all [][]isl.Constraint
		for _, piece := range pieces {
			all = append(all, piece.where...)
		}
		exists = b.holds(all)
	}
	if lvalue = name; byPointer {
		lvalue = name + "[0]"
	}
	for i := range a.Sizes {
		var subscript strings.Builder
		for _, piece := range pieces[:len(pieces)-1] {
			fmt.Fprintf(&subscript, "%s ? %s : ", b.holds(piece.where), b.index(piece.subscripts[i]))
		}
		lvalue += "[" + subscript.String() + b.index(pieces[len(pieces)-1].subscripts[i]) + "]"
	}
	if op.Type != a.Type {
		lvalue = fmt.Sprintf("AT(%s, &%s)", b.cType(op.Type), lvalue)
	}
	return lvalue, exists
}

// index prints an expression of the statement's iterators.
func (b *body) index(a isl.Aff) string { return b.expression(b.call.At(b.sv, a)) }

// holds prints a condition on the statement's iterators.
func (b *body) holds(cond [][]isl.Constraint) string {
	inLoops := make([][]isl.Constraint, len(cond))
	for i, c := range cond {
		inLoops[i] = conjunction(c).transform(func(a isl.Aff) isl.Aff { return a.SubstituteDims(b.call.Args) })
	}
	return b.condition(inLoops)
}
