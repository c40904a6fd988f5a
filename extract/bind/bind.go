// Package bind gives a file that Polly exported its meaning for a region of IR.
//
// Such a file says nothing about what its statements compute, so its decisions are carried over
// to jscop's own model of the region, whose statements are finer:
//
//	blocks.go      a statement of the file is named after its block, and its array accesses are
//	               that block's loads and stores, in order
//	parameters.go  a parameter is named after its value; one called p_N is solved for
//	arrays.go      an array is named after its base, but may have another shape
//	accesses.go    an access that names other cells than its instruction is an edit
//
// Each statement of the model then runs at the time of the file's statement that it is a part of.
// Nothing here needs to be right for the result to be safe: the judge has the last word.
package bind

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A Binding is the model of a region with the decisions of a file.
type Binding struct {
	// Scop has yet to be judged. Its statements are named after those of the file.
	Scop     *jscop.Scop
	Warnings []*jscop.Diagnostic

	parts map[jscop.Part]jscop.Part
}

// InFile returns the part of the file that a part of the Scop came from.
func (b *Binding) InFile(part jscop.Part) jscop.Part {
	key := part.Key
	part.Key = ""
	if source, ok := b.parts[part]; ok {
		part = source
	} else if source, ok := b.parts[jscop.Part{Statement: part.Statement}]; ok {
		return source
	}
	part.Key = key
	return part
}

type binder struct {
	*Binding
	sv     *isl.Solver
	file   *jscop.File
	region *extract.GivenRegion
	faults []error

	byBlock  map[string][]*jscop.Statement // of the file
	accessOf map[*ir.Instr]fileAccess
	owners   []*jscop.Statement  // for each statement of the model; nil if it runs before or after them all
	values   map[string]isl.Aff  // of the file's parameters
	named    []string            // the model's parameters that the file has by name
	arrays   map[string][]string // those of the model that lie in each of the file's
}

// A fileAccess is an access of one of the file's statements.
type fileAccess struct {
	statement *jscop.Statement
	index     int
}

func (a fileAccess) access() jscop.Access { return a.statement.Accesses[a.index] }

func (a fileAccess) part(key string) jscop.Part {
	return jscop.Part{Statement: a.statement.Name, Access: a.index + 1, Key: key}
}

// File binds a file to its region. The error joins a [*jscop.Diagnostic] for each part that does not fit.
func File(sv *isl.Solver, file *jscop.File, region *extract.GivenRegion) (*Binding, error) {
	b := &binder{
		Binding: &Binding{Scop: region.Scop.Clone(), parts: map[jscop.Part]jscop.Part{}},
		sv:      sv, file: file, region: region,
		byBlock: map[string][]*jscop.Statement{}, accessOf: map[*ir.Instr]fileAccess{},
		values: map[string]isl.Aff{}, arrays: map[string][]string{},
	}
	for _, phase := range []func(){b.findBlocks, b.findOwners, b.findArrays, b.findParameters, b.carryOver} {
		if phase(); b.faults != nil {
			return nil, errors.Join(b.faults...)
		}
	}
	b.rename()
	return b.Binding, nil
}

func (b *binder) fail(part jscop.Part, format string, args ...any) {
	fault := b.file.At(part, fmt.Errorf(format, args...))
	if !slices.ContainsFunc(b.faults, func(known error) bool { return known.Error() == fault.Error() }) {
		b.faults = append(b.faults, fault)
	}
}

func (b *binder) carryOver() {
	b.narrowContext()
	if generate, ok := b.set(jscop.Part{Key: "generate"}, b.file.Scop.Generate); ok {
		b.Scop.Generate = generate
	}
	b.checkDomains()
	b.editAccesses()
	phased := slices.Contains(b.owners, nil)
	for k := range b.Scop.Statements {
		b.schedule(k, phased)
	}
	b.Scop.Dead = b.instances(jscop.Part{Key: "dead"}, b.file.Scop.Dead)
	for i, mark := range b.file.Scop.Marks {
		part := jscop.Part{Mark: i + 1}
		if mark.Instances = b.instances(part, mark.Instances); mark.Kind == jscop.Pack {
			b.fail(part, "a file of Polly's does not say what statements compute, so nothing in it can be packed")
		} else if !mark.Set.IsZero() {
			if mark.Set, _ = b.set(part, mark.Set); phased {
				mark.Set = mark.Set.InsertDims(0, 1)
			}
		}
		b.Scop.Marks = append(b.Scop.Marks, mark)
	}
}

// checkDomains reports the domains that were edited or have gone stale, as far as the parameters tell.
func (b *binder) checkDomains() {
	for k, s := range b.Scop.Statements {
		if !b.isWholeStore(k) || b.involvesUnnamed(s.Domain) {
			continue
		}
		theirs, ok := b.substitute(b.owners[k].Domain)
		if theirs = theirs.WithTuple(s.Domain.Space().Out()); ok &&
			!b.sv.IsEqual(b.sv.IntersectParams(theirs, b.Scop.Context), b.sv.IntersectParams(s.Domain, b.Scop.Context)) {
			b.fail(jscop.Part{Statement: b.owners[k].Name, Key: "domain"},
				"this comes from the program and cannot be edited; it must be %v", s.Domain.WithTuple(b.owners[k].Domain.Space().Out()))
		}
	}
}

// isWholeStore reports whether a statement of the model is a store that has every instance of its owner.
func (b *binder) isWholeStore(k int) bool {
	origin, owner := b.region.Origins[k], b.owners[k]
	return owner != nil && origin.Instr != nil && origin.Instr.Op == ir.OpStore && !strings.Contains(owner.Name, regionInfix) &&
		owner.Domain.Dims() == b.Scop.Statements[k].Domain.Dims()
}

// toOwner relates the instances of a statement of the model to those of the file's statement, whose
// iterators are the same as far as both have them.
func (b *binder) toOwner(k int) isl.Map {
	ours, theirs := b.Scop.Statements[k].Domain.Space().Out(), b.owners[k].Domain.Space().Out()
	same := make([]isl.Constraint, min(ours.Len(), theirs.Len()))
	for d := range same {
		same[d] = isl.In(d).EQ(isl.Dim(d))
	}
	return isl.NewMap(isl.MapSpace(ours, theirs), same...)
}

// schedule gives a statement the time of its owner. If phased, a first dimension
// makes room for the statements that have none.
func (b *binder) schedule(k int, phased bool) {
	sv, s, owner := b.sv, b.Scop.Statements[k], b.owners[k]
	tuple := s.Domain.Space().Out()
	phase := func(n int64) isl.Map { return isl.MapOf(tuple, isl.AnonymousTuple(1), isl.Const(n)) }
	if owner == nil {
		if s.Schedule, s.Loops = phase(-1), []string{""}; b.region.Origins[k].Block == b.region.Exiting {
			s.Schedule = phase(1)
		}
		return
	}
	part := jscop.Part{Statement: owner.Name, Key: "schedule"}
	times, inner := owner.Schedule, owner.Domain.Dims() > tuple.Len()
	if inner {
		times = sv.IntersectDomain(times, owner.Domain)
	} else if _, known := b.substitute(times.Flatten()); !known {
		times = sv.GistDomain(times, owner.Domain)
	}
	times, ok := b.relation(part, times)
	if !ok {
		return
	}
	if s.Schedule, s.Loops = sv.ApplyRange(b.toOwner(k), times), slices.Clone(owner.Loops); inner {
		s.Schedule = sv.LexMax(s.Schedule) // it runs as the loop is left
	}
	// Equal times run statement by statement, which would tear the owner's instances apart.
	if b.isShared(owner) && !sv.IsInjective(sv.IntersectDomain(owner.Schedule, owner.Domain)) {
		iterators := b.toOwner(k)
		s.Schedule = sv.FlatRangeProduct(jscop.PadSchedule(s.Schedule, b.longestTime()), iterators)
		s.Schedule = s.Schedule.WithOut(isl.AnonymousTuple(s.Schedule.OutDims()))
	}
	if phased {
		s.Schedule, s.Loops = sv.FlatRangeProduct(phase(0), s.Schedule), slices.Insert(s.Loops, 0, "")
	}
	s.Loops = append(s.Loops, make([]string, s.Schedule.OutDims()-len(s.Loops))...)
}

func (b *binder) isShared(owner *jscop.Statement) bool {
	return slices.Contains(b.owners[slices.Index(b.owners, owner)+1:], owner)
}

func (b *binder) longestTime() (length int) {
	for _, t := range b.file.Scop.Statements {
		length = max(length, t.Schedule.OutDims())
	}
	return length
}

// instances returns the model's instances that are parts of the given ones of the file.
func (b *binder) instances(part jscop.Part, theirs isl.UnionSet) isl.UnionSet {
	var sets []isl.Set
	for k, owner := range b.owners {
		if owner == nil || theirs.Extract(owner.Domain.Space()).IsPlainEmpty() {
			continue
		}
		if set, ok := b.set(part, theirs.Extract(owner.Domain.Space())); ok {
			sets = append(sets, b.sv.Apply(set, b.toOwner(k).Reverse()))
		}
	}
	return isl.UnionOfSets(sets...)
}

// rename calls each statement after its owner, with primes if that has several.
func (b *binder) rename() {
	names, taken := map[string]string{}, map[string]bool{}
	for k, s := range slices.Backward(b.Scop.Statements) {
		owner := b.owners[k]
		if names[s.Name] = s.Name; owner == nil {
			continue
		}
		name := owner.Name
		for taken[name] {
			name += "'"
		}
		names[s.Name], taken[name] = name, true
		b.parts[jscop.Part{Statement: name}] = jscop.Part{Statement: owner.Name}
		for i, source := range b.fileAccesses(s) {
			b.parts[jscop.Part{Statement: name, Access: i + 1}] = source.part("")
		}
	}
	renamed := func(t isl.Tuple) isl.Tuple {
		if name, ok := names[t.Name()]; ok {
			return isl.NewTuple(name, t.DimNames()...)
		}
		return t
	}
	params := b.Scop.Context.Space().Params()
	b.Scop.EachRelation(
		func(s isl.Set) isl.Set {
			if s = s.WithParams(params); s.Space().IsParams() {
				return s
			}
			return s.WithTuple(renamed(s.Space().Out()))
		},
		func(m isl.Map) isl.Map { return m.WithParams(params).WithIn(renamed(m.Space().In())) })
	for _, s := range b.Scop.Statements {
		s.Name = names[s.Name]
	}
}
