package measure

import (
	"fmt"
	"math"
	"slices"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/pairwise"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// CleanTest tells which frames look like real examples. A frame is clean if a classifier is sure enough of its
// class, and if its cosine with some training example is high enough. Each test covers a weakness of the other:
// a classifier can be sure of a scribble, and a smudge between two classes can be close to both.
//
// What is enough depends on the data and on the class: any classifier is surer of trousers than of coats.
type CleanTest struct {
	Confidence, Cosine []float32 // the least that passes, for each class
}

// NewCleanTest sets each threshold so that 95% of the real examples in held pass it, class by class. So about 90%
// pass both, whatever their class. Row i of probabilities belongs to row i of held, which must not be among the
// training examples. A class with under 20 examples in held gets the thresholds of all classes together.
func NewCleanTest(held, probabilities, training *matrix.Matrix) (CleanTest, error) {
	const fewest, fail = 20, 0.05
	if err := checkJudged(held, probabilities, training); err != nil {
		return CleanTest{}, err
	}
	cosines := nearestCosines(held, training)
	all := probabilities.Cols // the index of all classes together
	confidence, cosine := make([][]float32, all+1), make([][]float32, all+1)
	for i := range held.Rows {
		p, class := pairwise.Max(probabilities.Row(i))
		for _, k := range []int{class, all} {
			confidence[k], cosine[k] = append(confidence[k], p), append(cosine[k], cosines[i])
		}
	}
	lowest := func(values []float32) float32 {
		return slices.Sorted(slices.Values(values))[int(fail*float64(len(values)))]
	}
	var t CleanTest
	for class := range all {
		if len(confidence[class]) < fewest {
			class = all
		}
		t.Confidence, t.Cosine = append(t.Confidence, lowest(confidence[class])), append(t.Cosine, lowest(cosine[class]))
	}
	return t, nil
}

// clean reports which frames pass. Row i of probabilities belongs to frame i.
func (t CleanTest) clean(frames, probabilities, training *matrix.Matrix) ([]bool, error) {
	if err := checkJudged(frames, probabilities, training); err != nil {
		return nil, err
	}
	if probabilities.Cols != len(t.Confidence) {
		return nil, fmt.Errorf("the test is for %d classes, and the frames have probabilities of %d: use one classifier for both", len(t.Confidence), probabilities.Cols)
	}
	const rounding = 1e-6
	var open []int // confident frames that have no match yet
	needed := make([]float32, frames.Rows)
	for i := range frames.Rows {
		if p, class := pairwise.Max(probabilities.Row(i)); p >= t.Confidence[class]-rounding {
			open, needed[i] = append(open, i), t.Cosine[class]-rounding
		}
	}
	// One match is enough, and most frames find theirs early.
	clean := make([]bool, frames.Rows)
	for from, block := 0, 250; from < training.Rows && len(open) > 0; from, block = from+block, min(2*block, 4000) {
		for k, cosine := range nearestCosines(frames.Take(open), training.Slice(from, min(from+block, training.Rows))) {
			clean[open[k]] = cosine >= needed[open[k]]
		}
		open = slices.DeleteFunc(open, func(i int) bool { return clean[i] })
	}
	return clean, nil
}

func checkJudged(frames, probabilities, training *matrix.Matrix) error {
	if err := checkComparable("frames", frames, "real examples", training); err != nil {
		return err
	}
	if probabilities.Rows != frames.Rows || probabilities.Cols == 0 {
		return fmt.Errorf("%d frames came with %d×%d probabilities: give one row a frame and one column a class", frames.Rows, probabilities.Rows, probabilities.Cols)
	}
	return nil
}

// nearestCosines returns each frame's highest cosine with any of the examples.
func nearestCosines(frames, examples *matrix.Matrix) []float32 {
	cosines, ofExample := inverseLengths(frames), inverseLengths(examples)
	pairwise.Products(frames, examples, func(i int, products []float32) {
		kernel.Mul(products, ofExample)
		best, _ := pairwise.Max(products)
		cosines[i] *= best
	})
	return cosines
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
