package poly

import (
	"github.com/jscop/jscop/isl/internal/num"
	"iter"
)

type Conj struct{}
type Engine struct{ num.Arith }
type Unbounded struct{}
type Builder struct{}
type Part struct {
	Conjs  []*Conj
	Places []int
}
type Order struct{ Greater, OrEqual bool }
type Piece struct {
	Domain *Conj
	Values num.Matrix
}
type Role uint8

const (
	Sink Role = iota
	MustSource
	MaySource
	Kill
)

type Access struct {
	ID, Statement, Array, Dims int
	Role                       Role
	Cells, Times               []*Conj
}
type FlowProblem struct {
	Params                               int
	Sinks, Sources                       []Access
	Dependences, WithCells, WithNoSource bool
}
type Dependence struct {
	Sink, Source     int
	Certain          bool
	Pairs, WithCells []*Conj
}

func Universe(int) *Conj                                     { panic("not written yet") }
func Singleton(num.Row) *Conj                                { panic("not written yet") }
func Move([]*Conj, int, []int) []*Conj                       { panic("not written yet") }
func (*Conj) IsUniverse() bool                               { panic("not written yet") }
func (*Conj) Involves(int) bool                              { panic("not written yet") }
func (*Conj) Locals() int                                    { panic("not written yet") }
func (*Conj) NumRows() int                                   { panic("not written yet") }
func (*Conj) Definition(int) (num.Row, num.N)                { panic("not written yet") }
func (Builder) AppendTo([]*Conj) []*Conj                     { panic("not written yet") }
func (Builder) Add(num.Row, bool)                            { panic("not written yet") }
func (Builder) Floor(num.Row, num.N) int                     { panic("not written yet") }
func (Builder) Width() int                                   { panic("not written yet") }
func (Builder) Minimum(num.Row) (num.N, bool, bool)          { panic("not written yet") }
func (*Engine) Import([]*Conj) []*Conj                       { panic("not written yet") }
func (*Engine) Export([]*Conj) []*Conj                       { panic("not written yet") }
func (*Engine) Coalesce([]*Conj) []*Conj                     { panic("not written yet") }
func (*Engine) AffineHull([]*Conj) []*Conj                   { panic("not written yet") }
func (*Engine) SimpleHull([]*Conj) []*Conj                   { panic("not written yet") }
func (*Engine) RemoveRedundancies([]*Conj) []*Conj           { panic("not written yet") }
func (*Engine) DetectEqualities([]*Conj) []*Conj             { panic("not written yet") }
func (*Engine) MakeDisjoint([]*Conj) []*Conj                 { panic("not written yet") }
func (*Engine) RemoveLocals([]*Conj) []*Conj                 { panic("not written yet") }
func (*Engine) Simplify([]*Conj) []*Conj                     { panic("not written yet") }
func (*Engine) DefineLocals([]*Conj) []*Conj                 { panic("not written yet") }
func (*Engine) Intersect(a, b []*Conj) []*Conj               { panic("not written yet") }
func (*Engine) Subtract(a, b []*Conj) []*Conj                { panic("not written yet") }
func (*Engine) Gist(a, b []*Conj) []*Conj                    { panic("not written yet") }
func (*Engine) PlainEqual(a, b []*Conj) bool                 { panic("not written yet") }
func (*Engine) IsSubset(a, b []*Conj) bool                   { panic("not written yet") }
func (*Engine) IsDisjoint(a, b []*Conj) bool                 { panic("not written yet") }
func (*Engine) IsEmpty([]*Conj) bool                         { panic("not written yet") }
func (*Engine) Project(int, Part) []*Conj                    { panic("not written yet") }
func (*Engine) Join(int, Part, Part) []*Conj                 { panic("not written yet") }
func (*Engine) Deltas([]*Conj, int) []*Conj                  { panic("not written yet") }
func (*Engine) Duplicate([]*Conj, int, int) []*Conj          { panic("not written yet") }
func (*Engine) LexOrder(int, int, Order, Part, Part) []*Conj { panic("not written yet") }
func (*Engine) IsSingleValued([]*Conj, int) bool             { panic("not written yet") }
func (*Engine) NewBuilder(int, int) Builder                  { panic("not written yet") }
func (*Engine) Extend(*Conj) Builder                         { panic("not written yet") }
func (*Engine) Constraints(*Conj) iter.Seq2[num.Row, bool]   { panic("not written yet") }
func (*Engine) LexOptimum([]*Conj, int, bool) []Piece        { panic("not written yet") }
func (*Engine) Graph([]Piece) []*Conj                        { panic("not written yet") }
func (*Engine) Sample([]*Conj) (num.Row, bool)               { panic("not written yet") }
func (*Engine) Scan([]*Conj, func(num.Row) bool)             { panic("not written yet") }
func (*Engine) Count([]*Conj) num.N                          { panic("not written yet") }
func (*Engine) Generators([]*Conj, int) (a, b num.Matrix)    { panic("not written yet") }
func (*Engine) Flow(FlowProblem) []Dependence                { panic("not written yet") }
