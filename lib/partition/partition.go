// Package partition builds the functions π that cut a data vector into
// shorter vectors (Mitchell, Tosun and Sheppard, section III).
//
// A partition is its index map: for each block, the features that it holds.
// Throughout, n counts features and k counts blocks. The pixels of an image
// are numbered row by row.
package partition

import (
	"errors"
	"fmt"
	"slices"
)

// Partition cuts vectors of N features into blocks. Element j of sub-vector b
// is feature Blocks[b][j]. Blocks may overlap and may differ in size.
type Partition struct {
	N      int
	Blocks [][]int
}

// Validate checks that every block holds at least one feature and none twice,
// and that the blocks together hold exactly the features 0 to N−1.
func (p Partition) Validate() error {
	if p.N < 1 {
		return fmt.Errorf("partition: N is %d; set it to the number of features", p.N)
	}
	if len(p.Blocks) == 0 {
		return errors.New("partition: there are no blocks; build some with Runs, Windows, Tiles or Random")
	}
	lastBlock := slices.Repeat([]int{-1}, p.N)
	for b, block := range p.Blocks {
		if len(block) == 0 {
			return fmt.Errorf("partition: block %d is empty; remove it", b)
		}
		for _, i := range block {
			if i < 0 || i >= p.N {
				return fmt.Errorf("partition: block %d holds feature %d; use indices from 0 to %d", b, i, p.N-1)
			}
			if lastBlock[i] == b {
				return fmt.Errorf("partition: block %d holds feature %d twice; remove one", b, i)
			}
			lastBlock[i] = b
		}
	}
	if i := slices.Index(lastBlock, -1); i >= 0 {
		return fmt.Errorf("partition: feature %d is in no block; add it to one", i)
	}
	return nil
}

// Overlaps reports whether some feature is in more than one block.
func (p Partition) Overlaps() bool {
	return slices.ContainsFunc(p.Owners(), func(blocks []int) bool { return len(blocks) > 1 })
}

// Owners inverts the index map: for each feature, the blocks that hold it,
// in rising order.
func (p Partition) Owners() [][]int {
	owners := make([][]int, p.N)
	for b, block := range p.Blocks {
		for _, i := range block {
			owners[i] = append(owners[i], b)
		}
	}
	return owners
}

// Together reports whether features i and j share a block. Only then does
// their joint distribution survive the cut.
func (p Partition) Together(i, j int) bool {
	return slices.ContainsFunc(p.Blocks, func(block []int) bool {
		return slices.Contains(block, i) && slices.Contains(block, j)
	})
}

// Pairs yields, once each, the pairs i < j that share a block:
//
//	for i, j := range p.Pairs { ... }
func (p Partition) Pairs(yield func(i, j int) bool) {
	// met[j] == i marks a pair already yielded through another block.
	met := slices.Repeat([]int{-1}, p.N)
	for i, blocks := range p.Owners() {
		for _, b := range blocks {
			for _, j := range p.Blocks[b] {
				if j <= i || met[j] == i {
					continue
				}
				met[j] = i
				if !yield(i, j) {
					return
				}
			}
		}
	}
}

// Surviving returns the share of all n(n−1)/2 pairs of features that share a
// block. For k equal, disjoint blocks it is a little under 1/k.
func (p Partition) Surviving() float64 {
	if p.N < 2 {
		return 1
	}
	kept := 0.0
	for range p.Pairs {
		kept++
	}
	return 2 * kept / (float64(p.N) * float64(p.N-1))
}
