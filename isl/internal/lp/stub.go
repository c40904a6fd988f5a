package lp

import "github.com/jscop/jscop/isl/internal/num"

type Program struct{}

func NewProgram(*num.Arith, int) *Program         { panic("not written yet") }
func (*Program) Clone() *Program                  { panic("not written yet") }
func (*Program) Add(num.Row, bool)                { panic("not written yet") }
func (*Program) Solve() bool                      { panic("not written yet") }
func (*Program) IntegerMinimum() (num.Row, bool)  { panic("not written yet") }
func (*Program) RationalMinimum() (num.Row, bool) { panic("not written yet") }
