package main

import (
	"cmp"
	"fmt"
	"io"
	"regexp"
	"strings"

	"github.com/jscop/jscop/pipeline"
)

// remarks says which of clang's -Rpass flags match our name.
type remarks struct{ passed, missed, analysis bool }

func remarksWanted(args []string) remarks {
	var r remarks
	kinds := map[string]*bool{"pass": &r.passed, "pass-missed": &r.missed, "pass-analysis": &r.analysis}
	for _, arg := range args {
		name, pattern, hasPattern := strings.Cut(arg, "=")
		if off, ok := strings.CutPrefix(name, "-Rno-"); ok && kinds[off] != nil {
			*kinds[off] = false
		} else if on, ok := strings.CutPrefix(name, "-R"); ok && kinds[on] != nil {
			matches, _ := regexp.MatchString(pattern, "jscop") // clang reports a bad pattern
			*kinds[on] = !hasPattern || matches || strings.HasPrefix(pattern, "polly")
		}
	}
	return r
}

// print writes remarks in clang's format, which editors know.
func (r remarks) print(w io.Writer, result *pipeline.Result) {
	for _, f := range result.Functions {
		remark := func(wanted bool, flag, location, text string) {
			if wanted {
				place := cmp.Or(f.Position(cmp.Or(location, f.Location)), result.Module.Name)
				fmt.Fprintf(w, "%s: remark: %s [-R%s=jscop]\n", place, text, flag)
			}
		}
		if f.Skipped != "" && len(f.Scops) == 0 {
			remark(r.missed, "pass-missed", "", f.Name+" is left alone: "+f.Skipped)
		}
		for _, s := range f.Scops {
			name, location := s.Model.Name+": ", s.Model.Location
			remark(r.analysis, "pass-analysis", location, name+describe(s))
			for _, reason := range s.Reasons {
				remark(r.analysis, "pass-analysis", location, name+reason)
			}
			remark(r.passed && s.Generated, "pass", location, name+s.Summary)
			remark(r.missed && !s.Generated && s.Summary != "", "pass-missed", location, name+s.Summary)
		}
		for _, rejection := range f.Rejections {
			remark(r.missed, "pass-missed", rejection.Location, "loop is not in a SCoP: "+obstacle(rejection))
		}
	}
}
