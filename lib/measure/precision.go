package measure

import (
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// precisionRecall compares samples with real examples, both given as a classifier's features (Kynkäänniemi and
// others 2019). Round each point of a set goes a ball that reaches its k-th nearest neighbour in that set.
//
//	precision: the share of the samples that lie in the ball of some real example. Are they like the data?
//	recall:    the share of the real examples that lie in the ball of some sample. Do they cover the data?
//
// Copies of one good image have full precision and no recall, and widely strewn junk the reverse, so report both.
// Both depend on the sizes of the sets: compare with a second set of real examples, which gets well under 1.
func precisionRecall(samples, examples *matrix.Matrix, k int) (precision, recall float64, err error) {
	if err := checkComparable("samples", samples, "real examples", examples); err != nil {
		return 0, 0, err
	}
	if k < 1 || k >= min(samples.Rows, examples.Rows) {
		return 0, 0, fmt.Errorf("there is no neighbour number %d among %d samples and %d real examples: use a k such as 3, and more rows than that", k, samples.Rows, examples.Rows)
	}
	return covered(samples, examples, k), covered(examples, samples, k), nil
}

// covered returns the share of the points that lie in the ball of some centre.
func covered(points, centres *matrix.Matrix, k int) float64 {
	// Closeness gives s = (‖x‖² − ‖x − c‖²)/2, so half a squared distance is ‖x‖²/2 − s.
	reach := make([]float64, centres.Rows)
	pairwise.Closeness(centres, centres, func(j int, s []float32) {
		for range k { // the centre itself goes first
			_, nearest := pairwise.Max(s)
			s[nearest] = -math.MaxFloat32
		}
		reach[j] = pairwise.SquaredNorm(centres.Row(j))/2 - float64(slices.Max(s))
	})
	inside := make([]bool, points.Rows)
	pairwise.Closeness(points, centres, func(i int, s []float32) {
		half := pairwise.SquaredNorm(points.Row(i)) / 2
		for j := 0; j < len(s) && !inside[i]; j++ {
			inside[i] = half-float64(s[j]) <= reach[j]
		}
	})
	return share(inside)
}

func share(flags []bool) float64 { return float64(lo.Count(flags, true)) / float64(len(flags)) }
