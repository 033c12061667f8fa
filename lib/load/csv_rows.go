package load

import (
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/internal/advice"
)

// dropRowNumbers leaves out a first feature that counts the rows from 0 or 1.
func (r *reader) dropRowNumbers(p *part) error {
	x := p.x
	if slices.Contains(r.Ignore, none) || p.text(0) != nil || x.Cols < 2 || x.Rows < 3 || x.At(0, 0) != 0 && x.At(0, 0) != 1 || r.fitsImage(x.Cols) || x.Cols == r.fileWidth() || r.Shape == field && x.Rows < 5 {
		return nil
	}
	for i := range x.Rows {
		if x.At(i, 0) != x.At(0, 0)+float32(i) {
			return nil
		}
	}
	if p.labels == nil && r.Label == "" && x.Rows <= 100 && r.fitsImage(x.Cols-1) {
		return advice.Errorf("the first column counts from %g to %g, so it could be row numbers or one example of each class; give {Ignore 1} or {Label 1}", x.At(0, 0), x.At(x.Rows-1, 0))
	}
	if x.Rows >= 5 || r.fitsImage(x.Cols-1) || r.fitsImage(x.Cols-2) {
		r.notef("The first column of numbers counts the rows and was left out; {Ignore none} keeps it.")
		p.dropColumns(0)
	}
	return nil
}

// divide makes one part for each split.
func divide(p *part, splits []split) (parts []*part) {
	if splits == nil {
		return []*part{p}
	}
	for _, s := range lo.Uniq(splits) {
		rows := rowsWith(splits, s)
		piece := new(*p)
		piece.split, piece.x = s, p.x.Take(rows)
		if parts = append(parts, piece); p.labels != nil {
			piece.labels = pick(p.labels, rows)
		}
	}
	return parts
}
