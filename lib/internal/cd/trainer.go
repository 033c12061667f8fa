// Package cd is the engine that trains RBMs: contrastive divergence on panels of weights, with binary states
// kept as bits and the blocks of a partition side by side. The algorithm itself is in lib/rbm/cd.go,
// and the engine is tested against that, draw for draw.
package cd

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pieces"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Settings are those of rbm.Config and rbm.Level, checked and with their defaults filled in.
type Settings struct {
	Epochs, Batch, Steps, Chains int
	Rate, Momentum, Decay        float64
	Schedule                     func(done float64) float64
	Centred, SampleInputs        bool

	// Blur, if not nil, has the covariance of the real columns learned, with noise of these deviations on their values.
	Blur []float32

	Blocks  [][]int
	Samples int
	Weights int // inside the blocks
}

// A Trainer works in steps: runs of batches, short enough to stop after.
type Trainer struct {
	start    gibbs.Model
	lost     remainder
	cfg      Settings
	learners []*learner
	key      kernel.Key
	Curve    pieces.Curve

	examples []int // the rows of the data that are used
	order    []int // the same, shuffled for
	epoch    int   // this epoch
	batches  int   // in an epoch
	Length   int   // batches in a step

	from, to  int // the batches of the step in progress
	eachBlock func(i int)
	errors    []tally
	largest   []float32
}

// NewTrainer prepares to go on from start, which stays as it is.
func NewTrainer(start gibbs.Model, x *matrix.Matrix, cfg Settings, key kernel.Key) *Trainer {
	cfg.Batch = min(cfg.Batch, cfg.Samples)
	seen, lost := start, remainder{kept: 1}
	if cfg.Blur == nil {
		seen, x, lost = project(start, x)
	} else {
		seen.Mean = nil // the covariance does the scaling
	}
	k, bits := len(cfg.Blocks), asBits(start, x)
	t := &Trainer{
		start: start, lost: lost, cfg: cfg, learners: make([]*learner, k), key: key, Curve: pieces.NewCurve(cfg.Epochs),
		examples: make([]int, x.Rows), order: make([]int, cfg.Samples), epoch: -1,
		batches: (cfg.Samples + cfg.Batch - 1) / cfg.Batch, errors: make([]tally, k), largest: make([]float32, k),
	}
	const work = 2e9 // multiply-adds in a step, counted as if every product were dense
	rows := max(cfg.Batch, cfg.Chains) * cfg.Steps
	t.Length = min(t.batches, max(1, int(work/(float64(rows)*float64(cfg.Weights+1000*k)))))
	t.key.At(0).Perm(t.examples)
	t.examples = t.examples[:cfg.Samples]
	t.eachBlock = t.trainBlock
	gaps := bits == nil && matrix.HasGap(x.Data)
	means := sync.OnceValue(x.KnownMeans)
	kernel.Parallel(k, func(i int) {
		b := cut(seen, cfg.Blocks[i], i, k, x, bits, cfg.Batch)
		if cfg.Blur != nil {
			b.covariance = newCovariance(start, cfg.Blur)
		}
		if gaps {
			b.gapChains = matrix.New(x.Rows, len(b.c))
		}
		t.learners[i] = newLearner(b, cfg, means)
	})
	return t
}

// asBits returns nil unless the data and the units are binary.
func asBits(m gibbs.Model, x *matrix.Matrix) *kernel.BitRows {
	if m.Units.Real() != nil {
		return nil
	}
	return kernel.PackBits(kernel.Of(*x))
}

func (t *Trainer) stepsPerEpoch() int { return (t.batches + t.Length - 1) / t.Length }

// Steps returns the number of steps in the whole run.
func (t *Trainer) Steps() int { return t.cfg.Epochs * t.stepsPerEpoch() }

// Updates returns the number of updates in the first so many steps.
func (t *Trainer) Updates(steps int) int {
	return steps/t.stepsPerEpoch()*t.batches + steps%t.stepsPerEpoch()*t.Length
}

// Batch returns the rows of an update, counted over the whole run, and the key of a block's draws in it.
func (t *Trainer) Batch(update, block int) ([]int, kernel.Key) {
	t.shuffle(update / t.batches)
	from := update % t.batches * t.cfg.Batch
	return t.order[from:min(from+t.cfg.Batch, len(t.order))], t.blockKey(block).At(update)
}

func (t *Trainer) blockKey(block int) kernel.Key { return t.key.At(2).At(block) }

func (t *Trainer) shuffle(epoch int) {
	if epoch == t.epoch {
		return
	}
	t.epoch = epoch
	t.key.At(1).At(epoch).Perm(t.order)
	for i, j := range t.order {
		t.order[i] = t.examples[j]
	}
}

// Step does step s.
func (t *Trainer) Step(s int) error {
	t.shuffle(s / t.stepsPerEpoch()) // before the blocks start, which then only read the order
	t.from = s % t.stepsPerEpoch() * t.Length
	t.to = min(t.from+t.Length, t.batches)
	kernel.Parallel(len(t.learners), t.eachBlock)

	// No sound run comes near this: one weight of 100 decides a unit whatever the others say.
	const limit = 100
	if largest := slices.Max(t.largest); !(largest <= limit) {
		return fmt.Errorf("%w in epoch %d: a weight reached %.3g at Rate %g", descent.ErrDiverged, t.epoch+1, largest, t.cfg.Rate)
	}
	if t.to == t.batches {
		t.Curve.Add(t.epoch, t.lost.percent(t.errors), true)
	}
	return nil
}

func (t *Trainer) trainBlock(i int) {
	l := t.learners[i]
	l.resume()
	for batch := t.from; batch < t.to; batch++ {
		update := t.epoch*t.batches + batch
		rows, key := t.Batch(update, i)
		l.learn(rows, float32(t.cfg.Rate*t.cfg.Schedule(float64(update)/float64(t.cfg.Epochs*t.batches))), key)
	}
	l.pause()
	t.largest[i] = kernel.MaxAbs(l.w.Data())
	if t.to == t.batches {
		rows := min(t.cfg.Batch, cmp.Or(t.cfg.Chains, t.cfg.Batch)) // what both phases have room for
		t.errors[i] = l.reconstruct(t.examples[:min(500, len(t.examples))], rows, t.blockKey(i))
	}
}

// State returns the memory that, with the number of the next step, decides all that follows.
func (t *Trainer) State() [][]float32 {
	state := [][]float32{t.Curve}
	for _, l := range t.learners {
		state = append(state, l.state()...)
	}
	return state
}

// Model returns a copy of the parameters as they now stand.
func (t *Trainer) Model() gibbs.Model {
	blocks := make([]*block, len(t.learners))
	for i, l := range t.learners {
		blocks[i] = l.block
	}
	return paste(t.start, blocks)
}
