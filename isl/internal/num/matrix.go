package num

import "slices"

// Matrix is a list of rows of one length, stored end to end. Adding rows or columns may move the
// storage, so that rows obtained earlier no longer belong to the matrix.
type Matrix struct {
	Data       []N
	Rows, Cols int
}

// Reset makes m a matrix without rows, and keeps its storage.
func (m *Matrix) Reset(cols int) { m.Data, m.Rows, m.Cols = m.Data[:0], 0, cols }

// Row returns row i.
func (m *Matrix) Row(i int) Row { return m.Data[i*m.Cols : (i+1)*m.Cols] }

// At returns the entry in row i and column j.
func (m *Matrix) At(i, j int) N { return m.Data[i*m.Cols+j] }

// Grow adds a row of zeros and returns it.
func (m *Matrix) Grow() Row {
	n := len(m.Data)
	m.Data = slices.Grow(m.Data, m.Cols)[:n+m.Cols]
	m.Rows++
	clear(m.Data[n:])
	return m.Data[n:]
}

// Append adds a copy of row, cut or padded with zeros to fit, and returns the copy.
func (m *Matrix) Append(row Row) Row {
	if len(row) < m.Cols {
		added := m.Grow()
		copy(added, row)
		return added
	}
	n := len(m.Data)
	m.Data = append(m.Data, row[:m.Cols]...)
	m.Rows++
	return m.Data[n:]
}

// Truncate keeps the first rows only.
func (m *Matrix) Truncate(rows int) { m.Data, m.Rows = m.Data[:rows*m.Cols], rows }

// Remove puts the last row in the place of row i.
func (m *Matrix) Remove(i int) {
	copy(m.Row(i), m.Row(m.Rows-1))
	m.Truncate(m.Rows - 1)
}

// Delete removes row i and keeps the others in order.
func (m *Matrix) Delete(i int) {
	copy(m.Data[i*m.Cols:], m.Data[(i+1)*m.Cols:])
	m.Truncate(m.Rows - 1)
}

// Swap exchanges two rows.
func (m *Matrix) Swap(i, j int) {
	x, y := m.Row(i), m.Row(j)
	for k := range x {
		x[k], y[k] = y[k], x[k]
	}
}

// Set makes m a copy of from.
func (m *Matrix) Set(from *Matrix) {
	m.Data, m.Rows, m.Cols = append(m.Data[:0], from.Data...), from.Rows, from.Cols
}

// Widen adds columns of zeros on the right until there are cols.
func (m *Matrix) Widen(cols int) {
	old := m.Cols
	if cols == old {
		return
	}
	m.Data, m.Cols = slices.Grow(m.Data, m.Rows*(cols-old))[:m.Rows*cols], cols
	for i := m.Rows - 1; i >= 0; i-- {
		row := m.Row(i)
		copy(row, m.Data[i*old:(i+1)*old])
		clear(row[old:])
	}
}

// DeleteColumn removes column j and keeps the others in order.
func (m *Matrix) DeleteColumn(j int) {
	for i := range m.Rows {
		from := i*m.Cols + j + 1
		copy(m.Data[from-i-1:], m.Data[from:min(from+m.Cols-1, len(m.Data))])
	}
	m.Cols--
	m.Truncate(m.Rows)
}

// MoveColumnLast makes column j the last, and keeps the others in order.
func (m *Matrix) MoveColumnLast(j int) {
	for i := range m.Rows {
		row := m.Row(i)[j:]
		first := row[0]
		copy(row, row[1:])
		row[len(row)-1] = first
	}
}

// SwapColumns exchanges two columns.
func (m *Matrix) SwapColumns(j, k int) {
	for at := 0; at < len(m.Data); at += m.Cols {
		m.Data[at+j], m.Data[at+k] = m.Data[at+k], m.Data[at+j]
	}
}

// NegateColumn changes the sign of column j.
func (m *Matrix) NegateColumn(j int) {
	for at := j; at < len(m.Data); at += m.Cols {
		m.Data[at] = -m.Data[at]
	}
}

// Uses reports whether column j has an entry other than 0.
func (m *Matrix) Uses(j int) bool {
	for at := j; at < len(m.Data); at += m.Cols {
		if m.Data[at] != 0 {
			return true
		}
	}
	return false
}

// AddColumn adds factor times column from to column to.
func (a *Arith) AddColumn(m *Matrix, to int, factor N, from int) {
	for at := 0; at < len(m.Data); at += m.Cols {
		if x := m.Data[at+from]; x != 0 {
			m.Data[at+to] = a.MulAdd(1, m.Data[at+to], factor, x)
		}
	}
}

// EliminateColumn makes a column zero in every row by Eliminate with pivot, which is not in m.
func (a *Arith) EliminateColumn(m *Matrix, pivot Row, column int) {
	for at := 0; at < len(m.Data); at += m.Cols {
		if m.Data[at+column] != 0 {
			a.Eliminate(m.Data[at:at+m.Cols], pivot, column)
		}
	}
}

// Narrow keeps the first columns only.
func (m *Matrix) Narrow(cols int) {
	if cols == m.Cols {
		return
	}
	for i := range m.Rows {
		copy(m.Data[i*cols:], m.Row(i)[:cols])
	}
	m.Cols = cols
	m.Truncate(m.Rows)
}
