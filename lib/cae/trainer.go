package cae

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/contractive"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pieces"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// A Trainer trains one layer: it follows [Layer.Gradient] with Adam, in the tuned engine.
type Trainer = descent.Trainer[*Layer]

type trainer struct {
	layer  *Layer // the engine changes its parameters in place
	x      *matrix.Matrix
	cfg    Config
	engine *contractive.Trainer `cache:"-"` // it follows from the other fields
}

// NewTrainer checks the data and settings and prepares to train a new layer. Its weights start small,
// and its visible biases where they reconstruct the mean input.
func NewTrainer(x *matrix.Matrix, cfg Config) (Trainer, error) {
	cfg, err := cfg.WithDefaults()
	if err = cmp.Or(err, checkData(x, cfg.Whiten.Components > 0)); err != nil {
		return nil, err
	}
	if err := cfg.fits(x.Rows, x.Cols); err != nil {
		return nil, err
	}
	l := &Layer{B: pieces.Logits(x.ColumnMeans()), C: matrix.Fill(1, cfg.Hidden, float32(cfg.HiddenBias)).Data}
	if cfg.Whiten.Components > 0 {
		if l.Whitening, err = whiten.Fit(x, cfg.Whiten); err != nil {
			return nil, err
		}
		l.B = make([]float32, l.Whitening.Axes.Rows)
	}
	l.W = descent.Glorot(cfg.Hidden, len(l.B), uint64(kernel.Key(cfg.Seed).At(1)))
	return prepare(l, x, cfg), nil
}

// NewTrainer prepares to go on from l, which stays as it is. l decides the number of units, whatever cfg says.
func (l *Layer) NewTrainer(x *matrix.Matrix, cfg Config) (Trainer, error) {
	cfg.Hidden = l.W.Rows
	cfg, err := cfg.WithDefaults()
	if err = cmp.Or(err, checkData(x, l.Whitening != nil)); err != nil {
		return nil, err
	}
	if x.Cols != l.inputs() {
		return nil, fmt.Errorf("cae: the examples have %d values, but the layer takes %d: use data of the size it was made for", x.Cols, l.inputs())
	}
	if err := cfg.fits(x.Rows, x.Cols); err != nil {
		return nil, err
	}
	return prepare(l.clone(), x, cfg), nil
}

func prepare(l *Layer, x *matrix.Matrix, cfg Config) *trainer {
	batches := descent.NewBatches(x.Rows, cfg.Batch, cfg.Epochs, uint64(kernel.Key(cfg.Seed).At(0)))
	return &trainer{l, x, cfg, contractive.NewTrainer(l.W, l.B, l.C, l.visible(x), l.Whitening != nil, batches, cfg.Rate, cfg.Contraction)}
}

func (l *Layer) clone() *Layer {
	return &Layer{l.W.Clone(), slices.Clone(l.B), slices.Clone(l.C), l.Whitening, 0, slices.Clone(l.CrossEntropy), slices.Clone(l.Sensitivity)}
}

func (tr *trainer) Epochs() int { return tr.cfg.Epochs }

func (tr *trainer) Steps() int { return tr.engine.Steps() }

// Step learns from batch t, counted from 0.
func (tr *trainer) Step(t int) error { return tr.engine.Step(t) }

func (tr *trainer) State() [][]float32 { return tr.engine.State() }

// Loss returns the mean loss on set, penalty included, of the layer as it now stands.
func (tr *trainer) Loss(set *dataset.Set) float64 {
	crossEntropy, sensitivity := tr.layer.Loss(set.X)
	return (crossEntropy + tr.cfg.Contraction*sensitivity) / float64(set.Len())
}

// Model returns a copy of the layer as trained so far. Its curves end at the last finished epoch.
func (tr *trainer) Model() *Layer {
	l := tr.layer.clone()
	l.CrossEntropy = append(l.CrossEntropy, tr.engine.CrossEntropy.Finished()...)
	l.Sensitivity = append(l.Sensitivity, tr.engine.Sensitivity.Finished()...)
	return l
}
