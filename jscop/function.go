package jscop

import (
	"slices"

	"github.com/jscop/jscop/isl"
)

// Functions writes a schedule or an access relation as affine pieces, without those that miss the domain.
// It reports false if some instance of the domain has more than one value.
func Functions(sv *isl.Solver, relation isl.Map, domain isl.Set) ([]isl.Piece, bool) {
	if relation.IsZero() {
		return nil, false
	}
	// The domain is left out where possible, since its equalities would rewrite the expressions.
	if !sv.IsSingleValued(relation) {
		if relation = sv.IntersectDomain(relation, domain); !sv.IsSingleValued(relation) {
			return nil, false
		}
	}
	return slices.DeleteFunc(sv.Functions(relation), func(p isl.Piece) bool {
		return !p.Domain.IsPlainUniverse() && sv.IsDisjoint(p.Domain, domain)
	}), true
}
