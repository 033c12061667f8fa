package load

import (
	"fmt"
	"slices"

	"github.com/boltzlab/boltzlab/lib/matrix"
)

// dropRowNumbers leaves out a first feature that counts the rows from 0 or 1.
func (r *reader) dropRowNumbers(p *part) error {
	x := p.x
	if slices.Contains(r.Ignore, none) || x.Cols < 2 || x.Rows < 3 || x.At(0, 0) != 0 && x.At(0, 0) != 1 || r.fitsImage(x.Cols) {
		return nil
	}
	for i := range x.Rows {
		if x.At(i, 0) != x.At(0, 0)+float32(i) {
			return nil
		}
	}
	if p.labels == nil && r.Label == "" && x.Rows <= 100 && r.fitsImage(x.Cols-1) {
		return fmt.Errorf("the first column counts from %g to %g, so it could be row numbers or one example of each class; give --ignore 1 or --label 1", x.At(0, 0), x.At(x.Rows-1, 0))
	}
	if x.Rows >= 5 || r.fitsImage(x.Cols-1) || r.fitsImage(x.Cols-2) {
		r.notef("The first column of numbers counts the rows and was left out; --ignore none keeps it.")
		p.dropColumns(0)
	}
	return nil
}

// divide makes one part for each split. It orders the rows in place, keeping
// their order within a split, so that a large table is not held twice.
func divide(p *part, splits []split) []*part {
	if splits == nil {
		return []*part{p}
	}
	order := slices.Concat(rowsWith(splits, train), rowsWith(splits, valid), rowsWith(splits, test))
	reorder(p.x, order)
	var parts []*part
	from := 0
	for s := train; s <= test; s++ {
		rows := rowsWith(splits, s)
		if len(rows) == 0 {
			continue
		}
		piece := &part{split: s, x: p.x.Slice(from, from+len(rows)), columns: p.columns}
		if p.labels != nil {
			piece.labels = pick(p.labels, rows)
		}
		parts, from = append(parts, piece), from+len(rows)
	}
	return parts
}

// reorder makes row i what row order[i] was, cycle by cycle. It uses up order.
func reorder(x *matrix.Matrix, order []int) {
	spare := make([]float32, x.Cols)
	for start := range order {
		if order[start] == start {
			continue
		}
		copy(spare, x.Row(start))
		i := start
		for order[i] != start {
			copy(x.Row(i), x.Row(order[i]))
			i, order[i] = order[i], i
		}
		copy(x.Row(i), spare)
		order[i] = i
	}
}
