package sampling

import (
	"github.com/boltzlab/boltzlab/lib/dbm"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Gibbs samples in the top RBM of a deep belief network: see [dbn.Chain].
// Model.Head(depth) samples lower down.
type Gibbs struct {
	Model *dbn.DBN
	Steps int // Gibbs steps between two frames; 0 means 1
}

// Start starts one chain at each row of x.
func (s Gibbs) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Gibbs(x, s.Steps, seed)
}

// Joint is Gibbs sampling in all layers of a deep Boltzmann machine: see [dbm.Chain].
type Joint struct {
	Model *dbm.DBM
	Steps int // Gibbs steps between two frames; 0 means 1
}

// Start starts one chain at each row of x.
func (s Joint) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Gibbs(x, s.Steps, seed)
}
