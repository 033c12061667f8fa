package rbm

import (
	"fmt"
	"math"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// The branches of a seed.
const (
	startDraws = iota
	trainDraws
	chainDraws
	errorDraws
)

// New returns an untrained model for the data x: weights of standard deviation 0.01 and zero biases.
func New(x *matrix.Matrix, cfg Config) (*RBM, error) {
	cfg, err := cfg.WithDefaults()
	if err != nil {
		return nil, err
	}
	if _, err := checkData(x, cfg.Units); err != nil {
		return nil, err
	}
	if cfg.Hidden*x.Cols > math.MaxInt32/4 {
		return nil, fmt.Errorf("%d×%d weights would take over 2 GB a copy: use fewer hidden units or smaller images", cfg.Hidden, x.Cols)
	}
	m := &RBM{W: matrix.New(cfg.Hidden, x.Cols), B: make([]float32, x.Cols), C: make([]float32, cfg.Hidden), Units: cfg.Units}
	kernel.Key(cfg.Seed).At(startDraws).Normal(m.W.Data)
	kernel.Scale(m.W.Data, 0.01)
	switch {
	case cfg.Units == Gaussian:
		m.Mean, m.Scale = scaling(x)
	case cfg.MeanBias:
		for i, p := range x.ColumnMeans() {
			p := min(max(float64(p), 0.001), 0.999) // a constant pixel would have an infinite logit
			m.B[i] = float32(math.Log(p / (1 - p)))
		}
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
