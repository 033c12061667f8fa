package matrix

import (
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/mapped"
)

// Gap returns the value of an unknown cell, which is NaN.
func Gap() float32 { return float32(math.NaN()) }

// IsGap reports whether a cell is unknown.
func IsGap(v float32) bool { return v != v } //nolint:gocritic // only NaN differs from itself

// HasGap reports whether any of the values is unknown.
func HasGap(values []float32) bool {
	found := mapped.Fact(values, "a gap", func() []byte { return lo.Ternary(slices.ContainsFunc(values, IsGap), yes, nil) })
	return len(found) > 0
}

var yes = []byte{1}

// Known returns a matrix that has 0 where m has a gap, and 1 elsewhere.
func (m *Matrix) Known() *Matrix {
	return m.Map(func(v float32) float32 {
		if IsGap(v) {
			return 0
		}
		return 1
	})
}

// KnownMeans returns the mean of each column's known cells, or 0 for a column that has none.
func (m *Matrix) KnownMeans() []float32 {
	sums, counts := make([]float64, m.Cols), make([]float64, m.Cols)
	for r := range m.Rows {
		for c, v := range m.Row(r) {
			if !IsGap(v) {
				sums[c] += float64(v)
				counts[c]++
			}
		}
	}
	means := make([]float32, m.Cols)
	for c, sum := range sums {
		means[c] = float32(sum / max(counts[c], 1))
	}
	return means
}
