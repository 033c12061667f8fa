package rbm

import (
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pieces"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// The branches of a seed.
const (
	startDraws = iota
	trainDraws
	chainDraws
	errorDraws
)

// New returns an untrained model for the data x: weights of standard deviation 0.01 and, unless cfg says otherwise, zero biases.
func New(x *matrix.Matrix, cfg Config) (*RBM, error) {
	cfg, err := cfg.WithDefaults()
	if err != nil {
		return nil, err
	}
	if err := checkData(x, cfg.Units); err != nil {
		return nil, err
	}
	if err := cfg.fits(x); err != nil {
		return nil, err
	}
	m, visible := &RBM{Units: cfg.Units}, x.Cols
	if cfg.Whiten.Components > 0 {
		if m.Whitening, err = whiten.Fit(x, cfg.Whiten); err != nil {
			return nil, err
		}
		visible = m.Whitening.Axes.Rows
	}
	m.W, m.B, m.C = matrix.New(cfg.Hidden, visible), make([]float32, visible), matrix.Fill(1, cfg.Hidden, float32(cfg.HiddenBias)).Data
	kernel.Key(cfg.Seed).At(startDraws).Normal(m.W.Data)
	kernel.Scale(m.W.Data, 0.01)
	switch {
	case m.Whitening != nil:
	case cfg.Units == Gaussian:
		m.Mean, m.Scale = scaling(x)
	case cfg.MeanBias:
		m.B = pieces.Logits(x.ColumnMeans())
	}
	return m, nil
}

// scaling returns each column's mean and standard deviation. No deviation is put below a quarter of
// the typical one: a pixel that is hardly ever lit would otherwise become a huge input when it is.
func scaling(x *matrix.Matrix) (mean, scale []float32) {
	mean, scale = x.ColumnMeans(), make([]float32, x.Cols)
	variance, typical := make([]float64, x.Cols), 0.0
	for r := range x.Rows {
		for i, v := range x.Row(r) {
			d := float64(v - mean[i])
			variance[i] += d * d
		}
	}
	for i := range variance {
		variance[i] /= float64(x.Rows)
		typical += variance[i] / float64(x.Cols)
	}
	for i, v := range variance {
		scale[i] = float32(math.Sqrt(max(v, typical/16, 1e-30)))
	}
	return mean, scale
}
