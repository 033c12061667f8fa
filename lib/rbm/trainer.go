package rbm

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Trainer trains an RBM, or one level of a Partitioned-RBM. Call Step(0) … Step(Steps()−1), then Model;
// package experiment does that with a progress bar, checkpoints and a cache.
//
// A step is a run of batches, short enough to stop after. Within it the blocks work side by side.
type Trainer struct {
	start    *RBM
	cfg      Config
	learners []*learner
	key      kernel.Key
	curve    []float32

	examples        []int // the rows of the data that are used
	order           []int // the same, shuffled for
	epoch           int   // this epoch
	batches, length int   // batches in an epoch, and in a step

	from, to  int // the batches of the step in progress
	eachBlock func(i int)
	errors    []tally
	largest   []float32
}

// NewTrainer prepares to train a new RBM on the rows of x.
func NewTrainer(x *matrix.Matrix, cfg Config) (*Trainer, error) {
	m, err := New(x, cfg)
	if err != nil {
		return nil, err
	}
	return NewLevelTrainer(m, x, Level{}, cfg)
}

// NewLevelTrainer prepares to train the blocks of one level, going on from the model start, which stays as it is.
// The model decides the number and kind of units, whatever cfg says.
func NewLevelTrainer(start *RBM, x *matrix.Matrix, level Level, cfg Config) (*Trainer, error) {
	cfg.Hidden, cfg.Units = start.W.Rows, start.Units
	cfg, err := cfg.WithDefaults()
	if err != nil {
		return nil, err
	}
	binary, err := start.accept(x)
	if err != nil {
		return nil, err
	}
	if level, err = level.Resolve(x.Rows, x.Cols, cfg.Hidden); err != nil {
		return nil, err
	}
	cfg.Batch = min(cfg.Batch, level.Samples)
	k := len(level.Partition.Blocks)
	t := &Trainer{
		start: start, cfg: cfg, learners: make([]*learner, k), curve: make([]float32, cfg.Epochs),
		key:      kernel.Key(cfg.Seed).At(trainDraws).At(len(start.Curve)), // each level draws anew
		examples: make([]int, x.Rows), order: make([]int, level.Samples), epoch: -1,
		batches: (level.Samples + cfg.Batch - 1) / cfg.Batch, errors: make([]tally, k), largest: make([]float32, k),
	}
	const work = 2e9 // multiply-adds in a step, counted as if every product were dense
	rows := max(cfg.Batch, cfg.Chains) * cfg.Steps
	t.length = min(t.batches, max(1, int(work/(float64(rows)*float64(level.weights(cfg.Hidden)+1000*k)))))
	t.key.At(0).Perm(t.examples)
	t.examples = t.examples[:level.Samples]
	t.eachBlock = t.trainBlock
	kernel.Parallel(k, func(i int) {
		t.learners[i] = newLearner(cut(start, level.Partition.Blocks[i], i, k, x, binary, cfg.Batch), cfg)
	})
	return t, nil
}

func (m *RBM) accept(x *matrix.Matrix) (binary bool, err error) {
	if x != nil && x.Cols != m.W.Cols {
		return false, fmt.Errorf("the examples have %d values, but the model has %d visible units: use data of the size it was made for", x.Cols, m.W.Cols)
	}
	return checkData(x, m.Units)
}

func (t *Trainer) stepsPerEpoch() int { return (t.batches + t.length - 1) / t.length }

// Steps returns the number of steps in the whole run.
func (t *Trainer) Steps() int { return t.cfg.Epochs * t.stepsPerEpoch() }

// Step does step s. It returns an error if training has diverged.
func (t *Trainer) Step(s int) error {
	if epoch := s / t.stepsPerEpoch(); epoch != t.epoch {
		t.epoch = epoch
		t.key.At(1).At(epoch).Perm(t.order)
		for i, j := range t.order {
			t.order[i] = t.examples[j]
		}
	}
	t.from = s % t.stepsPerEpoch() * t.length
	t.to = min(t.from+t.length, t.batches)
	kernel.Parallel(len(t.learners), t.eachBlock)

	// No sound run comes near this: one weight of 100 decides a unit whatever the others say.
	const limit = 100
	if largest := slices.Max(t.largest); !(largest <= limit) {
		return fmt.Errorf("training diverged in epoch %d: a weight reached %.3g at Rate %g; try Rate %.2g",
			t.epoch+1, largest, t.cfg.Rate, min(t.cfg.Rate/10, 0.06))
	}
	if t.to == t.batches {
		t.curve[t.epoch] = float32(percent(t.errors))
	}
	return nil
}

func (t *Trainer) trainBlock(i int) {
	l, key := t.learners[i], t.key.At(2).At(i)
	l.resume()
	for batch := t.from; batch < t.to; batch++ {
		update := t.epoch*t.batches + batch
		rate := t.cfg.Rate * t.cfg.Schedule.factor(float64(update)/float64(t.cfg.Epochs*t.batches))
		l.learn(t.order[batch*t.cfg.Batch:min((batch+1)*t.cfg.Batch, len(t.order))], float32(rate), key.At(update))
	}
	l.pause()
	t.largest[i] = kernel.MaxAbs(l.w.Data())
	if t.to == t.batches {
		rows := min(t.cfg.Batch, cmp.Or(t.cfg.Chains, t.cfg.Batch)) // what both phases have room for
		t.errors[i] = l.reconstruct(t.examples[:min(500, len(t.examples))], rows, key)
	}
}

// State returns the trainer's own memory, which with the number of the next step decides all that follows.
// Copying saved values into it resumes a run.
func (t *Trainer) State() [][]float32 {
	state := [][]float32{t.curve}
	for _, l := range t.learners {
		state = append(state, l.state()...)
	}
	return state
}

// Model returns a copy of the model as it now stands.
func (t *Trainer) Model() *RBM {
	blocks := make([]*block, len(t.learners))
	for i, l := range t.learners {
		blocks[i] = l.block
	}
	m := paste(t.start, blocks)
	m.Curve = slices.Concat(t.start.Curve, t.curve)
	return m
}
