package transform

import (
	"slices"
	"strings"

	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
	"github.com/jscop/jscop/sched/internal/nest"
)

const (
	maxFactor = 1 << 10
	maxSize   = 1 << 30
)

func (e *editor) interchange(a *arguments) {
	loops := a.loops(2)
	a.end()
	e.permute(loops, len(loops) == 2)
}

// permute puts loops in the given order or, with swap, in the reverse of the order that they have.
func (e *editor) permute(loops []string, swap bool) {
	for _, t := range e.nestOf(loops) {
		from := t.dims()
		to := slices.Sorted(slices.Values(from))
		if swap {
			to = []int{from[1], from[0]}
		}
		move(t.Names, from, to)
		for _, p := range t.Pieces {
			move(p.Time, from, to)
		}
	}
}

func move[T any](values []T, from, to []int) {
	before := slices.Clone(values)
	for i := range from {
		values[to[i]] = before[from[i]]
	}
}

func (e *editor) reverse(a *arguments) {
	loop := a.loop()
	a.end()
	e.multiply(loop, -1)
}

func (e *editor) scale(a *arguments) {
	loop, factor := a.loop(), a.number("factor", 1, maxFactor)
	a.end()
	e.multiply(loop, factor)
}

func (e *editor) multiply(loop string, factor int) {
	for _, t := range e.movable(loop) {
		d := t.outermost()
		t.Set(d, func(time []isl.Aff) isl.Aff { return time[d].Scale(int64(factor)) })
	}
}

// movable returns the statements whose times in a loop a step changes: those chosen, or else all.
func (e *editor) movable(loops ...string) []target {
	if e.within != nil {
		return e.named(loops...)
	}
	return e.whole(e.named(loops...))
}

func (e *editor) shift(a *arguments) {
	loop := a.loop()
	amount := a.expression(nil)
	for _, t := range e.movable(loop) {
		for _, p := range t.Pieces {
			add(p.Time, t.outermost(), func([]isl.Aff) isl.Aff { return amount })
		}
	}
}

func (e *editor) skew(a *arguments) {
	loop := a.loop()
	a.accept("by")
	loops := e.unqualifyAll([]string{loop, a.name("the name of the other loop")})
	factor := a.numberOr(1, "factor", -maxFactor, maxFactor)
	a.end()
	for _, t := range e.movable(loops...) {
		dims := t.dims()
		for _, p := range t.Pieces {
			add(p.Time, dims[0], func(time []isl.Aff) isl.Aff { return untiled(time, dims[1]).Scale(int64(factor)) })
		}
	}
}

// untiled returns the loop at d as it was before it was cut into tiles: i for i mod 32.
func untiled(time []isl.Aff, d int) isl.Aff {
	whole := time[d]
	for _, term := range time[d].Terms() {
		floor := term.Var.Aff()
		if term.Var.Kind == isl.KindFloor && slices.ContainsFunc(time[:d], func(outer isl.Aff) bool { return outer.Involves(floor) }) {
			whole = whole.Sub(floor.ScaleInt(term.Coeff))
		}
	}
	return whole
}

// add adds an amount to the loop at d. If the loop has been cut into tiles, they move with it.
func add(time []isl.Aff, d int, amountOf func(time []isl.Aff) isl.Aff) {
	amount, loop := amountOf(time), untiled(time, d)
	time[d] = time[d].Add(amount)
	retile := func(v isl.Var) (isl.Aff, bool) {
		if v.Kind != isl.KindFloor {
			return isl.Aff{}, false
		}
		// The floor is floor(loop/size), but for the multiples of size that its normal form moved out.
		outside := loop.FloorDivInt(v.Denominator()).Sub(v.Aff())
		if outside.Mentions(func(w isl.Var) bool { return w.Kind == isl.KindFloor }) {
			return isl.Aff{}, false
		}
		return loop.Add(amount).FloorDivInt(v.Denominator()).Sub(outside), true
	}
	for outer := range d + 1 {
		time[outer] = time[outer].Substitute(retile)
	}
}

func (e *editor) stripMine(a *arguments) {
	loop, size := a.loop(), a.number("size", 1, maxSize)
	a.end()
	e.cut([]string{loop}, []int{size})
}

func (e *editor) tile(a *arguments) {
	loops := a.loops(1)
	sizes := []int{a.number("size", 1, maxSize)}
	for a.peek() != "" {
		sizes = append(sizes, a.number("size", 1, maxSize))
	}
	if len(sizes) == 1 {
		sizes = slices.Repeat(sizes, len(loops))
	}
	if len(sizes) != len(loops) {
		e.fail("expected one size, or one for each of the %d loops, but there are %d", len(loops), len(sizes))
	}
	e.cut(loops, sizes)
}

// cut puts loops over tiles, in the given order, in front of the outermost of the loops.
func (e *editor) cut(loops []string, sizes []int) []target {
	targets := e.nestOf(loops)
	statements := make([]*nest.Statement, len(targets))
	for i, t := range targets {
		statements[i] = t.Statement
	}
	var names []string
	for k, loop := range loops {
		name, size := nest.Fresh(loop+"t", statements...), int64(sizes[k])
		names = append(names, name)
		e.eachLoop(targets, func(d int, inside []*nest.Statement) {
			e.Insert(d)
			for _, t := range targets {
				if !slices.Contains(inside, t.Statement) {
					continue
				}
				point := t.Dim(t.loops[k])
				t.Names[d] = name
				t.Set(d, func(time []isl.Aff) isl.Aff { return time[point].FloorDiv(size) })
				t.Set(point, func(time []isl.Aff) isl.Aff { return time[point].Mod(size) })
				for _, instances := range e.unmark(t.Statement, t.loops[k], jscop.Parallel) {
					e.addMark(jscop.Mark{Kind: jscop.Parallel, Loop: name, Instances: isl.UnionOfSets(instances)})
				}
			}
		})
	}
	if len(names) == 1 {
		e.note("adds the loop %s", names[0])
	} else {
		e.note("adds the loops %s", strings.Join(names, ", "))
	}
	return targets
}

func (e *editor) unrollAndJam(a *arguments) {
	loop, factor := a.loop(), a.number("factor", 1, maxUnroll)
	a.end()
	targets := e.cut([]string{loop}, []int{factor})
	// The copies go where no statement beside the target has a loop left.
	places := make([]int, len(targets))
	for i, t := range targets {
		places[i] = t.outermost() + 1
		for slices.ContainsFunc(e.Sharing(t.Statement, places[i]), func(s *nest.Statement) bool {
			return slices.ContainsFunc(s.Names[places[i]:], func(name string) bool { return name != "" })
		}) {
			places[i]++
		}
	}
	for i, t := range targets {
		d := t.outermost()
		t.Insert(places[i])
		t.Set(places[i], func(time []isl.Aff) isl.Aff { return time[d] })
		t.Names[places[i]] = t.Names[d]
		t.Remove(d)
	}
	e.mark(targets, jscop.Unroll, 0)
}
