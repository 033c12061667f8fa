package measure

import (
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Labels holds the class of every frame of some chains: Of[c][t] is the class
// of chain c at step t, from 0 to Classes-1.
type Labels struct {
	Of      [][]int
	Classes int
}

// MeanVisited returns the mean number of classes in a window, or NaN if there are no labels or the window does not fit.
func (l Labels) MeanVisited(window int) (mean float64) {
	histogram, err := l.Visited(window)
	for n, share := range histogram {
		mean += float64(n) * share
	}
	return lo.Ternary(err == nil, mean, math.NaN())
}

// Visited counts the different classes in every run of window consecutive frames of every chain.
// Element n of the result is the share of windows that hold exactly n classes.
func (l Labels) Visited(window int) ([]float64, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	histogram, windows := make([]float64, l.Classes+1), 0.0
	for _, chain := range l.Of {
		if window < 1 || window > len(chain) {
			return nil, fmt.Errorf("a window of %d steps does not fit a chain of %d: shorten the window or run longer", window, len(chain))
		}
		inside, distinct := make([]int, l.Classes), 0
		for t, class := range chain {
			if inside[class]++; inside[class] == 1 {
				distinct++
			}
			if t < window-1 {
				continue
			}
			histogram[distinct]++
			windows++
			oldest := chain[t-window+1]
			if inside[oldest]--; inside[oldest] == 0 {
				distinct--
			}
		}
	}
	for n := range histogram {
		histogram[n] /= windows
	}
	return histogram, nil
}

// shares returns each class's share of the frames, over all chains.
func (l Labels) shares() ([]float64, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	shares, frames := make([]float64, l.Classes), 0.0
	for _, chain := range l.Of {
		for _, class := range chain {
			shares[class]++
			frames++
		}
	}
	for k := range shares {
		shares[k] /= frames
	}
	return shares, nil
}

// TopShare returns the share of a chain's frames that its own commonest class has, in the mean over the chains.
// A frozen chain gets 1. The shares of all chains together would look even if each stayed where it started.
// It is NaN if there are no labels.
func (l Labels) TopShare() float64 {
	return stat.Mean(lo.Map(l.Of, func(chain []int, _ int) float64 {
		return float64(lo.Max(lo.Values(lo.CountValues(chain)))) / float64(len(chain))
	}), nil)
}

// Changes counts the steps, over all chains, at which the class changes.
func (l Labels) Changes() (changes int) {
	for _, chain := range l.Of {
		changes += max(len(slices.Compact(slices.Clone(chain)))-1, 0)
	}
	return changes
}

// only returns the labels with each frame that is not clean counted as the last clean one before it, or at the start
// as the first. A chain then visits a class only by showing a good example of it: scribble is no visit.
// It panics unless clean has a flag for every frame.
func (l Labels) only(clean [][]bool) Labels {
	if !slices.EqualFunc(l.Of, clean, func(chain []int, flags []bool) bool { return len(chain) == len(flags) }) {
		panic("measure: the labels and the flags of clean frames differ in size: give a flag for every frame of every chain")
	}
	kept := Labels{Of: make([][]int, len(l.Of)), Classes: l.Classes}
	for c, chain := range l.Of {
		last := max(slices.Index(clean[c], true), 0)
		for t := range chain {
			if clean[c][t] {
				last = t
			}
			kept.Of[c] = append(kept.Of[c], chain[last])
		}
	}
	return kept
}

// Transitions returns the matrix whose element (i, j) is the share of the steps
// from class i that lead to class j. The row of a class with no step from it is zero.
func (l Labels) Transitions() (*matrix.Matrix, error) {
	if err := l.check(); err != nil {
		return nil, err
	}
	counts, from := make([]int, l.Classes*l.Classes), make([]int, l.Classes)
	for _, chain := range l.Of {
		for t := 1; t < len(chain); t++ {
			counts[chain[t-1]*l.Classes+chain[t]]++
			from[chain[t-1]]++
		}
	}
	m := matrix.New(l.Classes, l.Classes)
	for i, n := range counts {
		m.Data[i] = float32(n) / float32(max(1, from[i/l.Classes]))
	}
	return m, nil
}

// Autocorrelation measures how long the chains remember their class. It is the
// function Autocorrelation applied to one indicator, 0 or 1, for each class.
func (l Labels) Autocorrelation() (Memory, error) {
	if err := l.check(); err != nil {
		return Memory{}, err
	}
	series := make([]*matrix.Matrix, len(l.Of))
	for c, chain := range l.Of {
		series[c] = matrix.New(len(chain), l.Classes)
		for t, class := range chain {
			series[c].Set(t, class, 1)
		}
	}
	return Autocorrelation(series)
}

func (l Labels) check() error {
	if len(l.Of) == 0 {
		return fmt.Errorf("there are %d labelled chains: label the frames with a classifier first", len(l.Of))
	}
	for c, chain := range l.Of {
		if len(chain) == 0 {
			return fmt.Errorf("chain %d has no frames: run it for at least one step", c)
		}
		for t, class := range chain {
			if class < 0 || class >= l.Classes {
				return fmt.Errorf("frame %d of chain %d has class %d: with Classes = %d, labels run from 0 to %d", t, c, class, l.Classes, l.Classes-1)
			}
		}
	}
	return nil
}
