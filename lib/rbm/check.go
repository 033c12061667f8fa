package rbm

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
	"github.com/boltzlab/boltzlab/lib/visible"
)

// This file makes sure that data suit a model's units.

func (m *RBM) accept(x *matrix.Matrix) error {
	if x != nil && x.Cols != m.Inputs() {
		return fmt.Errorf("the examples have %d values, but the model takes %d: use data of the size it was made for", x.Cols, m.Inputs())
	}
	return checkData(x, m.Units.layer(m.Groups, m.Inputs()))
}

// checkData makes sure that the units can take x, in which a value may be a gap.
func checkData(x *matrix.Matrix, layer visible.Layer) error {
	switch {
	case x == nil || x.Rows == 0 || x.Cols == 0:
		return errors.New("the data is empty: give at least one example of at least one value")
	case x.Cols != layer.Len():
		return fmt.Errorf("the examples have %d values, but their columns have %d units", x.Cols, layer.Len())
	case layer.All(visible.Binary) && kernel.IsBinary(x.Data):
		return nil
	}
	for r := range x.Rows {
		for _, g := range layer {
			values := x.Row(r)[g.From:g.To]
			if i, remedy := firstUnfit(values, g.Kind); i >= 0 {
				return fmt.Errorf("example %d has the value %g at position %d: %s", r, values[i], g.From+i, remedy)
			}
		}
	}
	return nil
}

// firstUnfit returns the place of a value that units of one kind cannot take, or −1.
func firstUnfit(values []float32, kind visible.Kind) (i int, remedy string) {
	if kind == visible.Gaussian {
		return slices.IndexFunc(values, func(v float32) bool { return math.IsInf(float64(v), 0) }), "remove that example, or make the value a gap"
	}
	if kind == visible.Binary {
		return slices.IndexFunc(values, func(v float32) bool { return v < 0 || v > 1 }), "binary units take values from 0 to 1; divide grey levels by 255, or use Gaussian units"
	}
	remedy = fmt.Sprintf("the %d units of a category must add up to 1, or all be gaps", len(values))
	var sum float32
	for i, v := range values {
		if sum += v; v < 0 || matrix.IsGap(v) != matrix.IsGap(values[0]) {
			return i, remedy
		}
	}
	if sum < 0.999 || sum > 1.001 {
		return 0, remedy
	}
	return -1, ""
}

// acceptStates makes sure that every row of x is a state that the visible units can be in, but for its gaps.
func (m *RBM) acceptStates(x *matrix.Matrix) error {
	if err := m.accept(x); err != nil || m.Units == Gaussian {
		return err
	}
	layer := m.Layer()
	for r := range x.Rows {
		for _, g := range layer {
			i := slices.IndexFunc(x.Row(r)[g.From:g.To], func(v float32) bool { return v > 0 && v < 1 })
			if i >= 0 && g.Kind != visible.Gaussian {
				return fmt.Errorf("example %d has the grey value %g at position %d, to which binary units give no probability: binarise the data first", r, x.At(r, g.From+i), g.From+i)
			}
		}
	}
	return nil
}

// acceptGaps makes sure that a level can be trained on x, should that have gaps.
func (m *RBM) acceptGaps(x *matrix.Matrix, level Level) error {
	if m.Units == Mixed || m.Whitening == nil && len(level.Partition.Blocks) == 1 {
		return nil
	}
	if i := slices.IndexFunc(x.Data, matrix.IsGap); i >= 0 {
		return fmt.Errorf("example %d has a gap at position %d, and only an RBM without partitions or whitening learns from such data", i/x.Cols, i%x.Cols)
	}
	return nil
}
