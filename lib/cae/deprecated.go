package cae

import "github.com/boltzlab/boltzlab/lib/matrix"

// ChainConfig holds the arguments of [CAE.Walk].
//
// Deprecated: Pass them to [CAE.Walk], or use sampling.Jacobian.
type ChainConfig struct {
	Noise float64
	Seed  uint64
}

// NewChain calls Walk.
//
// Deprecated: Use [CAE.Walk].
func (m *CAE) NewChain(start *matrix.Matrix, cfg ChainConfig) (*Chain, error) {
	return m.Walk(start, cfg.Noise, cfg.Seed)
}
