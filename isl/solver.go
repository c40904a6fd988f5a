package isl

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"sync"

	"github.com/jscop/jscop/isl/internal/num"
	"github.com/jscop/jscop/isl/internal/poly"
)

// DefaultSteps is the allowance of a zero Budget: about a second of work.
const DefaultSteps = 50_000_000

// Budget limits the work of one call of Solve. It counts steps, not time, so a computation stops
// at the same point on every machine. A step is about one operation on a short row of numbers.
type Budget struct {
	Steps int64 // 0 means DefaultSteps
}

var (
	// ErrBudget reports that a computation needed more steps than it was allowed.
	ErrBudget = errors.New("the work budget is exhausted")
	// ErrUnbounded reports a request for the optimum, or all points, of an unbounded set.
	ErrUnbounded = errors.New("the set is unbounded")
	// ErrRange reports a result that does not fit the int64 in which it was to be returned.
	ErrRange = errors.New("the result does not fit in 64 bits")
)

// SpaceError reports operands whose spaces do not suit an operation.
type SpaceError struct {
	Op     string  // such as "Intersect"
	Reason string  // what is wrong
	Spaces []Space // of the operands
}

func (e *SpaceError) Error() string { return fmt.Sprintf("%s: %s: %v", e.Op, e.Reason, e.Spaces) }

// require panics with a SpaceError, which Solve and Try return, unless ok.
func require(ok bool, op, reason string, a, b Space) {
	if !ok {
		failSpaces(op, reason, a, b)
	}
}

func failSpaces(op, reason string, a, b Space) {
	spaces := []Space{a}
	if b.kind != noSpace {
		spaces = append(spaces, b)
	}
	panic(&SpaceError{op, reason, spaces})
}

// Solver carries out the operations that need a search. It exists only during a call of Solve,
// and belongs to one goroutine. Its methods return plain values; a failure ends the nearest
// enclosing Try or Solve, which returns it as an error.
type Solver struct {
	engine  poly.Engine
	indices []int // scratch for the placement of variables
}

var solvers = sync.Pool{New: func() any { return new(Solver) }}

// failure is the panic value of Fail.
type failure struct{ err error }

// Solve calls work with a Solver. It returns work's error or the one that ended it: ErrBudget,
// ErrUnbounded, ErrRange, a *SpaceError, or the argument of Fail. Other panics pass through.
func Solve(b Budget, work func(sv *Solver) error) (err error) {
	sv := newSolver(cmp.Or(b.Steps, DefaultSteps))
	if failed := sv.Try(0, func() { err = work(sv) }); failed != nil {
		return failed // the Solver is dropped, since its scratch space may have grown huge
	}
	sv.close()
	return err
}

func newSolver(steps int64) *Solver {
	sv := solvers.Get().(*Solver)
	sv.engine.Reset(steps)
	return sv
}

// plainSolver serves operations that search nothing, and so need no budget.
func plainSolver() *Solver { return newSolver(math.MaxInt64) }

func (sv *Solver) close() { solvers.Put(sv) }

// Try runs work with at most the given steps, or all that remain if steps is 0, and returns the
// failure that ended it. The steps taken count against the enclosing budget too. The Solver stays
// usable after a failure.
func (sv *Solver) Try(steps int64, work func()) (err error) {
	e := &sv.engine
	var reserve int64
	if steps != 0 && steps < e.Steps {
		reserve = e.Steps - max(steps, 0)
	}
	e.Steps -= reserve
	mark := e.Mark()
	defer func() {
		e.Steps = max(e.Steps, 0) + reserve
		e.Release(mark)
		switch cause := recover().(type) {
		case nil:
		case num.Exhausted:
			err = ErrBudget
		case poly.Unbounded:
			err = ErrUnbounded
		case *SpaceError:
			err = cause
		case failure:
			err = cause.err
		default:
			panic(cause)
		}
	}()
	work()
	return nil
}

// Charge counts steps of the caller's own loops against the budget.
func (sv *Solver) Charge(steps int64) {
	sv.engine.Steps -= steps
	sv.engine.Charge(0)
}

// Remaining returns the number of steps that may still be taken.
func (sv *Solver) Remaining() int64 { return sv.engine.Steps }

// Fail ends the nearest enclosing Try or Solve with err.
func (sv *Solver) Fail(err error) { panic(failure{err}) }
