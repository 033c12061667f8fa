package measure

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// A frame is clean if it passes both of these.
const (
	cleanConfidence = 0.9
	cleanCosine     = 0.8
)

// Clean reports which frames look like real examples. A frame is clean if a
// classifier gives one class a probability above 0.9, and its cosine with some
// row of examples is above 0.8. Row i of probabilities belongs to frame i.
//
// Each test covers a weakness of the other: a classifier can be sure of a
// scribble, and a smudge between two classes can be close to both.
func Clean(frames, probabilities, examples *matrix.Matrix) ([]bool, error) {
	if err := checkComparable("frames", frames, "real examples", examples); err != nil {
		return nil, err
	}
	if probabilities.Rows != frames.Rows || probabilities.Cols == 0 {
		return nil, fmt.Errorf("%d frames came with %d×%d probabilities: give one row a frame and one column a class", frames.Rows, probabilities.Rows, probabilities.Cols)
	}
	var open []int // confident frames that have no match yet
	for i := range frames.Rows {
		if p, _ := pairwise.Max(probabilities.Row(i)); p > cleanConfidence {
			open = append(open, i)
		}
	}
	// One match is enough, and most frames find theirs in the first block.
	clean := make([]bool, frames.Rows)
	for from, block := 0, 250; from < examples.Rows && len(open) > 0; from, block = from+block, min(2*block, 4000) {
		some, unmatched := examples.Slice(from, min(from+block, examples.Rows)), frames.Take(open)
		ofExample, ofFrame := inverseLengths(some), inverseLengths(unmatched)
		pairwise.Products(unmatched, some, func(i int, products []float32) {
			kernel.Mul(products, ofExample)
			best, _ := pairwise.Max(products)
			clean[open[i]] = best*ofFrame[i] > cleanCosine
		})
		open = slices.DeleteFunc(open, func(i int) bool { return clean[i] })
	}
	return clean, nil
}

// inverseLengths returns 1/‖row‖ for each row of m, and 0 for a blank one.
func inverseLengths(m *matrix.Matrix) []float32 {
	inverse := make([]float32, m.Rows)
	for i := range m.Rows {
		if norm := math.Sqrt(float64(kernel.Dot(m.Row(i), m.Row(i)))); norm > 0 {
			inverse[i] = float32(1 / norm)
		}
	}
	return inverse
}
