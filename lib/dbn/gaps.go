package dbn

import (
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// The steps that chains make before they count, and those that count.
const gapBurnIn, gapSteps = 20, 50

// Fill returns x with each gap replaced by its mean, given the known cells of its row. At depth 1 it is [rbm.RBM.Fill].
// Above that it is a mean over clamped chains, whose random numbers come from the row itself.
func (m *DBN) Fill(x *matrix.Matrix) *matrix.Matrix {
	if m.Depth() == 1 {
		return m.Layers[0].Fill(x)
	}
	const chains = 4
	return m.complete(x, func(_ int, row *matrix.Matrix) []float32 {
		c := m.chainsOver(row.Take(make([]int, chains)), uint64(gibbs.KeyOf(row.Data)))
		sum := c.next(gapBurnIn)
		for range gapSteps - 1 {
			sum.Add(1, c.next(1))
		}
		return sum.Scaled(1.0 / gapSteps).ColumnMeans()
	})
}

// DrawGaps returns x with its gaps drawn at random, given the known cells of their row.
func (m *DBN) DrawGaps(x *matrix.Matrix, seed uint64) *matrix.Matrix {
	if m.Depth() == 1 {
		return m.Layers[0].DrawGaps(x, seed)
	}
	return m.complete(x, func(r int, row *matrix.Matrix) []float32 {
		c := m.chainsOver(row, uint64(kernel.Key(seed).At(r)))
		c.next(gapBurnIn + gapSteps)
		return c.x.Data
	})
}

// chainsOver starts a chain over the gaps of each row, from the lowest RBM's own guess.
func (m *DBN) chainsOver(rows *matrix.Matrix, seed uint64) *clampedChain {
	return newClampedChain(m, m.Layers[0].DrawGaps(rows, seed), rows.Known(), seed)
}

// complete takes the gaps of each row that has some from what guess returns for it.
func (m *DBN) complete(x *matrix.Matrix, guess func(r int, row *matrix.Matrix) []float32) *matrix.Matrix {
	guesses := x.Clone()
	kernel.Parallel(x.Rows, func(r int) {
		if matrix.HasGap(x.Row(r)) {
			copy(guesses.Row(r), guess(r, x.Slice(r, r+1)))
		}
	})
	return matrix.Where(x.Known(), x, guesses)
}
