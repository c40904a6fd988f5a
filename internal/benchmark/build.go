package main

import (
	"context"
	"crypto/sha256"
	"encoding/json/v2"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/internal/experiment"
	"github.com/jscop/jscop/internal/files"
)

// The contenders that are not settings of Polly.
const (
	reference = "clang"
	subject   = "jscop"
	yardstick = "OpenBLAS"
)

// patience limits each compilation and each run.
const patience = 10 * time.Minute

type contender struct {
	name      string
	compile   []string
	libraries []string
	identity  string // changes whenever the compiler does
}

// A field is the contenders, the reference first.
type field struct {
	options
	version    string
	contenders []contender
}

func newField(ctx context.Context, o options) (*field, error) {
	version, err := versionOf(ctx, o.clang)
	if err != nil {
		return nil, err
	}
	f := &field{options: o, version: version}
	if err := os.MkdirAll(o.cache, 0o777); err != nil {
		return nil, err
	}
	if o.jscop == "" {
		o.jscop = filepath.Join(o.cache, "jscop")
		if _, err := clang.Output(ctx, nil, "go", "build", "-buildvcs=false", "-o", o.jscop, "github.com/jscop/jscop/cmd/jscop"); err != nil {
			return nil, err
		}
	}
	path, err := exec.LookPath(o.jscop)
	if err != nil {
		return nil, err
	}
	binary, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	cflags, ours := clang.Split(o.cflags), []string{o.jscop, "cc", "--clang", o.clang}
	if o.threads > 1 {
		ours = append(ours, "--parallel")
	}
	f.contenders = []contender{
		{name: reference, compile: slices.Concat([]string{o.clang}, cflags), identity: version},
		{name: subject, compile: slices.Concat(ours, cflags), identity: digest(version, string(binary), os.Getenv("JSCOP_FLAGS"))},
	}
	if o.noPolly {
		return f, nil
	}
	const early = "-polly-position=early"
	f.addPolly("Polly", o.clang, version)
	f.addPolly("Polly early", o.clang, version, early)
	f.addPolly("Polly vector", o.clang, version, early, "-polly-vectorizer=stripmine")
	if o.olderClang != "" {
		older, err := versionOf(ctx, o.olderClang)
		if err != nil {
			return nil, fmt.Errorf(`%w; -older-clang="" leaves it out`, err)
		}
		f.addPolly("Polly older", o.olderClang, older, early)
	}
	return f, nil
}

func versionOf(ctx context.Context, compiler string) (string, error) {
	output, err := clang.Output(ctx, nil, compiler, "-dumpversion")
	return "clang " + strings.TrimSpace(string(output)), err
}

func (f *field) addPolly(name, compiler, version string, settings ...string) {
	c := contender{name: name, compile: slices.Concat([]string{compiler}, clang.Split(f.cflags)), identity: version}
	if f.threads > 1 {
		settings, c.libraries = append(settings, "-polly-parallel"), []string{"-lgomp"}
	}
	for _, setting := range append([]string{"-polly"}, settings...) {
		c.compile = append(c.compile, "-mllvm", setting)
	}
	f.contenders = append(f.contenders, c)
}

func digest(parts ...string) string {
	hash := sha256.New()
	for _, part := range parts {
		fmt.Fprint(hash, len(part), ":", part)
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:16])
}

// A program is one contender's build of a kernel. Its cell has the compile time, or the error.
type program struct {
	cell
	path string
}

// build returns a program for each contender. A file of the kernel's name in blas/ adds the yardstick.
func (f *field) build(ctx context.Context, kernel string) ([]program, error) {
	source, header := filepath.Join(f.dir, kernel+".c"), filepath.Join(f.dir, "harness.h")
	text, err := os.ReadFile(source)
	headerText, headerErr := os.ReadFile(header)
	if err := errors.Join(err, headerErr); err != nil {
		return nil, err
	}
	harness := filepath.Join(f.cache, digest(f.version, string(text), string(headerText))+".o")
	if _, err := os.Stat(harness); err != nil {
		if _, err := clang.Output(ctx, nil, f.clang, "-O2", "-fcommon", "-include", header, "-c", source, "-o", harness); err != nil {
			return nil, err
		}
	}
	var programs []program
	for _, c := range f.contenders {
		programs = append(programs, f.cached(ctx, c, source, harness))
	}
	call := filepath.Join(f.dir, "blas", kernel+".c")
	if callText, err := os.ReadFile(call); err == nil && f.threads == 1 {
		blas := contender{yardstick, []string{f.clang, "-O2"}, []string{"-lopenblas"}, string(callText)}
		programs = append(programs, f.cached(ctx, blas, call, harness))
	}
	return programs, context.Cause(ctx)
}

// cached builds a program unless the cache has it. Polly may take minutes to fail, so its failures are kept too.
func (f *field) cached(ctx context.Context, c contender, source, harness string) program {
	p := program{path: filepath.Join(f.cache, digest(append([]string{c.name, c.identity, harness, experiment.Processor()}, c.compile...)...))}
	record, object := p.path+".json", p.path+".o"
	if data, err := os.ReadFile(record); err == nil && !f.fresh && json.Unmarshal(data, &p.cell) == nil {
		return p
	}
	limited, cancel := experiment.Within(ctx, patience)
	defer cancel()
	start := time.Now()
	_, err := clang.Output(limited, nil, slices.Concat(c.compile, []string{"-c", source, "-o", object})...)
	p.cell = cell{Contender: c.name, CompileSeconds: time.Since(start).Seconds()}
	if err == nil {
		_, err = clang.Output(ctx, nil, slices.Concat(c.compile, []string{object, harness, "-o", p.path, "-lm"}, c.libraries)...)
	}
	if err != nil {
		p.Error = err.Error()
	}
	if data, _ := json.Marshal(p.cell); ctx.Err() == nil && (err == nil || isPolly(c.name)) {
		_ = files.Write(record, data) // without it, the next run builds again
	}
	return p
}

func isPolly(name string) bool { return strings.HasPrefix(name, "Polly") }

// bestCore names OpenBLAS's best kernels for this processor. It would not recognise one newer than itself.
func bestCore() string {
	switch cpu := cpuid.CPU; {
	case cpu.Supports(cpuid.AVX512F, cpuid.AVX512VL, cpuid.AVX512DQ, cpuid.AVX512BW):
		return "SkylakeX"
	case cpu.Supports(cpuid.AVX2, cpuid.FMA3):
		return "Haswell"
	case cpu.Supports(cpuid.AVX):
		return "Sandybridge"
	}
	return ""
}

// run returns the seconds that the kernel took, and the hash of its results.
func (p program) run(ctx context.Context, o options) (seconds float64, hash string, err error) {
	ctx, cancel := experiment.Within(ctx, patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, p.path, o.size)
	cmd.Env = append(os.Environ(), "OMP_NUM_THREADS="+strconv.Itoa(o.threads), "OPENBLAS_NUM_THREADS=1")
	if core := bestCore(); core != "" {
		cmd.Env = append(cmd.Env, "OPENBLAS_CORETYPE="+core)
	}
	output, err := cmd.CombinedOutput()
	if err == nil {
		_, err = fmt.Sscanf(string(output), "%f %s\n", &seconds, &hash)
	}
	if err != nil {
		return 0, "", fmt.Errorf("%w: %.200q", errors.Join(context.Cause(ctx), err), output)
	}
	return max(seconds, 1e-9), hash, nil
}

// race runs the programs in rounds. The first is the reference.
func race(ctx context.Context, programs []program, o options) row {
	var measured row
	for _, p := range programs {
		measured = append(measured, p.cell)
	}
	times, wanted := make([][]float64, len(programs)), ""
	for range o.runs {
		for i, p := range programs {
			if measured[0].Error != "" || measured[i].Error != "" {
				continue
			}
			seconds, hash, err := p.run(ctx, o)
			if err != nil {
				measured[i].Error = err.Error()
				continue
			}
			if wanted == "" {
				wanted = hash
			}
			times[i], measured[i].Differs = append(times[i], seconds), measured[i].Differs || hash != wanted
		}
	}
	for i := range measured {
		if measured[0].Error == "" && measured[i].Error == "" {
			measured[i].Seconds = steady(times[i], times[0])
		}
	}
	return measured
}

// steady returns a contender's time as if the machine had kept its median speed in every round.
func steady(times, reference []float64) float64 {
	relative := make([]float64, len(times))
	for round, seconds := range times {
		relative[round] = seconds / reference[round]
	}
	return experiment.Median(relative) * experiment.Median(reference)
}
