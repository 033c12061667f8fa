package rbm

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/cd"
	"github.com/boltzlab/boltzlab/lib/internal/gibbs"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Train returns an RBM trained on the rows of x. Package experiment adds a progress bar, checkpoints and a cache.
func Train(x *matrix.Matrix, cfg Config) (*RBM, error) {
	t, err := newTrainer(x, cfg)
	for s := 0; err == nil && s < t.Steps(); s++ {
		err = t.Step(s)
	}
	if err != nil {
		return nil, err
	}
	return t.Model(), nil
}

// A Trainer trains an RBM, or one level of a Partitioned-RBM. It makes the updates of [RBM.Contrast],
// with the options of a [Config], in the tuned engine.
type Trainer = descent.Trainer[*RBM]

type trainer struct {
	start        *RBM
	x            *matrix.Matrix
	asked, level Level // as it was given, and for the model's own visible units
	cfg          Config
	engine       *cd.Trainer `cache:"-"` // it follows from the other fields
}

// newTrainer prepares to train a new RBM on the rows of x.
func newTrainer(x *matrix.Matrix, cfg Config) (Trainer, error) {
	m, err := New(x, cfg)
	if err != nil {
		return nil, err
	}
	return NewLevelTrainer(m, x, Level{}, cfg)
}

// NewLevelTrainer prepares to train the blocks of one level, going on from the model start, which stays as it is.
// The model decides the number and kind of units, whatever cfg says.
func NewLevelTrainer(start *RBM, x *matrix.Matrix, level Level, cfg Config) (Trainer, error) {
	cfg.Hidden, cfg.Units = start.W.Rows, start.Units
	cfg, err := cfg.WithDefaults()
	if err != nil {
		return nil, err
	}
	if err := start.accept(x); err != nil {
		return nil, err
	}
	if err := cfg.fits(x); err != nil {
		return nil, err
	}
	asked := level
	if level, err = start.resolve(level, x.Rows); err != nil {
		return nil, err
	}
	if err := start.acceptGaps(x, level); err != nil {
		return nil, err
	}
	var blur []float32
	if start.Units == Mixed && start.Baseline != nil {
		blur = start.Baseline.Blur
	}
	engine := cd.NewTrainer(start.engine(), x, cd.Settings{
		Epochs: cfg.Epochs, Batch: cfg.Batch, Steps: cfg.Steps, Chains: cfg.Chains,
		Rate: cfg.Rate, Momentum: cfg.Momentum, Decay: cfg.Decay, Schedule: cfg.Schedule.factor,
		Centred: cfg.Centred, SampleInputs: cfg.SampleInputs, Blur: blur,
		Blocks: level.Partition.Blocks, Samples: level.Samples, Weights: level.weights(cfg.Hidden),
	}, kernel.Key(cfg.Seed).At(trainDraws).At(start.branch()))
	return &trainer{start, x, asked, level, cfg, engine}, nil
}

// branch is a number that any training changes. With it every level,
// and every run that goes on from a model, draws anew under the same seed.
func (m *RBM) branch() (n int) {
	for _, c := range m.C {
		n = 31*n + int(math.Float32bits(c))
	}
	return n
}

func (m *RBM) engine() gibbs.Model {
	return gibbs.Model{W: m.W, B: m.B, C: m.C, Units: m.Layer(), Mean: m.Mean, Scale: m.Scale, Whitening: m.Whitening}
}

func (t *trainer) Epochs() int { return t.cfg.Epochs }

func (t *trainer) Steps() int { return t.engine.Steps() }

// Step does step s. If training has diverged, it returns an error with a lower rate that it has tried.
func (t *trainer) Step(s int) error {
	if err := t.engine.Step(s); err != nil {
		return fmt.Errorf("%w; %s", err, t.advise(s))
	}
	return nil
}

func (t *trainer) State() [][]float32 { return t.engine.State() }

// Loss returns the reconstruction error on set of the model as it now stands, with the level's own blocks.
func (t *trainer) Loss(set *dataset.Set) float64 {
	mustHave(set.X, t.x.Cols, "visible")
	return t.parameters().blockError(set.X, t.level.Partition.Blocks, t.cfg.Seed)
}

func (t *trainer) parameters() *RBM {
	m, trained := *t.start, t.engine.Model()
	m.W, m.B, m.C, m.Scale, m.Whitening = trained.W, trained.B, trained.C, trained.Scale, trained.Whitening
	return &m
}

// Model returns a copy of the model as it now stands. Its Curve ends at the last finished epoch.
func (t *trainer) Model() *RBM {
	m := t.parameters()
	m.Curve = slices.Concat(m.Curve, t.engine.Curve.Finished())
	m.Origin = m.Origin.Then(&dataset.Set{X: t.x}, t.cfg.Described([]Level{t.level}), t.cfg.Seed)
	return m
}
