package dbn

import (
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/rbm"
)

// ChainConfig holds the arguments of [DBN.Gibbs].
//
// Deprecated: Pass them to [DBN.Gibbs], or use sampling.Gibbs.
type ChainConfig struct {
	Steps int
	Seed  uint64
}

// NewChain calls Gibbs.
//
// Deprecated: Use [DBN.Gibbs].
func (m *DBN) NewChain(start *matrix.Matrix, cfg ChainConfig) (*Chain, error) {
	return m.Gibbs(start, cfg.Steps, cfg.Seed)
}

// NewTemperedChain calls Tempered.
//
// Deprecated: Use [DBN.Tempered].
func (m *DBN) NewTemperedChain(start *matrix.Matrix, ladder rbm.Ladder, cfg ChainConfig) (*TemperedChain, error) {
	return m.Tempered(start, ladder, cfg.Steps, cfg.Seed)
}
