// Package poly computes with unions of conjunctions of affine constraints over the integers. It
// knows variables by position only; package isl adds names and spaces.
//
// The layers, from the bottom:
//
//	conj, simplify, locals   one conjunction and its normal form
//	region                   a conjunction under interrogation: is there a point where ...?
//	problem, parametric      split a region by whether, and where, a system has its least solution
//	the other files          the operations, each written in terms of those
package poly

import (
	"iter"
	"slices"

	"github.com/jscop/jscop/isl/internal/lp"
	"github.com/jscop/jscop/isl/internal/num"
)

// Conj is the set of integer points of its variables for which some integer values of its locals
// satisfy all constraints. A row holds a constant, and a coefficient for each variable and local.
//
// A local q is known if the constraints imply q = floor(f/d), where f speaks of variables and of
// earlier known locals. Its definition is stored as the row f - d*q. The others are bare, and have
// a row of zeros. Only a conjunction whose locals are all known can be negated.
//
// A Conj that leaves this package never changes. Those inside it come from Engine.draft.
type Conj struct {
	vars           int
	eq, ineq, defs num.Matrix
	sample         num.Row      // 1 and then the variables of some point, if one is known
	bigs           num.Portable // set between Export and Import
	normal         bool         // simplify has nothing to do
}

// Engine holds the scratch space of one computation. Call Reset before use.
type Engine struct {
	lp.Pool
	drafts   lp.FreeList[Conj]
	regions  lp.FreeList[region]
	problems lp.FreeList[problem]
	pairs    []rowPair // the opposite rows that tighten found
	grew     bool      // simplify has added rows, many of which may be redundant
}

// Unbounded is the panic value of an operation that needs a bound which the set lacks.
type Unbounded struct{}

// Universe returns the conjunction without constraints.
func Universe(vars int) *Conj {
	c := &Conj{sample: make(num.Row, 1+vars), normal: true}
	c.reset(vars, 0)
	c.sample[0] = 1
	return c
}

// Singleton returns the conjunction that holds one point.
func Singleton(values num.Row) *Conj {
	c := Universe(len(values))
	copy(c.sample[1:], values)
	for i, value := range values {
		row := c.eq.Grow()
		row[0], row[1+i] = -value, 1
	}
	return c
}

func (c *Conj) reset(vars, locals int) {
	c.vars = vars
	c.eq.Reset(1 + vars + locals)
	c.ineq.Reset(1 + vars + locals)
	c.defs.Reset(1 + vars + locals)
	for range locals {
		c.defs.Grow()
	}
}

func (c *Conj) width() int { return c.ineq.Cols }

func (c *Conj) matrices() [3]*num.Matrix { return [3]*num.Matrix{&c.eq, &c.ineq, &c.defs} }

// Locals returns the number of local variables.
func (c *Conj) Locals() int { return c.defs.Rows }

// NumRows returns the number of constraints.
func (c *Conj) NumRows() int { return c.eq.Rows + c.ineq.Rows }

// IsUniverse reports whether there is no constraint.
func (c *Conj) IsUniverse() bool { return c.NumRows() == 0 }

// Involves reports whether a constraint mentions the variable.
func (c *Conj) Involves(variable int) bool {
	return c.eq.Uses(1+variable) || c.ineq.Uses(1+variable)
}

// column returns the column of local k.
func (c *Conj) column(k int) int { return 1 + c.vars + k }

// denominator returns the divisor in the definition of local k, or 0 if it is bare.
func (c *Conj) denominator(k int) num.N { return -c.defs.At(k, c.column(k)) }

// Definition returns f and d such that local k is floor(f/d). If it is bare, d is 0.
func (c *Conj) Definition(k int) (f num.Row, d num.N) {
	return c.defs.Row(k)[:c.column(k)], c.denominator(k)
}

func (c *Conj) hasBareLocal() bool {
	for k := range c.Locals() {
		if c.denominator(k) == 0 {
			return true
		}
	}
	return false
}

// usesBareLocal reports whether the row mentions a bare local.
func (c *Conj) usesBareLocal(row num.Row) bool {
	for k, x := range row[1+c.vars:] {
		if x != 0 && c.denominator(k) == 0 {
			return true
		}
	}
	return false
}

// addLocal adds a bare local and returns its column.
func (c *Conj) addLocal() int {
	column := c.width()
	for _, m := range c.matrices() {
		m.Widen(column + 1)
	}
	c.defs.Grow()
	return column
}

// addFloor adds the local floor(f/d) with its two rows, and returns its column.
func (e *Engine) addFloor(c *Conj, f num.Row, d num.N) int {
	e.Charge(2 + c.NumRows()/4)
	column := c.addLocal()
	def := c.defs.Row(c.Locals() - 1)
	copy(def, f)
	def[column] = -d
	e.stateDefinition(c, c.Locals()-1)
	return column
}

// stateDefinition adds the rows 0 <= f - d*q <= d - 1 of the known local k.
func (e *Engine) stateDefinition(c *Conj, k int) {
	c.ineq.Append(c.defs.Row(k))
	upper := c.ineq.Append(c.defs.Row(k))
	e.negate(upper)
	upper[0] = e.Add(upper[0], c.denominator(k))
}

// forget makes local k bare. Its rows remain, so simplify can find the definition again.
func (e *Engine) forget(c *Conj, k int) {
	if c.denominator(k) != 0 {
		e.stateDefinition(c, k)
		clear(c.defs.Row(k))
	}
}

// negate turns row >= 0 into its opposite, -row - 1 >= 0.
func (e *Engine) negate(row num.Row) {
	row.Negate()
	row[0] = e.Add(row[0], -1)
}

// shifted returns sign*row + offset as a scratch row.
func (e *Engine) shifted(sign num.N, row num.Row, offset num.N) num.Row {
	result := e.ScratchCopy(row, len(row))
	if sign < 0 {
		result.Negate()
	}
	result[0] = e.Add(result[0], offset)
	return result
}

// difference returns x - y as a scratch row. The shorter is padded with zeros.
func (e *Engine) difference(x, y num.Row) num.Row {
	result := e.ScratchCopy(x, max(len(x), len(y)))
	e.AddMul(result, -1, y)
	return result
}

// draft returns a conjunction without constraints that may be changed.
func (e *Engine) draft(vars, locals int) *Conj {
	e.Charge(2 + locals*(1+(vars+locals)/64))
	d := e.drafts.Get()
	d.reset(vars, locals)
	d.sample, d.normal = d.sample[:0], false
	return d
}

// draftOf returns a copy of c that may be changed, without its sample.
func (e *Engine) draftOf(c *Conj) *Conj {
	d := e.draft(0, 0)
	e.assign(d, c)
	return d
}

func (e *Engine) assign(d, c *Conj) {
	e.Charge(2 + c.NumRows()*c.width()/64)
	d.vars = c.vars
	d.eq.Set(&c.eq)
	d.ineq.Set(&c.ineq)
	d.defs.Set(&c.defs)
}

// freeze returns a compact copy of c. Its price bounds the memory of results by the budget.
func (e *Engine) freeze(c *Conj) *Conj {
	e.Charge(24 + (c.NumRows()+c.Locals())*c.width())
	return c.compact()
}

func (c *Conj) compact() *Conj {
	frozen := *c
	data := make([]num.N, 0, len(c.eq.Data)+len(c.ineq.Data)+len(c.defs.Data)+len(c.sample))
	keep := func(from []num.N) []num.N {
		start := len(data)
		data = append(data, from...)
		return data[start:len(data):len(data)]
	}
	frozen.eq.Data, frozen.ineq.Data, frozen.defs.Data = keep(c.eq.Data), keep(c.ineq.Data), keep(c.defs.Data)
	frozen.sample = keep(c.sample)
	return &frozen
}

func (c *Conj) hasSample() bool { return len(c.sample) > 0 }

func (c *Conj) setSample(point num.Row) { c.sample = append(c.sample[:0], point[:1+c.vars]...) }

func (c *Conj) numbers() [4]num.Row { return [4]num.Row{c.eq.Data, c.ineq.Data, c.defs.Data, c.sample} }

// Export returns conjunctions that keep their meaning without this Engine.
func (e *Engine) Export(conjs []*Conj) []*Conj {
	if !e.HasBig() {
		return conjs
	}
	conjs = slices.Clone(conjs)
	for i, c := range conjs {
		all := c.numbers()
		if slices.ContainsFunc(all[:], num.Row.HasBig) {
			conjs[i] = c.compact()
			for _, row := range conjs[i].numbers() {
				conjs[i].bigs = e.Arith.Export(row, conjs[i].bigs)
			}
		}
	}
	return conjs
}

// Import undoes Export. Every other method of the Engine takes and returns imported conjunctions,
// and leaves its arguments unchanged.
func (e *Engine) Import(conjs []*Conj) []*Conj {
	if !slices.ContainsFunc(conjs, func(c *Conj) bool { return c.bigs != nil }) {
		return conjs
	}
	conjs = slices.Clone(conjs)
	for i, c := range conjs {
		if c.bigs != nil {
			conjs[i] = c.compact()
			conjs[i].bigs = nil
			for _, row := range conjs[i].numbers() {
				e.Arith.Import(row, c.bigs)
			}
		}
	}
	return conjs
}

// Move returns the conjunctions over a new list of variables, in which variable i has the position
// places[i]. The others are free. It does no arithmetic, so it suits exported conjunctions too.
func Move(conjs []*Conj, vars int, places []int) []*Conj {
	result, storage := make([]*Conj, len(conjs)), make([]Conj, len(conjs))
	inOrder := slices.IsSorted(places)
	for i, c := range conjs {
		width := 1 + vars + c.Locals()
		data := make([]num.N, (c.NumRows()+c.Locals()+1)*width)
		moved := &storage[i]
		moved.vars, moved.bigs, moved.normal = vars, c.bigs, c.normal && inOrder
		for k, to := range moved.matrices() {
			from := c.matrices()[k]
			size := from.Rows * width
			to.Data, to.Rows, to.Cols, data = data[:size:size], from.Rows, width, data[size:]
			for r := range from.Rows {
				scatter(to.Row(r), from.Row(r), places, 1+vars)
			}
		}
		if c.hasSample() {
			moved.sample = data[:1+vars]
			scatter(moved.sample, c.sample, places, 1+vars)
		}
		result[i] = moved
	}
	return result
}

// scatter copies a row, sending variable i to places[i] and the first local to the given column.
func scatter(to, from num.Row, places []int, firstLocal int) {
	to[0] = from[0]
	for i, x := range from[1 : 1+len(places)] {
		to[1+places[i]] = x
	}
	if locals := from[1+len(places):]; len(locals) > 0 {
		copy(to[firstLocal:], locals)
	}
}

// complete fills in the known locals of a point, and reports whether c then holds.
func (e *Engine) complete(c *Conj, point num.Row) bool {
	e.Charge(1 + c.NumRows()/2)
	for k := range c.Locals() {
		if f, d := c.Definition(k); d != 0 {
			point[c.column(k)] = e.FloorDiv(e.Dot(f, point), d)
		}
	}
	return e.Holds(&c.eq, &c.ineq, point)
}

// plainlyContains reports whether complete shows that c holds the variables of the point.
func (e *Engine) plainlyContains(c *Conj, point num.Row) bool {
	mark := e.Mark()
	ok := len(point) > 0 && e.complete(c, e.ScratchCopy(point[:1+c.vars], c.width()))
	e.Release(mark)
	return ok
}

func hasRow(m *num.Matrix, row num.Row) bool {
	for i := range m.Rows {
		if slices.Equal(m.Row(i), row) {
			return true
		}
	}
	return false
}

func sameRows(a, b *num.Matrix) bool {
	if a.Rows != b.Rows {
		return false
	}
	for i := range a.Rows {
		if !slices.Equal(a.Row(i), b.Row(i)) && !hasRow(b, a.Row(i)) {
			return false
		}
	}
	return true
}

// sameLocals reports whether c and d have the same columns, with the same definitions.
func (c *Conj) sameLocals(d *Conj) bool { return slices.Equal(c.defs.Data, d.defs.Data) }

// plainEqual reports whether c and d, which repeat no row, have the same rows in any order.
func (c *Conj) plainEqual(d *Conj) bool {
	return c == d || c.NumRows() == d.NumRows() && c.sameLocals(d) && sameRows(&c.eq, &d.eq) && sameRows(&c.ineq, &d.ineq)
}

// PlainEqual reports whether two unions have the same conjunctions, in any order.
func (e *Engine) PlainEqual(a, b []*Conj) bool {
	a, b = e.Simplify(a), e.Simplify(b)
	within := func(a, b []*Conj) bool {
		return !slices.ContainsFunc(a, func(c *Conj) bool { return !slices.ContainsFunc(b, c.plainEqual) })
	}
	return within(a, b) && within(b, a)
}

// Constraints yields each row of c and whether it is an equality, leaving out those that the
// definitions of the locals imply by themselves.
func (e *Engine) Constraints(c *Conj) iter.Seq2[num.Row, bool] {
	return func(yield func(num.Row, bool) bool) {
		for i := range c.eq.Rows {
			if !yield(c.eq.Row(i), true) {
				return
			}
		}
		for i := range c.ineq.Rows {
			if row := c.ineq.Row(i); !e.onlyDefines(c, row) && !yield(row, false) {
				return
			}
		}
	}
}

// onlyDefines reports whether the inequality follows from the definition of its last local.
func (e *Engine) onlyDefines(c *Conj, row num.Row) bool {
	k := row.Last() - c.column(0)
	if k < 0 || c.denominator(k) == 0 {
		return false
	}
	def := c.defs.Row(k)
	return slices.Equal(row[1:], def[1:]) && !e.Less(row[0], def[0]) ||
		row[1:].IsOpposite(def[1:]) && !e.Less(e.Add(row[0], def[0]), e.Add(c.denominator(k), -1))
}

// Builder collects the constraints of one conjunction.
type Builder struct {
	e      *Engine
	c      *Conj
	sample num.Row // a point that may still be in the result
}

// NewBuilder starts a conjunction with the given number of bare locals.
func (e *Engine) NewBuilder(vars, locals int) Builder { return Builder{e: e, c: e.draft(vars, locals)} }

// Extend starts a conjunction with the constraints of c.
func (e *Engine) Extend(c *Conj) Builder { return Builder{e, e.draftOf(c), c.sample} }

// Width returns the current length of a row. Shorter rows are padded with zeros.
func (b Builder) Width() int { return b.c.width() }

// Add requires row >= 0, or row = 0.
func (b Builder) Add(row num.Row, equality bool) {
	if equality {
		b.c.eq.Append(row)
	} else {
		b.c.ineq.Append(row)
	}
}

// Floor returns the column of a local that is floor(f/d), for d > 1.
func (b Builder) Floor(f num.Row, d num.N) int {
	c := b.c
	bare := c.usesBareLocal(f)
	f = f[:max(f.Last(), 0)+1]
	for k := range c.Locals() {
		if g, other := c.Definition(k); other == d && len(f) <= len(g) && slices.Equal(f, g[:len(f)]) && g[len(f):].IsZero() {
			return c.column(k)
		}
	}
	column := b.e.addFloor(c, f, d)
	if bare {
		clear(c.defs.Row(c.Locals() - 1))
	}
	return column
}

// AppendTo ends the Builder, and appends its conjunction unless that is plainly empty.
func (b Builder) AppendTo(conjs []*Conj) []*Conj {
	defer b.e.drafts.Put(b.c)
	if !b.e.simplify(b.c) {
		return conjs
	}
	if b.e.plainlyContains(b.c, b.sample) {
		b.c.setSample(b.sample)
	}
	return append(conjs, b.e.freeze(b.c))
}
