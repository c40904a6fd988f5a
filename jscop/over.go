package jscop

// A file holds two things: a copy of the model, and decisions about it. Code is generated from
// the model itself, with the file's decisions laid over it by name. The copy
// is only compared, so that an edit which can have no effect is reported instead of ignored.

import (
	"errors"
	"fmt"
	"slices"

	"github.com/jscop/jscop/isl"
)

// Over returns the model with the file's decisions: its context, schedules, accesses, marks and
// additions. The error joins a [*Diagnostic] for each part in which the file is not about this
// model. Whether the decisions are legal is for the judge to say.
func (f *File) Over(sv *isl.Solver, model *Scop) (*Scop, error) {
	own := *f
	own.Scop = f.Scop.Clone()
	if err := compare(sv, model, &own); err != nil {
		return nil, err
	}
	return merge(sv, model, own.Scop), nil
}

// merge returns the model with the decisions of an edited copy, which it takes apart.
func merge(sv *isl.Solver, model, edited *Scop) *Scop {
	params := model.Context.Space().Params()
	edited.EachRelation(
		func(s isl.Set) isl.Set { return s.WithParams(params) },
		func(m isl.Map) isl.Map { return m.WithParams(params) })

	s := model.Clone()
	if !sv.IsSubset(model.Context, edited.Context) {
		s.Context = sv.Intersect(model.Context, edited.Context)
	}
	if edited.Target.VectorBits != 0 {
		s.Target = edited.Target
	}
	s.Generate, s.Marks, s.Dead = edited.Generate, edited.Marks, edited.Dead
	for _, a := range edited.Arrays {
		if model.Array(a.Name) == nil {
			s.Arrays = append(s.Arrays, a)
		}
	}
	// The file's order of statements stays, since it breaks ties between equal times.
	s.Statements = edited.Statements
	for i, e := range edited.Statements {
		if t := model.Statement(e.Name); t != nil {
			s.Statements[i] = mergeStatement(t, e)
		}
	}
	return s
}

func mergeStatement(model, edited *Statement) *Statement {
	t := model.Clone()
	t.Schedule, t.Loops = edited.Schedule, edited.Loops
	for i, a := range edited.Accesses {
		// The model's own value tells later steps at a glance that nothing changed.
		if !plainlySame(a.Relation, a.Original) {
			t.Accesses[i].Relation = a.Relation
		}
	}
	return t
}

func plainlySame(a, b isl.Map) bool {
	return !a.IsZero() && !b.IsZero() && sameTuples(a, b) && a.PlainEqual(b)
}

func sameTuples(a, b isl.Map) bool {
	return a.Space().In().Equal(b.Space().In()) && a.Space().Out().Equal(b.Space().Out())
}

// A comparison finds where a file's copy of the model is not the model.
type comparison struct {
	sv     *isl.Solver
	file   *File
	model  *Scop
	faults []error
}

// compare returns an error for each part of the file that cannot be honoured. Where the
// file gives an access no original, it gets the model's, so that merge sees the edit.
func compare(sv *isl.Solver, model *Scop, file *File) error {
	c := &comparison{sv: sv, file: file, model: model}
	edited := file.Scop
	if edited.Fingerprint != "" && model.Fingerprint != "" && edited.Fingerprint != model.Fingerprint {
		c.fail(Part{Key: "fingerprint"}, "the file is stale: %s has changed since the export, or is compiled with other flags; "+
			"export it again and repeat the edit", model.Name)
		return c.faults[0]
	}
	for _, name := range edited.Context.Space().Params() {
		if !slices.Contains(model.Context.Space().Params(), name) {
			c.fail(Part{Key: "context"}, "%s has no parameter %s; it has %v", model.Name, name, model.Context.Space().Params())
			return c.faults[0]
		}
	}
	for _, a := range edited.Arrays {
		c.array(model.Array(a.Name), a)
	}
	for _, t := range model.Statements {
		if edited.Statement(t.Name) == nil {
			c.fail(Part{Key: "statements"}, `statement %s is missing; to skip instances, list them under "dead"`, t.Name)
		}
	}
	for _, t := range edited.Statements {
		c.statement(model.Statement(t.Name), t)
	}
	return errors.Join(c.faults...)
}

func (c *comparison) fail(part Part, format string, args ...any) {
	c.faults = append(c.faults, c.file.At(part, fmt.Errorf(format, args...)))
}

// fixed reports an edit of something that only the source can change.
func (c *comparison) fixed(part Part, key string, want any) {
	part.Key = key
	c.fail(part, "this comes from the program and cannot be edited; it must be %v", want)
}

func (c *comparison) array(model, edited *Array) {
	part := Part{Array: edited.Name}
	switch {
	case model == nil && !edited.Storage.Added():
		c.fail(part, `the program has no such array; a new one needs all its sizes, and "allocation": "stack" or "heap"`)
	case model == nil, edited.Type == "": // new, or not listed
	case edited.Type != model.Type && model.Type != "":
		c.fixed(part, "type", model.Type)
	case !slices.EqualFunc(edited.Sizes, model.Sizes, func(a, b Size) bool { return a.String() == b.String() }):
		c.fixed(part, "sizes", model.Sizes)
	case edited.Storage != model.Storage && c.file.Scop.Fingerprint != "":
		c.fixed(part, "storage", model.Storage)
	}
}

func (c *comparison) statement(model, edited *Statement) {
	part := Part{Statement: edited.Name}
	if model == nil {
		if !edited.OriginalSchedule.IsZero() {
			c.fail(part, `the program has no such statement; a new one has no "original"`)
		}
		return
	}
	if edited.Domain.Dims() != model.Domain.Dims() || !c.sv.IsEqual(edited.Domain, model.Domain) {
		c.fixed(part, "domain", model.Domain)
		return
	}
	if len(edited.Accesses) != len(model.Accesses) {
		part.Key = "accesses"
		c.fail(part, "the statement has %d accesses in the program, not %d", len(model.Accesses), len(edited.Accesses))
		return
	}
	// Without an "original", the reader repeats the current value, which may well be an edit.
	if !plainlySame(edited.OriginalSchedule, edited.Schedule) && !c.same(edited.OriginalSchedule, model.OriginalSchedule, model) {
		c.fixed(part, "original", model.OriginalSchedule)
	}
	for i := range edited.Accesses {
		part.Access = i + 1
		c.access(part, model, &edited.Accesses[i])
	}
	iterators := model.Iterators(c.model.Context.Space().Params())
	for i, op := range model.Body {
		if line := op.Format(iterators); edited.Body != nil && (len(edited.Body) != len(model.Body) || edited.Body[i].Format(iterators) != line) {
			c.fail(Part{Statement: edited.Name, Key: "body"}, "this comes from the program and cannot be edited; "+
				"it has %d lines, and line %d is %q", len(model.Body), i+1, line)
			break
		}
	}
}

func (c *comparison) access(part Part, t *Statement, edited *Access) {
	model := t.Accesses[part.Access-1]
	switch {
	case edited.IsWrite() != model.IsWrite(), edited.Kind != model.Kind && c.file.Scop.Fingerprint != "":
		c.fixed(part, "kind", model.Kind)
	case c.same(edited.Original, model.Original, t):
	case plainlySame(edited.Original, edited.Relation):
		edited.Original = model.Original
	default:
		c.fixed(part, "original", model.Original)
	}
}

// same reports whether a map of the file, if it is there at all, is the model's for every instance.
func (c *comparison) same(edited, model isl.Map, t *Statement) bool {
	return edited.IsZero() || plainlySame(edited, model) ||
		sameTuples(edited, model) && c.sv.IsEqual(c.sv.IntersectDomain(edited, t.Domain), c.sv.IntersectDomain(model, t.Domain))
}
