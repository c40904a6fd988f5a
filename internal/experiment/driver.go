package experiment

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/klauspost/cpuid/v2"

	"github.com/jscop/jscop/internal/clang"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

//go:embed main.c.txt
var mainSource []byte

// Processor names the processor of this machine.
func Processor() string { return cmp.Or(strings.TrimSpace(cpuid.CPU.BrandName), runtime.GOARCH) }

// A driver runs the loops alone, on data of its own making.
type driver struct {
	subject  *Subject
	compile  []string
	dir      string
	image    *image
	setting  Setting
	original *executable
	expected []byte // the mutable part of the image, after the original loops
	built    int
}

// NewDriver returns a rig that needs only clang, which it runs with the given flags. It chooses
// the sizes that are not given, and runs the original loops to find data that suits them.
func NewDriver(ctx context.Context, s *Subject, compiler string, flags []string, given Sizes) (_ Rig, err error) {
	r, err := s.region()
	if err != nil {
		return nil, err
	}
	if r.Function.Module.Layout.BigEndian {
		return nil, fmt.Errorf("a big-endian SCoP %w", errInseparable)
	}
	d := &driver{subject: s, compile: slices.Concat([]string{compiler, "-O3", "-w", "-Qunused-arguments"}, flags)}
	err = isl.Solve(budget, func(sv *isl.Solver) error {
		sizes, err := chooseSizes(sv, r, given)
		if err == nil {
			d.setting = Setting{
				Scop: s.Model.Name, Sizes: sizes, Flops: flops(sv, r.Scop, sizes),
				Processor: Processor(), Compiler: strings.Join(append([]string{filepath.Base(compiler)}, flags...), " "),
			}
			d.image, err = layOut(sv, r, sizes)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if d.dir, err = os.MkdirTemp("", "jscop-try-"); err != nil {
		return nil, err
	}
	defer func() {
		if err != nil {
			err = errors.Join(err, d.Close())
		}
	}()
	if _, err := clang.Output(ctx, mainSource, compiler, "-O1", "-fPIC", "-c", "-x", "c", "-", "-o", d.path("main.o")); err != nil {
		return nil, err
	}
	if d.original, err = d.link(ctx, s.Original()); err != nil {
		return nil, err
	}
	return d, d.chooseData(ctx)
}

func (d *driver) path(name string) string { return filepath.Join(d.dir, name) }

func (d *driver) Setting() Setting { return d.setting }

func (d *driver) Close() error { return os.RemoveAll(d.dir) }

// chooseData keeps the first recipe that gives only ordinary numbers, or else the very first.
func (d *driver) chooseData(ctx context.Context) (err error) {
	abnormal := ""
	for _, r := range append(slices.Clone(recipes), recipes[0]) {
		if err := os.WriteFile(d.path("image"), d.image.fill(r), 0o600); err != nil {
			return err
		}
		begin := time.Now()
		_, d.expected, err = d.original.start(ctx, true)
		if d.setting.lap = time.Since(begin); ctx.Err() != nil {
			return err
		} else if err != nil {
			return fmt.Errorf("the original loops fail on made-up data with %v; time the real program with --run: %w", d.setting.Sizes, err)
		}
		if abnormal = d.image.abnormal(d.expected); abnormal == "" {
			return nil
		}
	}
	d.setting.Warning = "on made-up data " + abnormal + ", which may hide differences or change times; other sizes or --run may avoid that"
	return nil
}

func (d *driver) Build(ctx context.Context, scop *jscop.Scop) (Program, error) {
	if keepsOriginal(scop) {
		return d.original, nil
	}
	e, err := d.link(ctx, scop)
	if err != nil {
		return nil, err
	}
	return e, nil
}

func (d *driver) link(ctx context.Context, scop *jscop.Scop) (*executable, error) {
	text, err := d.subject.standalone(scop)
	if err != nil {
		return nil, err
	}
	d.built++
	e := &executable{driver: d, scop: scop, path: d.path("program" + strconv.Itoa(d.built))}
	argv := slices.Concat(d.compile, []string{"-x", "ir", "-", "-x", "none", d.path("main.o"), "-o", e.path, "-lm"})
	if slices.ContainsFunc(scop.Marks, func(m jscop.Mark) bool { return m.Kind == jscop.Parallel }) {
		argv = append(argv, clang.OpenMP(d.image.region.Function.Module.Triple))
	}
	if _, err := clang.Output(ctx, []byte(text), argv...); err != nil {
		return nil, err
	}
	return e, nil
}

type executable struct {
	*driver
	scop *jscop.Scop
	path string
}

func (e *executable) run(ctx context.Context, check bool) (Sample, error) {
	sample, memory, err := e.start(ctx, check)
	if err == nil && check {
		sample.Difference = e.image.difference(e.expected, memory)
	}
	return sample, err
}

func (e *executable) start(ctx context.Context, dump bool) (Sample, []byte, error) {
	argv := []string{e.path, e.driver.path("image"), strconv.FormatInt(e.image.mutable, 10), e.driver.path("result")}
	if dump {
		argv = append(argv, "dump")
	}
	_, stderr, err := execute(ctx, nil, argv...)
	if err != nil {
		return Sample{}, nil, err
	}
	result, err := os.ReadFile(e.driver.path("result"))
	if err != nil {
		return Sample{}, nil, err
	}
	nanoseconds := max(binary.LittleEndian.Uint64(result), 1)
	return Sample{Seconds: float64(nanoseconds) / 1e9, Fallback: fallback(e.scop, stderr)}, result[8:], nil
}
