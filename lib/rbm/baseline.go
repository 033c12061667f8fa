package rbm

import (
	"github.com/boltzlab/boltzlab/lib/internal/gaussian"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/store"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// Baseline fits the plain model of a table, which any other has to beat. Its two-level and categorical columns are
// independent, and its real columns are one Gaussian, with their correlations if there are at most 256 of them.
//
// It is an RBM whose weights are zero, so it is scored, sampled and filled from as any other.
func Baseline(x *matrix.Matrix, layer visible.Layer) (*RBM, error) {
	if err := checkData(x, layer); err != nil {
		return nil, err
	}
	// Half an example is added to each level, so that one which these rows lack is not impossible.
	means, known := x.KnownMeans(), x.Known().ColumnSums()
	for _, g := range layer {
		levels := float32(2)
		if g.Kind == visible.Softmax {
			levels = float32(g.To - g.From)
		}
		for i := g.From; i < g.To; i++ {
			means[i] = (means[i]*known[i] + 0.5) / (known[i] + levels/2)
		}
	}
	b := &store.Baseline{Bias: layer.Biases(means, 0)}
	if reals := layer.Real(); reals != nil {
		g := gaussian.Fit(x.Columns(reals))
		matrix.Row(b.Bias).SetColumns(reals, matrix.New(1, len(reals)))
		if b.Blur, b.Whitening = g.Blur, g.Whitening; b.Whitening == nil {
			b.Mean, b.Scale = make([]float32, x.Cols), matrix.Fill(1, x.Cols, 1).Data
			matrix.Row(b.Mean).SetColumns(reals, matrix.Row(g.Mean))
			matrix.Row(b.Scale).SetColumns(reals, matrix.Row(g.Scale))
		}
	}
	return plain(b, layer), nil
}

// Plain returns the [Baseline] of the table that the model was trained on, or nil if it keeps none.
func (m *RBM) Plain() *RBM {
	if m.Baseline == nil {
		return nil
	}
	p := plain(m.Baseline, m.Units.layer(m.Groups, m.Inputs()))
	p.Origin.Coding, p.Origin.Data = m.Origin.Coding, m.Origin.Data
	return p
}

func plain(b *store.Baseline, layer visible.Layer) *RBM {
	m := &RBM{W: matrix.New(1, len(b.Bias)), B: b.Bias, C: []float32{0}, Mean: b.Mean, Scale: b.Scale, Whitening: b.Whitening, Baseline: b}
	if !layer.All(visible.Binary) {
		m.Units, m.Groups = Mixed, layer
	}
	return m
}
