package gibbs

import (
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// SumSoftplus returns Σ log(1 + eᵃ) and overwrites a. It takes one logarithm for hundreds of terms:
// the sum is Σ max(a, 0) + log Π (1 + e^−|a|), and no factor is above 2.
func SumSoftplus(a []float32) (sum float64) {
	const sign, most = 1 << 31, 1000 // 2¹⁰⁰⁰ fits in a float64
	for ; len(a) > most; a = a[most:] {
		sum += SumSoftplus(a[:most])
	}
	for i, v := range a {
		a[i] = math.Float32frombits(math.Float32bits(v) | sign)
		sum += float64(v-a[i]) / 2
	}
	kernel.Exp(a)
	product := 1.0
	for _, v := range a {
		product *= 1 + float64(v)
	}
	return sum + math.Log(product)
}

// MostListed is the largest layer whose states are listed for every example.
const MostListed = 16

// Mixture returns log Σₖ exp(xᵀ·aₖ + offsetₖ) for each row of x, over the rows aₖ of a.
func Mixture(x, a *matrix.Matrix, offset []float64) []float64 {
	sums, shift := make([]float64, x.Rows), slices.Max(offset)
	pairwise.Products(x, a, func(r int, terms []float32) {
		for k := range terms {
			terms[k] += float32(offset[k] - shift)
		}
		top := slices.Max(terms)
		sums[r] = shift + float64(top) + math.Log(float64(kernel.SumExp(terms, 1, top)))
	})
	return sums
}

// Flips calls visit(r, i, rise) for every row r of the binary states x and every unit i, where rise is
// log p*(x with unit i flipped) − log p*(x). input holds c + W·x. Calls for different rows run concurrently.
func Flips(m Model, x, input *matrix.Matrix, visit func(r, i int, rise float64)) {
	columns := m.W.Transpose()
	kernel.Parallel(x.Rows, func(r int) {
		a := slices.Clone(input.Row(r))
		before := SumSoftplus(a)
		for i, v := range x.Row(r) {
			flip := 1 - 2*v
			copy(a, input.Row(r))
			kernel.Axpy(a, flip, columns.Row(i))
			visit(r, i, float64(flip*m.B[i])+SumSoftplus(a)-before)
		}
	})
}
