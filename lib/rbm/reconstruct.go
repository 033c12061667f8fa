package rbm

import (
	"github.com/boltzlab/boltzlab/lib/internal/cd"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/partition"
)

// ReconstructionError draws h from p(h | x) and x′ from p(x | h), and returns 100 × the mean of (x − x′)².
// On binary data that is the paper's measure: the percentage of pixels that differ.
// For Gaussian units x′ is the mean of p(x | h), without the noise.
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
	return cd.Error(m.engine(), x, level.Partition.Blocks, kernel.Key(seed).At(errorDraws)), nil
}
