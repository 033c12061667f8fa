package store

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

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
	return cmp.Or(m.checkUnits(), m.checkWhitening(), checkCoding(m.Coding, m.Inputs()), m.checkScaling(m.Inputs()), m.checkBaseline())
}

func (m *Model) checkUnits() error {
	end := 0
	for _, g := range m.Units {
		if g.From != end || g.To <= g.From || g.To > m.Layers[0].Weight.Cols || g.Kind != visible.Binary && g.Kind != visible.Softmax && g.Kind != visible.Gaussian {
			return fmt.Errorf("visible_units has a group of the kind %q from %d to %d, after one that ends at %d", g.Kind, g.From, g.To, end)
		}
		end = g.To
	}
	if n := m.Layers[0].Weight.Cols; m.Units != nil && (end != n || m.Units.Real() != nil && m.Mean == nil && m.Whitening == nil) {
		return fmt.Errorf("visible_units must list all %d units, and Gaussian ones need a scaling", n)
	}
	return nil
}

// checkBaseline checks it as the model that it is.
func (m *Model) checkBaseline() error {
	b := m.Baseline
	if b == nil {
		return nil
	}
	plain := &Model{Kind: m.Kind, Layers: []Layer{{Weight: matrix.New(1, m.Inputs()), VisibleBias: b.Bias, HiddenBias: []float32{0}}}, Mean: b.Mean, Scale: b.Scale, Whitening: b.Whitening, Units: m.Units}
	if m.Units == nil && !m.Binary() {
		plain.Units = visible.Of(visible.Gaussian, m.Inputs())
	}
	if err := plain.check(); err != nil || len(b.Blur) != len(plain.Units.Real()) || plain.Binary() != m.Binary() {
		return fmt.Errorf("the baseline does not fit the model: %w", cmp.Or(err, errors.New("their real columns differ")))
	}
	return nil
}

func (m *Model) checkWhitening() error {
	visible := m.Layers[0].Weight.Cols
	if m.Units != nil {
		visible = len(m.Units.Real())
	}
	switch w := m.Whitening; {
	case w == nil:
	case m.Mean != nil || m.Scale != nil:
		return errors.New("the model has both a whitening and an input scaling")
	case w.Axes == nil || visible == 0 || w.Axes.Rows != visible || m.Units != nil && w.Axes.Cols != visible || len(w.Scale) != visible || w.Axes.Cols != len(w.Mean) || len(w.Axes.Data) != visible*len(w.Mean):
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
	n, err := countColumns(c, n)
	if err != nil {
		return err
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
	if c.Binarized && !(c.Threshold >= 0 && c.Threshold < 255) {
		return fmt.Errorf("binarize is %g, which is no grey level from 0 to below 255", c.Threshold)
	}
	return nil
}

// countColumns checks the kinds and the levels, and returns how many columns give examples of so many values.
func countColumns(c dataset.Coding, values int) (int, error) {
	if c.Levels != nil && (len(c.Levels) != len(c.Kinds) || len(c.Levels) != len(c.Low) || len(c.Low) != len(c.High)) {
		return 0, fmt.Errorf("the data's %d columns have %d lists of levels", len(c.Kinds), len(c.Levels))
	}
	for j, kind := range c.Kinds {
		levels := lo.NthOrEmpty(c.Levels, j)
		switch {
		case !slices.Contains([]dataset.Kind{dataset.TwoLevel, dataset.Categorical, dataset.Whole, dataset.Real}, kind):
			return 0, fmt.Errorf("column %d is of the unknown kind %q", j+1, kind)
		case (kind == dataset.Categorical) != (len(levels) > 2) || levels != nil && (c.Low[j] != 0 || c.High[j] != float32(len(levels)-1)):
			return 0, fmt.Errorf("column %d is of the kind %q, and has %d levels", j+1, kind, len(levels))
		case kind == dataset.Categorical:
			values -= len(levels) - 1
		}
	}
	return values, nil
}
