// Package dataset holds examples with their shape and labels.
//
// Methods leave their receiver alone. Head and Slice share its memory; the others copy.
package dataset

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Shape is the layout of an example's values, in row-major order.
// A 1-D signal has Height 1. A table whose columns have no layout has the zero Shape.
type Shape struct{ Height, Width int }

// Unlabelled is the label of a row whose class is not known.
const Unlabelled = -1

// Set is a collection of examples.
type Set struct {
	Name    string
	X       *matrix.Matrix // one example a row, with values in [0, 1]
	Shape   Shape
	Labels  []int    // for each row an index into Classes, or Unlabelled; nil if there are none
	Classes []string // the names of the classes
}

// Splits are the parts of a data set. Valid and Test are nil where it has none.
type Splits struct{ Train, Valid, Test *Set }

// Len returns the number of examples.
func (s *Set) Len() int { return s.X.Rows }

// with returns a set like s that holds x.
func (s *Set) with(x *matrix.Matrix) *Set {
	out := *s
	out.X = x
	return &out
}

// Head returns the first n examples, or all if there are fewer.
func (s *Set) Head(n int) *Set { return s.Slice(0, min(n, s.Len())) }

// Slice returns the examples [from, to).
func (s *Set) Slice(from, to int) *Set {
	out := s.with(s.X.Slice(from, to))
	if s.Labels != nil {
		out.Labels = s.Labels[from:to:to]
	}
	return out
}

// Take returns the given examples, in that order.
func (s *Set) Take(rows []int) *Set {
	out := s.with(s.X.Take(rows))
	if s.Labels != nil {
		out.Labels = make([]int, len(rows))
		for i, r := range rows {
			out.Labels[i] = s.Labels[r]
		}
	}
	return out
}

// Binarize returns the set with 1 where a value is above the threshold, on a scale of 0 to 255, and 0 elsewhere.
func (s *Set) Binarize(threshold float64) *Set {
	out := s.with(s.X.Clone())
	out.BinarizeInPlace(threshold)
	return out
}

// BinarizeInPlace is Binarize without the copy: it changes s, and every set that shares its memory.
func (s *Set) BinarizeInPlace(threshold float64) {
	if !(threshold >= 0 && threshold < 255) {
		panic(fmt.Sprintf("the threshold %g would make all pixels equal: use a grey level from 0 to 254, such as 30", threshold))
	}
	cut := float32((threshold + 1e-4) / 255) // the margin absorbs the rounding of value/255
	for i, v := range s.X.Data {
		var on int32
		if v > cut {
			on = 1
		}
		s.X.Data[i] = float32(on)
	}
}

// Permutation returns a random order of 0 … n−1 that depends on the seed alone.
func Permutation(n int, seed uint64) []int {
	order := make([]int, n)
	kernel.Key(seed).Perm(order)
	return order
}

// Permute moves the values of every example alike: position i gets the value from position order[i].
func (s *Set) Permute(order []int) *Set {
	if len(order) != s.X.Cols {
		panic(fmt.Sprintf("a permutation of %d positions cannot reorder examples of %d values", len(order), s.X.Cols))
	}
	seen := make([]bool, len(order))
	for _, i := range order {
		if i < 0 || i >= len(order) || seen[i] {
			panic(fmt.Sprintf("position %d is repeated or out of range: a permutation holds each of 0 to %d once", i, len(order)-1))
		}
		seen[i] = true
	}
	return s.with(s.X.Columns(order))
}

// Fold deals the examples at random into k folds of near-equal size. It returns fold i, counted
// from 0, as held, and the others as train, in random order.
func (s *Set) Fold(i, k int, seed uint64) (train, held *Set) {
	n := s.Len()
	if k < 2 || k > n || i < 0 || i >= k {
		panic(fmt.Sprintf("there is no fold %d of %d in %d examples: use 2 to %d folds, counted from 0", i, k, n, n))
	}
	order := Permutation(n, seed)
	from, to := i*n/k, (i+1)*n/k
	return s.Take(append(order[:from:from], order[to:]...)), s.Take(order[from:to])
}
