package bind

import (
	"fmt"
	"slices"

	"github.com/jscop/jscop/jscop"
)

// editAccesses adds the file's new arrays to the model, and the accesses that differ from their instructions.
func (b *binder) editAccesses() {
	for _, a := range b.file.Scop.Arrays {
		if a.Storage.Added() {
			b.addArray(*a)
		}
	}
	understood := map[fileAccess]bool{}
	for _, s := range b.Scop.Statements {
		sources := b.fileAccesses(s)
		for i := range s.Accesses {
			if source, ok := sources[i]; ok {
				understood[source] = b.editAccess(s, &s.Accesses[i], source) || understood[source]
			}
		}
	}
	var doubtful []string
	for _, t := range b.file.Scop.Statements {
		for i, a := range t.Accesses {
			if source := (fileAccess{t, i}); a.Relation.OutDims() > 0 && !understood[source] && !slices.Contains(doubtful, a.Array()) {
				doubtful = append(doubtful, a.Array())
				b.Warnings = append(b.Warnings, b.file.At(source.part("relation"),
					fmt.Errorf("jscop sees %s in other terms than Polly, so an edit of its subscripts would have no effect", a.Array())))
			}
		}
	}
}

// editAccess carries over one access, and reports whether it could tell what the file means by it.
func (b *binder) editAccess(s *jscop.Statement, own *jscop.Access, source fileAccess) bool {
	sv, theirs := b.sv, source.access()
	targets := b.arrays[theirs.Array()]
	moved := !slices.Contains(targets, own.Array())
	target := b.Scop.Array(own.Array())
	if moved && targets != nil {
		target = b.Scop.Array(targets[0])
	}
	pairs, known := b.substitute(theirs.Relation.Flatten())
	cells, ok := b.layoutOf(theirs.Relation.Space().Out(), target)
	if !ok || !known || targets == nil || source.statement.Domain.Dims() != s.Domain.Dims() {
		if moved {
			b.fail(source.part("relation"), "the access cannot move to %s: jscop cannot tell which of its cells are meant", theirs.Array())
		}
		return false
	}
	instances := sv.IntersectParams(s.Domain, b.Scop.Context)
	edited := sv.IntersectDomain(pairs.AsMap(s.Domain.Space().Out(), theirs.Relation.Space().Out()), instances)
	if !moved {
		was, is := sv.ApplyRange(sv.IntersectDomain(own.Relation, instances), cells.ours), sv.ApplyRange(edited, cells.theirs)
		switch {
		case sv.IsEqual(was, is):
			return true
		case b.involvesUnnamed(own.Relation.Flatten()):
			return false
		case !sv.IsSingleValued(was) || !sv.IsSingleValued(is):
			return sv.IsSubset(was, is) // one of the two only estimates the cell
		}
	}
	own.Relation = sv.GistDomain(sv.ApplyRange(edited, cells.convert), instances)
	return true
}
