package notebook

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/experiment"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/progress"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/spatial"
)

// RBM is [experiment.Lab.RBM]. Like the other ways to train, it adds its settings to the note below what the cell shows.
func (s *Session) RBM(set *dataset.Set, cfg rbm.Config) *rbm.RBM {
	m := Must(s.Lab.RBM(set, cfg))
	cfg.Hidden = m.W.Rows
	s.noteRBM("RBM", cfg)
	return m
}

// Partitioned is [experiment.Lab.Partitioned].
func (s *Session) Partitioned(set *dataset.Set, cfg rbm.Config, levels []rbm.Level) []experiment.Stage {
	stages := Must(s.Lab.Partitioned(set, cfg, levels))
	cfg.Hidden = stages[0].Model.W.Rows
	s.noteRBM("RBM", cfg)
	return stages
}

// Levels is [rbm.Levels] for a set and its settings. It says so if some of the paper's levels do not fit.
func (s *Session) Levels(set *dataset.Set, cfg rbm.Config) []rbm.Level {
	cfg = Must(cfg.WithDefaults())
	levels := Must(rbm.Levels(set.Len(), set.X.Cols, cfg.Hidden))
	if all := Must(rbm.Levels(60000, 784, 500)); len(levels) < len(all) {
		s.Notice(fmt.Sprintf("With %d visible and %d hidden units the schedule starts at RBM-%d: a block needs two of each.",
			set.X.Cols, cfg.Hidden, len(levels[0].Partition.Blocks)))
	}
	return levels
}

// CrossValidate is [experiment.Lab.CrossValidate].
func (s *Session) CrossValidate(set *dataset.Set, cfg rbm.Config, levels []rbm.Level, folds experiment.Folds) []experiment.LevelScore {
	s.noteRBM("RBM", cfg)
	return Must(s.Lab.CrossValidate(set, cfg, levels, folds))
}

// DBN is [experiment.Lab.DBN].
func (s *Session) DBN(set *dataset.Set, layers ...rbm.Config) *dbn.DBN {
	m := Must(s.Lab.DBN(set, layers...))
	for i, cfg := range layers {
		cfg.Hidden = m.Layers[m.Depth()-len(layers)+i].W.Rows
		s.noteRBM("DBN layers", cfg)
	}
	return m
}

// CAE is [experiment.Lab.CAE].
func (s *Session) CAE(set *dataset.Set, layers ...cae.Config) *cae.CAE {
	m := Must(s.Lab.CAE(set, layers...))
	for i, cfg := range layers {
		cfg = Must(cfg.WithDefaults())
		hidden := m.Layers[m.Depth()-len(layers)+i].W.Rows
		s.notes.settings("CAE layers", []string{"hidden", "epochs", "batch", "rate", "λ"},
			float64(hidden), float64(cfg.Epochs), float64(cfg.Batch), cfg.Rate, cfg.Contraction)
	}
	return m
}

func (s *Session) noteRBM(kind string, cfg rbm.Config) {
	cfg = Must(cfg.WithDefaults())
	s.notes.settings(kind, []string{"hidden", "epochs", "batch", "rate"}, float64(cfg.Hidden), float64(cfg.Epochs), float64(cfg.Batch), cfg.Rate)
}

// DBM is [experiment.Lab.DBM].
func (s *Session) DBM(set *dataset.Set, start *dbm.DBM, cfg dbm.Config) *dbm.DBM {
	m := Must(s.Lab.DBM(set, start, cfg))
	cfg = Must(cfg.WithDefaults())
	s.notes.settings("DBM", []string{"top layer", "epochs", "batch", "rate"}, float64(m.W2.Rows), float64(cfg.Epochs), float64(cfg.Batch), cfg.Rate)
	return m
}

// FineTune is [experiment.Lab.FineTune].
func (s *Session) FineTune(set *dataset.Set, stack classify.Stack, cfg classify.MLPConfig) *classify.MLP {
	return Must(s.Lab.FineTune(set, stack, cfg))
}

// Train is [experiment.Lab.Train].
func (s *Session) Train(name string, learner experiment.Learner) progress.Curve {
	return Must(s.Lab.Train(name, learner))
}

// Tower is [experiment.Lab.Tower].
func (s *Session) Tower(bottom *rbm.RBM, set *dataset.Set, steps int, layers ...rbm.Config) *dbn.DBN {
	return Must(s.Lab.Tower(bottom, set, steps, layers...))
}

// Ladder is [experiment.Lab.Ladder].
func (s *Session) Ladder(model *dbn.DBN, set *dataset.Set, hottest float64) rbm.Ladder {
	return Must(s.Lab.Ladder(model, set, hottest))
}

// Judge is [experiment.Lab.Judge].
func (s *Session) Judge(data dataset.Splits) *experiment.Judge { return Must(s.Lab.Judge(data)) }

// Chains is [experiment.Lab.Chains]. [Session.Mix] runs many.
func (s *Session) Chains(sampler sampling.Sampler, data dataset.Splits, judge *experiment.Judge, cfg experiment.ChainConfig) *experiment.ChainRun {
	if judge != nil {
		s.notes.remark(fmt.Sprintf("Classes are model-labelled, with %.1f%% error on real examples.", judge.Error))
	}
	return Must(s.Lab.Chains(sampler, data, judge, cfg))
}

// Film runs one chain from the first row of start, and returns so many frames, with so many steps from each to the next.
// That row also gives the seed, so films from different starts are independent of each other.
func (s *Session) Film(sampler sampling.Sampler, start *matrix.Matrix, frames, every int) *matrix.Matrix {
	seed := xxh3.HashString(fmt.Sprint(start.Row(0)))
	chain, film := Must(sampler.Start(start.Slice(0, 1), seed)), matrix.New(frames, start.Cols)
	for frame := range frames {
		for range every {
			copy(film.Row(frame), chain.Next().Data)
		}
	}
	return film
}

// Sample is [experiment.Lab.Sample].
func (s *Session) Sample(sampler sampling.Sampler, set *dataset.Set, n int) *matrix.Matrix {
	return Must(s.Lab.Sample(sampler, set, n))
}

// MatchNoise is [experiment.Lab.MatchNoise].
func (s *Session) MatchNoise(model *cae.CAE, set *dataset.Set) float64 {
	return Must(s.Lab.MatchNoise(model, set))
}

// Parzen is [experiment.Lab.Parzen].
func (s *Session) Parzen(samples *matrix.Matrix, data dataset.Splits) experiment.ParzenScore {
	return Must(s.Lab.Parzen(samples, data))
}

// KMeans is [experiment.Lab.KMeans].
func (s *Session) KMeans(set *dataset.Set, k, rounds int) *matrix.Matrix {
	return Must(s.Lab.KMeans(set, k, rounds))
}

// Midpoints is [experiment.Lab.Midpoints].
func (s *Session) Midpoints(r sampling.Representation, data dataset.Splits, ks []int, cfg experiment.VolumeConfig) experiment.ParzenScores {
	return Must(s.Lab.Midpoints(r, data, ks, cfg))
}

// Noise is [experiment.Lab.Noise].
func (s *Session) Noise(r sampling.Representation, data dataset.Splits, sigmas []float64, cfg experiment.VolumeConfig) experiment.ParzenScores {
	return Must(s.Lab.Noise(r, data, sigmas, cfg))
}

// Disentangle is [experiment.Lab.Disentangle].
func (s *Session) Disentangle(r sampling.Representation, set *dataset.Set, factors [][]int, cfg measure.DisentangleConfig) *measure.Disentangling {
	return Must(s.Lab.Disentangle(r, set, factors, cfg))
}

// ScoreSVM is [experiment.Lab.ScoreSVM].
func (s *Session) ScoreSVM(data dataset.Splits, costs []float64, encoders ...classify.Encoder) experiment.Score {
	return Must(s.Lab.ScoreSVM(data, costs, encoders...))
}

// ScoreMLP is [experiment.Lab.ScoreMLP].
func (s *Session) ScoreMLP(data dataset.Splits, stack classify.Stack, cfg classify.MLPConfig) experiment.Score {
	return Must(s.Lab.ScoreMLP(data, stack, cfg))
}

// ExactLogZ is [experiment.Lab.ExactLogZ].
func (s *Session) ExactLogZ(model *rbm.RBM) float64 { return Must(s.Lab.ExactLogZ(model)) }

// LogZ is [experiment.Lab.LogZ].
func (s *Session) LogZ(model *rbm.RBM, train *dataset.Set, cfg rbm.AISConfig) rbm.LogZ {
	return Must(s.Lab.LogZ(model, train, cfg))
}

// Likelihood is [experiment.Lab.Likelihood].
func (s *Session) Likelihood(trained experiment.Model, train, test *dataset.Set, cfg rbm.AISConfig) experiment.Likelihood {
	return Must(s.Lab.Likelihood(trained, train, test, cfg))
}

// Bracket is [experiment.Lab.Bracket].
func (s *Session) Bracket(trained experiment.Model, train, test *dataset.Set, cfg experiment.BracketConfig) experiment.Bracket {
	return Must(s.Lab.Bracket(trained, train, test, cfg))
}

// PseudoLikelihood is [experiment.Lab.PseudoLikelihood].
func (s *Session) PseudoLikelihood(model *rbm.RBM, set *dataset.Set) float64 {
	return Must(s.Lab.PseudoLikelihood(model, set))
}

// Locality is [experiment.Lab.Locality].
func (s *Session) Locality(set *dataset.Set, cfg spatial.Config) *spatial.Report {
	return Must(s.Lab.Locality(set, cfg))
}

// Ordering is [experiment.Lab.Ordering].
func (s *Session) Ordering(set *dataset.Set) spatial.Ordering { return Must(s.Lab.Ordering(set)) }
