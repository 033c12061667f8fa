package dbn

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// A TemperedChain is a [Chain] with parallel tempering in the top RBM. A step costs
// one Gibbs step for each replica; only the replica at β = 1 is sampled down.
type TemperedChain struct {
	*Chain
	Top *rbm.Tempering // for its swap rates
}

// Tempered is [DBN.Gibbs] with parallel tempering. The ladder's Data are pixels at any depth.
func (m *DBN) Tempered(start *matrix.Matrix, ladder rbm.Ladder, steps int, seed uint64) (*TemperedChain, error) {
	chain, err := m.Gibbs(start, steps, seed)
	if err != nil {
		return nil, err
	}
	if ladder.Data != nil {
		if err := m.checkStart(ladder.Data); err != nil {
			return nil, fmt.Errorf("the ladder's Data: %w", err)
		}
		ladder.Data = chain.below.Encode(ladder.Data)
	}
	top, err := m.Layers[m.Depth()-1].NewTempering(chain.below.Encode(start), ladder, seed)
	if err != nil {
		return nil, err
	}
	chain.top = top
	return &TemperedChain{chain, top}, nil
}

// SwapRates is [rbm.Tempering.SwapRates].
func (c *TemperedChain) SwapRates() []float64 { return c.Top.SwapRates() }

// Arrivals is [rbm.Tempering.Arrivals].
func (c *TemperedChain) Arrivals() int { return c.Top.Arrivals() }
