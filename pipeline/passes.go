package pipeline

import (
	"cmp"
	"errors"
	"fmt"
	"runtime"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/jscop/jscop/apply"
	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/extract/canon"
	"github.com/jscop/jscop/internal/dot"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A Pass is the name of one step of the pipeline.
type Pass string

// The passes.
const (
	PassDumpBefore   Pass = "dump-before"
	PassCanonicalize Pass = "canonicalize"
	PassDetect       Pass = "detect"
	PassModel        Pass = "model"
	PassPictures     Pass = "pictures"
	PassImport       Pass = "import"
	PassDeadCode     Pass = "dce"
	PassOptimizer    Pass = "optimizer"
	PassExport       Pass = "export"
	PassCodegen      Pass = "codegen"
	PassCleanUp      Pass = "clean-up"
	PassDumpAfter    Pass = "dump-after"
)

// A step is a pass that works on a function, or on each of its SCoPs.
type step struct {
	name     Pass
	scop     func(*job, *part) error
	function func(*job) error
	// concurrent says that scop changes nothing but its own part.
	concurrent bool
}

// table is the pipeline. The dumps, which are of the whole module, frame the other passes.
func table() []step {
	return []step{
		{name: PassDumpBefore},
		{name: PassCanonicalize, function: (*job).canonicalize},
		{name: PassDetect, function: (*job).detect},
		{name: PassModel, scop: (*job).model, concurrent: true},
		{name: PassPictures, function: (*job).pictures},
		{name: PassImport, scop: (*job).importFile},
		{name: PassDeadCode, scop: (*job).removeDeadCode, concurrent: true},
		{name: PassOptimizer, scop: (*job).optimize, concurrent: true},
		{name: PassExport, scop: (*job).export},
		{name: PassCodegen, function: (*job).generate},
		{name: PassCleanUp, function: (*job).cleanUp},
		{name: PassDumpAfter},
	}
}

// Passes returns the names of the passes, in order.
func Passes() []Pass {
	var names []Pass
	for _, p := range table() {
		names = append(names, p.name)
	}
	return names
}

// A job is one function on its way through the passes.
type job struct {
	*run
	global   *ir.Global
	function *ir.Function // a private copy
	parts    []*part
	original map[*ir.Block]bool // the blocks before code generation, for a picture
	changed  bool

	report    *Function
	artifacts []Artifact
	taken     []string // the imports that are this function's
	times     map[Pass]time.Duration
	errs      []error
	replaced  bool
}

// A part is one of the job's SCoPs.
type part struct {
	*Scop
	region *extract.Region
	polly  *pollyPart // nil unless a file of Polly's is about the region
	// exported is the model as a file, and file the decisions so far, as read from one.
	// Going through the text is what makes Optimize equal its three steps.
	exported []byte
	file     *jscop.File
	judged   *jscop.Scop // the model with the file's decisions, checked; nil if there is nothing to generate
	lost     bool        // a pass gave up on it
}

// A faultError is a defect in jscop, as opposed to a mistake in its input.
type faultError struct {
	error
	stack []byte
}

func (f faultError) Unwrap() error { return f.error }

// An inputError is a mistake in what the user gave us. It ends the run.
type inputError struct{ error }

func (e inputError) Unwrap() error { return e.error }

// errSkip ends a job that has said why in its report.
var errSkip = errors.New("skipped")

// contain turns a panic into an error, so that one function cannot break a build.
func contain(work func() error) (err error) {
	defer func() {
		if fault := recover(); fault != nil {
			err = faultError{fmt.Errorf("%v", fault), debug.Stack()}
		}
	}()
	return work()
}

func (j *job) work(steps []step) {
	j.times = map[Pass]time.Duration{}
	for _, pass := range steps {
		if !j.reaches(pass.name) {
			break
		}
		if pass.scop != nil {
			j.workOnParts(pass)
		}
		if pass.function == nil || j.errs != nil {
			continue
		}
		start := time.Now()
		err := contain(func() error { return pass.function(j) })
		if j.times[pass.name] = time.Since(start); err != nil {
			j.abandon(pass.name, err)
			return
		}
	}
	if j.errs == nil && (j.changed || j.StopAfter == PassCanonicalize && !j.frozen()) {
		err := contain(func() error { return j.module.Replace(j.function) })
		if j.replaced = err == nil; err != nil {
			j.abandon(PassCodegen, err)
		}
	}
}

// workOnParts runs a pass on each SCoP, and then takes in their failures in order.
func (j *job) workOnParts(pass step) {
	errs, times := make([]error, len(j.parts)), make([]time.Duration, len(j.parts))
	var group errgroup.Group
	if group.SetLimit(1); pass.concurrent {
		group.SetLimit(runtime.GOMAXPROCS(0))
	}
	for i, p := range j.parts {
		if !p.lost {
			group.Go(func() error {
				start := time.Now()
				errs[i] = contain(func() error { return pass.scop(j, p) })
				times[i] = time.Since(start)
				return nil
			})
		}
	}
	_ = group.Wait()
	for i, p := range j.parts {
		if j.times[pass.name] += times[i]; errs[i] != nil {
			j.lose(p, pass.name, errs[i])
		}
	}
}

// lose leaves one SCoP as it came.
func (j *job) lose(p *part, pass Pass, err error) {
	p.lost, p.Summary = true, "kept: "+j.explain(pass, p.Model.Name, err, p.Imported != "")
}

// abandon leaves the function as it came.
func (j *job) abandon(pass Pass, err error) {
	if errors.Is(err, errSkip) {
		return
	}
	imported := slices.ContainsFunc(j.parts, func(p *part) bool { return p.Imported != "" })
	j.report.Skipped = j.explain(pass, j.global.Name, err, imported)
	for _, p := range j.parts {
		if p.judged != nil && !p.lost {
			p.Generated, p.Summary = false, "kept: "+j.report.Skipped
		}
	}
}

// explain words a failure for the report. It fails the run as well if the user is at
// fault, or has asked for the very code that we could not make.
func (j *job) explain(pass Pass, subject string, err error, demanded bool) string {
	if input, ok := errors.AsType[inputError](err); ok {
		j.errs = append(j.errs, input.error)
		return firstLine(err.Error())
	}
	text, detail := fmt.Sprintf("too complex for the %s pass", pass), ""
	fault := !isTooComplex(err) && !errors.Is(err, errors.ErrUnsupported)
	if errors.Is(err, errors.ErrUnsupported) {
		text = err.Error()
	}
	if fault {
		text = fmt.Sprintf("internal error in the %s pass: %s", pass, firstLine(err.Error()))
		j.report.Faults = append(j.report.Faults, subject+": "+text)
		if f, ok := errors.AsType[faultError](err); ok && j.Strict {
			detail = "\n" + string(f.stack)
		} else if j.Strict && firstLine(err.Error()) != err.Error() {
			detail = "\n" + err.Error()
		}
	}
	if demanded || fault && j.Strict {
		j.errs = append(j.errs, fmt.Errorf("%s: %s%s", subject, text, detail))
	}
	return text
}

func (j *job) emit(pass Pass, name string, data []byte) {
	j.artifacts = append(j.artifacts, Artifact{pass, name, data})
}

func (j *job) canonicalize() (err error) {
	if subprogram := j.global.Header().Subprogram; subprogram != nil {
		j.report.Location = subprogram.Position().String()
	}
	if j.switchedOff(j.global) {
		j.report.Skipped = "the function's attribute switches jscop off"
		return errSkip
	}
	if j.frozen() && !j.KeepCode && !j.inspecting() {
		j.report.Skipped = frozenReason
		return errSkip
	}
	if j.function, err = j.global.Body(); err != nil {
		j.report.Skipped = err.Error()
		return errSkip
	}
	if files, _ := j.pollyFiles(); files == nil {
		j.canonicalizer.Function(j.function)
	}
	return nil
}

const frozenReason = "the function is not to be optimized for speed"

// frozen reports whether the function's code must stay as it is.
func (j *job) frozen() bool {
	return j.KeepCode || j.RespectLevel && j.global.Header().Attrs.Has("optnone", "optsize", "minsize")
}

// inspecting reports whether the run is for more than the new code.
func (r *run) inspecting() bool {
	return r.Export || r.Trees || r.Pictures.Before || r.Pictures.After || !r.reaches(PassCodegen)
}

func (j *job) detect() error {
	if files, bounds := j.pollyFiles(); files != nil {
		return j.detectGiven(files, bounds)
	}
	found := extract.Canonical(j.function, j.Extract)
	j.report.Rejections = found.Rejections
	for _, loop := range ir.NewCFG(j.function).Loops() {
		j.report.loops = append(j.report.loops, loop.Position())
	}
	for _, region := range found.Regions {
		p := &part{Scop: &Scop{Model: region.Scop, Loops: region.Loops}, region: region}
		j.parts, j.report.Scops = append(j.parts, p), append(j.report.Scops, p.Scop)
	}
	return nil
}

func (j *job) pictures() error {
	if j.Pictures.Before {
		j.emit(PassPictures, FileName(j.global.Name, ".dot"), j.draw(nil))
	}
	return nil
}

func (j *job) draw(generated func(*ir.Block) bool) []byte {
	graph := dot.Graph{Function: j.function, Rejections: j.report.Rejections, Generated: generated, NamesOnly: j.Pictures.NamesOnly}
	for _, p := range j.parts {
		graph.Regions = append(graph.Regions, p.region)
	}
	return []byte(graph.String())
}

func (j *job) generate() error {
	if j.Pictures.After {
		j.original = map[*ir.Block]bool{}
		for _, b := range j.function.Blocks {
			j.original[b] = true
		}
	}
	for _, p := range j.parts {
		if p.lost {
			continue
		}
		if j.Trees {
			if err := j.printTree(p); err != nil {
				return err
			}
		}
		if p.judged == nil || j.frozen() {
			continue
		}
		err := isl.Solve(codegenBudget, func(sv *isl.Solver) error { return apply.Generate(sv, p.region, p.judged, j.Apply) })
		switch {
		case err == nil:
			j.changed, p.Generated = true, true
		case isTooComplex(err) || errors.Is(err, errors.ErrUnsupported):
			j.lose(p, PassCodegen, err) // the function is as it was, so the other SCoPs can go on
		default:
			return fmt.Errorf("%s: %w", p.Model.Name, err)
		}
	}
	return nil
}

func (j *job) cleanUp() error {
	if j.Pictures.After {
		j.emit(PassPictures, FileName(j.global.Name, ".after.dot"), j.draw(func(b *ir.Block) bool { return !j.original[b] }))
	}
	if !j.changed {
		return nil
	}
	// LLVM would leave the new code as it is, and optnone is valid only with noinline.
	if j.function.Attrs.Has("optnone") {
		j.function.Attrs = j.function.Attrs.Without("optnone", "noinline")
	}
	for _, f := range append([]*ir.Function{j.function}, j.function.Helpers...) {
		canon.Clean(f)
	}
	return nil
}

// printTree shows the loops that the SCoP gets.
func (j *job) printTree(p *part) error {
	scop := cmp.Or(p.judged, p.Model)
	return isl.Solve(codegenBudget, func(sv *isl.Solver) error {
		tree, err := ast.Build(sv, scop, ast.Options{Style: j.Apply.Style})
		if err == nil {
			j.emit(PassCodegen, p.Model.Name, []byte(tree.C()))
		}
		return err
	})
}
