package poly

import (
	"slices"

	"github.com/jscop/jscop/isl/internal/lp"
	"github.com/jscop/jscop/isl/internal/num"
)

// This file brings a conjunction into normal form, without any search:
//
//   - Equalities are in reduced echelon form. Each solves for its last column, which no other row
//     mentions. A local that is solved with a unit coefficient is gone; any other is a stride.
//   - No row has a common factor, and no two inequalities are parallel or pinch into an equality.
//   - Definitions are reduced and distinct, and no local is left that could be eliminated exactly
//     and cheaply (see locals.go).

// Simplify returns the conjunctions in normal form, without those that are plainly empty.
func (e *Engine) Simplify(conjs []*Conj) []*Conj {
	if !slices.ContainsFunc(conjs, func(c *Conj) bool { return !c.normal }) {
		return conjs
	}
	result := make([]*Conj, 0, len(conjs))
	for _, c := range conjs {
		if c.normal {
			result = append(result, c)
		} else {
			result = e.Extend(c).AppendTo(result)
		}
	}
	return result
}

// simplify puts the draft c in normal form. It returns false if c is plainly empty.
func (e *Engine) simplify(c *Conj) bool {
	e.grew = false
	for solved := false; ; {
		if !solved && c.eq.Rows > 0 && !e.solveEqualities(c) {
			return false
		}
		count := c.eq.Rows
		if c.Locals() > 0 {
			if e.reduceDefinitions(c) {
				solved = false
				continue
			}
			e.dropUnusedLocals(c)
		}
		if !e.tighten(&c.eq, &c.ineq) {
			return false
		}
		if solved = c.eq.Rows == count; solved && (c.Locals() == 0 || !e.eliminateLocal(c) && !e.defineLocal(c)) {
			c.normal = true
			return true
		}
	}
}

// reduceEquality divides out the common factor, and returns false if that shows a contradiction.
func (e *Engine) reduceEquality(row num.Row) bool {
	switch g := e.Content(row[1:]); {
	case g == 1:
	case g == 0:
		return row[0] == 0
	case e.Mod(row[0], g) != 0:
		return false
	default:
		e.Divide(row, g)
	}
	return true
}

// substitute removes a column from all constraints but equality i, which is solved for it.
func (e *Engine) substitute(c *Conj, i, column int) {
	pivot := c.eq.Row(i)
	e.Charge(1 + c.NumRows()*(1+c.width()/16)/8)
	for at, own := 0, i*c.eq.Cols; at < len(c.eq.Data); at += c.eq.Cols {
		if c.eq.Data[at+column] != 0 && at != own {
			e.Eliminate(c.eq.Data[at:at+c.eq.Cols], pivot, column)
		}
	}
	e.EliminateColumn(&c.ineq, pivot, column)
}

func (e *Engine) solveEqualities(c *Conj) bool {
	if c.hasBareLocal() && !e.solveBareLocals(c) {
		return false
	}
	// A pivot that is no unit scales earlier equalities, which then need another look.
	for again := true; again; {
		again = false
		scaled := false
		for i := 0; i < c.eq.Rows; {
			row := c.eq.Row(i)
			if !e.reduceEquality(row) {
				return false
			}
			last := row.Last()
			if last < 0 {
				c.eq.Remove(i)
				continue
			}
			if row[last] < 0 {
				row.Negate()
			}
			if scaled = scaled || row[last] != 1; scaled && !again {
				earlier := num.Matrix{Data: c.eq.Data[:i*c.eq.Cols], Rows: i, Cols: c.eq.Cols}
				again = earlier.Uses(last)
			}
			e.substitute(c, i, last)
			k := last - c.column(0)
			if k >= 0 {
				clear(c.defs.Row(k))
			}
			e.EliminateColumn(&c.defs, row, last)
			if k >= 0 && row[last] == 1 {
				c.eq.Remove(i)
				continue
			}
			if k >= 0 {
				e.reduceStride(row, last)
				copy(c.defs.Row(k), row)
				c.defs.Row(k).Negate()
			}
			i++
		}
	}
	return true
}

// solveBareLocals leaves no bare local in an equality: each is substituted or becomes known.
func (e *Engine) solveBareLocals(c *Conj) bool {
	var buffer [16]int
	for i := 0; i < c.eq.Rows; {
		row, bare, column := c.eq.Row(i), buffer[:0], -1
		for k, x := range row[c.column(0):] {
			if x != 0 && c.denominator(k) == 0 {
				if bare = append(bare, c.column(k)); x.Abs() == 1 {
					column = c.column(k)
				}
			}
		}
		if len(bare) == 0 {
			i++
			continue
		}
		if column < 0 {
			if !e.reduceEquality(row) {
				return false
			}
			column = lp.Concentrate(&e.Arith, row, bare, &c.eq, &c.ineq)
		}
		e.substitute(c, i, column)
		if row[column].Abs() == 1 {
			c.eq.Remove(i)
			continue
		}
		e.define(c, column, row)
		i++
	}
	return true
}

// reduceStride gives the equality f + d*q = 0, whose q occurs nowhere else, one spelling: the
// numbers of f are least remainders, and the last is -1 if it can be.
func (e *Engine) reduceStride(row num.Row, column int) {
	f, d := row[:column], row[column]
	factor := num.N(1)
	for j := column - 1; j > 0; j-- {
		if e.Mod(f[j], d) != 0 {
			if inverse := e.Inverse(-f[j], d); inverse != 0 {
				factor = inverse
			}
			break
		}
	}
	for j, x := range f {
		if x != 0 {
			x = e.Mul(-x, factor)
			f[j] = e.MulAdd(d, e.RoundDiv(x, d), -1, x)
		}
	}
	f[0] = -e.Mod(-f[0], d)
}

// rowPair names two inequalities that are opposite but for their constants, whose sum is gap.
type rowPair struct {
	first, second int
	gap           num.N
}

// hashWeights makes a hash that is linear in the row, so that opposite rows have opposite hashes.
var hashWeights = func() (weights [64]num.N) {
	state := uint64(1)
	for i := range weights {
		state = state*6364136223846793005 + 1442695040888963407
		weights[i] = num.N(state ^ state>>29)
	}
	return weights
}()

// hashDirection hashes a row without its constant, and tells whether a coefficient is 1 or -1.
func hashDirection(row num.Row) (hash num.N, unit bool) {
	for j, x := range row[1:] {
		hash += x * hashWeights[j&63]
		if (x+1)&^2 == 0 {
			unit = true
		}
	}
	return hash, unit
}

// tighten divides out common factors, keeps the tightest of parallel inequalities, and turns
// opposite ones that touch into equalities. It returns false on a contradiction. If it adds no
// equality, e.pairs then lists the opposite rows.
func (e *Engine) tighten(eq, ineq *num.Matrix) bool {
	mark := e.Mark()
	hashes := e.Scratch(ineq.Rows)[:0]
	e.Release(mark)
	e.Charge(1 + ineq.Rows*(1+ineq.Cols/16) + ineq.Rows*ineq.Rows/32)
	e.pairs = e.pairs[:0]
rows:
	for i := range ineq.Rows {
		row := ineq.Row(i)
		hash, unit := hashDirection(row)
		if !unit {
			switch g := e.Content(row[1:]); {
			case g == 0 && row[0] < 0:
				return false
			case g == 0:
				continue
			case g > 1:
				e.Divide(row, g)
				hash, _ = hashDirection(row)
			}
		}
		opposite := -1
		for j, other := range hashes {
			if other == hash && slices.Equal(ineq.Row(j)[1:], row[1:]) {
				if kept := ineq.Row(j); e.Less(row[0], kept[0]) {
					kept[0] = row[0]
				}
				continue rows
			}
			if other == -hash && ineq.Row(j)[1:].IsOpposite(row[1:]) {
				opposite = j
			}
		}
		if opposite >= 0 {
			e.pairs = append(e.pairs, rowPair{first: opposite, second: len(hashes)})
		}
		if len(hashes) < i {
			copy(ineq.Row(len(hashes)), row)
		}
		hashes = append(hashes, hash)
	}
	ineq.Truncate(len(hashes))
	for i := range e.pairs {
		p := &e.pairs[i]
		if p.gap = e.Add(ineq.At(p.first, 0), ineq.At(p.second, 0)); p.gap < 0 {
			return false
		}
		if p.gap == 0 {
			eq.Append(ineq.Row(p.first))
			clear(ineq.Row(p.first))
			clear(ineq.Row(p.second))
		}
	}
	return true
}
