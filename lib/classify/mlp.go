package classify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/descent"
	"github.com/boltzlab/boltzlab/lib/internal/backprop"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// MLP is a multi-layer perceptron: layers of sigmoids, h ← σ(W h + b), under
// a softmax over the classes.
type MLP struct {
	W []*matrix.Matrix // outputs × inputs for each layer, the softmax's last
	B [][]float32
	// The first layer sees (x − Mean) / Scale. A stack that starts with a
	// Gaussian RBM brings its own; otherwise they only centre the input.
	Mean, Scale []float32
	// Whitening, if not nil, comes first: x is then the principal components, and Scale the whitening's own.
	Whitening *whiten.Whitening
	Loss      []float32 // mean cross-entropy over each epoch's batches, noise and dropout included
}

// Probabilities returns each row's probability of each class.
func (m *MLP) Probabilities(x *matrix.Matrix) *matrix.Matrix {
	p := m.forward(x, len(m.W))
	for i := range p.Rows {
		backprop.Softmax(p.Row(i))
	}
	return p
}

// Encode returns the last hidden layer: the features that the classes are told apart by.
func (m *MLP) Encode(x *matrix.Matrix) *matrix.Matrix { return m.forward(x, len(m.W)-1) }

// forward passes x through so many layers. The last of all has no sigmoid.
func (m *MLP) forward(x *matrix.Matrix, layers int) *matrix.Matrix {
	if m.Whitening != nil {
		x = m.Whitening.Project(x)
	}
	if want := m.W[0].Cols; x.Cols != want {
		panic(fmt.Sprintf("classify: rows of %d values for a network with %d inputs", x.Cols, want))
	}
	return inChunks(x, func(h *matrix.Matrix) *matrix.Matrix {
		if m.Mean != nil {
			h = h.Minus(matrix.Row(m.Mean)).Over(matrix.Row(m.Scale))
		}
		for l, w := range m.W[:layers] {
			h = matrix.MulT(h, w)
			if h.Add(1, matrix.Row(m.B[l])); l < len(m.W)-1 {
				h = h.Sigmoid()
			}
		}
		return h
	})
}

// Predict returns each row's most probable class.
func (m *MLP) Predict(x *matrix.Matrix) []int { return best(m.Probabilities(x)) }

// Stack is a model whose layers can start an MLP. A CAE or a DBN is one.
type Stack interface {
	Stored() *store.Model
}

// MLPConfig holds the settings of [NewMLPTrainer].
type MLPConfig struct {
	// Hidden gives the layers' sizes for a start from random weights; nil
	// means one layer of 500. A stack brings its own, so leave it nil then.
	Hidden     []int
	Epochs     int     // passes over the labelled rows; 0 means 10
	Batch      int     // rows a step; 0 means 100
	Rate       float64 // Adam's rate, up to 1, falling to zero over the second half; 0 means 0.003
	Dropout    float64 // chance that a hidden unit is silenced for one example, below 1
	InputNoise float64 // deviation of Gaussian noise added to the pixels, on their scale of 0 to 1
	Smoothing  float64 // share of each target's probability that is spread over all classes, below 1
	Seed       uint64
	// Whiten whitens the inputs of a start from random weights. A stack brings its own whitening, or none.
	Whiten whiten.Config `json:",omitzero"`
	// Tangent is β in tangent propagation, which adds β‖p(x + u) − p(x)‖² to the loss, for the probabilities p and
	// a fresh tangent u of length 3 in each step. It needs a stack that gives tangents, as a CAE does.
	Tangent float64 `json:",omitzero"`
}

func (c MLPConfig) resolve() (MLPConfig, error) {
	c.Epochs, c.Batch, c.Rate = cmp.Or(c.Epochs, 10), cmp.Or(c.Batch, 100), cmp.Or(c.Rate, 0.003)
	switch {
	case len(c.Hidden) > 0 && slices.Min(c.Hidden) < 1:
		return c, fmt.Errorf("classify: Hidden is %v: every layer needs at least one unit", c.Hidden)
	case c.Epochs < 0:
		return c, fmt.Errorf("classify: Epochs is %d: give a positive number", c.Epochs)
	case c.Batch < 0:
		return c, fmt.Errorf("classify: Batch is %d: give a positive number of rows", c.Batch)
	case !(c.Rate > 0 && c.Rate <= 1):
		return c, fmt.Errorf("classify: Rate is %g: Adam needs a rate above 0 and at most 1, such as 0.003", c.Rate)
	case !(c.Dropout >= 0 && c.Dropout < 1):
		return c, fmt.Errorf("classify: Dropout is %g: give a probability from 0 to below 1, such as 0.2", c.Dropout)
	case !(c.Smoothing >= 0 && c.Smoothing < 1):
		return c, fmt.Errorf("classify: Smoothing is %g: give a share from 0 to below 1, such as 0.1", c.Smoothing)
	case !finite(c.Tangent):
		return c, fmt.Errorf("classify: Tangent is %g: give a weight of 0 or more, such as 3", c.Tangent)
	case !finite(c.InputNoise):
		return c, fmt.Errorf("classify: InputNoise is %g: give a standard deviation of 0 or more, such as 0.3", c.InputNoise)
	}
	return c, c.Whiten.Check()
}

// addRandomLayer puts a layer of random weights on top.
func (m *MLP) addRandomLayer(outputs, inputs int, key kernel.Key) {
	m.W = append(m.W, descent.Glorot(outputs, inputs, uint64(key.At(len(m.W)))))
	m.B = append(m.B, make([]float32, outputs))
}

// newMLP builds the untrained network, copying its hidden layers from start
// if there is one.
func newMLP(e examples, start Stack, cfg MLPConfig, key kernel.Key) (_ *MLP, err error) {
	m, width, hidden := &MLP{}, e.x.Cols, cfg.Hidden
	switch {
	case start != nil && hidden != nil:
		return nil, fmt.Errorf("classify: Hidden is %v, but the stack fixes the layers: leave Hidden out", hidden)
	case start != nil && cfg.Whiten.Components > 0:
		return nil, errors.New("classify: the stack fixes what its first layer sees: leave Whiten out")
	case start != nil:
		stored := start.Stored()
		if len(stored.Layers) == 0 {
			return nil, errors.New("classify: the stack has no layers to fine-tune: choose depth 1 or more")
		}
		if want := stored.Inputs(); want != width {
			return nil, fmt.Errorf("classify: the data have %d columns and the stack %d inputs: fine-tune on data like those it was trained on", width, want)
		}
		m.Mean, m.Scale, m.Whitening = slices.Clone(stored.Mean), slices.Clone(stored.Scale), stored.Whitening
		for _, l := range stored.Layers {
			m.W, m.B, width = append(m.W, l.Weight.Clone()), append(m.B, slices.Clone(l.HiddenBias)), l.Weight.Rows
		}
	case hidden == nil:
		hidden = []int{500}
	}
	if cfg.Whiten.Components > 0 {
		if m.Whitening, err = whiten.Fit(e.x, cfg.Whiten); err != nil {
			return nil, err
		}
		width = m.Whitening.Axes.Rows
	}
	if m.Whitening != nil {
		m.Mean, m.Scale = make([]float32, m.Whitening.Axes.Rows), m.Whitening.Scale
	}
	for _, size := range hidden {
		m.addRandomLayer(size, width, key)
		width = size
	}
	m.addRandomLayer(e.classes, width, key)
	if m.Mean == nil {
		// Where all inputs are positive, Adam moves all of a unit's weights
		// the same way and saturates it. Centred inputs do not.
		m.Mean, m.Scale = e.mean(), slices.Repeat([]float32{1}, e.x.Cols)
		for j := 0; start != nil && j < len(m.B[0]); j++ {
			m.B[0][j] += kernel.Dot(m.W[0].Row(j), m.Mean) // so that the stack's codes stay as they were
		}
	}
	return m, nil
}
