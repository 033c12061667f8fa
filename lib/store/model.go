package store

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Model is the content of a model file. docs/models.md describes the format.
type Model struct {
	Kind   string // rbm, dbn or cae
	Layers []Layer
	// With Gaussian visible units the lowest layer sees (x − Mean)/Scale. Otherwise both are nil.
	Mean, Scale []float32
	Origin
}

// Layer is one pair of visible and hidden units.
type Layer struct {
	Weight                  *matrix.Matrix // hidden × visible
	VisibleBias, HiddenBias []float32
	Curve                   []float32 // the learner's error after each epoch; may be nil
}

// Origin says how a model was made.
type Origin struct {
	Settings  string // JSON
	Seed      uint64
	DataHash  string // SHA-256 of the training values, as float32 row by row
	Shape     dataset.Shape
	Binarized bool    // whether the data was binarised before training,
	Threshold float64 // and at which grey level
	// The values in the data's file that were read as 0 and 1, for each feature; nil if not known.
	Low, High []float32
}

// NewOrigin describes a model trained on set. It panics on settings that JSON cannot hold, such as NaN.
func NewOrigin(set *dataset.Set, settings any, seed uint64) Origin {
	text, err := json.Marshal(settings)
	if err != nil {
		panic(fmt.Sprintf("the settings %+v cannot be stored: %v", settings, err))
	}
	return Origin{Settings: string(text), Seed: seed, DataHash: fmt.Sprintf("%x", sha256.Sum256(kernel.Bytes(set.X.Data))), Shape: set.Shape}
}

// check makes sure that the parts fit together, before a file is written and after one is read.
func (m *Model) check() error {
	if m.Kind == "" || len(m.Layers) == 0 {
		return errors.New("the model has no kind or no layers")
	}
	for i, l := range m.Layers {
		w := l.Weight
		if w == nil || w.Rows < 1 || w.Cols < 1 || len(w.Data) != w.Rows*w.Cols {
			return fmt.Errorf("layer %d has no weights", i)
		}
		if len(l.VisibleBias) != w.Cols || len(l.HiddenBias) != w.Rows {
			return fmt.Errorf("layer %d has %d×%d weights but %d hidden and %d visible biases", i, w.Rows, w.Cols, len(l.HiddenBias), len(l.VisibleBias))
		}
		if i > 0 && w.Cols != m.Layers[i-1].Weight.Rows {
			return fmt.Errorf("layer %d takes %d inputs, but the layer below gives %d", i, w.Cols, m.Layers[i-1].Weight.Rows)
		}
		if !finite(w.Data) || !finite(l.VisibleBias) || !finite(l.HiddenBias) {
			return fmt.Errorf("layer %d holds NaN or infinity", i)
		}
	}
	return m.checkInput(m.Layers[0].Weight.Cols)
}

func (m *Model) checkInput(n int) error {
	if h, w := m.Shape.Height, m.Shape.Width; (h != 0 || w != 0) && (h < 1 || n%h != 0 || n/h != w) {
		return fmt.Errorf("the shape %d×%d does not fit %d visible units", h, w, n)
	}
	if (m.Low != nil || m.High != nil) && (len(m.Low) != n || len(m.High) != n) {
		return fmt.Errorf("the data's range needs %d low and high values; it has %d and %d", n, len(m.Low), len(m.High))
	}
	if m.Mean == nil && m.Scale == nil {
		return nil
	}
	if len(m.Mean) != n || len(m.Scale) != n || !finite(m.Mean) || !finite(m.Scale) || slices.Min(m.Scale) <= 0 {
		return fmt.Errorf("the input scaling needs %d means and %d positive scales; it has %d and %d values", n, n, len(m.Mean), len(m.Scale))
	}
	return nil
}

func finite(x []float32) bool {
	return !slices.ContainsFunc(x, func(v float32) bool { return !(math.Abs(float64(v)) <= math.MaxFloat32) })
}
