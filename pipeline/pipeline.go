// Package pipeline takes a module of LLVM IR through jscop's passes.
//
// [Optimize] is the whole job. [Export], [Schedule] and [Import] are its three steps, between
// which a person or a program may edit the JSCoP files; unedited, they give the same bytes.
// [Run] is all of these with every switch, and [Passes] lists what it does, in order.
//
// Functions are worked on in parallel, and the SCoPs of each are scheduled in parallel. The result
// does not depend on how many run at once.
package pipeline

import (
	"errors"
	"regexp"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jscop/jscop/apply"
	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/extract/canon"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/optimize"
)

// Options are the switches of all passes. The zero value optimizes every function.
type Options struct {
	// Only and Ignore choose functions by their names in the IR. Nil does not restrict.
	Only, Ignore *regexp.Regexp
	// RespectLevel leaves the code of optnone, optsize and minsize functions alone, as a compiler should.
	RespectLevel bool
	// StopAfter names the last pass to run, apart from the dump after; "" is the last of all.
	StopAfter Pass

	Extract extract.Options

	// Imports are edited files. A SCoP that has one skips the optimizer, unless Reschedule is set.
	Imports []File
	// Postfix follows ".jscop" in the names of Imports.
	Postfix string
	// ImportedOnly leaves the SCoPs without a file as they are.
	ImportedOnly bool
	// Unchecked applies files that change results, and reports in Scop.Warnings what it let through.
	Unchecked bool

	Optimize optimize.Options
	// Reschedule runs the optimizer on imported SCoPs too, and has exports hold its schedule.
	Reschedule bool

	Apply apply.Options
	// KeepCode runs the passes for their reports and artifacts, and changes nothing.
	KeepCode bool

	// These ask for Artifacts.
	DumpBefore, DumpAfter, Export, Trees bool
	Pictures                             Pictures

	// Strict makes an error of each fault of jscop's own. Otherwise the function stays as it came.
	Strict bool
}

// Pictures says which control-flow graphs to draw.
type Pictures struct {
	Before, After bool // code generation
	NamesOnly     bool // leave out the instructions
}

// A File is a JSCoP file. Its base name says which SCoP it is for: see [FileName].
type File struct {
	Path string
	Data []byte
	// Shared says that the file may be meant for a function of the same name in another source file.
	// It is passed over if both its model and its source file are different.
	Shared bool
}

// An Artifact is something that a pass wrote for people to look at.
type Artifact struct {
	Pass Pass
	Name string // suits a file; "" for a dump
	Data []byte
}

// A Result is what a run did.
type Result struct {
	// Module is the output. Changed says whether it differs from the input.
	Module  *ir.Module
	Changed bool
	// Functions are those with loops, in the order of the input.
	Functions []*Function
	Artifacts []Artifact
	// Unused are the paths of the imports that belong to none of the module's functions.
	Unused []string
	// Times has the time spent in each pass that ran, summed over threads.
	Times map[Pass]time.Duration
}

// A Function is the report on one function.
type Function struct {
	Name       string
	Location   string
	Scops      []*Scop
	Rejections []extract.Rejection
	// Skipped says why the function was left as it came, if the reason is not in its loops.
	Skipped string
	// Faults are the defects in jscop that the function met.
	Faults []string

	loops []ir.Position
}

// Position turns a location in the report, such as "gemm.c:4-9", into the form "gemm.c:4:3".
func (f *Function) Position(location string) string {
	at := strings.LastIndexByte(location, ':')
	if at < 0 {
		return location
	}
	line, _, _ := strings.Cut(location[at+1:], "-")
	start := location[:at+1] + line + ":"
	for _, loop := range f.loops {
		if strings.HasSuffix(loop.String(), start+strconv.Itoa(loop.Column)) {
			return loop.String()
		}
	}
	return start + "1"
}

// A Scop is the report on one SCoP.
type Scop struct {
	// Model is the SCoP as it was extracted.
	Model *jscop.Scop
	Loops int
	// Imported is the path of the file that was applied, or "".
	Imported string
	// Summary says in a line what was decided, and Reasons why.
	Summary  string
	Reasons  []string
	Warnings []string
	// Generated is set if the output has new code for the SCoP.
	Generated bool
}

// Optimize finds the SCoPs in a module, schedules them and generates their code.
func Optimize(m *ir.Module, o optimize.Options) (*Result, error) {
	return Run(m, Options{Optimize: o})
}

// Export returns a file for each SCoP in a module, with its original schedule.
func Export(m *ir.Module) ([]File, error) {
	result, err := Run(m, Options{Export: true, StopAfter: PassExport})
	if err != nil {
		return nil, err
	}
	var files []File
	for _, a := range result.Artifacts {
		files = append(files, File{Path: a.Name, Data: a.Data})
	}
	return files, nil
}

// Import checks the files against a module and generates exactly what they say.
// An edit that would change results is an [*IllegalError].
func Import(m *ir.Module, files []File) (*Result, error) {
	return Run(m, Options{Imports: files, ImportedOnly: true})
}

// Run takes a module through the passes. It changes m, which it also returns in the result.
func Run(m *ir.Module, o Options) (*Result, error) { return runSteps(m, o, table()) }

func runSteps(m *ir.Module, o Options, steps []step) (*Result, error) {
	r := &run{Options: o, module: m, imports: indexImports(o.Imports)}
	r.annotations = sync.OnceValue(func() map[string][]string { return readAnnotations(m) })
	r.canonicalizer.Keep = r.keepsToItself
	result := &Result{Module: m, Times: map[Pass]time.Duration{}}
	if o.DumpBefore {
		result.dump(PassDumpBefore)
	}

	var jobs []*job
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, g := range r.selected() {
		j := &job{run: r, global: g, report: &Function{Name: g.Name}}
		jobs = append(jobs, j)
		group.Go(func() error { j.work(steps); return nil })
	}
	_ = group.Wait() // each job keeps its own errors, so that their order is fixed

	var errs []error
	for _, j := range jobs {
		errs = append(errs, j.errs...)
		result.collect(j)
	}
	unused, err := r.leftOver(jobs)
	if err := errors.Join(append(errs, err)...); err != nil {
		return nil, err
	}
	result.Unused = unused
	if o.DumpAfter {
		result.dump(PassDumpAfter)
	}
	return result, nil
}

// A run is what the jobs of one call of Run share.
type run struct {
	Options
	module        *ir.Module
	canonicalizer canon.Canonicalizer
	annotations   func() map[string][]string // by function
	imports       map[string][]File          // by base name
}

// selected returns the functions to work on. In a module with few loops, finding them is most of the work.
func (r *run) selected() []*ir.Global {
	functions := r.module.Functions()
	shares := slices.Collect(slices.Chunk(functions, len(functions)/runtime.GOMAXPROCS(0)+1))
	var group sync.WaitGroup
	for i, share := range shares {
		group.Go(func() { shares[i] = slices.DeleteFunc(share, func(g *ir.Global) bool { return !r.selects(g) }) })
	}
	group.Wait()
	return slices.Concat(shares...)
}

func (r *run) selects(g *ir.Global) bool {
	return (r.Only == nil || r.Only.MatchString(g.Name)) && (r.Ignore == nil || !r.Ignore.MatchString(g.Name)) &&
		(r.StopAfter == PassCanonicalize || g.MayLoop())
}

func (r *Result) dump(pass Pass) {
	start := time.Now()
	r.Artifacts = append(r.Artifacts, Artifact{Pass: pass, Data: []byte(r.Module.String())})
	r.Times[pass] = time.Since(start)
}

func (r *Result) collect(j *job) {
	r.Changed = r.Changed || j.replaced
	r.Functions = append(r.Functions, j.report)
	r.Artifacts = append(r.Artifacts, j.artifacts...)
	for pass, spent := range j.times {
		r.Times[pass] += spent
	}
}

// leftOver returns the imports that no SCoP took. One whose function is still there has gone stale.
func (r *run) leftOver(jobs []*job) (unused []string, err error) {
	if !r.reaches(PassImport) {
		return nil, nil
	}
	taken, examined := map[string]bool{}, map[string]*job{}
	for _, j := range jobs {
		examined[FileName(j.global.Name, "")] = j
		for _, path := range j.taken {
			taken[path] = true
		}
	}
	var errs []error
	for _, f := range r.Imports {
		j := examined[functionOf(f.Path, r.Postfix)]
		switch {
		case taken[f.Path], j != nil && (len(j.errs) > 0 || j.frozen()):
		case f.Shared:
		case j == nil:
			unused = append(unused, f.Path)
		case j.report.Skipped != "":
			errs = append(errs, errors.New(f.Path+": cannot be applied: "+j.report.Skipped))
		default:
			errs = append(errs, errors.New(f.Path+": is stale: "+j.global.Name+" no longer has this SCoP; "+
				`"jscop detect" says why`))
		}
	}
	return unused, errors.Join(errs...)
}

func (r *run) reaches(pass Pass) bool {
	names := Passes()
	return r.StopAfter == "" || slices.Index(names, pass) <= slices.Index(names, r.StopAfter)
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return line
}
