package rbm

import (
	"fmt"
	"math"

	"gonum.org/v1/gonum/interp"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Ladder describes the replicas of parallel tempering.
type Ladder struct {
	// Betas are the inverse temperatures, falling from 1 (the model) towards 0 (independent units).
	// Nil means EvenBetas(10, 0).
	Betas []float64
	// Data, if not nil, holds examples whose means the independent visible units take.
	// That brings the two ends closer, so that fewer replicas span them.
	Data *matrix.Matrix
}

// EvenBetas returns n inverse temperatures in equal steps from 1 down to hottest. Fewer than two give only β = 1.
func EvenBetas(n int, hottest float64) []float64 {
	betas := []float64{1}
	for k := 1; k < n; k++ {
		betas = append(betas, hottest+(1-hottest)*float64(n-1-k)/float64(n-1))
	}
	return betas
}

// Respaced returns a ladder between the same ends on which all neighbours should swap equally often, given
// the [Tempering.SwapRates] measured on this one (Syed, Bouchard-Côté, Deligiannidis and Doucet 2022).
//
// The rejection rates, summed along the ladder, measure the barrier Λ that a replica has to climb. The new rungs
// divide it equally, and there are 2Λ + 1 of them, which gives the most round trips for the work.
// It panics unless there is a rate for each pair of Betas.
func (l Ladder) Respaced(rates []float64) Ladder {
	if len(rates) < 1 || len(rates) != len(l.Betas)-1 {
		panic(fmt.Sprintf("%d swap rates do not fit a ladder of %d βs: give one for each pair of neighbours", len(rates), len(l.Betas)))
	}
	climbed := make([]float64, len(l.Betas))
	for k, rate := range rates {
		if math.IsNaN(rate) {
			panic(fmt.Sprintf("no swap was offered to pair %d: run the chains for at least two steps", k))
		}
		climbed[k+1] = climbed[k] + max(1-rate, 1e-3)
	}
	var betaAt interp.PiecewiseLinear
	_ = betaAt.Fit(climbed, l.Betas) // it never returns an error
	barrier := climbed[len(rates)]
	gaps := int(math.Ceil(2 * barrier))
	respaced := Ladder{Betas: make([]float64, gaps+1), Data: l.Data}
	for k := range gaps {
		respaced.Betas[k] = betaAt.Predict(barrier * float64(k) / float64(gaps))
	}
	respaced.Betas[gaps] = l.Betas[len(rates)]
	return respaced
}
