package partition

import (
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// Runs cuts n features into k consecutive runs whose lengths differ by at most
// one: run b is ⌊bn/k⌋ ≤ i < ⌊(b+1)n/k⌋. On an image the runs are strips.
func Runs(n, k int) (Partition, error) {
	if k < 1 || k > n {
		return Partition{}, fmt.Errorf("partition: cannot cut %d features into %d blocks; use from 1 block to one a feature", n, k)
	}
	p := Partition{N: n, Blocks: make([][]int, k)}
	for b := range k {
		p.Blocks[b] = span(b*n/k, (b+1)*n/k)
	}
	return p, nil
}

// Along is Runs with the features taken in the given order, a permutation of
// 0 to n−1. Cuts along one order agree with each other: block b of k covers
// the same stretch as blocks 2b and 2b+1 of 2k. So the levels of a
// Partitioned-RBM hand each hidden unit on to the features it already knows.
func Along(order []int, k int) (Partition, error) {
	p, err := Runs(len(order), k)
	if err != nil {
		return Partition{}, err
	}
	if err := (Partition{N: len(order), Blocks: [][]int{order}}).Validate(); err != nil {
		return Partition{}, fmt.Errorf("the order must list every feature once: %w", err)
	}
	for _, block := range p.Blocks {
		for j, place := range block {
			block[j] = order[place]
		}
		slices.Sort(block)
	}
	return p, nil
}

// Balanced is Along with blocks of nearly equal weight in place of nearly equal
// size; feature i weighs weight[i]. A Partitioned-RBM gives every block the same
// number of hidden units, so with information as the weight none of them are
// spent on a block of background.
func Balanced(order []int, weight []float64, k int) (Partition, error) {
	p, err := Along(order, k)
	if err != nil {
		return Partition{}, err
	}
	if len(weight) != p.N {
		return Partition{}, fmt.Errorf("partition: there are %d weights for %d features; give one for each", len(weight), p.N)
	}
	total := 0.0
	for i, w := range weight {
		if !(w >= 0) || math.IsInf(w, 0) {
			return Partition{}, fmt.Errorf("partition: feature %d weighs %g; use finite weights of 0 or more", i, w)
		}
		total += w
	}
	if total == 0 {
		return p, nil // all weigh the same
	}
	from, to, sum := 0, 0, 0.0
	for b := range k {
		// A block takes at least one feature and leaves one for each later block.
		goal, limit := total*float64(b+1)/float64(k), p.N-(k-1-b)
		for to == from || to < limit && (b == k-1 || sum+weight[order[to]]/2 < goal) {
			sum += weight[order[to]]
			to++
		}
		p.Blocks[b], from = slices.Sorted(slices.Values(order[from:to])), to
	}
	return p, nil
}

// Random deals n features into k blocks of nearly equal size. One seed gives
// one order for every k, so random partitions nest as those of Along do.
func Random(n, k int, seed uint64) (Partition, error) {
	if _, err := Runs(n, k); err != nil {
		return Partition{}, err
	}
	return Along(dataset.Permutation(n, seed), k)
}

// Windows slides a window of the given size along n features, stride features
// at a time. Windows overlap when stride < size. If the steps do not end at the
// last feature, a final window is set flush with it, so that all are one size
// and no feature is lost.
func Windows(n, size, stride int) (Partition, error) {
	if size < 1 || size > n {
		return Partition{}, fmt.Errorf("partition: a window of %d does not fit in a length of %d; use a size from 1 to that length", size, n)
	}
	if stride < 1 || stride > size {
		return Partition{}, fmt.Errorf("partition: stride is %d; use 1 to the window's size, %d, so that no feature is skipped", stride, size)
	}
	p := Partition{N: n}
	for from := 0; from < n-size; from += stride {
		p.Blocks = append(p.Blocks, span(from, from+size))
	}
	p.Blocks = append(p.Blocks, span(n-size, n))
	return p, nil
}

// span lists from, from+1, …, to−1.
func span(from, to int) []int { return lo.RangeFrom(from, to-from) }
