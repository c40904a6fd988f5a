package pipeline

// Files that Polly exported. Their names say which blocks they are about, so a function that has
// such files keeps its blocks, and its SCoPs are those of the files.

import (
	"errors"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/jscop/jscop/extract"
	"github.com/jscop/jscop/extract/bind"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/transform"
)

var pollyName = regexp.MustCompile(`^(.+)___%(.*)---%(.*)$`)

// pollyBounds reads a file name of the form FUNCTION___%ENTRY---%EXIT.jscop.
func pollyBounds(path, postfix string) (function string, bounds extract.Bounds, ok bool) {
	match := pollyName.FindStringSubmatch(strings.TrimSuffix(filepath.Base(path), Suffix(postfix)))
	if match == nil {
		return "", bounds, false
	}
	// Polly puts such a block in front of a region as it generates its code, which is before it exports the one above.
	return match[1], extract.Bounds{Entry: match[2], Exit: strings.TrimSuffix(match[3], ".region_entering")}, true
}

// pollyFiles returns the imports that Polly wrote about the job's function.
func (j *job) pollyFiles() (files []File, bounds []extract.Bounds) {
	for _, f := range j.Imports {
		if function, b, ok := pollyBounds(f.Path, j.Postfix); ok && function == j.global.Name {
			files, bounds = append(files, f), append(bounds, b)
		}
	}
	return files, bounds
}

// detectGiven makes a part of each of Polly's files.
func (j *job) detectGiven(files []File, bounds []extract.Bounds) error {
	if i := slices.IndexFunc(j.Imports, func(f File) bool { return functionOf(f.Path, j.Postfix) == FileName(j.global.Name, "") }); i >= 0 {
		return inputError{fmt.Errorf("%s and %s: a function takes either jscop's files or Polly's, not both", j.Imports[i].Path, files[0].Path)}
	}
	regions, err := extract.Given(j.function, bounds, j.Extract)
	if failed, ok := errors.AsType[*extract.BoundsError](err); ok {
		hint := ""
		if errors.Is(failed.Err, extract.ErrNoBlock) {
			hint = "; Polly's files fit only the IR that -polly-dump-before writes, with -fno-discard-value-names"
		}
		return inputError{fmt.Errorf("%s: cannot be applied: %w%s", files[failed.Index].Path, err, hint)}
	}
	for i, region := range regions {
		p := &part{Scop: &Scop{Model: region.Scop, Loops: region.Loops}, region: region.Region, polly: &pollyPart{files[i], region}}
		j.parts, j.report.Scops = append(j.parts, p), append(j.report.Scops, p.Scop)
	}
	return err
}

// A pollyPart is a SCoP that one of Polly's files has chosen.
type pollyPart struct {
	File
	region *extract.GivenRegion
}

// acceptPollys carries the decisions of a file over to the SCoP, and has them judged.
func (j *job) acceptPollys(sv *isl.Solver, p *part, file *jscop.File) error {
	binding, err := bind.File(sv, file, p.polly.region)
	if err != nil {
		return inputError{err}
	}
	p.warn(binding.Warnings)
	return j.admit(sv, p, binding.Scop, func() error {
		illegal := &transform.IllegalError{}
		for _, fault := range sched.Check(sv, binding.Scop) {
			illegal.Faults = append(illegal.Faults, file.At(binding.InFile(sched.PartOf(fault)), fault))
		}
		if illegal.Faults == nil {
			return nil
		}
		return illegal
	})
}
