// Package jscop is the polyhedral model of a loop nest, and its JSON form.
//
// A [Scop] holds every decision about a region of a program: which statement
// instances run, which cells they touch, in what order ([Statement.Schedule]),
// and how the loops are to be emitted ([Mark]). It also keeps the original
// order and accesses, so that an edited Scop can be judged without the IR.
//
// A Scop is plain data. Functions that change one work on a [Scop.Clone].
package jscop

import (
	"encoding/json/jsontext"
	"slices"

	"github.com/jscop/jscop/isl"
)

// Extra holds the JSON keys that this package does not know, so that they survive a rewrite.
type Extra map[string]jsontext.Value

// A Scop is a static control part: a region whose loop bounds, conditions and
// subscripts are quasi-affine in its loop counters and parameters.
type Scop struct {
	Name        string // FUNCTION.N
	Function    string
	Location    string // file.c:11-16, if known
	Fingerprint string // of the extracted model; a different one shows a stale file
	Target      Target

	// Context is what the parameters are known to satisfy where new code runs.
	// Its space lists every parameter. If it is narrowed, it joins the guard.
	Context isl.Set
	// Generate holds the parameter values for which new code is worth running:
	// everything as exported, and nothing to keep the original loops.
	Generate    isl.Set
	Assumptions []Assumption

	Inputs     []Input
	Arrays     []*Array
	Statements []*Statement
	Marks      []Mark
	Dead       isl.UnionSet // instances that need not run

	Extra Extra
}

// An Assumption is a condition that the model relies on and the guard checks.
type Assumption struct {
	Kind     string // such as "in-bounds", "no-wrap", "no-error"
	Text     string // the condition, for people
	Location string
	Holds    isl.Set // over the parameters; no value if the condition is not affine
}

// An Input is a value computed before the region that statements use but subscripts do not.
type Input struct {
	Name string
	Type Type
}

// Storage says where an array lives and who can see it.
type Storage string

// The kinds of storage.
const (
	// Memory is the program's own: it holds values on entry, and is visible afterwards.
	Memory Storage = "memory"
	// Local is a scalar that passes values between statements, and is gone afterwards.
	Local Storage = "local"
	// Result is a scalar whose last value is used after the region.
	Result Storage = "result"
	// Effect stands for state such as errno. It only orders the calls that write it.
	Effect Storage = "effect"
	// Stack and Heap are arrays that an edit added. They start undefined.
	Stack Storage = "stack"
	Heap  Storage = "heap"
)

// Visible reports whether the last value of each cell matters after the region.
func (s Storage) Visible() bool { return s == Memory || s == Result || s == Effect }

// Added reports whether the array is one that an edit added.
func (s Storage) Added() bool { return s == Stack || s == Heap }

// An Array is a row-major block of cells. Distinct arrays never overlap: the
// guard sees to that. A scalar is an array without dimensions.
type Array struct {
	Name    string // the tuple name in access relations
	Type    Type
	Sizes   []Size // outermost first
	Storage Storage
	Extra   Extra
}

// A Size is the extent of one dimension of an array.
type Size struct {
	Extent isl.Aff // over the parameters
	// Opaque stands in place of Extent if that is not known: "*" for the
	// outermost dimension, or an expression as Polly wrote it.
	Opaque string
}

// A Statement is a piece of straight-line code that runs once for each point of its domain.
type Statement struct {
	Name     string  // the tuple name of Domain
	Location string  // file.c:12, if known
	Domain   isl.Set // its dimensions are named after the source's loop counters

	// Schedule gives each instance its time. Like an access relation, it may
	// say anything outside Domain. Shorter times are padded with zeros, and
	// equal times run in statement order, then in iteration order.
	Schedule isl.Map
	// Loops names each dimension of Schedule, with "" for one that is not a loop.
	Loops []string
	// OriginalSchedule has no value in a statement that an edit added.
	OriginalSchedule isl.Map

	// Accesses are in the order of Body. Reads see the cells as they were before the instance.
	Accesses []Access
	// Body is nil in a file that another tool wrote.
	Body []*Op
	// Reduction is set if the statement folds values into a cell with an operation that may be reordered.
	Reduction *Reduction

	Extra Extra
}

// AccessKind says what an access does to its cells.
type AccessKind string

// The kinds of access.
const (
	Read      AccessKind = "read"
	MustWrite AccessKind = "write"
	MayWrite  AccessKind = "may-write"
)

// An Access relates the instances of a statement to cells of one array.
// A write may cover only part of the domain: the other instances do not store.
type Access struct {
	Kind     AccessKind
	Relation isl.Map
	Original isl.Map // no value in a statement that an edit added
	Extra    Extra
}

// Array is the name of the array that the access touches.
func (a Access) Array() string { return a.Relation.Space().Out().Name() }

// IsWrite reports whether the access may change a cell.
func (a Access) IsWrite() bool { return a.Kind != Read }

// A Reduction is cell = cell OPERATOR value, where the operator is associative and commutative.
type Reduction struct {
	Operator    string // an opcode such as "add", or an intrinsic such as "llvm.smax"
	Read, Write int    // indices into Accesses
}

// Array returns the array with the given name, or nil.
func (s *Scop) Array(name string) *Array {
	if i := slices.IndexFunc(s.Arrays, func(a *Array) bool { return a.Name == name }); i >= 0 {
		return s.Arrays[i]
	}
	return nil
}

// Statement returns the statement with the given name, or nil.
func (s *Scop) Statement(name string) *Statement {
	if i := slices.IndexFunc(s.Statements, func(t *Statement) bool { return t.Name == name }); i >= 0 {
		return s.Statements[i]
	}
	return nil
}

// Clone returns a copy whose arrays, statements, accesses and marks can be changed freely.
// The operations of bodies, which never change, are shared.
func (s *Scop) Clone() *Scop {
	c := *s
	c.Assumptions, c.Inputs, c.Marks = slices.Clone(s.Assumptions), slices.Clone(s.Inputs), slices.Clone(s.Marks)
	c.Arrays = make([]*Array, len(s.Arrays))
	for i, a := range s.Arrays {
		c.Arrays[i] = new(*a)
		c.Arrays[i].Sizes = slices.Clone(a.Sizes)
	}
	c.Statements = make([]*Statement, len(s.Statements))
	for i, t := range s.Statements {
		c.Statements[i] = t.Clone()
	}
	return &c
}

// Clone returns a copy whose loop names and accesses can be changed freely.
func (s *Statement) Clone() *Statement {
	c := *s
	c.Loops, c.Accesses, c.Body = slices.Clone(s.Loops), slices.Clone(s.Accesses), slices.Clone(s.Body)
	return &c
}

// Loop returns the schedule dimension with the given name, or -1.
func (s *Statement) Loop(name string) int {
	if name == "" {
		return -1
	}
	return slices.Index(s.Loops, name)
}
