package apply

import (
	"slices"

	"github.com/jscop/jscop/ast"
	"github.com/jscop/jscop/ir"
	"github.com/jscop/jscop/isl"
	"github.com/jscop/jscop/jscop"
)

// A wide vector often straddles two cache lines, and then costs two loads. A stencil
// reads each element of a row several times, at neighbouring offsets. So a vector loop loads only
// the vector that is furthest ahead, keeps it for one step, and shuffles the others out of the two.
// No element is read that the loop would not read anyway.

// A window is the cells of one row that a step of a vector loop reads.
type window struct {
	first, last cell
	previous    *ir.Instr // a slot with last, as it was one step ago
}

// windows has the window of each cell that is in one, by the cell's key.
type windows map[string]*window

func column(c cell) int64 {
	offset, _ := c.subscripts[len(c.subscripts)-1].Constant().Int64()
	return offset
}

// rowOf is the cell without the constant in its last subscript.
func rowOf(c cell) cell {
	last := len(c.subscripts) - 1
	c.subscripts = append(slices.Clone(c.subscripts[:last]), c.origin().subscripts[last])
	return c
}

// openWindows fills the windows for the first step of a loop, whose instances are given.
func (e *emitter) openWindows(loop *ast.For, instances []instance) windows {
	open, a := windows{}, e.newAddresser()
	count := 0
	for _, row := range e.slidingRows(loop, instances) {
		slices.SortStableFunc(row, func(a, b cell) int { return int(column(a) - column(b)) })
		for len(row) > 0 && count < e.target.VectorRegisters/2 {
			w := &window{first: row[0]}
			size := 1
			for size < len(row) && column(row[size])-column(w.first) <= int64(w.first.width) {
				size++
			}
			if w.last = row[size-1]; column(w.last) > column(w.first) {
				v := a.load(w.first, nil)
				w.previous = e.b().Alloca(v.Type(), 0, w.first.array.Name+".window")
				e.b().Store(e.slide(ir.Zero(v.Type()), v, int64(w.first.width)-column(w.last)+column(w.first)), w.previous, 0)
				for _, c := range row[:size] {
					open[c.key()] = w
				}
				count++
			}
			row = row[size:]
		}
	}
	return open
}

// slidingRows groups by row the cells that move with a vector loop, and that it does not write.
func (e *emitter) slidingRows(loop *ast.For, instances []instance) [][]cell {
	var rows [][]cell
	var stored []cell
	index := map[string]int{}
	for _, in := range instances {
		for _, op := range in.call.Statement.Body {
			if op.Opcode == jscop.OpOpaque {
				return nil
			}
			if !op.TouchesMemory() {
				continue
			}
			c, known := e.cellOf(in, op)
			if op.Opcode == jscop.OpStore {
				if !known {
					c.subscripts = nil
				}
				stored = append(stored, c)
			}
			if !known || op.When != nil || in.scope.mask != nil || !e.slides(c, loop) {
				continue
			}
			key := rowOf(c).key()
			if _, seen := index[key]; !seen {
				index[key], rows = len(rows), append(rows, nil)
			}
			rows[index[key]] = append(rows[index[key]], c)
		}
	}
	return slices.DeleteFunc(rows, func(row []cell) bool {
		return slices.ContainsFunc(stored, func(c cell) bool { return c.array == row[0].array && !e.inOtherPlanes(c, row[0]) })
	})
}

// slides reports whether the loop's next step has the next vector of a cell's row, and shuffles of it are cheap.
func (e *emitter) slides(c cell, loop *ast.For) bool {
	if loop.Step != 1 || c.width == 0 || !e.target.CanSlide(c.op.Type) || e.pitch(c) != 1 {
		return false
	}
	counter, last := isl.Dim(loop.Dim), len(c.subscripts)-1
	return !involves(ast.Bound{c.subscripts[:last], {c.subscripts[last].Sub(counter)}}, counter)
}

// slide returns the lanes that start the given distance before those of current.
func (e *emitter) slide(previous, current ir.Value, distance int64) ir.Value {
	lanes := make([]int, current.Type().Len)
	for i := range lanes {
		lanes[i] = len(lanes) - int(distance) + i
	}
	return e.b().Shuffle(previous, current, lanes)
}

// readWindow gives a cell of a window, and moves the window on if this is the step's first read of it.
func (r *run) readWindow(w *window, c cell) ir.Value {
	pair, moved := r.moved[w]
	if !moved {
		pair = [2]ir.Value{r.b().Load(w.previous.Elem, w.previous, 0), r.load(w.last, nil)}
		r.b().Store(pair[1], w.previous, 0)
		r.moved[w] = pair
	}
	return r.slide(pair[0], pair[1], column(w.last)-column(c))
}
