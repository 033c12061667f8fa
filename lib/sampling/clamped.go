package sampling

import (
	"errors"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Clamped holds some pixels of each chain at their starting values, and samples the others given those.
// That fills in a hidden part of an image, replaces pixels that are known to be noisy, or, in a model of
// images joined to their labels, draws an image for a label.
//
// The chains of an RBM, a DBN and a DBM have the model's exact conditional distribution. A CAE has no such
// distribution: its chain puts the known pixels back after each step.
type Clamped struct {
	Sampler Sampler        // [Gibbs], [Jacobian], or one of your own whose chain has a Clamp method like theirs
	Known   *matrix.Matrix // 1 where a pixel is held and 0 where it is free: a row for each chain, or one for all
}

// Start starts one chain at each row of x.
func (s Clamped) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	if s.Sampler == nil || s.Known == nil {
		return nil, errors.New("sampling.Clamped needs a Sampler, and Known to say which pixels it holds")
	}
	chain, err := s.Sampler.Start(x, seed)
	if err != nil {
		return nil, err
	}
	if s.Known.Cols != x.Cols || s.Known.Rows != 1 && s.Known.Rows != x.Rows {
		return nil, fmt.Errorf("the mask Known is %d×%d, for %d chains of %d pixels: give it a row for each chain, or one for all", s.Known.Rows, s.Known.Cols, x.Rows, x.Cols)
	}
	clampable, ok := chain.(interface{ Clamp(known *matrix.Matrix) })
	if !ok {
		return nil, fmt.Errorf("the chains of %T cannot be clamped: use sampling.Gibbs or sampling.Jacobian", s.Sampler)
	}
	clampable.Clamp(s.Known)
	return chain, nil
}

// States gives the states of a sampler's visible units in place of their means. Means make cleaner pictures,
// but only states follow the model's distribution: thresholding the means does not give them.
type States struct {
	Sampler Sampler // [Gibbs] or [Tempered], perhaps [Clamped]; or one of your own whose chain has an X method like theirs
}

// Start starts one chain at each row of x.
func (s States) Start(x *matrix.Matrix, seed uint64) (Chain, error) {
	if s.Sampler == nil {
		return nil, errors.New("sampling.States needs a Sampler")
	}
	chain, err := s.Sampler.Start(x, seed)
	if err != nil {
		return nil, err
	}
	units, ok := chain.(interface{ X() *matrix.Matrix })
	if !ok {
		return nil, errors.New("this chain draws no states apart from its frames, as an RBM's or a DBN's does: use its frames as they are")
	}
	return ChainFunc(func() *matrix.Matrix {
		chain.Next()
		return units.X()
	}), nil
}
