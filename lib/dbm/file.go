package dbm

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
)

// Stored returns the machine as a file holds it, sharing its memory. Its energy is the sum of the two layers'
// energies as RBMs, so the second layer's visible bias is zero.
func (m *DBM) Stored() *store.Model {
	return &store.Model{Kind: "dbm", Origin: m.Origin, Layers: []store.Layer{
		{Weight: m.W1, VisibleBias: m.B, HiddenBias: m.C1},
		{Weight: m.W2, VisibleBias: make([]float32, len(m.C1)), HiddenBias: m.C2},
	}}
}

// FromStored is the reverse of Stored.
func FromStored(s *store.Model) (*DBM, error) {
	if s.Kind != "dbm" || len(s.Layers) != 2 || s.Mean != nil || s.Whitening != nil {
		return nil, fmt.Errorf("it holds a %s of %d layers, not a DBM of two over binary units: load it with the package of that name", s.Kind, len(s.Layers))
	}
	first, second := s.Layers[0], s.Layers[1]
	c1 := matrix.Row(first.HiddenBias).Plus(matrix.Row(second.VisibleBias)).Data
	return &DBM{first.Weight, second.Weight, first.VisibleBias, c1, second.HiddenBias, s.Origin}, nil
}

// Save writes the machine to a safetensors file.
func (m *DBM) Save(path string) error { return store.SaveModel(path, m.Stored()) }

// Load reads a file that Save or `boltzlab train dbm` wrote.
func Load(path string) (*DBM, error) { return store.LoadAs(path, FromStored) }
