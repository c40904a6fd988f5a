package pipeline_test

import (
	"fmt"
	"math/rand/v2"
	"slices"

	"github.com/jscop/jscop/internal/nest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched/transform"
)

// randomEdits exports the SCoPs of a nest, and applies to each the random steps that the judge accepts.
func (b batch) randomEdits(m *ir.Module, o pipeline.Options, n nest.Nest) []pipeline.File {
	o.Export, o.StopAfter = true, pipeline.PassExport
	result, err := pipeline.Run(m, o)
	if err != nil {
		b.blame(n, err.Error())
		return nil
	}
	r := rand.New(rand.NewPCG(n.Seed, 2))
	var files []pipeline.File
	for _, a := range result.Artifacts {
		scop := must(jscop.Parse(a.Name, a.Data)).Scop
		for tries, wanted := 30, 1+r.IntN(5); tries > 0 && wanted > 0; tries-- {
			err := isl.Solve(isl.Budget{Steps: isl.DefaultSteps / 20}, func(sv *isl.Solver) error {
				edited, err := transform.Apply(sv, scop, randomStep(r, scop))
				if err == nil {
					scop = edited.Scop
				}
				return err
			})
			if err == nil {
				wanted--
			}
		}
		data := jscop.Marshal(scop)
		files = append(files, pipeline.File{Path: b.write(a.Name, string(data)), Data: data})
	}
	return files
}

// randomStep need not make sense for the SCoP.
func randomStep(r *rand.Rand, scop *jscop.Scop) transform.Step {
	if len(scop.Statements) == 0 {
		return transform.Reverse("i")
	}
	s := scop.Statements[r.IntN(len(scop.Statements))]
	loops := slices.DeleteFunc(slices.Clone(s.Loops), func(name string) bool { return name == "" })
	if len(loops) == 0 {
		return transform.Reorder(s.Name, scop.Statements[0].Name)
	}
	a, b, small := loops[r.IntN(len(loops))], loops[r.IntN(len(loops))], 2+r.IntN(4)
	array := scop.Arrays[r.IntN(len(scop.Arrays))].Name
	steps := []transform.Step{
		transform.Interchange(a, b), transform.Interchange(a, b), transform.Reverse(a), transform.Skew(a, b, small-3),
		transform.Shift(a, fmt.Sprint(small-4)).In(s.Name), transform.Scale(a, small), transform.Distribute(a), transform.Fuse(a),
		transform.Tile([]string{a, b}, small, 2+r.IntN(15)), transform.StripMine(a, small), transform.Split(a, fmt.Sprint(2*small)),
		transform.Peel(a, small-4), transform.Unroll(a, small), transform.UnrollAndJam(a, small), transform.Parallelize(a),
		transform.Vectorize(a, 1<<r.IntN(5)), transform.Vectorize(a, 0), transform.Pack(array, a), transform.Pack(array, ""),
		transform.Expand(array), transform.Reorder(s.Name, scop.Statements[0].Name),
	}
	return steps[r.IntN(len(steps))]
}
