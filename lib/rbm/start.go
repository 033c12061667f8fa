package rbm

import (
	"cmp"
	"errors"
	"math"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
	"github.com/boltzlab/boltzlab/lib/whiten"
)

// The branches of a seed.
const (
	startDraws = iota
	trainDraws
	chainDraws
	errorDraws
	gapDraws
)

// leastMean is the lowest probability that a bias is started at.
const leastMean = 0.001

// New returns an untrained model for the data x: weights of standard deviation 0.01 and, unless cfg says otherwise, zero biases.
func New(x *matrix.Matrix, cfg Config) (*RBM, error) {
	cfg, err := cfg.WithDefaults()
	if err != nil {
		return nil, err
	}
	if cfg.Units == Mixed {
		return nil, errors.New("a bare matrix does not say which column is of which kind: for Mixed units use Lab.RBM with a set from load.Open, or NewMixed")
	}
	if err := checkData(x, cfg.Units.layer(nil, lo.FromPtr(x).Cols)); err != nil {
		return nil, err
	}
	if err := cfg.fits(x); err != nil {
		return nil, err
	}
	m, n := &RBM{Units: cfg.Units}, x.Cols
	if cfg.Whiten.Components > 0 {
		if m.Whitening, err = whiten.Fit(x, cfg.Whiten); err != nil {
			return nil, err
		}
		n = m.Whitening.Axes.Rows
	}
	m.B = make([]float32, n)
	m.addHidden(cfg, 0.01)
	switch {
	case m.Whitening != nil:
	case cfg.Units == Gaussian:
		m.Mean, m.Scale = scaling(x)
	case cfg.MeanBias:
		m.B = m.Layer().Biases(x.KnownMeans(), leastMean)
	}
	return m, nil
}

// addHidden gives the model hidden units that hardly affect it, with random weights of the given standard deviation.
func (m *RBM) addHidden(cfg Config, deviation float64) {
	m.W, m.C = matrix.New(cfg.Hidden, len(m.B)), matrix.Fill(1, cfg.Hidden, float32(cfg.HiddenBias)).Data
	kernel.Key(cfg.Seed).At(startDraws).Normal(m.W.Data)
	kernel.Scale(m.W.Data, float32(deviation))
}

// NewMixed returns an untrained model of a table whose columns have the given units. It is the table's baseline,
// with hidden units added. If all the columns are two-level, its Units are Binary.
func NewMixed(x *matrix.Matrix, layer visible.Layer, cfg Config) (*RBM, error) {
	cfg, err := cfg.WithDefaults()
	if err != nil {
		return nil, err
	}
	m, err := Baseline(x, layer)
	if err = cmp.Or(err, cfg.fits(x)); err != nil {
		return nil, err
	}
	m.addHidden(cfg, min(0.05, 1/math.Sqrt(float64(x.Cols)))) // weights of 0.01 take thousands of updates to grow apart
	// Whitened columns have no correlation left for a small weight to grow on, so theirs start large.
	if reals := layer.Real(); reals != nil {
		start := matrix.NewRandom(cfg.Seed, startDraws).Normal(cfg.Hidden, len(reals))
		m.W.SetColumns(reals, start.Scaled(float32(6/math.Sqrt(float64(len(reals)*cfg.Hidden)))))
	}
	return m, nil
}

// scaling returns each column's mean and standard deviation. No deviation is put below a quarter of
// the typical one: a pixel that is hardly ever lit would otherwise become a huge input when it is.
func scaling(x *matrix.Matrix) (mean, scale []float32) {
	mean, scale = x.KnownMeans(), make([]float32, x.Cols)
	variance, known, typical := make([]float64, x.Cols), make([]float64, x.Cols), 0.0
	for r := range x.Rows {
		for i, v := range x.Row(r) {
			if d := float64(v - mean[i]); !math.IsNaN(d) {
				variance[i] += d * d
				known[i]++
			}
		}
	}
	for i := range variance {
		variance[i] /= max(known[i], 1)
		typical += variance[i] / float64(x.Cols)
	}
	for i, v := range variance {
		scale[i] = float32(math.Sqrt(max(v, typical/16, 1e-30)))
	}
	return mean, scale
}
