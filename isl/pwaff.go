package isl

import "slices"

// PwAff is a piecewise quasi-affine expression on one set space. It has no value outside its
// pieces, which are disjoint. It is immutable.
type PwAff struct {
	space  Space
	pieces []AffPiece
}

// AffPiece is an expression and the set on which it holds.
type AffPiece struct {
	Domain Set
	Aff    Aff
}

// NewPwAff returns the expression that is a on domain, and has no value elsewhere.
func NewPwAff(domain Set, a Aff) PwAff {
	return PwAff{space: domain.Space()}.with(domain, a)
}

// with adds a piece to an expression that is being built.
func (p PwAff) with(domain Set, a Aff) PwAff {
	if !domain.IsPlainEmpty() {
		p.pieces = append(p.pieces, AffPiece{domain, a})
	}
	return p
}

// Space returns the space of the points at which p is evaluated.
func (p PwAff) Space() Space { return p.space }

// Pieces returns the pieces. The caller must not change them.
func (p PwAff) Pieces() []AffPiece { return slices.Clip(p.pieces) }

// Transform applies f to the expression of each piece.
func (p PwAff) Transform(f func(Aff) Aff) PwAff {
	pieces := slices.Clone(p.pieces)
	for i := range pieces {
		pieces[i].Aff = f(pieces[i].Aff)
	}
	return PwAff{p.space, pieces}
}

// pwBuilder gathers pieces, leaving out empty ones and uniting those with one expression.
type pwBuilder struct {
	sv     *Solver
	result PwAff
}

func (b *pwBuilder) add(domain Set, a Aff) {
	if b.sv.IsEmpty(domain) {
		return
	}
	pieces := b.result.pieces
	b.sv.Charge(int64(len(pieces)))
	if i := slices.IndexFunc(pieces, func(piece AffPiece) bool { return piece.Aff.Equal(a) }); i >= 0 {
		pieces[i].Domain = b.sv.Coalesce(b.sv.Union(pieces[i].Domain, domain))
		return
	}
	b.result = b.result.with(domain, a)
}

// pwPairs calls visit on the common domain of each piece of p and each piece of q.
func (sv *Solver) pwPairs(p, q PwAff, visit func(result *pwBuilder, common Set, a, b Aff)) PwAff {
	result := pwBuilder{sv, PwAff{space: p.space}}
	if p.space.IsParams() {
		result.result.space = q.space
	}
	for _, x := range p.pieces {
		for _, y := range q.pieces {
			visit(&result, sv.meet(x.Domain, y.Domain), x.Aff, y.Aff)
		}
	}
	return result.result
}

// meet intersects two sets, either of which may be a set of parameters.
func (sv *Solver) meet(a, b Set) Set {
	switch {
	case b.Space().IsParams():
		return sv.IntersectParams(a, b)
	case a.Space().IsParams():
		return sv.IntersectParams(b, a)
	}
	return sv.Intersect(a, b)
}

// PwAdd returns p + q, where both have a value.
func (sv *Solver) PwAdd(p, q PwAff) PwAff {
	return sv.pwPairs(p, q, func(result *pwBuilder, common Set, a, b Aff) { result.add(common, a.Add(b)) })
}

// PwSub returns p - q, where both have a value.
func (sv *Solver) PwSub(p, q PwAff) PwAff { return sv.PwAdd(p, q.Transform(Aff.Neg)) }

// PwMin returns the lesser of p and q, where both have a value.
func (sv *Solver) PwMin(p, q PwAff) PwAff {
	return sv.pwPairs(p, q, func(result *pwBuilder, common Set, a, b Aff) {
		if sv.IsEmpty(common.Where(a.LT(b))) {
			result.add(common, b)
		} else if second := common.Where(b.LT(a)); sv.IsEmpty(second) {
			result.add(common, a)
		} else {
			result.add(common.Where(a.LE(b)), a)
			result.add(second, b)
		}
	})
}

// PwMax returns the greater of p and q, where both have a value.
func (sv *Solver) PwMax(p, q PwAff) PwAff {
	return sv.PwMin(p.Transform(Aff.Neg), q.Transform(Aff.Neg)).Transform(Aff.Neg)
}

// PwUnion returns p where it has a value, and q elsewhere.
func (sv *Solver) PwUnion(p, q PwAff) PwAff {
	result := pwBuilder{sv, PwAff{p.space, slices.Clone(p.pieces)}}
	taken := sv.PwDomain(p)
	for _, piece := range q.pieces {
		result.add(sv.Subtract(piece.Domain, taken), piece.Aff)
	}
	return result.result
}

// PwDomain returns the points at which p has a value.
func (sv *Solver) PwDomain(p PwAff) Set {
	domain := EmptySet(p.space)
	for _, piece := range p.pieces {
		domain = sv.Union(domain, piece.Domain)
	}
	return domain
}

// PwRestrict returns p on s alone, which may be a set of parameters.
func (sv *Solver) PwRestrict(p PwAff, s Set) PwAff { return sv.PwAdd(p, NewPwAff(s, Aff{})) }

// PwWhere returns the points at which p and q have values that compare as asked: PwWhere(p, q,
// Aff.GE) is where p >= q.
func (sv *Solver) PwWhere(p, q PwAff, compare func(a, b Aff) Constraint) Set {
	var holds []AffPiece
	result := sv.pwPairs(p, q, func(_ *pwBuilder, common Set, a, b Aff) {
		holds = append(holds, AffPiece{Domain: common.Where(compare(a, b))})
	})
	return sv.PwDomain(PwAff{result.space, holds})
}

// PwMap returns the graph of the function with the given outputs.
func (sv *Solver) PwMap(in, out Tuple, outputs ...PwAff) Map {
	result := EmptyMap(MapSpace(in, out))
	var extend func(domain Set, values []Aff)
	extend = func(domain Set, values []Aff) {
		if len(values) == len(outputs) {
			result = sv.Union(result, sv.IntersectDomain(MapOf(in, out, values...), domain))
			return
		}
		pieces := outputs[len(values)].pieces
		for _, piece := range pieces {
			if !piece.Domain.Space().IsParams() {
				piece.Domain = piece.Domain.WithTuple(in)
			}
			if common := sv.meet(domain, piece.Domain); len(pieces) == 1 || !sv.IsEmpty(common) {
				extend(common, append(slices.Clip(values), piece.Aff))
			}
		}
	}
	extend(NewSet(SetSpace(in)), nil)
	return result
}

// DimMin returns the least value of dimension i in s, as a function of the parameters.
func (sv *Solver) DimMin(s Set, i int) PwAff {
	return sv.pwAffOfGraph(sv.LexMin(sv.onlyDim(s, i)).relation)
}

// DimMax returns the greatest value of dimension i in s, as a function of the parameters.
func (sv *Solver) DimMax(s Set, i int) PwAff {
	return sv.pwAffOfGraph(sv.LexMax(sv.onlyDim(s, i)).relation)
}

func (sv *Solver) onlyDim(s Set, i int) Set {
	return sv.ProjectOut(sv.ProjectOut(s, i+1, s.Dims()-i-1), 0, i)
}

// asFunction views a set as a map without inputs, and a map as itself.
func (r relation) asFunction() Map {
	if r.space.IsMap() {
		return Map{r}
	}
	return Set{r}.AsMap(AnonymousTuple(0), r.space.Out())
}

// pwAffOfGraph returns the only output of a single-valued map, or the only dimension of a set.
func (sv *Solver) pwAffOfGraph(graph relation) PwAff {
	result := pwBuilder{sv, PwAff{space: ParamSpace(graph.space.Params()...)}}
	if graph.space.IsMap() {
		result.result.space = SetSpace(graph.space.In(), graph.space.Params()...)
	}
	for _, piece := range sv.Functions(graph.asFunction()) {
		if !graph.space.IsMap() {
			piece.Domain = sv.Params(piece.Domain)
		}
		result.add(piece.Domain, piece.Outputs[0])
	}
	return result.result
}
