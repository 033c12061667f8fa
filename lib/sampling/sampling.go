// Package sampling makes images from a model: by running Markov chains, by
// interpolating between examples, and by adding noise around them.
//
// Everything here works through small interfaces, so a model of your own
// needs only an Encode and a Decode method, or a Next method. Matrices hold one
// image, or one chain, a row.
package sampling

import (
	"context"
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Representation is a model seen at one depth. Encode maps pixels to
// features and Decode maps features back to pixels. Neither changes its argument.
type Representation interface {
	Encode(x *matrix.Matrix) *matrix.Matrix
	Decode(h *matrix.Matrix) *matrix.Matrix
}

// Pixels is the representation at depth 0: the image itself.
type Pixels struct{}

// Encode returns a copy of x.
func (Pixels) Encode(x *matrix.Matrix) *matrix.Matrix { return x.Clone() }

// Decode returns a copy of h. It does not clip to [0, 1].
func (Pixels) Decode(h *matrix.Matrix) *matrix.Matrix { return h.Clone() }

// A Chain is a batch of independent Markov chains. Next advances each by one
// step and returns their states as pixels, one chain a row. The next call may
// overwrite the result.
type Chain interface {
	Next() *matrix.Matrix
}

// ChainFunc makes a Chain of a function.
type ChainFunc func() *matrix.Matrix

// Next calls f.
func (f ChainFunc) Next() *matrix.Matrix { return f() }

// A Sampler starts one chain at each row of x. Equal arguments give equal
// chains. A Chain is used up as it runs; a Sampler is its recipe, which an
// experiment can repeat and cache.
type Sampler interface {
	Start(x *matrix.Matrix, seed uint64) (Chain, error)
}

// SamplerFunc makes a Sampler of a function.
type SamplerFunc func(x *matrix.Matrix, seed uint64) (Chain, error)

// Start calls f.
func (f SamplerFunc) Start(x *matrix.Matrix, seed uint64) (Chain, error) { return f(x, seed) }

// Run advances the chains by the given number of steps. It returns a matrix for
// each chain, whose row t is that chain's state after t+1 steps. It panics if
// Next changes the shape of its result.
func Run(chain Chain, steps int) []*matrix.Matrix {
	var frames []*matrix.Matrix
	for t := range steps {
		x := chain.Next()
		if t == 0 {
			for range x.Rows {
				frames = append(frames, matrix.New(steps, x.Cols))
			}
		}
		if x.Rows != len(frames) || (x.Rows > 0 && x.Cols != frames[0].Cols) {
			panic(fmt.Sprintf("sampling: Next returned %d×%d at step %d; it must keep the shape of its first result", x.Rows, x.Cols, t+1))
		}
		for c, f := range frames {
			copy(f.Row(t), x.Row(c))
		}
	}
	return frames
}

// BurnIn is the number of steps after which a chain of a small model has usually forgotten its start.
const BurnIn = 1000

// Draw returns samples of a model, each from a chain of its own: the state after so many steps from each row of x.
// Consecutive frames of one chain are no such samples, since they resemble each other and may never leave one mode.
func Draw(ctx context.Context, s Sampler, x *matrix.Matrix, steps int, seed uint64) (*matrix.Matrix, error) {
	chain, err := s.Start(x, seed)
	last := x
	for t := 0; t < steps && err == nil; t++ {
		last, err = chain.Next(), ctx.Err()
	}
	if err != nil {
		return nil, err
	}
	if units, ok := chain.(interface{ X() *matrix.Matrix }); ok {
		last = units.X()
	}
	return last.Clone(), nil
}
