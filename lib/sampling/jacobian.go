package sampling

import (
	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Jacobian samples from a contractive auto-encoder, with noise at its top layer:
// see [cae.Chain]. Model.Head(depth) samples lower down.
type Jacobian struct {
	Model *cae.CAE
	Noise float64 // 0 means the model's own, which was found on its training data
}

// Start starts one chain at each row of x.
func (s Jacobian) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	return s.Model.Walk(x, s.Noise, seed)
}
