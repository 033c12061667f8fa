package measure

import (
	"errors"
	"fmt"
	"math"
	"math/bits"

	"gonum.org/v1/gonum/dsp/fourier"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Memory says how slowly some chains forget where they were.
type Memory struct {
	// Rho[k] is the correlation between states k steps apart.
	Rho []float64
	// Time is the integrated autocorrelation time τ = 1 + 2 Σ_k ρ(k), in steps:
	// 1 for independent draws, and the chain's length for chains that never move.
	Time float64
	// EffectiveSize is the number of frames, over all chains, divided by Time.
	EffectiveSize float64
	// TooShort is true if a chain is under 50 times as long as Time, which
	// is then rough and probably too small.
	TooShort bool
	// RHat is the split R̂ of Gelman and Rubin: how much wider all chains spread than half a chain does.
	// It is 1 for chains that have forgotten their starts. Above 1.1 they have not, and a frozen one gives +Inf.
	RHat float64
}

// Autocorrelation measures the memory of chains of equal length. Row t of
// chains[c] holds some statistics of chain c at step t; their autocovariances
// are added, so each counts in proportion to its variance.
//
// Deviations are taken from the mean of all the chains together. A chain's own
// mean would hide the worst case, where each chain jitters in a mode of its own.
// The sum for τ stops at the first pair ρ(2m) + ρ(2m+1) that is not positive
// (Geyer's initial positive sequence), and τ is never put below 1.
func Autocorrelation(chains []*matrix.Matrix) (Memory, error) {
	if len(chains) == 0 {
		return Memory{}, errors.New("there are no chains to measure: give at least one")
	}
	for c, chain := range chains {
		if err := checkComparable("first chain's states", chains[0], fmt.Sprintf("states of chain %d", c), chain); err != nil {
			return Memory{}, err
		}
		if chain.Rows != chains[0].Rows {
			return Memory{}, fmt.Errorf("chain %d has %d steps and chain 0 has %d: cut them to one length", c, chain.Rows, chains[0].Rows)
		}
	}
	steps := chains[0].Rows
	rho := autocovariance(chains)
	if variance := rho[0]; variance > 0 {
		floats.Scale(1/variance, rho)
	} else { // nothing ever moved: the limit of chains stuck in different places
		for k := range rho {
			rho[k] = 1 - float64(k)/float64(steps)
		}
	}
	time := -1.0
	for k := 0; k+1 < steps && rho[k]+rho[k+1] > 0; k += 2 {
		time += 2 * (rho[k] + rho[k+1])
	}
	time = max(time, 1)
	return Memory{Rho: rho, Time: time, EffectiveSize: float64(len(chains)*steps) / time, TooShort: float64(steps) < 50*time, RHat: rHat(chains)}, nil
}

// rHat returns √((n − 1)/n + B/W) for half chains of n steps, where W is the mean variance within a half
// and B the variance of the halves' means, each summed over the columns.
func rHat(chains []*matrix.Matrix) float64 {
	n := chains[0].Rows / 2
	var within, between float64
	series, means := make([]float64, n), make([]float64, 2*len(chains))
	for j := range chains[0].Cols {
		for half := range means {
			for t := range series {
				series[t] = float64(chains[half/2].At(half%2*n+t, j))
			}
			mean, variance := stat.MeanVariance(series, nil)
			means[half], within = mean, within+variance/float64(len(means))
		}
		between += stat.Variance(means, nil)
	}
	if !(within > 0) {
		return math.Inf(1)
	}
	return math.Sqrt(float64(n-1)/float64(n) + between/within)
}

// autocovariance returns, up to a factor, Σ (x_t − μ)·(x_{t+k} − μ) for each lag
// k. It is the inverse Fourier transform of the power spectrum.
func autocovariance(chains []*matrix.Matrix) []float64 {
	steps := chains[0].Rows
	size := 1 << bits.Len(uint(2*steps-1)) // padding keeps the end from wrapping round to the start
	fft, series := fourier.NewFFT(size), make([]float64, size)
	spectrum, power := make([]complex128, size/2+1), make([]complex128, size/2+1)
	for j := range chains[0].Cols {
		var sum float64
		for _, chain := range chains {
			for t := range steps {
				sum += float64(chain.At(t, j))
			}
		}
		mean := sum / float64(len(chains)*steps)
		for _, chain := range chains {
			for t := range steps {
				series[t] = float64(chain.At(t, j)) - mean
			}
			for f, z := range fft.Coefficients(spectrum, series) {
				power[f] += complex(real(z)*real(z)+imag(z)*imag(z), 0)
			}
		}
	}
	return fft.Sequence(nil, power)[:steps]
}
