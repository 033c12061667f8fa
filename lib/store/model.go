package store

import (
	"github.com/zeebo/xxh3"

	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// Model is the content of a model file. docs/models.md describes the format.
type Model struct {
	Kind   string // rbm, dbn, dbm or cae
	Layers []Layer
	// With Gaussian visible units the lowest layer sees (x − Mean)/Scale. Otherwise both are nil.
	Mean, Scale []float32
	// Whitening stands in their place in a whitened model, whose lowest layer has a Gaussian unit for each axis.
	Whitening *whiten.Whitening
	Origin
}

// Inputs returns the number of values in an example.
func (m *Model) Inputs() int {
	if m.Whitening != nil {
		return len(m.Whitening.Mean)
	}
	return m.Layers[0].Weight.Cols
}

// Layer is one pair of visible and hidden units.
type Layer struct {
	Weight                  *matrix.Matrix // hidden × visible
	VisibleBias, HiddenBias []float32
	Curve                   []float32 // the learner's error after each epoch; may be nil
	Noise                   float64   // for a CAE, that of the chain which samples at this depth; 0 if not known
}

// Origin says how a model was made.
type Origin struct {
	Settings string // JSON
	Seed     uint64
	Data     string // the number of training examples and their name, in words
	DataHash string // SHA-256 of the training values, as float32 row by row
	HeldOut  HeldOut
	// Coding is that of the training data. Its Low and High are nil if those did not come from a file.
	dataset.Coding
}

// HeldOut says which rows of the training file a model did not learn from: see [dataset.Splits.HoldOut].
type HeldOut struct {
	Rows int    `json:"rows"`
	Of   string `json:"of"` // the [Hash] of all the file's training rows, before any binarising
}

// newOrigin describes a model trained on set. It panics on settings that JSON cannot hold, such as NaN.
func newOrigin(set *dataset.Set, settings any, seed uint64) Origin {
	text, err := json.Marshal(settings)
	if err != nil {
		panic(fmt.Sprintf("the settings %+v cannot be stored: %v", settings, err))
	}
	o := Origin{Settings: string(text), Seed: seed, Data: set.String(), DataHash: Hash(set.X)}
	if set.Coding != nil {
		o.Coding = *set.Coding
	}
	o.Guessed, o.Shape = set.Layout() != set.Shape, set.Shape
	return o
}

// dataHashes saves each level of a run from taking SHA-256 of the same data again.
var dataHashes sync.Map

// Hash returns the SHA-256 of some examples, as a model's DataHash has it.
func Hash(x *matrix.Matrix) string {
	quick := xxh3.Hash128(kernel.Bytes(x.Data))
	sum, known := dataHashes.Load(quick)
	if !known {
		sum = fmt.Sprintf("%x", sha256.Sum256(kernel.Bytes(x.Data)))
		dataHashes.Store(quick, sum)
	}
	return sum.(string)
}

// Then describes a model that was made as o says and then trained further on set, with settings that JSON
// writes as an object. The earlier training goes into them under From. If the set has no coding, the
// earlier one is kept only if the data are the same.
func (o Origin) Then(set *dataset.Set, settings any, seed uint64) Origin {
	next := newOrigin(set, settings, seed)
	switch {
	case set.Coding == nil && next.DataHash == o.DataHash:
		next.Coding, next.HeldOut, next.Data = o.Coding, o.HeldOut, cmp.Or(o.Data, next.Data)
	case set.Shape == dataset.Shape{} && o.Shape.Height*o.Shape.Width == set.X.Cols:
		next.Shape, next.Guessed = o.Shape, o.Guessed
	}
	var fields map[string]json.RawMessage
	if o.DataHash == "" || !json.Valid([]byte(o.Settings)) || json.Unmarshal([]byte(next.Settings), &fields) != nil || fields == nil {
		return next
	}
	fields["From"] = fmt.Appendf(nil, `{"Settings":%s,"DataHash":%q}`, o.Settings, o.DataHash)
	if text, err := json.Marshal(fields); err == nil {
		next.Settings = string(text)
	}
	return next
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
		if !(l.Noise >= 0 && l.Noise <= math.MaxFloat32) {
			return fmt.Errorf("layer %d has the noise %g, which is no standard deviation", i, l.Noise)
		}
	}
	return cmp.Or(m.checkWhitening(m.Layers[0].Weight.Cols), checkCoding(m.Coding, m.Inputs()), m.checkScaling(m.Inputs()))
}

func (m *Model) checkWhitening(visible int) error {
	switch w := m.Whitening; {
	case w == nil:
	case m.Mean != nil || m.Scale != nil:
		return errors.New("the model has both a whitening and an input scaling")
	case w.Axes == nil || w.Axes.Rows != visible || len(w.Scale) != visible || w.Axes.Cols != len(w.Mean) || len(w.Axes.Data) != visible*len(w.Mean):
		return fmt.Errorf("the whitening needs an axis and a scale for each of %d visible units, with each axis as long as its mean", visible)
	case !finite(w.Mean) || !finite(w.Axes.Data) || !finite(w.Scale) || slices.Min(w.Scale) <= 0 || !(w.Residual >= 0):
		return errors.New("the whitening holds NaN, infinity, or a scale that is not positive")
	}
	return nil
}

func (m *Model) checkScaling(n int) error {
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

// checkCoding says what is wrong with a coding for examples of n values, such as one from a damaged file.
func checkCoding(c dataset.Coding, n int) error {
	if h, w := c.Shape.Height, c.Shape.Width; (h != 0 || w != 0) && (h < 1 || n%h != 0 || n/h != w) {
		return fmt.Errorf("the shape %d×%d does not fit %d visible units", h, w, n)
	}
	if (c.Low != nil || c.High != nil || c.Kinds != nil) && (len(c.Low) != n || len(c.High) != n) {
		return fmt.Errorf("the data's range needs %d low and high values; it has %d and %d", n, len(c.Low), len(c.High))
	}
	if c.Columns != nil && len(c.Columns) != n || c.Kinds != nil && len(c.Kinds) != n {
		return fmt.Errorf("the data's %d columns have %d names and %d kinds", n, len(c.Columns), len(c.Kinds))
	}
	for j, low := range c.Low {
		if width := float64(c.High[j]) - float64(low); !(width >= 0) || math.IsInf(width, 0) {
			return fmt.Errorf("data_low and data_high give feature %d the range %g to %g", j+1, low, c.High[j])
		}
	}
	for j, kind := range c.Kinds {
		if kind != dataset.TwoLevel && kind != dataset.Whole && kind != dataset.Real {
			return fmt.Errorf("column %d is of the unknown kind %q", j+1, kind)
		}
	}
	if c.Binarized && !(c.Threshold >= 0 && c.Threshold < 255) {
		return fmt.Errorf("binarize is %g, which is no grey level from 0 to below 255", c.Threshold)
	}
	return nil
}
