package rbm

import (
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
	binary, err := m.accept(x)
	if err != nil {
		return 0, err
	}
	level, err := Level{Partition: p}.Resolve(x.Rows, x.Cols, m.W.Rows)
	if err != nil {
		return 0, err
	}
	const batch = 100
	blocks, rows := level.Partition.Blocks, upTo(x.Rows)
	tallies := make([]tally, len(blocks))
	kernel.Parallel(len(blocks), func(i int) {
		b := cut(m, blocks[i], i, len(blocks), x, binary, batch)
		tallies[i] = b.reconstruct(rows, batch, kernel.Key(seed).At(errorDraws).At(i))
	})
	return percent(tallies), nil
}

// A tally is a sum of squared differences, and their number.
type tally struct{ sum, count float64 }

func percent(tallies []tally) float64 {
	var all tally
	for _, t := range tallies {
		all.sum, all.count = all.sum+t.sum, all.count+t.count
	}
	return 100 * all.sum / all.count
}

func (b *block) reconstruct(rows []int, batch int, key kernel.Key) tally {
	t := tally{count: float64(len(rows) * len(b.b))}
	for from := 0; from < len(rows); from += batch {
		b.load(rows[from:min(from+batch, len(rows))])
		b.up(b.h0, b.x0, key.At(from).At(0))
		b.down(b.x1, b.h0, key.At(from).At(1))
		if b.bits != nil {
			t.sum += float64(b.x0.Differences(b.x1))
			continue
		}
		b.x1.State(b.x1.Mat)
		for r := range b.x1.Rows {
			d := b.x1.Row(r)
			kernel.Axpy(d, -1, b.x0.Row(r))
			if b.scale != nil {
				kernel.Mul(d, b.scale)
			}
			t.sum += float64(kernel.Dot(d, d))
		}
	}
	return t
}

func upTo(n int) []int {
	all := make([]int, n)
	for i := range all {
		all[i] = i
	}
	return all
}
