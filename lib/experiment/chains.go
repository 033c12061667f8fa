package experiment

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/compare"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/run"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// ChainConfig holds the settings of [Lab.Chains].
type ChainConfig = measure.ChainConfig

// ChainRun is the result of [Lab.Chains].
type ChainRun = measure.ChainRun

// Chains runs a sampler's chains as a batch and measures them. The chains start at
// images of data.Train, and each is scored as by [Lab.Parzen]. The judge may be nil.
//
// Calls with the same Seed start from the same images, so they compare. A sampler of your own works too,
// and is cached as a learner of your own is: see [Lab.Train].
func (l *Lab) Chains(sampler sampling.Sampler, data dataset.Splits, judge *measure.Judge, cfg ChainConfig) (*ChainRun, error) {
	cfg.Chains, cfg.Steps, cfg.Keep = cmp.Or(cfg.Chains, 10), cmp.Or(cfg.Steps, 10000), cmp.Or(cfg.Keep, 100)
	if err := checkChains(sampler, data, judge, cfg); err != nil {
		return nil, err
	}
	clean, err := l.cleanTest(judge, data)
	if err != nil {
		return nil, err
	}
	parts := []any{sampler, data.Train.X, judge, clean, cfg}
	about := store.Describe(sampler).And(store.About{"chains": fmt.Sprint(cfg.Chains), "steps": fmt.Sprint(cfg.Steps)})
	if !cfg.SkipParzen {
		parts, about["tested on"] = append(parts, scoredOn(data)), data.Test.String()
	}
	if judge != nil {
		about["classes"] = fmt.Sprintf("model-labelled, with %.1f%% error on real examples", judge.Error)
	}
	result, err := run.Cached(l.run, fmt.Sprintf("%d chains of %d steps", cfg.Chains, cfg.Steps), parts, func(job run.Runner) (*ChainRun, error) {
		return measure.RunChains(sampler, data, judge, clean, cfg, job.Tick)
	})
	if err == nil {
		result.About = about
		l.noteBandwidths(result.Scores...)
	}
	return result, err
}

func checkChains(sampler sampling.Sampler, data dataset.Splits, judge *measure.Judge, cfg ChainConfig) error {
	switch {
	case sampler == nil:
		return errors.New("there is no sampler: give sampling.Gibbs, sampling.Jacobian or one of your own")
	case empty(data.Train):
		return errors.New("the data have no training images to start chains from: set Train")
	case judge != nil && judge.Classifier == nil:
		return errors.New("the judge has no classifier: get one from Lab.Judge, or pass a nil judge")
	case min(cfg.Chains, cfg.Steps, cfg.BurnIn, cfg.Keep) < 0:
		return fmt.Errorf("a setting is negative (Chains %d, Steps %d, BurnIn %d, Keep %d): use 0 for the default", cfg.Chains, cfg.Steps, cfg.BurnIn, cfg.Keep)
	case cfg.SkipParzen:
		return nil
	}
	return checkScoring(data)
}

// Mix runs and measures the chains of every sampler, each repeat with its seed added to cfg.Seed.
// If the data have labels, a [Lab.Judge] names the class of every frame.
func (l *Lab) Mix(samplers compare.Groups[sampling.Sampler], data dataset.Splits, cfg ChainConfig) (runs compare.Chains, err error) {
	var judge *measure.Judge
	if runs.Shape = lo.FromPtr(data.Train).Shape; lo.FromPtr(data.Train).Labels != nil && (data.Valid != nil || data.Test != nil) {
		if judge, err = l.Judge(data); err != nil {
			return runs, err
		}
	}
	runs.Groups, err = Map(l, samplers, func(lab *Lab, sampler sampling.Sampler, seed uint64) (*ChainRun, error) {
		own := cfg
		own.Seed += seed
		return lab.Chains(sampler, data, judge, own)
	})
	return runs, err
}

// Sample returns n samples of a model, each from a chain of its own: see [sampling.Draw].
// The chains start at random examples of set, and run for [sampling.BurnIn] steps.
func (l *Lab) Sample(sampler sampling.Sampler, set *dataset.Set, n int) (*matrix.Matrix, error) {
	if sampler == nil || empty(set) || n < 1 {
		return nil, fmt.Errorf("cannot draw %d samples: give a sampler, examples to start from, and a number above 0", n)
	}
	start := set.X.Take(kernel.Key(1).Choose(set.Len(), n))
	return run.Cached(l.run, "Independent samples", []any{sampler, start}, func(job run.Runner) (*matrix.Matrix, error) {
		return sampling.Draw(job.Context, sampler, start, sampling.BurnIn, 1)
	})
}

// Judge trains an MLP with 500 hidden units on data.Train for 8 epochs, and
// measures its error on data.Valid or, without that, on data.Test.
func (l *Lab) Judge(data dataset.Splits) (*measure.Judge, error) {
	held := data.Valid
	if empty(held) {
		held = data.Test
	}
	if empty(data.Train) || empty(held) || data.Train.Labels == nil || held.Labels == nil {
		return nil, errors.New("a judge needs labelled training images and labelled held-out images: use HoldOut, or run chains with a nil judge if the data have no labels")
	}
	if err := l.training.none(); err != nil {
		return nil, err
	}
	mlp, err := l.FineTune(data.Train, nil, classify.MLPConfig{Hidden: []int{500}, Epochs: 8, Seed: 1})
	if err != nil {
		return nil, err
	}
	wrong, err := run.Cached(l.run, "the judge's error", []any{mlp, held.X, held.Labels}, func(run.Runner) (float64, error) {
		return classify.ErrorRate(mlp.Predict(held.X), held.Labels), nil
	})
	return &measure.Judge{Classifier: mlp, Error: wrong}, err
}

// cleanTest finds the thresholds of a clean frame on the validation examples, or else on a part of the training examples.
func (l *Lab) cleanTest(judge *measure.Judge, data dataset.Splits) (test measure.CleanTest, err error) {
	const most = 3000
	if judge == nil {
		return test, nil
	}
	if empty(data.Valid) {
		if data, err = data.HoldOut(min(most, max(1, data.Train.Len()/5))); err != nil {
			return test, err
		}
	}
	held := data.Valid.X.Take(kernel.Key(0).Choose(data.Valid.Len(), min(most, data.Valid.Len())))
	return run.Cached(l.run, "the thresholds of a clean frame", []any{judge, held, data.Train.X}, func(run.Runner) (measure.CleanTest, error) {
		return measure.NewCleanTest(held, judge.Classifier.Probabilities(held), data.Train.X)
	})
}
