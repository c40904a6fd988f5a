package nest

// These families are the shapes that an optimizer works hardest on, and so the
// ones that reach vector code, register tiles and packed copies.

import (
	"fmt"
	"slices"
	"strings"
)

// products writes one or two contractions, the second over the result of the first.
func (w *writer) products() {
	in := pick(w, double, double, double, float, float, unsigned, signedChar, short)
	out := in
	if in.isInteger() {
		out = pick(w, unsigned, unsigned, unsignedLong)
	} else if w.chance(15) {
		out = pick(w, double, float)
	}
	result := w.product(in, out, nil)
	if w.chance(30) {
		w.product(in, out, result)
	}
}

// A contraction is out[free] += left[...] * right[...], summed over the other axes.
type contraction struct {
	spans            []span
	free, summed     []int // axes
	left, right, out []int
	window           int // if not 0, an axis that slides along the last one of left
}

func (w *writer) contraction() contraction {
	c := pick(w,
		contraction{left: []int{0, 2}, right: []int{2, 1}, out: []int{0, 1}, summed: []int{2}},
		contraction{left: []int{0, 2}, right: []int{2, 1}, out: []int{0, 1}, summed: []int{2}},
		contraction{left: []int{0, 2}, right: []int{2, 1}, out: []int{0, 1}, summed: []int{2}},
		contraction{left: []int{0, 1}, right: []int{1}, out: []int{0}, summed: []int{1}},
		contraction{left: []int{3, 0, 2}, right: []int{3, 2, 1}, out: []int{3, 0, 1}, summed: []int{2}},
		contraction{left: []int{3, 0, 2}, right: []int{2, 1}, out: []int{3, 0, 1}, summed: []int{2}},
		contraction{left: []int{0, 2, 3}, right: []int{2, 3, 1}, out: []int{0, 1}, summed: []int{2, 3}},
		contraction{left: []int{2, 1}, right: []int{0, 2, 3}, out: []int{0, 1}, summed: []int{2, 3}, window: 3},
	)
	c.free = c.out
	c.spans = []span{whole(0, 0, 0), whole(1, 0, 0), whole(2, 0, 0), pick(w, few(3), few(5), whole(1, 0, 0))}
	for axis := range 3 {
		if w.chance(20) {
			c.spans[axis] = whole(pick(w, 0, axis), w.IntN(2), w.IntN(2))
		}
	}
	for _, axes := range []*[]int{&c.left, &c.right, &c.out} {
		if w.chance(30) {
			*axes = shuffled(w, *axes)
		}
	}
	return c
}

func (w *writer) product(in, out element, previous *array) *array {
	c := w.contraction()
	left := previous
	if left == nil || len(left.extents) != len(c.left) {
		left = w.newArray(in, len(c.left))
	}
	right := left
	if len(c.right) != len(c.left) || w.chance(80) {
		right = w.newArray(in, len(c.right))
	}
	result := w.newArray(out, len(c.out))

	counters := map[int]index{}
	cell := func(a *array, axes []int) string {
		var subscripts []index
		for _, axis := range axes {
			subscripts = append(subscripts, counters[axis])
		}
		if last := len(axes) - 1; c.window != 0 && slices.Equal(axes, c.left) {
			subscripts[last] = combine(1, subscripts[last], 1, counters[c.window])
		}
		return a.at(subscripts...)
	}
	triangular := w.chance(35)
	var over func(axes []int, body func())
	over = func(axes []int, body func()) {
		if len(axes) == 0 {
			body()
			return
		}
		s := c.spans[axes[0]]
		if triangular && len(w.loops) > 0 && w.chance(50) {
			s = pick(w, s.below, s.above)(pick(w, w.loops...), w.IntN(2))
		}
		w.loop(s, func(x index) {
			counters[axes[0]] = x
			over(axes[1:], body)
		})
	}
	factor := func(name string) string {
		if out.isInteger() {
			return "3u"
		}
		return "(" + out.name + ")" + name
	}
	scale := pick(w, "", "", factor("alpha")+" * ")
	term := func() string {
		return fmt.Sprintf("%s(%s)%s * %s", scale, out.name, cell(left, c.left), cell(right, c.right))
	}
	update := func() { w.line("%s %s %s;", cell(result, c.out), pick(w, "+=", "+=", "-="), term()) }
	start := func() { w.line("%s %s;", cell(result, c.out), pick(w, "= 0", "*= "+factor("beta"))) }

	switch w.IntN(5) {
	case 0:
		over(shuffled(w, slices.Concat(c.free, c.summed)), update)
	case 1:
		over(c.free, func() { start(); over(c.summed, update) })
	case 2:
		last := len(c.free) - 1
		over(c.free[:last], func() {
			over(c.free[last:], start)
			over(slices.Concat(c.summed, c.free[last:]), update)
		})
	case 3:
		over(c.free, start)
		over(shuffled(w, slices.Concat(c.free, c.summed)), update)
	default:
		over(c.free, func() {
			total := "total"
			if w.chance(30) {
				total = w.newScalar(out)
			} else {
				w.line("%s total;", out.name)
			}
			w.line("%s = %s;", total, pick(w, "0", cell(result, c.out)))
			over(c.summed, func() { w.line("%s += %s;", total, term()) })
			epilogue := pick(w, "T", "T", "T > 1 ? T : 1", "T * "+factor("beta"), "T + "+cell(result, c.out))
			w.line("%s = %s;", cell(result, c.out), strings.ReplaceAll(epilogue, "T", total))
		})
	}
	return result
}

// stencil writes sweeps over a grid, in place or from one array to another, perhaps in a time loop.
func (w *writer) stencil() {
	rank, radius := pick(w, 1, 2, 2, 2, 3), pick(w, 1, 1, 1, 2)
	e := pick(w, double, double, float, unsignedChar)
	var grids []*array
	for range pick(w, 1, 2, 2, 3) {
		grids = append(grids, w.newArray(e, rank))
	}
	sweep := func(to, from *array) {
		spans := make([]span, rank)
		for d := range spans {
			spans[d] = whole(d%2, radius, radius)
		}
		if rank > 1 && w.chance(20) {
			w.nested(spans[1:], func(x []index) { w.line("%s = 1;", to.at(append([]index{fixed(0)}, x...)...)) })
		}
		w.nested(spans, func(x []index) {
			points := make([]string, w.between(2, 7))
			for i := range points {
				near := slices.Clone(x)
				for range w.between(1, 2) {
					d := w.IntN(rank)
					near[d] = x[d].shifted(w.between(-radius, radius))
				}
				points[i] = pick(w, from, from, from, pick(w, grids...)).at(near...)
			}
			if w.chance(20) { // as in dynamic programming
				w.line("if (%s > 0.5) %s = %s; else", pick(w, from.at(x...), points[0]), to.at(x...), points[1])
			}
			w.line("%s = (%s) %s;", to.at(x...), strings.Join(points, " + "), pick(w, fmt.Sprint("/ ", len(points)), "/ 4"))
		})
	}
	sweeps := func(index) {
		for i, from := range grids {
			sweep(grids[(i+1)%len(grids)], from)
		}
	}
	if w.chance(80) {
		w.loop(whole(2, 0, 0), sweeps)
	} else {
		sweeps(index{})
	}
}

// solver writes a triangular nest in which each cell is computed from earlier ones of the same array.
func (w *writer) solver() {
	e := pick(w, double, double, float, unsigned)
	a, b := w.newArray(e, 2), w.newArray(e, 2)
	damp := " * 0.03125f"
	if e.isInteger() {
		damp = ""
	}
	all, others := whole(0, 0, 0), whole(pick(w, 0, 1), 0, 0)
	// reduce folds a product over k into a cell, directly or through a variable.
	reduce := func(cell string, s span, term func(k index) string, divisor string) {
		total := cell
		if w.chance(30) {
			total = w.newScalar(e)
			w.line("%s = %s;", total, cell)
		}
		w.loop(s, func(k index) { w.line("%s -= %s%s;", total, term(k), damp) })
		if divisor != "" && !e.isInteger() {
			w.line("%s = %s / (2 + %s * %[3]s);", cell, total, divisor)
		} else if total != cell {
			w.line("%s = %s;", cell, total)
		}
	}
	entry := func(x *array, transposed bool, i, j index) string {
		if transposed {
			i, j = j, i
		}
		return x.at(i, j)
	}
	flip, flop := w.chance(30), w.chance(30)
	w.loop(all, func(i index) {
		switch w.IntN(5) {
		case 0: // a factorization by rows
			w.loop(all.below(i, 0), func(j index) {
				reduce(a.at(i, j), all.below(j, 0), func(k index) string { return a.at(i, k) + " * " + entry(a, flip, k, j) }, a.at(j, j))
			})
			w.loop(all.above(i, 0), func(j index) {
				reduce(a.at(i, j), all.below(i, 0), func(k index) string { return a.at(i, k) + " * " + entry(a, flop, k, j) }, "")
			})
		case 1: // an elimination
			w.loop(all.above(i, 1), func(j index) {
				w.line("%s = %s * %s;", a.at(j, i), a.at(j, i), b.at(i, i))
				w.loop(pick(w, others, all.below(j, 1)).above(i, 1), func(k index) {
					w.line("%s -= %s * %s%s;", a.at(j, k), a.at(j, i), entry(a, flip, i, k), damp)
				})
			})
		case 2: // a substitution, or a triangular product in place
			w.loop(others, func(j index) {
				reduce(b.at(i, j), pick(w, all.below(i, 0), all.above(i, 1)),
					func(k index) string { return entry(a, flip, i, k) + " * " + b.at(k, j) }, pick(w, "", a.at(i, i)))
			})
		case 3: // the same for one vector
			x := w.newArray(e, 1)
			reduce(x.at(i), all.below(i, 0), func(k index) string { return entry(a, flip, i, k) + " * " + x.at(k) }, a.at(i, i))
		default: // shortest paths
			w.nested([]span{all, all}, func(x []index) {
				cell, detour := a.at(x[0], x[1]), a.at(x[0], i)+" * "+entry(pick(w, a, b), flip, i, x[1])
				w.line("%s = %[1]s < %s ? %[1]s : %[2]s;", cell, detour)
			})
		}
	})
}

// recurrence writes filters that run along rows or columns, with their state in variables or in the arrays.
func (w *writer) recurrence() {
	e := pick(w, double, float)
	source := w.newArray(e, 2)
	for range w.between(1, 3) {
		target, transposed := w.newArray(pick(w, e, e, double), 2), w.chance(40)
		outer, inner := whole(0, 0, 0), whole(1, 1, 0)
		if transposed {
			outer, inner = whole(1, 0, 0), whole(0, 1, 0)
		}
		cell := func(a *array, i, j index) string {
			if transposed {
				i, j = j, i
			}
			return a.at(i, j)
		}
		w.loop(outer, func(i index) {
			switch w.IntN(4) {
			case 0:
				w.loop(inner, func(j index) {
					w.line("%s = %s + %s * 0.5f;", cell(target, i, j), cell(source, i, j), cell(target, i, j.shifted(-1)))
				})
			case 1: // normalize each line by its largest cell, or by its sum
				scale := w.newScalar(e)
				w.line("%s = 1;", scale)
				w.loop(inner, func(j index) {
					w.line(pick(w, "if (%[2]s > %[1]s) %[1]s = %[2]s;", "%[1]s += %[2]s * %[2]s;"), scale, cell(source, i, j))
				})
				w.loop(inner, func(j index) { w.line("%s = %s / %s;", cell(target, i, j), cell(source, i, j), scale) })
			case 2: // through a temporary line
				if len(w.arrays) < maxArrays-2 {
					line := w.newArray(e, 1)
					w.loop(inner, func(j index) { w.line("%s = %s * alpha;", line.at(j), cell(source, i, j)) })
					w.loop(inner, func(j index) {
						w.line("%s += %s - %s;", cell(target, i, j), line.at(j), line.at(j.shifted(-w.IntN(2))))
					})
					break
				}
				fallthrough
			default:
				last, before := w.newScalar(e), w.newScalar(e)
				if w.chance(85) {
					w.line("%s = %s = 0;", last, before)
				}
				w.loop(inner, func(j index) {
					w.line("%s = %s + %s * 0.5f - %s * 0.25f;", cell(target, i, j), cell(source, i, j), last, before)
					w.line("%s = %s;", before, last)
					w.line("%s = %s;", last, cell(pick(w, target, target, source), i, j))
				})
			}
		})
		source = target
	}
}
