package coding

import (
	"fmt"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Units suggests "binary" or "gaussian" visible units for a set, and gives the reason.
// A binary unit takes two values, so it suits a table only if each column has two. Grey levels can be read as probabilities.
func Units(set *dataset.Set, greys bool) (kind, why string) {
	if c := set.Coding; !greys && c != nil && c.Kinds != nil {
		if slices.ContainsFunc(c.Kinds, func(k dataset.Kind) bool { return k == dataset.Whole || k == dataset.Real }) {
			return "gaussian", "some columns hold values between the ends of their range, and a binary unit has only the two ends"
		}
		return "binary", lo.Ternary(c.Levels == nil, "each column holds at most two different values", "each column is two-level or categorical")
	}
	share := binaryShare(set.X)
	if kind = "gaussian"; share >= enoughForBinary {
		kind = "binary"
	}
	return kind, fmt.Sprintf("the values have %.0f%% of the variance that values of only 0 and 1 would have, and binary units suit %.0f%% or more", 100*share, 100*enoughForBinary)
}

// enoughForBinary is a rule of thumb that parts digits and silhouettes from photographs.
const enoughForBinary = 0.4

// binaryShare returns Σ var(xᵢ) / Σ mᵢ(1 − mᵢ). A value in [0, 1] with mean m has at most the variance m(1 − m),
// which it reaches by being always 0 or 1. A binary unit adds the rest as sampling noise.
func binaryShare(x *matrix.Matrix) float64 {
	sum, squares, known := make([]float64, x.Cols), make([]float64, x.Cols), make([]float64, x.Cols)
	for i := range x.Rows {
		for j, v := range x.Row(i) {
			if !matrix.IsGap(v) {
				sum[j] += float64(v)
				squares[j] += float64(v) * float64(v)
				known[j]++
			}
		}
	}
	var variance, most float64
	for j := range sum {
		m := sum[j] / max(known[j], 1)
		variance += squares[j]/max(known[j], 1) - m*m
		most += m * (1 - m)
	}
	if most <= 0 {
		return 1
	}
	return max(variance, 0) / most
}
