// Package dataset holds examples with their shape, their labels and their [Coding].
//
// Methods leave their receiver alone, unless their name ends in InPlace. Head and Slice share its memory; the others copy.
package dataset

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/kernel"
	"github.com/boltzlab/boltzlab/lib/internal/mapped"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Shape is the layout of an example's values, in row-major order.
// A 1-D signal has Height 1. A table whose columns have no layout has the zero Shape.
type Shape struct{ Height, Width int }

// Unlabelled is the label of a row whose class is not known.
const Unlabelled = -1

// Set is a collection of examples.
type Set struct {
	Name    string         // for captions; the methods that change the values add what they did
	X       *matrix.Matrix // one example a row; the range of the training values is 0 to 1, and an unknown value is NaN
	Shape   Shape
	Labels  []int    // for each row an index into Classes, or Unlabelled; nil if there are none
	Classes []string // the names of the classes

	Coding   *Coding // how X was made from a file's values, or nil; a model that is trained on the set keeps it
	Shuffled bool    // whether the rows are known to be in random order
}

// Splits are the parts of a data set. Valid and Test are nil where it has none.
type Splits struct{ Train, Valid, Test *Set }

// Len returns the number of examples.
func (s *Set) Len() int { return s.X.Rows }

// String gives the number of examples and the name.
func (s *Set) String() string {
	return strings.TrimSuffix(fmt.Sprintf("%d examples of %s", s.Len(), s.Name), " of ")
}

// With returns a set like s that holds x, such as the same examples changed in some way.
func (s *Set) With(x *matrix.Matrix) *Set {
	out := s.holding(x)
	if out.rename("transformed"); s.X != nil && x != nil && x.Cols != s.X.Cols {
		out.Coding = nil
	}
	return out
}

func (s *Set) holding(x *matrix.Matrix) *Set {
	out := *s
	out.X = x
	return &out
}

func (s *Set) rename(change string) {
	if s.Name != "" && !strings.HasSuffix(s.Name, change) {
		s.Name += ", " + change
	}
}

// Layout returns the Shape, unless that was only guessed. Whatever changes a result goes by the layout.
func (s *Set) Layout() Shape {
	if s.Coding != nil && s.Coding.Guessed && s.Shape == s.Coding.Shape {
		return Shape{}
	}
	return s.Shape
}

// Head returns the first n examples, or all if there are fewer.
func (s *Set) Head(n int) *Set { return s.Slice(0, min(n, s.Len())) }

// Slice returns the examples [from, to).
func (s *Set) Slice(from, to int) *Set {
	out := s.holding(s.X.Slice(from, to))
	if s.Labels != nil {
		out.Labels = s.Labels[from:to:to]
	}
	return out
}

// Take returns the given examples, in that order.
func (s *Set) Take(rows []int) *Set {
	out := s.holding(s.X.Take(rows))
	if out.Shuffled = false; s.Labels != nil {
		out.Labels = lo.Map(rows, func(r, _ int) int { return s.Labels[r] })
	}
	return out
}

// Where returns the examples for whose row keep is true.
func (s *Set) Where(keep func(row int) bool) *Set {
	return s.Take(lo.Filter(lo.Range(s.Len()), func(row, _ int) bool { return keep(row) }))
}

// derived returns the set with values that are made from its own alone. The recipe says how, with every setting.
func (s *Set) derived(recipe string, compute func() *matrix.Matrix) *Set {
	values := mapped.Derive(s.X.Data, fmt.Sprint(recipe, s.X.Cols), func() []float32 { return compute().Data })
	return s.holding(&matrix.Matrix{Rows: s.X.Rows, Cols: s.X.Cols, Data: values})
}

// Binarize returns the set with 1 where a value is above the threshold, on a scale of 0 to 255, and 0 elsewhere.
func (s *Set) Binarize(threshold float64) *Set {
	out := s.derived(fmt.Sprintln("cut at", threshold), func() *matrix.Matrix { return cut(matrix.New(s.X.Rows, s.X.Cols), s.X, threshold) })
	out.noteCut(threshold)
	return out
}

// BinarizeInPlace is Binarize without the copy: it changes s, and every set that shares its memory.
func (s *Set) BinarizeInPlace(threshold float64) {
	cut(s.X, s.X, threshold)
	s.noteCut(threshold)
}

func (s *Set) noteCut(threshold float64) {
	s.rename(fmt.Sprint("binarised at ", threshold))
	s.recode(func(c *Coding) { c.Binarized, c.Threshold = true, threshold })
}

// recode notes in a copy of the coding how the values were made binary. Doing that twice changes no value.
func (s *Set) recode(change func(*Coding)) {
	if s.Coding != nil && !s.Coding.Binarized && !s.Coding.Drawn {
		s.Coding = new(*s.Coding)
		change(s.Coding)
	}
}

// cut writes zeros and ones to out, and returns it.
func cut(out, x *matrix.Matrix, threshold float64) *matrix.Matrix {
	if !(threshold >= 0 && threshold < 255) {
		panic(fmt.Sprintf("the threshold %g would make all pixels equal: use a grey level from 0 to 254, such as 30", threshold))
	}
	const pieces = 8
	greys, level := x.Data, float32((threshold+1e-4)/255) // the margin absorbs the rounding of value/255
	kernel.Parallel(pieces, func(piece int) {
		from, to := piece*len(greys)/pieces, (piece+1)*len(greys)/pieces
		bits := out.Data[from:to]
		for i, v := range greys[from:to] {
			var on uint32 // the processor would guess a branch wrongly at every stroke
			if v > level {
				on = math.Float32bits(1)
			}
			if matrix.IsGap(v) {
				on = math.Float32bits(v)
			}
			bits[i] = math.Float32frombits(on)
		}
	})
	return out
}

// BinarizeRandomly returns the set with each value drawn as 1 with its own probability, and else as 0. That is the
// task on which likelihoods of MNIST are published. A threshold makes an easier one: never compare across the two.
func (s *Set) BinarizeRandomly(seed uint64) *Set {
	out := s.derived(fmt.Sprintln("drawn with", seed), func() *matrix.Matrix {
		drawn := matrix.NewRandom(seed).Bernoulli(s.X)
		if matrix.HasGap(s.X.Data) {
			return matrix.Where(s.X.Known(), drawn, s.X)
		}
		return drawn
	})
	out.rename("binarised at random")
	out.recode(func(c *Coding) { c.Drawn = true })
	return out
}

// Permutation returns a random order of 0 … n−1 that depends on the seed alone.
func Permutation(n int, seed uint64) []int {
	order := make([]int, n)
	kernel.Key(seed).Perm(order)
	return order
}

// Scramble moves a share of the values to other places, alike in every example. It panics unless 0 ≤ share ≤ 1.
func (s *Set) Scramble(share float64, seed uint64) *Set {
	if !(share >= 0 && share <= 1) {
		panic(fmt.Sprintf("cannot move a share %g of the values: give a share from 0 to 1", share))
	}
	places := Permutation(s.X.Cols, seed)
	order, moved := slices.Sorted(slices.Values(places)), places[:int(share*float64(len(places)))]
	for i, place := range moved {
		order[place] = moved[(i+1)%len(moved)]
	}
	out := s.Permute(order)
	out.rename(fmt.Sprintf("%g%% of the values", 100*share))
	return out
}

// Permute moves the values of every example alike: position i gets the value from position order[i].
func (s *Set) Permute(order []int) *Set {
	if len(order) != s.X.Cols {
		panic(fmt.Sprintf("a permutation of %d positions cannot reorder examples of %d values", len(order), s.X.Cols))
	}
	if lacking := lo.Without(lo.Range(len(order)), order...); len(lacking) > 0 {
		panic(fmt.Sprintf("position %d is missing: a permutation holds each of 0 to %d once", lacking[0], len(order)-1))
	}
	out := s.derived(fmt.Sprint("permuted to", order), func() *matrix.Matrix { return s.X.Columns(order) })
	out.rename("permuted")
	out.Coding = nil // it describes the columns as the file has them
	return out
}

// TransposeInPlace mirrors each image about its diagonal, so that its rows become its columns.
// It changes every set that shares the memory of s.
func (s *Set) TransposeInPlace() {
	h, w := s.Shape.Height, s.Shape.Width
	old := make([]float32, s.X.Cols)
	for r := range s.Len() {
		row := s.X.Row(r)
		copy(old, row)
		for i := range row {
			row[i] = old[i%h*w+i/h]
		}
	}
	s.Shape, s.Coding = Shape{Height: w, Width: h}, nil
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
