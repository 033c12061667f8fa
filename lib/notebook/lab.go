package notebook

import (
	"fmt"

	"github.com/zeebo/xxh3"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/compare"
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

// RBM is [experiment.Lab.RBM].
func (s *Session) RBM(set *dataset.Set, cfg rbm.Config) *rbm.RBM { return Must(s.lab().RBM(set, cfg)) }

// Table is [experiment.Lab.Table].
func (s *Session) Table(data dataset.Splits, cfg experiment.TableConfig) experiment.Search {
	return Must(s.lab().Table(data, cfg))
}

// Fill is [experiment.Lab.Fill].
func (s *Session) Fill(model experiment.Model, set *dataset.Set) *matrix.Matrix {
	return Must(s.lab().Fill(model, set))
}

// DrawGaps is [experiment.Lab.DrawGaps].
func (s *Session) DrawGaps(model experiment.Model, set *dataset.Set, seed uint64) *matrix.Matrix {
	return Must(s.lab().DrawGaps(model, set, seed))
}

// Partitioned is [experiment.Lab.Partitioned].
func (s *Session) Partitioned(set *dataset.Set, cfg rbm.Config, levels []rbm.Level) []experiment.Stage {
	return Must(s.lab().Partitioned(set, cfg, levels))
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

// Folds is [experiment.Lab.Folds].
func (s *Session) Folds(sets []*dataset.Set, cfg rbm.Config, folds experiment.Folds, schedules ...[]rbm.Level) []compare.Folds {
	return Must(s.lab().Folds(sets, cfg, folds, schedules...))
}

// DBN is [experiment.Lab.DBN].
func (s *Session) DBN(set *dataset.Set, layers ...rbm.Config) *dbn.DBN {
	return Must(s.lab().DBN(set, layers...))
}

// CAE is [experiment.Lab.CAE].
func (s *Session) CAE(set *dataset.Set, layers ...cae.Config) *cae.CAE {
	return Must(s.lab().CAE(set, layers...))
}

// DBM is [experiment.Lab.DBM].
func (s *Session) DBM(set *dataset.Set, start *dbm.DBM, cfg dbm.Config) *dbm.DBM {
	return Must(s.lab().DBM(set, start, cfg))
}

// FineTune is [experiment.Lab.FineTune].
func (s *Session) FineTune(set *dataset.Set, stack classify.Stack, cfg classify.MLPConfig) *classify.MLP {
	return Must(s.lab().FineTune(set, stack, cfg))
}

// Train is [experiment.Lab.Train].
func (s *Session) Train(name string, learner experiment.Learner) progress.Curve {
	return Must(s.lab().Train(name, learner))
}

// Tower is [experiment.Lab.Tower].
func (s *Session) Tower(bottom *rbm.RBM, set *dataset.Set, steps int, layers ...rbm.Config) *dbn.DBN {
	return Must(s.lab().Tower(bottom, set, steps, layers...))
}

// Ladder is [experiment.Lab.Ladder].
func (s *Session) Ladder(model *dbn.DBN, set *dataset.Set, hottest float64) rbm.Ladder {
	return Must(s.lab().Ladder(model, set, hottest))
}

// Judge is [experiment.Lab.Judge].
func (s *Session) Judge(data dataset.Splits) *measure.Judge { return Must(s.lab().Judge(data)) }

// Chains is [experiment.Lab.Chains]. [Session.Mix] runs many.
func (s *Session) Chains(sampler sampling.Sampler, data dataset.Splits, judge *measure.Judge, cfg experiment.ChainConfig) *experiment.ChainRun {
	return Must(s.lab().Chains(sampler, data, judge, cfg))
}

// Mix is [experiment.Lab.Mix].
func (s *Session) Mix(samplers compare.Groups[sampling.Sampler], data dataset.Splits, cfg experiment.ChainConfig) compare.Chains {
	return Must(s.lab().Mix(samplers, data, cfg))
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
	return Must(s.lab().Sample(sampler, set, n))
}

// MatchNoise is [experiment.Lab.MatchNoise].
func (s *Session) MatchNoise(model *cae.CAE, set *dataset.Set) float64 {
	return Must(s.lab().MatchNoise(model, set))
}

// Parzen is [experiment.Lab.Parzen].
func (s *Session) Parzen(samples *matrix.Matrix, data dataset.Splits) measure.ParzenScore {
	return Must(s.lab().Parzen(samples, data))
}

// Midpoints is [experiment.Lab.Midpoints].
func (s *Session) Midpoints(r sampling.Representation, data dataset.Splits, ks []int, cfg experiment.VolumeConfig) measure.ParzenScores {
	return Must(s.lab().Midpoints(r, data, ks, cfg))
}

// Noise is [experiment.Lab.Noise].
func (s *Session) Noise(r sampling.Representation, data dataset.Splits, sigmas []float64, cfg experiment.VolumeConfig) measure.ParzenScores {
	return Must(s.lab().Noise(r, data, sigmas, cfg))
}

// Disentangle is [experiment.Lab.Disentangle].
func (s *Session) Disentangle(r sampling.Representation, set *dataset.Set, factors [][]int, cfg measure.DisentangleConfig) *measure.Disentangling {
	return Must(s.lab().Disentangle(r, set, factors, cfg))
}

// ScoreSVM is [experiment.Lab.ScoreSVM].
func (s *Session) ScoreSVM(data dataset.Splits, costs []float64, encoders ...classify.Encoder) experiment.Score {
	return Must(s.lab().ScoreSVM(data, costs, encoders...))
}

// ScoreMLP is [experiment.Lab.ScoreMLP].
func (s *Session) ScoreMLP(data dataset.Splits, stack classify.Stack, cfg classify.MLPConfig) experiment.Score {
	return Must(s.lab().ScoreMLP(data, stack, cfg))
}

// ExactLogZ is [experiment.Lab.ExactLogZ].
func (s *Session) ExactLogZ(model *rbm.RBM) float64 { return Must(s.lab().ExactLogZ(model)) }

// LogZ is [experiment.Lab.LogZ].
func (s *Session) LogZ(model *rbm.RBM, train *dataset.Set, cfg rbm.AISConfig) rbm.LogZ {
	return Must(s.lab().LogZ(model, train, cfg))
}

// Likelihood is [experiment.Lab.Likelihood].
func (s *Session) Likelihood(trained experiment.Model, train, test *dataset.Set, cfg rbm.AISConfig) experiment.Likelihood {
	return Must(s.lab().Likelihood(trained, train, test, cfg))
}

// Bracket is [experiment.Lab.Bracket].
func (s *Session) Bracket(trained experiment.Model, train, test *dataset.Set, cfg experiment.BracketConfig) experiment.Bracket {
	return Must(s.lab().Bracket(trained, train, test, cfg))
}

// PseudoLikelihood is [experiment.Lab.PseudoLikelihood].
func (s *Session) PseudoLikelihood(model *rbm.RBM, set *dataset.Set) float64 {
	return Must(s.lab().PseudoLikelihood(model, set))
}

// Locality is [experiment.Lab.Locality].
func (s *Session) Locality(set *dataset.Set, cfg spatial.Config) *spatial.Report {
	return Must(s.lab().Locality(set, cfg))
}

// Ordering is [experiment.Lab.Ordering].
func (s *Session) Ordering(set *dataset.Set) spatial.Ordering { return Must(s.lab().Ordering(set)) }
