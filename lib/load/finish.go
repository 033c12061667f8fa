package load

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
)

// assemble lays out, scales and labels what a format's reader found.
func (r *reader) assemble(name string, parts []*part) (*Data, error) {
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(a.split, b.split) })
	if err := cmp.Or(r.labelsFromFile(parts[0]), r.checkUsed()); err != nil {
		return nil, err
	}
	if parts[0].split > train {
		r.notef("No rows are marked for training, so the %s rows serve as the training split.", parts[0].split)
	}
	parts[0].split = train
	if r.tfd != nil {
		parts = append(parts, r.tfd.labelled)
	}
	for _, p := range parts {
		if err := r.layOut(p, parts[0]); err != nil {
			return nil, err
		}
	}
	data := &Data{Format: r.format, Files: lo.FilterMap(r.files, func(f *source, _ int) (string, bool) { return f.path, f.format != "" })}
	var err error
	if data.Low, data.High, err = r.scale(parts); err != nil {
		return nil, err
	}
	sets := make([]*dataset.Set, len(parts))
	for i, p := range parts {
		sets[i] = &dataset.Set{Name: name, X: p.x, Shape: p.shape}
		if err := r.resizeSet(sets[i]); err != nil {
			return nil, err
		}
	}
	if n := sets[0].X.Cols; n != len(data.Low) { // resized, so all features share one range
		data.Low, data.High = slices.Repeat(data.Low[:1], n), slices.Repeat(data.High[:1], n)
	} else {
		data.Columns = parts[0].columns
	}
	if err := r.numberClasses(parts, sets); err != nil {
		return nil, err
	}
	for i, p := range parts {
		switch p.split {
		case train:
			data.Train = sets[i]
		case valid:
			data.Valid = sets[i]
		case test:
			data.Test = sets[i]
		case unmarked:
			data.Folds = &r.tfd.folds
			data.Folds.Labelled = sets[i]
			if n, k := data.Train.Len(), len(data.Folds.UnlabelledIdentities); k > 0 {
				data.Folds.Unlabelled = data.Train.Slice(n-k, n)
			}
		}
	}
	data.Notes = r.notes
	return data, nil
}

// layOut settles the shape of p, which must agree with that of the training split.
func (r *reader) layOut(p, training *part) error {
	n := p.x.Cols
	if n != training.x.Cols {
		return fmt.Errorf("the training examples have %d values (%s) but the %s examples have %d (%s); give each file by itself to see how it is read",
			training.x.Cols, training.file, p.split, n, p.file)
	}
	if p.columns != nil && training.columns != nil && !slices.Equal(p.columns, training.columns) {
		return fmt.Errorf("%s and %s name their columns differently, or order them differently; give them one header", training.file, p.file)
	}
	turn := p.turned != r.Transpose
	switch {
	case r.Shape == "table":
		p.shape = dataset.Shape{}
	case r.Shape == "signal":
		p.shape = dataset.Shape{Height: 1, Width: n}
	case r.Shape != "":
		if area := r.shape.Height * r.shape.Width; area != n {
			return fmt.Errorf("--shape %s needs %d values for each example, but there are %d; --resize changes the size of images, and --label or --ignore takes out columns", r.Shape, area, n)
		}
		if p.shape = r.shape; p == training {
			r.checkOrder(p, turn)
		}
	case p.shape.Width == 0 && p != training:
		p.shape = training.shape
	case p.shape.Width == 0:
		p.shape = r.guessShape(p)
	case turn:
		p.shape.Height, p.shape.Width = p.shape.Width, p.shape.Height
	}
	if p.shape != training.shape {
		return fmt.Errorf("the training images are %d×%d but the %s images are %d×%d; save them alike",
			training.shape.Height, training.shape.Width, p.split, p.shape.Height, p.shape.Width)
	}
	if r.Transpose && p.shape.Height < 2 {
		return errors.New("--transpose is for images; give their size with --shape HxW")
	}
	if turn && p.shape.Height > 1 {
		transposeImages(p)
	}
	if turn && p.turned {
		r.notef("The file is named as EMNIST's are, whose images are stored transposed, so they were turned upright; --transpose undoes that.")
	}
	return nil
}

// guessShape lays out flat rows from their length and the names of their columns.
func (r *reader) guessShape(p *part) dataset.Shape {
	n := p.x.Cols
	if p.columns != nil { // a header may run from "1x1" to "28x28"
		corner := parseShape(p.columns[n-1])
		if corner.Height*corner.Width == n && n > 1 && p.columns[1] == "1x2" {
			return corner
		}
	}
	if s := side(n); s >= smallestSide && (p.columns == nil || isNumbered(p.columns)) {
		r.notef("Rows of %d values were taken for %d×%d images; --shape HxW, signal or table says otherwise.", n, s, s)
		return dataset.Shape{Height: s, Width: s}
	}
	r.notef("Rows of %d values were taken for a table with no layout; for images or signals give --shape HxW or --shape signal.", n)
	if looksLikePixels(p.x.Rows) && p.labels == nil {
		r.notef("There are %d rows, as many as a square image has pixels; if each column is an example, transpose the table or, for an array, give --examples last.", p.x.Rows)
	}
	return dataset.Shape{}
}

// checkOrder compares the two ways to fill p.shape. Pixels that are neighbours differ little, and in the file they lie
// one width apart if it runs row by row, or one height apart if it runs column by column.
func (r *reader) checkOrder(p *part, byColumn bool) {
	values := p.x.Data[:min(len(p.x.Data), 1<<20)]
	rough := func(apart int) (sum float64) {
		for i := apart; i < len(values); i++ {
			sum += math.Abs(float64(values[i] - values[i-apart]))
		}
		return sum
	}
	switch rows, columns := rough(p.shape.Width), rough(p.shape.Height); {
	case min(p.shape.Height, p.shape.Width) < 2:
	case !byColumn && 1.5*columns < rows:
		r.notef("The images are far smoother if read column by column, as MATLAB stores them: add --transpose, or swap the sides of --shape.")
	case byColumn && 1.5*rows < columns:
		r.notef("The images are far smoother if read row by row: leave --transpose out, or swap the sides of --shape.")
	}
}

// transposeImages reorders rows that hold p.shape column by column.
func transposeImages(p *part) {
	h, w := p.shape.Height, p.shape.Width
	stored := make([]float32, h*w)
	for i := range p.x.Rows {
		row := p.x.Row(i)
		copy(stored, row)
		for j := range row {
			row[j] = stored[j%w*h+j/w]
		}
	}
}
