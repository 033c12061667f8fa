package load

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/samber/lo"

	"github.com/boltzlab/boltzlab/lib/dataset"
	"github.com/boltzlab/boltzlab/lib/internal/advice"
	"github.com/boltzlab/boltzlab/lib/internal/coding"
	"github.com/boltzlab/boltzlab/lib/matrix"
)

// assemble lays out, scales and labels what a format's reader found.
func (r *reader) assemble(name string, parts []*part) (*Data, error) {
	slices.SortStableFunc(parts, func(a, b *part) int { return cmp.Compare(a.split, b.split) })
	if sparse := filter(parts, func(p *part) bool { return p.x == nil }); len(sparse) > 0 {
		if err := r.fillIn(sparse); err != nil {
			return nil, err
		}
	}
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
	if err := r.dropEmpty(parts); err != nil {
		return nil, err
	}
	sets := make([]*dataset.Set, len(parts))
	for i, p := range parts {
		sets[i] = &dataset.Set{Name: name}
		r.form.keep(sets[i], p)
		if err := r.layOut(p, parts[0]); err != nil {
			return nil, err
		}
		sets[i].X, sets[i].Shape = p.x, p.shape
	}
	data := &Data{Format: r.format, Files: lo.FilterMap(r.files, func(f *source, _ int) (string, bool) { return f.path, f.format != "" })}
	data.Train = sets[0]
	if err := r.code(data, parts, sets); err != nil {
		return nil, err
	}
	if err := r.numberClasses(parts, sets); err != nil {
		return nil, err
	}
	for i, p := range parts {
		switch p.split {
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
	c := data.Train.Coding
	data.Low, data.High, data.Columns, data.Notes, data.notes = c.Low, c.High, c.Columns, convert(r.notes, error.Error), r.notes
	return data, nil
}

func (r *reader) coder() coding.Coder {
	return coding.Coder{Scale: r.Scale, Low: float32(r.low), High: float32(r.high), Resize: r.resize, Note: r.notef, Room: r.checkValues}
}

// code takes the sets from the file's units through the model's coding, or else through a new one.
func (r *reader) code(data *Data, parts []*part, sets []*dataset.Set) (err error) {
	splits := lo.Map(parts, func(p *part, i int) coding.Split {
		return coding.Split{Set: sets[i], Role: lo.Ternary(p.split == unmarked, "", p.split.String()), White: p.white, Fractions: p.fractions}
	})
	if r.model.Low != nil {
		err = r.follow(parts, splits)
	} else {
		err = r.fit(data, parts, splits)
	}
	for i := 0; i < len(sets) && err == nil; i++ {
		set := sets[i]
		if gaps := lo.CountBy(set.X.Data, matrix.IsGap); gaps > 0 {
			r.notef("%d of the %d %s cells are unknown.", gaps, len(set.X.Data), cmp.Or(splits[i].Role, "labelled"))
		}
		if err = r.checkValues(set.Len(), set.Coding.Units().Len()); err == nil {
			set.X = set.Coding.Expand(set.X)
		}
	}
	return err
}

func (r *reader) follow(parts []*part, splits []coding.Split) (err error) {
	splits[0].Role = "given" // they need not be for training
	c := r.extended(parts[0])
	for i := 0; i < len(parts) && err == nil; i++ {
		if err = r.followLevels(parts[i]); err == nil {
			parts[i].coding, err = r.coder().Follow(c, splits[i])
		}
	}
	return err
}

func (r *reader) fit(data *Data, parts []*part, splits []coding.Split) error {
	c, p := splits[0].Coding, parts[0]
	if c == nil { // a built-in set has one
		if p.places != nil {
			r.source.Skipped = lo.Without(lo.Range(p.width), p.places...)
		}
		c = &dataset.Coding{Columns: p.columns, Shape: p.shape, Guessed: p.guessed, Source: r.source}
		reals, err := r.chooseKinds(parts)
		if err == nil {
			c.Levels, err = r.findLevels(parts)
		}
		if err == nil {
			data.greys, err = r.coder().Fit(c, splits, p.mixed(), reals)
		}
		if err != nil {
			return err
		}
		if slices.Contains(c.Kinds, dataset.Categorical) { // its rows are longer than the file's, so no shape fits them
			c.Shape, c.Guessed = dataset.Shape{}, false
		} else if p.guessed {
			r.notef("Rows of %d values are drawn as %d×%[2]d images, but treated as a table; if they are images, give {Shape %[2]dx%[2]d}.", p.x.Cols, p.shape.Width)
		}
	}
	for _, s := range splits {
		if s.Coding = c; c.Shape.Width == 0 {
			s.Shape = c.Shape
		}
	}
	return r.coder().ResizeAll(c, splits)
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
	storage := lo.If(p.white > 0, "pictures").ElseIf(p.shape.Height > 1, "array").Else("rows")
	asked := r.Transpose || r.model.Source.Transposed == storage
	if asked {
		r.source.Transposed = storage
	}
	if r.Shape == field && (p != training || p.shape.Height > 1 && p.x.Rows > 1) {
		return advice.Errorf("{Shape field} is for one grid or image, and this data holds several; leave it out")
	}
	turn := p.turned != asked
	switch {
	case r.Shape == "table", r.Shape == "" && (slices.ContainsFunc(p.texts, func(cells []string) bool { return len(cells) > 2 })):
		p.shape = dataset.Shape{}
	case r.Shape == field:
		p.x, p.shape = &matrix.Matrix{Rows: 1, Cols: len(p.x.Data), Data: p.x.Data}, dataset.Shape{Height: len(p.x.Data) / cmp.Or(p.shape.Width, n), Width: cmp.Or(p.shape.Width, n)}
		if p.columns, p.labels = nil, nil; turn {
			p.shape.Height, p.shape.Width = p.shape.Width, p.shape.Height
		}
	case r.Shape == "signal":
		p.shape = dataset.Shape{Height: 1, Width: n}
	case r.Shape != "":
		if area := r.shape.Height * r.shape.Width; (area+7)/8 == n && area != n {
			return advice.Errorf("{Shape %s} needs %d values for each example, but there are %d, which may be bytes that hold %[2]d packed bits; unpack them with numpy.unpackbits(x, axis=1, count=%[2]d)", r.Shape, area, n)
		} else if area != n {
			return advice.Errorf("{Shape %s} needs %d values for each example, but there are %d; {Resize} changes the size of images, and {Label} or {Ignore} takes out columns", r.Shape, area, n)
		}
		if p.shape = r.shape; p == training {
			r.checkOrder(p, turn)
		}
	case p.shape.Width == 0 && p != training:
		p.shape = training.shape
	case p.shape.Width == 0 && n == len(r.model.Low):
		p.shape = r.model.Shape
	case p.shape.Width == 0 && r.model.Low != nil:
		p.shape = lo.Ternary(n == r.fileWidth(), r.model.Source.Resized, dataset.Shape{Height: side(n), Width: side(n)})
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
		return advice.Errorf("{Transpose} is for images; give their size with {Shape HxW}")
	}
	if p.wasTurned = turn && p.shape.Height > 1; p.wasTurned {
		(&dataset.Set{X: p.x, Shape: dataset.Shape{Height: p.shape.Width, Width: p.shape.Height}}).TransposeInPlace()
	}
	if turn && p.turned {
		r.notef("The file is named as EMNIST's are, whose images are stored transposed, so they were turned upright; {Transpose} undoes that.")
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
		pixels := p.pixels || p.columns != nil && namesPixels(p.columns[0])
		if p.guessed = !pixels && !p.turned && !r.Transpose && r.Resize == ""; !p.guessed {
			r.notef("Rows of %d values were taken for %d×%[2]d images; {Shape HxW}, signal or table says otherwise.", n, s)
		}
		return dataset.Shape{Height: s, Width: s}
	}
	r.notef("Rows of %d values were taken for a table with no layout; for images or signals give {Shape HxW} or {Shape signal}.", n)
	if looksLikePixels(p.x.Rows) && p.labels == nil {
		r.notef("There are %d rows, as many as a square image has pixels; if each column is an example, transpose the table or, for an array, give {Examples last}.", p.x.Rows)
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
		r.notef("The images are far smoother if read column by column, as MATLAB stores them: add {Transpose}, or swap the sides of {Shape}.")
	case byColumn && 1.5*rows < columns:
		r.notef("The images are far smoother if read row by row: leave {Transpose} out, or swap the sides of {Shape}.")
	}
}
