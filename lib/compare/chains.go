package compare

import (
	"fmt"
	"slices"
	"strings"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/figure"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
)

type run = *measure.ChainRun

// Chains are the measured runs of some samplers. Its methods are the measures of [measure.ChainRun], as
// columns. Every class is model-labelled.
type Chains struct {
	Groups[*measure.ChainRun]
	Shape dataset.Shape
}

// Only returns the runs with these names.
func (c Chains) Only(names ...string) Chains { return Chains{c.Groups.Only(names...), c.Shape} }

// And returns these runs followed by the others.
func (c Chains) And(others Chains) Chains { return Chains{c.Groups.And(others.Groups), c.Shape} }

// Classes is the mean number of classes in a window of so many frames.
func (c Chains) Classes(window int) Column {
	return c.Of(fmt.Sprintf("Classes in %d frames", window), func(r run) float64 { return r.Visited(window) })
}

// CleanClasses is Classes with only clean frames counted as visits.
func (c Chains) CleanClasses(window int) Column {
	return c.Of(fmt.Sprintf("Clean classes in %d frames", window), func(r run) float64 { return r.CleanLabels.MeanVisited(window) })
}

// Clean is the percentage of clean frames.
func (c Chains) Clean() Column {
	return c.Of("Clean frames, %", func(r run) float64 { return 100 * r.Clean })
}

// TopShare is the percentage of a chain's frames that its own commonest class has.
func (c Chains) TopShare() Column {
	return c.Of("A chain's commonest class, %", func(r run) float64 { return 100 * r.Labels.TopShare() })
}

// Time is the autocorrelation time of the class.
func (c Chains) Time() Column {
	return c.Of("τ, frames", func(r run) float64 { return r.ClassMemory.Time })
}

// RHat is the R̂ of the class. Above 1.1 the chains have not forgotten their starts.
func (c Chains) RHat() Column {
	return c.Of("R̂", func(r run) float64 { return r.ClassMemory.RHat })
}

// Yield is the number of effective samples of the class for a billion multiply-adds: see [sampling.Work].
func (c Chains) Yield() Column {
	return c.Of("Effective samples in 10⁹ multiply-adds", func(r run) float64 { return 1e9 * r.ClassMemory.EffectiveSize / r.Work })
}

// Changes is the number of changes from one clean class to another for a billion multiply-adds.
func (c Chains) Changes() Column {
	return c.Of("Changes of clean class in 10⁹ multiply-adds", func(r run) float64 { return 1e9 * float64(r.CleanLabels.Changes()) / r.Work })
}

// RoundTrips counts the states that tempering brought from its far end.
func (c Chains) RoundTrips() Column {
	return c.Of("Round trips", func(r run) float64 { return float64(r.RoundTrips) })
}

// Variance is that of a chain's frames, as a percentage of the data's.
func (c Chains) Variance() Column {
	return c.Of("Variance, % of the data's", func(r run) float64 { return 100 * r.Variance })
}

// Parzen is the mean Parzen log-likelihood of a chain.
func (c Chains) Parzen() Column {
	return c.Of("Parzen log-likelihood, nats", func(r run) float64 { return stat.Mean(r.Scores.LogLikelihoods(), nil) })
}

// Precision is the percentage of frames that are like real examples.
func (c Chains) Precision() Column {
	return c.Of("Precision, %", func(r run) float64 { return 100 * r.Precision })
}

// Recall is the percentage of real examples that a chain's frames cover.
func (c Chains) Recall() Column {
	return c.Of("Recall, %", func(r run) float64 { return 100 * r.Recall })
}

// F1 is the harmonic mean of Precision and Recall, which is high only if both are.
func (c Chains) F1() Column {
	return c.Precision().combine(c.Recall(), func(p, r float64) float64 { return 2 * p * r / max(p+r, 1e-9) }).As("F₁, %")
}

// Measure is the mean over the chains of one of your own measures: see [measure.ChainConfig].
func (c Chains) Measure(name string) Column {
	return c.Of(name, func(r run) float64 {
		if r.Measures[name] == nil {
			panic(fmt.Sprintf("the chains were not measured for %q: add it to the Measures of their settings", name))
		}
		return Mean(r.Measures[name])
	})
}

// Faster tests the claim that sampler a has a higher Yield than each of the others. A chain that is too short
// for its autocorrelation time makes its sampler look faster than it is. So if a sampler has such chains,
// only a result against it counts, and any other is inconclusive.
func (c Chains) Faster(a string, others ...string) Test {
	yield, tests := c.Yield(), make([]Test, len(others))
	for i, b := range others {
		tests[i] = yield.Times(1, a, b)
		loser := map[Verdict]string{Holds: b, DoesNotHold: a}[tests[i].Verdict]
		for _, name := range []string{a, b} {
			if name != loser && slices.ContainsFunc(c.Get(name), func(r run) bool { return r.ClassMemory.TooShort }) {
				tests[i] = yield.about(Inconclusive.Because("%s But the chains of %s are under 50 autocorrelation times long.", tests[i].Evidence, name))
				break
			}
		}
	}
	return tests[0].And(tests[1:]...)
}

// Steps draws the first n frames of each group's first chain, or as many as were kept.
func (c Chains) Steps(n int) figure.Strips {
	strips := c.Strips(c.Shape, func(r run) *matrix.Matrix { return r.Frames[0].Slice(0, min(n, r.Frames[0].Rows)) })
	strips.Title = "Consecutive frames"
	return strips
}

// Overview draws n frames, up to 20, from the whole length of so many chains of each group's first repeat.
func (c Chains) Overview(chains, n int) figure.Strips {
	strips := figure.Strips{Title: "From start to end", Shape: c.Shape, Notes: c.conditions().caption()}
	for _, group := range c.Groups {
		all := group.Repeats[0].Overview
		for _, frames := range all[:min(chains, len(all))] {
			strips.Add(group.Name, frames.Every(max(1, frames.Rows/n)))
		}
	}
	return strips
}

// Film plays the first n frames of each group's first chain.
func (c Chains) Film(n int) figure.Animation {
	return figure.Animation{Chains: c.Steps(n).Rows, Shape: c.Shape, Note: strings.Join(c.conditions().caption(), " ")}
}

// Histogram draws how many classes the windows of so many frames hold, in the mean over the repeats.
func (c Chains) Histogram(window int) figure.Bars {
	plot := c.Curves("classes visited", "share of windows", nil, func(r run) []float64 {
		return lo.Must(r.Labels.Visited(window))[1:]
	})
	bars := figure.Bars{Title: fmt.Sprintf("In %d frames", window), X: plot.X, Y: plot.Y}
	for _, series := range plot.Series {
		series.Err = nil // they would hide bars this narrow
		bars.Add(series)
	}
	return bars
}

// Transitions draws where each group's chains go in one frame.
func (c Chains) Transitions(classes []string) figure.Panels {
	panels := figure.Panels{Note: strings.Join(c.conditions().caption(), " ")}
	for _, group := range c.Groups {
		pooled := measure.Labels{Classes: len(classes)}
		for _, r := range group.Repeats {
			pooled.Of = append(pooled.Of, r.Labels.Of...)
		}
		panels.Add(figure.Heat{
			Title: group.Name, Values: lo.Must(pooled.Transitions()), Format: "%.2f", Max: 1, Label: "share of steps",
			X: figure.Axis{Label: "to class", Names: classes}, Y: figure.Axis{Label: "from class", Names: classes},
		})
	}
	return panels
}
