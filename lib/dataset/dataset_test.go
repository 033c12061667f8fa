package dataset

import (
	"crypto/md5"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/boltzlab/boltzlab/data"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

func TestMNISTIsTheOriginal(t *testing.T) {
	sums, err := data.MNIST.ReadFile("mnist/MD5SUMS")
	if err != nil || !strings.Contains(string(sums), "f68b3c2dcbeaaa9fbdd348bbdeb94873  train-images") {
		t.Fatal("the published checksum is missing", err)
	}
	for line := range strings.Lines(string(sums)) {
		fields := strings.Fields(line)
		if file, _ := data.MNIST.ReadFile("mnist/" + fields[1]); fmt.Sprintf("%x", md5.Sum(file)) != fields[0] {
			t.Errorf("%s has changed", fields[1])
		}
	}
	s, err := MNIST()
	if err != nil {
		t.Fatal(err)
	}
	var mean float32
	for _, m := range s.Train.X.ColumnMeans() {
		mean += m / 784
	}
	got := fmt.Sprintf("%d %d %.4f %v %v", s.Train.Len(), s.Test.Len(), mean, s.Train.Labels[:5], s.Test.Labels[9995:])
	if want := "60000 10000 0.1307 [5 0 4 1 9] [2 3 4 5 6]"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

// counting returns a set whose row r is labelled r and holds r·cols, r·cols + 1, … over 255.
func counting(rows, cols int) *Set {
	s := &Set{X: matrix.New(rows, cols), Labels: make([]int, rows)}
	for i := range s.X.Data {
		s.X.Data[i], s.Labels[i/cols] = float32(i)/255, i/cols
	}
	return s
}

func TestBinarizeIsStrictlyAboveEveryThreshold(t *testing.T) {
	s := counting(1, 256)
	for threshold := range 255 {
		if first := slices.Index(s.Binarize(float64(threshold)).X.Data, 1); first != threshold+1 {
			t.Errorf("at threshold %d the first pixel on is %d", threshold, first)
		}
	}
}

func TestFoldsHoldEveryRowOnce(t *testing.T) {
	for n := 5; n < 30; n += 3 {
		s, k := counting(n, 2), 2+n%4
		var held []int
		for i := range k {
			train, fold := s.Fold(i, k, 9)
			both := slices.Sorted(slices.Values(slices.Concat(train.Labels, fold.Labels)))
			if !slices.Equal(both, s.Labels) || fold.Len() < n/k || fold.X.At(0, 0) != s.X.At(fold.Labels[0], 0) {
				t.Fatalf("fold %d of %d: trains on %v and holds %v", i, k, train.Labels, fold.Labels)
			}
			held = append(held, fold.Labels...)
		}
		if slices.Sort(held); !slices.Equal(held, s.Labels) {
			t.Errorf("%d folds hold %v", k, held)
		}
	}
}

func TestPermuteMovesEveryRowAlike(t *testing.T) {
	s, order := counting(3, 15), Permutation(15, 1)
	moved := s.Permute(order)
	for i, v := range moved.X.Data {
		if v != s.X.At(i/15, order[i%15]) {
			t.Fatalf("value %d is %g", i, v)
		}
	}
	if slices.IsSorted(order) || slices.Equal(order, Permutation(15, 2)) {
		t.Errorf("the order %v is not random", order)
	}
}

func TestScrambleMovesItsShareAndLosesNothing(t *testing.T) {
	x := matrix.New(1, 100)
	for i := range x.Data {
		x.Data[i] = float32(i)
	}
	got, moved := (&Set{X: x}).Scramble(0.3, 1).X.Data, 0
	for i, v := range got {
		if v != x.Data[i] {
			moved++
		}
	}
	if moved != 30 || !slices.Equal(slices.Sorted(slices.Values(got)), x.Data) {
		t.Errorf("%d of 100 values moved: %v", moved, got)
	}
}

func TestSplitsKeepAMissingSplitMissing(t *testing.T) {
	set := &Set{X: matrix.States(3), Labels: []int{0, 1, 0, 1, 0, 1, 0, 1}}
	odd := func(s *Set) *Set { return s.Where(func(row int) bool { return s.Labels[row] == 1 }) }
	got := Splits{Train: set, Test: set}.Head(4, 4, 100).Map(odd)
	if got.Valid != nil || got.Test.Len() != 4 || !slices.Equal(got.Train.X.Data, []float32{0, 0, 1, 0, 1, 1}) {
		t.Errorf("got %v, %v and %d test rows", got.Train.X.Data, got.Valid, got.Test.Len())
	}
}
