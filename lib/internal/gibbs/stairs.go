package gibbs

import (
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Stairs take states down through the directed layers of a DBN: a draw at each, and the mean at the last.
type Stairs struct {
	steps  []stair
	top    *kernel.Batch
	bottom Model
	units  *Units // the bottom's
	pixels *matrix.Matrix
}

// A stair takes one layer's hidden units to its visible units.
type stair struct {
	weights *kernel.Weights
	unit    kernel.Unit
	visible *kernel.Batch
}

// NewStairs prepares the layers, lowest first, for n states at a time.
func NewStairs(layers []Model, n int) *Stairs {
	s := &Stairs{top: kernel.NewBatch(n, layers[len(layers)-1].W.Rows), bottom: layers[0], units: NewUnits(layers[0].Units), pixels: matrix.New(n, layers[0].W.Cols)}
	for i, layer := range slices.Backward(layers) {
		s.steps = append(s.steps, stair{
			weights: kernel.PackFixed(kernel.Of(*layer.W)),
			unit:    kernel.Unit{Bias: kernel.NewBias(layer.B), Sigmoid: i > 0 || s.units.binary, Draw: i > 0},
			visible: kernel.NewBatch(n, layer.W.Cols),
		})
	}
	return s
}

// Down returns the pixels for states of the highest hidden units. The next call overwrites them.
func (s *Stairs) Down(states *matrix.Matrix, key kernel.Key) *matrix.Matrix {
	h := s.top
	h.Set(kernel.Of(*states))
	for i, step := range s.steps {
		step.unit.Key = key.At(i)
		step.weights.Forward(step.visible, h, step.unit)
		h = step.visible
	}
	if !s.units.binary {
		s.units.Means(h)
	}
	kernel.Copy(kernel.Of(*s.pixels), h.Mat)
	return s.bottom.ToData(s.pixels)
}
