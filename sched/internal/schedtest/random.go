package schedtest

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A Generator makes random SCoPs and schedules from a seed.
type Generator struct{ *rand.Rand }

// NewGenerator returns the generator for a seed.
func NewGenerator(seed int) Generator { return Generator{rand.New(rand.NewPCG(uint64(seed), 1))} }

func (g Generator) pick(choices ...string) string { return choices[g.IntN(len(choices))] }

// Source returns the text of a random loop nest, for Scop.
func (g Generator) Source() string {
	lines := []string{"I[] | [-1] | t[] = B[0]"}
	var block func(iterators, bounds, time []string)
	block = func(iterators, bounds, time []string) {
		for position := range 1 + g.IntN(2) {
			here := append(slices.Clip(time), fmt.Sprint(position))
			if depth := len(iterators); depth == 0 || depth < 3 && len(lines) < 4 && g.IntN(1+depth) == 0 {
				i := string(rune('i' + depth))
				bound := fmt.Sprintf("%s <= %s < %s", g.pick("0", "0", "1"), i, g.pick(append([]string{"n", "n", "n", "3"}, iterators...)...))
				block(append(slices.Clip(iterators), i), append(slices.Clip(bounds), bound), append(here, i))
			} else if len(lines) < 5 {
				lines = append(lines, fmt.Sprintf("S%d[%s] : %s | [%s] | %s %s %s", len(lines), strings.Join(iterators, ", "),
					strings.Join(bounds, " and "), strings.Join(here, ", "), g.cell(iterators), g.pick("=", "=", "=", "+=", "+=", "*=", "?="), g.cell(iterators)))
			}
		}
	}
	block(nil, nil, nil)
	return strings.Join(lines, "\n")
}

func (g Generator) cell(iterators []string) string {
	subscript := func() string {
		i := g.pick(iterators...)
		return g.pick(i, i, i, i, i, i+" + 1", i+" - 1", "n - "+i, "2"+i, "0", i+" + "+g.pick(iterators...), "floor("+i+"/2)")
	}
	return g.pick("t[]", "B["+subscript()+"]", "C["+subscript()+"]", "A["+subscript()+", "+subscript()+"]", "D["+subscript()+", "+subscript()+"]")
}

// Redirect changes accesses at random: it moves an array to a new one that is larger or smaller,
// sends some instances to other cells, narrows writes, and calls instances dead.
func (g Generator) Redirect(scop *jscop.Scop) {
	for range 1 + g.IntN(2) {
		s := scop.Statements[1+g.IntN(len(scop.Statements)-1)]
		iterators, a := s.Domain.Space().Out().DimNames(), &s.Accesses[g.IntN(len(s.Accesses))]
		some := g.pick(iterators...) + g.pick(" = 0", " = 1", " >= 1", " = n - 1", " < n - 1")
		switch g.IntN(4) {
		case 0:
			scop.Dead = must(notation.ParseUnionSet(fmt.Sprintf("{ %s[%s] : %s }", s.Name, strings.Join(iterators, ", "), some)))
		case 1:
			a = &s.Accesses[len(s.Accesses)-1]
			_, cell, _ := strings.Cut(strings.TrimSuffix(a.Original.String(), "}"), "] -> "+a.Original.Space().Out().Name())
			a.Relation = Map(s, a.Original.Space().Out().Name()+cell+" : "+some)
		case 2:
			if cell := g.cell(iterators); scop.Array(cell[:1]) != nil {
				a.Relation = Map(s, cell)
			}
		case 3:
			g.moveScalar(scop)
		}
	}
}

func (g Generator) moveScalar(scop *jscop.Scop) {
	if scop.Array("N") == nil {
		scop.Arrays = append(scop.Arrays, &jscop.Array{Name: "N", Type: "i32", Storage: jscop.Heap, Sizes: []jscop.Size{{Extent: isl.Const(2)}}})
	}
	cell := g.pick("N[0]", "N[i mod 2]", "B[0]")
	for k, s := range scop.Statements {
		for i, a := range s.Accesses {
			if a.Array() == "t" && k == 0 {
				s.Accesses[i].Relation = Map(s, strings.Replace(cell, "i mod 2", "0", 1))
			} else if a.Array() == "t" {
				s.Accesses[i].Relation = Map(s, cell)
			}
		}
	}
}

// Shuffle changes the schedules at random: it permutes, reverses, skews, shifts, tiles, fuses and splits.
func (g Generator) Shuffle(scop *jscop.Scop) {
	seed, apart := g.Int(), g.IntN(3) == 0
	for k, s := range scop.Statements[1:] {
		own := NewGenerator(seed)
		if apart {
			own = g
		}
		iterators := s.Domain.Space().Out().DimNames()
		time := slices.Concat(iterators, []string{"0", "0"})[:3]
		for range own.IntN(3) {
			a, b := own.IntN(3), own.IntN(3)
			switch own.IntN(6) {
			case 0, 1:
				time[a], time[b] = time[b], time[a]
			case 2:
				time[a] = "-(" + time[a] + ")"
			case 3:
				time[a] += " + " + time[b]
			case 4:
				time = slices.Insert(time, 0, "floor(("+time[a]+")/2)")
				time[a+1] = own.pick(time[a+1], "("+time[a+1]+") mod 2")
			case 5:
				time[a] += g.pick(" + 1", "")
			}
		}
		time = slices.Insert(time, own.IntN(len(time)+1), fmt.Sprint(k))
		whole := "[0, " + strings.Join(time, ", ") + "]"
		if g.IntN(6) == 0 {
			whole = fmt.Sprintf("%s : i < 2; [1, %s : i >= 2", whole, whole[4:])
		}
		Reschedule(s, whole)
	}
}
