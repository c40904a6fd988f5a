package isl_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/jscop/jscop/isl"
)

// The tests in this package compare the engine with brute force. A model is a random union inside
// a small box, with floors and existential variables, and the list of its points, which is found
// by evaluating the constraints and never by the engine.

const radius = 3 // of the box

type point [4]int64

func comparePoints(p, q point) int { return slices.Compare(p[:], q[:]) }

type model struct {
	set    isl.Set
	points []point // sorted
}

// generator makes random models. With huge, some coefficients are near 2^63 or 2^64.
type generator struct {
	*rand.Rand
	huge bool
}

func (g generator) between(low, high int64) int64 { return low + g.Int64N(high-low+1) }

func (g generator) aff(dims, depth int) isl.Aff {
	a := isl.Const(g.between(-4, 4))
	for i := range dims {
		if g.IntN(3) > 0 {
			a = a.Add(isl.Dim(i).Scale(g.between(-3, 3)))
		}
	}
	if depth > 0 && g.IntN(4) == 0 {
		a = a.Add(g.aff(dims, depth-1).FloorDiv(g.between(2, 5)).Scale(g.between(-3, 3)))
	}
	return a
}

func (g generator) constraint(dims int) isl.Constraint {
	a := g.aff(dims, 2)
	switch g.IntN(10) {
	case 0:
		return a.EQ(isl.Const(0))
	case 1:
		return a.Mod(g.between(2, 4)).EQ(isl.Const(g.between(0, 1)))
	case 2, 3, 4:
		if g.huge {
			scale := isl.IntFromBig(new(big.Int).Lsh(big.NewInt(1), uint(g.between(60, 64))))
			a = a.ScaleInt(scale).Add(g.aff(dims, 0))
		}
	}
	return a.GE(isl.Const(-2))
}

func box(dims int) []isl.Constraint {
	var bounds []isl.Constraint
	for i := range dims {
		bounds = append(bounds, isl.Dim(i).GE(isl.Const(-radius)), isl.Dim(i).LE(isl.Const(radius)))
	}
	return bounds
}

func boxPoints(dims int) []point {
	points := []point{{}}
	for i := range dims {
		var longer []point
		for _, p := range points {
			for p[i] = -radius; p[i] <= radius; p[i]++ {
				longer = append(longer, p)
			}
		}
		points = longer
	}
	return points
}

func satisfies(p point, constraints []isl.Constraint) bool {
	value := func(v isl.Var) isl.Int { return isl.NewInt(p[v.Index]) }
	return !slices.ContainsFunc(constraints, func(c isl.Constraint) bool { return !c.Holds(value) })
}

func sorted(points []point) []point {
	return slices.Compact(slices.SortedFunc(slices.Values(points), comparePoints))
}

func space(dims int) isl.Space { return isl.SetSpace(isl.AnonymousTuple(dims)) }

func (g generator) model(sv *isl.Solver, dims int) model {
	m := model{set: isl.EmptySet(space(dims))}
	for range 1 + g.IntN(3) {
		all := dims
		if dims < len(point{}) && g.IntN(3) == 0 {
			all++
		}
		constraints := box(all)
		for range 1 + g.IntN(3) {
			constraints = append(constraints, g.constraint(all))
		}
		m.set = sv.Union(m.set, sv.ProjectOut(isl.NewSet(space(all), constraints...), dims, all-dims))
		for _, p := range boxPoints(all) {
			if satisfies(p, constraints) {
				clear(p[dims:])
				m.points = append(m.points, p)
			}
		}
	}
	m.points = sorted(m.points)
	return m
}

func (m model) has(p point) bool {
	_, found := slices.BinarySearchFunc(m.points, p, comparePoints)
	return found
}

func (m model) asMap(in int) isl.Map {
	return m.set.AsMap(isl.AnonymousTuple(in), isl.AnonymousTuple(m.set.Dims()-in))
}

func filter(points []point, keep func(point) bool) []point {
	return slices.DeleteFunc(slices.Clone(points), func(p point) bool { return !keep(p) })
}

// trial is one random case.
type trial struct {
	generator
	t      *testing.T
	sv     *isl.Solver
	inputs []isl.Set
}

func (c *trial) model(dims int) model {
	m := c.generator.model(c.sv, dims)
	c.inputs = append(c.inputs, m.set)
	return m
}

func (c *trial) check(ok bool, format string, args ...any) {
	c.t.Helper()
	if !ok {
		c.t.Fatalf("%s\ninputs: %v", fmt.Sprintf(format, args...), c.inputs)
	}
}

func (c *trial) pointsOf(s isl.Set) (points []point) {
	for found := range c.sv.Points(s) {
		var p point
		for i, n := range found.Coords {
			p[i], _ = n.Int64()
		}
		points = append(points, p)
	}
	slices.SortFunc(points, comparePoints)
	return points
}

// expect checks that got has exactly the wanted points.
func (c *trial) expect(op string, got isl.Set, want []point) {
	c.t.Helper()
	points := c.pointsOf(got)
	c.check(slices.Equal(points, sorted(want)), "%s gave %v\npoints: %v\nwant: %v", op, got, points, want)
}

// forSeeds runs a property on seeded cases, a quarter of them with huge coefficients.
func forSeeds(t *testing.T, count int, property func(c *trial)) {
	t.Parallel()
	for seed := range count * *effort {
		c := trial{generator: generator{rand.New(rand.NewPCG(uint64(seed), 1)), seed%4 == 3}, t: t}
		err := isl.Solve(isl.Budget{}, func(sv *isl.Solver) error {
			c.sv = sv
			property(&c)
			return nil
		})
		if err != nil {
			t.Errorf("seed %d: %v\ninputs: %v", seed, err, c.inputs)
		}
	}
}
