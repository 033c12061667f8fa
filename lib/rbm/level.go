package rbm

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/partition"
)

// A Level is one stage of a Partitioned-RBM. Its k blocks of visible units are paired, in order, with k
// near-equal runs of hidden units, and each pair trains as an RBM of its own. Weights between different
// pairs are kept, unused, for later levels, so a level costs about 1/k of a whole RBM.
//
// Blocks may overlap. They still share no weight, since they share no hidden unit; each learns its own
// bias for a shared visible unit, and the level ends with their mean.
//
// The zero Level is the whole RBM on all the data.
type Level struct {
	Partition partition.Partition
	Samples   int // how many examples it trains on, chosen at random; 0 means all
}

// Resolve fills in the zero fields for data of rows × visible values and so many hidden units,
// or says why the level does not fit them.
func (l Level) Resolve(rows, visible, hidden int) (Level, error) {
	if l.Partition.N == 0 && l.Partition.Blocks == nil {
		l.Partition = partition.Partition{N: visible, Blocks: [][]int{lo.Range(visible)}}
	}
	l.Samples = cmp.Or(l.Samples, rows)
	switch k := len(l.Partition.Blocks); {
	case l.Samples < 0 || l.Samples > rows:
		return l, fmt.Errorf("a level asks for %d samples, but the data has %d: ask for 1 to %d", l.Samples, rows, rows)
	case l.Partition.N != visible:
		return l, fmt.Errorf("a level partitions %d values, but an example has %d: make the partition for %d", l.Partition.N, visible, visible)
	case k > hidden:
		return l, fmt.Errorf("a level has %d blocks, but there are only %d hidden units: use more units or fewer blocks", k, hidden)
	}
	return l, l.Partition.Validate()
}

// resolve is Level.Resolve for the model's own visible units.
func (m *RBM) resolve(l Level, rows int) (Level, error) {
	l, err := l.Resolve(rows, m.Inputs(), m.W.Rows)
	switch {
	case err == nil && m.Units == Mixed && (len(l.Partition.Blocks) > 1 || !slices.IsSorted(l.Partition.Blocks[0])):
		return l, errors.New("a layer of Mixed units cannot be partitioned, since a category's units belong together: use Binary or Gaussian ones")
	case err != nil || m.Whitening == nil:
		return l, err
	case len(l.Partition.Blocks) > 1:
		return l, errors.New("a whitened model cannot be partitioned, since each of its visible units sees every pixel: leave the whitening out")
	}
	return Level{Samples: l.Samples}.Resolve(rows, m.W.Cols, m.W.Rows)
}

// weights counts the weights inside the blocks.
func (l Level) weights(hidden int) (n int) {
	k := len(l.Partition.Blocks)
	for i, block := range l.Partition.Blocks {
		n += len(block) * ((i+1)*hidden/k - i*hidden/k)
	}
	return n
}

// Operations counts the multiply-adds of a resolved level as the textbook does, with dense products: for each
// weight, one for the positive phase, two for each Gibbs step, and two for the update. cfg has its defaults.
func (l Level) Operations(cfg Config) float64 {
	negative := float64(l.Samples)
	if cfg.Chains > 0 {
		negative = math.Ceil(negative/float64(cfg.Batch)) * float64(cfg.Chains)
	}
	return float64(cfg.Epochs) * float64(l.weights(cfg.Hidden)) * (2*float64(l.Samples) + float64(2*cfg.Steps+1)*negative)
}

// Levels returns the schedule of the paper's Table I for data of rows × visible values: 28, 20, 15, 10, 5, 2
// and 1 runs of values, on 60, 50, 40, 30, 25, 20 and 30 sixtieths of the rows. Together they cost 92% of one
// RBM on all rows. A level that would leave a block fewer than two visible or hidden units is left out,
// and the last level takes over its cost.
func Levels(rows, visible, hidden int) ([]Level, error) {
	if rows < 1 || visible < 1 || hidden < 1 {
		return nil, fmt.Errorf("there is no schedule for %d examples of %d values and %d hidden units: each must be at least 1", rows, visible, hidden)
	}
	var levels []Level
	spare := 0.0
	for _, stage := range [][2]int{{28, 60}, {20, 50}, {15, 40}, {10, 30}, {5, 25}, {2, 20}, {1, 30}} {
		k, samples := stage[0], float64(stage[1]*rows)/60
		if k == 1 {
			samples += spare
		} else if 2*k > min(visible, hidden) {
			spare += samples / float64(k)
			continue
		}
		runs, err := partition.Runs(visible, k)
		if err != nil {
			return nil, err
		}
		levels = append(levels, Level{runs, max(1, int(math.Round(samples)))})
	}
	return levels, nil
}

// Described returns the settings as a model file holds them, with the size of each of some resolved levels.
func (c Config) Described(levels []Level) any {
	type size struct{ Blocks, Samples int }
	return struct {
		Config
		Levels []size
	}{c, lo.Map(levels, func(l Level, _ int) size { return size{len(l.Partition.Blocks), l.Samples} })}
}
