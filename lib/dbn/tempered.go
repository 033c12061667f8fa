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

// NewTemperedChain is NewChain with parallel tempering. The ladder's Data are pixels at any depth.
func (m *DBN) NewTemperedChain(start *matrix.Matrix, ladder rbm.Ladder, cfg ChainConfig) (*TemperedChain, error) {
	chain, err := m.NewChain(start, cfg)
	if err != nil {
		return nil, err
	}
	below := m.Head(m.Depth() - 1)
	if ladder.Data != nil {
		if err := m.checkStart(ladder.Data); err != nil {
			return nil, fmt.Errorf("the ladder's Data: %w", err)
		}
		ladder.Data = below.Encode(ladder.Data)
	}
	top, err := m.Layers[m.Depth()-1].NewTempering(below.Encode(start), ladder, cfg.Seed)
	if err != nil {
		return nil, err
	}
	chain.top = top
	return &TemperedChain{chain, top}, nil
}
