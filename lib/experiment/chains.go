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
	// SkipParzen leaves out the log-likelihoods, which take most of the time.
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

	// The rest needs a judge; without one it is zero.
	Labels      measure.Labels // the model-labelled class of every frame
	ClassMemory measure.Memory // the autocorrelation of those labels
	Shares      []float64      // each class's share of all frames
	Clean       float64        // the share of clean frames, from up to 500 spread over each chain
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
func (r *ChainRun) Visited(window int) float64 {
	histogram, err := r.Labels.Visited(window)
	if err != nil {
		return math.NaN()
	}
	return histogram.Mean()
}

// TopShare returns the commonest class's share of all frames, or NaN if there was no judge.
func (r *ChainRun) TopShare() float64 {
	if len(r.Shares) == 0 {
		return math.NaN()
	}
	return slices.Max(r.Shares)
}

// Chains runs a sampler's chains as a batch and measures them. The chains start at
// images of data.Train, and each is scored as by [Lab.Parzen]. The judge may be nil.
//
// A sampler of your own works too, but is run afresh at every call.
func (l *Lab) Chains(sampler sampling.Sampler, data dataset.Splits, judge *Judge, cfg ChainConfig) (*ChainRun, error) {
	return only(l.CompareChains([]sampling.Sampler{sampler}, data, judge, cfg))
}

// CompareChains is [Lab.Chains] for several samplers, side by side and from the same starting images.
func (l *Lab) CompareChains(samplers []sampling.Sampler, data dataset.Splits, judge *Judge, cfg ChainConfig) ([]*ChainRun, error) {
	cfg.Chains, cfg.Steps, cfg.Keep = cmp.Or(cfg.Chains, 10), cmp.Or(cfg.Steps, 10000), cmp.Or(cfg.Keep, 100)
	if err := checkChains(samplers, data, judge, cfg); err != nil {
		return nil, err
	}
	shared := []any{data.Train.X, judge, cfg}
	if !cfg.SkipParzen {
		shared = append(shared, data.Valid.Head(tuningImages).X, data.Test.X)
	}
	setting := store.NewKey(shared) // hashed once for all the samplers
	title := fmt.Sprintf("%d chains of %d steps", cfg.Chains, cfg.Steps)
	runs, room := make([]*ChainRun, len(samplers)), make(chan struct{}, maxChainJobs)
	err := l.Each(title, len(samplers), func(lab *Lab, i int) (err error) {
		runs[i], err = cached(lab, title, []any{samplers[i], setting}, func(store.Key) (*ChainRun, error) {
			room <- struct{}{}
			defer func() { <-room }()
			job := chainJob{lab: lab, title: title, sampler: samplers[i], data: data, judge: judge, cfg: cfg}
			return job.run()
		})
		return err
	})
	if err != nil {
		return nil, err
	}
	for _, run := range runs {
		l.warnAtEdge(run.Scores)
	}
	return runs, nil
}

func checkChains(samplers []sampling.Sampler, data dataset.Splits, judge *Judge, cfg ChainConfig) error {
	switch {
	case slices.Contains(samplers, nil):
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

// Diagnose returns an error that describes the first of three failures that the run
// shows, or nil: each chain is worth under two independent images, one class has over
// 90% of the frames, or under a quarter of the frames are clean. The last two need a judge.
func (r *ChainRun) Diagnose() error {
	switch size, chains := r.PixelMemory.EffectiveSize, r.Start.Rows; {
	case size < 2*float64(chains):
		return fmt.Errorf("the chains are stuck: all the frames of %d chains are worth %.0f independent images; train with persistent chains and more weight decay, or raise the sampler's noise", chains, size)
	case r.TopShare() > 0.9:
		return fmt.Errorf("the chains have collapsed: one class has %.0f%% of the frames; train with persistent chains and more weight decay, or raise the sampler's noise", 100*r.TopShare())
	case len(r.Shares) > 0 && r.Clean < 0.25:
		return fmt.Errorf("the chains have left the data: only %.0f%% of the frames are clean, so their classes mean little; train for longer, or lower the sampler's noise", 100*r.Clean)
	}
	return nil
}
