package poly

import "github.com/jscop/jscop/isl/internal/num"

// A Region is a conjunction that grows, and answers questions about its integer points.
// It starts without variables.
type Region struct{ r *region }

// NewRegion returns a Region without constraints.
func (e *Engine) NewRegion() Region { return Region{e.universeRegion(0)} }

// Clone returns an independent copy, which starts from the work done on r so far.
func (r Region) Clone() Region {
	r.r.tableau()
	return Region{r.r.clone()}
}

// Free gives the storage back. The Region must not be used again.
func (r Region) Free() { r.r.free() }

// Width returns the length of a row.
func (r Region) Width() int { return r.r.width() }

// AddVariable returns the column of a new variable.
func (r Region) AddVariable() int { return r.r.addVariable() }

// Floor returns floor(f/d) as a scratch row.
func (r Region) Floor(f num.Row, d num.N) num.Row { return r.r.floor(f, d) }

// Add requires row >= 0, or row = 0.
func (r Region) Add(row num.Row, equality bool) {
	if equality {
		r.r.addEquality(row)
	} else {
		r.r.add(row)
	}
}

// IsEmpty reports whether there is no point.
func (r Region) IsEmpty() bool { return r.r.isEmpty() }

// Implies reports whether row >= 0 at every point.
func (r Region) Implies(row num.Row) bool { return r.r.implies(row) }

// Minimum returns the least value of the row, if it has one. The Region is not empty.
func (r Region) Minimum(row num.Row) (num.N, bool) { return r.r.minimum(row) }

// Point returns 1 and then some point, or nil. It is valid until the Region is next used.
func (r Region) Point() num.Row { return r.r.point() }
