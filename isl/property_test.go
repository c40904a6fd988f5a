package isl_test

import (
	"flag"
	"slices"
	"testing"

	"github.com/jscop/jscop/isl"
)

var effort = flag.Int("effort", 1, "multiplies the number of random cases")

func TestPointsCountAndSample(t *testing.T) {
	forSeeds(t, 200, func(c *trial) {
		a := c.model(1 + c.IntN(3))
		c.expect("Points", a.set, a.points)
		c.check(c.sv.Count(a.set).Is(int64(len(a.points))), "Count is %v, want %d", c.sv.Count(a.set), len(a.points))
		c.check(c.sv.IsEmpty(a.set) == (len(a.points) == 0), "IsEmpty is wrong")
		sample, found := c.sv.Sample(a.set)
		c.check(found == (len(a.points) > 0), "Sample found %v", found)
		c.check(!found || a.has(c.pointsOf(sample.Set())[0]), "Sample gave %v", sample)
	})
}

func TestBooleanOperations(t *testing.T) {
	forSeeds(t, 200, func(c *trial) {
		sv, dims := c.sv, 1+c.IntN(3)
		a, b := c.model(dims), c.model(dims)
		both, onlyA := filter(a.points, b.has), filter(a.points, func(p point) bool { return !b.has(p) })
		c.expect("Intersect", sv.Intersect(a.set, b.set), both)
		c.expect("Subtract", sv.Subtract(a.set, b.set), onlyA)
		c.expect("Complement", sv.Complement(b.set).Where(box(dims)...), filter(boxPoints(dims), func(p point) bool { return !b.has(p) }))
		c.check(sv.IsSubset(a.set, b.set) == (len(onlyA) == 0), "IsSubset is wrong")
		c.check(sv.IsDisjoint(a.set, b.set) == (len(both) == 0), "IsDisjoint is wrong")
		c.check(sv.IsEqual(a.set, b.set) == slices.Equal(a.points, b.points), "IsEqual is wrong")
		c.expect("Gist", sv.Intersect(sv.Gist(a.set, b.set), b.set), both)
		c.expect("Coalesce of pieces", sv.Coalesce(sv.Union(sv.Subtract(a.set, b.set), sv.Intersect(a.set, b.set))), a.points)
	})
}

func TestSimplificationsKeepThePoints(t *testing.T) {
	forSeeds(t, 200, func(c *trial) {
		sv, a := c.sv, c.model(1+c.IntN(3))
		c.expect("Coalesce", sv.Coalesce(a.set), a.points)
		c.expect("RemoveRedundancies", sv.RemoveRedundancies(a.set), a.points)
		c.expect("DetectEqualities", sv.DetectEqualities(a.set), a.points)
		c.expect("printing and parsing", isl.MustParseSet(a.set.String()), a.points)
		var all []point
		for _, piece := range sv.MakeDisjoint(a.set).Disjuncts() {
			all = append(all, c.pointsOf(piece)...)
		}
		c.check(len(all) == len(a.points) && slices.Equal(sorted(all), a.points), "MakeDisjoint is wrong")
		conjunctions := sv.Conjunctions(a.set)
		c.expect("Conjunctions", a.set, filter(boxPoints(a.set.Dims()), func(p point) bool {
			return slices.ContainsFunc(conjunctions, func(list []isl.Constraint) bool { return satisfies(p, list) })
		}))
	})
}

func TestHullsContainTheSet(t *testing.T) {
	forSeeds(t, 150, func(c *trial) {
		sv, a := c.sv, c.model(1+c.IntN(3))
		for name, hull := range map[string]isl.Set{"AffineHull": sv.AffineHull(a.set), "SimpleHull": sv.SimpleHull(a.set)} {
			c.check(hull.NumDisjuncts() == min(1, len(a.points)), "%s gave %v", name, hull)
			c.expect(name, sv.Intersect(hull, a.set), a.points)
		}
		c.expect("RemoveDivs", sv.Intersect(sv.RemoveDivs(a.set), a.set), a.points)
		// A form that is constant on the points is constant on their affine hull.
		form := c.aff(a.set.Dims(), 0)
		if low := sv.Min(a.set, form); low.Kind == isl.Finite && low.Value.Equal(sv.Max(a.set, form).Value) {
			c.check(sv.Min(sv.AffineHull(a.set), form).Kind == isl.Finite, "AffineHull lacks an equality for %v", form)
		}
	})
}

func valueAt(a isl.Aff, p point) isl.Int {
	return a.Eval(func(v isl.Var) isl.Int { return isl.NewInt(p[v.Index]) })
}

func TestOptima(t *testing.T) {
	forSeeds(t, 200, func(c *trial) {
		sv, dims := c.sv, 2+c.IntN(2)
		a, in := c.model(dims), c.IntN(dims)
		sameInput := func(p, q point) bool { return slices.Equal(p[:in], q[:in]) }
		least := slices.CompactFunc(slices.Clone(a.points), sameInput)
		greatest := slices.Clone(a.points)
		slices.Reverse(greatest)
		c.expect("LexMin", sv.LexMin(a.asMap(in)).Flatten(), least)
		c.expect("LexMax", sv.LexMax(a.asMap(in)).Flatten(), slices.CompactFunc(greatest, sameInput))
		c.check(sv.IsSingleValued(a.asMap(in)) == (len(least) == len(a.points)), "IsSingleValued is wrong")

		var graph []point
		for _, piece := range sv.Functions(a.asMap(in)) {
			for _, p := range c.pointsOf(piece.Domain) {
				for i, output := range piece.Outputs {
					p[in+i], _ = valueAt(output, p).Int64()
				}
				graph = append(graph, p)
			}
		}
		c.check(len(graph) == len(least) && slices.Equal(sorted(graph), least), "Functions gave %v, want %v", graph, least)

		objective := c.aff(dims, 1)
		got := sv.Min(a.set, objective)
		if c.check((got.Kind == isl.Empty) == (len(a.points) == 0), "Min gave %v", got); got.Kind != isl.Empty {
			best := slices.MinFunc(a.points, func(p, q point) int { return valueAt(objective, p).Cmp(valueAt(objective, q)) })
			c.check(got.Value.Equal(valueAt(objective, best)), "Min of %v is %v, want the value at %v", objective, got, best)
		}
	})
}

func TestMapOperations(t *testing.T) {
	forSeeds(t, 200, func(c *trial) {
		sv, a, b := c.sv, c.model(2), c.model(2)
		var composed, deltas, image, before []point
		for _, p := range a.points {
			deltas, image = append(deltas, point{p[1] - p[0]}), append(image, point{p[1]})
			for _, q := range b.points {
				if p[1] == q[0] {
					composed = append(composed, point{p[0], q[1]})
				}
				if p[1] < q[1] {
					before = append(before, point{p[0], q[0]})
				}
			}
		}
		c.expect("ApplyRange", sv.ApplyRange(a.asMap(1), b.asMap(1)).Flatten(), composed)
		c.expect("ApplyDomain", sv.ApplyDomain(b.asMap(1), a.asMap(1).Reverse()).Flatten(), composed)
		c.expect("Deltas", sv.Deltas(a.asMap(1)), deltas)
		c.expect("Range", sv.Range(a.asMap(1)), image)
		c.expect("LexLT", sv.LexLT(a.asMap(1), b.asMap(1)).Flatten(), before)
		f := []isl.Aff{c.aff(2, 1), c.aff(2, 1)}
		c.expect("Preimage", sv.Preimage(a.set, isl.AnonymousTuple(2), f).Where(box(2)...), filter(boxPoints(2), func(p point) bool {
			x, _ := valueAt(f[0], p).Int64()
			y, _ := valueAt(f[1], p).Int64()
			return a.has(point{x, y})
		}))
	})
}

func TestFarkasCone(t *testing.T) {
	forSeeds(t, 100, func(c *trial) {
		sv, a := c.sv, c.model(2)
		cone := sv.Coefficients(a.set)
		for range 10 {
			k := point{c.between(-3, 20), c.between(-3, 3), c.between(-3, 3)}
			inCone := !sv.IsEmpty(cone.Where(isl.Dim(0).EQ(isl.Const(k[0])), isl.Dim(1).EQ(isl.Const(k[1])), isl.Dim(2).EQ(isl.Const(k[2]))))
			negative := func(p point) bool { return k[0]+k[1]*p[0]+k[2]*p[1] < 0 }
			c.check(!inCone || !slices.ContainsFunc(a.points, negative), "%v is in the cone %v", k, cone)
		}
	})
}

// Thin, skewed and unbounded polyhedra defeat branch and bound, and need the complete search.
func TestEmptinessIsInvariantUnderShearing(t *testing.T) {
	forSeeds(t, 200, func(c *trial) {
		constraints := box(3)
		for range 2 {
			form := c.aff(3, 0).Scale(3).Add(c.aff(3, 0))
			constraints = append(constraints, form.GE(isl.Const(0)), form.LE(isl.Const(c.between(0, 2))))
		}
		want := !slices.ContainsFunc(boxPoints(3), func(p point) bool { return satisfies(p, constraints) })
		constraints = append(constraints, isl.Dim(3).Scale(7).GE(c.aff(3, 0)))
		basis, largest := []isl.Aff{isl.Dim(0), isl.Dim(1), isl.Dim(2), isl.Dim(3)}, int64(30)
		if c.huge {
			largest = 1 << 20
		}
		for i := range 8 {
			basis[i%4] = basis[i%4].Add(basis[(i+1+c.IntN(3))%4].Scale(c.between(-largest, largest)))
		}
		for i := range constraints {
			constraints[i].Aff = constraints[i].Aff.SubstituteDims(basis)
		}
		s := isl.NewSet(space(4), constraints...)
		sample, found := c.sv.Sample(s)
		c.check(found != want, "Sample of %v found %v", s, found)
		for _, constraint := range constraints {
			c.check(!found || constraint.Holds(sample.Value), "%v is not in %v", sample, s)
		}
	})
}

func TestProgram(t *testing.T) {
	forSeeds(t, 300, func(c *trial) {
		program := c.sv.NewProgram(3)
		solutions := filter(boxPoints(3), func(p point) bool { return min(p[0], p[1], p[2]) >= 0 })
		for i := range 3 {
			row := []int64{radius, 0, 0, 0}
			row[1+i] = -1
			program.AddInequality(row)
		}
		mark, atMark := program.Mark(), solutions
		for step := range 8 {
			if step == 4 {
				program.Rollback(mark)
				solutions = atMark
			}
			row, equality := []int64{c.between(-6, 4), c.between(-3, 5), c.between(-3, 5), c.between(-3, 5)}, c.IntN(5) == 0
			if equality {
				program.AddEquality(row)
			} else {
				program.AddInequality(row)
			}
			solutions = filter(solutions, func(p point) bool {
				value := row[0] + row[1]*p[0] + row[2]*p[1] + row[3]*p[2]
				return value == 0 || value > 0 && !equality
			})
			got, ok := program.LexMin()
			c.check(ok == (len(solutions) > 0) && (!ok || slices.Equal(got, solutions[0][:3])), "LexMin gave %v, want the first of %v", got, solutions)
		}
	})
}
