package transform_test

import (
	"errors"
	"flag"
	"fmt"
	"hash/crc32"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/internal/nest"
	"github.com/jscop/jscop/sched/internal/schedtest"
	"github.com/jscop/jscop/sched/transform"
)

var (
	seed    = flag.Uint64("seed", 1, "the seed of the random edits")
	kernels = flag.Int("kernels", 8, "how many kernels get random edits")
	edits   = flag.Int("edits", 8, "how many edits of each kernel are judged")
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// TestRandomEdits piles random steps and schedules onto kernels. Each verdict of the judge must
// agree with running every instance, and each edit that it accepts must compile to the original bits.
func TestRandomEdits(t *testing.T) {
	compiler, sources := clangtest.Find(t), must(filepath.Glob("../../testdata/kernels/*.c"))
	rand.New(rand.NewPCG(*seed, 0)).Shuffle(len(sources), func(i, j int) { sources[i], sources[j] = sources[j], sources[i] })
	var accepted, refused atomic.Int32
	t.Cleanup(func() {
		if t.Logf("%d edits accepted, %d refused", accepted.Load(), refused.Load()); accepted.Load()+refused.Load() > 40 &&
			min(accepted.Load(), refused.Load()) < 5 {
			t.Error("that tests only one side")
		}
	})
	for _, source := range sources[:min(*kernels, len(sources))] {
		name := strings.TrimSuffix(filepath.Base(source), ".c")
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			text := must(clang.EmitIR(t.Context(), compiler, source))
			file := must(pipeline.Export(must(ir.Parse(name, text))))[0]
			scop, hash := must(jscop.Parse(file.Path, file.Data)).Scop, clangtest.KernelHasher(t, source)
			want, r := hash(text), randomEditor{rand.New(rand.NewPCG(*seed, uint64(crc32.ChecksumIEEE([]byte(name)))))}
			var history []string
			for range *edits {
				var edited *jscop.Scop
				var description string
				schedtest.Solve(t, func(sv *isl.Solver) {
					edited, description = r.edit(sv, scop)
					t.Logf("after %q: %s", history, description)
					if !isLegal(t, sv, edited) {
						edited = nil
					}
				})
				if edited == nil {
					refused.Add(1)
					continue
				}
				accepted.Add(1)
				scop, history, file.Data = edited, append(history, description), jscop.Marshal(edited)
				result, err := pipeline.Run(must(ir.Parse(name, text)), pipeline.Options{Imports: []pipeline.File{file}, ImportedOnly: true, Strict: true})
				if err != nil || !result.Changed {
					t.Fatalf("the edit is not applied: %v\n%s", err, file.Data)
				}
				if got := hash([]byte(result.Module.String()), "-l:libgomp.so.1"); got != want {
					t.Fatalf("the results hash to %s, want %s\n%s", got, want, file.Data)
				}
				if len(history) == 4 {
					scop, history = must(jscop.Parse(file.Path, must(pipeline.Export(must(ir.Parse(name, text))))[0].Data)).Scop, nil
				}
			}
		})
	}
}

// isLegal asks the judge, and checks its answer by brute force. A proposed repair must work too.
func isLegal(t *testing.T, sv *isl.Solver, scop *jscop.Scop) bool {
	t.Helper()
	_, err := transform.Apply(sv, scop)
	illegal, refused := errors.AsType[*transform.IllegalError](err)
	if !refused {
		mustAgree(t, sv, scop)
		return true
	}
	if illegal.Repair != nil {
		mustAgree(t, sv, must(transform.Apply(sv, scop, illegal.Repair...)).Scop)
	}
	if v, ok := errors.AsType[*sched.Violation](illegal.Faults[0]); ok {
		sizes := schedtest.Sizes(scop, 1)
		for _, p := range v.Parameters {
			sizes[p.Name] = p.Value
		}
		if isSmall(sv, scop, sizes) && schedtest.DifferenceAt(sv, scop, sizes)+race(sv, scop, sizes, true) == "" {
			t.Fatalf("nothing goes wrong where the judge says: %v\n%s", v, jscop.Marshal(scop))
		}
	}
	return false
}

func mustAgree(t *testing.T, sv *isl.Solver, scop *jscop.Scop) {
	t.Helper()
	for _, n := range []int64{5, 4, 3, 2} {
		if sizes := schedtest.Sizes(scop, n); isSmall(sv, scop, sizes) {
			if wrong := schedtest.DifferenceAt(sv, scop, sizes) + race(sv, scop, sizes, false); wrong != "" {
				t.Fatalf("the judge sees no fault, but with every parameter %d, %s\n%s", n, wrong, jscop.Marshal(scop))
			}
			return
		}
	}
}

// isSmall reports whether the context allows some sizes, and they give few enough instances to list.
func isSmall(sv *isl.Solver, scop *jscop.Scop, sizes map[string]isl.Int) bool {
	count := 0
	for _, s := range scop.Statements {
		for range sv.Points(sv.FixParams(s.Domain, sizes)) {
			if count++; count > 1500 {
				return false
			}
		}
	}
	return !sv.IsEmpty(sv.FixParams(scop.Context, sizes))
}

// race describes two iterations of a parallel or vector loop of which one writes a cell that the other touches.
func race(sv *isl.Solver, scop *jscop.Scop, sizes map[string]isl.Int, scalarsToo bool) string {
	for _, mark := range scop.Marks {
		if mark.Kind != jscop.Parallel && mark.Kind != jscop.Vector {
			continue
		}
		events := slices.DeleteFunc(schedtest.EventsAt(sv, scop, sizes, false), func(e schedtest.Event) bool {
			return mark.Instances.Extract(e.Statement.Domain.Space()).IsPlainEmpty()
		})
		writers := map[string]schedtest.Event{} // by run of the loop, and cell
		run := func(e schedtest.Event) string { return fmt.Sprint(e.Time[:e.Statement.Loop(mark.Loop)]) }
		for _, e := range events {
			for _, cell := range e.Written() {
				if array, _, _ := strings.Cut(cell, " "); scalarsToo || scop.Array(array).Storage != jscop.Local {
					writers[run(e)+cell] = e
				}
			}
		}
		for _, e := range events {
			for _, cell := range slices.Concat(e.Cells...) {
				if w, ok := writers[run(e)+cell]; ok && !w.Time[w.Statement.Loop(mark.Loop)].Equal(e.Time[e.Statement.Loop(mark.Loop)]) {
					return fmt.Sprintf("%s and %s race for %s", w.Name, e.Name, cell)
				}
			}
		}
	}
	return ""
}

type randomEditor struct{ *rand.Rand }

func pick[T any](r randomEditor, choices []T) T { return choices[r.IntN(len(choices))] }

// edit returns a changed copy of a SCoP that has not been judged.
func (r randomEditor) edit(sv *isl.Solver, scop *jscop.Scop) (*jscop.Scop, string) {
	if r.IntN(4) == 0 {
		return r.reschedule(sv, scop.Clone())
	}
	for {
		step := schedtest.Generator(r).Step(scop)
		if edited, _, err := transform.Edit(sv, scop, must(transform.ParseStep(step))); err == nil {
			return edited, step
		}
	}
}

// reschedule changes times as a person might, without regard to loops.
func (r randomEditor) reschedule(sv *isl.Solver, scop *jscop.Scop) (*jscop.Scop, string) {
	n := must(nest.Load(sv, scop))
	a, b, k := r.IntN(n.Len()), r.IntN(n.Len()), int64(2+r.IntN(2))
	changes := []func(time []isl.Aff) []isl.Aff{
		func(time []isl.Aff) []isl.Aff { time[a], time[b] = time[b], time[a]; return time },
		func(time []isl.Aff) []isl.Aff { time[a] = time[a].Add(time[b]); return time },
		func(time []isl.Aff) []isl.Aff { time[a] = time[a].Plus(2*k - 5); return time },
		func(time []isl.Aff) []isl.Aff { time[a] = time[a].FloorDiv(k); return time },
		func(time []isl.Aff) []isl.Aff { return slices.Insert(time, b, time[a].Mod(k)) },
		func(time []isl.Aff) []isl.Aff { return time[:max(a, b, 1)] },
	}
	change, everywhere, piecewise := pick(r, changes), r.IntN(2) == 0, r.IntN(4) == 0
	var texts []string
	for _, s := range n.Statements {
		if !everywhere && r.IntN(2) == 0 {
			continue
		}
		before := s.Map(sv, n.Len())
		for i, p := range s.Pieces {
			s.Pieces[i].Time = change(p.Time)
		}
		s.Schedule = s.Map(sv, len(s.Pieces[0].Time))
		if length := max(n.Len(), s.Schedule.OutDims()); piecewise && s.Domain.Dims() > 0 {
			late := isl.NewSet(s.Domain.Space(), isl.Dim(0).GE(isl.Const(k)))
			s.Schedule = sv.Union(sv.IntersectDomain(jscop.PadSchedule(s.Schedule, length), late), sv.SubtractDomain(jscop.PadSchedule(before, length), late))
		}
		s.Loops, texts = make([]string, s.Schedule.OutDims()), append(texts, s.Schedule.String())
	}
	scop.Marks = nil
	return scop, strings.Join(texts, " ")
}
