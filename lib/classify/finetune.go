package classify

import (
	"errors"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/backprop"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// mlpTrainer minimises an MLP's cross-entropy by back-propagation and Adam.
type mlpTrainer struct {
	net      *MLP // the engine changes its parameters in place
	examples examples
	cfg      MLPConfig
	manifold manifold          // nil without tangent propagation
	engine   *backprop.Trainer `cache:"-"` // it follows from the other fields
}

// NewMLPTrainer checks the data and settings and prepares the training. The
// hidden layers start as a copy of the stack's, or at random if start is nil.
func NewMLPTrainer(x *matrix.Matrix, labels []int, start Stack, cfg MLPConfig) (descent.Trainer[*MLP], error) {
	cfg, err := cfg.resolve()
	if err != nil {
		return nil, err
	}
	e, err := newExamples(x, labels)
	if err != nil {
		return nil, err
	}
	key := kernel.Key(cfg.Seed)
	net, err := newMLP(e, start, cfg, key.At(0))
	if err != nil {
		return nil, err
	}
	if net.Whitening != nil {
		x = net.Whitening.Project(x) // a rotation, so the noise on the pixels stays what it was
	}
	problem := backprop.Problem{
		W: net.W, B: net.B, Mean: net.Mean, Scale: net.Scale, X: x, Labels: labels, Labelled: e.rows,
		Peak: cfg.Rate, Dropout: cfg.Dropout, InputNoise: cfg.InputNoise, Smoothing: cfg.Smoothing, Noise: key.At(1),
	}
	var along manifold
	if cfg.Tangent > 0 {
		if along, _ = start.(manifold); along == nil || net.Whitening != nil {
			return nil, errors.New("classify: Tangent needs the tangents of a CAE without whitening: start from one, or leave Tangent out")
		}
		problem.Penalty, problem.Tangents = cfg.Tangent, func(x *matrix.Matrix, t int) *matrix.Matrix {
			return along.Tangents(x, matrix.NewRandom(uint64(key.At(3)), t)).Scaled(tangentStep)
		}
	}
	engine := backprop.NewTrainer(problem, descent.NewBatches(len(e.rows), cfg.Batch, cfg.Epochs, uint64(key.At(2))))
	return &mlpTrainer{net, e, cfg, along, engine}, nil
}

// tangentStep is how far an example is moved. A digit of MNIST has a length of about 9.
const tangentStep = 3

// A manifold knows directions in which examples can move and keep their class.
type manifold interface {
	Tangents(x *matrix.Matrix, r *matrix.Random) *matrix.Matrix
}

func (tr *mlpTrainer) Epochs() int { return tr.cfg.Epochs }

func (tr *mlpTrainer) Steps() int { return tr.engine.Steps() }

// Step learns from batch t, counted from 0.
func (tr *mlpTrainer) Step(t int) error { return tr.engine.Step(t) }

func (tr *mlpTrainer) State() [][]float32 { return tr.engine.State() }

// Loss returns the percentage of set's labelled rows that the network, as it now stands, gets wrong.
func (tr *mlpTrainer) Loss(set *dataset.Set) float64 {
	return ErrorRate(tr.net.Predict(set.X), set.Labels)
}

// Model returns a copy of the network as trained so far. Its Loss ends at the last finished epoch.
func (tr *mlpTrainer) Model() *MLP {
	m := &MLP{Mean: tr.net.Mean, Scale: tr.net.Scale, Whitening: tr.net.Whitening, Loss: tr.engine.Loss.Finished()}
	for l, w := range tr.net.W {
		m.W, m.B = append(m.W, w.Clone()), append(m.B, slices.Clone(tr.net.B[l]))
	}
	return m
}
