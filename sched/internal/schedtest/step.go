package schedtest

import (
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/jscop"
)

// Step returns the text of a random transformation, which need not fit the SCoP.
func (g Generator) Step(scop *jscop.Scop) string {
	s, other := scop.Statements[g.IntN(len(scop.Statements))], scop.Statements[g.IntN(len(scop.Statements))]
	loops := append(slices.DeleteFunc(slices.Clone(s.Loops), func(name string) bool { return name == "" }), fmt.Sprint("c", g.IntN(4)))
	a, b, array, small := g.pick(loops...), g.pick(loops...), scop.Arrays[g.IntN(len(scop.Arrays))].Name, 2+g.IntN(3)
	step := g.pick(
		"interchange A B", "interchange A B", "reverse A", "shift A N - 3", "skew A B", "skew A B -1", "scale A N", "tile A,B N,5",
		"strip-mine A N", "fuse A", "distribute A", "reorder "+other.Name+" "+s.Name, "split A N", "peel A first 1", "peel A last N",
		"unroll A N", "unroll-and-jam A N", "vectorize A", "vectorize A 4", "parallelize A", "pack X A", "pack X", "expand X")
	return strings.NewReplacer("A", a, "B", b, "N", fmt.Sprint(small), "X", array).Replace(step) + g.pick("", "", " in "+s.Name)
}
