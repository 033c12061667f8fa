package rbm

import (
	"github.com/boltzlab/boltzlab/lib/internal/cd"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/partition"
)

// ReconstructionError draws h from p(h | x) and x′ from p(x | h), and returns 100 × the mean of (x − x′)².
// On binary data that is the paper's measure: the percentage of pixels that differ.
// For Gaussian units x′ is the mean of p(x | h), without the noise. So it is for Mixed units, and for
// data with gaps, of which only the known cells count.
func (m *RBM) ReconstructionError(x *matrix.Matrix, seed uint64) (float64, error) {
	return m.BlockError(x, partition.Partition{}, seed)
}

// BlockError is ReconstructionError for one level of a Partitioned-RBM: each block reconstructs its own
// pixels with its own weights. A pixel in several blocks counts once for each.
func (m *RBM) BlockError(x *matrix.Matrix, p partition.Partition, seed uint64) (float64, error) {
	if err := m.accept(x); err != nil {
		return 0, err
	}
	level, err := m.resolve(Level{Partition: p}, x.Rows)
	if err != nil {
		return 0, err
	}
	return m.blockError(x, level.Partition.Blocks, seed), nil
}

func (m *RBM) blockError(x *matrix.Matrix, blocks [][]int, seed uint64) float64 {
	if m.Units != Mixed && !matrix.HasGap(x.Data) {
		return cd.Error(m.engine(), x, blocks, kernel.Key(seed).At(errorDraws))
	}
	h := matrix.NewRandom(seed, errorDraws).Bernoulli(m.Hidden(m.DrawGaps(x, seed)))
	d := m.Visible(h).Minus(x)
	return 100 * matrix.Row(d.Times(d).KnownMeans()).Mean()
}
