package store

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"sync"

	"github.com/samber/lo"
	"github.com/zeebo/xxh3"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/mapped"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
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
	// Units, for a table with columns of several kinds, says which visible units are of which. A Whitening is then
	// of the Gaussian ones alone.
	Units    visible.Layer
	Baseline *Baseline // nil unless the model is of a table
	Origin
}

// A Baseline is the plain model of a table: visible units that no hidden unit acts on. See rbm.Baseline.
type Baseline struct {
	Bias      []float32         `json:"bias"`
	Mean      []float32         `json:"mean,omitzero"`
	Scale     []float32         `json:"scale,omitzero"`
	Whitening *whiten.Whitening `json:"whitening,omitzero"`
	Blur      []float32         `json:"blur,omitzero"` // for each real column, the deviation of the noise that its values get in training
}

// Binary reports whether all the visible units of a Boltzmann machine are binary.
func (m *Model) Binary() bool { return m.Mean == nil && m.Whitening == nil && m.Units == nil }

// VisibleUnits returns the kind of each visible unit of a Boltzmann machine.
func (m *Model) VisibleUnits() visible.Layer {
	if m.Units != nil {
		return m.Units
	}
	return visible.Of(lo.Ternary(m.Binary(), visible.Binary, visible.Gaussian), m.Layers[0].Weight.Cols)
}

// Inputs returns the number of values in an example.
func (m *Model) Inputs() int {
	if m.Whitening != nil && m.Units == nil {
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
	return string(mapped.Fact(x.Data, "SHA-256", func() []byte {
		quick := xxh3.Hash128(kernel.Bytes(x.Data))
		sum, known := dataHashes.Load(quick)
		if !known {
			sum = fmt.Appendf(nil, "%x", sha256.Sum256(kernel.Bytes(x.Data)))
			dataHashes.Store(quick, sum)
		}
		return sum.([]byte)
	}))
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
