package ast

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/isl/schedule"
	"github.com/jscop/jscop/jscop"
)

// A Schedule is an input in the manner of isl: either a Tree, or a Map with its Context and Options.
type Schedule struct {
	Tree *schedule.Tree

	// Map relates the instances to their times. An instance runs once for each of its times.
	// Times of different spaces are not ordered.
	Map     isl.UnionMap
	Context isl.Set // what the parameters satisfy; may be the zero Set
	// Options relates times to separate[d], atomic[d], unroll[d] or separation_class[[d] -> [class]].
	Options isl.UnionMap
}

var treeStart = regexp.MustCompile(`\A(\s|#.*|---)*(\{\s*)?"?(domain|child)"?\s*:`)

// ParseSchedule reads one of isl's input files: a schedule tree in YAML (.st), or a map, a
// context and options, one after another (.in). The last two may be left out.
func ParseSchedule(text string) (s Schedule, err error) {
	if text = strings.TrimPrefix(text, "\ufeff"); treeStart.MatchString(text) {
		s.Tree, err = schedule.Parse(text)
		return s, err
	}
	parts := splitLiterals(text)
	if len(parts) > 3 {
		return s, isl.NewSyntaxError(text, len(parts[3])-len(strings.TrimSpace(parts[3])), "expected the end of the file after a map, a context and options")
	}
	if s.Map, err = isl.ParseUnionMap(parts[0]); err == nil && len(parts) > 1 {
		s.Context, err = isl.ParseSet(parts[1])
	}
	if err == nil && len(parts) > 2 {
		s.Options, err = isl.ParseUnionMap(parts[2])
	}
	return s, err
}

var (
	comment   = regexp.MustCompile(`#.*`)
	notBreaks = regexp.MustCompile(`.`)
)

// splitLiterals cuts text after each closing brace, and into four parts at most. Each part starts
// with blanks in place of the text before it, so that errors have the right line and column.
func splitLiterals(text string) []string {
	blank := func(s string) string { return notBreaks.ReplaceAllLiteralString(s, " ") }
	text = comment.ReplaceAllStringFunc(text, blank)
	var parts []string
	start := 0
	for _, part := range strings.SplitAfterN(text, "}", 4) {
		if len(parts) == 0 || strings.TrimSpace(part) != "" {
			parts = append(parts, blank(text[:start])+part)
		}
		start += len(part)
	}
	return parts
}

// BuildSchedule returns the code for one of isl's inputs. Unlike a mark, its unroll option really
// writes the iterations out, if there are at most 1024.
func BuildSchedule(sv *isl.Solver, s Schedule, o Options) (tree *Tree, err error) {
	err = sv.Try(0, func() {
		if s.Tree != nil {
			g := newGenerator(sv, s.Tree.Context(sv), o)
			tree = g.tree(g.treeSources(s.Tree))
			return
		}
		if !s.Context.IsZero() {
			s.Context = sv.Params(s.Context)
		}
		var nodes []Node
		tree = &Tree{}
		for maps := s.Map.Maps(); len(maps) > 0; {
			times := maps[0].Space().Out()
			g := newGenerator(sv, s.Context, o)
			loops := g.mapOptions(s.Options, times)
			var sources []*source
			maps = slices.DeleteFunc(maps, func(m isl.Map) bool {
				if m.Space().Out().Equal(times) {
					sources = append(sources, &source{&jscop.Statement{Name: m.Space().In().Name()}, m, loops})
				}
				return m.Space().Out().Equal(times)
			})
			part := g.tree(sources)
			nodes, tree.Dims = append(nodes, part.Root), max(tree.Dims, part.Dims)
		}
		if tree.Root = (&Block{nodes}); len(nodes) == 1 {
			tree.Root = nodes[0]
		}
	})
	return tree, err
}

var loopKinds = map[string]loopKind{"separate": separateLoop, "atomic": atomicLoop, "unroll": unrolledLoop}

// kindOf returns what an option such as unroll[d] asks for.
func (g *generator) kindOf(option isl.Tuple) loopKind {
	kind, ok := loopKinds[option.Name()]
	if !ok || option.Len() != 1 {
		g.sv.Fail(fmt.Errorf("unknown option %v: expected separate[d], atomic[d] or unroll[d]", isl.NewSet(isl.SetSpace(option))))
	}
	return kind
}

// mapOptions returns what the options of a flat schedule ask of each dimension of the given times.
func (g *generator) mapOptions(options isl.UnionMap, times isl.Tuple) []loopOptions {
	loops := make([]loopOptions, times.Len())
	for _, option := range options.Maps() {
		kind := defaultLoop
		if out := option.Space().Out(); out.Name() != "separation_class" || out.Len() != 2 {
			kind = g.kindOf(out)
		}
		if !option.Space().In().Equal(times) {
			continue
		}
		for d := range loops {
			where := g.sv.Domain(option.Where(isl.Dim(0).EQ(isl.Const(int64(d)))))
			if g.sv.IsEmpty(where) {
				continue
			}
			// Cutting a part out of a loop would be the opposite of making it atomic.
			if where.IsPlainUniverse() || kind == atomicLoop {
				loops[d].kind = max(loops[d].kind, kind)
			} else {
				loops[d].cuts = append(loops[d].cuts, g.cutsOf(where, d, cut{kind: kind})...)
			}
		}
	}
	return loops
}

func (g *generator) treeSources(tree *schedule.Tree) []*source {
	var sources []*source
	bands := map[*schedule.Band][]loopOptions{}
	for _, leaf := range tree.Leaves(g.sv) {
		loops := make([]loopOptions, len(leaf.Dims))
		for d, dim := range leaf.Dims {
			if dim.Band == nil {
				continue
			}
			if bands[dim.Band] == nil {
				bands[dim.Band] = g.bandOptions(dim.Band, leaf.Dims[:d+len(dim.Band.Members)])
			}
			loops[d] = bands[dim.Band][dim.Index]
		}
		for _, m := range leaf.Times.Maps() {
			sources = append(sources, &source{&jscop.Statement{Name: m.Space().In().Name()}, m, loops})
		}
	}
	return sources
}

// bandOptions returns what a band asks of each of its members, which are the last of dims.
func (g *generator) bandOptions(band *schedule.Band, dims []schedule.Dim) []loopOptions {
	sv := g.sv
	loops := make([]loopOptions, len(band.Members))
	for _, option := range band.Options.Sets() {
		tuple := option.Space().Out()
		scope, inner, nested := tuple.Nested()
		if tuple.Name() == "isolate" {
			isolated := sv.SimpleHull(sv.Coalesce(sv.RemoveDivs(schedule.BandTimes(sv, option, dims))))
			for i := range loops {
				d := len(dims) - len(loops) + i
				outer := sv.RemoveDivs(sv.ProjectOut(isolated, d+1, len(dims)-d-1))
				loops[i].cuts = g.cutsOf(outer, d, cut{isolates: true, nested: i > 0})
			}
			continue
		}
		if nested = nested && scope.Name() == "isolate" && scope.Len() == 0; nested {
			tuple = inner
		}
		kind := g.kindOf(tuple)
		for i := range loops {
			if sv.IsEmpty(option.Where(isl.Dim(0).EQ(isl.Const(int64(i))))) {
				continue
			}
			if nested {
				loops[i].isolatedKind = kind
			} else {
				loops[i].kind = kind
			}
		}
	}
	return loops
}
