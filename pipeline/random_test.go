package pipeline_test

import (
	"bytes"
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"golang.org/x/sys/cpu"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/clang/clangtest"
	"github.com/jscop/jscop/internal/nest"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/pipeline"
	"github.com/jscop/jscop/sched/pluto"
)

var (
	nestCount = flag.Int("nests", 6*batchSize, "how many random nests to run")
	firstSeed = flag.Int("seed", 0, "the seed of the first random nest")
	keepDir   = flag.String("keep", "", "a directory in which to leave the files of the random nests")
)

// batchSize nests share a setting and a compilation.
const batchSize = 12

// A setting is one way to take nests through jscop.
type setting struct {
	description string
	machine     []string       // clang's flags for every step
	front       []string       // those that give jscop its input
	position    clang.Position // if set, the input is taken there instead
	options     pipeline.Options
	edit        bool // apply random legal steps instead of the optimizer's schedule
}

type machine struct {
	flags    []string
	features string
}

// machines are the instruction sets that the host can run.
func machines() []machine {
	if runtime.GOARCH != "amd64" {
		return []machine{{}}
	}
	all := []machine{{[]string{"-march=x86-64"}, ""}}
	if cpu.X86.HasAVX2 && cpu.X86.HasFMA && cpu.X86.HasBMI2 {
		all = append(all, machine{[]string{"-march=x86-64-v3"}, "+avx,+fma"})
	}
	if cpu.X86.HasAVX512BW && cpu.X86.HasAVX512VL && cpu.X86.HasAVX512DQ {
		all = append(all, machine{[]string{"-march=x86-64-v4"}, "+avx512bw,+avx512vl"})
	}
	return all
}

func settingOf(batch int) setting {
	r := rand.New(rand.NewPCG(uint64(batch), 1))
	m := machines()[batch%len(machines())]
	s := setting{machine: m.flags, options: pipeline.Options{Strict: true}}
	raw := "-O2 -Xclang -disable-llvm-passes"
	s.front = strings.Fields([]string{raw, raw, raw, "-O0", "-O1", "-O2 -fno-vectorize -fno-slp-vectorize -fno-unroll-loops"}[r.IntN(6)])
	s.options.Apply.TraceGuards, s.options.Optimize.ProcessUnprofitable = true, true
	o := &s.options
	var names []string
	for _, variation := range []struct {
		name  string
		oneIn int
		set   func()
	}{
		{"", 4, func() { s.front = append(s.front, "-g") }},
		{"", 2, func() { s.front = append(s.front, "-fno-discard-value-names") }},
		{"cost model", 6, func() { o.Optimize.ProcessUnprofitable = false }},
		{"--parallel", 4, func() { o.Optimize.Parallel = true }},
		{"--dce", 6, func() { o.Optimize.DCE = true }},
		{"--fuse min", 10, func() { o.Optimize.Fuse = pluto.Min }},
		{"--fuse max", 8, func() { o.Optimize.Fuse = pluto.Max }},
		{"--optimizer isl", 12, func() { o.Optimize.Optimizer = "isl" }},
		{"--tile-sizes 5,7", 12, func() { o.Optimize.TileSizes = []int{5, 7} }},
		{"--vectorizer bb", 15, func() { o.Apply.Vectorizer = "bb" }},
		{"--vectorizer unroll-only", 15, func() { o.Apply.Vectorizer = "unroll-only" }},
		{"--vectorizer none", 15, func() { o.Apply.Vectorizer = "none" }},
		{"random steps", 5, func() { s.edit = true }},
		// With tiny caches, small sizes cross the borders of tiles.
		{"tiny caches", 3, func() {
			o.Extract.Target = jscop.TargetOf("", "tiny", m.features)
			o.Extract.Target.L1, o.Extract.Target.L2, o.Extract.Target.L3 = 2<<10, 8<<10, 32<<10
		}},
		{"--position before-vectorizer", 10, func() { s.position = clang.BeforeVectorizer }},
		{"--position after-loopopt", 5, func() { s.position = clang.AfterLoopOpt }},
	} {
		if r.IntN(variation.oneIn) == 0 {
			variation.set()
			names = append(names, variation.name)
		}
	}
	s.description = strings.Join(slices.Concat(s.machine, s.front, slices.DeleteFunc(names, func(n string) bool { return n == "" })), " ")
	return s
}

// A tally counts what the nests reached, so that the test cannot pass by leaving them all alone.
type tally struct{ ran, vector, packed atomic.Int64 }

// TestRandomNests runs generated nests against their originals. For a long run:
//
//	go test ./pipeline -run RandomNests -nests 2000 -seed 1000 -timeout 1h
func TestRandomNests(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("the harness needs fork and mmap")
	}
	compiler := clangtest.Find(t)
	var reached tally
	t.Cleanup(func() {
		ran, vector, packed := reached.ran.Load(), reached.vector.Load(), reached.packed.Load()
		t.Logf("of %d nests, %d ran new code, %d had vector code and %d had buffers", *nestCount, ran, vector, packed)
		if n := int64(*nestCount); n >= 6*batchSize && !t.Failed() && (ran < n/2 || vector < n/8 || packed == 0) {
			t.Error("too few nests reached the optimizer")
		}
	})
	for start, end := *firstSeed, *firstSeed+*nestCount; start < end; start = (start/batchSize + 1) * batchSize {
		t.Run(fmt.Sprint("seed", start), func(t *testing.T) {
			t.Parallel()
			var nests []nest.Nest
			for seed := start; seed < end && seed/batchSize == start/batchSize; seed++ {
				nests = append(nests, nest.New(uint64(seed)))
			}
			b := batch{T: t, compiler: compiler, setting: settingOf(start / batchSize), nests: nests, dir: t.TempDir(), reached: &reached}
			if *keepDir != "" {
				b.dir = *keepDir
			}
			b.check()
		})
	}
}

type batch struct {
	*testing.T
	setting
	compiler, dir string
	nests         []nest.Nest
	reached       *tally
}

func (b batch) write(name, text string) string {
	path := filepath.Join(b.dir, name)
	if err := os.MkdirAll(b.dir, 0o777); err != nil {
		b.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
		b.Fatal(err)
	}
	return path
}

func (b batch) clang(args ...string) []byte {
	return clangtest.Run(b, nil, slices.Concat([]string{b.compiler, "-w"}, b.machine, args)...)
}

func (b batch) blame(n nest.Nest, fault string) {
	b.Errorf("%s (%s; %s): %s\nrepeat with: go test ./pipeline -run RandomNests -seed %d -nests 1 -keep /tmp/nest",
		n.Name, n.Family, b.description, fault, n.Seed)
}

var vectorType = regexp.MustCompile(`<\d+ x `)

// optimize takes the nests one by one, so that a fault names its nest and the others still run.
func (b batch) optimize(input []byte) *ir.Module {
	m, err := ir.Parse("in.ll", input)
	if err != nil {
		b.Fatal(err)
	}
	for _, n := range b.nests {
		o := b.options
		o.Only = regexp.MustCompile("^" + n.Name + "$")
		if b.edit {
			o.Imports, o.ImportedOnly = b.randomEdits(m, o, n), true
		}
		if _, err := pipeline.Run(m, o); err != nil {
			b.blame(n, err.Error())
		}
	}
	for function := range strings.SplitSeq(m.String(), "\ndefine ") {
		if vectorType.MatchString(function) {
			b.reached.vector.Add(1)
		}
		if strings.Contains(function, "alloc(") || strings.Contains(function, "memalign(") {
			b.reached.packed.Add(1)
		}
	}
	return m
}

// input returns the IR that jscop gets for a source file.
func (b batch) input(source string) (text []byte) {
	if b.position == "" {
		return b.clang(append(b.front, "-S", "-emit-llvm", "-o", "-", source)...)
	}
	errTaken := errors.New("no need to go on")
	build := clang.Build{
		Clang: b.compiler, Args: append([]string{"-w", "-O2", "-c", source, "-o", source + ".o"}, b.machine...), Position: b.position, Stderr: b.Output(),
		Rewrite: func(u clang.Unit) ([]byte, error) { text = u.IR; return nil, errTaken },
	}
	if _, err := build.Run(b.Context()); !errors.Is(err, errTaken) {
		b.Fatalf("clang did not get to position %s: %v", b.position, err)
	}
	return text
}

func (b batch) check() {
	input := b.input(b.write("nests.c", nest.Subject(b.nests)))
	b.write("in.ll", string(input))
	output, program := b.write("out.ll", b.optimize(input).String()), filepath.Join(b.dir, "nests")
	clangtest.Run(b, nil, clangtest.Tool(b, "opt"), "-passes=verify", "-disable-output", output)
	// Only an optimized build shows a wrong nsw, inbounds or alias scope.
	b.clang("-O2", "-c", output, "-o", program+".o")
	libraries := []string{"-lm"}
	if b.options.Optimize.Parallel || b.edit {
		libraries = append(libraries, map[bool]string{true: "-lgomp", false: "-lomp"}[runtime.GOOS == "linux"])
	}
	b.clang(append([]string{"-O0", b.write("harness.c", nest.Harness(b.nests)), program + ".o", "-o", program}, libraries...)...)

	var trace bytes.Buffer
	run := exec.CommandContext(b.Context(), program)
	run.Stderr, run.Env = &trace, append(os.Environ(), "OMP_NUM_THREADS=3", "OMP_WAIT_POLICY=passive")
	report, err := run.Output()
	verdicts := strings.Split(strings.TrimSpace(string(report)), "\n")
	if err != nil || len(verdicts) != len(b.nests) {
		b.Fatalf("the harness failed: %v\n%s%s", err, report, &trace)
	}
	for i, n := range b.nests {
		if verdict := strings.TrimPrefix(verdicts[i], n.Name+" "); verdict != "ok" {
			b.blame(n, verdict)
		}
		if regexp.MustCompile(n.Name + `\.\d+: new code`).Match(trace.Bytes()) {
			b.reached.ran.Add(1)
		}
	}
}
