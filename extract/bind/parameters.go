package bind

import (
	"slices"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// findParameters expresses the file's parameters in the model's. Those that are named after no value,
// such as the counter of a loop around the region, are solved for where a bound or a subscript shows them.
func (b *binder) findParameters() {
	for _, name := range b.Scop.Context.Space().Params() {
		p := b.region.Parameters[name]
		if own := valueName(strip(p.Value)); p.From == nil && slices.Contains(b.file.Scop.Context.Space().Params(), own) {
			b.values[own], b.named = isl.Param(name), append(b.named, name)
		}
	}
	if !slices.ContainsFunc(b.file.Scop.Context.Space().Params(), b.isUnknown) {
		return
	}
	var equations [][2]isl.Aff // theirs and ours
	for k, s := range b.Scop.Statements {
		for d := 0; b.isWholeStore(k) && d < s.Domain.Dims(); d++ {
			var theirs, ours []isl.AffPiece
			if b.sv.Try(0, func() { theirs, ours = b.sv.DimMax(b.owners[k].Domain, d).Pieces(), b.sv.DimMax(s.Domain, d).Pieces() }) == nil &&
				len(theirs) == 1 && len(ours) == 1 {
				equations = append(equations, [2]isl.Aff{theirs[0].Aff, ours[0].Aff})
			}
		}
	}
	for _, s := range b.Scop.Statements {
		sources := b.fileAccesses(s)
		for i, a := range s.Accesses {
			if source, ok := sources[i]; ok && slices.Contains(b.arrays[source.access().Array()], a.Array()) {
				equations = append(equations, b.subscriptEquations(source, s, a)...)
			}
		}
	}
	for known := -1; known < len(b.values); {
		known = len(b.values)
		for _, e := range equations {
			b.solve(e[0], e[1])
		}
	}
}

func (b *binder) isUnknown(parameter string) bool {
	_, known := b.values[parameter]
	return !known
}

// involvesUnnamed reports whether a set of the model has a parameter that the file does not call by
// name. Such values may be tied to each other in ways that neither model shows, so a difference proves nothing.
func (b *binder) involvesUnnamed(set isl.Set) bool {
	return slices.ContainsFunc(set.Space().Params(), func(name string) bool {
		return !slices.Contains(b.named, name) && set.Involves(isl.Param(name))
	})
}

func (b *binder) subscriptEquations(source fileAccess, s *jscop.Statement, a jscop.Access) (equations [][2]isl.Aff) {
	theirs, _ := jscop.Functions(b.sv, source.access().Relation, source.statement.Domain)
	ours, _ := jscop.Functions(b.sv, a.Relation, s.Domain)
	if len(theirs) != 1 || len(ours) != 1 || !b.hasSameShape(b.file.Scop.Array(source.access().Array()), b.Scop.Array(a.Array())) {
		return nil
	}
	for d, subscript := range theirs[0].Outputs {
		equations = append(equations, [2]isl.Aff{subscript, ours[0].Outputs[d]})
	}
	return equations
}

// solve learns a parameter from two equal expressions, if it is the only unknown in them.
func (b *binder) solve(theirs, ours isl.Aff) {
	for _, term := range theirs.Terms() {
		if term.Var.Kind != isl.KindParam || !b.isUnknown(term.Var.Name) || !term.Coeff.Abs().Is(1) {
			continue
		}
		rest, ok := b.expression(theirs.Sub(term.Var.Aff().ScaleInt(term.Coeff)))
		if value := ours.Sub(rest).ScaleInt(term.Coeff); ok && !value.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindDim }) {
			b.values[term.Var.Name] = value
		}
	}
}

// expression restates an expression in the model's parameters, and reports whether all of its own are known.
func (b *binder) expression(a isl.Aff) (isl.Aff, bool) {
	known := !a.Mentions(func(v isl.Var) bool { return v.Kind == isl.KindParam && b.isUnknown(v.Name) })
	return a.Substitute(func(v isl.Var) (isl.Aff, bool) { return b.values[v.Name], v.Kind == isl.KindParam }), known
}

// substitute is expression for a set.
func (b *binder) substitute(set isl.Set) (isl.Set, bool) {
	space := isl.SetSpace(set.Space().Out())
	if set.Space().IsParams() {
		space = isl.ParamSpace()
	}
	result, known := isl.EmptySet(space), true
	for _, constraints := range b.sv.Conjunctions(set) {
		constraints = slices.Clone(constraints)
		for i, c := range constraints {
			var ok bool
			constraints[i].Aff, ok = b.expression(c.Aff)
			known = known && ok
		}
		result = b.sv.Union(result, isl.NewSet(space, constraints...))
	}
	return result, known
}

// set is substitute for a decision, which cannot do without its parameters.
func (b *binder) set(part jscop.Part, set isl.Set) (isl.Set, bool) {
	result, known := b.substitute(set)
	for _, name := range set.Space().Params() {
		if !known && b.isUnknown(name) && set.Involves(isl.Param(name)) {
			b.fail(part, "nothing shows which value of the program the parameter %s stands for", name)
		}
	}
	return result, known
}

func (b *binder) relation(part jscop.Part, m isl.Map) (isl.Map, bool) {
	pairs, known := b.set(part, m.Flatten())
	return pairs.AsMap(m.Space().In(), m.Space().Out()), known
}

// narrowContext adds the file's context to the model's. What it says about unknown parameters, and
// the ranges of types, are left out: the judge then has only more cases to consider.
func (b *binder) narrowContext() {
	const typeRange = 1<<31 - 1<<8
	context := b.file.Scop.Context
	unknown := slices.DeleteFunc(slices.Clone(context.Space().Params()), func(name string) bool { return !b.isUnknown(name) })
	context, _ = b.substitute(b.sv.ProjectOutParams(context, unknown...))
	narrowed := isl.EmptySet(isl.ParamSpace())
	for _, constraints := range b.sv.Conjunctions(context) {
		narrowed = b.sv.Union(narrowed, isl.NewSet(isl.ParamSpace(), slices.DeleteFunc(slices.Clone(constraints), func(c isl.Constraint) bool {
			return !c.Equality && c.Aff.Constant().Cmp(isl.NewInt(typeRange)) >= 0
		})...))
	}
	if !b.sv.IsSubset(b.Scop.Context, narrowed) {
		b.Scop.Context = b.sv.Coalesce(b.sv.Intersect(b.Scop.Context, narrowed))
	}
}
