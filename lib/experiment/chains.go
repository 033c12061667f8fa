package experiment

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/sampling"
	"github.com/boltzlab/boltzlab/lib/store"
)

// ChainConfig holds the settings of [Lab.Chains].
type ChainConfig struct {
	Chains int    // independent chains, each started at a random training image; 0 means 10
	Steps  int    // frames of each chain; 0 means 10,000
	BurnIn int    // steps thrown away before the first frame
	Keep   int    // consecutive frames of each chain that are kept, for pictures; 0 means 100
	Seed   uint64 // chooses the starting images and the chains' draws
	// SkipParzen leaves out the log-likelihoods, which take most of the time, and precision and recall.
	SkipParzen bool
}

// A ChainRun is what was measured on some chains. It holds few of their frames.
type ChainRun struct {
	Start    *matrix.Matrix   // the starting images, one chain a row
	Frames   []*matrix.Matrix // for each chain, its first Keep frames
	Overview []*matrix.Matrix // for each chain, up to 20 frames spread evenly over the whole run

	// Scores has a Parzen score for each chain on its own. Pooling short chains
	// would score the training images that they started from.
	Scores ParzenScores
	// PixelMemory is the autocorrelation of 16 random projections of the pixels.
	PixelMemory measure.Memory

	// Variance is that of a chain's frames, as a share of the training images' own, in the mean over the chains.
	Variance float64

	// Seconds is the time that sampling took, without the burn-in, on the machine and on the day that it was run.
	Seconds float64
	// For tempering, the share of swaps accepted between neighbours, and the states that came from the far end.
	SwapRates  []float64
	RoundTrips int

	// The rest needs a judge; without one it is zero.
	Labels      measure.Labels // the model-labelled class of every frame
	ClassMemory measure.Memory // the autocorrelation of those labels
	Shares      []float64      // each class's share of all frames
	Clean       float64        // the share of clean frames; that of real examples is about 0.9: see [measure.CleanTest]
	// CleanLabels count only clean frames as visits: see [measure.Labels.Only].
	CleanLabels measure.Labels
	CleanMemory measure.Memory
	// Precision and Recall compare up to 1,000 frames of a chain with as many validation images, in the judge's
	// features, in the mean over the chains: see [measure.PrecisionRecall]. The judge needs an Encode method.
	Precision, Recall float64
}

// LogLikelihood returns the mean of the chains' Parzen scores and their standard
// deviation. What there are too few scores for is NaN.
func (r *ChainRun) LogLikelihood() (mean, spread float64) {
	if len(r.Scores) == 0 {
		return math.NaN(), math.NaN()
	}
	return stat.MeanStdDev(r.Scores.LogLikelihoods(), nil)
}

// Visited returns the mean number of classes in a window of so many steps, or
// NaN if there was no judge or the window does not fit. Labels.Visited gives the histogram.
func (r *ChainRun) Visited(window int) float64 { return visited(r.Labels, window) }

// CleanVisited is Visited with only clean frames counted as visits.
func (r *ChainRun) CleanVisited(window int) float64 { return visited(r.CleanLabels, window) }

func visited(labels measure.Labels, window int) float64 {
	histogram, err := labels.Visited(window)
	if err != nil {
		return math.NaN()
	}
	return histogram.Mean()
}

// TopShare returns the share of a chain's frames that its own commonest class has, in the mean over the chains,
// or NaN if there was no judge.
func (r *ChainRun) TopShare() float64 {
	top, err := r.Labels.TopShare()
	if err != nil {
		return math.NaN()
	}
	return top
}

// Chains runs a sampler's chains as a batch and measures them. The chains start at
// images of data.Train, and each is scored as by [Lab.Parzen]. The judge may be nil.
//
// Calls with the same Seed start from the same images, so they compare. A sampler of your own works too,
// and is cached as a learner of your own is: see [Lab.Train].
func (l *Lab) Chains(sampler sampling.Sampler, data dataset.Splits, judge *Judge, cfg ChainConfig) (*ChainRun, error) {
	cfg.Chains, cfg.Steps, cfg.Keep = cmp.Or(cfg.Chains, 10), cmp.Or(cfg.Steps, 10000), cmp.Or(cfg.Keep, 100)
	if err := checkChains(sampler, data, judge, cfg); err != nil {
		return nil, err
	}
	parts := []any{sampler, data.Train.X, judge, cfg}
	if !cfg.SkipParzen {
		parts = append(parts, data.Valid.Head(tuningImages).X, data.Test.X)
	}
	clean, err := l.cleanTest(judge, data)
	if err != nil {
		return nil, err
	}
	title := fmt.Sprintf("%d chains of %d steps", cfg.Chains, cfg.Steps)
	run, err := cached(l, title, append(parts, clean), func(store.Key) (*ChainRun, error) {
		chainJobs <- struct{}{}
		defer func() { <-chainJobs }()
		job := chainJob{lab: l, title: title, sampler: sampler, data: data, judge: judge, cleanTest: clean, cfg: cfg}
		return job.run()
	})
	if err != nil {
		return nil, err
	}
	l.warnAtEdge(run.Scores)
	return run, nil
}

// Sample returns n samples of a model, each from a chain of its own: see [sampling.Draw].
// The chains start at random examples of set, and run for [sampling.BurnIn] steps.
func (l *Lab) Sample(sampler sampling.Sampler, set *dataset.Set, n int) (*matrix.Matrix, error) {
	const title = "Independent samples"
	if sampler == nil || empty(set) || n < 1 {
		return nil, fmt.Errorf("cannot draw %d samples: give a sampler, examples to start from, and a number above 0", n)
	}
	start := set.X.Take(randomRows(set.Len(), n, 1))
	return cached(l, title, []any{sampler, start}, func(store.Key) (*matrix.Matrix, error) {
		samples, err := sampling.Draw(l.ctx, sampler, start, sampling.BurnIn, 1)
		return samples, cmp.Or(l.stopped(title), err)
	})
}

func checkChains(sampler sampling.Sampler, data dataset.Splits, judge *Judge, cfg ChainConfig) error {
	switch {
	case sampler == nil:
		return errors.New("there is no sampler: give sampling.Gibbs, sampling.Jacobian or one of your own")
	case empty(data.Train):
		return errors.New("the data have no training images to start chains from: set Train")
	case judge != nil && judge.Classifier == nil:
		return errors.New("the judge has no classifier: get one from Lab.Judge, or pass a nil judge")
	case min(cfg.Chains, cfg.Steps, cfg.BurnIn, cfg.Keep) < 0:
		return fmt.Errorf("a setting is negative (Chains %d, Steps %d, BurnIn %d, Keep %d): use 0 for the default", cfg.Chains, cfg.Steps, cfg.BurnIn, cfg.Keep)
	case cfg.Steps > maxChainValues/data.Train.X.Cols:
		return fmt.Errorf("a chain of %d frames of %d values would take over 2 GB: use at most %d Steps, and more Chains", cfg.Steps, data.Train.X.Cols, maxChainValues/data.Train.X.Cols)
	case cfg.SkipParzen:
		return nil
	}
	return checkScoring(data)
}

// Diagnose returns an error that describes the first failure that the run shows, or nil: each chain is
// worth under two independent images or hardly moves, one class has over 90% of the frames,
// or under a quarter of the frames are clean. The last two need a judge.
func (r *ChainRun) Diagnose() error {
	switch size, chains := r.PixelMemory.EffectiveSize, r.Start.Rows; {
	case size < 2*float64(chains):
		return fmt.Errorf("the chains are stuck: all the frames of %d chains are worth %.0f independent images; train with persistent chains and more weight decay, or raise the sampler's noise", chains, size)
	case r.Variance > 0 && r.Variance < 0.02:
		return fmt.Errorf("the chains are frozen: their frames have %.1f%% of the data's variance; train with persistent chains, or raise the sampler's noise", 100*r.Variance)
	case len(r.Shares) > 0 && slices.Max(r.Shares) > 0.9:
		return fmt.Errorf("the chains have collapsed: one class has %.0f%% of the frames; train with persistent chains and more weight decay, or raise the sampler's noise", 100*slices.Max(r.Shares))
	case len(r.Shares) > 0 && r.Clean < 0.25:
		return fmt.Errorf("the chains have left the data: only %.0f%% of the frames are clean, so their classes mean little; train for longer, or lower the sampler's noise", 100*r.Clean)
	}
	return nil
}
