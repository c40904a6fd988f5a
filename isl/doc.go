// Package isl computes exactly with sets of integer points and relations between them, as far as
// Presburger arithmetic goes: affine constraints, floors, parameters, quantifiers and unions. It
// reads and writes the notation of the C library isl, and is written in Go alone.
//
// # Values
//
//	Set       [n] -> { S[i, j] : 0 <= j <= i < n }    points of one Space
//	Map       { S[i, j] -> A[i + 1] }                 pairs of points
//	UnionSet  { S[i] : i >= 0; T[] }                  points of several spaces
//	UnionMap  { S[i] -> A[i]; T[] -> B[0] }           pairs of several spaces
//	Aff       2i + floor(n/4)                         a quasi-affine expression
//	PwAff     { [i] -> [i] : i >= 0; [i] -> [-i] : i < 0 }
//	Point     [n = 8] -> { S[0, 7] }
//	Int                                               an integer of any size
//
// Values never change, so goroutines may share them freely. Make them from text with [ParseSet],
// [ParseMap] and their like, or from constraints with [NewSet] and [NewMap]. Their String methods
// print text that this package and isl both read. Parameters, such as n above, are matched by name;
// dimensions are matched by position.
//
// # Solving
//
// What needs no search is a method of the value, such as [Map.Reverse]. All else is a method of
// [Solver], which [Solve] lends to a function:
//
//	err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
//		last = sv.LexMax(sv.IntersectDomain(writes, domain).Reverse())
//		return nil
//	})
//
// A Solver belongs to one goroutine. Most of its methods take any kind of [Relation] for which they
// make sense. Where the result's type differs from the operand's, the form for unions has a name of
// its own, such as [Solver.UnionDomain].
//
//	combine     Intersect, Union, Subtract, Complement, Product
//	compare     IsEmpty, IsSubset, IsEqual, IsDisjoint, IsSingleValued, IsInjective
//	map         Apply, ApplyRange, Preimage, Domain, Range, Deltas, ProjectOut, LexLT
//	optimize    LexMin, LexMax, Min, Max, DimMin, DimMax, NewProgram
//	simplify    Coalesce, Gist, RemoveRedundancies, AffineHull, SimpleHull
//	inspect     Sample, Points, Count, Conjunctions, Functions, Coefficients
//	dependences Flow
//
// # Errors and the budget
//
// A Solver's methods return plain values, so that calls nest. A failure ends the function, and Solve
// returns it: [ErrBudget], [ErrUnbounded], [ErrRange] or a [*SpaceError]. Bad text gives a
// [*SyntaxError] with line and column.
//
// Some small problems take exponential work, so every search charges a [Budget]. It counts steps, and
// ends a computation at the same point on every machine. [Solver.Try] gives one part of the work a
// smaller budget and goes on if that runs out. Numbers never overflow: they grow as needed.
//
// The package has no polynomials, transitive closures or convex hulls, and counts points only for
// given values of the parameters. Schedule trees are in [github.com/jscop/jscop/isl/schedule].
package isl
