// Package classify holds the two classifiers that put a representation to
// the test: a linear SVM, which asks how separable the classes already are,
// and a multi-layer perceptron, which fine-tunes the layers with labels.
//
// Matrices hold one example a row. Classes are numbered from 0, and rows
// labelled [dataset.Unlabelled] are skipped in training and in scoring.
package classify

import (
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Encoder maps pixels to features. A CAE or a DBN at any depth is one.
type Encoder interface {
	Encode(x *matrix.Matrix) *matrix.Matrix
}

// chunk is the number of rows pushed through a model at once, which bounds
// the memory that its intermediate results take.
const chunk = 2000

// Features returns the rows of x joined to each encoder's code for them.
func Features(x *matrix.Matrix, encoders ...Encoder) *matrix.Matrix {
	return matrix.Join(append([]*matrix.Matrix{x}, lo.Map(encoders, func(e Encoder, _ int) *matrix.Matrix { return e.Encode(x) })...)...)
}

// inChunks returns f(x) for an f that treats each row alone.
func inChunks(x *matrix.Matrix, f func(*matrix.Matrix) *matrix.Matrix) *matrix.Matrix {
	first := f(x.Slice(0, min(chunk, x.Rows)))
	all := matrix.New(x.Rows, first.Cols)
	copy(all.Data, first.Data)
	for from := chunk; from < x.Rows; from += chunk {
		copy(all.Data[from*all.Cols:], f(x.Slice(from, min(from+chunk, x.Rows))).Data)
	}
	return all
}

// ErrorRate is the percentage of labelled rows whose prediction is wrong, or
// NaN if no row has a label.
func ErrorRate(predicted, labels []int) float64 {
	if len(predicted) != len(labels) {
		panic(fmt.Sprintf("classify: %d predictions for %d labels", len(predicted), len(labels)))
	}
	wrong, labelled := 0.0, 0.0
	for i, label := range labels {
		if label == dataset.Unlabelled {
			continue
		}
		labelled++
		if predicted[i] != label {
			wrong++
		}
	}
	return 100 * wrong / labelled
}

// best returns the column of each row's highest score.
func best(scores *matrix.Matrix) []int {
	classes := make([]int, scores.Rows)
	for i := range classes {
		row := scores.Row(i)
		classes[i] = max(0, slices.Index(row, slices.Max(row)))
	}
	return classes
}

// examples are the labelled rows of a training set.
type examples struct {
	x       *matrix.Matrix
	labels  []int
	rows    []int // those of x that have a label
	classes int
}

// maxClasses refuses a column of measurements or ids mistaken for labels.
const maxClasses = 1 << 16

func newExamples(x *matrix.Matrix, labels []int) (examples, error) {
	e := examples{x: x, labels: labels}
	switch {
	case x == nil || x.Rows == 0 || x.Cols == 0:
		return e, errors.New("classify: the data are empty: give at least two rows")
	case labels == nil:
		return e, errors.New("classify: the data have no labels: a classifier needs labelled rows")
	case len(labels) != x.Rows:
		return e, fmt.Errorf("classify: %d labels for %d rows: give one a row, %d where it is unknown", len(labels), x.Rows, dataset.Unlabelled)
	}
	varied := false
	for i, label := range labels {
		if label == dataset.Unlabelled {
			continue
		}
		if label < 0 || label >= maxClasses {
			return e, fmt.Errorf("classify: row %d has label %d: number the classes from 0, with %d for unlabelled", i, label, dataset.Unlabelled)
		}
		for j, v := range x.Row(i) {
			if v-v != 0 {
				return e, fmt.Errorf("classify: row %d, column %d is %g: fill in or drop values that are not finite", i, j, v)
			}
		}
		e.rows, e.classes = append(e.rows, i), max(e.classes, label+1)
		varied = varied || label != labels[e.rows[0]]
	}
	if !varied {
		return e, fmt.Errorf("classify: the %d labelled rows hold fewer than two classes: give examples of at least two", len(e.rows))
	}
	return e, nil
}

// mean returns the mean of the labelled rows.
func (e examples) mean() []float32 {
	mean := make([]float32, e.x.Cols)
	for _, row := range e.rows {
		kernel.Axpy(mean, 1/float32(len(e.rows)), e.x.Row(row))
	}
	return mean
}

// finite reports whether v is a number of 0 or more.
func finite(v float64) bool { return v >= 0 && v <= math.MaxFloat32 }
