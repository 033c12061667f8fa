package measure

import (
	"fmt"
	"math"
	"slices"

	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// ChainConfig holds the settings of [RunChains].
type ChainConfig struct {
	Chains int    // independent chains, each started at a random training image; 0 means 10
	Steps  int    // frames of each chain; 0 means 10,000
	BurnIn int    // steps thrown away before the first frame
	Keep   int    // consecutive frames of each chain that are kept, for pictures; 0 means 100
	Seed   uint64 // chooses the starting images and the chains' draws
	// SkipParzen leaves out the log-likelihoods, which take most of the time, and precision and recall.
	SkipParzen bool
	// Measures are your own, by name. Each is given all the frames of one chain, one a row, and must not keep them.
	Measures map[string]func(frames *matrix.Matrix) float64
}

// A ChainRun is what was measured on some chains. It holds few of their frames.
type ChainRun struct {
	About store.About

	Start    *matrix.Matrix   // the starting images, one chain a row
	Frames   []*matrix.Matrix // for each chain, its first Keep frames
	Overview []*matrix.Matrix // for each chain, up to 20 frames spread evenly over the whole run

	// Scores has a Parzen score for each chain on its own. Pooling short chains
	// would score the training images that they started from.
	Scores ParzenScores
	// PixelMemory is the autocorrelation of 16 random projections of the pixels.
	PixelMemory Memory

	// Variance is that of a chain's frames, as a share of the training images' own, in the mean over the chains.
	Variance float64

	// Measures holds each chain's value, for each of the measures that the settings gave.
	Measures map[string][]float64

	// Work is the number of multiply-adds that sampling took, without the burn-in: see [sampling.Work].
	Work float64
	// For tempering, the share of swaps accepted between neighbours, and the states that came from the far end.
	SwapRates  []float64
	RoundTrips int

	// The rest needs a judge; without one it is zero.
	Labels      Labels    // the model-labelled class of every frame
	ClassMemory Memory    // the autocorrelation of those labels
	Shares      []float64 // each class's share of all frames
	Clean       float64   // the share of clean frames; that of real examples is about 0.9: see [CleanTest]
	// CleanLabels count only clean frames as visits: any other counts as the last clean one.
	CleanLabels Labels
	CleanMemory Memory
	// Precision and Recall compare up to 1,000 frames of a chain with as many validation images, in the judge's
	// features, in the mean over the chains, as Kynkäänniemi and others (2019) do. The judge needs an Encode method.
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
func (r *ChainRun) Visited(window int) float64 { return r.Labels.MeanVisited(window) }

// A Judge labels the frames of chains. Its labels are a model's, not a
// person's: report its error with them.
type Judge struct {
	// Classifier gives each row's probability of each class. It may be your own.
	Classifier interface {
		Probabilities(x *matrix.Matrix) *matrix.Matrix
	}
	// Error is the percentage of held-out real images that it labels wrongly.
	Error float64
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
