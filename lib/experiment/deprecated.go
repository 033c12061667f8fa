package experiment

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// Run takes a learner through its steps, and caches nothing.
//
// Deprecated: Use [Lab.Train].
func (l *Lab) Run(title string, learner Learner) error {
	plain := *l
	plain.cache = nil
	_, err := plain.Train(title, learner)
	return err
}

// MLP trains a multi-layer perceptron from random weights.
//
// Deprecated: Use [Lab.FineTune] with a nil stack.
func (l *Lab) MLP(set *dataset.Set, cfg classify.MLPConfig) (*classify.MLP, error) {
	return l.FineTune(set, nil, cfg)
}

// DBNAbove trains the given layers on top of first.
//
// Deprecated: Use l.With(Training{From: first, Keep: 1}).DBN.
func (l *Lab) DBNAbove(first *rbm.RBM, set *dataset.Set, layers ...rbm.Config) (*dbn.DBN, error) {
	m, err := l.With(Training{From: first, Keep: 1}).DBN(set, layers...)
	if err == nil {
		m.Layers[0] = first
	}
	return m, err
}

// LogLikelihood scores an RBM.
//
// Deprecated: Use [Lab.Likelihood].
func (l *Lab) LogLikelihood(model *rbm.RBM, train, test *dataset.Set, cfg rbm.AISConfig) (Likelihood, error) {
	return l.Likelihood(model, train, test, cfg)
}

// LikelihoodBound scores a DBN.
//
// Deprecated: Use [Lab.Likelihood].
func (l *Lab) LikelihoodBound(model *dbn.DBN, train, test *dataset.Set, cfg rbm.AISConfig) (Likelihood, error) {
	return l.Likelihood(model, train, test, cfg)
}

// CompareChains is Chains for each sampler, side by side.
//
// Deprecated: Use [Sweep] with [Lab.Chains].
func (l *Lab) CompareChains(samplers []sampling.Sampler, data dataset.Splits, judge *Judge, cfg ChainConfig) ([]*ChainRun, error) {
	runs := make([]*ChainRun, len(samplers))
	err := l.Each("Chains", len(runs), func(lab *Lab, i int) (err error) {
		runs[i], err = lab.Chains(samplers[i], data, judge, cfg)
		return err
	})
	if err != nil {
		return nil, err
	}
	return runs, nil
}

// CompareMidpoints is Midpoints for each representation.
//
// Deprecated: Use [Sweep] with [Lab.Midpoints].
func (l *Lab) CompareMidpoints(all []sampling.Representation, data dataset.Splits, ks []int, cfg VolumeConfig) ([]ParzenScores, error) {
	return inTurn(all, func(r sampling.Representation) (ParzenScores, error) { return l.Midpoints(r, data, ks, cfg) })
}

// CompareNoise is Noise for each representation.
//
// Deprecated: Use [Sweep] with [Lab.Noise].
func (l *Lab) CompareNoise(all []sampling.Representation, data dataset.Splits, sigmas []float64, cfg VolumeConfig) ([]ParzenScores, error) {
	return inTurn(all, func(r sampling.Representation) (ParzenScores, error) { return l.Noise(r, data, sigmas, cfg) })
}

func inTurn(all []sampling.Representation, curve func(sampling.Representation) (ParzenScores, error)) (curves []ParzenScores, err error) {
	curves = make([]ParzenScores, len(all))
	for i, r := range all {
		if curves[i], err = curve(r); err != nil {
			return nil, err
		}
	}
	return curves, nil
}

// ErrorsBySeed trains a schedule with the seeds cfg.Seed, cfg.Seed + 1, … and returns each final model's
// reconstruction error on test.
//
// Deprecated: Use [Sweep] with [Lab.Partitioned].
func (l *Lab) ErrorsBySeed(train, test *dataset.Set, cfg rbm.Config, levels []rbm.Level, seeds int) ([]float64, error) {
	if train == nil || test == nil {
		return nil, errors.New("there is no data to train or to test on: this data set may lack the split that you asked for")
	}
	if seeds < 1 || test.X.Cols != train.X.Cols {
		return nil, fmt.Errorf("cannot train %d seeds on examples of %d values and test on %d: use 1 seed or more, and examples of one size", seeds, train.X.Cols, test.X.Cols)
	}
	scores := make([]float64, seeds)
	err := l.Each(fmt.Sprintf("RBMs from %d seeds", seeds), seeds, func(lab *Lab, i int) error {
		own := cfg
		own.Seed += uint64(i)
		stages, err := lab.Partitioned(train, own, levels)
		if err == nil {
			scores[i], err = stages[len(stages)-1].Model.ReconstructionError(test.X, own.Seed)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	return scores, nil
}
