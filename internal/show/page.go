// Package show writes a SCoP as one HTML page that needs no other file and no network.
//
// The text of the page is made here. The picture of the iteration space is drawn by picture.js, from
// a model (model.go) that holds for any sizes, so that the reader can choose them.
package show

import (
	"bytes"
	"cmp"
	"embed"
	"errors"
	"fmt"
	"html/template"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/internal/experiment"
	"github.com/jscop/jscop/internal/plaintext"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/optimize"
	"github.com/jscop/jscop/sched/search"
)

//go:embed page.html page.css picture.js
var assets embed.FS

// Options are what a page shows beside the SCoP. Each may be missing.
type Options struct {
	// Source is the text of the file that the SCoP's location names.
	Source  []byte
	Report  optimize.Report
	Results []experiment.Report
	// Sizes are those that the picture starts with.
	Sizes search.Sizes
}

// partSteps is the work allowed for each part of the page. One that needs more is replaced by a remark.
const partSteps = 4 * isl.DefaultSteps

type page struct {
	Options
	Name, Location   string
	Lines            []sourceLine
	Original, New    []string
	Kept             bool
	Faults           []string
	Tree             *node
	Marks, Guard     []string
	Model            *model
	Missing, Verdict string
	Remark           string
}

type sourceLine struct {
	Number     int
	Text       string
	Statements []string
}

// Page returns the page for a SCoP, legal or not.
func Page(scop *jscop.Scop, o Options) ([]byte, error) {
	p := &page{
		Options: o, Name: cmp.Or(scop.Name, "SCoP"), Location: filepath.Base(scop.Location), Kept: scop.Generate.IsPlainEmpty(),
		Lines: excerpt(scop, o.Source), Marks: marks(scop), Guard: guard(scop), Verdict: "legal",
	}
	var faults []error
	if why := part(func(sv *isl.Solver) error { faults = sched.Check(sv, scop); return nil }); why != "" {
		p.Verdict, p.Faults = "unjudged", []string{why}
	}
	if scop.Fingerprint == "" && !slices.ContainsFunc(scop.Statements, func(s *jscop.Statement) bool { return !s.Schedule.PlainEqual(s.OriginalSchedule) }) {
		p.Verdict, p.Remark = "unjudged", "there is no earlier order to compare with; --original names the unedited file"
	}
	var violations []*sched.Violation
	for _, fault := range faults {
		p.Verdict, p.Faults = "illegal", append(p.Faults, fault.Error())
		if v, ok := errors.AsType[*sched.Violation](fault); ok {
			violations = append(violations, v)
		}
	}
	p.Original, p.New = loops(scop, true), loops(scop, false)
	if why := part(func(sv *isl.Solver) (err error) { p.Tree, err = scheduleTree(sv, scop); return err }); why != "" {
		p.Tree = &node{Kind: why}
	}
	p.Missing = part(func(sv *isl.Solver) error { p.Model = newModel(sv, scop, violations, o.Sizes); return nil })

	html := template.Must(template.New("page.html").Funcs(template.FuncMap{
		"style":  func() template.CSS { return template.CSS(asset("page.css")) },
		"script": func() template.JS { return template.JS(asset("picture.js")) },
		"time":   experiment.Time,
		"bars":   bars,
		"hang":   hang,
	}).ParseFS(assets, "page.html"))
	var out bytes.Buffer
	err := html.Execute(&out, p)
	return out.Bytes(), err
}

func asset(name string) []byte {
	data, _ := assets.ReadFile(name) // it is embedded
	return data
}

// part does the work for one part of the page, and says why if it cannot.
func part(work func(sv *isl.Solver) error) string {
	if err := isl.Solve(isl.Budget{Steps: partSteps}, work); err != nil {
		return "This cannot be shown: " + err.Error()
	}
	return ""
}

// Unedited returns a SCoP as it was exported.
func Unedited(sv *isl.Solver, scop *jscop.Scop) *jscop.Scop {
	before := scop.Clone()
	before.Marks, before.Dead, before.Generate = nil, isl.UnionSet{}, isl.NewSet(scop.Context.Space())
	before.Arrays = slices.DeleteFunc(before.Arrays, func(a *jscop.Array) bool { return a.Storage.Added() })
	before.Statements = slices.DeleteFunc(before.Statements, func(s *jscop.Statement) bool { return s.OriginalSchedule.IsZero() })
	for _, s := range before.Statements {
		s.Schedule, s.Loops = s.OriginalSchedule, sourceLoops(sv, scop, s)
		for i, a := range s.Accesses {
			s.Accesses[i].Relation = a.Original
		}
	}
	return before
}

// sourceLoops names each dimension of the original schedule after the iterator that it runs over.
func sourceLoops(sv *isl.Solver, scop *jscop.Scop, s *jscop.Statement) []string {
	names := make([]string, s.OriginalSchedule.OutDims())
	pieces, _ := jscop.Functions(sv, s.OriginalSchedule, s.Domain)
	for k, iterator := range s.Iterators(scop.Context.Space().Params()) {
		for _, p := range pieces {
			if d := slices.IndexFunc(p.Outputs, func(a isl.Aff) bool { return a.Involves(isl.Dim(k)) }); d >= 0 && !slices.Contains(names, iterator) {
				names[d] = iterator
			}
		}
	}
	return names
}

// loops returns the lines of the new loops, or of the original ones.
func loops(scop *jscop.Scop, original bool) []string {
	var code string
	why := part(func(sv *isl.Solver) error {
		if original {
			scop = Unedited(sv, scop)
		}
		// The pack marks of an illegal file may have no meaning, and then the loops are shown without them.
		if lowered, err := jscop.LowerPacks(sv, scop); err == nil {
			scop = lowered
		}
		tree, err := ast.Build(sv, scop, ast.Options{})
		if err == nil {
			code = tree.C()
		}
		return err
	})
	return strings.Split(strings.TrimSuffix(cmp.Or(why, code), "\n"), "\n")
}

// hang is the column at which a line of code goes on if it is too long.
func hang(line string) int {
	line = strings.ReplaceAll(line, "\t", "    ")
	return len(line) - len(strings.TrimLeft(line, " ")) + 4
}

// Locate splits a location such as "gemm.c:4-9" into its file and lines. Without lines, they are 0.
func Locate(location string) (file string, first, last int) {
	at := strings.LastIndexByte(location, ':')
	from, to, _ := strings.Cut(location[at+1:], "-")
	first, _ = strconv.Atoi(from)
	last, _ = strconv.Atoi(to)
	return location[:max(at, 0)], first, max(first, last)
}

// excerpt returns the SCoP's lines of the source, with a few around them.
func excerpt(scop *jscop.Scop, source []byte) (lines []sourceLine) {
	const context, most = 2, 500
	file, first, last := Locate(scop.Location)
	number := 0
	for text := range strings.Lines(string(plaintext.Decode(source))) {
		if number++; first > 0 && (number < first-context || number > last+context) || len(lines) == most {
			continue
		}
		line := sourceLine{Number: number, Text: strings.TrimRight(text, "\r\n")}
		for _, s := range scop.Statements {
			if in, at, _ := Locate(s.Location); in == file && at == number {
				line.Statements = append(line.Statements, s.Name)
			}
		}
		lines = append(lines, line)
	}
	return lines
}

func marks(scop *jscop.Scop) (lines []string) {
	for _, m := range scop.Marks {
		var names []string
		for _, instances := range m.Instances.Sets() {
			names = append(names, instances.Space().Out().Name())
		}
		line := fmt.Sprintf("%s %s", m.Kind, m.Loop)
		if m.Kind == jscop.Pack {
			line = fmt.Sprintf("pack %s in each %s", m.Value, cmp.Or(m.Loop, "run"))
		} else if m.Width > 0 {
			line += fmt.Sprint(" by ", m.Width)
		}
		lines = append(lines, line+", for "+strings.Join(names, ", "))
	}
	return lines
}

// guard lists what must hold for the new code to run.
func guard(scop *jscop.Scop) (lines []string) {
	condition := func(s isl.Set) string {
		_, text, _ := strings.Cut(s.String(), ":")
		return strings.Trim(text, " }")
	}
	if !scop.Generate.IsPlainUniverse() && !scop.Generate.IsPlainEmpty() {
		lines = append(lines, "worth running: "+condition(scop.Generate))
	}
	if !scop.Context.IsPlainUniverse() {
		lines = append(lines, "context: "+condition(scop.Context))
	}
	for _, a := range scop.Assumptions {
		if line := a.Kind + ": " + a.Text; !slices.Contains(lines, line) {
			lines = append(lines, line)
		}
	}
	memory := slices.DeleteFunc(slices.Clone(scop.Arrays), func(a *jscop.Array) bool { return a.Storage != jscop.Memory })
	for _, a := range memory {
		if len(memory) > 1 && slices.ContainsFunc(scop.Statements, func(s *jscop.Statement) bool {
			return slices.ContainsFunc(s.Accesses, func(access jscop.Access) bool { return access.IsWrite() && access.Array() == a.Name })
		}) {
			lines = append(lines, "no overlap: "+a.Name+" shares no memory with another array")
		}
	}
	return lines
}

// A bar is a row of a table of results, with a length in percent that stands for its speed.
type bar struct {
	Cells  []string
	Length float64
	Sound  bool
}

func bars(r experiment.Report) (rows []bar) {
	fastest := 0.0
	for _, result := range r.Results {
		fastest = max(fastest, result.Speedup)
	}
	for i, cells := range r.Rows()[1:] {
		rows = append(rows, bar{cells, float64(int(100 * r.Results[i].Speedup / cmp.Or(fastest, 1))), r.Results[i].Verdict.Sound()})
	}
	return rows
}
