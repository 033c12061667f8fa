package partition

import (
	"fmt"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// Split applies π to every row of x and keeps the blocks apart: matrix b has a
// row for each example and a column for each feature of block b.
func (p Partition) Split(x *matrix.Matrix) ([]*matrix.Matrix, error) {
	if err := p.Validate(); err != nil {
		return nil, err
	}
	if x.Cols != p.N {
		return nil, fmt.Errorf("partition: it cuts %d features, but the data has %d; build it for %d", p.N, x.Cols, x.Cols)
	}
	parts := make([]*matrix.Matrix, len(p.Blocks))
	for b, block := range p.Blocks {
		parts[b] = x.Columns(block)
	}
	return parts, nil
}

// Pool applies π to every row of x and takes the paper's union: one data set
// with k times the rows, in which row i·k + b is block b of example i. Repeated
// sub-vectors are kept, since their frequency is part of the statistics. The
// blocks must be of one size, and pooling is sound only if a pattern means the
// same in all of them.
func (p Partition) Pool(x *matrix.Matrix) (*matrix.Matrix, error) {
	parts, err := p.Split(x)
	if err != nil {
		return nil, err
	}
	k, size := len(parts), parts[0].Cols
	for b, part := range parts {
		if part.Cols != size {
			return nil, fmt.Errorf("partition: cannot pool block 0, of %d features, with block %d, of %d; use Windows or Patches, or keep them apart with Split", size, b, part.Cols)
		}
	}
	pooled := matrix.New(k*x.Rows, size)
	for b, part := range parts {
		for i := range x.Rows {
			copy(pooled.Row(i*k+b), part.Row(i))
		}
	}
	return pooled, nil
}
