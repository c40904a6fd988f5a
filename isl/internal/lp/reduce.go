package lp

import (
	"math"

	"github.com/jscop/jscop/isl/internal/num"
)

// reduction is LLL (Lenstra, Lenstra and Lovász, 1982) on the columns of a lattice's rows, each
// row divided by its width. Floating point only chooses the steps, which are exact and unimodular,
// so rounding can cost time but not truth.
type reduction struct {
	*lattice
	rows              []num.Row // of the lattice's matrices
	widths            []num.N
	basis, orthogonal [][]float64
	norms             []float64 // squared, of the orthogonal vectors
}

func (l *lattice) reduceBasis(rows []num.Row, widths []num.N) {
	n, m := l.ineq.Cols-1, len(rows)
	storage, vectors := make([]float64, n*(2*m+1)), make([][]float64, 2*n)
	for k := range vectors {
		vectors[k], storage = storage[:m], storage[m:]
	}
	r := reduction{l, rows, widths, vectors[:n], vectors[n:], storage}
	for k := range n {
		r.refresh(k)
	}
	for k, rounds := 0, 0; k < n && rounds < 500*n*n; rounds++ {
		l.pool.Charge(1 + (k+1)*m/8)
		if r.shorten(k) {
			r.refresh(k)
			continue
		}
		v, mu := r.orthogonal[k], 0.0
		copy(v, r.basis[k])
		for j, u := range r.orthogonal[:k] {
			mu = dot(v, u) / r.norms[j]
			subtract(v, mu, u)
		}
		if r.norms[k] = dot(v, v); k > 0 && r.norms[k] < (0.9-float64(mu*mu))*r.norms[k-1] {
			l.ineq.SwapColumns(k, k+1)
			l.origin.SwapColumns(k, k+1)
			r.basis[k], r.basis[k-1] = r.basis[k-1], r.basis[k]
			k--
		} else {
			k++
		}
	}
}

func (r *reduction) refresh(k int) {
	r.pool.Charge(1 + len(r.rows)/4)
	for i := range r.basis[k] {
		r.basis[k][i] = r.pool.Ratio(r.rows[i][1+k], r.widths[i])
	}
}

// shorten subtracts multiples of earlier vectors from vector k, and reports whether it did. It
// skips those that would change it by less than the rounding error.
func (r *reduction) shorten(k int) (changed bool) {
	v := r.basis[k]
	noise := dot(v, v) * 0x1p-70
	for j := k - 1; j >= 0; j-- {
		mu := dot(v, r.orthogonal[j]) / r.norms[j]
		if math.Abs(mu) > 0.51 && !math.IsInf(mu, 0) && mu*mu*r.norms[j] > noise {
			mu, changed = math.Round(mu), true
			subtract(v, mu, r.basis[j])
			factor := -r.pool.FromFloat(mu)
			r.pool.AddColumn(&r.ineq, 1+k, factor, 1+j)
			r.pool.AddColumn(&r.origin, 1+k, factor, 1+j)
		}
	}
	return changed
}

// dot and subtract round each product, so that no processor fuses it with the sum and then takes
// other steps than the rest.
func dot(u, v []float64) (sum float64) {
	for i := range u {
		sum += float64(u[i] * v[i])
	}
	return sum
}

func subtract(v []float64, factor float64, u []float64) {
	for i := range v {
		v[i] -= float64(factor * u[i])
	}
}
