package isl

import (
	"github.com/jscop/jscop/isl/internal/lp"
	"github.com/jscop/jscop/isl/internal/num"
)

// Program is an incremental integer program over non-negative variables, whose objective is the
// lexicographic order. It belongs to the Solver that made it.
type Program struct {
	sv    *Solver
	state *lp.Program
	saved bool // a mark shares the state, so it must be copied before a change
}

// ProgramMark is a state of a Program.
type ProgramMark struct{ state *lp.Program }

// NewProgram returns a program whose only constraints are that its variables are not negative.
func (sv *Solver) NewProgram(variables int) *Program {
	return &Program{sv: sv, state: sv.engine.NewProgram(variables)}
}

// AddInequality requires row[0] + row[1]*x0 + row[2]*x1 + ... >= 0. Missing entries are 0.
func (p *Program) AddInequality(row []int64) { p.add(row, false) }

// AddEquality requires row[0] + row[1]*x0 + row[2]*x1 + ... = 0. Missing entries are 0.
func (p *Program) AddEquality(row []int64) { p.add(row, true) }

func (p *Program) add(row []int64, equality bool) {
	e := &p.sv.engine
	defer e.Release(e.Mark())
	exact := e.Scratch(len(row))
	for i, n := range row {
		exact[i] = e.FromInt64(n)
	}
	if p.saved {
		p.state, p.saved = p.state.Clone(), false
	}
	p.state.Add(exact, equality)
}

// Mark returns the current state. Rollback may return to it any number of times.
func (p *Program) Mark() ProgramMark {
	p.state.Solve()
	p.saved = true
	return ProgramMark{p.state}
}

// Rollback drops the constraints added since mark.
func (p *Program) Rollback(mark ProgramMark) { p.state, p.saved = mark.state, true }

// LexMin returns the lexicographically least integer solution, or false if there is none.
func (p *Program) LexMin() ([]int64, bool) {
	solution, ok := p.state.IntegerMinimum()
	return p.machineWords(solution), ok
}

// RationalLexMin returns the lexicographically least rational solution, or false if there is none.
func (p *Program) RationalLexMin() (numerators []int64, denominator int64, ok bool) {
	solution, ok := p.state.RationalMinimum()
	if !ok {
		return nil, 0, false
	}
	words := p.machineWords(solution)
	return words[1:], words[0], true
}

func (p *Program) machineWords(row num.Row) []int64 {
	if row == nil {
		return nil
	}
	words := make([]int64, len(row))
	for i, n := range row {
		var fits bool
		if words[i], fits = p.sv.integer(n).Int64(); !fits {
			p.sv.Fail(ErrRange)
		}
	}
	return words
}
