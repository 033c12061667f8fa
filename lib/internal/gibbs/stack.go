package gibbs

import (
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A Stack is the engine of stacked tempering: see dbn.DBN.Stacked.
type Stack struct {
	levels []*level // lowest first
	key    kernel.Key

	Rounds   int
	Swapped  []int // between each level and the next
	Arrivals int

	means, visible   *matrix.Matrix
	uniform, scratch []float32
}

// A level is one RBM with its chains. Between rounds, h holds the input of its hidden units.
type level struct {
	layer
	x2, h2  *kernel.Batch // the units' inputs, if a swap were made
	fromTop []bool        // whether each chain's state has been at the top since it was last at the bottom
}

// NewStack starts each layer's chains at the rows of its matrix in start, which are standardised.
func NewStack(layers []Model, start []*matrix.Matrix, key kernel.Key) *Stack {
	n, pixels := start[0].Rows, layers[0].W.Cols
	s := &Stack{key: key, Swapped: make([]int, len(layers)-1), means: matrix.New(n, pixels), visible: matrix.New(n, pixels), uniform: make([]float32, n)}
	for l, m := range layers {
		w := m.W
		f := &level{newLayer(m, n, kernel.Pack), kernel.NewBatch(n, w.Cols), kernel.NewBatch(n, w.Rows), make([]bool, n)}
		f.Set(start[l])
		f.up.Forward(f.h, f.x, kernel.Unit{Bias: f.c})
		s.levels, s.scratch = append(s.levels, f), make([]float32, max(len(s.scratch), w.Rows, w.Cols))
	}
	return s
}

// Next makes a Gibbs step on every level. It goes from the top down, and offers each swap between the two halves
// of the lower level's step, so that a state can come all the way down in one round.
func (s *Stack) Next() *matrix.Matrix {
	key, top := s.key.At(s.Rounds), len(s.levels)-1
	s.Rounds++
	for l := top; l >= 0; l-- {
		f, key := s.levels[l], key.At(l)
		sigmoid(f.h)
		f.h.Draw(key.At(0))
		f.down.Forward(f.x, f.h, kernel.Unit{Bias: f.b})
		if l < top {
			s.Swapped[l] += s.swap(f, s.levels[l+1], key.At(1))
		}
		f.units.Means(f.x)
		if l == 0 {
			kernel.Copy(kernel.Of(*s.means), f.x.Mat)
		}
		f.units.Draw(f.x, key.At(2))
	}
	bottom := s.levels[0]
	bottom.up.Forward(bottom.h, bottom.x, kernel.Unit{Bias: bottom.c})
	for r, arrived := range bottom.fromTop {
		if arrived {
			s.Arrivals++
		}
		s.levels[top].fromTop[r], bottom.fromTop[r] = true, false
	}
	return bottom.model.ToData(s.means)
}

// swap offers to trade the lower level's hidden state h for the upper level's visible state v. Each state is next
// used only through the input that it gives to the units opposite, so it is those inputs that are traded.
func (s *Stack) swap(lower, upper *level, key kernel.Key) (accepted int) {
	h, v := lower.h, upper.x
	lower.down.Forward(lower.x2, v, kernel.Unit{Bias: lower.b})
	upper.up.Forward(upper.h, v, kernel.Unit{Bias: upper.c})
	upper.up.Forward(upper.h2, h, kernel.Unit{Bias: upper.c})
	h.State(h.Mat)
	v.State(v.Mat)
	key.Uniform(s.uniform)
	for r, u := range s.uniform {
		gain := s.logP(v.Row(r), lower.c, lower.x2.Row(r), lower.units.LogSum) + s.logP(h.Row(r), upper.b, upper.h2.Row(r), SumSoftplus) -
			s.logP(h.Row(r), lower.c, lower.x.Row(r), lower.units.LogSum) - s.logP(v.Row(r), upper.b, upper.h.Row(r), SumSoftplus)
		if float64(u) < math.Exp(gain) {
			accepted++
			copy(lower.x.Row(r), lower.x2.Row(r))
			copy(upper.h.Row(r), upper.h2.Row(r))
			lower.fromTop[r], upper.fromTop[r] = upper.fromTop[r], lower.fromTop[r]
		}
	}
	return accepted
}

// logP returns minus the free energy of one layer's state, given its biases and its input to the layer opposite.
func (s *Stack) logP(state, bias, input []float32, logSum func([]float32) float64) float64 {
	return float64(kernel.Dot(state, bias)) + logSum(s.scratch[:copy(s.scratch, input)])
}

func sigmoid(b *kernel.Batch) {
	for r := range b.Rows {
		kernel.Sigmoid(b.Row(r))
	}
}

// X returns the states of the lowest visible units.
func (s *Stack) X() *matrix.Matrix {
	s.levels[0].x.State(kernel.Of(*s.visible))
	return s.levels[0].model.ToData(s.visible)
}
