package compare

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/cae"
	"github.com/boltzlab/boltzlab/lib/classify"
	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/dbn"
	"github.com/boltzlab/boltzlab/lib/internal/pieces"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/measure"
	"github.com/boltzlab/boltzlab/lib/rbm"
	"github.com/boltzlab/boltzlab/lib/sampling"
)

// A Model is a CAE or a DBN at one depth, so that an experiment can treat the two alike. Set one of the two.
type Model struct {
	CAE   *cae.CAE
	DBN   *dbn.DBN
	Noise float64 // of a CAE's usual chain; 0 means the model's own
}

// A Stack gives features, decodes them, and can start an MLP.
type Stack interface {
	sampling.Representation
	classify.Stack
	Depth() int
}

// Stack returns the model itself.
func (m Model) Stack() Stack {
	if m.CAE != nil {
		return m.CAE
	}
	return m.DBN
}

// Head returns the model's lowest layers.
func (m Model) Head(depth int) Model {
	if m.CAE != nil {
		return Model{CAE: m.CAE.Head(depth)}
	}
	return Model{DBN: m.DBN.Head(depth)}
}

// Layers returns the model at each depth, for a classifier that is to see them all.
func (m Model) Layers() (layers []classify.Encoder) {
	for depth := 1; depth <= m.Stack().Depth(); depth++ {
		layers = append(layers, m.Head(depth).Stack())
	}
	return layers
}

// Sampler returns the model's usual chain.
func (m Model) Sampler() sampling.Sampler {
	if m.CAE != nil {
		return sampling.Jacobian{Model: m.CAE, Noise: m.Noise}
	}
	return sampling.Gibbs{Model: m.DBN}
}

// Heated returns a chain that moves faster and strays further, for a heat above 1. A CAE's noise is multiplied by
// the heat. A DBN's top RBM keeps the share 1/heat of its energy, and takes the rest from independent units that are
// on as often as they are for the examples. Without those, a little heat blanks the pixels of a single layer.
func (m Model) Heated(heat float64, examples *matrix.Matrix) sampling.Sampler {
	switch {
	case !(heat > 0):
		panic(fmt.Sprintf("a chain's heat is %g: give a number above 0, such as 1 for the usual chain", heat))
	case heat == 1:
		return m.Sampler()
	case m.CAE != nil:
		return sampling.Jacobian{Model: m.CAE, Noise: heat * cmp.Or(m.Noise, m.CAE.Noise())}
	}
	layers, β := slices.Clone(m.DBN.Layers), float32(1/heat)
	top := *layers[len(layers)-1]
	if top.Units != rbm.Binary {
		panic("only an RBM with binary units can be heated, and this one's are Gaussian: put a second layer on it")
	}
	blend := func(bias []float32, states *matrix.Matrix) []float32 {
		return matrix.Row(bias).Scaled(β).Plus(matrix.Row(pieces.Logits(states.ColumnMeans())).Scaled(1 - β)).Data
	}
	v := m.DBN.Head(len(layers) - 1).Encode(examples)
	top.W, top.B, top.C = top.W.Scaled(β), blend(top.B, v), blend(top.C, top.Hidden(v))
	layers[len(layers)-1] = &top
	return sampling.Gibbs{Model: dbn.New(layers...)}
}

// Rewired returns a control: in every layer the weights are dealt out to other inputs. It has the model's sizes
// and the same numbers, and has learnt nothing.
func (m Model) Rewired(seed uint64) Model {
	shuffled := func(w *matrix.Matrix, layer int) *matrix.Matrix {
		return w.Columns(dataset.Permutation(w.Cols, 10*seed+uint64(layer)))
	}
	if m.CAE != nil {
		out := &cae.CAE{}
		for i, layer := range m.CAE.Layers {
			out.Layers = append(out.Layers, new(*layer))
			out.Layers[i].W = shuffled(layer.W, i)
		}
		return Model{CAE: out}
	}
	out := &dbn.DBN{}
	for i, layer := range m.DBN.Layers {
		out.Layers = append(out.Layers, new(*layer))
		out.Layers[i].W = shuffled(layer.W, i)
	}
	return Model{DBN: out}
}

// Samplers returns the usual chain of each model.
func Samplers(models Groups[Model]) Groups[sampling.Sampler] {
	return convert(models, Model.Sampler)
}

// Spaces returns the pixels, followed by each model as a representation.
func Spaces(models Groups[Model]) (spaces Groups[sampling.Representation]) {
	spaces.Repeat("pixels", len(models[0].Repeats), sampling.Pixels{})
	return spaces.And(convert(models, func(m Model) sampling.Representation { return m.Stack() }))
}

// Disentangled returns the three scores of [measure.FactorScore], each as a mean over the factors.
func Disentangled(results Groups[*measure.Disentangling]) (information, specialisation, purity Column) {
	mean := func(name string, read func(measure.FactorScore) float64) Column {
		return results.Of(name, func(d *measure.Disentangling) (mean float64) {
			for _, factor := range d.Factors {
				mean += read(factor) / float64(len(d.Factors))
			}
			return mean
		})
	}
	return mean("Information", func(f measure.FactorScore) float64 { return f.Information }),
		mean("Specialisation", func(f measure.FactorScore) float64 { return f.Specialisation }),
		mean("Purity", func(f measure.FactorScore) float64 { return f.Purity })
}
