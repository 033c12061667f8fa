package cae

import (
	"context"
	"errors"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Noise returns the standard deviation of ε that was found for the stack's chain, or 0 if none was.
// Each depth has its own, which its top layer keeps.
func (m *CAE) Noise() float64 {
	if m.Depth() == 0 {
		return 0
	}
	return m.Layers[m.Depth()-1].Noise
}

// FindNoise returns the noise at which a chain covers the examples x best: the mean squared distance from an
// example to the chain's nearest frame is least. With too little noise a chain stays near one example, and with
// too much it leaves them all. The best value differs a hundredfold between data sets and depths.
//
// It tries the powers of two from ⅛ to 1024, and then half and quarter powers around the best. A few hundred
// examples are enough. The best noise does not always give good samples, so look at them.
func (m *CAE) FindNoise(ctx context.Context, x *matrix.Matrix) (float64, error) {
	if x == nil || x.Rows < 2 {
		return 0, errors.New("cae: the noise is chosen so that the chains cover some examples: give at least two")
	}
	best, least := 0.0, math.Inf(1)
	try := func(noises ...float64) error {
		for _, noise := range noises {
			distance, err := m.distanceToChains(ctx, x, noise)
			if err != nil {
				return err
			}
			if best == 0 || distance < least {
				best, least = noise, distance
			}
		}
		return nil
	}
	err := try(0.125, 0.25, 0.5, 1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024)
	for _, factor := range []float64{math.Sqrt2, math.Sqrt(math.Sqrt2)} {
		if err == nil {
			err = try(best/factor, best*factor)
		}
	}
	return best, err
}

// distanceToChains returns the squared distance from each row of x to its nearest frame, summed over a few short chains.
func (m *CAE) distanceToChains(ctx context.Context, x *matrix.Matrix, noise float64) (sum float64, err error) {
	const chains, burnIn, steps = 6, 30, 150
	starts := make([]int, chains)
	for c := range starts {
		starts[c] = c * x.Rows / chains
	}
	chain, err := m.Walk(x.Take(starts), noise, 1)
	if err != nil {
		return 0, err
	}
	frames := matrix.New(chains*steps, x.Cols)
	for t := -burnIn; t < steps; t++ {
		if err := ctx.Err(); err != nil {
			return 0, err
		}
		next := chain.Next()
		for c := range chains {
			copy(frames.Row(c*steps+max(t, 0)), next.Row(c))
		}
	}
	distances := make([]float64, x.Rows)
	for c := range chains {
		pairwise.Closeness(x, frames.Slice(c*steps, (c+1)*steps), func(i int, s []float32) {
			closest, _ := pairwise.Max(s)
			distances[i] += pairwise.SquaredNorm(x.Row(i)) - 2*float64(closest)
		})
	}
	for _, d := range distances {
		sum += d
	}
	return sum, nil
}
