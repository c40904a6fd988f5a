package classic

// A band's rows may be put in any order, and so may the floors of their quotients: floor(row/size)
// numbers the tiles along a row, and the row itself then runs within a tile.
//
// If every row carries a dependence, then so does every tile loop. But the sum of the first two
// tile numbers carries all that either does, so the tiles with one sum, a wavefront, can run together.

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched"
	"github.com/jscop/jscop/sched/pluto"
)

type tiler struct {
	Bands
	Result
	sv      *isl.Solver
	options Options
	times   [][]dimension // by index into Domains
}

// A dimension is one of a statement's times. Its loop is nil if it is a position in a sequence.
type dimension struct {
	value isl.Aff
	loop  *loop
}

type loop struct {
	name     string
	values   []isl.Aff // for each statement of its band
	parallel bool
	marked   bool
}

func (t *tiler) did(step, format string, args ...any) {
	if step != "" && !slices.Contains(t.Steps, step) {
		t.Steps = append(t.Steps, step)
	}
	t.Reasons = append(t.Reasons, fmt.Sprintf(format, args...))
}

func (t *tiler) statement(part int) *jscop.Statement { return t.Scop.Statements[t.Origins[part]] }

// walk appends the dimensions of a node and all below it. Threaded is set inside a parallel loop.
func (t *tiler) walk(n *pluto.Node, threaded bool) {
	for _, l := range t.loops(n, t.options.Parallel && !threaded) {
		threaded = threaded || l.marked
		for k, part := range n.Statements {
			t.times[part] = append(t.times[part], dimension{l.values[k], l})
		}
	}
	t.Reasons = append(t.Reasons, n.Reasons...)
	for position, child := range n.Children {
		if len(n.Children) > 1 {
			for _, part := range child.Statements {
				t.times[part] = append(t.times[part], dimension{value: isl.Const(int64(position))})
			}
		}
		t.walk(child, threaded)
	}
}

// loops returns the tile loops and the point loops of a band.
func (t *tiler) loops(n *pluto.Node, wantThreads bool) []*loop {
	if len(n.Rows) == 0 {
		return nil
	}
	points := t.pointLoops(n)
	subject := t.describe(n, points)
	var tiles []*loop
	if len(points) > 1 {
		sides := slices.Clone(points)
		if n.Diamond != nil && slices.Max(sizesFor(t.options.TileSizes, 2)) > 1 {
			sides[0] = &loop{name: points[0].name, values: n.Diamond}
			t.did("diamond tiles", "%s: tiles are diamonds, so that a whole front of them can start at once", subject)
		}
		if len(t.options.OuterTileSizes) > 0 {
			tiles = t.tileLoops(subject, sides, sizesFor(t.options.OuterTileSizes, len(sides)), "tt")
		}
		tiles = append(tiles, t.tileLoops(subject, sides, sizesFor(t.options.TileSizes, len(sides)), "t")...)
		if len(tiles) > 1 && (sides[0] != points[0] || wantThreads && !slices.Contains(n.Parallel, true)) {
			var sums []isl.Aff
			for k := range n.Statements {
				sums = append(sums, tiles[0].values[k].Add(tiles[1].values[k]))
			}
			tiles[0], tiles[1].parallel = &loop{name: "wave", values: sums}, true
			t.did("wavefront", "%s: every loop carries a dependence, so tiles run in wavefronts", subject)
		}
		if !hasLoops(n.Children) {
			t.chooseInnermost(subject, n, points)
		}
	}
	loops := append(tiles, points...)
	if i := slices.IndexFunc(loops, func(l *loop) bool { return l.parallel }); wantThreads && i >= 0 {
		threaded := loops[i]
		if loops[0].name != "wave" {
			loops = slices.Insert(slices.Delete(loops, i, i+1), 0, threaded)
		}
		threaded.marked = true
		t.did("parallel", "%s: loop %s is parallel: it carries no dependence", subject, threaded.name)
	}
	return loops
}

// pointLoops names each row after the innermost iterator that it is the first to use, in the deepest statement.
func (t *tiler) pointLoops(n *pluto.Node) (loops []*loop) {
	deepest := 0
	for k, part := range n.Statements {
		if t.Domains[part].Dims() > t.Domains[n.Statements[deepest]].Dims() {
			deepest = k
		}
	}
	iterators := t.Domains[n.Statements[deepest]].Space().Out().DimNames()
	for r, row := range n.Rows {
		l := &loop{name: "c", values: row, parallel: n.Parallel[r]}
		for _, term := range row[deepest].Terms() {
			if term.Var.Kind != isl.KindDim {
				continue
			}
			name := iterators[term.Var.Index]
			if name == "" {
				name = fmt.Sprintf("i%d", term.Var.Index)
			}
			if l.name == "c" || !slices.ContainsFunc(loops, func(other *loop) bool { return other.name == name }) {
				l.name = name
			}
		}
		loops = append(loops, l)
	}
	return loops
}

// describe adds the reason for a band, and returns the list of its statements.
func (t *tiler) describe(n *pluto.Node, points []*loop) string {
	var names, rows, parallel []string
	for _, part := range n.Statements {
		names = append(names, t.statement(part).Name)
	}
	if names = slices.Compact(names); len(names) > 6 {
		names = []string{names[0], "...", names[len(names)-1]}
	}
	for _, l := range points {
		if rows = append(rows, l.name); l.parallel {
			parallel = append(parallel, l.name)
		}
	}
	subject, free := strings.Join(names, ", "), "each carries a dependence"
	if len(parallel) > 0 {
		free = "no dependence crosses " + strings.Join(parallel, ", ")
	}
	t.did("", "%s: permutable band of loops %s; %s", subject, strings.Join(rows, ", "), free)
	return subject
}

func sizesFor(given []int, rows int) []int {
	if len(given) == 0 {
		given = []int{DefaultTileSize}
	}
	sizes := make([]int, rows)
	for r := range sizes {
		sizes[r] = given[min(r, len(given)-1)]
	}
	return sizes
}

func (t *tiler) tileLoops(subject string, rows []*loop, sizes []int, suffix string) (tiles []*loop) {
	var texts []string
	for r, row := range rows {
		if sizes[r] == 1 {
			continue
		}
		tile := &loop{name: row.name + suffix, parallel: row.parallel}
		for _, value := range row.values {
			tile.values = append(tile.values, value.FloorDiv(int64(sizes[r])))
		}
		tiles, texts = append(tiles, tile), append(texts, fmt.Sprintf("%s by %d", row.name, sizes[r]))
	}
	if why := "as given"; len(tiles) > 0 {
		if suffix == "t" && len(t.options.TileSizes) == 0 {
			why = "the default size"
		}
		t.did("tiled", "%s: tiled %s (%s)", subject, strings.Join(texts, ", "), why)
	}
	return tiles
}

// chooseInnermost moves the point loop that walks through memory best to the end.
func (t *tiler) chooseInnermost(subject string, n *pluto.Node, points []*loop) {
	last := len(points) - 1
	best, bestScore := last, t.locality(n, last)
	for r := range last {
		if score := t.locality(n, r); score > bestScore {
			best, bestScore = r, score
		}
	}
	if best != last {
		t.did("interchanged", "%s: loop %s is innermost: more accesses stay in place or step by one along it", subject, points[best].name)
		moved := points[best]
		copy(points[best:], points[best+1:])
		points[last] = moved
	}
}

// locality rates a row as the innermost loop, by the accesses of the statements that it moves.
func (t *tiler) locality(n *pluto.Node, r int) (score int) {
	for k, part := range n.Statements {
		// The iterator that moves is the one that no other row of the band holds still.
		terms := n.Rows[r][k].Terms()
		moving := slices.IndexFunc(terms, func(term isl.Term) bool {
			users := 0
			for _, row := range n.Rows {
				if row[k].Involves(term.Var.Aff()) {
					users++
				}
			}
			return term.Var.Kind == isl.KindDim && users == 1
		})
		if moving < 0 {
			if len(terms) > 0 {
				score -= 8 * len(t.statement(part).Accesses)
			}
			continue
		}
		if n.Parallel[r] {
			score += 4
		}
		for _, a := range t.statement(part).Accesses {
			score += t.strideScore(t.Domains[part], a.Relation, terms[moving].Var.Index)
		}
	}
	return score
}

func (t *tiler) strideScore(domain isl.Set, access isl.Map, iterator int) int {
	if !access.Involves(isl.In(iterator)) {
		return 1
	}
	if access = t.sv.IntersectDomain(access, domain); !t.sv.IsSingleValued(access) {
		return 0
	}
	for _, piece := range t.sv.Functions(access) {
		for d, subscript := range piece.Outputs {
			if subscript.Involves(isl.Dim(iterator)) && (d < len(piece.Outputs)-1 || !subscript.Coeff(isl.Dim(iterator)).Abs().Is(1)) {
				return -8
			}
		}
	}
	return 2
}

// write puts the times into the SCoP, as schedules of one length.
func (t *tiler) write() {
	width := 1
	for _, time := range t.times {
		width = max(width, len(time))
	}
	t.Scop.Marks = nil
	written := map[*jscop.Statement]bool{}
	for _, s := range t.Scop.Statements {
		s.Schedule, s.Loops = isl.MapOf(s.Domain.Space().Out(), isl.AnonymousTuple(width), make([]isl.Aff, width)...), make([]string, width)
	}
	marks := map[*loop][]int{}
	for part, time := range t.times {
		s := t.statement(part)
		values := make([]isl.Aff, width)
		for d, dimension := range time {
			values[d] = dimension.value
			if l := dimension.loop; l != nil && s.Loops[d] == "" {
				s.Loops[d] = freshName(l.name, slices.Concat(s.Loops, s.Domain.Space().Params()))
			}
			if l := dimension.loop; l != nil && l.marked {
				marks[l] = t.mark(marks[l], s.Loops[d], t.sv.Gist(t.Domains[part], s.Domain))
			}
		}
		// A statement's first piece also takes whatever is outside the later ones, such as dead instances.
		schedule := isl.MapOf(s.Domain.Space().Out(), isl.AnonymousTuple(width), values...)
		if written[s] {
			piece := t.sv.Gist(t.Domains[part], s.Domain)
			schedule = t.sv.Union(t.sv.Coalesce(t.sv.SubtractDomain(s.Schedule, piece)), t.sv.IntersectDomain(schedule, piece))
		}
		s.Schedule, written[s] = schedule, true
	}
	t.dropWrongMarks()
}

// mark adds instances to the one among a loop's marks that uses the given name, and returns those marks.
func (t *tiler) mark(own []int, name string, instances isl.Set) []int {
	i := slices.IndexFunc(own, func(m int) bool { return t.Scop.Marks[m].Loop == name })
	if i < 0 {
		i, own = len(own), append(own, len(t.Scop.Marks))
		t.Scop.Marks = append(t.Scop.Marks, jscop.Mark{Kind: jscop.Parallel, Loop: name})
	}
	mark := &t.Scop.Marks[own[i]]
	mark.Instances = t.sv.Union(mark.Instances, isl.UnionOfSets(instances))
	return own
}

// dropWrongMarks removes the marks on loops that carry no dependence, but still cannot be threaded:
// those in which one iteration sets a scalar for use outside.
func (t *tiler) dropWrongMarks() {
	for len(t.Scop.Marks) > 0 {
		faults := sched.Check(t.sv, t.Scop)
		if len(faults) == 0 {
			return
		}
		fault, ok := errors.AsType[*sched.Fault](faults[0])
		if !ok || fault.Key != sched.MarksKey {
			return
		}
		t.Scop.Marks = slices.Delete(t.Scop.Marks, fault.Index, fault.Index+1)
		t.did("", "%s", fault.Message)
	}
}

func freshName(base string, taken []string) string {
	name := base
	for n := 2; slices.Contains(taken, name); n++ {
		name = fmt.Sprintf("%s_%d", base, n)
	}
	return name
}
